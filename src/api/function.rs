//! Finding a kernel, and its attributes.

use std::ffi::{c_int, c_void};
use std::sync::Arc;

use super::boundary::store;
use super::convert::require;
use crate::abi::*;
use crate::runtime::code::{Function, registry, target};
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
