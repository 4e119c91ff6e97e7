//! Deciding whether to follow a call, and running the callee.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use super::{Active, Frame, MAX_CALL_DEPTH, Machine, Mode};
use crate::cpp::ir::{Loc, Specifiers, Type};
use crate::cpp::{recurse, symbol};
use crate::sema::{Callee, Declared, Entity, Instance, Same, Ty};
use crate::sycl::api::{self, Class};
use crate::sycl::facts::Device;
use crate::sycl::model::*;

/// A body of at most this many tokens is followed at every call.
const SMALL_BODY: u32 = 120;
/// How often one instance of a larger function is followed with arguments that we know something about.
const MAX_VISITS: u32 = 16;
/// Instances of one template that are followed, of those that differ only in numbers and arithmetic types.
const MAX_INSTANCES: u32 = 8;

#[derive(Clone, Copy)]
pub(super) enum Receiver<'a> {
    None,
    Object(Operand<'a>),
    Closure(u32),
}

impl<'a> Machine<'a> {
    pub(super) fn call_function(
        &mut self,
        callee: &Callee<'a>,
        receiver: Receiver<'a>,
        arguments: &[Operand<'a>],
        is_exact: bool,
        name_loc: Loc,
        loc: Loc,
    ) -> Operand<'a> {
        let (declared, decl) = (callee.declared, callee.declared.decl);
        let this = if let Receiver::Object(this) = receiver { Some(this) } else { None };
        self.note_call(loc);
        if let Some(result) = self.configured_call(
            self.has_configured_functions().then(|| declared.qualified_name()),
            arguments,
            name_loc,
            loc,
        ) {
            return result;
        }
        if decl.is(Specifiers::CONSTEVAL) && !self.mode.is_quiet {
            return self.quietly(|it| it.call_function(callee, receiver, arguments, is_exact, name_loc, loc));
        }
        if callee.function.is_variadic && is_exact | (self.scope.unit.chunks_naming(decl.name).count() <= 1) {
            self.note_device(name_loc, Device::VariadicCall(declared));
        }
        let is_constant = decl.is(Specifiers::CONSTEXPR | Specifiers::CONSTEVAL);
        let met_runtime_value = self.met_runtime_value || !is_constant && !decl.is(Specifiers::DEFAULTED);
        let mut arguments: super::Operands = arguments.into();
        let is_open_ended = arguments.last().is_some_and(|last| last.ty == Ty::UnknownPack);
        for default in callee
            .function
            .parameters
            .iter()
            .skip(arguments.len())
            .map_while(|it| it.default.as_ref().filter(|_| !is_open_ended))
        {
            let value = self.in_scope(callee.scope, |it| {
                let value = it.evaluate(default);
                Operand::new(value.ty, it.read(&value), loc)
            });
            arguments.push(value);
        }
        let is_dispatched = !self.on_device()
            && decl.is(Specifiers::VIRTUAL)
            && decl.name != symbol!("~")
            && this.is_some_and(|this| !self.has_exact_type(&this, &declared));
        let is_worth_following =
            !self.mode.is_quiet || is_constant || matches!(callee.function.result.bare(), Type::Auto);
        let body = if is_worth_following && !is_dispatched {
            self.body_of(callee, this.as_ref(), &arguments, name_loc)
        } else {
            None
        };
        let is_callable = decl.name == symbol!("operator()")
            && this.is_some_and(|this| matches!(self.peek(&this), Value::Object(it) if it.0.is_from_host));
        let result = match body {
            Some(body) => {
                // A name that a library has too may mean the library's function, unless the arguments settle it.
                let is_exact = is_exact || self.is_only_meaning(&declared);
                self.enter(
                    &body,
                    receiver,
                    &arguments,
                    loc,
                    if is_callable { CallKind::Callable } else { CallKind::Function },
                    is_exact,
                )
            }
            None => self.opaque_call(Some(callee), this.as_ref(), &arguments, loc),
        };
        self.met_runtime_value = met_runtime_value;
        result
    }

    /// Whether no class can override a virtual function of this object.
    fn has_exact_type(&mut self, this: &Operand<'a>, declared: &Declared<'a>) -> bool {
        this.address() == Value::Unset
            && this.slot().is_some_and(|slot| {
                self.owned.iter().any(|&local| {
                    self.locals[local as usize].operand.slot() == Some(slot)
                        && self.locals[local as usize].operand.ty.instance().map(Same) == declared.scope.class.map(Same)
                })
            })
    }

