//! Copies in batches, and boxes between devices, which ROCm 7.1 added.

use super::*;

pub type hipMemcpyFlags = c_uint;
pub const hipMemcpyFlagDefault: hipMemcpyFlags = 0x0;
pub const hipMemcpyFlagPreferOverlapWithCompute: hipMemcpyFlags = 0x1;

pub type hipMemcpySrcAccessOrder = c_uint;
pub const hipMemcpySrcAccessOrderInvalid: hipMemcpySrcAccessOrder = 0x0;
pub const hipMemcpySrcAccessOrderStream: hipMemcpySrcAccessOrder = 0x1;
pub const hipMemcpySrcAccessOrderDuringApiCall: hipMemcpySrcAccessOrder = 0x2;
pub const hipMemcpySrcAccessOrderAny: hipMemcpySrcAccessOrder = 0x3;
pub const hipMemcpySrcAccessOrderMax: hipMemcpySrcAccessOrder = 0x7fffffff;

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipMemcpyAttributes {
    pub srcAccessOrder: hipMemcpySrcAccessOrder,
    pub srcLocHint: hipMemLocation,
    pub dstLocHint: hipMemLocation,
    pub flags: c_uint,
}

pub type hipMemcpy3DOperandType = c_uint;
pub const hipMemcpyOperandTypePointer: hipMemcpy3DOperandType = 0x1;
pub const hipMemcpyOperandTypeArray: hipMemcpy3DOperandType = 0x2;
pub const hipMemcpyOperandTypeMax: hipMemcpy3DOperandType = 0x7fffffff;

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipOffset3D {
    pub x: usize,
    pub y: usize,
    pub z: usize,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct hipMemcpy3DOperand {
    pub r#type: hipMemcpy3DOperandType,
    pub op: hipMemcpy3DOperand_op,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub union hipMemcpy3DOperand_op {
    pub ptr: hipMemcpy3DOperand_op_ptr,
    pub array: hipMemcpy3DOperand_op_array,
}

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipMemcpy3DOperand_op_ptr {
    pub ptr: *mut c_void,
    pub rowLength: usize,
    pub layerHeight: usize,
    pub locHint: hipMemLocation,
}

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipMemcpy3DOperand_op_array {
    pub array: hipArray_t,
    pub offset: hipOffset3D,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct hipMemcpy3DBatchOp {
    pub src: hipMemcpy3DOperand,
    pub dst: hipMemcpy3DOperand,
    pub extent: hipExtent,
    pub srcAccessOrder: hipMemcpySrcAccessOrder,
    pub flags: c_uint,
}

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipMemcpy3DPeerParms {
    pub srcArray: hipArray_t,
    pub srcPos: hipPos,
    pub srcPtr: hipPitchedPtr,
    pub srcDevice: c_int,
    pub dstArray: hipArray_t,
    pub dstPos: hipPos,
    pub dstPtr: hipPitchedPtr,
    pub dstDevice: c_int,
    pub extent: hipExtent,
}
