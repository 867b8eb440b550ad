//! Copies that a structure describes, whose ends are arrays or pitched memory, and fills in three dimensions.

use std::ffi::{c_int, c_void};

use super::array::axes;
use super::convert::{default_stream, load, require, stream_of};
use super::copy::rows;
use super::hip5;
use crate::abi::*;
use crate::runtime::memory::Completion::{self, Async, Blocking};
use crate::runtime::stream::Stream;
use crate::runtime::texture::{self, End, Slices, array};
use crate::runtime::{Result, device};

/// A copy of a box, whose size is in bytes, rows and slices.
pub(super) struct BoxCopy {
    pub to: End,
    pub from: End,
    pub size: [u64; 3],
}

pub(super) fn check_direction(kind: hipMemcpyKind) -> Result<()> {
    let known = kind <= hipMemcpyDefault || kind == hipMemcpyDeviceToDeviceNoCU;
    if known { Ok(()) } else { Err(hipErrorInvalidMemcpyDirection.into()) }
}

fn wide(numbers: [usize; 3]) -> [u64; 3] {
    numbers.map(|number| number as u64)
}

pub(super) fn in_array(handle: hipArray_const_t, origin: [usize; 3]) -> Result<End> {
    if handle.is_null() {
        return Err(hipErrorInvalidHandle.into());
    }
    Ok(End::Array(array::find(handle as u64)?, wide(origin)))
}

pub(super) fn in_memory(pointer: *const c_void, pitch: usize, height: usize) -> Result<End> {
    require(!pointer.is_null())?;
    Ok(End::Memory(Slices { rows: rows(pointer, pitch), height: height as u64 }))
}

/// A box of `size` at `origin` in pitched memory. A pitch or a height of zero means that the box ends the row or slice.
fn within(pointer: *const c_void, strides: [usize; 2], origin: [usize; 3], size: [usize; 3]) -> Result<End> {
    let [right, bottom] = [0, 1].map(|axis| origin[axis].saturating_add(size[axis]));
    let [pitch, height] =
        [(strides[0], right), (strides[1], bottom)].map(|(given, end)| if given == 0 { end } else { given });
    let one_slice = origin[2] == 0 && size[2] <= 1;
    require(!pointer.is_null() && right <= pitch && pitch <= i32::MAX as usize && (one_slice || bottom <= height))?;
    Ok(End::Memory(Slices { rows: rows(pointer, pitch), height: height as u64 }.position(wide(origin), wide(size))?))
}

/// The pointers of a driver-style end: to host memory, to device memory and to an array.
type Pointers = (*const c_void, *const c_void, hipArray_t);

fn driver_end(
    kind: hipMemoryType,
    at: Pointers,
    strides: [usize; 2],
    origin: [usize; 3],
    size: [usize; 3],
) -> Result<End> {
    let kinds = hip5::memory_types([hipMemoryTypeHost, hipMemoryTypeDevice, hipMemoryTypeUnified, hipMemoryTypeArray]);
    match kinds.iter().position(|&known| known == kind) {
        Some(0) => within(at.0, strides, origin, size),
        Some(1 | 2) => within(at.1, strides, origin, size),
        Some(_) if !at.2.is_null() => in_array(at.2, origin),
        _ => Err(hipErrorInvalidValue.into()),
    }
}

impl BoxCopy {
    /// Positions in an array are in texels. So is the extent, if either end is an array.
    pub fn runtime_style(c: &hipMemcpy3DParms) -> Result<Self> {
        check_direction(c.kind)?;
        let texel = |handle: hipArray_t| (!handle.is_null()).then(|| array::find(handle as u64)).transpose();
        let [to, from] =
            [texel(c.dstArray)?, texel(c.srcArray)?].map(|array| array.map(|a| a.element.bytes() as usize));
        require(to.zip(from).is_none_or(|(to, from)| to == from))?;
        let (texel, mut size) = (to.or(from).unwrap_or(1), axes(c.extent));
        size[0] = size[0].saturating_mul(texel);
        let end = |array: hipArray_t, memory: hipPitchedPtr, at: hipPos| {
            require(array.is_null() != memory.ptr.is_null())?;
            match array.is_null() {
                false => in_array(array, [at.x.saturating_mul(texel), at.y, at.z]),
                true if memory.pitch < memory.xsize => Err(hipErrorInvalidPitchValue.into()),
                true => within(memory.ptr, [memory.pitch, memory.ysize], [at.x, at.y, at.z], size),
            }
        };
        Ok(Self {
            to: end(c.dstArray, c.dstPtr, c.dstPos)?,
            from: end(c.srcArray, c.srcPtr, c.srcPos)?,
            size: wide(size),
        })
    }

    /// The pointers say where the memory lives; the devices are only checked.
    fn between_peers(c: &hipMemcpy3DPeerParms) -> Result<Self> {
        device::get(c.srcDevice).and(device::get(c.dstDevice))?;
        let &hipMemcpy3DPeerParms { srcArray, srcPos, srcPtr, dstArray, dstPos, dstPtr, extent, .. } = c;
        let kind = hipMemcpyDeviceToDevice;
        Self::runtime_style(&hipMemcpy3DParms { srcArray, srcPos, srcPtr, dstArray, dstPos, dstPtr, extent, kind })
    }

    pub fn driver_style(c: &HIP_MEMCPY3D) -> Result<Self> {
        require(c.srcLOD == 0 && c.dstLOD == 0)?;
        let size = [c.WidthInBytes, c.Height, c.Depth];
        let (to, from) = (
            (c.dstHost.cast_const(), c.dstDevice.cast_const(), c.dstArray),
            (c.srcHost, c.srcDevice.cast_const(), c.srcArray),
        );
        Ok(Self {
            to: driver_end(c.dstMemoryType, to, [c.dstPitch, c.dstHeight], [c.dstXInBytes, c.dstY, c.dstZ], size)?,
            from: driver_end(c.srcMemoryType, from, [c.srcPitch, c.srcHeight], [c.srcXInBytes, c.srcY, c.srcZ], size)?,
            size: wide(size),
        })
    }

