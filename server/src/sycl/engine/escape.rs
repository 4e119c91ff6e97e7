//! Unknown values, and what becomes of values that go where we cannot follow.

use std::cell::Cell;

use super::{Machine, Mode};
use crate::cpp::ir::{Loc, Type};
use crate::sema::{Callee, Same, Ty};
use crate::sycl::api::{Class, is_library};
use crate::sycl::model::*;

/// How far values inside values are followed.
const MAX_REACH: u32 = 6;

/// A type from a header that is not in view may be an alias of anything.
pub(super) fn is_opaque(ty: Ty) -> bool {
    ty.is_unknown() || matches!(ty, Ty::External(external) if !is_library(&external.name))
}

impl<'a> Machine<'a> {
    /// An unknown of a type. `origin` is where the variable itself lies.
    pub(super) fn unknown_value(&mut self, ty: Ty<'a>, vary: Vary, origin: Origin, loc: Loc) -> Value<'a> {
        let class = Class::of(ty);
        let origin = if self.on_device() && origin == Origin::Stack { Origin::Private } else { origin };
        let dimensions = |it: &mut Self| {
            let count = ty.argument(0).value().filter(|count| (1..=3).contains(count))?;
            Some(&*it.arena.alloc_slice_fill_with(count as usize, |_| it.numbers.fresh(vary)))
        };
        match ty {
            _ if ty.is_floating() => Value::Unknown(vary),
            _ if ty.scalar().is_some() => {
                let least = ty.scalar().filter(|scalar| scalar.is_unsigned()).map(|_| 0);
                Value::Int(self.numbers.atom(AtomKind::Opaque, vary, (least, (ty == Ty::BOOL).then_some(1))))
            }
            Ty::Pointer(Ty::Function) => Value::Unknown(vary),
            Ty::Pointer(element) => {
                let block = Block { vary, ..self.block(Origin::Unknown, *element, loc) };
                self.point_to(block)
            }
            Ty::Array(..) => self.array(ty, origin, loc),
            Ty::Class(_) => Value::Object(Same(self.arena.alloc(self.object(vary, true)))),
            Ty::Closure(_, closure) => Value::Closure(closure),
            _ => match class {
                Class::Array => self.array(ty, origin, loc),
                Class::Vector | Class::String => {
                    let storage = self.container(ty, None, vary, loc);
                    storage.pointer().inspect(|it| it.block.0.note_copied());
                    storage
                }
                Class::Queue => Value::Queue(Same(self.unknown_queue(Order::Unknown))),
                Class::Handler => {
                    let queue = self.unknown_queue(Order::Unknown);
                    Value::Handler(Same(self.open_command(queue, loc, loc)))
                }
                Class::Range | Class::Id if let Some(dimensions) = dimensions(self) => Value::Dimensions(dimensions),
                Class::NdRange if let Some((global, local)) = dimensions(self).zip(dimensions(self)) => {
                    Value::NdRange(self.arena.alloc([global, local]))
                }
                Class::Accessor | Class::LocalAccessor => self.unknown_accessor(ty, loc),
                _ if class.is_indexable() => {
                    let block = Block { vary, ..self.block(Origin::Unknown, ty.argument(0).bare(), loc) };
                    self.point_to(block)
                }
                _ => Value::Unknown(vary),
            },
        }
    }

    pub(super) fn object(&self, vary: Vary, is_outside: bool) -> Object<'a> {
        let (fields, is_destroyed) = (Cell::new(None), Cell::new(false));
        Object {
            fields,
            vary,
            is_outside: Cell::new(is_outside),
            is_from_host: !self.on_device(),
            is_constructed: !is_outside,
            is_destroyed,
        }
    }

