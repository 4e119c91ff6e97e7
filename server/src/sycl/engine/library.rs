//! Calls of functions and members that the project does not declare.

use super::Machine;
use super::escape::is_opaque;
use crate::cpp::ir::{BinaryOp, Loc, Path as Name, Scalar};
use crate::cpp::{Symbol, symbol};
use crate::sema::Ty;
use crate::sycl::api::{self, Class, Effect, Restriction};
use crate::sycl::facts::{Device, OldForm, OldName, Releaser};
use crate::sycl::model::*;

pub(super) struct LibraryCall<'a, 'c> {
    /// Without any qualifier.
    pub name: &'static str,
    pub types: &'a [Ty<'a>],
    pub arguments: &'c [Operand<'a>],
    pub written: &'a Name,
    pub name_loc: Loc,
    pub loc: Loc,
}

impl<'a> LibraryCall<'a, '_> {
    pub fn type_argument(&self, index: usize) -> Ty<'a> {
        self.types.get(index).copied().unwrap_or_default()
    }
}

impl<'a> Machine<'a> {
    pub(super) fn note_restricted(&mut self, name: Symbol, arguments: usize, loc: Loc) -> Option<Restriction> {
        let restriction = api::restriction(&name, arguments)?;
        self.met_runtime_value = true;
        self.note_external_call(name, loc);
        self.note_device(loc, Device::Library { name, restriction, redeclared_external: None });
        Some(restriction)
    }

