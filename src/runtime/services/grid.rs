//! The state of a cooperative launch's barriers.

use std::sync::Arc;

use crate::runtime::Result;
use crate::runtime::memory::{Heaps, Span};
use crate::translate::launch::{GRID_SYNC_BYTES, GRID_SYNC_GROUPS};
use crate::vulkan::Placement;

// The bytes at which AMD's device library expects what a grid knows of the others: the address of their barrier, its
// rank and their number, and the work-items before its own and in all.
const SHARED_BARRIER: u64 = 0;
const RANK_AND_COUNT: u64 = 8;
const ITEMS_BEFORE_AND_IN_ALL: u64 = 16;
/// Where the first grid's state holds the barrier of all, past the library's fields.
const BARRIER_OF_ALL: u64 = 64;

/// Each barrier leaves its counter ready for the next, so a launch can run again with the same state.
pub fn state(heaps: &Heaps, groups: u32) -> Result<Span> {
    let span = heaps.allocate(Placement::Upload, GRID_SYNC_BYTES)?;
    span.write(0, &[0u8; GRID_SYNC_BYTES as usize]);
    span.write(GRID_SYNC_GROUPS, &[groups]);
    Ok(span)
}

/// Makes one multi-grid of some grids, each given as its state and its number of work-items.
pub fn join(grids: &[(Arc<Span>, u64)]) {
    let (all, mut before) = (grids.iter().map(|(_, items)| items).sum(), 0);
    for (rank, (state, items)) in grids.iter().enumerate() {
        state.write(SHARED_BARRIER, &[grids[0].0.address() + BARRIER_OF_ALL]);
        state.write(RANK_AND_COUNT, &[rank as u32, grids.len() as u32]);
        state.write(ITEMS_BEFORE_AND_IN_ALL, &[before, all]);
        before += items;
    }
}
