//! C++ text to a compact IR: `text → tokens → preprocessed tokens → chunks → tree-sitter → IR`.
//!
//! Knows no SYCL. Only `lower` knows the grammar's node names.

mod brackets;
mod cleanup;
mod excerpt;
pub mod ir;
mod lexer;
mod lower;
mod outline;
mod parsed;
pub mod preprocess;
mod repair;
#[cfg(test)]
mod tests;
mod token;
mod tree;

pub use brackets::is_balanced;
pub use cleanup::Attribute;
pub use excerpt::Excerpt;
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
    Preprocessing,
    Parsing,
}

const MAX_TOKENS: usize = 4_000_000;
/// For one file with all that it includes.
const MAX_UNIT_STEPS: usize = 3 * MAX_TOKENS;
/// For one function body or other declaration. The parser takes some hundred bytes for each.
const MAX_PARSED_TOKENS: usize = 500_000;
const MAX_NESTING: usize = 1000;
/// For a qualified name. Each of its prefixes is kept, which costs the square of this.
const MAX_NAME_BYTES: usize = 4096;
const MAX_INCLUDE_DEPTH: usize = 200;

impl std::fmt::Display for Limit {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Tokens => write!(formatter, "it has more than {MAX_TOKENS} tokens"),
            Self::Nesting => write!(formatter, "code is nested more than {MAX_NESTING} levels deep"),
            Self::Expansion => write!(formatter, "macros expand to more than {MAX_TOKENS} tokens, or nest too deeply"),
            Self::IncludeDepth => write!(formatter, "includes nest more than {MAX_INCLUDE_DEPTH} levels deep"),
            Self::Preprocessing => write!(formatter, "its includes and macros take more than {MAX_UNIT_STEPS} steps"),
            Self::Parsing => {
                write!(formatter, "a declaration has more than {MAX_PARSED_TOKENS} tokens, or too many readings")
            }
        }
    }
}

/// Runs one level of a recursion over nested code, growing the stack where it is short.
pub fn recurse<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 4 << 20, level)
}
