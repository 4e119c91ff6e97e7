use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError, Weak};

use rustc_hash::{FxHashMap, FxHasher};

use super::brackets::{self, Bracketed};
use super::cleanup::{self, Attribute};
use super::ir::{Body, Decl, Function, Loc, Syntax};
use super::token::{Symbol, Token, spell};
use super::{Limit, MAX_NESTING, lower, outline};
use crate::source::{Location, SourceFile};

/// Parses of one file that are kept, each under other macros.
const MAX_VARIANTS: usize = 8;

/// One file under one set of macros.
pub struct Parsed {
    /// The file itself, then those spliced into it.
    pub sources: Vec<Arc<SourceFile>>,
    pub tokens: Vec<Token>,
    widths: Vec<u32>,
    attributes: Vec<Attribute>,
    pub chunks: Vec<Chunk>,
    /// Each name that a chunk may declare, with the chunk's index.
    pub names: Vec<(Symbol, u32)>,
    /// The chunks that hold a using-directive or a namespace alias.
    pub namespace_directives: Vec<u32>,
    pub namespaces: Vec<Symbol>,
    pub limit: Option<(Location, Limit)>,
    /// Equal for two parses with the same declarations.
    pub spelling: u64,
}

/// One top-level declaration.
pub struct Chunk {
    tokens: Range<usize>,
    names: Range<usize>,
    pub namespace: Symbol,
    pub is_extern_c: bool,
    pub is_in_unnamed_namespace: bool,
    /// Holds no positions but token indices, so it is shared by all chunks of a namespace that are spelt alike.
    syntax: Arc<OnceLock<Syntax>>,
    hash: u64,
}

/// A chunk and its file: what gives the token indices of the IR a meaning.
#[derive(Clone, Copy)]
pub struct Code<'a> {
    pub file: &'a Parsed,
    pub chunk: &'a Chunk,
}

#[derive(Default)]
pub(super) struct Variants(Mutex<VariantCache>);

type Syntaxes = FxHashMap<u64, Arc<OnceLock<Syntax>>>;
type Expansion = (Vec<Arc<SourceFile>>, Result<Vec<Token>, Limit>);

#[derive(Default)]
struct VariantCache {
    parses: Vec<(u64, Arc<Parsed>)>,
    syntaxes: Syntaxes,
}

/// Projects hold many copies of one declaration, and one parse serves them all.
fn shared_syntax(hash: u64) -> Arc<OnceLock<Syntax>> {
    static ALIVE: LazyLock<Mutex<FxHashMap<u64, Weak<OnceLock<Syntax>>>>> = LazyLock::new(Mutex::default);
    let mut alive = ALIVE.lock().unwrap_or_else(PoisonError::into_inner);
    if alive.len() == alive.capacity() {
        alive.retain(|_, syntax| syntax.strong_count() > 0);
        let room = alive.len();
        alive.reserve(room);
    }
    let known = alive.entry(hash).or_default();
    known.upgrade().unwrap_or_else(|| {
        let syntax = Arc::default();
        *known = Arc::downgrade(&syntax);
        syntax
    })
}

impl Variants {
    pub fn get_or_parse(&self, key: u64, expand: impl FnOnce() -> Expansion) -> Arc<Parsed> {
        let mut cache = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, parsed)) = cache.parses.iter().find(|(known, _)| *known == key) {
            return parsed.clone();
        }
        let parsed = Arc::new(Parsed::new(expand(), &mut cache.syntaxes));
        if cache.parses.len() == MAX_VARIANTS {
            cache.parses.remove(0);
        }
        cache.parses.push((key, parsed.clone()));
        parsed
    }

    /// The cache for the file's next version: the syntax that this one used, and no more.
    pub fn successor(&self) -> Self {
        let cache = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let chunks = cache.parses.iter().flat_map(|(_, parsed)| &parsed.chunks);
        let syntaxes = match cache.parses.is_empty() {
            true => cache.syntaxes.clone(),
            false => chunks.map(|chunk| (chunk.hash, chunk.syntax.clone())).collect(),
        };
        Self(Mutex::new(VariantCache { parses: Vec::new(), syntaxes }))
    }
}

