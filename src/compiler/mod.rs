//! Drives clang, for hipRTC and `hipcc`. Nothing else in hipvk needs a compiler.
//!
//! Arguments go to the compiler one by one, never through a shell.

#![forbid(unsafe_code)]

mod compile;
mod link;
mod names;
mod toolchain;
mod workspace;

pub use compile::{Compiled, Source, compile};
pub use link::{Packaging, link, unpack};
pub use toolchain::Toolchain;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Says what is missing and how to get it.
    #[error("{0}")]
    NoToolchain(String),
    /// The compiler's diagnostics, or ours in the same style.
    #[error("{0}")]
    Rejected(String),
    #[error("error: cannot {0}: {1}\n")]
    System(String, std::io::Error),
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The words of an environment variable that adds options.
fn appended_options(variable: &str) -> Vec<String> {
    std::env::var(variable).unwrap_or_default().split_whitespace().map(str::to_owned).collect()
}
