//! Sparse buffers: ranges of device addresses whose memory comes and goes.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use ash::vk;
use vk::{BufferCreateFlags as Create, MemoryPropertyFlags as Memory};

use super::buffer::{lacks, memory_type, usage};
use super::external::{FILE, not_shareable};
use super::queue::Submitted;
use super::{Ability, Buffer, Device, Error, LEAST_BUFFER_BYTES, MemoryFile, Result};
use crate::util::os_descriptor::Descriptor;
use crate::util::retry::Retried;

/// A buffer may have gaps, and may share memory with others.
pub(super) const FLAGS: Create = Create::from_raw(
    Create::SPARSE_BINDING.as_raw() | Create::SPARSE_RESIDENCY.as_raw() | Create::SPARSE_ALIASED.as_raw(),
);

/// Makes a device's sparse buffers and their memory.
pub struct Sparse {
    device: Arc<Device>,
    /// The queue that binds, under the lock of its submissions.
    queue: Arc<Submitted>,
    requirements: Retried<vk::MemoryRequirements>,
}

pub struct SparseBuffer {
    pub buffer: Arc<Buffer>,
    sparse: Arc<Sparse>,
}

/// Device memory with no address of its own.
pub struct SparseMemory {
    device: Arc<Device>,
    /// Each allocation and its size. There is one, unless the driver allows none so large.
    pieces: Vec<(vk::DeviceMemory, u64)>,
    shareable: bool,
}

impl Sparse {
    pub(super) fn new(device: &Arc<Device>, queue: Arc<Submitted>) -> Arc<Self> {
        Arc::new(Self { device: device.clone(), queue, requirements: Retried::new() })
    }

    fn shares(&self) -> bool {
        self.device.adapter.has(Ability::ExternalSparseMemory)
    }

    /// Gives `action` the description of a buffer.
    fn described<T>(&self, size: u64, action: impl FnOnce(&vk::BufferCreateInfo) -> T) -> T {
        let info = vk::BufferCreateInfo::default().flags(FLAGS).size(size).usage(usage());
        let mut external = vk::ExternalMemoryBufferCreateInfo::default().handle_types(FILE);
        action(&if self.shares() { info.push_next(&mut external) } else { info })
    }

    /// The alignment and the memory types, which are the same for buffers of every size.
    fn requirements(&self) -> Result<vk::MemoryRequirements> {
        self.device.running()?;
        if !self.device.adapter.has(Ability::SparseBuffers) {
            return Err(lacks("virtual memory", "sparse buffers with residency and aliasing"));
        }
        // Only Vulkan 1.3 tells them without a buffer.
        // SAFETY: the device has the features that the description needs, and nothing else sees the buffer.
        let ask = |info: &vk::BufferCreateInfo| unsafe {
            let (device, buffer) = (&self.device.raw, self.device.raw.create_buffer(info, None)?);
            let needs = device.get_buffer_memory_requirements(buffer);
            device.destroy_buffer(buffer, None);
            Ok(needs)
        };
        self.requirements.get_or_try(|| self.described(1, ask)).copied()
    }

    /// What every size, and every offset in a buffer, is a multiple of.
    pub fn granule(&self) -> Result<u64> {
        self.requirements().map(|needs| needs.alignment)
    }

    /// A buffer with no memory, unless the driver's sparse address space has no room for it.
    pub fn buffer(self: &Arc<Self>, size: u64) -> Result<Option<SparseBuffer>> {
        self.granule()?;
        let [largest, all] = self.device.adapter.limits.sparse_bytes;
        let grown = |before: u64| before.checked_add(size).filter(|&after| size <= largest && after <= all);
        if self.device.sparse_bytes.fetch_update(Ordering::Relaxed, Ordering::Relaxed, grown).is_err() {
            return Ok(None);
        }
        // SAFETY: the device has the features that the description needs, and the size is within its limits.
        let create = |info: &vk::BufferCreateInfo| unsafe { Buffer::unbound(&self.device, info) };
        let buffer = self
            .described(size, create)
            .inspect_err(|_| _ = self.device.sparse_bytes.fetch_sub(size, Ordering::Relaxed))?;
        Ok(Some(SparseBuffer { buffer: Arc::new(buffer), sparse: self.clone() }))
    }

    /// The sizes of the allocations that some memory is made of.
    fn pieces(&self, size: u64) -> impl Iterator<Item = u64> {
        let most = if size <= self.device.adapter.limits.buffer_bytes { size } else { LEAST_BUFFER_BYTES };
        (0..size).step_by(most as usize).map(move |start| most.min(size - start))
    }

