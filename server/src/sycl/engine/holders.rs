//! Places that hold a pointer to USM without hiding it: global variables, and arrays of pointers.

use super::Machine;
use crate::sema::Ty;
use crate::sycl::model::*;

impl<'a> Machine<'a> {
    /// The block that a store leaves in sight, although its target lies outside the function's variables.
    pub(super) fn block_kept_in_sight(
        &mut self,
        target: &Operand<'a>,
        slot: Slot,
        value: Value<'a>,
    ) -> Option<&'a Block<'a>> {
        self.block_for_global(target, slot, value).or_else(|| self.block_for_table(target, value))
    }

    /// On the way from `main`, a global pointer keeps its USM in sight until a call that we do not follow.
    fn block_for_global(&mut self, target: &Operand<'a>, slot: Slot, value: Value<'a>) -> Option<&'a Block<'a>> {
        let block = value.pointer()?.block.0;
        let is_global = self.store.info(slot).origin == Origin::Static && matches!(target.ty, Ty::Pointer(_));
        let lasts_the_run = block.is_from_main && !block.is_in_loop && matches!(block.origin, Origin::Usm(_));
        (is_global && lasts_the_run && !self.scope.unit.spells("atexit")).then_some(block)
    }

    /// An allocation that is put in an array of the function's own stays in sight as long as the array does.
    fn block_for_table(&self, target: &Operand<'a>, value: Value<'a>) -> Option<&'a Block<'a>> {
        let (block, table) = (value.pointer()?.block.0, target.address().pointer()?.block.0);
        let is_own_array = matches!(table.origin, Origin::Stack | Origin::Heap)
            && table.variable.is_none()
            && matches!(table.element.get(), Ty::Pointer(_));
        let is_first_home = matches!(block.origin, Origin::Usm(_)) && block.table.get().is_none();
        (is_own_array && is_first_home && !self.on_device()).then(|| block.table.set(Some(table)))?;
        Some(block)
    }
}

/// Ties an unknown pointer to the array that it was loaded from.
pub(super) fn note_loaded<'a>(loaded: Value<'a>, address: Value<'a>) {
    if let Some((loaded, table)) = loaded.pointer().zip(address.pointer())
        && matches!(table.block.0.element.get(), Ty::Pointer(_))
    {
        loaded.block.0.table.set(Some(table.block.0));
    }
}
