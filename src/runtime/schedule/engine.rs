//! What the sequences of one device share: its queues, its heaps and its error.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use super::batch::Batch;
use super::turns::Turns;
use super::{Point, Role, Sequence, worker};
use crate::abi::{
    hipDeviceScheduleAuto, hipDeviceScheduleBlockingSync, hipDeviceScheduleMask, hipDeviceScheduleYield,
    hipErrorOutOfMemory,
};
use crate::runtime::device::Settings;
use crate::runtime::memory::Heaps;
use crate::runtime::services::Services;
use crate::runtime::{Error, Result};
use crate::util::lock::{Condvar, Mutex, rank};
use crate::util::log;
use crate::vulkan::{self, AdapterKind, Queue};

/// How long a waiting thread polls before it sleeps. Waking takes some tens of microseconds.
const SPIN: Duration = Duration::from_millis(2);
/// How often a sleeping thread looks whether another has found the device lost, or a worker can start after all.
pub(super) const NAP: Duration = Duration::from_secs(1);
/// How long a queue's watcher leaves submissions alone unless something waits behind them. A thread that waits for its
/// own launch is faster with no watcher to wake or to share the driver with.
const LINGER: Duration = Duration::from_millis(1);
/// The times between tries at what lacks memory.
const MEMORY_PAUSES: [Duration; 3] = [Duration::from_millis(1), Duration::from_millis(10), Duration::from_millis(100)];

/// The queue, perhaps another engine's, and the number of a submission.
type Rival = (Arc<Queue>, u64);

/// Queues of a Vulkan device, which other engines may run on too.
#[derive(Clone)]
pub struct Queues {
    pub device: Arc<vulkan::Device>,
    pub list: Vec<Arc<Queue>>,
    /// The last submission with a cooperative launch. Two at once could each hold multiprocessors that the other waits for.
    pub last_cooperative: Arc<Mutex<Option<Rival>, rank::Cooperative>>,
}

/// By the index of its queue among the engine's, and its number there.
#[derive(Clone, Copy)]
pub(super) struct Submission {
    pub queue: usize,
    pub number: u64,
}

pub struct Engine {
    pub device: Arc<vulkan::Device>,
    pub heaps: Heaps,
    pub settings: Arc<Settings>,
    pub(in crate::runtime) services: Services,
    last_cooperative: Arc<Mutex<Option<Rival>, rank::Cooperative>>,
    queues: Vec<(Arc<Queue>, Mutex<Watch, rank::Watch>, Condvar)>,
    pub(super) turns: Turns,
    pub(super) busy: Mutex<Busy>,
    /// The first error of any command. No later command runs on the device.
    fault: Mutex<Option<Error>>,
    failed: AtomicBool,
    lost: AtomicBool,
}

/// The sequences that have unfinished commands, by their id.
#[derive(Default)]
pub(super) struct Busy {
    all: FxHashMap<u64, Arc<Sequence>>,
    /// The blocking ones with commands that the null sequence does not wait for yet.
    pub unawaited: FxHashMap<u64, Arc<Sequence>>,
}

impl Busy {
    pub fn add(&mut self, sequence: &Arc<Sequence>) {
        self.all.entry(sequence.id).or_insert_with(|| sequence.clone());
        if sequence.role == Role::Blocking {
            self.unawaited.entry(sequence.id).or_insert_with(|| sequence.clone());
        }
    }

    pub fn remove(&mut self, id: u64) {
        self.all.remove(&id);
        self.unawaited.remove(&id);
    }
}

/// A queue's submissions in order, each with the sequence to move on when it ends.
#[derive(Default)]
struct Watch {
    submissions: Vec<(u64, Arc<Sequence>)>,
    has_worker: bool,
    /// Something waits behind one of them.
    is_hurried: bool,
}

impl Engine {
    pub fn new(Queues { device, list: queues, last_cooperative }: Queues, settings: Arc<Settings>) -> Self {
        Self {
            heaps: Heaps::new(&device, queues[queues.len() - 1].sparse()),
            turns: Turns::new(queues.len()),
            device,
            settings,
            services: Services::default(),
            last_cooperative,
            queues: queues.into_iter().map(|queue| (queue, Mutex::default(), Condvar::new())).collect(),
            busy: Mutex::default(),
            fault: Mutex::default(),
            failed: AtomicBool::new(false),
            lost: AtomicBool::new(false),
        }
    }

    pub(super) fn queue(&self, index: usize) -> &Queue {
        &self.queues[index].0
    }

    pub fn is_idle(&self) -> bool {
        self.busy.lock().all.is_empty()
    }

    /// The end of each busy sequence whose role is wanted.
    pub fn unfinished(&self, wanted: impl Fn(Role) -> bool) -> Vec<Point> {
        self.busy.lock().all.values().filter(|sequence| wanted(sequence.role)).map(Sequence::end).collect()
    }

    /// Fails if a command has failed.
    pub fn check(&self) -> Result<()> {
        if !self.failed.load(Ordering::Acquire) {
            return Ok(());
        }
        self.fault.lock().clone().map_or(Ok(()), Err)
    }

    /// Makes the error that of every later call. Its cause is printed now, once.
    pub fn fail(&self, error: Error) {
        self.fault.lock().get_or_insert_with(|| {
            let lacks_memory = error.code() == hipErrorOutOfMemory;
            let cause = "no memory to run a stream's commands; hipDeviceReset makes the device usable again";
            error.cause().or(lacks_memory.then_some(cause)).inspect(|cause| log::notice(cause));
            error.code().into()
        });
        self.failed.store(true, Ordering::Release);
    }

