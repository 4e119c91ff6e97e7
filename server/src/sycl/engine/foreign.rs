//! Calls of oneMKL and MPI, which use memory on the project's behalf and wait for no queue.

use super::tables as api;
use crate::sycl::api::{Class, Effect};
use crate::sycl::engine::Machine;
use crate::sycl::engine::escape::is_opaque;
use crate::sycl::engine::library::LibraryCall;
use crate::sycl::facts::Transfer;
use crate::sycl::model::*;

impl<'a> Machine<'a> {
    /// The USM form of a oneMKL routine is a command on its queue.
    pub(in crate::sycl::engine) fn math_call(&mut self, full: &str, call: &LibraryCall<'a, '_>) -> Option<Operand<'a>> {
        let routine = api::math_routine(full)?;
        let (first, arguments) = call.arguments.split_first()?;
        let is_pointer = |it: &Operand| it.ty.pointee().is_some();
        let last = arguments.iter().rposition(is_pointer)?;
        // An engine or a descriptor stands for a queue that we do not know.
        let queue = self.queue_of(first);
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
                // Not the stack: a scale factor may be passed by its address.
                Origin::Heap if !routine.takes_host_memory => {
                    let transfer = Transfer::of_pointer(call.name, command.site, command.call, end);
                    self.facts.transfers.push(transfer);
                }
                _ => {}
            }
        }
        self.close_command(command);
        Some(self.event(command, call.loc))
    }

    pub(in crate::sycl::engine) fn mpi_call(&mut self, call: &LibraryCall<'a, '_>) -> Operand<'a> {
        let (blocking, started) = (api::mpi_effects(call.name), api::mpi_request_effects(call.name));
        for (argument, effect) in call.arguments.iter().zip([blocking, started].concat()) {
            let kind = match effect {
                Effect::Read => AccessKind::Read,
                Effect::Write => AccessKind::Write,
                Effect::None => continue,
            };
            let address = self.peek(argument);
            self.note_written(address);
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
