//! Chooses the shape of a work-group where the source leaves it open.

use rustc_hash::FxHashMap;

use super::world::allows;
use crate::sema::Same;
use crate::sycl::facts::Launch;
use crate::sycl::model::*;

/// The work-group's size in each dimension. The unknowns in it are `chosen` so that it has about `wanted` work-items.
pub(super) fn group_shape<'a>(
    launch: &Launch<'a>,
    wanted: i64,
    chosen: &mut FxHashMap<Same<'a, Atom<'a>>, i64>,
) -> Option<Vec<i64>> {
    let dimensions = launch.local_ids.len();
    let local = launch.local.filter(|local| local.len() == dimensions);
    // Code that comes from CUDA launches in three dimensions, and often uses only the last.
    let is_used = |at: usize| uses_id(launch, IdKind::Local, at);
    let widest = (0..dimensions).rfind(|at| dimensions == 1 || is_used(*at)).unwrap_or(dimensions.checked_sub(1)?);
    let size_of = |at: usize| {
        let wanted = match local {
            Some([one, other])
                if one.value().is_none() && other.value().is_none() && (one == other || widest == 1 && is_used(0)) =>
            {
                1 << wanted.isqrt().ilog2()
            }
            Some(local)
                if at + 1 < dimensions
                    && is_in_index(launch, at)
                    && let Some(row) = known_size(&local[at + 1..]) =>
            {
                (wanted / row).max(2)
            }
            _ if at != widest => 1,
            _ => wanted,
        };
        let Some(size) = local.map(|local| local[at]) else { return Some(wanted) };
        if let Some(size) = size.value() {
            return Some(size).filter(|size| *size > 0);
        }
        // An unknown is chosen either through those that it is made of, or as a whole.
        let attempt = |(is_whole, value): (bool, i64)| {
            let mut chosen = chosen.clone();
            let mut choose = |atom: &'a Atom<'a>| {
                Some(*chosen.entry(Same(atom)).or_insert(value)).filter(|value| allows(launch, atom, *value))
            };
            let size = match is_whole {
                true => size.terms.iter().try_fold(size.constant, |sum, term| {
                    sum.checked_add(term.atoms().try_fold(term.coefficient, |all, it| all.checked_mul(choose(it)?))?)
                }),
                false => size.evaluate(&mut choose),
            };
            Some((size.filter(|size| *size > 0)?, chosen))
        };
        let values = || (0..14).map(|power| 1 << power).chain(5..12);
        let attempts =
            [false, true].into_iter().flat_map(|it| values().map(move |value| (it, value))).filter_map(attempt);
        let (size, best) = attempts.min_by_key(|(size, _)| size.abs_diff(wanted))?;
        *chosen = best;
        Some(size)
    };
    (0..dimensions).map(size_of).collect()
}

fn known_size(lengths: &[Int]) -> Option<i64> {
    lengths.iter().try_fold(1i64, |size, it| size.checked_mul(it.value()?)).filter(|size| *size > 0)
}

/// Whether the local id of a dimension picks an element of local memory.
fn is_in_index(launch: &Launch, dimension: usize) -> bool {
    let local = launch.accesses.iter().filter(|access| access.pointer.block.0.origin == Origin::Local);
    let mut atoms = local.flat_map(|access| access.pointer.offset.atoms());
    atoms.any(|atom| atom.kind == AtomKind::Id(IdKind::Local, dimension as u8))
}

/// Whether an id shows in an index or in a guard, or in a number that they may be made of.
pub(super) fn uses_id(launch: &Launch, kind: IdKind, dimension: usize) -> bool {
    let has_id = |int: Int, kind| has_atom(int, &|atom| atom.kind == AtomKind::Id(kind, dimension as u8));
    // Next to its group's id, a local id is only a part of the global id.
    let is_in = |int: Int| has_id(int, kind) && !(kind == IdKind::Local && has_id(int, IdKind::Group));
    let is_in_access =
        |access: &Access| is_in(access.pointer.offset) || access.path.is_some_and(|guard| is_in(guard.test.subject()));
    launch.accesses.iter().any(is_in_access)
        || launch.trace.definitions.iter().any(|(_, definition)| match *definition {
            Definition::Choice(test, then, otherwise) => [test.subject(), then, otherwise].into_iter().any(is_in),
            _ => false,
        })
}

fn has_atom(int: Int, is_wanted: &dyn Fn(&Atom) -> bool) -> bool {
    int.atoms().filter(|atom| atom.vary.intersects(Vary::ITEM)).any(|atom| match atom.kind {
        AtomKind::Operation(_, left, right) => has_atom(left, is_wanted) || has_atom(right, is_wanted),
        AtomKind::Carried(first) => has_atom(first, is_wanted),
        AtomKind::All(tests) => tests.iter().any(|test| has_atom(test.subject(), is_wanted)),
        _ => is_wanted(atom),
    })
}
