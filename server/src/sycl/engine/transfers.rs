//! Copies, fills and reductions: the commands that take pointers.

use super::Machine;
use super::library::LibraryCall;
use super::operators::element_type;
use crate::cpp::symbol;
use crate::sema::Ty;

use crate::sycl::api::{Class, last_name};
use crate::sycl::facts::{Transfer, TransferEnd};
use crate::sycl::model::*;

impl<'a> Machine<'a> {
    pub(super) fn transfer(&mut self, command: &'a Command<'a>, call: &LibraryCall<'a, '_>) {
        let (target, source, amount) = match (call.name, call.arguments) {
            ("memcpy", [target, source, amount, ..]) | ("copy", [source, target, amount, ..]) => {
                (target, Some(source), Some(amount))
            }
            ("copy", [source, target]) => (target, Some(source), None),
            ("memset" | "fill", [target, _, amount, ..]) | ("prefetch" | "mem_advise", [target, amount, ..]) => {
                (target, None, Some(amount))
            }
            ("fill" | "update_host", [target, ..]) => (target, None, None),
            _ => {
                self.opaque_call(None, None, call.arguments, call.loc);
                return;
            }
        };
        let writes = !matches!(call.name, "prefetch" | "mem_advise" | "update_host");
        command.kind.set(if source.is_some() {
            CommandKind::Copy
        } else if writes {
            CommandKind::Fill
        } else {
            CommandKind::Other
        });
        let (to, from) = (self.read(target), source.map_or(Value::UNKNOWN, |source| self.read(source)));
        let counts_elements = matches!(call.name, "copy" | "fill");
        let counted = match call.name {
            _ if !call.types.is_empty() => call.type_argument(0).bare(),
            "fill" => call.arguments.get(1).map_or(Ty::Unknown, |pattern| pattern.ty),
            _ => Some(element_type(target.ty, to))
                .filter(|ty| !ty.is_unknown())
                .or(source.map(|it| element_type(it.ty, from)))
                .unwrap_or_default(),
        };
        let unit = if counts_elements { self.size_of(counted) } else { Int::ONE };
        let amount = amount.map(|amount| (self.site(amount.loc), self.integer(amount)));
        let size = amount.map(|(_, amount)| self.numbers.multiply(amount, unit));
        if call.name == "update_host" {
            to.pointer().and_then(|it| it.block.0.accessor?.buffer).inspect(|buffer| buffer.is_untracked.set(true));
        }
        from.each(None, &mut |from| _ = from.pointer().inspect(|from| from.block.0.note_copied()));
        let copied = from.pointer().and_then(|from| from.block.0.variable).filter(|it| it.ty.scalar().is_none());
        self.cases(to, target.loc, &mut |it, to| {
            it.cases(from, target.loc, &mut |it, from| {
                let ends = [Some((target, to)), source.map(|source| (source, from))]
                    .map(|end| it.transfer_end(end?.0, end?.1));
                let can_run_on_host = command.call.loc == call.loc
                    && ends[0].is_some_and(|end| it.pending_users(end.pointer.block.0).is_empty());
                if it.is_live() {
                    let (site, is_certain) = (it.site(call.name_loc), it.run.open_cases == 0);
                    let [target, source] = ends;
                    let transfer = Transfer {
                        site,
                        call: it.site(call.loc),
                        target,
                        source,
                        amount,
                        unit,
                        counts_elements,
                        is_certain,
                        name: call.name,
                        can_run_on_host,
                    };
                    it.facts.transfers.push(transfer);
                }
            });
        });
        // One end may be certain while the other is a choice.
        let ends = [(Some(target), to, writes.then_some(AccessKind::Write)), (source, from, Some(AccessKind::Read))];
        for (argument, address, kind) in ends {
            let end = argument.and_then(|argument| self.transfer_end(argument, address));
            if let Some(end) = end.filter(|end| end.pointer.block.0.accessor.is_none() && self.run.open_cases == 0) {
                self.add_uses(
                    command,
                    &[Use { extent: Extent { start: end.pointer, size }, kind, site: end.site, capture: None }],
                );
            }
        }
        if writes {
            self.note_written(to);
        }
        // A struct of pointers that is uploaded still holds them.
        if let Some(copied) = copied {
            let copy = self.captured_copy(
                &Operand { place: Place::Stored { slot: copied.slot(), address: Value::Unset }, ..copied },
                false,
            );
            let value = self.peek(&copy);
            self.escape(value);
            if let Some(to) = to.pointer().filter(|to| to.block.0.variable.is_none()) {
                let slot = self.content_slot(to);
                self.store.set(slot, value);
            }
        }
    }

