//! Device code: modules and their functions, their loading onto a device, and launches.

mod ahead;
mod arguments;
mod launch;
mod loaded;
mod module;
pub mod occupancy;
pub mod registry;
pub mod target;
mod variants;

pub use ahead::Translator;
pub use arguments::Arguments;
pub(super) use arguments::set_address;
pub(super) use launch::commands;
pub use launch::{Configuration, launch};
pub(super) use loaded::LoadedCode;
pub use loaded::variable;
pub use module::{Function, Module};
