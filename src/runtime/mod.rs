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
mod remembered;
pub mod rtc;
mod schedule;
mod seat;
pub mod services;
pub mod sharing;
pub mod stream;
pub mod survey;
pub mod texture;

pub use context::Context;
pub use discovery::{visible, visible_list};
pub use error::{Error, Result, require};
