//! Fills in one and two dimensions.

use std::ffi::{c_int, c_uchar, c_uint, c_ushort, c_void};

use super::convert::{default_stream, require, stream_of};
use super::copy::{rows, shape};
use crate::abi::*;
use crate::runtime::Result;
use crate::runtime::memory;
use crate::runtime::memory::Completion::{self, Async, Blocking};
use crate::runtime::stream::Stream;

/// Sets `count` elements of 1, 2 or 4 bytes.
fn elements<const N: usize>(
    stream: &Stream,
    to: *mut c_void,
    value: [u8; N],
    count: usize,
    when: Completion,
) -> Result<()> {
    let size = count.checked_mul(N).ok_or(hipErrorInvalidValue)?;
    rectangle(stream, to, value, [size, size, 1], when)
}

/// The width is in bytes.
fn rectangle<const N: usize>(
    stream: &Stream,
    to: *mut c_void,
    value: [u8; N],
    [pitch, width, height]: [usize; 3],
    when: Completion,
) -> Result<()> {
    require(width <= pitch && width.is_multiple_of(N))?;
    let word = u32::from_le_bytes(std::array::from_fn(|at| value[at % N]));
    memory::fill(stream, rows(to, pitch), word, shape(width, height), when)
}

/// A fill of device memory may still be running when this returns, in the null stream's order.
#[unsafe(no_mangle)]
pub extern "C" fn hipMemset(dst: *mut c_void, value: c_int, size: usize) -> hipError_t {
    entry!(hipMemset(dst, value, size), elements(&default_stream()?, dst, [value as u8], size, Blocking))
}

#[unsafe(no_mangle)]
pub extern "C" fn hipMemsetAsync(dst: *mut c_void, value: c_int, size: usize, stream: hipStream_t) -> hipError_t {
    entry!(hipMemsetAsync(dst, value, size, stream), elements(&stream_of(stream)?, dst, [value as u8], size, Async))
}

#[unsafe(no_mangle)]
pub extern "C" fn hipMemsetD8(dst: hipDeviceptr_t, value: c_uchar, count: usize) -> hipError_t {
    entry!(hipMemsetD8(dst, value, count), elements(&default_stream()?, dst, [value], count, Blocking))
}

#[unsafe(no_mangle)]
pub extern "C" fn hipMemsetD8Async(
    dst: hipDeviceptr_t,
    value: c_uchar,
    count: usize,
    stream: hipStream_t,
) -> hipError_t {
    entry!(hipMemsetD8Async(dst, value, count, stream), elements(&stream_of(stream)?, dst, [value], count, Async))
}

#[unsafe(no_mangle)]
pub extern "C" fn hipMemsetD16(dst: hipDeviceptr_t, value: c_ushort, count: usize) -> hipError_t {
    entry!(hipMemsetD16(dst, value, count), elements(&default_stream()?, dst, value.to_le_bytes(), count, Blocking))
}

#[unsafe(no_mangle)]
pub extern "C" fn hipMemsetD16Async(
    dst: hipDeviceptr_t,
    value: c_ushort,
    count: usize,
    stream: hipStream_t,
) -> hipError_t {
    entry!(
        hipMemsetD16Async(dst, value, count, stream),
        elements(&stream_of(stream)?, dst, value.to_le_bytes(), count, Async)
    )
}

#[unsafe(no_mangle)]
pub extern "C" fn hipMemsetD32(dst: hipDeviceptr_t, value: c_int, count: usize) -> hipError_t {
    entry!(hipMemsetD32(dst, value, count), elements(&default_stream()?, dst, value.to_le_bytes(), count, Blocking))
}

#[unsafe(no_mangle)]
pub extern "C" fn hipMemsetD32Async(
    dst: hipDeviceptr_t,
    value: c_int,
    count: usize,
    stream: hipStream_t,
) -> hipError_t {
    entry!(
        hipMemsetD32Async(dst, value, count, stream),
        elements(&stream_of(stream)?, dst, value.to_le_bytes(), count, Async)
    )
}

