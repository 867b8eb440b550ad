//! The thread's last error, and the names and descriptions of error codes.

use std::cell::Cell;
use std::ffi::{CStr, c_char};
use std::ptr::null;

use super::boundary::store;
use super::{caller, error_text};
use crate::abi::*;
use crate::runtime::Result;

thread_local! {
    /// What the latest call returned: the last error up to HIP 6.
    static LAST_STATUS: Cell<hipError_t> = const { Cell::new(hipSuccess) };
    /// The latest failure: the last error from HIP 7 on, which outlives later successes as in CUDA.
    static LAST_FAILURE: Cell<hipError_t> = const { Cell::new(hipSuccess) };
}

pub(super) fn record(code: hipError_t) {
    LAST_STATUS.set(code);
    if code != hipSuccess && code != hipErrorNotReady {
        LAST_FAILURE.set(code);
    }
}

fn last_error() -> hipError_t {
    let (status, failure) = (LAST_STATUS.get(), LAST_FAILURE.get());
    if status != failure && caller::major() >= 7 { failure } else { status }
}

/// Returns the calling thread's last error and resets it.
#[unsafe(no_mangle)]
pub extern "C" fn hipGetLastError() -> hipError_t {
    entry_value!(hipGetLastError(), hipErrorUnknown, {
        let code = last_error();
        LAST_STATUS.set(hipSuccess);
        LAST_FAILURE.set(hipSuccess);
        Ok(code)
    })
}

/// Returns the calling thread's last error and leaves it set.
#[unsafe(no_mangle)]
pub extern "C" fn hipPeekAtLastError() -> hipError_t {
    entry_value!(hipPeekAtLastError(), hipErrorUnknown, Ok(last_error()))
}

/// Returns the status of the calling thread's latest call and resets it.
#[unsafe(no_mangle)]
pub extern "C" fn hipExtGetLastError() -> hipError_t {
    entry_value!(hipExtGetLastError(), hipErrorUnknown, Ok(LAST_STATUS.replace(hipSuccess)))
}

#[unsafe(no_mangle)]
pub extern "C" fn hipGetErrorName(error: hipError_t) -> *const c_char {
    entry_value!(hipGetErrorName(error), null(), Ok(error_text::name(error).as_ptr()))
}

#[unsafe(no_mangle)]
pub extern "C" fn hipGetErrorString(error: hipError_t) -> *const c_char {
    entry_value!(hipGetErrorString(error), null(), Ok(error_text::description(error).as_ptr()))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipDrvGetErrorName(error: hipError_t, name: *mut *const c_char) -> hipError_t {
    entry_value!(hipDrvGetErrorName(error, name), hipErrorInvalidValue, {
        // SAFETY: the caller passes null or a place for the result.
        unsafe { store_text(error, name, error_text::name) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipDrvGetErrorString(error: hipError_t, description: *mut *const c_char) -> hipError_t {
    entry_value!(hipDrvGetErrorString(error, description), hipErrorInvalidValue, {
        // SAFETY: the caller passes null or a place for the result.
        unsafe { store_text(error, description, error_text::description) }
    })
}

/// The driver forms give an unknown code the text of `hipErrorUnknown` too, but fail.
///
/// # Safety
/// `out` is null or valid for a write.
unsafe fn store_text(
    error: hipError_t,
    out: *mut *const c_char,
    text: fn(hipError_t) -> &'static CStr,
) -> Result<hipError_t> {
    // SAFETY: as this function requires.
    unsafe { store(out, text(error).as_ptr()) }?;
    let known = error == hipErrorUnknown || text(error) != text(hipErrorUnknown);
    if known { Ok(hipSuccess) } else { Err(hipErrorInvalidValue.into()) }
}
