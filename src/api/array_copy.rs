//! Copies of rows and of byte ranges to, from and between arrays.

use std::ffi::c_void;

use super::convert::{default_stream, require, stream_of};
use super::volume::{check_direction, in_array, in_memory};
use crate::abi::*;
use crate::runtime::Result;
use crate::runtime::memory::Completion::{self, Async, Blocking};
use crate::runtime::stream::Stream;
use crate::runtime::texture::{self, End, array};

/// # Safety
/// As for [`texture::copy`].
unsafe fn rectangle(
    stream: &Stream,
    ends: [End; 2],
    size: [usize; 2],
    kind: hipMemcpyKind,
    when: Completion,
) -> Result<()> {
    check_direction(kind)?;
    let [width, height] = size.map(|size| size as u64);
    if ends.iter().any(|end| matches!(end, End::Memory(slices) if slices.rows.pitch < width)) {
        return Err(hipErrorInvalidPitchValue.into());
    }
    // SAFETY: as this function requires.
    unsafe { texture::copy(stream, &ends[0], &ends[1], [width, height, 1], when) }
}

/// One end of a byte range.
#[derive(Clone, Copy)]
enum Range {
    Memory(*const c_void),
    /// With the first byte of a row, and the row. The range runs on into the next rows.
    Array(hipArray_const_t, usize, usize),
}

impl Range {
    /// A range that must end in the array's first row.
    fn first_row(handle: hipArray_const_t, offset: usize, count: usize) -> Result<Self> {
        let range = Self::Array(handle, offset, 0);
        require(range.layout(count)?.is_some_and(|(row, start)| start + count <= row)).map(|()| range)
    }

    /// The bytes in a row, and the range's first byte counted from the first row. Memory has no rows.
    fn layout(self, count: usize) -> Result<Option<(usize, usize)>> {
        let Self::Array(handle, x, y) = self else { return Ok(None) };
        let array = array::find(handle as u64)?;
        let [width, height, _] = array.size().map(|size| size as usize);
        let row = width * array.element.bytes() as usize;
        let start = y.saturating_mul(row).saturating_add(x);
        require(start.saturating_add(count) <= row * height).map(|()| Some((row, start)))
    }
}

