//! Plans copies of boxes that run later and more than once.

use std::sync::Arc;

use super::copy::{Scratch, image_command, rectangles};
use super::{End, Slices};
use crate::runtime::memory::deferred;
use crate::runtime::schedule::Work;
use crate::runtime::{Context, Result};

/// Fails unless the end holds the box, or could be the program's own memory.
pub fn check(context: &Arc<Context>, end: &End, size: [u64; 3]) -> Result<()> {
    if size.contains(&0) {
        return Ok(());
    }
    end.check(size)?;
    let End::Memory(slices) = *end else { return Ok(()) };
    rectangles(&[slices], size, |z, shape| deferred::check(context, slices.offset([0, 0, z])?.rows, shape))
}

/// # Safety
/// Both ends were checked. They are as for [`super::copy`], whenever the work runs.
pub unsafe fn copy(context: &Arc<Context>, to: &End, from: &End, size: [u64; 3]) -> Result<Vec<Work>> {
    let (array, origin, other, to_image) = match (to, from) {
        _ if size.contains(&0) => return Ok(Vec::new()),
        // SAFETY: as this function requires.
        (&End::Memory(to), &End::Memory(from)) => return unsafe { copy_memory(context, to, from, size) },
        (End::Array(array, origin), other) => (array, *origin, other, true),
        (other, End::Array(array, origin)) => (array, *origin, other, false),
    };
    if let Some(command) = image_command(array, origin, other, size, to_image) {
        return Ok(Work::on(&array.context, [command]).collect());
    }
    let (_scratch, between) = Scratch::new(&array.context, size)?;
    let between = End::Memory(between);
    // SAFETY: as this function requires, and the work keeps the memory in between.
    unsafe { Ok([copy(context, &between, from, size)?, copy(context, to, &between, size)?].concat()) }
}

/// # Safety
/// As for [`copy`].
unsafe fn copy_memory(context: &Arc<Context>, to: Slices, from: Slices, size: [u64; 3]) -> Result<Vec<Work>> {
    let mut work = Vec::new();
    rectangles(&[to, from], size, |z, shape| {
        let (to, from) = (to.offset([0, 0, z])?.rows, from.offset([0, 0, z])?.rows);
        // SAFETY: as this function requires.
        unsafe { deferred::copy(context, to, from, shape) }.map(|more| work.extend(more))
    })?;
    Ok(work)
}
