//! A queue and its timeline. Submissions are numbered from 1, and end in that order.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use ash::vk;
use smallvec::SmallVec;

use super::{Device, Recording, Result, Sparse, Timeline};
use crate::util::lock::Mutex;

/// How many ended recordings are kept for reuse.
const SPARE_RECORDINGS: usize = 32;

pub struct Queue {
    pub(super) device: Arc<Device>,
    /// The queue and the number of its last submission.
    submitted: Arc<Mutex<(vk::Queue, u64)>>,
    timeline: Timeline,
    /// The last submission that was seen to have ended.
    ended: AtomicU64,
    spare: Mutex<Spare>,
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
        let spare = self.spare.lock().ended.pop();
        let mut recording = spare.map_or_else(|| Recording::new(&self.device), Ok)?;
        recording.begin()?;
        Ok(recording)
    }

    /// Takes back a recording whose submission has ended.
    pub fn recycle(&self, recording: Recording) {
        let mut spare = self.spare.lock();
        if spare.ended.len() < SPARE_RECORDINGS {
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
        let commands = [recording.end()?];
        // One wait for each queue, for the latest of its submissions.
        let mut after: SmallVec<[_; 4]> = after.map(|(queue, number)| (queue.timeline.raw(), number)).collect();
        after.sort_unstable_by(|one, other| other.cmp(one));
        after.dedup_by_key(|(timeline, _)| *timeline);
        // SAFETY: as this function requires.
        unsafe { self.send(&after, &commands, None) }
    }

    /// Submits no commands: a wait for a semaphore, then perhaps a signal of a binary one.
    ///
    /// # Safety
    /// The semaphores are this device's, and live until the submission has ended.
    pub(super) unsafe fn relay(&self, wait: (vk::Semaphore, u64), signal: Option<vk::Semaphore>) -> Result<()> {
        self.device.running()?;
        // SAFETY: as this function requires.
        unsafe { self.send(&[wait], &[], signal) }.map(drop)
    }

    /// # Safety
    /// All of these are this device's, and live until the submission has ended.
    unsafe fn send(
        &self,
        waits: &[(vk::Semaphore, u64)],
        commands: &[vk::CommandBuffer],
        signal: Option<vk::Semaphore>,
    ) -> Result<u64> {
        let (waits, values): (SmallVec<[_; 4]>, SmallVec<[_; 4]>) = waits.iter().copied().unzip();
        let stages = SmallVec::<[_; 4]>::from_elem(vk::PipelineStageFlags::ALL_COMMANDS, waits.len());
        let signals: SmallVec<[_; 2]> = signal.into_iter().chain([self.timeline.raw()]).collect();
        let mut submitted = self.submitted.lock();
        let numbers = &[submitted.1 + 1; 2][..signals.len()];
        let mut timeline =
            vk::TimelineSemaphoreSubmitInfo::default().wait_semaphore_values(&values).signal_semaphore_values(numbers);
        let info = vk::SubmitInfo::default()
            .wait_semaphores(&waits)
            .wait_dst_stage_mask(&stages)
            .command_buffers(commands)
            .signal_semaphores(&signals)
            .push_next(&mut timeline);
        // SAFETY: the lock makes this the queue's only user, and the caller keeps the resources.
        unsafe { self.device.raw.queue_submit(submitted.0, &[info], vk::Fence::null()) }?;
        submitted.1 += 1;
        Ok(submitted.1)
    }

    /// The last submission that a [`Queue::poll`] or a [`Queue::wait`] saw ended.
    pub fn ended(&self) -> u64 {
        self.ended.load(Ordering::Acquire)
    }

    /// Asks the driver for the last submission that has ended.
    pub fn poll(&self) -> Result<u64> {
        let number = self.timeline.value()?;
        // Some drivers wake the waiters of a lost device by signalling the largest value.
        if number == u64::MAX {
            return Err(super::Error::Lost);
        }
        Ok(self.ended.fetch_max(number, Ordering::AcqRel).max(number))
    }

    /// Sleeps until a submission has ended or the time is up, and says whether it has ended.
    pub fn wait(&self, number: u64, limit: Duration) -> Result<bool> {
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
