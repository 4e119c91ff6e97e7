//! Names, types, templates and overloads within one translation unit. Knows no SYCL.
//!
//! Nothing is instantiated ahead of use: the engine asks as it meets each name. What cannot be
//! settled comes back as unknown, or as a set of candidates.

mod classes;
mod deduce;
mod definitions;
mod lookup;
mod overload;
mod resolve;
mod scope;
mod standard;
mod ty;
mod unit;

use std::cell::{Cell, RefCell};

use bumpalo::Bump;
use rustc_hash::FxHashMap;

pub use overload::{Callee, Overloads};
pub use scope::{Binding, Declared, Entity, Meaning, Scope};
pub use ty::{External, Instance, Same, Ty};
pub use unit::Unit;

use crate::cpp::Symbol;
use crate::cpp::ir::{Decl, Expr};

/// Templates and aliases that nest deeper than this resolve to an unknown type.
const MAX_DEPTH: u32 = 40;

/// What resolution needs from the layer that evaluates expressions and knows the libraries.
pub trait Evaluator<'a> {
    /// The value of a constant expression, as a template argument.
    fn constant(&mut self, expr: &'a Expr, scope: &Scope<'a>) -> Ty<'a>;
    fn constant_of(&mut self, entity: Entity<'a>, arguments: &'a [Ty<'a>]) -> Ty<'a>;
    fn type_of(&mut self, expr: &'a Expr, scope: &Scope<'a>) -> Ty<'a>;
    /// The full name of an undeclared name, given the namespaces that are open.
    fn library_name(&self, name: Symbol, open: &[Symbol]) -> Symbol;
    /// One spelling for a library name that has several.
    fn canonical(&self, name: Symbol) -> Symbol;
    fn library_type(&self, name: Symbol, arguments: &'a [Ty<'a>]) -> Option<Ty<'a>>;
    fn is_library(&self, name: Symbol) -> bool;
    /// A library class that no number, pointer or lambda converts to.
    fn is_handle(&self, name: Symbol) -> bool;
    /// Spends one step of the budget. False once it is used up.
    fn step(&mut self) -> bool;
}

/// A unit, a namespace, a name, and how the name is looked up from there.
type GlobalKey<'a> = (Same<'a, Unit>, Symbol, Symbol, lookup::Search);

type Bindings<'a> = Option<Same<'a, Binding<'a>>>;
type Memo<K, V> = RefCell<FxHashMap<K, V>>;

/// Storage for the types of one analysis.
pub struct Types<'a> {
    pub arena: &'a Bump,
    instances: Memo<(Same<'a, Decl>, &'a [Ty<'a>], Bindings<'a>), Ty<'a>>,
    globals: Memo<GlobalKey<'a>, Entity<'a>>,
    members: Memo<(Same<'a, Instance<'a>>, Symbol), lookup::Member<'a>>,
    bindings: Memo<(Bindings<'a>, Symbol, Ty<'a>), &'a Binding<'a>>,
    decltypes: Memo<(Same<'a, Expr>, Same<'a, Unit>, Bindings<'a>), Ty<'a>>,
    joined: Memo<(Symbol, Symbol), Symbol>,
    depth: Cell<u32>,
}

impl<'a> Types<'a> {
    pub fn new(arena: &'a Bump) -> Self {
        let (instances, globals, members, bindings, decltypes, joined, depth) = Default::default();
        Self { arena, instances, globals, members, bindings, decltypes, joined, depth }
    }
}

pub struct Sema<'r, 'a> {
    pub types: &'a Types<'a>,
    pub evaluator: &'r mut dyn Evaluator<'a>,
}

impl<'a> Sema<'_, 'a> {
    fn nested<T: Default>(&mut self, resolve: impl FnOnce(&mut Self) -> T) -> T {
        let depth = self.types.depth.get();
        if depth >= MAX_DEPTH || !self.evaluator.step() {
            return T::default();
        }
        self.types.depth.set(depth + 1);
        let resolved = crate::cpp::recurse(|| resolve(self));
        self.types.depth.set(depth);
        resolved
    }

    fn keep<T: Copy>(&self, items: &[T]) -> &'a [T] {
        self.types.arena.alloc_slice_copy(items)
    }
}
