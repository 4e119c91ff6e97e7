//! C++ text to a compact IR: `text → tokens → preprocessed tokens → chunks → tree-sitter → IR`.
//!
//! Knows no SYCL. Only `lower` knows the grammar's node names.

mod brackets;
mod cleanup;
pub mod ir;
mod lexer;
mod lower;
mod outline;
mod parsed;
pub mod preprocess;
mod repair;
mod token;
mod tree;

pub use brackets::is_balanced;
pub use cleanup::Attribute;
pub use outline::qualify;
pub use parsed::{Chunk, Code, Parsed};
pub use token::{Kind, Symbol, Token, spell, symbol};

/// A stated limit that kept some code from being analysed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Limit {
    Tokens,
    Nesting,
    Expansion,
    IncludeDepth,
    Parsing,
}

const MAX_TOKENS: usize = 4_000_000;
const MAX_NESTING: usize = 1000;
const MAX_INCLUDE_DEPTH: usize = 200;

impl std::fmt::Display for Limit {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Tokens => write!(formatter, "it has more than {MAX_TOKENS} tokens"),
            Self::Nesting => write!(formatter, "code is nested more than {MAX_NESTING} levels deep"),
            Self::Expansion => write!(formatter, "macros expand to more than {MAX_TOKENS} tokens, or nest too deeply"),
            Self::IncludeDepth => write!(formatter, "includes nest more than {MAX_INCLUDE_DEPTH} levels deep"),
            Self::Parsing => write!(formatter, "a declaration exceeds the parser's step limit"),
        }
    }
}

/// Runs one level of a recursion over nested code, growing the stack where it is short.
pub fn recurse<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 4 << 20, level)
}
