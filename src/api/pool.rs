//! Stream-ordered allocation, and its pools.

use std::ffi::{c_int, c_void};
use std::sync::Arc;

use super::boundary::store;
use super::convert::{load, require, stream_or};
use super::hip7;
use crate::abi::*;
use crate::runtime::graph::capture;
use crate::runtime::graph::memory::{Block, Request};
use crate::runtime::memory::peer;
use crate::runtime::memory::pool::{self, Pool, Settings};
use crate::runtime::stream::Stream;
use crate::runtime::{Result, device, sharing};

fn located(location: hipMemLocation) -> Result<c_int> {
    require(location.r#type == hipMemLocationTypeDevice)?;
    device::get(location.id).map(|_| location.id)
}

/// The device of a pool with these properties.
pub(super) fn device_of(properties: &hipMemPoolProps) -> Result<c_int> {
    require(properties.allocType == hipMemAllocationTypePinned)?;
    Ok(located(properties.location).map_err(|_| hipErrorInvalidValue)?)
}

/// A pool's own device always reads and writes its memory. Only its peers can be granted access.
pub(super) fn check_access(owner: c_int, access: &hipMemAccessDesc) -> Result<()> {
    match (located(access.location)? == owner, access.flags) {
        (true, hipMemAccessFlagsProtReadWrite) | (false, hipMemAccessFlagsProtNone) => Ok(()),
        (true, hipMemAccessFlagsProtNone | hipMemAccessFlagsProtRead) => Err(hipErrorInvalidDevice.into()),
        (false, hipMemAccessFlagsProtRead | hipMemAccessFlagsProtReadWrite) => {
            peer::check_reach(access.location.id, owner)
        }
        _ => Err(hipErrorInvalidValue.into()),
    }
}

fn allocate(pool: &Arc<Pool>, size: usize, stream: &Stream) -> Result<*mut c_void> {
    let (size, mut address) = (size as u64, 0);
    if size > 0 && capture::is_capturing(stream) {
        let location = hipMemLocation { r#type: hipMemLocationTypeDevice, id: pool.device };
        let properties = hipMemPoolProps { allocType: hipMemAllocationTypePinned, location, ..Default::default() };
        capture::extend(stream, |graph, dependencies| {
            let node;
            (node, address) =
                graph.add_allocation(dependencies, Request { properties, access: (std::ptr::null(), 0), size })?;
            Ok(node)
        })?;
    } else if size > 0 {
        address = pool.allocate(size, stream)?;
    }
    Ok(address as *mut c_void)
}

fn free(address: u64, stream: &Stream) -> Result<()> {
    if capture::is_capturing(stream) {
        return capture::extend(stream, |graph, dependencies| graph.add_free(dependencies, address));
    }
    match Block::find(address) {
        Some(block) => block.free().map(|()| stream.keep(block)),
        None => pool::free(address, stream),
    }
}

fn policy(settings: &mut Settings, attribute: hipMemPoolAttr) -> Option<&mut bool> {
    match attribute {
        hipMemPoolReuseFollowEventDependencies => Some(&mut settings.follow_events),
        hipMemPoolReuseAllowOpportunistic => Some(&mut settings.opportunistic),
        hipMemPoolReuseAllowInternalDependencies => Some(&mut settings.internal_dependencies),
        _ => None,
    }
}

fn amount(settings: &mut Settings, attribute: hipMemPoolAttr) -> Result<&mut u64> {
    Ok(match attribute {
        hipMemPoolAttrReleaseThreshold => &mut settings.threshold,
        hipMemPoolAttrReservedMemCurrent => &mut settings.usage.reserved.current,
        hipMemPoolAttrReservedMemHigh => &mut settings.usage.reserved.high,
        hipMemPoolAttrUsedMemCurrent => &mut settings.usage.used.current,
        hipMemPoolAttrUsedMemHigh => &mut settings.usage.used.high,
        _ => return Err(hipErrorInvalidValue.into()),
    })
}

/// # Safety
/// `value` is null or a place for a value of the attribute's type.
unsafe fn get_attribute(settings: &mut Settings, attribute: hipMemPoolAttr, value: *mut c_void) -> Result<()> {
    // SAFETY: as this function requires.
    unsafe {
        match policy(settings, attribute) {
            Some(allowed) => store(value.cast(), c_int::from(*allowed)),
            None => store(value.cast(), *amount(settings, attribute)?),
        }
    }
}

/// # Safety
/// `value` is null or holds a value of the attribute's type.
unsafe fn set_attribute(settings: &mut Settings, attribute: hipMemPoolAttr, value: *const c_void) -> Result<()> {
    if let Some(allowed) = policy(settings, attribute) {
        // SAFETY: as this function requires.
        return unsafe { load::<c_int>(value.cast()) }.map(|value| *allowed = value != 0);
    }
    let amount = amount(settings, attribute)?;
    // SAFETY: as this function requires.
    let bytes = unsafe { load(value.cast()) }?;
    let resets = matches!(attribute, hipMemPoolAttrReservedMemHigh | hipMemPoolAttrUsedMemHigh) && bytes == 0;
    require(resets || attribute == hipMemPoolAttrReleaseThreshold).map(|()| *amount = bytes)
}

/// The memory comes from the current pool of the stream's device.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMallocAsync(pointer: *mut *mut c_void, size: usize, stream: hipStream_t) -> hipError_t {
    entry!(hipMallocAsync(pointer, size, stream), {
        require(!pointer.is_null())?;
        let stream = stream_or(stream, hipErrorInvalidHandle)?;
        let current = Pool::current_of(stream.context.ordinal());
        // SAFETY: each pointer is null or a place for a result.
        unsafe { store(pointer, allocate(&current, size, &stream)?) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMallocFromPoolAsync(
    pointer: *mut *mut c_void,
    size: usize,
    pool: hipMemPool_t,
    stream: hipStream_t,
) -> hipError_t {
    entry!(hipMallocFromPoolAsync(pointer, size, pool, stream), {
        require(!pointer.is_null())?;
        // SAFETY: each pointer is null or a place for a result.
        unsafe {
            store(pointer, allocate(&Pool::find(pool as u64)?, size, &stream_or(stream, hipErrorInvalidHandle)?)?)
        }
    })
}

/// This frees what `hipMalloc` and allocation nodes gave, too. It does not wait.
#[unsafe(no_mangle)]
pub extern "C" fn hipFreeAsync(pointer: *mut c_void, stream: hipStream_t) -> hipError_t {
    entry!(
        hipFreeAsync(pointer, stream),
        require(!pointer.is_null()).and_then(|()| free(pointer as u64, &stream_or(stream, hipErrorInvalidHandle)?))
    )
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipDeviceGetDefaultMemPool(pool: *mut hipMemPool_t, ordinal: c_int) -> hipError_t {
    entry!(hipDeviceGetDefaultMemPool(pool, ordinal), {
        device::get(ordinal)?;
        // SAFETY: each pointer is null or a place for a result.
        unsafe { store(pool, Pool::default_of(ordinal).handle as hipMemPool_t) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipDeviceGetMemPool(pool: *mut hipMemPool_t, ordinal: c_int) -> hipError_t {
    entry!(hipDeviceGetMemPool(pool, ordinal), {
        require(device::get(ordinal).is_ok())?;
        // SAFETY: each pointer is null or a place for a result.
        unsafe { store(pool, Pool::current_of(ordinal).handle as hipMemPool_t) }
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn hipDeviceSetMemPool(ordinal: c_int, pool: hipMemPool_t) -> hipError_t {
    entry!(hipDeviceSetMemPool(ordinal, pool), {
        hip7::forbid_unsafe()?;
        require(device::get(ordinal).is_ok())?;
        let pool = Pool::find(pool as u64)?;
        Ok((pool.device == ordinal).then(|| pool.make_current()).ok_or(hipErrorInvalidDevice)?)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemPoolCreate(pool: *mut hipMemPool_t, properties: *const hipMemPoolProps) -> hipError_t {
    entry!(hipMemPoolCreate(pool, properties), {
        hip7::forbid_unsafe()?;
        require(!pool.is_null())?;
        // SAFETY: `properties` is null or readable, and `pool` is a place for the result.
        unsafe {
            let properties = load(properties)?;
            let made = Pool::create(device_of(&properties)?, properties.maxSize as u64);
            if properties.handleTypes == hipMemHandleTypePosixFileDescriptor {
                sharing::pool::allow(&made);
            }
            store(pool, made.handle as hipMemPool_t)
        }
    })
}

/// The pool's allocations last until they are freed.
#[unsafe(no_mangle)]
pub extern "C" fn hipMemPoolDestroy(pool: hipMemPool_t) -> hipError_t {
    entry!(hipMemPoolDestroy(pool), hip7::forbid_unsafe().and_then(|()| Pool::find(pool as u64)?.destroy()))
}

#[unsafe(no_mangle)]
pub extern "C" fn hipMemPoolTrimTo(pool: hipMemPool_t, keep: usize) -> hipError_t {
    entry!(hipMemPoolTrimTo(pool, keep), Pool::find(pool as u64).map(|pool| pool.trim(keep as u64)))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemPoolGetAttribute(
    pool: hipMemPool_t,
    attribute: hipMemPoolAttr,
    value: *mut c_void,
) -> hipError_t {
    entry!(hipMemPoolGetAttribute(pool, attribute, value), {
        // SAFETY: each pointer is null or a place for a result.
        unsafe { Pool::find(pool as u64)?.settings(|settings| get_attribute(settings, attribute, value)) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemPoolSetAttribute(
    pool: hipMemPool_t,
    attribute: hipMemPoolAttr,
    value: *mut c_void,
) -> hipError_t {
    entry!(hipMemPoolSetAttribute(pool, attribute, value), {
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe { Pool::find(pool as u64)?.settings(|settings| set_attribute(settings, attribute, value)) }
    })
}

/// A pool's own device always reads and writes its memory, and only its peers can be granted access.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemPoolSetAccess(
    pool: hipMemPool_t,
    access: *const hipMemAccessDesc,
    count: usize,
) -> hipError_t {
    entry!(hipMemPoolSetAccess(pool, access, count), {
        let pool = Pool::find(pool as u64)?;
        require(!access.is_null())?;
        if count > device::all()?.len() {
            return Err(hipErrorInvalidDevice.into());
        }
        // SAFETY: `access` holds `count` descriptions.
        let all = (0..count).map(|at| unsafe { load(access.add(at)) }).collect::<Result<Vec<_>>>()?;
        all.iter().try_for_each(|one| check_access(pool.device, one))?;
        pool.settings(|settings| settings.access.extend(all.iter().map(|one| (one.location.id, one.flags))));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemPoolGetAccess(
    flags: *mut hipMemAccessFlags,
    pool: hipMemPool_t,
    location: *mut hipMemLocation,
) -> hipError_t {
    entry!(hipMemPoolGetAccess(flags, pool, location), {
        let pool = Pool::find(pool as u64)?;
        // SAFETY: `location` is null or readable.
        let device = located(unsafe { load(location) }?).map_err(|_| hipErrorInvalidValue)?;
        let granted = pool.settings(|settings| settings.access.get(&device).copied());
        let otherwise = if device == pool.device { hipMemAccessFlagsProtReadWrite } else { hipMemAccessFlagsProtNone };
        // SAFETY: `flags` is null or a place for the result.
        unsafe { store(flags, granted.unwrap_or(otherwise)) }
    })
}
