//! Arrays, mipmapped arrays and channel descriptors.

use std::ffi::{c_int, c_uint};

use super::boundary::store;
use super::convert::{load, offer, require};
use crate::abi::*;
use crate::runtime::Result;
use crate::runtime::texture::{Element, array};

/// # Safety
/// `handle` is null or valid for a write.
unsafe fn create<T>(
    handle: *mut *mut T,
    element: Element,
    extent: [usize; 3],
    flags: u32,
    levels: Option<u32>,
) -> Result<()> {
    require(!handle.is_null())?;
    // SAFETY: as this function requires.
    unsafe { store(handle, array::create(element, extent, flags, levels)? as *mut T) }
}

/// # Safety
/// Each pointer is null or valid.
unsafe fn create_described<T>(
    handle: *mut *mut T,
    desc: *const HIP_ARRAY3D_DESCRIPTOR,
    levels: Option<u32>,
) -> Result<()> {
    // SAFETY: as this function requires.
    unsafe {
        let desc = load(desc)?;
        let element = Element::new(desc.Format, desc.NumChannels)?;
        create(handle, element, [desc.Width, desc.Height, desc.Depth], desc.Flags, levels)
    }
}

/// # Safety
/// `desc` is null or readable.
pub(super) unsafe fn element_of(desc: *const hipChannelFormatDesc) -> Result<Element> {
    // SAFETY: as this function requires.
    Element::of_channels(unsafe { load(desc) }?)
}

pub(super) fn axes(extent: hipExtent) -> [usize; 3] {
    [extent.width, extent.height, extent.depth]
}

/// As on AMD's runtime, an array that was freed before is reported as a destroyed context.
fn free(handle: hipArray_t) -> Result<()> {
    match array::find(handle as u64) {
        Err(error) if error.code() == hipErrorInvalidHandle => Err(hipErrorContextIsDestroyed.into()),
        found => found?.free(),
    }
}

