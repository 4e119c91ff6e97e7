//! The text that stands for one token, or for a short run of them.

use super::Writer;
use crate::cpp::ir::Scalar;
use crate::cpp::token::Kind;

impl Writer<'_> {
    /// The text for the token at this index, and the index of the next one to write.
    pub(super) fn respell(&mut self, at: usize) -> (&'static str, usize) {
        let text = self.text;
        let token = &text.tokens[at];
        let (previous, next) = (|| text.text(at.wrapping_sub(1)), || text.text(at + 1));
        let piece = match token.kind {
            Kind::Name => return self.respell_name(at),
            Kind::Keyword => return self.respell_keyword(at),
            Kind::Number | Kind::Char => "0",
            Kind::String if previous() == "extern" || previous() == "operator" => "\"\"",
            Kind::String => {
                // Adjacent strings join, also across undefined macros such as `PRIu64` and suffixes.
                let joins = |index: &usize| matches!(text.kind(*index), Some(Kind::String | Kind::Name));
                return ("00", (at..).find(|index| !joins(index)).unwrap_or(at + 1));
            }
            Kind::OpenParen if self.initializers.pop_if(|open| *open == at).is_some() => "{",
            Kind::OpenParen if let Some(comma) = self.comma_after_assignment(at) => {
                self.planned.insert(comma, (") ,", comma + 1));
                "( ("
            }
            Kind::CloseParen if self.initializers.pop_if(|close| *close == at).is_some() => "}",
            Kind::OpenBrace if self.bodies.binary_search(&at).is_ok() => return ("{ }", text.after(at)),
            Kind::OpenBrace if previous() == "=" && matches!(text.text(text.after(at)), "," | ")" | ">") => {
                return ("xx", text.after(at));
            }
            Kind::Operator => match token.as_str() {
                "->*" => ".*",
                "*" if next() == "=" => "* x",
                "*" | "&" if next() == "[" && self.follows_new(at) => "",
                "->" if previous() == "]" && text.is_trailing_return_type(at) => "( ) ->",
                "..." if next() == ";" => "",
                "=" if let Some(end) = self.compound_default_end(at) => return ("= decltype ( \"\" )", end),
                other => other,
            },
            _ => token.as_str(),
        };
        (piece, at + 1)
    }

    fn respell_name(&self, at: usize) -> (&'static str, usize) {
        let text = self.text;
        match (text.text(at), text.text(at + 1)) {
            (_, "::") if text.text(at + 2) == "*" => ("", at + 2),
            ("__asm__" | "__asm", _) => ("xx", self.after_asm(at)),
            (_, _) if text.kind(at + 1) == Some(Kind::String) => ("", at + 1),
            (_, "<") if matches!(text.text(at.wrapping_sub(1)), "." | "->") && self.is_member_template_call(at) => {
                ("template x", at + 1)
            }
            (_, "{") if text.text(at.wrapping_sub(1)) == "." && matches!(text.text(at.wrapping_sub(2)), "{" | ",") => {
                ("x =", at + 1)
            }
            // The grammar tells a cast from a product by these.
            (name, ")")
                if text.text(at.wrapping_sub(1)) == "(" && Scalar::named(name).is_some() && name.ends_with("_t") =>
            {
                ("int", at + 1)
            }
            _ => ("x", at + 1),
        }
    }

    fn respell_keyword(&self, at: usize) -> (&'static str, usize) {
        let text = self.text;
        let (previous, next) = (text.text(at.wrapping_sub(1)), text.text(at + 1));
        let piece = match text.text(at) {
            "typename" if matches!(next, "::" | "decltype") || matches!(text.text(at + 2), "::" | "<") => "",
            "operator" if matches!(previous, "." | "->" | "template") || self.is_operator_call(at) => {
                return ("xx", text.after(at + 1));
            }
            "operator" if matches!(next, "(" | "[") => {
                return (if next == "(" { "operator()" } else { "operator[]" }, at + 3);
            }
            "template" if matches!(previous, "." | "->" | "::") && text.is_name(at + 1) && text.text(at + 2) == "(" => {
                ""
            }
            "case" if text.text(at + 2) == "..." => return ("case \"\"", at + 4),
            "typeid" => return ("xx", text.after(at + 1)),
            "delete" if next == "[" && previous != "operator" => return ("delete", text.after(at + 1)),
            "static_assert" => return ("", text.after(at + 1)),
            "noexcept" if next == "(" => {
                let is_specifier = matches!(previous, ")" | "const" | "&" | "mutable");
                return (if is_specifier { "" } else { "xx" }, text.after(at + 1));
            }
            "throw" if previous == ")" && next == "(" && text.text(at + 2) == ")" => return ("", at + 3),
            "throw" if matches!(previous, "?" | ":" | "(" | ",") && next != ";" => "co_await",
            "asm" => return ("xx", self.after_asm(at)),
            "decltype" if matches!(text.text(text.after(at + 1)), "(" | "{") && previous != "->" => {
                return ("xx", text.after(at + 1));
            }
            "unsigned" | "long" | "short" | "signed" if matches!(next, "(" | "{") && !self.follows_type(at) => "int",
            "final" | "override"
                if !matches!(next, "{" | ";" | ":" | "final" | "override" | "=") || previous == "." =>
            {
                "x"
            }
            "final" | "override"
                if !matches!(previous, ")" | "const" | "noexcept" | "override" | "final")
                    && matches!(next, ";" | "=") =>
            {
                "x"
            }
            "constexpr" | "consteval" if previous == ")" && matches!(next, "{" | "->") => "",
            "mutable" if previous == "]" => "( ) mutable",
            "const" if previous == "new" => "",
            "volatile" | "register" => "",
            other => other,
        };
        (piece, at + 1)
    }

    /// `class T = const char *`: the grammar takes only a plain type as a default.
    fn compound_default_end(&self, equals: usize) -> Option<usize> {
        let text = self.text;
        let is_parameter = (1..=2).any(|back| matches!(text.text(equals.wrapping_sub(back)), "class" | "typename"));
        let end = is_parameter.then(|| text.after_type_id(equals + 1))??;
        let end = if text.text(end) == "(" { text.after(end) } else { end };
        let ends_compound = matches!(text.text(end - 1), "*" | "&" | "&&" | "const" | ")");
        (text.text(equals + 1) == "const" || ends_compound && text.text(equals + 1) != "decltype").then_some(end)
    }

    /// `(p = f(), 0)`, which the grammar only accepts as `((p = f()), 0)`.
    fn comma_after_assignment(&self, open: usize) -> Option<usize> {
        let text = self.text;
        let previous = text.tokens.get(open.checked_sub(1)?)?;
        let is_operand = match previous.kind {
            Kind::Operator => !previous.as_str().starts_with('>') && text.text(open.wrapping_sub(2)) != "operator",
            Kind::OpenParen | Kind::OpenBrace | Kind::Comma | Kind::Semicolon => true,
            _ => previous.is("return"),
        };
        let next = |&at: &usize| {
            Some(if text.text(at) == "<" { text.after_angles(at) } else { None }.unwrap_or(text.after(at)))
        };
        let mut inside =
            std::iter::successors(is_operand.then_some(open + 1), next).take_while(|&at| at < text.after(open));
        let assigns = |at: usize| text.text(at).ends_with('=') && !matches!(text.text(at), "==" | "!=" | "<=" | ">=");
        inside.find(|&at| assigns(at) || text.text(at) == ",").filter(|&at| assigns(at))?;
        inside.find(|&at| text.text(at) == ",")
    }

    fn follows_type(&self, at: usize) -> bool {
        at > 0 && self.text.tokens[at - 1].is_type_keyword()
    }

    fn after_asm(&self, at: usize) -> usize {
        self.text.after((at..at + 3).find(|&open| self.text.text(open) == "(").unwrap_or(at))
    }

    fn follows_new(&self, at: usize) -> bool {
        let before = self.text.tokens[..at].iter().rev().take(12);
        before.take_while(|token| !matches!(token.as_str(), "=" | ";" | "(")).any(|token| token.is("new"))
    }

    /// `operator()(i)` in an expression.
    fn is_operator_call(&self, at: usize) -> bool {
        self.bodies.is_empty() && matches!(self.text.text(at.wrapping_sub(1)), "return" | "=" | "(" | ",")
    }

    /// `.load<8>(p)`, which the grammar would read as two comparisons.
    fn is_member_template_call(&self, name: usize) -> bool {
        let text = self.text;
        text.is_name(name)
            && text.text(name + 1) == "<"
            && text.after_angles(name + 1).is_some_and(|end| {
                text.text(end) == "("
                    && !text.tokens[name..end].iter().any(|it| matches!(it.as_str(), "&&" | "||" | "?"))
            })
    }
}
