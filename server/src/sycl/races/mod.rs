//! Finds work-items that race. A race between two accesses is reported if, in a replay, two work-items touch one
//! address between the same two barriers. That is no proof: sizes and data that the source leaves open are guessed,
//! so the race must show with several guesses.

mod conflicts;
mod global;
mod lanes;
mod replay;
mod shape;
mod suspects;
mod tables;
mod world;

use rustc_hash::{FxHashMap, FxHashSet};

use super::facts::Launch;
use super::model::*;
use crate::sema::Same;
use conflicts::Conflict;
use suspects::Space;
use world::{Device, World};

/// Code is often written for one size that it does not state, so a race must show on each of these.
const DEVICES: [Device; 3] = [
    Device { group_size: 128, sub_group_size: 32, small_guess: 8, id_limit: None },
    Device { group_size: 64, sub_group_size: 16, small_guess: 3, id_limit: Some(16) },
    Device { group_size: 256, sub_group_size: 64, small_guess: 1, id_limit: None },
];

/// A guessed group that is too large for its kernel is halved, down to this size.
const MIN_GROUP_SIZE: i64 = 8;

pub enum Race<'l, 'a> {
    /// Many work-items update, or store different values to, one address.
    OneAddress(&'l Access<'a>),
    Unordered {
        hazard: Hazard,
        earlier: &'l Access<'a>,
        later: &'l Access<'a>,
    },
}

/// In the order in which they are preferred, where one missing barrier causes several.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hazard {
    ReadAfterWrite,
    WriteAfterRead,
    WriteAfterWrite,
}

pub fn races<'l, 'a>(launch: &'l Launch<'a>) -> Vec<Race<'l, 'a>> {
    let shared = launch.accesses.iter().filter(|access| global::shares_one_address(launch, access));
    let mut races: Vec<Race> = shared.map(Race::OneAddress).collect();
    let hazard = |conflict: &Conflict| {
        let (earlier, later) = (launch.accesses[conflict.earlier].kind, launch.accesses[conflict.later].kind);
        match (earlier.reads() && !earlier.is_atomic(), later.reads() && !later.is_atomic()) {
            (_, true) if earlier.writes() => Hazard::ReadAfterWrite,
            (true, _) => Hazard::WriteAfterRead,
            _ => Hazard::WriteAfterWrite,
        }
    };
    let mut conflicts = [Space::Local, Space::Global].map(|space| witnessed(launch, space)).concat();
    conflicts.sort_by_key(hazard);
    let (mut intervals, mut sites) = (FxHashSet::default(), FxHashSet::default());
    for conflict in &conflicts {
        let (earlier, later) = (&launch.accesses[conflict.earlier], &launch.accesses[conflict.later]);
        let keys = [earlier.site.key(), later.site.key()];
        let is_new_pair = sites.insert((keys[0].min(keys[1]), keys[0].max(keys[1])));
        if intervals.insert((later.pointer.block, conflict.barrier)) && is_new_pair {
            races.push(
                match later.kind == AccessKind::Update && keys[0] == keys[1] && later.pointer.offset.vary().is_uniform()
                {
                    true => Race::OneAddress(later),
                    false => Race::Unordered { hazard: hazard(conflict), earlier, later },
                },
            );
        }
    }
    races
}

/// The conflicts in one kind of memory that every device shows.
fn witnessed(launch: &Launch, space: Space) -> Vec<Conflict> {
    let suspects = suspects::suspects(launch, space);
    if !suspects.contains(&true) {
        return Vec::new();
    }
    let definitions: FxHashMap<_, _> = launch.trace.definitions.iter().map(|&(atom, it)| (Same(atom), it)).collect();
    let mut replays = DEVICES.into_iter().filter_map(|mut device| {
        loop {
            let outcome = replay::outcome(launch, space, &suspects, World::new(launch, &definitions, device)?);
            if outcome.conflicts.is_empty() || !outcome.is_group_too_large || device.group_size <= MIN_GROUP_SIZE {
                return Some(outcome.conflicts);
            }
            device.group_size /= 2;
        }
    });
    let mut conflicts = replays.next().unwrap_or_default();
    while !conflicts.is_empty()
        && let Some(again) = replays.next()
    {
        conflicts.retain(|conflict| again.iter().any(|other| other.accesses() == conflict.accesses()));
    }
    conflicts
}
