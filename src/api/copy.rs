//! Copies in one and two dimensions. The pointers say where the memory lives; the direction is only checked.

use std::ffi::{c_int, c_void};

use super::caller;
use super::convert::{default_stream, load, require, stream_of};
use crate::abi::*;
use crate::runtime::memory::Completion::{self, Async, Blocking};
use crate::runtime::memory::{self, Rows, Shape};
use crate::runtime::stream::Stream;
use crate::runtime::{Error, Result, device};

/// # Safety
/// As for [`memory::copy`].
unsafe fn rectangle(
    stream: &Stream,
    to: Rows,
    from: Rows,
    shape: Shape,
    kind: hipMemcpyKind,
    when: Completion,
) -> Result<()> {
    if kind > hipMemcpyDefault && kind != hipMemcpyDeviceToDeviceNoCU {
        return Err(hipErrorInvalidMemcpyDirection.into());
    }
    if shape.width > to.pitch.min(from.pitch) {
        return Err(hipErrorInvalidPitchValue.into());
    }
    // A direction that names a device, with no pointer that the runtime knows, means that one is stale.
    let needs_device = !matches!(kind, hipMemcpyHostToHost | hipMemcpyDefault) && !shape.is_empty();
    require(!needs_device || memory::find(to.address).or_else(|| memory::find(from.address)).is_some())?;
    // SAFETY: as this function requires.
    unsafe { memory::copy(stream, to, from, shape, when) }
}

/// # Safety
/// As for [`memory::copy`].
pub(super) unsafe fn linear(
    stream: &Stream,
    to: *mut c_void,
    from: *const c_void,
    size: usize,
    kind: hipMemcpyKind,
    when: Completion,
) -> Result<()> {
    let [to, from] = [to as u64, from as u64].map(|address| Rows::linear(address, size as u64));
    // SAFETY: as this function requires.
    unsafe { rectangle(stream, to, from, Shape::linear(size as u64), kind, when) }
}

pub(super) fn rows(pointer: *const c_void, pitch: usize) -> Rows {
    Rows { address: pointer as u64, pitch: pitch as u64 }
}

pub(super) fn shape(width: usize, height: usize) -> Shape {
    Shape { width: width as u64, rows: height as u64 }
}

/// One end of a driver-style copy, given its host and device pointers. A pitch of zero means no gap between rows.
fn described_end(kind: hipMemoryType, pointers: [*const c_void; 2], [x, y, pitch, width]: [usize; 4]) -> Result<Rows> {
    let [host, on_device, unified, array] = match caller::major() {
        5 => [HIP5_MEMORY_TYPE_HOST, HIP5_MEMORY_TYPE_DEVICE, HIP5_MEMORY_TYPE_UNIFIED, HIP5_MEMORY_TYPE_ARRAY],
        _ => [hipMemoryTypeHost, hipMemoryTypeDevice, hipMemoryTypeUnified, hipMemoryTypeArray],
    };
    if kind == array {
        return Err(Error::with_cause(hipErrorNotSupported, "arrays are not supported; use pitched memory"));
    }
    let (pointer, right) = (pointers[usize::from(kind != host)], x.saturating_add(width));
    let pitch = if pitch == 0 { right } else { pitch };
    require([host, on_device, unified].contains(&kind) && !pointer.is_null() && right <= pitch)?;
    let address = y.checked_mul(pitch).and_then(|rows| rows.checked_add(x)?.checked_add(pointer as usize));
    Ok(Rows { address: address.ok_or(hipErrorInvalidValue)? as u64, pitch: pitch as u64 })
}

/// # Safety
/// `description` is null or readable, and its ends are as for [`memory::copy`].
unsafe fn described(stream: &Stream, description: *const hip_Memcpy2D, when: Completion) -> Result<()> {
    // SAFETY: as this function requires.
    let c = unsafe { load(description) }?;
    let to = described_end(
        c.dstMemoryType,
        [c.dstHost, c.dstDevice].map(|p| p.cast_const()),
        [c.dstXInBytes, c.dstY, c.dstPitch, c.WidthInBytes],
    )?;
    let from =
        described_end(c.srcMemoryType, [c.srcHost, c.srcDevice], [c.srcXInBytes, c.srcY, c.srcPitch, c.WidthInBytes])?;
    // SAFETY: as this function requires.
    unsafe { memory::copy(stream, to, from, shape(c.WidthInBytes, c.Height), when) }
}

