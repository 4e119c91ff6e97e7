//! Allocating and releasing.

use std::cell::Cell;

use super::Machine;
use super::containers::usm_kind;
use super::library::LibraryCall;
use crate::cpp::ir::Loc;
use crate::cpp::symbol;
use crate::sema::{Same, Ty};
use crate::sycl::api::Class;
use crate::sycl::facts::{Release, Releaser};
use crate::sycl::model::*;

impl<'a> Machine<'a> {
    pub(super) fn usm_function(&mut self, full: &str, call: &LibraryCall<'a, '_>) -> Option<Operand<'a>> {
        let root = full.split_once("::").map_or("", |(root, _)| root);
        let (arguments, count) = (call.arguments, call.arguments.len());
        let kind = match (root, call.name.trim_end_matches("_annotated")) {
            ("sycl" | "", "free") if count == 2 => {
                return Some(self.release(&arguments[0], Releaser::Sycl, Some(&arguments[1]), call.loc));
            }
            ("syclcompat", "free") if count > 0 => {
                return Some(self.release(&arguments[0], Releaser::Sycl, arguments.get(1), call.loc));
            }
            ("sycl", "get_pointer_type") if count > 0 => return Some(self.pointer_kind(&arguments[0], call.loc)),
            ("sycl", "malloc_device" | "aligned_alloc_device") | ("dpct", "dpct_malloc") | ("syclcompat", "malloc") => {
                UsmKind::Device
            }
            ("sycl" | "syclcompat", "malloc_shared" | "aligned_alloc_shared") => UsmKind::Shared,
            ("sycl" | "syclcompat", "malloc_host" | "aligned_alloc_host") => UsmKind::Host,
            ("sycl" | "", "malloc" | "aligned_alloc") if count >= 3 => {
                let tags = self.tags(arguments).0;
                tags.iter()
                    .map(|tag| usm_kind(Ty::Tag(*tag)))
                    .find(|kind| *kind != UsmKind::Unknown)
                    .unwrap_or(UsmKind::Unknown)
            }
            _ => return None,
        };
        let position = usize::from(call.name.starts_with("aligned_"));
        if root == "dpct" && count > 2 || root == "sycl" && count < 2 + position {
            return None;
        }
        let amount = arguments.get(position)?;
        Some(self.allocate(kind, call.types.first().map(|ty| ty.bare()), amount, &arguments[position + 1..], call.loc))
    }

    /// An answer that we do not know may choose other memory, in ways that we cannot match up.
    fn pointer_kind(&mut self, pointer: &Operand<'a>, loc: Loc) -> Operand<'a> {
        let block = self.peek(pointer).pointer().map(|it| it.block.0).inspect(|it| it.is_kind_asked.set(true));
        let kind = match block.map(|block| block.origin) {
            Some(Origin::Usm(UsmKind::Device)) => symbol!("sycl::usm::alloc::device"),
            Some(Origin::Usm(UsmKind::Shared)) => symbol!("sycl::usm::alloc::shared"),
            Some(Origin::Usm(UsmKind::Host)) => symbol!("sycl::usm::alloc::host"),
            Some(origin) if origin.is_plain_host_memory() => symbol!("sycl::usm::alloc::unknown"),
            _ => {
                (self.facts.checks_memory_kinds, self.facts.asks_pointer_kinds) = (true, true);
                return Operand::unknown(loc);
            }
        };
        Operand::new(Ty::Unknown, Value::Tag(kind), loc)
    }

    /// `element` is absent for the untyped forms, which count bytes.
    pub(super) fn allocate(
        &mut self,
        kind: UsmKind,
        element: Option<Ty<'a>>,
        amount: &Operand<'a>,
        rest: &[Operand<'a>],
        loc: Loc,
    ) -> Operand<'a> {
        let count = self.integer(amount);
        let size = self.numbers.multiply(count, element.map_or(Int::ONE, |element| self.size_of(element)));
        let block = Block {
            size: Some(size),
            size_argument: Some((self.site(amount.loc), count, element.is_some())),
            context: rest.iter().find_map(|argument| self.context_of(argument)),
            queue_argument: rest
                .first()
                .filter(|first| Class::of(first.ty) == Class::Queue)
                .map(|first| self.site(first.loc)),
            state: self.store.add(Value::State(State::NotYet), Origin::Stack, Vary::empty()),
            is_written: Cell::new(false),
            ..self.block(Origin::Usm(kind), element.unwrap_or(Ty::Void), loc)
        };
        let block = &*self.arena.alloc(block);
        self.store.set(block.state, Value::State(State::Live));
        if self.is_live() {
            self.facts.allocations.push(block);
            self.run.effects += 1;
        }
        Operand::new(Ty::Pointer(self.arena.alloc(block.element.get())), Value::Pointer(block.start()), loc)
    }

    pub(super) fn context_of(&mut self, operand: &Operand<'a>) -> Option<Context<'a>> {
        match self.peek(operand) {
            Value::Queue(queue) => queue.0.context,
            Value::Context(context) => Some(context),
            _ => None,
        }
    }

    pub(super) fn release(
        &mut self,
        argument: &Operand<'a>,
        releaser: Releaser,
        queue: Option<&Operand<'a>>,
        loc: Loc,
    ) -> Operand<'a> {
        let address = self.read(argument);
        let context = queue.and_then(|queue| self.context_of(queue));
        if !self.is_live() || self.task.is_some() || self.on_device() {
            self.escape(address);
            return Operand::new(Ty::Void, Value::UNKNOWN, loc);
        }
        self.run.effects += u32::from(releaser == Releaser::Sycl);
        self.cases(address, loc, &mut |it, address| {
            let Some(pointer @ Pointer { block: Same(block), .. }) = address.pointer() else { return };
            if !it.is_live()
                || it.follows_unseen_flag() && (releaser == Releaser::Sycl) == block.origin.is_plain_host_memory()
            {
                return it.escape(address);
            }
            block.table.get().filter(|_| block.origin == Origin::Unknown).inspect(|table| table.lose_sight());
            let site = it.site(loc);
            if releaser == Releaser::Sycl && it.note_stale_use(block, site, true) {
                return;
            }
            let is_usm = matches!(block.origin, Origin::Usm(_));
            let pending = if releaser == Releaser::Sycl { it.pending_users(block).pop() } else { None };
            let is_foreign = context.zip(block.context).is_some_and(|(given, own)| given != own);
            if let Some(queue) = queue.filter(|_| is_foreign) {
                it.facts.foreign_uses.push((site, block, it.site(queue.loc)));
            }
            let (argument, statement, queue_argument) = (
                it.site(argument.loc),
                it.site(it.frame.statement),
                queue
                    .filter(|queue| {
                        pending.is_some_and(|pending| it.peek(queue) == Value::Queue(Same(pending.command.queue)))
                    })
                    .map(|queue| it.site(queue.loc)),
            );
            let is_certain = it.run.open_cases == 0;
            it.facts.releases.push(Release {
                site,
                argument,
                statement,
                releaser,
                pointer,
                is_certain,
                pending,
                queue_argument,
            });
            match releaser {
                Releaser::Sycl if pointer.offset == Int::ZERO => it.end_life(block.state, loc),
                Releaser::Free | Releaser::Delete if !is_usm => it.note_death(block, loc, false),
                _ => block.has_escaped.set(true),
            }
        });
        Operand::new(Ty::Void, Value::UNKNOWN, loc)
    }
}
