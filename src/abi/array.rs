//! Arrays and their element formats.

use super::*;

pub type hipChannelFormatKind = c_uint;
pub const hipChannelFormatKindSigned: hipChannelFormatKind = 0;
pub const hipChannelFormatKindUnsigned: hipChannelFormatKind = 1;
pub const hipChannelFormatKindFloat: hipChannelFormatKind = 2;
pub const hipChannelFormatKindNone: hipChannelFormatKind = 3;

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipChannelFormatDesc {
    pub x: c_int,
    pub y: c_int,
    pub z: c_int,
    pub w: c_int,
    pub f: hipChannelFormatKind,
}

pub struct hipArray(());
pub type hipArray_t = *mut hipArray;

pub type hipArray_const_t = *const hipArray;

pub type hipArray_Format = c_uint;
pub const HIP_AD_FORMAT_UNSIGNED_INT8: hipArray_Format = 0x1;
pub const HIP_AD_FORMAT_UNSIGNED_INT16: hipArray_Format = 0x2;
pub const HIP_AD_FORMAT_UNSIGNED_INT32: hipArray_Format = 0x3;
pub const HIP_AD_FORMAT_SIGNED_INT8: hipArray_Format = 0x8;
pub const HIP_AD_FORMAT_SIGNED_INT16: hipArray_Format = 0x9;
pub const HIP_AD_FORMAT_SIGNED_INT32: hipArray_Format = 0xa;
pub const HIP_AD_FORMAT_HALF: hipArray_Format = 0x10;
pub const HIP_AD_FORMAT_FLOAT: hipArray_Format = 0x20;

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct HIP_ARRAY_DESCRIPTOR {
    pub Width: usize,
    pub Height: usize,
    pub Format: hipArray_Format,
    pub NumChannels: c_uint,
}

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct HIP_ARRAY3D_DESCRIPTOR {
    pub Width: usize,
    pub Height: usize,
    pub Depth: usize,
    pub Format: hipArray_Format,
    pub NumChannels: c_uint,
    pub Flags: c_uint,
}

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipMipmappedArray {
    pub data: *mut c_void,
    pub desc: hipChannelFormatDesc,
    pub r#type: c_uint,
    pub width: c_uint,
    pub height: c_uint,
    pub depth: c_uint,
    pub min_mipmap_level: c_uint,
    pub max_mipmap_level: c_uint,
    pub flags: c_uint,
    pub format: hipArray_Format,
    pub num_channels: c_uint,
}

pub type hipMipmappedArray_t = *mut hipMipmappedArray;

pub type hipmipmappedArray = hipMipmappedArray_t;

pub type hipMipmappedArray_const_t = *const hipMipmappedArray;

pub const hipArrayDefault: c_uint = 0x00;
pub const hipArrayLayered: c_uint = 0x01;
pub const hipArraySurfaceLoadStore: c_uint = 0x02;
pub const hipArrayCubemap: c_uint = 0x04;
pub const hipArrayTextureGather: c_uint = 0x08;

zero_default![hipChannelFormatDesc, HIP_ARRAY_DESCRIPTOR, HIP_ARRAY3D_DESCRIPTOR, hipMipmappedArray,];
