//! Commands, the order between them, and which are still pending.

use std::cell::Cell;

use rustc_hash::FxHashSet;

use super::Machine;
use super::library::LibraryCall;
use crate::cpp::ir::{CaptureMode, Loc};
use crate::sema::Same;
use crate::sycl::facts::{Deadlock, Pending};
use crate::sycl::model::*;

/// Blocks that are followed for one command.
const MAX_USES: usize = 64;
/// Conditions on which the states of several commands, taken together, may hang.
const MAX_JOINT_DEPTH: u8 = 8;

impl<'a> Machine<'a> {
    pub(super) fn recent_commands(&self) -> impl Iterator<Item = &'a Command<'a>> + use<'a, '_> {
        self.run.commands.iter().rev().take(Command::WINDOW).copied()
    }

    pub(super) fn open_command(&mut self, queue: &'a Queue<'a>, name: Loc, call: Loc) -> &'a Command<'a> {
        let earlier = if queue.order.get() == Order::OutOfOrder { 0 } else { self.commands_on(queue) };
        let command = &*self.arena.alloc(Command {
            number: self.run.commands.len() as u32,
            site: self.site(name),
            call: self.site(call),
            is_discarded: self.frame.discarded == call,
            queue,
            kind: Cell::new(CommandKind::Other),
            state: self.store.add(Value::State(State::NotYet), Origin::Stack, Vary::empty()),
            action: self.store.add(Value::State(State::NotYet), Origin::Stack, Vary::empty()),
            uses: Cell::new(&[]),
            accessors: Cell::new(&[]),
            after: Cell::new(earlier | queue.barrier.get()),
        });
        if self.is_live() {
            self.run.commands.push(command);
            self.run.effects += 1;
        }
        command
    }

    /// The commands that may be on a queue, with all that they follow.
    pub(super) fn commands_on(&self, queue: &'a Queue<'a>) -> u128 {
        let may_be_same = |other: &'a Queue<'a>| {
            std::ptr::eq(queue, other) || queue.construction.is_none() || other.construction.is_none()
        };
        self.recent_commands().filter(|it| may_be_same(it.queue)).fold(0, |union, it| union | it.closure())
    }

    pub(super) fn action(&mut self, command: &'a Command<'a>, call: &LibraryCall<'a, '_>) {
        if self.is_live() {
            let mut first = None;
            let likelihood = self.store.get(command.action).likelihood(self.path, &mut |action| {
                first = if let Value::State(State::Over(site)) = action { Some(*site.0) } else { first };
                matches!(action, Value::State(State::Over(_)))
            });
            if let Some(first) = first.filter(|_| likelihood == Likelihood::Always) {
                self.facts.second_actions.push(self.site(call.name_loc).parted_from(first));
            }
            self.end_life(command.action, call.name_loc);
            self.store.set(command.state, Value::State(State::Live));
            self.run.effects += 1;
        }
        self.start_reductions(call.arguments);
        match call.name {
            "parallel_for" | "single_task" | "parallel_for_work_group" => {
                self.launch(command, call);
                self.mark_garbage(command);
            }
            "host_task" => {
                call.arguments.first().into_iter().for_each(|task| self.host_task(command, task, call.name_loc))
            }
            _ => self.transfer(command, call),
        }
    }

    /// Marks what a kernel wrote, if it read memory that nothing had written.
    fn mark_garbage(&self, command: &'a Command<'a>) {
        let launch = self.facts.launches.last().filter(|it| it.command.map(Same) == Some(Same(command)));
        let accesses = launch.map_or(&[][..], |launch| &launch.accesses);
        if accesses.iter().any(|it| it.is_unwritten && it.kind.reads()) {
            let written = accesses.iter().filter(|it| it.kind.writes()).map(|it| &it.pointer.block.0.garbage);
            written.filter(|it| it.get() == Garbage::None).for_each(|it| it.set(Garbage::From(command.site.key())));
        }
    }