/// Copies a range as the fewest rectangles.
///
/// # Safety
/// As for [`texture::copy`].
unsafe fn range(stream: &Stream, ends: [Range; 2], count: usize, when: Completion) -> Result<()> {
    let layouts = [ends[0].layout(count)?, ends[1].layout(count)?];
    let mut done = 0;
    while done < count {
        let arrays = || layouts.iter().flatten();
        let width = arrays().map(|(row, start)| row - (start + done) % row).fold(count - done, usize::min);
        let height = if arrays().all(|&(row, _)| row == width) { (count - done) / width } else { 1 };
        let end = |at: usize| match (ends[at], layouts[at]) {
            (Range::Array(handle, ..), Some((row, start))) => {
                in_array(handle, [(start + done) % row, (start + done) / row, 0])
            }
            (Range::Memory(pointer), _) => in_memory(pointer.wrapping_byte_add(done), width, height),
            (Range::Array(..), None) => unreachable!("an array has a layout"),
        };
        // SAFETY: as this function requires.
        unsafe { rectangle(stream, [end(0)?, end(1)?], [width, height], hipMemcpyDefault, when) }?;
        done += width * height;
    }
    Ok(())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemcpy2DToArray(
    dst: hipArray_t,
    x: usize,
    y: usize,
    src: *const c_void,
    pitch: usize,
    width: usize,
    height: usize,
    kind: hipMemcpyKind,
) -> hipError_t {
    entry!(hipMemcpy2DToArray(dst, x, y, src, pitch, width, height, kind), {
        let ends = [in_array(dst, [x, y, 0])?, in_memory(src, pitch, height)?];
        // SAFETY: host memory that the caller names is valid for the copy.
        unsafe { rectangle(&default_stream()?, ends, [width, height], kind, Blocking) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemcpy2DToArrayAsync(
    dst: hipArray_t,
    x: usize,
    y: usize,
    src: *const c_void,
    pitch: usize,
    width: usize,
    height: usize,
    kind: hipMemcpyKind,
    stream: hipStream_t,
) -> hipError_t {
    entry!(hipMemcpy2DToArrayAsync(dst, x, y, src, pitch, width, height, kind, stream), {
        let ends = [in_array(dst, [x, y, 0])?, in_memory(src, pitch, height)?];
        // SAFETY: host memory that the caller names is valid for the copy.
        unsafe { rectangle(&stream_of(stream)?, ends, [width, height], kind, Async) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemcpy2DFromArray(
    dst: *mut c_void,
    pitch: usize,
    src: hipArray_const_t,
    x: usize,
    y: usize,
    width: usize,
    height: usize,
    kind: hipMemcpyKind,
) -> hipError_t {
    entry!(hipMemcpy2DFromArray(dst, pitch, src, x, y, width, height, kind), {
        let ends = [in_memory(dst, pitch, height)?, in_array(src, [x, y, 0])?];
        // SAFETY: host memory that the caller names is valid for the copy.
        unsafe { rectangle(&default_stream()?, ends, [width, height], kind, Blocking) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemcpy2DFromArrayAsync(
    dst: *mut c_void,
    pitch: usize,
    src: hipArray_const_t,
    x: usize,
    y: usize,
    width: usize,
    height: usize,
    kind: hipMemcpyKind,
    stream: hipStream_t,
) -> hipError_t {
    entry!(hipMemcpy2DFromArrayAsync(dst, pitch, src, x, y, width, height, kind, stream), {
        let ends = [in_memory(dst, pitch, height)?, in_array(src, [x, y, 0])?];
        // SAFETY: host memory that the caller names is valid for the copy.
        unsafe { rectangle(&stream_of(stream)?, ends, [width, height], kind, Async) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemcpy2DArrayToArray(
    dst: hipArray_t,
    dstX: usize,
    dstY: usize,
    src: hipArray_const_t,
    srcX: usize,
    srcY: usize,
    width: usize,
    height: usize,
    kind: hipMemcpyKind,
) -> hipError_t {
    entry!(hipMemcpy2DArrayToArray(dst, dstX, dstY, src, srcX, srcY, width, height, kind), {
        let ends = [in_array(dst, [dstX, dstY, 0])?, in_array(src, [srcX, srcY, 0])?];
        // SAFETY: host memory that the caller names is valid for the copy.
        unsafe { rectangle(&default_stream()?, ends, [width, height], kind, Blocking) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemcpyToArray(
    dst: hipArray_t,
    x: usize,
    y: usize,
    src: *const c_void,
    count: usize,
    kind: hipMemcpyKind,
) -> hipError_t {
    entry!(hipMemcpyToArray(dst, x, y, src, count, kind), {
        check_direction(kind)?;
        let ends = [Range::Array(dst, x, y), Range::Memory(src)];
        // SAFETY: host memory that the caller names is valid for the copy.
        unsafe { range(&default_stream()?, ends, count, Blocking) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemcpyFromArray(
    dst: *mut c_void,
    src: hipArray_const_t,
    x: usize,
    y: usize,
    count: usize,
    kind: hipMemcpyKind,
) -> hipError_t {
    entry!(hipMemcpyFromArray(dst, src, x, y, count, kind), {
        check_direction(kind)?;
        let ends = [Range::Memory(dst), Range::Array(src, x, y)];
        // SAFETY: host memory that the caller names is valid for the copy.
        unsafe { range(&default_stream()?, ends, count, Blocking) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemcpyHtoA(dst: hipArray_t, offset: usize, src: *const c_void, count: usize) -> hipError_t {
    entry!(hipMemcpyHtoA(dst, offset, src, count), {
        let ends = [Range::first_row(dst, offset, count)?, Range::Memory(src)];
        // SAFETY: host memory that the caller names is valid for the copy.
        unsafe { range(&default_stream()?, ends, count, Blocking) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemcpyHtoAAsync(
    dst: hipArray_t,
    offset: usize,
    src: *const c_void,
    count: usize,
    stream: hipStream_t,
) -> hipError_t {
    entry!(hipMemcpyHtoAAsync(dst, offset, src, count, stream), {
        let ends = [Range::first_row(dst, offset, count)?, Range::Memory(src)];
        // SAFETY: host memory that the caller names is valid for the copy.
        unsafe { range(&stream_of(stream)?, ends, count, Async) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemcpyDtoA(
    dst: hipArray_t,
    offset: usize,
    src: hipDeviceptr_t,
    count: usize,
) -> hipError_t {
    entry!(hipMemcpyDtoA(dst, offset, src, count), {
        let ends = [Range::Array(dst, offset, 0), Range::Memory(src)];
        // SAFETY: host memory that the caller names is valid for the copy.
        unsafe { range(&default_stream()?, ends, count, Blocking) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemcpyAtoH(dst: *mut c_void, src: hipArray_t, offset: usize, count: usize) -> hipError_t {
    entry!(hipMemcpyAtoH(dst, src, offset, count), {
        let ends = [Range::Memory(dst), Range::first_row(src, offset, count)?];
        // SAFETY: host memory that the caller names is valid for the copy.
        unsafe { range(&default_stream()?, ends, count, Blocking) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemcpyAtoHAsync(
    dst: *mut c_void,
    src: hipArray_t,
    offset: usize,
    count: usize,
    stream: hipStream_t,
) -> hipError_t {
    entry!(hipMemcpyAtoHAsync(dst, src, offset, count, stream), {
        let ends = [Range::Memory(dst), Range::first_row(src, offset, count)?];
        // SAFETY: host memory that the caller names is valid for the copy.
        unsafe { range(&stream_of(stream)?, ends, count, Async) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemcpyAtoD(
    dst: hipDeviceptr_t,
    src: hipArray_t,
    offset: usize,
    count: usize,
) -> hipError_t {
    entry!(hipMemcpyAtoD(dst, src, offset, count), {
        let ends = [Range::Memory(dst), Range::Array(src, offset, 0)];
        // SAFETY: host memory that the caller names is valid for the copy.
        unsafe { range(&default_stream()?, ends, count, Blocking) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemcpyAtoA(
    dst: hipArray_t,
    dstOffset: usize,
    src: hipArray_t,
    srcOffset: usize,
    count: usize,
) -> hipError_t {
    entry!(hipMemcpyAtoA(dst, dstOffset, src, srcOffset, count), {
        let ends = [Range::Array(dst, dstOffset, 0), Range::Array(src, srcOffset, 0)];
        // SAFETY: host memory that the caller names is valid for the copy.
        unsafe { range(&default_stream()?, ends, count, Blocking) }
    })
}
