//! What the runtime knows about a pointer.

use std::ffi::{c_uint, c_void};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::boundary::store;
use super::convert::{load, offer, require};
use super::{caller, hip5};
use crate::abi::*;
use crate::runtime::memory::{self, Allocation};
use crate::runtime::texture::array;
use crate::runtime::{Error, Result, device};

fn find(pointer: *const c_void) -> Result<(Arc<Allocation>, u64)> {
    memory::find(pointer as u64).ok_or_else(|| memory::not_allocated(pointer as u64))
}

/// The address for the current device's kernels, if they can reach the memory.
fn device_pointer(allocation: &Arc<Allocation>, offset: u64) -> Result<Option<u64>> {
    Ok(allocation.current_address()?.map(|address| address + offset))
}

fn out_of_reach() -> Error {
    Error::with_cause(hipErrorInvalidValue, "the current device cannot reach this memory of another device; copy it")
}

fn memory_type(allocation: &Allocation) -> hipMemoryType {
    hip5::memory_type(match allocation.kind {
        kind if kind.is_host() => hipMemoryTypeHost,
        kind if kind.is_managed() => hipMemoryTypeManaged,
        _ => hipMemoryTypeDevice,
    })
}

/// `devicePointer` is for the current device, and null if its kernels cannot reach the memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipPointerGetAttributes(
    attributes: *mut hipPointerAttribute_t,
    pointer: *const c_void,
) -> hipError_t {
    entry!(hipPointerGetAttributes(attributes, pointer), {
        let found = match (find(pointer), memory::unimported_flags(pointer as u64)) {
            (Ok((allocation, offset)), _) => hipPointerAttribute_t {
                r#type: memory_type(&allocation),
                device: allocation.context.ordinal(),
                devicePointer: device_pointer(&allocation, offset)?.unwrap_or(0) as *mut c_void,
                hostPointer: allocation.host.map_or(0, |host| host + offset) as *mut c_void,
                isManaged: allocation.kind.is_managed().into(),
                allocationFlags: allocation.flags,
            },
            (_, Some(flags)) => hipPointerAttribute_t {
                r#type: hip5::memory_type(hipMemoryTypeHost),
                device: device::current()?.ordinal(),
                hostPointer: pointer.cast_mut(),
                allocationFlags: flags,
                ..Default::default()
            },
            (Err(error), _) if caller::major() < if pointer.is_null() { 7 } else { 6 } => return Err(error),
            _ => hipPointerAttribute_t { device: hipInvalidDeviceId, ..Default::default() },
        };
        // SAFETY: `attributes` is null or a place for the result.
        unsafe { store(attributes, found) }
    })
}

