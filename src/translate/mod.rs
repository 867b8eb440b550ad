//! A kernel's machine code to SPIR-V.

#![forbid(unsafe_code)]

pub use crate::ir::{Features, launch};

/// Why a kernel cannot be translated, in one line.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

/// A kernel, lifted and ready to be specialised for a launch.
pub struct Kernel {}

/// What a launch fixes in the code: its block, its LDS and stack sizes, and the alignment of its pointers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Variant {}

/// A compute shader with the entry point `main`. It uses no descriptors. One workgroup runs one HIP block.
pub struct Shader {
    pub spirv: Vec<u32>,
    /// The words of the launch block to pass as push constants, in order.
    pub push_words: Vec<u32>,
    /// Whether the launch block must be in device-readable memory, at [`launch::SELF_ADDRESS`].
    pub reads_block: bool,
    /// Whether the shader can store to [`launch::FAULT_ADDRESS`].
    pub can_trap: bool,
}

/// How well the translator handles a processor such as `gfx1030`: lower is better, `None` not at all.
pub fn preference(processor: &str) -> Option<u32> {
    processor.starts_with("gfx103").then_some(0)
}

impl Kernel {
    /// The variant that serves this launch block.
    pub fn variant(&self, _block: &[u32]) -> Variant {
        Variant {}
    }

    pub fn compile(&self, _variant: &Variant) -> Result<Shader, Error> {
        Err(Error("the translator has no back end".into()))
    }
}
