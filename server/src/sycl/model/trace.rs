//! What a kernel does with memory, in order, and enough of its arithmetic to work out concrete indices.

use super::{Atom, Int, Path, Test};

#[derive(Default)]
pub struct Trace<'a> {
    pub steps: Vec<Step<'a>>,
    /// The paths to the calls that the work-group surely makes together.
    pub barriers: Vec<Path<'a>>,
    pub definitions: Vec<(&'a Atom<'a>, Definition<'a>)>,
}

/// Both sides of a branch follow each other. The path of a step tells who takes it.
pub enum Step<'a> {
    /// An index into the launch's accesses.
    Access(usize),
    Meet(Meeting),
    Leave(Leaving, Path<'a>),
    /// Work-items that fail the test are done with the innermost loop.
    While(Test<'a>),
    Loop(Repetition<'a>),
    /// A call that some work-items may return from early.
    Function(Vec<Step<'a>>),
    /// A branch that has a barrier and never gets to what follows it.
    Detour(Vec<Step<'a>>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meeting {
    /// A call that the work-group makes together, or code that we do not see.
    Group,
    SubGroupBarrier,
    /// Any other call that a sub-group makes together.
    SubGroup,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Leaving {
    Function,
    Loop,
    Iteration,
}

pub struct Repetition<'a> {
    pub counter: &'a Atom<'a>,
    pub passes: Vec<Vec<Step<'a>>>,
    pub carried: Vec<Recurrence<'a>>,
    pub coverage: Passes,
}

/// Which iterations the passes of a loop stand for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Passes {
    /// The first pass stands for any iteration.
    Any,
    /// They are the first iterations, since the loop changes something that has no recurrence.
    First,
    All,
}

/// A variable that each iteration computes from the one before.
pub struct Recurrence<'a> {
    pub atom: &'a Atom<'a>,
    pub first: Int<'a>,
    pub next: Option<Int<'a>>,
}

/// What an opaque number stands for.
#[derive(Clone, Copy)]
pub enum Definition<'a> {
    Equal(Int<'a>),
    Choice(Test<'a>, Int<'a>, Int<'a>),
    /// Read from memory that work-items share.
    Loaded,
    /// It hangs on other numbers in a way that we do not follow.
    Unknown,
}

impl<'a> Step<'a> {
    /// Whether there is a barrier on the way to the next step.
    pub fn has_barrier(&self) -> bool {
        match self {
            Self::Loop(repetition) => repetition.has_barrier(),
            Self::Function(steps) => steps.iter().any(Self::has_barrier),
            _ => matches!(self, Self::Meet(Meeting::Group)),
        }
    }

    /// Whether it, or a step inside it, passes a test.
    pub fn holds(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self)
            || match self {
                Self::Loop(repetition) => repetition.holds(test),
                Self::Function(steps) | Self::Detour(steps) => steps.iter().any(|step| step.holds(test)),
                _ => false,
            }
    }
}

impl<'a> Repetition<'a> {
    pub fn holds(&self, test: &impl Fn(&Step<'a>) -> bool) -> bool {
        self.passes.iter().flatten().any(|step| step.holds(test))
    }

    pub fn has_barrier(&self) -> bool {
        self.passes.iter().flatten().any(Step::has_barrier)
    }
}
