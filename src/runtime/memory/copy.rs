//! Copies and fills between any addresses: it finds where each lives, and stages what the device cannot reach.

use std::collections::VecDeque;
use std::sync::{Arc, LazyLock};
use std::thread;

use super::end::End;
use super::transfer::{self, Area};
use super::{Span, across};
use crate::abi::{hipMemAccessFlagsProtRead, hipMemAccessFlagsProtReadWrite};
use crate::runtime::graph::{Memcpy, Memset, Operation, capture};
use crate::runtime::schedule::{HostFunction, Point};
use crate::runtime::stream::Stream;
use crate::runtime::{Context, Result};
use crate::util::lock::Mutex;
use crate::vulkan::Placement;

/// Pageable memory goes through staging memory in pieces, so that the host's copy overlaps the device's.
const PIECE_BYTES: u64 = 4 << 20;
const PIECES_IN_FLIGHT: usize = 3;
/// One core copies more slowly than the bus, so a large copy is shared among up to this many threads.
const MOST_THREADS: u64 = 4;
const THREAD_BYTES: u64 = 2 * PIECE_BYTES;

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

/// Whether a copy or a fill becomes a node. One that blocks cannot.
pub fn is_captured(stream: &Stream, completion: Completion) -> Result<bool> {
    match completion {
        Completion::Blocking => capture::forbid_blocking(stream).map(|()| false),
        Completion::Async => Ok(capture::is_capturing(stream)),
    }
}

pub(super) fn complete(point: &Point, completion: Completion, unobserved: bool) -> Result<()> {
    match completion {
        Completion::Blocking if unobserved => point.flush(),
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
    let to = End::new(context, to, shape, hipMemAccessFlagsProtReadWrite)?;
    let from = End::new(context, from, shape, hipMemAccessFlagsProtRead)?;
    // SAFETY: as this function requires.
    unsafe { copy_ends(stream, &to, &from, shape, completion) }
}

/// # Safety
/// As for [`copy`].
pub(super) unsafe fn copy_ends(
    stream: &Stream,
    to: &End,
    from: &End,
    shape: Shape,
    completion: Completion,
) -> Result<()> {
    let context = &stream.context;
    // SAFETY: each end was checked against its allocation, or else the caller vouches for it.
    unsafe {
        if to.elsewhere(context).or(from.elsewhere(context)).is_some() {
            return across::copy(stream, to, from, shape, completion);
        }
        match (to.on_device(context), to.on_host(), from.on_device(context), from.on_host()) {
            (Some(target), _, Some(source), _) => {
                let point = stream.enqueue(transfer::copy(context, &target, &source, shape)?);
                complete(&point, completion, to.is_unobserved() && from.is_unobserved())
            }
            (_, Some(to), _, Some(from)) => stream.catch_up().map(|()| copy_on_host(to, from, shape)),
            (Some(to), _, _, Some(from)) => {
                // Earlier work can write the source only through a host function.
                if HostFunction::any() {
                    stream.catch_up()?;
                }
                let ends = in_parts(shape, |x, y, part| upload(stream, &to.offset(x, y), from.offset(x, y), part))?;
                ends.iter().try_for_each(|end| complete(end, completion, false))
            }
            (_, Some(to), Some(from), _) => {
                in_parts(shape, |x, y, part| download(stream, to.offset(x, y), &from.offset(x, y), part)).map(drop)
            }
            _ => unreachable!("an end that is neither elsewhere nor on the device is pageable"),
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
    let to = End::new(&stream.context, to, shape, hipMemAccessFlagsProtReadWrite)?;
    let run = |stream: &Stream| {
        let area = to.on_device(&stream.context).ok_or_else(|| super::not_allocated(to.rows.address))?;
        complete(&stream.enqueue(transfer::fill(&stream.context, &area, word, shape)?), completion, to.is_unobserved())
    };
    to.elsewhere(&stream.context).map_or_else(|| run(stream), |owner| across::on_owner(stream, owner, run))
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

/// Covers a shape with parts, each given with its x and y, and works on them side by side.
fn in_parts<T: Send>(shape: Shape, work: impl Fn(u64, u64, Shape) -> Result<T> + Sync) -> Result<Vec<T>> {
    static CORES: LazyLock<u64> =
        LazyLock::new(|| thread::available_parallelism().map_or(1, |cores| cores.get() as u64));
    if shape.bytes() < 2 * THREAD_BYTES {
        return Ok(vec![work(0, 0, shape)?]);
    }
    let threads = (shape.bytes() / THREAD_BYTES).min(MOST_THREADS).min(*CORES);
    let parts = Mutex::<_>::new(shape.tiles(shape.bytes().div_ceil(threads).next_multiple_of(PIECE_BYTES)));
    let next = || parts.lock().next();
    let results = Mutex::<_>::new(Vec::new());
    let take_parts = || {
        while let Some((x, y, part)) = next() {
            let result = work(x, y, part);
            results.lock().push(result);
        }
    };
    thread::scope(|scope| {
        // A thread that cannot start leaves its part to the others.
        (1..threads).for_each(|_| _ = thread::Builder::new().name("hipvk".into()).spawn_scoped(scope, take_parts));
        take_parts();
    });
    results.into_inner().into_iter().collect()
}

/// Returns once all of `from` is read, with the point at which the copy ends.
///
/// # Safety
/// `from` holds `shape` in readable host memory.
unsafe fn upload(stream: &Stream, to: &Area, from: Rows, shape: Shape) -> Result<Point> {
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
