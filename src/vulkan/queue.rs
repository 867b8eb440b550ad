//! A queue and its timeline. Submissions are numbered from 1, and end in that order.
//!
//! Each raises the timeline to its number, unless it has one of the [`Flags`]. Only the last can have a flag and no
//! signal while it runs, so a signal that is made up for waits for no later work.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use ash::vk;
use smallvec::SmallVec;

use super::flags::Flags;
use super::{Ability, Device, Recording, Result, Sparse, Timeline};
use crate::util::lock::{Mutex, rank};

/// How many ended recordings are kept for reuse.
const SPARE_RECORDINGS: usize = 32;

/// The queue and the number of its last submission.
pub(super) type Submitted = Mutex<(vk::Queue, u64), rank::Queue>;

pub struct Queue {
    pub(super) device: Arc<Device>,
    submitted: Arc<Submitted>,
    timeline: Timeline,
    flags: Mutex<Flags>,
    /// The last value that the timeline was seen to have.
    signalled: AtomicU64,
    /// The last submission that was seen to have ended.
    ended: AtomicU64,
    spare: Mutex<Spare>,
}

/// What a signal is made up for.
#[derive(PartialEq)]
enum Need {
    Sleep,
    Work,
}

#[derive(Default)]
struct Spare {
    ended: Vec<Recording>,
    begun: Option<Recording>,
}

impl Queue {
    pub(super) fn new(device: &Arc<Device>, index: u32) -> Result<Self> {
        // SAFETY: the device was made with this queue.
        let raw = unsafe { device.raw.get_device_queue(device.adapter.queue_family, index) };
        Ok(Self {
            device: device.clone(),
            submitted: Arc::new(Mutex::new((raw, 0))),
            timeline: Timeline::new(device)?,
            flags: Mutex::new(Flags::new(device)),
            signalled: AtomicU64::new(0),
            ended: AtomicU64::new(0),
            spare: Mutex::default(),
        })
    }

    /// Sparse buffers that this queue binds.
    pub fn sparse(&self) -> Arc<Sparse> {
        Sparse::new(&self.device, self.submitted.clone())
    }

    /// Starts a recording, which will run after all that was submitted to this queue before it.
    pub fn record(&self) -> Result<Recording> {
        self.device.running()?;
        let begun = self.spare.lock().begun.take();
        let mut recording = begun.map_or_else(|| self.begin(), Ok)?;
        if self.ended() >= self.submitted.lock().1 {
            recording.follow_nothing();
        }
        Ok(recording)
    }

    /// Begins the next recording now, for a caller that has time to spare.
    pub fn prepare(&self) {
        if self.spare.lock().begun.is_none()
            && let Ok(recording) = self.begin()
        {
            let _displaced = self.spare.lock().begun.replace(recording);
        }
    }

    fn begin(&self) -> Result<Recording> {
        self.device.running()?;
        let spare = {
            let ended = &mut self.spare.lock().ended;
            ended.iter().rposition(|recording| self.is_free(recording)).map(|index| ended.remove(index))
        };
        let mut recording = spare.map_or_else(|| Recording::new(&self.device), Ok)?;
        recording.begin()?;
        Ok(recording)
    }

    /// A flag does not say that the driver is done with the recording that set it.
    fn is_free(&self, recording: &Recording) -> bool {
        recording.submission <= self.signalled.load(Ordering::Acquire)
    }

    /// Takes back a recording whose submission has ended.
    pub fn recycle(&self, recording: Recording) {
        let mut spare = self.spare.lock();
        if spare.ended.len() < SPARE_RECORDINGS || !self.is_free(&recording) {
            spare.ended.push(recording);
        }
    }

    /// Submits a recording to run after the given submissions of other queues, and returns its number.
    ///
    /// # Safety
    /// The recording and all that it uses live until the submission has ended or the device is lost. The other queues
    /// are this device's.
    pub unsafe fn submit<'a>(
        &self,
        recording: &mut Recording,
        after: impl Iterator<Item = (&'a Queue, u64)>,
    ) -> Result<u64> {
        let lone = recording.take_lone_pipeline().filter(|_| self.device.adapter.has(Ability::PolledEvents));
        let mut waits = SmallVec::<[_; 4]>::new();
        for (queue, number) in after {
            queue.ensure_signal(number, Need::Work)?;
            // One that has ended may never get a signal.
            waits.extend((queue.ended() < number).then(|| (queue.timeline.raw(), number)));
        }
        // One wait for each queue, for the latest of its submissions.
        waits.sort_unstable_by(|one, other| other.cmp(one));
        waits.dedup_by_key(|(timeline, _)| *timeline);

        let mut submitted = self.submitted.lock();
        let (last, number) = (submitted.1, submitted.1 + 1);
        // SAFETY: the lock is held.
        unsafe { self.make_up_signal(submitted.0, last, Need::Work) }?;
        let flag = (lone.filter(|_| waits.is_empty() && self.ended() >= last))
            .and_then(|pipeline| self.flags.lock().offer(number, self.signalled.load(Ordering::Acquire), pipeline));
        let commands = [recording.end(flag)?];
        let signal = flag.is_none().then(|| self.timeline.raw());
        // SAFETY: as this function requires, and the lock is held.
        unsafe { self.send(submitted.0, &waits, &commands, signal.as_slice(), number) }?;
        if flag.is_some() {
            self.flags.lock().start(number);
        }
        (submitted.1, recording.submission) = (number, number);
        Ok(number)
    }