    pub(super) fn transfer_end(&mut self, argument: &Operand<'a>, address: Value<'a>) -> Option<TransferEnd<'a>> {
        let pointer = address.pointer().filter(|_| Class::of(argument.ty) != Class::Vector)?;
        let block = pointer.block.0;
        let element =
            Some(element_type(argument.ty, address)).filter(|ty| *ty != Ty::Void).unwrap_or(block.element.get());
        let (site, is_unwritten) = (self.site(argument.loc), !block.is_written.get() && !self.depends_on_iteration());
        if block.name.get().is_empty() && block.variable.is_some() {
            block.name.set(site.subject().as_str().into());
        }
        Some(TransferEnd { site, pointer, element, element_size: self.size_of(element), is_unwritten })
    }

    /// A command or a library may write from an address on.
    pub(super) fn note_written(&mut self, address: Value<'a>) {
        address.each(None, &mut |it| _ = it.pointer().inspect(|it| it.block.0.is_written.set(true)));
        self.forget_contents(address);
    }

    /// The result holds the address of the variable.
    pub(super) fn reduction(&mut self, call: &LibraryCall<'a, '_>) -> Operand<'a> {
        let (variable, rest) = (&call.arguments[0], &call.arguments[1..]);
        rest.iter().for_each(|argument| self.launch_if_callable(argument, call.name_loc));
        let (tags, has_unknown) = self.tags(&rest[rest.len() - 1..]);
        let starts_afresh =
            has_unknown && rest.len() > 1 || tags.iter().any(|tag| last_name(tag) == "initialize_to_identity");
        let address = self.read(variable);
        if let Value::Buffer(buffer) = address {
            let accessor = self.sema().external(symbol!("sycl::accessor"), &[]);
            self.construct_accessor(accessor, &call.arguments[..2], call.loc);
            buffer.0.is_written.set(true);
        }
        let target = self.transfer_end(variable, address).filter(|_| self.is_live());
        self.note_written(address);
        if let Some(target) = target {
            if target.is_unwritten && !starts_afresh {
                target.pointer.block.0.is_written.set(false);
                self.run.unset_reductions.push(self.facts.transfers.len());
            }
            let target = TransferEnd { is_unwritten: false, ..target };
            self.facts.transfers.push(Transfer::of_pointer(
                call.name,
                self.site(call.name_loc),
                self.site(call.loc),
                target,
            ));
        }
        Operand::new(self.sema().external(symbol!("sycl::(reduction)"), &[]), address, variable.loc)
    }

    /// A reduction reads its variable when its kernel is launched, and the variable may be set until then.
    pub(super) fn start_reductions(&mut self, arguments: &[Operand<'a>]) {
        for index in std::mem::take(&mut self.run.unset_reductions) {
            let Some(target) = self.facts.transfers.get(index).and_then(|it| it.target) else { continue };
            let is_started = arguments.iter().any(|it| {
                it.ty.library_name() == "sycl::(reduction)" && self.peek(it).pointer() == Some(target.pointer)
            });
            let is_unwritten = !target.pointer.block.0.is_written.replace(true) && is_started;
            self.facts.transfers[index].target = Some(TransferEnd { is_unwritten, ..target });
        }
    }
}
