//! Copies and fills of boxes, in arrays and in pitched memory.

use std::sync::Arc;

use super::array::Array;
use super::require;
use crate::abi::hipErrorInvalidValue;
use crate::runtime::graph::{Memcpy, Operation, capture};
use crate::runtime::memory::{self, Allocation, Completion, Kind, Place, Rows, Shape};
use crate::runtime::schedule::Command;
use crate::runtime::stream::Stream;
use crate::runtime::{Context, Result};
use crate::vulkan::Region;

/// A box that an image cannot reach goes through device memory, in pieces of this size or of one slice.
const PIECE_BYTES: u64 = 64 << 20;

/// Slices that start `height` rows apart.
#[derive(Clone, Copy)]
pub struct Slices {
    pub rows: Rows,
    pub height: u64,
}

#[derive(Clone)]
pub enum End {
    Memory(Slices),
    /// With the box's first byte, row, and slice or layer.
    Array(Arc<Array>, [u64; 3]),
}

/// Device memory that copies can name. The commands that use it keep it after it is dropped.
pub(super) struct Scratch(Arc<Allocation>);

impl Scratch {
    pub(super) fn new(context: &Arc<Context>, [width, height, depth]: [u64; 3]) -> Result<(Self, Slices)> {
        let allocation = memory::allocate(context, Kind::Device, 0, width * height * depth)?;
        let slices = Slices { rows: Rows { address: allocation.address(), pitch: width }, height };
        Ok((Self(allocation), slices))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        memory::forget(&self.0);
    }
}

impl Slices {
    /// The slices from a byte, a row and a slice on.
    pub fn offset(self, [x, y, z]: [u64; 3]) -> Result<Self> {
        let address = || {
            let row = z.checked_mul(self.height)?.checked_add(y)?;
            row.checked_mul(self.rows.pitch)?.checked_add(x)?.checked_add(self.rows.address)
        };
        Ok(Self { rows: Rows { address: address().ok_or(hipErrorInvalidValue)?, ..self.rows }, ..self })
    }

    /// The same for the position of a box that a program gives. Past its allocation, it would name other memory.
    pub fn position(self, origin: [u64; 3], size: [u64; 3]) -> Result<Self> {
        let moved = self.offset(origin)?;
        let reach = (moved.rows.address - self.rows.address).saturating_add(1);
        let is_inside = || memory::find(self.rows.address).is_none_or(|(owner, offset)| owner.holds(offset, reach));
        require(reach == 1 || size.contains(&0) || is_inside()).map(|()| moved)
    }

    /// Refuses a box whose rows or slices overlap, or that leaves its allocation, before any of it is touched.
    fn check(self, [width, height, depth]: [u64; 3]) -> Result<()> {
        require(self.rows.address != 0 && width <= self.rows.pitch && (depth == 1 || height <= self.height))?;
        let bytes = self.offset([width, height - 1, depth - 1])?.rows.address - self.rows.address;
        require(memory::find(self.rows.address).is_none_or(|(allocation, offset)| allocation.holds(offset, bytes)))
    }
}

impl End {
    pub(in crate::runtime) fn check(&self, size: [u64; 3]) -> Result<()> {
        match self {
            Self::Memory(slices) => slices.check(size),
            Self::Array(array, origin) => {
                let (mut room, texel) = (array.size(), array.element.bytes());
                room[0] *= texel;
                require((0..3).all(|axis| origin[axis].saturating_add(size[axis]) <= room[axis]))?;
                require(origin[0].is_multiple_of(texel) && size[0].is_multiple_of(texel))
            }
        }
    }

    fn skip(&self, slices: u64) -> Result<Self> {
        Ok(match self {
            Self::Memory(memory) => Self::Memory(memory.offset([0, 0, slices])?),
            Self::Array(array, [x, y, z]) => Self::Array(array.clone(), [*x, *y, z + slices]),
        })
    }
}

/// Calls `each` with the first slice and the shape of each rectangle: one, if no end has a gap between its slices.
pub(super) fn rectangles(
    ends: &[Slices],
    size: [u64; 3],
    mut each: impl FnMut(u64, Shape) -> Result<()>,
) -> Result<()> {
    let [width, rows, depth] = size;
    if ends.iter().all(|end| end.height == rows) {
        return each(0, Shape { width, rows: rows * depth });
    }
    (0..depth).try_for_each(|z| each(z, Shape { width, rows }))
}

