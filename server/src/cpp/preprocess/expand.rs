//! Macro replacement.

use ustr::{UstrMap, UstrSet};

use super::lexed::Macro;
use crate::cpp::lexer::Lexer;
use crate::cpp::token::{Kind, Marks, Symbol, Token, spell, symbol, text_at};
use crate::cpp::{Limit, MAX_NESTING, MAX_TOKENS, recurse};

pub(super) type Macros<'m> = UstrMap<&'m Macro>;

pub(super) struct Expander<'e, 'm> {
    macros: &'e Macros<'m>,
    /// The macros being replaced, which do not expand again.
    active: Vec<Symbol>,
    /// Tokens that replacement may still produce or move.
    fuel: &'e mut usize,
    depth: usize,
    /// The words that `##` made.
    pub pasted: UstrSet,
}

/// Replacements waiting to be rescanned, in reverse, ahead of the rest of the text.
struct Input<'t> {
    pending: Vec<Token>,
    rest: &'t [Token],
}

impl<'e, 'm> Expander<'e, 'm> {
    pub const FUEL: usize = MAX_TOKENS;

    pub fn new(macros: &'e Macros<'m>, fuel: &'e mut usize) -> Self {
        Self { macros, active: Vec::new(), fuel, depth: 0, pasted: UstrSet::default() }
    }

    pub fn expand(&mut self, tokens: &[Token], output: &mut Vec<Token>) -> Result<(), Limit> {
        let mut input = Input { pending: Vec::new(), rest: tokens };
        while let Some(mut token) = self.next(&mut input) {
            let found =
                (token.is_word() && !token.marks.contains(Marks::PAINTED)).then(|| self.macros.get(&token.text));
            let Some(&definition) = found.flatten() else {
                output.push(token);
                continue;
            };
            if self.active.contains(&token.text) {
                token.marks |= Marks::PAINTED;
                output.push(token);
                continue;
            }
            let arguments =
                if definition.parameters.is_some() { self.arguments(definition, &mut input)? } else { None };
            if definition.parameters.is_some() && arguments.is_none() {
                output.push(token);
                continue;
            }
            let mut replacement =
                self.substitute(definition, &definition.body, &arguments.unwrap_or_default(), token)?;
            if let Some(first) = replacement.first_mut() {
                first.marks.set(Marks::AFTER_SPACE, token.marks.contains(Marks::AFTER_SPACE));
            }
            self.spend(1)?;
            self.active.push(token.text);
            input.pending.push(token.respelt(token.text, Kind::EndOfMacro));
            input.pending.extend(replacement.into_iter().rev());
        }
        Ok(())
    }

    fn spend(&mut self, tokens: usize) -> Result<(), Limit> {
        *self.fuel = self.fuel.saturating_sub(tokens);
        if *self.fuel == 0 || self.depth + self.active.len() > MAX_NESTING { Err(Limit::Expansion) } else { Ok(()) }
    }

    #[inline]
    fn next(&mut self, input: &mut Input) -> Option<Token> {
        while let Some(token) = input.pending.pop() {
            if token.kind != Kind::EndOfMacro {
                return Some(token);
            }
            self.active.pop();
        }
        input.rest.split_off_first().copied()
    }

    /// Takes the arguments of a call. With no complete call ahead, the input stays as it is.
    fn arguments(&mut self, definition: &Macro, input: &mut Input) -> Result<Option<Vec<Vec<Token>>>, Limit> {
        let ahead = input.pending.iter().rev().filter(|token| token.kind != Kind::EndOfMacro).chain(input.rest);
        let (mut depth, mut length) = (0, 0);
        for token in ahead {
            depth += i32::from(token.kind == Kind::OpenParen) - i32::from(token.kind == Kind::CloseParen);
            length += 1;
            if depth <= 0 {
                break;
            }
        }
        let count = definition.parameters.as_ref().map_or(0, Vec::len);
        self.spend((length + count) / 4)?;
        if depth != 0 || length < 2 {
            return Ok(None);
        }
        let mut arguments = vec![Vec::new()];
        for index in 0..length {
            let Some(mut token) = self.next(input).filter(|_| index > 0 && index < length - 1) else { continue };
            depth += i32::from(token.kind == Kind::OpenParen) - i32::from(token.kind == Kind::CloseParen);
            if token.kind == Kind::Comma && depth == 0 && !(definition.is_variadic && arguments.len() == count) {
                arguments.push(Vec::new());
            } else if let Some(argument) = arguments.last_mut() {
                token.marks |= Marks::FROM_MACRO_ARGUMENT;
                argument.push(token);
            }
        }
        arguments.resize(count, Vec::new());
        Ok(Some(arguments))
    }

