//! Binding texture references, and asking what is bound.

use std::ffi::{c_char, c_int, c_uint, c_void};

use super::array::element_of;
use super::boundary::store;
use super::convert::{load, offer, require, text};
use super::hip7;
use crate::abi::*;
use crate::runtime::code::registry;
use crate::runtime::properties::PITCH_ALIGNMENT;
use crate::runtime::texture::object::Resource;
use crate::runtime::texture::reference::{self, Binding};
use crate::runtime::texture::{Element, array};
use crate::runtime::{Result, device, memory};

/// # Safety
/// `texture` is null or valid for a read and a write.
pub(super) unsafe fn bind(texture: *const textureReference, to: Option<(Resource, u64)>) -> Result<()> {
    // SAFETY: as this function requires.
    let mut state = unsafe { load(texture) }?;
    let element = to.as_ref().map(|(resource, _)| match resource {
        Resource::Array(array) => array.element,
        Resource::Linear { element, .. } | Resource::Pitched { element, .. } => *element,
    });
    state.textureObject = reference::bind(texture as u64, &state, to)? as hipTextureObject_t;
    if let Some(element) = element {
        (state.format, state.numChannels) = (element.format, element.channels as c_int);
    }
    // SAFETY: as this function requires.
    unsafe { store(texture.cast_mut(), state) }
}

/// Binds memory from the aligned address at or before `pointer`, and stores the distance, for which there must then be
/// a place. `resource` is given both.
///
/// # Safety
/// As for [`bind`], and `offset` is null or valid for a write.
unsafe fn bind_memory(
    offset: *mut usize,
    texture: *const textureReference,
    pointer: *const c_void,
    resource: impl FnOnce(u64, u64) -> Resource,
) -> Result<()> {
    hip7::refuse(pointer.is_null(), hipErrorNotFound)?;
    let distance = pointer as u64 % PITCH_ALIGNMENT as u64;
    require(distance == 0 || !offset.is_null())?;
    // SAFETY: as this function requires.
    unsafe {
        bind(texture, Some((resource(pointer as u64 - distance, distance), distance)))?;
        offer(offset, distance as usize);
    }
    Ok(())
}

/// The size is cut to the allocation, because its default is the largest `unsigned`.
fn linear(element: Element, size: usize) -> impl FnOnce(u64, u64) -> Resource {
    move |address, distance| {
        let room = memory::find(address).map_or(0, |(allocation, offset)| allocation.size - offset);
        Resource::Linear { address, element, bytes: room.min(distance.saturating_add(size as u64)) }
    }
}

fn pitched(element: Element, sizes: [usize; 3]) -> impl FnOnce(u64, u64) -> Resource {
    let [width, height, pitch] = sizes.map(|size| size as u64);
    move |address, distance| Resource::Pitched {
        address,
        element,
        width: width.saturating_add(distance / element.bytes()),
        height,
        pitch,
    }
}

/// The descriptor must be the array's own.
fn whole(array: std::sync::Arc<array::Array>, element: Element) -> Result<Option<(Resource, u64)>> {
    require(element == array.element).map(|()| Some((Resource::Array(array), 0)))
}

fn bound(texture: *const textureReference) -> Result<Binding> {
    Ok(reference::binding(texture as u64)?.ok_or(hipErrorInvalidValue)?)
}

