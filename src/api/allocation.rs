//! Allocating, registering and freeing memory.

use std::ffi::{c_uint, c_void};
use std::ptr::null_mut;

use super::boundary::store;
use super::convert::{offer, require};
use super::hip7;
use crate::abi::*;
use crate::runtime::graph::capture;
use crate::runtime::graph::memory::Block;
use crate::runtime::memory::{self, Kind};
use crate::runtime::properties::PITCH_ALIGNMENT;
use crate::runtime::{Error, Result, device};

/// Stores the new memory's address, or null for a size of zero and on failure.
///
/// # Safety
/// `pointer` is null or valid for a write.
unsafe fn allocate(pointer: *mut *mut c_void, kind: Kind, flags: c_uint, size: usize) -> Result<()> {
    // SAFETY: `pointer` is null or a place for the result.
    unsafe { store(pointer, null_mut()) }?;
    let context = device::context()?;
    capture::forbid_unsafe()?;
    if size == 0 {
        return Ok(());
    }
    // SAFETY: `pointer` is null or a place for the result.
    unsafe { store(pointer, memory::allocate(&context, kind, flags, size as u64)?.address() as *mut c_void) }
}

/// # Safety
/// Each pointer is null or valid for a write.
unsafe fn allocate_rows(pointer: *mut *mut c_void, pitch: *mut usize, width: usize, rows: usize) -> Result<()> {
    require(!pointer.is_null() && !pitch.is_null())?;
    let padded = width.checked_next_multiple_of(PITCH_ALIGNMENT).ok_or(hipErrorOutOfMemory)?;
    let size = padded.checked_mul(rows).ok_or(hipErrorOutOfMemory)?;
    // SAFETY: both are places for results.
    unsafe { allocate(pointer, Kind::Device, 0, size).and_then(|()| store(pitch, if size == 0 { 0 } else { padded })) }
}

/// # Safety
/// `pointer` is null or valid for a write.
unsafe fn allocate_pinned(pointer: *mut *mut c_void, size: usize, flags: c_uint) -> Result<()> {
    let coherence = hipHostMallocCoherent | hipHostMallocNonCoherent;
    let others = hipHostMallocPortable | hipHostMallocMapped | hipHostMallocWriteCombined | hipHostMallocNumaUser;
    // Uncached memory is coherent, if slower.
    let uncached = flags & hipHostMallocUncached != 0 && hip7::is_caller();
    require(
        flags & !(coherence | others | if uncached { hipHostMallocUncached } else { 0 }) == 0
            && flags & coherence != coherence,
    )?;
    // SAFETY: `pointer` is null or a place for the result.
    unsafe {
        allocate(
            pointer,
            if uncached || flags & hipHostMallocCoherent != 0 { Kind::Coherent } else { Kind::Pinned },
            flags,
            size,
        )
    }
}

