//! The packet processor: a thread for each queue, which turns its packets into the commands of a stream.
//!
//! It waits for a barrier packet's signals itself, so the device is never given work that cannot end.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicI32};
use std::time::Duration;

use super::arguments::ArgumentReader;
use super::lane::Lane;
use super::queue::{Callback, Packet, Queue};
use super::signal::{self, Condition, Dependencies, Listening, Signal};
use super::status::{self, *};
use super::{executable, image};
use crate::runtime::code::packet;
use crate::runtime::schedule::worker;
use crate::runtime::{Context, Error, Result};
use crate::util::lock::Mutex;
use crate::util::lock::rank::Packets;
use crate::util::log;

const TYPE_VENDOR: u8 = 0;
const TYPE_KERNEL_DISPATCH: u8 = 2;
const TYPE_BARRIER_AND: u8 = 3;
const TYPE_BARRIER_OR: u8 = 5;
const FORMAT_BARRIER_VALUE: u8 = 2;
const FORMAT_INTERCEPT_MARKER: u8 = 0xfe;
const BARRIER_BIT: u32 = 1 << 8;

// Words of a packet.
const SIGNALS: usize = 2;
const KERNEL_OBJECT: usize = 8;
const ARGUMENTS: usize = 10;
const COMPLETION: usize = 14;

/// How long the thread looks for another packet before it sleeps.
const LINGER: Duration = Duration::from_micros(100);

/// A tool's function, which is given packets and the index of the first, and calls [`write_intercepted`].
pub type Interceptor = Arc<dyn Fn(&[Packet], u64) + Send + Sync>;

thread_local! {
    static WRITTEN: RefCell<Vec<Packet>> = const { RefCell::new(Vec::new()) };
}

/// Gives packets to run in place of those that the running [`Interceptor`] was given.
pub fn write_intercepted(packets: &[[u32; 16]]) {
    WRITTEN.with_borrow_mut(|written| written.extend(packets.iter().copied().map(Packet)));
}

pub struct Processor {
    pub context: Arc<Context>,
    cooperative: bool,
    pub timed: AtomicBool,
    /// As a stream's.
    pub priority: AtomicI32,
    /// The compute units that the program has named, a bit for each. Vulkan cannot keep work off the others.
    pub compute_units: Mutex<Option<Vec<u32>>>,
    /// None for a queue that tools cannot intercept. The last one is called first.
    pub interceptors: Mutex<Option<Vec<Interceptor>>>,
    health: Arc<Health>,
    /// Held while work is enqueued, and never while the program is called.
    work: Mutex<Work, Packets>,
}

struct Health {
    queue: u64,
    callback: Callback,
    stopped: AtomicBool,
    failed: AtomicBool,
}

struct Work {
    lane: Lane,
    arguments: ArgumentReader,
    /// Whether there are kernels whose failure the lane would not notice.
    is_unwatched: bool,
}

fn malformed(cause: impl std::fmt::Display) -> Error {
    Error::with_cause(INVALID_PACKET_FORMAT, cause)
}

fn signal_at(packet: &Packet, word: usize) -> Result<Option<Arc<Signal>>> {
    let stale = |_| Error::with_cause(INVALID_SIGNAL, "a packet names a signal that does not exist");
    Signal::find_optional(packet.wide(word)).map_err(stale)
}

impl Health {
    fn lane(self: &Arc<Self>, context: &Arc<Context>) -> Lane {
        let health = self.clone();
        let on_failure = move |error: &Error| {
            if health.stopped.load(SeqCst) || health.failed.swap(true, SeqCst) {
                return;
            }
            let cause = error.cause().unwrap_or("a kernel failed, or work that a barrier waited for");
            log::notice(&format!("an HSA queue has stopped, and its completion signals turn negative: {cause}"));
            (health.callback)(status::of(error.code()), health.queue);
        };
        Lane::new(context, Box::new(on_failure))
    }
}

