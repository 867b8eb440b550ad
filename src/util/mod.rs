//! Helpers that any module may use.

pub mod cache;
pub mod environment;
pub mod findings;
pub mod journal;
pub mod lock;
pub mod log;
pub mod matrix;
pub mod names;
#[cfg_attr(windows, path = "os_windows/os.rs")]
pub mod os;
pub mod os_child;
#[cfg(unix)]
pub mod os_descriptor;
pub mod os_library;
#[cfg_attr(windows, path = "os_windows/os_loader.rs")]
pub mod os_loader;
pub mod os_private;
#[cfg(unix)]
pub mod os_shared;
#[cfg(unix)]
pub mod os_socket;
pub mod os_stdio;
pub mod os_timeline;
pub mod packing;
pub mod retry;
pub mod rocprofiler;
pub mod timeline;
#[cfg(windows)]
#[path = "os_windows/unshared.rs"]
mod unshared;

#[cfg(windows)]
pub use unshared::{os_descriptor, os_shared, os_socket};
