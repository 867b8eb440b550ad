//! Access to another device's memory.

use std::ffi::{c_int, c_uint};

use super::boundary::store;
use super::convert::require;
use crate::abi::*;
use crate::runtime::device;
use crate::runtime::memory::peer;

/// `HSA_AMD_LINK_INFO_TYPE_PCIE`. Vulkan tells of no other link.
const PCIE_LINK: u32 = 2;

/// Says yes only where a kernel can really use the peer's pointers. Copies between devices work everywhere.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipDeviceCanAccessPeer(can: *mut c_int, ordinal: c_int, peer: c_int) -> hipError_t {
    entry!(hipDeviceCanAccessPeer(can, ordinal, peer), {
        require(!can.is_null())?;
        // SAFETY: `can` is a place for the result.
        unsafe { store(can, peer::can_access(device::get(ordinal)?, device::get(peer)?).into()) }
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn hipDeviceEnablePeerAccess(peer: c_int, flags: c_uint) -> hipError_t {
    entry!(hipDeviceEnablePeerAccess(peer, flags), {
        require(flags == 0)?;
        peer::enable(device::current()?, device::get(peer)?)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn hipDeviceDisablePeerAccess(peer: c_int) -> hipError_t {
    entry!(hipDeviceDisablePeerAccess(peer), peer::disable(device::current()?, device::get(peer)?))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipDeviceGetP2PAttribute(
    value: *mut c_int,
    attribute: hipDeviceP2PAttr,
    srcDevice: c_int,
    dstDevice: c_int,
) -> hipError_t {
    entry!(hipDeviceGetP2PAttribute(value, attribute, srcDevice, dstDevice), {
        require(!value.is_null())?;
        let (from, to) = (device::get(srcDevice)?, device::get(dstDevice)?);
        let answer = match attribute {
            _ if srcDevice == dstDevice => return Err(hipErrorInvalidDevice.into()),
            // AMD's runtime gives the type of the link.
            hipDevP2PAttrPerformanceRank => PCIE_LINK as c_int,
            hipDevP2PAttrAccessSupported | hipDevP2PAttrNativeAtomicSupported => peer::can_access(from, to).into(),
            // An array is an image of one Vulkan device.
            hipDevP2PAttrHipArrayAccessSupported => 0,
            _ => return Err(hipErrorInvalidValue.into()),
        };
        // SAFETY: `value` is a place for the result.
        unsafe { store(value, answer) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipExtGetLinkTypeAndHopCount(
    first: c_int,
    second: c_int,
    link: *mut u32,
    hops: *mut u32,
) -> hipError_t {
    entry!(hipExtGetLinkTypeAndHopCount(first, second, link, hops), {
        require(!link.is_null() && !hops.is_null() && first != second && first.min(second) >= 0)?;
        let count = peer::hops(device::get(first)?, device::get(second)?);
        // SAFETY: both are places for results.
        unsafe { store(link, PCIE_LINK).and(store(hops, count)) }
    })
}
