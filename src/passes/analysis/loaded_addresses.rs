//! Whether a kernel's arguments tell all the memory that it can write.

use super::spread;
use crate::ir::{Function, Op, Space};

/// Whether something that was read from memory goes into the address of a write to device memory. An index cannot be
/// told from a pointer, so it counts too.
pub fn writes_to_loaded_addresses(function: &Function) -> bool {
    let reads = function.placed().filter(|&value| function[value].op.space().is_some()).collect();
    // Masks are left out, because every value under a branch on loaded data would count.
    let is_loaded = spread(function, reads, |op| !matches!(op, Op::Compare(_) | Op::FCompare(_)));
    function.has(|inst| {
        let is_write = matches!(inst.op, Op::Store(_) | Op::Atomic(..));
        is_write && matches!(inst.op.space(), Some(Space::Global | Space::Flat)) && is_loaded[inst.args[0].index()]
    })
}
