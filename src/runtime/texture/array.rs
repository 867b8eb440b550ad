//! Arrays and mipmapped arrays, each on a Vulkan image.

use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::limits::Limits;
use super::{Element, require};
use crate::abi::*;
use crate::runtime::graph::capture;
use crate::runtime::schedule::Command;
use crate::runtime::sharing::external::ExternalMemory;
use crate::runtime::sharing::rejected;
use crate::runtime::stream::Stream;
use crate::runtime::{Context, Error, Result, device, process};
use crate::translate::texture::FACES;
use crate::util::lock::RwLock;
use crate::vulkan::{Image, MemoryFile, Number};

/// The flags with which the depth counts layers.
const LAYERS: u32 = hipArrayLayered | hipArrayCubemap;

static ARRAYS: RwLock<FxHashMap<u64, Arc<Array>>> = RwLock::new(FxHashMap::with_hasher(FxBuildHasher));

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Plain,
    Mipmapped,
    /// Belongs to a mipmapped array.
    Level,
}

/// What a handle points to. Programs may read it: `hipMipmappedArray` is public, as is HIP 5's `hipArray`.
#[derive(Clone, Copy)]
#[repr(C, align(8))]
struct Header([u32; 16]);

pub struct Array {
    header: Header,
    role: Role,
    pub(in crate::runtime) context: Arc<Context>,
    pub(super) image: Arc<Image>,
    /// The image's level that this array starts at, and how many it has.
    pub(super) levels: [u32; 2],
    /// Each level of a mipmapped array, as an array.
    parts: Vec<Arc<Array>>,
    pub element: Element,
    /// As HIP gives it: zero for an axis that the array lacks, and the layers or faces as the depth.
    pub extent: [usize; 3],
    pub flags: u32,
}

fn is_volume(extent: [usize; 3], flags: u32) -> bool {
    flags & LAYERS == 0 && extent[2] > 0
}

/// How many axes shrink from one level to the next.
fn halved(is_volume: bool) -> usize {
    if is_volume { 3 } else { 2 }
}

pub fn check_shape(context: &Context, [width, height, depth]: [usize; 3], flags: u32) -> Result<()> {
    require(flags & !(LAYERS | hipArraySurfaceLoadStore | hipArrayTextureGather) == 0 && width > 0)?;
    require(flags & hipArrayTextureGather == 0 || height > 0 && depth == 0)?;
    let cubes = if flags & hipArrayLayered != 0 { depth / FACES as usize } else { 1 };
    require(flags & hipArrayCubemap == 0 || width == height && depth == cubes * FACES as usize)?;
    let Limits { plane, volume, layers, .. } = Limits::of(context.adapter());
    let most = match (flags & LAYERS != 0, height, depth) {
        (true, _, 1..) => [plane, plane, layers],
        (false, _, 0) => [plane, plane, 0],
        (false, 1.., 1..) => [volume; 3],
        _ => return Err(hipErrorInvalidValue.into()),
    };
    require([width, height, depth].into_iter().zip(most).all(|(size, most)| size <= most as usize))
}

/// Makes an array, or with `levels` a mipmapped one, and returns its handle. The levels are cut to what the size allows.
pub fn create(element: Element, extent: [usize; 3], flags: u32, levels: Option<u32>) -> Result<u64> {
    make(device::context()?, None, element, extent, flags, levels).map(publish)
}

/// Makes a plain array on any device.
pub(in crate::runtime) fn create_on(
    context: &Arc<Context>,
    element: Element,
    extent: [usize; 3],
    flags: u32,
) -> Result<u64> {
    make(context.clone(), None, element, extent, flags, None).map(publish)
}

/// An array that has no handle, and goes with the last reference to it.
#[cfg(unix)]
pub fn create_hidden(context: &Arc<Context>, element: Element, extent: [usize; 3], flags: u32) -> Result<Arc<Array>> {
    make(context.clone(), None, element, extent, flags, None)
}

/// Makes a mipmapped array over the image that a Vulkan program has at an offset in some memory.
pub fn create_over(
    memory: &ExternalMemory,
    offset: u64,
    element: Element,
    extent: [usize; 3],
    flags: u32,
    levels: u32,
) -> Result<u64> {
    require(levels > 0)?;
    // Arrays are never 1D images, and a driver may lay those out differently.
    if extent[0] > 0 && extent[1] == 0 {
        return Err(Error::with_cause(hipErrorNotSupported, "a 1D image cannot be shared; use a 2D one of height 1"));
    }
    // Nor are they cube-compatible ones.
    if flags & hipArrayCubemap != 0 {
        return Err(Error::with_cause(hipErrorNotSupported, "a cube map cannot be shared; use a layered image"));
    }
    make(memory.context.clone(), Some((&memory.file, offset)), element, extent, flags, Some(levels)).map(publish)
}

