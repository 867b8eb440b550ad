//! Events: a point in a stream, and the time at which it was reached.

use std::sync::Arc;

use super::handles::Handles;
use super::memory::pool;
use super::schedule::{Command, Point, Timestamp};
use super::sharing::event::SharedEvent;
use super::stream::Stream;
use super::{Context, Result, device, process};
use crate::abi::{hipErrorContextIsDestroyed, hipErrorInvalidHandle, hipErrorNotReady};
use crate::util::lock::{Mutex, rank};
use crate::vulkan::Ability;

static EVENTS: Handles<Arc<Event>> = Handles::new();

type Record = (Point, Option<Arc<Timestamp>>);

pub struct Event {
    context: Arc<Context>,
    timed: bool,
    /// The latest record. Whoever waits for an earlier one has a copy of its point.
    record: Mutex<Option<Record>, rank::Holder>,
    /// For an interprocess event: its latest record in any process, which counts in place of the one above.
    pub shared: Option<SharedEvent>,
}

/// Makes an event on the thread's device, and returns its handle.
pub fn create(timed: bool) -> Result<u64> {
    Ok(EVENTS.insert(Arc::new(Event { context: device::context()?, timed, record: Mutex::new(None), shared: None })))
}

/// The same for an interprocess event.
pub fn create_shared(make: impl FnOnce() -> Result<SharedEvent>) -> Result<u64> {
    let (context, shared) = (device::context()?, Some(make()?));
    Ok(EVENTS.insert(Arc::new(Event { context, timed: false, record: Mutex::new(None), shared })))
}

pub fn destroy(handle: u64) -> Result<()> {
    process::check()?;
    Ok(EVENTS.remove(handle).map(drop).ok_or(hipErrorContextIsDestroyed)?)
}

pub(super) fn destroy_all(context: &Arc<Context>) {
    EVENTS.remove_where(|event| Arc::ptr_eq(&event.context, context));
}

impl Event {
    pub fn find(handle: u64) -> Result<Arc<Self>> {
        process::check()?;
        let event = EVENTS.get(handle).ok_or(hipErrorInvalidHandle)?;
        event.context.engine.check()?;
        Ok(event)
    }

    pub fn record(&self, stream: &Stream) -> Result<()> {
        if !Arc::ptr_eq(&self.context, &stream.context) {
            return Err(hipErrorInvalidHandle.into());
        }
        let time = self.timed.then(Arc::default);
        let command = self.shared.as_ref().map_or_else(|| Ok(Command::Marker(time.clone())), SharedEvent::record)?;
        let point = stream.enqueue([command]);
        *self.record.lock() = Some((point, time));
        Ok(())
    }

    pub(super) fn context(&self) -> &Arc<Context> {
        &self.context
    }

    pub(super) fn point(&self) -> Option<Point> {
        self.record.lock().as_ref().map(|(point, _)| point.clone())
    }

    /// The command that waits for the latest record.
    pub(super) fn wait(&self) -> Option<Command> {
        self.shared.as_ref().map_or_else(|| self.point().map(Command::Wait), SharedEvent::wait)
    }

    /// Makes the stream's later commands wait for the event's latest record.
    pub fn hold(&self, stream: &Stream) {
        if let Some(shared) = &self.shared {
            shared.wait().into_iter().for_each(|command| stream.wait_with(command));
        } else if let Some(point) = self.point() {
            pool::follow(stream, &point);
            stream.wait_for(point);
        }
    }

    /// An event that was never recorded counts as reached.
    pub fn is_reached(&self) -> Result<bool> {
        self.shared
            .as_ref()
            .map_or_else(|| self.point().map_or(Ok(true), |point| point.query()), SharedEvent::is_reached)
    }

    pub fn synchronize(&self) -> Result<()> {
        self.shared.as_ref().map_or_else(|| self.point().map_or(Ok(()), |point| point.wait()), SharedEvent::synchronize)
    }

    pub fn milliseconds_until(&self, later: &Self) -> Result<f32> {
        let records = [self, later].map(|event| event.record.lock().clone());
        let [Some((from, Some(start))), Some((to, Some(stop)))] = records else {
            return Err(hipErrorInvalidHandle.into());
        };
        if !Arc::ptr_eq(&self.context, &later.context) {
            return Err(hipErrorInvalidHandle.into());
        }
        let (true, true, Some(start), Some(stop)) = (from.query()?, to.query()?, start.get(), stop.get()) else {
            return Err(hipErrorNotReady.into());
        };
        Ok((nanoseconds_between(&self.context, *start, *stop) / 1e6) as f32)
    }
}

/// The time from one of a device's [`Timestamp`]s to another.
pub(super) fn nanoseconds_between(context: &Context, start: u64, stop: u64) -> f64 {
    let adapter = context.adapter();
    let on_device = adapter.has(Ability::Timestamps);
    let (bits, tick) = if on_device { (adapter.timestamp_bits, adapter.tick_nanoseconds) } else { (64, 1.0) };
    ticks_between(start, stop, bits) as f64 * tick
}

/// The signed distance on a counter that wraps at `bits` bits.
fn ticks_between(start: u64, stop: u64, bits: u32) -> i64 {
    (stop.wrapping_sub(start) << (64 - bits)) as i64 >> (64 - bits)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_survive_a_wrap_and_can_be_negative() {
        assert_eq!(ticks_between((1 << 36) - 2, 3, 36), 5);
        assert_eq!(ticks_between(10, 3, 36), -7);
        assert_eq!(ticks_between(3, 1 << 40, 64), (1 << 40) - 3);
    }
}
