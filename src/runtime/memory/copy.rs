//! Copies and fills between any addresses: it finds where each lives, and stages what the device cannot reach.

use std::collections::VecDeque;
use std::sync::Arc;

use super::transfer::{self, Area};
use super::{Allocation, Kind, Span, find};
use crate::abi::{hipErrorInvalidValue, hipErrorOutOfMemory};
use crate::runtime::graph::{Memcpy, Memset, Operation, capture};
use crate::runtime::schedule::{HostFunction, Point};
use crate::runtime::stream::Stream;
use crate::runtime::{Context, Result};
use crate::vulkan::Placement;

/// Pageable memory goes through staging memory in pieces, so that the host's copy overlaps the device's.
const PIECE_BYTES: u64 = 4 << 20;
const PIECES_IN_FLIGHT: usize = 3;

/// A rectangle of bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub width: u64,
    pub rows: u64,
}

/// Rows that start `pitch` bytes apart, from an address of any kind. The pitch is at least their width.
#[derive(Clone, Copy)]
pub struct Rows {
    pub address: u64,
    pub pitch: u64,
}

/// When a call returns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Completion {
    /// Once the host could see the result: at its end, unless it stays within device memory.
    Blocking,
    /// Once it no longer needs the program's pageable memory.
    Async,
}

/// One end of a copy, as the stream's device sees it.
pub(super) enum End {
    Reachable(Area, Arc<Allocation>),
    /// Pageable memory, or another device's host memory.
    Host(Rows),
    /// Another device's own memory.
    Remote(Area, Arc<Context>),
}

impl Shape {
    pub fn linear(size: u64) -> Self {
        Self { width: size, rows: 1 }
    }

    pub fn is_empty(self) -> bool {
        self.width == 0 || self.rows == 0
    }

    pub(super) fn bytes(self) -> u64 {
        self.width * self.rows
    }

    /// From the first byte to past the last, or `u64::MAX` if that overflows. The shape is not empty.
    pub(super) fn extent(self, pitch: u64) -> u64 {
        (self.rows - 1).saturating_mul(pitch).saturating_add(self.width)
    }

    /// One row, if the rows follow each other with no gap at every pitch.
    pub(super) fn flattened(self, pitches: &[u64]) -> Self {
        if pitches.iter().all(|&pitch| pitch == self.width) { Self::linear(self.extent(self.width)) } else { self }
    }

    /// Covers the shape with tiles of at most `most` bytes, each with its x and y.
    pub(super) fn tiles(self, most: u64) -> impl Iterator<Item = (u64, u64, Self)> {
        let width = self.width.min(most);
        let rows = most / width;
        (0..self.rows).step_by(rows as usize).flat_map(move |y| {
            let tile = move |x| (x, y, Self { width: width.min(self.width - x), rows: rows.min(self.rows - y) });
            (0..self.width).step_by(width as usize).map(tile)
        })
    }
}

impl Rows {
    pub fn linear(address: u64, size: u64) -> Self {
        Self { address, pitch: size }
    }

    pub(super) fn offset(self, x: u64, y: u64) -> Self {
        Self { address: self.address + y * self.pitch + x, ..self }
    }
}

impl End {
    pub(super) fn new(context: &Arc<Context>, rows: Rows, shape: Shape) -> Result<Self> {
        let extent = shape.extent(rows.pitch);
        let Some((allocation, offset)) = find(rows.address) else {
            // Freed device memory is no host memory either.
            let freed = context.engine.heaps.get(Placement::Device).covers(rows.address);
            let fits = rows.address.checked_add(extent).is_some_and(|end| end <= isize::MAX as u64);
            return if rows.address != 0 && fits && !freed {
                Ok(Self::Host(rows))
            } else {
                Err(hipErrorInvalidValue.into())
            };
        };
        if extent > allocation.size - offset {
            return Err(hipErrorInvalidValue.into());
        }
        let area = Area { start: allocation.start.offset(offset), pitch: rows.pitch };
        Ok(match allocation.host {
            _ if Arc::ptr_eq(&allocation.context, context) => Self::Reachable(area, allocation),
            Some(host) => Self::Host(Rows { address: host + offset, ..rows }),
            None => Self::Remote(area, allocation.context.clone()),
        })
    }

