//! The state of a cooperative launch's barriers.

use crate::runtime::Result;
use crate::runtime::memory::{Heaps, Span};
use crate::translate::launch::{GRID_SYNC_BYTES, GRID_SYNC_GROUPS};
use crate::vulkan::Placement;

/// Each barrier leaves its counter ready for the next, so a launch can run again with the same state.
pub fn state(heaps: &Heaps, groups: u32) -> Result<Span> {
    let span = heaps.allocate(Placement::Upload, GRID_SYNC_BYTES)?;
    span.write(0, &[0u8; GRID_SYNC_BYTES as usize]);
    span.write(GRID_SYNC_GROUPS, &[groups]);
    Ok(span)
}
