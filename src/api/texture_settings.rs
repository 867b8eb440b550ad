//! The settings of a texture reference. A change applies to what is bound already.

use std::ffi::{c_int, c_uint};

use super::boundary::store;
use super::convert::{load, offer, require};
use super::texture::{flags_of, settings_of};
use super::texture_binding::bind;
use crate::abi::*;
use crate::runtime::Result;
use crate::runtime::texture::object::Resource;
use crate::runtime::texture::{Element, reference};

/// # Safety
/// `texture` is null or valid for a read and a write.
unsafe fn change(texture: *mut textureReference, edit: impl FnOnce(&mut textureReference)) -> Result<()> {
    // SAFETY: as this function requires.
    let before = unsafe { load(texture) }?;
    let mut state = before;
    edit(&mut state);
    // SAFETY: as this function requires.
    unsafe { store(texture, state) }?;
    let Some(binding) = reference::binding(texture as u64)? else { return Ok(()) };
    let mut resource = binding.object.resource.clone();
    // An array keeps its own format.
    if let Resource::Linear { element, .. } | Resource::Pitched { element, .. } = &mut resource {
        *element = Element::new(state.format, state.numChannels as u32)?;
    }
    // SAFETY: as this function requires.
    unsafe { bind(texture, Some((resource, binding.offset))).inspect_err(|_| offer(texture, before)) }
}

