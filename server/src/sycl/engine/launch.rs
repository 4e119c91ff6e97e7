//! Runs a kernel where it is launched.

use std::hash::{Hash, Hasher};

use super::Machine;
use super::escape::is_opaque;
use super::functions::Receiver;
use super::library::LibraryCall;
use crate::cpp::ir::Loc;
use crate::cpp::symbol;
use crate::sema::{Callee, Entity, Meaning, Ty};
use crate::sycl::api::Class;
use crate::sycl::facts::{KernelName, Launch, LaunchKind};
use crate::sycl::model::*;

/// How often one kernel is run with the arguments of a new launch.
const MAX_LAUNCHES: u32 = 6;

impl<'a> Machine<'a> {
    fn blank_launch(&self, loc: Loc, callable: Ty<'a>) -> Launch<'a> {
        let function = self
            .stack
            .iter()
            .rev()
            .map(|active| active.decl)
            .find(|decl| decl.name != symbol!("operator()") || decl.loc.first != decl.name_loc.first);
        let (dimensions, global, local, name, body, returned_value, command) = Default::default();
        Launch {
            site: self.site(loc),
            kind: LaunchKind::Other,
            dimensions,
            global,
            local,
            name,
            function: function.map_or(symbol!(""), |decl| decl.name),
            callable,
            body,
            returned_value,
            changes_own_state: false,
            captures: Vec::new(),
            accesses: Vec::new(),
            trace: Trace::default(),
            path: self.path,
            has_group_calls: false,
            is_complete: false,
            is_uncertain: self.mode.is_uncertain,
            command,
            ids: &[],
            local_ids: &[],
            lost: Vec::new(),
        }
    }

    pub(super) fn launch(&mut self, command: &'a Command<'a>, call: &LibraryCall<'a, '_>) {
        command.kind.set(CommandKind::Kernel);
        let Some((callable, before)) = call.arguments.split_last().filter(|(last, _)| self.is_callable(last)) else {
            self.opaque_call(None, None, call.arguments, call.loc);
            return;
        };
        let mut launch = self.blank_launch(call.name_loc, callable.ty);
        launch.command = self.is_live().then_some(command);
        launch.name = self.kernel_name(call);
        launch.is_uncertain |=
            matches!(callable.ty, Ty::Closure(_, closure) if self.closures[closure as usize].is_uncertain);
        let range = before.first().filter(|_| call.name != "single_task");
        let is_launch_member = self.scope.code.slice(call.name_loc).iter().any(|token| token.is(call.name));
        match range.map(|range| (range, Class::of(range.ty), self.peek(range))) {
            None => launch.kind = LaunchKind::SingleTask,
            Some((range, ..)) if call.name == "parallel_for_work_group" => {
                (launch.kind, launch.dimensions) = (LaunchKind::Hierarchical, self.dimensions_of(range).map(<[_]>::len))
            }
            Some((range, Class::NdRange, value)) => {
                (launch.kind, launch.dimensions) =
                    (LaunchKind::NdRange, range.ty.argument(0).value().map(|count| count as usize));
                if let Value::NdRange([global, local]) = value {
                    (launch.global, launch.local) = (Some(*global), Some(*local));
                }
            }
            Some((range, class, _)) if is_launch_member && (class == Class::Range || range.ty.scalar().is_some()) => {
                launch.kind = LaunchKind::Range;
                // An offset, which SYCL 1.2.1 allowed, moves the ids.
                launch.global =
                    self.dimensions_of(range).filter(|_| before.get(1).is_none_or(|it| Class::of(it.ty) != Class::Id));
                launch.dimensions =
                    launch.global.map(<[_]>::len).or(range.ty.argument(0).value().map(|count| count as usize));
            }
            Some(_) => {}
        }
        for reduction in before.iter().filter(|it| it.ty.library_name() == "sycl::(reduction)") {
            if let Some(start) = self.peek(reduction).pointer() {
                self.add_uses(
                    command,
                    &[Use {
                        extent: Extent { start, size: None },
                        kind: Some(AccessKind::Update),
                        site: self.site(reduction.loc),
                        capture: None,
                    }],
                );
            }
        }
        self.run_kernel(
            launch,
            callable,
            before.iter().filter(|it| it.ty.library_name() == "sycl::(reduction)").count(),
        );
    }

    fn is_callable(&mut self, operand: &Operand<'a>) -> bool {
        self.first_parameter(operand).is_some()
    }

    /// A combiner, or the callable of a parallel algorithm.
    pub(super) fn launch_if_callable(&mut self, operand: &Operand<'a>, loc: Loc) {
        if self.is_callable(operand) {
            self.launch_unknown(operand, loc);
        }
    }

    pub(super) fn launch_unknown(&mut self, callable: &Operand<'a>, loc: Loc) {
        let launch = self.blank_launch(loc, callable.ty);
        self.run_kernel(launch, callable, 0);
    }

    /// The `operator()`s of a lambda or a functor.
    fn call_operators(&mut self, callable: &Operand<'a>) -> Vec<Callee<'a>> {
        match (callable.ty, self.peek(callable)) {
            (Ty::Closure(_, closure), _) | (_, Value::Closure(closure)) => {
                self.closure_callee(closure, &[], &[]).into_iter().collect()
            }
            (ty, _) if let Entity::Functions(all) = self.sema().member(ty, symbol!("operator()")) => {
                all.iter().filter_map(|it| self.sema().generic_callee(*it)).collect()
            }
            _ => Vec::new(),
        }
    }

    fn first_parameter_of(&mut self, callee: &Callee<'a>) -> Ty<'a> {
        callee.function.parameters.first().map_or(Ty::Void, |first| self.sema().resolve(&first.ty, &callee.scope))
    }

    /// The type of a callable's first parameter: `void` with none, and `None` for what is not callable.
    pub(super) fn first_parameter(&mut self, callable: &Operand<'a>) -> Option<Ty<'a>> {
        self.call_operators(callable).first().map(|callee| self.first_parameter_of(callee))
    }

    pub(super) fn takes_work_item(&mut self, callable: &Operand<'a>) -> bool {
        matches!(callable.ty, Ty::Class(_) | Ty::Closure(..))
            && self.first_parameter(callable).is_some_and(|ty| matches!(Class::of(ty), Class::NdItem | Class::Item))
    }

    fn kernel_name(&mut self, call: &LibraryCall<'a, '_>) -> Option<KernelName<'a>> {
        let ty =
            call.types.first().filter(|ty| matches!(ty, Ty::Class(_) | Ty::External(_)) && !self.mode.is_uncertain)?;
        // The macros stay unexpanded, so that an edit changes no code below it. An ellipsis hides a part of the name.
        let spelling = ty.to_string();
        if ["__LINE__", "__COUNTER__", "…"].iter().any(|unique| spelling.contains(unique)) {
            return None;
        }
        let bound = self
            .scope
            .bindings()
            .filter_map(|it| if let Meaning::Entity(Entity::Type(ty)) = it.meaning { Some(ty) } else { None });
        let (mut hasher, mut is_concrete) = (rustc_hash::FxHasher::default(), true);
        for ty in bound {
            is_concrete &= ty.is_concrete();
            self.hash_type(ty, &mut hasher, 0);
        }
        // The name belongs to the callable, which a wrapper may launch from two places.
        call.arguments.last().into_iter().for_each(|callable| {
            if let Ty::Closure(lambda, _) = callable.ty {
                lambda.hash(&mut hasher)
            } else {
                self.hash_type(callable.ty, &mut hasher, 0)
            }
        });
        let site = self.site(Loc { first: call.name_loc.last.min(call.written.loc.last), last: call.written.loc.last });
        Some(KernelName {
            site,
            ty: *ty,
            instance: is_concrete.then(|| hasher.finish()),
            unit: std::ptr::from_ref(self.scope.unit) as usize,
        })
    }

    /// What the runtime gives a kernel first.
    fn item_argument(&mut self, launch: &Launch<'a>, declared: Ty<'a>) -> Operand<'a> {
        let loc = launch.site.loc;
        let name = match launch.kind {
            _ if !is_opaque(declared)
                && (launch.kind == LaunchKind::Other
                    || declared.scalar().is_none() && Class::of(declared) != Class::Id) =>
            {
                return self.unknown_argument(declared, loc);
            }
            LaunchKind::NdRange => symbol!("sycl::nd_item"),
            LaunchKind::Range => symbol!("sycl::item"),
            LaunchKind::Hierarchical => symbol!("sycl::group"),
            _ => return self.unknown_argument(Ty::Unknown, loc),
        };
        let dimensions = self.keep(&[launch.dimensions.map_or(Ty::Unknown, |count| Ty::Value(count as i64))]);
        Operand::new(self.sema().external(name, dimensions), Value::UNKNOWN, loc)
    }

    fn run_kernel(&mut self, mut launch: Launch<'a>, callable: &Operand<'a>, reductions: usize) {
        if self.mode.is_quiet || self.on_device() {
            return;
        }
        let mut operators = self.call_operators(callable);
        let wanted = if launch.kind == LaunchKind::NdRange { Class::NdItem } else { Class::Item };
        if operators.len() > 1 {
            operators.retain(|it| it.declared.decl.is(crate::cpp::ir::Specifiers::CONST_MEMBER));
            operators.retain(|it| {
                launch.kind == LaunchKind::Other
                    || Class::of(self.first_parameter_of(it)) == wanted
                    || is_opaque(self.first_parameter_of(it))
            });
        }
        let Some(&operator) = operators.first() else {
            {
                self.looked_into(|it| it.opaque_call(None, None, &[*callable], launch.site.loc));
                return;
            }
        };
        let declared = self.first_parameter_of(&operator);
        let instance = self.instance_of(
            &operator,
            if let Ty::Closure(_, closure) = callable.ty { Some(closure) } else { None },
            &[],
        );
        let visits = self.visit(std::ptr::from_ref(operator.function) as usize, instance);
        let object = if callable.ty.instance().is_some() { self.captured_copy(callable, false) } else { *callable };
        if visits > 0 && (launch.command.is_none() || self.is_thrifty() || visits >= MAX_LAUNCHES) {
            // The kernel was seen already. What it does to memory this time is unknown.
            self.run.was_cut_short |= self.is_thrifty() && self.is_live();
            let value = self.peek(&object);
            return self.lend_to_kernel(value);
        }
        launch.body = (operators.len() == 1).then_some((operator, declared));
        launch.captures = self.captures_of(callable, &object);
        let dimensions =
            launch
                .dimensions
                .or(declared.argument(0).value().map(|count| count as usize))
                .or((Class::of(declared) != Class::Other && declared.arguments().is_empty()).then_some(1));
        let has_groups = launch.kind == LaunchKind::NdRange
            || launch.kind == LaunchKind::Other && Class::of(declared) == Class::NdItem;
        let geometry = self.geometry(&launch, dimensions.filter(|count| (1..=3).contains(count)), has_groups);
        self.run_device_code(launch, geometry, &mut |it, launch| {
            let mut arguments = vec![it.item_argument(launch, declared)];
            arguments.truncate(usize::from(launch.kind != LaunchKind::SingleTask));
            let reducer = it.sema().external(symbol!("sycl::reducer"), &[]);
            arguments.extend((0..reductions).map(|_| Operand::new(reducer, Value::UNKNOWN, launch.site.loc)));
            arguments.push(Operand::new(Ty::UnknownPack, Value::UNKNOWN, launch.site.loc));
            let types: Vec<Ty> = arguments.iter().map(|argument| argument.ty).collect();
            for operator in &operators {
                let (receiver, callee) = match it.peek(&object) {
                    Value::Closure(closure) => {
                        (Receiver::Closure(closure), it.closure_callee(closure, &[], &arguments))
                    }
                    _ => (Receiver::Object(object), it.sema().overloads(&[operator.declared], &[], &types).best.pop()),
                };
                let Some(body) = it.definition(&callee.unwrap_or(*operator)).body else { return it.lose_track() };
                it.enter(&body, receiver, &arguments, launch.site.loc, CallKind::Launch, true);
            }
        });
        let value = self.peek(&object);
        if self.facts.launches.last().is_some_and(|launch| !launch.is_complete || launch.command.is_none()) {
            self.lend_to_kernel(value);
        }
    }

    /// A kernel that we did not follow may write all that it holds, but takes no ownership of it.
    fn lend_to_kernel(&mut self, callable: Value<'a>) {
        self.reach(callable, 0, &mut |_, value| {
            if let Some(block) = value.pointer().map(|it| it.block.0) {
                block.is_written.set(true);
                block.note_read_by(0);
            }
        });
    }

    /// A `SYCL_EXTERNAL` function or a free-function kernel, with unknown arguments.
    pub(super) fn run_device_entry(&mut self, callee: &Callee<'a>) {
        let launch = self.blank_launch(callee.declared.decl.name_loc, Ty::Function);
        let item = callee
            .function
            .parameters
            .iter()
            .map(|it| self.sema().resolve(&it.ty, &callee.scope))
            .find(|ty| Class::of(*ty) == Class::NdItem);
        let geometry = self.geometry(
            &launch,
            item.and_then(|ty| ty.argument(0).value())
                .filter(|count| (1..=3).contains(count))
                .map(|count| count as usize),
            true,
        );
        self.run_device_code(
            Launch { function: callee.declared.decl.name, body: None, ..launch },
            geometry,
            &mut |it, launch| {
                it.enter(
                    callee,
                    Receiver::None,
                    &[Operand::new(Ty::UnknownPack, Value::UNKNOWN, launch.site.loc)],
                    launch.site.loc,
                    CallKind::DeviceEntry,
                    true,
                );
            },
        );
    }
}
