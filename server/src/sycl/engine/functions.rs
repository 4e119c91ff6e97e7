//! Finding a function's body, deciding whether to follow it, and running it.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use super::{Active, Frame, MAX_CALL_DEPTH, Machine, Mode};
use crate::cpp::ir::{Decl, Loc, Specifiers, Type};
use crate::cpp::{recurse, symbol};
use crate::sema::{Callee, Declared, Entity, Instance, Same, Ty, Unit};
use crate::sycl::api::{self, Class, Restriction};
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

pub(super) type DefinitionKey<'a> = (Same<'a, Decl>, Option<Same<'a, Instance<'a>>>, &'a [Ty<'a>], Same<'a, Unit>);

/// What one unit says of a function.
#[derive(Clone, Copy)]
pub(super) struct Definition<'a> {
    pub body: Option<Callee<'a>>,
    pub is_defaulted: bool,
    pub is_external: bool,
}

impl<'a> Machine<'a> {
    pub(super) fn is_marked_external(&self, declared: &Declared<'a>) -> bool {
        has_attribute(declared, "sycl_device")
    }

    pub(super) fn definition(&mut self, callee: &Callee<'a>) -> Definition<'a> {
        match callee.function.body {
            Some(_) => Definition { body: Some(*callee), is_defaulted: false, is_external: false },
            None => self.definition_in(callee, self.scope.unit),
        }
    }

    pub(super) fn definition_in(&mut self, callee: &Callee<'a>, unit: &'a Unit) -> Definition<'a> {
        let key = (Same(callee.declared.decl), callee.declared.scope.class.map(Same), callee.arguments, Same(unit));
        if let Some(known) = self.definitions.get(&key) {
            return *known;
        }
        let all = self.sema().redeclarations(callee, unit);
        let sees_declaration = callee.declared.scope.class.is_some() || std::ptr::eq(unit, callee.declared.scope.unit);
        let is_external =
            all.iter().chain(sees_declaration.then_some(callee)).any(|it| self.is_marked_external(&it.declared));
        let is_defaulted = all.iter().any(|it| it.declared.decl.is(Specifiers::DEFAULTED));
        let definition =
            Definition { is_defaulted, body: all.into_iter().find(|it| it.function.body.is_some()), is_external };
        self.definitions.insert(key, definition);
        definition
    }