    fn is_only_meaning(&mut self, declared: &Declared<'a>) -> bool {
        let name = declared.decl.name;
        let count = declared.decl.function().map_or(0, |function| function.parameters.len());
        let is_alone = matches!(self.sema().unqualified(name, false, &declared.scope), Entity::Functions(all) if all.iter().filter(|it| it.decl.function().is_some_and(|it| it.body.is_some())).count() <= 1 && all.len() <= 2);
        is_alone
            && !api::is_pure(&name)
            && api::effects(&name, count).is_none()
            && !name.starts_with("operator")
            && name != "swap"
            && self.scope.unit.text.unread.iter().all(|(.., is_library)| *is_library)
    }

    /// Runs a function that has a body, unless a limit or an earlier visit makes it pointless.
    pub(super) fn enter(
        &mut self,
        callee: &Callee<'a>,
        receiver: Receiver<'a>,
        arguments: &[Operand<'a>],
        loc: Loc,
        kind: CallKind,
        is_exact: bool,
    ) -> Operand<'a> {
        let decl = callee.declared.decl;
        let (this, closure) = match receiver {
            Receiver::Object(this) => (Some(this), None),
            Receiver::Closure(closure) => (None, Some(closure)),
            Receiver::None => (None, None),
        };
        let owner = closure.map_or(
            this.map_or(callee.scope.class.map_or(Ty::Void, |class| Ty::Class(Same(class))), |this| this.ty),
            |it| Ty::Value(it.into()),
        );
        let instance = self.instance_of(callee, closure, arguments);
        let mut earlier = self.stack.iter().enumerate().filter(|(_, active)| std::ptr::eq(active.decl, decl));
        let is_same_instance = |active: &Active<'a>| active.arguments == callee.arguments && active.owner == owner;
        let cycle = earlier.clone().find(|(_, active)| is_same_instance(active)).map(|(index, _)| index);
        let is_too_deep =
            self.stack.len() >= MAX_CALL_DEPTH || earlier.nth(if self.mode.is_quiet { 24 } else { 3 }).is_some();
        let is_generic = callee.function.parameters.iter().any(|it| matches!(it.ty.bare(), Type::Auto))
            || !callee.arguments.iter().chain([&owner]).all(|it| it.is_concrete());
        if let Some(first) =
            cycle.filter(|&first| self.kernel.as_ref().is_some_and(|kernel| first >= kernel.first_frame))
            && is_exact
            && !is_generic
            && self.stack[first + 1..].iter().all(|active| active.is_exact)
        {
            self.note_device(loc, Device::Recursion(decl.name));
        }
        let starts_device_code = matches!(kind, CallKind::Launch | CallKind::DeviceEntry);
        let is_blocked = is_too_deep || cycle.is_some() && !self.mode.is_quiet || self.is_exhausted();
        self.run.was_cut_short |= self.is_exhausted();
        if is_blocked
            || !starts_device_code
                && !self.mode.is_quiet
                && !self.is_worth_entering(callee, instance, this.as_ref(), closure.is_some(), arguments)
        {
            let called = closure.map(|it| Operand::new(Ty::Unknown, Value::Closure(it), loc));
            return self.looked_into(|it| it.opaque_call(Some(callee), this.or(called).as_ref(), arguments, loc));
        }
        if let Some(closure) = closure {
            self.closures[closure as usize].has_run = true;
        }
        self.stack.push(Active { decl, arguments: callee.arguments, owner, is_exact });
        let lambda = closure.map(|it| self.closures[it as usize].lambda);
        let frame =
            Frame { callee: Some(*callee), lambda, instance, first_owned: self.owned.len(), ..Frame::default() };
        let first_local = self.locals.len();
        let result = recurse(|| self.run_frame(frame, this, arguments, loc, kind));
        self.locals.truncate(first_local.max(self.pinned_locals));
        self.stack.pop();
        Operand { double_literal: None, ..result.at(loc) }
    }

