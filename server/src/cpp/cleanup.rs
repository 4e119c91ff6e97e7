//! Takes attributes and leftover macros out of the token stream, where they would derail the parser.

use super::brackets::Bracketed;
use super::token::{Kind, Token, symbol};

/// The contents of one attribute, and the index of the token that followed it.
pub struct Attribute {
    pub before: u32,
    pub tokens: Box<[Token]>,
}

pub(super) fn clean(text: Bracketed) -> (Vec<Token>, Vec<Attribute>) {
    let tokens = text.tokens;
    let mut attributes = Vec::new();
    let mut kept: Vec<Token> = Vec::with_capacity(tokens.len());
    let mut missing_semicolons = Vec::new();
    let mut at = 0;
    while let Some(&token) = tokens.get(at) {
        if let Some(end) = attribute_end(text, at) {
            attributes.push(Attribute { before: kept.len() as u32, tokens: tokens[at..end.min(tokens.len())].into() });
            at = end;
        } else if let Some(end) = token.looks_like_macro().then(|| decoration_end(text, at, &kept)).flatten() {
            at = end;
        } else {
            if token.looks_like_macro() && lacks_semicolon(text, at, &kept) {
                missing_semicolons.push(text.after(at + 1));
            }
            kept.push(token);
            at += 1;
            if missing_semicolons.pop_if(|end| *end <= at).is_some() {
                kept.push(token.respelt(symbol!(";"), Kind::Semicolon));
            }
        }
    }
    (kept, attributes)
}

fn attribute_end(text: Bracketed, at: usize) -> Option<usize> {
    match text.kind(at)? {
        Kind::OpenSquare => (text.kind(at + 1) == Some(Kind::OpenSquare) && text.after(at + 1) + 1 == text.after(at))
            .then(|| text.after(at)),
        Kind::Name => match text.text(at) {
            "__attribute__" | "__attribute" | "__declspec" | "alignas" | "_Pragma" | "__pragma" => {
                Some(text.after(at + 1))
            }
            "__restrict" | "__restrict__" | "__extension__" | "__cdecl" | "__stdcall" | "__forceinline"
            | "__inline" => Some(at + 1),
            "restrict" if text.text(at.wrapping_sub(1)) == "*" && text.is_name(at + 1) => Some(at + 1),
            _ => None,
        },
        _ => None,
    }
}

fn starts_statement(kept: &[Token]) -> bool {
    kept.last()
        .is_none_or(|last| matches!(last.kind, Kind::Semicolon | Kind::OpenBrace | Kind::CloseBrace) || last.is(":"))
}

/// The end of an undefined macro that only decorates: `API void f()`, `class API C`, `() KERNEL {`.
fn decoration_end(text: Bracketed, at: usize, kept: &[Token]) -> Option<usize> {
    let previous = kept.last().map_or("", Token::as_str);
    let has_arguments = text.kind(at + 1) == Some(Kind::OpenParen);
    let end = if has_arguments { text.after(at + 1) } else { at + 1 };
    let mut next = end;
    while let Some(after) = attribute_end(text, next) {
        next = after;
    }
    let decorates = match previous {
        "class" | "struct" => text.is_name(next) && matches!(text.text(next + 1), "{" | ":" | "final"),
        ")" | "]" | "const" | "noexcept" if matches!(text.text(next), "{" | "->" | "const" | "noexcept") => {
            !has_arguments || previous != ")"
        }
        "]" => text.text(end) == "(" || !has_arguments && text.text(end) != ";" || text.text(end) == "{",
        "." | "->" | "::" | "typename" | "using" | "namespace" | "enum" | "operator" | "new" => false,
        _ if has_arguments && starts_statement(kept) => false,
        _ if starts_statement(kept) && !has_arguments && matches!(text.text(next), "" | "for" | "if" | "while") => true,
        _ => starts_declaration(text, next),
    };
    // `[=] KERNEL (auto i) {`: the parentheses are the lambda's.
    decorates.then(|| if previous == "]" && has_arguments && text.text(end) != "(" { at + 1 } else { end })
}

/// Whether a whole declaration, type and all, starts here.
fn starts_declaration(text: Bracketed, at: usize) -> bool {
    match text.text(at) {
        "inline" | "static" | "constexpr" | "template" | "extern" | "explicit" | "virtual" | "namespace" | "class"
        | "struct" | "typedef" | "using" | "friend" | "enum" | "~" => true,
        _ => text
            .after_type(at)
            .is_some_and(|end| text.is_name(end) || matches!(text.text(end), "*" | "&" | "&&" | "operator" | "inline")),
    }
}

/// `MACRO(…)` as a statement or a declaration, with the next one straight after it.
fn lacks_semicolon(text: Bracketed, at: usize, kept: &[Token]) -> bool {
    if text.kind(at + 1) != Some(Kind::OpenParen) || !starts_statement(kept) {
        return false;
    }
    text.tokens.get(text.after(at + 1)).is_none_or(|next| {
        next.kind == Kind::CloseBrace
            || next.is_word() && !matches!(next.as_str(), "const" | "noexcept" | "override" | "and" | "or" | "try")
    })
}
