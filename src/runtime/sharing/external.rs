//! Memory that a Vulkan program has exported.

use std::sync::Arc;

use super::rejected;
use crate::abi::hipErrorInvalidValue;
use crate::runtime::handles::Handles;
use crate::runtime::memory::{self, Kind, Span};
use crate::runtime::{Context, Result, device, process};
use crate::util::os_descriptor::Descriptor;
use crate::vulkan::{Buffer, MemoryFile};

static MEMORIES: Handles<Arc<ExternalMemory>> = Handles::new();

/// Each buffer and array over it imports the file anew, so it has an address of its own and outlives this.
pub struct ExternalMemory {
    pub(in crate::runtime) context: Arc<Context>,
    pub(in crate::runtime) file: MemoryFile,
}

/// Imports a copy of the file with this number to the thread's device, and returns its handle.
pub fn import(number: i32, size: u64, dedicated: bool) -> Result<u64> {
    let context = device::context()?;
    context.engine.device.require_sharing()?;
    let file = MemoryFile { file: Descriptor::copy_of(number).map_err(|_| hipErrorInvalidValue)?, size, dedicated };
    // Dedicated memory can be tried only with the buffer or the image that it is for.
    if !dedicated {
        Buffer::open(&context.engine.device, &file).map_err(rejected)?;
    }
    Ok(MEMORIES.insert(Arc::new(ExternalMemory { context, file })))
}

pub fn destroy(handle: u64) -> Result<()> {
    process::check()?;
    Ok(MEMORIES.remove(handle).map(drop).ok_or(hipErrorInvalidValue)?)
}

pub(super) fn destroy_all(context: &Arc<Context>) {
    MEMORIES.remove_where(|memory| Arc::ptr_eq(&memory.context, context));
}

impl ExternalMemory {
    pub fn find(handle: u64) -> Result<Arc<Self>> {
        process::check()?;
        Ok(MEMORIES.get(handle).ok_or(hipErrorInvalidValue)?)
    }

    /// The address of a new allocation over a part of the memory.
    pub fn map(&self, offset: u64, size: u64) -> Result<u64> {
        offset.checked_add(size).filter(|end| size > 0 && *end <= self.file.size).ok_or(hipErrorInvalidValue)?;
        let buffer = Arc::new(Buffer::open(&self.context.engine.device, &self.file).map_err(rejected)?);
        let address = buffer.address() + offset;
        let span = Arc::new(Span::borrowed(buffer, address, size, ()));
        Ok(memory::adopt(&self.context, Kind::Device, 0, span.start(), size).address())
    }
}
