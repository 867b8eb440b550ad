//! Streams, and the host functions that run in them.

use std::ffi::{c_int, c_uint, c_void};

use super::boundary::{per_thread_default_stream, store};
use super::convert::{is_default_stream, require, stream_of};
use crate::abi::*;
use crate::runtime::Result;
use crate::runtime::graph::{Operation, capture};
use crate::runtime::memory::pool;
use crate::runtime::stream::{self, Stream};

/// # Safety
/// `handle` is null or valid for a write.
unsafe fn create(handle: *mut hipStream_t, flags: c_uint, priority: c_int) -> Result<()> {
    require(!handle.is_null() && flags <= hipStreamNonBlocking)?;
    // SAFETY: `handle` is null or a place for the result.
    unsafe { store(handle, stream::create(flags == hipStreamNonBlocking, priority, None)? as hipStream_t) }
}

/// A stream whose progress the program may ask about.
fn queried(handle: hipStream_t) -> Result<Stream> {
    stream_of(handle).and_then(|stream| capture::forbid_query(&stream).map(|()| stream))
}

fn destroy(handle: hipStream_t) -> Result<()> {
    if is_default_stream(handle) { Err(hipErrorInvalidHandle.into()) } else { stream::destroy(handle as u64) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipStreamCreate(stream: *mut hipStream_t) -> hipError_t {
    entry!(hipStreamCreate(stream), {
        // SAFETY: `stream` is null or a place for the result.
        unsafe { create(stream, hipStreamDefault, 0) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipStreamCreateWithFlags(stream: *mut hipStream_t, flags: c_uint) -> hipError_t {
    entry!(hipStreamCreateWithFlags(stream, flags), {
        // SAFETY: `stream` is null or a place for the result.
        unsafe { create(stream, flags, 0) }
    })
}

/// With three queues or more, a stream of the greatest priority can take the runtime's own when the others are busy.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipStreamCreateWithPriority(
    stream: *mut hipStream_t,
    flags: c_uint,
    priority: c_int,
) -> hipError_t {
    entry!(hipStreamCreateWithPriority(stream, flags, priority), {
        // SAFETY: `stream` is null or a place for the result.
        unsafe { create(stream, flags, priority) }
    })
}

/// Returns at once. The stream's work goes on to its end.
#[unsafe(no_mangle)]
pub extern "C" fn hipStreamDestroy(stream: hipStream_t) -> hipError_t {
    entry!(hipStreamDestroy(stream), destroy(stream))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipStreamGetFlags(stream: hipStream_t, flags: *mut c_uint) -> hipError_t {
    entry!(hipStreamGetFlags(stream, flags), {
        require(!stream.is_null() || per_thread_default_stream())?;
        // SAFETY: `flags` is null or a place for the result.
        unsafe { store(flags, stream_of(stream)?.flags()) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipStreamGetPriority(stream: hipStream_t, priority: *mut c_int) -> hipError_t {
    entry!(hipStreamGetPriority(stream, priority), {
        // SAFETY: `priority` is null or a place for the result.
        unsafe { store(priority, stream_of(stream)?.priority) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipStreamGetDevice(stream: hipStream_t, device: *mut hipDevice_t) -> hipError_t {
    entry!(hipStreamGetDevice(stream, device), {
        // SAFETY: `device` is null or a place for the result.
        unsafe { store(device, stream_of(stream)?.context.ordinal()) }
    })
}

/// Returns -1 for a stream that does not exist.
#[unsafe(no_mangle)]
pub extern "C" fn hipGetStreamDeviceId(stream: hipStream_t) -> c_int {
    entry_value!(hipGetStreamDeviceId(stream), -1, Ok(stream_of(stream)?.context.ordinal()))
}

#[unsafe(no_mangle)]
pub extern "C" fn hipStreamQuery(stream: hipStream_t) -> hipError_t {
    entry!(hipStreamQuery(stream), if queried(stream)?.is_finished()? { Ok(()) } else { Err(hipErrorNotReady.into()) })
}

#[unsafe(no_mangle)]
pub extern "C" fn hipStreamSynchronize(stream: hipStream_t) -> hipError_t {
    entry!(hipStreamSynchronize(stream), queried(stream)?.synchronize().map(|()| pool::release_excess()))
}

/// The callback runs even after the device has failed, and is told the error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipStreamAddCallback(
    stream: hipStream_t,
    callback: hipStreamCallback_t,
    data: *mut c_void,
    flags: c_uint,
) -> hipError_t {
    entry!(hipStreamAddCallback(stream, callback, data, flags), {
        let callback = callback.filter(|_| flags == 0).ok_or(hipErrorInvalidValue)?;
        let (handle, data) = (stream as usize, data as usize);
        let stream = stream_of(stream)?;
        capture::forbid_on(&stream)?;
        super::hip7::in_capture(|| capture::forbid_blocking(&stream))?;
        stream.call(move |status| {
            let code = status.map_or_else(|error| error.code(), |()| hipSuccess);
            // SAFETY: the program gave this function for this data, to be called on any thread.
            unsafe { callback(handle as hipStream_t, code, data as *mut c_void) }
        });
        Ok(())
    })
}

/// The function does not run if the device has failed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipLaunchHostFunc(
    stream: hipStream_t,
    function: hipHostFn_t,
    data: *mut c_void,
) -> hipError_t {
    entry!(hipLaunchHostFunc(stream, function, data), {
        let (function, data) = (function.ok_or(hipErrorInvalidValue)?, data as usize);
        let stream = stream_of(stream)?;
        if capture::is_capturing(&stream) {
            return capture::add(&stream, Operation::Host(function, data));
        }
        stream.call(move |status| {
            if status.is_ok() {
                // SAFETY: the program gave this function for this data, to be called on any thread.
                unsafe { function(data as *mut c_void) }
            }
        });
        Ok(())
    })
}