    pub(super) fn add_uses(&mut self, command: &'a Command<'a>, uses: &[Use<'a>]) {
        let (mut all, mut uses) = (command.uses.get().to_vec(), uses.to_vec());
        if uses.len() > MAX_USES {
            // One read and one write of each block come before further offsets.
            let mut seen = FxHashSet::default();
            let (first, further): (Vec<Use>, Vec<Use>) =
                uses.iter().partition(|it| seen.insert((it.extent.start.block, it.kind.map(AccessKind::writes))));
            uses = [first, further].concat();
        }
        for usage in &uses {
            let block = usage.extent.start.block.0;
            let is_known = all.iter().any(|it| {
                it.extent.start == usage.extent.start
                    && it.kind == usage.kind
                    && it.capture.is_some() == usage.capture.is_some()
            });
            if is_known || all.len() >= MAX_USES || !self.is_live() {
                continue;
            }
            block.is_in_use.set(true);
            let overwrites = matches!(command.kind.get(), CommandKind::Copy | CommandKind::Fill)
                && usage.kind == Some(AccessKind::Write);
            match block.garbage.get() {
                Garbage::From(_) if overwrites => block.garbage.set(Garbage::None),
                _ if usage.kind.is_none_or(AccessKind::reads) => block.note_read_by(command.site.key()),
                _ => {}
            }
            if !self.note_stale_use(block, usage.site, false) {
                all.push(*usage);
            }
            let is_foreign = command.kind.get() != CommandKind::HostTask
                && command.queue.context.zip(block.context).is_some_and(|(one, other)| one != other);
            if is_foreign && self.is_first_report(command.site.key() + 1, block) {
                self.facts.foreign_uses.push((usage.site, block, command.queue.construction.unwrap_or(command.site)));
            }
        }
        command.uses.set(self.keep(&all));
    }

    fn host_task(&mut self, command: &'a Command<'a>, task: &Operand<'a>, loc: Loc) {
        command.kind.set(CommandKind::HostTask);
        let mut uses = Vec::new();
        if let Value::Closure(closure) = self.peek(task) {
            let closure = self.closures[closure as usize];
            for capture in closure.captures {
                // A reference parameter stands for the caller's object, which may live on.
                let address = if capture.mode == CaptureMode::Reference {
                    self.address_of(&capture.operand)
                } else {
                    self.peek(&capture.operand)
                };
                let Some(start) = address.pointer().filter(|it| it.block.0.origin == Origin::Stack) else { continue };
                let site = Site { code: closure.scope.code, loc: capture.loc, call: self.call };
                uses.push(Use {
                    extent: Extent { start, size: None },
                    kind: None,
                    site,
                    capture: Some((closure.lambda, capture.name)),
                });
            }
        }
        let (outer, groups) = (self.task.replace(uses), std::mem::take(&mut self.run.open_groups));
        self.call_value(task, &[], &[Operand::new(crate::sema::Ty::UnknownPack, Value::UNKNOWN, loc)], loc);
        (self.is_dead, self.run.open_groups) = (false, groups);
        let uses = std::mem::replace(&mut self.task, outer).unwrap_or_default();
        self.add_uses(command, &uses);
    }

    fn likelihood_pending(&self, command: &Command<'a>) -> Likelihood {
        self.likelihood_live(self.store.get(command.state))
    }

    pub(super) fn likelihood_live(&self, state: Value<'a>) -> Likelihood {
        state.likelihood(self.path, &mut |state| state == Value::State(State::Live))
    }

    /// Each use of a block that passes a test, by a command that may not be done, the earliest first.
    fn pending_uses(&self, block: &'a Block<'a>, matters: &dyn Fn(&Command<'a>, &Use<'a>) -> bool) -> Vec<Pending<'a>> {
        let (mut found, mut doubtful) = (Vec::new(), Vec::new());
        for command in self.recent_commands().take_while(|_| block.is_in_use.get()) {
            let state = self.store.get(command.state).on(self.path);
            let uses = if state == Value::State(State::NotYet) { &[] } else { command.uses.get() };
            for &usage in uses.iter().rev().filter(|it| it.extent.start.block == Same(block) && matters(command, it)) {
                let pending = Pending { command, usage, likelihood: self.likelihood_live(state) };
                if pending.likelihood == Likelihood::No { doubtful.push(pending) } else { found.push(pending) }
            }
        }
        if found.is_empty() {
            found.extend(self.one_of(doubtful));
        }
        found.reverse();
        found
    }

    /// Each arm of a branch that we failed to follow may leave a command of its own pending.
    fn one_of(&self, mut doubtful: Vec<Pending<'a>>) -> Option<Pending<'a>> {
        doubtful.dedup_by_key(|pending| pending.command.number);
        let states = doubtful.iter().map(|it| self.store.get(it.command.state).on(self.path));
        let mut depth = 0;
        let is_cheap = |state: &Value| {
            depth += if let Value::Choice(choice) = state { choice.0.depth } else { 1 };
            depth <= MAX_JOINT_DEPTH
        };
        doubtful.get(1)?;
        let any = states.take_while(is_cheap).reduce(|rest, state| self.live_or(state, rest))?;
        let likelihood = self.likelihood_live(any);
        (likelihood != Likelihood::No).then_some(Pending { likelihood, ..doubtful[0] })
    }

    /// A state where it is live, and another value where it is not.
    fn live_or(&self, state: Value<'a>, other: Value<'a>) -> Value<'a> {
        match state {
            Value::Choice(Same(choice)) => {
                let (then, otherwise) = (self.live_or(choice.then, other), self.live_or(choice.otherwise, other));
                Value::Choice(Same(self.arena.alloc(Choice { then, otherwise, ..*choice })))
            }
            Value::State(State::Live) => state,
            _ => other,
        }
    }

