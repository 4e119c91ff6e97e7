//! Built-in and overloaded operators.

use super::Machine;
use super::escape::is_opaque;
use crate::cpp::ir::{BinaryOp, Expr, ExprKind, Loc, Scalar, UnaryOp};
use crate::sema::{Entity, Ty};
use crate::sycl::api::Class;
use crate::sycl::facts::Device;
use crate::sycl::model::*;

impl<'a> Machine<'a> {
    pub(super) fn unary(&mut self, op: UnaryOp, operand: &'a Expr, loc: Loc) -> Operand<'a> {
        let operand = self.evaluate(operand);
        let one = Operand::new(Ty::INT, Value::Int(Int::ONE), loc);
        let given = [operand, one];
        let count = if matches!(op, UnaryOp::Step { is_postfix: true, .. }) { 2 } else { 1 };
        if op != UnaryOp::AddressOf
            && let Some(result) = self.overloaded_operator(op.spelling(), &given[..count], loc)
        {
            return result;
        }
        match op {
            UnaryOp::AddressOf => self.pointer_to(&operand, loc),
            UnaryOp::Dereference => self.pointee(&operand, loc),
            UnaryOp::Not => Operand::new(Ty::BOOL, Value::Int(self.numbers.flag(self.truth(&operand).negated())), loc),
            UnaryOp::Step { by, is_postfix } => {
                let before = self.peek(&operand);
                self.update(&operand, if by > 0 { BinaryOp::Add } else { BinaryOp::Subtract }, &one, loc);
                let is_plain = operand.slot().is_some() && Class::of(operand.ty) != Class::Atomic;
                if is_postfix && is_plain {
                    Operand::new(operand.ty, before, loc)
                } else {
                    self.after_update(&operand, loc)
                }
            }
            UnaryOp::Plus | UnaryOp::Minus | UnaryOp::Complement => {
                let value = match (op, self.read(&operand)) {
                    (UnaryOp::Plus, value) | (_, value @ Value::Real) => value,
                    (_, Value::Int(int)) => {
                        Value::Int(self.numbers.subtract(Int::of(-i64::from(op == UnaryOp::Complement)), int))
                    }
                    (_, value) => Value::Unknown(value.vary()),
                };
                Operand { place: Place::Temporary(value), loc, ..operand }
            }
        }
    }

    /// `*operand`.
    pub(super) fn pointee(&mut self, operand: &Operand<'a>, loc: Loc) -> Operand<'a> {
        let address = self.read(operand);
        match address {
            Value::Function(_) => operand.at(loc),
            Value::List(&[only]) if Class::of(operand.ty) == Class::Tuple => only.at(loc),
            _ => self.dereference(address, element_type(operand.ty, address), loc),
        }
    }

    pub(super) fn index(&mut self, base: &Operand<'a>, index: &Operand<'a>, loc: Loc) -> Operand<'a> {
        if let Some(result) = self.overloaded_operator("[]", &[*base, *index], loc) {
            return result;
        }
        let class = Class::of(base.ty);
        if class == Class::Item {
            return self.item_member(base, "get_id", &[*index], loc).unwrap_or(Operand::unknown(loc));
        }
        if class == Class::Numeric {
            let position = self.integer(index);
            return self.part_of(base, base.ty.argument(0), position, loc);
        }
        let is_unfollowed = |slot| {
            matches!(base.ty, Ty::External(_))
                && base.address().pointer().is_some()
                && self.store.get(slot) == Value::Unset
        };
        if is_opaque(base.ty) && base.slot().is_none_or(is_unfollowed) && !base.is_temporary() {
            // An element of unknown type may be a row, which indexing does not read.
            self.escape(base.address());
            return Operand::stored(
                Ty::Unknown,
                None,
                Value::Unknown(base.address().vary() | self.integer(index).vary() | Vary::UNKNOWN),
                loc,
            );
        }
        let address = self.read(base);
        if let Value::Dimensions(dimensions) = address {
            let chosen = self.integer(index).value().and_then(|at| dimensions.get(usize::try_from(at).ok()?).copied());
            return Operand::new(
                Ty::SIZE,
                Value::Int(chosen.unwrap_or_else(|| self.numbers.fresh(address.vary() | Vary::UNKNOWN))),
                loc,
            );
        }
        if class.is_accessor() {
            return self.accessor_element(base.ty, address, index, loc);
        }
        let element = if class == Class::Collection { Ty::Unknown } else { element_type(base.ty, address) };
        let (position, width) = (self.integer(index), self.size_of(element));
        let address = self.offset_by(address, self.numbers.multiply(position, width));
        self.dereference(address, element, loc)
    }

    /// A component of a `vec` or its like. Writing it changes the whole in an unknown way.
    pub(super) fn part_of(&mut self, whole: &Operand<'a>, ty: Ty<'a>, position: Int<'a>, loc: Loc) -> Operand<'a> {
        let vary = position.vary();
        let address = match whole.address() {
            Value::Unset if whole.is_temporary() => Value::Unknown(self.peek(whole).vary() | vary),
            Value::Unset => Value::Unknown(if self.on_device() { Vary::UNKNOWN } else { vary }),
            address => {
                let bytes = self.numbers.multiply(position, self.size_of(ty));
                let bytes = self.defined(self.numbers.fresh(vary), Definition::Equal(bytes));
                self.offset_by(address, bytes)
            }
        };
        Operand::stored(ty, None, address, loc)
    }

    /// An operand as a number; a one-dimensional `id`, `item` or `range` is one.
    pub(super) fn integer(&mut self, operand: &Operand<'a>) -> Int<'a> {
        let value = self.number(operand);
        value.int().unwrap_or_else(|| {
            self.escape(value);
            self.numbers.fresh(value.vary())
        })
    }

    pub(super) fn number(&mut self, operand: &Operand<'a>) -> Value<'a> {
        let operand = &self.sole_element(operand);
        match self.read(operand) {
            _ if Class::of(operand.ty) == Class::Item => match self.ids(IdKind::Global) {
                Some(&[only]) => Value::Int(only),
                ids => ids.map_or(Value::Unknown(Vary::UNKNOWN), Value::Dimensions),
            },
            _ if Class::of(operand.ty) == Class::Atomic => Value::Unknown(Vary::UNKNOWN),
            Value::Dimensions(&[only]) => Value::Int(only),
            Value::List([only]) => self.number(only),
            Value::Object(_) => Value::Unknown(Vary::UNKNOWN),
            value => value,
        }
    }

    /// An accessor with no dimensions stands for its one element. Anything else stands for itself.
    pub(super) fn sole_element(&mut self, operand: &Operand<'a>) -> Operand<'a> {
        if operand.ty.argument(1).value() != Some(0) || !Class::of(operand.ty).is_accessor() {
            return *operand;
        }
        let address = self.peek(operand);
        self.dereference(address, element_type(operand.ty, address), operand.loc)
    }

    pub(super) fn binary_expression(&mut self, op: BinaryOp, [left, right]: &'a [Expr; 2], loc: Loc) -> Operand<'a> {
        if matches!(op, BinaryOp::And | BinaryOp::Or) {
            let goes_on = op == BinaryOp::And;
            let truth = self.condition(left);
            if truth == Truth::Known(!goes_on) {
                self.look_into(right, |it| _ = it.evaluate(right));
            }
            return self.branch(truth, left.loc, &mut |it, holds| {
                let truth = if holds == goes_on { it.condition(right) } else { Truth::Known(holds) };
                Operand::new(Ty::BOOL, Value::Int(it.numbers.flag(truth)), loc)
            });
        }
        if let Some(cast) = self.misread_cast(op, left, right, loc) {
            return cast;
        }
        let (left, right) = (self.evaluate(left), self.evaluate(right));
        self.binary(op, &left, &right, loc)
    }

    /// `(T)*p`, `(T)&v` and `(T)-1` parse as binary expressions.
    fn misread_cast(&mut self, op: BinaryOp, left: &'a Expr, right: &'a Expr, loc: Loc) -> Option<Operand<'a>> {
        let ExprKind::Name(name) = &left.kind else { return None };
        let op = match op {
            _ if name.loc == left.loc => return None,
            BinaryOp::Multiply => UnaryOp::Dereference,
            BinaryOp::BitAnd => UnaryOp::AddressOf,
            BinaryOp::Subtract => UnaryOp::Minus,
            _ => return None,
        };
        let (entity, scope) = (self.lookup(name), self.scope);
        let ty = self.sema().as_type(entity, name.last().arguments.as_deref(), &scope).bare();
        (!is_opaque(ty) && !matches!(ty, Ty::Value(_) | Ty::Tag(_))).then_some(())?;
        let operand = self.unary(op, right, right.loc);
        Some(self.convert(ty, &operand).at(loc))
    }

    pub(super) fn binary(&mut self, op: BinaryOp, left: &Operand<'a>, right: &Operand<'a>, loc: Loc) -> Operand<'a> {
        if op == BinaryOp::Comma {
            return *right;
        }
        if let Some(result) = self.overloaded_operator(op.spelling(), &[*left, *right], loc) {
            return result;
        }
        let is_stream = left.ty.scalar().is_none()
            && Class::of(left.ty) != Class::Numeric
            && !matches!(self.peek(left), Value::Int(_) | Value::Dimensions(_));
        if op == BinaryOp::ShiftRight && is_stream && !self.on_device() {
            let value = self.unknown_value(right.ty, Vary::empty(), Origin::Unknown, loc);
            self.write(right, value, AccessKind::Write);
            return Operand::unknown(loc);
        }
        let (one, other) = (self.number(left), self.number(right));
        if op == BinaryOp::ShiftLeft && is_stream {
            return Operand::new(Ty::Unknown, Value::Unknown(one.vary() | other.vary()), loc);
        }
        self.compute(op, (left, one), (right, other), loc)
    }

    pub(super) fn compute(
        &mut self,
        op: BinaryOp,
        (left, one): (&Operand<'a>, Value<'a>),
        (right, other): (&Operand<'a>, Value<'a>),
        loc: Loc,
    ) -> Operand<'a> {
        let numbers = self.numbers;
        let is_address =
            |value: Value, ty: Ty| matches!(value, Value::Pointer(_) | Value::Choice(_)) || ty.pointee().is_some();
        let (left_is_address, right_is_address) = (is_address(one, left.ty), is_address(other, right.ty));
        if left_is_address || right_is_address {
            return self.compute_with_address(
                op,
                if left_is_address { (left, one, other) } else { (right, other, one) },
                left_is_address && right_is_address,
                loc,
            );
        }
        let ty = arithmetic_type(left.ty, right.ty);
        let double_literal = self.widening_literal((left, one), (right, other));
        let vary = one.vary() | other.vary();
        let is_constant = |value: Value| value == Value::Real || value.int().is_some_and(|int| int.value().is_some());
        let value =
            match (one, other) {
                (Value::Int(one), Value::Int(other)) if op.compares() => {
                    Value::Int(numbers.flag(numbers.compare(op, one, other)))
                }
                (Value::Tag(one), Value::Tag(other)) if op.compares() => {
                    let are_equal = crate::sycl::api::last_name(&one) == crate::sycl::api::last_name(&other);
                    Value::Int(Int::of((are_equal == (op == BinaryOp::Equal)).into()))
                }
                (Value::Int(one), Value::Int(other)) if !ty.is_floating() => Value::Int(numbers.apply(op, one, other)),
                (Value::Dimensions(all), Value::Int(one)) if !op.compares() => Value::Dimensions(
                    self.arena.alloc_slice_fill_iter(all.iter().map(|it| numbers.apply(op, *it, one))),
                ),
                (Value::Dimensions(one), Value::Dimensions(other)) if !op.compares() && one.len() == other.len() => {
                    Value::Dimensions(self.arena.alloc_slice_fill_iter(
                        one.iter().zip(other).map(|(one, other)| numbers.apply(op, *one, *other)),
                    ))
                }
                _ if op.compares() && (left.ty.is_floating() || right.ty.is_floating()) => {
                    Value::Int(numbers.flag(Truth::Depends(numbers.fresh_test(vary))))
                }
                _ if is_constant(one) && is_constant(other) => Value::Real,
                // A bound from code that we do not see may be rounded to whole groups.
                _ if op.compares() && [one, other].iter().any(|it| it.vary() - Vary::ON_DEVICE == Vary::UNSURE) => {
                    Value::Unknown(vary | Vary::MASKED)
                }
                _ => Value::Unknown(vary),
            };
        match (op.compares(), value) {
            (true, _) => Operand::new(if Class::of(ty) == Class::Numeric { Ty::Unknown } else { Ty::BOOL }, value, loc),
            (_, Value::Int(only)) if matches!(Class::of(ty), Class::Range | Class::Id) => {
                Operand::new(ty, Value::Dimensions(self.keep(&[only])), loc)
            }
            _ => Operand { double_literal, ..Operand::new(ty, value, loc) },
        }
    }

    /// The literal that alone makes a result `double`. Meeting a run-time `float`, it becomes a fact.
    fn widening_literal(&mut self, left: (&Operand<'a>, Value<'a>), right: (&Operand<'a>, Value<'a>)) -> Option<u32> {
        let (literal, (other, value)) = match (left.0.double_literal, right.0.double_literal) {
            (Some(first), Some(_)) => return Some(first),
            (Some(literal), None) => (literal, right),
            (None, literal) => (literal?, left),
        };
        let scalar = other.ty.scalar().filter(|scalar| *scalar <= Scalar::Float)?;
        if scalar == Scalar::Float && value != Value::Real {
            self.note_device(Loc::at(literal), Device::DoubleLiteral);
        }
        Some(literal)
    }

    fn compute_with_address(
        &mut self,
        op: BinaryOp,
        (pointer, address, other): (&Operand<'a>, Value<'a>, Value<'a>),
        are_both: bool,
        loc: Loc,
    ) -> Operand<'a> {
        let vary = address.vary() | other.vary();
        match op {
            BinaryOp::Equal | BinaryOp::NotEqual if other == Value::NULL => {
                let is_set = self.truth_of(address);
                Operand::new(
                    Ty::BOOL,
                    Value::Int(self.numbers.flag(if op == BinaryOp::Equal { is_set.negated() } else { is_set })),
                    loc,
                )
            }
            _ if op.compares() => Operand::new(Ty::BOOL, Value::Unknown(vary), loc),
            BinaryOp::Add | BinaryOp::Subtract if !are_both && Class::of(pointer.ty) != Class::String => {
                let count = other.int().unwrap_or_else(|| self.numbers.fresh(other.vary()));
                let element = element_type(pointer.ty, address);
                let bytes = self.numbers.multiply(count, self.size_of(element));
                let bytes = if op == BinaryOp::Add { bytes } else { self.numbers.subtract(Int::ZERO, bytes) };
                let ty = if let Ty::Array(element, _) = pointer.ty { Ty::Pointer(element) } else { pointer.ty };
                Operand::new(ty, self.offset_by(address, bytes), loc)
            }
            BinaryOp::Subtract => {
                self.note_distance(address, other, loc);
                Operand::new(Ty::Scalar(Scalar::Long), Value::Int(self.numbers.fresh(vary | Vary::UNKNOWN)), loc)
            }
            _ => {
                self.escape(address);
                self.escape(other);
                Operand::new(Ty::Unknown, Value::Unknown(vary | Vary::UNKNOWN), loc)
            }
        }
    }

    /// Calls the project's own operator, if an operand is of a class that has one.
    pub(super) fn overloaded_operator(
        &mut self,
        spelling: &str,
        operands: &[Operand<'a>],
        loc: Loc,
    ) -> Option<Operand<'a>> {
        let has_class = |it: &Operand| it.ty.instance().is_some_and(|class| class.class.enumeration.is_none());
        if !operands.iter().any(has_class) {
            return None;
        }
        let (name, scope) = (format!("operator{spelling}").as_str().into(), self.scope);
        let types: smallvec::SmallVec<[Ty; 2]> = operands.iter().map(|operand| operand.ty).collect();
        if let Entity::Functions(members) = self.sema().member(types[0], name) {
            let mut overloads = self.sema().overloads(members, &[], &types[1..]);
            if spelling == "=" {
                self.prefer_copy_or_move(&mut overloads, &operands[1]);
            }
            if overloads.best.iter().any(|it| !it.declared.decl.is(crate::cpp::ir::Specifiers::DEFAULTED))
                && !overloads.is_doubtful
            {
                return Some(self.invoke(overloads, Some(operands[0]), &operands[1..], loc, loc));
            }
        }
        let mut candidates = self.sema().associated_functions(name, &types, scope.unit);
        if let Entity::Functions(visible) = self.sema().unqualified(name, false, &scope) {
            candidates.extend(visible.iter().filter(|it| !it.needs_object()));
        }
        let overloads = self.sema().overloads(&candidates, &[], &types);
        if !overloads.best.is_empty() && !overloads.is_doubtful {
            return Some(self.invoke(overloads, None, operands, loc, loc));
        }
        (spelling != "=" && has_class(&operands[0]) && spelling != "!").then(|| {
            let vary = self.hand_over(None, None, operands, &mut |_, _| {});
            self.unknown_result(Ty::Unknown, vary, loc)
        })
    }
}

/// What `*` and `[]` give. An untyped pointer still knows what was allocated.
pub(super) fn element_type<'a>(ty: Ty<'a>, address: Value<'a>) -> Ty<'a> {
    match Class::of(ty) {
        Class::String => Ty::Scalar(Scalar::Char),
        Class::SmartPointer if let Ty::Array(element, _) = ty.argument(0).bare() => *element,
        class if class.is_indexable() || class == Class::Atomic => ty.argument(0).bare(),
        _ => {
            ty.pointee().or_else(|| address.pointer().map(|pointer| pointer.block.0.element.get())).unwrap_or_default()
        }
    }
}

fn arithmetic_type<'a>(left: Ty<'a>, right: Ty<'a>) -> Ty<'a> {
    let keeps_type = |ty: Ty| matches!(Class::of(ty), Class::Numeric | Class::Range | Class::Id);
    let scalar = |ty: Ty| if Class::of(ty) == Class::Item { Some(Scalar::UnsignedLong) } else { ty.scalar() };
    match (scalar(left), scalar(right)) {
        (Some(left), Some(right)) => Ty::Scalar(left.max(right).max(Scalar::Int)),
        _ if left.is_floating() && Class::of(right) == Class::Id => left,
        _ if right.is_floating() && Class::of(left) == Class::Id => right,
        _ if keeps_type(left) => left,
        _ if keeps_type(right) => right,
        _ => Ty::Unknown,
    }
}
