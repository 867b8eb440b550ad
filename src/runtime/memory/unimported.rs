//! Registered memory on a driver that cannot import the program's pages. Copies stage it as they do pageable memory, and
//! kernels cannot reach it.

use std::collections::BTreeMap;

use super::find;
use super::registered::register;
use crate::abi::*;
use crate::runtime::{Error, Result, device};
use crate::util::lock::Mutex;
use crate::util::os;
use crate::vulkan::Ability;

/// By their starts. They can overlap.
static RANGES: Mutex<BTreeMap<u64, Range>> = Mutex::new(BTreeMap::new());

struct Range {
    end: u64,
    flags: u32,
}

fn overlapping(ranges: &BTreeMap<u64, Range>, start: u64, end: u64) -> Option<&Range> {
    ranges.range(..end).map(|(_, range)| range).rfind(|range| range.end > start)
}

fn out_of_reach() -> Error {
    let cause = "registered memory can only be copied, as the Vulkan driver lacks VK_EXT_external_memory_host; \
                 use hipHostMalloc";
    Error::with_cause(hipErrorNotSupported, cause)
}

/// As [`register`], for memory that only copies may turn out to use.
///
/// # Safety
/// As for that function.
pub unsafe fn register_for_copies(host: u64, size: u64, flags: u32, may_overlap: bool) -> Result<()> {
    if device::context()?.adapter().has(Ability::HostImport) {
        // SAFETY: as this function requires.
        return unsafe { register(host, size, flags, may_overlap) };
    }
    let is_own = |end: &u64| os::is_mapped(host, size) && find(host).or(find(end - 1)).is_none();
    let end = host.checked_add(size).filter(is_own).ok_or(hipErrorInvalidValue)?;
    if flags & hipHostRegisterMapped != 0 {
        return Err(out_of_reach());
    }
    let mut ranges = RANGES.lock();
    if !may_overlap && overlapping(&ranges, host, end).is_some() {
        return Err(hipErrorHostMemoryAlreadyRegistered.into());
    }
    let end = ranges.get(&host).map_or(end, |earlier| end.max(earlier.end));
    ranges.insert(host, Range { end, flags });
    Ok(())
}

/// Says whether a range started there. No copy still uses it, as those of pageable memory end before they return.
pub(super) fn forget(host: u64) -> bool {
    RANGES.lock().remove(&host).is_some()
}

/// The flags that an address was registered with, if it is in such memory.
pub fn unimported_flags(address: u64) -> Option<u32> {
    overlapping(&RANGES.lock(), address, address.saturating_add(1)).map(|range| range.flags)
}

/// The error of a call that needs an address to be in an allocation.
pub fn not_allocated(address: u64) -> Error {
    if unimported_flags(address).is_some() { out_of_reach() } else { hipErrorInvalidValue.into() }
}
