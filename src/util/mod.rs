//! Helpers that any module may use.

pub mod log;
pub mod os;
pub mod os_loader;
pub mod os_stdio;