fn make(
    context: Arc<Context>,
    over: Option<(&MemoryFile, u64)>,
    element: Element,
    extent: [usize; 3],
    flags: u32,
    levels: Option<u32>,
) -> Result<Arc<Array>> {
    capture::forbid_unsafe()?;
    super::limits::require_images(&context)?;
    check_shape(&context, extent, flags)?;
    let is_volume = is_volume(extent, flags);
    let count = levels
        .unwrap_or(1)
        .clamp(1, 1 + extent[..halved(is_volume)].iter().fold(1, |most, &size| size.max(most)).ilog2());
    let (format, size) = (element.read_as(Number::Unsigned), extent.map(|size| size.max(1) as u32));
    // SAFETY: the size and the levels were checked.
    let image = unsafe { Image::new(&context.engine.device, format, size, is_volume, count, over) };
    let image = Arc::new(image.map_err(if over.is_some() { rejected } else { Error::from })?);
    Stream::internal(context.clone()).enqueue([Command::Prepare(image.clone())]).wait()?;

    let role = if levels.is_some() { Role::Mipmapped } else { Role::Plain };
    let (header, parts) = (Header([0; 16]), Vec::new());
    let whole = Array { header, role, context, image, levels: [0, count], parts, element, extent, flags };
    let parts = (0..count).filter(|_| whole.is_mipmapped()).map(|level| whole.cut_to(level)).collect();
    Ok(Array { parts, ..whole }.described())
}

/// Gives an array, and each of its levels, a handle.
fn publish(array: Arc<Array>) -> u64 {
    ARRAYS.write().extend(array.parts.iter().chain([&array]).map(|array| (array.handle(), array.clone())));
    array.handle()
}

fn find_as(handle: u64, mipmapped: bool) -> Result<Arc<Array>> {
    process::check()?;
    let found = ARRAYS.read().get(&handle).filter(|array| array.is_mipmapped() == mipmapped).cloned();
    Ok(found.ok_or(if handle == 0 { hipErrorInvalidValue } else { hipErrorInvalidHandle })?)
}

pub fn find(handle: u64) -> Result<Arc<Array>> {
    find_as(handle, false)
}

pub fn find_mipmapped(handle: u64) -> Result<Arc<Array>> {
    find_as(handle, true)
}

pub(super) fn free_all(context: &Arc<Context>) {
    let doomed: Vec<_> = ARRAYS.write().extract_if(|_, array| Arc::ptr_eq(&array.context, context)).collect();
    drop(doomed);
}

impl Array {
    pub fn handle(&self) -> u64 {
        &raw const self.header as u64
    }

    pub fn is_mipmapped(&self) -> bool {
        self.role == Role::Mipmapped
    }

    pub(super) fn is_volume(&self) -> bool {
        is_volume(self.extent, self.flags)
    }

    pub(super) fn is_cube(&self) -> bool {
        self.flags & hipArrayCubemap != 0
    }

    /// The extent, with 1 for an axis that the array lacks.
    pub fn size(&self) -> [u64; 3] {
        self.extent.map(|size| size.max(1) as u64)
    }

    /// The handle of a level of a mipmapped array.
    pub fn level(&self, level: u32) -> Result<u64> {
        Ok(self.parts.get(level as usize).ok_or(hipErrorInvalidValue)?.handle())
    }

    /// Waits for the device, as freeing memory does. Objects over the array keep its image. A level goes only with its
    /// mipmapped array.
    pub fn free(&self) -> Result<()> {
        capture::forbid_unsafe()?;
        let status = self.context.synchronize();
        if self.role != Role::Level {
            let mut arrays = ARRAYS.write();
            arrays.remove(&self.handle());
            self.parts.iter().for_each(|level| _ = arrays.remove(&level.handle()));
        }
        status
    }

    fn cut_to(&self, level: u32) -> Arc<Self> {
        let mut extent = self.extent;
        let sizes = extent[..halved(self.is_volume())].iter_mut().filter(|size| **size > 0);
        sizes.for_each(|size| *size = (*size >> level).max(1));
        let (context, image) = (self.context.clone(), self.image.clone());
        Self { role: Role::Level, context, image, levels: [level, 1], parts: Vec::new(), extent, ..*self }.described()
    }

    /// Fills in the header. The two structures agree as far as the depth.
    fn described(mut self) -> Arc<Self> {
        let (desc, Element { format, channels, .. }) = (self.element.channel_desc(), self.element);
        let [x, y, z, w] = [desc.x, desc.y, desc.z, desc.w].map(|bits| bits as u32);
        let [width, height, depth] = self.extent.map(|size| size as u32);
        let [a, b, c, d, e] = match self.role {
            Role::Mipmapped => [0, self.levels[1] - 1, self.flags, format, channels],
            _ => [format, channels, 0, 0, self.flags],
        };
        self.header = Header([0, 0, x, y, z, w, desc.f, 0, width, height, depth, a, b, c, d, e]);
        Arc::new(self)
    }
}
