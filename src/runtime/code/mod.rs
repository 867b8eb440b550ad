//! Device code: modules and their functions, their loading onto a device, and launches.

mod ahead;
mod arguments;
mod configuration;
mod cooperative;
mod features;
mod image;
mod launch;
mod loaded;
mod module;
pub mod occupancy;
#[cfg(unix)]
pub(super) mod packet;
pub mod registry;
pub mod target;
mod variants;

pub use ahead::Translator;
pub use arguments::Arguments;
pub(super) use arguments::set_address;
pub use configuration::Configuration;
pub use cooperative::{Part, launch_on_several};
pub(super) use launch::commands;
pub use launch::{launch, launch_between};
pub(super) use loaded::LoadedCode;
#[cfg(unix)]
pub(super) use loaded::place;
pub use loaded::variable;
pub use module::{Function, Module};
