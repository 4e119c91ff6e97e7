use std::cell::Cell;

use super::{Assumption, Buffer, Context, Int, Numbers, Operand, Path, Site, Slot, Truth, Vary};
use crate::cpp::Symbol;
use crate::cpp::ir::{BinaryOp, Loc};
use crate::sema::{Same, Ty};

#[derive(Clone, Copy, PartialEq)]
pub struct Pointer<'a> {
    pub block: Same<'a, Block<'a>>,
    /// In bytes.
    pub offset: Int<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UsmKind {
    Device,
    Shared,
    Host,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Usm(UsmKind),
    Heap,
    Stack,
    Static,
    /// A work-item's own, or the copy that a kernel captured.
    Private,
    /// Shared by a work-group.
    Local,
    Accessor,
    HostAccessor,
    Unknown,
}

/// One allocation, variable or accessor.
pub struct Block<'a> {
    pub origin: Origin,
    pub site: Site<'a>,
    /// In bytes.
    pub size: Option<Int<'a>>,
    /// The argument that gave the size, and whether it counted elements.
    pub size_argument: Option<(Site<'a>, Int<'a>, bool)>,
    pub element: Cell<Ty<'a>>,
    /// The first variable that held it.
    pub name: Cell<Symbol>,
    pub context: Option<Context<'a>>,
    /// The expression that named its queue.
    pub queue_argument: Option<Site<'a>>,
    /// A container or a smart pointer releases it.
    pub is_managed: bool,
    pub is_in_loop: bool,
    /// It was made on the way from `main`, so we know how often that happens.
    pub is_from_main: bool,
    /// What its address varies with.
    pub vary: Vary,
    pub state: Slot,
    /// Something may have written it, on any path so far.
    pub is_written: Cell<bool>,
    /// We lost sight of a pointer to it.
    pub has_escaped: Cell<bool>,
    pub is_held_by_main: Cell<bool>,
    /// The array of pointers that it was stored in, or that an unknown pointer to it was loaded from.
    pub table: Cell<Option<&'a Block<'a>>>,
    /// Some command has referred to it.
    pub is_in_use: Cell<bool>,
    /// The host updates it with atomic operations.
    pub has_host_atomics: Cell<bool>,
    /// The code asks which kind of memory it is.
    pub is_kind_asked: Cell<bool>,
    pub garbage: Cell<Garbage>,
    /// The variable that it is the address of.
    pub variable: Option<Operand<'a>>,
    pub contents: Cell<&'a [Content<'a>]>,
    pub accessor: Option<AccessorInfo<'a>>,
    /// What a smart pointer calls to release it.
    pub deleter: Cell<Option<Operand<'a>>>,
    /// The latest buffer built on it.
    pub buffer: Cell<Option<&'a Buffer<'a>>>,
}

/// What became of the results that a kernel computed from memory that nothing had written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Garbage {
    None,
    /// The block holds those of the command with this key.
    From(usize),
    WasRead,
}

/// An element that is followed, because it is a pointer or an object.
#[derive(Clone, Copy)]
pub struct Content<'a> {
    pub offset: Int<'a>,
    pub slot: Slot,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AccessMode {
    Read,
    Write,
    ReadWrite,
}

#[derive(Clone, Copy)]
pub struct AccessorInfo<'a> {
    pub buffer: Option<&'a Buffer<'a>>,
    pub mode: Option<AccessMode>,
    pub shape: &'a [Int<'a>],
    /// Has `no_init` or a discarding mode.
    pub discards: bool,
    pub is_for_device: bool,
    /// Has SYCL 1.2.1's `atomic` mode, where a subscript gives a `sycl::atomic`.
    pub is_atomic: bool,
    /// The whole declaration, where a fix looks for the mode.
    pub declaration: Site<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AccessKind {
    Read,
    Write,
    /// `+=` and its like.
    Update,
    AtomicUpdate,
    AtomicWrite,
}

/// One access by a kernel.
#[derive(Clone, Copy)]
pub struct Access<'a> {
    pub pointer: Pointer<'a>,
    /// The size of what is accessed.
    pub width: Int<'a>,
    pub kind: AccessKind,
    pub site: Site<'a>,
    /// The statement that holds it.
    pub statement: Loc,
    pub path: Path<'a>,
    /// Nothing at all can have written the block yet.
    pub is_unwritten: bool,
    /// The pointer is this one whichever way the host went.
    pub is_certain: bool,
    /// What the stored value varies with.
    pub stored: Vary,
    /// The stored value is what an atomic counter gave this work-item, with no guard in between.
    pub stores_ticket: bool,
    /// An earlier `return`, `break` or `continue` turned some work-items away, and the path does not show which.
    pub follows_exit: bool,
}

/// Some bytes of one block.
#[derive(Clone, Copy)]
pub struct Extent<'a> {
    pub start: Pointer<'a>,
    pub size: Option<Int<'a>>,
}

