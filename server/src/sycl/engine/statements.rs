use super::{Machine, Mode};
use crate::cpp::ir::{Expr, ExprKind, If, Loc, Stmt, StmtKind, Type};
use crate::cpp::{recurse, symbol};
use crate::sema::Ty;
use crate::sycl::facts::Device;
use crate::sycl::model::*;

impl<'a> Machine<'a> {
    /// Runs statements in a scope of their own.
    pub(super) fn block_of(&mut self, statements: &'a [Stmt], loc: Loc) {
        let (scope, first_owned, statement) = (self.scope, self.owned.len(), self.frame.statement);
        self.sequence(statements);
        if !self.is_dead {
            self.destroy_locals(first_owned, loc);
        }
        self.owned.truncate(first_owned);
        (self.scope, self.frame.statement) = (scope, statement);
    }

    pub(super) fn sequence(&mut self, statements: &'a [Stmt]) {
        for (index, statement) in statements.iter().enumerate() {
            if self.is_dead {
                let rest = &statements[index..];
                return self.look_into(statement, |it| it.sequence(rest));
            }
            if self.is_exhausted() {
                self.run.was_cut_short = true;
                return self.lose_track();
            }
            if statement.loc != self.frame.statement && !self.is_head_of_control(statements, index) {
                self.frame.statement = statement.loc;
            }
            self.statement(statement);
        }
    }

    /// A loop's or a branch's initialiser is lowered to a statement, but nothing can be put before it.
    fn is_head_of_control(&self, statements: &[Stmt], index: usize) -> bool {
        statements.last().is_some_and(|last| index + 1 < statements.len() && last.loc.contains(statements[index].loc))
    }

    pub(super) fn statement(&mut self, statement: &'a Stmt) {
        self.steps += 1;
        let loc = statement.loc;
        match &statement.kind {
            StmtKind::Block(statements) => recurse(|| self.block_of(statements, loc)),
            StmtKind::Declare(declarations) => declarations.iter().for_each(|decl| self.declaration(decl)),
            StmtKind::Expr(expr) => {
                self.frame.discarded = expr.loc;
                self.evaluate(expr);
                self.assume_asserted(expr);
                // A name alone does nothing, unless it is an unseen macro, which may be a barrier.
                if matches!(expr.kind, ExprKind::Name(_)) {
                    self.note_meeting(Meeting::Group);
                }
            }
            StmtKind::If(branch) => recurse(|| self.if_statement(branch)),
            StmtKind::Loop(repeat) => recurse(|| self.loop_statement(repeat, loc)),
            StmtKind::Switch(switch) => recurse(|| self.switch_statement(switch, loc)),
            StmtKind::Return(value) => self.return_statement(value.as_ref(), loc),
            StmtKind::Break => self.leave(false, loc),
            StmtKind::Continue => self.leave(true, loc),
            StmtKind::Goto(_) => {
                self.lose_track();
                self.is_dead = self.nesting > self.frame.nesting;
            }
            StmtKind::Label(_) => self.lose_track(),
            StmtKind::Try(parts) => {
                self.note_device(Loc::at(loc.first), Device::Try);
                let Some((block, handlers)) = parts.split_first() else { return };
                handlers.iter().for_each(|handler| self.look_into(handler, |it| it.statement(handler)));
                self.statement(block);
            }
        }
    }

    /// What the host asserts holds from there on. In a kernel it would pass for a guard.
    fn assume_asserted(&mut self, expr: &'a Expr) {
        if let ExprKind::Call(callee, arguments) = &expr.kind
            && let (ExprKind::Name(name), [condition]) = (&callee.kind, &arguments[..])
            && name.as_plain_name() == Some(symbol!("assert"))
            && !self.on_device()
            && let Truth::Depends(test) = self.quietly(|it| it.condition(condition))
        {
            self.assume(test, condition.loc, true);
        }
    }

    /// A branch's body, which has a scope even without braces.
    pub(super) fn scoped(&mut self, statement: &'a Stmt) {
        match statement.kind {
            StmtKind::Declare(_) => self.block_of(std::slice::from_ref(statement), statement.loc),
            _ => self.statement(statement),
        }
    }

    fn if_statement(&mut self, branch: &'a If) {
        let side = |holds: bool| if holds { Some(&branch.then) } else { branch.otherwise.as_ref() };
        let mut mode = self.mode;
        let truth = if branch.is_constexpr {
            self.quietly(|it| it.condition(&branch.condition))
        } else {
            self.condition(&branch.condition)
        };
        let truth = match truth {
            Truth::Known(holds) if !branch.is_constexpr => {
                side(!holds).inspect(|other| self.look_into(*other, |it| it.scoped(other)));
                truth
            }
            Truth::Depends(test) if branch.is_constexpr => {
                mode = Mode { is_uncertain: true, ..mode };
                Truth::Depends(if test.vary.is_empty() {
                    test
                } else {
                    self.numbers.fresh_test(if self.on_device() { Vary::empty() } else { Vary::UNKNOWN })
                })
            }
            _ => truth,
        };
        self.with_mode(mode, |it| {
            it.branch(truth, branch.condition.loc, &mut |it, holds| {
                side(holds).inspect(|taken| it.scoped(taken));
                Operand::unknown(branch.condition.loc)
            })
        });
    }

    fn return_statement(&mut self, value: Option<&'a Expr>, loc: Loc) {
        let result = value.map_or(Operand::new(Ty::Void, Value::UNKNOWN, loc), |value| self.result_of(value));
        if self.is_dead {
            return;
        }
        if value.is_some() && !matches!(result.ty, Ty::Void) && !result.ty.is_unknown() {
            self.note_returned_value(loc);
        }
        self.destroy_locals(self.frame.first_owned, loc);
        self.note_exit(super::work_items::Exit::Function);
        if self.nesting == self.frame.nesting && self.frame.returns.is_empty() {
            self.frame.result = Some(result);
        } else if !(self.run.is_main && self.stack.len() == 1 && self.nesting > self.frame.nesting) {
            // An early return from `main` ends the program, as `exit` does.
            let outcome = self.outcome(self.frame.mark, result);
            self.frame.returns.push(outcome);
        }
        self.is_dead = true;
    }

    fn result_of(&mut self, value: &'a Expr) -> Operand<'a> {
        let operand = self.evaluate(value);
        let Some(callee) = self.frame.callee else { return operand };
        let written = &callee.function.result;
        if written.is_reference() || !operand.is_temporary() && self.sema().hides_reference(written, &callee.scope) {
            return operand;
        }
        let ty = match written {
            Type::Decltype(_) => Ty::Unknown,
            _ => self.sema().resolve(written, &callee.scope),
        };
        let is_own = |slot: &Slot| {
            self.owned[self.frame.first_owned..]
                .iter()
                .any(|&it| self.locals[it as usize].operand.slot() == Some(*slot))
        };
        let operand = match operand.slot().filter(|_| operand.ty.scalar().is_none()).filter(is_own) {
            // A local is moved out, and not destroyed.
            Some(slot) => {
                let moved = Operand::new(operand.ty, self.read(&operand), operand.loc);
                self.store.set(slot, Value::UNKNOWN);
                moved
            }
            None => operand,
        };
        let is_deduced = matches!(written.bare(), Type::Auto | Type::Decltype(_));
        let result = if is_deduced { self.deduced(&operand) } else { self.convert(ty, &operand) };
        let value = self.peek(&result);
        self.adopt_result(value);
        result
    }
}
