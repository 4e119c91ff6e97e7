//! Loops and switches.
//!
//! A loop is run once for an arbitrary iteration, and a second time for the next one when the first
//! did something that the next could run into. It is taken to run at least once.

use super::Machine;
use super::operators::element_type;
use super::store::Outcome;
use super::trace::OpenLoop;
use super::work_items::Exit;
use crate::cpp::Symbol;
use crate::cpp::ir::{BinaryOp, Decl, DeclKind, Expr, ExprKind, Loc, Loop, Switch, Type, UnaryOp};
use crate::sema::Ty;
use crate::sycl::api::Class;
use crate::sycl::model::*;

/// Second passes that may be open at once, which bounds the cost of nested loops.
const MAX_SECOND_PASSES: u32 = 2;
/// A range-based loop over a list this short visits each element.
const MAX_UNROLLED: usize = 16;

/// What `break` and `continue` leave.
pub(super) struct Target<'a> {
    is_loop: bool,
    mark: usize,
    first_owned: usize,
    breaks: Vec<Outcome<'a>>,
    continues: Vec<Outcome<'a>>,
    path: Path<'a>,
}

impl<'a> Machine<'a> {
    pub(super) fn leave(&mut self, continues: bool, loc: Loc) {
        if let Some(index) = self.frame.targets.iter().rposition(|target| target.is_loop || !continues) {
            let Target { mark, first_owned, is_loop, path, .. } = self.frame.targets[index];
            self.destroy_locals(first_owned, loc);
            if is_loop {
                self.note_exit(if continues {
                    Exit::Iteration(Assumption::depth_of(path))
                } else {
                    Exit::Loop(Assumption::depth_of(path))
                });
            }
            let outcome = self.outcome(mark, Operand::unknown(loc));
            let target = &mut self.frame.targets[index];
            if continues { target.continues.push(outcome) } else { target.breaks.push(outcome) }
        }
        self.is_dead = true;
    }

    fn open_target(&mut self, is_loop: bool) {
        let (breaks, continues) = Default::default();
        self.frame.targets.push(Target {
            is_loop,
            mark: self.store.mark(),
            first_owned: self.owned.len(),
            breaks,
            continues,
            path: self.path,
        });
        self.nesting += 1;
    }

    /// Joins the current path with those that left the innermost target in one way.
    fn gather(&mut self, continues: bool, loc: Loc) {
        let Some(target) = self.frame.targets.last_mut() else { return };
        let (mark, mut outcomes) =
            (target.mark, std::mem::take(if continues { &mut target.continues } else { &mut target.breaks }));
        if !outcomes.is_empty() {
            if !self.is_dead {
                outcomes.push(self.outcome(mark, Operand::unknown(loc)));
            }
            // That no iteration gets to the end of the body is possible, but not to be relied on.
            let is_blind = !self.on_device() && self.frame.targets.last().is_some_and(|target| target.is_loop);
            self.join_with(mark, outcomes, if is_blind { Vary::MASKED } else { Vary::empty() });
        }
    }

    fn close_target(&mut self, loc: Loc) {
        self.gather(false, loc);
        self.nesting -= 1;
        self.path = self.frame.targets.pop().map_or(self.path, |target| target.path);
    }

