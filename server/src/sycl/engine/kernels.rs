//! The state of a kernel that is being run, and what the host learns from the run.

use super::work_items::{Exit, Geometry};
use super::{Machine, Mode};
use crate::cpp::ir::{Loc, Type};
use crate::sycl::facts::Launch;
use crate::sycl::model::*;

pub(super) struct KernelRun<'a> {
    pub geometry: Geometry<'a>,
    pub accesses: Vec<Access<'a>>,
    /// Blocks that went where we cannot follow.
    pub lost: Vec<&'a Block<'a>>,
    /// The `return`s, `break`s and `continue`s that only some work-items take.
    pub exits: Vec<(Exit, &'a Assumption<'a>)>,
    pub trace: Trace<'a>,
    /// The latest result of an atomic counter, and the path on which it was drawn.
    pub ticket: Option<(Int<'a>, Path<'a>)>,
    pub is_complete: bool,
    pub has_group_calls: bool,
    pub first_frame: usize,
    /// Slots before this one belong to the host, or to the kernel's captures.
    pub first_slot: Slot,
    pub path: Path<'a>,
    /// The path, and the number of steps, at each open call.
    pub frame_starts: Vec<(Path<'a>, usize)>,
    pub returned_value: Option<Site<'a>>,
    pub changes_own_state: bool,
    pub number: usize,
}

impl<'a> Machine<'a> {
    pub(super) fn run_device_code(
        &mut self,
        mut launch: Launch<'a>,
        geometry: Geometry<'a>,
        run: &mut dyn FnMut(&mut Self, &Launch<'a>),
    ) {
        let (accesses, lost, exits, frame_starts, returned_value) = Default::default();
        let (first_frame, first_slot, number) = (self.stack.len(), self.store.next_slot(), self.facts.launches.len());
        let (task, cases, loops) =
            (self.task.take(), std::mem::take(&mut self.run.open_cases), std::mem::take(&mut self.run.second_passes));
        let effects = self.run.effects;
        let kernel = self.aside(Mode::default(), |it| {
            it.assume_ids_in_range(&geometry, launch.site.loc);
            it.kernel = Some(KernelRun {
                geometry,
                accesses,
                lost,
                exits,
                trace: Trace::default(),
                ticket: None,
                is_complete: true,
                has_group_calls: false,
                first_frame,
                first_slot,
                path: it.path,
                frame_starts,
                returned_value,
                changes_own_state: false,
                number,
            });
            launch.path = it.path;
            run(it, &launch);
            it.kernel.take()
        });
        (self.task, self.run.open_cases, self.run.second_passes, self.run.effects) = (task, cases, loops, effects);
        let Some(kernel) = kernel else { return };
        launch.is_complete = kernel.is_complete && !self.is_thrifty();
        (launch.returned_value, launch.changes_own_state, launch.has_group_calls) =
            (kernel.returned_value, kernel.changes_own_state, kernel.has_group_calls);
        (launch.ids, launch.accesses) = (kernel.geometry.global, kernel.accesses);
        launch.local_ids = kernel.geometry.local;
        launch.lost = kernel.lost;
        launch.trace = kernel.trace;
        if let Some(command) = launch.command.filter(|_| !launch.captures_host_state()) {
            let uses = self.uses_of(&launch);
            self.add_uses(command, &uses);
        }
        for access in launch.accesses.iter().filter(|access| access.kind.writes()) {
            self.forget_contents(Value::Pointer(access.pointer));
        }
        self.facts.launches.push(launch);
    }

    /// A kernel's accesses as the host sees them: from where each index starts, and how far a plain one goes.
    fn uses_of(&mut self, launch: &Launch<'a>) -> Vec<Use<'a>> {
        let numbers = self.numbers;
        let is_usm = |block: &Block| block.accessor.is_none() && block.origin != Origin::Local;
        let summarize = |access: &Access<'a>| {
            let start =
                numbers.part(access.pointer.offset, |term| !term.vary().intersects(Vary::ON_DEVICE | Vary::ITEM));
            let size = match (launch.ids, launch.global) {
                _ if access.pointer.offset == start => Some(access.width),
                (&[id], Some(&[count]))
                    if numbers.subtract(access.pointer.offset, start) == numbers.multiply(id, access.width) =>
                {
                    Some(numbers.multiply(count, access.width))
                }
                _ => None,
            };
            Use {
                extent: Extent { start: Pointer { offset: start, ..access.pointer }, size },
                kind: Some(access.kind),
                site: access.site.in_kernel(),
                capture: None,
            }
        };
        let mut seen = rustc_hash::FxHashSet::default();
        let fresh = launch.accesses.iter().filter(|it| {
            it.is_certain
                && is_usm(it.pointer.block.0)
                && seen.insert((it.pointer.block, it.pointer.offset, it.kind as u8))
        });
        let lost = launch.lost.iter().filter(|block| is_usm(block) && matches!(block.origin, Origin::Usm(_)));
        let lost = lost.map(|block| Use {
            extent: Extent { start: block.start(), size: None },
            kind: None,
            site: launch.site,
            capture: None,
        });
        fresh.map(summarize).take(512).chain(lost).collect()
    }

    pub(super) fn note_returned_value(&mut self, loc: Loc) {
        let site = self.site(loc);
        let is_declared_void = self.frame.callee.is_some_and(|callee| matches!(callee.function.result, Type::Void));
        if let Some(kernel) = self
            .kernel
            .as_mut()
            .filter(|kernel| kernel.first_frame + 1 == self.stack.len() && !is_declared_void && !self.mode.is_uncertain)
        {
            kernel.returned_value.get_or_insert(site);
        }
    }

    pub(super) fn note_own_state_change(&mut self, slot: Slot) {
        if let Some(kernel) = self.kernel.as_mut().filter(|kernel| slot < kernel.first_slot) {
            kernel.changes_own_state = true;
        }
    }
}
