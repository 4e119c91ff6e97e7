//! A file split once into runs of text and directives, ready to be replayed under any macros.

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rustc_hash::FxHasher;

use super::text::Pastings;
use crate::cpp::lexer::Lexer;
use crate::cpp::parsed::Variants;
use crate::cpp::token::{Kind, Marks, Symbol, Token, symbol, text_at};
use crate::cpp::{Limit, MAX_TOKENS};
use crate::source::SourceFile;

pub struct Lexed {
    pub source: Arc<SourceFile>,
    pub(super) id: u64,
    pub(super) tokens: Vec<Token>,
    pub(super) parts: Vec<Part>,
    pub(super) limit: Option<Limit>,
    pub(super) variants: Variants,
    pub(super) pastings: Pastings,
}

pub(super) struct Part {
    pub tokens: Range<usize>,
    pub kind: PartKind,
}

pub(super) enum PartKind {
    /// `names` are its distinct words; `opened` is its net count of open brackets.
    Text {
        names: Box<[Symbol]>,
        opened: i32,
    },
    Define(Box<Macro>),
    Undefine(Symbol),
    Include,
    /// `#if`, `#elif` or `#else`, with the indices of the branch before it and of the part that ends it.
    Branch {
        previous: Option<usize>,
        end: usize,
    },
    End,
    Once,
}

pub(super) struct Macro {
    pub name: Symbol,
    pub parameters: Option<Vec<Symbol>>,
    pub is_variadic: bool,
    pub body: Vec<Token>,
    pub pastes: bool,
    pub hash: u64,
}

impl Lexed {
    /// Declarations that did not change since `previous` are not parsed again.
    pub fn new(source: Arc<SourceFile>, previous: Option<&Self>) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let mut tokens = Vec::with_capacity((source.text.len() / 5).min(MAX_TOKENS));
        tokens.extend(Lexer::new(&source.text).take(MAX_TOKENS + 1));
        let limit = (tokens.len() > MAX_TOKENS).then_some(Limit::Tokens);
        if limit.is_some() {
            tokens.clear();
        }
        tokens.shrink_to_fit();
        let variants = previous.map(|previous| previous.variants.successor()).unwrap_or_default();
        let (id, pastings) = (NEXT_ID.fetch_add(1, Ordering::Relaxed), Pastings::default());
        Self { source, id, parts: split(&tokens), tokens, limit, variants, pastings }
    }

    /// The macros of this file that spell one of some names.
    pub fn macros_using(&self, names: &ustr::UstrSet) -> impl Iterator<Item = Symbol> {
        self.parts.iter().filter_map(|part| match &part.kind {
            PartKind::Define(it) if it.body.iter().any(|token| names.contains(&token.text)) => Some(it.name),
            _ => None,
        })
    }

    pub fn spells(&self, word: Symbol) -> bool {
        self.parts.iter().any(|part| match &part.kind {
            PartKind::Text { names, .. } => names.contains(&word),
            _ => self.tokens[part.tokens.clone()].iter().any(|token| token.text == word),
        })
    }
}

fn split(tokens: &[Token]) -> Vec<Part> {
    let starts_line = |token: &Token| token.marks.contains(Marks::STARTS_LINE);
    let starts_directive = |token: &Token| starts_line(token) && token.is("#");
    let (mut parts, mut open_branches) = (Vec::<Part>::new(), Vec::<usize>::new());
    let mut start = 0;
    while start < tokens.len() {
        let is_directive = starts_directive(&tokens[start]);
        let rest = &tokens[start + 1..];
        let length =
            if is_directive { rest.iter().position(starts_line) } else { rest.iter().position(starts_directive) };
        let range = start..start + 1 + length.unwrap_or(rest.len());
        start = range.end;
        let line = &tokens[range.clone()];
        let Some(mut kind) = (if is_directive { directive(line) } else { Some(text(line)) }) else { continue };
        if matches!(kind, PartKind::Branch { previous: Some(_), .. } | PartKind::End) {
            let Some(open) = open_branches.pop() else { continue };
            let here = parts.len();
            if let PartKind::Branch { end, .. } = &mut parts[open].kind {
                *end = here;
            }
            if let PartKind::Branch { previous, .. } = &mut kind {
                *previous = Some(open);
            }
        }
        if matches!(kind, PartKind::Branch { .. }) {
            open_branches.push(parts.len());
        }
        parts.push(Part { tokens: range, kind });
    }
    parts
}

fn text(tokens: &[Token]) -> PartKind {
    let names: ustr::UstrSet = tokens.iter().filter(|token| token.is_word()).map(|token| token.text).collect();
    let opened = tokens.iter().map(|token| i32::from(token.opens()) - i32::from(token.closes())).sum();
    PartKind::Text { names: names.into_iter().collect(), opened }
}

fn directive(line: &[Token]) -> Option<PartKind> {
    Some(match text_at(line, 1) {
        "define" => PartKind::Define(Box::new(definition(&line[2..])?)),
        "undef" => PartKind::Undefine(line.get(2)?.text),
        "include" => PartKind::Include,
        "if" | "ifdef" | "ifndef" => PartKind::Branch { previous: None, end: usize::MAX },
        "elif" | "elifdef" | "elifndef" | "else" => PartKind::Branch { previous: Some(0), end: usize::MAX },
        "endif" => PartKind::End,
        "pragma" if text_at(line, 2) == "once" => PartKind::Once,
        _ => return None,
    })
}

fn definition(line: &[Token]) -> Option<Macro> {
    let (name, mut body) = line.split_first().filter(|(name, _)| name.is_word())?;
    let (mut parameters, mut is_variadic) = (None, false);
    if body.first().is_some_and(|open| open.kind == Kind::OpenParen && !open.marks.contains(Marks::AFTER_SPACE)) {
        let close = body.iter().position(|token| token.kind == Kind::CloseParen)?;
        let mut names: Vec<Symbol> = body[..close].iter().filter(|token| token.is_word()).map(|it| it.text).collect();
        is_variadic = body[close - 1].is("...");
        if is_variadic && !body[close - 2].is_word() {
            names.push(symbol!("__VA_ARGS__"));
        }
        parameters = Some(names);
        body = &body[close + 1..];
    }
    let mut hasher = FxHasher::default();
    (parameters.is_some(), line.iter().map(|token| token.text).collect::<Vec<_>>()).hash(&mut hasher);
    let pastes = body.windows(2).any(|pair| pair[1].is("##") && pair[0].kind != Kind::Comma);
    Some(Macro { name: name.text, parameters, is_variadic, body: body.to_vec(), pastes, hash: hasher.finish() })
}