impl Origin {
    pub fn is_plain_host_memory(self) -> bool {
        matches!(self, Self::Heap | Self::Stack | Self::Static)
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Usm(UsmKind::Device) => "device",
            Self::Usm(UsmKind::Shared) => "shared",
            Self::Usm(UsmKind::Host) => "host USM",
            Self::Usm(UsmKind::Unknown) => "USM",
            Self::Heap => "heap",
            Self::Stack => "stack",
            Self::Static => "static",
            Self::Private => "private",
            Self::Local => "local",
            Self::Accessor | Self::HostAccessor => "buffer",
            Self::Unknown => "unknown",
        }
    }
}

impl AccessKind {
    pub fn reads(self) -> bool {
        !matches!(self, Self::Write | Self::AtomicWrite)
    }

    pub fn writes(self) -> bool {
        self != Self::Read
    }

    pub fn is_atomic(self) -> bool {
        matches!(self, Self::AtomicUpdate | Self::AtomicWrite)
    }
}

impl<'a> Block<'a> {
    pub fn start(&'a self) -> Pointer<'a> {
        Pointer { block: Same(self), offset: Int::ZERO }
    }

    /// `reader` is the key of a command. One that runs again on its own garbage shows it to nobody.
    pub fn note_read_by(&self, reader: usize) {
        if matches!(self.garbage.get(), Garbage::From(writer) if writer != reader) {
            self.garbage.set(Garbage::WasRead);
        }
    }

    /// Whether two accessors are to one buffer, and one of them may write.
    pub fn conflicts_with(&self, other: &Self) -> bool {
        let Some((one, other)) = self.accessor.zip(other.accessor) else { return false };
        one.buffer.is_some()
            && one.buffer.map(Same) == other.buffer.map(Same)
            && [one.mode, other.mode] != [Some(AccessMode::Read); 2]
    }

    /// Plain host memory, where the code does not show that it knows.
    pub fn is_taken_for_usm(&self) -> bool {
        self.origin.is_plain_host_memory() && !self.is_kind_asked.get()
    }

    pub fn is_accessor_to(&self, buffer: &'a Buffer<'a>) -> bool {
        self.accessor.and_then(|it| it.buffer).map(Same) == Some(Same(buffer))
    }

    /// A pointer that was loaded from a table may be any of those in it.
    pub fn lose_sight(&self) {
        self.has_escaped.set(true);
        self.table.get().inspect(|table| table.has_escaped.set(true));
    }

    /// A copy of a table of pointers holds them too, where we do not follow them.
    pub fn note_copied(&self) {
        if matches!(self.element.get(), Ty::Pointer(_)) {
            self.lose_sight();
        }
    }

    pub fn is_in_sight(&self) -> bool {
        !self.has_escaped.get() && self.table.get().is_none_or(|table| !table.has_escaped.get())
    }

    pub fn is_known_writer(&self) -> bool {
        self.accessor.and_then(|accessor| accessor.mode).is_some_and(|mode| mode != AccessMode::Read)
    }

    /// Its name in a message: the variable's, or failing that what a site calls it.
    pub fn called(&self, fallback: &Site) -> String {
        if self.name.get().is_empty() { fallback.subject() } else { self.name.get().to_string() }
    }
}

impl<'a> Extent<'a> {
    /// Whether two extents share bytes for certain, or start where only a loop's counter tells them apart.
    pub fn overlaps(&self, other: &Self, numbers: &Numbers<'a>, path: Path<'a>) -> bool {
        self.start.block == other.start.block
            && (self.holds_start_of(other, numbers, path) || other.holds_start_of(self, numbers, path))
    }

    fn holds_start_of(&self, other: &Self, numbers: &Numbers<'a>, path: Path<'a>) -> bool {
        let distance = numbers.difference(other.start.offset, self.start.offset);
        let block_size = self.start.block.0.size;
        let starts_block = self.start.offset == Int::ZERO;
        let is_whole = starts_block
            && self.size.zip(block_size).is_some_and(|(own, all)| numbers.difference(own, all) == Int::ZERO);
        if distance == Int::ZERO || is_whole {
            return true;
        }
        // Only a counter that runs up from the start, or the last elements, are taken to lie inside.
        let counts_up = distance.constant == 0
            && distance.terms.iter().all(|it| it.coefficient > 0 && it.vary().contains(Vary::ITERATION));
        match self.size.map(|size| numbers.compare(BinaryOp::Less, distance, size).on(path)) {
            Some(Truth::Known(is_before_end)) => {
                is_before_end && (starts_block || distance.bounds().0.is_some_and(|least| least >= 0))
            }
            // A branch on the iteration may pass over the first one.
            _ => {
                starts_block
                    && counts_up
                    && !Assumption::all(path)
                        .take(16)
                        .any(|it| !it.is_loop_bound && it.test.vary.contains(Vary::ITERATION))
            }
        }
    }
}
