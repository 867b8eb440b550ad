//! Launching kernels.

use std::ffi::{c_int, c_uint, c_void};
use std::sync::Arc;

use super::convert::{load, require, stream_of};
use super::function::{by_address, by_handle};
use super::hip7;
use crate::abi::*;
use crate::runtime::code::{self, Arguments, Configuration};
use crate::runtime::event::Event;
use crate::runtime::stream::Stream;
use crate::runtime::{Error, Result};

pub(super) fn shape(grid: dim3, block: dim3, shared: usize) -> Configuration {
    Configuration::new([grid.x, grid.y, grid.z], [block.x, block.y, block.z], shared)
}

pub(super) fn pointers(params: *mut *mut c_void) -> Arguments<'static> {
    Arguments::Pointers(params.cast_const().cast())
}

/// The buffer in a list of `HIP_LAUNCH_PARAM_*` keys and values.
///
/// # Safety
/// The list ends with `HIP_LAUNCH_PARAM_END` or null, and its buffer and size last for `'a`.
unsafe fn packed<'a>(mut extra: *const *mut c_void) -> Result<&'a [u8]> {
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

/// The arguments that come in `params` or in `extra`, and not in both.
///
/// # Safety
/// `extra` is null or as [`packed`] requires.
pub(super) unsafe fn either<'a>(params: *mut *mut c_void, extra: *mut *mut c_void) -> Result<Arguments<'a>> {
    require(params.is_null() || extra.is_null())?;
    // SAFETY: as this function requires.
    Ok(if extra.is_null() { pointers(params) } else { Arguments::Packed(unsafe { packed(extra) }?) })
}

/// The driver-style calls have no code of their own for a bad size.
pub(super) fn driver_style(error: Error) -> Error {
    if error.code() == hipErrorInvalidConfiguration { Error::new(hipErrorInvalidValue) } else { error }
}

/// AMD's own forms of launch take a stale stream or event for an invalid value.
pub(super) fn stale_as_invalid(error: Error) -> Error {
    let stale = [hipErrorContextIsDestroyed, hipErrorInvalidHandle].contains(&error.code());
    if stale { Error::new(hipErrorInvalidValue) } else { error }
}

/// The stream of a launch by a kernel's address.
pub(super) fn launch_stream(handle: hipStream_t) -> Result<Stream> {
    stream_of(handle).map_err(hip7::recode(hipErrorContextIsDestroyed, hipErrorInvalidValue))
}

type Events = [Option<(Arc<Event>, u64)>; 2];

/// The stream of a timed launch, and those of its events that are given.
fn timed(stream: hipStream_t, events: [hipEvent_t; 2]) -> Result<(Stream, Events)> {
    let find = |handle: u64| (handle != 0).then(|| Event::find(handle).map(|event| (event, handle))).transpose();
    let all = || Ok((stream_of(stream)?, [find(events[0] as u64)?, find(events[1] as u64)?]));
    all().map_err(stale_as_invalid)
}

/// # Safety
/// As for [`code::launch`].
unsafe fn launch_items(
    function: hipFunction_t,
    [items, block]: [[u32; 3]; 2],
    shared: usize,
    stream: hipStream_t,
    arguments: &Arguments,
    events: [hipEvent_t; 2],
) -> Result<()> {
    let stale =
        |error| if stream_of(stream).is_err() && hip7::is_caller() { hipErrorContextIsDestroyed.into() } else { error };
    let ((stream, events), function) = (timed(stream, events).map_err(stale)?, by_handle(function)?);
    let is_empty = items.contains(&0) || block.contains(&0);
    let by_major = |error| if is_empty || !hip7::is_caller() { driver_style(error) } else { error };
    let launch = Configuration::of_items(items, block, shared, function.kernel()?).map_err(by_major)?;
    // SAFETY: as this function requires.
    unsafe { code::launch_between(&stream, &function, &launch, arguments, events) }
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
        let (stream, function) = (launch_stream(stream)?, by_address(function)?);
        // SAFETY: the arguments are the kernel's, and what the kernel does is the caller's responsibility.
        unsafe { code::launch(&stream, &function, &shape(grid, block, shared), &pointers(args)) }
    })
}

