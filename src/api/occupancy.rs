//! How many blocks of a kernel are resident at once, and the block size that fills the device.

use std::ffi::{c_int, c_uint, c_void};

use super::boundary::store;
use super::convert::require;
use super::function::{by_address, by_handle};
use crate::abi::*;
use crate::runtime::code::{Function, occupancy};
use crate::runtime::properties::MOST_THREADS;
use crate::runtime::{Result, device};

fn resident_blocks(function: &Function, threads: c_int, shared: usize, flags: c_uint) -> Result<c_int> {
    require(threads > 0 && flags <= hipOccupancyDisableCachingOverride)?;
    let processors = device::current()?.processors();
    Ok(occupancy::resident_blocks(&processors, function, threads as u32, shared as u64)? as c_int)
}

/// A limit of zero means none.
///
/// # Safety
/// `grid` and `block` are null or valid for a write.
unsafe fn store_best_size(
    [grid, block]: [*mut c_int; 2],
    function: &Function,
    shared: usize,
    limit: c_int,
    flags: c_uint,
) -> Result<()> {
    require(!grid.is_null() && !block.is_null() && limit >= 0 && flags <= hipOccupancyDisableCachingOverride)?;
    let limit = if limit == 0 { MOST_THREADS } else { limit as u32 };
    let (size, blocks) = occupancy::best_block_size(&device::current()?.processors(), function, shared as u64, limit)?;
    // SAFETY: as this function requires.
    unsafe { store(grid, blocks as c_int).and(store(block, size as c_int)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipOccupancyMaxActiveBlocksPerMultiprocessor(
    blocks: *mut c_int,
    function: *const c_void,
    threads: c_int,
    shared: usize,
) -> hipError_t {
    entry!(hipOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, threads, shared), {
        // SAFETY: `blocks` is null or a place for the result.
        unsafe { store(blocks, resident_blocks(&*by_address(function)?, threads, shared, hipOccupancyDefault)?) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    blocks: *mut c_int,
    function: *const c_void,
    threads: c_int,
    shared: usize,
    flags: c_uint,
) -> hipError_t {
    entry!(hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, function, threads, shared, flags), {
        // SAFETY: `blocks` is null or a place for the result.
        unsafe { store(blocks, resident_blocks(&*by_address(function)?, threads, shared, flags)?) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(
    blocks: *mut c_int,
    function: hipFunction_t,
    threads: c_int,
    shared: usize,
) -> hipError_t {
    entry!(hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, threads, shared), {
        // SAFETY: `blocks` is null or a place for the result.
        unsafe { store(blocks, resident_blocks(&*by_handle(function)?, threads, shared, hipOccupancyDefault)?) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipModuleOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    blocks: *mut c_int,
    function: hipFunction_t,
    threads: c_int,
    shared: usize,
    flags: c_uint,
) -> hipError_t {
    entry!(hipModuleOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, function, threads, shared, flags), {
        // SAFETY: `blocks` is null or a place for the result.
        unsafe { store(blocks, resident_blocks(&*by_handle(function)?, threads, shared, flags)?) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipOccupancyMaxPotentialBlockSize(
    grid: *mut c_int,
    block: *mut c_int,
    function: *const c_void,
    shared: usize,
    limit: c_int,
) -> hipError_t {
    entry!(hipOccupancyMaxPotentialBlockSize(grid, block, function, shared, limit), {
        // SAFETY: each is null or a place for a result.
        unsafe { store_best_size([grid, block], &*by_address(function)?, shared, limit, hipOccupancyDefault) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipModuleOccupancyMaxPotentialBlockSize(
    grid: *mut c_int,
    block: *mut c_int,
    function: hipFunction_t,
    shared: usize,
    limit: c_int,
) -> hipError_t {
    entry!(hipModuleOccupancyMaxPotentialBlockSize(grid, block, function, shared, limit), {
        // SAFETY: each is null or a place for a result.
        unsafe { store_best_size([grid, block], &*by_handle(function)?, shared, limit, hipOccupancyDefault) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipModuleOccupancyMaxPotentialBlockSizeWithFlags(
    grid: *mut c_int,
    block: *mut c_int,
    function: hipFunction_t,
    shared: usize,
    limit: c_int,
    flags: c_uint,
) -> hipError_t {
    entry!(hipModuleOccupancyMaxPotentialBlockSizeWithFlags(grid, block, function, shared, limit, flags), {
        // SAFETY: each is null or a place for a result.
        unsafe { store_best_size([grid, block], &*by_handle(function)?, shared, limit, flags) }
    })
}
