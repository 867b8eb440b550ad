//! Texture and surface objects. A handle is the device address of the object's descriptor.

use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::array::Array;
use super::descriptor::Descriptor;
use super::limits::Limits;
use super::sampler::sampling;
use super::{Element, require};
use crate::abi::*;
use crate::runtime::memory::{self, Span};
use crate::runtime::properties::PITCH_ALIGNMENT;
use crate::runtime::{Context, Result, process};
use crate::translate::texture::{FACES, Kind};
use crate::util::lock::{RwLock, rank};
use crate::vulkan::{Number, Subset, View};

static OBJECTS: RwLock<FxHashMap<u64, Arc<Object>>, rank::Holder> = RwLock::new(FxHashMap::with_hasher(FxBuildHasher));

#[derive(Clone)]
pub enum Resource {
    /// Mipmapped or not.
    Array(Arc<Array>),
    Linear {
        address: u64,
        element: Element,
        bytes: u64,
    },
    Pitched {
        address: u64,
        element: Element,
        width: u64,
        height: u64,
        pitch: u64,
    },
}

pub struct Object {
    pub(super) context: Arc<Context>,
    words: Span,
    _view: View,
    /// Dropped after the view of it.
    _memory: Option<Arc<Span>>,
    pub resource: Resource,
    /// None for a surface.
    pub texture: Option<hipTextureDesc>,
    pub view: Option<hipResourceViewDesc>,
}

/// The first and the count of the levels or layers that a view names, out of `all`. Two zeros name them all.
fn range(first: u32, last: u32, all: u32) -> Result<[u32; 2]> {
    require(first <= last && last < all)?;
    Ok(if last == 0 { [0, all] } else { [first, last - first + 1] })
}

/// A surface that is `normalized` reads and writes its integers as fractions.
fn over_array(
    array: &Array,
    desc: Option<&hipTextureDesc>,
    view: hipResourceViewDesc,
    normalized: bool,
) -> Result<(Descriptor, View)> {
    let (element, mut extent) = (array.element.viewed(view.format)?, array.size().map(|size| size as u32));
    let [first, count] = range(view.firstMipmapLevel, view.lastMipmapLevel, array.levels[1])?;
    // A view counts whole cubes.
    let faces = if array.is_cube() { FACES } else { 1 };
    let layers = range(view.firstLayer, view.lastLayer, if array.is_volume() { 1 } else { extent[2] / faces })?;
    let layers = layers.map(|layer| layer * faces);
    extent = extent.map(|size| (size >> first).max(1));
    if !array.is_volume() {
        extent[2] = layers[1];
    }
    let number = match desc {
        Some(desc) => element.number(desc),
        None if normalized => {
            element.number(&hipTextureDesc { readMode: hipReadModeNormalizedFloat, ..Default::default() })
        }
        // A surface moves bits as they are, but AMD's hardware converts halves.
        None if element.format == HIP_AD_FORMAT_HALF => Number::Float,
        None => Number::Unsigned,
    };
    let axes = if array.is_volume() { 3 } else { 1 + usize::from(array.extent[1] > 0) };
    // The nearest texel to a direction is on its face, even at the edge.
    let addressed =
        |desc: &hipTextureDesc| if array.is_cube() && desc.filterMode == hipFilterModePoint { 0 } else { axes };
    let sampler = desc.map(|desc| sampling(desc, element, addressed(desc), array.is_mipmapped())).transpose()?;
    let kind = match (desc, array.is_volume()) {
        (Some(_), false) if array.is_cube() => Kind::Cubes,
        (Some(_), false) => Kind::Layers,
        (Some(_), true) => Kind::Volume,
        (None, false) => Kind::SurfaceLayers,
        (None, true) => Kind::SurfaceVolume,
    };
    let subset = Subset { levels: [array.levels[0] + first, count], layers };
    // SAFETY: the element has the array's size, the subset was checked, and a surface's array is not mipmapped.
    let view = unsafe { View::of_image(&array.image, element.read_as(number), subset, sampler) }?;
    let sampling = sampler.zip(desc.map(|desc| desc.normalizedCoords != 0 || array.is_cube()));
    Ok((Descriptor { kind, element, number, extent, axes, levels: count, sampling }, view))
}

/// A view of `texels` at an address, and the memory that it needs.
fn over_memory(context: &Arc<Context>, address: u64, texels: u64, of: &Descriptor) -> Result<(View, Arc<Span>)> {
    let (allocation, offset) = memory::find(address).ok_or(hipErrorInvalidValue)?;
    let place = allocation.place_on(context).ok_or(hipErrorInvalidValue)?.offset(offset);
    require(address.is_multiple_of(PITCH_ALIGNMENT as u64))?;
    require((1..=Limits::of(context.adapter()).linear.into()).contains(&texels))?;
    require(allocation.holds(offset, texels * of.element.bytes()) && place.has(texels * of.element.bytes()))?;
    require(
        (place.address - place.span.buffer().address())
            .is_multiple_of(context.adapter().limits.images.buffer_alignment),
    )?;
    let format = of.element.read_as(of.number);
    // SAFETY: the texels were checked, and the object keeps the span.
    let view = unsafe { View::of_buffer(&context.engine.device, place.in_buffer(), format, texels as u32) }?;
    Ok((view, place.span))
}