fn describe(handle: hipArray_t) -> Result<HIP_ARRAY3D_DESCRIPTOR> {
    let array = array::find(handle as u64)?;
    let ([Width, Height, Depth], element) = (array.extent, array.element);
    Ok(HIP_ARRAY3D_DESCRIPTOR {
        Width,
        Height,
        Depth,
        Format: element.format,
        NumChannels: element.channels,
        Flags: array.flags,
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn hipCreateChannelDesc(
    x: c_int,
    y: c_int,
    z: c_int,
    w: c_int,
    f: hipChannelFormatKind,
) -> hipChannelFormatDesc {
    entry_value!(hipCreateChannelDesc(x, y, z, w, f), Default::default(), Ok(hipChannelFormatDesc { x, y, z, w, f }))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMallocArray(
    array: *mut hipArray_t,
    desc: *const hipChannelFormatDesc,
    width: usize,
    height: usize,
    flags: c_uint,
) -> hipError_t {
    entry!(hipMallocArray(array, desc, width, height, flags), {
        // SAFETY: each pointer is null or valid.
        unsafe { create(array, element_of(desc)?, [width, height, 0], flags, None) }
    })
}

/// Makes cube maps too, which AMD's runtime refuses.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMalloc3DArray(
    array: *mut hipArray_t,
    desc: *const hipChannelFormatDesc,
    extent: hipExtent,
    flags: c_uint,
) -> hipError_t {
    entry!(hipMalloc3DArray(array, desc, extent, flags), {
        // SAFETY: each pointer is null or valid.
        unsafe { create(array, element_of(desc)?, axes(extent), flags, None) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipArrayCreate(array: *mut hipArray_t, desc: *const HIP_ARRAY_DESCRIPTOR) -> hipError_t {
    entry!(hipArrayCreate(array, desc), {
        // SAFETY: `desc` is null or readable.
        let desc = unsafe { load(desc) }?;
        // SAFETY: `array` is null or a place for the result.
        unsafe { create(array, Element::new(desc.Format, desc.NumChannels)?, [desc.Width, desc.Height, 0], 0, None) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipArray3DCreate(array: *mut hipArray_t, desc: *const HIP_ARRAY3D_DESCRIPTOR) -> hipError_t {
    entry!(hipArray3DCreate(array, desc), {
        // SAFETY: each pointer is null or valid.
        unsafe { create_described(array, desc, None) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMallocMipmappedArray(
    array: *mut hipMipmappedArray_t,
    desc: *const hipChannelFormatDesc,
    extent: hipExtent,
    levels: c_uint,
    flags: c_uint,
) -> hipError_t {
    entry!(hipMallocMipmappedArray(array, desc, extent, levels, flags), {
        // SAFETY: each pointer is null or valid.
        unsafe { create(array, element_of(desc)?, axes(extent), flags, Some(levels)) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMipmappedArrayCreate(
    array: *mut hipMipmappedArray_t,
    desc: *mut HIP_ARRAY3D_DESCRIPTOR,
    levels: c_uint,
) -> hipError_t {
    entry!(hipMipmappedArrayCreate(array, desc, levels), {
        // SAFETY: each pointer is null or valid.
        unsafe { create_described(array, desc, Some(levels)) }
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn hipFreeArray(array: hipArray_t) -> hipError_t {
    entry!(hipFreeArray(array), free(array))
}

#[unsafe(no_mangle)]
pub extern "C" fn hipArrayDestroy(array: hipArray_t) -> hipError_t {
    entry!(hipArrayDestroy(array), free(array))
}

#[unsafe(no_mangle)]
pub extern "C" fn hipFreeMipmappedArray(array: hipMipmappedArray_t) -> hipError_t {
    entry!(hipFreeMipmappedArray(array), array::find_mipmapped(array as u64)?.free())
}

#[unsafe(no_mangle)]
pub extern "C" fn hipMipmappedArrayDestroy(array: hipMipmappedArray_t) -> hipError_t {
    entry!(hipMipmappedArrayDestroy(array), array::find_mipmapped(array as u64)?.free())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGetMipmappedArrayLevel(
    result: *mut hipArray_t,
    array: hipMipmappedArray_const_t,
    level: c_uint,
) -> hipError_t {
    entry!(hipGetMipmappedArrayLevel(result, array, level), {
        // SAFETY: `result` is null or a place for the result.
        unsafe { store(result, array::find_mipmapped(array as u64)?.level(level)? as hipArray_t) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMipmappedArrayGetLevel(
    result: *mut hipArray_t,
    array: hipMipmappedArray_t,
    level: c_uint,
) -> hipError_t {
    entry!(hipMipmappedArrayGetLevel(result, array, level), {
        // SAFETY: `result` is null or a place for the result.
        unsafe { store(result, array::find_mipmapped(array as u64)?.level(level)? as hipArray_t) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGetChannelDesc(desc: *mut hipChannelFormatDesc, array: hipArray_const_t) -> hipError_t {
    entry!(hipGetChannelDesc(desc, array), {
        // SAFETY: `desc` is null or a place for the result.
        unsafe { store(desc, array::find(array as u64)?.element.channel_desc()) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipArrayGetInfo(
    desc: *mut hipChannelFormatDesc,
    extent: *mut hipExtent,
    flags: *mut c_uint,
    array: hipArray_t,
) -> hipError_t {
    entry!(hipArrayGetInfo(desc, extent, flags, array), {
        require(!(desc.is_null() && extent.is_null() && flags.is_null()))?;
        let array = array::find(array as u64)?;
        let [width, height, depth] = array.extent;
        // SAFETY: each is null or a place for a result.
        unsafe {
            offer(desc, array.element.channel_desc());
            offer(extent, hipExtent { width, height, depth });
            offer(flags, array.flags);
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipArrayGetDescriptor(desc: *mut HIP_ARRAY_DESCRIPTOR, array: hipArray_t) -> hipError_t {
    entry!(hipArrayGetDescriptor(desc, array), {
        let HIP_ARRAY3D_DESCRIPTOR { Width, Height, Format, NumChannels, .. } = describe(array)?;
        // SAFETY: `desc` is null or a place for the result.
        unsafe { store(desc, HIP_ARRAY_DESCRIPTOR { Width, Height, Format, NumChannels }) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipArray3DGetDescriptor(desc: *mut HIP_ARRAY3D_DESCRIPTOR, array: hipArray_t) -> hipError_t {
    entry!(hipArray3DGetDescriptor(desc, array), {
        // SAFETY: `desc` is null or a place for the result.
        unsafe { store(desc, describe(array)?) }
    })
}