    pub fn flat(c: &hip_Memcpy2D) -> Result<Self> {
        let size = [c.WidthInBytes, c.Height, 1];
        let (to, from) = (
            (c.dstHost.cast_const(), c.dstDevice.cast_const(), c.dstArray),
            (c.srcHost, c.srcDevice.cast_const(), c.srcArray),
        );
        Ok(Self {
            to: driver_end(c.dstMemoryType, to, [c.dstPitch, 0], [c.dstXInBytes, c.dstY, 0], size)?,
            from: driver_end(c.srcMemoryType, from, [c.srcPitch, 0], [c.srcXInBytes, c.srcY, 0], size)?,
            size: wide(size),
        })
    }

    /// # Safety
    /// As for [`texture::copy`].
    pub unsafe fn run(&self, stream: &Stream, when: Completion) -> Result<()> {
        // SAFETY: as this function requires.
        unsafe { texture::copy(stream, &self.to, &self.from, self.size, when) }
    }
}

fn fill(stream: &Stream, to: hipPitchedPtr, value: c_int, extent: hipExtent, when: Completion) -> Result<()> {
    let height = if to.ysize == 0 { extent.height } else { to.ysize };
    texture::fill(
        stream,
        Slices { rows: rows(to.ptr, to.pitch), height: height as u64 },
        value as u8,
        wide(axes(extent)),
        when,
    )
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemcpy3D(copy: *const hipMemcpy3DParms) -> hipError_t {
    entry!(hipMemcpy3D(copy), {
        // SAFETY: `copy` is null or readable, and the host memory that it names is valid for the copy.
        unsafe { BoxCopy::runtime_style(&load(copy)?)?.run(&default_stream()?, Blocking) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemcpy3DAsync(copy: *const hipMemcpy3DParms, stream: hipStream_t) -> hipError_t {
    entry!(hipMemcpy3DAsync(copy, stream), {
        // SAFETY: `copy` is null or readable, and the host memory that it names is valid for the copy.
        unsafe { BoxCopy::runtime_style(&load(copy)?)?.run(&stream_of(stream)?, Async) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemcpy3DPeer(copy: *mut hipMemcpy3DPeerParms) -> hipError_t {
    entry!(hipMemcpy3DPeer(copy), {
        // SAFETY: `copy` is null or readable, and the host memory that it names is valid for the copy.
        unsafe { BoxCopy::between_peers(&load(copy)?)?.run(&default_stream()?, Blocking) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemcpy3DPeerAsync(copy: *mut hipMemcpy3DPeerParms, stream: hipStream_t) -> hipError_t {
    entry!(hipMemcpy3DPeerAsync(copy, stream), {
        // SAFETY: `copy` is null or readable, and the host memory that it names is valid for the copy.
        unsafe { BoxCopy::between_peers(&load(copy)?)?.run(&stream_of(stream)?, Async) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipDrvMemcpy3D(copy: *const HIP_MEMCPY3D) -> hipError_t {
    entry!(hipDrvMemcpy3D(copy), {
        // SAFETY: `copy` is null or readable, and the host memory that it names is valid for the copy.
        unsafe { BoxCopy::driver_style(&hip5::load_driver_copy(copy)?)?.run(&default_stream()?, Blocking) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipDrvMemcpy3DAsync(copy: *const HIP_MEMCPY3D, stream: hipStream_t) -> hipError_t {
    entry!(hipDrvMemcpy3DAsync(copy, stream), {
        // SAFETY: `copy` is null or readable, and the host memory that it names is valid for the copy.
        unsafe { BoxCopy::driver_style(&hip5::load_driver_copy(copy)?)?.run(&stream_of(stream)?, Async) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemcpyParam2D(copy: *const hip_Memcpy2D) -> hipError_t {
    entry!(hipMemcpyParam2D(copy), {
        // SAFETY: `copy` is null or readable, and the host memory that it names is valid for the copy.
        unsafe { BoxCopy::flat(&load(copy)?)?.run(&default_stream()?, Blocking) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemcpyParam2DAsync(copy: *const hip_Memcpy2D, stream: hipStream_t) -> hipError_t {
    entry!(hipMemcpyParam2DAsync(copy, stream), {
        // SAFETY: `copy` is null or readable, and the host memory that it names is valid for the copy.
        unsafe { BoxCopy::flat(&load(copy)?)?.run(&stream_of(stream)?, Async) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipDrvMemcpy2DUnaligned(copy: *const hip_Memcpy2D) -> hipError_t {
    entry!(hipDrvMemcpy2DUnaligned(copy), {
        // SAFETY: `copy` is null or readable, and the host memory that it names is valid for the copy.
        unsafe { BoxCopy::flat(&load(copy)?)?.run(&default_stream()?, Blocking) }
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn hipMemset3D(dst: hipPitchedPtr, value: c_int, extent: hipExtent) -> hipError_t {
    entry!(hipMemset3D(dst, value, extent), fill(&default_stream()?, dst, value, extent, Blocking))
}

#[unsafe(no_mangle)]
pub extern "C" fn hipMemset3DAsync(
    dst: hipPitchedPtr,
    value: c_int,
    extent: hipExtent,
    stream: hipStream_t,
) -> hipError_t {
    entry!(hipMemset3DAsync(dst, value, extent, stream), fill(&stream_of(stream)?, dst, value, extent, Async))
}
