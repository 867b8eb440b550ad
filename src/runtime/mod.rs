//! HIP's rules.

mod error;

pub use error::{Error, Result};
