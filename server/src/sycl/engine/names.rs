//! What a name evaluates to, and the engine's side of name resolution.

use super::Machine;
use crate::cpp::ir::{DeclKind, Expr, Loc, Path as Name, Scalar, Specifiers};
use crate::cpp::{Symbol, symbol};
use crate::sema::{Declared, Entity, Evaluator, Same, Scope, Ty};
use crate::sycl::api::{self, Class};
use crate::sycl::facts::Device;
use crate::sycl::model::*;

impl<'a> Evaluator<'a> for Machine<'a> {
    fn constant(&mut self, expr: &'a Expr, scope: &Scope<'a>) -> Ty<'a> {
        self.in_scope(*scope, |it| {
            it.quietly(|it| {
                let operand = it.evaluate(expr);
                it.as_template_argument(&operand)
            })
        })
    }

    fn constant_of(&mut self, entity: Entity<'a>, arguments: &'a [Ty<'a>]) -> Ty<'a> {
        if let Entity::External(name) = entity
            && !is_constant_name(&name)
            && self.sema().trait_value(&name, arguments).is_none()
        {
            return Ty::Unknown;
        }
        self.quietly(|it| {
            let operand = it.entity(entity, arguments, Loc::default());
            it.as_template_argument(&operand)
        })
    }

    fn type_of(&mut self, expr: &'a Expr, scope: &Scope<'a>) -> Ty<'a> {
        let outer = self.met_runtime_value;
        let ty = self.in_scope(*scope, |it| it.quietly(|it| it.evaluate(expr).ty));
        self.met_runtime_value = outer;
        ty
    }

    fn library_name(&self, name: Symbol, open: &[Symbol]) -> Symbol {
        match self.assumes_sycl_is_open {
            true => api::library_name(name, &[open, &[symbol!("sycl")]].concat()),
            false => api::library_name(name, open),
        }
    }

    fn canonical(&self, name: Symbol) -> Symbol {
        api::canonical(name)
    }

    fn library_type(&self, name: Symbol, _: &'a [Ty<'a>]) -> Option<Ty<'a>> {
        Class::alias(name, self.arena)
    }

    fn is_library(&self, name: Symbol) -> bool {
        api::is_library(&name)
    }

    fn is_handle(&self, name: Symbol) -> bool {
        let class = Class::named(&name);
        class.is_work_item_handle()
            || class.is_accessor()
            || matches!(class, Class::Queue | Class::Handler | Class::NdRange | Class::Event | Class::SmartPointer)
    }

    fn step(&mut self) -> bool {
        self.steps += 1;
        !self.is_exhausted()
    }
}

/// A library's enumerators and tag objects.
fn is_constant_name(name: &str) -> bool {
    let Some(name) = name.strip_prefix("sycl::") else { return false };
    let enumerations =
        ["access::", "access_mode::", "target::", "usm::alloc::", "memory_order", "memory_scope", "aspect::"];
    enumerations.iter().any(|it| name.starts_with(it))
        || name.ends_with("_host_task")
        || name.ends_with("selector_v")
        || matches!(name, "read_only" | "write_only" | "read_write" | "no_init" | "noinit")
}

