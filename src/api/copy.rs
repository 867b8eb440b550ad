//! Copies in one and two dimensions. The pointers say where the memory lives; the direction is only checked.

use std::ffi::{c_int, c_void};

use super::convert::{default_stream, require, stream_of};
use super::volume::check_direction;
use crate::abi::*;
use crate::runtime::graph::capture;
use crate::runtime::memory::Completion::{self, Async, Blocking};
use crate::runtime::memory::{self, Rows, Shape};
use crate::runtime::stream::Stream;
use crate::runtime::{Result, device};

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
    check_direction(kind)?;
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

/// Waits for the stream, unless that captures the copy.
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
        unsafe { linear(&stream, dst, src, size, kind, Async) }?;
        if capture::is_capturing(&stream) { Ok(()) } else { stream.synchronize() }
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