    pub(super) fn library_function(
        &mut self,
        full: Symbol,
        redeclared: Option<Site<'a>>,
        call: &LibraryCall<'a, '_>,
    ) -> Operand<'a> {
        let (arguments, loc, scope) = (call.arguments, call.loc, self.scope);
        if let Some(result) = self.configured_call(Some(full), arguments, call.name_loc, loc) {
            return result;
        }
        let is_type = Class::named(&full) != Class::Other
            || Class::alias(full, self.arena).is_some()
            || Scalar::named(call.name).is_some();
        if is_type || full.starts_with("sycl::") && (full.contains("property::") || call.name.ends_with("_selector")) {
            let ty = self.sema().apply(crate::sema::Entity::External(full), Some(call.types), &scope).bare();
            self.note_call(loc);
            return self.construct(ty, arguments, loc);
        }
        if self.on_device() || self.mode.is_quiet {
            let recorded = self.facts.device.len();
            if self.note_restricted(full, arguments.len(), call.name_loc).is_some() {
                if let Some(Device::Library { redeclared_external, .. }) =
                    self.facts.device.get_mut(recorded).map(|fact| &mut fact.what)
                {
                    *redeclared_external = redeclared;
                }
                self.note_call(loc);
                let vary = self.hand_over(None, None, arguments, &mut |_, _| {});
                return self.unknown_result(Ty::Unknown, vary | Vary::UNKNOWN, loc);
            }
        }
        if full.starts_with("sycl::") {
            self.note_host_memory_moved(call.name, arguments);
        }
        let known = match self.on_device() {
            true => self.device_function(&full, call),
            false => self.usm_function(&full, call).or_else(|| self.runtime_function(&full, call)),
        };
        let known = known.or_else(|| self.standard_function(&full, call));
        if known.is_none() && !api::is_library(&full) {
            return self.unresolved_call(None, arguments, call.name_loc, loc);
        }
        self.note_call(loc);
        known.unwrap_or_else(|| {
            match full.starts_with("std::")
                || self.on_device() && full.starts_with("sycl::") && !full.starts_with("sycl::ext::")
            {
                true => self.harmless_call(None, arguments, loc),
                false => self.unlisted_call(None, call),
            }
        })
    }

    /// Library code that may keep or change its arguments, but neither waits nor synchronises.
    pub(super) fn harmless_call(
        &mut self,
        this: Option<&Operand<'a>>,
        arguments: &[Operand<'a>],
        loc: Loc,
    ) -> Operand<'a> {
        let vary = self.hand_over(None, this, arguments, &mut |_, _| {});
        self.unknown_result(Ty::Unknown, vary, loc)
    }

    fn standard_function(&mut self, full: &str, call: &LibraryCall<'a, '_>) -> Option<Operand<'a>> {
        let (arguments, loc) = (call.arguments, call.loc);
        let is_standard = full.starts_with("std::") || !full.contains("::");
        Some(match (call.name, arguments) {
            ("move", [only]) if is_standard => Operand { is_moved: true, ..only.at(loc) },
            ("forward" | "ref" | "cref" | "as_const" | "launder", [only]) if is_standard => only.at(loc),
            ("addressof", [only]) => self.pointer_to(only, loc),
            ("declval", []) => self.unknown_result(call.type_argument(0).bare(), Vary::empty(), loc),
            ("invoke", [callable, rest @ ..]) => self.call_value(callable, &[], rest, loc),
            ("swap", [one, other]) if is_standard => {
                let (first, second) = (self.read(one), self.read(other));
                self.write(one, second, AccessKind::Write);
                self.write(other, first, AccessKind::Write);
                Operand::new(Ty::Void, Value::UNKNOWN, loc)
            }
            ("begin" | "end" | "cbegin" | "cend" | "data" | "size", [only]) if is_standard => {
                self.container_member(only, &LibraryCall { arguments: &[], ..*call })?
            }
            ("make_tuple" | "make_pair", _) if is_standard => {
                let ty = self.sema().external(symbol!("std::tuple"), &[]);
                self.construct(ty, arguments, loc)
            }
            ("get", [only]) if is_standard && let Some(index) = call.type_argument(0).value() => {
                self.element_of(only, index as usize, loc)
            }
            ("make_unique" | "make_shared" | "make_unique_for_overwrite", _) if is_standard => self.make_owned(call),
            (
                "exit" | "abort" | "terminate" | "_Exit" | "quick_exit" | "__builtin_unreachable" | "__builtin_trap",
                _,
            ) if is_standard => {
                self.is_dead = !self.on_device();
                Operand::unknown(loc)
            }
            ("free", [only]) if is_standard => self.release(only, Releaser::Free, None, loc),
            ("__builtin_expect", [first, _]) => first.at(loc),
            ("__host_pass_only" | "__device_pass_only", _) => Operand::unknown(loc),
            _ if is_standard && let Some(pointer) = self.c_allocation(call) => pointer,
            (name, _) if is_standard && api::is_plain_c(name) && !self.on_device() => {
                let arguments = self.pointers_by_value(arguments);
                self.harmless_call(None, &arguments, loc)
            }
            (name, [target, ..])
                if (name.starts_with("__sync_") || name.starts_with("__atomic_")) && !self.on_device() =>
            {
                self.peek(target).pointer().inspect(|it| it.block.0.has_host_atomics.set(true));
                self.harmless_call(None, arguments, loc)
            }
            (name, _) if is_standard && let Some(effects) = api::effects(name, arguments.len()) => {
                self.through_pointers(effects, call)?
            }
            (name, _)
                if api::is_pure(name) && (is_standard || full.starts_with("sycl::") || full.starts_with("dpct::")) =>
            {
                self.pure_function(full, call)
            }
            _ => return None,
        })
    }

    fn through_pointers(&mut self, effects: &[Effect], call: &LibraryCall<'a, '_>) -> Option<Operand<'a>> {
        let is_policy = |first: &Operand<'a>| {
            first.ty.pointee().is_none() && !matches!(first.ty, Ty::Unknown | Ty::Parameter(_))
                || matches!(first.place, Place::Temporary(Value::Tag(_)))
        };
        call.arguments.first().filter(|first| !is_policy(first) && self.peek(first).int().is_none())?;
        // Reads come first, as in the function.
        for (effect, kind) in [(Effect::Read, AccessKind::Read), (Effect::Write, AccessKind::Write)] {
            for (argument, _) in call.arguments.iter().zip(effects).filter(|(_, it)| **it == effect) {
                self.access_through(argument, kind, argument.loc);
            }
        }
        let is_address = |it: &&Operand<'a>| it.ty.pointee().is_some() || it.ty.scalar().is_some();
        let rest: Vec<Operand> =
            call.arguments.iter().skip(effects.len()).filter(|it| !is_address(it)).copied().collect();
        let copies_pointers = call.arguments.iter().any(|it| it.ty.pointee().is_some_and(|it| it.scalar().is_none()));
        if copies_pointers {
            call.arguments.iter().for_each(|argument| self.escape_contents(argument));
        }
        let vary = self.hand_over(None, None, &rest, &mut |_, _| {});
        Some(self.unknown_result(Ty::Unknown, vary | Vary::UNKNOWN, call.loc))
    }

    pub(super) fn escape_contents(&mut self, pointer: &Operand<'a>) {
        if let Some(variable) = self.peek(pointer).pointer().and_then(|pointer| pointer.block.0.variable) {
            let value = self.peek(&variable);
            self.escape(value);
        }
    }

    fn pure_function(&mut self, full: &str, call: &LibraryCall<'a, '_>) -> Operand<'a> {
        let values: smallvec::SmallVec<[Value; 4]> =
            call.arguments.iter().map(|argument| self.number(argument)).collect();
        let mut vary = values.iter().fold(Vary::empty(), |vary, value| vary | value.vary());
        let is_constant =
            values.iter().all(|value| *value == Value::Real || value.int().is_some_and(|int| int.value().is_some()));
        let scalars: Option<smallvec::SmallVec<[Scalar; 4]>> =
            call.arguments.iter().map(|argument| argument.ty.scalar()).collect();
        let widest = scalars.as_ref().and_then(|all| all.iter().copied().max());
        let is_math = api::is_pure_math(call.name);
        let ty = match (call.name, &values[..]) {
            ("min" | "max", [Value::Int(one), Value::Int(other)])
                if let Some((one, other)) = one.value().zip(other.value()) =>
            {
                return Operand::new(
                    call.arguments[0].ty,
                    Value::Int(Int::of(if call.name == "min" { one.min(other) } else { one.max(other) })),
                    call.loc,
                );
            }
            ("min" | "max", &[Value::Int(one), Value::Int(other)])
                if self.on_device() && !call.arguments.iter().any(|it| it.ty.is_floating()) =>
            {
                // A bound may be all that is left.
                let fresh = self.numbers.fresh(if vary.intersects(Vary::ITEM) { vary | Vary::UNKNOWN } else { vary });
                let op = if call.name == "min" { BinaryOp::Less } else { BinaryOp::Greater };
                let definition = match self.numbers.compare(op, one, other) {
                    Truth::Known(holds) => Definition::Equal(if holds { one } else { other }),
                    Truth::Depends(test) => Definition::Choice(test, one, other),
                };
                let ty = call.types.first().copied().or(widest.map(Ty::Scalar)).unwrap_or_default();
                return Operand::new(ty, Value::Int(self.defined(fresh, definition)), call.loc);
            }
            ("atoi" | "atol" | "atoll" | "stoi" | "stol", _) if !self.on_device() => {
                return Operand::new(Ty::Unknown, Value::Int(self.numbers.fresh(vary)), call.loc);
            }
            ("mul24" | "mad24", [Value::Int(one), Value::Int(other), rest @ ..]) => {
                let sum = self
                    .numbers
                    .add(self.numbers.multiply(*one, *other), rest.first().and_then(|it| it.int()).unwrap_or_default());
                return Operand::new(Ty::INT, Value::Int(sum), call.loc);
            }
            ("min" | "max" | "clamp" | "abs", [_, ..]) => {
                // A bound may be all that is left.
                if vary.intersects(Vary::ITEM) && call.name != "abs" && widest.is_none_or(|it| !it.is_floating()) {
                    vary |= Vary::UNKNOWN;
                }
                call.types.first().copied().or(widest.map(Ty::Scalar)).unwrap_or_default()
            }
            _ if is_math && call.name.ends_with('f') && call.name != "erf" => Ty::Scalar(Scalar::Float),
            _ if is_math => self.math_type(full, widest, is_constant, call),
            _ => Ty::Unknown,
        };
        let value = if is_constant && ty.is_floating() {
            Value::Real
        } else {
            self.unknown_value(ty, vary, Origin::Unknown, call.loc)
        };
        let double_literal = call
            .arguments
            .iter()
            .find_map(|it| it.double_literal)
            .filter(|_| is_constant && ty == Ty::Scalar(Scalar::Double));
        Operand { double_literal, ..Operand::new(ty, value, call.loc) }
    }

    /// A maths function picks its `double` overload for an integer, and for an unsuffixed literal.
    fn math_type(
        &mut self,
        full: &str,
        widest: Option<Scalar>,
        is_constant: bool,
        call: &LibraryCall<'a, '_>,
    ) -> Ty<'a> {
        let Some(widest) = widest else {
            return call
                .arguments
                .first()
                .map(|first| first.ty)
                .filter(|ty| Class::of(*ty) == Class::Numeric)
                .unwrap_or_default();
        };
        let is_meant =
            call.arguments.iter().any(|it| it.ty == Ty::Scalar(Scalar::Double) && it.double_literal.is_none());
        let literal = call.arguments.iter().find_map(|argument| argument.double_literal);
        match literal {
            _ if is_meant || is_constant || !call.types.is_empty() => {}
            Some(literal) => self.note_device(Loc::at(literal), Device::DoubleLiteral),
            None if !widest.is_floating() => self.note_device(call.loc, Device::DoubleMaths(full.into())),
            None => {}
        }
        if widest.is_floating() { Ty::Scalar(widest) } else { Ty::Unknown }
    }

    pub(super) fn library_member(&mut self, object: &Operand<'a>, call: &LibraryCall<'a, '_>) -> Operand<'a> {
        let (class, loc) = (Class::of(object.ty), call.loc);
        if !self.mode.is_quiet
            && let Some(spelling) = api::old_member(class, call.name)
                .filter(|_| class != Class::Other || object.ty.library_name() == "sycl::exception")
        {
            let form =
                OldForm::Member { name: self.site(call.name_loc), object: self.site(object.loc), call: self.site(loc) };
            self.facts.old_names.push(OldName {
                name: format!("{}::{}", api::last_name(object.ty.library_name()), call.name),
                spelling,
                form,
            });
        }
        if class.is_work_item_handle() || object.ty.library_name().contains("esimd::") {
            self.note_host_memory_moved(call.name, call.arguments);
        }
        let known = match self.on_device() || class.is_work_item_handle() {
            true => {
                if matches!(call.name, "at" | "value" | "lock" | "unlock")
                    && object.ty.library_name().starts_with("std::")
                {
                    self.note_restricted(
                        format!("{}::{}", object.ty.library_name(), call.name).as_str().into(),
                        call.arguments.len(),
                        call.name_loc,
                    );
                }
                self.device_member(object, call)
            }
            false => self.runtime_member(object, call).or_else(|| self.buffer_member(object, call)),
        };
        let known =
            known.or_else(|| self.container_member(object, call)).or_else(|| self.geometry_member(object, call));
        // The types of `std::chrono` are not followed, and a clock waits for nothing.
        let reads_clock =
            matches!(call.name, "count" | "time_since_epoch") && call.arguments.is_empty() && !self.on_device();
        if known.is_none() && is_opaque(object.ty) && !reads_clock {
            return self.unresolved_call(Some(object), call.arguments, call.name_loc, loc);
        }
        self.note_call(loc);
        known.unwrap_or_else(|| match class {
            _ if reads_clock => self.harmless_call(Some(object), &[], loc),
            Class::Numeric if call.arguments.is_empty() => match component(call.name) {
                Some(position) => self.part_of(object, object.ty.argument(0), Int::of(position), loc),
                None => self.part_of(object, Ty::Unknown, self.numbers.fresh(Vary::empty()), loc),
            },
            Class::Numeric if let ("load", [position, source]) = (call.name, call.arguments) => {
                let count = object.ty.argument(1).value().and_then(|count| count.try_into().ok());
                let ty = Ty::Array(self.arena.alloc(object.ty.argument(0)), count);
                let (position, width, start) = (self.integer(position), self.size_of(ty), self.peek(source));
                let address = self.offset_by(start, self.numbers.multiply(position, width));
                self.touch(&Operand::stored(ty, None, address, loc), AccessKind::Read, Vary::empty());
                self.harmless_call(Some(object), call.arguments, loc)
            }
            // The runtime's objects only describe things.
            Class::Runtime | Class::Context | Class::Queue | Class::Event
                if call.name.starts_with("get_") || call.name.starts_with("is_") || call.name.starts_with("has") =>
            {
                Operand::unknown(loc)
            }
            Class::Other if !object.ty.library_name().starts_with("std::") => self.unlisted_call(Some(object), call),
            Class::Queue | Class::Handler | Class::Event => self.opaque_call(None, Some(object), call.arguments, loc),
            _ => self.harmless_call(Some(object), call.arguments, loc),
        })
    }

    pub(super) fn construct_library(&mut self, ty: Ty<'a>, arguments: &[Operand<'a>], loc: Loc) -> Operand<'a> {
        let (class, name) = (Class::of(ty), ty.library_name());
        if let [only] = arguments
            && only.ty.library_name() == name
        {
            return self.convert(ty, only).at(loc);
        }
        if self.on_device() && !class.owns_heap_memory() {
            self.note_restricted(name.into(), arguments.len(), loc);
        }
        let value = match class {
            Class::Range | Class::Id => return self.construct_dimensions(ty, arguments, loc),
            Class::NdRange => return self.construct_nd_range(ty, arguments, loc),
            Class::Buffer => return self.construct_buffer(ty, arguments, loc),
            Class::Accessor | Class::LocalAccessor | Class::HostAccessor => {
                return self.construct_accessor(ty, arguments, loc);
            }
            Class::Atomic => return self.construct_atomic(ty, arguments, loc),
            Class::Vector | Class::String => return self.construct_container(ty, arguments, loc),
            Class::Array => return self.filled_array(ty, arguments, loc),
            Class::SmartPointer => self.construct_smart_pointer(ty, arguments, loc),
            Class::Queue => self.construct_queue(arguments, loc),
            Class::Context => Value::Context(Context::Own(crate::sema::Same(self.arena.alloc(self.site(loc))))),
            Class::Event if arguments.is_empty() => Value::List(&[]),
            Class::Properties | Class::Tuple => {
                let elements: Vec<Operand> = arguments.iter().map(|argument| self.deduced(argument)).collect();
                Value::List(self.keep(&elements))
            }
            Class::View | Class::Function if let [first, ..] = arguments => self.read(first),
            Class::Numeric => {
                Value::Unknown(arguments.iter().fold(Vary::empty(), |vary, it| vary | self.number(it).vary()))
            }
            // An engine stands for the queue that it generates on.
            _ if name.contains("mkl::rng::")
                && let Some(queue) = arguments.first().filter(|it| Class::of(it.ty) == Class::Queue) =>
            {
                self.read(queue)
            }
            Class::UsmAllocator | Class::Runtime | Class::Stream | Class::DevicePolicy => Value::UNKNOWN,
            _ if name.contains("property::") || name.ends_with("_selector") => {
                self.note_selector(name, loc);
                Value::Tag(name.into())
            }
            _ => return Operand { ty, ..self.harmless_call(None, arguments, loc) },
        };
        Operand::new(ty, value, loc)
    }
}

/// The position of the component that a member of a `vec` or a complex number gives.
fn component(name: &str) -> Option<i64> {
    match name {
        "x" | "r" | "real" => Some(0),
        "y" | "g" | "imag" => Some(1),
        "z" | "b" => Some(2),
        "w" | "a" => Some(3),
        _ => i64::from_str_radix(name.strip_prefix('s').filter(|digit| digit.len() == 1)?, 16).ok(),
    }
}
