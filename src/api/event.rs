//! Events.

use std::ffi::c_uint;

use super::boundary::store;
use super::convert::{require, stream_of};
use crate::abi::*;
use crate::runtime::event::{self, Event};
use crate::runtime::{Error, Result};

/// Every event releases to the system, which serves each of the flags that ask for less.
///
/// # Safety
/// `handle` is null or valid for a write.
unsafe fn create(handle: *mut hipEvent_t, flags: c_uint) -> Result<()> {
    let release = hipEventDisableSystemFence | hipEventReleaseToDevice | hipEventReleaseToSystem;
    let known = release | hipEventBlockingSync | hipEventDisableTiming | hipEventInterprocess;
    require(!handle.is_null() && flags & !known == 0 && (flags & release).count_ones() <= 1)?;
    let timed = flags & hipEventDisableTiming == 0;
    if flags & hipEventInterprocess != 0 {
        require(!timed)?;
        return Err(Error::with_cause(hipErrorNotSupported, "events cannot be shared between processes"));
    }
    // SAFETY: `handle` is null or a place for the result.
    unsafe { store(handle, event::create(timed)? as hipEvent_t) }
}

fn destroy(handle: hipEvent_t) -> Result<()> {
    if handle.is_null() { Err(hipErrorInvalidHandle.into()) } else { event::destroy(handle as u64) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipEventCreate(event: *mut hipEvent_t) -> hipError_t {
    entry!(hipEventCreate(event), {
        // SAFETY: `event` is null or a place for the result.
        unsafe { create(event, hipEventDefault) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipEventCreateWithFlags(event: *mut hipEvent_t, flags: c_uint) -> hipError_t {
    entry!(hipEventCreateWithFlags(event, flags), {
        // SAFETY: `event` is null or a place for the result.
        unsafe { create(event, flags) }
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn hipEventDestroy(event: hipEvent_t) -> hipError_t {
    entry!(hipEventDestroy(event), destroy(event))
}

#[unsafe(no_mangle)]
pub extern "C" fn hipEventRecord(event: hipEvent_t, stream: hipStream_t) -> hipError_t {
    entry!(hipEventRecord(event, stream), Event::find(event as u64)?.record(&stream_of(stream)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn hipEventQuery(event: hipEvent_t) -> hipError_t {
    entry!(
        hipEventQuery(event),
        if Event::find(event as u64)?.is_reached()? { Ok(()) } else { Err(hipErrorNotReady.into()) }
    )
}

#[unsafe(no_mangle)]
pub extern "C" fn hipEventSynchronize(event: hipEvent_t) -> hipError_t {
    entry!(hipEventSynchronize(event), Event::find(event as u64)?.synchronize())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipEventElapsedTime(
    milliseconds: *mut f32,
    start: hipEvent_t,
    stop: hipEvent_t,
) -> hipError_t {
    entry!(hipEventElapsedTime(milliseconds, start, stop), {
        require(!milliseconds.is_null())?;
        // SAFETY: `milliseconds` is null or a place for the result.
        unsafe { store(milliseconds, Event::find(start as u64)?.milliseconds_until(&*Event::find(stop as u64)?)?) }
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn hipStreamWaitEvent(stream: hipStream_t, event: hipEvent_t, flags: c_uint) -> hipError_t {
    entry!(hipStreamWaitEvent(stream, event, flags), {
        let event = Event::find(event as u64)?;
        require(flags == 0)?;
        stream_of(stream).map(|stream| event.hold(&stream))
    })
}
