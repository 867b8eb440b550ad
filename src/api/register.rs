//! The calls that the compiler puts into a program, to tell the runtime of its device code before `main`.

use std::ffi::{c_char, c_int, c_uint, c_void};
use std::ptr::null_mut;

use super::boundary::store;
use super::convert::{require, text};
use crate::abi::*;
use crate::runtime::code::{Module, registry};
use crate::runtime::process;

#[unsafe(no_mangle)]
pub unsafe extern "C" fn __hipRegisterFatBinary(wrapper: *const c_void) -> *mut *mut c_void {
    entry_value!(__hipRegisterFatBinary(wrapper), null_mut(), {
        require(!wrapper.is_null())?;
        process::check()?;
        // SAFETY: the wrapper and its image are constants of an object that unregisters them before it is unloaded.
        Ok(unsafe { Module::register(wrapper as u64) } as *mut *mut c_void)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn __hipUnregisterFatBinary(module: *mut *mut c_void) {
    entry_value!(__hipUnregisterFatBinary(module), (), registry::remove_module(module as u64))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn __hipRegisterFunction(
    module: *mut *mut c_void,
    hostFunction: *const c_void,
    _deviceFunction: *mut c_char,
    name: *const c_char,
    _threadLimit: c_uint,
    _thread: *mut c_void,
    _block: *mut c_void,
    _blockDim: *mut dim3,
    _gridDim: *mut dim3,
    _warpSize: *mut c_int,
) {
    entry_value!(__hipRegisterFunction(module, hostFunction, name), (), {
        // SAFETY: `name` is null or a C string.
        registry::add_function(module as u64, hostFunction as u64, &unsafe { text(name) }?)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn __hipRegisterVar(
    module: *mut *mut c_void,
    variable: *mut c_void,
    _hostName: *mut c_char,
    name: *mut c_char,
    _external: c_int,
    _size: usize,
    _constant: c_int,
    _global: c_int,
) {
    entry_value!(__hipRegisterVar(module, variable, name), (), {
        // SAFETY: `name` is null or a C string.
        registry::add_variable(module as u64, variable as u64, &unsafe { text(name) }?)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn __hipRegisterManagedVar(
    module: *mut c_void,
    pointer: *mut *mut c_void,
    initial: *mut c_void,
    name: *const c_char,
    size: usize,
    alignment: c_uint,
) {
    entry_value!(__hipRegisterManagedVar(module, pointer, initial, name, size, alignment), (), {
        require(!initial.is_null())?;
        // SAFETY: `pointer` is the program's pointer to the variable, `initial` holds `size` bytes, and `name` is a
        // C string.
        unsafe {
            // Without a device, host code still finds the variable in its initial value.
            store(pointer, initial)?;
            let bytes = std::slice::from_raw_parts(initial.cast::<u8>(), size);
            let address = registry::add_managed(module as u64, pointer as u64, &text(name)?, bytes, alignment.into())?;
            store(pointer, address as *mut c_void)
        }
    })
}
