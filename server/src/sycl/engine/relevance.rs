//! Tells from tokens alone which declarations are worth parsing and running.

use std::ops::Range;

use rustc_hash::FxHashMap;
use ustr::UstrSet;

use crate::cpp::{Code, Kind, Parsed, Symbol, Token, recurse, symbol};
use crate::sema::Unit;
use crate::sycl::api;

/// How long a chain of declarations is followed in search of one that uses SYCL.
const MAX_SEARCH_DEPTH: u32 = 12;

pub(super) struct Relevance<'a> {
    unit: &'a Unit,
    has_sycl: bool,
    names: FxHashMap<Symbol, bool>,
}

impl<'a> Relevance<'a> {
    pub fn new(unit: &'a Unit, has_sycl: bool) -> Self {
        Self { unit, has_sycl, names: FxHashMap::default() }
    }

    /// Whether a declaration uses SYCL on the host, itself or through what it names.
    pub fn of_code(&mut self, code: Code<'a>, depth: u32) -> bool {
        if !self.has_sycl {
            return false;
        }
        let names = || code.tokens().iter().filter(|token| token.kind == Kind::Name);
        let (buffer, before, after) = (symbol!("buffer"), symbol!("::"), symbol!("<"));
        let names_buffer = |pair: &[Token]| [[before, buffer], [buffer, after]].contains(&[pair[0].text, pair[1].text]);
        names().any(|token| api::starts_host_work(token.as_str()))
            || code.tokens().windows(2).any(names_buffer)
            || depth < MAX_SEARCH_DEPTH && names().any(|token| self.of_name(token.text, depth + 1))
    }

    fn of_name(&mut self, name: Symbol, depth: u32) -> bool {
        if let Some(&known) = self.names.get(&name) {
            return known;
        }
        self.names.insert(name, false);
        let unit = self.unit;
        let is_relevant = recurse(|| unit.chunks_naming(name).any(|code| self.of_code(code, depth)));
        self.names.insert(name, is_relevant);
        is_relevant
    }
}

/// The declarations in some bytes of a file, then those that name them, and so on outwards.
pub(super) fn rings_around(file: &Parsed, bytes: Range<u32>) -> impl Iterator<Item = Vec<Code<'_>>> {
    let is_touched = |code: &Code| {
        let location = code.location(crate::cpp::ir::Loc { first: 0, last: code.tokens().len() as u32 - 1 });
        location.range.start <= bytes.end && bytes.start <= location.range.end
    };
    let (inner, mut outer): (Vec<Code>, Vec<Code>) = file.codes().partition(is_touched);
    let next = move |ring: &Vec<Code>| {
        let names: UstrSet = ring.iter().flat_map(|code| code.declared_names()).collect();
        let users = outer.extract_if(.., |code| code.tokens().iter().any(|token| names.contains(&token.text)));
        Some(users.collect::<Vec<_>>()).filter(|users| !users.is_empty())
    };
    std::iter::successors(Some(inner), next).take(MAX_SEARCH_DEPTH as usize)
}
