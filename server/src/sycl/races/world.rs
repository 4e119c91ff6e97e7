//! Gives concrete values to the numbers of one work-group. What the source leaves open is chosen.

use rustc_hash::FxHashMap;

use super::lanes::{Lanes, Mask, Taint, has};
use super::shape::{group_shape, uses_id};
use crate::cpp::ir::BinaryOp;
use crate::sema::Same;
use crate::sycl::facts::Launch;
use crate::sycl::model::*;

const MAX_GROUP_SIZE: i64 = 8192;
/// How deep one unknown may be defined in terms of others.
const MAX_DEPTH: u32 = 48;

/// The sizes that are taken where the source does not give them.
#[derive(Clone, Copy)]
pub(super) struct Device {
    pub group_size: i64,
    pub sub_group_size: i64,
    /// For an unknown that shuts out every work-item when it is large.
    pub small_guess: i64,
    /// For an unknown that a local id must stay below. Without one, it is large.
    pub id_limit: Option<i64>,
}

pub(super) struct World<'l, 'a> {
    launch: &'l Launch<'a>,
    definitions: &'l FxHashMap<Same<'a, Atom<'a>>, Definition<'a>>,
    shape: Vec<i64>,
    pub is_shape_known: bool,
    sub_group_size: i64,
    small_guess: i64,
    id_limit: Option<i64>,
    /// The linear id of each lane's work-item.
    items: Vec<i64>,
    /// Loop variables, and the unknowns that were given a value.
    bound: FxHashMap<Same<'a, Atom<'a>>, Lanes>,
    guessed: Vec<&'a Atom<'a>>,
    computed: FxHashMap<Same<'a, Atom<'a>>, Lanes>,
    depth: u32,
}

impl<'l, 'a> World<'l, 'a> {
    pub fn new(
        launch: &'l Launch<'a>,
        definitions: &'l FxHashMap<Same<'a, Atom<'a>>, Definition<'a>>,
        device: Device,
    ) -> Option<Self> {
        let mut chosen = FxHashMap::default();
        let shape = group_shape(launch, device.group_size, &mut chosen)?;
        let size = shape.iter().try_fold(1i64, |size, it| size.checked_mul(*it)).filter(|size| *size > 1)?;
        // A kernel that tells its sub-groups apart expects several.
        let widest_sub_group = if uses_id(launch, IdKind::SubGroup, 0) { (size / 2).max(32) } else { i64::MAX };
        (size <= MAX_GROUP_SIZE).then(|| Self {
            launch,
            definitions,
            shape,
            is_shape_known: launch.local.is_some() && chosen.is_empty(),
            sub_group_size: device.sub_group_size.min(widest_sub_group),
            small_guess: device.small_guess,
            id_limit: device.id_limit,
            items: sample(size),
            bound: chosen.into_iter().map(|(atom, value)| (atom, Lanes::of(value))).collect(),
            guessed: Vec::new(),
            computed: FxHashMap::default(),
            depth: 0,
        })
    }

    /// An unknown that a local id is divided by is most often the size of a sub-group.
    pub fn guess_divisors(&mut self, index: Int<'a>) {
        for atom in index.atoms() {
            if let AtomKind::Operation(BinaryOp::Divide | BinaryOp::Remainder, id, divisor) = atom.kind
                && id.vary().contains(Vary::LANE)
                && let Some(divisor) = divisor.lone().filter(|it| matches!(it.kind, AtomKind::Named(_)))
            {
                self.suggest(divisor, self.sub_group_size);
            }
        }
    }

    /// In `if (id < count)`, a large count may carry one part of an array into the next.
    pub fn guess_limits(&mut self, path: Path<'a>) {
        let Some(limit) = self.id_limit else { return };
        let tests = Assumption::since(path, self.launch.path).map(|guard| &guard.test);
        for test in tests.filter(|test| test.is_below_limit() && !test.vary.contains(Vary::GROUP)) {
            let mut unknowns =
                test.subject().terms.iter().filter_map(|term| term.lone()).filter(|atom| {
                    atom.vary.is_uniform() && matches!(atom.kind, AtomKind::Opaque | AtomKind::Named(_))
                });
            if let (Some(count), None) = (unknowns.next(), unknowns.next())
                && matches!(self.definitions.get(&Same(count)), None | Some(Definition::Loaded))
            {
                self.suggest(count, limit);
            }
        }
    }

    fn suggest(&mut self, atom: &'a Atom<'a>, value: i64) {
        if allows(self.launch, atom, value) {
            self.bound.entry(Same(atom)).or_insert(Lanes::shared(Some(value), Taint::GUESS));
        }
    }

    pub fn lanes(&self) -> usize {
        self.items.len()
    }

    pub fn sub_group_of(&self, lane: usize) -> i64 {
        self.items[lane] / self.sub_group_size
    }

