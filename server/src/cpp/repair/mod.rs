//! Writes tokens out as text that tree-sitter reads correctly.
//!
//! Lowering takes names and literals from the tokens, so the text only has to have the right shape:
//! every name is `x` and every literal is `0`. Valid C++ that the grammar rejects or misreads is respelt.

mod respell;

use std::cell::OnceCell;
use std::ops::Range;

use rustc_hash::FxHashMap;
use ustr::UstrSet;

use super::brackets::Bracketed;
use super::outline::declaration_end;
use super::token::Kind;

/// An expression that lowering knows nothing about.
const UNKNOWN: &str = "\"\"";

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
    let mut writer = Writer::new(text, &bodies);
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
    let mut writer = Writer::new(text, &[]);
    writer.write(range, true);
    writer.output
}

struct Writer<'t> {
    text: Bracketed<'t>,
    output: Rendered,
    bodies: &'t [usize],
    /// Parentheses still ahead that hold a constructor's arguments, the nearest last.
    initializers: Vec<usize>,
    /// What `respell` is to give for some tokens still ahead.
    planned: FxHashMap<usize, (&'static str, usize)>,
    /// The names that follow a word, as that of a class does.
    declared: OnceCell<UstrSet>,
}

impl<'t> Writer<'t> {
    fn new(text: Bracketed<'t>, bodies: &'t [usize]) -> Self {
        Self {
            text,
            output: Rendered::default(),
            bodies,
            initializers: Vec::new(),
            planned: FxHashMap::default(),
            declared: OnceCell::new(),
        }
    }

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
            if starts_statement && is_body && self.declares_array_pointer(at) {
                self.output.push("volatile", at);
            }
            if is_body {
                self.find_type_arguments(at);
            }
            let (piece, next) = self.planned.remove(&at).unwrap_or_else(|| self.respell(at));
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

    /// `float (*rows)[8] = p;` reads as an assignment to an element, unless a qualifier comes first.
    fn declares_array_pointer(&self, at: usize) -> bool {
        let text = self.text;
        text.tokens[at].is_type_keyword()
            && [(1, "("), (2, "*"), (4, ")"), (5, "[")].iter().all(|&(ahead, it)| text.text(at + ahead) == it)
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

    /// `va_arg(list, char *)`: only a macro or a built-in takes a type among its arguments.
    fn find_type_arguments(&mut self, name: usize) {
        let text = self.text;
        let is_built_in = || matches!(text.text(name), "va_arg" | "offsetof") || text.text(name).starts_with("__");
        if text.kind(name + 1) != Some(Kind::OpenParen) || !(text.tokens[name].looks_like_macro() || is_built_in()) {
            return;
        }
        let mut at = name + 1;
        while at + 1 < text.after(name + 1) {
            if (at == name + 1 || text.text(at) == ",")
                && let Some(end) = text.after_type_id(at + 1).filter(|&end| matches!(text.text(end), "," | ")"))
                && (text.kind(at + 1) == Some(Kind::Keyword) || matches!(text.text(end - 1), "*" | "&"))
            {
                self.planned.insert(at + 1, (UNKNOWN, end));
            }
            at = if at == name + 1 { at + 1 } else { text.after(at) };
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
        let declared = || text.tokens.windows(2).filter(|pair| pair[0].is_word()).map(|pair| pair[1].text).collect();
        let names_class = || self.declared.get_or_init(declared).contains(&text.tokens[at].text);
        (text.text(end) == ";" && self.output.text.contains('{') && !names_class()).then_some(end + 1)
    }
}
