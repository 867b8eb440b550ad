//! The functions of libhsa-runtime64: each converts and validates its arguments, then calls `runtime`.
//!
//! To add one, write it in any file here. `exports.txt` gives it its place in a table, through which programs call it.
//!
//! Each takes its arguments on the terms of HSA's documentation: a pointer that is not null is valid for what the
//! function does with it. A struct that holds only a handle is passed as that number is.

#[macro_use]
mod boundary;

mod agent;
mod code_object;
mod executable;
mod image;
mod isa;
mod loader;
mod memory;
mod pointer;
mod pool;
mod profiling;
mod queue;
mod sampler;
mod sharing;
mod signal;
mod symbol;
mod system;
mod tables;
mod transfer;
mod virtual_memory;
