//! Events that tell the end of a lone launch in place of its queue's timeline.
//!
//! A signal interrupts the host, which in a virtual machine can take longer than all the rest of a launch and a wait.
//! An event is only a word of memory. Nothing can sleep on it, so the signal is made up for when it is needed after all.

use std::collections::VecDeque;
use std::sync::Arc;

use ash::vk;

use super::{Device, Pipeline, Result};

/// After this many flags comes a signal, which frees them and their recordings.
const MOST_FLAGS: usize = 16;
/// Making up for a signal costs a submission, so this many go without a flag once work has followed one.
const PAUSE: u64 = 64;
/// A queue that is hardly used makes no events.
const FIRST: u64 = 4;

struct Flag {
    event: vk::Event,
    /// The last submission that set it.
    number: u64,
    /// To a validation layer, that submission's pipeline is in use until the timeline has passed it.
    _pipeline: Option<Arc<Pipeline>>,
}

pub(super) struct Flags {
    device: Arc<Device>,
    /// The one that was used last is at the back.
    ring: VecDeque<Flag>,
    /// That one is all that tells the end of the queue's last submission.
    is_awaited: bool,
    /// The first submission that may have one.
    resume: u64,
}

impl Flags {
    pub fn new(device: &Arc<Device>) -> Self {
        Self { device: device.clone(), ring: VecDeque::new(), is_awaited: false, resume: FIRST }
    }

    /// An event that is not set, if the submission may have one. The timeline has reached `signalled`.
    ///
    /// The queue must be idle: this may destroy a pipeline, for which lavapipe waits for the shader that is running.
    pub fn offer(&mut self, number: u64, signalled: u64, pipeline: Arc<Pipeline>) -> Option<vk::Event> {
        if number < self.resume {
            return None;
        }
        let device = &self.device.raw;
        if self.ring.front().is_none_or(|oldest| oldest.number > signalled) {
            if self.ring.len() == MOST_FLAGS {
                return None;
            }
            // SAFETY: the default is a complete description.
            let event = unsafe { device.create_event(&vk::EventCreateInfo::default(), None) }.ok()?;
            self.ring.push_front(Flag { event, number: 0, _pipeline: None });
        }
        let flag = &mut self.ring[0];
        flag._pipeline = Some(pipeline);
        // SAFETY: the submission that last set it has ended, and nothing reads it but through `self`.
        unsafe { device.reset_event(flag.event) }.ok().map(|()| flag.event)
    }

    /// The submission that was offered an event has been made.
    pub fn start(&mut self, number: u64) {
        self.ring[0].number = number;
        self.ring.rotate_left(1);
        self.is_awaited = true;
    }

    /// The submission that has no signal, and is not known to have ended.
    pub fn awaited(&self) -> Option<u64> {
        self.ring.back().filter(|_| self.is_awaited).map(|flag| flag.number)
    }

    /// Asks the driver whether that submission has ended.
    pub fn poll(&mut self) -> Result<bool> {
        self.device.running()?;
        if let Some(flag) = self.ring.back().filter(|_| self.is_awaited) {
            // SAFETY: the event is live.
            self.is_awaited = !unsafe { self.device.raw.get_event_status(flag.event) }?;
        }
        Ok(!self.is_awaited)
    }

    /// That submission has got its signal after all.
    pub fn give_up(&mut self) {
        self.is_awaited = false;
    }

    /// Work has followed this submission before its end, and will likely follow the next ones.
    pub fn pause(&mut self, number: u64) {
        self.resume = number + PAUSE;
    }
}

impl Drop for Flags {
    fn drop(&mut self) {
        let Some(device) = self.device.destroyer() else { return };
        // SAFETY: a queue is drained before its flags are dropped.
        self.ring.iter().for_each(|flag| unsafe { device.destroy_event(flag.event, None) });
    }
}
