//! The abstract values that the engine computes with and that facts refer to. All live in one arena.

mod condition;
mod memory;
mod number;
mod runtime;
mod site;
mod trace;
mod value;

pub use condition::{Assumption, Path, Test, Truth};
pub use memory::{
    Access, AccessKind, AccessMode, AccessorInfo, Block, Content, Extent, Garbage, Origin, Pointer, UsmKind,
};
pub use number::{Atom, AtomKind, IdKind, Int, Numbers, Term, Vary};
pub use runtime::{Buffer, Command, CommandKind, Context, Order, Queue, Use};
pub use site::{Call, CallKind, Site};
pub use trace::{Definition, Leaving, Meeting, Passes, Recurrence, Repetition, Step, Trace};
pub use value::{Choice, Field, Likelihood, Object, Operand, Place, Slot, State, Value};
