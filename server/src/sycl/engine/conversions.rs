//! Casts, and the conversions that initialise one value from another.

use super::Machine;
use super::escape::is_opaque;
use crate::cpp::ir::{BinaryOp, Expr, ExprKind, Loc, Scalar, Type, UnaryOp};
use crate::cpp::symbol;
use crate::sema::{Entity, Ty};
use crate::sycl::api::Class;
use crate::sycl::model::*;

impl<'a> Machine<'a> {
    pub(super) fn cast(&mut self, written: &'a Type, operand: &'a Expr, loc: Loc) -> Operand<'a> {
        if let Some(result) = self.misread_binary(written, operand, loc) {
            return result;
        }
        let (ty, operand) = (self.resolve(written), self.evaluate(operand));
        match ty {
            Ty::Void => Operand::new(ty, Value::UNKNOWN, loc),
            _ if written.is_reference() => {
                let is_reinterpreted =
                    ty != operand.ty && ty.instance().is_none() && !is_opaque(ty) && operand.ty.pointee().is_none();
                let is_moved = matches!(written, Type::RvalueReference(_));
                match is_reinterpreted {
                    true => self.part_of(&operand, ty, Int::ZERO, loc),
                    false => Operand {
                        ty: if is_opaque(ty) && ty.scalar().is_some() { operand.ty } else { ty },
                        is_moved,
                        loc,
                        ..operand
                    },
                }
            }
            _ => self.convert(ty, &operand).at(loc),
        }
    }

    /// `(n) * m` and `(n) - 1` may parse as casts. Their precedence is lost, and so is their value.
    fn misread_binary(&mut self, written: &'a Type, operand: &'a Expr, loc: Loc) -> Option<Operand<'a>> {
        let (Type::Named(name), ExprKind::Unary(op, right)) = (written, &operand.kind) else { return None };
        let entity = self.lookup(name);
        matches!(entity, Entity::Local(_) | Entity::Value(_) | Entity::Type(Ty::Value(_))).then_some(())?;
        let op = BinaryOp::parse(op.spelling()).filter(|_| *op != UnaryOp::Not)?;
        let (left, right) = (self.entity(entity, &[], name.loc), self.evaluate(right));
        let result = self.binary(op, &left, &right, loc);
        let value = self.peek(&result);
        Some(if value.int().is_some() {
            Operand::new(result.ty, Value::Int(self.numbers.fresh(value.vary())), loc)
        } else {
            result
        })
    }

    /// The value of `T v = initial`, `T v(…)` or `T v{…}`.
    pub(super) fn initializer(&mut self, written: &'a Type, ty: Ty<'a>, initial: &'a Expr) -> Operand<'a> {
        let operand = self.evaluate(initial);
        match (written.bare(), operand.place) {
            (Type::Auto, Place::Temporary(Value::List([only]))) if operand.ty == Ty::Unknown => self.deduced(only),
            (Type::Auto, _) => self.deduced(&operand),
            (Type::Pointer(inner), _) if matches!(inner.bare(), Type::Auto) => self.deduced(&operand),
            _ => self.convert(ty, &operand),
        }
    }

    /// The value of `auto v = operand`.
    pub(super) fn deduced(&mut self, operand: &Operand<'a>) -> Operand<'a> {
        match operand.ty {
            Ty::Array(element, _) => self.convert(Ty::Pointer(element), operand),
            Ty::Function => self.convert(Ty::Pointer(&Ty::Function), operand),
            ty => self.convert(ty, operand),
        }
    }

    /// A temporary of a type, made from an operand.
    pub(super) fn convert(&mut self, ty: Ty<'a>, operand: &Operand<'a>) -> Operand<'a> {
        let loc = operand.loc;
        if let (Ty::Unknown, Place::Temporary(Value::List(elements))) = (operand.ty, operand.place)
            && !is_opaque(ty)
        {
            return self.construct(ty, elements, loc);
        }
        if let (Some(class), true) = (operand.ty.instance(), ty.scalar().is_some() || matches!(ty, Ty::Pointer(_)))
            && let Entity::Functions(operators) =
                self.sema().member(Ty::Class(crate::sema::Same(class)), symbol!("operator cast"))
        {
            let overloads = self.sema().overloads(operators, &[], &[]);
            let result = self.invoke(overloads, Some(*operand), &[], loc, loc);
            return Operand::new(ty, self.read(&result), loc);
        }
        let value = match ty {
            _ if is_opaque(ty) => {
                let value = self.copy(operand);
                let is_number = operand.ty.scalar().is_some() || operand.ty == Ty::Null || is_opaque(operand.ty);
                let given = if let Ty::Array(element, _) = operand.ty { Ty::Pointer(element) } else { operand.ty };
                // An unknown type may be floating, where integer arithmetic would mislead.
                let value = if value == Value::Real { Value::UNKNOWN } else { value };
                return Operand::new(
                    if is_number && ty != Ty::Unknown || operand.ty.scalar().is_some() { ty } else { given },
                    value,
                    loc,
                );
            }
            Ty::BOOL => Value::Int(self.numbers.flag(self.truth(operand))),
            _ if let Some(scalar) = ty.scalar() => self.convert_scalar(scalar, operand),
            Ty::Pointer(element) => match self.read(operand) {
                Value::Pointer(pointer) if pointer.block.0.element.get() == Ty::Void => {
                    pointer.block.0.element.set(*element);
                    Value::Pointer(pointer)
                }
                // Numbers taken for an object: most likely the wrong arm of a tagged `void *`, which never runs.
                Value::Pointer(pointer)
                    if pointer.block.0.element.get().is_floating()
                        && element.instance().is_some()
                        && operand.ty.pointee().is_some_and(|it| it.bare() == Ty::Void)
                        && !self.on_device() =>
                {
                    self.escape(Value::Pointer(pointer));
                    self.unknown_value(ty, Vary::empty(), Origin::Unknown, loc)
                }
                Value::Unknown(vary) => self.unknown_value(ty, vary, Origin::Unknown, loc),
                Value::Int(int) if int != Int::ZERO => self.unknown_value(ty, int.vary(), Origin::Unknown, loc),
                value => value,
            },
            Ty::Class(class) => {
                let is_same_kind = is_opaque(operand.ty)
                    || operand.ty.instance().is_some_and(|given| {
                        self.sema()
                            .family(given)
                            .iter()
                            .any(|it| it.instance().is_some_and(|it| it.name() == class.0.name()))
                    });
                if !is_same_kind {
                    return self.construct(ty, &[*operand], loc);
                }
                let ty = if ty.is_concrete() || is_opaque(operand.ty) { ty } else { operand.ty };
                let value = self.copy(&Operand { ty, ..*operand });
                return Operand::new(ty, self.settled(ty, value, loc), loc);
            }
            Ty::External(external)
                if external.name == operand.ty.library_name()
                    || is_opaque(operand.ty) && self.peek(operand).int().is_none() =>
            {
                let ty = if external.arguments.len() < operand.ty.arguments().len() { operand.ty } else { ty };
                let value = self.copy(operand);
                return Operand::new(ty, self.settled(ty, value, loc), loc);
            }
            Ty::External(_) => return self.construct(ty, &[*operand], loc),
            _ => self.copy(operand),
        };
        Operand::new(ty, value, loc)
    }

    /// Gives an unknown the shape of its type, so that two readings of it agree.
    pub(super) fn settled(&mut self, ty: Ty<'a>, value: Value<'a>, loc: Loc) -> Value<'a> {
        if let Value::Unknown(vary) = value { self.unknown_value(ty, vary, Origin::Unknown, loc) } else { value }
    }

    fn convert_scalar(&mut self, scalar: Scalar, operand: &Operand<'a>) -> Value<'a> {
        let fits = |value: i64| {
            scalar.bytes() >= 8 && value >= 0
                || (-i64::from(!scalar.is_unsigned()) << 30..1 << (8 * scalar.bytes().min(4) - 1)).contains(&value)
        };
        match self.number(operand) {
            Value::Real if scalar.is_floating() => Value::Real,
            Value::Int(int) if scalar.is_floating() && int.value().is_some() => Value::Real,
            value if scalar.is_floating() => Value::Unknown(value.vary()),
            Value::Int(int) if int.value().is_none_or(fits) => Value::Int(int),
            value @ Value::Tag(_) => value,
            value => {
                self.escape(value);
                let is_address = matches!(value, Value::Pointer(_));
                Value::Int(self.numbers.fresh(if is_address { value.vary() | Vary::UNKNOWN } else { value.vary() }))
            }
        }
    }

    /// A value of its own, which later changes to the operand leave alone.
    pub(super) fn copy(&mut self, operand: &Operand<'a>) -> Value<'a> {
        let value = self.read(operand);
        let class = Class::of(operand.ty);
        if operand.is_temporary() {
            return value;
        }
        let owns =
            class.owns_heap_memory() || matches!(class, Class::SmartPointer | Class::Buffer | Class::HostAccessor);
        if let Some(slot) = operand.slot().filter(|_| operand.is_moved && owns) {
            self.store.set(slot, Value::UNKNOWN);
            return value;
        }
        match value {
            Value::Object(object) => self.copy_object(operand, object.0),
            Value::Pointer(pointer) if matches!(class, Class::Vector | Class::String | Class::Array) => {
                self.copy_container(operand, pointer)
            }
            Value::Pointer(pointer) if class == Class::HostAccessor => {
                self.store.set(pointer.block.0.state, Value::UNKNOWN);
                value
            }
            Value::Choice(_) if owns || operand.ty.instance().is_some() => {
                self.escape(value);
                Value::Unknown(value.vary())
            }
            _ => {
                if class == Class::SmartPointer {
                    self.escape(value);
                }
                value
            }
        }
    }
}
