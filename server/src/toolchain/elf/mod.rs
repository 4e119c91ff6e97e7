//! What is in an ELF object, archive, program or shared library. Files are read in parts, and never loaded.

mod parse;
mod release;
mod symbols;

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use object::ReadCache;
use object::read::archive::ArchiveFile;

pub use release::Release;
pub use symbols::{Symbol, Symbols};

/// No table of a real binary comes near this, and a larger one is not read.
const MAX_TABLE_BYTES: u64 = 256 << 20;

/// One ELF file, or one member of an archive. Its symbols are read when they are first asked for.
#[derive(Debug, Default)]
pub struct Elf {
    /// The file on this machine that holds it.
    pub path: PathBuf,
    /// Its name in an archive.
    pub member: Option<String>,
    pub kind: Kind,
    pub architecture: Architecture,
    pub interpreter: Option<String>,
    pub soname: Option<String>,
    pub needed: Vec<String>,
    /// As written, with `:` and `$ORIGIN`. The loader ignores it when there is a `runpath`.
    pub rpath: Option<String>,
    pub runpath: Option<String>,
    /// Linked with `-z nodefaultlib`.
    pub skips_system_directories: bool,
    /// Without the base entry, which repeats the soname.
    pub defined_versions: Vec<String>,
    pub needed_versions: Vec<NeededVersion>,
    /// The entries of `.comment`: the compilers and linkers that made it.
    pub comments: Vec<String>,
    pub sections: Vec<Section>,
    /// Where it lies in `path`.
    extent: Range<u64>,
    symbols: OnceLock<Option<Symbols>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    Object,
    Program,
    SharedLibrary,
    #[default]
    Other,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Architecture {
    pub machine: object::elf::Machine,
    pub is_64_bit: bool,
    pub is_big_endian: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NeededVersion {
    /// The soname that must define it.
    pub library: String,
    pub name: String,
    pub is_weak: bool,
}

#[derive(Clone, Debug)]
pub struct Section {
    pub name: String,
    bytes: Range<u64>,
}

impl Elf {
    /// Reads an object, a program or a shared library. The error says what the file is instead.
    pub fn read(path: &Path) -> io::Result<Self> {
        let (file, length) = open(path)?;
        Self::read_part(path, &file, 0..length)
    }

    /// Reads any linker input: the ELF members of an archive in their order, or else the one file.
    pub fn read_all(path: &Path) -> io::Result<Vec<Self>> {
        let (mut file, length) = open(path)?;
        let Some(members) = archive_members(&file) else {
            return Ok(vec![Self::read_part(path, &file, 0..length)?]);
        };
        let read = |(name, extent): (String, Option<Range<u64>>)| {
            // One cache for all members would keep the whole archive in memory.
            file.clear();
            let elf = match extent {
                Some(extent) => Self::read_part(path, &file, extent),
                None => Self::read(&path.with_file_name(&name)),
            };
            Some(Self { member: Some(name), ..elf.ok()? })
        };
        Ok(members.into_iter().filter_map(read).collect())
    }

    fn read_part(path: &Path, file: &ReadCache<File>, extent: Range<u64>) -> io::Result<Self> {
        let elf = parse::headers(file.range(extent.start, extent.end - extent.start))?;
        Ok(Self { path: path.into(), extent, ..elf })
    }

    /// The global and weak symbols: the dynamic ones of a linked file that has them, else those of `.symtab`.
    /// `None` when the table is stripped or damaged, so that nothing is known.
    pub fn symbols(&self) -> Option<&Symbols> {
        let read = || {
            let (file, _) = open(&self.path).ok()?;
            let data = file.range(self.extent.start, self.extent.end - self.extent.start);
            Symbols::read(data, self.architecture.is_64_bit)
        };
        self.symbols.get_or_init(read).as_ref()
    }

    /// Whether it defines a symbol of this mangled name, in any version.
    pub fn defines(&self, name: &str) -> bool {
        self.symbols().is_some_and(|symbols| symbols.definitions(name).next().is_some())
    }

    /// Whether the loader accepts it for a symbol version. A library with no version table binds by name.
    pub fn has_version(&self, name: &str) -> bool {
        self.defined_versions.is_empty() || self.defined_versions.iter().any(|defined| defined == name)
    }

    pub fn defined(&self) -> impl Iterator<Item = Symbol<'_>> {
        self.symbols().into_iter().flat_map(Symbols::iter).filter(|symbol| symbol.is_defined)
    }

    pub fn undefined(&self) -> impl Iterator<Item = Symbol<'_>> {
        self.symbols().into_iter().flat_map(Symbols::imports)
    }

    /// The newest release of Intel's compiler that built any part of it.
    pub fn release(&self) -> Option<Release> {
        self.comments.iter().filter_map(|comment| Release::in_comment(comment)).max()
    }

    pub fn section_names(&self) -> impl Iterator<Item = &str> {
        self.sections.iter().map(|section| section.name.as_str())
    }

    pub fn section_bytes(&self, name: &str) -> Option<Vec<u8>> {
        let range = &self.sections.iter().find(|section| section.name == name)?.bytes;
        let mut file = File::open(&self.path).ok()?;
        file.seek(SeekFrom::Start(self.extent.start.checked_add(range.start)?)).ok()?;
        let mut bytes = Vec::new();
        file.take((range.end - range.start).min(MAX_TABLE_BYTES)).read_to_end(&mut bytes).ok()?;
        Some(bytes)
    }
}

impl Architecture {
    /// Those that SYCL runs on, named as in Debian's multiarch directories.
    pub const KNOWN: [(Self, &str); 6] = [
        (Self::little_endian(object::elf::EM_X86_64, true), "x86_64"),
        (Self::little_endian(object::elf::EM_AARCH64, true), "aarch64"),
        (Self::little_endian(object::elf::EM_PPC64, true), "powerpc64le"),
        (Self::little_endian(object::elf::EM_RISCV, true), "riscv64"),
        (Self::little_endian(object::elf::EM_386, false), "i386"),
        (Self::little_endian(object::elf::EM_ARM, false), "arm"),
    ];

    const fn little_endian(machine: object::elf::Machine, is_64_bit: bool) -> Self {
        Self { machine, is_64_bit, is_big_endian: false }
    }

    pub fn name(self) -> Option<&'static str> {
        Self::KNOWN.into_iter().find(|(known, _)| *known == self).map(|(_, name)| name)
    }
}

/// The members of a thin archive have no extent: they are files beside it.
fn archive_members(file: &ReadCache<File>) -> Option<Vec<(String, Option<Range<u64>>)>> {
    let members = ArchiveFile::parse(file).ok()?.members().map_while(Result::ok).map(|member| {
        let (start, size) = member.file_range();
        (text(member.name()), (!member.is_thin()).then_some(start..start.saturating_add(size)))
    });
    Some(members.collect())
}

fn open(path: &Path) -> io::Result<(ReadCache<File>, u64)> {
    // Opening a FIFO would block.
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::new(io::ErrorKind::InvalidData, "not a regular file"));
    }
    Ok((ReadCache::new(File::open(path)?), metadata.len()))
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
