//! Calls of oneMKL, oneDPL, MPI and other libraries, which use memory on the project's behalf.

use super::escape::is_opaque;
use super::library::LibraryCall;
use super::{Machine, Operands};
use crate::sema::Ty;
use crate::sycl::api::{self, Class, Effect};
use crate::sycl::facts::Transfer;
use crate::sycl::model::*;

impl<'a> Machine<'a> {
    /// The USM form of a oneMKL routine is a command on its queue.
    pub(super) fn math_call(&mut self, full: &str, call: &LibraryCall<'a, '_>) -> Option<Operand<'a>> {
        let (first, arguments) = call.arguments.split_first()?;
        let routine = api::math_routine(full, Class::of(first.ty) == Class::Queue)?;
        let is_pointer = |it: &Operand| it.ty.pointee().is_some();
        let last = arguments.iter().rposition(is_pointer)?;
        // An engine, which follows the distribution, stands for its queue. A descriptor's queue is not known.
        let queue = self.queue_of(if call.name == "generate" { &arguments[0] } else { first });
        let command = self.open_command(queue, call.name_loc, call.loc);
        self.store.set(command.state, Value::State(State::Live));
        let mut may_have_later_pointer = false;
        for argument in &arguments[last + 1..] {
            may_have_later_pointer |= is_opaque(argument.ty) && matches!(self.peek(argument), Value::Unknown(_));
            self.depend_on(command, argument);
        }
        for (index, argument) in arguments.iter().enumerate() {
            let address = self.read(argument);
            if !is_pointer(argument) {
                if Class::of(argument.ty) == Class::Buffer || is_opaque(argument.ty) {
                    self.escape(address);
                }
                continue;
            }
            self.note_written(address);
            let Some(end) = self.transfer_end(argument, address).filter(|_| self.is_live()) else { continue };
            match end.pointer.block.0.origin {
                Origin::Usm(_) | Origin::Unknown => {
                    let is_output = index == last && !may_have_later_pointer;
                    let kind = if is_output { AccessKind::Write } else { AccessKind::Read };
                    let (extent, kind) =
                        (Extent { start: end.pointer, size: None }, routine.has_plain_arguments.then_some(kind));
                    self.add_uses(command, &[Use { extent, kind, site: end.site, capture: None }]);
                }
                // A scale factor may be passed by its address.
                Origin::Heap if !routine.takes_host_memory && !end.site.tokens()[0].is("&") => {
                    let transfer = Transfer::of_pointer(call.name, command.site, command.call, end);
                    self.facts.transfers.push(transfer);
                }
                _ => {}
            }
        }
        self.close_command(command);
        Some(self.event(command, call.loc))
    }

    /// Neither C nor the libraries around SYCL re-point a variable that holds an allocation.
    pub(super) fn pointers_by_value(&mut self, arguments: &[Operand<'a>]) -> Operands<'a> {
        let pass = |argument: &Operand<'a>| match self.peek(argument) {
            Value::Pointer(pointer)
                if matches!(argument.ty, Ty::Pointer(_)) && pointer.block.0.origin != Origin::Unknown =>
            {
                Operand::new(argument.ty, self.read(argument), argument.loc)
            }
            _ => *argument,
        };
        arguments.iter().map(pass).collect()
    }

    /// A call into a library around SYCL that no table describes. It may wait, but seldom takes memory over.
    pub(super) fn unlisted_call(&mut self, this: Option<&Operand<'a>>, call: &LibraryCall<'a, '_>) -> Operand<'a> {
        if self.on_device() {
            return self.opaque_call(None, this, call.arguments, call.loc);
        }
        let arguments = self.pointers_by_value(call.arguments);
        // An object may keep the pointer. A result other than an iterator may wrap it, and be freed in its place.
        let is_result_harmless = self.frame.discarded == call.loc || call.name.ends_with("_iterator");
        let only_borrows = this.is_none() && is_result_harmless && !api::may_keep_pointers(call.name);
        let lent = if only_borrows { &arguments[..] } else { &[] };
        self.lending(lent, |it| it.opaque_call(None, this, &arguments, call.loc))
    }

    /// A oneDPL algorithm with a device policy runs kernels on its ranges, and waits for them.
    pub(super) fn parallel_algorithm(&mut self, policy: &Operand<'a>, call: &LibraryCall<'a, '_>) -> Operand<'a> {
        let arguments = self.pointers_by_value(&call.arguments[1..]);
        arguments.iter().for_each(|argument| self.launch_if_callable(argument, call.name_loc));
        let result = self
            .lending(&arguments, |it| it.looked_into(|it| it.opaque_call(None, Some(policy), &arguments, call.loc)));
        self.complete(u128::MAX, None);
        result
    }

    /// Runs a call that may use the USM among some arguments, but neither frees nor keeps it.
    fn lending<T>(&mut self, arguments: &[Operand<'a>], call: impl FnOnce(&mut Self) -> T) -> T {
        let blocks = arguments.iter().filter_map(|argument| self.peek(argument).pointer()).map(|it| it.block.0);
        let lent: Vec<&Block> =
            blocks.filter(|it| matches!(it.origin, Origin::Usm(_)) && !it.has_escaped.get()).collect();
        let result = call(self);
        for block in lent {
            block.has_escaped.set(false);
            block.note_read_by(0);
        }
        result
    }

    /// A kernel's load or store by a library is an access, which matters most where no device can make it.
    pub(super) fn note_host_memory_moved(&mut self, name: &str, arguments: &[Operand<'a>]) {
        if !self.on_device() || !api::moves_data(name) {
            return;
        }
        for argument in arguments.iter().filter(|it| it.ty.pointee().is_some() || Class::of(it.ty) == Class::View) {
            if self.peek(argument).pointer().is_some_and(|it| it.block.0.origin == Origin::Heap) {
                self.access_through(argument, AccessKind::Read, argument.loc);
            }
        }
    }

    /// Programs exchange the edge of a block while a kernel works on the rest, which its extent does not show.
    fn may_be_halo(&mut self, start: Pointer<'a>, count: &Operand<'a>) -> bool {
        let (block, numbers) = (start.block.0, self.numbers);
        let bytes = self.peek(count).int().map(|count| numbers.multiply(count, self.size_of(block.element.get())));
        let is_whole = bytes.zip(block.size).is_some_and(|(bytes, size)| numbers.difference(bytes, size) == Int::ZERO);
        !is_whole && self.pending_users(block).iter().any(|user| user.command.kind.get() == CommandKind::Kernel)
    }

    pub(super) fn mpi_call(&mut self, call: &LibraryCall<'a, '_>) -> Operand<'a> {
        let (blocking, started) = (api::mpi_effects(call.name), api::mpi_request_effects(call.name));
        for (index, (argument, effect)) in call.arguments.iter().zip([blocking, started].concat()).enumerate() {
            let kind = match effect {
                Effect::Read => AccessKind::Read,
                Effect::Write => AccessKind::Write,
                Effect::None => continue,
            };
            let address = self.peek(argument);
            self.note_written(address);
            if address
                .pointer()
                .zip(call.arguments[index..].iter().find(|it| it.ty.scalar().is_some()))
                .is_some_and(|(start, count)| self.may_be_halo(start, count))
            {
                continue;
            }
            match address.pointer().filter(|it| it.block.0.origin == Origin::Usm(UsmKind::Device)) {
                Some(start) if self.is_live() => {
                    self.host_access(Extent { start, size: None }, kind, self.site(argument.loc), true)
                }
                None if !matches!(address, Value::Choice(_)) => self.access_through(argument, kind, argument.loc),
                _ => {}
            }
        }
        let is_kept = |it: &&Operand| it.ty.scalar().is_none();
        let rest: Vec<Operand> = call.arguments.iter().skip(blocking.len()).filter(is_kept).copied().collect();
        let rest = self.pointers_by_value(&rest);
        self.harmless_call(None, &rest, call.loc)
    }
}
