//! Chooses the branch of a conditional, and notes those that another configuration would compile.

use std::ops::Range;
use std::sync::Arc;

use super::expand::closing_paren;
use super::lexed::{Lexed, PartKind};
use super::{Header, Replay, condition};
use crate::cpp::ir::Literal;
use crate::cpp::token::{Kind, Symbol, Token, symbol, text_at};
use crate::source::Location;

/// A branch that is off only because nothing defines the macros that it tests.
pub struct SkippedBranch {
    pub location: Location,
    /// Macro values that turn it on.
    pub assumption: Vec<(Symbol, i64)>,
    /// The indices of its tokens in its file.
    tokens: Range<usize>,
    file: Arc<Lexed>,
}

impl SkippedBranch {
    pub fn tokens(&self) -> &[Token] {
        &self.file.tokens[self.tokens.clone()]
    }
}

impl<'m> Replay<'m> {
    /// The index of the directive after which the replay goes on.
    pub(super) fn choose_branch(&mut self, file: &'m Arc<Lexed>, first: usize) -> usize {
        let mut at = first;
        while let Some(PartKind::Branch { end, .. }) = file.parts.get(at).map(|part| &part.kind) {
            if self.holds(file, at, &[]) {
                break;
            }
            self.note_skipped(file, first, at);
            at = *end;
        }
        at
    }

    /// Passes from the end of the chosen branch to its `#endif`.
    pub(super) fn skip_other_branches(&mut self, file: &'m Arc<Lexed>, mut at: usize) -> usize {
        let first = if let PartKind::Branch { previous, .. } = file.parts[at].kind { previous } else { None };
        while let Some(PartKind::Branch { end, .. }) = file.parts.get(at).map(|part| &part.kind) {
            self.note_skipped(file, first.unwrap_or(at), at);
            at = *end;
        }
        at
    }

    fn holds(&mut self, file: &Lexed, branch: usize, assumed: &[(Symbol, i64)]) -> bool {
        let line = &file.tokens[file.parts[branch].tokens.clone()];
        let value_of = |name: Symbol| assumed.iter().find(|(assumed, _)| *assumed == name).map(|(_, value)| *value);
        let is_defined = |name: Option<&Token>| {
            name.is_some_and(|name| {
                self.macros.contains_key(&name.text) || value_of(name.text).is_some() || name.is("__has_include")
            })
        };
        self.result.tested.extend(line[2..].iter().filter(|token| token.is_word()).map(|token| token.text));
        match text_at(line, 1) {
            "else" => return true,
            "ifdef" | "elifdef" => return is_defined(line.get(2)),
            "ifndef" | "elifndef" => return !is_defined(line.get(2)),
            _ => {}
        }
        let number = |token: Token, value: i64| match value {
            0 => token.respelt(symbol!("0"), Kind::Number),
            1 => token.respelt(symbol!("1"), Kind::Number),
            _ => token.respelt(value.to_string().as_str().into(), Kind::Number),
        };
        // `defined` may also come out of a macro, so it is settled before and after expansion.
        let settle = |mut rest: &[Token]| {
            let mut settled = Vec::with_capacity(rest.len());
            while let Some(&token) = rest.split_off_first() {
                let is_call = text_at(rest, 0) == "(";
                let value = match token.as_str() {
                    "defined" => is_defined(rest.get(usize::from(is_call))),
                    "__has_include" => {
                        self.header_name(rest.get(1..).unwrap_or_default()).is_some_and(|(name, angled)| {
                            !matches!(self.headers.find(&file.source.path, &name, angled), Header::Missing)
                        })
                    }
                    _ => {
                        settled.push(value_of(token.text).map_or(token, |value| number(token, value)));
                        continue;
                    }
                };
                rest = rest.get(if is_call { closing_paren(rest) + 1 } else { 1 }..).unwrap_or_default();
                settled.push(number(token, value.into()));
            }
            settled
        };
        !self.is_exhausted()
            && self.expand_line(&settle(&line[2..])).is_some_and(|expanded| condition::evaluate(&settle(&expanded)))
    }

    /// `rival` is a branch of the same conditional that the assumption must turn off, unless it is `branch` itself.
    fn note_skipped(&mut self, file: &Arc<Lexed>, rival: usize, branch: usize) {
        self.spend(file.parts[rival].tokens.len() + file.parts[branch].tokens.len());
        let (PartKind::Branch { end, .. }, false) = (&file.parts[branch].kind, self.is_exhausted()) else { return };
        let line_of = |index: usize| &file.tokens[file.parts[index].tokens.clone()];
        let tokens =
            file.parts[branch].tokens.end..file.parts.get(*end).map_or(file.tokens.len(), |it| it.tokens.start);
        let operands = || line_of(branch)[2..].iter().chain(&line_of(rival)[2..]);
        let mut open: Vec<Symbol> = operands().filter(|token| self.is_open(token)).map(|token| token.text).collect();
        if open.is_empty() {
            return;
        }
        open.dedup();
        open.truncate(4);
        let literals = operands().filter_map(|token| match Literal::of(token) {
            Some(Literal::Integer(value, _)) => Some([value, value.saturating_add(1)]),
            _ => None,
        });
        let values: Vec<i64> = std::iter::once(1).chain(literals.take(3).flatten()).collect();
        let singles = open.iter().flat_map(|&name| values.iter().map(move |&value| vec![(name, value)]));
        let together = open.iter().map(|&name| (name, 1)).collect::<Vec<_>>();
        let mut candidates = singles.chain((open.len() > 1).then_some(together));
        let Some(assumption) = candidates.find(|assumed| {
            self.holds(file, branch, assumed) && (rival == branch || !self.holds(file, rival, assumed))
        }) else {
            return;
        };
        let line = line_of(branch);
        let location = Location::new(&file.source, line[0].start..line[line.len() - 1].end());
        self.result.skipped.push(SkippedBranch { location, assumption, tokens, file: file.clone() });
    }

    /// Whether a build could define this name. Reserved names belong to other compilers and systems.
    fn is_open(&self, token: &Token) -> bool {
        token.kind == Kind::Name
            && !matches!(token.as_str(), "defined" | "true" | "false" | "WIN32" | "WIN64")
            && !token.as_str().starts_with("__")
            && !matches!(token.as_str(), "_WIN32" | "_WIN64" | "_MSC_VER" | "_OPENMP")
            && !self.macros.contains_key(&token.text)
            && !self.undefined.contains(&token.text)
    }
}
