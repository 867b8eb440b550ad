//! Texture and surface objects, in runtime and in driver style.

use std::ffi::c_void;

use super::boundary::store;
use super::convert::{load, require};
use crate::abi::*;
use crate::runtime::texture::object::{self, Object, Resource};
use crate::runtime::texture::{Element, array};
use crate::runtime::{Result, device};

fn resource_of(desc: hipResourceDesc) -> Result<Resource> {
    // SAFETY: the type names the member, and any bits are valid in each.
    Ok(unsafe {
        match desc.resType {
            hipResourceTypeArray => Resource::Array(array::find(desc.res.array.array as u64)?),
            hipResourceTypeMipmappedArray => Resource::Array(array::find_mipmapped(desc.res.mipmap.mipmap as u64)?),
            hipResourceTypeLinear => {
                let it = desc.res.linear;
                Resource::Linear {
                    address: it.devPtr as u64,
                    element: Element::of_channels(it.desc)?,
                    bytes: it.sizeInBytes as u64,
                }
            }
            hipResourceTypePitch2D => {
                let it = desc.res.pitch2D;
                let [width, height, pitch] = [it.width, it.height, it.pitchInBytes].map(|size| size as u64);
                Resource::Pitched {
                    address: it.devPtr as u64,
                    element: Element::of_channels(it.desc)?,
                    width,
                    height,
                    pitch,
                }
            }
            _ => return Err(hipErrorInvalidValue.into()),
        }
    })
}

fn driver_resource_of(desc: HIP_RESOURCE_DESC) -> Result<Resource> {
    require(desc.flags == 0)?;
    // SAFETY: the type names the member, and any bits are valid in each.
    Ok(unsafe {
        match desc.resType {
            HIP_RESOURCE_TYPE_ARRAY => Resource::Array(array::find(desc.res.array.hArray as u64)?),
            HIP_RESOURCE_TYPE_MIPMAPPED_ARRAY => {
                Resource::Array(array::find_mipmapped(desc.res.mipmap.hMipmappedArray as u64)?)
            }
            HIP_RESOURCE_TYPE_LINEAR => {
                let it = desc.res.linear;
                let element = Element::new(it.format, it.numChannels)?;
                Resource::Linear { address: it.devPtr as u64, element, bytes: it.sizeInBytes as u64 }
            }
            HIP_RESOURCE_TYPE_PITCH2D => {
                let it = desc.res.pitch2D;
                let [width, height, pitch] = [it.width, it.height, it.pitchInBytes].map(|size| size as u64);
                let element = Element::new(it.format, it.numChannels)?;
                Resource::Pitched { address: it.devPtr as u64, element, width, height, pitch }
            }
            _ => return Err(hipErrorInvalidValue.into()),
        }
    })
}

/// The resource of a texture object, in both styles.
fn describe(handle: hipTextureObject_t) -> Result<(hipResourceDesc, HIP_RESOURCE_DESC)> {
    let (mut plain, mut driver) = (hipResourceDesc::default(), HIP_RESOURCE_DESC::default());
    match object::find(handle as u64, false)?.resource {
        Resource::Array(ref array) => {
            plain.resType = if array.is_mipmapped() { hipResourceTypeMipmappedArray } else { hipResourceTypeArray };
            // Both kinds of handle lie at the start of the union.
            plain.res.array.array = array.handle() as hipArray_t;
            driver.res.array.hArray = array.handle() as hipArray_t;
        }
        Resource::Linear { address, element, bytes } => {
            let (devPtr, sizeInBytes) = (address as *mut c_void, bytes as usize);
            let Element { format, channels: numChannels, .. } = element;
            plain.resType = hipResourceTypeLinear;
            plain.res.linear = hipResourceDesc_res_linear { devPtr, desc: element.channel_desc(), sizeInBytes };
            driver.res.linear = HIP_RESOURCE_DESC_res_linear { devPtr, format, numChannels, sizeInBytes };
        }
        Resource::Pitched { address, element, width, height, pitch } => {
            let [width, height, pitchInBytes] = [width, height, pitch].map(|size| size as usize);
            let (devPtr, desc) = (address as *mut c_void, element.channel_desc());
            let Element { format, channels: numChannels, .. } = element;
            plain.resType = hipResourceTypePitch2D;
            plain.res.pitch2D = hipResourceDesc_res_pitch2D { devPtr, desc, width, height, pitchInBytes };
            driver.res.pitch2D =
                HIP_RESOURCE_DESC_res_pitch2D { devPtr, format, numChannels, width, height, pitchInBytes };
        }
    }
    driver.resType = plain.resType;
    Ok((plain, driver))
}

