//! Makes text safe to print, and counts things in words.

use std::borrow::Cow;

/// One line, in which control characters and those that reorder text are spelt out.
pub fn printable(text: &str) -> Cow<'_, str> {
    escape(text, |character| character == '\t')
}

/// As `printable`, but line ends stay.
pub fn printable_lines(text: &str) -> Cow<'_, str> {
    match text.contains("\r\n") {
        true => printable_lines(&text.replace("\r\n", "\n")).into_owned().into(),
        false => escape(text, |character| matches!(character, '\t' | '\n')),
    }
}

fn escape(text: &str, is_allowed: impl Fn(char) -> bool) -> Cow<'_, str> {
    let must_escape = |character: char| {
        let reorders = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        (character.is_control() || reorders) && !is_allowed(character)
    };
    if !text.contains(must_escape) {
        return text.into();
    }
    let spell = |character: char| match must_escape(character) {
        true => character.escape_default().to_string(),
        false => character.to_string(),
    };
    text.chars().map(spell).collect::<String>().into()
}
