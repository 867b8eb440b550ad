//! A HIP runtime on Vulkan compute, with a compiler from AMD machine code to SPIR-V.
//!
//! docs/architecture.md says what each module does and which others it may use.

pub mod abi;
#[macro_use]
mod api;
pub mod code_object;
pub mod compiler;
#[cfg(unix)]
mod hsa;
#[macro_use]
pub mod ir;
pub mod isa;
pub mod lift;
mod opengl;
pub mod passes;
mod runtime;
pub mod spirv;
pub mod tools;
pub mod translate;
mod util;
mod vulkan;

pub use runtime::code::target::processor;
