//! Values that depend on the path. Writes are logged, so a branch costs what it changes and no more.

use crate::sycl::model::*;

#[derive(Default)]
pub(super) struct Store<'a> {
    values: Vec<Value<'a>>,
    slots: Vec<SlotInfo<'a>>,
    log: Vec<(Slot, Value<'a>)>,
}

#[derive(Clone, Copy)]
pub(super) struct SlotInfo<'a> {
    /// The memory that it lies in.
    pub origin: Origin,
    /// The block made for it when its address was taken.
    pub home: Option<&'a Block<'a>>,
    /// What an unknown value in it varies with.
    pub vary: Vary,
}

/// Where one path ended: what it changed since a mark, sorted by slot.
pub(super) struct Outcome<'a> {
    pub writes: Vec<(Slot, Value<'a>)>,
    pub path: Path<'a>,
    pub result: Operand<'a>,
}

impl SlotInfo<'_> {
    /// Code that we do not see can read it.
    pub fn is_outside(&self) -> bool {
        !matches!(self.origin, Origin::Stack | Origin::Private)
    }
}

impl<'a> Store<'a> {
    pub fn add(&mut self, value: Value<'a>, origin: Origin, vary: Vary) -> Slot {
        self.values.push(value);
        self.slots.push(SlotInfo { origin, home: None, vary });
        Slot(self.values.len() as u32 - 1)
    }

    pub fn get(&self, slot: Slot) -> Value<'a> {
        self.values[slot.0 as usize]
    }

    pub fn set(&mut self, slot: Slot, value: Value<'a>) {
        let old = std::mem::replace(&mut self.values[slot.0 as usize], value);
        self.log.push((slot, old));
    }

    /// Names the unknown that a slot has held all along, on every path.
    pub fn reveal(&mut self, slot: Slot, value: Value<'a>) {
        self.values[slot.0 as usize] = value;
    }

    pub fn info(&mut self, slot: Slot) -> &mut SlotInfo<'a> {
        &mut self.slots[slot.0 as usize]
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.values[..]) + size_of_val(&self.slots[..]) + size_of_val(&self.log[..])
    }

    pub fn mark(&self) -> usize {
        self.log.len()
    }

    pub fn next_slot(&self) -> Slot {
        Slot(self.values.len() as u32)
    }

    pub fn roll_back(&mut self, mark: usize) {
        for (slot, old) in self.log.drain(mark.min(self.log.len())..).rev() {
            self.values[slot.0 as usize] = old;
        }
    }

    /// Each slot written since a mark, with the value that it had at the mark.
    pub fn changed_since(&self, mark: usize) -> Vec<(Slot, Value<'a>)> {
        let mut changed = self.log.get(mark..).unwrap_or_default().to_vec();
        changed.sort_by_key(|(slot, _)| *slot);
        changed.dedup_by_key(|(slot, _)| *slot);
        changed
    }
}
