use super::{Machine, Operands};
use crate::cpp::ir::{BinaryOp, Expr, ExprKind, Literal, Loc, Member, Scalar, TemplateArgument, Type};
use crate::cpp::{recurse, symbol};
use crate::sema::{Entity, Evaluator, Meaning, Ty};
use crate::sycl::api::Class;
use crate::sycl::facts::Device;
use crate::sycl::model::*;

/// Elements of a braced list that are evaluated.
const MAX_LIST: usize = 256;

impl<'a> Machine<'a> {
    pub(super) fn evaluate(&mut self, expr: &'a Expr) -> Operand<'a> {
        self.steps += 1;
        match &expr.kind {
            ExprKind::Literal(literal) => self.literal(*literal, expr.loc),
            ExprKind::Name(name) => {
                let (entity, arguments) = (self.lookup(name), self.template_arguments(name));
                self.entity(entity, arguments, expr.loc)
            }
            _ if self.is_exhausted() => Operand::new(Ty::Unknown, Value::Unknown(Vary::UNKNOWN), expr.loc),
            _ => recurse(|| self.compound(expr)),
        }
    }

    fn literal(&mut self, literal: Literal, loc: Loc) -> Operand<'a> {
        match literal {
            Literal::Integer(value, scalar) => Operand::new(Ty::Scalar(scalar), Value::Int(Int::of(value)), loc),
            Literal::Opaque(Scalar::Double) => {
                let token = self.scope.code.slice(loc).iter().position(|token| !token.opens()).unwrap_or(0);
                Operand {
                    double_literal: Some(loc.first + token as u32),
                    ..Operand::new(Ty::Scalar(Scalar::Double), Value::Real, loc)
                }
            }
            Literal::Opaque(scalar) => {
                Operand::new(Ty::Scalar(scalar), if scalar.is_floating() { Value::Real } else { Value::UNKNOWN }, loc)
            }
            Literal::String => Operand::new(Ty::Pointer(&Ty::Scalar(Scalar::Char)), Value::UNKNOWN, loc),
            Literal::Null => Operand::new(Ty::Null, Value::NULL, loc),
        }
    }

