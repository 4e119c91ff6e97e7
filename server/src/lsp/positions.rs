//! The one place where byte offsets meet the protocol's positions.

use ropey::Rope;
use tower_lsp::lsp_types::{Position, PositionEncodingKind, Range};

use crate::source::{Location, SourceFile};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
}

impl Encoding {
    /// The client's first offer that we know. Beside clangd that keeps a buffer's servers on one encoding.
    pub fn choose(offers: &[PositionEncodingKind]) -> Self {
        let known =
            |offer: &PositionEncodingKind| [Self::Utf8, Self::Utf16].into_iter().find(|own| own.kind() == *offer);
        offers.iter().find_map(known).unwrap_or_default()
    }

    pub fn kind(self) -> PositionEncodingKind {
        match self {
            Self::Utf8 => PositionEncodingKind::UTF8,
            Self::Utf16 => PositionEncodingKind::UTF16,
        }
    }

    pub fn range(self, location: &Location) -> Range {
        Range::new(
            self.position(&location.file, location.range.start),
            self.position(&location.file, location.range.end),
        )
    }

    pub fn position(self, file: &SourceFile, offset: u32) -> Position {
        let line = file.position(offset).line;
        let bounds = file.line_range(line).unwrap_or_default();
        let end = file.text.floor_char_boundary(offset.min(bounds.end) as usize);
        let before = &file.text[bounds.start as usize..end];
        let character = match self {
            Self::Utf8 => before.len(),
            Self::Utf16 => before.encode_utf16().count(),
        };
        Position::new(line - 1, character as u32)
    }

    /// A position past the end of its line, or of the text, means that end.
    pub fn char_index(self, text: &Rope, position: Position) -> usize {
        let Some(line) = text.get_line(position.line as usize) else { return text.len_chars() };
        let line_end = line.chars_at(line.len_chars()).reversed().take_while(|end| matches!(end, '\r' | '\n')).count();
        let column = match self {
            Self::Utf8 => line.byte_to_char(line.len_bytes().min(position.character as usize)),
            Self::Utf16 => line.utf16_cu_to_char(line.len_utf16_cu().min(position.character as usize)),
        };
        text.line_to_char(position.line as usize) + column.min(line.len_chars() - line_end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "a\u{2028}\r\né😀x\r\n";

    #[test]
    fn both_encodings_go_there_and_back() {
        let (file, rope) = (SourceFile::new("a.cpp", TEXT.into()), Rope::from(TEXT));
        let x = TEXT.find('x').unwrap();
        for (encoding, character) in [(Encoding::Utf8, 6), (Encoding::Utf16, 3)] {
            assert_eq!(encoding.position(&file, x as u32), Position::new(1, character));
            assert_eq!(rope.char_to_byte(encoding.char_index(&rope, Position::new(1, character))), x);
        }
    }

    #[test]
    fn positions_out_of_range_are_clamped() {
        let rope = Rope::from(TEXT);
        assert_eq!(Encoding::Utf16.char_index(&rope, Position::new(0, u32::MAX)), 2);
        assert_eq!(Encoding::Utf16.char_index(&rope, Position::new(1, 2)), 5);
        assert_eq!(Encoding::Utf8.char_index(&rope, Position::new(9, 0)), rope.len_chars());
    }
}