    /// Visits a value and all that can be reached from it.
    pub(super) fn reach(&mut self, value: Value<'a>, depth: u32, visit: &mut dyn FnMut(&mut Self, Value<'a>)) {
        if matches!(value, Value::Int(_) | Value::Unknown(_) | Value::Unset)
            || depth >= MAX_REACH
            || self.is_exhausted()
        {
            return;
        }
        self.steps += 1;
        let mut inside: smallvec::SmallVec<[Place; 8]> = smallvec::SmallVec::new();
        match value {
            Value::Choice(Same(choice)) => {
                self.reach(choice.then, depth, visit);
                return self.reach(choice.otherwise, depth, visit);
            }
            Value::Pointer(Pointer { block: Same(block), .. }) => {
                inside.extend(block.variable.map(|variable| variable.place));
                inside.extend(
                    block.contents.get().iter().map(|it| Place::Stored { slot: Some(it.slot), address: Value::Unset }),
                );
            }
            Value::Object(object) => inside.extend(object.0.fields().map(|field| field.operand.place)),
            Value::List(elements) => inside.extend(elements.iter().map(|element| element.place)),
            Value::Closure(closure) => inside.extend(self.captured_operands(closure).iter().map(|it| it.place)),
            _ => {}
        }
        for place in inside {
            match place {
                Place::Temporary(inner) => self.reach(inner, depth + 1, visit),
                Place::Stored { slot: Some(slot), .. } => self.reach(self.store.get(slot), depth + 1, visit),
                Place::Stored { address, .. } => self.reach(address, depth + 1, visit),
            }
        }
        visit(self, value);
    }

    /// From here on it may be written, freed or waited for without our knowledge.
    pub(super) fn escape(&mut self, value: Value<'a>) {
        if self.mode.is_quiet {
            return;
        }
        self.reach(value, 0, &mut |it, value| match value {
            Value::Pointer(Pointer { block: Same(block), .. }) => {
                block.is_written.set(true);
                match &mut it.kernel {
                    // A kernel takes no ownership.
                    Some(kernel) if block.origin != Origin::Private => kernel.lost.push(block),
                    _ => block.lose_sight(),
                }
            }
            Value::Queue(queue) => queue.0.has_escaped.set(true),
            Value::Object(Same(object)) if !it.on_device() => {
                object.is_outside.set(true);
                object
                    .fields()
                    .filter(|field| !field.is_reference)
                    .filter_map(|field| field.operand.slot())
                    .for_each(|slot| it.store.info(slot).origin = Origin::Unknown);
            }
            Value::Buffer(Same(buffer)) => {
                buffer.is_written.set(true);
                buffer.is_untracked.set(true);
            }
            _ => {}
        });
    }

    /// Its value may have changed.
    pub(super) fn forget(&mut self, operand: &Operand<'a>) {
        let Some(slot) = operand.slot().filter(|_| !operand.is_const) else { return };
        let vary = if self.on_device() { Vary::UNKNOWN | Vary::ON_DEVICE } else { Vary::empty() };
        match self.store.get(slot) {
            Value::Object(object) => self.within_object(|it| {
                object.0.fields().filter(|field| !field.is_reference).for_each(|field| it.forget(&field.operand))
            }),
            Value::Queue(_) | Value::Handler(_) | Value::Buffer(_) | Value::Closure(_) => {}
            value if super::access::is_inline_array(operand.ty) || Class::of(operand.ty).is_accessor() => {
                self.forget_contents(value)
            }
            value => {
                self.escape(value);
                let value = if vary.is_empty() {
                    Value::Unset
                } else {
                    self.unknown_value(operand.ty, vary, Origin::Private, operand.loc)
                };
                self.store.info(slot).vary |= Vary::FORGOTTEN;
                self.store.set(slot, value);
            }
        }
    }

    /// What a pointer points to may have changed.
    pub(super) fn forget_contents(&mut self, address: Value<'a>) {
        let mut blocks: smallvec::SmallVec<[&Block; 2]> = smallvec::SmallVec::new();
        address.each(self.path, &mut |it| blocks.extend(it.pointer().map(|pointer| pointer.block.0)));
        for block in blocks.into_iter().filter(|_| !self.mode.is_quiet).collect::<smallvec::SmallVec<[_; 2]>>() {
            for content in block.contents.take() {
                if self.store.get(content.slot).int().is_some() {
                    self.store.set(content.slot, Value::Unset);
                }
            }
            block.variable.inspect(|variable| self.forget(variable));
        }
    }

    /// A call whose body we do not follow. `callee` is its declaration, where there is one.
    pub(super) fn opaque_call(
        &mut self,
        callee: Option<&Callee<'a>>,
        this: Option<&Operand<'a>>,
        arguments: &[Operand<'a>],
        loc: Loc,
    ) -> Operand<'a> {
        let mut may_wait_for_any = false;
        let vary = self.hand_over(callee, this, arguments, &mut |it, value| match value {
            Value::Queue(queue) => it.wait_for_queue(queue.0, None),
            Value::Event(command) => it.complete(command.0.closure(), None),
            Value::Buffer(_) => may_wait_for_any = true,
            Value::Handler(Same(command)) => command.after.set(u128::MAX),
            _ => {}
        });
        let holds_unknown = |it: &mut Self, operand: &Operand<'a>| {
            operand.ty.scalar().is_none()
                && matches!(it.peek(operand), Value::Unknown(_))
                && Class::of(operand.ty) == Class::Event
        };
        may_wait_for_any |= arguments.iter().any(|argument| holds_unknown(self, argument));
        if self.on_device() {
            if self.may_synchronize(this, arguments, loc) {
                self.note_meeting(Meeting::Group);
            }
        } else if !self.mode.is_quiet {
            self.complete_where(&mut |command| may_wait_for_any || command.queue.has_escaped.get());
            self.run.globals.values().copied().collect::<Vec<_>>().iter().for_each(|global| self.forget(global));
        }
        let ty = callee.map_or(Ty::Unknown, |callee| self.sema().resolve(&callee.function.result, &callee.scope));
        self.unknown_result(ty, vary, loc)
    }

    /// Unseen device code may hold a barrier, unless it only makes one value from others.
    fn may_synchronize(&mut self, this: Option<&Operand<'a>>, arguments: &[Operand<'a>], loc: Loc) -> bool {
        const COLLECTIVE: [&str; 6] = ["sync", "barrier", "group", "block", "reduce", "scan"];
        let name = self.scope.code.slice(loc).iter().take_while(|token| !token.is("("));
        let is_collective =
            name.map(|it| it.as_str().to_lowercase()).any(|it| COLLECTIVE.iter().any(|word| it.contains(word)));
        let is_plain = |operand: &Operand<'a>| {
            !Class::of(operand.ty).is_work_item_handle()
                && match self.peek(operand) {
                    Value::Pointer(pointer) => pointer.block.0.origin != Origin::Local,
                    value => matches!(value, Value::Int(_) | Value::Real | Value::Unknown(_)),
                }
        };
        is_collective
            || arguments.is_empty()
            || !arguments.iter().chain(this).all(is_plain)
            || self.frame.discarded == loc
    }

    pub(super) fn unknown_result(&mut self, ty: Ty<'a>, given: Vary, loc: Loc) -> Operand<'a> {
        let vary = match self.on_device() {
            true if given.is_uniform() => Vary::UNSURE | Vary::ON_DEVICE,
            true => Vary::UNKNOWN | Vary::ON_DEVICE,
            false => given & Vary::ITERATION,
        };
        Operand::new(ty, self.unknown_value(ty, vary, Origin::Unknown, loc), loc)
    }

    /// Gives arguments to unknown code, and tells what they vary with. `given` sees each value that it can reach.
    pub(super) fn hand_over(
        &mut self,
        callee: Option<&Callee<'a>>,
        this: Option<&Operand<'a>>,
        arguments: &[Operand<'a>],
        given: &mut dyn FnMut(&mut Self, Value<'a>),
    ) -> Vary {
        let mut vary = Vary::empty();
        let parameters = callee.map(|callee| &callee.function.parameters[..]).unwrap_or_default();
        let can_submit = |it: &Operand| matches!(Class::of(it.ty), Class::Queue | Class::Handler);
        let may_launch = self.run.open_groups > 0 || arguments.iter().chain(this).any(can_submit);
        let written =
            arguments.iter().enumerate().map(|(index, it)| (it, parameters.get(index).map(|parameter| &parameter.ty)));
        for (argument, parameter) in written.chain(this.map(|this| (this, None))) {
            let is_copied = parameter.is_some_and(|ty| !ty.is_reference() || ty.is_const());
            let value =
                if is_copied && argument.ty.scalar().is_some() { self.read(argument) } else { self.peek(argument) };
            vary |= if Class::of(argument.ty).is_work_item_handle() { Vary::ITEM } else { value.vary() };
            if self.mode.is_quiet {
                continue;
            }
            self.run_given_callable(argument, value, may_launch);
            self.reach(value, 0, given);
            self.escape(value);
            if !matches!(parameter.map(Type::bare), Some(Type::Pointer(pointee)) if pointee.is_const()) {
                self.forget_contents(value);
            }
            if !is_copied {
                self.escape(argument.address());
                // Unknown code is seldom given a number to change, and sizes are worth keeping.
                let keeps =
                    parameter.is_none() && !self.on_device() && value.int().is_some_and(|int| int.value().is_none());
                if !keeps {
                    self.forget(argument);
                }
            }
        }
        vary
    }

    /// Hands arguments to code that was looked into already, so their callables need no second look.
    pub(super) fn looked_into<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.with_mode(Mode { skips_callables: true, ..self.mode }, work)
    }

    /// Unknown code may run what it is given: as a kernel if only a kernel could, else on this side.
    /// Where that code `may_launch` it, a use of device memory is no fault.
    fn run_given_callable(&mut self, callable: &Operand<'a>, value: Value<'a>, may_launch: bool) {
        if self.mode.skips_callables {
            return;
        }
        if !self.on_device() && self.takes_work_item(callable) {
            return self.launch_unknown(callable, callable.loc);
        }
        let Value::Closure(closure) = value else { return };
        if self.on_device() {
            self.perhaps(callable.loc, &mut |it| it.run_with_unknown_arguments(closure, callable.loc));
        } else {
            let first_access = self.facts.host_accesses.len();
            self.aside(self.mode, |it| {
                // It may run at any later time.
                it.complete(u128::MAX, None);
                it.run_with_unknown_arguments(closure, callable.loc);
            });
            if may_launch {
                self.facts.host_accesses.extract_if(first_access.., |it| it.is_off_limits).for_each(drop);
            }
            self.captured_operands(closure).iter().for_each(|captured| self.forget(captured));
        }
    }

    /// After a `goto`, damage or a spent budget, nothing follows from what we did not see.
    pub(super) fn lose_track(&mut self) {
        if let Some(kernel) = &mut self.kernel {
            kernel.is_complete = false;
            self.note_meeting(Meeting::Group);
        } else if !self.mode.is_quiet {
            self.complete(u128::MAX, None);
            for block in self.facts.allocations.iter().rev().take(256) {
                block.has_escaped.set(true);
                block.is_written.set(true);
            }
        }
    }
}