/// A sampler's descriptor alone, as HSA has them.
#[cfg(unix)]
pub fn sampler_words(context: &Context, desc: &hipTextureDesc) -> Result<Span> {
    let (element, number) = (Element::new(HIP_AD_FORMAT_FLOAT, 1)?, Number::Float);
    let sampling = Some((sampling(desc, element, 3, false)?, desc.normalizedCoords != 0));
    let descriptor = Descriptor { kind: Kind::Volume, element, number, extent: [1; 3], axes: 3, levels: 1, sampling };
    descriptor.place(context, 0, crate::translate::texture::SAMPLER)
}

impl Object {
    /// A texture, or with no `texture` a surface.
    pub fn new(
        context: &Arc<Context>,
        resource: Resource,
        texture: Option<hipTextureDesc>,
        view: Option<hipResourceViewDesc>,
    ) -> Result<Arc<Self>> {
        super::limits::require_images(context)?;
        require(texture.is_none_or(|desc| desc.readMode <= hipReadModeNormalizedFloat))?;
        let (descriptor, made, memory) = match (&resource, &texture, view) {
            (Resource::Array(array), ..) => {
                require(Arc::ptr_eq(&array.context, context) && (texture.is_some() || !array.is_mipmapped()))?;
                let (descriptor, made) = over_array(array, texture.as_ref(), view.unwrap_or_default(), false)?;
                (descriptor, made, None)
            }
            (&Resource::Linear { address, element, bytes }, Some(desc), None) => {
                let (texels, number) = (bytes / element.bytes(), element.number(desc));
                let extent = [texels as u32, 1, 1];
                // Linear memory has no filter and no address mode.
                let sampling = Some((sampling(&Default::default(), element, 0, false)?, desc.normalizedCoords != 0));
                let descriptor =
                    Descriptor { kind: Kind::Linear, element, number, extent, axes: 1, levels: 1, sampling };
                let (made, span) = over_memory(context, address, texels, &descriptor)?;
                (descriptor, made, Some(span))
            }
            (&Resource::Pitched { address, element, width, height, pitch }, Some(desc), None) => {
                let (sizes, stride) = (1..=Limits::of(context.adapter()).plane.into(), pitch / element.bytes());
                require(sizes.contains(&width) && sizes.contains(&height))?;
                require(pitch.is_multiple_of(PITCH_ALIGNMENT as u64) && (width..=u32::MAX.into()).contains(&stride))?;
                let (number, extent) = (element.number(desc), [width, height, stride].map(|size| size as u32));
                let sampling = Some((sampling(desc, element, 2, false)?, desc.normalizedCoords != 0));
                let descriptor =
                    Descriptor { kind: Kind::Pitched, element, number, extent, axes: 2, levels: 1, sampling };
                let (made, span) = over_memory(context, address, (height - 1) * stride + width, &descriptor)?;
                (descriptor, made, Some(span))
            }
            _ => return Err(hipErrorInvalidValue.into()),
        };
        let words = descriptor.place(context, made.slot(), 0)?;
        Ok(Arc::new(Self { context: context.clone(), words, _view: made, _memory: memory, resource, texture, view }))
    }

    /// A surface whose integers can be `normalized`, as those of HSA's images.
    #[cfg(unix)]
    pub fn converting_surface(array: Arc<Array>, normalized: bool) -> Result<Arc<Self>> {
        let (descriptor, _view) = over_array(&array, None, Default::default(), normalized)?;
        let (context, resource) = (array.context.clone(), Resource::Array(array));
        let words = descriptor.place(&context, _view.slot(), 0)?;
        Ok(Arc::new(Self { context, words, _view, _memory: None, resource, texture: None, view: None }))
    }

    pub fn handle(&self) -> u64 {
        self.words.address()
    }

    /// Hands the object to the program, which destroys it by the handle.
    pub fn publish(self: Arc<Self>) -> u64 {
        let handle = self.handle();
        OBJECTS.write().insert(handle, self);
        handle
    }
}

pub fn find(handle: u64, surface: bool) -> Result<Arc<Object>> {
    process::check()?;
    let found = OBJECTS.read().get(&handle).filter(|object| object.texture.is_none() == surface).cloned();
    Ok(found.ok_or(hipErrorInvalidValue)?)
}

/// Waits for the kernels that may use the object. The null handle needs no destroying.
pub fn destroy(handle: u64, surface: bool) -> Result<()> {
    if handle == 0 {
        return Ok(());
    }
    let object = find(handle, surface)?;
    let status = object.context.synchronize();
    OBJECTS.write().remove(&handle).ok_or(hipErrorInvalidValue)?;
    status
}

pub(super) fn destroy_all(context: &Arc<Context>) {
    let doomed: Vec<_> = OBJECTS.write().extract_if(|_, object| Arc::ptr_eq(&object.context, context)).collect();
    drop(doomed);
}
