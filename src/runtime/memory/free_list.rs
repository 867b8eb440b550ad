//! The free ranges of a heap's chunks: best fit, and merged on release.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

#[derive(Default)]
pub struct FreeList {
    /// Each range's end, by its start.
    by_address: BTreeMap<u64, u64>,
    /// Each range's size and start.
    by_size: BTreeSet<(u64, u64)>,
}

impl FreeList {
    /// Takes `size` bytes from the start of the smallest range that has them.
    pub fn take(&mut self, size: u64) -> Option<u64> {
        let &(length, start) = self.by_size.range((size, 0)..).next()?;
        self.remove(start..start + length);
        if length > size {
            self.insert(start + size..start + length);
        }
        Some(start)
    }

    /// Frees a range of `chunk`, and returns the free range that it is now part of. Chunks can touch, but never merge.
    pub fn give(&mut self, mut range: Range<u64>, chunk: &Range<u64>) -> Range<u64> {
        let before = self.by_address.range(chunk.start..range.start).next_back().map(|(&start, &end)| start..end);
        if let Some(before) = before.filter(|before| before.end == range.start) {
            range.start = before.start;
            self.remove(before);
        }
        if let Some(&end) = self.by_address.get(&range.end).filter(|_| range.end < chunk.end) {
            self.remove(range.end..end);
            range.end = end;
        }
        self.insert(range.clone());
        range
    }

    /// Forgets one whole free range.
    pub fn remove(&mut self, range: Range<u64>) {
        self.by_address.remove(&range.start);
        self.by_size.remove(&(range.end - range.start, range.start));
    }

    fn insert(&mut self, range: Range<u64>) {
        self.by_address.insert(range.start, range.end);
        self.by_size.insert((range.end - range.start, range.start));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_merge_within_a_chunk_only() {
        let (mut list, low, high) = (FreeList::default(), 0..100, 100..150);
        list.give(low.clone(), &low);
        assert_eq!(list.give(high.clone(), &high), high);
        assert_eq!(list.take(101), None);
        assert_eq!([50, 30, 30, 40].map(|size| list.take(size)), [100, 0, 30, 60].map(Some));
        assert_eq!(list.give(high.clone(), &high), high);
        assert_eq!(list.give(0..30, &low), 0..30);
        assert_eq!(list.give(60..100, &low), 60..100);
        assert_eq!(list.give(30..60, &low), low);
    }
}
