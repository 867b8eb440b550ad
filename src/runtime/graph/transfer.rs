//! Copy and fill nodes. Every form of copy is kept as the most general one.

use std::ffi::c_void;
use std::sync::Arc;

use crate::abi::*;
use crate::runtime::memory::{self, Rows, Shape, deferred};
use crate::runtime::schedule::Work;
use crate::runtime::{Context, Error, Result, device};

#[derive(Clone)]
pub struct Memcpy {
    pub parameters: hipMemcpy3DParms,
    context: Arc<Context>,
    /// The device that owns each end, unless the end is host memory.
    devices: [Option<i32>; 2],
}

#[derive(Clone)]
pub struct Memset {
    pub parameters: hipMemsetParams,
    device: Option<i32>,
}

// SAFETY: the pointers are addresses in the program's or a device's memory, which belong to no thread.
unsafe impl Send for Memcpy {}
// SAFETY: as for `Send`.
unsafe impl Sync for Memcpy {}
// SAFETY: as for `Memcpy`.
unsafe impl Send for Memset {}
// SAFETY: as for `Memcpy`.
unsafe impl Sync for Memset {}

fn device_of(address: u64) -> Option<i32> {
    memory::find(address).filter(|(owner, _)| !owner.kind.is_host()).map(|(owner, _)| owner.context.ordinal())
}

/// The first rows of a box in pitched memory, and the distance between its slices.
fn first_slice(memory: hipPitchedPtr, at: hipPos, extent: hipExtent) -> Result<(Rows, u64)> {
    if extent.width > memory.pitch {
        return Err(hipErrorInvalidPitchValue.into());
    }
    let flat = at.z == 0 && extent.depth <= 1;
    let inside = at.x <= memory.pitch - extent.width && (flat || at.y.saturating_add(extent.height) <= memory.ysize);
    let slice = if flat { Some(0) } else { memory.pitch.checked_mul(memory.ysize) };
    let start = || {
        let offset = slice?.checked_mul(at.z)?.checked_add(memory.pitch.checked_mul(at.y)?)?.checked_add(at.x)?;
        let start = offset.checked_add(memory.ptr as usize)?;
        slice?.checked_mul(extent.depth)?.checked_add(start)?;
        // The position must not lead out of the pointer's allocation.
        let owner = memory::find(memory.ptr as u64);
        owner.is_none_or(|(owner, before)| (offset as u64) < owner.size - before).then_some((start, slice?))
    };
    let (start, slice) = start().filter(|_| inside && !memory.ptr.is_null()).ok_or(hipErrorInvalidValue)?;
    Ok((Rows { address: start as u64, pitch: memory.pitch as u64 }, slice as u64))
}

impl Memcpy {
    /// # Safety
    /// An end that lies in no allocation is the program's own memory, whenever the node runs.
    pub unsafe fn new(parameters: hipMemcpy3DParms) -> Result<Self> {
        if parameters.kind > hipMemcpyDefault && parameters.kind != hipMemcpyDeviceToDeviceNoCU {
            return Err(hipErrorInvalidMemcpyDirection.into());
        }
        if !parameters.srcArray.is_null() || !parameters.dstArray.is_null() {
            return Err(Error::with_cause(hipErrorNotSupported, "a graph cannot copy arrays; use pitched memory"));
        }
        let devices = [parameters.dstPtr, parameters.srcPtr].map(|end| device_of(end.ptr as u64));
        let copy = Self { parameters, context: device::context()?, devices };
        for (ends, shape) in copy.slices()? {
            ends.into_iter().try_for_each(|end| deferred::check(&copy.context, end, shape))?;
        }
        Ok(copy)
    }

    /// Without a direction, it is the one that the pointers have.
    ///
    /// # Safety
    /// As for [`Memcpy::new`].
    pub unsafe fn rectangle(to: Rows, from: Rows, shape: Shape, kind: Option<hipMemcpyKind>) -> Result<Self> {
        let (width, height) = (shape.width as usize, shape.rows as usize);
        let pitched = |rows: Rows| hipPitchedPtr {
            ptr: rows.address as *mut c_void,
            pitch: rows.pitch as usize,
            xsize: width,
            ysize: height,
        };
        let kind = kind.unwrap_or_else(|| match (device_of(from.address), device_of(to.address)) {
            (None, None) => hipMemcpyHostToHost,
            (None, _) => hipMemcpyHostToDevice,
            (_, None) => hipMemcpyDeviceToHost,
            _ => hipMemcpyDeviceToDevice,
        });
        let (extent, zero) = (hipExtent { width, height, depth: 1 }, hipMemcpy3DParms::default());
        // SAFETY: as this function requires.
        unsafe { Self::new(hipMemcpy3DParms { dstPtr: pitched(to), srcPtr: pitched(from), extent, kind, ..zero }) }
    }

