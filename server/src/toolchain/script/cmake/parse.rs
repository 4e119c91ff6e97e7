//! The commands of one CMake file, by way of tree-sitter and `queries/cmake/commands.scm`.

use std::sync::{Arc, LazyLock};

use tree_sitter::{Parser, Query, QueryCursor, StreamingIterator};

use crate::source::{Location, SourceFile};
use crate::toolchain::script::{Statement, Word, split_words};

const MAX_FILE_BYTES: usize = 2 << 20;
const MAX_NESTING: u32 = 200;

static QUERY: LazyLock<Query> = LazyLock::new(|| {
    let source = include_str!("../../../../../queries/cmake/commands.scm");
    Query::new(&tree_sitter_cmake::LANGUAGE.into(), source).expect("the query is part of the program")
});

pub fn statements(file: &Arc<SourceFile>) -> Vec<Statement> {
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_cmake::LANGUAGE.into()).expect("the grammar is part of the program");
    let tree = (file.text.len() <= MAX_FILE_BYTES && !is_too_deep(&file.text))
        .then(|| parser.parse(&file.text, None))
        .flatten();
    let Some(tree) = tree else { return Vec::new() };
    let mut cursor = QueryCursor::new();
    cursor.set_max_start_depth(Some(MAX_NESTING));
    let mut captures = cursor.captures(&QUERY, tree.root_node(), file.text.as_bytes());
    let mut statements: Vec<Statement> = Vec::new();
    while let Some((found, index)) = captures.next() {
        let capture = found.captures()[*index];
        let location = Location::new(file, capture.node.start_byte() as u32..capture.node.end_byte() as u32);
        let is_new = statements.last().is_none_or(|last| !last.location.contains(&location));
        match (QUERY.capture_names()[capture.index as usize], statements.last_mut().filter(|_| !is_new)) {
            ("command", _) => statements.push(Statement { name: String::new(), words: Vec::new(), location }),
            ("name", Some(statement)) => statement.name = location.text().to_ascii_lowercase(),
            ("argument", Some(statement)) => statement.words.extend(split_words(&location, is_separator)),
            ("argument.quoted", Some(statement)) if holds_flags(location.text()) => {
                statement.words.extend(split_words(&location, is_separator));
            }
            ("argument.quoted", Some(statement)) => statement.words.push(Word::at(location)),
            _ => {}
        }
    }
    statements
}

/// The parser takes quadratic time over brackets that never close.
fn is_too_deep(text: &str) -> bool {
    let mut depth = 0u32;
    text.bytes().any(|byte| {
        depth = (depth + u32::from(b"({".contains(&byte))).saturating_sub(u32::from(b")}".contains(&byte)));
        depth > MAX_NESTING
    })
}

fn is_separator(character: char) -> bool {
    character.is_whitespace() || character == ';'
}

/// A quoted list of flags is taken apart, and a quoted path with spaces is not.
fn holds_flags(text: &str) -> bool {
    text.starts_with([' ', '-']) || [" -", " ${", " /", ";"].iter().any(|mark| text.contains(mark))
}
