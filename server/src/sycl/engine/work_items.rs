//! The API of device code: ids, group functions and atomics, and which work-items get to a call.

use super::Machine;
use super::library::LibraryCall;
use super::operators::element_type;
use crate::cpp::ir::{BinaryOp, Loc};
use crate::cpp::symbol;
use crate::sema::Ty;
use crate::sycl::api::{self, Class, last_name};
use crate::sycl::facts::{AtomicRef, Device, Launch, LaunchKind};
use crate::sycl::model::*;

/// Ids and ranges by dimension; empty where unknown.
#[derive(Clone, Copy, Default)]
pub(super) struct Geometry<'a> {
    pub global: &'a [Int<'a>],
    pub local: &'a [Int<'a>],
    group: &'a [Int<'a>],
    global_range: &'a [Int<'a>],
    local_range: &'a [Int<'a>],
    group_range: &'a [Int<'a>],
    sub_group: Int<'a>,
    lane: Int<'a>,
    is_hierarchical: bool,
}

/// How long an early exit keeps work-items away. A loop is known by the depth of the path at its start.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Exit {
    Function,
    Loop(u32),
    Iteration(u32),
}

impl<'a> Machine<'a> {
    pub(super) fn geometry(&self, launch: &Launch<'a>, dimensions: Option<usize>, has_groups: bool) -> Geometry<'a> {
        let (numbers, count) = (self.numbers, dimensions.unwrap_or(0));
        let each = |make: &dyn Fn(usize) -> Int<'a>| &*self.arena.alloc_slice_fill_with(count, make);
        let size = |kind: AtomKind<'a>| numbers.atom(kind, Vary::empty(), (Some(1), None));
        let id = |kind: IdKind, dimension: usize, vary: Vary, range: Int<'a>| match range.value() {
            Some(1) => Int::ZERO,
            size => numbers.atom(
                AtomKind::Id(kind, dimension as u8),
                vary | Vary::ON_DEVICE,
                (Some(0), size.filter(|it| *it > 0).map(|it| it - 1)),
            ),
        };
        let global_range =
            launch.global.filter(|it| it.len() == count).unwrap_or_else(|| each(&|_| size(AtomKind::Opaque)));
        if !has_groups {
            let global = if launch.kind == LaunchKind::Hierarchical {
                &[]
            } else {
                each(&|at| id(IdKind::Global, at, Vary::ITEM, global_range[at]))
            };
            let unknown = numbers.fresh(Vary::UNKNOWN);
            return Geometry {
                global,
                global_range,
                sub_group: unknown,
                lane: unknown,
                is_hierarchical: launch.kind == LaunchKind::Hierarchical,
                ..Geometry::default()
            };
        }
        let local_range = launch
            .local
            .filter(|it| it.len() == count)
            .unwrap_or_else(|| each(&|at| size(AtomKind::Id(IdKind::LocalRange, at as u8))));
        let group_range = each(&|at| numbers.apply(BinaryOp::Divide, global_range[at], local_range[at]));
        // Sub-groups are cut from the last dimension.
        let local = each(&|at| {
            id(IdKind::Local, at, if at + 1 == count { Vary::IN_GROUP } else { Vary::SUB_GROUP }, local_range[at])
        });
        let group = each(&|at| id(IdKind::Group, at, Vary::GROUP, group_range[at]));
        // An extent that we do not know may be 1, unless the group has no other or is a square.
        let may_be_flat = |at: usize| {
            local_range[at].value().is_none() && local_range.iter().any(|it| ![Int::ONE, local_range[at]].contains(it))
        };
        let global = each(&|at| {
            let group = if may_be_flat(at) {
                id(IdKind::Group, at, Vary::GROUP | Vary::MASKED, numbers.fresh(Vary::empty()))
            } else {
                group[at]
            };
            numbers.add(numbers.multiply(group, local_range[at]), local[at])
        });
        let items = local_range.iter().try_fold(1i64, |items, it| items.checked_mul(it.value()?)).filter(|_| count > 0);
        let sub_group = id(
            IdKind::SubGroup,
            0,
            if items.is_some_and(|it| it <= 32) { Vary::UNKNOWN } else { Vary::SUB_GROUP },
            numbers.fresh(Vary::empty()),
        );
        let lane = id(IdKind::Lane, 0, Vary::LANE, numbers.fresh(Vary::empty()));
        Geometry {
            global,
            local,
            group,
            global_range,
            local_range,
            group_range,
            sub_group,
            lane,
            is_hierarchical: false,
        }
    }