fn bound_array(texture: *const textureReference, mipmapped: bool) -> Result<u64> {
    match &bound(texture)?.object.resource {
        Resource::Array(array) if array.is_mipmapped() == mipmapped => Ok(array.handle()),
        _ => Err(hipErrorInvalidValue.into()),
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn __hipRegisterTexture(
    module: *mut *mut c_void,
    variable: *mut c_void,
    _hostName: *mut c_char,
    name: *mut c_char,
    _type: c_int,
    _normalized: c_int,
    _external: c_int,
) {
    entry_value!(__hipRegisterTexture(module, variable, name), (), {
        // SAFETY: `name` is null or a C string.
        registry::add_variable(module as u64, variable as u64, &unsafe { text(name) }?)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn __hipRegisterSurface(
    module: *mut *mut c_void,
    variable: *mut c_void,
    _hostName: *mut c_char,
    name: *mut c_char,
    _type: c_int,
    _external: c_int,
) {
    entry_value!(__hipRegisterSurface(module, variable, name), (), {
        // SAFETY: `name` is null or a C string.
        registry::add_variable(module as u64, variable as u64, &unsafe { text(name) }?)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGetTextureReference(
    texture: *mut *const textureReference,
    symbol: *const c_void,
) -> hipError_t {
    entry!(hipGetTextureReference(texture, symbol), {
        require(!symbol.is_null())?;
        reference::variable(&device::context()?, symbol as u64)?;
        // SAFETY: `texture` is null or a place for the result.
        unsafe { store(texture, symbol.cast()) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipModuleGetTexRef(
    texture: *mut *mut textureReference,
    module: hipModule_t,
    name: *const c_char,
) -> hipError_t {
    entry!(hipModuleGetTexRef(texture, module, name), {
        // SAFETY: `name` is null or a C string.
        let name = unsafe { text(name) }?;
        require(!texture.is_null() && !name.is_empty())?;
        // SAFETY: `texture` is a place for the result.
        unsafe { store(texture, reference::in_module(module as u64, &name)? as *mut textureReference) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipBindTexture(
    offset: *mut usize,
    texture: *const textureReference,
    pointer: *const c_void,
    desc: *const hipChannelFormatDesc,
    size: usize,
) -> hipError_t {
    entry!(hipBindTexture(offset, texture, pointer, desc, size), {
        // SAFETY: each pointer is null or valid.
        unsafe { bind_memory(offset, texture, pointer, linear(element_of(desc)?, size)) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipBindTexture2D(
    offset: *mut usize,
    texture: *const textureReference,
    pointer: *const c_void,
    desc: *const hipChannelFormatDesc,
    width: usize,
    height: usize,
    pitch: usize,
) -> hipError_t {
    entry!(hipBindTexture2D(offset, texture, pointer, desc, width, height, pitch), {
        // SAFETY: each pointer is null or valid.
        unsafe { bind_memory(offset, texture, pointer, pitched(element_of(desc)?, [width, height, pitch])) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipBindTextureToArray(
    texture: *const textureReference,
    array: hipArray_const_t,
    desc: *const hipChannelFormatDesc,
) -> hipError_t {
    entry!(hipBindTextureToArray(texture, array, desc), {
        // SAFETY: each pointer is null or valid.
        unsafe { bind(texture, whole(array::find(array as u64)?, element_of(desc)?)?) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipBindTextureToMipmappedArray(
    texture: *const textureReference,
    array: hipMipmappedArray_const_t,
    desc: *const hipChannelFormatDesc,
) -> hipError_t {
    entry!(hipBindTextureToMipmappedArray(texture, array, desc), {
        // SAFETY: each pointer is null or valid.
        unsafe { bind(texture, whole(array::find_mipmapped(array as u64)?, element_of(desc)?)?) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipUnbindTexture(texture: *const textureReference) -> hipError_t {
    entry!(hipUnbindTexture(texture), {
        // SAFETY: `texture` is null or valid.
        unsafe { bind(texture, None) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipTexRefSetAddress(
    offset: *mut usize,
    texture: *mut textureReference,
    pointer: hipDeviceptr_t,
    size: usize,
) -> hipError_t {
    entry!(hipTexRefSetAddress(offset, texture, pointer, size), {
        // SAFETY: `texture` is null or readable.
        let state = unsafe { load(texture) }?;
        let element =
            Element::new(state.format, state.numChannels as u32).or(Element::of_channels(state.channelDesc))?;
        // SAFETY: each pointer is null or valid.
        unsafe { bind_memory(offset, texture, pointer, linear(element, size)) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipTexRefSetAddress2D(
    texture: *mut textureReference,
    desc: *const HIP_ARRAY_DESCRIPTOR,
    pointer: hipDeviceptr_t,
    pitch: usize,
) -> hipError_t {
    entry!(hipTexRefSetAddress2D(texture, desc, pointer, pitch), {
        // SAFETY: `desc` is null or readable.
        let desc = unsafe { load(desc) }?;
        let resource = pitched(Element::new(desc.Format, desc.NumChannels)?, [desc.Width, desc.Height, pitch]);
        // SAFETY: `texture` is null or valid.
        unsafe { bind_memory(std::ptr::null_mut(), texture, pointer, resource) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipTexRefSetArray(
    texture: *mut textureReference,
    array: hipArray_const_t,
    flags: c_uint,
) -> hipError_t {
    entry!(hipTexRefSetArray(texture, array, flags), {
        require(flags == HIP_TRSA_OVERRIDE_FORMAT)?;
        // SAFETY: `texture` is null or valid.
        unsafe { bind(texture, Some((Resource::Array(array::find(array as u64)?), 0))) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipTexRefSetMipmappedArray(
    texture: *mut textureReference,
    array: *mut hipMipmappedArray,
    flags: c_uint,
) -> hipError_t {
    entry!(hipTexRefSetMipmappedArray(texture, array, flags), {
        require(flags == HIP_TRSA_OVERRIDE_FORMAT)?;
        // SAFETY: `texture` is null or valid.
        unsafe { bind(texture, Some((Resource::Array(array::find_mipmapped(array as u64)?), 0))) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGetTextureAlignmentOffset(
    offset: *mut usize,
    texture: *const textureReference,
) -> hipError_t {
    entry!(hipGetTextureAlignmentOffset(offset, texture), {
        hip7::refuse(texture.is_null(), hipErrorInvalidTexture)?;
        // SAFETY: `offset` is null or a place for the result.
        unsafe { store(offset, bound(texture)?.offset as usize) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipTexRefGetAddress(
    pointer: *mut hipDeviceptr_t,
    texture: *const textureReference,
) -> hipError_t {
    entry!(hipTexRefGetAddress(pointer, texture), {
        let (Resource::Linear { address, .. } | Resource::Pitched { address, .. }) = bound(texture)?.object.resource
        else {
            return Err(hipErrorInvalidValue.into());
        };
        // SAFETY: `pointer` is null or a place for the result.
        unsafe { store(pointer, address as hipDeviceptr_t) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipTexRefGetArray(array: *mut hipArray_t, texture: *const textureReference) -> hipError_t {
    entry!(hipTexRefGetArray(array, texture), {
        // SAFETY: `array` is null or a place for the result.
        unsafe { store(array, bound_array(texture, false)? as hipArray_t) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipTexRefGetMipMappedArray(
    array: *mut hipMipmappedArray_t,
    texture: *const textureReference,
) -> hipError_t {
    entry!(hipTexRefGetMipMappedArray(array, texture), {
        // SAFETY: `array` is null or a place for the result.
        unsafe { store(array, bound_array(texture, true)? as hipMipmappedArray_t) }
    })
}
