//! Reads, writes and addresses, and what an access by the host runs into.

use std::cell::Cell;

use super::Machine;
use super::holders::note_loaded;
use crate::cpp::ir::Loc;
use crate::cpp::symbol;
use crate::sema::{Same, Ty};
use crate::sycl::api::Class;
use crate::sycl::facts::{Device, Distance, HostAccess, StaleUse};
use crate::sycl::model::*;

/// Elements of one block whose values are followed.
const MAX_CONTENTS: usize = 8;

pub(super) fn is_inline_array(ty: Ty) -> bool {
    matches!(ty, Ty::Array(..)) || Class::of(ty) == Class::Array
}

impl<'a> Machine<'a> {
    /// A block that is live, written, and of unknown size. Callers change what they know.
    pub(super) fn block(&mut self, origin: Origin, element: Ty<'a>, loc: Loc) -> Block<'a> {
        Block {
            origin,
            site: self.site(loc),
            size: None,
            size_argument: None,
            element: Cell::new(element),
            name: Cell::new(symbol!("")),
            context: None,
            queue_argument: None,
            is_managed: false,
            is_in_loop: self.run.loop_depth > 0,
            vary: Vary::empty(),
            state: self.store.add(Value::State(State::Live), Origin::Stack, Vary::empty()),
            is_written: Cell::new(true),
            has_escaped: Cell::new(false),
            is_held_by_main: Cell::new(false),
            table: Cell::new(None),
            is_in_use: Cell::new(false),
            is_from_main: self.run.is_main,
            has_host_atomics: Cell::new(false),
            is_kind_asked: Cell::new(false),
            garbage: Cell::new(Garbage::None),
            variable: None,
            contents: Cell::new(&[]),
            accessor: None,
            deleter: Cell::new(None),
            buffer: Cell::new(None),
        }
    }

    pub(super) fn point_to(&self, block: Block<'a>) -> Value<'a> {
        Value::Pointer(self.arena.alloc(block).start())
    }

    /// The memory that a new variable lies in.
    pub(super) fn automatic(&self) -> Origin {
        if self.on_device() { Origin::Private } else { Origin::Stack }
    }

    pub(super) fn size_of(&mut self, ty: Ty<'a>) -> Int<'a> {
        let numbers = self.numbers;
        match ty.bare() {
            Ty::Array(element, Some(length)) => numbers.multiply(self.size_of(*element), Int::of(length.into())),
            Ty::Array(..) => numbers.derived(AtomKind::SizeOf(ty, None), Vary::empty(), (Some(1), None)),
            Ty::Void => Int::ONE,
            ty => numbers.known_size_of(ty).unwrap_or_else(|| numbers.size_of(ty, self.sema().size_of(ty))),
        }
    }

    pub(super) fn read(&mut self, operand: &Operand<'a>) -> Value<'a> {
        if operand.address() != Value::Unset && is_inline_array(operand.ty) {
            return operand.address();
        }
        self.touch(operand, AccessKind::Read, Vary::empty());
        self.peek(operand)
    }

    /// The value, without counting as an access.
    pub(super) fn peek(&mut self, operand: &Operand<'a>) -> Value<'a> {
        match operand.place {
            Place::Temporary(value) => value.on(self.path),
            Place::Stored { slot: Some(slot), .. } => match self.store.get(slot) {
                Value::Unset => {
                    let info = *self.store.info(slot);
                    let value = self.unknown_value(operand.ty, info.vary, info.origin, operand.loc);
                    note_loaded(value, operand.address());
                    self.store.reveal(slot, value);
                    value
                }
                value => value.on(self.path),
            },
            Place::Stored { address, .. } => {
                let value = self.unknown_value(operand.ty, self.vary_of_load(address), Origin::Unknown, operand.loc);
                match value.int().zip(address.pointer()).filter(|(_, it)| it.block.0.origin != Origin::Private) {
                    Some((int, _)) => Value::Int(self.defined(int, Definition::Loaded)),
                    None => value,
                }
            }
        }
    }

    fn vary_of_load(&self, address: Value<'a>) -> Vary {
        let is_private = address.pointer().is_some_and(|pointer| pointer.block.0.origin == Origin::Private);
        let vary = if is_private { Vary::UNKNOWN } else { address.vary() - Vary::ITERATION };
        if self.on_device() { vary | Vary::ON_DEVICE } else { vary }
    }

    pub(super) fn write(&mut self, target: &Operand<'a>, value: Value<'a>, kind: AccessKind) {
        self.touch(target, kind, value.vary());
        match target.slot() {
            Some(slot) => {
                match self.block_kept_in_sight(target, slot, value) {
                    Some(block) => block.is_written.set(true),
                    None if self.store.info(slot).is_outside() => self.escape(value),
                    None => {}
                }
                self.note_own_state_change(slot);
                self.store.set(slot, value);
            }
            None => self.escape(value),
        }
    }

    pub(super) fn address_of(&mut self, operand: &Operand<'a>) -> Value<'a> {
        match operand.place {
            Place::Stored { address: Value::Unset, .. } if is_inline_array(operand.ty) => self.peek(operand),
            Place::Stored { slot: Some(slot), address: Value::Unset } => {
                if self.store.info(slot).home.is_none() {
                    let origin = if self.on_device() { Origin::Private } else { self.store.info(slot).origin };
                    let size = (origin != Origin::Unknown)
                        .then(|| self.size_of(operand.ty))
                        .filter(|_| operand.ty.is_concrete());
                    let block = Block { size, variable: Some(*operand), ..self.block(origin, operand.ty, operand.loc) };
                    self.store.info(slot).home = Some(self.arena.alloc(block));
                }
                self.store.info(slot).home.map_or(Value::UNKNOWN, |home| Value::Pointer(home.start()))
            }
            Place::Stored { slot, address } => {
                // A field stays one place, whether it is reached by name or through the pointer.
                if let Some((slot, Pointer { block: Same(block), offset })) =
                    slot.zip(address.pointer()).filter(|(_, it)| it.offset != Int::ZERO)
                {
                    let others =
                        block.contents.get().iter().filter(|it| it.offset != offset).take(MAX_CONTENTS).copied();
                    block.contents.set(self.keep(&others.chain([Content { offset, slot }]).collect::<Vec<_>>()));
                }
                address
            }
            Place::Temporary(value @ Value::Function(_)) => value,
            Place::Temporary(value) => {
                let slot = self.store.add(value, Origin::Unknown, Vary::empty());
                self.address_of(&Operand::stored(operand.ty, Some(slot), Value::Unset, operand.loc))
            }
        }
    }

    /// A variable whose address was taken is memory that a command may be using.
    pub(super) fn with_home(&mut self, mut operand: Operand<'a>) -> Operand<'a> {
        if let Place::Stored { slot: Some(slot), address } = &mut operand.place
            && let Some(home) =
                self.store.info(*slot).home.filter(|home| !self.on_device() && home.origin != Origin::Private)
        {
            *address = Value::Pointer(home.start());
        }
        operand
    }

    pub(super) fn dereference(&mut self, address: Value<'a>, ty: Ty<'a>, loc: Loc) -> Operand<'a> {
        let Some(pointer) = address.pointer() else {
            // What is loaded through a choice of tables is not tied to either.
            address.each(None, &mut |it| _ = it.pointer().inspect(|it| it.block.0.note_copied()));
            let address = if matches!(address, Value::Choice(_)) { address } else { Value::Unknown(address.vary()) };
            return Operand::stored(ty, None, address, loc);
        };
        let block = pointer.block.0;
        if let Some(variable) = block.variable.filter(|_| pointer.offset == Int::ZERO) {
            let is_reinterpreted = variable.ty != ty && ty.scalar().is_some();
            if !is_reinterpreted {
                // Only the host can follow a host variable's value.
                let slot = variable
                    .slot()
                    .filter(|_| !self.on_device() || block.origin == Origin::Private || ty.scalar().is_none());
                return Operand::stored(if ty.is_unknown() { variable.ty } else { ty }, slot, address, loc);
            }
            self.forget(&variable);
        }
        let is_followed = matches!(ty, Ty::Pointer(_) | Ty::Class(_))
            || matches!(ty, Ty::External(_)) && !matches!(Class::of(ty), Class::Numeric | Class::Array);
        let is_known =
            || block.contents.get().iter().any(|it| it.offset == pointer.offset && pointer.offset != Int::ZERO);
        let slot = (is_followed || is_known()).then(|| self.content_slot(pointer));
        Operand::stored(ty, slot, address, loc)
    }

    /// The slot of one element. Elements that it may alias are forgotten.
    pub(super) fn content_slot(&mut self, pointer: Pointer<'a>) -> Slot {
        let contents = pointer.block.0.contents.get();
        if let Some(known) = contents.iter().find(|known| known.offset == pointer.offset) {
            return known.slot;
        }
        let slot = self.store.add(Value::Unset, Origin::Unknown, self.vary_of_load(Value::Pointer(pointer)));
        let is_apart = |known: &&Content<'a>| {
            self.numbers.difference(known.offset, pointer.offset).value().is_some_and(|it| it != 0)
        };
        let kept = contents.iter().filter(is_apart).take(MAX_CONTENTS).copied();
        let kept: smallvec::SmallVec<[Content; 4]> = kept.chain([Content { offset: pointer.offset, slot }]).collect();
        pointer.block.0.contents.set(self.keep(&kept));
        slot
    }

    /// `address + bytes`.
    pub(super) fn offset_by(&mut self, address: Value<'a>, bytes: Int<'a>) -> Value<'a> {
        match address.on(self.path) {
            Value::Pointer(pointer) => {
                Value::Pointer(Pointer { offset: self.numbers.add(pointer.offset, bytes), ..pointer })
            }
            Value::Choice(Same(choice)) => {
                let (then, otherwise) = (self.offset_by(choice.then, bytes), self.offset_by(choice.otherwise, bytes));
                Value::Choice(Same(self.arena.alloc(Choice { then, otherwise, ..*choice })))
            }
            other => Value::Unknown(other.vary() | bytes.vary()),
        }
    }

    pub(super) fn touch(&mut self, operand: &Operand<'a>, kind: AccessKind, stored: Vary) {
        if matches!(operand.address(), Value::Pointer(_) | Value::Choice(_)) && !self.mode.is_quiet {
            self.cases(operand.address(), operand.loc, &mut |it, address| {
                if let Value::Pointer(pointer) = address {
                    it.access(pointer, operand, kind, stored);
                }
            });
        }
    }

    fn access(&mut self, pointer: Pointer<'a>, operand: &Operand<'a>, kind: AccessKind, stored: Vary) {
        let block = pointer.block.0;
        if kind.reads() && !matches!(operand.ty, Ty::Pointer(_)) {
            block.note_copied();
        }
        let is_unwritten = !block.is_written.get() && !self.depends_on_iteration();
        block.is_written.set(block.is_written.get() || kind.writes());
        if block.origin == Origin::Private {
            return;
        }
        if kind.writes()
            && block.accessor.is_some_and(|it| it.mode == Some(AccessMode::Read))
            && self.run.open_cases == 0
        {
            self.note_device(operand.loc, Device::WriteToReadOnly(block));
        }
        if self.mode.is_ghost {
            return;
        }
        let (site, is_certain) = (self.site(operand.loc), self.run.open_cases == 0);
        if !self.on_device() {
            return self.host_access(Extent { start: pointer, size: None }, kind, site, false);
        }
        // The flag that chose host memory may also keep it from this kernel.
        if !is_certain && self.run.open_doubts > 0 && block.origin.is_plain_host_memory() {
            return;
        }
        let (width, path) = (self.size_of(operand.ty), self.path);
        self.run.effects += u32::from(block.origin == Origin::Local);
        if let Some(kernel) = &mut self.kernel {
            let follows_exit = kernel.exits.iter().any(|(_, cause)| cause.test.decide(path) != Some(false));
            if is_certain && !kernel.geometry.local.is_empty() {
                kernel.trace.steps.push(Step::Access(kernel.accesses.len()));
            }
            // `p[0] = p[0] + 1` is an update too.
            let mut same_statement =
                kernel.accesses.iter().rev().take(16).take_while(|it| it.statement == self.frame.statement);
            let was_read = kind == AccessKind::Write
                && same_statement.any(|it| {
                    it.kind == AccessKind::Read && it.pointer == pointer && it.site.loc.first > site.loc.last
                });
            let (kind, is_unwritten) = if was_read { (AccessKind::Update, false) } else { (kind, is_unwritten) };
            kernel.accesses.push(Access {
                pointer,
                width,
                kind,
                site,
                statement: self.frame.statement,
                path,
                is_unwritten,
                is_certain,
                stored,
                stores_ticket: false,
                follows_exit,
            });
        }
    }

    /// A kernel subtracts two pointers, which means nothing if one is the host's and the other the device's.
    pub(super) fn note_distance(&mut self, one: Value<'a>, other: Value<'a>, loc: Loc) {
        let Some(launch) = self.kernel.as_ref().map(|kernel| kernel.number).filter(|_| self.is_live()) else { return };
        for (device, host) in [(one, other), (other, one)] {
            let Some(device) = device.pointer().map(|it| it.block.0) else { continue };
            self.cases(host, loc, &mut |it, host| {
                let Some(block) = host.pointer().map(|it| it.block.0).filter(|_| it.run.open_cases == 0) else {
                    return;
                };
                let is_foreign = match (block.origin, device.origin) {
                    (Origin::Unknown, Origin::Accessor) => {
                        block.buffer.get().is_some_and(|it| device.is_accessor_to(it))
                    }
                    (_, Origin::Usm(_) | Origin::Accessor) => block.is_taken_for_usm(),
                    _ => false,
                };
                if is_foreign {
                    it.facts.distances.push(Distance { site: it.site(loc), launch, block });
                }
            });
        }
    }

    /// A library function reads or writes from a pointer on.
    pub(super) fn access_through(&mut self, argument: &Operand<'a>, kind: AccessKind, loc: Loc) {
        let address = self.read(argument);
        if kind.writes() {
            self.forget_contents(address);
        }
        self.touch(&Operand::stored(Ty::Unknown, None, address, loc), kind, Vary::UNKNOWN);
    }

    /// `reaches_device` holds for a library that can use device memory.
    pub(super) fn host_access(&mut self, extent: Extent<'a>, kind: AccessKind, site: Site<'a>, reaches_device: bool) {
        let block = extent.start.block.0;
        if self.note_stale_use(block, site, false) {
            return;
        }
        let in_host_task = self.task.is_some();
        if let Some(uses) = &mut self.task {
            uses.push(Use { extent, kind: Some(kind), site, capture: None });
        }
        block.has_host_atomics.set(block.has_host_atomics.get() || kind.is_atomic());
        if kind.reads() {
            block.note_read_by(0);
        }
        let is_off_limits = matches!(block.origin, Origin::Usm(UsmKind::Device) | Origin::Accessor) && !reaches_device;
        let pending = (!in_host_task && !is_off_limits).then(|| self.pending_conflict(&extent, kind)).flatten();
        let pending = pending.filter(|pending| self.is_first_report(pending.command.site.key(), block));
        let owner = self.live_buffer_on(&extent).filter(|_| !in_host_task).map(|buffer| self.owner(buffer, kind));
        if pending.is_some() || owner.is_some() || is_off_limits && !self.follows_unseen_flag() {
            let (is_certain, statement) = (self.run.open_cases == 0, self.site(self.frame.statement));
            self.facts.host_accesses.push(HostAccess {
                site,
                block,
                kind,
                is_certain,
                is_off_limits,
                in_host_task,
                pending,
                owner,
                statement,
            });
        }
    }

    /// Whether the block may have been freed.
    pub(super) fn note_stale_use(&mut self, block: &'a Block<'a>, site: Site<'a>, is_release: bool) -> bool {
        let mut freed = None;
        let likelihood = self.store.get(block.state).likelihood(self.path, &mut |state| match state {
            Value::State(State::Over(at)) => {
                freed = Some(*at.0);
                true
            }
            _ => false,
        });
        let is_usm = matches!(block.origin, Origin::Usm(_) | Origin::Unknown);
        let Some(freed) = freed.filter(|_| likelihood != Likelihood::No && is_usm) else { return false };
        if self.is_live() && self.is_first_report(freed.key(), block) {
            let likelihood = if self.run.open_cases == 0 { likelihood } else { Likelihood::OnSomePaths };
            self.facts.stale_uses.push(StaleUse { site, block, freed, is_release, likelihood });
        }
        true
    }
}
