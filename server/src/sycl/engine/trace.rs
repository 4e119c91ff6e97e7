//! Records the trace of a kernel, which the search for races replays.

use super::Machine;
use crate::sycl::model::*;

/// A loop whose passes are being recorded.
pub(super) struct OpenLoop<'a> {
    repetition: Repetition<'a>,
    first_step: usize,
    /// The variables that were given the value of an arbitrary iteration: that value, and the first one.
    variables: Vec<(Slot, Int<'a>, Int<'a>)>,
}

impl<'a> OpenLoop<'a> {
    /// What a variable holds when the loop's condition is tested.
    pub fn value_at_test(&self, slot: Slot) -> Option<Int<'a>> {
        self.variables.iter().find(|variable| variable.0 == slot).map(|variable| variable.1)
    }
}

impl<'a> Machine<'a> {
    fn trace(&mut self) -> Option<&mut Trace<'a>> {
        let is_live = self.is_live();
        self.kernel.as_mut().filter(|kernel| is_live && !kernel.geometry.local.is_empty()).map(|it| &mut it.trace)
    }

    pub(super) fn note_step(&mut self, step: Step<'a>) {
        if let Some(trace) = self.trace() {
            trace.steps.push(step);
        }
    }

    /// A meeting counts even where this path does not run it, since another launch may.
    pub(super) fn note_meeting(&mut self, meeting: Meeting) {
        if let Some(steps) = self.kernel.as_mut().filter(|_| !self.mode.is_quiet).map(|it| &mut it.trace.steps) {
            steps.push(Step::Meet(meeting));
        }
    }

    pub(super) fn note_barrier(&mut self) {
        let path = self.path;
        if let Some(trace) = self.trace() {
            trace.barriers.push(path);
        }
    }

    /// Says what a fresh unknown stands for, and gives it back.
    pub(super) fn defined(&mut self, fresh: Int<'a>, definition: Definition<'a>) -> Int<'a> {
        if let Some((trace, atom)) = self.trace().zip(fresh.lone()) {
            trace.definitions.push((atom, definition));
        }
        fresh
    }

    pub(super) fn next_step(&self) -> usize {
        self.kernel.as_ref().map_or(0, |kernel| kernel.trace.steps.len())
    }

    /// Wraps the steps of a call, if there is a `return` among them.
    pub(super) fn close_function_steps(&mut self, first: usize) {
        fn returns(step: &Step) -> bool {
            match step {
                Step::Loop(repetition) => repetition.passes.iter().flatten().any(returns),
                Step::Detour(steps) => steps.iter().any(returns),
                _ => matches!(step, Step::Leave(Leaving::Function, _)),
            }
        }
        self.wrap_steps(first, returns, Step::Function);
    }

    /// Wraps the steps of a branch that has left its function or its iteration.
    pub(super) fn close_dead_branch_steps(&mut self, first: usize) {
        self.wrap_steps(first, Step::has_barrier, Step::Detour);
    }

    fn wrap_steps(&mut self, first: usize, needs_it: fn(&Step<'a>) -> bool, wrap: fn(Vec<Step<'a>>) -> Step<'a>) {
        if let Some(steps) = self.kernel.as_mut().map(|kernel| &mut kernel.trace.steps)
            && steps[first..].iter().any(needs_it)
        {
            let inside = steps.split_off(first);
            steps.push(wrap(inside));
        }
    }

    /// Starts to record a loop, whose variables were generalized since `mark`.
    pub(super) fn open_loop_steps(&mut self, counter: Int<'a>, mark: usize, coverage: Passes) -> Option<OpenLoop<'a>> {
        let first_step = self.trace()?.steps.len();
        let changed = self.store.changed_since(mark).into_iter();
        let variables = changed.filter_map(|(slot, first)| Some((slot, self.store.get(slot).int()?, first.int()?)));
        let repetition = Repetition { counter: counter.lone()?, passes: Vec::new(), carried: Vec::new(), coverage };
        Some(OpenLoop { repetition, first_step, variables: variables.collect() })
    }

    pub(super) fn close_pass_steps(&mut self, open: &mut OpenLoop<'a>, mark: usize, first_slot: Slot) {
        let Some(kernel) = &mut self.kernel else { return };
        open.repetition.passes.push(kernel.trace.steps.split_off(open.first_step));
        if open.repetition.passes.len() > 1 || open.repetition.coverage == Passes::All {
            return;
        }
        for &(slot, value, first) in open.variables.iter().filter(|(_, value, first)| value != first) {
            if let Some(atom) = value.lone().filter(|atom| atom.kind != AtomKind::Counter) {
                open.repetition.carried.push(Recurrence { atom, first, next: self.store.get(slot).int() });
            }
        }
        let may_index = |value: Value| match value {
            Value::Pointer(pointer) => pointer.block.0.origin == Origin::Local,
            _ => matches!(value, Value::Int(_) | Value::Choice(_) | Value::Object(_)),
        };
        let is_unfollowed = |&(slot, before): &(Slot, Value<'a>)| {
            slot < first_slot
                && may_index(before)
                && self.store.get(slot) != before
                && open.value_at_test(slot).is_none()
        };
        if !self.is_dead && !self.store.changed_since(mark).iter().any(is_unfollowed) {
            open.repetition.coverage = Passes::Any;
        }
    }

    pub(super) fn close_loop_steps(&mut self, open: &mut OpenLoop<'a>) {
        let (mut passes, carried) =
            (std::mem::take(&mut open.repetition.passes), std::mem::take(&mut open.repetition.carried));
        if open.repetition.coverage == Passes::Any {
            passes.truncate(1);
        }
        if let Some(kernel) = &mut self.kernel {
            kernel.trace.steps.push(Step::Loop(Repetition { passes, carried, ..open.repetition }));
        }
    }
}
