//! Runs tree-sitter on a piece of rendered text. Names and literals are spelt alike there, so most pieces recur.

use std::cell::RefCell;
use std::num::NonZeroU16;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;
use tree_sitter::{Language, ParseOptions, Parser};

/// Progress reports allowed for each kilobyte. Valid code takes about ten.
const STEPS_PER_KILOBYTE: usize = 200;
/// Past this the known shapes are forgotten.
const MAX_KNOWN_BYTES: usize = 4 << 20;
/// A longer text seldom recurs.
const MAX_KNOWN_TEXT: usize = 1024;

/// The named nodes of a text, each before its descendants.
pub(super) struct Shape {
    pub nodes: Box<[ShapeNode]>,
    pub has_error: bool,
}

pub(super) struct ShapeNode {
    kind: u16,
    field: u16,
    pub start: u32,
    pub end: u32,
    pub descendants: u32,
}

pub(super) struct Grammar {
    language: Language,
    kinds: Vec<&'static str>,
    fields: Vec<&'static str>,
}

pub(super) static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| {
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

impl Grammar {
    /// Empty for a node without a name.
    pub fn kind(&self, node: &ShapeNode) -> &'static str {
        self.kinds.get(usize::from(node.kind)).copied().unwrap_or("ERROR")
    }

    pub fn field(&self, node: &ShapeNode) -> &'static str {
        self.fields[usize::from(node.field)]
    }
}

impl Shape {
    /// `None` when the parser runs out of steps.
    pub fn of(text: &[u8]) -> Option<Arc<Self>> {
        static KNOWN: LazyLock<DashMap<Box<[u8]>, Arc<Shape>, FxBuildHasher>> = LazyLock::new(DashMap::default);
        static KNOWN_BYTES: AtomicUsize = AtomicUsize::new(0);
        if let Some(known) = KNOWN.get(text) {
            return Some(known.clone());
        }
        let tree = parse(text)?;
        let shape = Arc::new(Self { nodes: flatten(&tree).into(), has_error: tree.root_node().has_error() });
        if text.len() <= MAX_KNOWN_TEXT {
            if KNOWN_BYTES.fetch_add(text.len() + size_of_val(&*shape.nodes), Ordering::Relaxed) > MAX_KNOWN_BYTES {
                KNOWN_BYTES.store(0, Ordering::Relaxed);
                KNOWN.clear();
            }
            KNOWN.insert(text.into(), shape.clone());
        }
        Some(shape)
    }
}

fn parse(text: &[u8]) -> Option<tree_sitter::Tree> {
    let mut steps = (text.len() / 1024 + 4) * STEPS_PER_KILOBYTE;
    PARSER.with_borrow_mut(|parser| {
        let mut count_step = |_: &_| {
            steps = steps.saturating_sub(1);
            if steps == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let options = ParseOptions::new().progress_callback(&mut count_step);
        let tree = parser.parse_with_options(&mut |at, _| text.get(at..).unwrap_or_default(), None, Some(options));
        if tree.is_none() {
            // Otherwise the next parse would resume this one.
            parser.reset();
        }
        tree
    })
}

fn flatten(tree: &tree_sitter::Tree) -> Vec<ShapeNode> {
    let grammar = &*GRAMMAR;
    let mut nodes: Vec<ShapeNode> = Vec::with_capacity(tree.root_node().descendant_count());
    let mut open = Vec::new();
    let mut cursor = tree.walk();
    loop {
        let node = cursor.node();
        let mut flat = ShapeNode { kind: node.kind_id(), field: 0, start: 0, end: 0, descendants: 0 };
        if !grammar.kind(&flat).is_empty() {
            flat.field = cursor.field_id().map_or(0, NonZeroU16::get);
            (flat.start, flat.end) = (node.start_byte() as u32, node.end_byte() as u32);
            nodes.push(flat);
            if node.child_count() > 0 && cursor.goto_first_child() {
                open.push(nodes.len() - 1);
                continue;
            }
        }
        while !cursor.goto_next_sibling() {
            let Some(parent) = open.pop() else { return nodes };
            nodes[parent].descendants = (nodes.len() - parent - 1) as u32;
            cursor.goto_parent();
        }
    }
}