    fn is_worth_entering(
        &mut self,
        callee: &Callee<'a>,
        instance: u64,
        this: Option<&Operand<'a>>,
        is_closure: bool,
        arguments: &[Operand<'a>],
    ) -> bool {
        let decl = callee.declared.decl;
        let visits = self.visit(std::ptr::from_ref(decl) as usize, instance);
        let size = callee.function.body.as_ref().map_or(0, |body| body.loc.last - body.loc.first);
        if visits == 0
            && !is_closure
            && !callee.arguments.is_empty()
            && self.visit(std::ptr::from_ref(callee.function) as usize, self.family_of(callee)) >= MAX_INSTANCES
        {
            return false;
        }
        if visits == 0
            || !self.on_device()
                && self.is_live()
                && !is_closure
                && !self.followed_on_host.contains(&Same(decl))
                && !self.is_thrifty()
        {
            return true;
        }
        if self.is_thrifty() {
            self.run.was_cut_short |= self.is_live();
            return false;
        }
        // A command group or a kernel must be run for its launch to mean anything.
        is_closure && (self.is_live() || visits < 4)
            || size <= SMALL_BODY && (self.is_live() || size < 60)
            || self.is_live() && visits < MAX_VISITS && self.is_informative(this, arguments)
    }

    /// Equal for the instances of a template that differ only in numbers and arithmetic types.
    fn family_of(&self, callee: &Callee<'a>) -> u64 {
        let mut hasher = FxHasher::default();
        let is_plain = |ty: &Ty| matches!(ty.pointee().unwrap_or(*ty).bare(), Ty::Scalar(_) | Ty::Value(_));
        let class = callee.scope.class.map(|class| Ty::Class(Same(class)));
        callee
            .arguments
            .iter()
            .copied()
            .chain(class)
            .filter(|ty| !is_plain(ty))
            .for_each(|ty| self.hash_type(ty, &mut hasher, 0));
        !hasher.finish() << 2
    }

    /// Tells apart the instances of a function that may reach different code.
    pub(super) fn instance_of(&self, callee: &Callee<'a>, closure: Option<u32>, arguments: &[Operand<'a>]) -> u64 {
        let mut hasher = FxHasher::default();
        closure.map(|closure| self.closures[closure as usize].instance).hash(&mut hasher);
        let deduced = callee
            .function
            .parameters
            .iter()
            .zip(arguments)
            .filter(|(it, _)| matches!(it.ty.bare(), Type::Auto))
            .map(|(_, it)| it.ty);
        let class = callee.scope.class.map(|class| Ty::Class(Same(class))).filter(|_| closure.is_none());
        callee.arguments.iter().copied().chain(class).chain(deduced).for_each(|ty| self.hash_type(ty, &mut hasher, 0));
        hasher.finish() << 2
    }

    pub(super) fn hash_type(&self, ty: Ty<'a>, hasher: &mut FxHasher, depth: u32) {
        match ty {
            Ty::Closure(lambda, closure) => (lambda, self.closures[closure as usize].instance).hash(hasher),
            Ty::Name(entity) if let Entity::Functions([first, ..]) | Entity::TypeName([first, ..]) = entity.0 => {
                Same(first.decl).hash(hasher)
            }
            Ty::Class(_) | Ty::External(_) | Ty::Pack(_) => {
                (ty.instance().map(|class| Same(class.class)), ty.library_name()).hash(hasher);
                ty.arguments().iter().filter(|_| depth < 4).for_each(|it| self.hash_type(*it, hasher, depth + 1));
            }
            _ => ty.hash(hasher),
        }
    }

    fn run_frame(
        &mut self,
        frame: Frame<'a>,
        this: Option<Operand<'a>>,
        arguments: &[Operand<'a>],
        loc: Loc,
        kind: CallKind,
    ) -> Operand<'a> {
        let Some((callee, body)) = frame.callee.and_then(|it| Some((it, it.scope.code.body(it.function)?))) else {
            return Operand::unknown(loc);
        };
        let (decl, first_owned) = (callee.declared.decl, frame.first_owned);
        let (outer_scope, exits) = (self.scope, self.open_function_exits());
        let scope = self.bind_parameters(&callee, this, arguments, loc);
        let name = if frame.lambda.is_some() {
            symbol!("")
        } else {
            callee.scope.class.filter(|_| decl.name == symbol!("operator()")).map_or(decl.name, Instance::name)
        };
        let call = &*self.arena.alloc(Call { site: self.site(loc), callee: name, body: Same(decl), kind });
        let (outer_call, entered) = (self.call.replace(call), self.path);
        let outer_frame =
            std::mem::replace(&mut self.frame, Frame { mark: self.store.mark(), nesting: self.nesting, ..frame });
        self.scope = scope;
        self.note_entered(&callee, body);
        if body.is_damaged {
            self.lose_track();
        }
        // A function that is given a work-item is device code, however we came to it.
        let is_given_item = self.mode.is_uncertain
            && callee.function.parameters.iter().zip(arguments).any(|(parameter, argument)| {
                Class::of(argument.ty).is_work_item_handle()
                    && Class::of(self.sema().resolve(&parameter.ty, &callee.declared.scope)).is_work_item_handle()
            });
        let mode = Mode {
            is_uncertain: self.mode.is_uncertain && !is_given_item,
            is_ghost: self.mode.is_ghost || body.is_damaged,
            ..self.mode
        };
        let end = callee.function.body.as_ref().map_or(decl.loc, |body| body.loc);
        self.with_mode(mode, |it| {
            if let Some(this) = this.filter(|_| callee.scope.class.is_some_and(|class| class.name() == decl.name)) {
                it.run_initializers(&callee, &this);
            }
            it.sequence(&body.statements);
            if !it.is_dead {
                it.destroy_locals(first_owned, end);
            }
        });
        if body.is_damaged {
            self.lose_track();
        }
        let mut frame = std::mem::replace(&mut self.frame, outer_frame);
        let fell_off = Operand::new(
            if matches!(callee.function.result, Type::Void | Type::Auto) { Ty::Void } else { Ty::Unknown },
            Value::UNKNOWN,
            loc,
        );
        let result = match frame.result {
            Some(result) => {
                self.is_dead = false;
                result
            }
            None if frame.returns.is_empty() => fell_off,
            None => {
                if !self.is_dead {
                    let result = if fell_off.ty == Ty::Void { fell_off } else { frame.returns[0].result };
                    frame.returns.push(self.outcome(frame.mark, result));
                }
                self.join(frame.mark, frame.returns).unwrap_or(fell_off)
            }
        };
        if self.on_device() || self.is_dead {
            self.path = entered;
        }
        self.close_function_exits(exits);
        self.owned.truncate(first_owned);
        (self.scope, self.call) = (outer_scope, outer_call);
        result
    }

