//! Local variables and parameters.

use super::access::is_inline_array;
use super::escape::is_opaque;
use super::{Local, Machine};
use crate::cpp::Symbol;
use crate::cpp::ir::{Decl, DeclKind, ExprKind, Loc, Parameter, Scalar, Specifiers, Type, Variable};
use crate::sema::{Declared, Entity, Evaluator, Meaning, Ty};
use crate::sycl::api::Class;
use crate::sycl::facts::Device;
use crate::sycl::model::*;

impl<'a> Machine<'a> {
    /// Makes a name stand for an operand.
    pub(super) fn bind(&mut self, name: Symbol, operand: Operand<'a>, is_runtime: bool) -> u32 {
        let local = self.locals.len() as u32;
        let operand = Operand { is_moved: false, double_literal: None, ..operand };
        self.locals.push(Local { name, operand, pack: None, is_runtime, is_deduced: false });
        self.scope.bind(self.arena, name, Meaning::Entity(Entity::Local(local)));
        local
    }

    /// Gives a temporary a place of its own.
    pub(super) fn place(&mut self, temporary: &Operand<'a>) -> Operand<'a> {
        let value = self.peek(temporary);
        let value = if matches!(value, Value::Unknown(_)) && !temporary.ty.is_floating() {
            self.settled(temporary.ty, value, temporary.loc)
        } else {
            value
        };
        let slot = self.store.add(value, self.automatic(), Vary::empty());
        Operand::stored(temporary.ty, Some(slot), Value::Unset, temporary.loc)
    }

    /// A variable that owns its value and dies with the scope.
    pub(super) fn define(&mut self, name: Symbol, initial: &Operand<'a>, is_const: bool, is_runtime: bool) -> u32 {
        let operand = Operand { is_const, ..self.place(initial) };
        let value = operand.slot().map_or(Value::Unset, |slot| self.store.get(slot));
        self.name_value(name, value);
        self.adopt(value);
        let local = self.bind(name, operand, is_runtime);
        self.owned.push(local);
        local
    }

    pub(super) fn name_value(&mut self, name: Symbol, value: Value<'a>) {
        match value {
            Value::Pointer(Pointer { block, .. }) => {
                if block.0.name.get().is_empty() {
                    block.0.name.set(name);
                }
                if self.run.is_main && self.stack.len() == 1 {
                    block.0.is_held_by_main.set(true);
                }
            }
            Value::Buffer(buffer) if buffer.0.name.get().is_empty() => buffer.0.name.set(name),
            _ => {}
        }
    }

    pub(super) fn declaration(&mut self, decl: &'a Decl) {
        if decl.class().is_some() {
            self.pinned_locals = self.locals.len();
        }
        match &decl.kind {
            DeclKind::Variable(_) if decl.is(Specifiers::STATIC | Specifiers::THREAD_LOCAL) => {
                let declared = self.arena.alloc(Declared { decl, scope: self.scope });
                self.scope.bind(self.arena, decl.name, Meaning::Entity(Entity::Value(declared)));
            }
            DeclKind::Variable(_) if decl.is(Specifiers::EXTERN) => {}
            DeclKind::Variable(variable) => self.variable(decl, variable),
            DeclKind::Bindings(names, value) => {
                let whole = value.as_ref().map_or(Operand::unknown(decl.loc), |value| self.evaluate(value));
                self.bind_parts(decl, names, &whole);
            }
            _ => {
                let mut scope = self.scope;
                self.sema().declare(decl, &mut scope);
                self.scope = scope;
            }
        }
    }

    pub(super) fn bind_parts(&mut self, decl: &Decl, names: &[Symbol], whole: &Operand<'a>) {
        let is_copied = !decl.is(Specifiers::BINDS_REFERENCE) && !whole.is_temporary();
        let whole = &if is_copied { self.captured_copy(whole, false) } else { *whole };
        for (index, &name) in names.iter().enumerate() {
            let part = match whole.ty.instance().and_then(|class| class.fields().nth(index)) {
                Some(field) => self.field(whole, &field, whole.loc),
                None => self.element_of(whole, index, whole.loc),
            };
            let part = if part.is_temporary() { self.place(&part) } else { part };
            self.bind(name, part, true);
        }
    }

    fn variable(&mut self, decl: &'a Decl, variable: &'a Variable) {
        let ty = self.resolve(&variable.ty);
        let loc = variable.type_loc.to(variable.value.as_ref().map_or(decl.name_loc, |value| value.loc));
        self.note_declared_type(decl, variable, ty);
        let outer = std::mem::take(&mut self.met_runtime_value);
        let is_const = variable.ty.is_const() || decl.is(Specifiers::CONSTEXPR);
        let initial = match &variable.value {
            Some(value) if variable.ty.is_reference() => {
                let mut bound = self.evaluate(value);
                if let (Ty::Unknown, Place::Temporary(Value::List([only]))) = (bound.ty, bound.place) {
                    bound = *only;
                }
                self.met_runtime_value = outer;
                self.bind_reference(decl.name, ty, &bound, is_const);
                return;
            }
            Some(value) if decl.is(Specifiers::CONSTEXPR) && !matches!(value.kind, ExprKind::Lambda(_)) => {
                let constant = self.quietly(|it| it.initializer(&variable.ty, ty, value));
                self.met_runtime_value = false;
                if constant.ty.instance().is_some() && constant.ty.scalar().is_none() {
                    Operand::new(constant.ty, Value::UNKNOWN, loc)
                } else {
                    constant
                }
            }
            Some(value)
                if let ExprKind::List(arguments) = &value.kind
                    && !is_opaque(ty) =>
            {
                let arguments = self.arguments(arguments);
                self.construct(ty, &arguments, loc)
            }
            Some(value) => self.initializer(&variable.ty, ty, value),
            None if matches!(ty, Ty::Class(_) | Ty::External(_) | Ty::Array(..))
                && !is_opaque(ty)
                && ty.scalar().is_none() =>
            {
                self.construct(ty, &[], loc)
            }
            None => Operand::new(ty, Value::Unset, loc),
        };
        let initial = self.adopt_unknown(initial);
        let is_runtime = !is_const
            || self.met_runtime_value
            || initial.ty.scalar().is_none_or(|it| it.is_floating())
                && !decl.is(Specifiers::CONSTEXPR)
                && !is_opaque(initial.ty);
        self.met_runtime_value = outer;
        if Class::of(initial.ty).owns_heap_memory() {
            self.note_device(decl.name_loc, Device::Container(decl.name, initial.ty));
        }
        let local = self.define(decl.name, &initial.at(decl.name_loc), is_const, is_runtime);
        self.note_name(&self.locals[local as usize].operand.clone(), true);
    }

    /// A braced list that initialises something of an unknown type is handed to unknown code.
    fn adopt_unknown(&mut self, initial: Operand<'a>) -> Operand<'a> {
        match initial.place {
            Place::Temporary(Value::List(elements)) if is_opaque(initial.ty) => match elements {
                [only] if only.ty.scalar().is_some() => Operand::new(initial.ty, self.read(only), initial.loc),
                _ => Operand { ty: initial.ty, ..self.opaque_call(None, None, elements, initial.loc) },
            },
            _ => initial,
        }
    }

    fn note_declared_type(&mut self, decl: &'a Decl, variable: &'a Variable, ty: Ty<'a>) {
        if !self.on_device() || self.mode.is_quiet {
            return;
        }
        let element =
            std::iter::successors(Some(ty), |ty| if let Ty::Array(inner, _) = ty { Some(**inner) } else { None })
                .last();
        match element.and_then(Ty::scalar) {
            Some(Scalar::LongDouble | Scalar::Int128) if !decl.is(Specifiers::CONSTEXPR) => {
                self.note_device(variable.type_loc, Device::WideType(decl.name, ty))
            }
            Some(Scalar::Double) => self.note_aspect("fp64", variable.type_loc),
            Some(Scalar::Half) => self.note_aspect("fp16", variable.type_loc),
            _ => {}
        }
        let mut written = &variable.ty;
        while let Type::Array(inner, length) = written {
            let (scope, outer) = (self.scope, std::mem::take(&mut self.met_runtime_value));
            length.as_ref().map(|length| self.constant(length, &scope));
            if std::mem::replace(&mut self.met_runtime_value, outer) {
                self.note_device(decl.name_loc, Device::VariableLength(decl.name));
            }
            written = inner;
        }
    }

    /// Binds a reference to an operand, or to a temporary made from it.
    pub(super) fn bind_reference(&mut self, name: Symbol, ty: Ty<'a>, operand: &Operand<'a>, is_const: bool) -> u32 {
        let operand =
            &if Class::of(ty).is_accessor() || ty == Ty::Unknown { *operand } else { self.sole_element(operand) };
        let is_list = matches!((operand.ty, operand.place), (Ty::Unknown, Place::Temporary(Value::List(_))));
        let needs_conversion = match (ty, operand.ty) {
            _ if is_opaque(ty) => false,
            (Ty::External(wanted), given) if !is_opaque(given) => {
                wanted.name != given.library_name() && given.instance().is_none()
            }
            (Ty::Scalar(_), Ty::Scalar(_) | Ty::External(_)) => ty != operand.ty,
            (Ty::Class(_), Ty::Scalar(_) | Ty::Pointer(_)) => true,
            _ => is_list,
        };
        if needs_conversion || operand.is_temporary() && !is_inline_array(operand.ty) {
            let temporary = if needs_conversion { self.convert(ty, operand) } else { *operand };
            let ty = if is_opaque(temporary.ty) { ty } else { temporary.ty };
            // The caller's expression owns a temporary, and we do not follow its end.
            let placed = Operand { is_const, ..self.place(&Operand { ty, ..temporary }) };
            if let Some(slot) = placed
                .slot()
                .filter(|_| !is_const && !self.on_device() && !needs_conversion && temporary.ty.instance().is_none())
            {
                // Only a `const` reference binds to a true temporary, so this came by reference from unknown code.
                self.store.info(slot).origin = Origin::Unknown;
            }
            return self.bind(name, placed, true);
        }
        let ty = if is_opaque(ty) || matches!(ty, Ty::External(_)) && !is_opaque(operand.ty) { operand.ty } else { ty };
        self.bind(name, Operand { ty, is_const, ..*operand }, true)
    }

    /// Runs in the caller's code, with the parameter's type already resolved. Gives what the name will stand for.
    pub(super) fn pass(&mut self, parameter: &'a Parameter, ty: Ty<'a>, argument: &Operand<'a>) -> u32 {
        let is_const = parameter.ty.is_const();
        let is_shared_handle =
            matches!(Class::of(argument.ty), Class::Buffer | Class::HostAccessor) && !argument.is_temporary();
        if parameter.ty.is_reference() || is_shared_handle {
            return self.bind_reference(parameter.name, ty, argument, is_const);
        }
        let initial = if matches!(parameter.ty.bare(), Type::Auto) || parameter.is_pack {
            self.deduced(argument)
        } else {
            self.convert(ty, argument)
        };
        self.define(parameter.name, &initial, is_const, true)
    }

    /// A pack such as `Wrapper<T>... parts` converts what is no `Wrapper`, and we do not follow how.
    pub(super) fn pass_in_pack(&mut self, parameter: &'a Parameter, argument: &Operand<'a>) -> u32 {
        let class = argument.ty.instance().map(|class| class.name());
        let is_converted = matches!(parameter.ty.bare(), Type::Named(path)
            if path.last().arguments.is_some() && class.is_some_and(|name| name != path.last().name));
        let argument = if is_converted { self.opaque_call(None, None, &[*argument], argument.loc) } else { *argument };
        self.pass(parameter, Ty::Unknown, &argument)
    }

    /// What an entry point is given for a parameter.
    pub(super) fn unknown_argument(&mut self, ty: Ty<'a>, loc: Loc) -> Operand<'a> {
        let vary = if self.on_device() { Vary::UNKNOWN } else { Vary::empty() };
        Operand::stored(ty, Some(self.store.add(Value::Unset, Origin::Unknown, vary)), Value::Unset, loc)
    }
}
