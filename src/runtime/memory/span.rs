//! A piece of a buffer that has one owner, and places inside it.

use std::sync::{Arc, OnceLock};

use super::heap::Heap;
use super::physical::Backing;
use crate::runtime::checker::{self, Owner, Permit};
use crate::util::os;
use crate::vulkan::{self, Ability, Buffer, Device, LEAST_BUFFER_BYTES, Placement};

/// The distance between the windows of a span. They overlap by as much, so a range of this size lies in one of them.
pub(super) const WINDOW_STEP: u64 = LEAST_BUFFER_BYTES / 2;

/// Goes back to its heap on drop. One with no heap has its buffer to itself.
pub struct Span {
    buffer: Arc<Buffer>,
    /// Further buffers in order, if the span is over more of the host's pages than one can hold.
    windows: Vec<Buffer>,
    address: u64,
    size: u64,
    heap: Option<Arc<Heap>>,
    placement: Placement,
    /// What must outlive the buffers.
    _kept: Option<Box<dyn Send + Sync>>,
    permit: OnceLock<Permit>,
    /// The memory and its size, if the span is past the largest buffer.
    pub(in crate::runtime) backing: Option<(Backing, u64)>,
}

/// A device address, and the span that it lies in.
#[derive(Clone)]
pub struct Place {
    pub span: Arc<Span>,
    pub address: u64,
}

impl Span {
    pub(super) fn new(buffer: Arc<Buffer>, address: u64, size: u64, heap: Option<Arc<Heap>>) -> Self {
        let placement = heap.as_ref().map_or(Placement::Pinned, |heap| heap.placement);
        Self {
            buffer,
            windows: Vec::new(),
            address,
            size,
            heap,
            placement,
            _kept: None,
            permit: OnceLock::new(),
            backing: None,
        }
    }

    /// A span over `size` bytes of the process's memory.
    ///
    /// # Safety
    /// The memory stays mapped and writable while the span lives.
    pub(super) unsafe fn over_host(device: &Arc<Device>, host: u64, size: u64) -> vulkan::Result<Self> {
        let windowed = device.adapter.has(Ability::HostAddresses)
            && host % os::page_size() + size > device.adapter.limits.buffer_bytes;
        let (step, most) =
            if windowed { (WINDOW_STEP, 2 * WINDOW_STEP - host % os::page_size()) } else { (size, size) };
        // SAFETY: as this function requires.
        let import = |start: u64| unsafe { Buffer::import(device, host + start, most.min(size - start)) };
        let first = import(0)?;
        let address = first.address() + (host - first.host().expect("an imported buffer has a host address"));
        let mut span = Self::new(Arc::new(first), address, size, None);
        span.windows = (step..size).step_by(step as usize).map(import).collect::<vulkan::Result<_>>()?;
        Ok(span)
    }

    /// Says where a span with no heap lives, and gives it what it depends on.
    pub(super) fn keeping(mut self, placement: Placement, kept: impl Send + Sync + 'static) -> Self {
        self.placement = placement;
        self._kept = Some(Box::new(kept));
        self
    }

    /// A part of a buffer over exported device memory. The lender is dropped with it.
    pub fn borrowed(buffer: Arc<Buffer>, address: u64, size: u64, lender: impl Send + Sync + 'static) -> Self {
        Self::new(buffer, address, size, None).keeping(Placement::Device, lender)
    }

    /// Tells the memory checker that kernels may touch these bytes of the span for as long as it lives.
    pub(in crate::runtime) fn permit(&self, address: u64, size: u64, owner: Owner) {
        if let Some(permit) = checker::permit(self.buffer.device(), address, size, owner) {
            _ = self.permit.set(permit);
        }
    }

    pub fn buffer(&self) -> &Buffer {
        &self.buffer
    }

    pub fn address(&self) -> u64 {
        self.address
    }

    /// The host address of the first byte, if the host can reach it.
    pub fn host(&self) -> Option<u64> {
        self.buffer.host().map(|host| host + (self.address - self.buffer.address()))
    }

    /// Whether the memory may be on the device's side of the bus.
    pub fn is_on_device(&self) -> bool {
        !matches!(self.placement, Placement::Pinned | Placement::Staging)
    }

    pub fn start(self: &Arc<Self>) -> Place {
        Place { span: self.clone(), address: self.address }
    }

    fn pointer<T>(&self, offset: u64, count: usize) -> *mut T {
        assert!(offset + (count * size_of::<T>()) as u64 <= self.size && offset.is_multiple_of(align_of::<T>() as u64));
        (self.host().expect("the span is mapped") + offset) as *mut T
    }

    /// Reads a number from a mapped span.
    pub fn read<T: Into<u64>>(&self, offset: u64) -> T {
        // SAFETY: the pointer is aligned and inside the mapping, and any bits make an unsigned number.
        unsafe { self.pointer::<T>(offset, 1).read_volatile() }
    }

    /// Fills `bytes` from a mapped span.
    pub fn read_bytes(&self, offset: u64, bytes: &mut [u8]) {
        // SAFETY: the range is inside the mapping, to which no reference exists.
        unsafe { self.pointer::<u8>(offset, bytes.len()).copy_to_nonoverlapping(bytes.as_mut_ptr(), bytes.len()) };
    }

    /// Writes to a mapped span.
    pub fn write<T: Copy>(&self, offset: u64, values: &[T]) {
        // SAFETY: the range is aligned and inside the mapping, to which no reference exists.
        unsafe { self.pointer::<T>(offset, values.len()).copy_from_nonoverlapping(values.as_ptr(), values.len()) };
    }
}

impl Drop for Span {
    fn drop(&mut self) {
        self.permit.take();
        self.heap.as_ref().inspect(|heap| heap.release(self.address, self.size));
    }
}

impl Place {
    pub fn offset(&self, bytes: u64) -> Self {
        Self { span: self.span.clone(), address: self.address + bytes }
    }

    pub fn in_buffer(&self) -> (&Buffer, u64) {
        let window = self.span.windows.iter().rfind(|window| window.address() <= self.address);
        (window.unwrap_or(&self.span.buffer), self.address)
    }

    /// Whether the place's buffer has `size` bytes from here on. Beyond that, only a shader can go.
    pub fn has(&self, size: u64) -> bool {
        let (buffer, address) = self.in_buffer();
        address + size <= buffer.address() + buffer.size()
    }

    pub fn host(&self) -> Option<u64> {
        self.span.host().map(|host| host + (self.address - self.span.address))
    }
}
