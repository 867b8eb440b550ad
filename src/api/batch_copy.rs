//! Copies in batches. All of a batch is checked before any of it is enqueued.

use std::ffi::{c_uint, c_ulonglong, c_void};

use super::convert::{load, offer, require, stream_of};
use super::volume::{BoxCopy, in_memory};
use crate::abi::*;
use crate::runtime::Result;
use crate::runtime::graph::capture;
use crate::runtime::memory::{self, Completion};
use crate::runtime::texture::{self, End, array};

/// Whether a source must be read before the call returns.
fn is_read_at_once(order: hipMemcpySrcAccessOrder, flags: c_uint) -> Result<bool> {
    require((hipMemcpySrcAccessOrderStream..=hipMemcpySrcAccessOrderAny).contains(&order))?;
    require(flags <= hipMemcpyFlagPreferOverlapWithCompute).map(|()| order == hipMemcpySrcAccessOrderDuringApiCall)
}

/// Enqueues the copies that `describe` gives, each with whether its source is read at once.
///
/// # Safety
/// `failed` is null or valid for a write, and the copies are as [`BoxCopy::run`] requires.
unsafe fn run(
    stream: hipStream_t,
    count: usize,
    failed: *mut usize,
    describe: impl Fn(usize) -> Result<(BoxCopy, bool)>,
) -> Result<()> {
    let stream = stream_of(stream)?;
    // SAFETY: as this function requires.
    let blame = |at: usize| unsafe { offer(failed, at) };
    let checked = |at| {
        let (copy, at_once) = describe(at)?;
        [&copy.to, &copy.from].into_iter().try_for_each(|end| texture::check(&stream.context, end, copy.size))?;
        if at_once && capture::is_capturing(&stream) {
            return Err(hipErrorStreamCaptureUnsupported.into());
        }
        Ok((copy, at_once))
    };
    let copies = (0..count).map(|at| checked(at).inspect_err(|_| blame(at))).collect::<Result<Vec<_>>>()?;
    for (at, (copy, _)) in copies.iter().enumerate() {
        // SAFETY: as this function requires.
        unsafe { copy.run(&stream, Completion::Async) }.inspect_err(|_| blame(at))?;
    }
    // A pageable source has been read by now.
    let is_pageable = |end: &End| matches!(end, End::Memory(slices) if memory::find(slices.rows.address).is_none());
    if copies.iter().any(|(copy, at_once)| *at_once && !is_pageable(&copy.from)) {
        stream.synchronize()
    } else {
        Ok(())
    }
}

/// The attributes may be left out. `failIdx` gets the index of the copy at fault, or else `SIZE_MAX`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemcpyBatchAsync(
    dsts: *mut *mut c_void,
    srcs: *mut *mut c_void,
    sizes: *mut usize,
    count: usize,
    attrs: *mut hipMemcpyAttributes,
    attrsIdxs: *mut usize,
    numAttrs: usize,
    failIdx: *mut usize,
    stream: hipStream_t,
) -> hipError_t {
    entry!(hipMemcpyBatchAsync(dsts, srcs, sizes, count, attrs, attrsIdxs, numAttrs, failIdx, stream), {
        // SAFETY: `failIdx` is null or a place for a result.
        unsafe { offer(failIdx, usize::MAX) };
        require(count > 0 && !dsts.is_null() && !srcs.is_null() && !sizes.is_null())?;
        require(numAttrs == 0 || numAttrs <= count && !attrs.is_null() && !attrsIdxs.is_null())?;
        // Each attribute holds from its index up to the next one's.
        let group = |at| -> Result<_> {
            // SAFETY: both arrays have `numAttrs` elements.
            let (first, attributes) = unsafe { (load(attrsIdxs.add(at))?, load(attrs.add(at))?) };
            require(first < count && (first == 0) == (at == 0))?;
            Ok((first, is_read_at_once(attributes.srcAccessOrder, attributes.flags)?))
        };
        let groups = (0..numAttrs).map(group).collect::<Result<Vec<_>>>()?;
        require(groups.is_sorted_by(|earlier, later| earlier.0 < later.0))?;
        let describe = |at| -> Result<_> {
            // SAFETY: the three arrays have `count` elements.
            let (to, from, size) = unsafe { (load(dsts.add(at))?, load(srcs.add(at))?, load(sizes.add(at))?) };
            let copy =
                BoxCopy { to: in_memory(to, size, 1)?, from: in_memory(from, size, 1)?, size: [size as u64, 1, 1] };
            let begun = &groups[..groups.partition_point(|(first, _)| *first <= at)];
            Ok((copy, begun.last().is_some_and(|(_, at_once)| *at_once)))
        };
        // SAFETY: host memory that the caller names is valid for the copies.
        unsafe { run(stream, count, failIdx, describe) }
    })
}

/// Lengths are in the texels of an array among the operands, and otherwise in bytes.
fn describe_box(operation: &hipMemcpy3DBatchOp) -> Result<BoxCopy> {
    let texel = |operand: &hipMemcpy3DOperand| -> Result<usize> {
        match operand.r#type {
            hipMemcpyOperandTypePointer => Ok(1),
            hipMemcpyOperandTypeArray => {
                // SAFETY: the type says which member holds.
                Ok(array::find(unsafe { operand.op.array }.array as u64)?.element.bytes() as usize)
            }
            _ => Err(hipErrorInvalidValue.into()),
        }
    };
    let texel = texel(&operation.src)?.max(texel(&operation.dst)?);
    // SAFETY: the type says which member holds.
    let end = |operand: &hipMemcpy3DOperand| unsafe {
        if operand.r#type == hipMemcpyOperandTypeArray {
            let hipMemcpy3DOperand_op_array { array, offset: hipOffset3D { x, y, z } } = operand.op.array;
            return (array, hipPos { x, y, z }, hipPitchedPtr::default());
        }
        let hipMemcpy3DOperand_op_ptr { ptr, rowLength, layerHeight, .. } = operand.op.ptr;
        let memory = hipPitchedPtr { ptr, pitch: rowLength.saturating_mul(texel), xsize: 0, ysize: layerHeight };
        (std::ptr::null_mut(), hipPos::default(), memory)
    };
    let ((srcArray, srcPos, srcPtr), (dstArray, dstPos, dstPtr)) = (end(&operation.src), end(&operation.dst));
    let (extent, kind) = (operation.extent, hipMemcpyDefault);
    BoxCopy::runtime_style(&hipMemcpy3DParms { srcArray, srcPos, srcPtr, dstArray, dstPos, dstPtr, extent, kind })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemcpy3DBatchAsync(
    numOps: usize,
    opList: *mut hipMemcpy3DBatchOp,
    failIdx: *mut usize,
    flags: c_ulonglong,
    stream: hipStream_t,
) -> hipError_t {
    entry!(hipMemcpy3DBatchAsync(numOps, opList, failIdx, flags, stream), {
        // SAFETY: `failIdx` is null or a place for a result.
        unsafe { offer(failIdx, usize::MAX) };
        require(numOps > 0 && !opList.is_null() && flags == 0)?;
        let describe = |at| -> Result<_> {
            // SAFETY: the list has `numOps` elements.
            let operation = unsafe { load(opList.add(at)) }?;
            Ok((describe_box(&operation)?, is_read_at_once(operation.srcAccessOrder, operation.flags)?))
        };
        // SAFETY: host memory that the caller names is valid for the copies.
        unsafe { run(stream, numOps, failIdx, describe) }
    })
}
