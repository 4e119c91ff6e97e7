//! The reference of `benches/run`: a bare tree-sitter parse of each file in a list, on one thread.

use anyhow::{Context, Result};

fn main() -> Result<()> {
    let list = std::env::args().nth(1).context("give a file with one path a line")?;
    let mut parser = tree_sitter::Parser::new();
    parser.set_language(&tree_sitter_cpp::LANGUAGE.into())?;
    for path in std::fs::read_to_string(list)?.lines() {
        parser.parse(std::fs::read(path)?, None).with_context(|| format!("no tree for {path}"))?;
    }
    Ok(())
}
