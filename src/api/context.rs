//! The driver-style contexts. Each device has one, which is also its primary context.

use std::ffi::{c_int, c_uint};
use std::sync::atomic::Ordering;

use super::boundary::store;
use super::caller;
use super::convert::{offer, require};
use super::device::synchronize;
use super::device_settings::schedule_of;
use crate::abi::*;
use crate::runtime::memory::peer;
use crate::runtime::{context_stack, device};

/// Pushes the device's one context, and gives the device these flags.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipCtxCreate(context: *mut hipCtx_t, flags: c_uint, ordinal: hipDevice_t) -> hipError_t {
    entry!(hipCtxCreate(context, flags, ordinal), {
        require((0..device::all()?.len() as c_int).contains(&ordinal) && !context.is_null())?;
        let (device, schedule) = (device::get(ordinal)?, schedule_of(flags)?);
        context_stack::push(device)?;
        device.settings().flags.store(schedule, Ordering::Relaxed);
        // SAFETY: `context` is a place for the result.
        unsafe { store(context, context_stack::retain(device) as hipCtx_t) }
    })
}

/// As on AMD's runtime, the device keeps all that was made on it.
#[unsafe(no_mangle)]
pub extern "C" fn hipCtxDestroy(context: hipCtx_t) -> hipError_t {
    entry!(hipCtxDestroy(context), context_stack::destroy(context as u64))
}

#[unsafe(no_mangle)]
pub extern "C" fn hipCtxPushCurrent(context: hipCtx_t) -> hipError_t {
    entry!(hipCtxPushCurrent(context), context_stack::push(context_stack::find(context as u64)?))
}

/// The device that was current before the context is so again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipCtxPopCurrent(context: *mut hipCtx_t) -> hipError_t {
    entry!(hipCtxPopCurrent(context), {
        // SAFETY: `context` is null or a place for the result.
        context_stack::pop().map(|popped| unsafe { offer(context, popped as hipCtx_t) })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn hipCtxSetCurrent(context: hipCtx_t) -> hipError_t {
    entry!(hipCtxSetCurrent(context), {
        context_stack::replace((!context.is_null()).then(|| context_stack::find(context as u64)).transpose()?)
    })
}

/// A thread always has a context: that of its device.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipCtxGetCurrent(context: *mut hipCtx_t) -> hipError_t {
    entry!(hipCtxGetCurrent(context), {
        // SAFETY: `context` is null or a place for the result.
        unsafe { store(context, context_stack::handle_of(device::current()?) as hipCtx_t) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipCtxGetDevice(ordinal: *mut hipDevice_t) -> hipError_t {
    entry!(hipCtxGetDevice(ordinal), {
        // SAFETY: `ordinal` is null or a place for the result.
        unsafe { store(ordinal, device::current()?.ordinal()) }
    })
}

/// Gives what `hipRuntimeGetVersion` gives. A null context is the current one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipCtxGetApiVersion(context: hipCtx_t, version: *mut c_int) -> hipError_t {
    entry!(hipCtxGetApiVersion(context, version), {
        if context.is_null() { device::current() } else { context_stack::find(context as u64) }?;
        // SAFETY: `version` is null or a place for the result.
        unsafe { store(version, caller::hip_version()) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipCtxGetFlags(flags: *mut c_uint) -> hipError_t {
    entry!(hipCtxGetFlags(flags), {
        // SAFETY: `flags` is null or a place for the result.
        unsafe { store(flags, device::current()?.settings().flags.load(Ordering::Relaxed)) }
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn hipCtxSynchronize() -> hipError_t {
    entry!(hipCtxSynchronize(), synchronize())
}

/// As on AMD's devices, the preference has no effect.
#[unsafe(no_mangle)]
pub extern "C" fn hipCtxSetCacheConfig(preference: hipFuncCache_t) -> hipError_t {
    entry!(hipCtxSetCacheConfig(preference), device::current().and(require(preference <= hipFuncCachePreferEqual)))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipCtxGetCacheConfig(preference: *mut hipFuncCache_t) -> hipError_t {
    entry!(hipCtxGetCacheConfig(preference), {
        // SAFETY: `preference` is null or a place for the result.
        unsafe { store(preference, device::current().map(|_| hipFuncCachePreferNone)?) }
    })
}

/// As on AMD's devices, the preference has no effect.
#[unsafe(no_mangle)]
pub extern "C" fn hipCtxSetSharedMemConfig(preference: hipSharedMemConfig) -> hipError_t {
    entry!(
        hipCtxSetSharedMemConfig(preference),
        device::current().and(require(preference <= hipSharedMemBankSizeEightByte))
    )
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipCtxGetSharedMemConfig(width: *mut hipSharedMemConfig) -> hipError_t {
    entry!(hipCtxGetSharedMemConfig(width), {
        // SAFETY: `width` is null or a place for the result.
        unsafe { store(width, device::current().map(|_| hipSharedMemBankSizeFourByte)?) }
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn hipCtxEnablePeerAccess(other: hipCtx_t, flags: c_uint) -> hipError_t {
    entry!(hipCtxEnablePeerAccess(other, flags), {
        require(flags == 0)?;
        peer::enable(device::current()?, context_stack::find(other as u64)?)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn hipCtxDisablePeerAccess(other: hipCtx_t) -> hipError_t {
    entry!(hipCtxDisablePeerAccess(other), peer::disable(device::current()?, context_stack::find(other as u64)?))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipDevicePrimaryCtxRetain(context: *mut hipCtx_t, ordinal: hipDevice_t) -> hipError_t {
    entry!(hipDevicePrimaryCtxRetain(context, ordinal), {
        let device = device::get(ordinal)?;
        require(!context.is_null())?;
        // SAFETY: `context` is null or a place for the result.
        unsafe { store(context, context_stack::retain(device) as hipCtx_t) }
    })
}

/// As on AMD's runtime, the context stays, with all that was made in it.
#[unsafe(no_mangle)]
pub extern "C" fn hipDevicePrimaryCtxRelease(ordinal: hipDevice_t) -> hipError_t {
    entry!(hipDevicePrimaryCtxRelease(ordinal), device::get(ordinal).map(drop))
}

/// Does what `hipDeviceReset` does, to any device.
#[unsafe(no_mangle)]
pub extern "C" fn hipDevicePrimaryCtxReset(ordinal: hipDevice_t) -> hipError_t {
    entry!(hipDevicePrimaryCtxReset(ordinal), device::get(ordinal).map(device::Device::reset))
}

/// Fails once the context is active. `hipSetDeviceFlags` works at any time.
#[unsafe(no_mangle)]
pub extern "C" fn hipDevicePrimaryCtxSetFlags(ordinal: hipDevice_t, flags: c_uint) -> hipError_t {
    entry!(hipDevicePrimaryCtxSetFlags(ordinal, flags), {
        let (device, schedule) = (device::get(ordinal)?, schedule_of(flags)?);
        if context_stack::is_active(device) {
            return Err(hipErrorContextAlreadyInUse.into());
        }
        device.settings().flags.store(schedule, Ordering::Relaxed);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipDevicePrimaryCtxGetState(
    ordinal: hipDevice_t,
    flags: *mut c_uint,
    active: *mut c_int,
) -> hipError_t {
    entry!(hipDevicePrimaryCtxGetState(ordinal, flags, active), {
        let device = device::get(ordinal)?;
        // SAFETY: each is null or a place for a result.
        unsafe {
            offer(flags, device.settings().flags.load(Ordering::Relaxed));
            offer(active, context_stack::is_active(device).into());
        }
        Ok(())
    })
}