fn free(pointer: *mut c_void) -> Result<()> {
    capture::forbid_unsafe()?;
    if let Some(block) = Block::find(pointer as u64) {
        return block.context().synchronize().and(block.free());
    }
    // From HIP 7 on, the program answers for the last use of a pool's memory, and the call does not wait.
    if memory::find(pointer as u64).is_some_and(|(found, _)| memory::pool::of(&found).is_some()) && hip7::is_caller() {
        return memory::pool::free(pointer as u64, &super::convert::default_stream()?);
    }
    // Programs free null to open the device.
    if pointer.is_null() { device::context().map(drop) } else { memory::free(pointer as u64) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMalloc(pointer: *mut *mut c_void, size: usize) -> hipError_t {
    entry!(hipMalloc(pointer, size), {
        // SAFETY: `pointer` is null or a place for the result.
        unsafe { allocate(pointer, Kind::Device, 0, size) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipExtMallocWithFlags(pointer: *mut *mut c_void, size: usize, flags: c_uint) -> hipError_t {
    entry!(hipExtMallocWithFlags(pointer, size, flags), {
        let kind = match flags {
            hipDeviceMallocDefault | hipDeviceMallocContiguous => Kind::Device,
            hipDeviceMallocFinegrained | hipDeviceMallocUncached => Kind::FineGrained,
            hipMallocSignalMemory if size == size_of::<u64>() => Kind::FineGrained,
            _ => return Err(hipErrorInvalidValue.into()),
        };
        // SAFETY: `pointer` is null or a place for the result.
        unsafe { allocate(pointer, kind, flags, size) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMallocPitch(
    pointer: *mut *mut c_void,
    pitch: *mut usize,
    width: usize,
    height: usize,
) -> hipError_t {
    entry!(hipMallocPitch(pointer, pitch, width, height), {
        // SAFETY: each is null or a place for a result.
        unsafe { allocate_rows(pointer, pitch, width, height) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemAllocPitch(
    pointer: *mut hipDeviceptr_t,
    pitch: *mut usize,
    width: usize,
    height: usize,
    elementSize: c_uint,
) -> hipError_t {
    entry!(hipMemAllocPitch(pointer, pitch, width, height, elementSize), {
        require(width > 0 && height > 0 && matches!(elementSize, 4 | 8 | 16))?;
        // SAFETY: each is null or a place for a result.
        unsafe { allocate_rows(pointer, pitch, width, height) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMalloc3D(pitched: *mut hipPitchedPtr, extent: hipExtent) -> hipError_t {
    entry!(hipMalloc3D(pitched, extent), {
        require(!pitched.is_null())?;
        let mut made = hipPitchedPtr { xsize: extent.width, ysize: extent.height, ..Default::default() };
        let rows = extent.height.checked_mul(extent.depth).ok_or(hipErrorOutOfMemory)?;
        // SAFETY: all three are places for results.
        unsafe { allocate_rows(&mut made.ptr, &mut made.pitch, extent.width, rows).and_then(|()| store(pitched, made)) }
    })
}

/// Only with `hipHostMallocCoherent` is a running kernel sure to see the host's writes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipHostMalloc(pointer: *mut *mut c_void, size: usize, flags: c_uint) -> hipError_t {
    entry!(hipHostMalloc(pointer, size, flags), {
        // SAFETY: `pointer` is null or a place for the result.
        unsafe { allocate_pinned(pointer, size, flags) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipHostAlloc(pointer: *mut *mut c_void, size: usize, flags: c_uint) -> hipError_t {
    entry!(hipHostAlloc(pointer, size, flags), {
        // SAFETY: `pointer` is null or a place for the result.
        unsafe { allocate_pinned(pointer, size, flags) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMallocHost(pointer: *mut *mut c_void, size: usize) -> hipError_t {
    entry!(hipMallocHost(pointer, size), {
        // SAFETY: `pointer` is null or a place for the result.
        unsafe { allocate_pinned(pointer, size, hipHostMallocDefault) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemAllocHost(pointer: *mut *mut c_void, size: usize) -> hipError_t {
    entry!(hipMemAllocHost(pointer, size), {
        // SAFETY: `pointer` is null or a place for the result.
        unsafe { allocate_pinned(pointer, size, hipHostMallocDefault) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMallocManaged(pointer: *mut *mut c_void, size: usize, flags: c_uint) -> hipError_t {
    entry!(hipMallocManaged(pointer, size, flags), {
        require(size > 0 && matches!(flags, hipMemAttachGlobal | hipMemAttachHost))?;
        // SAFETY: `pointer` is null or a place for the result.
        unsafe { allocate(pointer, Kind::Managed, flags, size) }
    })
}

/// Waits for the device first.
#[unsafe(no_mangle)]
pub extern "C" fn hipFree(pointer: *mut c_void) -> hipError_t {
    entry!(hipFree(pointer), free(pointer))
}

#[unsafe(no_mangle)]
pub extern "C" fn hipHostFree(pointer: *mut c_void) -> hipError_t {
    entry!(hipHostFree(pointer), free(pointer))
}

#[unsafe(no_mangle)]
pub extern "C" fn hipFreeHost(pointer: *mut c_void) -> hipError_t {
    entry!(hipFreeHost(pointer), free(pointer))
}

/// Kernels reach the memory at the address that `hipHostGetDevicePointer` gives.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipHostRegister(host: *mut c_void, size: usize, flags: c_uint) -> hipError_t {
    entry!(hipHostRegister(host, size, flags), {
        let known = hipHostRegisterPortable | hipHostRegisterMapped | hipHostRegisterIoMemory | hipHostRegisterReadOnly;
        require(
            !host.is_null()
                && size > 0
                && (flags & !known == 0 || flags & !known == hipExtHostRegisterUncached && hip7::is_caller()),
        )?;
        if flags & hipHostRegisterIoMemory != 0 {
            return Err(Error::with_cause(
                hipErrorNotSupported,
                "I/O memory cannot be registered; copy through host memory",
            ));
        }
        capture::forbid_unsafe()?;
        // SAFETY: the caller keeps the memory until it unregisters it.
        unsafe { memory::register_for_copies(host as u64, size as u64, flags, !hip7::is_caller()) }
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn hipHostUnregister(host: *mut c_void) -> hipError_t {
    entry!(hipHostUnregister(host), {
        require(!host.is_null())?;
        capture::forbid_unsafe()?;
        memory::unregister(host as u64)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemGetInfo(free: *mut usize, total: *mut usize) -> hipError_t {
    entry!(hipMemGetInfo(free, total), {
        let (free_bytes, total_bytes) = memory::usage(&*device::context()?);
        // SAFETY: each is null or a place for a result.
        unsafe {
            offer(free, free_bytes as usize);
            offer(total, total_bytes as usize);
        }
        Ok(())
    })
}
