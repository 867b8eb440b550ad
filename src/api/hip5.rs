//! Reads and writes the structs and enums that programs built for HIP 5 see differently.

use std::ffi::c_uint;

use super::boundary::store;
use super::caller;
use super::convert::{load, require};
use crate::abi::*;
use crate::runtime::Result;

/// # Safety
/// `copy` is null or readable, as the caller's headers declare it.
pub unsafe fn load_driver_copy(copy: *const HIP_MEMCPY3D) -> Result<HIP_MEMCPY3D> {
    if caller::major() > 5 {
        // SAFETY: as this function requires.
        return unsafe { load(copy) };
    }
    // SAFETY: as this function requires.
    let old: HIP5_MEMCPY3D = unsafe { load(copy.cast()) }?;
    macro_rules! widened {
        ($($narrow:ident)*; $($same:ident)*) => {
            HIP_MEMCPY3D { $($narrow: old.$narrow as usize,)* $($same: old.$same,)* }
        };
    }
    Ok(widened!(
        srcXInBytes srcY srcZ srcLOD srcPitch srcHeight dstXInBytes dstY dstZ dstLOD dstPitch dstHeight
        WidthInBytes Height Depth;
        srcMemoryType srcHost srcDevice srcArray dstMemoryType dstHost dstDevice dstArray
    ))
}

/// Reads a struct that ended at `end` before HIP 6 added reserved words to it.
///
/// # Safety
/// `pointer` is null or readable, as the caller's headers declare it, and `end` is inside the struct.
pub unsafe fn load_start<T: Default>(pointer: *const T, end: usize) -> Result<T> {
    require(!pointer.is_null())?;
    let (mut value, length) = (T::default(), if caller::major() == 5 { end } else { size_of::<T>() });
    // SAFETY: as this function requires.
    unsafe { (&raw mut value).cast::<u8>().copy_from(pointer.cast(), length) };
    Ok(value)
}

/// Types of memory as the caller's headers number them.
pub fn memory_types<const N: usize>(kinds: [hipMemoryType; N]) -> [hipMemoryType; N] {
    let old = |kind| match kind {
        hipMemoryTypeDevice => HIP5_MEMORY_TYPE_DEVICE,
        hipMemoryTypeArray => HIP5_MEMORY_TYPE_ARRAY,
        hipMemoryTypeUnified => HIP5_MEMORY_TYPE_UNIFIED,
        // HIP 5 reports managed memory as the host's.
        _ => HIP5_MEMORY_TYPE_HOST,
    };
    if caller::major() == 5 { kinds.map(old) } else { kinds }
}

pub fn memory_type(kind: hipMemoryType) -> hipMemoryType {
    memory_types([kind])[0]
}

/// HIP 5.2 counts the types from 1.
pub fn node_type(kind: hipGraphNodeType) -> hipGraphNodeType {
    if kind <= hipGraphNodeTypeEventRecord && caller::is_5_2() { kind + 1 } else { kind }
}

/// HIP 5.2's `hipDeviceLmemResizeToMax` is 0x16, which would otherwise ask for two ways of waiting at once.
pub fn device_flags(flags: c_uint) -> c_uint {
    let old = HIP5_DEVICE_LMEM_RESIZE_TO_MAX;
    if flags & old == old && caller::major() == 5 { flags & !old | hipDeviceLmemResizeToMax } else { flags }
}

/// # Safety
/// `properties` is null or readable.
pub unsafe fn load_allocation_properties(properties: *const hipMemAllocationProp) -> Result<hipMemAllocationProp> {
    // SAFETY: as this function requires; the two structs have one size, and any bits are valid in both.
    let (new, old) = unsafe { (load(properties)?, load(properties.cast::<HIP5_MEM_ALLOCATION_PROP>())?) };
    // The later struct has a Windows handle where HIP 5.2 has the type, so the contents tell which it is.
    if old.r#type != hipMemAllocationTypePinned || caller::major() > 5 {
        return Ok(new);
    }
    let HIP5_MEM_ALLOCATION_PROP { compressionType, location, requestedHandleType, r#type, usage, .. } = old;
    let allocFlags = hipMemAllocationProp_allocFlags { compressionType, gpuDirectRDMACapable: 0, usage };
    Ok(hipMemAllocationProp { r#type, requestedHandleType, location, allocFlags, ..Default::default() })
}

/// # Safety
/// `place` is null or valid for a write.
pub unsafe fn store_allocation_properties(place: *mut hipMemAllocationProp, new: hipMemAllocationProp) -> Result<()> {
    let hipMemAllocationProp { r#type, requestedHandleType, location, win32HandleMetaData, allocFlags } = new;
    let hipMemAllocationProp_allocFlags { compressionType, usage, .. } = allocFlags;
    let old =
        HIP5_MEM_ALLOCATION_PROP { compressionType, location, requestedHandleType, r#type, usage, win32HandleMetaData };
    // SAFETY: as this function requires; the two structs have one size.
    unsafe { if caller::is_5_2() { store(place.cast(), old) } else { store(place, new) } }
}
