//! Runs the trace of a kernel for the work-items of one group, side by side.

use std::mem::{replace, take};

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::conflicts::{Conflict, Interval, Touch};
use super::lanes::{Lanes, Mask, Taint, has};
use super::suspects::Space;
use super::tables::Lookup;
use super::world::World;
use crate::sema::Same;
use crate::sycl::facts::Launch;
use crate::sycl::model::*;

/// Enough for a tree over the largest work-group.
const MAX_ROUNDS: usize = 12;
/// For a loop with no barrier, whose iterations are much alike.
const MAX_PLAIN_ROUNDS: usize = 5;
const MAX_STEPS: u32 = 3000;

pub(super) struct Outcome {
    pub conflicts: Vec<Conflict>,
    /// The size of the group was guessed, and the kernel seems to be written for a smaller one.
    pub is_group_too_large: bool,
}

pub(super) fn outcome<'l, 'a>(
    launch: &'l Launch<'a>,
    space: Space,
    suspects: &'l [bool],
    mut world: World<'l, 'a>,
) -> Outcome {
    for (access, _) in launch.accesses.iter().zip(suspects).filter(|(_, is_suspect)| **is_suspect) {
        world.guess_divisors(access.pointer.offset);
        world.guess_limits(access.path);
    }
    let barriers = launch.trace.barriers.iter();
    let mut replay = Replay {
        launch,
        space,
        suspects,
        running: Mask::MAX >> (Mask::BITS as usize - world.lanes()),
        world,
        interval: Interval::default(),
        verdicts: FxHashMap::default(),
        guards_of_barriers: barriers.flat_map(|path| Assumption::since(*path, launch.path)).map(Same).collect(),
        returned: 0,
        innermost: LoopState::default(),
        steps: 0,
        has_overrun: false,
    };
    replay.run(&launch.trace.steps);
    let conflicts = replay.interval.conflicts;
    let is_crowded = replay.has_overrun || conflicts.iter().any(|conflict| conflict.joins_two_parts(launch));
    Outcome { conflicts, is_group_too_large: is_crowded && !replay.world.is_shape_known }
}

struct Replay<'l, 'a> {
    launch: &'l Launch<'a>,
    space: Space,
    suspects: &'l [bool],
    world: World<'l, 'a>,
    interval: Interval,
    verdicts: FxHashMap<Same<'a, Assumption<'a>>, Verdict>,
    guards_of_barriers: FxHashSet<Same<'a, Assumption<'a>>>,
    /// The lanes that have not left the function, the loop or the iteration.
    running: Mask,
    returned: Mask,
    innermost: LoopState,
    steps: u32,
    /// A work-item went past the end of local memory.
    has_overrun: bool,
}

#[derive(Default)]
struct LoopState {
    depth: u32,
    broke: Mask,
    continued: Mask,
    /// Where we do not know when it ends: the rounds that it is taken to have.
    assumed_rounds: Option<usize>,
}

/// Who passes a test.
#[derive(Clone, Copy)]
struct Verdict {
    passes: Mask,
    /// They were worked out, and not just let through.
    is_decided: bool,
    /// Work-items pass it or not by their data.
    is_doubtful: bool,
    taint: Taint,
    /// The innermost guard that was passed only because it holds a barrier.
    trusted: Option<usize>,
}

