//! Hints about managed memory. They are checked and kept; the memory stays where every side can reach it.

use std::ffi::{c_int, c_uint, c_void};

use super::boundary::store;
use super::convert::{load, require, stream_of};
use super::hip7;
use crate::abi::*;
use crate::runtime::memory::advice::{Hints, Pages};
use crate::runtime::{Result, device, memory};

/// The bit of [`Hints::accessed_by`] for the CPU or a device.
fn location_bit(location: c_int) -> Result<u64> {
    Ok(1u64.checked_shl((location + 1) as u32).ok_or(hipErrorInvalidDevice)?)
}

/// `hipCpuDeviceId` or a device's ordinal.
fn numbered(location: c_int) -> Result<c_int> {
    if location == hipCpuDeviceId { Ok(location) } else { device::get(location).map(|_| location) }
}

/// Every NUMA node counts as the CPU.
fn described(location: hipMemLocation) -> Result<c_int> {
    match location.r#type {
        hipMemLocationTypeDevice => device::get(location.id).map(|_| location.id),
        hipMemLocationTypeHost | hipMemLocationTypeHostNumaCurrent => Ok(hipCpuDeviceId),
        hipMemLocationTypeHostNuma if location.id >= 0 => Ok(hipCpuDeviceId),
        _ => Err(hipErrorInvalidValue.into()),
    }
}

fn prefetch(pointer: *const c_void, size: usize, location: Result<c_int>, stream: hipStream_t) -> Result<()> {
    let (pages, location) = (Pages::new(pointer as u64, size as u64)?, location?);
    stream_of(stream).map(|_| pages.change(|hints| hints.prefetch_location = location))
}

/// Advice that is about no location ignores a bad one.
fn advise(pointer: *const c_void, size: usize, advice: hipMemoryAdvise, location: Result<c_int>) -> Result<()> {
    hip7::forbid_unsafe()?;
    let pages = Pages::new(pointer as u64, size as u64)?;
    require(!pages.are_on_device())?;
    match advice {
        hipMemAdviseSetReadMostly | hipMemAdviseUnsetReadMostly => {
            pages.change(|hints| hints.read_mostly = advice == hipMemAdviseSetReadMostly);
        }
        hipMemAdviseSetCoarseGrain | hipMemAdviseUnsetCoarseGrain => {
            pages.change(|hints| hints.coarse_grained = advice == hipMemAdviseSetCoarseGrain);
        }
        hipMemAdviseSetPreferredLocation => location.map(|at| pages.change(|hints| hints.preferred_location = at))?,
        hipMemAdviseUnsetPreferredLocation => pages.change(|hints| hints.preferred_location = hipInvalidDeviceId),
        hipMemAdviseSetAccessedBy => {
            location_bit(location?).map(|bit| pages.change(|hints| hints.accessed_by |= bit))?
        }
        hipMemAdviseUnsetAccessedBy => {
            location_bit(location?).map(|bit| pages.change(|hints| hints.accessed_by &= !bit))?
        }
        _ => return Err(hipErrorInvalidValue.into()),
    }
    Ok(())
}

#[unsafe(no_mangle)]
pub extern "C" fn hipMemPrefetchAsync(
    pointer: *const c_void,
    size: usize,
    location: c_int,
    stream: hipStream_t,
) -> hipError_t {
    entry!(hipMemPrefetchAsync(pointer, size, location, stream), prefetch(pointer, size, numbered(location), stream))
}

