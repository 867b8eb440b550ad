//! From C arguments to the runtime's types, and back.

use std::borrow::Cow;
use std::ffi::{CStr, c_char};

use super::boundary::{per_thread_default_stream, store};
use crate::abi::*;
pub use crate::runtime::require;
use crate::runtime::stream::Stream;
use crate::runtime::{Result, device};
use crate::util::os;

const UNCHECKED_BYTES: u64 = 4096;

/// Whether the handle stands for a stream that the program did not make.
pub fn is_default_stream(handle: hipStream_t) -> bool {
    handle.is_null() || handle == hipStreamLegacy || handle == hipStreamPerThread
}

pub fn stream_of(handle: hipStream_t) -> Result<Stream> {
    if !is_default_stream(handle) {
        return Stream::find(handle as u64);
    }
    let own = handle == hipStreamPerThread || handle.is_null() && per_thread_default_stream();
    device::context().map(if own { Stream::per_thread } else { Stream::null })
}

/// The same for a call that has its own code for a stream that does not exist.
pub fn stream_or(handle: hipStream_t, stale: hipError_t) -> Result<Stream> {
    stream_of(handle).map_err(|error| if error.code() == hipErrorContextIsDestroyed { stale.into() } else { error })
}

/// The stream of a call that names none.
pub fn default_stream() -> Result<Stream> {
    stream_of(std::ptr::null_mut())
}

/// # Safety
/// `pointer` is null or a C string that lasts for `'a`.
pub unsafe fn text<'a>(pointer: *const c_char) -> Result<Cow<'a, str>> {
    require(!pointer.is_null())?;
    // SAFETY: as this function requires.
    Ok(unsafe { CStr::from_ptr(pointer) }.to_string_lossy())
}

/// # Safety
/// `pointer` is null or valid for a read.
pub unsafe fn load<T>(pointer: *const T) -> Result<T> {
    require(!pointer.is_null())?;
    // SAFETY: as this function requires.
    Ok(unsafe { pointer.read_unaligned() })
}

/// Refuses a count that no array at this address can have. Short arrays are spared the system call.
pub fn check_array<T>(pointer: *const T, count: usize) -> Result<()> {
    let bytes = count.saturating_mul(size_of::<T>()) as u64;
    let is_there = || bytes <= UNCHECKED_BYTES || bytes <= isize::MAX as u64 && os::is_mapped(pointer as u64, bytes);
    require(count == 0 || !pointer.is_null() && is_there())
}

/// # Safety
/// `pointer` is null or holds `count` values, which last for `'a`.
pub unsafe fn list<'a, T>(pointer: *const T, count: usize) -> Result<&'a [T]> {
    check_array(pointer, count).and(require(count == 0 || pointer.is_aligned()))?;
    // SAFETY: as this function requires.
    Ok(if count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(pointer, count) } })
}

/// # Safety
/// `pointer` is null or holds `count` handles, which last for `'a`.
pub unsafe fn handles<'a, T>(pointer: *const *mut T, count: usize) -> Result<&'a [u64]> {
    // SAFETY: as this function requires, and a handle is a 64-bit number.
    unsafe { list(pointer.cast(), count) }
}

/// Stores a result that the caller may decline with a null pointer.
///
/// # Safety
/// `pointer` is null or valid for a write.
pub unsafe fn offer<T>(pointer: *mut T, value: T) {
    // SAFETY: as this function requires.
    _ = unsafe { store(pointer, value) };
}

/// Stores a C string, cut to fit `room` bytes.
///
/// # Safety
/// `pointer` is null or valid for a write of `room` bytes.
pub unsafe fn store_text(pointer: *mut c_char, room: i32, text: &str) -> Result<()> {
    require(!pointer.is_null() && room > 0)?;
    let length = text.len().min(room as usize - 1);
    // SAFETY: the text and its terminator fit the room.
    unsafe {
        pointer.copy_from(text.as_ptr().cast(), length);
        pointer.add(length).write(0);
    }
    Ok(())
}
