//! Branching and joining.

use smallvec::SmallVec;

use super::store::Outcome;
use super::{Machine, Mode};
use crate::cpp::ir::Loc;
use crate::sema::Same;
use crate::sycl::model::*;

/// A value that hangs on more tests than this is unknown.
const MAX_CHOICE_DEPTH: u8 = 6;

impl<'a> Machine<'a> {
    pub(super) fn assume(&mut self, test: Test<'a>, loc: Loc, is_loop_bound: bool) {
        for test in test.implied() {
            let (site, depth) = (self.site(loc), Assumption::depth_of(self.path) + 1);
            self.path = Some(self.arena.alloc(Assumption { test, site, is_loop_bound, depth, outer: self.path }));
        }
    }

    /// Whether this function got here by a flag that may well have chosen the kind of memory too.
    pub(super) fn follows_unseen_flag(&self) -> bool {
        let mut own = Assumption::all(self.path).take_while(|it| it.site.call.map(Same) == self.call.map(Same));
        self.run.open_doubts > 0 || own.any(|it| !it.is_loop_bound && it.test.vary.contains(Vary::FORGOTTEN))
    }

    /// Whether an earlier iteration, which we did not run, may have had to come first.
    pub(super) fn depends_on_iteration(&self) -> bool {
        Assumption::all(self.path).take(64).any(|assumption| {
            let counters = assumption.test.subject().atoms().filter(|atom| atom.vary.contains(Vary::ITERATION)).count();
            let starts_from_counter =
                |atom: &Atom| matches!(atom.kind, AtomKind::Carried(first) if first.vary().contains(Vary::ITERATION));
            counters > usize::from(assumption.is_loop_bound)
                || assumption.test.subject().atoms().any(starts_from_counter)
        })
    }

    pub(super) fn outcome(&mut self, mark: usize, result: Operand<'a>) -> Outcome<'a> {
        let mut writes = self.store.changed_since(mark);
        self.steps += (self.store.mark().saturating_sub(mark) / 16) as u32;
        writes.iter_mut().for_each(|(slot, value)| *value = self.store.get(*slot));
        Outcome { writes, path: self.path, result }
    }

    /// Runs the side that a condition picks, or both and joins them.
    pub(super) fn branch(
        &mut self,
        truth: Truth<'a>,
        loc: Loc,
        arm: &mut dyn FnMut(&mut Self, bool) -> Operand<'a>,
    ) -> Operand<'a> {
        let test = match truth.on(self.path) {
            Truth::Known(holds) => return arm(self, holds),
            Truth::Depends(test) => test,
        };
        let (mark, path) = (self.store.mark(), self.path);
        let mut outcomes = Vec::with_capacity(2);
        let doubt = u32::from(test.vary.intersects(Vary::MASKED | Vary::FORGOTTEN));
        self.nesting += 1;
        self.run.open_doubts += doubt;
        for holds in [true, false] {
            self.store.roll_back(mark);
            (self.path, self.is_dead) = (path, false);
            self.assume(if holds { test } else { test.negated() }, loc, false);
            let first_step = self.next_step();
            let result = arm(self, holds);
            if self.is_dead {
                self.close_dead_branch_steps(first_step);
            } else {
                outcomes.push(self.outcome(mark, result));
            }
        }
        self.nesting -= 1;
        self.run.open_doubts -= doubt;
        self.join(mark, outcomes).unwrap_or(Operand::unknown(loc))
    }

    /// Runs code that may or may not run, for a reason that we cannot see.
    pub(super) fn perhaps(&mut self, loc: Loc, work: &mut dyn FnMut(&mut Self)) {
        let truth = Truth::Depends(self.numbers.fresh_test(Vary::UNKNOWN));
        self.branch(truth, loc, &mut |it, holds| {
            if holds {
                work(it);
            }
            Operand::unknown(loc)
        });
    }

