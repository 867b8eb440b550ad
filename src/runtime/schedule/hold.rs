//! Holds a sequence until something outside the runtime's view comes true, such as a word of memory having a value.
//!
//! A worker asks the condition again and again, so no queue is held up and no other sequence waits.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{Command, Engine};
use crate::runtime::Result;

/// For this long the worker only yields between two questions.
const EAGER: Duration = Duration::from_micros(200);
/// After that it sleeps for this part of the time that it has waited, up to the longest nap.
const NAP_DIVISOR: u32 = 16;
const LONGEST_NAP: Duration = Duration::from_millis(1);

/// Is asked on a worker, under no lock, once the sequence's earlier commands have ended. It may block for a moment.
/// An error becomes the device's.
pub struct Condition(Box<dyn Fn() -> Result<bool> + Send + Sync>);

impl Command {
    /// A command that ends when the [`Condition`] holds.
    pub fn hold_until(condition: impl Fn() -> Result<bool> + Send + Sync + 'static) -> Self {
        Self::Hold(Arc::new(Condition(Box::new(condition))))
    }
}

impl Condition {
    /// Returns when the condition holds, or when the device has failed and nothing is left to hold back.
    pub(super) fn wait(&self, engine: &Engine) {
        let start = Instant::now();
        while engine.check().is_ok() {
            match (self.0)() {
                Ok(true) => return,
                Ok(false) if start.elapsed() < EAGER => std::thread::yield_now(),
                Ok(false) => std::thread::sleep((start.elapsed() / NAP_DIVISOR).min(LONGEST_NAP)),
                Err(error) => engine.fail(error),
            }
        }
    }
}
