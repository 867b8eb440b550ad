//! Textures and surfaces.

use super::*;

pub const HIP_TRSA_OVERRIDE_FORMAT: c_uint = 0x01;
pub const HIP_TRSF_READ_AS_INTEGER: c_uint = 0x01;
pub const HIP_TRSF_NORMALIZED_COORDINATES: c_uint = 0x02;
pub const HIP_TRSF_SRGB: c_uint = 0x10;

pub type HIPaddress_mode = c_uint;
pub const HIP_TR_ADDRESS_MODE_WRAP: HIPaddress_mode = 0;
pub const HIP_TR_ADDRESS_MODE_CLAMP: HIPaddress_mode = 1;
pub const HIP_TR_ADDRESS_MODE_MIRROR: HIPaddress_mode = 2;
pub const HIP_TR_ADDRESS_MODE_BORDER: HIPaddress_mode = 3;

pub type HIPfilter_mode = c_uint;
pub const HIP_TR_FILTER_MODE_POINT: HIPfilter_mode = 0;
pub const HIP_TR_FILTER_MODE_LINEAR: HIPfilter_mode = 1;

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct HIP_TEXTURE_DESC {
    pub addressMode: [HIPaddress_mode; 3],
    pub filterMode: HIPfilter_mode,
    pub flags: c_uint,
    pub maxAnisotropy: c_uint,
    pub mipmapFilterMode: HIPfilter_mode,
    pub mipmapLevelBias: f32,
    pub minMipmapLevelClamp: f32,
    pub maxMipmapLevelClamp: f32,
    pub borderColor: [f32; 4],
    pub reserved: [c_int; 12],
}

pub const hipTextureType1D: c_uint = 0x01;
pub const hipTextureType2D: c_uint = 0x02;
pub const hipTextureType3D: c_uint = 0x03;
pub const hipTextureTypeCubemap: c_uint = 0x0C;
pub const hipTextureType1DLayered: c_uint = 0xF1;
pub const hipTextureType2DLayered: c_uint = 0xF2;
pub const hipTextureTypeCubemapLayered: c_uint = 0xFC;

pub const HIP_IMAGE_OBJECT_SIZE_DWORD: c_uint = 12;

pub const HIP_SAMPLER_OBJECT_SIZE_DWORD: c_uint = 8;
pub const HIP_SAMPLER_OBJECT_OFFSET_DWORD: c_uint = 12;

pub const HIP_TEXTURE_OBJECT_SIZE_DWORD: c_uint = 20;

pub struct __hip_texture(());
pub type hipTextureObject_t = *mut __hip_texture;

pub type hipTextureAddressMode = c_uint;
pub const hipAddressModeWrap: hipTextureAddressMode = 0;
pub const hipAddressModeClamp: hipTextureAddressMode = 1;
pub const hipAddressModeMirror: hipTextureAddressMode = 2;
pub const hipAddressModeBorder: hipTextureAddressMode = 3;

pub type hipTextureFilterMode = c_uint;
pub const hipFilterModePoint: hipTextureFilterMode = 0;
pub const hipFilterModeLinear: hipTextureFilterMode = 1;

pub type hipTextureReadMode = c_uint;
pub const hipReadModeElementType: hipTextureReadMode = 0;
pub const hipReadModeNormalizedFloat: hipTextureReadMode = 1;

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct textureReference {
    pub normalized: c_int,
    pub readMode: hipTextureReadMode,
    pub filterMode: hipTextureFilterMode,
    pub addressMode: [hipTextureAddressMode; 3],
    pub channelDesc: hipChannelFormatDesc,
    pub sRGB: c_int,
    pub maxAnisotropy: c_uint,
    pub mipmapFilterMode: hipTextureFilterMode,
    pub mipmapLevelBias: f32,
    pub minMipmapLevelClamp: f32,
    pub maxMipmapLevelClamp: f32,
    pub textureObject: hipTextureObject_t,
    pub numChannels: c_int,
    pub format: hipArray_Format,
}

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipTextureDesc {
    pub addressMode: [hipTextureAddressMode; 3],
    pub filterMode: hipTextureFilterMode,
    pub readMode: hipTextureReadMode,
    pub sRGB: c_int,
    pub borderColor: [f32; 4],
    pub normalizedCoords: c_int,
    pub maxAnisotropy: c_uint,
    pub mipmapFilterMode: hipTextureFilterMode,
    pub mipmapLevelBias: f32,
    pub minMipmapLevelClamp: f32,
    pub maxMipmapLevelClamp: f32,
}

pub struct __hip_surface(());
pub type hipSurfaceObject_t = *mut __hip_surface;

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct surfaceReference {
    pub surfaceObject: hipSurfaceObject_t,
}

pub type hipSurfaceBoundaryMode = c_uint;
pub const hipBoundaryModeZero: hipSurfaceBoundaryMode = 0;
pub const hipBoundaryModeTrap: hipSurfaceBoundaryMode = 1;
pub const hipBoundaryModeClamp: hipSurfaceBoundaryMode = 2;

zero_default![HIP_TEXTURE_DESC, textureReference, hipTextureDesc, surfaceReference,];