    /// For what no call of the program's could try again, so that its failure would be the device's. While it lacks
    /// memory, the heaps give back what they can, and it is tried a few more times.
    pub(super) fn persist<T>(&self, mut attempt: impl FnMut() -> Result<T>) -> Result<T> {
        for pause in MEMORY_PAUSES {
            match attempt() {
                Err(error) if error.code() == hipErrorOutOfMemory => self.heaps.trim(),
                outcome => return outcome,
            }
            std::thread::sleep(pause);
        }
        attempt()
    }

    /// Clears the error of an idle engine, unless its device is lost.
    pub fn recover(&self) -> bool {
        // An idle engine may not have learnt of it yet.
        (0..self.queues.len()).for_each(|queue| self.poll(queue));
        let usable = !self.lost.load(Ordering::Acquire);
        if usable {
            self.failed.store(false, Ordering::Release);
            *self.fault.lock() = None;
        }
        usable
    }

    /// After this every submission counts as ended, which releases all who wait.
    fn lose(&self, error: vulkan::Error) {
        // The work goes on, so the caller asks again.
        if let vulkan::Error::OutOfMemory = error {
            return std::thread::sleep(MEMORY_PAUSES[0]);
        }
        self.fail(error.into());
        self.lost.store(true, Ordering::Release);
    }

    /// Whether a submission is known to have ended.
    pub(super) fn has_ended(&self, Submission { queue, number }: Submission) -> bool {
        self.queue(queue).ended() >= number || self.lost.load(Ordering::Acquire)
    }

    /// Brings [`Engine::has_ended`] up to date.
    pub(super) fn poll(&self, queue: usize) {
        _ = self.queue(queue).poll().map_err(|error| self.lose(error));
    }

    /// Waits for a submission as `schedule` asks, or else the device's flags. Polling would only take a core from a CPU driver.
    pub(super) fn wait(&self, submission: Submission, schedule: u32) {
        let of_device = || self.settings.flags.load(Ordering::Relaxed) & hipDeviceScheduleMask;
        let schedule = if schedule == hipDeviceScheduleAuto { of_device() } else { schedule };
        if schedule != hipDeviceScheduleBlockingSync && self.device.adapter.kind != AdapterKind::Cpu {
            self.queue(submission.queue).prepare();
            let start = Instant::now();
            while !self.has_ended(submission) && start.elapsed() < SPIN {
                if schedule == hipDeviceScheduleYield {
                    std::thread::yield_now();
                }
                self.poll(submission.queue);
            }
        }
        self.sleep(submission);
    }

    fn sleep(&self, submission: Submission) {
        while !self.has_ended(submission) {
            _ = self.queue(submission.queue).wait(submission.number, NAP).map_err(|error| self.lose(error));
        }
    }

    /// Submits a batch to a queue, after the given submissions of others, and sees to it that the sequence is moved on
    /// when the batch ends. The caller keeps the batch until then.
    pub(super) fn submit(
        &self,
        sequence: &Arc<Sequence>,
        index: usize,
        batch: &mut Batch,
        after: &[Submission],
    ) -> Result<Submission> {
        let (queue, watch, _) = &self.queues[index];
        let mut watch = watch.lock();
        let cooperative = batch.provisions.cooperative.then(|| self.last_cooperative.lock());
        let rival = cooperative.as_ref().and_then(|last| last.as_ref().filter(|(other, _)| !Arc::ptr_eq(other, queue)));
        let after = after.iter().map(|other| (self.queue(other.queue), other.number));
        let after = after.chain(rival.map(|(other, number)| (&**other, *number)));
        // SAFETY: the batch holds all that its recording uses, and the caller keeps the batch.
        let number = unsafe { queue.submit(&mut batch.recording, after) }.inspect_err(|error| {
            if let vulkan::Error::Lost = error {
                self.lose(vulkan::Error::Lost);
            }
        })?;
        if let Some(mut last) = cooperative {
            *last = Some((queue.clone(), number));
        }
        watch.submissions.push((number, sequence.clone()));
        if !std::mem::replace(&mut watch.has_worker, true) {
            let engine = sequence.engine.clone();
            worker::run(move || engine.watch(index));
        }
        Ok(Submission { queue: index, number })
    }

    /// Has the watcher move each of the queue's sequences on as soon as a submission that it has now ends.
    pub(super) fn hurry(&self, queue: usize) {
        let (_, watch, hurried) = &self.queues[queue];
        if !std::mem::replace(&mut watch.lock().is_hurried, true) {
            hurried.notify_one();
        }
    }

    /// Keeps a queue's sequences moving with no call from the program, until the queue is idle.
    fn watch(&self, queue: usize) {
        let (_, watch, hurried) = &self.queues[queue];
        loop {
            let mut watch = watch.lock();
            if !watch.is_hurried {
                hurried.wait_for(&mut watch, LINGER);
            }
            let submissions = std::mem::take(&mut *watch).submissions;
            if submissions.is_empty() {
                return;
            }
            watch.has_worker = true;
            drop(watch);
            for (number, sequence) in submissions {
                self.sleep(Submission { queue, number });
                sequence.advance(false);
            }
        }
    }
}