/// A copy within device memory may still be running when this returns, in the null stream's order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemcpy(
    dst: *mut c_void,
    src: *const c_void,
    size: usize,
    kind: hipMemcpyKind,
) -> hipError_t {
    entry!(hipMemcpy(dst, src, size, kind), {
        // SAFETY: host memory that the caller names is valid for the copy.
        unsafe { linear(&default_stream()?, dst, src, size, kind, Blocking) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemcpyWithStream(
    dst: *mut c_void,
    src: *const c_void,
    size: usize,
    kind: hipMemcpyKind,
    stream: hipStream_t,
) -> hipError_t {
    entry!(hipMemcpyWithStream(dst, src, size, kind, stream), {
        let stream = stream_of(stream)?;
        // SAFETY: host memory that the caller names is valid for the copy.
        unsafe { linear(&stream, dst, src, size, kind, Async).and_then(|()| stream.synchronize()) }
    })
}

/// This has finished with pageable memory when it returns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemcpyAsync(
    dst: *mut c_void,
    src: *const c_void,
    size: usize,
    kind: hipMemcpyKind,
    stream: hipStream_t,
) -> hipError_t {
    entry!(hipMemcpyAsync(dst, src, size, kind, stream), {
        // SAFETY: host memory that the caller names is valid for the copy.
        unsafe { linear(&stream_of(stream)?, dst, src, size, kind, Async) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemcpyHtoD(dst: hipDeviceptr_t, src: *mut c_void, size: usize) -> hipError_t {
    entry!(hipMemcpyHtoD(dst, src, size), {
        // SAFETY: host memory that the caller names is valid for the copy.
        unsafe { linear(&default_stream()?, dst, src, size, hipMemcpyHostToDevice, Blocking) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemcpyDtoH(dst: *mut c_void, src: hipDeviceptr_t, size: usize) -> hipError_t {
    entry!(hipMemcpyDtoH(dst, src, size), {
        // SAFETY: host memory that the caller names is valid for the copy.
        unsafe { linear(&default_stream()?, dst, src, size, hipMemcpyDeviceToHost, Blocking) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemcpyDtoD(dst: hipDeviceptr_t, src: hipDeviceptr_t, size: usize) -> hipError_t {
    entry!(hipMemcpyDtoD(dst, src, size), {
        // SAFETY: host memory that the caller names is valid for the copy.
        unsafe { linear(&default_stream()?, dst, src, size, hipMemcpyDeviceToDevice, Blocking) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemcpyHtoDAsync(
    dst: hipDeviceptr_t,
    src: *mut c_void,
    size: usize,
    stream: hipStream_t,
) -> hipError_t {
    entry!(hipMemcpyHtoDAsync(dst, src, size, stream), {
        // SAFETY: host memory that the caller names is valid for the copy.
        unsafe { linear(&stream_of(stream)?, dst, src, size, hipMemcpyHostToDevice, Async) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemcpyDtoHAsync(
    dst: *mut c_void,
    src: hipDeviceptr_t,
    size: usize,
    stream: hipStream_t,
) -> hipError_t {
    entry!(hipMemcpyDtoHAsync(dst, src, size, stream), {
        // SAFETY: host memory that the caller names is valid for the copy.
        unsafe { linear(&stream_of(stream)?, dst, src, size, hipMemcpyDeviceToHost, Async) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemcpyDtoDAsync(
    dst: hipDeviceptr_t,
    src: hipDeviceptr_t,
    size: usize,
    stream: hipStream_t,
) -> hipError_t {
    entry!(hipMemcpyDtoDAsync(dst, src, size, stream), {
        // SAFETY: host memory that the caller names is valid for the copy.
        unsafe { linear(&stream_of(stream)?, dst, src, size, hipMemcpyDeviceToDevice, Async) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemcpyPeer(
    dst: *mut c_void,
    dstDevice: c_int,
    src: *const c_void,
    srcDevice: c_int,
    size: usize,
) -> hipError_t {
    entry!(hipMemcpyPeer(dst, dstDevice, src, srcDevice, size), {
        device::get(dstDevice).and(device::get(srcDevice))?;
        // SAFETY: host memory that the caller names is valid for the copy.
        unsafe { linear(&default_stream()?, dst, src, size, hipMemcpyDeviceToDevice, Blocking) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemcpyPeerAsync(
    dst: *mut c_void,
    dstDevice: c_int,
    src: *const c_void,
    srcDevice: c_int,
    size: usize,
    stream: hipStream_t,
) -> hipError_t {
    entry!(hipMemcpyPeerAsync(dst, dstDevice, src, srcDevice, size, stream), {
        device::get(dstDevice).and(device::get(srcDevice))?;
        // SAFETY: host memory that the caller names is valid for the copy.
        unsafe { linear(&stream_of(stream)?, dst, src, size, hipMemcpyDeviceToDevice, Async) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemcpy2D(
    dst: *mut c_void,
    dstPitch: usize,
    src: *const c_void,
    srcPitch: usize,
    width: usize,
    height: usize,
    kind: hipMemcpyKind,
) -> hipError_t {
    entry!(hipMemcpy2D(dst, dstPitch, src, srcPitch, width, height, kind), {
        // SAFETY: host memory that the caller names is valid for the copy.
        unsafe {
            rectangle(
                &default_stream()?,
                rows(dst, dstPitch),
                rows(src, srcPitch),
                shape(width, height),
                kind,
                Blocking,
            )
        }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemcpy2DAsync(
    dst: *mut c_void,
    dstPitch: usize,
    src: *const c_void,
    srcPitch: usize,
    width: usize,
    height: usize,
    kind: hipMemcpyKind,
    stream: hipStream_t,
) -> hipError_t {
    entry!(hipMemcpy2DAsync(dst, dstPitch, src, srcPitch, width, height, kind, stream), {
        // SAFETY: host memory that the caller names is valid for the copy.
        unsafe {
            rectangle(&stream_of(stream)?, rows(dst, dstPitch), rows(src, srcPitch), shape(width, height), kind, Async)
        }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemcpyParam2D(copy: *const hip_Memcpy2D) -> hipError_t {
    entry!(hipMemcpyParam2D(copy), {
        // SAFETY: host memory that the caller names is valid for the copy.
        unsafe { described(&default_stream()?, copy, Blocking) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemcpyParam2DAsync(copy: *const hip_Memcpy2D, stream: hipStream_t) -> hipError_t {
    entry!(hipMemcpyParam2DAsync(copy, stream), {
        // SAFETY: host memory that the caller names is valid for the copy.
        unsafe { described(&stream_of(stream)?, copy, Async) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipDrvMemcpy2DUnaligned(copy: *const hip_Memcpy2D) -> hipError_t {
    entry!(hipDrvMemcpy2DUnaligned(copy), {
        // SAFETY: host memory that the caller names is valid for the copy.
        unsafe { described(&default_stream()?, copy, Blocking) }
    })
}
