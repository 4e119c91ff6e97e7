use smallvec::SmallVec;
use ustr::{UstrMap, UstrSet};

use crate::cpp::ir::{DeclKind, Path};
use crate::cpp::preprocess::Preprocessed;
use crate::cpp::{Code, Parsed, Symbol, qualify, symbol};

/// One file with all that it includes, indexed by name.
pub struct Unit {
    pub text: Preprocessed,
    /// The file and chunk of everything that may declare a name.
    names: UstrMap<SmallVec<[(u32, u32); 2]>>,
    pub(super) namespaces: UstrSet,
    /// Each using-directive: where it stands, and the namespace that it opens.
    pub(super) directives: Vec<(Symbol, Symbol)>,
    /// Namespace aliases by their full names.
    pub(super) aliases: UstrMap<Symbol>,
}

impl Unit {
    pub fn new(text: Preprocessed) -> Self {
        let (namespaces, directives, aliases) = Default::default();
        let capacity = text.files.iter().map(|file| file.names.len()).sum::<usize>() / 2;
        let names = UstrMap::with_capacity_and_hasher(capacity, Default::default());
        let mut unit = Self { text: Preprocessed::default(), names, namespaces, directives, aliases };
        for (index, file) in (0..).zip(&text.files) {
            file.names.iter().for_each(|&(name, chunk)| unit.names.entry(name).or_default().push((index, chunk)));
            unit.namespaces.extend(&file.namespaces);
        }
        for code in text.files.iter().flat_map(|file| file.namespace_directives.iter().map(|&chunk| file.code(chunk))) {
            let within = code.chunk.namespace;
            for (decl, path) in code.declarations().iter().filter_map(|decl| Some((decl, decl.path.as_ref()?))) {
                let target = unit.namespace_of(path, within);
                match decl.kind {
                    DeclKind::NamespaceAlias => drop(unit.aliases.insert(qualify(within, decl.name), target)),
                    _ if !unit.directives.contains(&(within, target)) => unit.directives.push((within, target)),
                    _ => {}
                }
            }
        }
        Self { text, ..unit }
    }

    pub fn main(&self) -> &Parsed {
        &self.text.files[self.text.files.len() - 1]
    }

    /// Whether any file of the unit has a word, also in a branch that is off.
    pub fn spells(&self, word: &str) -> bool {
        Symbol::from_existing(word).is_some_and(|word| self.text.read.iter().any(|file| file.spells(word)))
    }

    /// Whether the code that is compiled has a word.
    pub fn uses(&self, word: &str) -> bool {
        let has = |word: Symbol| self.text.files.iter().any(|file| file.tokens.iter().any(|token| token.text == word));
        Symbol::from_existing(word).is_some_and(has)
    }

    pub fn chunks_naming(&self, name: Symbol) -> impl Iterator<Item = Code<'_>> {
        let places = self.names.get(&name).into_iter().flatten();
        places.map(|&(file, chunk)| self.text.files[file as usize].code(chunk))
    }

    /// The namespace that a full name stands for, if the project declares one.
    pub(super) fn namespace(&self, full: Symbol) -> Option<Symbol> {
        self.aliases.get(&full).or_else(|| self.namespaces.get(&full)).copied()
    }

    fn namespace_of(&self, path: &Path, within: Symbol) -> Symbol {
        let first = path.segments[0].name;
        let opened = self.directives.iter().filter(|(at, _)| encloses(*at, within)).map(|(_, target)| *target);
        let mut places = enclosing(if path.is_global { symbol!("") } else { within }).chain(opened);
        let root = places.find_map(|place| self.namespace(qualify(place, first))).unwrap_or(first);
        path.segments[1..].iter().fold(root, |outer, segment| {
            let full = qualify(outer, segment.name);
            self.namespace(full).unwrap_or(full)
        })
    }
}

/// A namespace and those around it, ending with the global one.
pub(super) fn enclosing(namespace: Symbol) -> impl Iterator<Item = Symbol> {
    std::iter::successors(Some(namespace), |inner| {
        (!inner.is_empty()).then(|| inner.rfind(':').map_or(symbol!(""), |colon| inner[..colon - 1].into()))
    })
}

pub(super) fn encloses(outer: Symbol, inner: Symbol) -> bool {
    outer.is_empty() || inner.strip_prefix(outer.as_str()).is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
}
