//! Runs tree-sitter, and copies its tree into a flat array that is cheap to walk.

use std::cell::RefCell;
use std::num::NonZeroU16;
use std::ops::ControlFlow;
use std::sync::LazyLock;

use tree_sitter::{Language, ParseOptions, Parser};

use super::MAX_PARSED_TOKENS;
use super::ir::Loc;
use super::repair::Rendered;

/// Progress reports allowed for each kilobyte. Valid code takes about ten.
const STEPS_PER_KILOBYTE: usize = 200;

struct Grammar {
    language: Language,
    kinds: Vec<&'static str>,
    fields: Vec<&'static str>,
}

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| {
    let language = Language::new(tree_sitter_cpp::LANGUAGE);
    let kept = |name: Option<&str>| ustr::ustr(name.unwrap_or_default()).as_str();
    let named = |id: u16| language.node_kind_for_id(id).filter(|_| language.node_kind_is_named(id));
    let kinds = (0..language.node_kind_count() as u16).map(|id| kept(named(id))).collect();
    let fields = (0..=language.field_count() as u16).map(|id| kept(language.field_name_for_id(id))).collect();
    Grammar { language, kinds, fields }
});

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new({
        let mut parser = Parser::new();
        parser.set_language(&GRAMMAR.language).expect("the pinned grammar fits the pinned runtime");
        parser
    });
}

/// The named nodes, each before its descendants.
pub(super) struct Tree {
    entries: Vec<Entry>,
    pub has_error: bool,
}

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
        let bytes = rendered.text.as_bytes();
        if bytes.split(|&byte| byte == b' ').nth(MAX_PARSED_TOKENS).is_some() {
            return None;
        }
        let mut steps = (bytes.len() / 1024 + 4) * STEPS_PER_KILOBYTE;
        let tree = PARSER.with_borrow_mut(|parser| {
            let mut count_step = |_: &_| {
                steps = steps.saturating_sub(1);
                if steps == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            };
            let options = ParseOptions::new().progress_callback(&mut count_step);
            let tree = parser.parse_with_options(&mut |at, _| bytes.get(at..).unwrap_or_default(), None, Some(options));
            if tree.is_none() {
                // Otherwise the next parse would resume this one.
                parser.reset();
            }
            tree
        })?;
        Some(Self { entries: flatten(&tree, &rendered.token_of_byte), has_error: tree.root_node().has_error() })
    }

    pub fn root(&self) -> Node<'_> {
        Node(&self.entries)
    }
}

fn flatten(tree: &tree_sitter::Tree, token_of_byte: &[u32]) -> Vec<Entry> {
    let grammar = &*GRAMMAR;
    let token = |byte: usize| token_of_byte.get(byte).or(token_of_byte.last()).copied().unwrap_or(0);
    let mut entries: Vec<Entry> = Vec::with_capacity(token_of_byte.len() / 2);
    let mut open = Vec::new();
    let mut cursor = tree.walk();
    loop {
        let node = cursor.node();
        let kind = grammar.kinds.get(usize::from(node.kind_id())).copied().unwrap_or("ERROR");
        if !kind.is_empty() {
            let field = grammar.fields[usize::from(cursor.field_id().map_or(0, NonZeroU16::get))];
            let first = token(node.start_byte());
            let loc = Loc { first, last: token(node.end_byte().saturating_sub(1)).max(first) };
            entries.push(Entry { kind, field, loc, descendants: 0 });
            if node.child_count() > 0 && cursor.goto_first_child() {
                open.push(entries.len() - 1);
                continue;
            }
        }
        while !cursor.goto_next_sibling() {
            let Some(parent) = open.pop() else { return entries };
            entries[parent].descendants = (entries.len() - parent - 1) as u32;
            cursor.goto_parent();
        }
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
