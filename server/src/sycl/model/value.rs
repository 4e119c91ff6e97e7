use std::cell::Cell;

use super::{Buffer, Command, Context, Int, Path, Pointer, Queue, Site, Test, Vary};
use crate::cpp::Symbol;
use crate::cpp::ir::Loc;
use crate::sema::{Entity, Same, Ty};

/// A place in the store, whose value depends on the path.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot(pub u32);

#[derive(Clone, Copy, PartialEq)]
pub enum Value<'a> {
    /// Not known yet: the first read makes up an unknown that fits the type.
    Unset,
    Unknown(Vary),
    /// Also a `bool`, and the null pointer.
    Int(Int<'a>),
    /// A floating constant.
    Real,
    /// Also an array, a container, a smart pointer, an accessor or an atomic reference.
    Pointer(Pointer<'a>),
    Object(Same<'a, Object<'a>>),
    Closure(u32),
    /// A function, and where it was named.
    Function(Same<'a, (Entity<'a>, Site<'a>)>),
    /// A `range` or an `id`.
    Dimensions(&'a [Int<'a>]),
    /// The global and the local range.
    NdRange(&'a [&'a [Int<'a>]; 2]),
    Queue(Same<'a, Queue<'a>>),
    Context(Context<'a>),
    Handler(Same<'a, Command<'a>>),
    Event(Same<'a, Command<'a>>),
    Buffer(Same<'a, Buffer<'a>>),
    /// A braced list, a tuple, or a list of events or properties.
    List(&'a [Operand<'a>]),
    /// A library's enumerator, tag or property.
    Tag(Symbol),
    State(State<'a>),
    Choice(Same<'a, Choice<'a>>),
}

/// The life of an allocation, a buffer, a host accessor or a command.
#[derive(Clone, Copy, PartialEq)]
pub enum State<'a> {
    NotYet,
    Live,
    Over(Same<'a, Site<'a>>),
}

pub struct Choice<'a> {
    pub test: Test<'a>,
    pub then: Value<'a>,
    pub otherwise: Value<'a>,
    pub depth: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likelihood {
    /// Or not known.
    No,
    OnSomePaths,
    Always,
}

pub struct Object<'a> {
    pub fields: Cell<Option<&'a Field<'a>>>,
    /// What a field that was never set varies with.
    pub vary: Vary,
    /// It was there before the entry point, or lies in memory: what is stored in it escapes.
    pub is_outside: Cell<bool>,
    pub is_from_host: bool,
    /// We saw it built, so we know all that it holds.
    pub is_constructed: bool,
    pub is_destroyed: Cell<bool>,
}

pub struct Field<'a> {
    pub name: Symbol,
    pub operand: Operand<'a>,
    pub is_reference: bool,
    pub next: Option<&'a Field<'a>>,
}

/// An evaluated expression.
#[derive(Clone, Copy, PartialEq)]
pub struct Operand<'a> {
    pub ty: Ty<'a>,
    pub place: Place<'a>,
    pub loc: Loc,
    pub is_const: bool,
    /// Went through `std::move`.
    pub is_moved: bool,
    /// It is a `double` only because of the unsuffixed literal at this token.
    pub double_literal: Option<u32>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Place<'a> {
    Temporary(Value<'a>),
    /// `slot` follows the value, and `address` tells which memory an access touches.
    Stored {
        slot: Option<Slot>,
        address: Value<'a>,
    },
}

impl<'a> Value<'a> {
    pub const UNKNOWN: Self = Self::Unknown(Vary::empty());
    pub const NULL: Self = Self::Int(Int::ZERO);

    pub fn vary(self) -> Vary {
        let union = |all: &mut dyn Iterator<Item = Vary>| all.fold(Vary::empty(), Vary::union);
        match self {
            Self::Unknown(vary) => vary,
            Self::Int(int) => int.vary(),
            Self::Pointer(pointer) => pointer.offset.vary() | pointer.block.0.vary,
            Self::Object(object) => object.0.vary,
            Self::Dimensions(all) => union(&mut all.iter().map(|int| int.vary())),
            Self::List(all) => union(
                &mut all
                    .iter()
                    .map(|it| if let Place::Temporary(value) = it.place { value.vary() } else { Vary::UNSURE }),
            ),
            Self::Choice(Same(choice)) => choice.test.vary | choice.then.vary() | choice.otherwise.vary(),
            _ => Vary::empty(),
        }
    }

    pub fn int(self) -> Option<Int<'a>> {
        if let Self::Int(int) = self { Some(int) } else { None }
    }

    pub fn pointer(self) -> Option<Pointer<'a>> {
        if let Self::Pointer(pointer) = self { Some(pointer) } else { None }
    }

    /// Without the choices that the path has settled.
    pub fn on(mut self, path: Path<'a>) -> Self {
        while let Self::Choice(Same(choice)) = self
            && let Some(holds) = choice.test.decide(path)
        {
            self = if holds { choice.then } else { choice.otherwise };
        }
        self
    }

    /// Visits every value that it may be on this path.
    pub fn each(self, path: Path<'a>, visit: &mut dyn FnMut(Self)) {
        match self.on(path) {
            Self::Choice(Same(choice)) => {
                [choice.then, choice.otherwise].into_iter().for_each(|it| it.each(path, visit))
            }
            value => visit(value),
        }
    }

    /// Whether it passes a test. A choice that hangs on a loop's iteration, or on what we failed to follow, proves nothing.
    pub fn likelihood(self, path: Path<'a>, passes: &mut dyn FnMut(Self) -> bool) -> Likelihood {
        self.likelihood_given(path, &mut Vec::new(), passes)
    }

    fn likelihood_given(
        self,
        path: Path<'a>,
        given: &mut Vec<Test<'a>>,
        passes: &mut dyn FnMut(Self) -> bool,
    ) -> Likelihood {
        let Self::Choice(Same(choice)) = self else {
            return if passes(self) { Likelihood::Always } else { Likelihood::No };
        };
        if let Some(holds) = choice.test.decide_given(path, given) {
            return (if holds { choice.then } else { choice.otherwise }).likelihood_given(path, given, passes);
        }
        let [then, otherwise] =
            [(choice.test, choice.then), (choice.test.negated(), choice.otherwise)].map(|(test, value)| {
                let known = given.len();
                given.extend(test.implied());
                let likelihood = value.likelihood_given(path, given, passes);
                given.truncate(known);
                likelihood
            });
        match then == otherwise || choice.test.vary.intersects(Vary::UNPROVEN) {
            true => then.min(otherwise),
            false => Likelihood::OnSomePaths,
        }
    }
}

