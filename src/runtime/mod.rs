//! HIP's rules: devices, memory, streams, events, modules and launches.

mod checker;
pub mod code;
mod context;
pub mod context_stack;
pub mod device;
mod discovery;
mod error;
pub mod event;
pub mod graph;
pub mod handles;
#[cfg(unix)]
pub mod hsa;
pub mod memory;
pub mod process;
pub mod properties;
pub mod rtc;
mod schedule;
mod seat;
pub mod services;
pub mod sharing;
pub mod stream;
pub mod survey;
pub mod texture;

pub use context::Context;
pub use discovery::visible_list;
pub use error::{Error, Result, require};

use crate::abi::{
    hipErrorDeinitialized, hipErrorLaunchFailure, hipErrorNotSupported, hipErrorOutOfMemory, hipErrorUnknown,
};
use crate::vulkan;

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
