//! Launches that are set up in steps: by the code that compilers make of `<<<>>>`, or by the program.

use std::cell::Cell;
use std::ffi::c_void;

use super::boundary::store;
use super::convert::{list, require, stream_of};
use super::launch::shape;
use crate::abi::*;
use crate::runtime::Result;
use crate::runtime::code::{self, Arguments, registry};

/// Far more than any kernel's arguments, and little enough that a wild offset takes no memory.
const MOST_ARGUMENT_BYTES: usize = 16 << 20;

/// What stood between `<<<` and `>>>`, above those of the launches in whose arguments this one stands.
struct Pushed {
    grid: dim3,
    block: dim3,
    shared: usize,
    stream: hipStream_t,
    /// What `hipSetupArgument` has added.
    arguments: Vec<u8>,
    outer: *mut Pushed,
}

// A plain pointer has no destructor, so launches still work in exit handlers.
thread_local! {
    static PUSHED: Cell<*mut Pushed> = const { Cell::new(std::ptr::null_mut()) };
}

fn push(grid: dim3, block: dim3, shared: usize, stream: hipStream_t) -> Result<()> {
    let pushed = Pushed { grid, block, shared, stream, arguments: Vec::new(), outer: PUSHED.get() };
    PUSHED.set(Box::into_raw(Box::new(pushed)));
    Ok(())
}

fn pop() -> Result<Box<Pushed>> {
    let top = Some(PUSHED.get()).filter(|top| !top.is_null()).ok_or(hipErrorMissingConfiguration)?;
    // SAFETY: the top came from a box, and is unlinked here.
    let top = unsafe { Box::from_raw(top) };
    PUSHED.set(top.outer);
    Ok(top)
}

#[unsafe(no_mangle)]
pub extern "C" fn __hipPushCallConfiguration(
    grid: dim3,
    block: dim3,
    shared: usize,
    stream: hipStream_t,
) -> hipError_t {
    entry!(__hipPushCallConfiguration(grid, block, shared, stream), push(grid, block, shared, stream))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn __hipPopCallConfiguration(
    grid: *mut dim3,
    block: *mut dim3,
    shared: *mut usize,
    stream: *mut hipStream_t,
) -> hipError_t {
    entry!(__hipPopCallConfiguration(grid, block, shared, stream), {
        let top = pop()?;
        // SAFETY: each argument is null or a place for a result.
        unsafe {
            store(grid, top.grid)
                .and(store(block, top.block))
                .and(store(shared, top.shared))
                .and(store(stream, top.stream))
        }
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn hipConfigureCall(grid: dim3, block: dim3, shared: usize, stream: hipStream_t) -> hipError_t {
    entry!(hipConfigureCall(grid, block, shared, stream), push(grid, block, shared, stream))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipSetupArgument(argument: *const c_void, size: usize, offset: usize) -> hipError_t {
    entry!(hipSetupArgument(argument, size, offset), {
        // SAFETY: the top is null or came from a box that only this thread reaches.
        let top = unsafe { PUSHED.get().as_mut() }.ok_or(hipErrorMissingConfiguration)?;
        let end = offset.saturating_add(size);
        require(end <= MOST_ARGUMENT_BYTES)?;
        // SAFETY: `argument` is null or holds `size` bytes.
        let bytes = unsafe { list(argument.cast::<u8>(), size) }?;
        top.arguments.resize(top.arguments.len().max(end), 0);
        top.arguments[offset..end].copy_from_slice(bytes);
        Ok(())
    })
}

/// Uses up the latest configuration, even if it fails.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipLaunchByPtr(function: *const c_void) -> hipError_t {
    entry!(hipLaunchByPtr(function), {
        let top = pop()?;
        let (function, stream) = (registry::function(function as u64)?, stream_of(top.stream)?);
        let launch = shape(top.grid, top.block, top.shared);
        // SAFETY: the arguments and what the kernel does are the caller's responsibility.
        unsafe { code::launch(&stream, &function, &launch, &Arguments::Packed(&top.arguments)) }
    })
}
