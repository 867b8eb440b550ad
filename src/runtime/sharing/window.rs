//! A buffer over a chunk of another process's heap, through which the allocations in it are opened.
//!
//! A driver shares whole chunks. Where the device's memory is the host's, pages that hold nothing open are read-only.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::link::Lease;
use crate::abi::hipErrorOutOfMemory;
use crate::runtime::memory::Span;
use crate::runtime::{Context, Result};
use crate::util::lock::Mutex;
use crate::util::{os, os_shared};
use crate::vulkan::{Buffer, MemoryFile};

pub struct Window {
    buffer: Arc<Buffer>,
    /// The pages of each span that is open, by its offset.
    open: Mutex<BTreeMap<u64, Range<u64>>>,
}

/// What a span of a window holds. The lease goes last, so a chunk outlives every window on it.
struct Pane {
    window: Arc<Window>,
    offset: u64,
    _lease: Lease,
}

fn pages(address: u64, size: u64) -> Range<u64> {
    address - address % os::page_size()..(address + size).next_multiple_of(os::page_size())
}

impl Window {
    pub fn new(context: &Context, file: &MemoryFile) -> Result<Arc<Self>> {
        let buffer = Arc::new(Buffer::open(&context.engine.device, file)?);
        let window = Self { buffer, open: Mutex::default() };
        window.set_writable(pages(window.address(), file.size), false);
        Ok(Arc::new(window))
    }

    fn address(&self) -> u64 {
        self.buffer.address()
    }

    /// A device that was lost and opened again has another context.
    pub fn is_on(&self, context: &Context) -> bool {
        self.buffer.is_on(&context.engine.device)
    }

    pub fn has_open(&self, offset: u64) -> bool {
        self.open.lock().contains_key(&offset)
    }

    /// The range lies inside the chunk, and is not open.
    pub fn span(self: &Arc<Self>, offset: u64, size: u64, lease: Lease) -> Result<Span> {
        let (address, mut open) = (self.address() + offset, self.open.lock());
        let pages = pages(address, size);
        if !self.set_writable(pages.clone(), true) {
            return Err(hipErrorOutOfMemory.into());
        }
        open.insert(offset, pages);
        Ok(Span::borrowed(self.buffer.clone(), address, size, Pane { window: self.clone(), offset, _lease: lease }))
    }

    fn set_writable(&self, pages: Range<u64>, writable: bool) -> bool {
        let guarded = self.buffer.host() == Some(self.address()) && self.address().is_multiple_of(os::page_size());
        // SAFETY: the pages are the buffer's, and commands write only to spans, whose pages stay writable.
        !guarded || unsafe { os_shared::set_writable(pages, writable) }
    }
}

impl Drop for Pane {
    fn drop(&mut self) {
        let mut open = self.window.open.lock();
        let Some(Range { start, end }) = open.remove(&self.offset) else { return };
        // Its neighbours may have its first page and its last.
        let start = open.range(..self.offset).next_back().map_or(start, |(_, before)| start.max(before.end));
        let end = open.range(self.offset..).next().map_or(end, |(_, after)| end.min(after.start));
        if start < end {
            self.window.set_writable(start..end, false);
        }
    }
}
