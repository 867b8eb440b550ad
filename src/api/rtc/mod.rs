//! hipRTC. Its calls have a result type of their own, and leave HIP's last error alone.

use std::ffi::{CStr, c_char, c_int};

use super::boundary::{self, Call};
use crate::abi::*;

/// The whole body of a function that returns `hiprtcResult`. The block gives an [`Outcome`].
macro_rules! rtc_entry {
    ($name:ident($($argument:ident),* $(,)?), $body:expr $(,)?) => {
        crate::api::rtc::result_of(call!($name($($argument),*)), || $body)
    };
}

pub(super) mod link;
pub(super) mod program;

type Outcome<T = ()> = Result<T, hiprtcResult>;

fn result_of(call: &Call, body: impl FnOnce() -> Outcome) -> hiprtcResult {
    match boundary::guard(call, || Ok(body().map(|()| HIPRTC_SUCCESS)?), |result| result, name) {
        Err(hipErrorUnknown) => HIPRTC_ERROR_INTERNAL_ERROR,
        Ok(result) | Err(result) => result,
    }
}

/// `HIPRTC_ERROR_INVALID_INPUT` unless the condition holds.
fn require(condition: bool) -> Outcome {
    if condition { Ok(()) } else { Err(HIPRTC_ERROR_INVALID_INPUT) }
}

/// The strings of an array, or `None` if it or one of them is null.
///
/// # Safety
/// `array` is null or holds `count` pointers, each null or a C string that lasts for `'a`.
unsafe fn strings<'a>(array: *const *const c_char, count: usize) -> Option<Vec<&'a CStr>> {
    // SAFETY: as this function requires.
    let string =
        |index| unsafe { Some(*array.add(index)).filter(|text| !text.is_null()).map(|text| CStr::from_ptr(text)) };
    if array.is_null() && count != 0 { None } else { (0..count).map(string).collect() }
}

#[unsafe(no_mangle)]
pub extern "C" fn hiprtcGetErrorString(result: hiprtcResult) -> *const c_char {
    entry_value!(hiprtcGetErrorString(result), std::ptr::null(), Ok(name(result).as_ptr()))
}

fn name(result: hiprtcResult) -> &'static CStr {
    match result {
        HIPRTC_SUCCESS => c"HIPRTC_SUCCESS",
        HIPRTC_ERROR_OUT_OF_MEMORY => c"HIPRTC_ERROR_OUT_OF_MEMORY",
        HIPRTC_ERROR_PROGRAM_CREATION_FAILURE => c"HIPRTC_ERROR_PROGRAM_CREATION_FAILURE",
        HIPRTC_ERROR_INVALID_INPUT => c"HIPRTC_ERROR_INVALID_INPUT",
        HIPRTC_ERROR_INVALID_PROGRAM => c"HIPRTC_ERROR_INVALID_PROGRAM",
        HIPRTC_ERROR_INVALID_OPTION => c"HIPRTC_ERROR_INVALID_OPTION",
        HIPRTC_ERROR_COMPILATION => c"HIPRTC_ERROR_COMPILATION",
        HIPRTC_ERROR_BUILTIN_OPERATION_FAILURE => c"HIPRTC_ERROR_BUILTIN_OPERATION_FAILURE",
        HIPRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION => c"HIPRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION",
        HIPRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION => c"HIPRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION",
        HIPRTC_ERROR_NAME_EXPRESSION_NOT_VALID => c"HIPRTC_ERROR_NAME_EXPRESSION_NOT_VALID",
        HIPRTC_ERROR_INTERNAL_ERROR => c"HIPRTC_ERROR_INTERNAL_ERROR",
        HIPRTC_ERROR_LINKING => c"HIPRTC_ERROR_LINKING",
        _ => c"Invalid HIPRTC error code",
    }
}

/// 9.0, as every release of AMD's says.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hiprtcVersion(major: *mut c_int, minor: *mut c_int) -> hiprtcResult {
    rtc_entry!(hiprtcVersion(major, minor), {
        require(!major.is_null() && !minor.is_null())?;
        // SAFETY: each is a place for a result.
        unsafe { (*major, *minor) = (9, 0) };
        Ok(())
    })
}
