//! Finding, choosing and naming devices.

use std::ffi::{c_char, c_int, c_uint};

use super::boundary::store;
use super::caller;
use super::convert::{list, require, store_text, text};
use crate::abi::*;
use crate::runtime::code::target;
use crate::runtime::graph::capture;
use crate::runtime::memory::pool;
use crate::runtime::{Result, device};

#[unsafe(no_mangle)]
pub extern "C" fn hipInit(flags: c_uint) -> hipError_t {
    entry!(hipInit(flags), {
        require(flags == 0)?;
        device::all().map(drop)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipRuntimeGetVersion(version: *mut c_int) -> hipError_t {
    entry!(hipRuntimeGetVersion(version), {
        // SAFETY: `version` is null or a place for the result.
        unsafe { store(version, caller::hip_version()) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipDriverGetVersion(version: *mut c_int) -> hipError_t {
    entry!(hipDriverGetVersion(version), {
        // SAFETY: `version` is null or a place for the result.
        unsafe { store(version, caller::hip_version()) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGetDeviceCount(count: *mut c_int) -> hipError_t {
    entry!(hipGetDeviceCount(count), {
        // SAFETY: `count` is null or a place for the result.
        unsafe { store(count, device::all().map_or(0, |devices| devices.len() as c_int)) }?;
        device::all().map(drop)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGetDevice(ordinal: *mut c_int) -> hipError_t {
    entry!(hipGetDevice(ordinal), {
        // SAFETY: `ordinal` is null or a place for the result.
        unsafe { store(ordinal, device::current()?.ordinal()) }
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn hipSetDevice(ordinal: c_int) -> hipError_t {
    entry!(hipSetDevice(ordinal), device::set_current(ordinal))
}

/// The first of the list becomes the thread's device, unless the thread has chosen one. An empty list changes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipSetValidDevices(ordinals: *mut c_int, count: c_int) -> hipError_t {
    entry!(hipSetValidDevices(ordinals, count), {
        require((0..=device::all()?.len() as c_int).contains(&count))?;
        // SAFETY: `ordinals` is null or holds `count` numbers.
        let ordinals = unsafe { list(ordinals, count as usize) }?;
        ordinals.iter().try_for_each(|&ordinal| device::get(ordinal).map(drop))?;
        ordinals.first().map_or(Ok(()), |&first| device::set_default(first))
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipDeviceGet(handle: *mut hipDevice_t, ordinal: c_int) -> hipError_t {
    entry!(hipDeviceGet(handle, ordinal), {
        // SAFETY: `handle` is null or a place for the result.
        unsafe { store(handle, device::get(ordinal)?.ordinal()) }
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn hipDeviceSynchronize() -> hipError_t {
    entry!(hipDeviceSynchronize(), synchronize())
}

pub(super) fn synchronize() -> Result<()> {
    let context = device::context()?;
    capture::forbid_on_device(&context)?;
    context.synchronize().map(|()| pool::release_excess())
}

/// Waits for the device, destroys its memory, streams and events, and clears its error.
#[unsafe(no_mangle)]
pub extern "C" fn hipDeviceReset() -> hipError_t {
    entry!(hipDeviceReset(), device::current().map(device::Device::reset))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipDeviceGetName(name: *mut c_char, length: c_int, ordinal: hipDevice_t) -> hipError_t {
    entry!(hipDeviceGetName(name, length, ordinal), {
        // SAFETY: `name` is null or has room for `length` bytes.
        unsafe { store_text(name, length, device::get(ordinal)?.name()) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipDeviceGetUuid(uuid: *mut hipUUID, ordinal: hipDevice_t) -> hipError_t {
    entry!(hipDeviceGetUuid(uuid, ordinal), {
        // SAFETY: `uuid` is null or a place for the result.
        unsafe { store(uuid, device::get(ordinal)?.uuid()) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipDeviceTotalMem(bytes: *mut usize, ordinal: hipDevice_t) -> hipError_t {
    entry!(hipDeviceTotalMem(bytes, ordinal), {
        // SAFETY: `bytes` is null or a place for the result.
        unsafe { store(bytes, device::get(ordinal)?.memory_bytes()) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipDeviceComputeCapability(
    major: *mut c_int,
    minor: *mut c_int,
    ordinal: hipDevice_t,
) -> hipError_t {
    entry!(hipDeviceComputeCapability(major, minor, ordinal), {
        device::get(ordinal)?;
        require(!major.is_null() && !minor.is_null())?;
        // SAFETY: both are places for results.
        unsafe { store(major, target::version().0).and(store(minor, target::version().1)) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipDeviceGetPCIBusId(id: *mut c_char, length: c_int, ordinal: c_int) -> hipError_t {
    entry!(hipDeviceGetPCIBusId(id, length, ordinal), {
        let [domain, bus, slot, function] = device::get(ordinal)?.pci_address();
        let address = format!("{domain:04x}:{bus:02x}:{slot:02x}.{function:x}");
        // SAFETY: `id` is null or has room for `length` bytes.
        unsafe { store_text(id, length, &address) }?;
        require(address.len() < length as usize)
    })
}

/// Takes `domain:bus:device.function`, in which the domain or the function may be left out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipDeviceGetByPCIBusId(ordinal: *mut c_int, id: *const c_char) -> hipError_t {
    entry!(hipDeviceGetByPCIBusId(ordinal, id), {
        // SAFETY: `id` is null or a C string.
        let address = parse_pci_address(&unsafe { text(id) }?).ok_or(hipErrorInvalidValue)?;
        let found = device::all()?.iter().find(|device| device.pci_address() == address).ok_or(hipErrorInvalidValue)?;
        // SAFETY: `ordinal` is null or a place for the result.
        unsafe { store(ordinal, found.ordinal()) }
    })
}

fn parse_pci_address(id: &str) -> Option<[u32; 4]> {
    let (place, function) = id.split_once('.').unwrap_or((id, "0"));
    let parts: Option<Vec<_>> =
        place.split(':').chain([function]).map(|part| u32::from_str_radix(part, 16).ok()).collect();
    match parts?[..] {
        [bus, slot, function] => Some([0, bus, slot, function]),
        [domain, bus, slot, function] => Some([domain, bus, slot, function]),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pci_address_may_lack_its_domain_or_function() {
        let parsed = ["0001:3b:00.2", "3B:00.2", "1:3b:0", "3b", "0:g:0.0"].map(parse_pci_address);
        assert_eq!(parsed, [Some([1, 0x3b, 0, 2]), Some([0, 0x3b, 0, 2]), Some([1, 0x3b, 0, 0]), None, None]);
    }
}
