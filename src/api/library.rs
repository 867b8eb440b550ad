//! Libraries. A module already serves every device, so a library is a module and its kernels are the module's functions.

use std::ffi::{c_char, c_uint, c_void};
use std::sync::Arc;

use super::boundary::store;
use super::convert::{require, text};
use super::module::load_file;
use crate::abi::*;
use crate::runtime::Result;
use crate::runtime::code::Module;

fn find(library: hipLibrary_t) -> Result<Arc<Module>> {
    require(!library.is_null())?;
    Ok(Module::find(library as u64).ok_or(hipErrorInvalidHandle)?)
}

/// As on AMD's runtime, JIT options are refused and library options have no effect.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipLibraryLoadData(
    library: *mut hipLibrary_t,
    image: *const c_void,
    _jitOptions: *mut *mut hipJitOption,
    _jitValues: *mut *mut c_void,
    jitCount: c_uint,
    _options: *mut *mut hipLibraryOption,
    _values: *mut *mut c_void,
    _count: c_uint,
) -> hipError_t {
    entry!(hipLibraryLoadData(library, image, jitCount), {
        require(!library.is_null() && !image.is_null() && jitCount == 0)?;
        // SAFETY: `library` is a place for the result, and `image` is readable.
        unsafe { store(library, Module::load_from(image as u64)? as hipLibrary_t) }
    })
}

/// As on AMD's runtime, JIT options are refused and library options have no effect.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipLibraryLoadFromFile(
    library: *mut hipLibrary_t,
    path: *const c_char,
    _jitOptions: *mut *mut hipJitOption,
    _jitValues: *mut *mut c_void,
    jitCount: c_uint,
    _options: *mut *mut hipLibraryOption,
    _values: *mut *mut c_void,
    _count: c_uint,
) -> hipError_t {
    entry!(hipLibraryLoadFromFile(library, path, jitCount), {
        require(!library.is_null() && jitCount == 0)?;
        // SAFETY: `library` is a place for the result, and `path` is null or a C string.
        unsafe { store(library, load_file(path, hipErrorInvalidValue)? as hipLibrary_t) }
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn hipLibraryUnload(library: hipLibrary_t) -> hipError_t {
    entry!(hipLibraryUnload(library), Ok(Module::unload(library as u64).map(drop).ok_or(hipErrorInvalidHandle)?))
}

/// Every launch call takes the kernel, on every device.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipLibraryGetKernel(
    kernel: *mut hipKernel_t,
    library: hipLibrary_t,
    name: *const c_char,
) -> hipError_t {
    entry!(hipLibraryGetKernel(kernel, library, name), {
        // SAFETY: `kernel` is null or a place for the result, and `name` is null or a C string.
        unsafe { store(kernel, find(library)?.function_handle(&text(name)?)? as hipKernel_t) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipLibraryGetKernelCount(count: *mut c_uint, library: hipLibrary_t) -> hipError_t {
    entry!(hipLibraryGetKernelCount(count, library), {
        // SAFETY: `count` is null or a place for the result.
        unsafe { store(count, find(library)?.kernel_count()?) }
    })
}
