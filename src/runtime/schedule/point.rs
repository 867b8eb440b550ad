//! Points in a sequence, and how threads and other sequences learn that one is reached.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::engine::{NAP, Submission};
use super::{Sequence, worker};
use crate::runtime::Result;

/// What other threads and sequences may know, without the lock that submitting holds.
#[derive(Default)]
pub(super) struct Progress {
    /// For each batch in flight: how many commands are done when it ends, and its submission.
    pub submitted: VecDeque<(u64, Submission)>,
    /// The sequences that are held until this one moves, by the count that each waits for and its id.
    pub followers: BTreeMap<(u64, u64), Arc<Sequence>>,
}

/// The moment at which a sequence has done its first `count` commands.
#[derive(Clone)]
pub struct Point {
    pub(super) sequence: Arc<Sequence>,
    pub(super) count: u64,
}

pub(super) enum Standing {
    Reached,
    /// Reached when this ends.
    Submitted(Submission),
    Held,
}

impl Point {
    pub fn is_reached(&self) -> bool {
        self.sequence.done.load(Ordering::Acquire) >= self.count
    }

    /// Whether `other` is this point or an earlier one of the same sequence.
    pub fn covers(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.sequence, &other.sequence) && self.count >= other.count
    }

    /// The sequence's id, and a number that grows along it.
    pub fn position(&self) -> (u64, u64) {
        (self.sequence.id, self.count)
    }

    /// Submits what can be submitted, without waiting for a batch to fill.
    pub fn flush(&self) {
        if !self.is_reached() {
            worker::make_up();
            self.sequence.advance(true);
        }
    }

    /// Whether the point is reached, by the driver's latest word.
    pub fn query(&self) -> Result<bool> {
        if !self.is_reached() {
            let oldest = self.sequence.progress.lock().oldest();
            oldest.inspect(|oldest| self.sequence.engine.poll(oldest.queue));
            self.flush();
        }
        let reached = self.is_reached();
        self.sequence.engine.check().map(|()| reached)
    }

    pub fn wait(&self) -> Result<()> {
        let sequence = &self.sequence;
        loop {
            self.flush();
            let mut progress = sequence.progress.lock();
            if self.is_reached() {
                drop(progress);
                return sequence.engine.check();
            }
            match progress.covering(self.count).or(progress.oldest()) {
                Some(submission) => {
                    drop(progress);
                    sequence.engine.wait(submission, sequence.schedule.load(Ordering::Relaxed));
                }
                None => _ = sequence.progressed.wait_for(&mut progress, NAP),
            }
        }
    }

    /// If the point is held, `follower` is moved on when that may have changed.
    pub(super) fn standing(&self, follower: &Arc<Sequence>) -> Standing {
        let mut progress = self.sequence.progress.lock();
        if self.is_reached() {
            return Standing::Reached;
        }
        match progress.covering(self.count) {
            Some(submission) if Arc::ptr_eq(&self.sequence.engine, &follower.engine) => Standing::Submitted(submission),
            _ => {
                progress.followers.insert((self.count, follower.id), follower.clone());
                let oldest = progress.oldest();
                drop(progress);
                oldest.inspect(|oldest| self.sequence.engine.hurry(oldest.queue));
                Standing::Held
            }
        }
    }
}

impl Progress {
    /// The submission by whose end `count` commands are done.
    pub fn covering(&self, count: u64) -> Option<Submission> {
        self.submitted.iter().find(|(end, _)| *end >= count).map(|&(_, submission)| submission)
    }

    fn oldest(&self) -> Option<Submission> {
        self.covering(0)
    }
}
