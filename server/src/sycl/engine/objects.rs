//! Objects of the project's classes: fields, construction, copies, `new` and `delete`.

use super::Machine;
use super::access::is_inline_array;
use super::escape::is_opaque;
use crate::cpp::ir::{Expr, ExprKind, Loc, New, Specifiers, Type};
use crate::cpp::{Symbol, symbol};
use crate::sema::{Callee, Declared, Entity, Instance, Overloads, Same, Sema, Ty};
use crate::sycl::facts::{Device, Releaser};
use crate::sycl::model::*;

const MAX_OBJECT_DEPTH: u32 = 24;

impl<'a> Machine<'a> {
    pub(super) fn field(&mut self, owner: &Operand<'a>, declared: &Declared<'a>, loc: Loc) -> Operand<'a> {
        let Some(variable) = declared.decl.variable() else { return Operand::unknown(loc) };
        let is_overlaid = declared.scope.class.is_some_and(|class| class.class.is_union);
        let resolve = &mut |it: &mut Self| it.sema().resolve(&variable.ty, &declared.scope);
        if is_overlaid {
            let ty = resolve(self);
            // A class that only holds a union is overlaid too, so its fields need not start at zero.
            return self.part_of(owner, ty, self.offset_of(declared.decl.name), loc);
        }
        self.named_field(owner, declared.decl.name, resolve, loc)
    }

    fn offset_of(&self, field: Symbol) -> Int<'a> {
        self.numbers.derived(AtomKind::FieldOffset(field), Vary::empty(), (Some(0), None))
    }

    pub(super) fn unknown_field(&mut self, owner: &Operand<'a>, name: Symbol, loc: Loc) -> Operand<'a> {
        if let Some(slot) = owner.slot().filter(|_| is_opaque(owner.ty))
            && let Value::Unknown(vary) = self.peek(owner)
        {
            self.store.reveal(slot, Value::Object(Same(self.arena.alloc(self.object(vary, true)))));
        }
        self.named_field(owner, name, &mut |_| Ty::Unknown, loc)
    }

    fn named_field(
        &mut self,
        owner: &Operand<'a>,
        name: Symbol,
        resolve: &mut dyn FnMut(&mut Self) -> Ty<'a>,
        loc: Loc,
    ) -> Operand<'a> {
        let value = self.peek(owner);
        let address = match owner.address() {
            Value::Unset => Value::Unset,
            address => self.offset_by(address, self.offset_of(name)),
        };
        let Value::Object(Same(object)) = value else {
            self.escape(value);
            let address = if address == Value::Unset { Value::Unknown(value.vary()) } else { address };
            return Operand::stored(resolve(self), None, address, loc);
        };
        let field = object.fields().find(|field| field.name == name).unwrap_or_else(|| {
            let ty = resolve(self);
            self.add_field(object, name, &Operand::new(ty, Value::Unset, loc), false)
        });
        if field.is_reference {
            return self.with_home(field.operand.at(loc));
        }
        let operand = self.with_home(Operand::stored(field.operand.ty, field.operand.slot(), address, loc));
        self.met_runtime_value |= operand.ty.scalar().is_some()
            && owner.slot().is_some_and(|slot| self.store.info(slot).origin != Origin::Static)
            && !owner.is_const;
        self.note_name(&operand, false);
        operand
    }

    fn add_field(
        &mut self,
        object: &'a Object<'a>,
        name: Symbol,
        initial: &Operand<'a>,
        is_reference: bool,
    ) -> &'a Field<'a> {
        let operand = match initial.place {
            Place::Temporary(value) => {
                let origin = if object.is_outside.get() {
                    Origin::Unknown
                } else if object.is_from_host {
                    Origin::Stack
                } else {
                    Origin::Private
                };
                self.name_value(name, value);
                Operand::stored(initial.ty, Some(self.store.add(value, origin, object.vary)), Value::Unset, initial.loc)
            }
            Place::Stored { .. } => *initial,
        };
        let field = &*self.arena.alloc(Field { name, operand, is_reference, next: object.fields.get() });
        object.fields.set(Some(field));
        field
    }

    pub(super) fn construct(&mut self, ty: Ty<'a>, arguments: &[Operand<'a>], loc: Loc) -> Operand<'a> {
        match (ty, arguments) {
            (Ty::Array(..), _) => self.filled_array(ty, arguments, loc),
            (Ty::Class(Same(class)), _) if class.class.enumeration.is_none() => {
                self.construct_class(class, arguments, loc)
            }
            (Ty::External(_), _) if !is_opaque(ty) => self.construct_library(ty, arguments, loc),
            (_, [only]) if only.ty.scalar().is_some() || !is_opaque(ty) => self.convert(ty, only).at(loc),
            (_, []) if ty.is_floating() => Operand::new(ty, Value::Real, loc),
            (Ty::Scalar(_) | Ty::Pointer(_), []) => Operand::new(ty, Value::NULL, loc),
            (_, []) => Operand::new(ty, Value::UNKNOWN, loc),
            _ => Operand { ty, ..self.opaque_call(None, None, arguments, loc) },
        }
    }

    fn construct_class(&mut self, class: &'a Instance<'a>, arguments: &[Operand<'a>], loc: Loc) -> Operand<'a> {
        if let [only] = arguments
            && only.ty.instance().is_some_and(|given| {
                given.name() == class.name()
                    && (given.arguments == class.arguments || !Ty::Class(Same(class)).is_concrete())
            })
        {
            return Operand::new(only.ty, self.copy(only), loc);
        }
        let types: smallvec::SmallVec<[Ty; 8]> = arguments.iter().map(|argument| argument.ty).collect();
        let Some(class) = self.sema().deduce_class(class, &types) else {
            return self.opaque_call(None, None, arguments, loc);
        };
        let object = &*self.arena.alloc(self.object(Vary::empty(), false));
        let result = Operand::new(Ty::Class(Same(class)), Value::Object(Same(object)), loc);
        if self.sema().inherited(class, symbol!("~")).any(|destructor| !destructor.decl.is(Specifiers::DEFAULTED)) {
            self.run.owners.push(object);
        }
        let this = self.place(&result);
        self.initialize(class, &this, arguments, loc);
        result
    }

    /// Runs a constructor of a class, or its aggregate initialisation, on an object that may be of a derived class.
    fn initialize(&mut self, class: &'a Instance<'a>, this: &Operand<'a>, arguments: &[Operand<'a>], loc: Loc) {
        self.within_object(|it| it.run_constructor(class, this, arguments, loc));
    }

    /// Goes one base, field or initialiser deeper, unless something seems to hold itself.
    pub(super) fn within_object(&mut self, work: impl FnOnce(&mut Self)) {
        self.steps += 1;
        if self.object_depth < MAX_OBJECT_DEPTH && !self.is_exhausted() {
            self.object_depth += 1;
            crate::cpp::recurse(|| work(self));
            self.object_depth -= 1;
        }
    }

    fn run_constructor(&mut self, class: &'a Instance<'a>, this: &Operand<'a>, arguments: &[Operand<'a>], loc: Loc) {
        let this = Operand { ty: Ty::Class(Same(class)), ..*this };
        let constructors = self.sema().constructors(class);
        let types: smallvec::SmallVec<[Ty; 8]> = arguments.iter().map(|argument| argument.ty).collect();
        let mut overloads = self.sema().overloads(constructors, &[], &types);
        if let [only] = arguments {
            self.prefer_copy_or_move(&mut overloads, only);
            overloads.best.retain(|it| Sema::copies(&it.declared).is_none() || only.ty.instance().is_some());
        }
        overloads.best.retain(|it| !it.declared.decl.is(Specifiers::DEFAULTED | Specifiers::DELETED));
        if !overloads.best.is_empty() {
            self.invoke(overloads, Some(this), arguments, loc, loc);
        } else if arguments.is_empty() || constructors.is_empty() {
            self.initialize_aggregate(class, &this, arguments, loc);
        } else {
            self.opaque_call(None, Some(&this), arguments, loc);
        }
    }

    fn initialize_aggregate(
        &mut self,
        class: &'a Instance<'a>,
        this: &Operand<'a>,
        mut arguments: &[Operand<'a>],
        loc: Loc,
    ) {
        let Value::Object(Same(object)) = self.peek(this) else { return };
        let designated = |it: &Operand<'a>| match (it.ty, it.place) {
            (
                Ty::Tag(_),
                Place::Temporary(Value::List([Operand { place: Place::Temporary(Value::Tag(name)), .. }, value])),
            ) => Some((*name, *value)),
            _ => None,
        };
        let is_positional =
            class.class.bases.is_empty() && !class.class.is_union && arguments.len() <= class.fields().count();
        if !is_positional && arguments.iter().all(|it| designated(it).is_none()) {
            self.hand_over(None, None, std::mem::take(&mut arguments), &mut |_, _| {});
        }
        for base in self.sema().bases(class).iter().filter_map(|base| base.instance()) {
            self.initialize(base, this, &[], loc);
        }
        for (index, field) in class.fields().enumerate() {
            let named = arguments
                .iter()
                .filter_map(designated)
                .find(|(name, _)| *name == field.decl.name)
                .map(|(_, value)| value);
            let given = named.or(arguments.get(index).copied().filter(|it| designated(it).is_none()));
            self.initialize_field(object, this, &field, given.as_ref().map(std::slice::from_ref), loc);
        }
    }

    fn initialize_field(
        &mut self,
        object: &'a Object<'a>,
        this: &Operand<'a>,
        field: &Declared<'a>,
        given: Option<&[Operand<'a>]>,
        loc: Loc,
    ) {
        let Some(variable) = field.decl.variable() else { return };
        if given.is_none()
            && variable.value.is_none()
            && matches!(variable.ty.bare(), Type::Scalar(_) | Type::Pointer(_) | Type::Array(..))
        {
            return;
        }
        let ty = self.sema().resolve(&variable.ty, &field.scope);
        let initial = match (given, &variable.value) {
            (Some([only]), _) if variable.ty.is_reference() => {
                let ty = if is_opaque(ty) { only.ty } else { ty };
                self.add_field(object, field.decl.name, &Operand { ty, ..*only }, true);
                return;
            }
            (Some([only]), _)
                if only.ty.library_name() == ty.library_name() || is_opaque(ty) || only.ty == Ty::Unknown =>
            {
                self.convert(ty, only)
            }
            (Some(arguments), _) => self.construct(ty, arguments, loc),
            (None, Some(value)) => self.in_scope(field.scope, |it| {
                it.bind(symbol!("this"), *this, true);
                it.initializer(&variable.ty, ty, value)
            }),
            (None, None)
                if is_opaque(ty) || ty.scalar().is_some() || ty.pointee().is_some() || variable.ty.is_reference() =>
            {
                return;
            }
            (None, None) => self.in_scope(field.scope, |it| it.construct(ty, &[], field.decl.name_loc)),
        };
        let value = self.peek(&initial);
        self.add_field(object, field.decl.name, &Operand::new(initial.ty, value, initial.loc), false);
    }

    /// The part of a constructor before its body.
    pub(super) fn run_initializers(&mut self, callee: &Callee<'a>, this: &Operand<'a>) {
        let (Some(class), Value::Object(Same(object))) = (callee.scope.class, self.peek(this)) else { return };
        let (written, loc) = (&callee.function.initializers, callee.declared.decl.name_loc);
        let arguments_of = |it: &mut Self, list: &'a Expr| {
            if let ExprKind::List(all) = &list.kind { it.arguments(all) } else { Default::default() }
        };
        let is_field = |name: Symbol| class.fields().any(|field| field.decl.name == name);
        let mut bases: Vec<&Instance> = self.sema().bases(class).iter().filter_map(|base| base.instance()).collect();
        for (name, list) in written.iter().filter(|(name, _)| !is_field(name.last().name)) {
            let (entity, scope, arguments) = (self.lookup(name), self.scope, arguments_of(self, list));
            let Some(named) = self.sema().as_type(entity, name.last().arguments.as_deref(), &scope).instance() else {
                self.hand_over(None, None, &arguments, &mut |_, _| {});
                continue;
            };
            self.initialize(named, this, &arguments, name.loc);
            if named.name() == class.name() {
                return;
            }
            bases.retain(|base| base.name() != named.name());
        }
        bases.into_iter().for_each(|base| self.initialize(base, this, &[], loc));
        for field in class.fields() {
            let list = written.iter().find(|(name, _)| name.last().name == field.decl.name);
            let arguments = list.map(|(_, list)| arguments_of(self, list));
            self.initialize_field(
                object,
                this,
                &field,
                arguments.as_deref(),
                list.map_or(loc, |(name, list)| name.loc.to(list.loc)),
            );
        }
    }

    /// Where a copy and a move overload tie, the operand decides.
    pub(super) fn prefer_copy_or_move(&self, overloads: &mut Overloads<'a>, source: &Operand<'a>) {
        let moves = |it: &Callee| {
            it.function.parameters.first().is_some_and(|first| matches!(first.ty, Type::RvalueReference(_)))
        };
        let is_rvalue = source.is_moved || source.is_temporary();
        if overloads.best.iter().any(|it| moves(it) == is_rvalue) {
            overloads.best.retain(|it| moves(it) == is_rvalue);
        }
    }

    pub(super) fn copy_object(&mut self, source: &Operand<'a>, original: &'a Object<'a>) -> Value<'a> {
        let copy = Object { is_constructed: original.is_constructed, ..self.object(original.vary, false) };
        let copy = &*self.arena.alloc(copy);
        let result = Operand::new(source.ty, Value::Object(Same(copy)), source.loc);
        if self.is_exhausted() {
            return Value::Unknown(Vary::UNKNOWN);
        }
        let mut overloads = Overloads::default();
        if let Some(class) = source.ty.instance() {
            let copiers: Vec<Declared> = class.members().filter(|member| Sema::copies(member).is_some()).collect();
            overloads = self.sema().overloads(&copiers, &[], &[source.ty]);
            self.prefer_copy_or_move(&mut overloads, source);
            overloads.best.retain(|it| !it.declared.decl.is(Specifiers::DEFAULTED | Specifiers::DELETED));
            if self.run.owners.iter().rev().take(64).any(|owner| std::ptr::eq(*owner, original)) {
                self.run.owners.push(copy);
            }
        }
        if !overloads.best.is_empty() {
            let this = self.place(&result);
            self.invoke(overloads, Some(this), &[*source], source.loc, source.loc);
            return Value::Object(Same(copy));
        }
        self.within_object(|it| {
            for field in original.fields() {
                it.steps += 1;
                let operand = Operand { is_moved: source.is_moved, ..field.operand.at(source.loc) };
                let held = operand.slot().map_or(Value::Unset, |slot| it.store.get(slot));
                if field.is_reference {
                    it.add_field(copy, field.name, &field.operand, true);
                } else if is_inline_array(operand.ty) {
                    it.escape(held);
                } else if held != Value::Unset {
                    let value = it.copy(&operand);
                    it.add_field(copy, field.name, &Operand::new(operand.ty, value, operand.loc), false);
                }
            }
        });
        Value::Object(Same(copy))
    }

    pub(super) fn new_expression(&mut self, new: &'a New, loc: Loc) -> Operand<'a> {
        let (ty, placement) = (self.resolve(&new.ty), self.arguments(&new.placement));
        let count = new.count.as_ref().map(|count| {
            let count = self.evaluate(count);
            self.integer(&count)
        });
        let arguments = self.arguments(&new.arguments);
        let pointer_type = Ty::Pointer(self.arena.alloc(ty));
        let object = (count.is_none() && ty.scalar().is_none()).then(|| self.construct(ty, &arguments, loc));
        let has_own_allocator = self.has_operator(ty, symbol!("operatornew"));
        let address = match placement.first() {
            Some(place) if place.ty.pointee().is_some() || self.peek(place).pointer().is_some() => {
                let address = self.read(place);
                let target = self.dereference(address, ty, loc);
                let value = object.map_or(Value::UNKNOWN, |object| self.peek(&object));
                self.write(&target, value, AccessKind::Write);
                address
            }
            _ if has_own_allocator || is_opaque(ty) && matches!(ty, Ty::External(_)) => {
                object.inspect(|object| _ = self.hand_over(None, None, &[*object], &mut |_, _| {}));
                let pointer = self.unknown_result(pointer_type, Vary::UNKNOWN, loc);
                self.peek(&pointer)
            }
            place => {
                if place.is_none() || matches!(place.map(|it| self.peek(it)), Some(Value::Tag(_))) {
                    self.note_device(loc, Device::New);
                }
                self.heap_object(ty, count, object, false, loc)
            }
        };
        Operand::new(pointer_type, address, loc)
    }

    /// Whether a class, or the project as a whole, has its own `operator new` or `operator delete`.
    fn has_operator(&mut self, ty: Ty<'a>, name: Symbol) -> bool {
        matches!(self.sema().member(ty, name), Entity::Functions(_))
            || self.scope.unit.chunks_naming(name).next().is_some()
    }

    /// What `new`, `make_unique` and `make_shared` allocate.
    pub(super) fn heap_object(
        &mut self,
        ty: Ty<'a>,
        count: Option<Int<'a>>,
        object: Option<Operand<'a>>,
        is_managed: bool,
        loc: Loc,
    ) -> Value<'a> {
        let origin = match self.has_operator(ty, symbol!("operatornew")) {
            true => Origin::Unknown,
            false if self.on_device() => Origin::Private,
            false => Origin::Heap,
        };
        let size = self.numbers.multiply(count.unwrap_or(Int::ONE), self.size_of(ty));
        let variable = object.map(|object| self.place(&object));
        if let Some(value) = variable.map(|variable| self.peek(&variable)) {
            if is_managed { self.adopt(value) } else { self.escape(value) }
        }
        let block = Block { size: Some(size), is_managed, variable, ..self.block(origin, ty, loc) };
        self.point_to(block)
    }

    pub(super) fn delete_expression(&mut self, operand: &'a Expr, loc: Loc) -> Operand<'a> {
        let pointer = self.evaluate(operand);
        let pointee = pointer.ty.pointee().unwrap_or_default();
        if self.has_operator(pointee, symbol!("operatordelete")) {
            return self.opaque_call(None, None, &[pointer], loc);
        }
        self.note_device(loc, Device::Delete);
        if let Some(object) = self.peek(&pointer).pointer().and_then(|pointer| pointer.block.0.variable) {
            self.destroy(&object, loc, symbol!(""));
        }
        self.release(&pointer, Releaser::Delete, None, loc);
        Operand::new(Ty::Void, Value::UNKNOWN, loc)
    }
}
