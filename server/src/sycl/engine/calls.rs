//! From a call expression to the function that it means.

use super::escape::is_opaque;
use super::functions::Receiver;
use super::library::LibraryCall;
use super::{Machine, Mode};
use crate::cpp::ir::{Expr, ExprKind, Loc, Member, Path as Name, Specifiers};
use crate::cpp::{Symbol, symbol};
use crate::sema::{Declared, Entity, Overloads, Ty};
use crate::sycl::api::{self, Class};
use crate::sycl::facts::Device;
use crate::sycl::model::*;

/// Candidates that are looked into when the overload is not known.
const MAX_CANDIDATES: usize = 16;

fn types_of<'a>(arguments: &[Operand<'a>]) -> smallvec::SmallVec<[Ty<'a>; 8]> {
    arguments.iter().map(|argument| argument.ty).collect()
}

impl<'a> Machine<'a> {
    pub(super) fn call_expression(&mut self, callee: &'a Expr, written: &'a [Expr], loc: Loc) -> Operand<'a> {
        match &callee.kind {
            ExprKind::Name(name) => self.named_call(name, written, loc),
            ExprKind::Member(member) => self.member_call(member, written, loc),
            ExprKind::PointerToMember(object) => {
                let (object, arguments) = (self.evaluate(object), self.arguments(written));
                self.note_device(loc, Device::IndirectCall(None));
                self.opaque_call(None, Some(&object), &arguments, loc)
            }
            _ => {
                let (callable, arguments) = (self.evaluate(callee), self.arguments(written));
                self.call_value(&callable, &[], &arguments, loc)
            }
        }
    }

    fn named_call(&mut self, name: &'a Name, written: &'a [Expr], loc: Loc) -> Operand<'a> {
        let (mut entity, scope) = (self.lookup(name), self.scope);
        if let Entity::Type(Ty::Name(named)) = entity {
            entity = *named.0;
        }
        let is_other_side = matches!(entity, Entity::External(it) if it == if self.on_device() { "__host_pass_only" } else { "__device_pass_only" });
        if is_other_side {
            return Operand::unknown(loc);
        }
        let (explicit, arguments) = (self.template_arguments(name), self.arguments(written));
        let types = types_of(&arguments);
        let last = name.last().name;
        let visible = match entity {
            Entity::Local(_) | Entity::Value(_) => {
                let callable = self.entity(entity, &[], name.loc);
                let is_constant = match entity {
                    Entity::Local(local) => !self.locals[local as usize].is_runtime,
                    _ => callable.is_const && matches!(entity, Entity::Value(it) if !it.needs_object()),
                };
                // A constant pointer to a function is folded into a direct call.
                let callable = if is_constant && matches!(callable.ty, Ty::Pointer(_)) {
                    Operand::new(Ty::Unknown, self.peek(&callable), name.loc)
                } else {
                    callable
                };
                let is_deduced = matches!(entity, Entity::Local(local) if self.locals[local as usize].is_deduced);
                return self.call_variable(&callable, is_deduced, &arguments, loc);
            }
            Entity::Type(_) | Entity::TypeName(_) => {
                let ty = self.sema().apply(entity, name.last().arguments.as_ref().map(|_| explicit), &scope).bare();
                self.note_call(loc);
                return self.construct(ty, &arguments, loc);
            }
            Entity::Functions(visible) => visible,
            _ => &[],
        };
        let mut candidates: smallvec::SmallVec<[Declared; 2]> = visible.into();
        if name.as_plain_name().is_some() && visible.iter().all(|it| it.scope.class.is_none()) {
            candidates.extend(self.sema().associated_functions(last, &types, scope.unit));
        }
        let overloads = self.sema().overloads(&candidates, explicit, &types);
        let library = match entity {
            Entity::External(full) => Some(full),
            Entity::ExternalMember(owner, member) => {
                Some(format!("{}::{member}", owner.library_name()).as_str().into())
            }
            Entity::Functions([first, ..]) => self.library_twin(first, name, &overloads, arguments.len()),
            _ => None,
        };
        let is_project_call =
            !overloads.best.is_empty() && (library.is_none() || visible.is_empty() && !overloads.is_doubtful);
        match library {
            _ if is_project_call => {
                let this = self.this();
                self.invoke(overloads, this, &arguments, name.loc, loc)
            }
            Some(full) => {
                let redeclared = overloads.best.first().filter(|it| self.is_marked_external(&it.declared));
                let redeclared = redeclared.map(|it| Site {
                    code: it.declared.scope.code,
                    loc: it.declared.decl.name_loc,
                    call: None,
                });
                self.library_function(
                    full,
                    redeclared,
                    &LibraryCall {
                        name: api::last_name(full.as_str()),
                        types: explicit,
                        arguments: &arguments,
                        written: name,
                        name_loc: name.loc,
                        loc,
                    },
                )
            }
            None => self.unresolved_call(None, &arguments, name.loc, loc),
        }
    }

    /// The library function that a call means although the project declares the name too.
    fn library_twin(
        &mut self,
        first: &Declared<'a>,
        name: &Name,
        overloads: &Overloads<'a>,
        arguments: usize,
    ) -> Option<Symbol> {
        let full = if first.scope.namespace.is_empty() || name.segments.len() == 1 {
            first.decl.name
        } else {
            api::canonical(first.qualified_name())
        };
        let is_c_function = api::restriction(&full, arguments).is_some()
            || api::is_pure(&full)
            || api::effects(&full, arguments).is_some();
        let is_known = first.scope.class.is_none()
            && (is_c_function || api::is_library(&full) || matches!(full.as_str(), "free" | "malloc"));
        let fits_none = overloads.best.is_empty() || overloads.is_doubtful;
        let is_redeclaration = |it: &mut Self| {
            let [only] = &overloads.best[..] else { return false };
            first.scope.namespace.is_empty()
                && api::restriction(&full, arguments).is_some()
                && it.definition(only).body.is_none()
        };
        (is_known && (fits_none || is_redeclaration(self))).then_some(full)
    }

    fn member_call(&mut self, member: &'a Member, written: &'a [Expr], loc: Loc) -> Operand<'a> {
        let mut object = self.object_of(member);
        let name = member.path.last().name;
        let position = self.scope.code.slice(member.path.loc).iter().position(|token| token.text == name);
        let name_loc = position.map_or(member.path.loc, |position| Loc::at(member.path.loc.first + position as u32));
        let (explicit, arguments) = (self.template_arguments(&member.path), self.arguments(written));
        if name == symbol!("~") {
            return Operand::unknown(loc);
        }
        if name == symbol!("operator()") {
            return self.call_value(&object, explicit, &arguments, loc);
        }
        let entity = if member.path.segments.len() > 1 {
            self.lookup(&member.path)
        } else {
            self.sema().member(object.ty, name)
        };
        match entity {
            Entity::Functions(candidates) => {
                let overloads = self.sema().overloads(candidates, explicit, &types_of(&arguments));
                let is_evident = !member.is_arrow
                    && matches!(&member.object.kind, ExprKind::Name(it) if self.names_own_object(it))
                    || object.is_temporary();
                if member.path.segments.len() > 1 || is_evident {
                    self.note_virtual_call(&overloads, true, name_loc);
                }
                if !object.is_temporary() || self.mode.is_quiet {
                    return self.invoke(overloads, Some(object), &arguments, name_loc, loc);
                }
                let temporary = self.place(&object);
                let result = self.invoke(overloads, Some(temporary), &arguments, name_loc, loc);
                // A result that refers to the temporary is about to be used.
                if result.is_temporary() && result.ty.pointee().is_none() {
                    self.destroy(&temporary, Loc::at(loc.last), symbol!(""));
                }
                return result;
            }
            Entity::Value(field) => {
                let callable = if field.needs_object() {
                    self.field(&object, field, name_loc)
                } else {
                    self.entity(entity, &[], name_loc)
                };
                return self.call_value(&callable, &[], &arguments, loc);
            }
            Entity::ExternalMember(base, _) if object.ty.instance().is_some() => {
                object = self.unknown_result(*base, Vary::empty(), object.loc)
            }
            _ => {}
        }

        self.library_member(
            &object,
            &LibraryCall {
                name: name.as_str(),
                types: explicit,
                arguments: &arguments,
                written: &member.path,
                name_loc,
                loc,
            },
        )
    }

    /// Whether a name is a variable that holds its object by value.
    fn names_own_object(&mut self, name: &'a Name) -> bool {
        matches!(self.lookup(name), Entity::Local(local) if self.owned.contains(&local))
    }

    fn call_variable(
        &mut self,
        callable: &Operand<'a>,
        is_deduced: bool,
        arguments: &[Operand<'a>],
        loc: Loc,
    ) -> Operand<'a> {
        if let (Value::Function(function), true) = (self.peek(callable), is_deduced) {
            self.note_device(loc, Device::IndirectCall(Some(function.0.1)));
            return self.aside_from_facts(|it| it.call_value(callable, &[], arguments, loc));
        }
        self.call_value(callable, &[], arguments, loc)
    }

    fn aside_from_facts<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.with_mode(Mode { is_uncertain: self.mode.is_uncertain || self.on_device(), ..self.mode }, work)
    }

    pub(super) fn call_value(
        &mut self,
        callable: &Operand<'a>,
        explicit: &'a [Ty<'a>],
        arguments: &[Operand<'a>],
        loc: Loc,
    ) -> Operand<'a> {
        let value = self.peek(callable);
        let is_pointer =
            matches!(callable.ty, Ty::Pointer(Ty::Function)) || callable.ty == Ty::Function && !callable.is_temporary();
        if is_pointer {
            self.note_device(loc, Device::IndirectCall(None));
        }
        match (callable.ty, value) {
            (_, Value::Closure(closure)) | (Ty::Closure(_, closure), _) => {
                self.call_closure(closure, explicit, arguments, loc)
            }
            (_, Value::Function(function)) if let Entity::Functions(candidates) = function.0.0 => {
                let overloads = self.sema().overloads(candidates, &[], &types_of(arguments));
                self.invoke(overloads, None, arguments, callable.loc, loc)
            }
            (Ty::Class(_), _)
                if let Entity::Functions(candidates) = self.sema().member(callable.ty, symbol!("operator()")) =>
            {
                let overloads = self.sema().overloads(candidates, explicit, &types_of(arguments));
                self.invoke(overloads, Some(*callable), arguments, callable.loc, loc)
            }
            (Ty::External(_), _) if !is_opaque(callable.ty) && Class::of(callable.ty) != Class::Function => {
                self.note_call(loc);
                let vary = self.hand_over(None, None, arguments, &mut |_, _| {});
                self.unknown_result(Ty::Unknown, vary | Vary::UNKNOWN, loc)
            }
            _ => self.unresolved_call(Some(callable), arguments, callable.loc, loc),
        }
    }

    pub(super) fn unresolved_call(
        &mut self,
        this: Option<&Operand<'a>>,
        arguments: &[Operand<'a>],
        name_loc: Loc,
        loc: Loc,
    ) -> Operand<'a> {
        self.note_unresolved(name_loc, loc);
        // An undefined macro that is given a lambda, such as a type dispatch, runs it in place.
        if let (true, Some(Ty::Closure(_, closure))) =
            (self.scope.code.slice(name_loc)[0].looks_like_macro(), arguments.last().map(|last| last.ty))
        {
            self.perhaps(loc, &mut |it| it.run_with_unknown_arguments(closure, loc));
            return Operand::unknown(loc);
        }
        self.opaque_call(None, this, arguments, loc)
    }

    fn note_virtual_call(&mut self, overloads: &Overloads<'a>, is_bound_statically: bool, loc: Loc) {
        let [callee] = &overloads.best[..] else { return };
        let (declared, decl) = (callee.declared, callee.declared.decl);
        let Some(class) = declared.scope.class.filter(|_| self.on_device() && decl.name != symbol!("~")) else {
            return;
        };
        let count = callee.function.parameters.len();
        let overrides = |it: Declared| {
            it.decl.is(Specifiers::VIRTUAL) && it.decl.function().is_some_and(|it| it.parameters.len() == count)
        };
        let is_noted = self.facts.device.last().is_some_and(|last| {
            matches!(last.what, Device::VirtualCall { .. }) && last.site.key() == self.site(loc).key()
        });
        if !is_noted && self.sema().inherited(class, decl.name).any(overrides) {
            self.note_device(loc, Device::VirtualCall { declared, is_bound_statically });
        }
    }

    pub(super) fn invoke(
        &mut self,
        overloads: Overloads<'a>,
        this: Option<Operand<'a>>,
        arguments: &[Operand<'a>],
        name_loc: Loc,
        loc: Loc,
    ) -> Operand<'a> {
        let receiver = |callee: &crate::sema::Callee| {
            this.filter(|_| callee.declared.needs_object()).map_or(Receiver::None, Receiver::Object)
        };
        match &overloads.best[..] {
            [] => self.unresolved_call(this.as_ref(), arguments, name_loc, loc),
            [only] if !overloads.is_doubtful => {
                self.note_virtual_call(
                    &overloads,
                    self.scope.code.slice(name_loc).iter().any(|token| token.is("::")),
                    name_loc,
                );
                self.call_function(only, receiver(only), arguments, overloads.is_exact, name_loc, loc)
            }
            several => {
                for callee in several.iter().take(if self.mode.is_quiet { 0 } else { MAX_CANDIDATES }) {
                    let mode = Mode { is_ghost: true, is_uncertain: true, ..self.mode };
                    self.aside(mode, |it| it.call_function(callee, receiver(callee), arguments, false, name_loc, loc));
                }
                let results: Vec<Ty> =
                    several.iter().map(|it| self.sema().resolve(&it.function.result, &it.scope)).collect();
                let this = this.filter(|_| several.iter().any(|it| it.declared.needs_object()));
                let result = self.looked_into(|it| it.opaque_call(None, this.as_ref(), arguments, loc));
                let vary = self.peek(&result).vary();
                if results.iter().all(|ty| *ty == results[0]) {
                    self.unknown_result(results[0], vary, loc)
                } else {
                    result
                }
            }
        }
    }
}