    /// The memory that [`SparseMemory::export`] gave the files for. Its size is not zero.
    pub fn import(&self, size: u64, files: Vec<Descriptor>) -> Result<SparseMemory> {
        if !self.shares() {
            return Err(lacks("sharing virtual memory", "VK_KHR_external_memory_fd for sparse buffers"));
        }
        if self.pieces(size).count() != files.len() {
            return Err(vk::Result::ERROR_INVALID_EXTERNAL_HANDLE.into());
        }
        let needs = self.requirements()?;
        let mut memory = SparseMemory { device: self.device.clone(), pieces: Vec::new(), shareable: false };
        for (size, file) in self.pieces(size).zip(files) {
            let file = MemoryFile { file, size, dedicated: false };
            memory.pieces.push((file.import(&self.device, needs, Default::default())?, size));
        }
        Ok(memory)
    }

    pub fn memory(&self, size: u64) -> Result<SparseMemory> {
        let (device, types) = (&self.device, self.requirements()?.memory_type_bits);
        let (index, heap_size) = memory_type(device, types, Memory::DEVICE_LOCAL, Memory::empty())
            .ok_or_else(|| lacks("virtual memory", "device memory for sparse buffers"))?;
        if size > heap_size {
            return Err(Error::OutOfMemory);
        }
        let mut memory = SparseMemory { device: device.clone(), pieces: Vec::new(), shareable: self.shares() };
        for piece in self.pieces(size) {
            let mut exported = vk::ExportMemoryAllocateInfo::default().handle_types(FILE);
            let mut addressed = vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
            let info = vk::MemoryAllocateInfo::default()
                .allocation_size(piece)
                .memory_type_index(index)
                .push_next(&mut addressed);
            let info = if memory.shareable { info.push_next(&mut exported) } else { info };
            // SAFETY: the type exists, and the size is within its heap and the driver's limit.
            memory.pieces.push((unsafe { device.raw.allocate_memory(&info, None) }?, piece));
        }
        Ok(memory)
    }
}

impl SparseBuffer {
    /// Puts the first `size` bytes of `memory`, or else nothing, at a device address. Returns when that is done.
    ///
    /// # Safety
    /// The range is made of whole granules of the buffer, and no work is using it. The memory is this device's, has
    /// `size` bytes, and lives while work uses the range.
    pub unsafe fn bind(&self, address: u64, size: u64, memory: Option<&SparseMemory>) -> Result<()> {
        let device = &self.sparse.device;
        // Static destructors unmap too. The memory is leaked by then, so it can stay where it is.
        if memory.is_none() && device.destroyer().is_none() {
            return Ok(());
        }
        device.running()?;
        let (nothing, start) = ([(vk::DeviceMemory::null(), size)], address - self.buffer.address());
        let (mut binds, mut done) = (Vec::new(), 0);
        for &(piece, length) in memory.map_or(&nothing[..], |memory| &memory.pieces) {
            let length = length.min(size - done);
            let bind = vk::SparseMemoryBind::default().resource_offset(start + done).size(length).memory(piece);
            binds.extend((length > 0).then_some(bind));
            done += length;
        }
        let buffers = [vk::SparseBufferMemoryBindInfo::default().buffer(self.buffer.raw).binds(&binds)];
        let info = [vk::BindSparseInfo::default().buffer_binds(&buffers)];
        // SAFETY: the queue can bind and its lock makes this its only user. The caller vouches for the range.
        unsafe {
            let fence = device.raw.create_fence(&vk::FenceCreateInfo::default(), None)?;
            let submitted = device.raw.queue_bind_sparse(self.sparse.queue.lock().0, &info, fence);
            let ended = submitted.and_then(|()| device.raw.wait_for_fences(&[fence], true, u64::MAX));
            device.raw.destroy_fence(fence, None);
            Ok(ended?)
        }
    }
}

impl SparseMemory {
    pub fn is_shareable(&self) -> bool {
        self.shareable
    }

    pub fn export(&self) -> Result<Vec<Descriptor>> {
        // SAFETY: shareable memory was allocated for export.
        let export = |&(piece, _): &(_, u64)| unsafe { self.device.export(piece) };
        if self.shareable { self.pieces.iter().map(export).collect() } else { Err(not_shareable()) }
    }
}

impl Drop for SparseBuffer {
    fn drop(&mut self) {
        self.sparse.device.sparse_bytes.fetch_sub(self.buffer.size(), Ordering::Relaxed);
    }
}

impl Drop for SparseMemory {
    fn drop(&mut self) {
        let Some(device) = self.device.destroyer() else { return };
        // SAFETY: whoever binds the memory keeps it while work uses it.
        self.pieces.iter().for_each(|&(piece, _)| unsafe { device.free_memory(piece, None) });
    }
}
