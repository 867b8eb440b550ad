//! The table of exports, which scripts/build.rs makes from `exports.txt`, and the calls that look into it.

use std::ffi::{c_char, c_int, c_ulonglong, c_void};
use std::ptr::null_mut;

use super::boundary::{per_thread_default_stream, store};
use super::caller;
use super::convert::{offer, require, text};
use crate::abi::*;
use crate::runtime::{Error, Result};

/// A function's address. Each libamdhip64.so.N jumps through the one named `hipvk_entry_<function>`.
#[repr(transparent)]
struct EntryPoint(*const c_void);

// SAFETY: it is the address of code, and nothing is written through it.
unsafe impl Sync for EntryPoint {}

/// Holds `EXPORTS`, sorted by name, and the functions that no file defines: `_spt` variants, other
/// names for a function, and those that are not supported.
pub(super) mod generated {
    #![allow(unused_imports, clippy::all, clippy::undocumented_unsafe_blocks)]

    use std::ffi::*;

    use super::{EntryPoint, unsupported};
    use crate::abi::{self, *};
    use crate::api::boundary::with_per_thread_default_stream;

    include!(concat!(env!("OUT_DIR"), "/exports.rs"));
}

fn unsupported(name: &'static str) -> hipError_t {
    super::boundary::status(&super::boundary::Call { name, arguments: &[] }, || {
        Err(Error::with_cause(hipErrorNotSupported, "not supported; hipvk's docs/api.md says why"))
    })
}

fn find(name: &str) -> Option<*mut c_void> {
    let index = generated::EXPORTS.binary_search_by_key(&name, |(name, _)| name).ok()?;
    Some(generated::EXPORTS[index].1.0.cast_mut())
}

/// Finds a function as the headers of a major name it. Both calls give their flags and statuses the same values.
///
/// # Safety
/// `symbol` is null or a C string. The others are null or valid for a write.
unsafe fn look_up(
    symbol: *const c_char,
    function: *mut *mut c_void,
    major: c_int,
    flags: u64,
    status: *mut hipDriverProcAddressQueryResult,
) -> Result<()> {
    require(!function.is_null() && flags <= HIP_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM)?;
    // SAFETY: as this function requires.
    let name = unsafe { text(symbol) }?;
    let variant = |wanted: bool, suffix| wanted.then(|| find(&format!("{name}{suffix}"))).flatten();
    let address = variant(major >= 6, "R0600")
        .or_else(|| variant(flags == HIP_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM, "_spt"))
        .or_else(|| find(&name));
    // SAFETY: as this function requires.
    unsafe {
        store(function, address.unwrap_or(null_mut()))?;
        offer(status, address.map_or(HIP_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND, |_| HIP_GET_PROC_ADDRESS_SUCCESS));
    }
    require(address.is_some())
}

/// Looks up a function as the headers of `hipVersion` name it: major * 100 + minor, or `HIP_VERSION`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGetProcAddress(
    symbol: *const c_char,
    pfn: *mut *mut c_void,
    hipVersion: c_int,
    flags: u64,
    symbolStatus: *mut hipDriverProcAddressQueryResult,
) -> hipError_t {
    entry!(hipGetProcAddress(symbol, pfn, hipVersion, flags, symbolStatus), {
        let major = if hipVersion < 10_000_000 { hipVersion / 100 } else { hipVersion / 10_000_000 };
        // SAFETY: `symbol` is null or a C string, and the others are null or places for results.
        unsafe { look_up(symbol, pfn, major, flags, symbolStatus) }
    })
}

/// Looks up a function as the caller's own headers name it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGetDriverEntryPoint(
    symbol: *const c_char,
    function: *mut *mut c_void,
    flags: c_ulonglong,
    status: *mut hipDriverEntryPointQueryResult,
) -> hipError_t {
    entry!(hipGetDriverEntryPoint(symbol, function, flags, status), {
        let per_thread = flags == hipEnableDefault.into() && per_thread_default_stream();
        let flags = if per_thread { hipEnablePerThreadDefaultStream.into() } else { flags };
        // SAFETY: `symbol` is null or a C string, and the others are null or places for results.
        unsafe { look_up(symbol, function, caller::major() as c_int, flags, status) }
    })
}
