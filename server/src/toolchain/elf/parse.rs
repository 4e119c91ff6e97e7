//! Reads the headers, the dynamic section and the version tables: a few kilobytes of any file.

use std::cell::Cell;
use std::io;
use std::ops::Range;

use object::read::elf::{Dyn, FileHeader, ProgramHeader, SectionHeader, SectionTable};
use object::{Endianness, ReadRef, elf};

use super::{Architecture, Elf, Kind, MAX_TABLE_BYTES, NeededVersion, Section, text};

/// Run paths from Spack, Nix or Bazel reach tens of kilobytes.
const MAX_STRING_BYTES: u64 = 1 << 20;
/// For all the names in a dynamic section and the version tables together.
const MAX_NAME_BYTES: u64 = 4 << 20;
/// For needed libraries, and for the entries of a run path. Each of the one is looked for in each of the other.
const MAX_ENTRIES: usize = 1024;
const MAX_COMMENT_BYTES: u64 = 4 << 20;

pub(super) fn headers<'data>(data: impl ReadRef<'data>) -> io::Result<Elf> {
    let length = data.len().unwrap_or_default();
    let start = data.read_bytes_at(0, length.min(32)).unwrap_or_default();
    let parsed = match start {
        [0x7f, b'E', b'L', b'F', 1, ..] => parse::<elf::FileHeader32<Endianness>>(data, length),
        [0x7f, b'E', b'L', b'F', ..] => parse::<elf::FileHeader64<Endianness>>(data, length),
        _ => return Err(io::Error::new(io::ErrorKind::InvalidData, describe_foreign(start))),
    };
    let file = parsed.ok_or_else(|| io::Error::new(io::ErrorKind::InvalidData, "a truncated or damaged ELF file"))?;
    let run_paths = file.rpath.iter().chain(&file.runpath).map(|list| list.split(':').count());
    if run_paths.chain([file.needed.len()]).any(|count| count > MAX_ENTRIES) {
        let message = format!("past the limit of {MAX_ENTRIES} needed libraries or run path entries");
        return Err(io::Error::new(io::ErrorKind::InvalidData, message));
    }
    Ok(file)
}

fn describe_foreign(start: &[u8]) -> &'static str {
    match start {
        [] => "an empty file, not an ELF file",
        [b'M', b'Z', ..] => "a Windows binary, not an ELF file",
        [0xce | 0xcf, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe, ..] => "a macOS binary, not an ELF file",
        [b'#', b'!', ..] => "a script, not an ELF file",
        [b'!', b'<', ..] => "a static archive, not an ELF file",
        _ => "not an ELF file",
    }
}

fn parse<'data, Header: FileHeader<Endian = Endianness>>(data: impl ReadRef<'data>, length: u64) -> Option<Elf> {
    let header = Header::parse(data).ok()?;
    let endian = header.endian().ok()?;
    let segments = header.program_headers(endian, data).ok()?;
    let loaded = || segments.iter().filter(|segment| segment.p_type(endian) == elf::PT_LOAD);
    if loaded().any(|segment| span(segment.file_range(endian)).end > length) {
        return None;
    }
    let architecture = Architecture {
        machine: header.e_machine(endian),
        is_64_bit: header.is_type_64(),
        is_big_endian: header.is_big_endian(),
    };
    let interpreter = segments.iter().find_map(|segment| segment.interpreter(endian, data).ok()?).map(text);
    let mut file = Elf { architecture, interpreter, ..Elf::default() };

    // The loader knows only segments, so a file without section headers still loads.
    let dynamic = segments.iter().find(|segment| segment.p_type(endian) == elf::PT_DYNAMIC);
    let entries = dynamic.map_or(Ok(None), |segment| segment.dynamic(endian, data)).ok()?.unwrap_or_default();
    let entries = || entries.iter().take_while(|entry| entry.tag(endian) != elf::DT_NULL);
    let value = |tag| entries().find(|entry| entry.tag(endian) == tag).map(|entry| entry.val(endian));
    let table = value(elf::DT_STRTAB).and_then(|address| {
        loaded().find_map(|segment| {
            let bytes = span(segment.file_range(endian));
            let start = bytes.start.checked_add(address.checked_sub(segment.p_vaddr(endian).into())?)?;
            bytes.contains(&start).then_some(start..bytes.end)
        })
    });
    let strings = Strings { data, table: table.unwrap_or_default(), budget: Cell::new(MAX_NAME_BYTES) };
    for entry in entries() {
        match entry.tag(endian) {
            elf::DT_NEEDED => file.needed.push(strings.get(entry.val(endian))?),
            elf::DT_SONAME => file.soname = Some(strings.get(entry.val(endian))?),
            elf::DT_RPATH => file.rpath = Some(strings.get(entry.val(endian))?),
            elf::DT_RUNPATH => file.runpath = Some(strings.get(entry.val(endian))?),
            _ => {}
        }
    }
    let flags = elf::DynamicFlags1(value(elf::DT_FLAGS_1).unwrap_or_default());
    file.skips_system_directories = flags.contains(elf::DF_1_NODEFLIB);
    let is_program = flags.contains(elf::DF_1_PIE) || (file.interpreter.is_some() && file.soname.is_none());
    file.kind = match header.e_type(endian) {
        elf::ET_REL => Kind::Object,
        elf::ET_EXEC => Kind::Program,
        elf::ET_DYN if is_program => Kind::Program,
        elf::ET_DYN => Kind::SharedLibrary,
        _ => Kind::Other,
    };

    let sections = header.sections(endian, data).ok()?;
    read_sections(&mut file, header, data)?;
    read_versions(&mut file, &sections, endian, &strings)?;
    Some(file)
}

