//! Replays the directives of a translation unit.
//!
//! A header is not pasted in. Each file notes which runs of its text are active and which macros they
//! use; that is the key of its parse, and only a key not seen before is expanded. An include inside
//! brackets is the exception, and is spliced into its includer.

mod branches;
mod condition;
mod expand;
mod lexed;
#[cfg(test)]
mod tests;
mod text;

use std::cell::Cell;
use std::hash::{Hash, Hasher};
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use typed_arena::Arena;

pub use branches::SkippedBranch;
use expand::{Expander, Macros};
pub use lexed::Lexed;
use lexed::PartKind;
use text::Text;

use super::parsed::Variants;
use super::token::{Kind, Token, spell};
use super::{Limit, MAX_INCLUDE_DEPTH, MAX_UNIT_STEPS, Parsed, recurse};
use crate::source::Location;

/// Files entered by one translation unit, repeats included.
const MAX_INCLUSIONS: usize = 200_000;
/// Tokens that the macros of one directive may produce.
const LINE_FUEL: usize = 100_000;

pub enum Header {
    Project(Arc<Lexed>),
    /// Not read: what it declares is known from a table, or not at all.
    Library,
    Missing,
}

pub trait Headers {
    fn find(&self, includer: &Path, name: &str, is_angled: bool) -> Header;
}

#[derive(Default)]
pub struct Preprocessed {
    /// In the order in which they end, so the main file is last.
    pub files: Vec<Arc<Parsed>>,
    /// Every file entered, spliced ones too.
    pub read: Vec<Arc<Lexed>>,
    /// Includes that were not read, and whether each is a known library header.
    pub unread: Vec<(Location, String, bool)>,
    pub skipped: Vec<SkippedBranch>,
    pub limits: Vec<(Location, Limit)>,
    /// The names that conditions tested.
    pub tested: ustr::UstrSet,
    /// The macros that are defined at the end.
    pub defined: ustr::UstrSet,
}

/// `preludes` hold the predefined macros.
pub fn preprocess(main: &Arc<Lexed>, preludes: &[Arc<Lexed>], headers: &dyn Headers) -> Preprocessed {
    let kept = Arena::new();
    let mut replay = Replay {
        headers,
        kept: &kept,
        macros: Macros::default(),
        undefined: ustr::UstrSet::default(),
        entered: FxHashSet::default(),
        once: FxHashSet::default(),
        listed: FxHashSet::default(),
        depth: 0,
        inclusions: 0,
        steps: Cell::new(0),
        result: Preprocessed::default(),
    };
    for prelude in preludes {
        replay.run(kept.alloc(prelude.clone()), &mut Text::default());
    }
    replay.result = Preprocessed::default();
    replay.include(main.clone(), None);
    Preprocessed { defined: replay.macros.into_keys().collect(), ..replay.result }
}

struct Replay<'m> {
    headers: &'m dyn Headers,
    kept: &'m Arena<Arc<Lexed>>,
    macros: Macros<'m>,
    undefined: ustr::UstrSet,
    entered: FxHashSet<u64>,
    once: FxHashSet<u64>,
    listed: FxHashSet<(u64, u64)>,
    depth: usize,
    inclusions: usize,
    /// Directives followed and tokens moved, in all files.
    steps: Cell<usize>,
    result: Preprocessed,
}

impl<'m> Replay<'m> {
    fn include(&mut self, file: Arc<Lexed>, into: Option<&mut Text<'m>>) {
        let file: &'m Arc<Lexed> = self.kept.alloc(file);
        if self.entered.insert(file.id) {
            self.result.read.push(file.clone());
            self.result.limits.extend(file.limit.map(|limit| (Location::new(&file.source, 0..0), limit)));
        }
        if let Some(text) = into {
            return self.run(file, text);
        }
        let mut text = Text::default();
        self.run(file, &mut text);
        self.flush(&mut text);
        if self.is_exhausted() {
            if self.depth == 0 {
                let sources = vec![file.source.clone()];
                self.add(Variants::default().get_or_parse(0, || (sources, Err(Limit::Preprocessing))));
            }
            return;
        }
        let key = text.key.finish();
        if (text.segments.is_empty() && self.depth > 0) || !self.listed.insert((file.id, key)) {
            return;
        }
        let sources = || text.sources.iter().map(|lexed| lexed.source.clone()).collect();
        let parsed = file.variants.get_or_parse(key, || (sources(), text.expand()));
        self.spend(if parsed.limit.is_some() { Expander::FUEL } else { parsed.tokens.len() });
        self.add(parsed);
    }

