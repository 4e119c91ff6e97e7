//! One number for each of the work-items that a replay runs side by side.

use std::rc::Rc;

/// A set of lanes, as bits.
pub(super) type Mask = u128;

bitflags::bitflags! {
    /// What went into a value. The higher bits stand for the open loops, outermost first.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub(super) struct Taint: u32 {
        /// A number that the whole group shares, for which we chose a value.
        const GUESS = 1;
        /// Data that differs between work-items.
        const DATA = 1 << 1;
        /// Something that we failed to follow.
        const LOST = 1 << 2;
        const LOOPS = !0 << 3;
    }
}

impl Taint {
    pub fn of_loop(depth: u32) -> Self {
        Self::from_bits_retain(1 << (depth + 3).min(31))
    }
}

#[derive(Clone)]
pub(super) struct Lanes {
    values: Values,
    pub taint: Taint,
}

#[derive(Clone)]
enum Values {
    Shared(Option<i64>),
    Own(Rc<[Option<i64>]>),
}

impl Lanes {
    pub fn shared(value: Option<i64>, taint: Taint) -> Self {
        Self { values: Values::Shared(value), taint }
    }

    pub fn of(value: i64) -> Self {
        Self::shared(Some(value), Taint::empty())
    }

    pub fn each(count: usize, value: impl Fn(usize) -> Option<i64>, taint: Taint) -> Self {
        Self { values: Values::Own((0..count).map(value).collect()), taint }
    }

    pub fn get(&self, lane: usize) -> Option<i64> {
        match &self.values {
            Values::Shared(value) => *value,
            Values::Own(values) => values[lane],
        }
    }

    pub fn is_shared(&self) -> bool {
        matches!(self.values, Values::Shared(_))
    }

    pub fn tainted(self, taint: Taint) -> Self {
        Self { taint: self.taint | taint, ..self }
    }

    pub fn combine(&self, other: &Self, combine: impl Fn(Option<i64>, Option<i64>) -> Option<i64>) -> Self {
        let values = match (&self.values, &other.values) {
            (Values::Shared(one), Values::Shared(other)) => Values::Shared(combine(*one, *other)),
            (Values::Shared(one), Values::Own(all)) => Values::Own(all.iter().map(|it| combine(*one, *it)).collect()),
            (Values::Own(all), Values::Shared(one)) => Values::Own(all.iter().map(|it| combine(*it, *one)).collect()),
            (Values::Own(all), Values::Own(others)) => {
                Values::Own(all.iter().zip(others.iter()).map(|(one, other)| combine(*one, *other)).collect())
            }
        };
        Self { values, taint: self.taint | other.taint }
    }

    /// Of the first `count` lanes, those that hold this value.
    pub fn lanes_with(&self, value: Option<i64>, count: usize) -> Mask {
        match &self.values {
            Values::Shared(own) if *own == value => Mask::MAX >> (Mask::BITS as usize - count),
            Values::Shared(_) => 0,
            Values::Own(all) => all.iter().rev().fold(0, |mask, own| mask << 1 | Mask::from(*own == value)),
        }
    }
}

pub(super) fn has(mask: Mask, lane: usize) -> bool {
    mask >> lane & 1 == 1
}
