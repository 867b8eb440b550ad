//! The memory behind `malloc` in kernels.
//!
//! The allocator is in the kernel's own code. It cuts small blocks from slabs, and asks the host for more slabs and for
//! large blocks. Nothing goes back to the driver before a reset, since freeing could wait for the kernel that asked.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::runtime::Result;
use crate::runtime::checker::Owner;
use crate::runtime::memory::{FreeList, Heaps, Span};
use crate::util::lock::{Mutex, rank};
use crate::vulkan::Placement;

/// The size and the alignment of a slab.
const SLAB_BYTES: u64 = 2 << 20;
/// `free` knows a large block by this alignment.
const PAGE_BYTES: u64 = 4096;
/// The allocator's state, which starts as zeros.
const ROOT_BYTES: usize = 128 << 10;
/// Where that state has the next slab to take without a hostcall, the end of such slabs, and their start.
const ROOT_SLABS: u64 = 0x1a800;
/// One for each size of small block. While a wave waits for a slab, ever more waves ask for one too.
const FIRST_SLABS: u64 = 16;
const LEAST_GROWTH: u64 = 32 << 20;

#[derive(Default)]
pub struct DeviceHeap(Mutex<State, rank::DeviceHeap>);

#[derive(Default)]
struct State {
    root: Option<Span>,
    chunks: Vec<(Range<u64>, Span)>,
    free: FreeList,
    /// The size of each block that a kernel has asked for, by its address.
    taken: FxHashMap<u64, u64>,
}

impl DeviceHeap {
    /// The address of the allocator's state. The first call sets `reserved` bytes aside, besides the first slabs.
    pub fn root(&self, heaps: &Heaps, reserved: u64) -> Result<u64> {
        let mut state = self.0.lock();
        if let Some(root) = &state.root {
            return Ok(root.address());
        }
        let root = heaps.allocate(Placement::Upload, ROOT_BYTES as u64)?;
        root.write(0, &vec![0u8; ROOT_BYTES]);
        let size = FIRST_SLABS * SLAB_BYTES;
        state.grow(heaps, reserved.saturating_add(size + SLAB_BYTES))?;
        let slabs = state.take(size, SLAB_BYTES).expect("the heap has just grown by more");
        root.write(ROOT_SLABS, &[slabs, slabs + size, slabs]);
        Ok(state.root.insert(root).address())
    }

    /// Gives `None` when the device has no memory for it.
    pub fn allocate(&self, heaps: &Heaps, size: u64) -> Option<u64> {
        let alignment = if size == SLAB_BYTES { SLAB_BYTES } else { PAGE_BYTES };
        let size = size.max(1).checked_next_multiple_of(PAGE_BYTES)?;
        let (mut state, needed) = (self.0.lock(), size.checked_add(alignment)?);
        let address = state.take(size, alignment).or_else(|| {
            state.grow(heaps, needed.max(LEAST_GROWTH)).or_else(|_| state.grow(heaps, needed)).ok()?;
            state.take(size, alignment)
        })?;
        state.taken.insert(address, size);
        Some(address)
    }

    /// Says whether a block started there.
    pub fn free(&self, address: u64) -> bool {
        let mut state = self.0.lock();
        state.taken.remove(&address).map(|size| state.give(address..address + size)).is_some()
    }

    pub fn clear(&self) {
        *self.0.lock() = State::default();
    }
}

impl State {
    fn grow(&mut self, heaps: &Heaps, size: u64) -> Result<()> {
        let span = heaps.allocate(Placement::Device, size.saturating_add(PAGE_BYTES))?;
        span.permit(span.address(), size + PAGE_BYTES, Owner::DeviceHeap);
        let start = span.address().next_multiple_of(PAGE_BYTES);
        let range = start..start + size - size % PAGE_BYTES;
        self.free.give(range.clone(), &range);
        self.chunks.push((range, span));
        Ok(())
    }

    fn take(&mut self, size: u64, alignment: u64) -> Option<u64> {
        let padded = size + alignment - PAGE_BYTES;
        let start = self.free.take(padded)?;
        let address = start.next_multiple_of(alignment);
        self.give(start..address);
        self.give(address + size..start + padded);
        Some(address)
    }

    fn give(&mut self, range: Range<u64>) {
        let chunk = self.chunks.iter().find(|(chunk, _)| !range.is_empty() && chunk.contains(&range.start));
        chunk.map(|(chunk, _)| self.free.give(range, chunk));
    }
}
