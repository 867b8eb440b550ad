//! A value that is made once, by the first try that succeeds. Lack of memory must not be remembered.

use std::sync::OnceLock;

use parking_lot::Mutex;

pub struct Retried<T> {
    value: OnceLock<T>,
    /// Has no rank, like the lock inside a `OnceLock`: what makes a value never asks for it.
    making: Mutex<()>,
}

impl<T> Retried<T> {
    pub const fn new() -> Self {
        Self { value: OnceLock::new(), making: Mutex::new(()) }
    }

    pub fn get(&self) -> Option<&T> {
        self.value.get()
    }

    /// One thread tries at a time.
    pub fn get_or_try<E>(&self, make: impl FnOnce() -> Result<T, E>) -> Result<&T, E> {
        if let Some(value) = self.get() {
            return Ok(value);
        }
        let _alone = self.making.lock();
        self.get().map_or_else(|| make().map(|value| self.value.get_or_init(|| value)), Ok)
    }
}