/// In a list, a host pointer that does not exist is null and no error.
///
/// # Safety
/// `data` is null or a place for a value of the attribute's type.
unsafe fn store_attribute(
    data: *mut c_void,
    attribute: hipPointer_attribute,
    pointer: hipDeviceptr_t,
    in_list: bool,
) -> Result<()> {
    // SAFETY: as this function requires.
    let (narrow, wide) =
        (|value: u32| unsafe { store(data.cast(), value) }, |value: u64| unsafe { store(data.cast(), value) });
    // An array's handle has this attribute and no other.
    if attribute == HIP_POINTER_ATTRIBUTE_MEMORY_TYPE && array::find(pointer as u64).is_ok() {
        return narrow(hip5::memory_type(hipMemoryTypeArray));
    }
    let (allocation, offset) = find(pointer)?;
    match attribute {
        HIP_POINTER_ATTRIBUTE_MEMORY_TYPE => narrow(memory_type(&allocation)),
        HIP_POINTER_ATTRIBUTE_DEVICE_POINTER => wide(device_pointer(&allocation, offset)?.ok_or_else(out_of_reach)?),
        HIP_POINTER_ATTRIBUTE_HOST_POINTER => match allocation.host {
            Some(host) => wide(host + offset),
            None => wide(0).and(require(in_list)),
        },
        // SAFETY: as this function requires. AMD's runtime stores a `bool`.
        HIP_POINTER_ATTRIBUTE_SYNC_MEMOPS => unsafe {
            store(data.cast(), allocation.synchronous.load(Ordering::Relaxed))
        },
        // AMD's runtime stores 32 bits here, and its callers pass no more room.
        HIP_POINTER_ATTRIBUTE_BUFFER_ID => narrow((allocation.id >> 4) as u32),
        HIP_POINTER_ATTRIBUTE_IS_MANAGED => narrow(allocation.kind.is_managed().into()),
        HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL => narrow(allocation.context.ordinal() as u32),
        HIP_POINTER_ATTRIBUTE_RANGE_START_ADDR => wide(pointer as u64 - offset),
        // Before HIP 7, callers pass room for 32 bits.
        HIP_POINTER_ATTRIBUTE_RANGE_SIZE if caller::major() < 7 => {
            narrow(allocation.size.try_into().map_err(|_| {
                Error::with_cause(hipErrorInvalidValue, "the size does not fit 32 bits; hipMemGetAddressRange gives it")
            })?)
        }
        HIP_POINTER_ATTRIBUTE_RANGE_SIZE => wide(allocation.size),
        HIP_POINTER_ATTRIBUTE_MAPPED => narrow(1),
        HIP_POINTER_ATTRIBUTE_ACCESS_FLAGS => narrow(allocation.flags),
        HIP_POINTER_ATTRIBUTE_MEMPOOL_HANDLE => match memory::pool::of(&allocation) {
            Some(pool) => wide(pool.handle),
            // AMD's 6.2 refuses the attribute, and its callers may pass no room for it.
            None if caller::major() < 7 => Err(hipErrorNotSupported.into()),
            None => wide(0),
        },
        HIP_POINTER_ATTRIBUTE_CONTEXT..HIP_POINTER_ATTRIBUTE_MEMPOOL_HANDLE => {
            Err(Error::with_cause(hipErrorNotSupported, format!("pointer attribute {attribute} is not supported")))
        }
        _ => Err(hipErrorInvalidValue.into()),
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipPointerGetAttribute(
    data: *mut c_void,
    attribute: hipPointer_attribute,
    pointer: hipDeviceptr_t,
) -> hipError_t {
    entry!(hipPointerGetAttribute(data, attribute, pointer), {
        // SAFETY: `data` is null or a place for the result.
        unsafe { store_attribute(data, attribute, pointer, false) }
    })
}

/// Only `HIP_POINTER_ATTRIBUTE_SYNC_MEMOPS` can be set. It makes blocking copies and fills wait for their end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipPointerSetAttribute(
    value: *const c_void,
    attribute: hipPointer_attribute,
    pointer: hipDeviceptr_t,
) -> hipError_t {
    entry!(hipPointerSetAttribute(value, attribute, pointer), {
        require(attribute == HIP_POINTER_ATTRIBUTE_SYNC_MEMOPS && !pointer.is_null())?;
        // SAFETY: `value` is null or holds a `bool` or an `unsigned`, whose first bytes agree.
        let on = unsafe { load::<u8>(value.cast()) }?;
        require(on <= 1)?;
        let (allocation, _) = memory::find(pointer as u64).ok_or(hipErrorInvalidDevicePointer)?;
        allocation.synchronous.store(on == 1, Ordering::Relaxed);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipDrvPointerGetAttributes(
    count: c_uint,
    attributes: *mut hipPointer_attribute,
    data: *mut *mut c_void,
    pointer: hipDeviceptr_t,
) -> hipError_t {
    entry!(hipDrvPointerGetAttributes(count, attributes, data, pointer), {
        require(count > 0 && !attributes.is_null() && !data.is_null())?;
        // SAFETY: both arrays have `count` elements, and each of `data` suits its attribute.
        (0..count as usize).try_for_each(|at| unsafe {
            store_attribute(load(data.add(at))?, load(attributes.add(at))?, pointer, true)
        })
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemGetAddressRange(
    base: *mut hipDeviceptr_t,
    size: *mut usize,
    pointer: hipDeviceptr_t,
) -> hipError_t {
    entry!(hipMemGetAddressRange(base, size, pointer), {
        let (allocation, offset) = memory::find(pointer as u64).ok_or(hipErrorNotFound)?;
        // SAFETY: each is null or a place for a result.
        unsafe {
            offer(base, pointer.wrapping_byte_sub(offset as usize));
            offer(size, allocation.size as usize);
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemPtrGetInfo(pointer: *mut c_void, size: *mut usize) -> hipError_t {
    entry!(hipMemPtrGetInfo(pointer, size), {
        // SAFETY: `size` is null or a place for the result.
        unsafe { store(size, find(pointer)?.0.size as usize) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipHostGetDevicePointer(
    result: *mut *mut c_void,
    host: *mut c_void,
    flags: c_uint,
) -> hipError_t {
    entry!(hipHostGetDevicePointer(result, host, flags), {
        let (allocation, offset) = find(host)?;
        require(flags == 0 && allocation.host.is_some())?;
        // SAFETY: `result` is null or a place for the result.
        unsafe { store(result, device_pointer(&allocation, offset)?.ok_or_else(out_of_reach)? as *mut c_void) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipHostGetFlags(flags: *mut c_uint, host: *mut c_void) -> hipError_t {
    entry!(hipHostGetFlags(flags, host), {
        let (allocation, _) = find(host)?;
        require(allocation.kind.is_host())?;
        // SAFETY: `flags` is null or a place for the result.
        unsafe { store(flags, allocation.flags) }
    })
}