    /// Runs `work` on each value that a choice may be, under the tests that lead to it.
    pub(super) fn cases(&mut self, value: Value<'a>, loc: Loc, work: &mut dyn FnMut(&mut Self, Value<'a>)) {
        let Value::Choice(Same(choice)) = value.on(self.path) else { return work(self, value.on(self.path)) };
        let mode = Mode {
            is_ghost: self.mode.is_ghost || choice.test.vary.intersects(Vary::UNPROVEN) && !self.on_device(),
            ..self.mode
        };
        // What work-items choose between, some work-item does use.
        let is_hosts = u32::from(!choice.test.vary.intersects(Vary::ITEM));
        self.run.open_cases += is_hosts;
        self.steps += 4;
        self.with_mode(mode, |it| {
            it.branch(Truth::Depends(choice.test), loc, &mut |it, holds| {
                it.cases(if holds { choice.then } else { choice.otherwise }, loc, work);
                Operand::unknown(loc)
            })
        });
        self.run.open_cases -= is_hosts;
    }

    /// Makes the state the union of some outcomes. With none, the path is dead.
    pub(super) fn join(&mut self, mark: usize, outcomes: Vec<Outcome<'a>>) -> Option<Operand<'a>> {
        self.join_with(mark, outcomes, Vary::empty())
    }

    /// `doubt` is added to each test that tells the outcomes apart.
    pub(super) fn join_with(
        &mut self,
        mark: usize,
        mut outcomes: Vec<Outcome<'a>>,
        doubt: Vary,
    ) -> Option<Operand<'a>> {
        self.store.roll_back(mark);
        self.is_dead = outcomes.is_empty();
        let mut joined = outcomes.pop()?;
        for earlier in outcomes.into_iter().rev() {
            joined = self.merge(earlier, joined, doubt);
        }
        joined.writes.into_iter().for_each(|(slot, value)| self.store.set(slot, value));
        self.path = joined.path;
        Some(joined.result)
    }

    fn merge(&mut self, one: Outcome<'a>, other: Outcome<'a>, doubt: Vary) -> Outcome<'a> {
        let path = Assumption::common(one.path, other.path);
        let mut tests: SmallVec<[Test; 4]> =
            Assumption::since(one.path, path).filter(|it| !it.is_loop_bound).map(|it| it.test).collect();
        match tests.iter().rev().find(|test| test.decide(other.path) == Some(false)) {
            Some(&decisive) => tests = smallvec::smallvec![decisive],
            None if tests.is_empty() || tests.len() > 3 => {
                tests = smallvec::smallvec![
                    self.numbers.fresh_test(tests.iter().fold(Vary::UNKNOWN, |all, it| all | it.vary))
                ];
            }
            None => {}
        }
        tests.iter_mut().for_each(|test| test.vary |= doubt);
        let choose = |it: &mut Self, then: Value<'a>, otherwise: Value<'a>| {
            tests.iter().fold(then, |then, test| it.choose(*test, then, otherwise))
        };
        let mut writes = Vec::with_capacity(one.writes.len().max(other.writes.len()));
        let (mut left, mut right) = (one.writes.into_iter().peekable(), other.writes.into_iter().peekable());
        while let Some(slot) = left.peek().into_iter().chain(right.peek()).map(|(slot, _)| *slot).min() {
            let before = self.store.get(slot);
            let then = left.next_if(|it| it.0 == slot).map_or(before, |it| it.1);
            let otherwise = right.next_if(|it| it.0 == slot).map_or(before, |it| it.1);
            writes.push((
                slot,
                if then == otherwise { then } else { choose(self, then.on(one.path), otherwise.on(other.path)) },
            ));
        }
        self.steps += (writes.len() / 4) as u32;
        let mut result = if one.result.ty.is_unknown() { other.result } else { one.result };
        if one.result.place != other.result.place {
            // Each result is read on its own path: another's would settle its choices wrongly.
            let [then, otherwise] = [(one.path, &one.result), (other.path, &other.result)].map(|(path, result)| {
                self.path = path;
                self.peek(result)
            });
            result.place = Place::Temporary(choose(self, then, otherwise));
        }
        if let Some((one, other)) =
            one.result.ty.scalar().zip(other.result.ty.scalar()).filter(|(one, other)| one != other)
        {
            (result.ty, result.double_literal) = (crate::sema::Ty::Scalar(one.max(other)), None);
        }
        Outcome { writes, path, result }
    }

    fn choose(&mut self, test: Test<'a>, then: Value<'a>, otherwise: Value<'a>) -> Value<'a> {
        let numbers = self.numbers;
        let vary = test.vary | then.vary() | otherwise.vary();
        let depth_of = |value: Value| if let Value::Choice(choice) = value { choice.0.depth } else { 0 };
        let depth = depth_of(then).max(depth_of(otherwise)) + 1;
        match (then, otherwise) {
            _ if then == otherwise => then,
            (Value::Int(one), Value::Int(other))
                if one.terms == other.terms && (one.terms.is_empty() || !self.on_device()) =>
            {
                let step = numbers.multiply(numbers.subtract(one, other), numbers.flag(Truth::Depends(test)));
                Value::Int(numbers.add(other, step))
            }
            (Value::Int(one), Value::Int(other)) if let Some(flag) = self.join_flags(test, one, other) => {
                Value::Int(flag)
            }
            // `rest > 0 ? size : 0` and `n == 0 ? 0 : blocks * 32`, which round a bound up to a multiple.
            (Value::Int(size), Value::Int(zero)) | (Value::Int(zero), Value::Int(size))
                if zero == Int::ZERO
                    && self.on_device()
                    && (size.lone().is_some() || size.is_in_whole_blocks())
                    && !vary.intersects(Vary::ITEM) =>
            {
                let test = if then == Value::Int(size) { test } else { test.negated() };
                Value::Int(numbers.multiply(size, numbers.flag(Truth::Depends(test))))
            }
            (Value::Int(one), Value::Int(other)) => {
                Value::Int(self.defined(numbers.fresh(vary), Definition::Choice(test, one, other)))
            }
            (Value::Int(_), Value::Unknown(_)) | (Value::Unknown(_), Value::Int(_)) => Value::Int(numbers.fresh(vary)),
            (Value::Int(known), Value::Unset) | (Value::Unset, Value::Int(known)) if known != Int::ZERO => {
                Value::Int(self.defined(numbers.fresh(vary), Definition::Unknown))
            }
            (Value::Unknown(_) | Value::Real | Value::Unset, Value::Unknown(_) | Value::Real | Value::Unset) => {
                Value::Unknown(vary)
            }
            (Value::Pointer(one), Value::Pointer(other)) if one.block == other.block => {
                let offset = self.defined(numbers.fresh(vary), Definition::Choice(test, one.offset, other.offset));
                Value::Pointer(Pointer { offset, ..one })
            }
            _ if depth > MAX_CHOICE_DEPTH => {
                self.escape(then);
                self.escape(otherwise);
                Value::Unknown(vary | Vary::UNKNOWN)
            }
            _ => Value::Choice(Same(self.arena.alloc(Choice { test, then, otherwise, depth }))),
        }
    }

    /// `test ? one : other` where one side is 0 or 1 and the other is a flag: what `&&` and `||` come to.
    fn join_flags(&self, test: Test<'a>, one: Int<'a>, other: Int<'a>) -> Option<Int<'a>> {
        let numbers = self.numbers;
        let (test, fixed, flag) = if one.terms.is_empty() { (test.negated(), one, other) } else { (test, other, one) };
        (flag.bounds() == (Some(0), Some(1))).then_some(())?;
        let (reached, holds) = (Truth::Depends(test), numbers.truth(flag));
        match fixed.value()? {
            0 => Some(numbers.flag(numbers.both(reached, holds))),
            1 => Some(numbers.flag(numbers.both(reached, holds.negated()).negated())),
            _ => None,
        }
    }

    /// Runs code and then forgets that it ran.
    pub(super) fn aside<T>(&mut self, mode: Mode, work: impl FnOnce(&mut Self) -> T) -> T {
        let (mark, path, is_dead, returns) = (self.store.mark(), self.path, self.is_dead, self.frame.returns.len());
        let (targets, owned) = (std::mem::take(&mut self.frame.targets), self.owned.len());
        let exits = self.kernel.as_ref().map(|kernel| kernel.exits.len());
        self.is_dead = false;
        self.nesting += 1;
        let result = self.with_mode(mode, work);
        self.nesting -= 1;
        self.store.roll_back(mark);
        self.frame.returns.truncate(returns);
        self.owned.truncate(owned);
        (self.path, self.is_dead, self.frame.targets) = (path, is_dead, targets);
        if let Some((kernel, exits)) = self.kernel.as_mut().zip(exits) {
            kernel.exits.truncate(exits);
        }
        result
    }

    pub(super) fn quietly<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.aside(Mode { is_quiet: true, ..self.mode }, work)
    }

    /// Looks once into code that this path does not run, since the compiler still sees it.
    pub(super) fn look_into<T>(&mut self, code: &T, work: impl FnOnce(&mut Self)) {
        if !self.mode.is_quiet && self.visit(std::ptr::from_ref(code) as usize, self.frame.instance) == 0 {
            self.aside(Mode { is_ghost: true, ..self.mode }, work);
        }
    }

    /// Counts a visit, and gives the number of earlier ones that saw at least as much.
    pub(super) fn visit(&mut self, code: usize, instance: u64) -> u32 {
        let context = u64::from(self.on_device()) + 2 * u64::from(self.mode.is_uncertain);
        let visits = self.visited.entry((code, instance ^ context)).or_default();
        *visits += 1;
        *visits - 1
    }
}
