use std::cell::Cell;
use std::hash::BuildHasher;
use std::sync::LazyLock;

use rustc_hash::FxBuildHasher;

use super::token::{Kind, Marks, Symbol, Token, is_keyword, symbol};

/// A braced list of numbers longer than this is data, and becomes one placeholder.
const TABLE_BYTES: usize = 1024;

/// Splits text into tokens, without comments and line splices.
pub(super) struct Lexer<'t> {
    text: &'t str,
    at: usize,
    marks: Marks,
    /// No table starts before this offset.
    scanned_for_table: usize,
    table_end: Option<usize>,
    pub left_open: bool,
}

impl<'t> Lexer<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { text, at: 0, marks: Marks::STARTS_LINE, scanned_for_table: 0, table_end: None, left_open: false }
    }

    fn byte(&self, at: usize) -> u8 {
        self.text.as_bytes().get(at).copied().unwrap_or(0)
    }

    /// The end of the line splice at this offset, if there is one.
    fn splice_end(&self, at: usize) -> Option<usize> {
        let after = self.text.get(at..)?.strip_prefix('\\')?.trim_start_matches([' ', '\t']);
        let next = after.strip_prefix("\r\n").or_else(|| after.strip_prefix(['\n', '\r']))?;
        Some(self.text.len() - next.len())
    }

    fn comment_end(&mut self, start: usize) -> Option<usize> {
        let bytes = self.text.as_bytes();
        match self.byte(start + 1) {
            b'*' => {
                let end = memchr::memmem::find(&bytes[start + 2..], b"*/");
                self.left_open |= end.is_none();
                Some(end.map_or(bytes.len(), |end| start + end + 4))
            }
            b'/' => {
                let mut at = start;
                loop {
                    at = memchr::memchr3(b'\n', b'\r', b'\\', &bytes[at..]).map_or(bytes.len(), |found| at + found);
                    if self.byte(at) != b'\\' {
                        return Some(at);
                    }
                    at = self.splice_end(at).unwrap_or(at + 1);
                }
            }
            _ => None,
        }
    }

    fn skip_space(&mut self) {
        loop {
            self.at = match self.byte(self.at) {
                b' ' | b'\t' | 0x0b | 0x0c => self.at + 1,
                b'\n' | b'\r' => {
                    self.marks |= Marks::STARTS_LINE;
                    self.at + 1
                }
                b'\\' if let Some(end) = self.splice_end(self.at) => end,
                b'/' if let Some(end) = self.comment_end(self.at) => end,
                0xc2 | 0xef if let Some(rest) = self.text[self.at..].strip_prefix(['\u{a0}', '\u{feff}']) => {
                    self.text.len() - rest.len()
                }
                _ => return,
            };
            self.marks |= Marks::AFTER_SPACE;
        }
    }

    fn word_end(&self, start: usize) -> usize {
        let rest = &self.text.as_bytes()[start..];
        start + rest.iter().position(|&byte| !is_word_byte(byte)).unwrap_or(rest.len())
    }

    fn number_end(&self, mut at: usize) -> usize {
        loop {
            at = self.word_end(at);
            match self.byte(at) {
                b'.' => at += 1,
                b'\'' if self.byte(at + 1).is_ascii_alphanumeric() => at += 1,
                b'+' | b'-' if matches!(self.byte(at - 1), b'e' | b'E' | b'p' | b'P') => at += 1,
                _ => return at,
            }
        }
    }

    fn quoted(&mut self, start: usize) -> (usize, Kind) {
        let quote = self.byte(start);
        let kind = if quote == b'"' { Kind::String } else { Kind::Char };
        let mut at = start + 1;
        while at < self.text.len() && !matches!(self.byte(at), b'\n' | b'\r') {
            at = match self.byte(at) {
                b'\\' => self.splice_end(at).unwrap_or(at + 2),
                byte if byte == quote => return (at + 1, kind),
                _ => at + 1,
            };
        }
        // Prose in `#if 0` and `#error` has lone apostrophes.
        self.left_open |= kind == Kind::String;
        (at.min(self.text.len()), kind)
    }

    fn raw_string_end(&mut self, quote: usize) -> usize {
        let rest = &self.text[quote + 1..];
        let Some(open) = rest.bytes().take(17).position(|byte| byte == b'(') else { return self.quoted(quote).0 };
        let close = format!("){}\"", &rest[..open]);
        let end = rest.find(&close);
        self.left_open |= end.is_none();
        end.map_or(self.text.len(), |end| quote + 1 + end + close.len())
    }

    fn word(&mut self, start: usize) -> (usize, Kind) {
        let end = self.word_end(start);
        match (self.byte(end), &self.text[start..end]) {
            (b'"', "R" | "LR" | "uR" | "UR" | "u8R") => (self.raw_string_end(end), Kind::String),
            (b'"' | b'\'', "L" | "u" | "U" | "u8") => self.quoted(end),
            (_, word) if is_keyword(word) => (end, Kind::Keyword),
            _ => (end, Kind::Name),
        }
    }

    /// Where the brace at `open` closes, if it holds nothing but a long list of numbers.
    fn find_table_end(&mut self, open: usize) -> Option<usize> {
        let (mut at, mut depth) = (open, 0);
        while at >= self.scanned_for_table {
            match self.byte(at) {
                b'{' => depth += 1,
                b'}' if depth == 1 => {
                    self.scanned_for_table = at;
                    return (at - open > TABLE_BYTES).then_some(at);
                }
                b'}' => depth -= 1,
                b'0'..=b'9' => at = self.number_end(at) - 1,
                b'/' if let Some(end) = self.comment_end(at) => at = end - 1,
                b',' | b'.' | b'-' | b'+' | b' ' | b'\t' | b'\n' | b'\r' => {}
                _ => break,
            }
            at += 1;
        }
        self.scanned_for_table = self.scanned_for_table.max(at);
        None
    }

    fn token(&mut self, start: usize, end: usize, text: Symbol, kind: Kind) -> Token {
        self.at = end;
        let marks = std::mem::replace(&mut self.marks, Marks::empty());
        Token { text, start: start as u32, length: (end - start).min(255) as u8, source: 0, kind, marks }
    }
}

