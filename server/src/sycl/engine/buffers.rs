//! Buffers and accessors. Each accessor is a block of its own.

use std::cell::Cell;

use super::Machine;
use super::escape::is_opaque;
use super::library::LibraryCall;
use super::operators::element_type;
use crate::cpp::ir::Loc;
use crate::cpp::{Symbol, symbol};
use crate::sema::{Same, Ty};
use crate::sycl::api::{Class, last_name};
use crate::sycl::facts::{OldForm, OldName, Owner};
use crate::sycl::model::*;

impl<'a> Machine<'a> {
    pub(super) fn construct_buffer(&mut self, ty: Ty<'a>, arguments: &[Operand<'a>], loc: Loc) -> Operand<'a> {
        let values: Vec<Value> = arguments.iter().map(|argument| self.read(argument)).collect();
        let is_shape = |it: &Operand<'a>| Class::of(it.ty) == Class::Range || it.ty.scalar().is_some();
        let (mut element, mut shape, mut data, mut is_written) = (ty.argument(0).bare(), None, None, true);
        match (arguments, &values[..]) {
            ([first, ..], [value, ..]) if is_shape(first) && *value != Value::NULL => {
                (shape, is_written) = (self.dimensions_of(first), false)
            }
            ([first, second, ..], [Value::Pointer(_), Value::Pointer(_), ..]) if second.ty.pointee().is_some() => {
                self.access_through(first, AccessKind::Read, first.loc)
            }
            ([first, rest @ ..], [Value::Pointer(start), ..]) => {
                element = if element.is_unknown() { element_type(first.ty, values[0]) } else { element };
                let width = self.size_of(element);
                shape = match Class::of(first.ty) {
                    Class::Vector | Class::Array => start
                        .block
                        .0
                        .size
                        .and_then(|size| self.numbers.divide_exactly(size, width))
                        .map(|count| self.keep(&[count])),
                    _ => rest.first().and_then(|range| self.dimensions_of(range)),
                };
                let size =
                    shape.map(|shape| shape.iter().fold(width, |size, length| self.numbers.multiply(size, *length)));
                data = (Class::of(first.ty) != Class::SmartPointer).then_some(Extent { start: *start, size });
                start.block.0.is_written.set(true);
            }
            _ => values.iter().for_each(|value| self.escape(*value)),
        }
        let (tags, _) = self.tags(arguments);
        let buffer = &*self.arena.alloc(Buffer {
            site: self.site(loc),
            name: Cell::new(symbol!("")),
            element,
            shape: shape.unwrap_or_default(),
            host_data: data,
            state: self.store.add(Value::State(State::NotYet), Origin::Stack, Vary::empty()),
            is_written: Cell::new(is_written),
            changed_by: Cell::new(None),
            has_accessors: Cell::new(false),
            is_modified: Cell::new(false),
            is_read_back: Cell::new(false),
            was_done_with_data: Cell::new(false),
            is_untracked: Cell::new(tags.iter().any(|tag| last_name(tag) == "use_mutex")),
            writes_back: Cell::new(
                !arguments.first().is_some_and(|first| first.is_const && first.ty.pointee().is_none()),
            ),
        });
        if let Some(data) = data.filter(|_| self.is_live()) {
            data.start.block.0.buffer.set(Some(buffer));
            self.facts.buffers.push((buffer, self.site(arguments.get(1).map_or(loc, |range| range.loc))));
        }
        let dimensions = shape.map_or(ty.argument(1), |shape| Ty::Value(shape.len() as i64));
        let arguments = self.keep(&[if ty.arguments().is_empty() { element } else { ty.argument(0) }, dimensions]);
        Operand::new(self.sema().external(symbol!("sycl::buffer"), arguments), Value::Buffer(Same(buffer)), loc)
    }

    pub(super) fn is_alive(&self, buffer: &Buffer<'a>) -> bool {
        !buffer.is_untracked.get() && self.store.get(buffer.state).on(self.path) == Value::State(State::Live)
    }

    pub(super) fn live_buffer_on(&self, extent: &Extent<'a>) -> Option<&'a Buffer<'a>> {
        let buffer = extent.start.block.0.buffer.get().filter(|buffer| self.is_alive(buffer))?;
        buffer.host_data?.overlaps(extent, self.numbers, self.path).then_some(buffer)
    }

    /// The destructor of the last copy waits, and writes the host data back. Any copy may be the last.
    pub(super) fn end_buffer(&mut self, buffer: &'a Buffer<'a>, loc: Loc) {
        self.end_life(buffer.state, loc);
        if let Some(data) = buffer.host_data {
            self.forget_contents(Value::Pointer(data.start));
        }
        if buffer.host_data.is_some() || buffer.is_untracked.get() || buffer.shape.is_empty() {
            let commands = self.commands_using(buffer).fold(0, |union, it| union | it.closure());
            self.complete(commands, None);
        }
    }

    fn commands_using(&self, buffer: &'a Buffer<'a>) -> impl Iterator<Item = &'a Command<'a>> + use<'a, '_> {
        let is_on_it = move |block: &&Block<'a>| block.is_accessor_to(buffer);
        self.recent_commands().filter(move |command| command.accessors.get().iter().any(is_on_it))
    }

    /// With nothing to write back and no command left, only a later accessor would miss the data.
    pub(super) fn release_host_data(&self, buffer: &'a Buffer<'a>) {
        let is_done = |command: &Command| self.store.get(command.state).on(self.path) == Value::State(State::NotYet);
        buffer.was_done_with_data.set(!buffer.is_modified.get() && self.commands_using(buffer).all(is_done));
    }

    pub(super) fn owner(&self, buffer: &'a Buffer<'a>, kind: AccessKind) -> Owner<'a> {
        let is_open = |block: &&Block<'a>| {
            block.is_accessor_to(buffer) && self.store.get(block.state).on(self.path) == Value::State(State::Live)
        };
        let is_in_step = buffer.is_read_back.get()
            && (!kind.writes() || self.run.host_accessors.iter().rev().take(Command::WINDOW).any(is_open));
        Owner { buffer, changed_by: buffer.changed_by.get(), is_in_step }
    }

    pub(super) fn buffer_member(&mut self, object: &Operand<'a>, call: &LibraryCall<'a, '_>) -> Option<Operand<'a>> {
        let value = self.peek(object);
        let buffer = if let Value::Buffer(buffer) = value { Some(buffer.0) } else { None };
        let gets_access = matches!(call.name, "get_access" | "get_host_access");
        (buffer.is_some() || Class::of(object.ty) == Class::Buffer || gets_access && is_opaque(object.ty))
            .then_some(())?;
        let shape = buffer.map(|buffer| buffer.shape).filter(|shape| !shape.is_empty());
        Some(match call.name {
            _ if gets_access => {
                let has_handler = call.arguments.first().is_some_and(|first| {
                    Class::of(first.ty) == Class::Handler
                        || is_opaque(first.ty) && !matches!(self.peek(first), Value::Tag(_))
                });
                let is_host = call.name == "get_host_access"
                    || !has_handler && (!call.types.is_empty() || call.arguments.is_empty());
                if is_host && call.name == "get_access" && buffer.is_some() && !self.mode.is_quiet {
                    let spelling = crate::sycl::api::HOST_GET_ACCESS;
                    let form = OldForm::Member {
                        name: self.site(call.name_loc),
                        object: self.site(object.loc),
                        call: self.site(call.loc),
                    };
                    self.facts.old_names.push(OldName { name: "buffer::get_access".into(), spelling, form });
                }
                let types: Vec<Ty> = [object.ty.argument(0), object.ty.argument(1)]
                    .into_iter()
                    .chain(call.types.iter().copied())
                    .collect();
                let (name, types) = (
                    if is_host && !has_handler { symbol!("sycl::host_accessor") } else { symbol!("sycl::accessor") },
                    self.keep(&types),
                );
                let ty = self.sema().external(name, types);
                let arguments: Vec<Operand> = std::iter::once(*object).chain(call.arguments.iter().copied()).collect();
                let accessor = self.accessor(ty, &arguments, call.loc, call.name == "get_host_access");
                accessor.at(call.loc)
            }
            "get_range" => self.range_of(shape, call.loc),
            "size" | "get_count" | "byte_size" | "get_size" => {
                let width = if call.name.ends_with("_size") { self.size_of(object.ty.argument(0)) } else { Int::ONE };
                let count =
                    shape.map(|shape| shape.iter().fold(width, |count, length| self.numbers.multiply(count, *length)));
                Operand::new(Ty::SIZE, Value::Int(count.unwrap_or_else(|| self.numbers.fresh(Vary::empty()))), call.loc)
            }
            _ => {
                let is_written = buffer.is_some_and(|buffer| buffer.is_written.get());
                let result = self.harmless_call(Some(object), call.arguments, call.loc);
                buffer.inspect(|buffer| buffer.is_written.set(is_written || !call.name.starts_with("set_")));
                result
            }
        })
    }

    pub(super) fn construct_accessor(&mut self, ty: Ty<'a>, arguments: &[Operand<'a>], loc: Loc) -> Operand<'a> {
        self.accessor(ty, arguments, loc, false)
    }

    fn accessor(&mut self, ty: Ty<'a>, arguments: &[Operand<'a>], loc: Loc, is_for_host: bool) -> Operand<'a> {
        if arguments.is_empty() {
            // A functor's local accessor gets its size later, perhaps in a launcher that is not in view.
            let value =
                if Class::of(ty) == Class::LocalAccessor { self.unknown_accessor(ty, loc) } else { Value::UNKNOWN };
            return Operand::new(ty, value, loc);
        }
        let values: Vec<Value> = arguments.iter().map(|argument| self.peek(argument)).collect();
        let buffer = if let Value::Buffer(buffer) = values[0] { Some(buffer.0) } else { None };
        let command =
            values.iter().find_map(|value| if let Value::Handler(command) = value { Some(command.0) } else { None });
        let (mut tags, has_unknown) = self.tags(&arguments[1..]);
        tags.extend(ty.arguments().iter().filter_map(|it| if let Ty::Tag(tag) = it { Some(*tag) } else { None }));
        let has_unknown = has_unknown || ty.arguments().iter().skip(2).any(|it| !matches!(it, Ty::Tag(_)));
        let has = |names: &[&str]| tags.iter().any(|tag| names.contains(&last_name(tag)));
        let origin = match Class::of(ty) {
            Class::LocalAccessor => Origin::Local,
            _ if has(&["local"]) => Origin::Local,
            class if class == Class::HostAccessor || has(&["host_buffer"]) => Origin::HostAccessor,
            _ if has_unknown && Class::of(arguments[0].ty) != Class::Buffer => Origin::Unknown,
            _ => Origin::Accessor,
        };
        let is_for_host = is_for_host || tags.iter().any(|tag| tag.ends_with("host_task"));
        let source = arguments[0].ty;
        let element = Some(ty.argument(0))
            .filter(|it| *it != Ty::Unknown)
            .unwrap_or(if Class::of(source) == Class::Buffer { source.argument(0) } else { Ty::Unknown });
        let is_ranged = origin != Origin::Local
            && arguments[1..]
                .iter()
                .any(|it| matches!(Class::of(it.ty), Class::Range | Class::Id) || it.ty.scalar().is_some());
        let shape =
            if origin == Origin::Local { self.dimensions_of(&arguments[0]) } else { buffer.map(|buffer| buffer.shape) };
        let shape =
            shape.filter(|shape| !is_ranged && !shape.is_empty() && Class::of(arguments[0].ty) != Class::Handler);
        let dimensions = shape
            .map(|shape| shape.len() as i64)
            .or(ty.argument(1).value())
            .or(source.argument(1).value().filter(|_| Class::of(source) == Class::Buffer));
        let is_flat_buffer = Class::of(source) == Class::Buffer && source.arguments().len() == 1;
        let dimensions = dimensions.or((ty.arguments().len() == 1 || is_flat_buffer).then_some(1));
        let mode = mode_of(&tags)
            .or(matches!(element, Ty::Const(_)).then_some(AccessMode::Read))
            .or((!has_unknown).then_some(AccessMode::ReadWrite));
        let discards = has(&["no_init", "noinit", "discard_write", "discard_read_write"]) && !is_ranged;
        let is_placeholder = command.is_none() && !has_unknown && origin == Origin::Accessor;
        let declaration = self.site(if self.frame.statement.contains(loc) { self.frame.statement } else { loc });
        // One that is made from another accessor keeps that one's target.
        let is_new = buffer.is_some() || command.is_some() || Class::of(source) == Class::Buffer;
        let (is_for_device, is_atomic) = (is_new && !is_for_host && !has_unknown, has(&["atomic"]));
        let info = AccessorInfo {
            buffer,
            mode,
            shape: shape.unwrap_or_default(),
            discards,
            is_for_device,
            is_atomic,
            declaration,
        };
        let width = self.size_of(element);
        let is_defined = origin != Origin::Local
            && !discards
            && buffer.is_none_or(|buffer| buffer.is_written.get() || is_placeholder);
        let block = Block {
            size: shape.map(|shape| shape.iter().fold(width, |size, length| self.numbers.multiply(size, *length))),
            accessor: Some(info),
            is_written: Cell::new(is_defined),
            ..self.block(origin, element.bare(), loc)
        };
        let block = &*self.arena.alloc(block);
        if buffer.is_none() && origin != Origin::Local {
            self.escape(values[0]);
        }
        if let Some(buffer) = buffer {
            let only_reads = mode == Some(AccessMode::Read);
            buffer.has_accessors.set(true);
            buffer.was_done_with_data.set(false);
            buffer.is_read_back.set(origin == Origin::HostAccessor || only_reads && buffer.is_read_back.get());
        }
        if let Some(buffer) = buffer.filter(|_| mode != Some(AccessMode::Read)) {
            buffer.is_modified.set(true);
            buffer.is_written.set(true);
        }
        let types = self.keep(&[element, dimensions.map_or(Ty::Unknown, Ty::Value)]);
        let name = if origin == Origin::HostAccessor {
            symbol!("sycl::host_accessor")
        } else if origin == Origin::Local {
            symbol!("sycl::local_accessor")
        } else {
            ty.library_name().into()
        };
        let result = Operand::new(self.sema().external(name, types), Value::Pointer(block.start()), loc);
        match command {
            Some(command) => self.require(command, &result),
            None if origin == Origin::HostAccessor => {
                let blocking = buffer.map(|_| loc);
                self.complete(self.commands_before(block), blocking);
                self.store.reveal(block.state, Value::State(State::NotYet));
                self.run.host_accessors.push(block);
                self.run.effects += 1;
            }
            None => {}
        }
        result
    }

    pub(super) fn require(&mut self, command: &'a Command<'a>, accessor: &Operand<'a>) {
        let Some(block) =
            self.peek(accessor).pointer().map(|it| it.block.0).filter(|block| block.origin != Origin::Local)
        else {
            return;
        };
        command.after.set(command.after.get() | self.commands_before(block));
        block.is_in_use.set(true);
        if command.accessors.get().len() < Command::WINDOW {
            command.accessors.set(self.keep(&[command.accessors.get(), &[block]].concat()));
        }
    }

    /// A command changes no buffer until its group is whole, so the group itself still sees the old host data.
    pub(super) fn note_changed_buffers(&self, command: &'a Command<'a>) {
        let accessors = command.accessors.get().iter().filter_map(|block| block.accessor);
        let buffers = accessors.filter(|it| it.mode != Some(AccessMode::Read)).filter_map(|it| it.buffer);
        buffers.filter(|it| it.writes_back.get()).for_each(|it| it.changed_by.set(Some(command.site)));
    }

    pub(super) fn unknown_accessor(&mut self, ty: Ty<'a>, loc: Loc) -> Value<'a> {
        let tags: Vec<Symbol> =
            ty.arguments().iter().filter_map(|it| if let Ty::Tag(tag) = it { Some(*tag) } else { None }).collect();
        let is_local = Class::of(ty) == Class::LocalAccessor || tags.iter().any(|tag| last_name(tag) == "local");
        let mode = mode_of(&tags).or(matches!(ty.argument(0), Ty::Const(_)).then_some(AccessMode::Read));
        let info = AccessorInfo {
            buffer: None,
            mode: mode.filter(|mode| *mode == AccessMode::Read),
            shape: &[],
            discards: false,
            is_for_device: false,
            is_atomic: tags.iter().any(|tag| last_name(tag) == "atomic"),
            declaration: self.site(loc),
        };
        let block = Block {
            accessor: Some(info),
            ..self.block(if is_local { Origin::Local } else { Origin::Unknown }, ty.argument(0).bare(), loc)
        };
        self.point_to(block)
    }

    /// `accessor[index]`, where a number takes one dimension and an `id` takes them all.
    pub(super) fn accessor_element(
        &mut self,
        ty: Ty<'a>,
        address: Value<'a>,
        index: &Operand<'a>,
        loc: Loc,
    ) -> Operand<'a> {
        let numbers = self.numbers;
        let element = element_type(ty, address);
        let indices = match self.number(index) {
            Value::Dimensions(all) => all,
            Value::List(all) => {
                self.arena.alloc_slice_fill_iter(all.iter().map(|it| self.integer(it)).collect::<Vec<_>>())
            }
            value => self.keep(&[value.int().unwrap_or_else(|| numbers.fresh(value.vary()))]),
        };
        let info = address.pointer().and_then(|it| it.block.0.accessor);
        let shape = info.map_or(&[][..], |it| it.shape);
        // An `id` or an `item` of one dimension converts to a number.
        let is_whole = indices.len() > 1
            || matches!(Class::of(index.ty), Class::Id | Class::Item) && index.ty.argument(0).value() != Some(1)
            || is_opaque(index.ty) && self.peek(index).int().is_none();
        let remaining = ty
            .argument(1)
            .value()
            .or((ty.arguments().len() == 1).then_some(1))
            .unwrap_or(indices.len() as i64)
            .clamp(1, 3) as usize;
        let taken = if is_whole { remaining } else { 1 };
        let stride = |after: usize| {
            let unknown = || {
                numbers.derived(
                    AtomKind::Named(["(row)", "(plane)"][(after - 1).min(1)].into()),
                    Vary::empty(),
                    (Some(1), None),
                )
            };
            let known = shape
                .len()
                .checked_sub(after)
                .map(|start| shape[start..].iter().fold(Int::ONE, |all, it| numbers.multiply(all, *it)));
            known.unwrap_or_else(unknown)
        };
        let position = indices
            .iter()
            .zip((0..remaining).rev())
            .fold(Int::ZERO, |sum, (index, after)| numbers.add(sum, numbers.multiply(*index, stride(after))));
        let bytes = numbers.multiply(position, self.size_of(element));
        let address = self.offset_by(address, bytes);
        if remaining > taken {
            let types = self.keep(&[element, Ty::Value((remaining - taken) as i64)]);
            return Operand::new(self.sema().external(symbol!("sycl::(subscript)"), types), address, loc);
        }
        // With the number of dimensions unknown, this may be a row.
        if ty.argument(1).value().is_none() && ty.arguments().len() != 1 && !is_whole {
            self.escape(address);
            return Operand::stored(Ty::Unknown, None, Value::Unknown(address.vary()), loc);
        }
        if info.is_some_and(|it| it.is_atomic) {
            let types = self.keep(&[element]);
            return Operand::new(self.sema().external(symbol!("sycl::atomic"), types), address, loc);
        }
        self.dereference(address, element, loc)
    }
}

fn mode_of(tags: &[Symbol]) -> Option<AccessMode> {
    tags.iter().find_map(|tag| match last_name(tag).trim_end_matches("_host_task") {
        "read" | "read_only" => Some(AccessMode::Read),
        "write" | "write_only" | "discard_write" => Some(AccessMode::Write),
        "read_write" | "discard_read_write" | "atomic" => Some(AccessMode::ReadWrite),
        _ => None,
    })
}
