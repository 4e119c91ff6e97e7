//! Turns tree-sitter's nodes into the IR.

mod declarations;
mod expressions;
mod statements;
mod types;

use ustr::{UstrMap, UstrSet};

use super::brackets::Bracketed;
use super::ir::{Body, Loc, Syntax};
use super::token::{Symbol, Token};
use super::tree::Tree;
use super::{Limit, MAX_NESTING, recurse, repair};

pub(super) fn chunk(text: Bracketed) -> Syntax {
    let Some(tree) = Tree::parse(&repair::declaration(text)) else {
        return Syntax { is_damaged: true, limit: Some(Limit::Parsing), ..Syntax::default() };
    };
    let mut lowering = Lowering::new(text, &tree);
    let mut declarations = Vec::new();
    tree.root().children().for_each(|node| lowering.declaration(node, &mut declarations));
    declarations.shrink_to_fit();
    Syntax { declarations, is_damaged: tree.has_error, limit: lowering.limit }
}

pub(super) fn body(text: Bracketed, loc: Loc) -> Body {
    let Some(tree) = Tree::parse(&repair::body(text, loc.first as usize..loc.last as usize + 1)) else {
        return Body { is_damaged: true, limit: Some(Limit::Parsing), ..Body::default() };
    };
    let mut lowering = Lowering::new(text, &tree);
    lowering.in_body = true;
    let root = tree.root();
    let block = root.first().filter(|first| first.kind() == "compound_statement" && first.loc() == loc);
    let statements = lowering.statements(block.unwrap_or(root));
    Body { statements, is_damaged: tree.has_error || lowering.limit.is_some(), limit: lowering.limit }
}

struct Lowering<'t> {
    text: Bracketed<'t>,
    has_error: bool,
    /// Function bodies are present in the tree, where a chunk's are left out.
    in_body: bool,
    depth: usize,
    limit: Option<Limit>,
    /// Names declared so far in the enclosing blocks of the outermost lambda.
    locals: Vec<Symbol>,
    /// Where each name was put in `locals`, which may since have been cut short.
    local_places: UstrMap<Vec<usize>>,
    lambdas: Vec<OpenLambda>,
    assigned: Vec<Symbol>,
    unevaluated: usize,
}

struct OpenLambda {
    first_local: usize,
    uses: Vec<(Symbol, Loc)>,
    seen: UstrSet,
}

impl<'t> Lowering<'t> {
    fn new(text: Bracketed<'t>, tree: &Tree) -> Self {
        let (locals, local_places, lambdas, assigned) = Default::default();
        let has_error = tree.has_error;
        Self {
            text,
            has_error,
            in_body: false,
            depth: 0,
            limit: None,
            locals,
            local_places,
            lambdas,
            assigned,
            unevaluated: 0,
        }
    }

    fn token(&self, index: u32) -> &'t Token {
        let tokens = self.text.tokens;
        &tokens[(index as usize).min(tokens.len() - 1)]
    }

    fn tokens(&self, loc: Loc) -> &'t [Token] {
        self.text.tokens.get(loc.first as usize..=loc.last as usize).unwrap_or_default()
    }

    /// Lowers one level deeper, or gives `None` past the limit.
    fn nested<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth >= MAX_NESTING {
            self.limit = Some(Limit::Nesting);
            return None;
        }
        self.depth += 1;
        let lowered = recurse(|| lower(self));
        self.depth -= 1;
        Some(lowered)
    }

    fn unevaluated<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.unevaluated += 1;
        let lowered = lower(self);
        self.unevaluated -= 1;
        lowered
    }

    fn declare(&mut self, name: Symbol) {
        if !self.lambdas.is_empty() {
            self.local_places.entry(name).or_default().push(self.locals.len());
            self.locals.push(name);
        }
    }

    /// Notes a name for each enclosing lambda that does not declare it.
    fn note_use(&mut self, name: Symbol, loc: Loc) {
        if self.unevaluated > 0 || self.lambdas.is_empty() {
            return;
        }
        let declared = self.local_places.get_mut(&name).and_then(|places| {
            while places.pop_if(|at| self.locals.get(*at) != Some(&name)).is_some() {}
            places.last().copied()
        });
        for lambda in self.lambdas.iter_mut().rev().take_while(|it| declared.is_none_or(|at| at < it.first_local)) {
            if lambda.seen.insert(name) {
                lambda.uses.push((name, loc));
            }
        }
    }
}
