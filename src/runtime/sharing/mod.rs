//! Memory, events and semaphores that are shared with other processes, with Vulkan programs and with OpenGL.
//!
//! A process that exports something runs a [`server`]. A [`Handle`] names the server and what it offers, and whoever
//! opens the handle gets a file for it over a [`link`].

mod description;
pub mod event;
pub mod external;
pub mod graphics;
mod handle;
mod link;
pub mod memory;
mod mirror;
#[cfg(unix)]
pub mod page;
pub mod physical;
pub mod pool;
pub mod semaphore;
mod server;
mod window;

use std::sync::Arc;
use std::time::Duration;

#[cfg(unix)]
pub use handle::Brief;
pub use handle::Handle;

use super::schedule::Command;
use super::{Context, Error, Result};
use crate::abi::{hipErrorInvalidValue, hipErrorNotSupported, hipErrorOperatingSystem};
use crate::vulkan;

/// How often a waiting thread looks whether its wait has become hopeless.
const NAP: Duration = Duration::from_millis(100);

pub(super) fn destroy_all(context: &Arc<Context>) {
    external::destroy_all(context);
    graphics::destroy_all(context);
    semaphore::destroy_all(context);
}

/// A command that acts once its stream's earlier work has ended, and not at all if the device has failed.
fn when_reached(action: impl Fn() -> Result<()> + Send + Sync + 'static) -> Command {
    Command::hold_until(move || action().map(|()| true))
}

fn system_error(error: std::io::Error) -> Error {
    if error.kind() == std::io::ErrorKind::Unsupported {
        return Error::with_cause(hipErrorNotSupported, "processes can share memory and events only on Linux");
    }
    Error::with_cause(hipErrorOperatingSystem, format!("the operating system refused a socket or a file: {error}"))
}

/// The error of an import from a file that the program gave.
pub(super) fn rejected(error: vulkan::Error) -> Error {
    match error {
        vulkan::Error::Driver(_) => Error::with_cause(
            hipErrorInvalidValue,
            format!(
                "{error}; export an opaque file descriptor from the same device and driver, and describe it exactly"
            ),
        ),
        other => other.into(),
    }
}
