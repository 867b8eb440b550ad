//! Copy and fill nodes. Every form of copy is kept as a box.

use std::ffi::c_void;
use std::sync::Arc;

use crate::abi::*;
use crate::runtime::memory::{self, Rows, Shape, deferred};
use crate::runtime::schedule::Work;
use crate::runtime::texture::{self, End, Slices};
use crate::runtime::{Context, Result, device};

#[derive(Clone)]
pub struct Memcpy {
    pub to: End,
    pub from: End,
    pub size: [u64; 3],
    pub kind: hipMemcpyKind,
    /// The structure that the program described the copy with, which it expects back unchanged.
    pub given: Option<Box<Description>>,
    context: Arc<Context>,
    /// The device that owns each end, unless the end is host memory.
    devices: [Option<i32>; 2],
}

#[derive(Clone, Copy)]
pub enum Description {
    Runtime(hipMemcpy3DParms),
    Driver(HIP_MEMCPY3D),
}

#[derive(Clone)]
pub struct Memset {
    pub parameters: hipMemsetParams,
    device: Option<i32>,
}

// SAFETY: the pointers are addresses in the program's or a device's memory, which belong to no thread.
unsafe impl Send for Description {}
// SAFETY: as for `Send`.
unsafe impl Sync for Description {}
// SAFETY: as for `Description`.
unsafe impl Send for Memset {}
// SAFETY: as for `Description`.
unsafe impl Sync for Memset {}

fn device_of(address: u64) -> Option<i32> {
    memory::find(address).filter(|(owner, _)| !owner.kind.is_host()).map(|(owner, _)| owner.context.ordinal())
}

fn holder(end: &End) -> Option<i32> {
    match end {
        End::Memory(slices) => device_of(slices.rows.address),
        End::Array(array, _) => Some(array.context.ordinal()),
    }
}

impl Memcpy {
    /// A box, which is given in bytes, rows and slices. Without a direction, it has the one that its ends have.
    ///
    /// # Safety
    /// An end that lies in no allocation is the program's own memory, whenever the node runs.
    pub unsafe fn new(to: End, from: End, size: [u64; 3], kind: Option<hipMemcpyKind>) -> Result<Self> {
        let (context, devices) = (device::context()?, [&to, &from].map(holder));
        [&to, &from].into_iter().try_for_each(|end| texture::deferred::check(&context, end, size))?;
        let kind = kind.unwrap_or(match devices {
            [None, None] => hipMemcpyHostToHost,
            [_, None] => hipMemcpyHostToDevice,
            [None, _] => hipMemcpyDeviceToHost,
            _ => hipMemcpyDeviceToDevice,
        });
        Ok(Self { to, from, size, kind, given: None, context, devices })
    }

    /// # Safety
    /// As for [`Memcpy::new`].
    pub unsafe fn rectangle(to: Rows, from: Rows, shape: Shape, kind: Option<hipMemcpyKind>) -> Result<Self> {
        let [to, from] = [to, from].map(|rows| End::Memory(Slices { rows, height: shape.rows }));
        // SAFETY: as this function requires.
        unsafe { Self::new(to, from, [shape.width, shape.rows, 1], kind) }
    }

    /// Whether the target, and whether the source, is the program's own memory.
    pub(super) fn pageable_ends(&self) -> [bool; 2] {
        [&self.to, &self.from].map(|end| matches!(end, End::Memory(to) if memory::find(to.rows.address).is_none()))
    }

    /// Whether the direction says of just one pageable end that it is on a device.
    pub fn is_misdirected(&self) -> bool {
        match self.pageable_ends() {
            [true, false] => ![hipMemcpyDeviceToHost, hipMemcpyHostToHost, hipMemcpyDefault].contains(&self.kind),
            [false, true] => ![hipMemcpyHostToDevice, hipMemcpyHostToHost, hipMemcpyDefault].contains(&self.kind),
            _ => false,
        }
    }

    /// Such as `HtoD`: each end is in host memory, device memory or an array.
    pub(super) fn route(&self) -> String {
        let [to, from] = [&self.to, &self.from].map(|end| match end {
            End::Array(..) => 'A',
            _ if holder(end).is_some() => 'D',
            _ => 'H',
        });
        format!("{from}to{to}")
    }

    pub(super) fn lower(&self) -> Result<Vec<Work>> {
        // A device pointer that was freed since must not pass for host memory.
        if [&self.to, &self.from].map(holder) != self.devices {
            return Err(hipErrorInvalidValue.into());
        }
        // SAFETY: the maker of the node vouched for the ends.
        unsafe { texture::deferred::copy(&self.context, &self.to, &self.from, self.size) }
    }

    /// An instance's copy keeps its direction and its devices.
    pub(super) fn can_replace(&self, old: &Self) -> bool {
        let moved = |(new, old): (Option<i32>, Option<i32>)| new.zip(old).is_some_and(|(new, old)| new != old);
        self.kind == old.kind && !self.devices.into_iter().zip(old.devices).any(moved)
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

    /// Whether this fills a rectangle of another size, which AMD's runtime refuses for one node of an instance.
    pub(super) fn reshapes(&self, old: &Self) -> bool {
        self.parameters.height > 1 && self.area().1 != old.area().1
    }

    /// An instance's fill keeps its device.
    pub(super) fn can_replace(&self, old: &Self) -> bool {
        self.device.zip(old.device).is_none_or(|(new, old)| new == old)
    }
}