impl Parsed {
    fn new((sources, expansion): Expansion, syntaxes: &mut Syntaxes) -> Self {
        let within_limits = expansion.and_then(|tokens| match brackets::widths(&tokens) {
            (widths, deepest) if deepest <= MAX_NESTING => {
                Ok(cleanup::clean(Bracketed { tokens: &tokens, widths: &widths }))
            }
            _ => Err(Limit::Nesting),
        });
        let limit = within_limits.as_ref().err().copied();
        let (tokens, attributes) = within_limits.unwrap_or_default();
        let (widths, _) = brackets::widths(&tokens);
        let outline = outline::outline(Bracketed { tokens: &tokens, widths: &widths });
        let limit = limit.or(outline.is_too_deep.then_some(Limit::Nesting));
        let limit = limit.map(|limit| (Location::new(&sources[0], 0..0), limit));
        let (chunks, names, namespace_directives) = Default::default();
        let namespaces = outline.namespaces;
        let mut file = Self {
            sources,
            tokens,
            widths,
            attributes,
            chunks,
            names,
            namespace_directives,
            namespaces,
            limit,
            spelling: 0,
        };
        for (index, declaration) in (0..).zip(outline.declarations) {
            let tokens = &file.tokens[declaration.tokens.clone()];
            let mut hasher = FxHasher::default();
            tokens.iter().for_each(|token| token.text.hash(&mut hasher));
            declaration.namespace.hash(&mut hasher);
            let hash = hasher.finish();
            let mut chunk = Chunk {
                names: file.names.len()..file.names.len(),
                tokens: declaration.tokens,
                namespace: declaration.namespace,
                is_extern_c: declaration.is_extern_c,
                is_in_unnamed_namespace: declaration.is_in_unnamed_namespace,
                syntax: syntaxes.entry(hash).or_insert_with(|| shared_syntax(hash)).clone(),
                hash,
            };
            let declared = || Code { file: &file, chunk: &chunk }.declarations().iter().map(|decl| decl.name).collect();
            if tokens[0].is("namespace") || tokens[1].is("namespace") {
                file.namespace_directives.push(index);
            } else {
                let mut names: Vec<Symbol> = declaration.names.unwrap_or_else(declared);
                names.sort_unstable_by_key(|name| name.as_char_ptr());
                names.dedup();
                file.names.extend(names.into_iter().map(|name| (name, index)));
            }
            file.spelling = file.spelling.rotate_left(1) ^ hash;
            chunk.names.end = file.names.len();
            file.chunks.push(chunk);
        }
        file
    }

    pub fn code(&self, chunk: u32) -> Code<'_> {
        Code { file: self, chunk: &self.chunks[chunk as usize] }
    }

    pub fn codes(&self) -> impl Iterator<Item = Code<'_>> {
        self.chunks.iter().map(|chunk| Code { file: self, chunk })
    }

    pub fn token_location(&self, first: &Token, last: &Token) -> Location {
        // A macro may reorder its arguments.
        let end = if last.source == first.source && last.start >= first.start { last.end() } else { first.end() };
        let file = &self.sources[usize::from(first.source)];
        Location::new(file, first.start..file.text.floor_char_boundary(end as usize) as u32)
    }
}

impl<'a> Code<'a> {
    pub fn tokens(self) -> &'a [Token] {
        &self.file.tokens[self.chunk.tokens.clone()]
    }

    fn bracketed(self) -> Bracketed<'a> {
        Bracketed { tokens: self.tokens(), widths: &self.file.widths[self.chunk.tokens.clone()] }
    }

    pub fn syntax(self) -> &'a Syntax {
        self.chunk.syntax.get_or_init(|| lower::chunk(self.bracketed()))
    }

    pub fn declarations(self) -> &'a [Decl] {
        &self.syntax().declarations
    }

    pub fn body(self, function: &'a Function) -> Option<&'a Body> {
        let lazy = function.body.as_ref()?;
        Some(lazy.parsed.get_or_init(|| lower::body(self.bracketed(), lazy.loc)))
    }

    pub fn slice(self, loc: Loc) -> &'a [Token] {
        self.tokens().get(loc.first as usize..=loc.last as usize).unwrap_or(&self.tokens()[..1])
    }

    pub fn spell(self, loc: Loc) -> String {
        spell(self.slice(loc))
    }

    pub fn location(self, loc: Loc) -> Location {
        let tokens = self.slice(loc);
        self.file.token_location(&tokens[0], &tokens[tokens.len() - 1])
    }

    /// The names that it may declare.
    pub fn declared_names(self) -> impl Iterator<Item = Symbol> {
        self.file.names[self.chunk.names.clone()].iter().map(|(name, _)| *name)
    }

    pub fn all_attributes(self) -> &'a [Attribute] {
        self.attributes(Loc { first: 0, last: self.tokens().len() as u32 - 1 })
    }

    /// The attributes that stood before any token of the range.
    pub fn attributes(self, loc: Loc) -> &'a [Attribute] {
        let base = self.chunk.tokens.start as u32;
        let all = &self.file.attributes;
        // `extern "C"` is not part of the chunk, and an attribute may precede it.
        let first = (base + loc.first).saturating_sub(if loc.first == 0 && self.chunk.is_extern_c { 2 } else { 0 });
        let start = all.partition_point(|attribute| attribute.before < first);
        &all[start..all.partition_point(|attribute| attribute.before <= base + loc.last).max(start)]
    }
}
