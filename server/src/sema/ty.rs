use std::cell::Cell;
use std::fmt;
use std::hash::{Hash, Hasher};

use super::{Declared, Entity, Scope};
use crate::cpp::Symbol;
use crate::cpp::ir::{Class, Lambda, Scalar};

/// A reference that is equal only to itself.
pub struct Same<'a, T>(pub &'a T);

impl<T> Clone for Same<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Same<'_, T> {}

impl<T> PartialEq for Same<'_, T> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl<T> Eq for Same<'_, T> {}

impl<T> Hash for Same<'_, T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.0, state);
    }
}

/// A type without references, or any other template argument.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Ty<'a> {
    #[default]
    Unknown,
    /// The parameter of a template that is examined without arguments: unknown, but equal to itself.
    Parameter(Symbol),
    /// What a failed `enable_if` gives.
    Invalid,
    Void,
    Null,
    Scalar(Scalar),
    Pointer(&'a Ty<'a>),
    Array(&'a Ty<'a>, Option<u32>),
    /// Only as a template argument.
    Const(&'a Ty<'a>),
    Class(Same<'a, Instance<'a>>),
    External(&'a External<'a>),
    /// A lambda, and the evaluator's number for this evaluation of it.
    Closure(Same<'a, Lambda>, u32),
    Function,
    Value(i64),
    /// A library's enumerator or tag.
    Tag(Symbol),
    /// A function or a template given as an argument.
    Name(Same<'a, Entity<'a>>),
    Pack(&'a &'a [Ty<'a>]),
    UnknownPack,
}

/// A class that the project does not define.
#[derive(PartialEq, Eq)]
pub struct External<'a> {
    pub name: Symbol,
    pub arguments: &'a [Ty<'a>],
}

/// Only one level is hashed, because library types nest deeply.
impl Hash for External<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
        for argument in self.arguments {
            match argument {
                Ty::External(inner) => inner.name.hash(state),
                other => other.hash(state),
            }
        }
    }
}

/// A class of the project, with its template arguments.
pub struct Instance<'a> {
    /// The chosen definition; its scope binds the template parameters.
    pub declared: Declared<'a>,
    pub class: &'a Class,
    pub arguments: &'a [Ty<'a>],
    /// Unknown arguments may select another specialisation.
    pub is_uncertain: bool,
    pub(super) inner: Cell<Option<Scope<'a>>>,
    pub(super) bases: Cell<Option<&'a [Ty<'a>]>>,
}

impl<'a> Instance<'a> {
    /// The scope of its members.
    pub fn scope(&self) -> Scope<'a> {
        self.inner.get().unwrap_or(self.declared.scope)
    }

    pub fn name(&self) -> Symbol {
        self.declared.decl.name
    }

    pub fn members(&self) -> impl Iterator<Item = Declared<'a>> + use<'a> {
        let scope = self.scope();
        self.class.members.iter().map(move |decl| Declared { decl, scope })
    }

    pub fn fields(&self) -> impl Iterator<Item = Declared<'a>> + use<'a> {
        self.members().filter(|member| member.needs_object() && member.decl.variable().is_some())
    }
}

impl<'a> Ty<'a> {
    pub const BOOL: Self = Self::Scalar(Scalar::Bool);
    pub const INT: Self = Self::Scalar(Scalar::Int);
    pub const SIZE: Self = Self::Scalar(Scalar::UnsignedLong);

    pub fn bare(self) -> Self {
        if let Self::Const(inner) = self { *inner } else { self }
    }

    pub fn is_unknown(self) -> bool {
        matches!(self, Self::Unknown | Self::Parameter(_) | Self::UnknownPack | Self::Invalid)
    }

    /// Whether nothing in it is unknown.
    pub fn is_concrete(self) -> bool {
        match self {
            Self::Pointer(inner) | Self::Const(inner) | Self::Array(inner, Some(_)) => inner.is_concrete(),
            Self::Array(_, None) => false,
            Self::Class(_) | Self::External(_) | Self::Pack(_) => self.arguments().iter().all(|it| it.is_concrete()),
            _ => !self.is_unknown(),
        }
    }

    pub fn arguments(self) -> &'a [Ty<'a>] {
        match self {
            Self::Class(instance) => instance.0.arguments,
            Self::External(external) => external.arguments,
            Self::Pack(elements) => elements,
            _ => &[],
        }
    }

    pub fn argument(self, index: usize) -> Self {
        self.arguments().get(index).copied().unwrap_or_default()
    }

    pub fn pointee(self) -> Option<Self> {
        match self {
            Self::Pointer(inner) | Self::Array(inner, _) => Some(*inner),
            _ => None,
        }
    }

    /// The full name of a library class, and nothing for any other type.
    pub fn library_name(self) -> &'static str {
        if let Self::External(external) = self { external.name.as_str() } else { "" }
    }

    pub fn instance(self) -> Option<&'a Instance<'a>> {
        if let Self::Class(instance) = self { Some(instance.0) } else { None }
    }

    pub fn scalar(self) -> Option<Scalar> {
        match self {
            Self::Scalar(scalar) => Some(scalar),
            Self::Class(instance) if instance.0.class.enumeration.is_some() => Some(Scalar::Int),
            _ => None,
        }
    }

    pub fn is_floating(self) -> bool {
        matches!(self, Self::Scalar(scalar) if scalar.is_floating())
    }

    pub fn value(self) -> Option<i64> {
        if let Self::Value(value) = self { Some(value) } else { None }
    }
}

impl fmt::Display for Ty<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |types: &[Ty]| types.iter().map(Ty::to_string).collect::<Vec<_>>().join(", ");
        let name = match self {
            Self::Class(instance) => instance.0.name(),
            Self::External(external) => external.name,
            Self::Parameter(name) | Self::Tag(name) => *name,
            Self::Scalar(scalar) => return formatter.write_str(scalar.name()),
            Self::Void => return formatter.write_str("void"),
            Self::Pointer(inner) => return write!(formatter, "{inner} *"),
            Self::Array(inner, _) => return write!(formatter, "{inner}[]"),
            Self::Const(inner) => return write!(formatter, "const {inner}"),
            Self::Value(value) => return write!(formatter, "{value}"),
            Self::Pack(elements) => return formatter.write_str(&list(elements)),
            Self::Closure(..) => return formatter.write_str("lambda"),
            _ => return formatter.write_str("…"),
        };
        match self.arguments() {
            [] => write!(formatter, "{name}"),
            arguments => write!(formatter, "{name}<{}>", list(arguments)),
        }
    }
}