#[unsafe(no_mangle)]
pub extern "C" fn hipMemPrefetchAsync_v2(
    pointer: *const c_void,
    size: usize,
    location: hipMemLocation,
    flags: c_uint,
    stream: hipStream_t,
) -> hipError_t {
    entry!(hipMemPrefetchAsync_v2(pointer, size, location, flags, stream), {
        require(flags == 0)?;
        prefetch(pointer, size, described(location), stream)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn hipMemAdvise(
    pointer: *const c_void,
    size: usize,
    advice: hipMemoryAdvise,
    location: c_int,
) -> hipError_t {
    entry!(hipMemAdvise(pointer, size, advice, location), advise(pointer, size, advice, numbered(location)))
}

#[unsafe(no_mangle)]
pub extern "C" fn hipMemAdvise_v2(
    pointer: *const c_void,
    size: usize,
    advice: hipMemoryAdvise,
    location: hipMemLocation,
) -> hipError_t {
    entry!(hipMemAdvise_v2(pointer, size, advice, location), advise(pointer, size, advice, described(location)))
}

/// The words of an attribute that holds for all the pages. Only the list of accessors can have more than one.
fn range_attribute(pages: &Pages, attribute: hipMemRangeAttribute, words: usize) -> Result<Vec<c_int>> {
    require(words == 1 || words > 1 && attribute == hipMemRangeAttributeAccessedBy)?;
    if !pages.are_managed() {
        return require(attribute == hipMemRangeAttributeCoherencyMode).map(|()| vec![pages.are_on_device().into()]);
    }
    let common =
        |value: fn(&Hints) -> c_int, mixed: c_int| vec![pages.join(value, |a, b| if a == b { a } else { mixed })];
    Ok(match attribute {
        hipMemRangeAttributeReadMostly => common(|hints| hints.read_mostly.into(), 0),
        hipMemRangeAttributePreferredLocation => common(|hints| hints.preferred_location, hipInvalidDeviceId),
        hipMemRangeAttributeLastPrefetchLocation => common(|hints| hints.prefetch_location, hipInvalidDeviceId),
        hipMemRangeAttributeCoherencyMode => {
            common(|hints| hints.coarse_grained.into(), hipMemRangeCoherencyModeIndeterminate as c_int)
        }
        hipMemRangeAttributeAccessedBy => {
            let bits = pages.join(|hints| hints.accessed_by, |a, b| a & b);
            // As on AMD's runtime, the CPU comes after the devices.
            let locations = (1..64).chain([0]).filter(|bit| bits >> bit & 1 != 0).map(|bit| bit - 1);
            locations.chain(std::iter::repeat(hipInvalidDeviceId)).take(words).collect()
        }
        _ => return Err(hipErrorInvalidValue.into()),
    })
}

/// # Safety
/// `data` is null or valid for a write of `size` bytes.
unsafe fn store_range_attribute(
    data: *mut c_void,
    size: usize,
    attribute: hipMemRangeAttribute,
    pages: &Pages,
) -> Result<()> {
    require(!data.is_null() && size.is_multiple_of(4))?;
    let words = range_attribute(pages, attribute, size / 4)?;
    // SAFETY: there are `size / 4` words.
    words.into_iter().enumerate().try_for_each(|(at, word)| unsafe { store(data.cast::<c_int>().add(at), word) })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemRangeGetAttribute(
    data: *mut c_void,
    dataSize: usize,
    attribute: hipMemRangeAttribute,
    pointer: *const c_void,
    size: usize,
) -> hipError_t {
    entry!(hipMemRangeGetAttribute(data, dataSize, attribute, pointer, size), {
        // SAFETY: `data` is null or has room for `dataSize` bytes.
        unsafe { store_range_attribute(data, dataSize, attribute, &Pages::new(pointer as u64, size as u64)?) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemRangeGetAttributes(
    data: *mut *mut c_void,
    dataSizes: *mut usize,
    attributes: *mut hipMemRangeAttribute,
    count: usize,
    pointer: *const c_void,
    size: usize,
) -> hipError_t {
    entry!(hipMemRangeGetAttributes(data, dataSizes, attributes, count, pointer, size), {
        require(count > 0 && !data.is_null() && !dataSizes.is_null() && !attributes.is_null())?;
        let pages = Pages::new(pointer as u64, size as u64)?;
        // SAFETY: the arrays have `count` elements, and each of `data` has the room that `dataSizes` gives.
        (0..count).try_for_each(|at| unsafe {
            store_range_attribute(load(data.add(at))?, load(dataSizes.add(at))?, load(attributes.add(at))?, &pages)
        })
    })
}

/// Every stream can reach managed memory at all times, so attaching changes nothing. A size of zero means all of it.
#[unsafe(no_mangle)]
pub extern "C" fn hipStreamAttachMemAsync(
    stream: hipStream_t,
    pointer: *mut c_void,
    size: usize,
    flags: c_uint,
) -> hipError_t {
    entry!(hipStreamAttachMemAsync(stream, pointer, size, flags), {
        stream_of(stream)?;
        require(
            matches!(flags, hipMemAttachGlobal | hipMemAttachHost) || flags == hipMemAttachSingle && !stream.is_null(),
        )?;
        match memory::find(pointer as u64) {
            Some((memory, _)) if memory.kind.is_managed() => require(size == 0 || size as u64 == memory.size),
            _ => require(Pages::new(pointer as u64, size as u64)?.are_managed()),
        }
    })
}
