//! Helpers that any module may use.

pub mod cache;
pub mod log;
pub mod os;
pub mod os_child;
pub mod os_descriptor;
pub mod os_loader;
pub mod os_private;
pub mod os_shared;
pub mod os_socket;
pub mod os_stdio;
pub mod os_timeline;
pub mod packing;
pub mod timeline;