fn axis(dimension: c_int) -> Result<usize> {
    require((0..3).contains(&dimension)).map(|()| dimension as usize)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipTexRefSetAddressMode(
    texture: *mut textureReference,
    dimension: c_int,
    mode: hipTextureAddressMode,
) -> hipError_t {
    entry!(hipTexRefSetAddressMode(texture, dimension, mode), {
        let axis = axis(dimension)?;
        require(mode <= hipAddressModeBorder)?;
        // SAFETY: `texture` is null or valid.
        unsafe { change(texture, |state| state.addressMode[axis] = mode) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipTexRefGetAddressMode(
    mode: *mut hipTextureAddressMode,
    texture: *const textureReference,
    dimension: c_int,
) -> hipError_t {
    entry!(hipTexRefGetAddressMode(mode, texture, dimension), {
        // SAFETY: each pointer is null or valid.
        unsafe { store(mode, load(texture)?.addressMode[axis(dimension)?]) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipTexRefSetFilterMode(
    texture: *mut textureReference,
    mode: hipTextureFilterMode,
) -> hipError_t {
    entry!(hipTexRefSetFilterMode(texture, mode), {
        require(mode <= hipFilterModeLinear)?;
        // SAFETY: `texture` is null or valid.
        unsafe { change(texture, |state| state.filterMode = mode) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipTexRefGetFilterMode(
    mode: *mut hipTextureFilterMode,
    texture: *const textureReference,
) -> hipError_t {
    entry!(hipTexRefGetFilterMode(mode, texture), {
        // SAFETY: each pointer is null or valid.
        unsafe { store(mode, load(texture)?.filterMode) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipTexRefSetMipmapFilterMode(
    texture: *mut textureReference,
    mode: hipTextureFilterMode,
) -> hipError_t {
    entry!(hipTexRefSetMipmapFilterMode(texture, mode), {
        require(mode <= hipFilterModeLinear)?;
        // SAFETY: `texture` is null or valid.
        unsafe { change(texture, |state| state.mipmapFilterMode = mode) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipTexRefGetMipmapFilterMode(
    mode: *mut hipTextureFilterMode,
    texture: *const textureReference,
) -> hipError_t {
    entry!(hipTexRefGetMipmapFilterMode(mode, texture), {
        // SAFETY: each pointer is null or valid.
        unsafe { store(mode, load(texture)?.mipmapFilterMode) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipTexRefSetFlags(texture: *mut textureReference, flags: c_uint) -> hipError_t {
    entry!(hipTexRefSetFlags(texture, flags), {
        // SAFETY: `texture` is null or valid.
        unsafe { change(texture, |state| (state.readMode, state.normalized, state.sRGB) = settings_of(flags)) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipTexRefGetFlags(flags: *mut c_uint, texture: *const textureReference) -> hipError_t {
    entry!(hipTexRefGetFlags(flags, texture), {
        // SAFETY: each pointer is null or valid.
        unsafe { load(texture).and_then(|state| store(flags, flags_of(state.readMode, state.normalized, state.sRGB))) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipTexRefSetFormat(
    texture: *mut textureReference,
    format: hipArray_Format,
    channels: c_int,
) -> hipError_t {
    entry!(hipTexRefSetFormat(texture, format, channels), {
        Element::new(format, channels as u32)?;
        // SAFETY: `texture` is null or valid.
        unsafe { change(texture, |state| (state.format, state.numChannels) = (format, channels)) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipTexRefGetFormat(
    format: *mut hipArray_Format,
    channels: *mut c_int,
    texture: *const textureReference,
) -> hipError_t {
    entry!(hipTexRefGetFormat(format, channels, texture), {
        require(!(format.is_null() && channels.is_null()))?;
        // SAFETY: each pointer is null or valid.
        unsafe {
            let state = load(texture)?;
            offer(format, state.format);
            offer(channels, state.numChannels);
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipTexRefSetMaxAnisotropy(texture: *mut textureReference, anisotropy: c_uint) -> hipError_t {
    entry!(hipTexRefSetMaxAnisotropy(texture, anisotropy), {
        // SAFETY: `texture` is null or valid.
        unsafe { change(texture, |state| state.maxAnisotropy = anisotropy) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipTexRefGetMaxAnisotropy(
    anisotropy: *mut c_int,
    texture: *const textureReference,
) -> hipError_t {
    entry!(hipTexRefGetMaxAnisotropy(anisotropy, texture), {
        // SAFETY: each pointer is null or valid.
        unsafe { store(anisotropy, load(texture)?.maxAnisotropy as c_int) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipTexRefSetMipmapLevelBias(texture: *mut textureReference, bias: f32) -> hipError_t {
    entry!(hipTexRefSetMipmapLevelBias(texture, bias), {
        // SAFETY: `texture` is null or valid.
        unsafe { change(texture, |state| state.mipmapLevelBias = bias) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipTexRefGetMipmapLevelBias(bias: *mut f32, texture: *const textureReference) -> hipError_t {
    entry!(hipTexRefGetMipmapLevelBias(bias, texture), {
        // SAFETY: each pointer is null or valid.
        unsafe { store(bias, load(texture)?.mipmapLevelBias) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipTexRefSetMipmapLevelClamp(
    texture: *mut textureReference,
    least: f32,
    greatest: f32,
) -> hipError_t {
    entry!(hipTexRefSetMipmapLevelClamp(texture, least, greatest), {
        // SAFETY: `texture` is null or valid.
        unsafe { change(texture, |state| (state.minMipmapLevelClamp, state.maxMipmapLevelClamp) = (least, greatest)) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipTexRefGetMipmapLevelClamp(
    least: *mut f32,
    greatest: *mut f32,
    texture: *const textureReference,
) -> hipError_t {
    entry!(hipTexRefGetMipmapLevelClamp(least, greatest, texture), {
        require(!(least.is_null() && greatest.is_null()))?;
        // SAFETY: each pointer is null or valid.
        unsafe {
            let state = load(texture)?;
            offer(least, state.minMipmapLevelClamp);
            offer(greatest, state.maxMipmapLevelClamp);
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipTexRefSetBorderColor(texture: *mut textureReference, color: *mut f32) -> hipError_t {
    entry!(hipTexRefSetBorderColor(texture, color), {
        // SAFETY: `texture` is null or valid, and `color` is null or four floats.
        unsafe {
            let color = load(color.cast())?;
            change(texture, |_| reference::set_border(texture as u64, color))
        }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipTexRefGetBorderColor(color: *mut f32, texture: *const textureReference) -> hipError_t {
    entry!(hipTexRefGetBorderColor(color, texture), {
        require(!texture.is_null())?;
        // SAFETY: `color` is null or a place for four floats.
        unsafe { store(color.cast(), reference::border(texture as u64)) }
    })
}
