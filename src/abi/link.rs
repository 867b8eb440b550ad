//! The types of the runtime's linker, which ROCm 6.4 added.

use super::*;

pub type hipJitInputType = c_uint;
pub const hipJitInputCubin: hipJitInputType = 0;
pub const hipJitInputPtx: hipJitInputType = 1;
pub const hipJitInputFatBinary: hipJitInputType = 2;
pub const hipJitInputObject: hipJitInputType = 3;
pub const hipJitInputLibrary: hipJitInputType = 4;
pub const hipJitInputNvvm: hipJitInputType = 5;
pub const hipJitNumLegacyInputTypes: hipJitInputType = 6;
pub const hipJitInputLLVMBitcode: hipJitInputType = 100;
pub const hipJitInputLLVMBundledBitcode: hipJitInputType = 101;
pub const hipJitInputLLVMArchivesOfBundledBitcode: hipJitInputType = 102;
pub const hipJitInputSpirv: hipJitInputType = 103;
pub const hipJitNumInputTypes: hipJitInputType = 10;

pub struct ihipLinkState_t;
pub type hipLinkState_t = *mut ihipLinkState_t;
