//! An outcome that is worked out once. A failure is kept too, so that it costs its time once, unless it may pass.

use super::Result;
use crate::abi::hipErrorOutOfMemory;
use crate::util::retry::Retried;

pub struct Remembered<T>(Retried<Result<T>>);

impl<T> Remembered<T> {
    pub const fn new() -> Self {
        Self(Retried::new())
    }

    /// The value, if it has been made.
    pub fn get(&self) -> Option<&T> {
        self.0.get()?.as_ref().ok()
    }

    pub fn get_or_make(&self, make: impl FnOnce() -> Result<T>) -> Result<&T> {
        let lasting = || match make() {
            Err(error) if error.code() == hipErrorOutOfMemory => Err(error),
            outcome => Ok(outcome),
        };
        self.0.get_or_try(lasting)?.as_ref().map_err(Clone::clone)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::abi::hipErrorInvalidImage;

    #[test]
    fn only_lack_of_memory_is_tried_again() {
        for (code, afterwards) in
            [(hipErrorOutOfMemory, Ok(&7)), (hipErrorInvalidImage, Err(hipErrorInvalidImage.into()))]
        {
            let value = Remembered::new();
            assert_eq!(value.get_or_make(|| Err(code.into())), Err(code.into()));
            assert_eq!(value.get_or_make(|| Ok(7)), afterwards);
        }
    }
}
