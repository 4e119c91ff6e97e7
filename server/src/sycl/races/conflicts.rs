//! Compares what the work-items of a replay touch between two barriers.

use super::lanes::{Mask, Taint};
use super::suspects::{MAX_OPEN_ACCESSES, is_in_guard_of, may_race};
use super::tables::{Lookup, fill_before};
use super::world::World;
use crate::sycl::facts::Launch;
use crate::sycl::model::*;

/// Past this many, a replay has shown all that will be reported.
const MAX_CONFLICTS: usize = 64;

/// One access, as the lanes made it once.
#[derive(Clone)]
pub(super) struct Touch {
    pub access: usize,
    /// Each offset and its lane, sorted.
    pub places: Vec<(i64, usize)>,
    /// All who make it, whether or not their offsets are known.
    pub lanes: Mask,
    pub lookup: Option<Lookup>,
    /// Tells apart the guards that we could not work out, and that may exclude each other.
    pub trusted_guard: Option<usize>,
    pub width: i64,
    /// Data decides who makes it, or where.
    pub is_doubtful: bool,
    pub taint: Taint,
    pub sub_group_meetings: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Conflict {
    pub earlier: usize,
    pub later: usize,
    /// Tells apart the barriers that conflicts come after.
    pub barrier: usize,
}

#[derive(Default)]
pub(super) struct Interval {
    pub number: u32,
    pub sub_group_meetings: u32,
    pub conflicts: Vec<Conflict>,
    barrier: usize,
    pub touches: Vec<Touch>,
}

impl Conflict {
    pub fn accesses(&self) -> (usize, usize) {
        (self.earlier, self.later)
    }

    /// Whether it is between two stores like `a[id]` and `a[32 + id]`.
    pub fn joins_two_parts(&self, launch: &Launch) -> bool {
        let (first, second) = (&launch.accesses[self.earlier], &launch.accesses[self.later]);
        let (one, other) = (first.pointer.offset, second.pointer.offset);
        let has_id = |term: &&Term| term.vary().intersects(Vary::IN_GROUP);
        [first.kind, second.kind] == [AccessKind::Write; 2]
            && one != other
            && one.terms.iter().filter(has_id).eq(other.terms.iter().filter(has_id))
    }
}

impl Interval {
    pub fn close(&mut self, barrier: &Step) {
        self.touches.clear();
        (self.number, self.barrier) = (self.number + 1, std::ptr::from_ref(barrier) as usize);
    }

    pub fn forget(&mut self, taint: Taint) {
        self.touches.retain(|touch| !touch.taint.intersects(taint));
    }

    fn is_new(&self, conflict: &Conflict) -> bool {
        self.conflicts.iter().all(|known| known.accesses() != conflict.accesses())
    }

    pub fn add(&mut self, touch: Touch, launch: &Launch, world: &World) {
        if let Some(fill) = fill_before(&touch, &self.touches, launch).filter(|fill| fill.may_run_with(&touch, launch))
        {
            let conflict = Conflict { earlier: fill.access, later: touch.access, barrier: self.barrier };
            if self.is_new(&conflict) {
                self.conflicts.push(conflict);
            }
        }
        let is_repeat = |earlier: &Touch| {
            (earlier.access, earlier.sub_group_meetings) == (touch.access, touch.sub_group_meetings)
                && earlier.places == touch.places
        };
        if touch.places.is_empty() || self.conflicts.len() >= MAX_CONFLICTS || self.touches.iter().any(is_repeat) {
            return;
        }
        for earlier in self.touches.iter().chain([&touch]) {
            let conflict = Conflict { earlier: earlier.access, later: touch.access, barrier: self.barrier };
            if may_race(launch, earlier.access, touch.access)
                && self.is_new(&conflict)
                && touch.races_with(earlier, launch, world)
            {
                self.conflicts.push(conflict);
            }
        }
        if self.touches.len() < MAX_OPEN_ACCESSES {
            self.touches.push(touch);
        }
    }
}

impl Touch {
    fn races_with(&self, earlier: &Self, launch: &Launch, world: &World) -> bool {
        let (first, second) = (&launch.accesses[earlier.access], &launch.accesses[self.access]);
        let have_met = earlier.sub_group_meetings != self.sub_group_meetings;
        // Data may keep two guards apart, and a guessed number may be the size of a sub-group.
        if earlier.is_doubtful && self.is_doubtful || have_met && (earlier.taint | self.taint).contains(Taint::GUESS) {
            return false;
        }
        // In `if (a[i] > a[k] + b) a[i] = a[k] + b`, the test may never hold for the element that others read.
        let is_own_operand = || first.statement == second.statement || is_in_guard_of(launch, second, first);
        let tests_old_value = || {
            let mut recent = launch.accesses[..self.access].iter().rev().take(8);
            recent.any(|read| read.pointer == second.pointer && is_in_guard_of(launch, second, read))
        };
        if self.is_doubtful && first.kind == AccessKind::Read && (is_own_operand() || tests_old_value()) {
            return false;
        }
        // Data is replayed as 0, but may never pick the one slot that is set aside.
        let is_scattered =
            |touch: &Self, access: &Access| touch.taint.contains(Taint::DATA) && access.kind == AccessKind::Write;
        let is_fixed = |access: &Access| access.pointer.offset.value().is_some();
        if is_scattered(self, second) && is_fixed(first) || is_scattered(earlier, first) && is_fixed(second) {
            return false;
        }
        // Work-items that all store one value may read it back at once.
        let may_have_own_copy = first.kind == AccessKind::Write
            && !(first.stored - (first.pointer.offset.vary() & Vary::ITEM)).surely(Vary::IN_GROUP);
        let mut rest = &earlier.places[..];
        let collides = |&(offset, lane): &(i64, usize)| {
            rest = &rest[rest.iter().take_while(|it| it.0.saturating_add(earlier.width) <= offset).count()..];
            let met = &rest[..rest.partition_point(|it| it.0 < offset.saturating_add(self.width))];
            let is_apart =
                |other| if have_met { world.sub_group_of(other) != world.sub_group_of(lane) } else { other != lane };
            met.chunk_by(|one, other| one.0 == other.0).any(|slot| {
                slot.iter().any(|it| is_apart(it.1)) && !(may_have_own_copy && slot.iter().any(|it| it.1 == lane))
            })
        };
        self.places.iter().any(collides) && earlier.may_run_with(self, launch)
    }

    fn may_run_with(&self, later: &Self, launch: &Launch) -> bool {
        self.trusted_guard.zip(later.trusted_guard).is_none_or(|(one, other)| one == other)
            && !exclude_each_other(launch, &launch.accesses[self.access], &launch.accesses[later.access])
    }
}

/// A replay takes both sides of a test that the whole group answers alike.
fn exclude_each_other<'a>(launch: &Launch<'a>, one: &Access<'a>, other: &Access<'a>) -> bool {
    Assumption::since(one.path, launch.path).any(|guard| {
        !guard.test.vary.intersects(Vary::IN_GROUP | Vary::ITERATION) && guard.test.decide(other.path) == Some(false)
    })
}
