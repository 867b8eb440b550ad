//! Copies and fills, of which the asynchronous ones wait for signals and complete one.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::lane::Lane;
use super::signal::{Dependencies, Signal};
use super::status::INVALID_ARGUMENT;
use super::watcher::Watcher;
use crate::runtime::memory::{self, Completion, Rows, Shape};
use crate::runtime::stream::Stream;
use crate::runtime::texture::{self, End};
use crate::runtime::{Context, Error, Result, device};
use crate::util::lock::Mutex;
use crate::util::lock::rank::Packets;
use crate::util::log;

static COPIES: Watcher = Watcher::new();
/// Two for each context, so that copies to the host overlap the others. Only the watcher's thread takes the lock.
static LANES: Mutex<Vec<(bool, Lane)>, Packets> = Mutex::new(Vec::new());
static TIMED: AtomicBool = AtomicBool::new(false);

pub fn time_copies(timed: bool) {
    TIMED.store(timed, Ordering::Relaxed);
}

/// The device that has one of the addresses in its own memory, or else knows one of them, or else the first.
fn context_for(addresses: &[u64]) -> Result<Arc<Context>> {
    let known = addresses.iter().filter_map(|&address| memory::find(address));
    let owner = known.min_by_key(|(allocation, _)| !allocation.kind.is_device());
    owner.map_or_else(|| device::get(0)?.context(), |(allocation, _)| Ok(allocation.context.clone()))
}

/// Runs work that waits for none of the program's, to its end.
pub(super) fn run(context: &Arc<Context>, work: impl FnOnce(&Stream) -> Result<()>) -> Result<()> {
    let stream = Stream::internal(context.clone());
    work(&stream).and_then(|()| stream.synchronize())
}

/// # Safety
/// As for [`memory::copy`].
pub unsafe fn copy(to: u64, from: u64, size: u64) -> Result<()> {
    let (context, [to, from]) = (context_for(&[to, from])?, [to, from].map(|address| Rows::linear(address, size)));
    // SAFETY: as this function requires.
    run(&context, |stream| unsafe { memory::copy(stream, to, from, Shape::linear(size), Completion::Async) })
}

pub fn fill(to: u64, word: u32, size: u64) -> Result<()> {
    let fill =
        |stream: &Stream| memory::fill(stream, Rows::linear(to, size), word, Shape::linear(size), Completion::Async);
    run(&context_for(&[to])?, fill)
}

/// Copies a box of bytes once each dependency has been zero, and then completes a signal.
///
/// # Safety
/// As for [`memory::copy`], until the signal is completed.
pub unsafe fn copy_after(
    [to, from]: [texture::Slices; 2],
    size: [u64; 3],
    dependencies: Vec<Arc<Signal>>,
    completion: Arc<Signal>,
) -> Result<()> {
    let context = context_for(&[to.rows.address, from.rows.address])?;
    let to_host = memory::find(to.rows.address).is_none_or(|(allocation, _)| !allocation.kind.is_device());
    let (to, from, timed) = (End::Memory(to), End::Memory(from), TIMED.load(Ordering::Relaxed));
    if !size.contains(&0) {
        to.check(size).and(from.check(size)).map_err(|_| INVALID_ARGUMENT)?;
    }
    let mut awaited = Dependencies::new(dependencies.len(), false);
    let job = move |signals: &[Arc<Signal>]| {
        let met = awaited.are_met(signals);
        if met == Ok(false) {
            return false;
        }
        with_lane(&context, to_host, |lane| {
            let start = timed.then(|| lane.start());
            // SAFETY: as this function requires.
            let outcome = met.and_then(|_| unsafe { texture::copy(&lane.stream, &to, &from, size, Completion::Async) });
            lane.end(outcome, Some(completion.clone()), start);
        });
        true
    };
    COPIES.add(dependencies, Box::new(job));
    Ok(())
}

fn with_lane(context: &Arc<Context>, to_host: bool, work: impl FnOnce(&Lane)) {
    let mut lanes = LANES.lock();
    let found = lanes.iter().position(|(kind, lane)| *kind == to_host && Arc::ptr_eq(&lane.stream.context, context));
    let index = found.unwrap_or_else(|| {
        let tell = |error: &Error| {
            let cause = error.cause().unwrap_or("its memory was freed, or work before it failed");
            log::notice(&format!("an HSA copy failed, and its signal is negative: {cause}"));
        };
        // A device that was lost has a new context, and the old one must go.
        lanes.retain(|(kind, lane)| *kind != to_host || lane.stream.context.ordinal() != context.ordinal());
        lanes.push((to_host, Lane::new(context, Box::new(tell))));
        lanes.len() - 1
    });
    work(&lanes[index].1);
}
