//! Takes attributes and leftover macros out of the token stream, where they would derail the parser.

use ustr::UstrSet;

use super::brackets::Bracketed;
use super::token::{Kind, Symbol, Token, symbol};

/// The contents of one attribute, and the index of the token that followed it.
pub struct Attribute {
    pub before: u32,
    pub tokens: Box<[Token]>,
}

pub(super) fn clean(text: Bracketed) -> (Vec<Token>, Vec<Attribute>) {
    let tokens = text.tokens;
    let mut attributes = Vec::new();
    let mut kept: Vec<Token> = Vec::with_capacity(tokens.len());
    let mut missing_separators = Vec::new();
    let mut classes = UstrSet::default();
    let mut at = 0;
    while let Some(&token) = tokens.get(at) {
        if let Some(end) = attribute_end(text, at) {
            attributes.push(Attribute { before: kept.len() as u32, tokens: tokens[at..end.min(tokens.len())].into() });
            at = end;
        } else if let Some(end) = token.looks_like_macro().then(|| decoration_end(text, at, &kept)).flatten() {
            at = end;
        } else if token.looks_like_macro() && decorates_constructor(text, at, &classes) {
            at += 1;
        } else {
            if token.kind == Kind::Name && kept.last().is_some_and(|last| last.is("struct") || last.is("class")) {
                classes.insert(token.text);
            }
            if let Some(separator) = token.looks_like_macro().then(|| missing_separator(text, at, &kept)).flatten() {
                missing_separators.push((text.after(at + 1), separator));
            }
            kept.push(token);
            at += 1;
            if let Some((_, (spelling, kind))) = missing_separators.pop_if(|(end, _)| *end <= at) {
                kept.push(token.respelt(spelling, kind));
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
            | "__inline" | "__inline__" | "__forceinline__" => Some(at + 1),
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
        // `(float *) NODE->data`
        ")" if text.text(next) == "->" && !text.is_trailing_return_type(next) => false,
        ")" | "]" | "const" | "noexcept" if matches!(text.text(next), "{" | "->" | "const" | "noexcept") => {
            !has_arguments || previous != ")"
        }
        "]" => text.text(end) == "(" || !has_arguments && text.text(end) != ";" || text.text(end) == "{",
        "*" if !has_arguments && text.is_name(next + usize::from(text.text(next) == "const")) => true,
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

/// `HOST_DEVICE Point(int x)`, where the macro would pass for the result of a function.
fn decorates_constructor(text: Bracketed, at: usize, classes: &UstrSet) -> bool {
    text.text(at + 2) == "(" && classes.contains(&text.tokens[at + 1].text)
}

/// What is missing after `MACRO(…)`, where the next statement or argument comes straight after it.
fn missing_separator(text: Bracketed, at: usize, kept: &[Token]) -> Option<(Symbol, Kind)> {
    if text.kind(at + 1) != Some(Kind::OpenParen) {
        return None;
    }
    let end = text.after(at + 1);
    let next = text.tokens.get(end);
    if kept.last().is_some_and(|last| matches!(last.kind, Kind::Comma | Kind::OpenParen)) {
        return (next?.looks_like_macro() && text.text(end + 1) == "(").then_some((symbol!(","), Kind::Comma));
    }
    let starts_another = |next: &Token| match next.as_str() {
        "const" => starts_declaration(text, end),
        "noexcept" | "override" | "and" | "or" | "try" => false,
        _ => next.is_word() || next.kind == Kind::CloseBrace,
    };
    (starts_statement(kept) && next.is_none_or(starts_another)).then_some((symbol!(";"), Kind::Semicolon))
}
