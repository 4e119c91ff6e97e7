//! Compares the size of a transfer with the blocks at its ends.

use super::facts::{Facts, Transfer, TransferEnd};
use super::model::*;
use crate::cpp::ir::BinaryOp;

pub enum Mismatch {
    TooLarge,
    CountForBytes,
    BytesForCount,
    WrongSizeOf,
}

/// Whether one size is larger for any values of its unknowns that make sense.
pub fn exceeds<'a>(larger: Int<'a>, smaller: Int<'a>, numbers: &Numbers<'a>) -> bool {
    let (larger, smaller) = (numbers.numeric(larger), numbers.numeric(smaller));
    let is_multiple = || match (larger.terms, smaller.terms) {
        ([first, ..], [other, ..]) if first.coefficient > other.coefficient && other.coefficient > 0 => {
            numbers.multiply(larger, Int::of(other.coefficient))
                == numbers.multiply(smaller, Int::of(first.coefficient))
        }
        _ => false,
    };
    smaller != Int::ZERO && numbers.subtract(larger, smaller).value().map_or_else(is_multiple, |excess| excess > 0)
}

pub fn is_wide(size: Int) -> bool {
    size.value().is_some_and(|bytes| bytes > 1)
}

/// The mismatch, the end that shows it, and whether the transfer surely runs past that end.
pub fn mismatch<'a>(transfer: &Transfer<'a>, facts: &Facts<'a>) -> Option<(Mismatch, TransferEnd<'a>, bool)> {
    let (numbers, (_, amount)) = (facts.numbers, transfer.amount?);
    let bytes = numbers.multiply(amount, transfer.unit);
    let room = |end: &TransferEnd<'a>| room_at(end, numbers);
    let ends = || [transfer.target, transfer.source].into_iter().flatten();
    let is_in_own_unit = |end: &TransferEnd<'a>| {
        amount
            .unit()
            .and_then(|unit| numbers.of_atom(unit).value())
            .zip(end.element_size.value())
            .is_none_or(|(unit, own)| unit >= own)
    };
    let fits_one = ends()
        .filter(is_in_own_unit)
        .any(|end| room(&end).is_some_and(|room| numbers.difference(room, bytes) == Int::ZERO));
    let judge = |end: TransferEnd<'a>| {
        let room = room(&end);
        let is_past_end = room.is_some_and(|room| exceeds(bytes, room, numbers));
        let is_whole_count =
            |count: Int<'a>| room == Some(numbers.multiply(count, end.element_size)) && count != Int::ONE;
        let unit = amount.unit().map(|unit| numbers.of_atom(unit));
        let kind = match unit {
            _ if fits_one && !is_past_end => return None,
            Some(unit)
                if transfer.counts_elements
                    && is_wide(unit)
                    && is_wide(transfer.unit)
                    && (is_past_end || room.is_none() && unit == transfer.unit) =>
            {
                Mismatch::BytesForCount
            }
            Some(unit)
                if !transfer.counts_elements
                    && unit
                        .value()
                        .zip(end.element_size.value())
                        .is_some_and(|(one, other)| one != other && other > 1)
                    && numbers.divide_exactly(amount, unit).is_some_and(is_whole_count) =>
            {
                Mismatch::WrongSizeOf
            }
            None if !transfer.counts_elements
                && !amount.mentions_sizeof()
                && is_wide(end.element_size)
                && is_count(amount, transfer, &end, facts) =>
            {
                Mismatch::CountForBytes
            }
            _ if is_past_end => Mismatch::TooLarge,
            _ => return None,
        };
        Some((kind, end, is_past_end))
    };
    ends()
        .filter_map(judge)
        .max_by_key(|(_, end, is_past_end)| (*is_past_end, end.pointer.block.0.size_argument.is_some()))
}

fn room_at<'a>(end: &TransferEnd<'a>, numbers: &Numbers<'a>) -> Option<Int<'a>> {
    Some(numbers.subtract(end.pointer.block.0.size?, end.pointer.offset))
}

/// Whether an allocation shows that the size of a transfer counts the elements at one of its ends.
fn is_count<'a>(amount: Int<'a>, transfer: &Transfer<'a>, end: &TransferEnd<'a>, facts: &Facts<'a>) -> bool {
    let numbers = facts.numbers;
    let bytes = numbers.multiply(amount, end.element_size);
    let fills =
        |end: &TransferEnd<'a>| room_at(end, numbers).is_some_and(|room| numbers.difference(room, bytes) == Int::ZERO);
    if amount.terms.is_empty() {
        return fills(end) && (amount != Int::ONE || end.element.scalar().is_some());
    }
    // A number from elsewhere may well be a size in bytes that one allocation took for a count.
    if amount.constant % 4 == 0 && amount.terms.iter().all(|term| term.coefficient % 4 == 0) {
        return [transfer.target, transfer.source].iter().all(|end| end.as_ref().is_some_and(fills));
    }
    let holds_rows = |block: &Block<'a>| block.size.is_some_and(|size| numbers.divide_exactly(size, bytes).is_some());
    let is_size_of = |wanted: Int<'a>| facts.allocations.iter().any(|block| block.size == Some(wanted));
    match end.pointer.block.0.size {
        // A size without `sizeof` is in bytes itself, and may be four times some other number of bytes.
        Some(size) => size.mentions_sizeof() && (fills(end) || holds_rows(end.pointer.block.0) && !is_size_of(amount)),
        None => is_size_of(bytes) && !is_size_of(amount),
    }
}

/// Whether an untyped allocation was given a count: something uses that many elements of it.
pub fn was_given_count<'a>(block: &'a Block<'a>, facts: &Facts<'a>) -> bool {
    let (numbers, Some((_, count, false))) = (facts.numbers, block.size_argument) else { return false };
    let Some(width) =
        numbers.known_size_of(block.element.get()).filter(|width| is_wide(*width) && !count.mentions_sizeof())
    else {
        return false;
    };
    let is_start = |pointer: Pointer<'a>| pointer == block.start();
    let is_copied_whole = facts.transfers.iter().any(|transfer| {
        let bytes = transfer.amount.map(|(_, amount)| numbers.multiply(amount, transfer.unit));
        bytes == Some(numbers.multiply(count, width))
            && [transfer.target, transfer.source].into_iter().flatten().any(|end| is_start(end.pointer))
    });
    let is_indexed_whole = || {
        facts.live_launches().filter(|launch| launch.global == Some(&[count][..])).any(|launch| {
            let at_id = |access: &Access<'a>| {
                launch.ids.first().is_some_and(|id| access.pointer.offset == numbers.multiply(*id, width))
            };
            launch.accesses.iter().any(|access| {
                access.pointer.block == block.start().block
                    && at_id(access)
                    && Assumption::since(access.path, launch.path).next().is_none()
            })
        })
    };
    let is_guarded_by_it = |access: &Access<'a>| {
        let is_below =
            |index, bound| numbers.compare(BinaryOp::Less, index, bound).on(access.path) == Truth::Known(true);
        access.pointer.block == block.start().block
            && numbers.divide_exactly(access.pointer.offset, width).is_some_and(|index| {
                index.vary().intersects(Vary::ITEM)
                    && is_below(index, count)
                    && !is_below(index, numbers.subtract(count, Int::ONE))
            })
    };
    is_copied_whole
        || is_indexed_whole()
        || facts.live_launches().any(|launch| launch.accesses.iter().any(is_guarded_by_it))
}
