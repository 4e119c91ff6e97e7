//! What a kernel is given, and whether it can be copied to a device.

use super::Machine;
use crate::cpp::ir::{CaptureMode, DeclKind, Specifiers, TemplateArgument, Type};
use crate::cpp::symbol;
use crate::sema::{Entity, Instance, Sema, Ty};
use crate::sycl::api::{Class, is_runtime_class};
use crate::sycl::facts::Captured;
use crate::sycl::model::*;

const MAX_DEPTH: u32 = 8;

impl<'a> Machine<'a> {
    /// `copy` is the kernel's own copy of a functor.
    pub(super) fn captures_of(&mut self, callable: &Operand<'a>, copy: &Operand<'a>) -> Vec<Captured<'a>> {
        let mut captures = Vec::new();
        self.collect_captures(&Operand { ty: callable.ty, ..*copy }, 0, &mut captures);
        captures
    }

    fn collect_captures(&mut self, callable: &Operand<'a>, depth: u32, output: &mut Vec<Captured<'a>>) {
        match callable.ty {
            _ if depth >= MAX_DEPTH || output.len() > 256 => {}
            Ty::Closure(_, closure) => self.collect_lambda_captures(closure, depth, output),
            Ty::Class(class) if depth == 0 && !self.is_declared_copyable(class.0) => {
                for field in self.sema().family(class.0).into_iter().filter_map(Ty::instance).flat_map(Instance::fields)
                {
                    let operand = self.field(callable, &field, callable.loc);
                    let site = Site { code: field.scope.code, loc: field.decl.name_loc, call: self.call };
                    let is_reference = field.decl.variable().is_some_and(|variable| variable.ty.is_reference());
                    let not_copyable = self.why_not_copyable(operand.ty, 0).filter(|_| !is_reference);
                    let value = operand.slot().map_or(Value::UNKNOWN, |slot| self.store.get(slot));
                    output.push(Captured {
                        name: field.decl.name,
                        site,
                        ty: operand.ty,
                        value,
                        mode: CaptureMode::Value,
                        lambda: None,
                        is_member: false,
                        not_copyable,
                    });
                    self.collect_captures(&operand, depth + 1, output);
                }
            }
            _ => {}
        }
    }

    fn collect_lambda_captures(&mut self, closure: u32, depth: u32, output: &mut Vec<Captured<'a>>) {
        let closure = self.closures[closure as usize];
        let (lambda, scope, call) = (Some(closure.lambda), closure.scope, self.call);
        let site = |loc| Site { code: scope.code, loc, call };
        for capture in closure.captures {
            let (name, ty, mode) = (capture.name, capture.operand.ty, capture.mode);
            let value = capture.operand.slot().map_or(Value::UNKNOWN, |slot| self.store.get(slot));
            let not_copyable = self.why_not_copyable(ty, 0).filter(|_| mode == CaptureMode::Value);
            if name != symbol!("this") || mode == CaptureMode::Value {
                let written = closure.lambda.captures.iter().find(|it| it.name == name && name == symbol!("this"));
                output.push(Captured {
                    name,
                    site: site(written.map_or(capture.loc, |it| it.loc)),
                    ty,
                    value,
                    mode,
                    lambda,
                    is_member: false,
                    not_copyable,
                });
                self.collect_captures(&capture.operand, depth + 1, output);
            }
        }
        let copies_this = closure.captures.iter().any(|it| it.name == symbol!("this") && it.mode == CaptureMode::Value);
        let Some(this) =
            scope.local(symbol!("this")).map(|this| self.locals[this as usize].operand).filter(|_| !copies_this)
        else {
            return;
        };
        let is_in_usm = this.address().pointer().is_some_and(|it| matches!(it.block.0.origin, Origin::Usm(_)));
        for &(name, loc) in closure
            .lambda
            .uses
            .iter()
            .filter(|_| !is_in_usm || closure.lambda.captures.iter().all(|it| it.name != symbol!("this")))
        {
            let ty = match self.sema().unqualified(name, false, &scope) {
                _ if name == symbol!("this") => Ty::Unknown,
                Entity::Value(field) if field.needs_object() => {
                    field.decl.variable().map_or(Ty::Unknown, |it| self.sema().resolve(&it.ty, &field.scope))
                }
                Entity::Functions(all) if all.iter().all(|it| it.needs_object()) => Ty::Function,
                _ => continue,
            };
            let (value, mode) = (Value::UNKNOWN, CaptureMode::Reference);
            output.push(Captured {
                name,
                site: site(loc),
                ty,
                value,
                mode,
                lambda,
                is_member: true,
                not_copyable: None,
            });
        }
    }

    /// Whether the project specialises `is_device_copyable` for a class, or for a whole family of types.
    fn is_declared_copyable(&self, class: &Instance<'a>) -> bool {
        let name = class.name();
        let mentions = |code: crate::cpp::Code| code.tokens().iter().any(|token| token.text == name);
        let is_generic = |code: crate::cpp::Code| {
            let takes_any = |arguments: &[TemplateArgument]| matches!(arguments, [TemplateArgument::Type(Type::Named(path)), ..] if path.last().arguments.is_none());
            code.declarations()
                .iter()
                .any(|it| !it.template_parameters().is_empty() && it.specialization().is_some_and(takes_any))
        };
        self.scope.unit.chunks_naming(symbol!("is_device_copyable")).any(|code| mentions(code) || is_generic(code))
    }

    fn why_not_copyable(&mut self, ty: Ty<'a>, depth: u32) -> Option<(Ty<'a>, &'static str)> {
        let class = Class::of(ty);
        let inside = |it: &mut Self, types: &[Ty<'a>]| {
            types.iter().find_map(|inner| it.why_not_copyable(inner.bare(), depth + 1))
        };
        match ty {
            _ if depth >= MAX_DEPTH => None,
            Ty::Array(element, _) => inside(self, &[*element]),
            Ty::External(_) if class.owns_heap_memory() || matches!(class, Class::SmartPointer | Class::Function) => {
                Some((ty, "owns host memory"))
            }
            Ty::External(_) if is_runtime_class(class) && class != Class::HostAccessor => {
                Some((ty, "is a handle to the host's SYCL runtime"))
            }
            Ty::External(_) if matches!(class, Class::Array | Class::Tuple) => inside(self, ty.arguments()),
            Ty::Class(instance) if !instance.0.is_uncertain && !self.is_declared_copyable(instance.0) => {
                let instance = instance.0;
                let is_written = |it: &crate::sema::Declared| !it.decl.is(Specifiers::DEFAULTED | Specifiers::DELETED);
                if instance.members().any(|it| it.decl.is(Specifiers::VIRTUAL)) {
                    return Some((ty, "has a virtual member"));
                }
                if instance.members().any(|it| it.decl.name == symbol!("~") && is_written(&it)) {
                    return Some((ty, "has a user-written destructor"));
                }
                if instance.members().any(|it| {
                    Sema::copies(&it) == Some(false)
                        && is_written(&it)
                        && it
                            .decl
                            .function()
                            .is_some_and(|copy| self.sema().resolve(&copy.parameters[0].ty, &it.scope) == ty)
                }) {
                    return Some((ty, "has a user-written copy constructor"));
                }
                let mut parts = self.sema().bases(instance).to_vec();
                for field in instance.fields() {
                    if let DeclKind::Variable(variable) = &field.decl.kind
                        && !variable.ty.is_reference()
                    {
                        parts.push(self.sema().resolve(&variable.ty, &field.scope));
                    }
                }
                inside(self, &parts)
            }
            _ => None,
        }
    }
}
