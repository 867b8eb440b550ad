//! The intermediate representation.

#![forbid(unsafe_code)]

mod features;
pub mod launch;

pub use features::Features;
