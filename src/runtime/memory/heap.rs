//! Sub-allocates large buffers, because making a Vulkan buffer is slow. It knows nothing of what memory is for.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::Range;
use std::sync::Arc;

use super::free_list::FreeList;
use super::{Span, large};
use crate::abi::hipErrorOutOfMemory;
use crate::runtime::Result;
use crate::runtime::checker::{self, Owner};
use crate::util::lock::{Mutex, MutexGuard, rank};
use crate::vulkan::{self, AdapterKind, Buffer, Device, Placement, Sparse, SparseMemory};

const MIB: u64 = 1 << 20;
/// The first chunk's size. Each later one is as large as all before it together, up to the heap's most.
const LEAST_CHUNK: u64 = 2 * MIB;

/// One heap for each placement.
#[derive(Clone)]
pub struct Heaps {
    heaps: [Arc<Heap>; 5],
    pub sparse: Arc<Sparse>,
}

/// Counts memory that lies in no chunk as a heap's, until it is dropped.
pub struct Charge(Arc<Heap>, u64);

pub struct Heap {
    device: Arc<Device>,
    pub placement: Placement,
    /// Every span's address and size are multiples of this.
    granule: u64,
    most_chunk: u64,
    /// How many bytes of empty chunks are kept for reuse.
    most_idle: u64,
    /// Whether spans have red zones, and wait before they are reused. It is for the memory checker.
    is_checked: bool,
    state: Mutex<State, rank::Heap>,
}

#[derive(Default)]
struct State {
    /// Each chunk's usable range and its buffer, by the start of that range.
    chunks: BTreeMap<u64, (Range<u64>, Arc<Buffer>)>,
    /// The starts of the empty chunks.
    idle: BTreeSet<u64>,
    free: FreeList,
    held_bytes: u64,
    used_bytes: u64,
    /// Released ranges that are not yet free, oldest first, and their bytes.
    quarantine: VecDeque<Range<u64>>,
    quarantined_bytes: u64,
}

impl Heaps {
    pub fn new(device: &Arc<Device>, sparse: Arc<Sparse>) -> Self {
        let memory = device.adapter.limits.memory_bytes;
        let heap = |placement, granule, most_chunk, most_idle| {
            Arc::new(Heap {
                device: device.clone(),
                placement,
                granule,
                most_chunk,
                most_idle,
                is_checked: checker::is_on() && !matches!(placement, Placement::Staging | Placement::Upload),
                state: Mutex::default(),
            })
        };
        // Mapped device memory can be as scarce as 256 MiB.
        let heaps = [
            heap(Placement::Device, 256, 256 * MIB, memory / 16),
            heap(Placement::Pinned, 4096, 64 * MIB, 256 * MIB),
            heap(Placement::Coherent, 4096, 8 * MIB, 8 * MIB),
            heap(Placement::Staging, 256, 16 * MIB, 64 * MIB),
            heap(Placement::Upload, 256, 8 * MIB, 8 * MIB),
        ];
        Self { heaps, sparse }
    }

    pub fn get(&self, placement: Placement) -> &Arc<Heap> {
        self.heaps.iter().find(|heap| heap.placement == placement).expect("each placement has a heap")
    }

    /// Returns the empty chunks to the driver.
    pub fn trim(&self) {
        for heap in &self.heaps {
            let mut state = heap.state.lock();
            while state.end_quarantine() {}
            drop(state.trim(0));
        }
    }

    /// At least `size` bytes, which is not zero. Their contents are undefined.
    pub fn allocate(&self, placement: Placement, size: u64) -> Result<Span> {
        let heap = self.get(placement);
        // A driver that has shut down has unmapped the chunks.
        heap.device.running()?;
        // A chunk loses some of its buffer to alignment.
        if size.saturating_add(heap.slack() + heap.red_zone(size)) > heap.device.adapter.limits.buffer_bytes {
            return large::allocate(self, &heap.device, placement, size);
        }
        let size = size.next_multiple_of(heap.granule);
        let span = heap.allocate(size, heap.most_chunk).or_else(|error| match error {
            vulkan::Error::OutOfMemory => {
                self.trim();
                heap.allocate(size, 0)
            }
            other => Err(other),
        })?;
        if placement == Placement::Upload {
            span.permit(span.address(), size, Owner::Runtime);
        }
        Ok(span)
    }

    /// Fails if the device's memory would be overcommitted.
    pub(in crate::runtime) fn charge(&self, placement: Placement, size: u64) -> Result<Charge> {
        let heap = self.get(placement);
        let most = heap.device.adapter.limits.memory_bytes;
        let charge = || {
            let mut state = heap.state.lock();
            state.held_bytes = state.held_bytes.checked_add(size).filter(|&held| held <= most)?;
            state.used_bytes += size;
            Some(Charge(heap.clone(), size))
        };
        let again = || {
            self.trim();
            charge()
        };
        Ok(charge().or_else(again).ok_or(hipErrorOutOfMemory)?)
    }