    fn spend(&self, steps: usize) {
        self.steps.set(self.steps.get() + steps);
    }

    fn is_exhausted(&self) -> bool {
        self.steps.get() > MAX_UNIT_STEPS
    }

    /// Expands the operand of a directive.
    fn expand_line(&self, tokens: &[Token]) -> Option<Vec<Token>> {
        let (mut expanded, mut fuel) = (Vec::new(), LINE_FUEL);
        let result = Expander::new(&self.macros, &mut fuel).expand(tokens, &mut expanded);
        self.spend(tokens.len() + LINE_FUEL - fuel);
        result.ok().map(|()| expanded)
    }

    fn add(&mut self, parsed: Arc<Parsed>) {
        self.result.limits.extend(parsed.limit.clone());
        self.result.files.push(parsed);
    }

    fn run(&mut self, file: &'m Arc<Lexed>, text: &mut Text<'m>) {
        let known = text.sources.iter().position(|source| source.id == file.id);
        let Ok(source) = u8::try_from(known.unwrap_or(text.sources.len())) else { return };
        if known.is_none() {
            text.sources.push(file);
        }
        let mut at = 0;
        while let Some(part) = file.parts.get(at).filter(|_| !self.is_exhausted()) {
            self.spend(1);
            match &part.kind {
                PartKind::Text { opened, names } => {
                    self.spend(names.len());
                    text.open_brackets += opened;
                    text.pending.push((source, part));
                    (file.id, at).hash(&mut text.key);
                }
                PartKind::Define(definition) => {
                    self.flush(text);
                    self.macros.insert(definition.name, definition);
                }
                PartKind::Undefine(name) => {
                    self.flush(text);
                    self.macros.remove(name);
                    self.undefined.insert(*name);
                }
                PartKind::Include => self.follow_include(file, &file.tokens[part.tokens.clone()], text),
                PartKind::Branch { previous: None, .. } => at = self.choose_branch(file, at),
                PartKind::Branch { .. } => at = self.skip_other_branches(file, at),
                PartKind::End => {}
                PartKind::Once => drop(self.once.insert(file.id)),
            }
            at = at.saturating_add(1);
        }
    }

    fn follow_include(&mut self, file: &'m Lexed, line: &[Token], text: &mut Text<'m>) {
        let Some((name, is_angled)) = self.header_name(&line[2..]) else { return };
        let location = || Location::new(&file.source, line[0].start..line[line.len() - 1].end());
        match self.headers.find(&file.source.path, &name, is_angled) {
            Header::Project(header) if self.once.contains(&header.id) => {}
            Header::Project(_) if self.depth >= MAX_INCLUDE_DEPTH || self.inclusions >= MAX_INCLUSIONS => {
                if self.inclusions < usize::MAX {
                    self.result.limits.push((location(), Limit::IncludeDepth));
                }
                self.inclusions = usize::MAX;
            }
            Header::Project(header) => {
                self.flush(text);
                self.depth += 1;
                self.inclusions += 1;
                recurse(|| self.include(header, (text.open_brackets > 0).then_some(text)));
                self.depth -= 1;
            }
            other => self.result.unread.push((location(), name, matches!(other, Header::Library))),
        }
    }

    fn header_name(&self, operand: &[Token]) -> Option<(String, bool)> {
        let expanded;
        let operand = if operand.first()?.is_word() {
            expanded = self.expand_line(operand)?;
            &expanded
        } else {
            operand
        };
        match operand.split_first()? {
            (quoted, _) if quoted.kind == Kind::String => Some((quoted.as_str().trim_matches('"').into(), false)),
            (open, rest) if open.is("<") => Some((spell(&rest[..rest.iter().position(|it| it.is(">"))?]), true)),
            _ => None,
        }
    }
}
