//! Builds a tree from the shapes of single statements and members, each parsed with its inner blocks left empty.
//!
//! Parsing two statements as one is always safe. A cut in the wrong place gives a syntax error, and then
//! the whole text is parsed at once.

use std::ops::Range;

use smallvec::SmallVec;

use super::shape::{GRAMMAR, Shape, ShapeNode};
use super::{Entry, Tree};
use crate::cpp::ir::Loc;
use crate::cpp::recurse;
use crate::cpp::repair::Rendered;

/// What holds a piece of text: the kind of node, and the text that makes one around it.
struct Holder {
    kind: &'static str,
    before: &'static str,
    after: &'static str,
}

const FILE: Holder = Holder { kind: "", before: "", after: "" };
const BLOCK: Holder = Holder { kind: "compound_statement", before: "{ ", after: "}" };
const CLASS: Holder = Holder { kind: "field_declaration_list", before: "struct x { ", after: "} ;" };

/// A pair of braces whose contents were left out of a piece.
struct Gap {
    /// The offset of the opening brace in the piece.
    at: usize,
    contents: Range<usize>,
}

struct Assembly<'r> {
    text: &'r [u8],
    token_of_byte: &'r [u32],
    /// The braces that hold a semicolon, in the order in which they open.
    blocks: Vec<Range<usize>>,
    entries: Vec<Entry>,
}

/// `None` if any piece has an error.
pub(super) fn by_pieces(rendered: &Rendered) -> Option<Tree> {
    let mut assembly = Assembly::new(rendered, blocks(rendered.text.as_bytes()));
    assembly.piece(0..rendered.text.len(), &FILE)?;
    Some(Tree { entries: assembly.entries, has_error: false })
}

pub(super) fn at_once(rendered: &Rendered) -> Option<Tree> {
    let (mut assembly, shape) = (Assembly::new(rendered, Vec::new()), Shape::of(rendered.text.as_bytes())?);
    assembly.append(&shape.nodes, 0, &FILE, &[])?;
    Some(Tree { entries: assembly.entries, has_error: shape.has_error })
}

fn blocks(text: &[u8]) -> Vec<Range<usize>> {
    let (mut blocks, mut open, mut last_semicolon) = (Vec::new(), Vec::new(), 0);
    for at in memchr::memchr3_iter(b'{', b'}', b';', text) {
        match text[at] {
            b'{' => open.push(at),
            b'}' => blocks.extend(open.pop().filter(|&start| start < last_semicolon).map(|start| start + 2..at)),
            _ => last_semicolon = at,
        }
    }
    blocks.sort_unstable_by_key(|contents| contents.start);
    blocks
}

impl<'r> Assembly<'r> {
    fn new(rendered: &'r Rendered, blocks: Vec<Range<usize>>) -> Self {
        let entries = Vec::with_capacity(rendered.text.len() / 2);
        Self { text: rendered.text.as_bytes(), token_of_byte: &rendered.token_of_byte, blocks, entries }
    }

    fn next_block(&self, from: usize) -> Option<Range<usize>> {
        self.blocks.get(self.blocks.partition_point(|contents| contents.start <= from)).cloned()
    }

    fn contents(&mut self, range: Range<usize>, holder: &Holder) -> Option<()> {
        let mut at = range.start;
        while at < range.end {
            let end = self.piece_end(at..range.end, holder);
            self.piece(at..end, holder)?;
            at = end;
        }
        Some(())
    }

    /// Where the first statement or member of a range ends.
    fn piece_end(&self, range: Range<usize>, holder: &Holder) -> usize {
        let word = |at: usize| self.text[at.min(range.end)..].split(|&byte| byte == b' ').next().unwrap_or_default();
        let is_control = matches!(word(range.start), b"if" | b"for" | b"while" | b"switch" | b"try" | b"{" | b"case");
        let (mut at, mut depth, mut has_do) = (range.start, 0, false);
        while at < range.end {
            let (current, mut next) = (word(at), at + word(at).len() + 1);
            match current {
                b"(" | b"[" => depth += 1,
                b"{" => {
                    depth += 1;
                    next = self.next_block(at).filter(|block| block.start == next).map_or(next, |block| block.end);
                }
                b")" | b"]" | b"}" => depth -= 1,
                _ => has_do |= current == b"do",
            }
            let ends_method = || [&b") { "[..], b"const { "].iter().any(|end| self.text[..at].ends_with(end));
            let may_end =
                current == b";" || current == b"}" && (is_control || holder.kind == CLASS.kind && ends_method());
            at = next;
            let goes_on =
                || matches!(word(at), b"else" | b"catch" | b";" | b"," | b"(") || has_do && word(at) == b"while";
            if may_end && depth == 0 && !goes_on() {
                break;
            }
        }
        at.min(range.end)
    }

