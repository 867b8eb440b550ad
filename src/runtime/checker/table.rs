//! One device's copy of the table of valid memory, where running kernels see the host's writes.

use std::collections::hash_map::Entry;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{Ordering, fence};

use rustc_hash::FxHashMap;

use super::AddressSpace;
use super::ranges::Ranges;
use crate::runtime::Result;
use crate::runtime::memory::Span;
use crate::translate::check::{LEAF_BYTES, PAGE_BYTES, ROOT_BIAS, ROOT_LAST, WIDEST_ACCESS};
use crate::util::lock::Mutex;
use crate::vulkan::{Buffer, Device, Placement};

const LEAF_PAGES: u64 = LEAF_BYTES / 4;

pub struct Table {
    device: Arc<Device>,
    pub(super) space: AddressSpace,
    root: Span,
    /// The leaf of all addresses that never had a valid byte near them.
    _empty: Span,
    /// By index in the root.
    leaves: Mutex<FxHashMap<u32, Span>>,
}

/// A buffer of its own, because what a heap gives would be valid memory.
fn filled(device: &Arc<Device>, words: &[u64]) -> Result<Span> {
    let size = size_of_val(words) as u64;
    let buffer = Arc::new(Buffer::new(device, Placement::Upload, size)?);
    let span = Span::borrowed(buffer.clone(), buffer.address(), size, ());
    span.write(0, words);
    Ok(span)
}

fn leaf(device: &Arc<Device>) -> Result<Span> {
    filled(device, &vec![0; LEAF_BYTES as usize / 8])
}

impl Table {
    pub(super) fn new(device: &Arc<Device>) -> Result<Self> {
        let empty = leaf(device)?;
        let root = filled(device, &vec![empty.address(); ROOT_LAST as usize + 1])?;
        let space = AddressSpace::of(device);
        Ok(Self { device: device.clone(), space, root, _empty: empty, leaves: Mutex::default() })
    }

    pub(super) fn address(&self) -> u64 {
        self.root.address()
    }

    /// Writes anew the entries that depend on a range.
    pub(super) fn update(&self, valid: &Ranges, range: &Range<u64>) -> Result<()> {
        // A driver that has shut down has unmapped the table.
        if self.device.running().is_err() {
            return Ok(());
        }
        let (mut page, end) = (range.start.saturating_sub(WIDEST_ACCESS) / PAGE_BYTES, range.end.div_ceil(PAGE_BYTES));
        let mut leaves = self.leaves.lock();
        while page < end {
            let index = ((page / LEAF_PAGES) as u32).wrapping_add(ROOT_BIAS);
            let pages = page..end.min((page + 1).next_multiple_of(LEAF_PAGES));
            page = pages.end;
            let leaf = match leaves.entry(index) {
                _ if index >= ROOT_LAST => continue,
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(vacant) => vacant.insert(leaf(&self.device)?),
            };
            leaf.write(pages.start % LEAF_PAGES * 4, &valid.entries(self.space, pages));
            // A running kernel must not find a leaf before its contents.
            fence(Ordering::SeqCst);
            self.root.write(8 * u64::from(index), &[leaf.address()]);
        }
        fence(Ordering::SeqCst);
        Ok(())
    }
}
