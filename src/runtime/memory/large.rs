//! Memory past the driver's largest buffer. It is made for one allocation, and is not kept for reuse.

use std::sync::Arc;

use super::physical::Backing;
use super::{Heaps, Span};
use crate::abi::hipErrorOutOfMemory;
use crate::runtime::{Error, Result};
use crate::util::os::SharedPages;
use crate::vulkan::{Ability, Buffer, Device, Placement, SparseBuffer};

pub fn allocate(heaps: &Heaps, device: &Arc<Device>, placement: Placement, size: u64) -> Result<Span> {
    let adapter = &device.adapter;
    if placement == Placement::Pinned && adapter.has(Ability::LargeSystemMemory) {
        let buffer = Arc::new(Buffer::new(device, placement, size)?);
        return Ok(Span::new(buffer.clone(), buffer.address(), size, None));
    }
    let charge = heaps.charge(placement, size)?;
    if adapter.has(Ability::HostAddresses) {
        let pages = SharedPages::new(size).ok_or(hipErrorOutOfMemory)?;
        return map(heaps, device, placement, Backing::Pages(pages), size, charge);
    }
    // Drivers back sparse buffers only with memory that the host cannot map.
    if placement != Placement::Device || !adapter.has(Ability::SparseBuffers) {
        let most = adapter.limits.buffer_bytes;
        let cause = format!("the Vulkan driver gives at most {most} bytes of such memory in one allocation; split it");
        return Err(Error::with_cause(hipErrorOutOfMemory, cause));
    }
    let size = size.next_multiple_of(heaps.sparse.granule()?);
    map(heaps, device, placement, Backing::Sparse(heaps.sparse_memory(size)?), size, charge)
}

/// A span over all the `size` bytes of some memory.
pub fn map(
    heaps: &Heaps,
    device: &Arc<Device>,
    placement: Placement,
    backing: Backing,
    size: u64,
    kept: impl Send + Sync + 'static,
) -> Result<Span> {
    let mut span = match &backing {
        Backing::Pages(pages) => {
            let pages = pages.map(None).ok_or(hipErrorOutOfMemory)?;
            // SAFETY: the span keeps the pages.
            unsafe { Span::over_host(device, pages.address(), size) }?.keeping(placement, (pages, kept))
        }
        Backing::Sparse(memory) => {
            let range = sparse_buffer(heaps, size)?;
            let address = range.buffer.address();
            // SAFETY: the buffer is new, and the span keeps the memory.
            unsafe { range.bind(address, size, Some(memory)) }?;
            Span::new(range.buffer.clone(), address, size, None).keeping(placement, (range, kept))
        }
    };
    span.backing = Some((backing, size));
    Ok(span)
}

pub fn sparse_buffer(heaps: &Heaps, size: u64) -> Result<SparseBuffer> {
    heaps.sparse.buffer(size)?.ok_or_else(|| {
        let cause = format!("the Vulkan driver's sparse address space has no room for {size} bytes; ask for fewer");
        Error::with_cause(hipErrorOutOfMemory, cause)
    })
}
