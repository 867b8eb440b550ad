//! Batches of stream memory operations, from ROCm 6.4 on.

use super::*;

pub type hipStreamBatchMemOpType = c_uint;
pub const hipStreamMemOpWaitValue32: hipStreamBatchMemOpType = 1;
pub const hipStreamMemOpWriteValue32: hipStreamBatchMemOpType = 2;
pub const hipStreamMemOpFlushRemoteWrites: hipStreamBatchMemOpType = 3;
pub const hipStreamMemOpWaitValue64: hipStreamBatchMemOpType = 4;
pub const hipStreamMemOpWriteValue64: hipStreamBatchMemOpType = 5;
pub const hipStreamMemOpBarrier: hipStreamBatchMemOpType = 6;

#[repr(C)]
#[derive(Clone, Copy)]
pub union hipStreamMemOp_word {
    pub value: u32,
    pub value64: u64,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct hipStreamMemOpWaitValueParams_t {
    pub operation: hipStreamBatchMemOpType,
    pub address: hipDeviceptr_t,
    pub word: hipStreamMemOp_word,
    pub flags: c_uint,
    pub alias: hipDeviceptr_t,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct hipStreamMemOpWriteValueParams_t {
    pub operation: hipStreamBatchMemOpType,
    pub address: hipDeviceptr_t,
    pub word: hipStreamMemOp_word,
    pub flags: c_uint,
    pub alias: hipDeviceptr_t,
}

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipStreamMemOpFlushRemoteWritesParams_t {
    pub operation: hipStreamBatchMemOpType,
    pub flags: c_uint,
}

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipStreamMemOpMemoryBarrierParams_t {
    pub operation: hipStreamBatchMemOpType,
    pub flags: c_uint,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub union hipStreamBatchMemOpParams {
    pub operation: hipStreamBatchMemOpType,
    pub waitValue: hipStreamMemOpWaitValueParams_t,
    pub writeValue: hipStreamMemOpWriteValueParams_t,
    pub flushRemoteWrites: hipStreamMemOpFlushRemoteWritesParams_t,
    pub memoryBarrier: hipStreamMemOpMemoryBarrierParams_t,
    pub pad: [u64; 6],
}

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipBatchMemOpNodeParams {
    pub ctx: hipCtx_t,
    pub count: c_uint,
    pub paramArray: *mut hipStreamBatchMemOpParams,
    pub flags: c_uint,
}