    /// The definitions in the nearest other units that have any.
    fn definitions_elsewhere(&mut self, callee: &Callee<'a>) -> Vec<Definition<'a>> {
        let name = callee.declared.indexed_name();
        let is_internal = |it: &Callee| {
            it.declared.decl.is(Specifiers::STATIC) || it.declared.scope.code.chunk.is_in_unnamed_namespace
        };
        let (program, unit) = (self.program, self.scope.unit);
        for group in [false, true]
            .into_iter()
            .flat_map(|is_wide| program.units_defining(name, callee.declared.scope.code, unit, is_wide))
        {
            let mut found: Vec<Definition> = group.into_iter().map(|unit| self.definition_in(callee, unit)).collect();
            found.retain(|it| it.body.is_some_and(|body| !is_internal(&body)));
            found.dedup_by_key(|it| it.body.map(|body| Same(body.declared.decl)));
            if !found.is_empty() {
                return found;
            }
        }
        Vec::new()
    }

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

    fn body_of(
        &mut self,
        callee: &Callee<'a>,
        this: Option<&Operand<'a>>,
        arguments: &[Operand<'a>],
        name_loc: Loc,
    ) -> Option<Callee<'a>> {
        let (declared, decl) = (callee.declared, callee.declared.decl);
        let here = self.definition(callee);
        if here.body.is_some()
            || here.is_defaulted
            || decl.is(Specifiers::DEFAULTED | Specifiers::DELETED | Specifiers::PURE)
            || self.mode.is_quiet
        {
            return here.body;
        }
        if !self.on_device() {
            let returns_handle = !matches!(callee.function.result.bare(), Type::Void | Type::Scalar(_))
                && self.returns_memory_or_queue(callee);
            let is_worth_a_look = self.is_live() && (returns_handle || self.is_informative(this, arguments))
                || arguments.iter().any(|it| self.takes_work_item(it));
            return match &is_worth_a_look.then(|| self.definitions_elsewhere(callee))?[..] {
                [only] => only.body,
                _ => None,
            };
        }
        if decl.name.starts_with("__") || api::is_pure(&decl.name) && declared.scope.namespace.is_empty() {
            return None;
        }
        self.note_external_call(declared.qualified_name(), name_loc);
        if !here.is_external {
            if !self.program.is_partial(self.scope.unit) && !self.may_be_defined_unseen(&declared) {
                self.note_device(name_loc, Device::Undefined(declared));
            }
            return None;
        }
        let elsewhere = self.definitions_elsewhere(callee);
        let linked = elsewhere.iter().find(|it| it.is_external).and_then(|it| it.body);
        if linked.is_none() && self.program.is_whole() && !self.may_be_defined_unseen(&declared) {
            let host_only = elsewhere.first().and_then(|it| it.body).map(|body| body.declared);
            let may_be_elsewhere = host_only.is_none()
                && (self.program.is_partial(self.scope.unit)
                    || self.scope.unit.chunks_naming(symbol!("main")).next().is_none());
            self.note_device(name_loc, Device::Unlinked { declared, host_only, may_be_elsewhere });
        }
        linked.filter(|_| elsewhere.len() == 1)
    }

    /// Whether the body may be in code that did not parse, was skipped, or that we failed to match.
    fn may_be_defined_unseen(&mut self, declared: &Declared<'a>) -> bool {
        let (name, unit) = (declared.decl.name, self.scope.unit);
        let count = declared.decl.function().map(|function| function.parameters.len());
        let is_template = !declared.decl.templates.is_empty()
            || declared.scope.class.is_some_and(|class| !class.arguments.is_empty());
        let has_like_body = |it: &Decl| {
            it.name == name && it.function().is_some_and(|it| it.body.is_some() && Some(it.parameters.len()) == count)
        };
        let is_loosely_typed = is_template
            || declared.decl.function().is_some_and(|it| {
                it.parameters.iter().any(|it| super::escape::is_opaque(self.sema().resolve(&it.ty, &declared.scope)))
            });
        declared.scope.code.syntax().is_damaged
            || declared.decl.is(Specifiers::FRIEND)
            || self.program.skipped_code_mentions(unit, &name)
            || unit.chunks_naming(name).any(|code| {
                code.syntax().is_damaged || is_loosely_typed && code.declarations().iter().any(has_like_body)
            })
    }

    fn returns_memory_or_queue(&mut self, callee: &Callee<'a>) -> bool {
        let result = self.sema().resolve(&callee.function.result, &callee.scope);
        matches!(result, Ty::Pointer(inner) if inner.instance().is_none()) || Class::of(result) == Class::Queue
    }

    /// Whether a callee could do anything that matters with these arguments.
    fn is_informative(&mut self, this: Option<&Operand<'a>>, arguments: &[Operand<'a>]) -> bool {
        let mut is_informative = false;
        for argument in arguments.iter().chain(this) {
            let value = argument.slot().map_or_else(
                || if let Place::Temporary(value) = argument.place { value } else { argument.address() },
                |slot| self.store.get(slot),
            );
            is_informative |= Class::of(argument.ty).is_work_item_handle();
            for value in [value, argument.address()] {
                self.reach(value, 3, &mut |it, value| {
                    is_informative |= match value {
                        Value::Pointer(Pointer { block, .. }) if it.on_device() => block.0.origin != Origin::Private,
                        Value::Pointer(Pointer { block, .. }) => {
                            block.0.origin != Origin::Unknown || block.0.is_in_use.get()
                        }
                        Value::Queue(queue) => queue.0.construction.is_some(),
                        Value::Object(object) => object.0.is_constructed && !it.on_device(),
                        Value::Closure(_) | Value::Handler(_) | Value::Buffer(_) | Value::Event(_) => true,
                        _ => false,
                    }
                });
            }
        }
        is_informative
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
        let result = recurse(|| self.run_frame(frame, this, arguments, loc, kind));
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
        let given = &arguments[..known.unwrap_or(arguments.len())];
        for (index, parameter) in callee.function.parameters.iter().enumerate() {
            if parameter.is_pack {
                let bindings = self.scope.bindings;
                let passed: Vec<u32> =
                    given.iter().skip(index).map(|argument| self.pass(parameter, Ty::Unknown, argument)).collect();
                let mut elements: Vec<Operand> =
                    passed.iter().map(|&local| self.locals[local as usize].operand).collect();
                elements.extend(known.map(|at| arguments[at]));
                self.scope.bindings = bindings;
                let local = self.bind(parameter.name, Operand::new(Ty::UnknownPack, Value::UNKNOWN, loc), true);
                self.locals[local as usize].pack =
                    (known.is_none() || elements.len() > 1).then(|| self.keep(&elements));
                break;
            }
            let ty = self.sema().resolve(&parameter.ty, &callee.scope);
            let argument = given.get(index).copied().unwrap_or_else(|| self.unknown_argument(ty, loc));
            let local = self.pass(parameter, ty, &argument);
            let is_template_parameter =
                |name| callee.declared.decl.template_parameters().iter().any(|it| Some(it.name) == name);
            self.locals[local as usize].is_deduced =
                matches!(parameter.ty.bare(), Type::Named(path) if is_template_parameter(path.as_plain_name()));
        }
        let scope = crate::sema::Scope { bindings: self.scope.bindings, ..callee.scope };
        self.scope = outer;
        scope
    }

