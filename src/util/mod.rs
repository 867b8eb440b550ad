//! Helpers that any module may use.

pub mod log;
pub mod os_loader;