    fn substitute(
        &mut self,
        definition: &Macro,
        body: &[Token],
        arguments: &[Vec<Token>],
        site: Token,
    ) -> Result<Vec<Token>, Limit> {
        let parameter = |at: usize| {
            let name = body.get(at)?.text;
            definition.parameters.as_ref()?.iter().position(|&parameter| parameter == name)
        };
        let placed = |token: Token| Token {
            marks: token.marks | Marks::FROM_MACRO_BODY,
            ..site.respelt(token.text, token.kind)
        };
        let mut expanded: Vec<Option<Vec<Token>>> = vec![None; arguments.len()];
        let mut output: Vec<Token> = Vec::with_capacity(body.len());
        let (mut at, mut pasting, mut left_is_empty) = (0, false, false);
        while let Some(&token) = body.get(at) {
            let before = output.len();
            at += 1;
            if token.is("##") {
                pasting = true;
                continue;
            } else if let Some(index) = parameter(at).filter(|_| token.is("#")) {
                let quoted = spell(&arguments[index]).replace('\\', "\\\\").replace('"', "\\\"");
                self.spend(quoted.len() / 4)?;
                output.push(placed(token.respelt(format!("\"{quoted}\"").as_str().into(), Kind::String)));
                at += 1;
            } else if token.text == symbol!("__VA_OPT__") && definition.is_variadic {
                let close = at + closing_paren(&body[at..]);
                if arguments.last().is_some_and(|rest| !rest.is_empty()) {
                    let optional = body.get(at + 1..close).unwrap_or_default();
                    output.extend(self.nested(|it| it.substitute(definition, optional, arguments, site))?);
                }
                at = close + 1;
            } else if let Some(index) = parameter(at - 1) {
                let is_rest = definition.is_variadic && index + 1 == arguments.len();
                if pasting && is_rest && output.last().is_some_and(|last| last.kind == Kind::Comma) {
                    // GNU's `, ## __VA_ARGS__` drops the comma when there is no argument.
                    pasting = false;
                    output.truncate(before - usize::from(arguments[index].is_empty()));
                }
                if pasting || text_at(body, at) == "##" {
                    output.extend(&arguments[index]);
                } else {
                    if expanded[index].is_none() {
                        let argument = expanded[index].insert(Vec::new());
                        self.nested(|it| it.expand(&arguments[index], argument))?;
                    }
                    output.extend(expanded[index].iter().flatten());
                }
                if let Some(first) = output.get_mut(before) {
                    first.marks.set(Marks::AFTER_SPACE, token.marks.contains(Marks::AFTER_SPACE));
                }
            } else {
                output.push(placed(token));
            }
            let is_empty = output.len() <= before;
            self.spend(output.len().saturating_sub(before).max(1) + arguments.len() / 32)?;
            if pasting && !is_empty && !left_is_empty && before > 0 {
                let joined = format!("{}{}", output[before - 1].text, output[before].text);
                self.spend(joined.len())?;
                let marks = output[before - 1].marks & Marks::AFTER_SPACE;
                let made = Lexer::new(&joined).inspect(|it| self.pasted.extend(it.is_word().then_some(it.text)));
                output.splice(before - 1..=before, made.map(|it| placed(Token { marks, ..it })));
            }
            left_is_empty = is_empty && (left_is_empty || !pasting);
            pasting = false;
        }
        Ok(output)
    }

    fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, Limit>) -> Result<T, Limit> {
        self.depth += 1;
        self.spend(1)?;
        let result = recurse(|| work(self));
        self.depth -= 1;
        result
    }
}

/// The index of the parenthesis that closes the one at the start.
pub(super) fn closing_paren(tokens: &[Token]) -> usize {
    let mut depth = 0;
    let closes = |token: &Token| {
        depth += i32::from(token.kind == Kind::OpenParen) - i32::from(token.kind == Kind::CloseParen);
        depth <= 0
    };
    tokens.iter().position(closes).unwrap_or(tokens.len())
}
