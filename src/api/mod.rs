//! The exported functions: each converts and validates its arguments, then calls `runtime`.
//!
//! To add one, write it in any file here as `error.rs` shows. It is exported as `exports.txt` says.
//!
//! Every function is `unsafe` on the terms of HIP's documentation: a pointer that is not null is
//! valid for what the function does with it.

#![allow(non_snake_case, non_upper_case_globals)]

#[macro_use]
pub mod boundary;

mod allocation;
mod array;
mod array_copy;
mod batch_copy;
mod call_configuration;
mod caller;
mod calls;
mod choice;
mod context;
pub mod convert;
mod cooperative;
mod copy;
mod device;
mod device_settings;
mod error;
mod error_text;
mod event;
mod exports;
mod external;
mod fill;
mod function;
mod graph;
pub mod half;
mod hip5;
mod hip5_minor;
mod hip7;
mod hooks;
mod ipc;
mod launch;
mod launch_attribute;
mod library;
mod link;
mod managed;
mod module;
mod occupancy;
mod opengl;
mod peer;
mod pointer;
mod pool;
mod properties;
mod register;
/// cbindgen:ignore
mod rtc;
mod stream;
mod stream_attribute;
mod stream_value;
mod symbol;
mod texture;
mod texture_binding;
mod texture_settings;
mod virtual_memory;
mod volume;