    fn piece(&mut self, range: Range<usize>, holder: &Holder) -> Option<()> {
        let inner = std::iter::successors(self.next_block(range.start), |block| self.next_block(block.end));
        let inner: SmallVec<[Range<usize>; 2]> = inner.take_while(|block| block.end < range.end).collect();
        // Braces that turn out to be a list, such as one of lambdas, have to be parsed with their contents.
        for emptied in [&inner[..], &[]] {
            let (mut text, mut gaps, mut from) = (Vec::from(holder.before), SmallVec::<[Gap; 2]>::new(), range.start);
            for contents in emptied {
                text.extend(&self.text[from..contents.start]);
                gaps.push(Gap { at: text.len() - 2, contents: contents.clone() });
                from = contents.end;
            }
            text.extend(self.text[from..range.end].iter().chain(holder.after.as_bytes()));
            let shape = Shape::of(&text).filter(|shape| !shape.has_error)?;
            let nodes = inside(&shape.nodes, holder)?;
            if nodes.iter().filter(|node| gap_of(node, &gaps).is_some()).count() == gaps.len() {
                return self.append(nodes, range.start, holder, &gaps);
            }
        }
        None
    }

    /// Adds the nodes of the piece that starts at an offset, with the contents of its gaps.
    fn append(&mut self, nodes: &[ShapeNode], start: usize, holder: &Holder, gaps: &[Gap]) -> Option<()> {
        let (grammar, tokens) = (&*GRAMMAR, self.token_of_byte);
        let token = |offset: usize| {
            let byte = match gaps[..gaps.partition_point(|gap| gap.at + 2 <= offset)].last() {
                Some(gap) => gap.contents.end + offset - gap.at - 2,
                None => start + offset - holder.before.len(),
            };
            tokens.get(byte).or(tokens.last()).copied().unwrap_or(0)
        };
        // The entries that are still open, each with the index of its last node.
        let mut open: SmallVec<[(usize, usize); 16]> = SmallVec::new();
        for (index, node) in nodes.iter().enumerate() {
            let first = token(node.start as usize);
            let loc = Loc { first, last: token((node.end as usize).saturating_sub(1)).max(first) };
            open.push((self.entries.len(), index + node.descendants as usize));
            self.entries.push(Entry { kind: grammar.kind(node), field: grammar.field(node), loc, descendants: 0 });
            if let Some((gap, inner)) = gap_of(node, gaps) {
                recurse(|| self.contents(gap.contents.clone(), inner))?;
            }
            while let Some(&(entry, _)) = open.last().filter(|(_, last)| *last == index) {
                self.entries[entry].descendants = (self.entries.len() - entry - 1) as u32;
                open.pop();
            }
        }
        Some(())
    }
}

/// Without the nodes of the text that was put around a piece.
fn inside<'n>(nodes: &'n [ShapeNode], holder: &Holder) -> Option<&'n [ShapeNode]> {
    if holder.before.is_empty() {
        return Some(nodes);
    }
    let at = nodes.iter().position(|node| GRAMMAR.kind(node) == holder.kind)?;
    (at + 1 + nodes[at].descendants as usize == nodes.len()).then(|| &nodes[at + 1..])
}

fn gap_of<'g>(node: &ShapeNode, gaps: &'g [Gap]) -> Option<(&'g Gap, &'static Holder)> {
    let gap = &gaps[gaps.binary_search_by_key(&(node.start as usize), |gap| gap.at).ok()?];
    [&BLOCK, &CLASS].into_iter().find(|holder| holder.kind == GRAMMAR.kind(node)).map(|holder| (gap, holder))
}