    /// The rows as the host reads and writes them at full speed, if it can.
    pub(super) fn on_host(&self) -> Option<Rows> {
        match self {
            Self::Host(rows) => Some(*rows),
            Self::Reachable(area, allocation) if !area.start.span.is_on_device() => Some(Rows {
                address: allocation.host? + (area.start.address - allocation.address()),
                pitch: area.pitch,
            }),
            _ => None,
        }
    }

    fn is_device_only(&self) -> bool {
        matches!(self, Self::Reachable(_, allocation) if matches!(allocation.kind, Kind::Device | Kind::Image))
    }
}

/// Whether a copy or a fill becomes a node. One that blocks cannot.
pub fn is_captured(stream: &Stream, completion: Completion) -> Result<bool> {
    match completion {
        Completion::Blocking => capture::forbid_blocking(stream).map(|()| false),
        Completion::Async => Ok(capture::is_capturing(stream)),
    }
}

fn complete(point: &Point, completion: Completion, device_only: bool) -> Result<()> {
    match completion {
        Completion::Blocking if device_only => point.flush(),
        Completion::Blocking => point.wait()?,
        Completion::Async => {}
    }
    Ok(())
}

/// Copies in the stream's order.
///
/// # Safety
/// Rows that lie in no allocation are the program's own memory: readable for `from`, writable for `to`.
pub unsafe fn copy(stream: &Stream, to: Rows, from: Rows, shape: Shape, completion: Completion) -> Result<()> {
    if shape.is_empty() {
        return Ok(());
    }
    if is_captured(stream, completion)? {
        // SAFETY: as this function requires, for as long as the program launches the graph.
        return capture::add(stream, Operation::Memcpy(unsafe { Memcpy::rectangle(to, from, shape, None) }?));
    }
    let (context, shape) = (&stream.context, shape.flattened(&[to.pitch, from.pitch]));
    let (to, from) = (End::new(context, to, shape)?, End::new(context, from, shape)?);
    if let (End::Reachable(target, _), End::Reachable(source, _)) = (&to, &from) {
        let point = stream.enqueue(transfer::copy(context, target, source, shape)?);
        return complete(&point, completion, to.is_device_only() && from.is_device_only());
    }
    // SAFETY: each end was checked against its allocation, or else the caller vouches for it.
    unsafe {
        match (&to, to.on_host(), &from, from.on_host()) {
            (_, Some(to), _, Some(from)) => stream.catch_up().map(|()| copy_on_host(to, from, shape)),
            (End::Reachable(to, _), _, _, Some(from)) => complete(&upload(stream, to, from, shape)?, completion, false),
            (_, Some(to), End::Reachable(from, _), _) => download(stream, to, from, shape),
            _ => copy_between_devices(stream, &to, &from, shape),
        }
    }
}

/// Sets each row to a repeated word, in the stream's order.
pub fn fill(stream: &Stream, to: Rows, word: u32, shape: Shape, completion: Completion) -> Result<()> {
    if shape.is_empty() {
        return Ok(());
    }
    if is_captured(stream, completion)? {
        return capture::add(stream, Operation::Memset(Memset::of_word(to, word, shape)?));
    }
    let repeats_across_rows = shape.width.is_multiple_of(4) || word == word.rotate_left(8);
    let shape = if repeats_across_rows { shape.flattened(&[to.pitch]) } else { shape };
    let (owner, _) = find(to.address).ok_or(hipErrorInvalidValue)?;
    let end = End::new(&owner.context, to, shape)?;
    let End::Reachable(area, _) = &end else { return Err(hipErrorInvalidValue.into()) };
    let commands = transfer::fill(&owner.context, area, word, shape)?;
    if Arc::ptr_eq(&owner.context, &stream.context) {
        return complete(&stream.enqueue(commands), completion, end.is_device_only());
    }
    stream.catch_up()?;
    Stream::null(owner.context.clone()).enqueue(commands).wait()
}

/// # Safety
/// Both hold `shape` in host memory.
pub(super) unsafe fn copy_on_host(to: Rows, from: Rows, shape: Shape) {
    for y in 0..shape.rows {
        let (to, from) = (to.offset(0, y).address as *mut u8, from.offset(0, y).address as *const u8);
        // SAFETY: as this function requires.
        unsafe { to.copy_from(from, shape.width as usize) };
    }
}

