//! Events: a point in a stream, and the time at which it was reached.

use std::sync::Arc;

use parking_lot::Mutex;

use super::handles::Handles;
use super::memory::pool;
use super::schedule::{Command, Point, Timestamp};
use super::stream::Stream;
use super::{Context, Result, device, process};
use crate::abi::{hipErrorContextIsDestroyed, hipErrorInvalidHandle, hipErrorNotReady};
use crate::vulkan::Ability;

static EVENTS: Handles<Arc<Event>> = Handles::new();

pub struct Event {
    context: Arc<Context>,
    timed: bool,
    /// The latest record. Whoever waits for an earlier one has a copy of its point.
    record: Mutex<Option<(Point, Option<Arc<Timestamp>>)>>,
}

/// Makes an event on the thread's device, and returns its handle.
pub fn create(timed: bool) -> Result<u64> {
    Ok(EVENTS.insert(Arc::new(Event { context: device::context()?, timed, record: Mutex::new(None) })))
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
        let point = stream.enqueue([Command::Marker(time.clone())]);
        *self.record.lock() = Some((point, time));
        Ok(())
    }

    pub(super) fn context(&self) -> &Arc<Context> {
        &self.context
    }

    pub(super) fn point(&self) -> Option<Point> {
        self.record.lock().as_ref().map(|(point, _)| point.clone())
    }

    /// Makes the stream's later commands wait for the event's latest record.
    pub fn hold(&self, stream: &Stream) {
        if let Some(point) = self.point() {
            pool::follow(stream, &point);
            stream.wait_for(point);
        }
    }

    /// An event that was never recorded counts as reached.
    pub fn is_reached(&self) -> Result<bool> {
        self.point().map_or(Ok(true), |point| point.query())
    }

    pub fn synchronize(&self) -> Result<()> {
        self.point().map_or(Ok(()), |point| point.wait())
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
        let adapter = self.context.adapter();
        let on_device = adapter.has(Ability::Timestamps);
        let (bits, tick) = if on_device { (adapter.timestamp_bits, adapter.tick_nanoseconds) } else { (64, 1.0) };
        Ok((ticks_between(*start, *stop, bits) as f64 * tick / 1e6) as f32)
    }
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
