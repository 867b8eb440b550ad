//! A kernel's attributes and occupancy.

use std::ffi::{c_int, c_uint, c_void};
use std::sync::Arc;

use super::boundary::store;
use super::convert::require;
use crate::abi::*;
use crate::runtime::code::{Function, occupancy, registry, target};
use crate::runtime::properties::MOST_THREADS;
use crate::runtime::{Result, device};

/// A kernel by its address on the host. AMD's runtime takes a module's function here too.
pub(super) fn by_address(address: *const c_void) -> Result<Arc<Function>> {
    registry::function(address as u64).or_else(|error| Function::find(address as u64).ok_or(error))
}

pub(super) fn by_handle(handle: hipFunction_t) -> Result<Arc<Function>> {
    Ok(Function::find(handle as u64).ok_or(hipErrorInvalidHandle)?)
}

fn attributes_of(function: &Function) -> Result<hipFuncAttributes> {
    let (processors, kernel) = (device::current()?.processors(), function.kernel()?);
    let (major, minor) = target::version();
    Ok(hipFuncAttributes {
        binaryVersion: major * 10 + minor,
        ptxVersion: major * 10 + minor,
        localSizeBytes: kernel.scratch_size as usize,
        sharedSizeBytes: kernel.lds_size as usize,
        maxDynamicSharedSizeBytes: function.most_dynamic_lds(processors.lds_bytes)? as c_int,
        maxThreadsPerBlock: kernel.max_flat_workgroup_size.min(processors.block_threads(kernel.wave_size)) as c_int,
        numRegs: kernel.vgpr_count as c_int,
        ..Default::default()
    })
}

/// The handle serves on every device.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGetFuncBySymbol(function: *mut hipFunction_t, symbol: *const c_void) -> hipError_t {
    entry!(hipGetFuncBySymbol(function, symbol), {
        // SAFETY: `function` is null or a place for the result.
        unsafe { store(function, registry::function(symbol as u64)?.module_handle()? as hipFunction_t) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipFuncGetAttributes(
    attributes: *mut hipFuncAttributes,
    function: *const c_void,
) -> hipError_t {
    entry!(hipFuncGetAttributes(attributes, function), {
        // SAFETY: `attributes` is null or a place for the result.
        unsafe { store(attributes, attributes_of(&*by_address(function)?)?) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipFuncGetAttribute(
    value: *mut c_int,
    attribute: hipFunction_attribute,
    function: hipFunction_t,
) -> hipError_t {
    entry!(hipFuncGetAttribute(value, attribute, function), {
        let all = attributes_of(&*by_handle(function)?)?;
        let found = match attribute {
            HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK => all.maxThreadsPerBlock,
            HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES => all.sharedSizeBytes as c_int,
            HIP_FUNC_ATTRIBUTE_CONST_SIZE_BYTES => all.constSizeBytes as c_int,
            HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES => all.localSizeBytes as c_int,
            HIP_FUNC_ATTRIBUTE_NUM_REGS => all.numRegs,
            HIP_FUNC_ATTRIBUTE_PTX_VERSION => all.ptxVersion,
            HIP_FUNC_ATTRIBUTE_BINARY_VERSION => all.binaryVersion,
            HIP_FUNC_ATTRIBUTE_CACHE_MODE_CA => all.cacheModeCA,
            HIP_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES => all.maxDynamicSharedSizeBytes,
            HIP_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT => all.preferredShmemCarveout,
            _ => return Err(hipErrorInvalidValue.into()),
        };
        // SAFETY: `value` is null or a place for the result.
        unsafe { store(value, found) }
    })
}

/// The carve-out is a hint, and has no effect.
#[unsafe(no_mangle)]
pub extern "C" fn hipFuncSetAttribute(
    function: *const c_void,
    attribute: hipFuncAttribute,
    value: c_int,
) -> hipError_t {
    entry!(hipFuncSetAttribute(function, attribute, value), {
        let (function, lds_bytes) = (by_address(function)?, device::current()?.processors().lds_bytes);
        let room = lds_bytes.saturating_sub(function.kernel()?.lds_size) as c_int;
        match attribute {
            hipFuncAttributeMaxDynamicSharedMemorySize => {
                require((0..=room).contains(&value)).map(|()| function.set_most_dynamic_lds(value as u32))
            }
            _ => require(attribute == hipFuncAttributePreferredSharedMemoryCarveout && (-1..=100).contains(&value)),
        }
    })
}

/// As on AMD's devices, the preference has no effect.
#[unsafe(no_mangle)]
pub extern "C" fn hipFuncSetCacheConfig(function: *const c_void, preference: hipFuncCache_t) -> hipError_t {
    entry!(
        hipFuncSetCacheConfig(function, preference),
        by_address(function).and(require(preference <= hipFuncCachePreferEqual))
    )
}

/// As on AMD's devices, the preference has no effect.
#[unsafe(no_mangle)]
pub extern "C" fn hipFuncSetSharedMemConfig(function: *const c_void, preference: hipSharedMemConfig) -> hipError_t {
    entry!(
        hipFuncSetSharedMemConfig(function, preference),
        by_address(function).and(require(preference <= hipSharedMemBankSizeEightByte))
    )
}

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
