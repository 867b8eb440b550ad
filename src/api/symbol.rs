//! Device variables, named by the address of their stand-in on the host.

use std::ffi::c_void;

use super::boundary::store;
use super::convert::{default_stream, require, stream_of};
use super::copy::linear;
use crate::abi::*;
use crate::runtime::code::registry;
use crate::runtime::memory::Completion::{Async, Blocking};
use crate::runtime::stream::Stream;
use crate::runtime::{Result, device};

/// The address of `size` bytes at `offset` in a variable, for a copy whose direction must not be `wrong`.
pub(super) fn locate(
    stream: &Stream,
    symbol: *const c_void,
    [size, offset]: [usize; 2],
    kind: hipMemcpyKind,
    wrong: hipMemcpyKind,
) -> Result<*mut c_void> {
    if kind == wrong || kind == hipMemcpyHostToHost {
        return Err(hipErrorInvalidMemcpyDirection.into());
    }
    let (address, length) = registry::variable(&stream.context, symbol as u64)?;
    require(offset.checked_add(size).is_some_and(|end| end as u64 <= length))?;
    Ok((address + offset as u64) as *mut c_void)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGetSymbolAddress(address: *mut *mut c_void, symbol: *const c_void) -> hipError_t {
    entry!(hipGetSymbolAddress(address, symbol), {
        // SAFETY: `address` is null or a place for the result.
        unsafe { store(address, registry::variable(&device::context()?, symbol as u64)?.0 as *mut c_void) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGetSymbolSize(size: *mut usize, symbol: *const c_void) -> hipError_t {
    entry!(hipGetSymbolSize(size, symbol), {
        // SAFETY: `size` is null or a place for the result.
        unsafe { store(size, registry::variable(&device::context()?, symbol as u64)?.1 as usize) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemcpyToSymbol(
    symbol: *const c_void,
    src: *const c_void,
    size: usize,
    offset: usize,
    kind: hipMemcpyKind,
) -> hipError_t {
    entry!(hipMemcpyToSymbol(symbol, src, size, offset, kind), {
        let stream = default_stream()?;
        let dst = locate(&stream, symbol, [size, offset], kind, hipMemcpyDeviceToHost)?;
        // SAFETY: host memory that the caller names is valid for the copy.
        unsafe { linear(&stream, dst, src, size, kind, Blocking) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemcpyToSymbolAsync(
    symbol: *const c_void,
    src: *const c_void,
    size: usize,
    offset: usize,
    kind: hipMemcpyKind,
    stream: hipStream_t,
) -> hipError_t {
    entry!(hipMemcpyToSymbolAsync(symbol, src, size, offset, kind, stream), {
        let stream = stream_of(stream)?;
        let dst = locate(&stream, symbol, [size, offset], kind, hipMemcpyDeviceToHost)?;
        // SAFETY: host memory that the caller names is valid for the copy.
        unsafe { linear(&stream, dst, src, size, kind, Async) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemcpyFromSymbol(
    dst: *mut c_void,
    symbol: *const c_void,
    size: usize,
    offset: usize,
    kind: hipMemcpyKind,
) -> hipError_t {
    entry!(hipMemcpyFromSymbol(dst, symbol, size, offset, kind), {
        let stream = default_stream()?;
        let src = locate(&stream, symbol, [size, offset], kind, hipMemcpyHostToDevice)?;
        // SAFETY: host memory that the caller names is valid for the copy.
        unsafe { linear(&stream, dst, src, size, kind, Blocking) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemcpyFromSymbolAsync(
    dst: *mut c_void,
    symbol: *const c_void,
    size: usize,
    offset: usize,
    kind: hipMemcpyKind,
    stream: hipStream_t,
) -> hipError_t {
    entry!(hipMemcpyFromSymbolAsync(dst, symbol, size, offset, kind, stream), {
        let stream = stream_of(stream)?;
        let src = locate(&stream, symbol, [size, offset], kind, hipMemcpyHostToDevice)?;
        // SAFETY: host memory that the caller names is valid for the copy.
        unsafe { linear(&stream, dst, src, size, kind, Async) }
    })
}
