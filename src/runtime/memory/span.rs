//! A piece of a buffer that has one owner, and places inside it.

use std::sync::Arc;

use super::heap::Heap;
use crate::vulkan::{Buffer, Placement};

/// Goes back to its heap on drop. One with no heap is part of an imported buffer.
pub struct Span {
    buffer: Arc<Buffer>,
    address: u64,
    size: u64,
    heap: Option<Arc<Heap>>,
    /// What keeps device memory that is another process's or API's.
    lender: Option<Box<dyn Send + Sync>>,
}

/// A device address, and the span that it lies in.
#[derive(Clone)]
pub struct Place {
    pub span: Arc<Span>,
    pub address: u64,
}

impl Span {
    pub(super) fn new(buffer: Arc<Buffer>, address: u64, size: u64, heap: Option<Arc<Heap>>) -> Self {
        Self { buffer, address, size, heap, lender: None }
    }

    /// A part of a buffer over exported device memory. The lender is dropped with it.
    pub fn borrowed(buffer: Arc<Buffer>, address: u64, size: u64, lender: impl Send + Sync + 'static) -> Self {
        Self { buffer, address, size, heap: None, lender: Some(Box::new(lender)) }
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
        let on_device = |heap: &Arc<Heap>| !matches!(heap.placement, Placement::Pinned | Placement::Staging);
        self.lender.is_some() || self.heap.as_ref().is_some_and(on_device)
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
        self.heap.as_ref().inspect(|heap| heap.release(self.address, self.size));
    }
}

impl Place {
    pub fn offset(&self, bytes: u64) -> Self {
        Self { span: self.span.clone(), address: self.address + bytes }
    }

    pub fn in_buffer(&self) -> (&Buffer, u64) {
        (self.span.buffer(), self.address)
    }
}
