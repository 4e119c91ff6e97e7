//! Finds work-items that race. A race in local memory is reported only with a witness: two concrete
//! work-items that pass every guard and touch one address between the same two barriers.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::facts::{Launch, LaunchKind};
use super::model::*;

/// Work-items tried, taken from both ends of the group.
const SAMPLE: i64 = 64;
/// Accesses to one block between two barriers that are compared.
const MAX_ACCESSES: usize = 48;
/// The value tried for an unknown bound, which lets every work-item past `id < n`.
const LARGE: i64 = 1 << 20;

pub enum Race<'l, 'a> {
    /// Many work-items update, or store different values to, one global address.
    OneAddress(&'l Access<'a>),
    ReadAfterWrite {
        read: &'l Access<'a>,
        write: &'l Access<'a>,
    },
    WriteAfterRead {
        write: &'l Access<'a>,
        read: &'l Access<'a>,
    },
}

pub fn races<'l, 'a>(launch: &'l Launch<'a>) -> Vec<Race<'l, 'a>> {
    let plain = || launch.accesses.iter().filter(|it| !it.kind.is_atomic() && it.is_certain && !it.follows_exit);
    let mut races: Vec<Race> =
        plain().filter(|access| shares_one_address(launch, access)).map(Race::OneAddress).collect();
    let mut intervals: FxHashMap<_, Vec<Footprint>> = FxHashMap::default();
    let mut order = Vec::new();
    for access in plain().filter(|access| access.pointer.block.0.origin == Origin::Local) {
        let key = (access.pointer.block, access.interval);
        let accesses = intervals.entry(key).or_default();
        order.extend(accesses.is_empty().then_some(key));
        accesses.extend((accesses.len() < MAX_ACCESSES).then(|| Footprint { access, touched: OnceCell::new() }));
    }
    let mut reported = FxHashSet::default();
    for accesses in order.iter().map(|key| &intervals[key]) {
        let pairs = || {
            accesses
                .iter()
                .enumerate()
                .flat_map(|(index, later)| accesses[..index].iter().map(move |earlier| (earlier, later)))
        };
        let unseen_write = pairs().find(|(write, read)| {
            write.access.kind.writes() && read.access.kind.reads() && write.meets(read, launch, true)
        });
        let early_write = || {
            pairs().find(|(read, write)| {
                write.access.kind.writes() && read.access.kind.reads() && write.meets(read, launch, false)
            })
        };
        let race = match unseen_write {
            Some((write, read)) => Some((write.access, read.access, true)),
            None => early_write().map(|(read, write)| (write.access, read.access, false)),
        };
        if let Some((write, read, is_read_later)) =
            race.filter(|(write, read, _)| reported.insert((write.site.key(), read.site.key())))
        {
            races.push(if is_read_later {
                Race::ReadAfterWrite { read, write }
            } else {
                Race::WriteAfterRead { write, read }
            });
        }
    }
    races
}

fn shares_one_address<'a>(launch: &Launch<'a>, access: &Access<'a>) -> bool {
    let block = access.pointer.block.0;
    let is_global = matches!(block.origin, Origin::Usm(_) | Origin::Accessor | Origin::Unknown);
    let differs =
        access.kind == AccessKind::Update || access.kind == AccessKind::Write && access.stored.surely(Vary::IN_GROUP);
    if !is_global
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
            _ if !is_on_ids => return false,
            _ if !guard.vary.contains(Vary::GROUP) => sharers -= Vary::IN_GROUP,
            _ if is_upper_bound && is_below_limit(guard) => {}
            _ => return false,
        }
    }
    !sharers.is_empty() && (access.kind == AccessKind::Update || sharers.intersects(Vary::IN_GROUP))
}

/// `id < n`, which many work-items pass, as against `id >= n - 1`.
fn is_below_limit(guard: &Test) -> bool {
    guard
        .subject()
        .terms
        .iter()
        .find(|term| !term.vary().is_uniform())
        .is_some_and(|id| (id.coefficient > 0) != guard.holds)
}

struct Footprint<'l, 'a> {
    access: &'l Access<'a>,
    /// Each (loop count, offset, work-item) that gets past the guards, sorted.
    touched: OnceCell<Vec<(i64, i64, i64)>>,
}

