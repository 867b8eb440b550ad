//! Launches whose blocks are all resident together, so that they can wait for each other, and those on several devices.

use std::ffi::{c_int, c_uint, c_void};

use super::convert::{list, require, stream_of};
use super::function::{by_address, by_handle};
use super::hip7;
use super::launch::{driver_style, launch_stream, pointers, shape, stale_as_invalid};
use crate::abi::*;
use crate::runtime::code::{self, Configuration, Part};
use crate::runtime::stream::Stream;
use crate::runtime::{Result, device};

/// The stream of one device's part, which the null stream cannot be.
fn own_stream(handle: hipStream_t) -> Result<Stream> {
    hip7::refuse(handle == hipStreamLegacy, hipErrorInvalidHandle)?;
    if handle.is_null() { Err(hipErrorInvalidHandle.into()) } else { stream_of(handle).map_err(stale_as_invalid) }
}

fn part_of(given: &hipLaunchParams, cooperative: bool) -> Result<Part<'static>> {
    Ok(Part {
        stream: own_stream(given.stream)?,
        function: by_address(given.func)?,
        launch: shape(given.gridDim, given.blockDim, given.sharedMem).cooperative(cooperative),
        arguments: pointers(given.args),
    })
}

fn module_part_of(given: &hipFunctionLaunchParams) -> Result<Part<'static>> {
    let blocks = [given.gridDimX, given.gridDimY, given.gridDimZ];
    let block = [given.blockDimX, given.blockDimY, given.blockDimZ];
    Ok(Part {
        stream: own_stream(given.hStream)?,
        function: by_handle(given.function)?,
        launch: Configuration::new(blocks, block, given.sharedMemBytes as usize).cooperative(true),
        arguments: pointers(given.kernelParams),
    })
}

/// # Safety
/// `given` is null or holds `count` launches, each as [`code::launch`] requires.
unsafe fn launch_all<T>(
    given: *const T,
    count: i64,
    flags: c_uint,
    part: impl Fn(&T) -> Result<Part<'static>>,
) -> Result<()> {
    let waivers = [hipCooperativeLaunchMultiDeviceNoPreSync, hipCooperativeLaunchMultiDeviceNoPostSync];
    require((1..=device::all()?.len() as i64).contains(&count) && flags & !(waivers[0] | waivers[1]) == 0)?;
    // SAFETY: as this function requires.
    unsafe {
        let parts = list(given, count as usize)?.iter().map(part).collect::<Result<Vec<_>>>()?;
        code::launch_on_several(&parts, waivers.map(|waiver| flags & waiver == 0))
    }
}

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
        let (stream, function) = (launch_stream(stream)?, by_address(function)?);
        hip7::refuse(shared > crate::runtime::properties::MOST_LDS_BYTES, hipErrorCooperativeLaunchTooLarge)?;
        let launch = shape(grid, block, shared as usize).cooperative(true);
        // SAFETY: the arguments are the kernel's, and what the kernel does is the caller's responsibility.
        unsafe { code::launch(&stream, &function, &launch, &pointers(args)) }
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
            let (stream, function) = (stream_of(stream)?, by_handle(function)?);
            let launch = Configuration::new([gridX, gridY, gridZ], [blockX, blockY, blockZ], shared as usize);
            // SAFETY: the arguments are the kernel's, and what the kernel does is the caller's responsibility.
            unsafe { code::launch(&stream, &function, &launch.cooperative(true), &pointers(params)) }
                .map_err(driver_style)
        }
    )
}

/// Waits for all the streams before and after, unless the flags waive that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipExtLaunchMultiKernelMultiDevice(
    launches: *mut hipLaunchParams,
    count: c_int,
    flags: c_uint,
) -> hipError_t {
    entry!(hipExtLaunchMultiKernelMultiDevice(launches, count, flags), {
        // SAFETY: `launches` is null or holds `count` launches, which are the caller's responsibility.
        unsafe { launch_all(launches, count.into(), flags, |given| part_of(given, false)) }
    })
}

/// Grids can wait for each other only where the device reports `cooperativeMultiDeviceLaunch`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipLaunchCooperativeKernelMultiDevice(
    launches: *mut hipLaunchParams,
    count: c_int,
    flags: c_uint,
) -> hipError_t {
    entry!(hipLaunchCooperativeKernelMultiDevice(launches, count, flags), {
        // SAFETY: `launches` is null or holds `count` launches, which are the caller's responsibility.
        unsafe { launch_all(launches, count.into(), flags, |given| part_of(given, true)) }
    })
}

/// Grids can wait for each other only where the device reports `cooperativeMultiDeviceLaunch`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipModuleLaunchCooperativeKernelMultiDevice(
    launches: *mut hipFunctionLaunchParams,
    count: c_uint,
    flags: c_uint,
) -> hipError_t {
    entry!(hipModuleLaunchCooperativeKernelMultiDevice(launches, count, flags), {
        // SAFETY: `launches` is null or holds `count` launches, which are the caller's responsibility.
        unsafe { launch_all(launches, count.into(), flags, module_part_of) }
    })
}
