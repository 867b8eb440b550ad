//! A copy node's parameters in either style, whichever it was made with.

use std::ffi::c_void;
use std::ptr::null_mut;

use crate::abi::*;
use crate::api::hip5;
use crate::runtime::graph::{Description, Memcpy};
use crate::runtime::memory;
use crate::runtime::texture::{End, Slices};

pub(super) fn runtime_style(copy: &Memcpy) -> hipMemcpy3DParms {
    if let Some(Description::Runtime(given)) = copy.given.as_deref() {
        return *given;
    }
    let texel = |end: &End| if let End::Array(array, _) = end { Some(array.element.bytes() as usize) } else { None };
    let [bytes, height, depth] = copy.size.map(|size| size as usize);
    let width = bytes / texel(&copy.to).or(texel(&copy.from)).unwrap_or(1);
    let [(srcArray, srcPos, srcPtr), (dstArray, dstPos, dstPtr)] = [&copy.from, &copy.to].map(|end| match end {
        End::Array(array, origin) => {
            let [x, y, z] = origin.map(|at| at as usize);
            (array.handle() as hipArray_t, hipPos { x: x / array.element.bytes() as usize, y, z }, Default::default())
        }
        End::Memory(Slices { rows, height }) => {
            let (ptr, pitch) = (rows.address as *mut c_void, rows.pitch as usize);
            (null_mut(), hipPos::default(), hipPitchedPtr { ptr, pitch, xsize: bytes, ysize: *height as usize })
        }
    });
    let extent = hipExtent { width, height, depth };
    hipMemcpy3DParms { srcArray, srcPos, srcPtr, dstArray, dstPos, dstPtr, extent, kind: copy.kind }
}

pub(super) fn driver_style(copy: &Memcpy) -> HIP_MEMCPY3D {
    if let Some(Description::Driver(given)) = copy.given.as_deref() {
        return *given;
    }
    let [host, device, array] = hip5::memory_types([hipMemoryTypeHost, hipMemoryTypeDevice, hipMemoryTypeArray]);
    let end = |end: &End, pointer: *mut c_void, x: usize| match end {
        End::Array(_, origin) => (array, null_mut(), null_mut(), origin[0] as usize),
        _ if memory::find(pointer as u64).is_none_or(|(owner, _)| owner.kind.is_host()) => {
            (host, pointer, null_mut(), x)
        }
        _ => (device, null_mut(), pointer, x),
    };
    let p = runtime_style(copy);
    let (srcMemoryType, srcHost, srcDevice, srcXInBytes) = end(&copy.from, p.srcPtr.ptr, p.srcPos.x);
    let (dstMemoryType, dstHost, dstDevice, dstXInBytes) = end(&copy.to, p.dstPtr.ptr, p.dstPos.x);
    HIP_MEMCPY3D {
        srcXInBytes,
        srcY: p.srcPos.y,
        srcZ: p.srcPos.z,
        srcLOD: 0,
        srcMemoryType,
        srcHost,
        srcDevice,
        srcArray: p.srcArray,
        srcPitch: p.srcPtr.pitch,
        srcHeight: p.srcPtr.ysize,
        dstXInBytes,
        dstY: p.dstPos.y,
        dstZ: p.dstPos.z,
        dstLOD: 0,
        dstMemoryType,
        dstHost,
        dstDevice,
        dstArray: p.dstArray,
        dstPitch: p.dstPtr.pitch,
        dstHeight: p.dstPtr.ysize,
        WidthInBytes: copy.size[0] as usize,
        Height: p.extent.height,
        Depth: p.extent.depth,
    }
}