    pub(super) fn loop_statement(&mut self, repeat: &'a Loop, loc: Loc) {
        let range = repeat.each.as_ref().map(|(decl, range)| (decl, self.evaluate(range)));
        let elements = range.and_then(|(_, range)| match self.peek(&range) {
            Value::List(elements) if elements.len() <= MAX_UNROLLED && range.ty == Ty::Unknown => Some(elements),
            _ => None,
        });
        let runs_once = !repeat.tests_first
            && repeat
                .condition
                .as_ref()
                .is_some_and(|it| matches!(it.kind, ExprKind::Literal(crate::cpp::ir::Literal::Integer(0, _))));
        if let Some(condition) = repeat.condition.as_ref().filter(|_| repeat.tests_first && !self.mode.is_quiet)
            && self.quietly(|it| it.condition(condition)) == Truth::Known(false)
        {
            return self.look_into(repeat, |it| it.scoped(&repeat.body));
        }
        let (mark, first_slot, entered, exits) =
            (self.store.mark(), self.store.next_slot(), self.path, self.open_exits());
        let on_device = if self.on_device() { Vary::ON_DEVICE } else { Vary::empty() };
        let counter = self.numbers.atom(AtomKind::Counter, Vary::ITERATION | on_device, (Some(0), None));
        let is_open_ended = !runs_once && elements.is_none();
        if is_open_ended {
            self.generalize(repeat, counter);
        }
        self.open_target(true);
        self.run.loop_depth += u32::from(!runs_once);
        let (effects, second_passes) = (self.run.effects, self.run.second_passes);
        let mut bound = Vary::empty();
        let mut steps = self.open_loop_steps(counter, mark, if is_open_ended { Passes::First } else { Passes::All });
        for pass in 0..elements.map_or(2, <[_]>::len) {
            if pass > 0 && elements.is_none() {
                if runs_once
                    || self.run.effects == effects
                    || second_passes >= MAX_SECOND_PASSES
                    || !self.is_live()
                    || self.is_thrifty()
                {
                    break;
                }
                self.run.second_passes += 1;
            }
            let element = range.map(|(decl, range)| {
                let position = self.numbers.add(counter, Int::of(pass as i64));
                (decl, elements.map_or_else(|| self.element_at(&range, position), |elements| elements[pass]))
            });
            if self.is_dead {
                break;
            }
            let has_run = self.iteration(repeat, element, pass > 0, &mut bound);
            steps.iter_mut().for_each(|steps| self.close_pass_steps(steps, mark, first_slot));
            if !has_run {
                break;
            }
            self.close_exits(exits, false);
        }
        self.run.second_passes = second_passes;
        self.run.loop_depth -= u32::from(!runs_once);
        if is_open_ended
            && repeat.condition.is_none()
            && repeat.each.is_none()
            && self.frame.targets.last().is_some_and(|it| !it.breaks.is_empty())
        {
            // `for (;;)` ends only by `break`.
            self.is_dead = true;
        }
        let gave_up = self.is_dead && self.frame.targets.last().is_some_and(|target| target.breaks.is_empty());
        self.close_target(loc);
        self.close_exits(exits, true);
        steps.iter_mut().for_each(|steps| self.close_loop_steps(steps));
        if gave_up && is_open_ended {
            // Every iteration leaves the function, so only a loop that never runs gets here.
            self.store.roll_back(mark);
            (self.is_dead, self.path) = (repeat.condition.is_none() && repeat.each.is_none(), entered);
            if !self.is_dead && !self.on_device() {
                // More likely we misread the body than that the loop never runs.
                self.lose_track();
            }
        } else if is_open_ended && !self.is_dead {
            self.widen(mark, first_slot, bound, self.run.effects != effects && !self.on_device(), steps.as_ref());
        }
    }

    /// False when the condition ends the loop before this iteration.
    fn iteration(
        &mut self,
        repeat: &'a Loop,
        element: Option<(&'a Decl, Operand<'a>)>,
        is_later: bool,
        bound: &mut Vary,
    ) -> bool {
        if let Some(condition) = repeat.condition.as_ref().filter(|_| repeat.tests_first || is_later) {
            match self.condition(condition) {
                Truth::Known(false) if is_later => return false,
                Truth::Depends(test) => {
                    *bound |= test.vary;
                    self.note_step(Step::While(test));
                    self.assume(test, condition.loc, true);
                }
                Truth::Known(_) => {}
            }
        }
        let (scope, first_owned) = (self.scope, self.owned.len());
        if let Some((decl, element)) = element {
            self.bind_element(decl, &element);
        }
        self.scoped(&repeat.body);
        self.owned.truncate(first_owned);
        self.scope = scope;
        self.gather(true, repeat.body.loc);
        if !self.is_dead {
            repeat.step.as_ref().map(|step| self.evaluate(step));
            if let Some(condition) = repeat.condition.as_ref().filter(|_| !repeat.tests_first && !is_later)
                && let Truth::Depends(test) = self.aside(self.mode, |it| it.condition(condition))
            {
                *bound |= test.vary;
                self.note_step(Step::While(test));
            }
        }
        true
    }

