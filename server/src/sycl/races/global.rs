//! Finds a global address that many work-items change.

use crate::sycl::facts::{Launch, LaunchKind};
use crate::sycl::model::*;

pub(super) fn shares_one_address<'a>(launch: &Launch<'a>, access: &Access<'a>) -> bool {
    let block = access.pointer.block.0;
    let is_global = matches!(block.origin, Origin::Usm(_) | Origin::Accessor | Origin::Unknown);
    let differs = access.kind == AccessKind::Update
        || access.kind == AccessKind::Write && (access.stored.surely(Vary::IN_GROUP) || access.stores_ticket);
    if !is_global
        || !access.is_certain
        || access.follows_exit && !access.stores_ticket
        || !differs
        || !Value::Pointer(access.pointer).vary().is_uniform()
        || !matches!(launch.kind, LaunchKind::Range | LaunchKind::NdRange)
    {
        return false;
    }
    let mut sharers = launch.ids.iter().fold(Vary::empty(), |vary, id| vary | id.vary()) & Vary::ITEM;
    for guard in Assumption::since(access.path, launch.path).map(|it| &it.test).filter(|it| !it.vary.is_uniform()) {
        let is_on_ids = !guard.vary.intersects(Vary::UNKNOWN)
            && guard.subject().atoms().all(|it| it.vary.is_uniform() || matches!(it.kind, AtomKind::Id(..)));
        let is_upper_bound =
            !guard.is_equality && (guard.bound > 1 || guard.subject().atoms().any(|it| it.vary.is_uniform()));
        match guard.parts() {
            Some(_) if guard.holds => {}
            // Many come to draw tickets, unless an equality elects one of them.
            _ if !is_on_ids && access.stores_ticket && !(guard.is_equality && guard.holds) => {}
            _ if !is_on_ids => return false,
            _ if !guard.vary.contains(Vary::GROUP) => sharers -= Vary::IN_GROUP,
            _ if is_upper_bound && guard.is_below_limit() => {}
            _ => return false,
        }
    }
    !sharers.is_empty()
        && (access.kind == AccessKind::Update || access.stores_ticket || sharers.intersects(Vary::IN_GROUP))
}
