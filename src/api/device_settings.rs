//! A device's flags, limits and preferences.

use std::ffi::{c_int, c_uint};
use std::sync::atomic::Ordering;

use super::boundary::store;
use super::convert::{offer, require};
use super::{caller, hip5, hip7};
use crate::abi::*;
use crate::runtime::{Result, device, stream};

/// Checks a device's flags, and returns those that have an effect.
pub(super) fn schedule_of(flags: c_uint) -> Result<c_uint> {
    let flags = hip5::device_flags(flags);
    let known = hipDeviceScheduleMask | hipDeviceMapHost | hipDeviceLmemResizeToMax;
    require(flags & !known == 0 && (flags & hipDeviceScheduleMask).count_ones() <= 1)?;
    Ok(flags & hipDeviceScheduleMask)
}

#[unsafe(no_mangle)]
pub extern "C" fn hipSetDeviceFlags(flags: c_uint) -> hipError_t {
    entry!(hipSetDeviceFlags(flags), {
        let schedule = schedule_of(flags)?;
        device::current().map(|device| device.settings().flags.store(schedule, Ordering::Relaxed))
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGetDeviceFlags(flags: *mut c_uint) -> hipError_t {
    entry!(hipGetDeviceFlags(flags), {
        // SAFETY: `flags` is null or a place for the result.
        unsafe { store(flags, device::current()?.settings().flags.load(Ordering::Relaxed)) }
    })
}

/// AMD's runtime calls a negative limit unsupported, and any other bad limit or value invalid.
fn refusal_of(limit: hipLimit_t) -> hipError_t {
    let is_scratch = (hipExtLimitScratchMin..=hipExtLimitScratchCurrent).contains(&limit);
    if (limit as c_int) < 0 || is_scratch && hip7::is_caller() {
        hipErrorUnsupportedLimit
    } else {
        hipErrorInvalidValue
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipDeviceGetLimit(value: *mut usize, limit: hipLimit_t) -> hipError_t {
    entry!(hipDeviceGetLimit(value, limit), {
        let settings = device::current()?.settings();
        let bytes = match limit {
            hipLimitStackSize => settings.stack_bytes.load(Ordering::Relaxed) as usize,
            hipLimitPrintfFifoSize => settings.printf_bytes.load(Ordering::Relaxed) as usize,
            hipLimitMallocHeapSize => settings.heap_bytes.load(Ordering::Relaxed) as usize,
            _ => return Err(refusal_of(limit).into()),
        };
        // SAFETY: `value` is null or a place for the result.
        unsafe { store(value, bytes) }
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn hipDeviceSetLimit(limit: hipLimit_t, value: usize) -> hipError_t {
    entry!(hipDeviceSetLimit(limit, value), {
        let device = device::current()?;
        let settings = device.settings();
        match limit {
            hipLimitStackSize if value <= device::MOST_STACK_BYTES as usize => {
                settings.stack_bytes.store(value as u32, Ordering::Relaxed)
            }
            hipLimitPrintfFifoSize if value <= device::MOST_PRINTF_BYTES as usize => {
                settings.printf_bytes.store(value as u32, Ordering::Relaxed)
            }
            hipLimitMallocHeapSize if value < device.memory_bytes() => {
                settings.heap_bytes.store(value as u64, Ordering::Relaxed)
            }
            _ => return Err(refusal_of(limit).into()),
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipDeviceGetStreamPriorityRange(least: *mut c_int, greatest: *mut c_int) -> hipError_t {
    entry!(hipDeviceGetStreamPriorityRange(least, greatest), {
        device::current()?;
        // SAFETY: each is null or a place for a result.
        unsafe {
            offer(least, stream::LEAST_PRIORITY);
            offer(greatest, stream::GREATEST_PRIORITY);
        }
        Ok(())
    })
}

/// As on AMD's devices, the split between cache and LDS is fixed, so the preference has no effect.
#[unsafe(no_mangle)]
pub extern "C" fn hipDeviceSetCacheConfig(preference: hipFuncCache_t) -> hipError_t {
    entry!(hipDeviceSetCacheConfig(preference), {
        hip7::forbid_unsafe()?;
        device::current().and(require(preference <= hipFuncCachePreferEqual || caller::major() < 7))
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipDeviceGetCacheConfig(preference: *mut hipFuncCache_t) -> hipError_t {
    entry!(hipDeviceGetCacheConfig(preference), {
        device::current()?;
        // SAFETY: `preference` is null or a place for the result.
        unsafe { store(preference, hipFuncCachePreferNone) }
    })
}

/// As on AMD's devices, the width of an LDS bank is fixed, so the preference has no effect.
#[unsafe(no_mangle)]
pub extern "C" fn hipDeviceSetSharedMemConfig(preference: hipSharedMemConfig) -> hipError_t {
    entry!(hipDeviceSetSharedMemConfig(preference), {
        hip7::forbid_unsafe()?;
        device::current().and(require(preference <= hipSharedMemBankSizeEightByte))
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipDeviceGetSharedMemConfig(width: *mut hipSharedMemConfig) -> hipError_t {
    entry!(hipDeviceGetSharedMemConfig(width), {
        device::current()?;
        // SAFETY: `width` is null or a place for the result.
        unsafe { store(width, hipSharedMemBankSizeFourByte) }
    })
}
