//! The memory behind a texture or a surface, and views of it.

use super::*;

pub type hipResourceType = c_uint;
pub const hipResourceTypeArray: hipResourceType = 0x0;
pub const hipResourceTypeMipmappedArray: hipResourceType = 0x1;
pub const hipResourceTypeLinear: hipResourceType = 0x2;
pub const hipResourceTypePitch2D: hipResourceType = 0x3;

pub type HIPresourcetype = c_uint;
pub const HIP_RESOURCE_TYPE_ARRAY: HIPresourcetype = 0x0;
pub const HIP_RESOURCE_TYPE_MIPMAPPED_ARRAY: HIPresourcetype = 0x1;
pub const HIP_RESOURCE_TYPE_LINEAR: HIPresourcetype = 0x2;
pub const HIP_RESOURCE_TYPE_PITCH2D: HIPresourcetype = 0x3;
pub type hipResourcetype = HIPresourcetype;

pub type hipResourceViewFormat = c_uint;
pub const hipResViewFormatNone: hipResourceViewFormat = 0x0;
pub const hipResViewFormatUnsignedChar1: hipResourceViewFormat = 0x1;
pub const hipResViewFormatUnsignedChar2: hipResourceViewFormat = 0x2;
pub const hipResViewFormatUnsignedChar4: hipResourceViewFormat = 0x3;
pub const hipResViewFormatSignedChar1: hipResourceViewFormat = 0x4;
pub const hipResViewFormatSignedChar2: hipResourceViewFormat = 0x5;
pub const hipResViewFormatSignedChar4: hipResourceViewFormat = 0x6;
pub const hipResViewFormatUnsignedShort1: hipResourceViewFormat = 0x7;
pub const hipResViewFormatUnsignedShort2: hipResourceViewFormat = 0x8;
pub const hipResViewFormatUnsignedShort4: hipResourceViewFormat = 0x9;
pub const hipResViewFormatSignedShort1: hipResourceViewFormat = 0xa;
pub const hipResViewFormatSignedShort2: hipResourceViewFormat = 0xb;
pub const hipResViewFormatSignedShort4: hipResourceViewFormat = 0xc;
pub const hipResViewFormatUnsignedInt1: hipResourceViewFormat = 0xd;
pub const hipResViewFormatUnsignedInt2: hipResourceViewFormat = 0xe;
pub const hipResViewFormatUnsignedInt4: hipResourceViewFormat = 0xf;
pub const hipResViewFormatSignedInt1: hipResourceViewFormat = 0x10;
pub const hipResViewFormatSignedInt2: hipResourceViewFormat = 0x11;
pub const hipResViewFormatSignedInt4: hipResourceViewFormat = 0x12;
pub const hipResViewFormatHalf1: hipResourceViewFormat = 0x13;
pub const hipResViewFormatHalf2: hipResourceViewFormat = 0x14;
pub const hipResViewFormatHalf4: hipResourceViewFormat = 0x15;
pub const hipResViewFormatFloat1: hipResourceViewFormat = 0x16;
pub const hipResViewFormatFloat2: hipResourceViewFormat = 0x17;
pub const hipResViewFormatFloat4: hipResourceViewFormat = 0x18;
pub const hipResViewFormatUnsignedBlockCompressed1: hipResourceViewFormat = 0x19;
pub const hipResViewFormatUnsignedBlockCompressed2: hipResourceViewFormat = 0x1a;
pub const hipResViewFormatUnsignedBlockCompressed3: hipResourceViewFormat = 0x1b;
pub const hipResViewFormatUnsignedBlockCompressed4: hipResourceViewFormat = 0x1c;
pub const hipResViewFormatSignedBlockCompressed4: hipResourceViewFormat = 0x1d;
pub const hipResViewFormatUnsignedBlockCompressed5: hipResourceViewFormat = 0x1e;
pub const hipResViewFormatSignedBlockCompressed5: hipResourceViewFormat = 0x1f;
pub const hipResViewFormatUnsignedBlockCompressed6H: hipResourceViewFormat = 0x20;
pub const hipResViewFormatSignedBlockCompressed6H: hipResourceViewFormat = 0x21;
pub const hipResViewFormatUnsignedBlockCompressed7: hipResourceViewFormat = 0x22;

