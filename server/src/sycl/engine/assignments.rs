//! Assignments and compound assignments.

use super::Machine;
use super::escape::is_opaque;
use crate::cpp::ir::{BinaryOp, Expr, ExprKind, Loc};
use crate::sema::{Same, Ty};
use crate::sycl::api::Class;
use crate::sycl::model::*;

impl<'a> Machine<'a> {
    pub(super) fn assignment(
        &mut self,
        op: Option<BinaryOp>,
        [target, source]: &'a [Expr; 2],
        loc: Loc,
    ) -> Operand<'a> {
        let source = self.evaluate(source);
        let written = self.evaluate(target);
        if let (ExprKind::Index(parts), true) = (&target.kind, written.is_temporary()) {
            // `range[0] = n`.
            let whole = self.quietly(|it| it.evaluate(&parts[0]));
            self.forget(&whole);
        }
        let spelling = op.map_or("=".into(), |op| std::borrow::Cow::from(format!("{}=", op.spelling())));
        if let Some(result) = self.overloaded_operator(&spelling, &[written, source], loc) {
            return result;
        }
        match op {
            Some(op) => self.update(&written, op, &source, loc),
            None => self.assign(&written, &source),
        }
        self.after_update(&written, loc)
    }

    /// The result of an assignment, which reading does not make a second access of.
    pub(super) fn after_update(&mut self, target: &Operand<'a>, loc: Loc) -> Operand<'a> {
        match target.slot() {
            Some(slot) if Class::of(target.ty) != Class::Atomic => {
                Operand::stored(target.ty, Some(slot), Value::Unset, loc)
            }
            _ => Operand::new(
                Ty::Unknown,
                Value::Unknown(if self.on_device() { Vary::UNKNOWN } else { Vary::empty() }),
                loc,
            ),
        }
    }

    pub(super) fn assign(&mut self, target: &Operand<'a>, source: &Operand<'a>) {
        if Class::of(target.ty) == Class::Atomic {
            self.read(source);
            self.atomic_access(target, AccessKind::AtomicWrite);
            return;
        }
        let target = &if source.ty == target.ty { *target } else { self.sole_element(target) };
        let converted = self.convert(target.ty, source);
        let value = self.peek(&converted);
        if matches!(value, Value::Buffer(_)) || Class::of(target.ty) == Class::HostAccessor {
            let replaced = self.peek(target);
            self.escape(replaced);
            self.escape(value);
        }
        let name = self.scope.code.slice(target.loc).last().filter(|token| token.is_word());
        name.inspect(|name| self.name_value(name.text, value));
        self.write(target, value, AccessKind::Write);
        self.note_stored_ticket(target, source);
    }

    fn note_stored_ticket(&mut self, target: &Operand<'a>, source: &Operand<'a>) {
        let Some((ticket, drawn_on)) = self.kernel.as_ref().and_then(|kernel| kernel.ticket) else { return };
        let is_ticket = self.peek(source).int().is_some_and(|stored| stored.terms == ticket.terms);
        let last = self.kernel.as_mut().and_then(|kernel| kernel.accesses.last_mut());
        if let Some(write) = last.filter(|it| it.kind == AccessKind::Write && it.site.loc == target.loc) {
            write.stores_ticket = is_ticket && write.path.map(Same) == drawn_on.map(Same);
        }
    }

    pub(super) fn update(&mut self, target: &Operand<'a>, op: BinaryOp, source: &Operand<'a>, loc: Loc) {
        let (target, other) = (&self.sole_element(target), self.number(source));
        if Class::of(target.ty) == Class::Atomic {
            self.atomic_access(target, AccessKind::AtomicUpdate);
            return;
        }
        let one = match self.peek(target) {
            Value::Dimensions(&[only]) => Value::Int(only),
            Value::Real => Value::UNKNOWN,
            value => value,
        };
        let result = self.compute(op, (target, one), (source, other), loc);
        let converted = if is_opaque(target.ty) || target.ty.instance().is_some() {
            result
        } else {
            self.convert(target.ty, &result)
        };
        let value = self.peek(&converted);
        // A class's own operator may be atomic, or do anything else.
        let is_plain = target.ty.scalar().is_some()
            || matches!(target.ty, Ty::Pointer(_) | Ty::Parameter(_))
            || Class::of(target.ty) == Class::Numeric;
        self.write(target, value, if is_plain { AccessKind::Update } else { AccessKind::AtomicWrite });
    }
}
