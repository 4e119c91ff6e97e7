//! Integers as polynomials over unknowns. `sizeof` stays a factor, which keeps bytes and elements apart.

use std::cell::{Cell, RefCell};

use bumpalo::Bump;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Test;
use crate::cpp::Symbol;
use crate::cpp::ir::BinaryOp;
use crate::sema::{Same, Ty};

const MAX_TERMS: usize = 10;
const MAX_DEGREE: usize = 4;
/// How deep one unknown may be defined in terms of others.
const MAX_HEIGHT: u8 = 6;

bitflags::bitflags! {
    /// What a value is known to change with.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Vary: u8 {
        const GROUP = 1;
        /// Between the sub-groups of one work-group.
        const SUB_GROUP = 1 << 1;
        /// Between the work-items of one sub-group.
        const LANE = 1 << 2;
        /// It may vary in ways that the other bits do not show.
        const UNSURE = 1 << 3;
        /// It may vary less than the other bits show.
        const MASKED = 1 << 4;
        const ITERATION = 1 << 5;
        /// Computed in the kernel, where the host cannot know it.
        const ON_DEVICE = 1 << 6;

        const IN_GROUP = Self::SUB_GROUP.bits() | Self::LANE.bits();
        /// Code that we do not see may have set it, so two readings cannot be matched up.
        const FORGOTTEN = 1 << 7;

        /// A test with any of these proves nothing about the host's paths.
        const UNPROVEN = Self::ITERATION.bits() | Self::MASKED.bits() | Self::FORGOTTEN.bits();
        const ITEM = Self::GROUP.bits() | Self::IN_GROUP.bits();
        const UNKNOWN = Self::UNSURE.bits() | Self::MASKED.bits();
    }
}

impl Vary {
    pub fn surely(self, levels: Self) -> bool {
        self.intersects(levels) && !self.contains(Self::MASKED)
    }

    pub fn is_uniform(self) -> bool {
        !self.intersects(Self::ITEM | Self::UNKNOWN)
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Int<'a> {
    pub constant: i64,
    pub terms: &'a [Term<'a>],
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Term<'a> {
    pub coefficient: i64,
    /// In the order of their numbers, the unused places last.
    factors: [Option<Same<'a, Atom<'a>>>; MAX_DEGREE],
}

pub struct Atom<'a> {
    number: u32,
    height: u8,
    pub kind: AtomKind<'a>,
    pub vary: Vary,
    pub least: Option<i64>,
    pub greatest: Option<i64>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum AtomKind<'a> {
    Opaque,
    /// A template parameter, or a constant from a header that is not in view.
    Named(Symbol),
    /// The address of the block with this number.
    Address(u32),
    /// Where a field lies in its class.
    FieldOffset(Symbol),
    /// What a loop changes in a way that we do not follow, with its first value.
    Carried(Int<'a>),
    /// How many times a loop has run.
    Counter,
    /// The type, and its size where that is known.
    SizeOf(Ty<'a>, Option<i64>),
    Id(IdKind, u8),
    Operation(BinaryOp, Int<'a>, Int<'a>),
    /// 1 when every test holds, else 0.
    All(&'a [Test<'a>]),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum IdKind {
    Global,
    Local,
    Group,
    SubGroup,
    Lane,
    /// The size of a work-group that the launch does not show.
    LocalRange,
    /// The size of a sub-group in dimension 0, and their number in dimension 1.
    SubGroupRange,
}

impl Atom<'_> {
    pub fn is_older_than(&self, other: &Self) -> bool {
        self.number < other.number
    }
}

impl<'a> Term<'a> {
    pub fn atoms(&self) -> impl Iterator<Item = &'a Atom<'a>> + use<'a> {
        self.factors.into_iter().flatten().map(|atom| atom.0)
    }

    pub fn vary(&self) -> Vary {
        self.atoms().fold(Vary::empty(), |vary, atom| vary | atom.vary)
    }

    /// Its one unknown, if it has only one.
    pub fn lone(&self) -> Option<&'a Atom<'a>> {
        self.factors[0].filter(|_| self.factors[1].is_none()).map(|atom| atom.0)
    }

    fn order(&self) -> [u32; MAX_DEGREE] {
        self.factors.map(|atom| atom.map_or(0, |atom| atom.0.number))
    }

    fn of(coefficient: i64, atoms: impl Iterator<Item = &'a Atom<'a>>) -> Option<Self> {
        let mut atoms: SmallVec<[&Atom; 8]> = atoms.collect();
        atoms.sort_unstable_by_key(|atom| atom.number);
        (atoms.len() <= MAX_DEGREE)
            .then(|| Self { coefficient, factors: std::array::from_fn(|at| atoms.get(at).copied().map(Same)) })
    }

    pub(super) fn bounds_of_sum(constant: i64, terms: &[Self]) -> (Option<i64>, Option<i64>) {
        let add = |sum: Option<i64>, next: Option<i64>| sum?.checked_add(next?);
        terms
            .iter()
            .map(Term::bounds)
            .fold((Some(constant), Some(constant)), |sum, next| (add(sum.0, next.0), add(sum.1, next.1)))
    }

    fn bounds(&self) -> (Option<i64>, Option<i64>) {
        let product = |bound: fn(&Atom) -> Option<i64>| {
            self.atoms().try_fold(self.coefficient, |so_far, it| so_far.checked_mul(bound(it)?))
        };
        if self.lone().is_none() && self.atoms().any(|atom| atom.least.is_none_or(|least| least < 0)) {
            return (None, None);
        }
        let (low, high) = (product(|atom| atom.least), product(|atom| atom.greatest));
        if self.coefficient > 0 { (low, high) } else { (high, low) }
    }
}