impl Iterator for Lexer<'_> {
    type Item = Token;

    fn next(&mut self) -> Option<Token> {
        static ASCII: LazyLock<[Symbol; 128]> =
            LazyLock::new(|| std::array::from_fn(|byte| Symbol::from(&*(byte as u8 as char).encode_utf8(&mut [0]))));

        if let Some(end) = self.table_end.take() {
            return Some(self.token(self.at, end, symbol!("__table"), Kind::Name));
        }
        self.skip_space();
        let start = self.at;
        let first = *self.text.as_bytes().get(start)?;
        let (end, kind) = match first {
            b'0'..=b'9' => (self.number_end(start), Kind::Number),
            b'.' if self.byte(start + 1).is_ascii_digit() => (self.number_end(start + 1), Kind::Number),
            b'"' | b'\'' => self.quoted(start),
            b'(' => (start + 1, Kind::OpenParen),
            b'[' => (start + 1, Kind::OpenSquare),
            b'{' => {
                self.table_end = self.find_table_end(start);
                (start + 1, Kind::OpenBrace)
            }
            b')' => (start + 1, Kind::CloseParen),
            b']' => (start + 1, Kind::CloseSquare),
            b'}' => (start + 1, Kind::CloseBrace),
            b',' => (start + 1, Kind::Comma),
            b';' => (start + 1, Kind::Semicolon),
            _ if is_word_byte(first) => self.word(start),
            _ => (start + operator_length(first, self.byte(start + 1), self.byte(start + 2)), Kind::Operator),
        };
        let text = if end == start + 1 { ASCII[usize::from(first)] } else { intern(&self.text[start..end]) };
        Some(self.token(start, end, text, kind))
    }
}

/// The table of all symbols is locked and large, so the latest are kept at hand.
fn intern(text: &str) -> Symbol {
    const SLOTS: usize = 4096;
    thread_local!(static LATEST: [Cell<Option<Symbol>>; SLOTS] = const { [const { Cell::new(None) }; SLOTS] });
    LATEST.with(|latest| {
        let slot = &latest[FxBuildHasher.hash_one(text.as_bytes()) as usize % SLOTS];
        let symbol = slot.get().filter(|known| *known == text).unwrap_or_else(|| text.into());
        slot.set(Some(symbol));
        symbol
    })
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

fn operator_length(first: u8, second: u8, third: u8) -> usize {
    match &[first, second, third] {
        b"<<=" | b">>=" | b"..." | b"->*" | b"<=>" => 3,
        [b'-', b'>', _] | [b'.', b'*', _] => 2,
        [b'+' | b'-' | b'*' | b'/' | b'%' | b'^' | b'&' | b'|' | b'<' | b'>' | b'=' | b'!', b'=', _] => 2,
        [b':' | b'+' | b'-' | b'&' | b'|' | b'<' | b'>' | b'#', _, _] if first == second => 2,
        _ => 1,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lex(text: &str) -> Vec<&'static str> {
        Lexer::new(text).map(|token| token.as_str()).collect()
    }

    #[test]
    fn literals_and_comments_hide_their_contents() {
        let text = "a->*b /* ) */ 1'000e-3f // x \\\r\n y\nR\"x()\")x\" '\\'' é";
        assert_eq!(lex(text), ["a", "->*", "b", "1'000e-3f", "R\"x()\")x\"", "'\\''", "é"]);
    }

    #[test]
    fn a_table_of_numbers_is_one_token() {
        assert_eq!(lex(&format!("t = {{{}}};", "{1, -2.5f}, ".repeat(200))), ["t", "=", "{", "__table", "}", ";"]);
    }
}
