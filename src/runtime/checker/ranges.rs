//! The valid regions, which may overlap, as imports of one piece of memory do.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{AddressSpace, Region};
use crate::translate::check::{PAGE_BYTES, WIDEST_ACCESS};

/// The space, the size's power of two, the start, and a serial number. Among regions of like size, those that overlap a
/// range start near it.
pub(super) type Key = (AddressSpace, u32, u64, u64);

pub(super) struct Ranges {
    regions: BTreeMap<Key, Region>,
    serial: u64,
    /// A bit for each power of two that a size has had.
    powers: u64,
}

impl Ranges {
    pub const fn new() -> Self {
        Self { regions: BTreeMap::new(), serial: 0, powers: 0 }
    }

    /// The region is not empty.
    pub fn insert(&mut self, region: Region) -> Key {
        let power = (region.range.end - region.range.start).ilog2();
        self.serial += 1;
        self.powers |= 1 << power;
        let key = (region.space, power, region.range.start, self.serial);
        self.regions.insert(key, region);
        key
    }

    pub fn remove(&mut self, key: &Key) -> Option<Region> {
        self.regions.remove(key)
    }

    pub fn all(&self, space: AddressSpace) -> impl Iterator<Item = &Region> {
        self.regions.values().filter(move |region| region.space == space)
    }

    /// The runs of valid bytes that reach into a window, in order.
    fn runs(&self, space: AddressSpace, window: Range<u64>) -> Vec<Range<u64>> {
        let near = (0..63).filter(|power| self.powers >> power & 1 != 0).flat_map(|power| {
            self.regions
                .range((space, power, window.start.saturating_sub(2 << power), 0)..(space, power, window.end, 0))
        });
        let mut runs: Vec<_> = near.map(|(_, it)| it.range.clone()).filter(|run| run.end > window.start).collect();
        runs.sort_by_key(|run| run.start);
        runs.dedup_by(|next, run| (next.start <= run.end).then(|| run.end = run.end.max(next.end)).is_some());
        runs
    }

    /// The table's words for these pages. A gap between two runs in one page counts as valid.
    pub fn entries(&self, space: AddressSpace, pages: Range<u64>) -> Vec<u32> {
        let mut entries = vec![0; (pages.end - pages.start) as usize];
        for run in self.runs(space, pages.start * PAGE_BYTES..(pages.end * PAGE_BYTES).saturating_add(WIDEST_ACCESS)) {
            for page in pages.start.max(run.start / PAGE_BYTES)..pages.end.min(run.end.div_ceil(PAGE_BYTES)) {
                let (base, entry) = (page * PAGE_BYTES, &mut entries[(page - pages.start) as usize]);
                let first = if *entry == 0 { run.start.saturating_sub(base) as u32 } else { *entry & 0xffff };
                *entry = first | ((run.end - base).min(PAGE_BYTES + WIDEST_ACCESS) as u32) << 16;
            }
        }
        entries
    }
}

#[cfg(test)]
mod tests {
    use super::super::Owner;
    use super::*;

    #[test]
    fn entries_follow_regions_that_touch_overlap_and_go() {
        let (mut ranges, space) = (Ranges::new(), AddressSpace(0));
        let mut add = |space, range| ranges.insert(Region { space, range, owner: Owner::Runtime });
        add(AddressSpace(1), 0..0x9000);
        add(space, 0x1100..0x3000);
        let [next, inner] = [0x3000..0x3005, 0x2010..0x2020].map(|range| add(space, range));
        assert_eq!(ranges.entries(space, 0..5), [0, 0x1010_0100, 0x1005_0000, 0x0005_0000, 0]);
        assert_eq!(ranges.entries(space, 2..3), [0x1005_0000]);
        assert!(ranges.remove(&next).and(ranges.remove(&inner)).is_some());
        assert_eq!(ranges.entries(space, 2..4), [0x1000_0000, 0]);
    }
}
