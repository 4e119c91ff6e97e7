//! Tests on numbers, and the list of those that hold on the current path.

use smallvec::SmallVec;

use super::{AtomKind, IdKind, Int, Numbers, Site, Term, Vary};
use crate::cpp::ir::BinaryOp;

/// How many of the latest assumptions are consulted.
const MEMORY: usize = 48;

/// `subject >= bound` or `subject == bound`, or the negation of either.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Test<'a> {
    /// Scaled so that tests of one quantity have one subject.
    terms: &'a [Term<'a>],
    pub bound: i64,
    pub is_equality: bool,
    pub holds: bool,
    pub vary: Vary,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Truth<'a> {
    Known(bool),
    Depends(Test<'a>),
}

pub type Path<'a> = Option<&'a Assumption<'a>>;

pub struct Assumption<'a> {
    pub test: Test<'a>,
    pub site: Site<'a>,
    /// The condition of a loop, which is taken to run.
    pub is_loop_bound: bool,
    pub depth: u32,
    pub outer: Path<'a>,
}

impl<'a> Assumption<'a> {
    pub fn all(path: Path<'a>) -> impl Iterator<Item = &'a Self> {
        std::iter::successors(path, |assumption| assumption.outer)
    }

    pub fn depth_of(path: Path) -> u32 {
        path.map_or(0, |assumption| assumption.depth)
    }

    /// The assumptions made after an earlier path, latest first.
    pub fn since(path: Path<'a>, earlier: Path<'a>) -> impl Iterator<Item = &'a Self> {
        Self::all(path).take_while(move |assumption| assumption.depth > Self::depth_of(earlier))
    }

    pub fn common(mut one: Path<'a>, mut other: Path<'a>) -> Path<'a> {
        while let Some((left, right)) = one.zip(other) {
            if std::ptr::eq(left, right) {
                return one;
            }
            if left.depth >= right.depth { one = left.outer } else { other = right.outer }
        }
        None
    }
}

impl<'a> Test<'a> {
    pub fn subject(&self) -> Int<'a> {
        Int { constant: 0, terms: self.terms }
    }

    /// Whether it bounds `for (i = id; i < bound; i += stride)` where every work-item may run equally often.
    pub fn may_stride_evenly(&self) -> bool {
        let is_counted = |term: &Term| term.atoms().any(|atom| atom.kind == AtomKind::Counter);
        let is_id = |atom: &&super::Atom| matches!(atom.kind, AtomKind::Id(IdKind::Local | IdKind::Lane, _));
        let (Some(steps), Some(id)) = (
            self.terms.iter().find(|term| is_counted(term)),
            self.terms.iter().find_map(|term| term.lone().filter(is_id)),
        ) else {
            return false;
        };
        // In a later iteration, the stride is also a term of its own.
        let is_stride = |term: &&Term<'a>| term.atoms().all(|atom| steps.atoms().any(|it| std::ptr::eq(it, atom)));
        let is_plain =
            self.terms.iter().filter(|term| !is_stride(term)).count() == 1 && !self.is_equality && self.bound != 0;
        // A stride that the device chooses is some power of two.
        let stride = if steps.lone().is_some() { steps.coefficient.abs() } else { 32 };
        is_plain
            && stride > 1
            && self.bound % stride == 0
            && id.greatest.is_none_or(|last| last < stride || steps.lone().is_none())
    }

    /// `id < n`, which many work-items pass, as against `id >= n - 1`.
    pub fn is_below_limit(&self) -> bool {
        let id = self.terms.iter().find(|term| term.vary().intersects(Vary::ITEM));
        !self.is_equality && id.is_some_and(|id| (id.coefficient > 0) != self.holds)
    }

    pub fn negated(self) -> Self {
        Self { holds: !self.holds, ..self }
    }

    pub fn accepts(&self, subject: i64) -> bool {
        (if self.is_equality { subject == self.bound } else { subject >= self.bound }) == self.holds
    }

    pub fn evaluate(&self, assign: &mut dyn FnMut(&'a super::Atom<'a>) -> Option<i64>) -> Option<bool> {
        self.subject().evaluate(assign).map(|subject| self.accepts(subject))
    }

    /// The tests whose conjunction this affirms or denies.
    pub fn parts(&self) -> Option<&'a [Test<'a>]> {
        if let AtomKind::All(parts) = self.subject().lone()?.kind { Some(parts) } else { None }
    }

    /// The tests that hold if this does, itself last.
    pub fn implied(self) -> impl Iterator<Item = Self> {
        self.parts().filter(|_| self.holds).unwrap_or_default().iter().copied().chain([self])
    }

    pub fn decide(&self, path: Path<'a>) -> Option<bool> {
        self.decide_given(path, &[])
    }

    pub fn decide_given(&self, path: Path<'a>, given: &[Self]) -> Option<bool> {
        let (least, greatest) = self.subject().bounds();
        let (mut least, mut greatest) = (least.unwrap_or(i64::MIN), greatest.unwrap_or(i64::MAX));
        for known in
            Assumption::all(path).take(MEMORY).map(|it| &it.test).chain(given).filter(|it| it.terms == self.terms)
        {
            match (known.is_equality, known.holds) {
                (true, true) => (least, greatest) = (known.bound, known.bound),
                (true, false) if self.is_equality && known.bound == self.bound => return Some(!self.holds),
                (true, false) => least += i64::from(least == known.bound),
                (false, true) => least = least.max(known.bound),
                (false, false) => greatest = greatest.min(known.bound.saturating_sub(1)),
            }
        }
        let is_split = if self.is_equality {
            (least..=greatest).contains(&self.bound)
        } else {
            self.accepts(least) != self.accepts(greatest)
        };
        if least >= greatest || !is_split {
            return Some(self.accepts(least));
        }
        let verdicts: SmallVec<[Option<bool>; 4]> =
            self.parts()?.iter().map(|part| part.decide_given(path, given)).collect();
        let all_hold =
            if verdicts.contains(&Some(false)) { false } else { (!verdicts.contains(&None)).then_some(true)? };
        Some(all_hold == self.holds)
    }
}