impl Processor {
    pub(super) fn new(context: &Arc<Context>, queue: u64, cooperative: bool, callback: Callback) -> Self {
        let health = Arc::new(Health { queue, callback, stopped: false.into(), failed: false.into() });
        let work = Work { lane: health.lane(context), arguments: ArgumentReader::default(), is_unwatched: false };
        Self {
            context: context.clone(),
            cooperative,
            timed: false.into(),
            priority: 0.into(),
            compute_units: Mutex::default(),
            interceptors: Mutex::default(),
            health,
            work: Mutex::new(work),
        }
    }

    pub(super) fn start(queue: &Arc<Queue>) {
        let queue = queue.clone();
        worker::run_unawaited(move || queue.processor.iter().for_each(|processor| processor.run(&queue)));
    }

    pub(super) fn stop(&self) {
        self.health.stopped.store(true, SeqCst);
        let stream = self.work.lock().lane.stream.clone();
        // The device's error is for those who use it next.
        _ = stream.synchronize();
    }

    fn is_stopped(&self) -> bool {
        self.health.stopped.load(SeqCst)
    }

    fn run(&self, queue: &Queue) {
        let _listening = Listening::new(vec![queue.doorbell.clone()]);
        let (mut failed, mut count) = (false, 0);
        while !self.is_stopped() {
            let mut next = None;
            let mut look = || {
                next = queue.take();
                next.is_some() || self.is_stopped()
            };
            if !signal::wait(&[], LINGER, true, &mut look) {
                self.watch_rest();
                // After the last wait, which may have used up a wake-up.
                if !look() {
                    std::thread::park();
                }
            }
            for packet in next.into_iter().flat_map(|(index, packet)| self.intercept(index, packet)) {
                if packet.0[0] as u8 == TYPE_VENDOR && (packet.0[0] >> 16) as u8 == FORMAT_INTERCEPT_MARKER {
                    self.mark(&packet, queue.handle(), count);
                    continue;
                }
                let process = AssertUnwindSafe(|| self.process(&packet));
                let outcome =
                    if failed { Err(ERROR.into()) } else { panic::catch_unwind(process).unwrap_or(Err(FATAL.into())) };
                if outcome.is_err() && !self.is_stopped() {
                    failed = true;
                    self.work.lock().lane.end(outcome, signal_at(&packet, COMPLETION).ok().flatten(), None);
                }
                count += 1;
            }
        }
    }

    fn watch_rest(&self) {
        let mut work = self.work.lock();
        if std::mem::take(&mut work.is_unwatched) {
            work.lane.end(Ok(()), None, None);
        }
    }

    fn intercept(&self, index: u64, packet: Packet) -> Vec<Packet> {
        let interceptors = self.interceptors.lock().clone().unwrap_or_default();
        interceptors.iter().rfold(vec![packet], |packets, interceptor| {
            if !packets.is_empty() {
                interceptor(&packets, index);
            }
            WRITTEN.take()
        })
    }

    /// Tells a tool how many packets have run before its marker.
    fn mark(&self, packet: &Packet, queue: u64, count: u64) {
        type Marker = Option<unsafe extern "C" fn(&Packet, u64, u64)>;
        // SAFETY: a marker holds null or such a function here.
        unsafe {
            let marker = std::mem::transmute::<u64, Marker>(packet.wide(SIGNALS));
            marker.filter(|_| self.interceptors.lock().is_some()).inspect(|marker| marker(packet, queue, count));
        }
    }

