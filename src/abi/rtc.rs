//! The types of hiprtc.h.

use super::*;

pub type hiprtcResult = c_uint;
pub const HIPRTC_SUCCESS: hiprtcResult = 0;
pub const HIPRTC_ERROR_OUT_OF_MEMORY: hiprtcResult = 1;
pub const HIPRTC_ERROR_PROGRAM_CREATION_FAILURE: hiprtcResult = 2;
pub const HIPRTC_ERROR_INVALID_INPUT: hiprtcResult = 3;
pub const HIPRTC_ERROR_INVALID_PROGRAM: hiprtcResult = 4;
pub const HIPRTC_ERROR_INVALID_OPTION: hiprtcResult = 5;
pub const HIPRTC_ERROR_COMPILATION: hiprtcResult = 6;
pub const HIPRTC_ERROR_BUILTIN_OPERATION_FAILURE: hiprtcResult = 7;
pub const HIPRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION: hiprtcResult = 8;
pub const HIPRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION: hiprtcResult = 9;
pub const HIPRTC_ERROR_NAME_EXPRESSION_NOT_VALID: hiprtcResult = 10;
pub const HIPRTC_ERROR_INTERNAL_ERROR: hiprtcResult = 11;
pub const HIPRTC_ERROR_LINKING: hiprtcResult = 100;

pub type hiprtcJIT_option = c_uint;
pub const HIPRTC_JIT_MAX_REGISTERS: hiprtcJIT_option = 0;
pub const HIPRTC_JIT_THREADS_PER_BLOCK: hiprtcJIT_option = 1;
pub const HIPRTC_JIT_WALL_TIME: hiprtcJIT_option = 2;
pub const HIPRTC_JIT_INFO_LOG_BUFFER: hiprtcJIT_option = 3;
pub const HIPRTC_JIT_INFO_LOG_BUFFER_SIZE_BYTES: hiprtcJIT_option = 4;
pub const HIPRTC_JIT_ERROR_LOG_BUFFER: hiprtcJIT_option = 5;
pub const HIPRTC_JIT_ERROR_LOG_BUFFER_SIZE_BYTES: hiprtcJIT_option = 6;
pub const HIPRTC_JIT_OPTIMIZATION_LEVEL: hiprtcJIT_option = 7;
pub const HIPRTC_JIT_TARGET_FROM_HIPCONTEXT: hiprtcJIT_option = 8;
pub const HIPRTC_JIT_TARGET: hiprtcJIT_option = 9;
pub const HIPRTC_JIT_FALLBACK_STRATEGY: hiprtcJIT_option = 10;
pub const HIPRTC_JIT_GENERATE_DEBUG_INFO: hiprtcJIT_option = 11;
pub const HIPRTC_JIT_LOG_VERBOSE: hiprtcJIT_option = 12;
pub const HIPRTC_JIT_GENERATE_LINE_INFO: hiprtcJIT_option = 13;
pub const HIPRTC_JIT_CACHE_MODE: hiprtcJIT_option = 14;
pub const HIPRTC_JIT_NEW_SM3X_OPT: hiprtcJIT_option = 15;
pub const HIPRTC_JIT_FAST_COMPILE: hiprtcJIT_option = 16;
pub const HIPRTC_JIT_GLOBAL_SYMBOL_NAMES: hiprtcJIT_option = 17;
pub const HIPRTC_JIT_GLOBAL_SYMBOL_ADDRESS: hiprtcJIT_option = 18;
pub const HIPRTC_JIT_GLOBAL_SYMBOL_COUNT: hiprtcJIT_option = 19;
pub const HIPRTC_JIT_LTO: hiprtcJIT_option = 20;
pub const HIPRTC_JIT_FTZ: hiprtcJIT_option = 21;
pub const HIPRTC_JIT_PREC_DIV: hiprtcJIT_option = 22;
pub const HIPRTC_JIT_PREC_SQRT: hiprtcJIT_option = 23;
pub const HIPRTC_JIT_FMA: hiprtcJIT_option = 24;
pub const HIPRTC_JIT_NUM_OPTIONS: hiprtcJIT_option = 25;
pub const HIPRTC_JIT_IR_TO_ISA_OPT_EXT: hiprtcJIT_option = 10000;
pub const HIPRTC_JIT_IR_TO_ISA_OPT_COUNT_EXT: hiprtcJIT_option = 10001;

pub type hiprtcJITInputType = c_uint;
pub const HIPRTC_JIT_INPUT_CUBIN: hiprtcJITInputType = 0;
pub const HIPRTC_JIT_INPUT_PTX: hiprtcJITInputType = 1;
pub const HIPRTC_JIT_INPUT_FATBINARY: hiprtcJITInputType = 2;
pub const HIPRTC_JIT_INPUT_OBJECT: hiprtcJITInputType = 3;
pub const HIPRTC_JIT_INPUT_LIBRARY: hiprtcJITInputType = 4;
pub const HIPRTC_JIT_INPUT_NVVM: hiprtcJITInputType = 5;
pub const HIPRTC_JIT_NUM_LEGACY_INPUT_TYPES: hiprtcJITInputType = 6;
pub const HIPRTC_JIT_INPUT_LLVM_BITCODE: hiprtcJITInputType = 100;
pub const HIPRTC_JIT_INPUT_LLVM_BUNDLED_BITCODE: hiprtcJITInputType = 101;
pub const HIPRTC_JIT_INPUT_LLVM_ARCHIVES_OF_BUNDLED_BITCODE: hiprtcJITInputType = 102;
pub const HIPRTC_JIT_NUM_INPUT_TYPES: hiprtcJITInputType = 9;

pub struct _hiprtcProgram;
pub type hiprtcProgram = *mut _hiprtcProgram;

pub struct ihiprtcLinkState;
pub type hiprtcLinkState = *mut ihiprtcLinkState;
