//! Reserving addresses, making memory, and mapping the one to the other.

use std::ffi::{c_int, c_ulonglong, c_void};

use super::boundary::store;
use super::convert::{load, require};
use super::hip5;
use crate::abi::*;
use crate::runtime::memory::mapping;
use crate::runtime::memory::physical::{self, Physical, Request};
use crate::runtime::{Error, Result, device};

fn located(location: hipMemLocation) -> Result<c_int> {
    device::all()?;
    require(location.r#type == hipMemLocationTypeDevice && device::get(location.id).is_ok()).map(|()| location.id)
}

fn device_of(properties: &hipMemAllocationProp) -> Result<&'static device::Device> {
    if properties.r#type == hipMemAllocationTypeUncached {
        return Err(Error::with_cause(
            hipErrorNotSupported,
            "no uncached memory can be mapped; use hipExtMallocWithFlags",
        ));
    }
    require(properties.r#type == hipMemAllocationTypePinned)?;
    device::get(located(properties.location)?)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemGetAllocationGranularity(
    granularity: *mut usize,
    properties: *const hipMemAllocationProp,
    option: hipMemAllocationGranularity_flags,
) -> hipError_t {
    entry!(hipMemGetAllocationGranularity(granularity, properties, option), {
        require(option <= hipMemAllocationGranularityRecommended)?;
        // SAFETY: `properties` is null or readable, and `granularity` is null or a place for the result.
        unsafe {
            store(
                granularity,
                physical::granule(&*device_of(&hip5::load_allocation_properties(properties)?)?.context()?)? as usize,
            )
        }
    })
}

/// On a GPU the addresses take only the current device's memory, and `address` is not heeded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemAddressReserve(
    pointer: *mut *mut c_void,
    size: usize,
    alignment: usize,
    address: *mut c_void,
    flags: c_ulonglong,
) -> hipError_t {
    entry!(hipMemAddressReserve(pointer, size, alignment, address, flags), {
        require(!pointer.is_null() && flags == 0)?;
        if alignment.count_ones() > 1 {
            return Err(hipErrorOutOfMemory.into());
        }
        let start = mapping::reserve(&device::context()?, size as u64, alignment as u64, address as u64)?;
        // SAFETY: `pointer` is a place for the result.
        unsafe { store(pointer, start as *mut c_void) }
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn hipMemAddressFree(pointer: *mut c_void, size: usize) -> hipError_t {
    entry!(hipMemAddressFree(pointer, size), mapping::unreserve(pointer as u64, size as u64))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemCreate(
    handle: *mut hipMemGenericAllocationHandle_t,
    size: usize,
    properties: *const hipMemAllocationProp,
    flags: c_ulonglong,
) -> hipError_t {
    entry!(hipMemCreate(handle, size, properties, flags), {
        require(!handle.is_null() && size > 0 && flags == 0)?;
        // SAFETY: `properties` is null or readable.
        let properties = unsafe { hip5::load_allocation_properties(properties) }?;
        let context = device_of(&properties)?.context()?;
        let request = Request { handle_type: properties.requestedHandleType, flags: properties.allocFlags };
        if request.handle_type > hipMemHandleTypePosixFileDescriptor {
            return Err(hipErrorNotSupported.into());
        }
        // SAFETY: `handle` is a place for the result.
        unsafe { store(handle, Physical::create(&context, size as u64, request)?.handle as _) }
    })
}

/// The memory lasts until its last mapping is gone.
#[unsafe(no_mangle)]
pub extern "C" fn hipMemRelease(handle: hipMemGenericAllocationHandle_t) -> hipError_t {
    entry!(hipMemRelease(handle), Physical::find(handle as u64)?.release())
}

/// Each call wants a `hipMemRelease` of its own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemRetainAllocationHandle(
    handle: *mut hipMemGenericAllocationHandle_t,
    address: *mut c_void,
) -> hipError_t {
    entry!(hipMemRetainAllocationHandle(handle, address), {
        let memory = mapping::memory_at(address as u64)?;
        // SAFETY: `handle` is null or a place for the result.
        unsafe { store(handle, memory.handle as _) }.map(|()| memory.retain())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemGetAllocationPropertiesFromHandle(
    properties: *mut hipMemAllocationProp,
    handle: hipMemGenericAllocationHandle_t,
) -> hipError_t {
    entry!(hipMemGetAllocationPropertiesFromHandle(properties, handle), {
        let memory = Physical::find(handle as u64)?;
        let found = hipMemAllocationProp {
            r#type: hipMemAllocationTypePinned,
            requestedHandleType: memory.request.handle_type,
            location: hipMemLocation { r#type: hipMemLocationTypeDevice, id: memory.context.ordinal() },
            allocFlags: memory.request.flags,
            ..Default::default()
        };
        // SAFETY: `properties` is null or a place for the result.
        unsafe { hip5::store_allocation_properties(properties, found) }
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn hipMemMap(
    pointer: *mut c_void,
    size: usize,
    offset: usize,
    handle: hipMemGenericAllocationHandle_t,
    flags: c_ulonglong,
) -> hipError_t {
    entry!(hipMemMap(pointer, size, offset, handle, flags), {
        require(offset == 0 && flags == 0)?;
        mapping::map(pointer as u64, size as u64, Physical::find(handle as u64)?)
    })
}

/// Takes whole mappings that follow each other, and waits for the device first.
#[unsafe(no_mangle)]
pub extern "C" fn hipMemUnmap(pointer: *mut c_void, size: usize) -> hipError_t {
    entry!(hipMemUnmap(pointer, size), mapping::unmap(pointer as u64, size as u64))
}

/// Copies and fills are refused without the access. A kernel that lacks it is not stopped.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemSetAccess(
    pointer: *mut c_void,
    size: usize,
    access: *const hipMemAccessDesc,
    count: usize,
) -> hipError_t {
    entry!(hipMemSetAccess(pointer, size, access, count), {
        require(!access.is_null() && count > 0)?;
        let grant = |at| {
            // SAFETY: `access` holds `count` descriptions.
            let hipMemAccessDesc { location, flags } = unsafe { load(access.add(at)) }?;
            require(flags <= hipMemAccessFlagsProtRead || flags == hipMemAccessFlagsProtReadWrite)?;
            Ok((located(location)?, flags))
        };
        mapping::set_access(pointer as u64, size as u64, &(0..count).map(grant).collect::<Result<Vec<_>>>()?)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemGetAccess(
    flags: *mut c_ulonglong,
    location: *const hipMemLocation,
    pointer: *mut c_void,
) -> hipError_t {
    entry!(hipMemGetAccess(flags, location, pointer), {
        // SAFETY: `location` is null or readable, and `flags` is null or a place for the result.
        unsafe { store(flags, mapping::access(pointer as u64, located(load(location)?)?)?.into()) }
    })
}
