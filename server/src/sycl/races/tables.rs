//! Finds a table in local memory that is read while it is filled. Where nothing else writes the table, a read
//! must meet the filling, so its index need not be known.

use super::conflicts::Touch;
use super::lanes::Taint;
use super::suspects::may_race;
use crate::sycl::facts::Launch;
use crate::sycl::model::*;

/// A read whose index we do not know.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lookup {
    /// Data decides the index, or the whole group shares it.
    AnySlot,
    /// Each work-item may well read its own slot.
    Lost,
}

impl Lookup {
    pub fn of(access: &Access, index: Taint) -> Option<Self> {
        let is_shared = !access.pointer.offset.vary().intersects(Vary::IN_GROUP | Vary::MASKED);
        match access.kind {
            AccessKind::Read if index.contains(Taint::LOST) => Some(Self::Lost),
            AccessKind::Read if index.contains(Taint::DATA) || is_shared && index.contains(Taint::GUESS) => {
                Some(Self::AnySlot)
            }
            _ => None,
        }
    }
}

/// Of the accesses since the last barrier, a write by another work-item that a lookup has to rely on.
pub(super) fn fill_before<'t>(read: &Touch, open: &'t [Touch], launch: &Launch) -> Option<&'t Touch> {
    let lookup = read.lookup.filter(|_| read.lanes.count_ones() > 1 && launch.is_complete)?;
    let table = launch.accesses[read.access].pointer.block;
    let is_write = |access: &Access| std::ptr::addr_eq(access.pointer.block.0, table.0) && access.kind.writes();
    let fills = || open.iter().filter(|touch| is_write(&launch.accesses[touch.access]));
    let first = fills().next().filter(|first| may_race(launch, first.access, read.access))?;
    let is_plain = |fill: &Touch| {
        launch.accesses[fill.access].kind == AccessKind::Write
            && !fill.is_doubtful
            && fill.sub_group_meetings == read.sub_group_meetings
            && fill.places.windows(2).all(|pair| pair[0].0 != pair[1].0)
    };
    let is_open = |write: &Access| fills().any(|fill| launch.accesses[fill.access].site.key() == write.site.key());
    let has_one_writer = first.lanes.count_ones() == 1 && fills().all(|fill| fill.lanes == first.lanes);
    let is_race = (lookup == Lookup::AnySlot || has_one_writer)
        && fills().all(is_plain)
        && launch.accesses.iter().filter(|it| is_write(it)).all(is_open);
    is_race.then_some(first)
}