pub type HIPresourceViewFormat = c_uint;
pub const HIP_RES_VIEW_FORMAT_NONE: HIPresourceViewFormat = 0x0;
pub const HIP_RES_VIEW_FORMAT_UINT_1X8: HIPresourceViewFormat = 0x1;
pub const HIP_RES_VIEW_FORMAT_UINT_2X8: HIPresourceViewFormat = 0x2;
pub const HIP_RES_VIEW_FORMAT_UINT_4X8: HIPresourceViewFormat = 0x3;
pub const HIP_RES_VIEW_FORMAT_SINT_1X8: HIPresourceViewFormat = 0x4;
pub const HIP_RES_VIEW_FORMAT_SINT_2X8: HIPresourceViewFormat = 0x5;
pub const HIP_RES_VIEW_FORMAT_SINT_4X8: HIPresourceViewFormat = 0x6;
pub const HIP_RES_VIEW_FORMAT_UINT_1X16: HIPresourceViewFormat = 0x7;
pub const HIP_RES_VIEW_FORMAT_UINT_2X16: HIPresourceViewFormat = 0x8;
pub const HIP_RES_VIEW_FORMAT_UINT_4X16: HIPresourceViewFormat = 0x9;
pub const HIP_RES_VIEW_FORMAT_SINT_1X16: HIPresourceViewFormat = 0xa;
pub const HIP_RES_VIEW_FORMAT_SINT_2X16: HIPresourceViewFormat = 0xb;
pub const HIP_RES_VIEW_FORMAT_SINT_4X16: HIPresourceViewFormat = 0xc;
pub const HIP_RES_VIEW_FORMAT_UINT_1X32: HIPresourceViewFormat = 0xd;
pub const HIP_RES_VIEW_FORMAT_UINT_2X32: HIPresourceViewFormat = 0xe;
pub const HIP_RES_VIEW_FORMAT_UINT_4X32: HIPresourceViewFormat = 0xf;
pub const HIP_RES_VIEW_FORMAT_SINT_1X32: HIPresourceViewFormat = 0x10;
pub const HIP_RES_VIEW_FORMAT_SINT_2X32: HIPresourceViewFormat = 0x11;
pub const HIP_RES_VIEW_FORMAT_SINT_4X32: HIPresourceViewFormat = 0x12;
pub const HIP_RES_VIEW_FORMAT_FLOAT_1X16: HIPresourceViewFormat = 0x13;
pub const HIP_RES_VIEW_FORMAT_FLOAT_2X16: HIPresourceViewFormat = 0x14;
pub const HIP_RES_VIEW_FORMAT_FLOAT_4X16: HIPresourceViewFormat = 0x15;
pub const HIP_RES_VIEW_FORMAT_FLOAT_1X32: HIPresourceViewFormat = 0x16;
pub const HIP_RES_VIEW_FORMAT_FLOAT_2X32: HIPresourceViewFormat = 0x17;
pub const HIP_RES_VIEW_FORMAT_FLOAT_4X32: HIPresourceViewFormat = 0x18;
pub const HIP_RES_VIEW_FORMAT_UNSIGNED_BC1: HIPresourceViewFormat = 0x19;
pub const HIP_RES_VIEW_FORMAT_UNSIGNED_BC2: HIPresourceViewFormat = 0x1a;
pub const HIP_RES_VIEW_FORMAT_UNSIGNED_BC3: HIPresourceViewFormat = 0x1b;
pub const HIP_RES_VIEW_FORMAT_UNSIGNED_BC4: HIPresourceViewFormat = 0x1c;
pub const HIP_RES_VIEW_FORMAT_SIGNED_BC4: HIPresourceViewFormat = 0x1d;
pub const HIP_RES_VIEW_FORMAT_UNSIGNED_BC5: HIPresourceViewFormat = 0x1e;
pub const HIP_RES_VIEW_FORMAT_SIGNED_BC5: HIPresourceViewFormat = 0x1f;
pub const HIP_RES_VIEW_FORMAT_UNSIGNED_BC6H: HIPresourceViewFormat = 0x20;
pub const HIP_RES_VIEW_FORMAT_SIGNED_BC6H: HIPresourceViewFormat = 0x21;
pub const HIP_RES_VIEW_FORMAT_UNSIGNED_BC7: HIPresourceViewFormat = 0x22;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct hipResourceDesc {
    pub resType: hipResourceType,
    pub res: hipResourceDesc_res,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub union hipResourceDesc_res {
    pub array: hipResourceDesc_res_array,
    pub mipmap: hipResourceDesc_res_mipmap,
    pub linear: hipResourceDesc_res_linear,
    pub pitch2D: hipResourceDesc_res_pitch2D,
}

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipResourceDesc_res_array {
    pub array: hipArray_t,
}

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipResourceDesc_res_mipmap {
    pub mipmap: hipMipmappedArray_t,
}

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipResourceDesc_res_linear {
    pub devPtr: *mut c_void,
    pub desc: hipChannelFormatDesc,
    pub sizeInBytes: usize,
}

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipResourceDesc_res_pitch2D {
    pub devPtr: *mut c_void,
    pub desc: hipChannelFormatDesc,
    pub width: usize,
    pub height: usize,
    pub pitchInBytes: usize,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct HIP_RESOURCE_DESC {
    pub resType: HIPresourcetype,
    pub res: HIP_RESOURCE_DESC_res,
    pub flags: c_uint,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub union HIP_RESOURCE_DESC_res {
    pub array: HIP_RESOURCE_DESC_res_array,
    pub mipmap: HIP_RESOURCE_DESC_res_mipmap,
    pub linear: HIP_RESOURCE_DESC_res_linear,
    pub pitch2D: HIP_RESOURCE_DESC_res_pitch2D,
    pub reserved: HIP_RESOURCE_DESC_res_reserved,
}

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct HIP_RESOURCE_DESC_res_array {
    pub hArray: hipArray_t,
}

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct HIP_RESOURCE_DESC_res_mipmap {
    pub hMipmappedArray: hipMipmappedArray_t,
}

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct HIP_RESOURCE_DESC_res_linear {
    pub devPtr: hipDeviceptr_t,
    pub format: hipArray_Format,
    pub numChannels: c_uint,
    pub sizeInBytes: usize,
}

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct HIP_RESOURCE_DESC_res_pitch2D {
    pub devPtr: hipDeviceptr_t,
    pub format: hipArray_Format,
    pub numChannels: c_uint,
    pub width: usize,
    pub height: usize,
    pub pitchInBytes: usize,
}

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct HIP_RESOURCE_DESC_res_reserved {
    pub reserved: [c_int; 32],
}

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipResourceViewDesc {
    pub format: hipResourceViewFormat,
    pub width: usize,
    pub height: usize,
    pub depth: usize,
    pub firstMipmapLevel: c_uint,
    pub lastMipmapLevel: c_uint,
    pub firstLayer: c_uint,
    pub lastLayer: c_uint,
}

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct HIP_RESOURCE_VIEW_DESC {
    pub format: HIPresourceViewFormat,
    pub width: usize,
    pub height: usize,
    pub depth: usize,
    pub firstMipmapLevel: c_uint,
    pub lastMipmapLevel: c_uint,
    pub firstLayer: c_uint,
    pub lastLayer: c_uint,
    pub reserved: [c_uint; 16],
}

pub type hipArraySparseSubresourceType = c_uint;
pub const hipArraySparseSubresourceTypeSparseLevel: hipArraySparseSubresourceType = 0x0;
pub const hipArraySparseSubresourceTypeMiptail: hipArraySparseSubresourceType = 0x1;

zero_default![
    hipResourceDesc_res_array,
    hipResourceDesc_res_mipmap,
    hipResourceDesc_res_linear,
    hipResourceDesc_res_pitch2D,
    hipResourceDesc_res,
    hipResourceDesc,
    HIP_RESOURCE_DESC_res_array,
    HIP_RESOURCE_DESC_res_mipmap,
    HIP_RESOURCE_DESC_res_linear,
    HIP_RESOURCE_DESC_res_pitch2D,
    HIP_RESOURCE_DESC_res_reserved,
    HIP_RESOURCE_DESC_res,
    HIP_RESOURCE_DESC,
    hipResourceViewDesc,
    HIP_RESOURCE_VIEW_DESC,
];