    /// Passes the arguments, still in the caller's code. Gives the callee's scope.
    fn bind_parameters(
        &mut self,
        callee: &Callee<'a>,
        this: Option<Operand<'a>>,
        arguments: &[Operand<'a>],
        loc: Loc,
    ) -> crate::sema::Scope<'a> {
        let outer = self.scope;
        self.scope.bindings = callee.scope.bindings;
        if let Some(this) = this.or_else(|| {
            callee
                .scope
                .class
                .filter(|_| {
                    callee.scope.local(symbol!("this")).is_none() && !callee.declared.decl.is(Specifiers::STATIC)
                })
                .map(|class| self.unknown_argument(Ty::Class(Same(class)), loc))
        }) {
            let this = if this.is_temporary() { self.place(&this) } else { this };
            let ty = if this.ty.instance().is_some() {
                this.ty
            } else {
                callee.scope.class.map_or(this.ty, |class| Ty::Class(Same(class)))
            };
            self.bind(symbol!("this"), Operand { ty, is_const: false, ..this }, true);
        }
        let known = arguments.iter().position(|it| it.ty == Ty::UnknownPack);
        let mut given = &arguments[..known.unwrap_or(arguments.len())];
        for (index, parameter) in callee.function.parameters.iter().enumerate() {
            if parameter.is_pack {
                let later = &callee.function.parameters[index + 1..];
                let required = later.iter().filter(|it| it.default.is_none() && !it.is_pack).count();
                let count = given.len().saturating_sub(if known.is_some() { 0 } else { required });
                let bindings = self.scope.bindings;
                let passed: Vec<u32> = given[..count].iter().map(|it| self.pass_in_pack(parameter, it)).collect();
                given = &given[count..];
                let mut elements: Vec<Operand> =
                    passed.iter().map(|&local| self.locals[local as usize].operand).collect();
                elements.extend(known.map(|at| arguments[at]));
                self.scope.bindings = bindings;
                let local = self.bind(parameter.name, Operand::new(Ty::UnknownPack, Value::UNKNOWN, loc), true);
                self.locals[local as usize].pack =
                    (known.is_none() || elements.len() > 1).then(|| self.keep(&elements));
                continue;
            }
            let ty = self.sema().resolve(&parameter.ty, &callee.scope);
            let argument = given.split_off_first().copied().unwrap_or_else(|| self.unknown_argument(ty, loc));
            // Passing an element to a reference behind an alias does not read it.
            let is_hidden_reference = !parameter.ty.is_reference()
                && argument.address().pointer().is_some()
                && self.sema().hides_reference(&parameter.ty, &callee.scope);
            let local = match is_hidden_reference {
                true => self.bind_reference(parameter.name, ty, &argument, argument.is_const),
                false => self.pass(parameter, ty, &argument),
            };
            let is_template_parameter =
                |name| callee.declared.decl.template_parameters().iter().any(|it| Some(it.name) == name);
            self.locals[local as usize].is_deduced =
                matches!(parameter.ty.bare(), Type::Named(path) if is_template_parameter(path.as_plain_name()));
        }
        let scope = crate::sema::Scope { bindings: self.scope.bindings, ..callee.scope };
        self.scope = outer;
        scope
    }
}
