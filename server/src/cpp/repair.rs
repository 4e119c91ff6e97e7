//! Writes tokens out as text that tree-sitter reads correctly.
//!
//! Lowering takes names and literals from the tokens, so the text only has to have the right shape:
//! every name is `x` and every literal is `0`. Valid C++ that the grammar rejects or misreads is respelt.

use std::ops::Range;

use super::brackets::Bracketed;
use super::ir::Scalar;
use super::outline::declaration_end;
use super::token::Kind;

/// Text for the parser, and for each byte of it the index of the token that it stands for.
#[derive(Default)]
pub(super) struct Rendered {
    pub text: String,
    pub token_of_byte: Vec<u32>,
}

impl Rendered {
    fn push(&mut self, piece: &str, token: usize) {
        self.text.push_str(piece);
        self.text.push(' ');
        self.token_of_byte.resize(self.text.len(), token as u32);
    }
}

/// A declaration, with the bodies of its functions left empty.
pub(super) fn declaration(text: Bracketed) -> Rendered {
    let mut bodies = Vec::new();
    declaration_end(text, 0, &mut None, &mut |open| bodies.push(open));
    let mut writer = Writer { text, output: Rendered::default(), bodies: &bodies, initializers: Vec::new() };
    let is_macro_with_body = text.is_name(0) && text.text(1) == "(" && text.text(text.after(1)) == "{";
    if is_macro_with_body {
        // `TEST_CASE("…") { … }` defines a function.
        writer.output.push("void x ( )", 0);
    }
    writer.write(if is_macro_with_body { text.after(1) } else { 0 }..text.tokens.len(), false);
    writer.output
}

/// A function's body, which the grammar accepts at the top level.
pub(super) fn body(text: Bracketed, range: Range<usize>) -> Rendered {
    let mut writer = Writer { text, output: Rendered::default(), bodies: &[], initializers: Vec::new() };
    writer.write(range, true);
    writer.output
}

struct Writer<'t> {
    text: Bracketed<'t>,
    output: Rendered,
    bodies: &'t [usize],
    /// Parentheses still ahead that hold a constructor's arguments, the nearest last.
    initializers: Vec<usize>,
}

impl Writer<'_> {
    fn write(&mut self, range: Range<usize>, is_body: bool) {
        let mut at = range.start;
        while at < range.end {
            let starts_statement = at == range.start || self.follows_statement(at);
            if starts_statement && (is_body || at == 0) {
                self.find_initializers(at, is_body);
            }
            if starts_statement && let Some(end) = self.macro_statement_end(at, is_body) {
                at = end;
                continue;
            }
            let (piece, next) = self.respell(at);
            if !piece.is_empty() {
                self.output.push(piece, at);
            }
            if next > at + 1 && !piece.is_empty() {
                // The last byte of the piece ends the tokens that it replaces.
                let last = self.output.token_of_byte.len() - 2;
                self.output.token_of_byte[last] = (next.min(range.end) - 1) as u32;
            }
            at = next;
        }
    }

    fn follows_statement(&self, at: usize) -> bool {
        let mut earlier =
            self.text.tokens[..at].iter().rev().take(16).take_while(|it| !matches!(it.as_str(), ";" | "{" | "}" | "?"));
        match self.text.text(at - 1) {
            ":" => earlier.any(|it| matches!(it.as_str(), "case" | "default" | "public" | "private" | "protected")),
            previous => matches!(previous, ";" | "{" | "}"),
        }
    }

    /// `buffer b(v), c(w);` reads as function declarations, so its parentheses are written as braces.
    fn find_initializers(&mut self, start: usize, is_body: bool) {
        let text = self.text;
        let Some(mut at) = text.after_type(start) else { return };
        let known = self.initializers.len();
        loop {
            while matches!(text.text(at), "*" | "&" | "&&" | "const") {
                at += 1;
            }
            if !text.is_name(at) {
                break;
            }
            at += 1;
            let end = text.after(at);
            if text.text(at) == "(" && matches!(text.text(end), ";" | ",") && self.holds_arguments(at, is_body) {
                self.initializers.extend([at, end - 1]);
            }
            at = if text.text(at) == "(" { end } else { at };
            if text.text(at) != "," {
                break;
            }
            at += 1;
        }
        self.initializers[known..].reverse();
    }

    fn holds_arguments(&self, open: usize, is_body: bool) -> bool {
        let text = self.text;
        let Some(end) = text.after_type(open + 1) else { return !matches!(text.text(open + 1), ")" | "..." | "enum") };
        let is_builtin = text.tokens[open + 1].kind == Kind::Keyword && text.text(open + 1) != "decltype";
        match text.text(end) {
            "(" if text.text(end + 1) == "*" && is_builtin => false,
            "(" => is_body || text.text(end + 1) == ")",
            "{" | "." | "->" => true,
            "*" | "&" if matches!(text.text(end + 1), "," | ")") => false,
            _ => is_body && !is_builtin && !text.is_name(end),
        }
    }

    /// Passes over `MACRO(…)` where it declares members or heads a block.
    fn macro_statement_end(&mut self, at: usize, is_body: bool) -> Option<usize> {
        let text = self.text;
        if !text.tokens[at].looks_like_macro() || text.text(at + 1) != "(" {
            return None;
        }
        let end = text.after(at + 1);
        if is_body {
            // It may be a loop or a branch, so the block may or may not run.
            return (text.text(end) == "{").then(|| self.output.push("if ( x )", at)).map(|()| end);
        }
        let names_class =
            || text.tokens[..at].windows(2).any(|pair| pair[1].text == text.tokens[at].text && pair[0].is_word());
        (text.text(end) == ";" && self.output.text.contains('{') && !names_class()).then_some(end + 1)
    }

    /// The text for the token at this index, and the index of the next one to write.
    fn respell(&mut self, at: usize) -> (&'static str, usize) {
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
            Kind::CloseParen if self.initializers.pop_if(|close| *close == at).is_some() => "}",
            Kind::OpenBrace if self.bodies.binary_search(&at).is_ok() => return ("{ }", text.after(at)),
            Kind::OpenBrace if previous() == "=" && matches!(text.text(text.after(at)), "," | ")" | ">") => {
                return ("xx", text.after(at));
            }
            Kind::Operator => match token.as_str() {
                "->*" => ".*",
                "*" if next() == "=" => "* x",
                "*" | "&" if next() == "[" && self.follows_new(at) => "",
                "." | "->" if self.is_member_template_call(at + 1) => {
                    if token.is(".") {
                        ". template"
                    } else {
                        "-> template"
                    }
                }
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
            (_, _) if text.kind(at + 1) == Some(Kind::String) && text.tokens[at].looks_like_macro() => ("", at + 1),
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
            "typeid" => return ("xx", text.after(at + 1)),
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
            "final" | "override" if !matches!(previous, ")" | "const" | "noexcept") && matches!(next, ";" | "=") => "x",
            "constexpr" | "consteval" if previous == ")" && matches!(next, "{" | "->") => "",
            "mutable" if previous == "]" => "( ) mutable",
            "volatile" | "register" => "",
            other => other,
        };
        (piece, at + 1)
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
