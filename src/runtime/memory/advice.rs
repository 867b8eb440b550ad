//! What the program has said about each page of managed or pageable memory. The pages stay where they are.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::{Allocation, Kind, find};
use crate::abi::hipInvalidDeviceId;
use crate::runtime::{Result, device, require};
use crate::util::lock::Mutex;
use crate::util::os;

const PAGE_BYTES: u64 = 4096;

/// For memory in no allocation. Nothing tells when that is freed, so its hints stay.
static PAGEABLE: Advice = Advice(Mutex::new(BTreeMap::new()));

/// Runs of pages by their first. Each lasts until the next, and differs from the one before it.
#[derive(Default)]
pub struct Advice(Mutex<BTreeMap<u64, Hints>>);

/// A location is a device's ordinal, `hipCpuDeviceId`, or `hipInvalidDeviceId` for none.
#[derive(Clone, Copy, PartialEq)]
pub struct Hints {
    pub read_mostly: bool,
    pub coarse_grained: bool,
    pub preferred_location: i32,
    pub prefetch_location: i32,
    /// Bit `n + 1` stands for location `n`.
    pub accessed_by: u64,
}

const NO_HINTS: Hints = Hints {
    read_mostly: false,
    coarse_grained: false,
    preferred_location: hipInvalidDeviceId,
    prefetch_location: hipInvalidDeviceId,
    accessed_by: 0,
};

/// The pages that hold a range of one allocation, or of pageable memory.
pub struct Pages {
    allocation: Option<Arc<Allocation>>,
    range: Range<u64>,
}

fn hints_at(runs: &BTreeMap<u64, Hints>, page: u64) -> Hints {
    runs.range(..=page).next_back().map_or(NO_HINTS, |(_, &hints)| hints)
}

impl Advice {
    fn change(&self, pages: Range<u64>, change: impl Fn(&mut Hints)) {
        let mut runs = self.0.lock();
        for edge in [pages.start, pages.end] {
            let hints = hints_at(&runs, edge);
            runs.insert(edge, hints);
        }
        runs.range_mut(pages.clone()).for_each(|(_, hints)| change(hints));
        let mut last = pages.start.checked_sub(1).map_or(NO_HINTS, |page| hints_at(&runs, page));
        let repeats =
            runs.range(pages.start..=pages.end).filter(|(_, hints)| std::mem::replace(&mut last, **hints) == **hints);
        for page in repeats.map(|(&page, _)| page).collect::<Vec<_>>() {
            runs.remove(&page);
        }
    }
}

fn kernels_reach_pageable_memory() -> bool {
    device::current().is_ok_and(|device| device.has_pageable_access())
}

impl Pages {
    /// Fails unless the range is not empty, and lies inside an allocation or in pageable memory that kernels can use.
    pub fn new(address: u64, size: u64) -> Result<Self> {
        require(size > 0 && address.checked_add(size).is_some())?;
        let (allocation, start) = match find(address) {
            Some((allocation, offset)) => {
                require(size <= allocation.size - offset).map(|()| (Some(allocation), offset))?
            }
            None => {
                require(kernels_reach_pageable_memory() && os::is_mapped(address, size)).map(|()| (None, address))?
            }
        };
        Ok(Self { allocation, range: start / PAGE_BYTES..(start + size).div_ceil(PAGE_BYTES) })
    }

    /// Whether the pages count as managed, as the program's own do where kernels can use those.
    pub fn are_managed(&self) -> bool {
        let counts = |kind: Kind| kind.is_managed() || kind == Kind::Registered && kernels_reach_pageable_memory();
        self.allocation.as_ref().is_none_or(|allocation| counts(allocation.kind))
    }

    /// Whether the pages are plain device memory, which is coarse-grained.
    pub fn are_on_device(&self) -> bool {
        self.allocation.as_ref().is_some_and(|allocation| allocation.host.is_none())
    }

    fn advice(&self) -> &Advice {
        self.allocation.as_ref().map_or(&PAGEABLE, |allocation| &allocation.advice)
    }

    pub fn change(&self, change: impl Fn(&mut Hints)) {
        self.advice().change(self.range.clone(), change);
    }

    /// The values of the pages, joined. Equal ones that follow each other may count once.
    pub fn join<T>(&self, value: impl Fn(&Hints) -> T, join: impl Fn(T, T) -> T) -> T {
        let runs = self.advice().0.lock();
        let first = value(&hints_at(&runs, self.range.start));
        runs.range(self.range.clone()).map(|(_, hints)| value(hints)).fold(first, join)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_split_and_merge() {
        let advice = Advice::default();
        let after = |pages, on| {
            advice.change(pages, |hints| hints.read_mostly = on);
            advice.0.lock().iter().map(|(&page, hints)| (page, hints.read_mostly)).collect::<Vec<_>>()
        };
        assert_eq!(after(0..8, true), [(0, true), (8, false)]);
        assert_eq!(after(2..4, false), [(0, true), (2, false), (4, true), (8, false)]);
        assert_eq!(after(2..9, true), [(0, true), (9, false)]);
        assert_eq!(after(0..20, false), []);
    }
}
