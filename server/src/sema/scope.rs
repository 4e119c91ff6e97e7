use bumpalo::Bump;

use super::{Instance, Same, Ty, Types, Unit};
use crate::cpp::ir::{Decl, Specifiers};
use crate::cpp::{Code, Symbol, qualify};

/// A point in the code, with all that names mean there.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub unit: &'a Unit,
    pub code: Code<'a>,
    pub namespace: Symbol,
    pub class: Option<&'a Instance<'a>>,
    /// Innermost first. The list is never changed, so a lambda keeps its scope by copying the head.
    pub bindings: Option<&'a Binding<'a>>,
}

pub struct Binding<'a> {
    pub name: Symbol,
    pub meaning: Meaning<'a>,
    pub outer: Option<&'a Binding<'a>>,
}

#[derive(Clone, Copy)]
pub enum Meaning<'a> {
    Entity(Entity<'a>),
    UsingNamespace(Symbol),
    /// The members of a class come into view here.
    Members(&'a Instance<'a>),
}

/// A declaration, and the scope that it stands in.
#[derive(Clone, Copy)]
pub struct Declared<'a> {
    pub decl: &'a Decl,
    pub scope: Scope<'a>,
}

#[derive(Clone, Copy, Default)]
pub enum Entity<'a> {
    #[default]
    Unknown,
    /// The evaluator's number for a local variable or a parameter.
    Local(u32),
    /// Also a template argument that is a value or a pack.
    Type(Ty<'a>),
    /// The declarations of a class or an alias, specialisations included.
    TypeName(&'a [Declared<'a>]),
    Functions(&'a [Declared<'a>]),
    /// A variable, a field or an enumerator.
    Value(&'a Declared<'a>),
    Namespace(Symbol),
    /// Not declared in the project: the full name.
    External(Symbol),
    /// A member of a library class.
    ExternalMember(&'a Ty<'a>, Symbol),
}

impl<'a> Scope<'a> {
    pub fn of(unit: &'a Unit, code: Code<'a>) -> Self {
        Self { unit, code, namespace: code.chunk.namespace, class: None, bindings: None }
    }

    pub fn bind(&mut self, arena: &'a Bump, name: Symbol, meaning: Meaning<'a>) {
        self.bindings = Some(arena.alloc(Binding { name, meaning, outer: self.bindings }));
    }

    /// Equal arguments give one scope, so what was worked out in it is found again.
    pub fn bind_type(&mut self, types: &Types<'a>, name: Symbol, ty: Ty<'a>) {
        let (outer, meaning) = (self.bindings, Meaning::Entity(Entity::Type(ty)));
        let mut known = types.bindings.borrow_mut();
        let make = || &*types.arena.alloc(Binding { name, meaning, outer });
        self.bindings = Some(known.entry((outer.map(Same), name, ty)).or_insert_with(make));
    }

    pub fn bindings(&self) -> impl Iterator<Item = &'a Binding<'a>> + use<'a> {
        std::iter::successors(self.bindings, |binding| binding.outer)
    }

    pub fn local(&self, name: Symbol) -> Option<u32> {
        match self.bindings().find(|binding| binding.name == name)?.meaning {
            Meaning::Entity(Entity::Local(local)) => Some(local),
            _ => None,
        }
    }
}

impl Declared<'_> {
    /// A field or a member function that needs an object.
    pub fn needs_object(&self) -> bool {
        self.scope.class.is_some()
            && !self.decl.is(Specifiers::STATIC | Specifiers::FRIEND)
            && (self.decl.variable().is_some() || self.decl.function().is_some())
    }

    /// Whether two declarations have one name, in one namespace or class.
    pub fn has_name_of(&self, other: &Self) -> bool {
        let name = |it: &Self| (it.decl.name, it.scope.namespace, it.scope.class.map(Instance::name));
        name(self) == name(other)
    }

    /// The name that a unit lists its definition under.
    pub fn indexed_name(&self) -> Symbol {
        self.scope.class.filter(|_| self.decl.name == "~").map_or(self.decl.name, Instance::name)
    }

    pub fn qualified_name(&self) -> Symbol {
        let owner = self.scope.class.map_or(self.scope.namespace, |class| class.declared.qualified_name());
        qualify(owner, self.decl.name)
    }
}