    /// Sets a loop variable in some lanes, or in all.
    pub fn bind(&mut self, atom: &'a Atom<'a>, value: Lanes, lanes: Option<Mask>) {
        let value = match lanes.zip(self.bound.get(&Same(atom))) {
            Some((lanes, old)) => {
                let pick = |lane| if has(lanes, lane) { value.get(lane) } else { old.get(lane) };
                Lanes::each(self.lanes(), pick, value.taint | old.taint)
            }
            None => value,
        };
        self.bound.insert(Same(atom), value);
    }

    pub fn forget(&mut self, taint: Taint) {
        self.computed.retain(|_, value| !value.taint.intersects(taint));
    }

    pub fn number(&mut self, int: Int<'a>) -> Lanes {
        let mut sum = Lanes::of(int.constant);
        for term in int.terms {
            let mut factors = term.atoms();
            let mut product = factors.next().map_or(Lanes::of(1), |first| self.atom(first));
            for atom in factors {
                product = multiply(&product, &self.atom(atom));
            }
            sum = sum.combine(&product, |sum, product| sum?.checked_add(product?.checked_mul(term.coefficient)?));
        }
        sum
    }

    /// Like `number`, but a term that was lost counts as data.
    pub fn number_or_data(&mut self, int: Int<'a>) -> Lanes {
        int.terms.iter().fold(Lanes::of(int.constant), |sum, term| {
            let value = self.number(Int { constant: 0, terms: std::slice::from_ref(term) });
            match value.taint.contains(Taint::LOST) {
                true => sum.tainted(Taint::DATA),
                false => sum.combine(&value, |sum, value| sum?.checked_add(value?)),
            }
        })
    }

    /// 1 where a test holds, and 0 where it does not.
    pub fn truth(&mut self, test: &Test<'a>) -> Lanes {
        self.number(test.subject()).combine(&Lanes::of(0), |subject, _| Some(test.accepts(subject?).into()))
    }

    /// Like `truth`, but an unknown that is met here first is made small, if only that lets a work-item pass.
    pub fn guard(&mut self, test: &Test<'a>) -> Lanes {
        let earlier = self.guessed.len();
        let truth = self.truth(test);
        if truth.is_shared() || truth.lanes_with(Some(1), self.lanes()) != 0 {
            return truth;
        }
        for index in earlier..self.guessed.len().min(earlier + 4) {
            let atom = self.guessed[index];
            let Some(large) =
                self.bound.get(&Same(atom)).cloned().filter(|_| allows(self.launch, atom, self.small_guess))
            else {
                continue;
            };
            self.bind(atom, Lanes::shared(Some(self.small_guess), Taint::GUESS), None);
            self.forget(Taint::GUESS);
            let truth = self.truth(test);
            if truth.lanes_with(Some(1), self.lanes()) != 0 {
                return truth;
            }
            self.bind(atom, large, None);
            self.forget(Taint::GUESS);
        }
        truth
    }

    fn atom(&mut self, atom: &'a Atom<'a>) -> Lanes {
        if let AtomKind::SizeOf(_, Some(bytes)) = atom.kind {
            return Lanes::of(bytes);
        }
        if let Some(value) = self.bound.get(&Same(atom)).or_else(|| self.computed.get(&Same(atom))) {
            return value.clone();
        }
        if self.depth >= MAX_DEPTH {
            return Lanes::shared(None, Taint::LOST);
        }
        self.depth += 1;
        let value = self.compute(atom);
        self.depth -= 1;
        self.computed.insert(Same(atom), value.clone());
        value
    }

    fn is_from_host(&self, atom: &Atom<'a>) -> bool {
        self.launch.local_ids.iter().find_map(|id| id.lone()).is_some_and(|id| atom.is_older_than(id))
    }

    fn compute(&mut self, atom: &'a Atom<'a>) -> Lanes {
        let is_from_host = self.is_from_host(atom);
        let is_shared = is_from_host || !atom.vary.intersects(Vary::IN_GROUP | Vary::MASKED);
        match (atom.kind, self.definitions.get(&Same(atom)).copied()) {
            (_, Some(Definition::Equal(int))) => self.number(int),
            (_, Some(Definition::Choice(test, then, otherwise))) => self.choice(&test, then, otherwise),
            (_, Some(Definition::Loaded)) if is_shared => self.guess(atom, Taint::GUESS),
            (AtomKind::Id(kind, dimension), _) => self.id(kind, dimension.into()),
            (AtomKind::Operation(op, left, right), _) => {
                // A large count would shift every bit out.
                if let (BinaryOp::ShiftLeft, Some(1), Some(count)) = (op, left.value(), right.lone())
                    && self.is_from_host(count)
                    && count.kind == AtomKind::Opaque
                {
                    let size: i64 = self.shape.iter().product();
                    self.suggest(count, i64::from(size.ilog2()) + self.small_guess % 3);
                }
                self.number(left).combine(&self.number(right), |left, right| op.apply(left?, right?))
            }
            (AtomKind::All(tests), _) => tests.iter().fold(Lanes::of(1), |all, test| multiply(&all, &self.truth(test))),
            // Far apart, any values will do for the layout of a class.
            (AtomKind::SizeOf(..) | AtomKind::FieldOffset(_), _) => self.guess(atom, Taint::empty()),
            (_, None) if is_from_host || is_shared && !atom.vary.contains(Vary::ON_DEVICE) => {
                self.guess(atom, Taint::GUESS)
            }
            _ if is_shared => Lanes::shared(None, Taint::GUESS),
            (_, None) if atom.vary.contains(Vary::MASKED) => Lanes::shared(None, Taint::LOST),
            (_, Some(Definition::Unknown)) => Lanes::shared(None, Taint::LOST),
            _ => Lanes::shared(Some(0), Taint::DATA),
        }
    }

