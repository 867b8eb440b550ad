//! Memory past the driver's largest buffer. It is made for one allocation, and is not kept for reuse.

use std::sync::Arc;

use super::{Heaps, Span};
use crate::abi::hipErrorOutOfMemory;
use crate::runtime::{Error, Result};
use crate::util::os::SharedPages;
use crate::vulkan::{Ability, Device, Placement, SparseBuffer};

pub fn allocate(heaps: &Heaps, device: &Arc<Device>, placement: Placement, size: u64) -> Result<Span> {
    let (adapter, charge) = (&device.adapter, heaps.charge(placement, size)?);
    if adapter.has(Ability::HostAddresses) {
        let pages = SharedPages::new(size).and_then(|pages| pages.map(None)).ok_or(hipErrorOutOfMemory)?;
        // SAFETY: the span keeps the pages.
        let span = unsafe { Span::over_host(device, pages.address(), size) }?;
        return Ok(span.keeping(placement, (pages, charge)));
    }
    // Drivers back sparse buffers only with memory that the host cannot map.
    if placement != Placement::Device || !adapter.has(Ability::SparseBuffers) {
        let most = adapter.limits.buffer_bytes;
        let cause = format!("the Vulkan driver gives at most {most} bytes of such memory in one allocation; split it");
        return Err(Error::with_cause(hipErrorOutOfMemory, cause));
    }
    let size = size.next_multiple_of(heaps.sparse.granule()?);
    let range = sparse_buffer(heaps, size)?;
    let (memory, address) = (heaps.sparse_memory(size)?, range.buffer.address());
    // SAFETY: the buffer is new, and the span keeps the memory.
    unsafe { range.bind(address, size, Some(&memory)) }?;
    Ok(Span::new(range.buffer.clone(), address, size, None).keeping(placement, (range, memory, charge)))
}

pub fn sparse_buffer(heaps: &Heaps, size: u64) -> Result<SparseBuffer> {
    heaps.sparse.buffer(size)?.ok_or_else(|| {
        let cause = format!("the Vulkan driver's sparse address space has no room for {size} bytes; ask for fewer");
        Error::with_cause(hipErrorOutOfMemory, cause)
    })
}
