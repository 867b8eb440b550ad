//! How a HIP call fails.

use std::fmt;
use std::sync::Arc;

use crate::abi::*;
use crate::vulkan;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A HIP error code. A bare code converts to one: `.ok_or(hipErrorInvalidValue)?`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error {
    code: hipError_t,
    cause: Option<Arc<str>>,
}

impl Error {
    /// An error that AMD's runtime would give too, so its code says enough. Nothing is printed.
    pub const fn new(code: hipError_t) -> Self {
        Self { code, cause: None }
    }

    /// An error that is hipvk's own. The cause, which should name the way out, goes to stderr.
    pub fn with_cause(code: hipError_t, cause: impl fmt::Display) -> Self {
        Self { code, cause: Some(cause.to_string().into()) }
    }

    pub fn code(&self) -> hipError_t {
        self.code
    }

    pub fn cause(&self) -> Option<&str> {
        self.cause.as_deref()
    }
}

/// `hipErrorInvalidValue` unless the condition holds.
pub fn require(condition: bool) -> Result<()> {
    if condition { Ok(()) } else { Err(hipErrorInvalidValue.into()) }
}

impl From<hipError_t> for Error {
    fn from(code: hipError_t) -> Self {
        Self::new(code)
    }
}

impl From<vulkan::Error> for Error {
    fn from(error: vulkan::Error) -> Self {
        match error {
            vulkan::Error::OutOfMemory => Self::new(hipErrorOutOfMemory),
            vulkan::Error::Lost => Self::with_cause(
                hipErrorLaunchFailure,
                "the Vulkan device was lost, perhaps to a bad address in a kernel; hipDeviceReset opens it again",
            ),
            vulkan::Error::Abandoned => Self::with_cause(hipErrorDeinitialized, error),
            vulkan::Error::Unsupported(_) => Self::with_cause(hipErrorNotSupported, error),
            vulkan::Error::Driver(_) => Self::with_cause(hipErrorUnknown, error),
        }
    }
}