impl<'l, 'a> Replay<'l, 'a> {
    fn run(&mut self, steps: &'l [Step<'a>]) {
        for step in steps {
            if self.running == 0 || self.steps > MAX_STEPS {
                return;
            }
            match step {
                &Step::Access(index) if self.suspects[index] => self.access(index),
                Step::Access(_) => {}
                Step::Meet(Meeting::Group) => self.interval.close(step),
                // Code that has only such barriers may be meant for groups of one sub-group.
                Step::Meet(Meeting::SubGroupBarrier) if !self.world.is_shape_known => self.interval.close(step),
                Step::Meet(_) => self.interval.sub_group_meetings += 1,
                Step::Leave(leaving, path) => self.leave(*leaving, *path),
                Step::While(test) => self.test_loop(test),
                Step::Loop(repetition) => self.repeat(repetition, step),
                Step::Detour(steps) => {
                    let open = self.interval.touches.clone();
                    self.run(steps);
                    if self.running != 0 {
                        self.interval.touches = open;
                    }
                }
                Step::Function(steps) => {
                    let outer = take(&mut self.returned);
                    self.run(steps);
                    self.running |= replace(&mut self.returned, outer);
                }
            }
        }
    }

    fn access(&mut self, index: usize) {
        self.steps += 1;
        let access = &self.launch.accesses[index];
        let way = self.verdict_of_path(access.path, access.kind.is_atomic());
        if way.passes == 0 {
            return;
        }
        // An atomic operation says that others may come to its address, wherever that is.
        let offsets = match access.kind.is_atomic() {
            true => self.world.number_or_data(access.pointer.offset),
            false => self.world.number(access.pointer.offset),
        };
        // Global memory is laid out by the host, which knows more about its numbers than we do.
        if self.space == Space::Global && !(offsets.taint - Taint::LOOPS).is_empty() {
            return;
        }
        // The test may be of an atomic flag, which orders the read.
        if self.space == Space::Global && way.is_doubtful && access.kind == AccessKind::Read {
            return;
        }
        let least = if offsets.taint.contains(Taint::DATA) && access.kind.is_atomic() { 0 } else { i64::MIN };
        let mut places: Vec<(i64, usize)> = (0..self.world.lanes())
            .filter(|&lane| has(way.passes, lane))
            .filter_map(|lane| Some((Some(offsets.get(lane)?.max(least)).filter(|offset| *offset >= 0)?, lane)))
            .collect();
        places.sort_unstable();
        if self.space == Space::Local && !way.is_doubtful && ((offsets.taint | way.taint) - Taint::LOOPS).is_empty() {
            let size = access.pointer.block.0.size.and_then(|size| size.value());
            self.has_overrun |= places.last().zip(size).is_some_and(|(last, size)| last.0 >= size);
        }
        let touch = Touch {
            access: index,
            places,
            lanes: way.passes,
            lookup: Lookup::of(access, offsets.taint).filter(|_| self.space == Space::Local),
            trusted_guard: way.trusted,
            width: access.width.value().unwrap_or(1),
            is_doubtful: way.is_doubtful || offsets.taint.contains(Taint::DATA),
            taint: offsets.taint | way.taint & Taint::LOOPS,
            sub_group_meetings: self.interval.sub_group_meetings,
        };
        self.interval.add(touch, self.launch, &self.world);
    }

    /// The running lanes that pass every guard. Loop bounds add no taint.
    fn verdict_of_path(&mut self, path: Path<'a>, is_lost_like_data: bool) -> Verdict {
        let guards: SmallVec<[&Assumption; 16]> = Assumption::since(path, self.launch.path).collect();
        let mut all = Verdict {
            passes: self.running,
            is_decided: true,
            is_doubtful: false,
            taint: Taint::empty(),
            trusted: None,
        };
        // The parts of a conjunction are guards of their own.
        for guard in guards.into_iter().rev().filter(|it| !it.test.holds || it.test.parts().is_none()) {
            let verdict = self.verdicts.get(&Same(guard)).copied();
            let verdict = verdict.unwrap_or_else(|| self.verdict(&guard.test, guard.is_loop_bound));
            self.verdicts.insert(Same(guard), verdict);
            let verdict = match verdict.taint.intersects(Taint::LOST | Taint::DATA) && !verdict.is_decided {
                // A test with a barrier under it is answered alike by the whole group.
                true if self.guards_of_barriers.contains(&Same(guard)) => {
                    all.trusted = Some(std::ptr::from_ref(guard) as usize);
                    Verdict { passes: Mask::MAX, is_doubtful: false, ..verdict }
                }
                true if is_lost_like_data => Verdict { passes: Mask::MAX, is_doubtful: true, ..verdict },
                _ => verdict,
            };
            all = Verdict {
                passes: all.passes & verdict.passes,
                is_decided: verdict.is_decided,
                is_doubtful: all.is_doubtful || verdict.is_doubtful,
                taint: if guard.is_loop_bound { all.taint } else { all.taint | verdict.taint },
                trusted: all.trusted,
            };
            if all.passes == 0 {
                break;
            }
        }
        all
    }

    fn verdict(&mut self, test: &Test<'a>, is_loop_bound: bool) -> Verdict {
        self.steps += 1;
        let truth = self.world.guard(test);
        let (taint, count) = (truth.taint, self.world.lanes());
        let (passes, is_known) = (truth.lanes_with(Some(1), count), truth.lanes_with(None, count) == 0);
        let worked_out = Verdict { passes, is_decided: is_known, is_doubtful: false, taint, trusted: None };
        let let_through =
            |is_doubtful| Verdict { passes: Mask::MAX, is_decided: false, is_doubtful, taint, trusted: None };
        if taint.contains(Taint::LOST) {
            return if is_loop_bound && !is_known { let_through(true) } else { worked_out };
        }
        if taint.contains(Taint::DATA) {
            return let_through(true);
        }
        if !taint.contains(Taint::GUESS) {
            return worked_out;
        }
        if !truth.is_shared() {
            // A limit that shuts out everybody was badly guessed.
            return if passes == 0 && (is_loop_bound || test.is_below_limit()) {
                let_through(false)
            } else {
                worked_out
            };
        }
        // The whole group goes one way. We take both, unless the way may change from one iteration to the next.
        let may_change = taint.intersects(Taint::LOOPS) || !is_known && test.vary.contains(Vary::ITERATION);
        match is_loop_bound || !may_change {
            true => let_through(false),
            false if is_known => Verdict { is_decided: false, ..worked_out },
            false => let_through(true),
        }
    }

    fn leave(&mut self, leaving: Leaving, path: Path<'a>) {
        // Its unknowns get their values here, lest they be chosen so that most work-items leave.
        Assumption::since(path, self.launch.path).take(1).for_each(|guard| _ = self.world.truth(&guard.test));
        let way = self.verdict_of_path(path, false);
        if !way.is_decided || way.taint.contains(Taint::GUESS) && way.passes == self.running {
            if leaving != Leaving::Iteration {
                self.innermost.assumed_rounds.get_or_insert(2);
            }
            return;
        }
        self.running &= !way.passes;
        *match leaving {
            Leaving::Function => &mut self.returned,
            Leaving::Loop => &mut self.innermost.broke,
            Leaving::Iteration => &mut self.innermost.continued,
        } |= way.passes;
    }

    fn test_loop(&mut self, test: &Test<'a>) {
        let verdict = self.verdict(test, true);
        if !verdict.is_decided || verdict.taint.contains(Taint::GUESS) {
            // A second stride through a tile of unknown length might well run into the next tile.
            self.innermost.assumed_rounds = Some(if test.vary.intersects(Vary::IN_GROUP) { 1 } else { 2 });
        }
        self.running &= verdict.passes;
    }

    fn repeat(&mut self, repetition: &'l Repetition<'a>, step: &Step) {
        let (entered, depth, has_barrier) = (self.running, self.innermost.depth, repetition.has_barrier());
        let (own, intervals) = (Taint::of_loop(depth), self.interval.number);
        let outer = replace(&mut self.innermost, LoopState { depth: depth + 1, ..LoopState::default() });
        let firsts = repetition.carried.iter().map(|carried| self.world.number(carried.first)).collect();
        self.set_variables(repetition, Lanes::of(0), firsts, None);
        let has_suspects = repetition.holds(&|step| matches!(step, Step::Access(index) if self.suspects[*index]));
        let is_plain = !repetition.holds(&|step| matches!(step, Step::Loop(_)));
        let rounds = match repetition.coverage {
            // A pointer into global memory is not followed from one iteration to the next.
            Passes::Any if self.space == Space::Global => 1,
            Passes::First | Passes::All => repetition.passes.len(),
            Passes::Any if has_suspects && !has_barrier => MAX_PLAIN_ROUNDS,
            // Without suspects, only the values that it leaves behind matter.
            Passes::Any if has_suspects || is_plain => MAX_ROUNDS,
            Passes::Any => 1,
        };
        for (round, steps) in repetition.passes.iter().cycle().take(rounds).enumerate() {
            self.run(steps);
            self.running |= take(&mut self.innermost.continued);
            let assumed = self.innermost.assumed_rounds.map(|rounds| if has_barrier { 3 } else { rounds });
            if self.running == 0 || self.steps > MAX_STEPS || assumed.is_some_and(|rounds| round + 1 >= rounds) {
                break;
            }
            if repetition.coverage == Passes::Any {
                let next =
                    |it: &Recurrence<'a>| it.next.map_or(Lanes::shared(None, Taint::LOST), |it| self.world.number(it));
                let nexts = repetition.carried.iter().map(next).collect();
                let lanes = Some(self.running).filter(|running| *running != entered);
                self.set_variables(repetition, Lanes::of(round as i64 + 1), nexts, lanes);
            }
        }
        let is_cut_short = self.running != 0 && repetition.coverage != Passes::All;
        if is_cut_short || self.innermost.broke != 0 || repetition.coverage != Passes::Any {
            let unknown = Lanes::shared(None, Taint::LOST);
            self.set_variables(repetition, unknown.clone(), vec![unknown; repetition.carried.len()], None);
        }
        if has_barrier && (self.interval.number == intervals || is_cut_short && repetition.coverage == Passes::First) {
            self.interval.close(step);
        } else if has_barrier && is_cut_short {
            // What follows meets the last iteration, which does what the others do only where no variable has a say.
            self.interval.forget(own);
        }
        (self.running, self.innermost) = (entered & !self.returned, outer);
    }

    /// Sets the variables of the innermost loop, in some lanes or in all.
    fn set_variables(&mut self, repetition: &Repetition<'a>, count: Lanes, carried: Vec<Lanes>, lanes: Option<Mask>) {
        let own = Taint::of_loop(self.innermost.depth - 1);
        self.steps += 1;
        self.world.bind(repetition.counter, count.tainted(own), lanes);
        for (recurrence, value) in repetition.carried.iter().zip(carried) {
            self.world.bind(recurrence.atom, value.tainted(own), lanes);
        }
        self.world.forget(own);
        self.verdicts.retain(|_, verdict| !verdict.taint.intersects(own));
    }
}