    fn compound(&mut self, expr: &'a Expr) -> Operand<'a> {
        let loc = expr.loc;
        let scope = self.scope;
        match &expr.kind {
            ExprKind::This => self.this().map_or(Operand::unknown(loc), |this| self.pointer_to(&this, loc)),
            ExprKind::Member(member) => self.member(member, loc),
            ExprKind::Call(callee, arguments) => self.call_expression(callee, arguments, loc),
            ExprKind::Construct(ty, arguments) => {
                let (ty, arguments) = (self.resolve(ty), self.arguments(arguments));
                self.construct(ty, &arguments, loc)
            }
            ExprKind::Index(operands) => {
                let (base, index) = (self.evaluate(&operands[0]), self.evaluate(&operands[1]));
                self.index(&base, &index, loc)
            }
            ExprKind::Unary(op, operand) => self.unary(*op, operand, loc),
            ExprKind::Binary(op, operands) => self.binary_expression(*op, operands, loc),
            ExprKind::Assign(op, operands) => self.assignment(*op, operands, loc),
            ExprKind::Conditional(operands) => self.conditional(operands, loc),
            ExprKind::Cast(cast) => self.cast(&cast.0, &cast.1, loc),
            ExprKind::DynamicCast(cast) => {
                self.note_device(Loc::at(loc.first), Device::DynamicCast);
                self.cast(&cast.0, &cast.1, loc)
            }
            ExprKind::SizeOf(operand) => {
                let ty = self.sized_type(operand);
                let size = if ty == Ty::Unknown {
                    self.numbers.atom(AtomKind::SizeOf(ty, None), Vary::empty(), (Some(1), None))
                } else {
                    self.size_of(ty)
                };
                Operand::new(Ty::SIZE, Value::Int(size), loc)
            }
            ExprKind::SizeOfPack(name) => {
                let count = match self.sema().unqualified(*name, false, &scope) {
                    Entity::Local(local) => self.locals[local as usize].pack.map(<[_]>::len),
                    Entity::Type(Ty::Pack(elements)) => Some(elements.len()),
                    _ => None,
                };
                Operand::new(Ty::SIZE, count.map_or(Value::UNKNOWN, |count| Value::Int(Int::of(count as i64))), loc)
            }
            ExprKind::New(new) => self.new_expression(new, loc),
            ExprKind::Delete(operand) => self.delete_expression(operand, loc),
            ExprKind::Throw(operand) => {
                self.note_device(loc, Device::Throw);
                if !self.on_device() {
                    operand.as_ref().map(|operand| self.evaluate(operand));
                    self.is_dead = true;
                }
                Operand::unknown(loc)
            }
            ExprKind::TypeId => {
                self.note_device(loc, Device::TypeId);
                Operand::unknown(loc)
            }
            ExprKind::Lambda(lambda) => self.closure(lambda, loc),
            ExprKind::List(elements) => {
                let elements = self.arguments(&elements[..elements.len().min(MAX_LIST)]);
                Operand::new(Ty::Unknown, Value::List(self.keep(&elements)), loc)
            }
            ExprKind::Designated(name, value) => {
                let pair = [Operand::new(Ty::Unknown, Value::Tag(*name), loc), self.evaluate(value)];
                Operand::new(Ty::Tag(symbol!("designated")), Value::List(self.keep(&pair)), loc)
            }
            ExprKind::Fold(op, operands) => self.fold(*op, operands, loc),
            ExprKind::Statements(block) => {
                self.statement(block);
                Operand::unknown(loc)
            }
            ExprKind::Expansion(inner) | ExprKind::PointerToMember(inner) => {
                let inner = self.evaluate(inner);
                let value = self.peek(&inner);
                self.escape(value);
                self.unknown_result(Ty::Unknown, Vary::UNKNOWN, loc)
            }
            _ => self.unknown_result(Ty::Unknown, Vary::UNKNOWN, loc),
        }
    }

    fn sized_type(&mut self, operand: &'a TemplateArgument) -> Ty<'a> {
        let scope = self.scope;
        let name = match operand {
            TemplateArgument::Value(Expr { kind: ExprKind::Name(name), .. }) => name,
            TemplateArgument::Value(value) => return self.type_of(value, &scope),
            TemplateArgument::Type(Type::Named(name)) => &**name,
            TemplateArgument::Type(ty) => return self.resolve(ty),
        };
        match self.lookup(name) {
            entity @ (Entity::Local(_) | Entity::Value(_)) => {
                let outer = self.met_runtime_value;
                let ty = self.quietly(|it| it.entity(entity, &[], name.loc).ty);
                self.met_runtime_value = outer;
                ty
            }
            entity => self.sema().as_type(entity, name.last().arguments.as_deref(), &scope).bare(),
        }
    }

    /// Arguments, with packs spread out.
    pub(super) fn arguments(&mut self, written: &'a [Expr]) -> Operands<'a> {
        let mut operands = Operands::new();
        for argument in written {
            match &argument.kind {
                ExprKind::Expansion(pattern) => self.expand(pattern, &mut operands),
                _ => operands.push(self.evaluate(argument)),
            }
        }
        operands
    }

    /// Evaluates a pattern once for each element of its packs.
    fn expand(&mut self, pattern: &'a Expr, output: &mut Operands<'a>) {
        let scope = self.scope;
        let mut packs = self.sema().packs_in(pattern.loc, &scope);
        packs.retain(|(_, pack)| !matches!(pack, Entity::Local(local) if !matches!(self.locals[*local as usize].operand.ty, Ty::UnknownPack)));
        let length = |pack: &Entity<'a>| match pack {
            Entity::Local(local) => self.locals[*local as usize].pack.map(<[_]>::len),
            Entity::Type(Ty::Pack(elements)) => Some(elements.len()),
            _ => None,
        };
        let Some(count) =
            packs.iter().filter_map(|(_, pack)| length(pack)).min().filter(|count| output.len() + count <= MAX_LIST)
        else {
            self.evaluate(pattern);
            return output.push(Operand::new(Ty::UnknownPack, Value::UNKNOWN, pattern.loc));
        };
        for index in 0..count {
            for &(name, pack) in &packs {
                match pack {
                    Entity::Local(local) if let Some(elements) = self.locals[local as usize].pack => {
                        self.bind(name, elements[index], true);
                    }
                    Entity::Type(ty) => {
                        self.scope.bind(self.arena, name, Meaning::Entity(Entity::Type(ty.argument(index))))
                    }
                    _ => {}
                }
            }
            let element = self.evaluate(pattern);
            output.push(element);
            self.scope = scope;
        }
    }

    fn fold(&mut self, op: BinaryOp, operands: &'a [Expr], loc: Loc) -> Operand<'a> {
        let mut elements = Operands::new();
        operands.iter().for_each(|operand| self.expand(operand, &mut elements));
        let combine = |so_far: Operand<'a>, next: Operand<'a>| self.binary(op, &so_far, &next, loc);
        elements.into_iter().reduce(combine).filter(|it| it.ty != Ty::UnknownPack).unwrap_or(Operand::unknown(loc))
    }

    fn conditional(&mut self, [condition, then, otherwise]: &'a [Expr; 3], loc: Loc) -> Operand<'a> {
        let truth = self.condition(condition);
        if let Truth::Known(holds) = truth {
            let (taken, other) = if holds { (then, otherwise) } else { (otherwise, then) };
            self.look_into(other, |it| _ = it.evaluate(other));
            let taken = self.evaluate(taken);
            // The side not taken may widen the type.
            return if taken.ty.scalar().is_some() { Operand::new(taken.ty, self.read(&taken), loc) } else { taken };
        }
        self.branch(truth, condition.loc, &mut |it, holds| {
            let side = it.evaluate(if holds { then } else { otherwise });
            let value = it.read(&side);
            let ty = if let Ty::Array(element, _) = side.ty {
                Ty::Pointer(element)
            } else if side.ty == Ty::Null {
                Ty::Unknown
            } else {
                side.ty
            };
            // A class is borrowed, not made, so the result must not pass for a temporary.
            if matches!(ty, Ty::Class(_) | Ty::External(_)) && !side.is_temporary() {
                it.escape(value);
            }
            Operand::new(ty, value, loc)
        })
    }

    pub(super) fn condition(&mut self, condition: &'a Expr) -> Truth<'a> {
        let operand = self.evaluate(condition);
        self.truth(&operand).on(self.path)
    }

    pub(super) fn truth(&mut self, operand: &Operand<'a>) -> Truth<'a> {
        let value = self.read(operand);
        match operand.ty.library_name() {
            "std::integral_constant" if let Some(value) = operand.ty.argument(1).value() => Truth::Known(value != 0),
            _ => self.truth_of(value),
        }
    }

    pub(super) fn truth_of(&mut self, value: Value<'a>) -> Truth<'a> {
        let numbers = self.numbers;
        match value {
            Value::Int(int) | Value::Dimensions(&[int]) => numbers.truth(int),
            Value::Pointer(Pointer { block, .. }) if block.0.origin == Origin::Unknown => {
                numbers.truth(numbers.derived(AtomKind::Address(block.0.state.0), block.0.vary, (None, None)))
            }
            Value::Pointer(_) | Value::Closure(_) | Value::Function(_) => Truth::Known(true),
            Value::Choice(choice) => {
                let test = Truth::Depends(choice.0.test);
                match (self.truth_of(choice.0.then), self.truth_of(choice.0.otherwise)) {
                    (then, otherwise) if then == otherwise => then,
                    (then, Truth::Known(false)) => numbers.both(test, then),
                    (Truth::Known(false), otherwise) => numbers.both(test.negated(), otherwise),
                    _ => Truth::Depends(numbers.fresh_test(value.vary() | Vary::UNKNOWN)),
                }
            }
            // Two readings of an unknown cannot be matched up, so the host draws nothing from either.
            _ if !self.on_device() => Truth::Depends(numbers.fresh_test(value.vary() | Vary::UNKNOWN)),
            _ => Truth::Depends(numbers.fresh_test(value.vary())),
        }
    }

    pub(super) fn pointer_to(&mut self, operand: &Operand<'a>, loc: Loc) -> Operand<'a> {
        let pointee = if operand.ty == Ty::Function { &Ty::Function } else { &*self.arena.alloc(operand.ty) };
        Operand::new(Ty::Pointer(pointee), self.address_of(operand), loc)
    }

    /// The object before `.` or `->`.
    pub(super) fn object_of(&mut self, member: &'a Member) -> Operand<'a> {
        if let (ExprKind::This, Some(this)) = (&member.object.kind, self.this()) {
            return this.at(member.object.loc);
        }
        let mut object = self.evaluate(&member.object);
        if !member.is_arrow {
            return self.misread_global(&object).unwrap_or(object);
        }
        if let Some(pointer) = self.overloaded_operator("->", &[object], object.loc) {
            object = pointer;
        }
        self.pointee(&object, object.loc)
    }

    /// `queue q(properties);` outside a function parses as a function, until a member of it is used.
    fn misread_global(&mut self, object: &Operand<'a>) -> Option<Operand<'a>> {
        let Place::Temporary(Value::Function(named)) = object.place else { return None };
        let Entity::Functions([declared]) = named.0.0 else { return None };
        let ty = self.sema().resolve(&declared.decl.function()?.result, &declared.scope);
        (Class::of(ty) == Class::Queue).then(|| self.unknown_result(ty, Vary::empty(), object.loc))
    }

    fn member(&mut self, member: &'a Member, loc: Loc) -> Operand<'a> {
        let object = self.object_of(member);
        let name = member.path.last().name;
        match self.sema().member(object.ty, name) {
            Entity::Value(declared) if declared.needs_object() => self.field(&object, declared, loc),
            entity @ Entity::Value(_) => self.entity(entity, &[], loc),
            _ if Class::of(object.ty) == Class::Tuple => self.element_of(&object, usize::from(name == "second"), loc),
            _ => self.unknown_field(&object, name, loc),
        }
    }
}