impl<'a> Truth<'a> {
    pub fn negated(self) -> Self {
        match self {
            Self::Known(holds) => Self::Known(!holds),
            Self::Depends(test) => Self::Depends(test.negated()),
        }
    }

    pub fn on(self, path: Path<'a>) -> Self {
        match self {
            Self::Depends(test) if let Some(holds) = test.decide(path) => Self::Known(holds),
            _ => self,
        }
    }
}

fn greatest_divisor(terms: impl Iterator<Item = i64>) -> i64 {
    terms.fold(0, |mut one, mut other| {
        while other != 0 {
            (one, other) = (other, one.wrapping_rem(other));
        }
        one.saturating_abs()
    })
}

impl<'a> Numbers<'a> {
    pub fn compare(&self, op: BinaryOp, left: Int<'a>, right: Int<'a>) -> Truth<'a> {
        let at_least = |left, right| self.test(self.difference(left, right), false);
        match op {
            BinaryOp::GreaterEqual => at_least(left, right),
            BinaryOp::LessEqual => at_least(right, left),
            BinaryOp::Less => at_least(left, right).negated(),
            BinaryOp::Greater => at_least(right, left).negated(),
            BinaryOp::Equal => self.test(self.difference(left, right), true),
            _ => self.test(self.difference(left, right), true).negated(),
        }
    }

    pub fn truth(&self, int: Int<'a>) -> Truth<'a> {
        self.test(self.numeric(int), true).negated()
    }

    /// A condition about which nothing else is known.
    pub fn fresh_test(&self, vary: Vary) -> Test<'a> {
        Test { terms: self.fresh(vary).terms, bound: 0, is_equality: true, holds: false, vary }
    }

    /// `int == 0`, or `int >= 0`.
    fn test(&self, int: Int<'a>, is_equality: bool) -> Truth<'a> {
        let accepts = |value: i64| if is_equality { value == 0 } else { value >= 0 };
        let Some(first) = int.terms.first() else { return Truth::Known(accepts(int.constant)) };
        if let (Some(flag), 1) = (first.lone(), int.terms.len())
            && let AtomKind::All(parts) = flag.kind
        {
            let set = match parts {
                [only] => *only,
                _ => {
                    Test { terms: self.of_atom(flag).terms, bound: 1, is_equality: false, holds: true, vary: flag.vary }
                }
            };
            return match (accepts(int.constant), accepts(int.constant.saturating_add(first.coefficient))) {
                (clear, when_set) if clear == when_set => Truth::Known(clear),
                (_, when_set) => Truth::Depends(if when_set { set } else { set.negated() }),
            };
        }
        let scale = greatest_divisor(int.terms.iter().map(|term| term.coefficient));
        let is_flipped = first.coefficient < 0;
        let divisor = if is_flipped { -scale } else { scale };
        if is_equality && int.constant % scale != 0 {
            return Truth::Known(false);
        }
        let subject = Int { constant: 0, ..int };
        let subject =
            if divisor == 1 { subject } else { self.divide_exactly(subject, Int::of(divisor)).unwrap_or(subject) };
        let floor = int.constant.div_euclid(scale);
        let bound = if is_flipped { floor.saturating_add(i64::from(!is_equality)) } else { floor.saturating_neg() };
        let vary = if is_equality { int.vary() } else { vary_of_threshold(subject, bound) };
        Truth::Depends(Test { terms: subject.terms, bound, is_equality, holds: is_equality || !is_flipped, vary })
    }

    /// 1 or 0.
    pub fn flag(&self, truth: Truth<'a>) -> Int<'a> {
        match truth {
            Truth::Known(holds) => Int::of(holds.into()),
            Truth::Depends(test) => self.all(&[test]),
        }
    }

    pub fn both(&self, one: Truth<'a>, other: Truth<'a>) -> Truth<'a> {
        match (one, other) {
            (Truth::Known(true), only) | (only, Truth::Known(true)) => only,
            (Truth::Depends(one), Truth::Depends(other)) => {
                let mut parts: SmallVec<[Test; 4]> = SmallVec::new();
                for test in [one, other] {
                    parts.extend_from_slice(test.parts().filter(|it| test.holds && it.len() < 8).unwrap_or(&[test]));
                }
                self.truth(self.all(&parts))
            }
            _ => Truth::Known(false),
        }
    }

    fn all(&self, tests: &[Test<'a>]) -> Int<'a> {
        let vary = tests.iter().fold(Vary::empty(), |vary, test| vary | test.vary);
        // In `flag && id < n` the flag may settle it for all.
        let is_mixed = vary.intersects(Vary::IN_GROUP) && tests.iter().any(|test| !test.vary.intersects(Vary::ITEM));
        let vary = if is_mixed { vary | Vary::UNKNOWN } else { vary };
        self.derived(AtomKind::All(self.arena.alloc_slice_copy(tests)), vary, (Some(0), Some(1)))
    }
}

/// What `subject >= bound` varies with. A threshold that falls between groups splits none of them.
fn vary_of_threshold(subject: Int, bound: i64) -> Vary {
    let vary = subject.vary();
    if !vary.intersects(Vary::IN_GROUP) {
        return vary;
    }
    let (inner, outer): (SmallVec<[Term; 4]>, SmallVec<[Term; 4]>) =
        subject.terms.iter().copied().partition(|it| it.vary().intersects(Vary::IN_GROUP));
    let step = greatest_divisor(outer.iter().map(|term| term.coefficient));
    if let ((Some(least), Some(greatest)), 1..) = (Term::bounds_of_sum(0, &inner), step) {
        let cell = |offset: i64| bound.saturating_sub(offset).saturating_sub(1).div_euclid(step);
        if cell(least) == cell(greatest) {
            return vary - Vary::IN_GROUP;
        }
    }
    let outer_atoms = || outer.iter().flat_map(Term::atoms);
    let is_open = |atom: &super::Atom| {
        matches!(atom.kind, AtomKind::Named(_))
            || atom.vary.contains(Vary::UNSURE) && !atom.vary.contains(Vary::ITERATION)
    };
    let is_rounded = outer.len() > 1
        && (0..=1).contains(&bound)
        && outer[0].atoms().any(|factor| outer.iter().all(|it| it.atoms().any(|it| std::ptr::eq(it, factor))));
    // A local id against a run-time bound, in a group of run-time size, may always pass.
    let may_always_pass = !vary.intersects(Vary::GROUP | Vary::ITERATION)
        && !outer.is_empty()
        && inner
            .iter()
            .flat_map(Term::atoms)
            .all(|it| matches!(it.kind, AtomKind::Id(IdKind::Local, _)) && it.greatest.is_none());
    if outer_atoms().any(is_open) || is_rounded || may_always_pass {
        return vary | Vary::MASKED;
    }
    let is_plain_id = |term: &Term| {
        term.atoms().all(|it| {
            !it.vary.contains(Vary::LANE)
                || matches!(
                    it.kind,
                    AtomKind::Id(IdKind::Global | IdKind::Local, _) | AtomKind::Operation(BinaryOp::Divide, ..)
                )
        })
    };
    let has_unknown_bound = outer.iter().any(|term| !term.vary().contains(Vary::GROUP));
    let may_be_aligned = has_unknown_bound || bound % 8 == 0 || (bound - 1) % 8 == 0 && bound > 1;
    if inner.iter().all(is_plain_id) && may_be_aligned { vary - Vary::LANE } else { vary }
}