/// Makes a structure from the like-named fields of another.
macro_rules! restyle {
    ($from:expr => $to:ident { $($field:ident)* } $($other:ident: $value:expr),*) => {{
        let from = $from;
        $to { $($field: from.$field,)* $($other: $value,)* }
    }};
}

/// The driver-style flags for these settings.
pub(super) fn flags_of(read_mode: hipTextureReadMode, normalized: i32, srgb: i32) -> u32 {
    let flags = [
        (read_mode == hipReadModeElementType, HIP_TRSF_READ_AS_INTEGER),
        (normalized != 0, HIP_TRSF_NORMALIZED_COORDINATES),
        (srgb != 0, HIP_TRSF_SRGB),
    ];
    flags.into_iter().filter(|(set, _)| *set).map(|(_, flag)| flag).sum()
}

/// The read mode, and whether coordinates are normalized and colours are sRGB.
pub(super) fn settings_of(flags: u32) -> (hipTextureReadMode, i32, i32) {
    let has = |flag| flags & flag != 0;
    let mode = if has(HIP_TRSF_READ_AS_INTEGER) { hipReadModeElementType } else { hipReadModeNormalizedFloat };
    (mode, has(HIP_TRSF_NORMALIZED_COORDINATES).into(), has(HIP_TRSF_SRGB).into())
}

fn sampler_of(handle: hipTextureObject_t) -> Result<hipTextureDesc> {
    Ok(object::find(handle as u64, false)?.texture.unwrap_or_default())
}

fn view_of(handle: hipTextureObject_t) -> Result<hipResourceViewDesc> {
    Ok(object::find(handle as u64, false)?.view.unwrap_or_default())
}

