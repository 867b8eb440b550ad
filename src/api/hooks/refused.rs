//! The private ways in for AMD's tools that hipvk lacks, and that return no `hipError_t`. Each refuses as well as its type allows.
//!
//! None sets the last error, which a program under such a tool would take for its own.

use std::ffi::{c_char, c_uint, c_void};
use std::ptr::null;

use crate::abi::hipErrorNotSupported;
use crate::api::convert::offer;
use crate::runtime::{Error, Result};

fn no_tracer<T>() -> Result<T> {
    Err(Error::with_cause(hipErrorNotSupported, "the roctracer of ROCm 5 gets no records; use `hipvk run --trace`"))
}

#[unsafe(no_mangle)]
pub extern "C" fn hipInitActivityCallback(on_id: *mut c_void, on_activity: *mut c_void, data: *mut c_void) {
    entry_value!(hipInitActivityCallback(on_id, on_activity, data), (), no_tracer())
}

#[unsafe(no_mangle)]
pub extern "C" fn hipEnableActivityCallback(operation: c_uint, enable: bool) -> bool {
    entry_value!(hipEnableActivityCallback(operation, enable), false, no_tracer())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn __hipGetPCH(header: *mut *const c_char, size: *mut c_uint) {
    entry_value!(__hipGetPCH(header, size), (), {
        // SAFETY: each is null or a place for a result.
        unsafe { (offer(header, null()), offer(size, 0)) };
        Err(Error::with_cause(hipErrorNotSupported, "there is no precompiled header; compile with hipRTC"))
    })
}