#[unsafe(no_mangle)]
pub extern "C" fn hipMemset2D(dst: *mut c_void, pitch: usize, value: c_int, width: usize, height: usize) -> hipError_t {
    entry!(
        hipMemset2D(dst, pitch, value, width, height),
        rectangle(&default_stream()?, dst, [value as u8], [pitch, width, height], Blocking)
    )
}

#[unsafe(no_mangle)]
pub extern "C" fn hipMemset2DAsync(
    dst: *mut c_void,
    pitch: usize,
    value: c_int,
    width: usize,
    height: usize,
    stream: hipStream_t,
) -> hipError_t {
    entry!(
        hipMemset2DAsync(dst, pitch, value, width, height, stream),
        rectangle(&stream_of(stream)?, dst, [value as u8], [pitch, width, height], Async)
    )
}

#[unsafe(no_mangle)]
pub extern "C" fn hipMemsetD2D8(
    dst: hipDeviceptr_t,
    pitch: usize,
    value: c_uchar,
    width: usize,
    height: usize,
) -> hipError_t {
    entry!(
        hipMemsetD2D8(dst, pitch, value, width, height),
        rectangle(&default_stream()?, dst, [value], [pitch, width, height], Blocking)
    )
}

#[unsafe(no_mangle)]
pub extern "C" fn hipMemsetD2D8Async(
    dst: hipDeviceptr_t,
    pitch: usize,
    value: c_uchar,
    width: usize,
    height: usize,
    stream: hipStream_t,
) -> hipError_t {
    entry!(
        hipMemsetD2D8Async(dst, pitch, value, width, height, stream),
        rectangle(&stream_of(stream)?, dst, [value], [pitch, width, height], Async)
    )
}

/// The width is in bytes, as on AMD's runtime.
#[unsafe(no_mangle)]
pub extern "C" fn hipMemsetD2D16(
    dst: hipDeviceptr_t,
    pitch: usize,
    value: c_ushort,
    width: usize,
    height: usize,
) -> hipError_t {
    entry!(
        hipMemsetD2D16(dst, pitch, value, width, height),
        rectangle(&default_stream()?, dst, value.to_le_bytes(), [pitch, width, height], Blocking)
    )
}

/// The width is in bytes, as on AMD's runtime.
#[unsafe(no_mangle)]
pub extern "C" fn hipMemsetD2D16Async(
    dst: hipDeviceptr_t,
    pitch: usize,
    value: c_ushort,
    width: usize,
    height: usize,
    stream: hipStream_t,
) -> hipError_t {
    entry!(
        hipMemsetD2D16Async(dst, pitch, value, width, height, stream),
        rectangle(&stream_of(stream)?, dst, value.to_le_bytes(), [pitch, width, height], Async)
    )
}

/// The width is in bytes, as on AMD's runtime.
#[unsafe(no_mangle)]
pub extern "C" fn hipMemsetD2D32(
    dst: hipDeviceptr_t,
    pitch: usize,
    value: c_uint,
    width: usize,
    height: usize,
) -> hipError_t {
    entry!(
        hipMemsetD2D32(dst, pitch, value, width, height),
        rectangle(&default_stream()?, dst, value.to_le_bytes(), [pitch, width, height], Blocking)
    )
}

/// The width is in bytes, as on AMD's runtime.
#[unsafe(no_mangle)]
pub extern "C" fn hipMemsetD2D32Async(
    dst: hipDeviceptr_t,
    pitch: usize,
    value: c_uint,
    width: usize,
    height: usize,
    stream: hipStream_t,
) -> hipError_t {
    entry!(
        hipMemsetD2D32Async(dst, pitch, value, width, height, stream),
        rectangle(&stream_of(stream)?, dst, value.to_le_bytes(), [pitch, width, height], Async)
    )
}