    fn element_at(&mut self, range: &Operand<'a>, position: Int<'a>) -> Operand<'a> {
        if Class::of(range.ty).is_indexable() || matches!(range.ty, Ty::Array(..)) {
            return self.index(range, &Operand::new(Ty::SIZE, Value::Int(position), range.loc), range.loc);
        }
        let value = self.read(range);
        self.escape(value);
        let ty =
            if Class::of(range.ty) == Class::Collection { Ty::Unknown } else { element_type(range.ty, Value::UNKNOWN) };
        self.unknown_result(ty, Vary::ITERATION | Vary::UNKNOWN, range.loc)
    }

    fn bind_element(&mut self, decl: &'a Decl, element: &Operand<'a>) {
        match &decl.kind {
            DeclKind::Bindings(names, _) => self.bind_parts(decl, names, element),
            DeclKind::Variable(variable) => {
                let ty = self.resolve(&variable.ty);
                if variable.ty.is_reference() {
                    self.bind_reference(decl.name, ty, element, variable.ty.is_const());
                } else {
                    let initial = if ty.is_concrete() && !matches!(variable.ty, Type::Auto) {
                        self.convert(ty, element)
                    } else {
                        self.deduced(element)
                    };
                    self.define(decl.name, &initial, false, true);
                }
            }
            _ => {}
        }
    }

    /// Gives the numbers that a loop assigns to the values of an arbitrary iteration.
    fn generalize(&mut self, repeat: &'a Loop, counter: Int<'a>) {
        let mut steps = Vec::new();
        repeat.step.iter().for_each(|step| induction_steps(step, &mut steps));
        let changes =
            |stride: &Expr| self.scope.code.slice(stride.loc).iter().any(|it| repeat.assigned.contains(&it.text));
        steps.retain(|(.., stride)| !stride.is_some_and(changes));
        let mut names = repeat.assigned.clone();
        names.sort_unstable_by_key(|name| name.as_char_ptr());
        for group in names.chunk_by(|one, other| one == other) {
            let Some(variable) = self.scope.local(group[0]).map(|local| self.locals[local as usize].operand) else {
                continue;
            };
            let Some(slot) = variable.slot().filter(|_| variable.ty.pointee().is_none()) else { continue };
            let unsure = Vary::ITERATION | Vary::UNSURE | (counter.vary() & Vary::ON_DEVICE);
            let value = match (
                self.store.get(slot),
                steps.iter().find(|(name, ..)| *name == group[0]).filter(|_| group.len() == 1),
            ) {
                (Value::Int(first), Some((_, sign, stride))) => {
                    let stride = stride.map_or(Int::ONE, |stride| {
                        self.quietly(|it| {
                            let stride = it.evaluate(stride);
                            it.integer(&stride)
                        })
                    });
                    let numbers = self.numbers;
                    Value::Int(numbers.add(first, numbers.multiply(numbers.multiply(counter, stride), Int::of(*sign))))
                }
                (Value::Int(first), None) if variable.ty.scalar().is_some() || first != Int::ZERO => {
                    Value::Int(self.numbers.atom(AtomKind::Carried(first), first.vary() | unsure, (None, None)))
                }
                (value @ (Value::Unknown(_) | Value::Real | Value::Dimensions(_)), _) => {
                    Value::Unknown(value.vary() | unsure)
                }
                _ => continue,
            };
            self.store.set(slot, value);
        }
    }

    /// After an unknown number of iterations, what changed is unknown.
    fn widen(
        &mut self,
        mark: usize,
        first_slot: Slot,
        bound: Vary,
        is_tied_to_commands: bool,
        steps: Option<&OpenLoop<'a>>,
    ) {
        // The last value of a counter varies less than the counter may.
        let bound = if bound.intersects(Vary::ITEM) { bound | Vary::UNKNOWN } else { bound };
        for (slot, before) in self.store.changed_since(mark).into_iter().filter(|(slot, _)| *slot < first_slot) {
            let now = self.store.get(slot);
            let vary = (now.vary() | bound) - if is_tied_to_commands { Vary::empty() } else { Vary::ITERATION };
            let value = match (before, now) {
                _ if before == now => continue,
                (_, Value::Int(int)) if int.value().is_none() || before.int().is_some() => {
                    let last = steps.and_then(|steps| steps.value_at_test(slot));
                    Value::Int(
                        self.defined(self.numbers.fresh(vary), last.map_or(Definition::Unknown, Definition::Equal)),
                    )
                }
                (_, Value::Dimensions(_) | Value::NdRange(_)) => Value::Unknown(vary),
                (Value::Pointer(old), Value::Pointer(new)) if old.block == new.block => Value::Pointer(Pointer {
                    offset: self.defined(self.numbers.fresh(vary), Definition::Unknown),
                    ..new
                }),
                _ => continue,
            };
            self.store.set(slot, value);
        }
    }

    pub(super) fn switch_statement(&mut self, switch: &'a Switch, loc: Loc) {
        let subject = self.evaluate(&switch.value);
        let subject = self.integer(&subject);
        self.open_target(false);
        let (mark, path, scope, first_owned) = (self.store.mark(), self.path, self.scope, self.owned.len());
        let numbers = self.numbers;
        let mut matches_none = Truth::Known(true);
        let mut entries: Vec<(usize, Option<Truth>)> = Vec::new();
        for (index, (label, _)) in switch.cases.iter().enumerate() {
            let truth = label.as_ref().map(|label| {
                let label = self.quietly(|it| it.evaluate(label));
                numbers.compare(BinaryOp::Equal, subject, self.integer(&label)).on(path)
            });
            matches_none = truth.map_or(matches_none, |truth| numbers.both(matches_none, truth.negated()));
            match (entries.last_mut(), truth) {
                (Some((first, Some(earlier))), Some(truth))
                    if switch.cases[*first..index].iter().all(|(_, body)| body.is_empty()) =>
                {
                    *earlier = numbers.both(earlier.negated(), truth.negated()).negated();
                }
                _ => entries.push((index, truth)),
            }
        }
        if entries.iter().all(|(_, truth)| truth.is_some()) {
            entries.push((switch.cases.len(), None));
        }
        for (first, truth) in entries {
            let run = |it: &mut Self| {
                for (_, statements) in &switch.cases[first..] {
                    if !it.is_dead {
                        it.sequence(statements);
                    }
                }
            };
            self.is_dead = false;
            match truth.unwrap_or(matches_none) {
                Truth::Known(false) => drop(switch.cases.get(first).inspect(|case| self.look_into(*case, run))),
                truth => {
                    if let Truth::Depends(test) = truth {
                        self.assume(test, switch.value.loc, false);
                    }
                    run(self);
                    if !self.is_dead {
                        self.leave(false, loc);
                    }
                }
            }
            self.store.roll_back(mark);
            self.owned.truncate(first_owned);
            (self.path, self.scope) = (path, scope);
        }
        self.is_dead = true;
        self.close_target(loc);
    }
}