/// # Safety
/// `handle` is null or valid for a write.
unsafe fn create<T>(
    handle: *mut *mut T,
    resource: Resource,
    sampler: Option<hipTextureDesc>,
    view: Option<hipResourceViewDesc>,
) -> Result<()> {
    require(!handle.is_null())?;
    // SAFETY: as this function requires.
    unsafe { store(handle, Object::new(&device::context()?, resource, sampler, view)?.publish() as *mut T) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipCreateTextureObject(
    texture: *mut hipTextureObject_t,
    resource: *const hipResourceDesc,
    sampler: *const hipTextureDesc,
    view: *const hipResourceViewDesc,
) -> hipError_t {
    entry!(hipCreateTextureObject(texture, resource, sampler, view), {
        super::hip7::refuse(
            texture.is_null() || resource.is_null() || sampler.is_null(),
            hipErrorInvalidChannelDescriptor,
        )?;
        // SAFETY: each pointer is null or valid.
        unsafe { create(texture, resource_of(load(resource)?)?, Some(load(sampler)?), load(view).ok()) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipTexObjectCreate(
    texture: *mut hipTextureObject_t,
    resource: *const HIP_RESOURCE_DESC,
    sampler: *const HIP_TEXTURE_DESC,
    view: *const HIP_RESOURCE_VIEW_DESC,
) -> hipError_t {
    entry!(hipTexObjectCreate(texture, resource, sampler, view), {
        // SAFETY: each is null or readable.
        let (resource, sampler, view) = unsafe { (load(resource)?, load(sampler)?, load(view).ok()) };
        let (mode, normalized, srgb) = settings_of(sampler.flags);
        let sampler = restyle!(sampler => hipTextureDesc {
            addressMode filterMode borderColor maxAnisotropy mipmapFilterMode
            mipmapLevelBias minMipmapLevelClamp maxMipmapLevelClamp
        } readMode: mode, normalizedCoords: normalized, sRGB: srgb);
        let view = view.map(|view| {
            restyle!(view => hipResourceViewDesc {
                format width height depth firstMipmapLevel lastMipmapLevel firstLayer lastLayer
            })
        });
        // SAFETY: `texture` is null or a place for the result.
        unsafe { create(texture, driver_resource_of(resource)?, Some(sampler), view) }
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn hipDestroyTextureObject(texture: hipTextureObject_t) -> hipError_t {
    entry!(hipDestroyTextureObject(texture), object::destroy(texture as u64, false))
}

#[unsafe(no_mangle)]
pub extern "C" fn hipTexObjectDestroy(texture: hipTextureObject_t) -> hipError_t {
    entry!(hipTexObjectDestroy(texture), object::destroy(texture as u64, false))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGetTextureObjectResourceDesc(
    desc: *mut hipResourceDesc,
    texture: hipTextureObject_t,
) -> hipError_t {
    entry!(hipGetTextureObjectResourceDesc(desc, texture), {
        // SAFETY: `desc` is null or a place for the result.
        unsafe { store(desc, describe(texture)?.0) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipTexObjectGetResourceDesc(
    desc: *mut HIP_RESOURCE_DESC,
    texture: hipTextureObject_t,
) -> hipError_t {
    entry!(hipTexObjectGetResourceDesc(desc, texture), {
        // SAFETY: `desc` is null or a place for the result.
        unsafe { store(desc, describe(texture)?.1) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGetTextureObjectTextureDesc(
    desc: *mut hipTextureDesc,
    texture: hipTextureObject_t,
) -> hipError_t {
    entry!(hipGetTextureObjectTextureDesc(desc, texture), {
        // SAFETY: `desc` is null or a place for the result.
        unsafe { store(desc, sampler_of(texture)?) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipTexObjectGetTextureDesc(
    desc: *mut HIP_TEXTURE_DESC,
    texture: hipTextureObject_t,
) -> hipError_t {
    entry!(hipTexObjectGetTextureDesc(desc, texture), {
        let sampler = sampler_of(texture)?;
        let sampler = restyle!(sampler => HIP_TEXTURE_DESC {
            addressMode filterMode borderColor maxAnisotropy mipmapFilterMode
            mipmapLevelBias minMipmapLevelClamp maxMipmapLevelClamp
        } flags: flags_of(sampler.readMode, sampler.normalizedCoords, sampler.sRGB), reserved: [0; 12]);
        // SAFETY: `desc` is null or a place for the result.
        unsafe { store(desc, sampler) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGetTextureObjectResourceViewDesc(
    desc: *mut hipResourceViewDesc,
    texture: hipTextureObject_t,
) -> hipError_t {
    entry!(hipGetTextureObjectResourceViewDesc(desc, texture), {
        // SAFETY: `desc` is null or a place for the result.
        unsafe { store(desc, view_of(texture)?) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipTexObjectGetResourceViewDesc(
    desc: *mut HIP_RESOURCE_VIEW_DESC,
    texture: hipTextureObject_t,
) -> hipError_t {
    entry!(hipTexObjectGetResourceViewDesc(desc, texture), {
        let view = restyle!(view_of(texture)? => HIP_RESOURCE_VIEW_DESC {
            format width height depth firstMipmapLevel lastMipmapLevel firstLayer lastLayer
        } reserved: [0; 16]);
        // SAFETY: `desc` is null or a place for the result.
        unsafe { store(desc, view) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipCreateSurfaceObject(
    surface: *mut hipSurfaceObject_t,
    resource: *const hipResourceDesc,
) -> hipError_t {
    entry!(hipCreateSurfaceObject(surface, resource), {
        // SAFETY: each pointer is null or valid.
        unsafe { create(surface, resource_of(load(resource)?)?, None, None) }
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn hipDestroySurfaceObject(surface: hipSurfaceObject_t) -> hipError_t {
    entry!(hipDestroySurfaceObject(surface), object::destroy(surface as u64, true))
}
