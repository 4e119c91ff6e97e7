//! The active text of a file, in segments between which the macros change.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use super::Replay;
use super::expand::{Expander, Macros};
use super::lexed::{Lexed, Part, PartKind};
use crate::cpp::token::{Symbol, Token};
use crate::cpp::{Limit, MAX_TOKENS};

/// Kept for one file. Each edit of a header that it includes may add some.
const MAX_PASTINGS: usize = 256;

/// Of one file and of those spliced into it.
#[derive(Default)]
pub(super) struct Text<'m> {
    pub sources: Vec<&'m Lexed>,
    /// Runs since the macros last changed, each with the index of its source.
    pub pending: Vec<(u8, &'m Part)>,
    pub segments: Vec<Segment<'m>>,
    pub key: FxHasher,
    pub open_brackets: i32,
    spent_fuel: usize,
}

pub(super) enum Segment<'m> {
    /// With the macros that the runs can reach.
    Written(Vec<(u8, &'m Part)>, Macros<'m>),
    Expanded(Result<Vec<Token>, Limit>),
}

/// What the expansion of a segment showed, for the next unit that includes it.
#[derive(Clone)]
pub(super) struct Pasting {
    /// The names that `##` made, which no text shows.
    names: Vec<Symbol>,
    /// The hash of the macros that the text and those names reach.
    macros: u64,
    steps: usize,
}

fn hash_of(macros: &Macros) -> u64 {
    macros.values().fold(0, |sum, definition| sum.wrapping_add(definition.hash))
}

impl<'m> Replay<'m> {
    /// Ends a segment, noting the macros that it can reach.
    pub(super) fn flush(&mut self, text: &mut Text<'m>) {
        if text.pending.is_empty() {
            return;
        }
        let runs = std::mem::take(&mut text.pending);
        let mut used = Macros::default();
        for (_, part) in &runs {
            if let PartKind::Text { names, .. } = &part.kind {
                self.reach(names, &mut used);
            }
        }
        hash_of(&used).hash(&mut text.key);
        let mut expanded = None;
        if used.values().any(|definition| definition.pastes) {
            let (known, key) = (&text.sources[0].pastings, text.key.finish());
            let earlier = known.get(key).filter(|earlier| {
                let mut with_pasted = used.clone();
                self.reach(&earlier.names, &mut with_pasted);
                hash_of(&with_pasted) == earlier.macros
            });
            let pasting = earlier.unwrap_or_else(|| {
                let (tokens, mut output, mut fuel) =
                    (text.tokens_of(&runs), Vec::new(), Expander::FUEL - text.spent_fuel);
                let mut expander = Expander::new(&self.macros, &mut fuel);
                expanded = Some(expander.expand(&tokens, &mut output).map(|()| output));
                let names: Vec<Symbol> = expander.pasted.into_iter().collect();
                self.reach(&names, &mut used);
                let steps = Expander::FUEL - text.spent_fuel - fuel;
                known.insert(key, Pasting { names, macros: hash_of(&used), steps })
            });
            self.reach(&pasting.names, &mut used);
            self.spend(pasting.steps);
            text.spent_fuel = Expander::FUEL.min(text.spent_fuel + pasting.steps);
            pasting.macros.hash(&mut text.key);
        }
        self.spend(used.values().map(|definition| definition.body.len()).sum());
        text.segments.push(expanded.map_or(Segment::Written(runs, used), Segment::Expanded));
    }

    /// Adds the macros of these names, and those that their bodies name.
    fn reach(&self, names: &[Symbol], used: &mut Macros<'m>) {
        let mut queue: Vec<_> = names.iter().filter_map(|name| self.macros.get(name).copied()).collect();
        while let Some(definition) = queue.pop() {
            if used.insert(definition.name, definition).is_none() {
                let names = definition.body.iter().filter(|token| token.is_word());
                queue.extend(names.filter_map(|token| self.macros.get(&token.text).copied()));
            }
        }
    }
}

impl Text<'_> {
    fn tokens_of(&self, runs: &[(u8, &Part)]) -> Vec<Token> {
        let mut tokens = Vec::with_capacity(runs.iter().map(|(_, part)| part.tokens.len()).sum());
        for &(source, part) in runs {
            let run = &self.sources[usize::from(source)].tokens[part.tokens.clone()];
            tokens.extend(run.iter().map(|&token| Token { source, ..token }));
        }
        tokens
    }

    pub fn expand(&self) -> Result<Vec<Token>, Limit> {
        let (mut output, mut fuel) = (Vec::new(), Expander::FUEL);
        for segment in &self.segments {
            match segment {
                Segment::Expanded(tokens) => output.extend(tokens.as_ref().map_err(|limit| *limit)?),
                Segment::Written(runs, macros) => {
                    let tokens = self.tokens_of(runs);
                    output.reserve(tokens.len());
                    Expander::new(macros, &mut fuel).expand(&tokens, &mut output)?;
                }
            }
            if output.len() > MAX_TOKENS {
                return Err(Limit::Tokens);
            }
        }
        Ok(output)
    }
}

/// The pastings of one file, by the key of the text up to their segment.
#[derive(Default)]
pub(super) struct Pastings(std::sync::Mutex<rustc_hash::FxHashMap<u64, Pasting>>);

impl Pastings {
    fn get(&self, key: u64) -> Option<Pasting> {
        self.0.lock().ok()?.get(&key).cloned()
    }

    fn insert(&self, key: u64, pasting: Pasting) -> Pasting {
        if let Ok(mut known) = self.0.lock() {
            if known.len() == MAX_PASTINGS {
                known.clear();
            }
            known.insert(key, pasting.clone());
        }
        pasting
    }
}
