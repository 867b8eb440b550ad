//! A queue and its timeline. Submissions are numbered from 1, and end in that order.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use ash::vk;
use smallvec::SmallVec;

use super::{Device, Recording, Result, Sparse};
use crate::util::lock::Mutex;

/// How many ended recordings are kept for reuse.
const SPARE_RECORDINGS: usize = 32;

pub struct Queue {
    pub(super) device: Arc<Device>,
    /// The queue and the number of its last submission.
    submitted: Arc<Mutex<(vk::Queue, u64)>>,
    timeline: vk::Semaphore,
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
        let mut kind = vk::SemaphoreTypeCreateInfo::default().semaphore_type(vk::SemaphoreType::TIMELINE);
        let info = vk::SemaphoreCreateInfo::default().push_next(&mut kind);
        // SAFETY: the device was made with this queue and with timeline semaphores.
        let (raw, timeline) = unsafe {
            (device.raw.get_device_queue(device.adapter.queue_family, index), device.raw.create_semaphore(&info, None)?)
        };
        Ok(Self {
            device: device.clone(),
            submitted: Arc::new(Mutex::new((raw, 0))),
            timeline,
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
            && let Ok(recording) = self.device.running().and_then(|()| self.begin())
        {
            let _displaced = self.spare.lock().begun.replace(recording);
        }
    }

    fn begin(&self) -> Result<Recording> {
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
        let mut after: SmallVec<[_; 4]> = after.map(|(queue, number)| (queue.timeline, number)).collect();
        after.sort_unstable_by(|one, other| other.cmp(one));
        after.dedup_by_key(|(timeline, _)| *timeline);
        let (waits, values): (SmallVec<[_; 4]>, SmallVec<[_; 4]>) = after.into_iter().unzip();
        let stages = SmallVec::<[_; 4]>::from_elem(vk::PipelineStageFlags::ALL_COMMANDS, waits.len());
        let mut submitted = self.submitted.lock();
        let (signal, number) = ([self.timeline], [submitted.1 + 1]);
        let mut timeline =
            vk::TimelineSemaphoreSubmitInfo::default().wait_semaphore_values(&values).signal_semaphore_values(&number);
        let info = vk::SubmitInfo::default()
            .wait_semaphores(&waits)
            .wait_dst_stage_mask(&stages)
            .command_buffers(&commands)
            .signal_semaphores(&signal)
            .push_next(&mut timeline);
        // SAFETY: the lock makes this the queue's only user, and the caller keeps the resources.
        unsafe { self.device.raw.queue_submit(submitted.0, &[info], vk::Fence::null()) }?;
        submitted.1 += 1;
        Ok(submitted.1)
    }

    /// Submits no commands: a wait for a semaphore, then perhaps a signal of a binary one.
    ///
    /// # Safety
    /// The semaphores are this device's, and live until the submission has ended.
    pub(super) unsafe fn relay(&self, wait: (vk::Semaphore, u64), signal: Option<vk::Semaphore>) -> Result<()> {
        self.device.running()?;
        let mut submitted = self.submitted.lock();
        let (waits, values, stages) = ([wait.0], [wait.1], [vk::PipelineStageFlags::ALL_COMMANDS]);
        let signals: SmallVec<[_; 2]> = signal.into_iter().chain([self.timeline]).collect();
        let numbers = &[submitted.1 + 1; 2][..signals.len()];
        let mut timeline =
            vk::TimelineSemaphoreSubmitInfo::default().wait_semaphore_values(&values).signal_semaphore_values(numbers);
        let info = vk::SubmitInfo::default().wait_semaphores(&waits).wait_dst_stage_mask(&stages);
        let info = info.signal_semaphores(&signals).push_next(&mut timeline);
        // SAFETY: the lock makes this the queue's only user, and the caller keeps the semaphores.
        unsafe { self.device.raw.queue_submit(submitted.0, &[info], vk::Fence::null()) }?;
        submitted.1 += 1;
        Ok(())
    }

    /// The last submission that a [`Queue::poll`] or a [`Queue::wait`] saw ended.
    pub fn ended(&self) -> u64 {
        self.ended.load(Ordering::Acquire)
    }

    /// Asks the driver for the last submission that has ended.
    pub fn poll(&self) -> Result<u64> {
        self.device.running()?;
        // SAFETY: the semaphore is a live timeline.
        let number = unsafe { self.device.raw.get_semaphore_counter_value(self.timeline) }?;
        // Some drivers wake the waiters of a lost device by signalling the largest value.
        if number == u64::MAX {
            return Err(super::Error::Lost);
        }
        Ok(self.ended.fetch_max(number, Ordering::AcqRel).max(number))
    }

    /// Sleeps until a submission has ended or the time is up, and says whether it has ended.
    pub fn wait(&self, number: u64, limit: Duration) -> Result<bool> {
        // SAFETY: the semaphore is a live timeline.
        unsafe { self.device.wait_for(self.timeline, number, limit) }?;
        Ok(self.poll()? >= number)
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        let Some(device) = self.device.destroyer() else { return };
        // SAFETY: the lock makes this the queue's only user, and once it is idle or lost nothing signals the semaphore.
        unsafe {
            _ = device.queue_wait_idle(self.submitted.lock().0);
            device.destroy_semaphore(self.timeline, None);
        }
    }
}