impl<'a> Int<'a> {
    pub const ZERO: Self = Self::of(0);
    pub const ONE: Self = Self::of(1);

    pub const fn of(constant: i64) -> Self {
        Self { constant, terms: &[] }
    }

    /// Its value, if it has no unknown but `sizeof`s of known types.
    pub fn value(self) -> Option<i64> {
        self.evaluate(&mut |_| None)
    }

    pub fn atoms(self) -> impl Iterator<Item = &'a Atom<'a>> {
        self.terms.iter().flat_map(Term::atoms)
    }

    pub fn lone(self) -> Option<&'a Atom<'a>> {
        if let ([term @ Term { coefficient: 1, .. }], 0) = (self.terms, self.constant) { term.lone() } else { None }
    }

    /// `blocks * size`, for a size that a sub-group can have.
    pub fn is_in_whole_blocks(self) -> bool {
        matches!(self.terms, [term] if term.coefficient % 8 == 0 && self.constant % 8 == 0)
    }

    pub fn vary(self) -> Vary {
        let vary = self.terms.iter().fold(Vary::empty(), |vary, term| vary | term.vary());
        let has_sign =
            |sign: i64| self.terms.iter().any(|it| it.coefficient.signum() == sign && it.vary().contains(Vary::LANE));
        // `id - lane` is the same across a sub-group.
        if vary.contains(Vary::LANE) && has_sign(-1) && has_sign(1) { vary | Vary::UNKNOWN } else { vary }
    }

    pub fn bounds(self) -> (Option<i64>, Option<i64>) {
        Term::bounds_of_sum(self.constant, self.terms)
    }

    /// Its value when each basic unknown has the value that `assign` gives. For a carried one it gives the iteration.
    pub fn evaluate(self, assign: &mut dyn FnMut(&'a Atom<'a>) -> Option<i64>) -> Option<i64> {
        let mut sum = self.constant;
        for term in self.terms {
            let mut product = term.coefficient;
            for atom in term.atoms() {
                product = product.checked_mul(match atom.kind {
                    AtomKind::SizeOf(_, Some(bytes)) => bytes,
                    AtomKind::Operation(op, left, right) => {
                        op.apply(left.evaluate(assign)?, right.evaluate(assign)?)?
                    }
                    AtomKind::All(tests) => {
                        tests.iter().try_fold(true, |all, test| Some(all && test.evaluate(assign)?))?.into()
                    }
                    AtomKind::Carried(first) if let Some(0) = assign(atom) => first.evaluate(assign)?,
                    AtomKind::Carried(_) => return None,
                    _ => assign(atom)?,
                })?;
            }
            sum = sum.checked_add(product)?;
        }
        Some(sum)
    }

    /// The `sizeof` that every term has as a factor.
    pub fn unit(self) -> Option<&'a Atom<'a>> {
        let mut sizes = self.terms.first()?.atoms().filter(|atom| matches!(atom.kind, AtomKind::SizeOf(..)));
        sizes.find(|&size| self.constant == 0 && self.terms.iter().all(|term| term.factors.contains(&Some(Same(size)))))
    }

    pub fn mentions_sizeof(self) -> bool {
        self.atoms().any(|atom| match atom.kind {
            AtomKind::Operation(_, left, right) => left.mentions_sizeof() || right.mentions_sizeof(),
            kind => matches!(kind, AtomKind::SizeOf(..)),
        })
    }
}

/// Makes numbers. One operation on the same operands always gives the same unknown.
pub struct Numbers<'a> {
    pub(super) arena: &'a Bump,
    derived: RefCell<FxHashMap<AtomKind<'a>, Int<'a>>>,
    sizes: RefCell<FxHashMap<Ty<'a>, Int<'a>>>,
    count: Cell<u32>,
}

impl<'a> Numbers<'a> {
    pub fn new(arena: &'a Bump) -> Self {
        Self { arena, derived: RefCell::default(), sizes: RefCell::default(), count: Cell::new(0) }
    }