fn read_sections<'data, Header: FileHeader>(file: &mut Elf, header: &Header, data: impl ReadRef<'data>) -> Option<()> {
    let endian = header.endian().ok()?;
    let sections = header.section_headers(endian, data).ok()?;
    let Some(names) = header.shstrndx(endian, data).ok().and_then(|index| sections.get(index as usize)) else {
        return Some(());
    };
    let names = bounded_data(names, endian, data, MAX_TABLE_BYTES)?;
    for section in sections.iter().skip(1) {
        // With one section a function, names are mangled symbols, whose ends nobody needs.
        let name = names.get(section.sh_name(endian) as usize..)?;
        let name = text(name[..name.len().min(256)].split(|&byte| byte == 0).next()?);
        if name == ".comment" && file.comments.is_empty() {
            let bytes = bounded_data(section, endian, data, MAX_COMMENT_BYTES).unwrap_or_default();
            file.comments = bytes.split(|&byte| byte == 0).filter(|entry| !entry.is_empty()).map(text).collect();
        }
        file.sections.push(Section { name, bytes: span(section.file_range(endian).unwrap_or_default()) });
    }
    Some(())
}

fn read_versions<'data, Header: FileHeader, Data: ReadRef<'data>>(
    file: &mut Elf,
    sections: &SectionTable<'data, Header, Data>,
    endian: Header::Endian,
    strings: &Strings<Data>,
) -> Option<()> {
    if let Some((mut definitions, _)) = sections.gnu_verdef(endian, strings.data).ok()? {
        while let Some((definition, mut names)) = definitions.next().ok()? {
            if !definition.vd_flags.get(endian).contains(elf::VER_FLG_BASE) {
                file.defined_versions.push(strings.get(names.next().ok()??.vda_name.get(endian).into())?);
            }
        }
    }
    if let Some((mut needs, _)) = sections.gnu_verneed(endian, strings.data).ok()? {
        while let Some((need, mut versions)) = needs.next().ok()? {
            while let Some(version) = versions.next().ok()? {
                file.needed_versions.push(NeededVersion {
                    library: strings.get(need.vn_file.get(endian).into())?,
                    name: strings.get(version.vna_name.get(endian).into())?,
                    is_weak: version.vna_flags.get(endian).contains(elf::VER_FLG_WEAK),
                });
            }
        }
    }
    Some(())
}

pub(super) fn bounded_data<'data, Header: SectionHeader>(
    section: &Header,
    endian: Header::Endian,
    data: impl ReadRef<'data>,
    limit: u64,
) -> Option<&'data [u8]> {
    (section.sh_size(endian).into() <= limit).then(|| section.data(endian, data).ok())?
}

fn span((start, size): (u64, u64)) -> Range<u64> {
    start..start.saturating_add(size)
}

/// The dynamic string table, which holds megabytes of symbol names and is read a page at a time.
struct Strings<Data> {
    data: Data,
    table: Range<u64>,
    budget: Cell<u64>,
}

impl<'data, Data: ReadRef<'data>> Strings<Data> {
    fn get(&self, offset: u64) -> Option<String> {
        const PAGE: u64 = 4096;
        let start = self.table.start.checked_add(offset).filter(|start| self.table.contains(start))?;
        let mut name = Vec::new();
        for page in (start - start % PAGE..self.table.end.min(start + MAX_STRING_BYTES)).step_by(PAGE as usize) {
            let bytes = self.data.read_bytes_at(page, PAGE.min(self.table.end - page)).ok()?;
            let bytes = &bytes[start.saturating_sub(page) as usize..];
            let end = memchr::memchr(0, bytes);
            name.extend(&bytes[..end.unwrap_or(bytes.len())]);
            if end.is_some() {
                self.budget.set(self.budget.get().checked_sub(name.len() as u64 + 64)?);
                return Some(text(&name));
            }
        }
        None
    }
}