    pub(super) fn sparse_memory(&self, size: u64) -> Result<SparseMemory> {
        Ok(self.sparse.memory(size).or_else(|_| {
            self.trim();
            self.sparse.memory(size)
        })?)
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        let mut state = self.0.state.lock();
        state.held_bytes -= self.1;
        state.used_bytes -= self.1;
    }
}

impl Heap {
    /// A CPU driver's buffers need not start on a granule.
    fn slack(&self) -> u64 {
        if self.device.adapter.kind == AdapterKind::Cpu { self.granule } else { 0 }
    }

    fn red_zone(&self, size: u64) -> u64 {
        if self.is_checked { checker::red_zone(size) } else { 0 }
    }

    fn allocate(self: &Arc<Self>, size: u64, most_chunk: u64) -> vulkan::Result<Span> {
        let padded = size + self.red_zone(size);
        let mut state = self.state.lock();
        loop {
            if let Some(address) = state.free.take(padded) {
                let (range, buffer) = state.chunk_at(address).expect("a free range lies in a chunk").clone();
                state.idle.remove(&range.start);
                state.used_bytes += size;
                return Ok(Span::new(buffer, address, size, Some(self.clone())));
            }
            let limits = &self.device.adapter.limits;
            let wanted = (padded + self.slack()).max(state.held_bytes.max(LEAST_CHUNK).min(most_chunk));
            // Drivers overcommit, and then fail where no error can be returned.
            if self.placement == Placement::Device && state.held_bytes + wanted > limits.memory_bytes {
                return Err(vulkan::Error::OutOfMemory);
            }
            let buffer = MutexGuard::unlocked(&mut state, || Buffer::new(&self.device, self.placement, wanted))?;
            let end = buffer.address() + buffer.size();
            let range = buffer.address().next_multiple_of(self.granule)..end - end % self.granule;
            if range.end - range.start < padded {
                return Err(vulkan::Error::Unsupported("the Vulkan driver's buffers are not aligned".into()));
            }
            tracing::info!("{:?} heap grows by {:#x?}", self.placement, range.start..range.end);
            state.held_bytes += range.end - range.start;
            state.free.give(range.clone(), &range);
            state.idle.insert(range.start);
            state.chunks.insert(range.start, (range, Arc::new(buffer)));
        }
    }

    pub(super) fn release(&self, address: u64, size: u64) {
        let mut state = self.state.lock();
        let (range, idle) = (address..address + size + self.red_zone(size), state.idle.len());
        state.used_bytes -= size;
        if self.is_checked {
            state.quarantine(range, self.most_chunk);
        } else {
            state.give(range);
        }
        if state.idle.len() > idle {
            let buffers = state.trim(self.most_idle);
            drop(state);
            drop(buffers);
        }
    }

    /// The bytes that are in use, and those that are held but free.
    pub fn usage(&self) -> (u64, u64) {
        let state = self.state.lock();
        (state.used_bytes, state.held_bytes - state.used_bytes)
    }

    /// Whether the address lies in one of the heap's chunks, in use or not.
    pub fn covers(&self, address: u64) -> bool {
        self.state.lock().chunk_at(address).is_some()
    }
}

impl State {
    fn chunk_at(&self, address: u64) -> Option<&(Range<u64>, Arc<Buffer>)> {
        self.chunks.range(..=address).next_back().map(|(_, chunk)| chunk).filter(|(range, _)| range.contains(&address))
    }

    fn give(&mut self, range: Range<u64>) {
        let chunk = self.chunk_at(range.start).expect("a span lies in a chunk").0.clone();
        if self.free.give(range, &chunk) == chunk {
            self.idle.insert(chunk.start);
        }
    }

    /// Holds a range back until later ones have `most` bytes, or are too many.
    fn quarantine(&mut self, range: Range<u64>, most: u64) {
        self.quarantined_bytes += range.end - range.start;
        self.quarantine.push_back(range);
        while self.quarantine.len() > checker::REMEMBERED
            || self
                .quarantine
                .front()
                .is_some_and(|oldest| self.quarantined_bytes - (oldest.end - oldest.start) >= most)
        {
            self.end_quarantine();
        }
    }

    /// Frees the range that has waited longest, if there is one.
    fn end_quarantine(&mut self) -> bool {
        let Some(range) = self.quarantine.pop_front() else { return false };
        self.quarantined_bytes -= range.end - range.start;
        self.give(range);
        true
    }

    /// Removes empty chunks, the largest first, until at most `keep` bytes of them are left.
    fn trim(&mut self, keep: u64) -> Vec<Arc<Buffer>> {
        let mut idle: Vec<_> = self.idle.iter().map(|start| self.chunks[start].0.clone()).collect();
        idle.sort_by_key(|range| range.end - range.start);
        let (mut total, mut removed) = (0, Vec::new());
        for range in idle {
            total += range.end - range.start;
            if total > keep {
                self.held_bytes -= range.end - range.start;
                self.idle.remove(&range.start);
                removed.extend(self.chunks.remove(&range.start).map(|(_, buffer)| buffer));
                self.free.remove(range);
            }
        }
        removed
    }
}