    fn choice(&mut self, test: &Test<'a>, then: Int<'a>, otherwise: Int<'a>) -> Lanes {
        let truth = self.truth(test);
        if truth.is_shared() {
            let picked = truth.get(0).map(|holds| self.number(if holds == 1 { then } else { otherwise }));
            return picked.unwrap_or(Lanes::shared(None, Taint::empty())).tainted(truth.taint);
        }
        let (then, otherwise) = (self.number(then), self.number(otherwise));
        let pick = |lane| if truth.get(lane)? == 1 { then.get(lane) } else { otherwise.get(lane) };
        Lanes::each(self.lanes(), pick, truth.taint | then.taint | otherwise.taint)
    }

    /// The first work-group is the one that is replayed.
    fn id(&self, kind: IdKind, dimension: usize) -> Lanes {
        let each =
            |id: &dyn Fn(i64) -> i64| Lanes::each(self.lanes(), |lane| Some(id(self.items[lane])), Taint::empty());
        let (size, width) = (self.shape.get(dimension).copied().unwrap_or(1), self.sub_group_size);
        match kind {
            IdKind::Local | IdKind::Global => {
                let inner: i64 = self.shape.iter().skip(dimension + 1).product();
                each(&|item| item / inner % size)
            }
            IdKind::Group => Lanes::of(0),
            IdKind::SubGroup => each(&|item| item / width),
            IdKind::Lane => each(&|item| item % width),
            IdKind::LocalRange => Lanes::of(size),
            IdKind::SubGroupRange if dimension == 0 => Lanes::of(width),
            IdKind::SubGroupRange => Lanes::of((self.shape.iter().product::<i64>() + width - 1) / width),
        }
    }

    /// A value so large, and so unlike the others, that two indices meet only if they would for most values.
    fn guess(&mut self, atom: &'a Atom<'a>, taint: Taint) -> Lanes {
        let turn = self.guessed.len() as i64 + 2;
        let large = match atom.kind {
            AtomKind::SizeOf(..) => 1009 + 2 * turn * turn,
            _ => (turn * turn + 7) << 16,
        };
        let limits = tests_of(self.launch, atom).flat_map(|test| [test.bound, test.bound.saturating_sub(1)]);
        let value = [large].into_iter().chain(atom.greatest).chain(limits).find(|it| allows(self.launch, atom, *it));
        self.guessed.push(atom);
        self.bind(atom, Lanes::shared(value, taint), None);
        Lanes::shared(value, taint)
    }
}

/// A factor of zero settles a product, whatever the other is.
fn multiply(one: &Lanes, other: &Lanes) -> Lanes {
    match [one, other].into_iter().find(|it| it.is_shared() && it.get(0) == Some(0) && it.taint.is_empty()) {
        Some(zero) => zero.clone(),
        None => one.combine(other, |one, other| match (one, other) {
            (Some(0), _) | (_, Some(0)) => Some(0),
            _ => one?.checked_mul(other?),
        }),
    }
}

/// What the host knows of one unknown at the launch.
fn tests_of<'a>(launch: &Launch<'a>, atom: &'a Atom<'a>) -> impl Iterator<Item = &'a Test<'a>> + use<'a> {
    let tests = Assumption::all(launch.path).map(|assumption| &assumption.test);
    tests.filter(move |test| test.subject().lone().map(Same) == Some(Same(atom)))
}

pub(super) fn allows<'a>(launch: &Launch<'a>, atom: &'a Atom<'a>, value: i64) -> bool {
    atom.least.is_none_or(|least| least <= value)
        && atom.greatest.is_none_or(|greatest| value <= greatest)
        && tests_of(launch, atom).all(|test| test.accepts(value))
}

/// Of a group too large for a mask, the work-items at and around the powers of two, counted from both ends.
fn sample(size: i64) -> Vec<i64> {
    let is_notable = |id: i64| id.count_ones() <= 2 || (id + 1).count_ones() == 1;
    let items = (0..size).filter(|&id| size <= Mask::BITS.into() || is_notable(id) || is_notable(size - 1 - id));
    items.take(Mask::BITS as usize).collect()
}