    pub(super) fn assume_ids_in_range(&mut self, geometry: &Geometry<'a>, loc: Loc) {
        for (ids, ranges) in [
            (geometry.global, geometry.global_range),
            (geometry.local, geometry.local_range),
            (geometry.group, geometry.group_range),
        ] {
            for (id, range) in ids.iter().zip(ranges) {
                if let Truth::Depends(test) = self.numbers.compare(BinaryOp::Less, *id, *range).on(self.path) {
                    self.assume(test, loc, true);
                }
            }
        }
    }

    pub(super) fn ids(&self, kind: IdKind) -> Option<&'a [Int<'a>]> {
        let geometry = self.kernel.as_ref()?.geometry;
        Some(if kind == IdKind::Global { geometry.global } else { geometry.local }).filter(|ids| !ids.is_empty())
    }

    pub(super) fn item_member(
        &mut self,
        item: &Operand<'a>,
        name: &str,
        arguments: &[Operand<'a>],
        loc: Loc,
    ) -> Option<Operand<'a>> {
        let (class, numbers) = (Class::of(item.ty), self.numbers);
        let geometry = self.kernel.as_ref().map(|kernel| kernel.geometry).unwrap_or_default();
        self.met_runtime_value = true;
        let is_linear = name.contains("linear");
        let query = name.strip_prefix("get_")?.replace("_linear", "").replace("linear_", "");
        let sub_group_size =
            self.keep(&[numbers.derived(AtomKind::Id(IdKind::SubGroupRange, 0), Vary::empty(), (Some(1), None))]);
        let (ids, ranges, is_range) = match (class, query.as_str()) {
            (Class::NdItem, "sub_group") => {
                return Some(Operand::new(self.sema().external(symbol!("sycl::sub_group"), &[]), Value::UNKNOWN, loc));
            }
            (Class::NdItem, "group") if arguments.is_empty() && !is_linear => {
                return Some(Operand::new(
                    self.sema().external(symbol!("sycl::group"), item.ty.arguments()),
                    Value::UNKNOWN,
                    loc,
                ));
            }
            (Class::SubGroup, "local_id") => (self.keep(&[geometry.lane]), sub_group_size, false),
            (Class::SubGroup, "group_id") => (self.keep(&[geometry.sub_group]), sub_group_size, false),
            (Class::SubGroup, "local_range" | "max_local_range") => (sub_group_size, sub_group_size, true),
            (Class::SubGroup, "group_range") => (
                self.keep(&[numbers.derived(AtomKind::Id(IdKind::SubGroupRange, 1), Vary::empty(), (Some(1), None))]),
                sub_group_size,
                true,
            ),
            (Class::Item, "id") | (Class::NdItem, "global_id") => (geometry.global, geometry.global_range, false),
            (Class::NdItem | Class::Group, "local_id") => (geometry.local, geometry.local_range, false),
            (Class::NdItem, "group" | "group_id") | (Class::Group, "group_id" | "id") => {
                (geometry.group, geometry.group_range, false)
            }
            (Class::Item, "range") | (Class::NdItem | Class::Group, "global_range") => {
                (geometry.global_range, geometry.global_range, true)
            }
            (Class::NdItem | Class::Group, "local_range" | "max_local_range") => {
                (geometry.local_range, geometry.local_range, true)
            }
            (Class::NdItem | Class::Group, "group_range") => (geometry.group_range, geometry.group_range, true),
            _ => return None,
        };
        let vary = if is_range { Vary::empty() } else { Vary::UNKNOWN | Vary::ON_DEVICE };
        let value = match arguments.first().map(|index| self.integer(index).value()) {
            Some(index) => index.and_then(|index| ids.get(usize::try_from(index).ok()?).copied()),
            None if !is_linear => {
                return Some(self.with_dimensions(
                    if is_range { symbol!("sycl::range") } else { symbol!("sycl::id") },
                    Some(ids).filter(|it| !it.is_empty()),
                    vary,
                    loc,
                ));
            }
            None if is_range => ids.iter().copied().reduce(|size, length| numbers.multiply(size, length)),
            None => (!ids.is_empty()).then(|| {
                ids.iter()
                    .zip(ranges)
                    .fold(Int::ZERO, |linear, (id, range)| numbers.add(numbers.multiply(linear, *range), *id))
            }),
        };
        Some(Operand::new(Ty::SIZE, Value::Int(value.unwrap_or_else(|| numbers.fresh(vary))), loc))
    }

    pub(super) fn device_member(&mut self, object: &Operand<'a>, call: &LibraryCall<'a, '_>) -> Option<Operand<'a>> {
        let (class, loc) = (Class::of(object.ty), call.loc);
        match (class, call.name) {
            (Class::Atomic, name) => {
                call.arguments.iter().for_each(|argument| _ = self.read(argument));
                if self.tags(call.arguments).0.iter().any(|tag| tag.contains("memory_scope")) {
                    let pointer = self.peek(object).pointer();
                    self.facts
                        .atomics
                        .iter_mut()
                        .rev()
                        .take(8)
                        .filter(|it| Some(it.pointer) == pointer)
                        .for_each(|it| it.scope = "");
                }
                call.arguments
                    .first()
                    .filter(|_| name.starts_with("compare_exchange"))
                    .inspect(|expected| self.forget(expected));
                let kind = match name {
                    "store" => AccessKind::AtomicWrite,
                    "exchange" if self.frame.discarded == loc => AccessKind::AtomicWrite,
                    "load" => AccessKind::Read,
                    _ => AccessKind::AtomicUpdate,
                };
                let result = self.atomic_access(object, kind);
                if name == "fetch_add" && self.peek(object).vary().is_uniform() {
                    let ticket = self.peek(&result).int().map(|ticket| (ticket, self.path));
                    self.kernel.iter_mut().for_each(|kernel| kernel.ticket = ticket);
                }
                Some(result)
            }
            (Class::NdItem | Class::SubGroup, "barrier") => Some(self.group_call(class, call, Vary::empty())),
            (Class::NdItem | Class::Group, "mem_fence") => Some(Operand::unknown(loc)),
            (Class::Group, "parallel_for_work_item") => {
                let item = self.sema().external(symbol!("sycl::h_item"), object.ty.arguments());
                Some(self.call_value(call.arguments.last()?, &[], &[Operand::new(item, Value::UNKNOWN, loc)], loc))
            }
            (Class::Group | Class::SubGroup, "leader") => {
                let id = self.item_member(object, "get_local_linear_id", &[], loc)?;
                Some(self.binary(BinaryOp::Equal, &id, &Operand::new(Ty::INT, Value::NULL, loc), loc))
            }
            (_, name) if class.is_work_item_handle() => self
                .item_member(object, name, call.arguments, loc)
                .or_else(|| Some(self.opaque_call(None, Some(object), call.arguments, loc))),
            _ => None,
        }
    }

    pub(super) fn device_function(&mut self, full: &str, call: &LibraryCall<'a, '_>) -> Option<Operand<'a>> {
        let (arguments, loc) = (call.arguments, call.loc);
        let dimensions = if call.types.is_empty() { self.keep(&[Ty::Unknown]) } else { call.types };
        let handle =
            |it: &mut Self, name: &str| Operand::new(it.sema().external(name.into(), dimensions), Value::UNKNOWN, loc);
        api::is_library(full).then_some(())?;
        Some(match (call.name, arguments) {
            ("get_nd_item" | "this_nd_item", []) => handle(self, "sycl::nd_item"),
            ("get_work_group" | "this_group", []) => handle(self, "sycl::group"),
            ("get_sub_group" | "this_sub_group", []) => handle(self, "sycl::sub_group"),
            ("atomic_fence", _) => Operand::unknown(loc),
            ("address_space_cast" | "make_ptr", [pointer]) => {
                let (address, element) = (self.read(pointer), self.keep(&[pointer.ty.pointee().unwrap_or_default()]));
                Operand::new(self.sema().external(symbol!("sycl::multi_ptr"), element), address, loc)
            }
            ("group_local_memory" | "group_local_memory_for_overwrite", [_, ..]) => {
                let ty = call.type_argument(0).bare();
                let size = Some(self.size_of(ty)).filter(|_| ty.is_concrete());
                let block = Block { size, ..self.block(Origin::Local, ty, loc) };
                Operand::new(self.sema().external(symbol!("sycl::multi_ptr"), call.types), self.point_to(block), loc)
            }
            (name, [target, rest @ ..]) if name.starts_with("atomic_") => {
                rest.iter().for_each(|argument| _ = self.read(argument));
                self.atomic_access(target, AccessKind::AtomicUpdate)
            }
            (name, [group, rest @ ..]) if let Some(is_uniform) = api::group_function(name) => {
                let class = Class::of(group.ty);
                let (pointers, values): (Vec<Operand>, Vec<Operand>) = rest.iter().partition(|it| {
                    it.ty.pointee().is_some() || matches!(it.ty, Ty::Closure(..)) || Class::of(it.ty) == Class::View
                });
                self.hand_over(None, None, &pointers, &mut |_, _| {});
                let given = values.iter().fold(Vary::empty(), |vary, it| vary | self.read(it).vary());
                let vary = match (is_uniform, class) {
                    (true, Class::Group) => Vary::GROUP | Vary::UNSURE,
                    (true, Class::SubGroup) => {
                        (given - Vary::LANE)
                            | Vary::UNSURE
                            | if given.contains(Vary::LANE) { Vary::MASKED } else { Vary::empty() }
                    }
                    (false, Class::Group | Class::SubGroup) if name.contains("scan") => Vary::ITEM,
                    _ => Vary::UNKNOWN,
                };
                let result = match class {
                    Class::Group | Class::SubGroup => self.group_call(class, call, vary),
                    _ => self.opaque_call(None, None, &[], loc),
                };
                let ty = if name.ends_with("_of_group") {
                    Ty::BOOL
                } else if name.starts_with("joint") {
                    Ty::Unknown
                } else {
                    rest.first().map_or(Ty::Void, |first| first.ty)
                };
                let vary = self.peek(&result).vary();
                Operand::new(ty, self.unknown_value(ty, vary, Origin::Unknown, loc), loc)
            }
            _ => return None,
        })
    }

    fn group_call(&mut self, class: Class, call: &LibraryCall<'a, '_>, vary: Vary) -> Operand<'a> {
        let (is_sub_group, loc) = (class == Class::SubGroup, call.loc);
        self.note_meeting(match is_sub_group {
            true if call.name.ends_with("barrier") => Meeting::SubGroupBarrier,
            true => Meeting::SubGroup,
            false => Meeting::Group,
        });
        if !is_sub_group {
            self.note_barrier();
        }
        let result = Operand::new(Ty::Unknown, Value::Unknown(vary | Vary::ON_DEVICE), loc);
        let (path, is_live) = (self.path, self.is_live());
        let Some(kernel) = &mut self.kernel else { return result };
        kernel.has_group_calls = true;
        self.run.effects += 1;
        let levels = if is_sub_group { Vary::LANE } else { Vary::IN_GROUP };
        // A test of the iteration may keep the call out of the last one, which only some work-items run.
        let picks_iterations = |it: &Assumption| {
            !it.is_loop_bound && it.test.vary.contains(Vary::ITERATION) && !it.test.vary.intersects(Vary::IN_GROUP)
        };
        let may_run_evenly = |bound: &'a Assumption<'a>| {
            bound.test.may_stride_evenly() || Assumption::since(path, Some(bound)).any(picks_iterations)
        };
        let causes = Assumption::since(path, kernel.path).chain(kernel.exits.iter().map(|(_, cause)| *cause));
        let cause = causes
            .filter(|cause| cause.test.vary.surely(levels) && !(cause.is_loop_bound && may_run_evenly(cause)))
            .last();
        if let Some(cause) = cause.filter(|_| is_live && !kernel.geometry.is_hierarchical) {
            self.note_device(loc, Device::DivergentCall { is_sub_group, cause });
        }
        result
    }

    /// Remembers the varying tests under which work-items leave, since the join will forget them.
    pub(super) fn note_exit(&mut self, exit: Exit) {
        let (path, is_live) = (self.path, self.is_live());
        let Some(kernel) = self.kernel.as_mut().filter(|_| is_live) else { return };
        let since = match exit {
            Exit::Function => Assumption::depth_of(kernel.frame_starts.last().and_then(|start| start.0)),
            Exit::Loop(depth) | Exit::Iteration(depth) => depth,
        };
        let tests = Assumption::all(path)
            .take_while(|it| it.depth > since)
            .filter(|it| !it.is_loop_bound && it.test.vary.intersects(Vary::ITEM | Vary::UNKNOWN));
        kernel.exits.extend(tests.take(4).map(|cause| (exit, cause)));
        if exit != Exit::Function || Assumption::depth_of(path) > since {
            let leaving = match exit {
                Exit::Function => Leaving::Function,
                Exit::Loop(_) => Leaving::Loop,
                Exit::Iteration(_) => Leaving::Iteration,
            };
            self.note_step(Step::Leave(leaving, path));
        }
    }

    pub(super) fn open_exits(&self) -> usize {
        self.kernel.as_ref().map_or(0, |kernel| kernel.exits.len())
    }

    /// At the end of an iteration, or of the whole loop, those who left it are back.
    pub(super) fn close_exits(&mut self, first: usize, is_loop_over: bool) {
        if let Some(kernel) = &mut self.kernel {
            let mut later = kernel.exits.split_off(first.min(kernel.exits.len()));
            later.retain(|(exit, _)| *exit == Exit::Function || !is_loop_over && matches!(exit, Exit::Loop(_)));
            kernel.exits.append(&mut later);
        }
    }

    pub(super) fn open_function_exits(&mut self) -> usize {
        let path = self.path;
        self.kernel.iter_mut().for_each(|kernel| kernel.frame_starts.push((path, kernel.trace.steps.len())));
        self.open_exits()
    }

    pub(super) fn close_function_exits(&mut self, first: usize) {
        if let Some(kernel) = &mut self.kernel {
            kernel.exits.truncate(first);
            if let Some((_, first_step)) = kernel.frame_starts.pop() {
                self.close_function_steps(first_step);
            }
        }
    }

    pub(super) fn construct_atomic(&mut self, ty: Ty<'a>, arguments: &[Operand<'a>], loc: Loc) -> Operand<'a> {
        let Some(target) = arguments.first() else { return Operand::new(ty, Value::UNKNOWN, loc) };
        let target = &self.sole_element(target);
        let address = if ty.library_name() == "sycl::atomic" { self.read(target) } else { self.address_of(target) };
        let tag = |index: usize| if let Ty::Tag(tag) = ty.argument(index) { last_name(tag.as_str()) } else { "" };
        if let Some((pointer, kernel)) =
            address.pointer().zip(self.kernel.as_ref()).filter(|_| self.is_live() && !self.mode.is_uncertain)
        {
            let guards = Assumption::since(self.path, kernel.path).fold(Vary::empty(), |vary, it| {
                vary | if it.test.is_equality && it.test.holds { it.test.vary } else { it.test.vary & Vary::UNKNOWN }
            });
            let ids = kernel.geometry.global.iter().fold(Vary::empty(), |vary, id| vary | id.vary());
            let differs = address.vary() | guards;
            let shared_by = if differs.intersects(Vary::UNKNOWN) || kernel.geometry.local.is_empty() {
                Vary::empty()
            } else {
                (ids & Vary::ITEM) - differs
            };
            let scope = tag(2).trim_start_matches("memory_scope_");
            self.facts.atomics.push(AtomicRef { site: self.site(loc), pointer, scope, space: tag(3), shared_by });
        }
        Operand::new(ty, address, loc)
    }

    /// An atomic operation on what an atomic reference, or a pointer, refers to.
    pub(super) fn atomic_access(&mut self, reference: &Operand<'a>, kind: AccessKind) -> Operand<'a> {
        let address = self.read(reference);
        let target = Operand::stored(element_type(reference.ty, address), None, address, reference.loc);
        if kind != AccessKind::Read {
            self.forget_contents(address);
            self.touch(&target, kind, Vary::UNKNOWN);
        }
        self.unknown_result(target.ty, Vary::UNKNOWN, reference.loc)
    }
}
