//! Finds unguarded kernel accesses that leave their block.

use super::facts::Launch;
use super::model::*;

pub enum Overrun {
    BeforeStart,
    PastEnd,
    /// The range is rounded up, so it overruns unless the size happens to divide evenly.
    RoundedUp,
}

pub fn overrun<'a>(launch: &Launch<'a>, access: &Access<'a>, numbers: &Numbers<'a>) -> Option<Overrun> {
    let size = access.pointer.block.0.size?;
    let is_guarded = access.follows_exit
        || Assumption::since(access.path, launch.path)
            .any(|it| !it.is_loop_bound || it.test.vary.intersects(Vary::ITEM));
    (access.is_certain && !is_guarded && launch.global.is_some()).then_some(())?;
    let offset = access.pointer.offset;
    let plain = numbers.numeric(offset);
    if let (true, (Some(least), Some(greatest)), Some(size)) =
        (plain.atoms().all(|it| matches!(it.kind, AtomKind::Id(..))), plain.bounds(), size.value())
    {
        return if least < 0 {
            Some(Overrun::BeforeStart)
        } else {
            (greatest >= size && size > 0).then_some(Overrun::PastEnd)
        };
    }
    let (&[id], &[global]) = (launch.ids, launch.global?) else { return None };
    let start = numbers.divide_exactly(numbers.subtract(offset, numbers.multiply(id, access.width)), access.width)?;
    let count = numbers.divide_exactly(size, access.width)?;
    let Some(shift) = start.value() else {
        // The ids index the last row of a matrix.
        let is_rounded = !start.vary().intersects(Vary::ITEM | Vary::ON_DEVICE)
            && rounds_up(launch, global, numbers.subtract(count, start));
        return is_rounded.then_some(Overrun::RoundedUp);
    };
    match numbers.difference(global, count).value() {
        _ if shift < 0 => Some(Overrun::BeforeStart),
        Some(excess) => (excess.saturating_add(shift) > 0).then_some(Overrun::PastEnd),
        None => rounds_up(launch, global, count).then_some(Overrun::RoundedUp),
    }
}

/// Whether a range hangs on nothing but the count, and exceeds it by less than a work-group for an awkward count.
fn rounds_up<'a>(launch: &Launch<'a>, global: Int<'a>, count: Int<'a>) -> bool {
    const AWKWARD: i64 = 100_003;
    let Some(&[local]) = launch.local else { return false };
    let is_in = |int: Int<'a>, atom: &'a Atom<'a>| int.atoms().any(|it| std::ptr::eq(it, atom));
    let mut assign =
        |atom: &'a Atom<'a>| if is_in(local, atom) { Some(64) } else { is_in(count, atom).then_some(AWKWARD) };
    let is_ruled_out = Assumption::all(launch.path).any(|it| it.test.evaluate(&mut assign) == Some(false));
    let values = [global, count, local].map(|int| int.evaluate(&mut assign));
    matches!(values, [Some(global), Some(count), Some(local)] if !is_ruled_out && global > count && global - count <= local)
}