/// Staging memory for a tile, as the device and as the host see it.
pub(super) fn stage(context: &Context, tile: Shape) -> Result<(Area, Rows)> {
    let span: Arc<Span> = Arc::new(context.engine.heaps.allocate(Placement::Staging, tile.bytes())?);
    let host = Rows { address: span.host().expect("staging memory is mapped"), pitch: tile.width };
    Ok((Area { start: span.start(), pitch: tile.width }, host))
}

/// Returns once all of `from` is read, with the point at which the copy ends.
///
/// # Safety
/// `from` holds `shape` in readable host memory.
unsafe fn upload(stream: &Stream, to: &Area, from: Rows, shape: Shape) -> Result<Point> {
    // Earlier work can write the source only through a host function, or as another device's pinned memory.
    if HostFunction::any() || find(from.address).is_some() {
        stream.catch_up()?;
    }
    let mut in_flight = VecDeque::<Point>::new();
    for (x, y, tile) in shape.tiles(PIECE_BYTES) {
        if in_flight.len() == PIECES_IN_FLIGHT {
            in_flight.pop_front().map_or(Ok(()), |point| point.wait())?;
        }
        let (staged, host) = stage(&stream.context, tile)?;
        // SAFETY: the tile is part of the shape, and the staging memory was made for it.
        unsafe { copy_on_host(host, from.offset(x, y), tile) };
        in_flight.push_back(stream.enqueue(transfer::copy(&stream.context, &to.offset(x, y), &staged, tile)?));
    }
    // A program that uploads faster than the device works must not stage without bound.
    let last = in_flight.pop_back().expect("the shape is not empty");
    if stream.context.engine.heaps.get(Placement::Staging).usage().0 > 16 * PIECE_BYTES {
        last.wait()?;
    }
    Ok(last)
}

/// Returns once all of `to` is written.
///
/// # Safety
/// `to` holds `shape` in writable host memory.
unsafe fn download(stream: &Stream, to: Rows, from: &Area, shape: Shape) -> Result<()> {
    let (mut tiles, mut in_flight) = (shape.tiles(PIECE_BYTES), VecDeque::new());
    loop {
        for (x, y, tile) in tiles.by_ref().take(PIECES_IN_FLIGHT - in_flight.len()) {
            let (staged, host) = stage(&stream.context, tile)?;
            let point = stream.enqueue(transfer::copy(&stream.context, &staged, &from.offset(x, y), tile)?);
            in_flight.push_back((point, staged, host, to.offset(x, y), tile));
        }
        let Some((point, _staged, host, target, tile)) = in_flight.pop_front() else { return Ok(()) };
        point.wait()?;
        // SAFETY: the tile is part of the shape, and the staging memory was made for it.
        unsafe { copy_on_host(target, host, tile) };
    }
}

/// Goes through the host, in the order of the stream and of each other device's null stream.
///
/// # Safety
/// An end on the host holds `shape`.
unsafe fn copy_between_devices(stream: &Stream, to: &End, from: &End, shape: Shape) -> Result<()> {
    let mut between = Vec::<u8>::new();
    between.try_reserve_exact(shape.bytes() as usize).map_err(|_| hipErrorOutOfMemory)?;
    let host = Rows { address: between.as_mut_ptr() as u64, pitch: shape.width };
    stream.catch_up()?;
    // SAFETY: `between` has room for the shape and is written before it is read.
    unsafe {
        match from {
            End::Host(from) => copy_on_host(host, *from, shape),
            End::Reachable(from, _) => download(stream, host, from, shape)?,
            End::Remote(from, owner) => download(&Stream::null(owner.clone()), host, from, shape)?,
        }
        match to {
            End::Host(to) => copy_on_host(*to, host, shape),
            End::Reachable(to, _) => upload(stream, to, host, shape)?.wait()?,
            End::Remote(to, owner) => upload(&Stream::null(owner.clone()), to, host, shape)?.wait()?,
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tiles_cover_a_shape_once() {
        let tiles = |width, rows, most| {
            Shape { width, rows }.tiles(most).map(|(x, y, tile)| [x, y, tile.width, tile.rows]).collect::<Vec<_>>()
        };
        assert_eq!(tiles(3, 5, 7), [[0, 0, 3, 2], [0, 2, 3, 2], [0, 4, 3, 1]]);
        assert_eq!(tiles(5, 2, 3), [[0, 0, 3, 1], [3, 0, 2, 1], [0, 1, 3, 1], [3, 1, 2, 1]]);
    }
}
