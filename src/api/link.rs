//! The runtime's linker, which is hipRTC's.

use std::ffi::{c_char, c_uint, c_void};

use super::rtc::link;
use crate::abi::*;
use crate::runtime::rtc::Linker;
use crate::runtime::{Error, Result};

fn status(outcome: Result<(), hiprtcResult>) -> Result<()> {
    let code =
        |result| if result == HIPRTC_ERROR_INVALID_INPUT { hipErrorInvalidValue } else { hipErrorInvalidConfiguration };
    Ok(outcome.map_err(code)?)
}

fn check_input(state: hipLinkState_t, kind: hipJitInputType) -> Result<()> {
    Linker::find(state as u64).ok_or(hipErrorInvalidHandle)?;
    if kind == hipJitInputSpirv {
        let cause = "AMD's flavour of SPIR-V cannot be linked; compile to bitcode with -fgpu-rdc";
        return Err(Error::with_cause(hipErrorNotSupported, cause));
    }
    Ok(())
}

/// Takes the options of `hiprtcLinkCreate`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipLinkCreate(
    count: c_uint,
    options: *mut hipJitOption,
    values: *mut *mut c_void,
    state: *mut hipLinkState_t,
) -> hipError_t {
    // SAFETY: the caller passes what `create` requires.
    entry!(hipLinkCreate(count, options, values, state), status(unsafe { link::create(count, options, values, state) }))
}

/// Takes LLVM bitcode, plain, bundled or archived; not SPIR-V.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipLinkAddData(
    state: hipLinkState_t,
    kind: hipJitInputType,
    data: *mut c_void,
    size: usize,
    _name: *const c_char,
    _count: c_uint,
    _options: *mut hipJitOption,
    _values: *mut *mut c_void,
) -> hipError_t {
    entry!(hipLinkAddData(state, kind, data, size), {
        if data.is_null() || size == 0 {
            return Err(hipErrorInvalidImage.into());
        }
        check_input(state, kind)?;
        // SAFETY: `data` holds `size` bytes.
        status(unsafe { link::add_data(state as u64, kind, data, size) })
    })
}

/// Takes LLVM bitcode, plain, bundled or archived; not SPIR-V.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipLinkAddFile(
    state: hipLinkState_t,
    kind: hipJitInputType,
    path: *const c_char,
    _count: c_uint,
    _options: *mut hipJitOption,
    _values: *mut *mut c_void,
) -> hipError_t {
    entry!(hipLinkAddFile(state, kind, path), {
        check_input(state, kind)?;
        // SAFETY: `path` is null or a C string.
        status(unsafe { link::add_file(state as u64, kind, path) })
    })
}

/// The code object lasts until the linker is destroyed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipLinkComplete(
    state: hipLinkState_t,
    code: *mut *mut c_void,
    size: *mut usize,
) -> hipError_t {
    // SAFETY: `code` and `size` are null or places for the results.
    entry!(hipLinkComplete(state, code, size), status(unsafe { link::complete(state as u64, code, size) }))
}

#[unsafe(no_mangle)]
pub extern "C" fn hipLinkDestroy(state: hipLinkState_t) -> hipError_t {
    entry!(hipLinkDestroy(state), status(link::destroy(state as u64)))
}