impl<'a> Footprint<'_, 'a> {
    fn meets(&self, read: &Self, launch: &Launch<'a>, is_read_later: bool) -> bool {
        let (write, reading) = (self.access, read.access);
        let is_own_slot =
            write.pointer.offset == reading.pointer.offset && write.pointer.offset.vary().intersects(Vary::IN_GROUP);
        let excludes = |guard: &Assumption<'a>| {
            !guard.test.vary.intersects(Vary::IN_GROUP) && guard.test.decide(reading.path) == Some(false)
        };
        if is_own_slot || write.width != reading.width || Assumption::since(write.path, launch.path).any(excludes) {
            return false;
        }
        let written = self.touched(launch);
        read.touched(launch).iter().take_while(|_| !written.is_empty()).any(|&(count, offset, reader)| {
            let first = written.partition_point(|it| (it.0, it.1) < (count, offset));
            let mut writers = written[first..].iter().take_while(|it| (it.0, it.1) == (count, offset)).map(|it| it.2);
            // Work-items that all store one value may read it back at once.
            let has_own_copy =
                is_read_later && !write.stored.surely(Vary::IN_GROUP) && writers.clone().any(|writer| writer == reader);
            !has_own_copy && writers.any(|writer| writer != reader)
        })
    }

    fn touched(&self, launch: &Launch<'a>) -> &[(i64, i64, i64)] {
        self.touched.get_or_init(|| {
            let sizes = group_shape(launch).unwrap_or_default();
            let items = sizes
                .iter()
                .try_fold(1i64, |items, size| items.checked_mul(*size))
                .filter(|_| !sizes.is_empty())
                .unwrap_or(0);
            let sample = (0..items.min(SAMPLE / 2)).chain((items - SAMPLE / 2).max(SAMPLE / 2)..items);
            let tries = (0..2).flat_map(|count| sample.clone().map(move |item| (count, item)));
            let mut touched: Vec<_> = tries
                .filter_map(|(count, item)| Some((count, self.offset(launch, &sizes, count, item)?, item)))
                .collect();
            touched.sort_unstable();
            touched
        })
    }

    /// The offset that a work-item touches when every loop has run `count` times, if it gets there.
    fn offset(&self, launch: &Launch<'a>, sizes: &[i64], count: i64, item: i64) -> Option<i64> {
        let exact = |atom: &'a Atom<'a>| match atom.kind {
            AtomKind::Id(IdKind::Local, dimension) => {
                let (size, inner) = sizes.get(dimension.into()..)?.split_first()?;
                Some(item / inner.iter().product::<i64>() % size)
            }
            AtomKind::Id(IdKind::Group, _) => Some(0),
            AtomKind::Id(IdKind::LocalRange, dimension) => sizes.get(usize::from(dimension)).copied(),
            AtomKind::Counter | AtomKind::Carried(_) => Some(count),
            AtomKind::SizeOf(..) => Some(4),
            _ => launch
                .local?
                .iter()
                .position(|size| size.lone().is_some_and(|it| std::ptr::eq(it, atom)))
                .and_then(|at| sizes.get(at).copied()),
        };
        let offset = self.access.pointer.offset.evaluate(&mut |atom| exact(atom))?;
        let passes = |guard: &Assumption<'a>| match guard.test.evaluate(&mut |atom| exact(atom)) {
            Some(holds) => holds,
            None if !guard.test.vary.intersects(Vary::IN_GROUP | Vary::MASKED) => {
                guard.is_loop_bound || !guard.test.vary.contains(Vary::ITERATION)
            }
            None => {
                guard.test.evaluate(&mut |atom| {
                    exact(atom).or((!atom.vary.intersects(Vary::IN_GROUP | Vary::MASKED)).then_some(LARGE))
                }) == Some(true)
            }
        };
        Assumption::since(self.access.path, launch.path).all(passes).then_some(offset)
    }
}

/// The work-group's size in each dimension. Where the launch leaves it open, one is chosen.
fn group_shape(launch: &Launch) -> Option<Vec<i64>> {
    let dimensions = launch.local_ids.len();
    // Code that comes from CUDA launches in three dimensions, and often uses only the last.
    let chosen = |at: usize| {
        if dimensions == 2 {
            8
        } else if at + 1 == dimensions {
            64
        } else {
            1
        }
    };
    match launch.local.filter(|local| local.len() == dimensions) {
        Some(local) => local
            .iter()
            .enumerate()
            .map(|(at, size)| size.value().or(size.lone().map(|_| chosen(at))).filter(|size| *size > 0))
            .collect(),
        // An outer dimension of unknown size is often 1.
        None => Some((0..dimensions).map(|at| if at + 1 == dimensions { 64 } else { 1 }).collect()),
    }
}