/// Either event may be null. With `hipExtAnyOrderLaunch` the kernel still runs in the stream's order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipExtLaunchKernel(
    function: *const c_void,
    grid: dim3,
    block: dim3,
    args: *mut *mut c_void,
    shared: usize,
    stream: hipStream_t,
    start: hipEvent_t,
    stop: hipEvent_t,
    flags: c_int,
) -> hipError_t {
    entry!(hipExtLaunchKernel(function, grid, block, args, shared, stream, start, stop, flags), {
        let ((stream, events), function) = (timed(stream, [start, stop])?, by_address(function)?);
        // SAFETY: the arguments are the kernel's, and what the kernel does is the caller's responsibility.
        unsafe { code::launch_between(&stream, &function, &shape(grid, block, shared), &pointers(args), events) }
    })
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
            let (stream, function) = (stream_of(stream)?, by_handle(function)?);
            let launch = Configuration::new([gridX, gridY, gridZ], [blockX, blockY, blockZ], shared as usize);
            // SAFETY: the arguments are the kernel's, and what the kernel does is the caller's responsibility.
            unsafe { code::launch(&stream, &function, &launch, &either(params, extra)?) }.map_err(driver_style)
        }
    )
}

/// The grid is counted in work-items. It may end in partial blocks, unless the kernel was built for whole ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipExtModuleLaunchKernel(
    function: hipFunction_t,
    itemsX: u32,
    itemsY: u32,
    itemsZ: u32,
    blockX: u32,
    blockY: u32,
    blockZ: u32,
    shared: usize,
    stream: hipStream_t,
    params: *mut *mut c_void,
    extra: *mut *mut c_void,
    start: hipEvent_t,
    stop: hipEvent_t,
    flags: u32,
) -> hipError_t {
    entry!(
        hipExtModuleLaunchKernel(
            function, itemsX, itemsY, itemsZ, blockX, blockY, blockZ, shared, stream, params, extra, start, stop, flags
        ),
        {
            let sizes = [[itemsX, itemsY, itemsZ], [blockX, blockY, blockZ]];
            // SAFETY: the arguments are the kernel's, and what the kernel does is the caller's responsibility.
            unsafe { launch_items(function, sizes, shared, stream, &either(params, extra)?, [start, stop]) }
        }
    )
}

/// `hipExtModuleLaunchKernel` with no flags.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipHccModuleLaunchKernel(
    function: hipFunction_t,
    itemsX: u32,
    itemsY: u32,
    itemsZ: u32,
    blockX: u32,
    blockY: u32,
    blockZ: u32,
    shared: usize,
    stream: hipStream_t,
    params: *mut *mut c_void,
    extra: *mut *mut c_void,
    start: hipEvent_t,
    stop: hipEvent_t,
) -> hipError_t {
    entry!(
        hipHccModuleLaunchKernel(
            function, itemsX, itemsY, itemsZ, blockX, blockY, blockZ, shared, stream, params, extra, start, stop
        ),
        {
            let sizes = [[itemsX, itemsY, itemsZ], [blockX, blockY, blockZ]];
            // SAFETY: the arguments are the kernel's, and what the kernel does is the caller's responsibility.
            unsafe { launch_items(function, sizes, shared, stream, &either(params, extra)?, [start, stop]) }
        }
    )
}

/// The launch of HIP 5.2's old C++ templates. The arguments are an `extra` list.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _ZN8hip_impl22hipLaunchKernelGGLImplEmRK4dim3S2_jP12ihipStream_tPPv(
    function: *const c_void,
    grid: *const dim3,
    block: *const dim3,
    shared: c_uint,
    stream: hipStream_t,
    extra: *mut *mut c_void,
) -> hipError_t {
    entry!(_ZN8hip_impl22hipLaunchKernelGGLImplEmRK4dim3S2_jP12ihipStream_tPPv(function, shared, stream, extra), {
        let (stream, function) = (stream_of(stream)?, by_address(function)?);
        // SAFETY: the sizes are readable, and the arguments are the kernel's. What it does is the caller's responsibility.
        unsafe {
            let launch = shape(load(grid)?, load(block)?, shared as usize);
            code::launch(&stream, &function, &launch, &either(std::ptr::null_mut(), extra)?)
        }
    })
}
