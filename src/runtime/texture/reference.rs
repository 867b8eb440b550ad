//! Texture references: a structure on the host, and a variable on each device that holds the object bound to it.

use std::mem::offset_of;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::object::{Object, Resource};
use super::require;
use crate::abi::*;
use crate::runtime::code::{self, Module, registry};
use crate::runtime::memory::{self, Completion, Rows, Shape};
use crate::runtime::stream::Stream;
use crate::runtime::{Context, Result, device};
use crate::util::lock::Mutex;

/// By the reference's address and the device's ordinal.
static BOUND: Mutex<FxHashMap<(u64, i32), Binding>> = Mutex::new(FxHashMap::with_hasher(FxBuildHasher));
/// The references of loaded modules by address, each with its module's handle and its name.
static IN_MODULES: Mutex<FxHashMap<u64, (u64, String)>> = Mutex::new(FxHashMap::with_hasher(FxBuildHasher));
/// The border colours by address, which the structure has no field for.
static BORDERS: Mutex<FxHashMap<u64, [f32; 4]>> = Mutex::new(FxHashMap::with_hasher(FxBuildHasher));

#[derive(Clone)]
pub struct Binding {
    pub object: Arc<Object>,
    /// How many bytes before the program's address the texture starts.
    pub offset: u64,
}

/// The host's structure for a module's reference. It is never freed, so a stale pointer to it is harmless.
pub fn in_module(handle: u64, name: &str) -> Result<u64> {
    let module = Module::find(handle).ok_or(hipErrorInvalidResourceHandle)?;
    let found = code::variable(&device::context()?, &module, name)?;
    found.filter(|&(_, size)| size == size_of::<textureReference>() as u64).ok_or(hipErrorNotFound)?;
    let mut known = IN_MODULES.lock();
    if let Some((&address, _)) = known.iter().find(|(_, known)| known.0 == handle && known.1 == name) {
        return Ok(address);
    }
    let (mode, format) = (hipReadModeNormalizedFloat, HIP_AD_FORMAT_FLOAT);
    let reference = textureReference { readMode: mode, format, numChannels: 1, ..Default::default() };
    let address = Box::into_raw(Box::new(reference)) as u64;
    known.insert(address, (handle, name.into()));
    Ok(address)
}

/// The address of a reference's variable on a device.
pub fn variable(context: &Arc<Context>, reference: u64) -> Result<u64> {
    let in_module = IN_MODULES.lock().get(&reference).cloned();
    let (address, size) = match in_module {
        Some((handle, name)) => {
            let module = Module::find(handle).ok_or(hipErrorInvalidSymbol)?;
            code::variable(context, &module, &name)?.ok_or(hipErrorInvalidSymbol)?
        }
        None => registry::variable(context, reference)?,
    };
    require(size == size_of::<textureReference>() as u64).map(|()| address)
}

pub fn binding(reference: u64) -> Result<Option<Binding>> {
    let ordinal = device::current()?.ordinal();
    Ok(BOUND.lock().get(&(reference, ordinal)).cloned())
}

pub fn border(reference: u64) -> [f32; 4] {
    BORDERS.lock().get(&reference).copied().unwrap_or_default()
}

/// Applies from the next binding on.
pub fn set_border(reference: u64, color: [f32; 4]) {
    BORDERS.lock().insert(reference, color);
}

fn sampler_of(reference: u64, state: &textureReference) -> hipTextureDesc {
    hipTextureDesc {
        addressMode: state.addressMode,
        filterMode: state.filterMode,
        readMode: state.readMode,
        sRGB: state.sRGB,
        borderColor: border(reference),
        normalizedCoords: state.normalized,
        maxAnisotropy: state.maxAnisotropy,
        mipmapFilterMode: state.mipmapFilterMode,
        mipmapLevelBias: state.mipmapLevelBias,
        minMipmapLevelClamp: state.minMipmapLevelClamp,
        maxMipmapLevelClamp: state.maxMipmapLevelClamp,
    }
}

/// Binds a resource at an offset, or nothing, to the reference at an address, whose contents are `state`. Kernels that
/// were launched before keep what they had. Returns the new object's handle.
pub fn bind(reference: u64, state: &textureReference, to: Option<(Resource, u64)>) -> Result<u64> {
    let context = device::context()?;
    let field = variable(&context, reference)? + offset_of!(textureReference, textureObject) as u64;
    let make = |(resource, offset)| {
        Object::new(&context, resource, Some(sampler_of(reference, state)), None)
            .map(|object| Binding { object, offset })
    };
    let binding = to.map(make).transpose()?;
    let handle = binding.as_ref().map_or(0, |binding| binding.object.handle());
    context.synchronize()?;
    let (stream, [to, from]) = (Stream::internal(context.clone()), [field, &raw const handle as u64]);
    // SAFETY: the source is `handle`.
    unsafe {
        memory::copy(&stream, Rows::linear(to, 8), Rows::linear(from, 8), Shape::linear(8), Completion::Blocking)
    }?;
    let key = (reference, context.ordinal());
    let old = match binding {
        Some(binding) => BOUND.lock().insert(key, binding),
        None => BOUND.lock().remove(&key),
    };
    drop(old);
    Ok(handle)
}

pub(super) fn unbind_all(context: &Arc<Context>) {
    let doomed: Vec<_> = BOUND.lock().extract_if(|_, binding| Arc::ptr_eq(&binding.object.context, context)).collect();
    drop(doomed);
}