/// Each `i++`, `i -= n` and `i = i + n` of a loop's step: the name, the sign and the stride.
fn induction_steps<'a>(step: &'a Expr, found: &mut Vec<(Symbol, i64, Option<&'a Expr>)>) {
    let name = |expr: &Expr| if let ExprKind::Name(path) = &expr.kind { path.as_plain_name() } else { None };
    let sign =
        |op: BinaryOp| [(BinaryOp::Add, 1), (BinaryOp::Subtract, -1)].into_iter().find(|it| it.0 == op).map(|it| it.1);
    match &step.kind {
        ExprKind::Binary(BinaryOp::Comma, parts) => parts.iter().for_each(|part| induction_steps(part, found)),
        ExprKind::Unary(UnaryOp::Step { by, .. }, target) => {
            found.extend(name(target).map(|name| (name, i64::from(*by), None)))
        }
        ExprKind::Assign(Some(op), parts) => {
            found.extend(name(&parts[0]).zip(sign(*op)).map(|(name, sign)| (name, sign, Some(&parts[1]))))
        }
        ExprKind::Assign(None, parts)
            if let ExprKind::Binary(op, sum) = &parts[1].kind
                && name(&sum[0]) == name(&parts[0]) =>
        {
            found.extend(name(&parts[0]).zip(sign(*op)).map(|(name, sign)| (name, sign, Some(&sum[1]))));
        }
        _ => {}
    }
}
