//! The table of exports, which scripts/build.rs makes from `exports.txt`, and `hipGetProcAddress`.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::ptr::null_mut;

use super::boundary::store;
use crate::abi::*;
use crate::runtime::Error;

/// A function's address. Each libamdhip64.so.N jumps through the one named `hipvk_entry_<function>`.
#[repr(transparent)]
struct EntryPoint(*const c_void);

// SAFETY: it is the address of code, and nothing is written through it.
unsafe impl Sync for EntryPoint {}

/// Holds `EXPORTS`, sorted by name, and the functions that no file defines: `_spt` variants, other
/// names for a function, and those that are not supported.
mod generated {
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
        if symbol.is_null() || pfn.is_null() || flags > HIP_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM {
            return Err(hipErrorInvalidValue.into());
        }
        // SAFETY: a symbol that is not null is a C string.
        let name = unsafe { CStr::from_ptr(symbol) }.to_string_lossy();
        let major = if hipVersion < 10_000_000 { hipVersion / 100 } else { hipVersion / 10_000_000 };
        let variant = |wanted: bool, suffix| wanted.then(|| find(&format!("{name}{suffix}"))).flatten();
        let address = variant(major >= 6, "R0600")
            .or_else(|| variant(flags == HIP_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM, "_spt"))
            .or_else(|| find(&name));
        // SAFETY: `pfn` is a place for the result.
        unsafe { store(pfn, address.unwrap_or(null_mut())) }?;
        if !symbolStatus.is_null() {
            let status = address.map_or(HIP_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND, |_| HIP_GET_PROC_ADDRESS_SUCCESS);
            // SAFETY: so is `symbolStatus`, when given.
            unsafe { store(symbolStatus, status) }?;
        }
        address.map(drop).ok_or(hipErrorInvalidValue.into())
    })
}
