//! Launches whose blocks are all resident together, so that they can wait for each other.

use std::ffi::{c_uint, c_void};

use super::convert::stream_of;
use super::launch::driver_style;
use crate::abi::*;
use crate::runtime::code::{self, Arguments, Configuration, Function, registry};

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipLaunchCooperativeKernel(
    function: *const c_void,
    grid: dim3,
    block: dim3,
    args: *mut *mut c_void,
    shared: c_uint,
    stream: hipStream_t,
) -> hipError_t {
    entry!(hipLaunchCooperativeKernel(function, grid, block, args, shared, stream), {
        let (stream, function) = (stream_of(stream)?, registry::function(function as u64)?);
        let [blocks, block] = [grid, block].map(|size| [size.x, size.y, size.z]);
        let launch = Configuration { blocks, block, dynamic_lds: shared, cooperative: true };
        // SAFETY: `args` points to the kernel's arguments, and what the kernel does is the caller's responsibility.
        unsafe { code::launch(&stream, &function, &launch, &Arguments::Pointers(args.cast_const().cast())) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipModuleLaunchCooperativeKernel(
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
) -> hipError_t {
    entry!(
        hipModuleLaunchCooperativeKernel(function, gridX, gridY, gridZ, blockX, blockY, blockZ, shared, stream, params),
        {
            let (stream, function) =
                (stream_of(stream)?, Function::find(function as u64).ok_or(hipErrorInvalidHandle)?);
            let (blocks, block) = ([gridX, gridY, gridZ], [blockX, blockY, blockZ]);
            let launch = Configuration { blocks, block, dynamic_lds: shared, cooperative: true };
            // SAFETY: `params` points to the kernel's arguments, and what the kernel does is the caller's responsibility.
            unsafe { code::launch(&stream, &function, &launch, &Arguments::Pointers(params.cast_const().cast())) }
                .map_err(driver_style)
        }
    )
}
