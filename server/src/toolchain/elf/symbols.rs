use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::OnceLock;

use object::read::elf::{FileHeader, SectionHeader, Sym};
use object::{Endianness, ReadRef, elf};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::parse::bounded_data;
use super::{MAX_TABLE_BYTES, text};

/// The global and weak symbols of one file.
#[derive(Debug, Default)]
pub struct Symbols {
    names: Vec<u8>,
    entries: Vec<Entry>,
    versions: FxHashMap<elf::VersionIndex, String>,
    /// The hash of each definition's name with its place in `entries`, sorted.
    index: OnceLock<Vec<(u64, usize)>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symbol<'a> {
    /// Mangled, and without `@VERSION`.
    pub name: &'a str,
    pub version: Option<&'a str>,
    pub is_defined: bool,
    pub is_weak: bool,
}

#[derive(Debug)]
struct Entry {
    name: Range<usize>,
    version: elf::VersionIndex,
    is_defined: bool,
    is_weak: bool,
}

impl Symbols {
    pub fn iter(&self) -> impl Iterator<Item = Symbol<'_>> {
        self.entries.iter().map(|entry| self.symbol(entry))
    }

    /// Quicker than filtering `iter`, as a large library defines a hundred times what it imports.
    pub fn imports(&self) -> impl Iterator<Item = Symbol<'_>> {
        self.entries.iter().filter(|entry| !entry.is_defined).map(|entry| self.symbol(entry))
    }

    /// The definitions of a name: one for each version of it.
    pub fn definitions<'a>(&'a self, name: &str) -> impl Iterator<Item = Symbol<'a>> {
        let index = self.index.get_or_init(|| {
            let defined = self.entries.iter().zip(0..).filter(|(entry, _)| entry.is_defined);
            let hash = |entry: &Entry| FxBuildHasher.hash_one(&self.names[entry.name.clone()]);
            let mut index: Vec<_> = defined.map(|(entry, at)| (hash(entry), at)).collect();
            index.sort_unstable();
            index
        });
        let hash = FxBuildHasher.hash_one(name.as_bytes());
        let candidates = index[index.partition_point(|entry| entry.0 < hash)..].iter();
        let candidates = candidates.take_while(move |entry| entry.0 == hash);
        candidates.map(|&(_, at)| self.symbol(&self.entries[at])).filter(move |symbol| symbol.name == name)
    }

    /// Whether the loader would bind this import here. Without a version on either side, the name is enough.
    pub fn satisfies(&self, import: &Symbol) -> bool {
        let agrees =
            |definition: Symbol| definition.version.zip(import.version).is_none_or(|(has, wants)| has == wants);
        self.definitions(import.name).any(agrees)
    }

    fn symbol(&self, entry: &Entry) -> Symbol<'_> {
        Symbol {
            name: str::from_utf8(&self.names[entry.name.clone()]).unwrap_or_default(),
            version: self.versions.get(&entry.version).map(String::as_str),
            is_defined: entry.is_defined,
            is_weak: entry.is_weak,
        }
    }

    pub(super) fn read<'data>(data: impl ReadRef<'data>, is_64_bit: bool) -> Option<Self> {
        if is_64_bit {
            Self::parse::<elf::FileHeader64<Endianness>>(data)
        } else {
            Self::parse::<elf::FileHeader32<Endianness>>(data)
        }
    }

    fn parse<'data, Header: FileHeader<Endian = Endianness>>(data: impl ReadRef<'data>) -> Option<Self> {
        let header = Header::parse(data).ok()?;
        let endian = header.endian().ok()?;
        let sections = header.sections(endian, data).ok()?;
        let of_type = |wanted| sections.iter().find(|section| section.sh_type(endian) == wanted);
        let table = of_type(elf::SHT_DYNSYM).or_else(|| of_type(elf::SHT_SYMTAB))?;
        let names = bounded_data(sections.section(table.link(endian)).ok()?, endian, data, MAX_TABLE_BYTES)?;
        let table: &[Header::Sym] =
            object::pod::slice_from_all_bytes(bounded_data(table, endian, data, MAX_TABLE_BYTES)?).ok()?;
        let versions = sections.versions(endian, data).ok()?.unwrap_or_default();

        let mut symbols = Self { names: names.to_vec(), ..Self::default() };
        // Names may share their ends, but only a damaged table has them share this much.
        let mut budget = names.len() * 16 + (1 << 20);
        for (at, symbol) in table.iter().enumerate().filter(|(_, symbol)| !symbol.is_local()) {
            let start = symbol.st_name(endian) as usize;
            let length = memchr::memchr2(0, b'@', names.get(start..)?)?;
            budget = budget.checked_sub(length)?;
            let version = versions.version_index(endian, object::SymbolIndex(at)).index();
            if let Ok(Some(found)) = versions.version(version) {
                symbols.versions.entry(version).or_insert_with(|| text(found.name()));
            }
            let (is_defined, is_weak) = (!symbol.is_undefined(endian), symbol.is_weak());
            symbols.entries.push(Entry { name: start..start + length, version, is_defined, is_weak });
        }
        Some(symbols)
    }
}