/// Sets each byte of a box, which is given in bytes, rows and slices.
pub fn fill(stream: &Stream, to: Slices, byte: u8, size: [u64; 3], completion: Completion) -> Result<()> {
    if size.contains(&0) {
        return Ok(());
    }
    to.check(size)?;
    let word = u32::from_le_bytes([byte; 4]);
    rectangles(&[to], size, |z, shape| memory::fill(stream, to.offset([0, 0, z])?.rows, word, shape, completion))
}

/// Copies a box, which is given in bytes, rows and slices, in the stream's order.
///
/// # Safety
/// As for [`memory::copy`].
pub unsafe fn copy(stream: &Stream, to: &End, from: &End, size: [u64; 3], completion: Completion) -> Result<()> {
    if size.contains(&0) {
        return Ok(());
    }
    to.check(size).and(from.check(size))?;
    if memory::is_captured(stream, completion)? {
        // SAFETY: as this function requires, for as long as the program launches the graph.
        return capture::add(stream, Operation::Memcpy(unsafe { Memcpy::new(to.clone(), from.clone(), size, None) }?));
    }
    let (array, other, to_image) = match (to, from) {
        (&End::Memory(to), &End::Memory(from)) => {
            return rectangles(&[to, from], size, |z, shape| {
                let (to, from) = (to.offset([0, 0, z])?.rows, from.offset([0, 0, z])?.rows);
                // SAFETY: as this function requires.
                unsafe { memory::copy(stream, to, from, shape, completion) }
            });
        }
        (End::Array(array, origin), other) => ((array, *origin), other, true),
        (other, End::Array(array, origin)) => ((array, *origin), other, false),
    };
    let (array, origin) = array;
    if !Arc::ptr_eq(&array.context, &stream.context) && matches!(other, End::Memory(_)) {
        // SAFETY: as this function requires.
        return memory::on_owner(stream, &array.context, |own| unsafe { copy(own, to, from, size, completion) });
    }
    if let Some(command) = image_command(array, origin, other, size, to_image) {
        let point = stream.enqueue([command]);
        return if completion == Completion::Blocking { point.wait() } else { Ok(()) };
    }
    // Two boxes of one array can overlap, so that copy reads all before it writes.
    let step = if matches!(other, End::Array(..)) { size[2] } else { (PIECE_BYTES / (size[0] * size[1])).max(1) };
    for z in (0..size[2]).step_by(step as usize) {
        let piece = [size[0], size[1], step.min(size[2] - z)];
        let (_scratch, between) = Scratch::new(&stream.context, piece)?;
        let between = End::Memory(between);
        // SAFETY: as this function requires.
        unsafe {
            copy(stream, &between, &from.skip(z)?, piece, Completion::Async)?;
            copy(stream, &to.skip(z)?, &between, piece, completion)?;
        }
    }
    Ok(())
}

/// The one command that copies between an array and the other end, if Vulkan can reach that.
pub(super) fn image_command(
    array: &Array,
    origin: [u64; 3],
    other: &End,
    size: [u64; 3],
    to_image: bool,
) -> Option<Command> {
    let ((memory, strides), texel) = (reachable(array, other, size)?, array.element.bytes());
    let texels = |[x, y, z]: [u64; 3]| [(x / texel) as u32, y as u32, z as u32];
    let region = Region { level: array.levels[0], origin: texels(origin), size: texels(size), strides };
    Some(Command::CopyImage { image: array.image.clone(), region, memory, to_image })
}

/// The place and the strides of memory that Vulkan can copy to and from an array's image.
fn reachable(array: &Array, end: &End, size: [u64; 3]) -> Option<(Place, [u32; 2])> {
    let End::Memory(Slices { rows, height }) = *end else { return None };
    let (allocation, offset) = memory::find(rows.address)?;
    let (place, texel) = (allocation.start.offset(offset), array.element.bytes());
    let height = if size[2] == 1 { size[1] } else { height };
    let aligned = [place.address - place.span.buffer().address(), rows.pitch].iter().all(|n| n.is_multiple_of(texel));
    let small = rows.pitch.max(height) <= i32::MAX as u64;
    let bytes = ((size[2] - 1) * height + size[1] - 1) * rows.pitch + size[0];
    (aligned && small && place.has(bytes) && Arc::ptr_eq(&allocation.context, &array.context))
        .then(|| (place, [(rows.pitch / texel) as u32, height as u32]))
}