    /// Starts a packet and sees to its completion, unless it fails.
    fn process(&self, packet: &Packet) -> Result<()> {
        let completion = signal_at(packet, COMPLETION)?;
        match (packet.0[0] as u8, (packet.0[0] >> 16) as u8) {
            (TYPE_KERNEL_DISPATCH, _) => return self.dispatch(packet, completion),
            (kind @ (TYPE_BARRIER_AND | TYPE_BARRIER_OR), _) => {
                let named = (0..5).filter_map(|index| signal_at(packet, SIGNALS + 2 * index).transpose());
                let signals = named.collect::<Result<Vec<_>>>()?;
                let mut awaited = Dependencies::new(signals.len(), kind == TYPE_BARRIER_OR);
                self.wait(packet, &signals, &mut || awaited.are_met(&signals))?;
            }
            (TYPE_VENDOR, FORMAT_BARRIER_VALUE) => {
                let (signals, mask) = (Vec::from_iter(signal_at(packet, SIGNALS)?), packet.wide(6) as i64);
                let condition = Condition::new(packet.0[8], packet.wide(4) as i64);
                let condition = condition.map_err(|_| malformed("a barrier packet has no valid condition"))?;
                let mut is_met = || match signals.first() {
                    Some(signal) if signal.has_failed() => Err(ERROR.into()),
                    signal => Ok(signal.is_none_or(|signal| condition.holds(signal.load() & mask))),
                };
                self.wait(packet, &signals, &mut is_met)?;
            }
            (TYPE_VENDOR, format) => {
                return Err(malformed(format_args!("vendor packets of format {format} need AMD's hardware")));
            }
            (kind, _) => return Err(malformed(format_args!("a device runs no packets of type {kind}"))),
        }
        if completion.is_some() {
            let work = self.work.lock();
            work.lane.end(Ok(()), completion, self.timed.load(SeqCst).then(|| work.lane.start()));
        }
        Ok(())
    }

    fn wait(&self, packet: &Packet, signals: &[Arc<Signal>], is_met: &mut dyn FnMut() -> Result<bool>) -> Result<()> {
        self.watch_rest();
        if packet.0[0] & BARRIER_BIT != 0 && !signals.is_empty() {
            let stream = self.work.lock().lane.stream.clone();
            stream.synchronize()?;
        }
        let mut met = Ok(false);
        signal::wait(signals, Duration::MAX, true, &mut || {
            met = self.check().and_then(|()| is_met());
            met != Ok(false)
        });
        met.map(drop)
    }

    fn check(&self) -> Result<()> {
        let has_ended = self.is_stopped() || self.health.failed.load(SeqCst);
        if has_ended { Err(INVALID_QUEUE.into()) } else { self.context.engine.check() }
    }

    fn dispatch(&self, packet: &Packet, completion: Option<Arc<Signal>>) -> Result<()> {
        let unknown = || malformed("a packet's kernel object is of no executable that is loaded on its agent");
        let function = executable::kernel_at(&self.context, packet.wide(KERNEL_OBJECT)).ok_or_else(unknown)?;
        let mut work = self.work.lock();
        self.check()?;
        work.lane.set_priority(self.priority.load(SeqCst))?;
        let Work { lane, arguments, .. } = &mut *work;
        let mut segment = arguments.read(&lane.stream, packet.wide(ARGUMENTS), function.kernel()?)?;
        image::pair(function.kernel()?, &mut segment)?;
        // SAFETY: the program vouches for its kernels and their arguments.
        let commands = unsafe { packet::commands(&self.context, &function, &packet.0, &segment, self.cooperative) };
        let commands = commands.map_err(|error| match status::of(error.code()) {
            NOT_SUPPORTED => Error::with_cause(ILLEGAL_INSTRUCTION, error.cause().unwrap_or_default()),
            INVALID_ARGUMENT => malformed(error.cause().unwrap_or("a dispatch packet is not valid")),
            _ => error,
        })?;
        let start = (completion.is_some() && self.timed.load(SeqCst)).then(|| work.lane.start());
        if !commands.is_empty() {
            work.arguments.note(&self.context, &function, &segment)?;
        }
        work.lane.stream.enqueue(commands);
        work.is_unwatched = completion.is_none();
        if completion.is_some() {
            work.lane.end(Ok(()), completion, start);
        }
        Ok(())
    }
}
