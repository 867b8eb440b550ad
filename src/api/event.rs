//! Events.

use std::ffi::c_uint;
use std::sync::Arc;

use super::boundary::store;
use super::caller;
use super::convert::{require, stream_of};
use crate::abi::*;
use crate::runtime::event::{self, Event};
use crate::runtime::graph::{Operation, capture};
use crate::runtime::memory::pool;
use crate::runtime::sharing::event::SharedEvent;
use crate::runtime::{Error, Result};

/// The flag that makes a record or a wait a node of the captured graph.
const EXTERNAL: c_uint = 1;

/// Every event releases to the system, which serves each of the flags that ask for less.
///
/// # Safety
/// `handle` is null or valid for a write.
unsafe fn create(handle: *mut hipEvent_t, flags: c_uint) -> Result<()> {
    let release = hipEventDisableSystemFence | hipEventReleaseToDevice | hipEventReleaseToSystem;
    let known = release | hipEventBlockingSync | hipEventDisableTiming | hipEventInterprocess;
    require(!handle.is_null() && flags & !known == 0 && (flags & release).count_ones() <= 1)?;
    let timed = flags & hipEventDisableTiming == 0;
    let made = match flags & hipEventInterprocess {
        0 => event::create(timed),
        _ => require(!timed).and_then(|()| event::create_shared(SharedEvent::new)),
    };
    // SAFETY: `handle` is null or a place for the result.
    unsafe { store(handle, made? as hipEvent_t) }
}

/// An event whose progress the program may ask about.
fn queried(handle: hipEvent_t) -> Result<Arc<Event>> {
    Event::find(handle as u64).and_then(|event| capture::forbid_captured(&event).map(|()| event))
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
    entry!(hipEventRecord(event, stream), capture::record_event(&Event::find(event as u64)?, &stream_of(stream)?))
}

/// With flag 1 (`hipEventRecordExternal`), a capturing stream gets an event node.
#[unsafe(no_mangle)]
pub extern "C" fn hipEventRecordWithFlags(event: hipEvent_t, stream: hipStream_t, flags: c_uint) -> hipError_t {
    entry!(hipEventRecordWithFlags(event, stream, flags), {
        let (found, stream) = (Event::find(event as u64)?, stream_of(stream)?);
        require(flags <= EXTERNAL)?;
        match flags == EXTERNAL && capture::is_capturing(&stream) {
            true => capture::add(&stream, Operation::Record(found, event as u64)),
            false => capture::record_event(&found, &stream),
        }
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn hipEventQuery(event: hipEvent_t) -> hipError_t {
    entry!(hipEventQuery(event), {
        let event = queried(event)?;
        super::hip7::forbid_unsafe()?;
        if event.is_reached()? { Ok(()) } else { Err(hipErrorNotReady.into()) }
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn hipEventSynchronize(event: hipEvent_t) -> hipError_t {
    entry!(hipEventSynchronize(event), {
        let event = queried(event)?;
        capture::forbid_unsafe()?;
        event.synchronize().map(|()| pool::release_excess())
    })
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

/// With flag 1 (`hipEventWaitExternal`), a capturing stream gets an event node.
#[unsafe(no_mangle)]
pub extern "C" fn hipStreamWaitEvent(stream: hipStream_t, event: hipEvent_t, flags: c_uint) -> hipError_t {
    entry!(hipStreamWaitEvent(stream, event, flags), {
        let stale = |error: Error| match error.code() {
            hipErrorContextIsDestroyed if caller::major() < 7 => hipErrorInvalidHandle.into(),
            _ => error,
        };
        let (found, stream) = (Event::find(event as u64)?, stream_of(stream).map_err(stale)?);
        match flags {
            0 => capture::wait_for_event(&found, &stream),
            EXTERNAL if capture::is_capturing(&stream) => capture::add(&stream, Operation::Wait(found, event as u64)),
            _ => Err(hipErrorInvalidValue.into()),
        }
    })
}
