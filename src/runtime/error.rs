//! How a HIP call fails.

use std::fmt;
use std::sync::Arc;

use crate::abi::{hipError_t, hipErrorInvalidValue};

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
