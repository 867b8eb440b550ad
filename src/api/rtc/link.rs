//! hipRTC's linker. The runtime's `hipLink` calls are these with other error codes.

use std::ffi::{CStr, c_char, c_uint, c_void};
use std::slice;

use super::{Outcome, require, strings};
use crate::abi::*;
use crate::runtime::rtc::{LinkOptions, Linker, LogBuffer, Packaging};
use crate::util::os;

fn with<T>(handle: u64, body: impl FnOnce(&mut Linker) -> Outcome<T>) -> Outcome<T> {
    body(&mut Linker::find(handle).ok_or(HIPRTC_ERROR_INVALID_INPUT)?.lock())
}

fn packaging(kind: hiprtcJITInputType) -> Outcome<Packaging> {
    match kind {
        HIPRTC_JIT_INPUT_LLVM_BITCODE => Ok(Packaging::Plain),
        HIPRTC_JIT_INPUT_LLVM_BUNDLED_BITCODE => Ok(Packaging::Bundle),
        HIPRTC_JIT_INPUT_LLVM_ARCHIVES_OF_BUNDLED_BITCODE => Ok(Packaging::Archive),
        _ => Err(HIPRTC_ERROR_INVALID_INPUT),
    }
}

/// # Safety
/// `state` is null or valid for a write. The arrays are null or hold `count` elements, and each value is what its
/// option asks for. Log buffers last as long as the linker.
pub unsafe fn create<T>(
    count: c_uint,
    options: *const c_uint,
    values: *const *mut c_void,
    state: *mut *mut T,
) -> Outcome {
    require(!state.is_null() && (count == 0 || !options.is_null() && !values.is_null()))?;
    // SAFETY: as this function requires.
    let pairs: Vec<_> = (0..count as usize).map(|index| unsafe { (*options.add(index), *values.add(index)) }).collect();
    let value = |wanted| pairs.iter().rfind(|(option, _)| *option == wanted).map(|(_, value)| *value);
    // A number is passed in place of a pointer, and only its low half is sure to be set.
    let number = |option| value(option).map(|value| value.addr() as u32 as usize);
    let buffer = |address, size| match value(address) {
        Some(address) if address.is_null() => Err(HIPRTC_ERROR_INVALID_OPTION),
        // SAFETY: as this function requires.
        address => Ok(address.map(|address| unsafe { LogBuffer::new(address.cast(), number(size).unwrap_or(0)) })),
    };

    let mut arguments =
        Vec::from_iter(number(HIPRTC_JIT_OPTIMIZATION_LEVEL).map(|level| format!("-O{}", level.min(3))));
    let extra = value(HIPRTC_JIT_IR_TO_ISA_OPT_EXT).unwrap_or_default().cast();
    // SAFETY: as this function requires.
    let extra = unsafe { strings(extra, number(HIPRTC_JIT_IR_TO_ISA_OPT_COUNT_EXT).unwrap_or(0)) };
    arguments.extend(extra.ok_or(HIPRTC_ERROR_INVALID_OPTION)?.iter().map(|word| word.to_string_lossy().into_owned()));
    let handle = Linker::create(LinkOptions {
        arguments,
        information: buffer(HIPRTC_JIT_INFO_LOG_BUFFER, HIPRTC_JIT_INFO_LOG_BUFFER_SIZE_BYTES)?,
        errors: buffer(HIPRTC_JIT_ERROR_LOG_BUFFER, HIPRTC_JIT_ERROR_LOG_BUFFER_SIZE_BYTES)?,
    });
    // SAFETY: as this function requires.
    unsafe { state.write_unaligned(handle as *mut T) };
    Ok(())
}

/// # Safety
/// `image` is null or holds `size` bytes.
pub unsafe fn add_data(handle: u64, kind: c_uint, image: *const c_void, size: usize) -> Outcome {
    require(!image.is_null() && (1..=isize::MAX as usize).contains(&size))?;
    // SAFETY: as this function requires.
    with(handle, |linker| linker.add(unsafe { slice::from_raw_parts(image.cast(), size) }, packaging(kind)?))
}

/// # Safety
/// `path` is null or a C string.
pub unsafe fn add_file(handle: u64, kind: c_uint, path: *const c_char) -> Outcome {
    require(!path.is_null())?;
    let packaging = packaging(kind)?;
    // SAFETY: as this function requires.
    let path = os::path(unsafe { CStr::from_ptr(path) });
    with(handle, |linker| {
        linker.add(&std::fs::read(path).map_err(|_| HIPRTC_ERROR_PROGRAM_CREATION_FAILURE)?, packaging)
    })
}

/// # Safety
/// `code` and `size` are null or valid for a write.
pub unsafe fn complete(handle: u64, code: *mut *mut c_void, size: *mut usize) -> Outcome {
    require(!code.is_null() && !size.is_null())?;
    with(handle, |linker| {
        let linked = linker.complete()?;
        // SAFETY: as this function requires.
        unsafe { (*code, *size) = (linked.as_mut_ptr().cast(), linked.len()) };
        Ok(())
    })
}

pub fn destroy(handle: u64) -> Outcome {
    require(Linker::destroy(handle))
}

/// Honours the log buffers, the optimisation level and the `IR_TO_ISA` options. The others are for CUDA.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hiprtcLinkCreate(
    count: c_uint,
    options: *mut hiprtcJIT_option,
    values: *mut *mut c_void,
    state: *mut hiprtcLinkState,
) -> hiprtcResult {
    // SAFETY: the caller passes what `create` requires.
    rtc_entry!(hiprtcLinkCreate(count, options, values, state), unsafe { create(count, options, values, state) })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hiprtcLinkAddData(
    state: hiprtcLinkState,
    kind: hiprtcJITInputType,
    image: *mut c_void,
    size: usize,
    _name: *const c_char,
    _count: c_uint,
    _options: *mut hiprtcJIT_option,
    _values: *mut *mut c_void,
) -> hiprtcResult {
    // SAFETY: `image` is null or holds `size` bytes.
    rtc_entry!(hiprtcLinkAddData(state, kind, image, size), unsafe { add_data(state as u64, kind, image, size) })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hiprtcLinkAddFile(
    state: hiprtcLinkState,
    kind: hiprtcJITInputType,
    path: *const c_char,
    _count: c_uint,
    _options: *mut hiprtcJIT_option,
    _values: *mut *mut c_void,
) -> hiprtcResult {
    // SAFETY: `path` is null or a C string.
    rtc_entry!(hiprtcLinkAddFile(state, kind, path), unsafe { add_file(state as u64, kind, path) })
}

/// The code object lasts until the linker is destroyed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hiprtcLinkComplete(
    state: hiprtcLinkState,
    code: *mut *mut c_void,
    size: *mut usize,
) -> hiprtcResult {
    // SAFETY: `code` and `size` are null or places for the results.
    rtc_entry!(hiprtcLinkComplete(state, code, size), unsafe { complete(state as u64, code, size) })
}

#[unsafe(no_mangle)]
pub extern "C" fn hiprtcLinkDestroy(state: hiprtcLinkState) -> hiprtcResult {
    rtc_entry!(hiprtcLinkDestroy(state), destroy(state as u64))
}
