//! Reads and writes the structs and enums that programs built for HIP 5 see differently.

use std::ffi::c_uint;

use super::caller;
use super::convert::load;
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

/// HIP 5.2 counts the types from 1.
pub fn node_type(kind: hipGraphNodeType) -> hipGraphNodeType {
    if kind <= hipGraphNodeTypeEventRecord && caller::is_5_2() { kind + 1 } else { kind }
}

/// HIP 5.2's `hipDeviceLmemResizeToMax` is 0x16, which would otherwise ask for two ways of waiting at once.
pub fn device_flags(flags: c_uint) -> c_uint {
    let old = HIP5_DEVICE_LMEM_RESIZE_TO_MAX;
    if flags & old == old && caller::major() == 5 { flags & !old | hipDeviceLmemResizeToMax } else { flags }
}
