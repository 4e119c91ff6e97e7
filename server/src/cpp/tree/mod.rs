//! tree-sitter's tree of a rendered text, as a flat array that is cheap to walk.

mod assembly;
mod shape;

use super::MAX_PARSED_TOKENS;
use super::ir::Loc;
use super::repair::Rendered;

/// The named nodes, each before its descendants.
pub(super) struct Tree {
    entries: Vec<Entry>,
    pub has_error: bool,
}

#[derive(Debug, PartialEq)]
struct Entry {
    kind: &'static str,
    field: &'static str,
    loc: Loc,
    descendants: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Node<'t>(&'t [Entry]);

impl Tree {
    /// `None` when a limit is reached.
    pub fn parse(rendered: &Rendered) -> Option<Self> {
        if memchr::memchr_iter(b' ', rendered.text.as_bytes()).count() >= MAX_PARSED_TOKENS {
            return None;
        }
        assembly::by_pieces(rendered).or_else(|| assembly::at_once(rendered))
    }

    pub fn root(&self) -> Node<'_> {
        Node(&self.entries)
    }
}

impl<'t> Node<'t> {
    pub fn kind(self) -> &'static str {
        self.0[0].kind
    }

    pub fn role(self) -> &'static str {
        self.0[0].field
    }

    pub fn loc(self) -> Loc {
        self.0[0].loc
    }

    pub fn children(self) -> impl Iterator<Item = Node<'t>> {
        let mut rest = &self.0[1..];
        std::iter::from_fn(move || rest.split_off(..=rest.first()?.descendants as usize).map(Node))
    }

    pub fn first(self) -> Option<Node<'t>> {
        self.children().next()
    }

    pub fn field(self, name: &str) -> Option<Node<'t>> {
        self.children().find(|child| child.role() == name)
    }

    pub fn child(self, kind: &str) -> Option<Node<'t>> {
        self.children().find(|child| child.kind() == kind)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_give_the_tree_of_the_whole() {
        for text in [
            "{ if ( x ) { x ( ) ; } else x ++ ; do { x ; } while ( x ) ; while ( x ) { x ; } * x = 0 ; } ",
            "{ x ( [ & ] ( x & x ) { x ( ) ; } , 0 ) ; try { x ; } catch ( ... ) { x ; } x x [ ] = { [ ] { x ; } } ; } ",
            "struct x { public : x ( ) : x { 0 } { } int x ( ) const { } struct { int x ; } x ; int x = 0 ; } ; ",
        ] {
            let rendered = Rendered { text: text.into(), token_of_byte: (0..text.len() as u32).collect() };
            let entries = |tree: Option<Tree>| tree.unwrap().entries.split_off(1);
            assert_eq!(entries(assembly::by_pieces(&rendered)), entries(assembly::at_once(&rendered)), "{text}");
        }
    }
}