    fn has_configured_functions(&self) -> bool {
        let dialect = self.facts.dialect;
        [
            &dialect.host_only_functions,
            &dialect.waiting_functions,
            &dialect.device_allocators,
            &dialect.shared_allocators,
            &dialect.host_allocators,
        ]
        .iter()
        .any(|names| !names.is_empty())
    }

    /// A function that the settings describe.
    pub(super) fn configured_call(
        &mut self,
        name: Option<crate::cpp::Symbol>,
        arguments: &[Operand<'a>],
        name_loc: Loc,
        loc: Loc,
    ) -> Option<Operand<'a>> {
        let (name, dialect) = (name?, self.facts.dialect);
        let lists = |names: &[String]| names.iter().any(|listed| listed.trim_start_matches("::") == name.as_str());
        let allocators = [
            (&dialect.device_allocators, UsmKind::Device),
            (&dialect.shared_allocators, UsmKind::Shared),
            (&dialect.host_allocators, UsmKind::Host),
        ];
        if self.on_device() && lists(&dialect.host_only_functions) {
            self.note_device(
                name_loc,
                Device::Library { name, restriction: Restriction::Project, redeclared_external: None },
            );
        } else if lists(&dialect.waiting_functions) {
            self.complete(u128::MAX, None);
        } else {
            let (_, kind) = allocators.into_iter().find(|(names, _)| lists(names))?;
            let block = Block { is_managed: true, ..self.block(Origin::Usm(kind), Ty::Void, loc) };
            return Some(Operand::new(Ty::Unknown, self.point_to(block), loc));
        }
        Some(self.opaque_call(None, None, arguments, loc))
    }
}

/// Whether an attribute before a declaration's name, or after its parameters, spells a word.
pub fn has_attribute(declared: &Declared, word: &str) -> bool {
    let decl = declared.decl;
    let end = decl.function().map_or(decl.name_loc.last, |function| function.parameters_end + 1);
    let attributes = declared.scope.code.attributes(Loc { first: decl.loc.first, last: end.min(decl.loc.last) });
    attributes.iter().any(|attribute| attribute.tokens.iter().any(|token| token.is(word)))
}
