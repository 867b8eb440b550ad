//! Launches that come with a list of attributes.

use std::ffi::{c_uint, c_void};

use super::convert::{list, load, stream_of};
use super::function::{by_address, by_handle};
use super::launch::{driver_style, either, launch_stream, pointers, shape};
use crate::abi::*;
use crate::runtime::code::{self, Configuration};
use crate::runtime::{Error, Result};

/// Whether the attributes ask for a cooperative launch. The others that HIP has are hints, and change nothing.
///
/// # Safety
/// `attributes` is null or holds `count` attributes, each with the member that it names.
unsafe fn is_cooperative(attributes: *const hipLaunchAttribute, count: c_uint) -> Result<bool> {
    // SAFETY: as this function requires.
    unsafe {
        list(attributes, count as usize)?.iter().try_fold(false, |so_far, attribute| match attribute.id {
            hipLaunchAttributeCooperative => Ok(attribute.names.val.cooperative != 0),
            hipLaunchAttributeAccessPolicyWindow
            | hipLaunchAttributeSynchronizationPolicy
            | hipLaunchAttributePriority
            | hipLaunchAttributeMemSyncDomainMap
            | hipLaunchAttributeMemSyncDomain => Ok(so_far),
            id => Err(Error::with_cause(hipErrorInvalidValue, format!("HIP 7.1 has no attribute {id}; leave it out"))),
        })
    }
}

/// Attributes other than the cooperative one are hints, and have no effect.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipLaunchKernelExC(
    config: *const hipLaunchConfig_t,
    function: *const c_void,
    args: *mut *mut c_void,
) -> hipError_t {
    entry!(hipLaunchKernelExC(config, function, args), {
        let function = by_address(function)?;
        // SAFETY: the attributes are readable and the arguments are the kernel's. What it does is the caller's responsibility.
        unsafe {
            let config = load(config).map_err(|_| hipErrorInvalidConfiguration)?;
            let launch = shape(config.gridDim, config.blockDim, config.dynamicSmemBytes)
                .cooperative(is_cooperative(config.attrs, config.numAttrs)?);
            code::launch(&launch_stream(config.stream)?, &function, &launch, &pointers(args))
        }
    })
}

/// Attributes other than the cooperative one are hints, and have no effect.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipDrvLaunchKernelEx(
    config: *const HIP_LAUNCH_CONFIG,
    function: hipFunction_t,
    params: *mut *mut c_void,
    extra: *mut *mut c_void,
) -> hipError_t {
    entry!(hipDrvLaunchKernelEx(config, function, params, extra), {
        let function = by_handle(function)?;
        // SAFETY: the attributes are readable and the arguments are the kernel's. What it does is the caller's responsibility.
        unsafe {
            let config = load(config)?;
            let blocks = [config.gridDimX, config.gridDimY, config.gridDimZ];
            let block = [config.blockDimX, config.blockDimY, config.blockDimZ];
            let launch = Configuration::new(blocks, block, config.sharedMemBytes as usize)
                .cooperative(is_cooperative(config.attrs, config.numAttrs)?);
            code::launch(&stream_of(config.hStream)?, &function, &launch, &either(params, extra)?).map_err(driver_style)
        }
    })
}