impl<'a> Operand<'a> {
    pub fn new(ty: Ty<'a>, value: Value<'a>, loc: Loc) -> Self {
        Self { ty, place: Place::Temporary(value), loc, is_const: false, is_moved: false, double_literal: None }
    }

    pub fn unknown(loc: Loc) -> Self {
        Self::new(Ty::Unknown, Value::UNKNOWN, loc)
    }

    pub fn stored(ty: Ty<'a>, slot: Option<Slot>, address: Value<'a>, loc: Loc) -> Self {
        Self { place: Place::Stored { slot, address }, ..Self::new(ty, Value::Unset, loc) }
    }

    pub fn at(self, loc: Loc) -> Self {
        Self { loc, ..self }
    }

    pub fn slot(&self) -> Option<Slot> {
        if let Place::Stored { slot, .. } = self.place { slot } else { None }
    }

    pub fn address(&self) -> Value<'a> {
        if let Place::Stored { address, .. } = self.place { address } else { Value::Unset }
    }

    pub fn is_temporary(&self) -> bool {
        matches!(self.place, Place::Temporary(_))
    }
}

impl<'a> Object<'a> {
    pub fn fields(&self) -> impl Iterator<Item = &'a Field<'a>> + use<'a> {
        std::iter::successors(self.fields.get(), |field| field.next)
    }
}
