//! Launching kernels.

use std::cell::Cell;
use std::ffi::{c_uint, c_void};

use super::boundary::store;
use super::convert::{load, require, stream_of};
use crate::abi::*;
use crate::runtime::code::{self, Arguments, Configuration, Function, registry};
use crate::runtime::{Error, Result};

/// What stood between `<<<` and `>>>`, above those of the launches in whose arguments this one stands.
struct Pushed {
    grid: dim3,
    block: dim3,
    shared: usize,
    stream: hipStream_t,
    outer: *mut Pushed,
}

// A plain pointer has no destructor, so launches still work in exit handlers.
thread_local! {
    static PUSHED: Cell<*mut Pushed> = const { Cell::new(std::ptr::null_mut()) };
}

#[unsafe(no_mangle)]
pub extern "C" fn __hipPushCallConfiguration(
    grid: dim3,
    block: dim3,
    shared: usize,
    stream: hipStream_t,
) -> hipError_t {
    entry!(__hipPushCallConfiguration(grid, block, shared, stream), {
        PUSHED.set(Box::into_raw(Box::new(Pushed { grid, block, shared, stream, outer: PUSHED.get() })));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn __hipPopCallConfiguration(
    grid: *mut dim3,
    block: *mut dim3,
    shared: *mut usize,
    stream: *mut hipStream_t,
) -> hipError_t {
    entry!(__hipPopCallConfiguration(grid, block, shared, stream), {
        let top = Some(PUSHED.get()).filter(|top| !top.is_null()).ok_or(hipErrorMissingConfiguration)?;
        // SAFETY: the top came from a box and is unlinked here. Each argument is null or a place for a result.
        unsafe {
            let top = Box::from_raw(top);
            PUSHED.set(top.outer);
            store(grid, top.grid)
                .and(store(block, top.block))
                .and(store(shared, top.shared))
                .and(store(stream, top.stream))
        }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipLaunchKernel(
    function: *const c_void,
    grid: dim3,
    block: dim3,
    args: *mut *mut c_void,
    shared: usize,
    stream: hipStream_t,
) -> hipError_t {
    entry!(hipLaunchKernel(function, grid, block, args, shared, stream), {
        let (stream, function) = (stream_of(stream)?, registry::function(function as u64)?);
        let [blocks, block] = [grid, block].map(|size| [size.x, size.y, size.z]);
        let launch =
            Configuration { blocks, block, dynamic_lds: shared.try_into().unwrap_or(u32::MAX), cooperative: false };
        // SAFETY: `args` points to the kernel's arguments, and what the kernel does is the caller's responsibility.
        unsafe { code::launch(&stream, &function, &launch, &Arguments::Pointers(args.cast_const().cast())) }
    })
}

/// The buffer in a list of `HIP_LAUNCH_PARAM_*` keys and values.
///
/// # Safety
/// The list ends with `HIP_LAUNCH_PARAM_END` or null, and its buffer and size last for `'a`.
pub(super) unsafe fn packed<'a>(mut extra: *const *mut c_void) -> Result<&'a [u8]> {
    let (mut buffer, mut size) = (std::ptr::null::<u8>(), None);
    // SAFETY: as this function requires.
    unsafe {
        loop {
            match extra.read() {
                key if key == HIP_LAUNCH_PARAM_BUFFER_POINTER => buffer = extra.add(1).read().cast(),
                key if key == HIP_LAUNCH_PARAM_BUFFER_SIZE => size = Some(load(extra.add(1).read().cast::<usize>())?),
                key if key == HIP_LAUNCH_PARAM_END || key.is_null() => break,
                _ => return Err(hipErrorInvalidValue.into()),
            }
            extra = extra.add(2);
        }
        match size {
            Some(size) if !buffer.is_null() && size <= isize::MAX as usize => {
                Ok(std::slice::from_raw_parts(buffer, size))
            }
            _ => Ok(&[]),
        }
    }
}

/// The driver-style calls have no code of their own for a bad size.
pub(super) fn driver_style(error: Error) -> Error {
    if error.code() == hipErrorInvalidConfiguration { Error::new(hipErrorInvalidValue) } else { error }
}

/// The arguments come in `params` or in `extra`, not in both.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipModuleLaunchKernel(
    function: hipFunction_t,
    gridX: c_uint,
    gridY: c_uint,
    gridZ: c_uint,
    blockX: c_uint,
    blockY: c_uint,
    blockZ: c_uint,
    shared: c_uint,
    stream: hipStream_t,
    params: *mut *mut c_void,
    extra: *mut *mut c_void,
) -> hipError_t {
    entry!(
        hipModuleLaunchKernel(function, gridX, gridY, gridZ, blockX, blockY, blockZ, shared, stream, params, extra),
        {
            let (stream, function) =
                (stream_of(stream)?, Function::find(function as u64).ok_or(hipErrorInvalidHandle)?);
            require(params.is_null() || extra.is_null())?;
            let launch = Configuration {
                blocks: [gridX, gridY, gridZ],
                block: [blockX, blockY, blockZ],
                dynamic_lds: shared,
                cooperative: false,
            };
            // SAFETY: whichever is given holds the kernel's arguments, and what the kernel does is the caller's responsibility.
            let launched = unsafe {
                let pointers = Arguments::Pointers(params.cast_const().cast());
                code::launch(
                    &stream,
                    &function,
                    &launch,
                    &if extra.is_null() { pointers } else { Arguments::Packed(packed(extra)?) },
                )
            };
            launched.map_err(driver_style)
        }
    )
}
