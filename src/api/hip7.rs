//! The rules that ROCm 7.0 changed. Each asks for the caller's major only once the majors would disagree.

use super::caller;
use crate::abi::hipError_t;
use crate::runtime::graph::capture;
use crate::runtime::{Error, Result};

pub fn is_caller() -> bool {
    caller::major() >= 7
}

/// A check that earlier majors make later, with another code, or not at all.
pub fn refuse(wrong: bool, code: hipError_t) -> Result<()> {
    if wrong && is_caller() { Err(code.into()) } else { Ok(()) }
}

/// For `map_err`: an error whose code has changed.
pub fn recode(before: hipError_t, since: hipError_t) -> impl Fn(Error) -> Error {
    move |error| if error.code() == before && is_caller() { Error::new(since) } else { error }
}

/// For a call that earlier majors allow during any capture.
pub fn in_capture(forbid: impl FnOnce() -> Result<()>) -> Result<()> {
    if capture::any() && is_caller() { forbid() } else { Ok(()) }
}

/// The same, for one that only a relaxed capture allows now.
pub fn forbid_unsafe() -> Result<()> {
    in_capture(capture::forbid_unsafe)
}
