//! Picks out the accesses that could race, without working out any index. Most kernels have none, and need no replay.

use crate::sema::Same;
use crate::sycl::facts::Launch;
use crate::sycl::model::*;

/// Accesses between two barriers that a later one is compared with.
pub(super) const MAX_OPEN_ACCESSES: usize = 64;
/// Nested loops that are walked twice.
const MAX_SECOND_WALKS: u32 = 4;

/// Each is searched by itself, so that the many accesses to global memory do not use up the bounds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Space {
    Local,
    Global,
}

/// For each access of the launch, whether it is one.
pub(super) fn suspects(launch: &Launch, space: Space) -> Vec<bool> {
    let mut search = Search { launch, space, open: Vec::new(), found: vec![false; launch.accesses.len()] };
    search.walk(&launch.trace.steps, 0);
    search.found
}

struct Search<'l, 'a> {
    launch: &'l Launch<'a>,
    space: Space,
    open: Vec<usize>,
    found: Vec<bool>,
}

impl Search<'_, '_> {
    fn access(&mut self, later: usize) {
        let accesses = &self.launch.accesses;
        let access = &accesses[later];
        if self.space == Space::Global && has_free_number(access.pointer.offset) {
            return;
        }
        // A busy array must not crowd out a flag.
        let is_new_block = || self.open.iter().all(|&it| accesses[it].pointer.block != access.pointer.block);
        let may_come_first = self.space == Space::Local || access.kind.writes();
        if may_come_first && (self.open.len() < MAX_OPEN_ACCESSES || is_new_block()) {
            self.open.push(later);
        }
        for &earlier in self.open.iter().filter(|&&earlier| may_race(self.launch, earlier, later)) {
            (self.found[earlier], self.found[later]) = (true, true);
        }
    }

    fn walk(&mut self, steps: &[Step], second_walks: u32) {
        for step in steps {
            match step {
                &Step::Access(index) if space_of(&self.launch.accesses[index]) == self.space => self.access(index),
                Step::Meet(Meeting::Group) => self.open.clear(),
                Step::Function(steps) => self.walk(steps, second_walks),
                Step::Detour(steps) => {
                    let open = self.open.clone();
                    self.walk(steps, second_walks);
                    self.open = open;
                }
                Step::Loop(repetition) => {
                    repetition.passes.iter().for_each(|pass| self.walk(pass, second_walks));
                    if repetition.coverage == Passes::Any && second_walks < MAX_SECOND_WALKS && repetition.has_barrier()
                    {
                        repetition.passes.iter().for_each(|pass| self.walk(pass, second_walks + 1));
                    }
                }
                _ => {}
            }
        }
    }
}

/// Whether the first group's first iteration would need a guess for it.
fn has_free_number(offset: Int) -> bool {
    let is_zero = |atom: &Atom| matches!(atom.kind, AtomKind::Id(IdKind::Group, _) | AtomKind::Counter);
    let is_free = |atom: &Atom| matches!(atom.kind, AtomKind::Opaque | AtomKind::Named(_));
    offset.terms.iter().any(|term| term.atoms().any(is_free) && !term.atoms().any(is_zero))
}

fn space_of(access: &Access) -> Space {
    if access.pointer.block.0.origin == Origin::Local { Space::Local } else { Space::Global }
}

/// Whether two accesses would be a race that is worth a report, if two work-items made them at one address.
pub(super) fn may_race<'a>(launch: &Launch<'a>, one: usize, other: usize) -> bool {
    let (first, second) = (&launch.accesses[one], &launch.accesses[other]);
    if first.pointer.block != second.pointer.block || !first.kind.writes() && !second.kind.writes() {
        return false;
    }
    // In global memory we look only for a result that is handed on with no barrier.
    let is_handed_on = one < other
        && !first.kind.is_atomic()
        && second.kind == AccessKind::Read
        && (first.pointer.offset != second.pointer.offset || !first.pointer.offset.vary().intersects(Vary::IN_GROUP));
    if space_of(first) == Space::Global && !is_handed_on {
        return false;
    }
    let harms = |write: &Access<'a>, other: usize| {
        let access = &launch.accesses[other];
        match (write.kind, access.kind) {
            (AccessKind::Read, _) => false,
            (_, kind) if kind.is_atomic() => false,
            // Overlapping loads of one tile store the same values, but a start value must come before the rest.
            (kind, AccessKind::Write) => {
                access.stored.is_uniform()
                    && (kind.is_atomic() || write.stored.intersects(Vary::IN_GROUP | Vary::MASKED))
            }
            (kind, _) if kind.is_atomic() => !precedes_atomic(launch, other),
            _ => !is_test_and_set(launch, write, access),
        }
    };
    !is_own_slot(launch, first, second) && (harms(first, other) || harms(second, one))
}

/// One index, which has every local id in it.
fn is_own_slot<'a>(launch: &Launch<'a>, one: &Access<'a>, other: &Access<'a>) -> bool {
    let offset = one.pointer.offset;
    let is_in_offset = |id: &'a Atom<'a>| offset.atoms().any(|atom| Same(atom) == Same(id));
    let is_outer = |id: &'a Atom<'a>| id.greatest.is_none() && !id.vary.contains(Vary::LANE);
    offset == other.pointer.offset
        && offset.vary().intersects(Vary::IN_GROUP)
        && launch.local_ids.iter().filter_map(|id| id.lone()).all(|id| is_in_offset(id) || is_outer(id))
}

/// A plain read that saves an atomic operation, or starts a loop of exchanges, may be out of date.
fn precedes_atomic(launch: &Launch, read: usize) -> bool {
    let pointer = launch.accesses[read].pointer;
    launch.accesses[read..].iter().take(6).any(|access| access.kind.is_atomic() && access.pointer == pointer)
}

/// `if (!flag) flag = true;` ends the same in any order.
fn is_test_and_set<'a>(launch: &Launch<'a>, write: &Access<'a>, read: &Access<'a>) -> bool {
    write.kind == AccessKind::Write
        && write.stored.is_empty()
        && write.pointer.offset.vary().is_empty()
        && is_in_guard_of(launch, write, read)
}

pub(super) fn is_in_guard_of<'a>(launch: &Launch<'a>, write: &Access<'a>, read: &Access<'a>) -> bool {
    Assumption::since(write.path, launch.path).next().is_some_and(|guard| {
        std::ptr::eq(guard.site.code.chunk, read.site.code.chunk) && guard.site.loc.contains(read.site.loc)
    })
}
