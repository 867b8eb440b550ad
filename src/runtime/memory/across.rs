//! Keeps a stream's order for work that other devices do for it. Nothing here waits for that work.

use std::sync::Arc;

use super::copy::{complete, copy_ends};
use super::end::End;
use super::{Completion, Shape, deferred};
use crate::runtime::graph::capture;
use crate::runtime::schedule::{Command, HostFunction, Point, Work};
use crate::runtime::stream::Stream;
use crate::runtime::{Context, Result};
use crate::vulkan::Placement;

/// A program that copies faster than its devices work must not stage without bound.
const MOST_STAGED_BYTES: u64 = 256 << 20;

fn null_stream(context: &Arc<Context>) -> Result<Stream> {
    context.engine.check()?;
    let stream = Stream::null(context.clone());
    capture::forbid_blocking(&stream).map(|()| stream)
}

/// Does work on another device's null stream, as AMD's runtime does, and in the order of `stream` too.
pub fn on_owner(stream: &Stream, owner: &Arc<Context>, work: impl FnOnce(&Stream) -> Result<()>) -> Result<()> {
    let own = null_stream(owner)?;
    own.wait_for(stream.enqueue([]));
    work(&own)?;
    rejoin(stream, owner, own.enqueue([]));
    Ok(())
}

/// Makes the stream wait for a point on another device. If that one has failed by then, so does the stream's, because
/// its data is missing.
fn rejoin(stream: &Stream, other: &Arc<Context>, point: Point) {
    let (engine, other) = (stream.context.engine.clone(), other.engine.clone());
    let inherit = move |_| other.check().unwrap_or_else(|error| engine.fail(error));
    if point.is_reached() {
        return inherit(Ok(()));
    }
    stream.enqueue([Command::Wait(point), Command::Host(HostFunction::new(inherit))]);
}

/// Enqueues each step after the one before it, on the stream or beside it on another device.
fn enqueue(stream: &Stream, work: Vec<Work>) -> Point {
    let mut sides = Vec::<Stream>::new();
    for step in work {
        match step {
            Work::Host(function) => stream.call(move |status| status.map_or((), |()| function())),
            Work::Device(context, command) if Arc::ptr_eq(&context, &stream.context) => _ = stream.enqueue([command]),
            Work::Device(context, command) => {
                let known = sides.iter().position(|side| Arc::ptr_eq(&side.context, &context));
                sides.extend(known.is_none().then(|| Stream::apart(context.clone())));
                let side = &sides[known.unwrap_or(sides.len() - 1)];
                side.wait_for(stream.enqueue([]));
                rejoin(stream, &context, side.enqueue([command]));
            }
        }
    }
    stream.enqueue([])
}

/// A copy in which another device than the stream's takes part.
///
/// # Safety
/// As for [`super::copy`].
pub(super) unsafe fn copy(stream: &Stream, to: &End, from: &End, shape: Shape, completion: Completion) -> Result<()> {
    let others: Vec<_> = [to, from].into_iter().filter_map(|end| end.elsewhere(&stream.context)).collect();
    if let Some(owner) = others.iter().find(|owner| to.elsewhere(owner).or(from.elsewhere(owner)).is_none()) {
        // SAFETY: as this function requires.
        return on_owner(stream, owner, |own| unsafe { copy_ends(own, to, from, shape, completion) });
    }
    others.iter().try_for_each(|other| other.engine.check())?;
    // A blocking copy between devices is in the order of all their null streams.
    let nulls = others.iter().filter(|_| completion == Completion::Blocking).map(|other| null_stream(other));
    let nulls = nulls.collect::<Result<Vec<_>>>()?;
    // SAFETY: neither end is pageable, or the other's owner would have been found above.
    let work = unsafe { deferred::copy_ends(&stream.context, to, from, shape) }?;
    nulls.iter().for_each(|null| rejoin(stream, &null.context, null.enqueue([])));
    let end = enqueue(stream, work);
    nulls.iter().for_each(|null| null.wait_for(end.clone()));
    let staged = |context: &Arc<Context>| context.engine.heaps.get(Placement::Staging).usage().0;
    if others.into_iter().chain([&stream.context]).any(|context| staged(context) > MOST_STAGED_BYTES) {
        return end.wait();
    }
    complete(&end, completion, to.is_unobserved() && from.is_unobserved())
}
