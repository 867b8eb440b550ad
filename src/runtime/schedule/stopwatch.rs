//! Times each command of a batch on the device, for `hipvk run --trace`.

use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Command, Dispatch, Engine, Role, Sequence};
use crate::runtime::device;
use crate::runtime::memory::Span;
use crate::util::lock::Mutex;
use crate::util::log;
use crate::util::timeline::{self, Event, Work};
use crate::vulkan::{Ability, Placement, Recording};

const STAMP_BYTES: u64 = 8;

/// For each device, what turns its nanoseconds into the host's.
static OFFSETS: Mutex<FxHashMap<i32, i128>> = Mutex::new(FxHashMap::with_hasher(FxBuildHasher));

pub struct Stopwatch {
    /// The time before each command, and after the last.
    stamps: Span,
    marked: u64,
    failed: bool,
    stream: (u64, Role),
    /// The host's time before the batch was submitted.
    began: u64,
}

impl Stopwatch {
    /// Gives `None` unless there is a trace.
    pub fn new(sequence: &Sequence, commands: usize) -> Option<Box<Self>> {
        if !timeline::is_on() {
            return None;
        }
        let engine = &sequence.engine;
        if !engine.device.adapter.has(Ability::Timestamps) {
            log::notice("the trace has no kernels and copies, because this Vulkan device has no timestamps");
            return None;
        }
        let stamps = engine.heaps.allocate(Placement::Staging, STAMP_BYTES * (commands as u64 + 1)).ok()?;
        Some(Box::new(Self { stamps, marked: 0, failed: false, stream: (sequence.id, sequence.role), began: 0 }))
    }

    /// Call this before each command, and after the last.
    pub fn mark(&mut self, recording: &mut Recording) {
        let place = (self.stamps.buffer(), self.stamps.address() + STAMP_BYTES * self.marked);
        // SAFETY: the device has timestamps, and the span has an aligned slot for each mark.
        self.failed |= unsafe { recording.store_time(place) }.is_err();
        (self.marked, self.began) = (self.marked + 1, timeline::now());
    }

    /// Adds the commands of an ended batch to the timeline.
    pub fn report(&self, engine: &Engine, commands: &[Command]) {
        // A lost device has written no stamps.
        if self.failed || engine.check().is_err() {
            return;
        }
        let (adapter, device) = (&engine.device.adapter, device::ordinal_of(&engine.settings));
        let mask = u64::MAX >> (64 - adapter.timestamp_bits);
        let nanoseconds = |ticks: u64| ((ticks & mask) as f64 * adapter.tick_nanoseconds) as u64;
        let stamp = |index: usize| self.stamps.read::<u64>(STAMP_BYTES * index as u64);
        let since_first = |index| nanoseconds(stamp(index).wrapping_sub(stamp(0)));
        let window = [self.began, timeline::now().saturating_sub(since_first(commands.len()))];
        let start = on_host(OFFSETS.lock().entry(device).or_insert(i128::MIN), nanoseconds(stamp(0)), window);
        let stream_kind = match self.stream.1 {
            Role::Null => "null stream",
            Role::Internal => "runtime",
            _ => "stream",
        };
        for (index, command) in commands.iter().enumerate() {
            let Some((is_kernel, name, detail)) = describe(command) else { continue };
            let (from, to) = (since_first(index), since_first(index + 1));
            let (device, stream, nanoseconds) = (device as u32, self.stream.0, to.saturating_sub(from));
            let work = Work { device, stream, stream_kind, is_kernel, name: &name, detail: &detail, nanoseconds };
            timeline::record(start + from, Event::Work(work));
        }
    }
}

/// The host's time for a device's, which is known to lie in a window. The offset moves only as far as windows force it
/// to, so it settles, and follows a clock that drifts or wraps.
fn on_host(offset: &mut i128, time: u64, [earliest, latest]: [u64; 2]) -> u64 {
    let host = offset.saturating_add(time.into()).min(latest.into()).max(earliest.into());
    *offset = host - i128::from(time);
    host as u64
}

/// Whether a command is a kernel, its name and its size, if it does work on the device.
fn describe(command: &Command) -> Option<(bool, String, String)> {
    let place = |span: &Arc<Span>| if span.is_on_device() { "device" } else { "host" };
    let copy = |to, from| format!("copy {} to {}", place(from), place(to));
    Some(match command {
        Command::Dispatch(Dispatch { program, groups: [x, y, z], .. }) if program.kernel.is_translated => {
            (true, program.name.to_string(), format!("{x} x {y} x {z} blocks"))
        }
        Command::Dispatch(Dispatch { program, uses, .. }) => match uses {
            [Some(to), Some(from)] => (false, copy(to, from), format!("shader {}", program.name)),
            _ => (false, "fill".into(), format!("shader {}", program.name)),
        },
        Command::Copy { to, from, size } => (false, copy(&to.span, &from.span), format!("{size} bytes")),
        Command::Fill { size, .. } => (false, "fill".into(), format!("{size} bytes")),
        Command::CopyImage { to_image, .. } => {
            (false, if *to_image { "copy to array" } else { "copy from array" }.into(), String::new())
        }
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_offset_settles_and_follows_a_wrap() {
        let mut offset = i128::MIN;
        let batches =
            [(100, [1000, 1200]), (300, [1250, 1400]), (500, [1300, 1900]), (10, [2000, 2100]), (500, [2100, 2400])];
        assert_eq!(batches.map(|(time, window)| on_host(&mut offset, time, window)), [1000, 1250, 1450, 2000, 2400]);
    }
}
