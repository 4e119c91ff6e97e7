//! Lambdas as values.

use super::access::is_inline_array;
use super::{Machine, Operands};
use crate::cpp::ir::{CaptureMode, Lambda, Loc};
use crate::cpp::{Symbol, symbol};
use crate::sema::{Callee, Declared, Same, Scope, Ty};
use crate::sycl::api::Class;
use crate::sycl::model::*;

#[derive(Clone, Copy)]
pub(super) struct Closure<'a> {
    pub lambda: &'a Lambda,
    /// Where it was made, with its captures bound.
    pub scope: Scope<'a>,
    pub captures: &'a [Capture<'a>],
    pub is_from_host: bool,
    pub is_uncertain: bool,
    pub has_run: bool,
    pub instance: u64,
}

#[derive(Clone, Copy)]
pub(super) struct Capture<'a> {
    pub name: Symbol,
    /// The first use, or the capture itself where there is none.
    pub loc: Loc,
    pub mode: CaptureMode,
    pub operand: Operand<'a>,
}

/// How far into an object's members we look for an array.
const MAX_ARRAY_DEPTH: u32 = 4;

impl<'a> Machine<'a> {
    pub(super) fn closure(&mut self, lambda: &'a Lambda, loc: Loc) -> Operand<'a> {
        let outer = self.scope;
        let first_use = |name: Symbol| lambda.uses.iter().find(|(used, _)| *used == name).map(|(_, loc)| *loc);
        let explicit = lambda
            .captures
            .iter()
            .map(|it| (it.name, first_use(it.name).unwrap_or(it.loc), it.mode, it.value.as_ref()));
        let implicit = lambda
            .uses
            .iter()
            .filter(|(name, _)| *name != symbol!("this") && lambda.captures.iter().all(|it| it.name != *name));
        let implicit = implicit.filter_map(|&(name, loc)| Some((name, loc, lambda.default_capture?, None)));
        let mut captures = Vec::new();
        for (name, loc, mode, value) in explicit.chain(implicit) {
            let local = outer.local(name).map(|local| self.locals[local as usize]);
            let source = match (value, local) {
                (Some(value), _) => self.evaluate(value),
                (None, Some(local)) if local.is_runtime => self.with_home(local.operand.at(loc)),
                _ => continue,
            };
            let operand = match (mode, local.and_then(|local| local.pack).filter(|_| value.is_none())) {
                (_, Some(pack)) => Operand::new(Ty::UnknownPack, Value::List(pack), loc),
                (CaptureMode::Reference, _) => source,
                (CaptureMode::Value, _) => self.captured_copy(&source, value.is_some()),
            };
            captures.push(Capture { name, loc, mode, operand });
        }
        for capture in captures.iter().filter(|it| {
            it.mode == CaptureMode::Value && it.operand.ty != Ty::UnknownPack || outer.local(it.name).is_none()
        }) {
            let is_deduced = outer.local(capture.name).is_some_and(|local| self.locals[local as usize].is_deduced);
            let local = self.bind(capture.name, capture.operand, true);
            self.locals[local as usize].is_deduced = is_deduced;
        }
        let scope = std::mem::replace(&mut self.scope, outer);
        let (captures, instance) = (self.keep(&captures), self.frame.instance);
        let closure = self.closures.len() as u32;
        self.pinned_locals = self.locals.len();
        self.closures.push(Closure {
            lambda,
            scope,
            captures,
            is_from_host: !self.on_device(),
            is_uncertain: self.mode.is_uncertain,
            has_run: self.mode.is_quiet,
            instance,
        });
        Operand::new(Ty::Closure(Same(lambda), closure), Value::Closure(closure), loc)
    }

    /// A lambda's own copy. We do not follow its end, so copying it must have no effects.
    pub(super) fn captured_copy(&mut self, source: &Operand<'a>, decays: bool) -> Operand<'a> {
        let copy = match self.read(source) {
            value if is_inline_array(source.ty) && !(decays && source.ty.pointee().is_some()) => {
                let array = self.array(source.ty, Origin::Private, source.loc);
                value.pointer().inspect(|from| from.block.0.note_copied());
                value
                    .pointer()
                    .zip(array.pointer())
                    .inspect(|(from, to)| to.block.0.contents.set(from.block.0.contents.get()));
                Operand::new(source.ty, array, source.loc)
            }
            Value::Object(_) if !source.is_temporary() => self.quietly(|it| it.bitwise_copy(source)),
            // An array inside a temporary moves with it, off the host's stack.
            value @ Value::Object(_) if self.holds_array(value, MAX_ARRAY_DEPTH) => {
                let placed = self.place(source);
                self.quietly(|it| it.bitwise_copy(&placed))
            }
            _ if decays && Class::of(source.ty) != Class::Buffer || Class::of(source.ty) == Class::SmartPointer => {
                self.deduced(source)
            }
            value => Operand::new(source.ty, value, source.loc),
        };
        self.place(&copy)
    }

    fn holds_array(&self, value: Value<'a>, depth: u32) -> bool {
        let Value::Object(object) = value else { return false };
        object.0.fields().filter(|field| !field.is_reference).any(|Field { operand, .. }| {
            is_inline_array(operand.ty)
                || depth > 0 && operand.slot().is_some_and(|slot| self.holds_array(self.store.get(slot), depth - 1))
        })
    }

    fn bitwise_copy(&mut self, source: &Operand<'a>) -> Operand<'a> {
        let value = self.copy(&Operand { ty: Ty::Unknown, is_moved: false, ..*source });
        Operand::new(source.ty, value, source.loc)
    }

    pub(super) fn captured_operands(&self, closure: u32) -> Operands<'a> {
        let closure = &self.closures[closure as usize];
        let this = closure.scope.local(symbol!("this")).map(|this| self.locals[this as usize].operand);
        closure.captures.iter().map(|capture| capture.operand).chain(this).collect()
    }

    pub(super) fn closure_callee(
        &mut self,
        closure: u32,
        explicit: &'a [Ty<'a>],
        arguments: &[Operand<'a>],
    ) -> Option<Callee<'a>> {
        let Closure { lambda, scope, .. } = self.closures[closure as usize];
        let declared = Declared { decl: &lambda.decl, scope };
        if lambda.decl.templates.is_empty() {
            return self.sema().generic_callee(declared);
        }
        let types: Vec<Ty> = arguments.iter().map(|argument| argument.ty).collect();
        let deduced = self.sema().overloads(&[declared], explicit, &types).best.pop();
        deduced.or_else(|| self.sema().generic_callee(declared))
    }

    pub(super) fn call_closure(
        &mut self,
        closure: u32,
        explicit: &'a [Ty<'a>],
        arguments: &[Operand<'a>],
        loc: Loc,
    ) -> Operand<'a> {
        let Some(callee) = self.closure_callee(closure, explicit, arguments) else { return Operand::unknown(loc) };
        let kind = if self.closures[closure as usize].is_from_host { CallKind::Callable } else { CallKind::Function };
        self.note_call(loc);
        self.enter(&callee, super::functions::Receiver::Closure(closure), arguments, loc, kind, true)
    }

    /// Missing arguments are unknown.
    pub(super) fn run_with_unknown_arguments(&mut self, closure: u32, loc: Loc) {
        self.call_closure(closure, &[], &[Operand::new(Ty::UnknownPack, Value::UNKNOWN, loc)], loc);
    }
}
