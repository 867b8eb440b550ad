//! What the program has said about each page of managed memory. The pages stay in system memory whatever it says.

use std::sync::Arc;

use super::{Allocation, find};
use crate::abi::{hipErrorInvalidValue, hipInvalidDeviceId};
use crate::runtime::Result;
use crate::util::lock::Mutex;

const PAGE_BYTES: u64 = 4096;

/// Empty until the first hint.
#[derive(Default)]
pub struct Advice(Mutex<Vec<Hints>>);

/// A location is a device's ordinal, `hipCpuDeviceId`, or `hipInvalidDeviceId` for none.
#[derive(Clone, Copy)]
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

/// The pages that hold a range of one allocation.
pub struct Pages {
    allocation: Arc<Allocation>,
    range: std::ops::Range<usize>,
}

impl Pages {
    /// Fails unless the range is not empty and lies inside an allocation.
    pub fn new(address: u64, size: u64) -> Result<Self> {
        let found = find(address).filter(|(allocation, offset)| (1..=allocation.size - offset).contains(&size));
        let (allocation, offset) = found.ok_or(hipErrorInvalidValue)?;
        Ok(Self { allocation, range: (offset / PAGE_BYTES) as usize..(offset + size).div_ceil(PAGE_BYTES) as usize })
    }

    pub fn are_managed(&self) -> bool {
        self.allocation.kind.is_managed()
    }

    /// Whether the pages are plain device memory, which is coarse-grained.
    pub fn are_on_device(&self) -> bool {
        self.allocation.host.is_none()
    }

    pub fn change(&self, change: impl Fn(&mut Hints)) {
        let mut pages = self.allocation.advice.0.lock();
        pages.resize(self.allocation.size.div_ceil(PAGE_BYTES) as usize, NO_HINTS);
        pages[self.range.clone()].iter_mut().for_each(change);
    }

    /// One value from each page, joined.
    pub fn join<T>(&self, value: impl Fn(&Hints) -> T, join: impl Fn(T, T) -> T) -> T {
        let pages = self.allocation.advice.0.lock();
        let pages = pages.get(self.range.clone()).unwrap_or_default();
        pages.iter().map(&value).reduce(join).unwrap_or_else(|| value(&NO_HINTS))
    }
}
