//! Choosing the device that best meets some properties.

use std::ffi::c_int;

use super::boundary::store;
use super::convert::load;
use crate::abi::*;
use crate::runtime::{Result, device};

/// How many of the wanted properties, in either layout, a device meets. Every device meets a zero.
macro_rules! met {
    ($wanted:ident, $has:ident) => {
        met!($wanted, $has: major minor totalGlobalMem sharedMemPerBlock maxThreadsPerBlock totalConstMem
            multiProcessorCount maxThreadsPerMultiProcessor memoryClockRate memoryBusWidth l2CacheSize regsPerBlock
            maxSharedMemoryPerMultiProcessor warpSize)
    };
    ($wanted:ident, $has:ident: $($field:ident)*) => { 0 $(+ usize::from($has.$field >= $wanted.$field))* };
}

/// The first of the devices with the best score.
fn best(score: impl Fn(hipDeviceProp_tR0600) -> usize) -> Result<c_int> {
    let scores = device::all()?.iter().map(|device| score(device.properties())).enumerate();
    Ok(scores.rev().max_by_key(|(_, score)| *score).ok_or(hipErrorNoDevice)?.0 as c_int)
}

/// Gives the first device that is at least as large as wanted in the most sizes, counts and version numbers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipChooseDeviceR0600(ordinal: *mut c_int, wanted: *const hipDeviceProp_tR0600) -> hipError_t {
    entry!(hipChooseDeviceR0600(ordinal, wanted), {
        // SAFETY: `wanted` is null or readable, and `ordinal` is null or a place for the result.
        unsafe { load(wanted).and_then(|wanted| store(ordinal, best(|has| met!(wanted, has))?)) }
    })
}

/// `hipChooseDeviceR0600` with the struct of HIP 5.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipChooseDeviceR0000(ordinal: *mut c_int, wanted: *const hipDeviceProp_tR0000) -> hipError_t {
    entry!(hipChooseDeviceR0000(ordinal, wanted), {
        // SAFETY: `wanted` is null or readable, and `ordinal` is null or a place for the result.
        unsafe { load(wanted).and_then(|wanted| store(ordinal, best(|has| met!(wanted, has))?)) }
    })
}
