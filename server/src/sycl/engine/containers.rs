//! Arrays, standard containers and smart pointers. The value of each is the address of its elements.

use super::Machine;
use super::library::LibraryCall;
use super::operators::element_type;
use crate::cpp::ir::Loc;
use crate::cpp::symbol;
use crate::sema::Ty;
use crate::sycl::api::{Class, last_name};
use crate::sycl::facts::Releaser;
use crate::sycl::model::*;

/// Events in a vector that are told apart.
const MAX_EVENTS: usize = 16;

impl<'a> Machine<'a> {
    pub(super) fn array(&mut self, ty: Ty<'a>, origin: Origin, loc: Loc) -> Value<'a> {
        let element = element_type(ty, Value::UNKNOWN);
        let length = if let Ty::Array(_, length) = ty { length.map(i64::from) } else { ty.argument(1).value() };
        // An array of one or no elements at the end of a struct is often longer.
        let size = length
            .filter(|&length| length > 1)
            .map(|length| self.numbers.multiply(Int::of(length), self.size_of(element)));
        let block = Block { size, is_managed: true, ..self.block(origin, element, loc) };
        self.point_to(block)
    }

    pub(super) fn filled_array(&mut self, ty: Ty<'a>, elements: &[Operand<'a>], loc: Loc) -> Operand<'a> {
        let array = self.array(ty, self.automatic(), loc);
        self.give_away(elements);
        Operand::new(ty, array, loc)
    }

    /// Copies values to where we do not follow them.
    fn give_away(&mut self, elements: &[Operand<'a>]) {
        for element in elements {
            let value = if element.is_moved { self.copy(element) } else { self.read(element) };
            self.escape(value);
        }
    }

    /// The storage of a vector or a string, from the allocator that its type names.
    pub(super) fn container(&mut self, ty: Ty<'a>, count: Option<Int<'a>>, vary: Vary, loc: Loc) -> Value<'a> {
        let origin = match (Class::of(ty), ty.arguments()) {
            _ if self.on_device() => Origin::Private,
            (Class::String, [] | [_]) | (_, [_]) => Origin::Heap,
            (_, [_, allocator]) if Class::of(*allocator) == Class::UsmAllocator => {
                Origin::Usm(usm_kind(allocator.argument(1)))
            }
            _ => Origin::Unknown,
        };
        let element = element_type(ty, Value::UNKNOWN);
        let count = count.unwrap_or_else(|| self.numbers.atom(AtomKind::Opaque, vary, (Some(0), None)));
        let size = Some(self.numbers.multiply(count, self.size_of(element)));
        let block = Block { size, is_managed: true, vary, ..self.block(origin, element, loc) };
        self.point_to(block)
    }

    pub(super) fn construct_container(&mut self, ty: Ty<'a>, arguments: &[Operand<'a>], loc: Loc) -> Operand<'a> {
        if Class::of(ty.argument(0)) == Class::Event {
            let are_events = arguments.iter().all(|it| Class::of(it.ty) == Class::Event);
            let events: Vec<Operand> = arguments.iter().map(|event| self.deduced(event)).collect();
            return Operand::new(ty, if are_events { Value::List(self.keep(&events)) } else { Value::UNKNOWN }, loc);
        }
        let is_braced = self.scope.code.slice(loc).last().is_some_and(|last| !last.is(")"));
        let count = match arguments {
            [] => Some(Int::ZERO),
            [count, ..] if !is_braced && Class::of(ty) == Class::Vector && count.ty.pointee().is_none() => {
                self.number(count).int()
            }
            _ => None,
        };
        if let [first, last] = arguments
            && first.ty.pointee().is_some()
            && last.ty.pointee().is_some()
            && !is_braced
        {
            self.access_through(first, AccessKind::Read, first.loc);
        } else if element_type(ty, Value::UNKNOWN).scalar().is_none() {
            self.give_away(arguments);
        }
        Operand::new(ty, self.container(ty, count, Vary::empty(), loc), loc)
    }

    fn count_of(&mut self, block: &'a Block<'a>) -> Option<Int<'a>> {
        let width = self.size_of(block.element.get());
        self.numbers.divide_exactly(block.size?, width)
    }

    pub(super) fn copy_container(&mut self, source: &Operand<'a>, data: Pointer<'a>) -> Value<'a> {
        self.touch(
            &Operand::stored(Ty::Unknown, None, Value::Pointer(data), source.loc),
            AccessKind::Read,
            Vary::empty(),
        );
        if Class::of(source.ty) == Class::Array {
            return self.array(source.ty, self.automatic(), source.loc);
        }
        let count = self.count_of(data.block.0);
        self.container(source.ty, count, Vary::empty(), source.loc)
    }

    pub(super) fn element_of(&mut self, tuple: &Operand<'a>, index: usize, loc: Loc) -> Operand<'a> {
        match self.read(tuple) {
            Value::List(elements)
                if let Some(element) = elements
                    .get(index)
                    .filter(|it| it.ty.scalar().is_none() || tuple.is_temporary() || tuple.is_const) =>
            {
                element.at(loc)
            }
            value => {
                self.escape(value);
                self.unknown_result(tuple.ty.argument(index).bare(), value.vary() | Vary::UNKNOWN, loc)
            }
        }
    }

    pub(super) fn make_owned(&mut self, call: &LibraryCall<'a, '_>) -> Operand<'a> {
        let name = if call.name == "make_shared" { symbol!("std::shared_ptr") } else { symbol!("std::unique_ptr") };
        let (ty, pointee) = (self.sema().external(name, call.types), call.type_argument(0).bare());
        let address = match (pointee, call.arguments) {
            (Ty::Array(element, _), [count, ..]) => {
                let count = self.integer(count);
                self.heap_object(*element, Some(count), None, true, call.loc)
            }
            _ => {
                let object = self.construct(pointee, call.arguments, call.loc);
                self.heap_object(pointee, None, Some(object).filter(|_| pointee.scalar().is_none()), true, call.loc)
            }
        };
        Operand::new(ty, address, call.loc)
    }

    pub(super) fn construct_smart_pointer(&mut self, ty: Ty<'a>, arguments: &[Operand<'a>], loc: Loc) -> Value<'a> {
        let [pointer, deleter @ ..] = arguments else { return Value::NULL };
        let address = self.read(pointer);
        let has_default_deleter =
            deleter.is_empty() && ty.arguments().len() == 1 && Class::of(pointer.ty) != Class::SmartPointer;
        if has_default_deleter && address.pointer().is_some_and(|it| matches!(it.block.0.origin, Origin::Usm(_))) {
            self.release(pointer, Releaser::SmartPointer, None, loc);
        }
        let is_unwritten = address.pointer().map(|it| it.block.0).filter(|block| !block.is_written.get());
        self.looked_into(|it| it.hand_over(None, None, deleter, &mut |_, _| {}));
        self.escape(address);
        is_unwritten.inspect(|block| block.is_written.set(false));
        let deleter = match (deleter.first(), ty.argument(1)) {
            (Some(given), Ty::Class(_)) => Some(self.convert(ty.argument(1), given)),
            (None, Ty::Class(_)) => Some(self.construct(ty.argument(1), &[], loc)),
            (given, _) => given.copied(),
        };
        address.pointer().filter(|_| deleter.is_some()).inspect(|pointer| pointer.block.0.deleter.set(deleter));
        address
    }

    pub(super) fn container_member(&mut self, object: &Operand<'a>, call: &LibraryCall<'a, '_>) -> Option<Operand<'a>> {
        let (class, loc, arguments) = (Class::of(object.ty), call.loc, call.arguments);
        (class.is_indexable() || matches!(object.ty, Ty::Array(..))).then_some(())?;
        let value = self.read(object);
        if Class::of(object.ty.argument(0)) == Class::Event && class == Class::Vector {
            return Some(self.event_list_member(object, value, call));
        }
        let element = element_type(object.ty, value);
        let pointer_type = Ty::Pointer(self.arena.alloc(element));
        let block = value.pointer().map(|pointer| pointer.block.0);
        let count = block.filter(|_| class != Class::View).and_then(|block| self.count_of(block));
        let count = count.unwrap_or_else(|| self.numbers.atom(AtomKind::Opaque, value.vary(), (Some(0), None)));
        let at = |it: &mut Self, position: Int<'a>| {
            let bytes = it.numbers.multiply(position, it.size_of(element));
            it.offset_by(value, bytes)
        };
        let size = |int: Int<'a>| Operand::new(Ty::SIZE, Value::Int(int), loc);
        Some(match (call.name, arguments) {
            ("data" | "c_str" | "begin" | "cbegin" | "get" | "get_raw" | "get_decorated", []) => {
                Operand::new(pointer_type, value, loc)
            }
            ("get_pointer" | "get_multi_ptr", []) => {
                let element = self.keep(&[element]);
                Operand::new(self.sema().external(symbol!("sycl::multi_ptr"), element), value, loc)
            }
            ("end" | "cend", []) => Operand::new(pointer_type, at(self, count), loc),
            ("size" | "length" | "get_count", []) => size(count),
            ("byte_size" | "get_size", []) => size(self.numbers.multiply(count, self.size_of(element))),
            ("empty", []) => {
                Operand::new(Ty::BOOL, Value::Int(self.numbers.flag(self.numbers.truth(count).negated())), loc)
            }
            ("capacity" | "max_size" | "use_count" | "get_offset", []) => Operand::unknown(loc),
            ("get_range", []) => self.range_of(block.and_then(|block| Some(block.accessor?.shape)), loc),
            ("at", [index]) => self.index(object, index, loc),
            ("front" | "back", []) => {
                let address =
                    at(self, if call.name == "back" { self.numbers.subtract(count, Int::ONE) } else { Int::ZERO });
                self.dereference(address, element, loc)
            }
            ("fill", [_]) => {
                self.access_through(object, AccessKind::Write, loc);
                Operand::unknown(loc)
            }
            ("release", []) if class == Class::SmartPointer => {
                self.escape(value);
                self.write(object, Value::NULL, AccessKind::Write);
                Operand::new(pointer_type, value, loc)
            }
            ("reset", _) if class == Class::SmartPointer => {
                block.inspect(|block| self.release_managed(block, loc, false));
                let replacement = self.construct_smart_pointer(object.ty, arguments, loc);
                self.write(object, replacement, AccessKind::Write);
                Operand::unknown(loc)
            }
            _ if matches!(class, Class::Vector | Class::String) => self.change_container(object, block, count, call)?,
            _ => return None,
        })
    }

    fn change_container(
        &mut self,
        object: &Operand<'a>,
        old: Option<&'a Block<'a>>,
        count: Int<'a>,
        call: &LibraryCall<'a, '_>,
    ) -> Option<Operand<'a>> {
        let count = match (call.name, call.arguments) {
            ("resize", [new_count, ..]) => {
                let new_count = self.integer(new_count);
                if new_count == count {
                    return Some(Operand::unknown(call.loc));
                }
                old.inspect(|block| self.note_death(block, call.loc, false));
                Some(new_count)
            }
            // Code that reserves and then writes through `data()` relies on the capacity.
            (
                "reserve" | "assign" | "clear" | "push_back" | "emplace_back" | "pop_back" | "insert" | "erase"
                | "append",
                _,
            ) => None,
            _ => return None,
        };
        self.give_away(call.arguments);
        let storage = self.container(object.ty, count, Vary::empty(), call.loc);
        old.inspect(|old| old.note_copied());
        // A member of an object from outside is still outside.
        if object.slot().is_none_or(|slot| self.store.info(slot).is_outside()) {
            storage.pointer().inspect(|new| new.block.0.note_copied());
        }
        old.zip(storage.pointer()).inspect(|(old, new)| new.block.0.name.set(old.name.get()));
        self.write(object, storage, AccessKind::Write);
        Some(Operand::unknown(call.loc))
    }

    fn event_list_member(&mut self, list: &Operand<'a>, value: Value<'a>, call: &LibraryCall<'a, '_>) -> Operand<'a> {
        let changed = match (call.name, value, call.arguments) {
            ("size" | "empty" | "reserve", ..) => return Operand::unknown(call.loc),
            // A loop adds more than we see.
            ("push_back" | "emplace_back", Value::List(events), [event])
                if events.len() < MAX_EVENTS && self.run.loop_depth == 0 =>
            {
                let event = self.deduced(event);
                Value::List(self.arena.alloc_slice_fill_iter(events.iter().copied().chain([event]).collect::<Vec<_>>()))
            }
            _ => Value::UNKNOWN,
        };
        self.write(list, changed, AccessKind::Write);
        Operand::new(
            if matches!(call.name, "back" | "front" | "at") { list.ty.argument(0) } else { Ty::Unknown },
            Value::UNKNOWN,
            call.loc,
        )
    }

    pub(super) fn c_allocation(&mut self, call: &LibraryCall<'a, '_>) -> Option<Operand<'a>> {
        let size = match (call.name, call.arguments) {
            ("malloc", [size])
            | ("aligned_alloc" | "memalign" | "realloc", [_, size])
            | ("_mm_malloc" | "_aligned_malloc", [size, _]) => Some(self.integer(size)),
            ("posix_memalign", [_, _, size]) => Some(self.integer(size)),
            ("calloc", [count, width]) => Some(self.numbers.multiply(self.integer(count), self.integer(width))),
            ("strdup", [_]) => None,
            _ => return None,
        };
        if call.name == "realloc" {
            self.release(&call.arguments[0], Releaser::Free, None, call.loc);
        }
        let block = Block { size, ..self.block(Origin::Heap, Ty::Void, call.loc) };
        let address = Operand::new(Ty::Pointer(&Ty::Void), self.point_to(block), call.loc);
        if call.name != "posix_memalign" {
            return Some(address);
        }
        let target = self.pointee(&call.arguments[0], call.loc);
        self.assign(&target, &address);
        Some(Operand::new(Ty::INT, Value::NULL, call.loc))
    }
}

pub(super) fn usm_kind(kind: Ty) -> UsmKind {
    match if let Ty::Tag(name) = kind { last_name(name.as_str()) } else { "" } {
        "device" => UsmKind::Device,
        "shared" => UsmKind::Shared,
        "host" => UsmKind::Host,
        _ => UsmKind::Unknown,
    }
}