    /// The target, the source and the shape of each rectangle that is copied. None is empty.
    fn slices(&self) -> Result<impl Iterator<Item = ([Rows; 2], Shape)>> {
        let p = &self.parameters;
        let ends = [first_slice(p.dstPtr, p.dstPos, p.extent)?, first_slice(p.srcPtr, p.srcPos, p.extent)?];
        let (mut shape, mut depth) =
            (Shape { width: p.extent.width as u64, rows: p.extent.height as u64 }, p.extent.depth as u64);
        if shape.is_empty() {
            depth = 0;
        } else if depth > 1 && ends.iter().all(|(rows, slice)| rows.pitch * shape.rows == *slice) {
            (shape.rows, depth) = (shape.rows * depth, 1);
        }
        Ok((0..depth)
            .map(move |z| (ends.map(|(rows, slice)| Rows { address: rows.address + z * slice, ..rows }), shape)))
    }

    pub(super) fn lower(&self) -> Result<Vec<Work>> {
        // A device pointer that was freed since must not pass for host memory.
        let [to, from] = [self.parameters.dstPtr, self.parameters.srcPtr].map(|end| device_of(end.ptr as u64));
        if [to, from] != self.devices {
            return Err(hipErrorInvalidValue.into());
        }
        let mut work = Vec::new();
        for ([to, from], shape) in self.slices()? {
            // SAFETY: the maker of the node vouched for the ends.
            work.extend(unsafe { deferred::copy(&self.context, to, from, shape) }?);
        }
        Ok(work)
    }

    /// An instance's copy keeps its direction and its devices.
    pub(super) fn can_replace(&self, old: &Self) -> bool {
        let moved = |(new, old): (Option<i32>, Option<i32>)| new.zip(old).is_some_and(|(new, old)| new != old);
        self.parameters.kind == old.parameters.kind && !self.devices.into_iter().zip(old.devices).any(moved)
    }
}

impl Memset {
    pub fn new(parameters: hipMemsetParams) -> Result<Self> {
        let hipMemsetParams { dst, elementSize: element, height, pitch, width, .. } = parameters;
        let bytes = width.checked_mul(element as usize).filter(|&bytes| bytes > 0 && (height == 1 || bytes <= pitch));
        let valid = matches!(element, 1 | 2 | 4) && height > 0 && bytes.is_some();
        let (owner, _) = memory::find(dst as u64).filter(|_| valid).ok_or(hipErrorInvalidValue)?;
        let fill = Self { parameters, device: device_of(dst as u64) };
        let (rows, shape) = fill.area();
        deferred::check(&owner.context, rows, shape).map(|()| fill)
    }

    /// A fill with a repeated word, in the smallest elements that can give it.
    pub fn of_word(to: Rows, word: u32, shape: Shape) -> Result<Self> {
        let element = [1, 2].into_iter().find(|bytes| word == word.rotate_left(8 * bytes)).unwrap_or(4);
        Self::new(hipMemsetParams {
            dst: to.address as *mut c_void,
            elementSize: element,
            height: shape.rows as usize,
            pitch: to.pitch as usize,
            value: word & (u32::MAX >> (32 - 8 * element)),
            width: shape.width as usize / element as usize,
        })
    }

    fn area(&self) -> (Rows, Shape) {
        let p = &self.parameters;
        let shape = Shape { width: (p.width * p.elementSize as usize) as u64, rows: p.height as u64 };
        (Rows { address: p.dst as u64, pitch: shape.width.max(p.pitch as u64) }, shape)
    }

    pub(super) fn lower(&self) -> Result<Vec<Work>> {
        let ((rows, shape), bytes) = (self.area(), self.parameters.value.to_le_bytes());
        let word = std::array::from_fn(|at| bytes[at % self.parameters.elementSize as usize]);
        deferred::fill(rows, u32::from_le_bytes(word), shape)
    }

    /// An instance's fill keeps its device.
    pub(super) fn can_replace(&self, old: &Self) -> bool {
        self.device.zip(old.device).is_none_or(|(new, old)| new == old)
    }
}
