//! The objects of the SYCL runtime.

use std::cell::Cell;

use super::{AccessKind, Block, Extent, Int, Site, Slot};
use crate::cpp::Symbol;
use crate::cpp::ir::Lambda;
use crate::sema::{Same, Ty};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    InOrder,
    OutOfOrder,
    Unknown,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Context<'a> {
    /// Queues built without a context share their platform's.
    Default,
    Own(Same<'a, Site<'a>>),
}

pub struct Queue<'a> {
    /// The construction, for a queue that no other name can stand for.
    pub construction: Option<Site<'a>>,
    pub order: Cell<Order>,
    pub context: Option<Context<'a>>,
    pub profiles: Option<bool>,
    pub has_properties: bool,
    pub is_cpu: bool,
    /// Code that we do not see can wait for it.
    pub has_escaped: Cell<bool>,
    /// The commands that every later one follows.
    pub barrier: Cell<u128>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CommandKind {
    Kernel,
    Copy,
    Fill,
    HostTask,
    Other,
}

/// One command group.
pub struct Command<'a> {
    pub number: u32,
    /// The name of the call that submits it.
    pub site: Site<'a>,
    pub call: Site<'a>,
    /// The call is a whole statement, so its event is dropped.
    pub is_discarded: bool,
    pub queue: &'a Queue<'a>,
    pub kind: Cell<CommandKind>,
    pub state: Slot,
    /// Where its action was recorded, on each path.
    pub action: Slot,
    pub uses: Cell<&'a [Use<'a>]>,
    pub accessors: Cell<&'a [&'a Block<'a>]>,
    /// The commands that it follows, as bits.
    pub after: Cell<u128>,
}

/// What a command does with one block.
#[derive(Clone, Copy)]
pub struct Use<'a> {
    pub extent: Extent<'a>,
    /// `None` when the command only refers to it.
    pub kind: Option<AccessKind>,
    pub site: Site<'a>,
    /// A host task's lambda, and the variable that it takes by reference.
    pub capture: Option<(&'a Lambda, Symbol)>,
}

pub struct Buffer<'a> {
    pub site: Site<'a>,
    pub name: Cell<Symbol>,
    pub element: Ty<'a>,
    pub shape: &'a [Int<'a>],
    pub host_data: Option<Extent<'a>>,
    pub state: Slot,
    /// Its contents are defined.
    pub is_written: Cell<bool>,
    /// The host data is out of date.
    pub changed_by: Cell<Option<Site<'a>>>,
    /// We cannot tell when it dies, or what it does with its host data.
    pub is_untracked: Cell<bool>,
    pub writes_back: Cell<bool>,
    pub has_accessors: Cell<bool>,
    /// An accessor may have changed its contents.
    pub is_modified: Cell<bool>,
    /// A host accessor was made after the last command that may change it.
    pub is_read_back: Cell<bool>,
    /// Its host data was released when it had no more use for it.
    pub was_done_with_data: Cell<bool>,
}

impl Command<'_> {
    /// Only this many of the latest commands are followed. Older ones count as done.
    pub const WINDOW: usize = 64;

    pub fn bit(&self) -> u128 {
        1 << (self.number % 128)
    }

    /// Itself and all that it follows.
    pub fn closure(&self) -> u128 {
        self.bit() | self.after.get()
    }

    pub fn describe(&self) -> String {
        match self.kind.get() {
            CommandKind::Kernel => "a kernel".into(),
            CommandKind::HostTask => "a host task".into(),
            _ if self.site.tokens()[0].is("submit") => "a copy".into(),
            _ => format!("`{}`", self.site.text()),
        }
    }
}
