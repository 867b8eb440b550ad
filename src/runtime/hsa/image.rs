//! Images and samplers. An image is an array with a surface object, and its handle is that object's.
//!
//! Vulkan cannot lay an image over given memory. So the array is filled from the program's memory when the first image
//! over that is made, and is written back when the last is destroyed.

use std::sync::{Arc, Weak};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::status::*;
use super::transfer;
use crate::abi::*;
use crate::code_object::{Kernel, ValueKind};
use crate::runtime::memory::{self, Allocation, Completion, Rows, Span};
use crate::runtime::texture::array::{self, Array};
use crate::runtime::texture::object::{self, Object, Resource};
use crate::runtime::texture::{self, Element, End, Slices};
use crate::runtime::{Context, Error, Result};
use crate::util::lock::Mutex;
use crate::util::lock::rank::Hsa;

type Table<T> = Mutex<FxHashMap<u64, Arc<T>>, Hsa>;

static IMAGES: Table<Image> = Mutex::new(FxHashMap::with_hasher(FxBuildHasher));
static SAMPLERS: Table<Sampler> = Mutex::new(FxHashMap::with_hasher(FxBuildHasher));

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Shape {
    pub element: Element,
    /// Whether integers read as fractions.
    pub normalized: bool,
    /// As an array's.
    pub extent: [usize; 3],
    pub layered: bool,
}

pub struct Image {
    pub shape: Shape,
    /// The program's memory: its allocation, and the address that the program gave.
    data: (Weak<Allocation>, u64),
    array: Arc<Array>,
    surface: Arc<Object>,
    is_read_only: bool,
    /// A texture object for each sampler that a kernel has been given with it.
    textures: Mutex<Vec<(Settings, Arc<Object>)>, Hsa>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Settings {
    pub normalized: bool,
    pub linear: bool,
    pub edges: [hipTextureAddressMode; 3],
}

pub struct Sampler {
    settings: Settings,
    words: Span,
}

impl Shape {
    /// In bytes, rows and slices.
    pub fn size(&self) -> [u64; 3] {
        let [width, height, depth] = self.extent.map(|size| size.max(1) as u64);
        [width * self.element.bytes(), height, depth]
    }

    pub fn check(&self, context: &Context) -> Result<()> {
        texture::require_images(context)?;
        Ok(array::check_shape(context, self.extent, self.flags()).map_err(|_| IMAGE_SIZE_UNSUPPORTED)?)
    }

    fn flags(&self) -> u32 {
        if self.layered { hipArrayLayered } else { 0 }
    }
}

impl Settings {
    fn describe(self, normalized_texels: bool) -> hipTextureDesc {
        hipTextureDesc {
            addressMode: self.edges,
            filterMode: if self.linear { hipFilterModeLinear } else { hipFilterModePoint },
            readMode: if normalized_texels { hipReadModeNormalizedFloat } else { hipReadModeElementType },
            normalizedCoords: self.normalized.into(),
            ..Default::default()
        }
    }
}

pub(super) fn destroy_all() {
    let handles: Vec<_> = IMAGES.lock().keys().copied().collect();
    handles.into_iter().for_each(|handle| _ = Image::destroy(handle));
    SAMPLERS.lock().clear();
}

/// Copies a box of bytes, and waits for that.
///
/// # Safety
/// As for [`memory::copy`].
pub unsafe fn copy(image: &Image, to: &End, from: &End, size: [u64; 3]) -> Result<()> {
    // SAFETY: as this function requires.
    transfer::run(&image.array.context, |stream| unsafe { texture::copy(stream, to, from, size, Completion::Async) })
}

impl Image {
    pub fn create(context: &Arc<Context>, shape: Shape, data: u64, is_read_only: bool) -> Result<u64> {
        shape.check(context)?;
        let bytes = shape.size().iter().product();
        let found = memory::find(data).filter(|(allocation, offset)| allocation.holds(*offset, bytes));
        let data = (Arc::downgrade(&found.ok_or(INVALID_ARGUMENT)?.0), data);
        let mut images = IMAGES.lock();
        let twin = images.values().find(|other| other.is_over(&data));
        if twin.is_some_and(|twin| twin.shape != shape || !Arc::ptr_eq(&twin.array.context, context)) {
            let cause = "another image of another shape or agent is over this memory; destroy that first";
            return Err(Error::with_cause(NOT_SUPPORTED, cause));
        }
        let new = || array::create_hidden(context, shape.element, shape.extent, shape.flags());
        let array = twin.map_or_else(new, |twin| Ok(twin.array.clone()))?;
        let surface = Object::converting_surface(array.clone(), shape.normalized)?;
        let image = Self { shape, data, array, surface, is_read_only, textures: Mutex::default() };
        if twin.is_none() {
            // SAFETY: the memory is an allocation's.
            unsafe { copy(&image, &image.at([0; 3]), &image.in_memory(), shape.size()) }?;
        }
        let handle = image.surface.handle();
        images.insert(handle, Arc::new(image));
        Ok(handle)
    }