    pub fn fresh(&self, vary: Vary) -> Int<'a> {
        self.atom(AtomKind::Opaque, vary, (None, None))
    }

    pub fn atom(&self, kind: AtomKind<'a>, vary: Vary, (least, greatest): (Option<i64>, Option<i64>)) -> Int<'a> {
        let height_of = |int: Int| int.atoms().map(|atom| atom.height + 1).max().unwrap_or(0);
        let height = match kind {
            AtomKind::Operation(_, left, right) => height_of(left).max(height_of(right)),
            AtomKind::Carried(first) => height_of(first),
            AtomKind::All(tests) => tests.iter().map(|test| height_of(test.subject())).max().unwrap_or(0),
            _ => 0,
        };
        let (kind, height) = if height > MAX_HEIGHT { (AtomKind::Opaque, 0) } else { (kind, height) };
        self.count.set(self.count.get() + 1);
        let atom = self.arena.alloc(Atom { number: self.count.get(), height, kind, vary, least, greatest });
        self.of_atom(atom)
    }

    pub fn of_atom(&self, atom: &'a Atom<'a>) -> Int<'a> {
        let term = Term { coefficient: 1, factors: [Some(Same(atom)), None, None, None] };
        Int { constant: 0, terms: std::slice::from_ref(self.arena.alloc(term)) }
    }

    pub fn derived(&self, kind: AtomKind<'a>, vary: Vary, bounds: (Option<i64>, Option<i64>)) -> Int<'a> {
        *self.derived.borrow_mut().entry(kind).or_insert_with(|| self.atom(kind, vary, bounds))
    }

    pub fn known_size_of(&self, ty: Ty<'a>) -> Option<Int<'a>> {
        self.sizes.borrow().get(&ty).copied()
    }

    pub fn size_of(&self, ty: Ty<'a>, bytes: Option<i64>) -> Int<'a> {
        let size = self.atom(AtomKind::SizeOf(ty, bytes), Vary::empty(), (bytes.or(Some(1)), bytes));
        *self.sizes.borrow_mut().entry(ty).or_insert(size)
    }

    pub(super) fn sum(&self, mut constant: i64, terms: impl Iterator<Item = Option<Term<'a>>>) -> Option<Int<'a>> {
        let mut sum: SmallVec<[Term; 8]> = SmallVec::new();
        for term in terms {
            let term = term?;
            let total = match sum.iter_mut().find(|known| known.factors == term.factors) {
                _ if term.factors[0].is_none() => &mut constant,
                Some(known) => &mut known.coefficient,
                None => {
                    sum.push(term);
                    continue;
                }
            };
            *total = total.checked_add(term.coefficient)?;
        }
        sum.retain(|term| term.coefficient != 0);
        sum.sort_unstable_by_key(Term::order);
        (sum.len() <= MAX_TERMS).then(|| Int { constant, terms: self.arena.alloc_slice_copy(&sum) })
    }

    pub fn add(&self, left: Int<'a>, right: Int<'a>) -> Int<'a> {
        let sum = left.constant.checked_add(right.constant).and_then(|constant| match (left.terms, right.terms) {
            (terms, []) | ([], terms) => Some(Int { constant, terms }),
            (one, other) => self.sum(constant, one.iter().chain(other).copied().map(Some)),
        });
        sum.unwrap_or_else(|| self.fresh(left.vary() | right.vary()))
    }

    pub fn subtract(&self, left: Int<'a>, right: Int<'a>) -> Int<'a> {
        self.add(left, self.multiply(right, Int::of(-1)))
    }

    pub fn multiply(&self, left: Int<'a>, right: Int<'a>) -> Int<'a> {
        if left == Int::ONE || right == Int::ONE {
            return if left == Int::ONE { right } else { left };
        }
        let with_constant = |int: Int<'a>| {
            let constant = Term { coefficient: int.constant, factors: [None; MAX_DEGREE] };
            int.terms.iter().copied().chain((int.constant != 0).then_some(constant))
        };
        let product = |(one, other): (Term<'a>, Term<'a>)| {
            Term::of(one.coefficient.checked_mul(other.coefficient)?, one.atoms().chain(other.atoms()))
        };
        let pairs = with_constant(left).flat_map(|one| with_constant(right).map(move |other| (one, other)));
        self.sum(0, pairs.map(product)).unwrap_or_else(|| self.fresh(left.vary() | right.vary()))
    }

    /// The quotient, when a divisor of one term divides every term.
    pub fn divide_exactly(&self, dividend: Int<'a>, divisor: Int<'a>) -> Option<Int<'a>> {
        let (coefficient, factors) = match (divisor.terms, divisor.constant) {
            _ if dividend == divisor && divisor != Int::ZERO => return Some(Int::ONE),
            ([], constant) if dividend.constant.checked_rem(constant)? == 0 => (constant, [None; MAX_DEGREE]),
            ([term], 0) if dividend.constant == 0 => (term.coefficient, term.factors),
            _ => return None,
        };
        let divide = |term: &Term<'a>| {
            let mut left = term.factors;
            for factor in factors.iter().flatten() {
                *left.iter_mut().find(|it| **it == Some(*factor))? = None;
            }
            (term.coefficient.checked_rem(coefficient)? == 0).then_some(())?;
            Term::of(term.coefficient / coefficient, left.into_iter().flatten().map(|atom| atom.0))
        };
        self.sum(dividend.constant / coefficient, dividend.terms.iter().map(divide))
    }

    /// With each `sizeof` of a known type replaced by its value.
    pub fn numeric(&self, int: Int<'a>) -> Int<'a> {
        let bytes = |atom: &Atom| if let AtomKind::SizeOf(_, bytes) = atom.kind { bytes } else { None };
        if int.atoms().all(|atom| bytes(atom).is_none()) {
            return int;
        }
        let replace = |term: &Term<'a>| {
            let coefficient = term.atoms().filter_map(bytes).try_fold(term.coefficient, i64::checked_mul)?;
            Term::of(coefficient, term.atoms().filter(|atom| bytes(atom).is_none()))
        };
        self.sum(int.constant, int.terms.iter().map(replace)).unwrap_or(int)
    }

    /// The constant and the terms that pass a test.
    pub fn part(&self, int: Int<'a>, keep: impl Fn(&Term<'a>) -> bool) -> Int<'a> {
        self.sum(int.constant, int.terms.iter().copied().filter(keep).map(Some)).unwrap_or(int)
    }

    /// `left - right` in plain numbers.
    pub fn difference(&self, left: Int<'a>, right: Int<'a>) -> Int<'a> {
        self.numeric(self.subtract(left, right))
    }

    /// Any arithmetic or bit operation.
    pub fn apply(&self, op: BinaryOp, left: Int<'a>, right: Int<'a>) -> Int<'a> {
        use BinaryOp::*;
        let power = right.value().filter(|shift| (0..62).contains(shift)).map(|shift| Int::of(1 << shift));
        match op {
            Add => return self.add(left, right),
            Subtract => return self.subtract(left, right),
            Multiply => return self.multiply(left, right),
            ShiftLeft if let Some(power) = power => return self.multiply(left, power),
            ShiftRight if let Some(power) = power => return self.apply(Divide, left, power),
            Divide if let Some(quotient) = self.divide_exactly(left, right) => return quotient,
            Remainder if self.divide_exactly(left, right).is_some() => return Int::ZERO,
            _ => {}
        }
        let operand = right.value();
        if let Some(value) = left.value().zip(operand).and_then(|(left, right)| op.apply(left, right)) {
            return Int::of(value);
        }
        let (least, greatest) = left.bounds();
        let is_natural = least.is_some_and(|least| least >= 0);
        let bounds = match (op, operand) {
            (Divide, Some(by @ 1..)) => (least.map(|it| it / by), greatest.map(|it| it / by)),
            (Remainder, Some(by)) if is_natural && greatest.is_some_and(|it| it < by) => return left,
            (Remainder, Some(by @ 1..)) if is_natural => (Some(0), Some(by - 1)),
            (BitAnd, Some(mask @ 0..)) => (Some(0), Some(mask)),
            _ => (None, None),
        };
        if let Some(only) = bounds.0.filter(|_| bounds.0 == bounds.1) {
            return Int::of(only);
        }
        self.derived(AtomKind::Operation(op, left, right), self.vary_of(op, left, right), bounds)
    }

    /// Dividing an id, or masking its low bits, makes neighbours agree.
    fn vary_of(&self, op: BinaryOp, left: Int<'a>, right: Int<'a>) -> Vary {
        let vary = left.vary() | right.vary();
        let is_local_id = |atom: &Atom| matches!(atom.kind, AtomKind::Id(IdKind::Local, _));
        let granule = match (op, right.value()) {
            (BinaryOp::Divide, Some(by)) => by,
            (BinaryOp::BitAnd, Some(mask)) => mask & mask.wrapping_neg(),
            (BinaryOp::Divide | BinaryOp::ShiftRight | BinaryOp::BitAnd, None)
                if left.vary().intersects(Vary::IN_GROUP) =>
            {
                let is_local = left.atoms().all(is_local_id);
                return if is_local && op == BinaryOp::Divide { vary - Vary::LANE } else { vary | Vary::UNKNOWN };
            }
            _ => return vary,
        };
        match granule {
            ..8 => vary,
            _ if granule > 32 && !matches!(left.terms, [only] if only.atoms().all(is_local_id)) => vary | Vary::UNKNOWN,
            _ => vary - Vary::LANE,
        }
    }
}
