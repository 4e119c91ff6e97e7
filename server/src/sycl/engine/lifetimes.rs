//! The end of a variable's life.

use super::Machine;
use super::access::is_inline_array;
use crate::cpp::ir::{Loc, Specifiers};
use crate::cpp::symbol;
use crate::sema::{Same, Ty};
use crate::sycl::api::Class;
use crate::sycl::facts::Death;
use crate::sycl::model::*;

impl<'a> Machine<'a> {
    /// A buffer or a host accessor starts to count once something holds it; a temporary is gone at once.
    pub(super) fn adopt(&mut self, value: Value<'a>) {
        self.hold(value, false);
    }

    /// A host accessor that a function returns is a temporary again, until its caller keeps it.
    pub(super) fn adopt_result(&mut self, value: Value<'a>) {
        self.hold(value, true);
    }

    fn hold(&mut self, value: Value<'a>, is_result: bool) {
        let (state, from, to) = match value {
            Value::Buffer(buffer) => (buffer.0.state, State::NotYet, State::Live),
            Value::Pointer(Pointer { block: Same(block), .. }) if block.origin == Origin::HostAccessor => {
                if is_result {
                    (block.state, State::Live, State::NotYet)
                } else {
                    (block.state, State::NotYet, State::Live)
                }
            }
            Value::Object(object) if object.0.is_constructed => {
                let held =
                    object.0.fields().filter(|field| !field.is_reference).filter_map(|field| field.operand.slot());
                return self.within_object(|it| held.for_each(|slot| it.hold(it.store.get(slot), is_result)));
            }
            _ => return,
        };
        if self.store.get(state) == Value::State(from) {
            self.store.set(state, Value::State(to));
        }
    }

    /// Destroys the locals from an index on, latest first. They stay listed, for other paths to destroy.
    pub(super) fn destroy_locals(&mut self, first: usize, end: Loc) {
        if self.mode.is_quiet {
            return;
        }
        for index in (first..self.owned.len()).rev() {
            let local = self.locals[self.owned[index] as usize];
            self.destroy(&local.operand, Loc::at(end.last), local.name);
        }
    }

    pub(super) fn destroy(&mut self, operand: &Operand<'a>, loc: Loc, name: crate::cpp::Symbol) {
        let Some(slot) = operand.slot() else { return };
        let value = self.store.get(slot).on(self.path);
        let class = Class::of(operand.ty);
        match value {
            Value::Object(Same(object)) if object.is_constructed => self.destroy_object(operand, object, loc),
            Value::Buffer(buffer) => self.end_buffer(buffer.0, loc),
            Value::Pointer(Pointer { block: Same(block), .. }) => match class {
                Class::HostAccessor => self.end_life(block.state, loc),
                Class::SmartPointer => self.release_managed(block, loc, true),
                Class::Vector | Class::String => self.note_death(block, loc, true),
                _ if is_inline_array(operand.ty) => self.note_death(block, loc, true),
                _ => {}
            },
            _ => {}
        }
        if let Some(home) = self.store.info(slot).home {
            home.name.set(name);
            self.note_death(home, loc, true);
        }
    }

    fn destroy_object(&mut self, operand: &Operand<'a>, object: &'a Object<'a>, loc: Loc) {
        object.is_destroyed.set(true);
        let Some(class) = operand.ty.instance() else { return };
        for destructor in self.sema().inherited(class, symbol!("~")).filter(|it| !it.decl.is(Specifiers::DEFAULTED)) {
            let overloads = self.sema().overloads(&[destructor], &[], &[]);
            self.invoke(overloads, Some(*operand), &[], loc, loc);
        }
        self.within_object(|it| {
            object
                .fields()
                .filter(|field| !field.is_reference)
                .for_each(|field| it.destroy(&field.operand, loc, field.name))
        });
    }

    /// The last smart pointer to a block lets go of it.
    pub(super) fn release_managed(&mut self, block: &'a Block<'a>, loc: Loc, is_scope_end: bool) {
        if let Some(deleter) = block.deleter.get() {
            // Another owner may outlive this one, so only the deleter's waits count.
            let pointer =
                Operand::new(Ty::Pointer(self.arena.alloc(block.element.get())), Value::Pointer(block.start()), loc);
            self.with_mode(super::Mode { is_ghost: true, ..self.mode }, |it| {
                it.call_value(&deleter, &[], &[pointer], loc)
            });
        }
        if block.is_managed && !block.has_escaped.get() {
            block.variable.inspect(|pointee| self.destroy(pointee, loc, block.name.get()));
            self.note_death(block, loc, is_scope_end);
        }
    }

    pub(super) fn end_life(&mut self, state: Slot, loc: Loc) {
        self.store.set(state, Value::State(State::Over(Same(self.arena.alloc(self.site(loc))))));
    }

    pub(super) fn note_death(&mut self, block: &'a Block<'a>, loc: Loc, is_scope_end: bool) {
        if !self.is_live() || self.on_device() || self.task.is_some() || block.origin == Origin::Unknown {
            return;
        }
        let buffer = block.buffer.get().filter(|buffer| self.is_alive(buffer));
        let is_in_command_group = self.run.open_groups > 0;
        let site = self.site(loc);
        for pending in self.pending_users(block) {
            if self.is_first_report(pending.command.site.key(), block) {
                self.facts.deaths.push(Death {
                    site,
                    block,
                    is_scope_end,
                    is_in_command_group,
                    pending: Some(pending),
                    buffer: None,
                });
            }
        }
        if let Some(owner) = buffer {
            self.release_host_data(owner);
            self.facts.deaths.push(Death { site, block, is_scope_end, is_in_command_group, pending: None, buffer });
        }
    }
}
