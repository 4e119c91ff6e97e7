//! Queues, handlers and events: the calls that make commands and wait for them.

use std::cell::Cell;

use super::Machine;
use super::containers::usm_kind;
use super::escape::is_opaque;
use super::library::LibraryCall;
use crate::cpp::ir::Loc;
use crate::cpp::{Symbol, symbol};
use crate::sema::{Same, Ty};
use crate::sycl::api::{Class, last_name};
use crate::sycl::model::*;

/// The members that record a command's action.
#[rustfmt::skip]
fn is_action(name: &str) -> bool {
    matches!(name, "parallel_for" | "single_task" | "parallel_for_work_group" | "memcpy" | "copy" | "memset" | "fill"
        | "prefetch" | "mem_advise" | "host_task" | "update_host")
}

impl<'a> Machine<'a> {
    pub(super) fn unknown_queue(&self, order: Order) -> &'a Queue<'a> {
        let (order, has_escaped, barrier) = (Cell::new(order), Cell::new(true), Cell::new(0));
        self.arena.alloc(Queue {
            construction: None,
            order,
            context: None,
            profiles: None,
            has_properties: true,
            is_cpu: false,
            has_escaped,
            barrier,
        })
    }

    /// The tags and properties among some arguments, and whether an unknown one may be there too.
    pub(super) fn tags(&mut self, arguments: &[Operand<'a>]) -> (Vec<Symbol>, bool) {
        let (mut tags, mut has_unknown) = (Vec::new(), false);
        for argument in arguments {
            match self.peek(argument) {
                Value::Tag(tag) => tags.push(tag),
                Value::List(inner) => {
                    let (more, unknown) = self.tags(inner);
                    tags.extend(more);
                    has_unknown |= unknown;
                }
                _ => has_unknown |= is_opaque(argument.ty) || Class::of(argument.ty) == Class::Properties,
            }
        }
        (tags, has_unknown)
    }

    pub(super) fn construct_queue(&mut self, arguments: &[Operand<'a>], loc: Loc) -> Value<'a> {
        let first = arguments.first().map(|first| (first.ty, self.peek(first)));
        if let (Some((ty, value)), 1) = (first, arguments.len())
            && is_opaque(ty)
            && !matches!(value, Value::Tag(_) | Value::List(_))
        {
            return if matches!(value, Value::Queue(_)) {
                value
            } else {
                Value::Queue(Same(self.unknown_queue(Order::Unknown)))
            };
        }
        let (tags, _) = self.tags(arguments);
        // The property list comes last.
        let has_unknown = self.tags(&arguments[arguments.len().saturating_sub(1)..]).1;
        let has = |name: &str| tags.iter().any(|tag| last_name(tag) == name);
        let known = |it: &Self, name: &str| match has(name) {
            true => Some(true),
            false => (!has_unknown && !it.program.skipped_code_mentions(it.scope.unit, name)).then_some(false),
        };
        let order =
            known(self, "in_order").map_or(Order::Unknown, |is| if is { Order::InOrder } else { Order::OutOfOrder });
        let context = match first {
            Some((_, Value::Context(context))) => Some(context),
            Some((ty, value))
                if Class::of(ty) == Class::Context
                    || is_opaque(ty) && !matches!(value, Value::Tag(_) | Value::List(_)) =>
            {
                None
            }
            _ => Some(Context::Default),
        };
        Value::Queue(Same(self.arena.alloc(Queue {
            construction: Some(self.site(loc)),
            order: Cell::new(order),
            context,
            profiles: known(self, "enable_profiling"),
            has_properties: has_unknown
                || tags.iter().any(|tag| tag.contains("property::"))
                || arguments.iter().any(|it| Class::of(it.ty) == Class::Properties),
            is_cpu: (has("cpu_selector_v") || has("cpu_selector"))
                && !self.program.skipped_code_mentions(self.scope.unit, "gpu_selector_v"),
            has_escaped: Cell::new(false),
            barrier: Cell::new(0),
        })))
    }

    pub(super) fn queue_of(&mut self, operand: &Operand<'a>) -> &'a Queue<'a> {
        match self.peek(operand) {
            Value::Queue(queue) => queue.0,
            value => {
                self.escape(value);
                self.unknown_queue(Order::Unknown)
            }
        }
    }

    fn default_queue(&mut self, order: Order) -> &'a Queue<'a> {
        let queue = self.unknown_queue(order);
        self.run.default_queues[usize::from(order == Order::InOrder)].get_or_insert(queue)
    }

    fn typed(&mut self, name: Symbol, value: Value<'a>, loc: Loc) -> Operand<'a> {
        Operand::new(self.sema().external(name, &[]), value, loc)
    }

    pub(super) fn event(&mut self, command: &'a Command<'a>, loc: Loc) -> Operand<'a> {
        self.typed(symbol!("sycl::event"), Value::Event(Same(command)), loc)
    }

    /// The free functions of SYCL, its extensions and the migration helpers.
    pub(super) fn runtime_function(&mut self, full: &str, call: &LibraryCall<'a, '_>) -> Option<Operand<'a>> {
        let (root, arguments, loc) = (full.split_once("::").map_or("", |(root, _)| root), call.arguments, call.loc);
        if let Some(policy) = arguments.first().filter(|first| Class::of(first.ty) == Class::DevicePolicy) {
            return Some(self.parallel_algorithm(policy, call));
        }
        if let Some(event) = self.math_call(full, call) {
            return Some(event);
        }
        if full.starts_with("MPI_") {
            return Some(self.mpi_call(call));
        }
        Some(match (root, call.name, arguments) {
            (_, "make_device_policy", _) => {
                self.hand_over(None, None, arguments, &mut |_, _| {});
                self.typed(symbol!("oneapi::dpl::device_policy"), Value::UNKNOWN, loc)
            }
            ("sycl", "wait" | "wait_and_throw", [events]) => self.wait_for_events(events, loc),
            ("sycl" | "", "reduction", [_, _, ..]) => self.reduction(call),
            ("sycl", "submit" | "submit_with_event", [queue, rest @ ..]) => {
                self.submit(queue, &LibraryCall { arguments: rest, ..*call })
            }
            ("sycl", name, [target, rest @ ..])
                if full.matches("::").count() > 1
                    && let Some(name) = launch_member(name) =>
            {
                self.runtime_member(target, &LibraryCall { name, arguments: rest, ..*call })?
            }
            ("dpct" | "syclcompat", "get_in_order_queue" | "get_default_queue" | "get_out_of_order_queue", []) => {
                let is_in_order = call.name == "get_in_order_queue"
                    || call.name == "get_default_queue"
                        && !self.scope.unit.text.defined.contains(&symbol!("DPCT_USM_LEVEL_NONE"));
                let queue = self.default_queue(if is_in_order { Order::InOrder } else { Order::OutOfOrder });
                self.typed(symbol!("sycl::queue"), Value::Queue(Same(queue)), loc)
            }
            ("dpct" | "syclcompat", "get_current_device" | "get_device", _) => {
                self.typed(symbol!("dpct::device_ext"), Value::UNKNOWN, loc)
            }

            _ => return None,
        })
    }

    pub(super) fn runtime_member(&mut self, object: &Operand<'a>, call: &LibraryCall<'a, '_>) -> Option<Operand<'a>> {
        let (arguments, loc, value) = (call.arguments, call.loc, self.peek(object));
        let class = match value {
            Value::Queue(_) => Class::Queue,
            Value::Handler(_) => Class::Handler,
            Value::Event(_) => Class::Event,
            _ if is_opaque(object.ty) => self.guess_receiver(call)?,
            _ => Class::of(object.ty),
        };
        Some(match (class, call.name) {
            (Class::Queue, "submit") => self.submit(object, call),
            (Class::Queue, name) if is_action(name) => {
                let queue = self.queue_of(object);
                let command = self.open_command(queue, call.name_loc, loc);
                let events = match (name, arguments) {
                    ("single_task", [events @ .., _])
                    | ("parallel_for", [_, events @ .., _])
                    | ("prefetch", [_, _, events @ ..]) => events,
                    _ => arguments.get(3..).unwrap_or_default(),
                };
                events.iter().for_each(|events| self.depend_on(command, events));
                self.action(command, call);
                self.close_command(command);
                self.event(command, loc)
            }
            (Class::Queue, "wait" | "wait_and_throw") => {
                let queue = self.queue_of(object);
                self.wait_for_queue(queue, Some(loc));
                Operand::unknown(loc)
            }
            (Class::Queue, "ext_oneapi_submit_barrier" | "submit_barrier") => {
                let queue = self.queue_of(object);
                let command = self.open_command(queue, call.name_loc, loc);
                self.barrier(command, arguments);
                self.event(command, loc)
            }
            (Class::Queue, "get_context") => {
                let context = self.context_of(object).map_or(Value::UNKNOWN, Value::Context);
                self.typed(symbol!("sycl::context"), context, loc)
            }
            (Class::Queue, "get_device") => self.typed(symbol!("sycl::device"), Value::UNKNOWN, loc),
            (Class::Queue, "has_property" | "is_in_order") => {
                self.run.asks_queue_properties = true;
                Operand::unknown(loc)
            }
            (Class::Queue, "throw_asynchronous") => Operand::unknown(loc),
            (Class::Handler, name) => {
                let command = if let Value::Handler(command) = value {
                    command.0
                } else {
                    self.open_command(self.unknown_queue(Order::Unknown), call.name_loc, loc)
                };
                match name {
                    "depends_on" => arguments.iter().for_each(|events| self.depend_on(command, events)),
                    "require" => arguments.iter().for_each(|accessor| self.require(command, accessor)),
                    "ext_oneapi_barrier" => self.barrier(command, arguments),
                    _ if is_action(name) => self.action(command, call),
                    _ => return None,
                }
                Operand::new(Ty::Void, Value::UNKNOWN, loc)
            }
            (Class::Event, "wait" | "wait_and_throw") => {
                self.wait_for_events(arguments.first().unwrap_or(object), call.name_loc)
            }
            (Class::Event, "get_profiling_info") => {
                if let (Value::Event(command), true) = (value, self.is_live() && !self.run.asks_queue_properties) {
                    self.facts.profiling_queries.push((self.site(call.name_loc), command.0));
                }
                self.wait_for_events(object, call.name_loc)
            }
            // Polling an event's status is a wait that we cannot see the end of.
            (Class::Event, "get_info") => self.wait_for_events(object, call.name_loc),
            (Class::UsmAllocator, "allocate") if let [count] = arguments => {
                let allocation =
                    self.allocate(usm_kind(object.ty.argument(1)), Some(object.ty.argument(0).bare()), count, &[], loc);
                self.peek(&allocation).pointer().inspect(|pointer| pointer.block.0.has_escaped.set(true));
                allocation
            }
            (_, "in_order_queue" | "default_queue") if object.ty.library_name() == "dpct::device_ext" => {
                let queue = self.default_queue(Order::InOrder);
                self.typed(symbol!("sycl::queue"), Value::Queue(Same(queue)), loc)
            }
            _ => return None,
        })
    }

    /// What an object of unknown type must be, going by a call on it.
    fn guess_receiver(&mut self, call: &LibraryCall<'a, '_>) -> Option<Class> {
        let is_sycl = |it: &Operand| matches!(Class::of(it.ty), Class::Range | Class::NdRange);
        let last = call.arguments.last();
        let parameter = last.and_then(|last| self.first_parameter(last)).map(Class::of);
        match call.name {
            "submit" if parameter == Some(Class::Handler) => Some(Class::Queue),
            "submit"
                if parameter.is_some()
                    && self
                        .scope
                        .code
                        .slice(call.loc)
                        .iter()
                        .any(|it| is_action(it.as_str()) && it.as_str().contains('_')) =>
            {
                Some(Class::Queue)
            }
            "parallel_for"
                if call.arguments.iter().any(is_sycl)
                    || parameter.is_some_and(|it| it == Class::Id || it.is_work_item_handle()) =>
            {
                Some(Class::Queue)
            }
            "single_task" | "parallel_for_work_group" if parameter.is_some() => Some(Class::Queue),
            "memcpy" | "memset" if call.arguments.len() == 3 => Some(Class::Queue),
            "wait" | "wait_and_throw" => Some(Class::Event),
            _ => None,
        }
    }

    fn submit(&mut self, queue: &Operand<'a>, call: &LibraryCall<'a, '_>) -> Operand<'a> {
        let queue = self.queue_of(queue);
        let command = self.open_command(queue, call.name_loc, call.loc);
        let handler = self.typed(symbol!("sycl::handler"), Value::Handler(Same(command)), call.loc);
        let handler = self.place(&handler);
        self.run.open_groups += 1;
        call.arguments.first().map(|group| self.call_value(group, &[], &[handler], call.name_loc));
        self.run.open_groups -= 1;
        self.close_command(command);
        self.event(command, call.loc)
    }

    fn wait_for_events(&mut self, events: &Operand<'a>, loc: Loc) -> Operand<'a> {
        let value = self.read(events);
        let commands = self.commands_of(value);
        // Of several events that it may be, none is sure to be the one that blocks.
        self.complete(commands, matches!(value, Value::Event(_)).then_some(loc));
        Operand::unknown(loc)
    }

    /// The commands that some events stand for, with all that they follow. An unknown event may be any.
    pub(super) fn commands_of(&mut self, events: Value<'a>) -> u128 {
        match events.on(self.path) {
            Value::Event(command) => command.0.closure(),
            Value::List(all) => all.iter().fold(0, |union, event| {
                let event = self.peek(event);
                union | self.commands_of(event)
            }),
            Value::Choice(choice) => self.commands_of(choice.0.then) | self.commands_of(choice.0.otherwise),
            _ => u128::MAX,
        }
    }

    pub(super) fn depend_on(&mut self, command: &'a Command<'a>, events: &Operand<'a>) {
        let may_be_events = is_opaque(events.ty) || matches!(Class::of(events.ty), Class::Event | Class::Vector);
        let value = self.peek(events);
        if may_be_events && !matches!(value, Value::Int(_) | Value::Tag(_)) {
            command.after.set(command.after.get() | self.commands_of(value));
        }
    }

    fn barrier(&mut self, command: &'a Command<'a>, events: &[Operand<'a>]) {
        events.iter().for_each(|events| self.depend_on(command, events));
        if events.is_empty() {
            command.after.set(command.after.get() | self.commands_on(command.queue));
        }
        command.queue.barrier.set(command.queue.barrier.get() | command.closure());
    }
}

/// The queue's member that a free launching function of an extension stands for.
fn launch_member(function: &str) -> Option<&'static str> {
    match function {
        "single_task" | "launch_task" => Some("single_task"),
        "parallel_for" | "nd_launch" | "launch" | "launch_grouped" | "launch_reduce" | "launch_grouped_reduce" => {
            Some("parallel_for")
        }
        _ => None,
    }
}
