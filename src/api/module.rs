//! Modules that the program loads itself.

use std::ffi::{CStr, c_char, c_uint, c_void};
use std::sync::Arc;

use super::boundary::store;
use super::convert::{offer, require, text};
use crate::abi::*;
use crate::runtime::code::{self, Module};
use crate::runtime::{Result, device};
use crate::util::os;

fn find(handle: hipModule_t) -> Result<Arc<Module>> {
    Ok(Module::find(handle as u64).ok_or(hipErrorInvalidHandle)?)
}

/// # Safety
/// `module` is null or valid for a write, and `image` is null or readable.
unsafe fn load_data(module: *mut hipModule_t, image: *const c_void) -> Result<()> {
    require(!module.is_null() && !image.is_null())?;
    // SAFETY: as this function requires.
    unsafe { store(module, Module::load_from(image as u64)? as hipModule_t) }
}

/// Gives `unreadable` for a file that cannot be read.
///
/// # Safety
/// `path` is null or a C string.
pub(super) unsafe fn load_file(path: *const c_char, unreadable: hipError_t) -> Result<u64> {
    require(!path.is_null())?;
    // SAFETY: as this function requires.
    let path = unsafe { CStr::from_ptr(path) };
    require(!path.is_empty())?;
    let image = std::fs::read(os::path(path)).map_err(|_| unreadable)?;
    require(!image.is_empty() || super::hip7::is_caller())?;
    Module::load(&image)
}

/// Takes a code object or an offload bundle, plain or compressed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipModuleLoad(module: *mut hipModule_t, path: *const c_char) -> hipError_t {
    entry!(hipModuleLoad(module, path), {
        require(!module.is_null())?;
        // SAFETY: `module` is a place for the result, and `path` is null or a C string.
        unsafe { store(module, load_file(path, hipErrorFileNotFound)? as hipModule_t) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipModuleLoadData(module: *mut hipModule_t, image: *const c_void) -> hipError_t {
    entry!(hipModuleLoadData(module, image), {
        // SAFETY: the caller passes a place for the result and an image, or null for either.
        unsafe { load_data(module, image) }
    })
}

/// As on AMD's runtime, the options are ignored: they steer a compiler for PTX.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipModuleLoadDataEx(
    module: *mut hipModule_t,
    image: *const c_void,
    _count: c_uint,
    _options: *mut hipJitOption,
    _values: *mut *mut c_void,
) -> hipError_t {
    entry!(hipModuleLoadDataEx(module, image), {
        // SAFETY: the caller passes a place for the result and an image, or null for either.
        unsafe { load_data(module, image) }
    })
}

/// Takes all that `hipModuleLoadData` takes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipModuleLoadFatBinary(module: *mut hipModule_t, image: *const c_void) -> hipError_t {
    entry!(hipModuleLoadFatBinary(module, image), {
        // SAFETY: the caller passes a place for the result and an image, or null for either.
        unsafe { load_data(module, image) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipModuleGetFunctionCount(count: *mut c_uint, module: hipModule_t) -> hipError_t {
    entry!(hipModuleGetFunctionCount(count, module), {
        // SAFETY: `count` is null or a place for the result.
        unsafe { store(count, find(module)?.kernel_count()?) }
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn hipModuleUnload(module: hipModule_t) -> hipError_t {
    entry!(hipModuleUnload(module), {
        let otherwise = if module.is_null() { hipErrorInvalidHandle } else { hipErrorNotFound };
        Ok(Module::unload(module as u64).map(drop).ok_or(otherwise)?)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipModuleGetFunction(
    function: *mut hipFunction_t,
    module: hipModule_t,
    name: *const c_char,
) -> hipError_t {
    entry!(hipModuleGetFunction(function, module, name), {
        // SAFETY: `name` is null or a C string.
        let name = unsafe { text(name) }?;
        require(!name.is_empty())?;
        // SAFETY: `function` is null or a place for the result.
        unsafe { store(function, find(module)?.function_handle(&name)? as hipFunction_t) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipModuleGetGlobal(
    address: *mut hipDeviceptr_t,
    size: *mut usize,
    module: hipModule_t,
    name: *const c_char,
) -> hipError_t {
    entry!(hipModuleGetGlobal(address, size, module, name), {
        // SAFETY: `name` is null or a C string.
        let name = unsafe { text(name) }?;
        require(!name.is_empty())?;
        let found = code::variable(&device::context()?, &find(module)?, &name)?.ok_or(hipErrorNotFound)?;
        // SAFETY: each is null or a place for a result.
        unsafe {
            offer(address, found.0 as hipDeviceptr_t);
            offer(size, found.1 as usize);
        }
        Ok(())
    })
}