impl<'a> Machine<'a> {
    fn as_template_argument(&mut self, operand: &Operand<'a>) -> Ty<'a> {
        match self.peek(operand) {
            _ if matches!(operand.ty, Ty::Pack(_) | Ty::UnknownPack) => operand.ty,
            _ if operand.ty.library_name() == "std::integral_constant" => operand.ty.argument(1),
            Value::Int(int) if let Some(value) = int.value() => Ty::Value(value),
            Value::Int(int) if let Some(AtomKind::Named(name)) = int.lone().map(|atom| atom.kind) => {
                Ty::Parameter(name)
            }
            Value::Tag(name) => Ty::Tag(name),
            Value::Function(function) => Ty::Name(Same(&function.0.0)),
            _ => Ty::Unknown,
        }
    }

    pub(super) fn template_arguments(&mut self, name: &'a Name) -> &'a [Ty<'a>] {
        let scope = self.scope;
        name.last().arguments.as_deref().map_or(&[], |written| self.sema().arguments(written, &scope))
    }

    pub(super) fn lookup(&mut self, name: &'a Name) -> Entity<'a> {
        let scope = self.scope;
        self.sema().lookup(name, &scope)
    }

    pub(super) fn this(&mut self) -> Option<Operand<'a>> {
        self.scope.local(symbol!("this")).map(|this| self.locals[this as usize].operand)
    }

    pub(super) fn entity(&mut self, entity: Entity<'a>, arguments: &'a [Ty<'a>], loc: Loc) -> Operand<'a> {
        match entity {
            Entity::Local(local) => {
                let local = self.locals[local as usize];
                self.met_runtime_value |= local.is_runtime && local.operand.ty.scalar().is_some();
                let operand = self.with_home(local.operand.at(loc));
                self.note_name(&operand, false);
                operand
            }
            Entity::Value(declared) if declared.needs_object() => match self.this() {
                Some(this) => self.field(&this, declared, loc),
                None => Operand::unknown(loc),
            },
            Entity::Value(declared) => self.global(declared, arguments, loc),
            Entity::Functions(_) => {
                Operand::new(Ty::Function, Value::Function(Same(self.arena.alloc((entity, self.site(loc))))), loc)
            }
            Entity::Type(Ty::Name(named)) => self.entity(*named.0, arguments, loc),
            Entity::Type(Ty::Value(value)) => Operand::new(Ty::INT, Value::Int(Int::of(value)), loc),
            Entity::Type(Ty::Tag(name)) => Operand::new(Ty::Unknown, Value::Tag(name), loc),
            Entity::Type(Ty::Parameter(name)) => self.named_constant(name, loc),
            Entity::Type(pack @ (Ty::Pack(_) | Ty::UnknownPack)) => Operand::new(pack, Value::UNKNOWN, loc),
            Entity::External(name) => self.external_value(name, arguments, loc),
            Entity::ExternalMember(owner, member) if member == "value" => {
                self.trait_value(owner.library_name(), owner.arguments(), loc)
            }
            _ => Operand::unknown(loc),
        }
    }

    fn named_constant(&mut self, name: Symbol, loc: Loc) -> Operand<'a> {
        Operand::new(
            Ty::Unknown,
            Value::Int(self.numbers.derived(AtomKind::Named(name), Vary::empty(), (None, None))),
            loc,
        )
    }

    fn trait_value(&mut self, name: &str, arguments: &'a [Ty<'a>], loc: Loc) -> Operand<'a> {
        self.sema()
            .trait_value(name, arguments)
            .map_or(Operand::unknown(loc), |value| Operand::new(Ty::INT, Value::Int(Int::of(value)), loc))
    }

    fn external_value(&mut self, name: Symbol, arguments: &'a [Ty<'a>], loc: Loc) -> Operand<'a> {
        if matches!(api::last_name(&name), "cout" | "cerr" | "clog" | "cin" | "errno") {
            self.note_restricted(name, 0, loc);
        }
        self.note_selector(name.as_str(), loc);
        match name.strip_prefix("M_") {
            _ if !arguments.is_empty() => self.trait_value(&name, arguments, loc),
            Some(
                "PI" | "PI_2" | "PI_4" | "1_PI" | "2_PI" | "2_SQRTPI" | "E" | "LN2" | "LN10" | "LOG2E" | "LOG10E"
                | "SQRT2" | "SQRT1_2",
            ) => Operand {
                double_literal: Some(loc.first),
                ..Operand::new(Ty::Scalar(Scalar::Double), Value::Real, loc)
            },
            _ if api::last_name(&name) == "dpcpp_default" => {
                Operand::new(self.sema().external(symbol!("oneapi::dpl::device_policy"), &[]), Value::UNKNOWN, loc)
            }
            _ if api::is_library(&name) => Operand::new(Ty::Unknown, Value::Tag(name), loc),
            _ => self.named_constant(name, loc),
        }
    }

    /// A variable with static storage, or an enumerator.
    pub(super) fn global(&mut self, declared: &'a Declared<'a>, arguments: &'a [Ty<'a>], loc: Loc) -> Operand<'a> {
        let decl = declared.decl;
        let key = (Same(decl), declared.scope.class.map(Same), arguments);
        let is_shared = declared.scope.bindings.is_none() || declared.scope.class.is_some();
        let known = self.constants.get(&key).copied().filter(|_| is_shared);
        let (operand, is_runtime) =
            known.or_else(|| self.run.globals.get(&key.0).map(|global| (*global, true))).unwrap_or_else(|| {
                // An initialiser that names its own variable meets an unknown.
                self.constants.insert(key, (Operand::unknown(loc), false));
                let (mut operand, mut is_runtime) = (Operand::unknown(loc), false);
                self.within_object(|it| (operand, is_runtime) = it.initial_value(declared, arguments));
                self.constants.remove(&key);
                if is_runtime {
                    self.run.globals.insert(key.0, operand);
                } else if is_shared {
                    self.constants.insert(key, (operand, false));
                }
                (operand, is_runtime)
            });
        self.met_runtime_value |= is_runtime && !matches!(operand.ty, Ty::Array(..));
        let is_empty = operand.ty.instance().is_some_and(|class| class.fields().next().is_none());
        if is_runtime
            && self.on_device()
            && Class::of(operand.ty) != Class::DeviceGlobal
            && !super::escape::is_opaque(operand.ty)
            && !is_empty
        {
            let kernel = self.frame.lambda.filter(|_| self.call.is_some_and(|call| call.kind == CallKind::Launch));
            self.note_device(loc, Device::Global { declared: *declared, is_const: operand.is_const, kernel });
        }
        match operand.ty {
            // What a kernel does through a global is `kernel-global-variable`'s business, and constants are copied.
            _ if self.on_device()
                && operand.slot().is_some()
                && (is_runtime || super::access::is_inline_array(operand.ty)) =>
            {
                let vary = if is_runtime { Vary::UNKNOWN } else { Vary::empty() };
                Operand::stored(operand.ty, None, Value::Unknown(vary), loc)
            }
            _ => self.with_home(operand.at(loc)),
        }
    }

    /// The variable, and whether it is something other than a compile-time constant.
    fn initial_value(&mut self, declared: &'a Declared<'a>, arguments: &'a [Ty<'a>]) -> (Operand<'a>, bool) {
        let (decl, mut scope) = (declared.decl, declared.scope);
        self.sema().bind_parameters(decl.template_parameters(), arguments, &mut scope);
        let variable = match &decl.kind {
            DeclKind::Enumerator(value, offset) => {
                let base = value.as_ref().map_or(Some(0), |value| self.constant(value, &scope).value());
                let value = base.map_or(self.numbers.fresh(Vary::empty()), |base| Int::of(base.wrapping_add(*offset)));
                return (Operand::new(Ty::INT, Value::Int(value), decl.name_loc), false);
            }
            DeclKind::Variable(variable) => variable,
            _ => return (Operand::unknown(decl.name_loc), false),
        };
        let qualified = self.sema().qualified_type(&variable.ty, &scope);
        let is_const = decl.is(Specifiers::CONSTEXPR) || variable.ty.is_const() || matches!(qualified, Ty::Const(_));
        let mut ty = qualified.bare();
        let (kernel, call, outer) = (self.kernel.take(), self.call.take(), std::mem::take(&mut self.met_runtime_value));
        // What a mutable global holds now is anyone's guess, except that nobody replaces a queue.
        let is_evaluated = is_const || self.run.is_main && Class::of(ty) == Class::Queue && variable.value.is_some();
        let value = self.in_scope(scope, |it| {
            let initial = variable.value.as_ref().filter(|_| is_evaluated && !matches!(ty, Ty::Array(..)))?;
            it.quietly(|it| {
                let initial = it.initializer(&variable.ty, ty, initial);
                ty = initial.ty;
                Some(it.peek(&initial))
            })
        });
        let has_runtime_value = self.met_runtime_value && !decl.is(Specifiers::CONSTEXPR);
        (self.kernel, self.call, self.met_runtime_value) = (kernel, call, outer);
        let value = match value {
            Some(Value::Queue(queue)) => {
                queue.0.has_escaped.set(true);
                Value::Queue(queue)
            }
            Some(Value::Unknown(_)) | None if ty.is_floating() && is_const && !has_runtime_value => Value::Real,
            // Quiet evaluation forgets what a constructor stored.
            Some(Value::Object(_)) | None => Value::Unset,
            Some(value) => value,
        };
        let slot = self.store.add(value, Origin::Static, if is_const { Vary::empty() } else { Vary::FORGOTTEN });
        let operand = Operand { is_const, ..Operand::stored(ty, Some(slot), Value::Unset, decl.name_loc) };
        if super::access::is_inline_array(ty) {
            let array = self.in_scope(scope, |it| it.array(ty, Origin::Static, decl.name_loc));
            array.pointer().inspect(|pointer| pointer.block.0.name.set(decl.name));
            self.store.reveal(slot, array);
        }
        (operand, !is_const || has_runtime_value)
    }
}
