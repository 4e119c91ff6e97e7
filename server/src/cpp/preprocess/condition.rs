//! The arithmetic of `#if`.

use crate::cpp::ir::{BinaryOp, Literal};
use crate::cpp::token::{Kind, Token, text_at};
use crate::cpp::{MAX_NESTING, recurse};

use super::expand::closing_paren;

/// Evaluates expanded tokens. A name that is left counts as 0, and so does a call of one.
pub(super) fn evaluate(tokens: &[Token]) -> bool {
    Parser { tokens, depth: 0 }.conditional().is_some_and(|value| value != 0)
}

struct Parser<'t> {
    tokens: &'t [Token],
    depth: usize,
}

impl Parser<'_> {
    fn eat(&mut self, text: &str) -> bool {
        text_at(self.tokens, 0) == text && self.tokens.split_off_first().is_some()
    }

    fn nested(&mut self, parse: fn(&mut Self) -> Option<i64>) -> Option<i64> {
        self.depth += 1;
        let value = (self.depth < MAX_NESTING).then(|| recurse(|| parse(self)))?;
        self.depth -= 1;
        value
    }

    fn conditional(&mut self) -> Option<i64> {
        let condition = self.binary(0)?;
        if !self.eat("?") {
            return Some(condition);
        }
        let then = self.nested(Self::conditional)?;
        let otherwise = self.eat(":").then(|| self.nested(Self::conditional))??;
        Some(if condition != 0 { then } else { otherwise })
    }

    fn binary(&mut self, weakest: u8) -> Option<i64> {
        let mut left = self.unary()?;
        while let Some(op) = BinaryOp::parse(text_at(self.tokens, 0)).filter(|op| op.precedence() > weakest) {
            self.tokens.split_off_first();
            left = op.apply(left, self.binary(op.precedence())?).unwrap_or(0);
        }
        Some(left)
    }

    fn unary(&mut self) -> Option<i64> {
        let token = self.tokens.split_off_first()?;
        match token.as_str() {
            "!" | "not" => self.nested(Self::unary).map(|value| i64::from(value == 0)),
            "-" => self.nested(Self::unary).map(i64::wrapping_neg),
            "~" => self.nested(Self::unary).map(|value| !value),
            "+" => self.nested(Self::unary),
            "(" => self.nested(Self::conditional).filter(|_| self.eat(")")),
            _ if let Some(Literal::Integer(value, _)) = Literal::of(token) => Some(value),
            _ if token.is_word() => {
                if self.tokens.first().is_some_and(|next| next.kind == Kind::OpenParen) {
                    self.tokens = self.tokens.get(closing_paren(self.tokens) + 1..)?;
                }
                Some(0)
            }
            _ => None,
        }
    }
}