    pub(super) fn pending_users(&self, block: &'a Block<'a>) -> Vec<Pending<'a>> {
        let mut users = self.pending_uses(block, &|_, _| true);
        users.sort_by_key(|pending| (pending.command.number, pending.usage.capture.is_none()));
        users.dedup_by_key(|pending| pending.command.number);
        users
    }

    /// The latest pending command that a host access races with.
    pub(super) fn pending_conflict(&self, extent: &Extent<'a>, kind: AccessKind) -> Option<Pending<'a>> {
        let conflicts = |_: &Command<'a>, usage: &Use<'a>| {
            usage.kind.is_some_and(|other| conflict(kind, other))
                && usage.extent.overlaps(extent, self.numbers, self.path)
        };
        self.pending_uses(extent.start.block.0, &conflicts).pop()
    }

    /// Once a command group is whole, finds an earlier command that nothing orders it after.
    pub(super) fn close_command(&mut self, command: &'a Command<'a>) {
        self.note_changed_buffers(command);
        if !self.is_live() || command.queue.construction.is_none() || command.queue.order.get() == Order::Unknown {
            return;
        }
        for &usage in command.uses.get() {
            let is_unordered = |earlier: &Command<'a>, its: &Use<'a>| {
                earlier.number < command.number
                    && command.after.get() & earlier.bit() == 0
                    && earlier.queue.construction.is_some()
                    && usage.kind.zip(its.kind).is_some_and(|(one, other)| conflict(one, other))
                    && usage.extent.overlaps(&its.extent, self.numbers, self.path)
            };
            if let Some(earlier) = self.pending_uses(usage.extent.start.block.0, &is_unordered).pop() {
                return self
                    .facts
                    .unordered
                    .push((Pending { command, usage, likelihood: Likelihood::Always }, earlier));
            }
        }
    }

    pub(super) fn wait_for_queue(&mut self, queue: &'a Queue<'a>, blocking: Option<Loc>) {
        self.complete(self.commands_on(queue), blocking.filter(|_| queue.construction.is_some()));
    }

    /// `blocking` is the call, when the host is known to block on exactly these commands.
    pub(super) fn complete(&mut self, commands: u128, blocking: Option<Loc>) {
        if let Some(loc) =
            blocking.filter(|_| self.is_live() && !self.run.host_accessors.is_empty() && self.task.is_none())
        {
            self.note_deadlock(commands, loc);
        }
        self.complete_where(&mut |command| commands & command.bit() != 0);
    }

    pub(super) fn complete_where(&mut self, is_done: &mut dyn FnMut(&Command<'a>) -> bool) {
        for index in self.run.commands.len().saturating_sub(Command::WINDOW)..self.run.commands.len() {
            let command = self.run.commands[index];
            if self.store.get(command.state) != Value::State(State::NotYet) && is_done(command) {
                self.store.set(command.state, Value::State(State::NotYet));
            }
        }
    }

    fn note_deadlock(&mut self, commands: u128, loc: Loc) {
        let waited: Vec<&Command> = self.recent_commands().filter(|command| commands & command.bit() != 0).collect();
        for &accessor in self.run.host_accessors.iter().rev().take(Command::WINDOW) {
            let alive = self.likelihood_live(self.store.get(accessor.state));
            let is_held_back = |command: &&&Command<'a>| {
                command.accessors.get().iter().any(|other| {
                    other.conflicts_with(accessor) && (other.is_known_writer() || accessor.is_known_writer())
                }) && self.likelihood_pending(command) != Likelihood::No
            };
            if let Some(command) = waited.iter().rfind(is_held_back).filter(|_| alive != Likelihood::No) {
                let likelihood = alive.min(self.likelihood_pending(command));
                return self.facts.deadlocks.push(Deadlock { site: self.site(loc), accessor, command, likelihood });
            }
        }
    }

    /// The commands whose accessors conflict with one, with all that they follow.
    pub(super) fn commands_before(&self, accessor: &'a Block<'a>) -> u128 {
        let may_conflict = |other: &&'a Block<'a>| {
            let is_unknown =
                |block: &Block| block.origin != Origin::Local && block.accessor.is_none_or(|it| it.buffer.is_none());
            other.conflicts_with(accessor) || is_unknown(accessor) || is_unknown(other)
        };
        self.recent_commands()
            .filter(|it| it.accessors.get().iter().any(may_conflict))
            .fold(0, |union, it| union | it.closure())
    }
}

fn conflict(one: AccessKind, other: AccessKind) -> bool {
    (one.writes() || other.writes()) && !(one.is_atomic() && other.is_atomic())
}