    pub fn find(handle: u64) -> Result<Arc<Self>> {
        Ok(IMAGES.lock().get(&handle).cloned().ok_or(INVALID_ARGUMENT)?)
    }

    /// Waits for the kernels that may use it.
    pub fn destroy(handle: u64) -> Result<()> {
        let status = Self::find(handle)?.array.context.synchronize();
        let mut images = IMAGES.lock();
        let image = images.remove(&handle).ok_or(INVALID_ARGUMENT)?;
        let is_live = memory::find(image.data.1).is_some_and(|(now, _)| Arc::as_ptr(&now) == image.data.0.as_ptr());
        if is_live && !images.values().any(|other| other.is_over(&image.data)) {
            // SAFETY: the memory is an allocation's.
            unsafe { copy(&image, &image.in_memory(), &image.at([0; 3]), image.shape.size()) }?;
        }
        status
    }

    fn is_over(&self, data: &(Weak<Allocation>, u64)) -> bool {
        self.data.1 == data.1 && self.data.0.ptr_eq(&data.0)
    }

    fn in_memory(&self) -> End {
        let [pitch, height, _] = self.shape.size();
        End::Memory(Slices { rows: Rows { address: self.data.1, pitch }, height })
    }

    /// The end of a copy that starts at a byte, a row and a slice.
    pub fn at(&self, origin: [u64; 3]) -> End {
        End::Array(self.array.clone(), origin)
    }

    fn texture(&self, settings: Settings) -> Result<u64> {
        let mut textures = self.textures.lock();
        if let Some((_, texture)) = textures.iter().find(|(other, _)| *other == settings) {
            return Ok(texture.handle());
        }
        let (resource, desc) = (Resource::Array(self.array.clone()), settings.describe(self.shape.normalized));
        let texture = Object::new(&self.array.context, resource, Some(desc), None)?;
        textures.push((settings, texture.clone()));
        Ok(texture.handle())
    }
}

impl Sampler {
    pub fn create(context: &Context, settings: Settings) -> Result<u64> {
        let words = object::sampler_words(context, &settings.describe(false))?;
        let sampler = Arc::new(Self { settings, words });
        SAMPLERS.lock().insert(sampler.words.address(), sampler.clone());
        Ok(sampler.words.address())
    }

    pub fn destroy(handle: u64) -> Result<()> {
        Ok(SAMPLERS.lock().remove(&handle).map(drop).ok_or(INVALID_ARGUMENT)?)
    }
}

/// Shaders take an image and its sampler as one object. So where a kernel's arguments have one sampler, each read-only
/// image among them is replaced by such an object. A kernel that samples in any other way traps.
pub(super) fn pair(kernel: &Kernel, segment: &mut [u8]) -> Result<()> {
    let places = |kind| kernel.arguments.iter().filter(move |it| it.kind == kind).map(|it| it.offset as usize);
    let read = |segment: &[u8], place: usize| Some(u64::from_le_bytes(*segment.get(place..)?.first_chunk()?));
    let [place] = places(ValueKind::Sampler).collect::<Vec<_>>()[..] else { return Ok(()) };
    let sampler = read(segment, place).and_then(|handle| SAMPLERS.lock().get(&handle).cloned());
    for place in places(ValueKind::Image) {
        let image = read(segment, place).and_then(|handle| Image::find(handle).ok());
        if let Some((image, sampler)) = image.filter(|image| image.is_read_only).zip(sampler.as_ref()) {
            segment[place..][..8].copy_from_slice(&image.texture(sampler.settings)?.to_le_bytes());
        }
    }
    Ok(())
}
