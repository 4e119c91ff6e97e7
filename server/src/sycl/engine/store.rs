//! Values that depend on the path. Writes are logged, so a branch costs what it changes and no more.

use crate::sycl::model::*;

#[derive(Default)]
pub(super) struct Store<'a> {
    values: Vec<Value<'a>>,
    slots: Vec<SlotInfo<'a>>,
    log: Vec<(Slot, Value<'a>)>,
    /// The slots up to this one were of earlier entry points, and share the first place.
    forgotten: u32,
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

impl Slot {
    fn place(self, forgotten: u32) -> usize {
        self.0.saturating_sub(forgotten) as usize
    }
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
        Slot(self.next_slot().0 - 1)
    }

    /// Frees every slot. No number is given out twice, since types and unknowns outlive an entry point.
    pub fn clear(&mut self) {
        self.forgotten = self.next_slot().0;
        self.values.clear();
        self.slots.clear();
        self.add(Value::UNKNOWN, Origin::Unknown, Vary::UNKNOWN);
    }

    pub fn get(&self, slot: Slot) -> Value<'a> {
        self.values[slot.place(self.forgotten)]
    }

    pub fn set(&mut self, slot: Slot, value: Value<'a>) {
        let old = std::mem::replace(&mut self.values[slot.place(self.forgotten)], value);
        self.log.push((slot, old));
    }

    /// Names the unknown that a slot has held all along, on every path.
    pub fn reveal(&mut self, slot: Slot, value: Value<'a>) {
        self.values[slot.place(self.forgotten)] = value;
    }

    pub fn info(&mut self, slot: Slot) -> &mut SlotInfo<'a> {
        &mut self.slots[slot.place(self.forgotten)]
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.values[..]) + size_of_val(&self.slots[..]) + size_of_val(&self.log[..])
    }

    pub fn mark(&self) -> usize {
        self.log.len()
    }

    pub fn next_slot(&self) -> Slot {
        Slot(self.forgotten + self.values.len() as u32)
    }

    pub fn roll_back(&mut self, mark: usize) {
        for (slot, old) in self.log.drain(mark.min(self.log.len())..).rev() {
            self.values[slot.place(self.forgotten)] = old;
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