    /// Afterwards either the timeline will reach this submission at its end, or [`Queue::ended`] has.
    fn ensure_signal(&self, number: u64, need: Need) -> Result<()> {
        let is_awaited = self.flags.lock().awaited() == Some(number);
        if !is_awaited {
            return Ok(());
        }
        let submitted = self.submitted.lock();
        // SAFETY: the lock is held.
        unsafe { self.make_up_signal(submitted.0, number, need) }
    }

    /// The same, under the lock.
    ///
    /// # Safety
    /// The caller has locked the queue.
    unsafe fn make_up_signal(&self, queue: vk::Queue, number: u64, need: Need) -> Result<()> {
        let is_awaited = self.flags.lock().awaited() == Some(number);
        if !is_awaited || self.poll()? >= number {
            return Ok(());
        }
        self.device.running()?;
        // SAFETY: the lock is held, and the queue is drained before its timeline is dropped.
        unsafe { self.send(queue, &[], &[], &[self.timeline.raw()], number) }?;
        let mut flags = self.flags.lock();
        flags.give_up();
        if need == Need::Work {
            flags.pause(number);
        }
        Ok(())
    }

    /// Submits no commands: a wait for a semaphore, then perhaps a signal of a binary one.
    ///
    /// # Safety
    /// The semaphores are this device's, and live until the submission has ended.
    pub(super) unsafe fn relay(&self, wait: (vk::Semaphore, u64), signal: Option<vk::Semaphore>) -> Result<()> {
        self.device.running()?;
        let signals: SmallVec<[_; 2]> = signal.into_iter().chain([self.timeline.raw()]).collect();
        let mut submitted = self.submitted.lock();
        // SAFETY: as this function requires, and the lock is held.
        unsafe {
            self.make_up_signal(submitted.0, submitted.1, Need::Work)?;
            self.send(submitted.0, &[wait], &[], &signals, submitted.1 + 1)?;
        }
        submitted.1 += 1;
        Ok(())
    }

    /// Timelines among the signals, of which there are two at most, are raised to `number`.
    ///
    /// # Safety
    /// The caller has locked the queue. All of these are this device's, and live until the submission has ended.
    unsafe fn send(
        &self,
        queue: vk::Queue,
        waits: &[(vk::Semaphore, u64)],
        commands: &[vk::CommandBuffer],
        signals: &[vk::Semaphore],
        number: u64,
    ) -> Result<()> {
        let (waits, values): (SmallVec<[_; 4]>, SmallVec<[_; 4]>) = waits.iter().copied().unzip();
        let stages = SmallVec::<[_; 4]>::from_elem(vk::PipelineStageFlags::ALL_COMMANDS, waits.len());
        let numbers = &[number; 2][..signals.len()];
        let mut timeline =
            vk::TimelineSemaphoreSubmitInfo::default().wait_semaphore_values(&values).signal_semaphore_values(numbers);
        let info = vk::SubmitInfo::default()
            .wait_semaphores(&waits)
            .wait_dst_stage_mask(&stages)
            .command_buffers(commands)
            .signal_semaphores(signals)
            .push_next(&mut timeline);
        // SAFETY: as this function requires.
        Ok(unsafe { self.device.raw.queue_submit(queue, &[info], vk::Fence::null()) }?)
    }

    /// The last submission that a [`Queue::poll`] or a [`Queue::wait`] saw ended.
    pub fn ended(&self) -> u64 {
        self.ended.load(Ordering::Acquire)
    }

    /// Asks the driver for the last submission that has ended.
    pub fn poll(&self) -> Result<u64> {
        let mut flags = self.flags.lock();
        if let Some(number) = flags.awaited() {
            if flags.poll()? {
                self.ended.fetch_max(number, Ordering::AcqRel);
            }
            return Ok(self.ended());
        }
        drop(flags);
        let number = self.timeline.value()?;
        // Some drivers wake the waiters of a lost device by signalling the largest value.
        if number == u64::MAX {
            return Err(super::Error::Lost);
        }
        self.signalled.fetch_max(number, Ordering::AcqRel);
        Ok(self.ended.fetch_max(number, Ordering::AcqRel).max(number))
    }

    /// Sleeps until a submission has ended or the time is up, and says whether it has ended.
    pub fn wait(&self, number: u64, limit: Duration) -> Result<bool> {
        self.ensure_signal(number, Need::Sleep)?;
        if self.ended() >= number {
            return Ok(true);
        }
        self.timeline.wait(number, limit)?;
        Ok(self.poll()? >= number)
    }

    /// Waits until the queue is idle or lost, as far as the driver can tell.
    pub(super) fn drain(&self) {
        // SAFETY: the lock makes this the queue's only user.
        self.device.destroyer().map(|device| unsafe { device.queue_wait_idle(self.submitted.lock().0) });
    }
}

impl Drop for Queue {
    /// After this nothing signals the timeline, or uses a spare recording.
    fn drop(&mut self) {
        self.drain();
    }
}
