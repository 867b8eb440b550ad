//! HIP's copy of an OpenGL object, and the way that contents take between the two.

use std::sync::Arc;

use crate::abi::*;
use crate::opengl::{Contents, Ferry, Gl, Image, Number, Object, ShareGroup, Way};
use crate::runtime::memory::{self, Allocation, Completion, Kind, Rows, Shape, Span};
use crate::runtime::stream::Stream;
use crate::runtime::texture::array::{self, Array};
use crate::runtime::texture::{self, Element, End, Slices};
use crate::runtime::{Context, Error, Result};
use crate::vulkan::{Buffer, Placement};

pub struct Mirror {
    pub contents: Contents,
    pub ferry: Ferry,
    /// The ferry as device memory, where the two drivers can share it. Otherwise the host maps it.
    shared: Option<Memory>,
    /// A buffer's copy, unless `shared` serves as that.
    separate: Option<Memory>,
    layers: Vec<Layer>,
    /// Waits for none of the program's work.
    stream: Stream,
}

/// Freed on drop, unless the program has done that.
struct Memory(Arc<Allocation>);

/// The array for one layer of one of the contents' images.
struct Layer {
    array: Arc<Array>,
    image: usize,
    offset: u64,
    /// Whether the program has ever had it. If not, it cannot have changed.
    is_given: bool,
}

impl Memory {
    fn address(&self) -> Result<u64> {
        let cause = "the mapped pointer of an OpenGL buffer was freed; hipGraphicsUnregisterResource does that";
        self.0.is_live().then(|| self.0.address()).ok_or_else(|| Error::with_cause(hipErrorInvalidValue, cause))
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        _ = self.address().map(memory::free);
    }
}

impl Drop for Layer {
    fn drop(&mut self) {
        _ = self.array.free();
    }
}

fn layers_of(context: &Arc<Context>, index: usize, image: &Image) -> Result<Vec<Layer>> {
    let f = match image.number {
        Number::Unsigned => hipChannelFormatKindUnsigned,
        Number::Signed => hipChannelFormatKindSigned,
        Number::Float => hipChannelFormatKindFloat,
    };
    let [x, y, z, w] = [0, 1, 2, 3].map(|channel| if channel < image.channels { image.bits as i32 } else { 0 });
    let (element, (extent, count)) = (Element::of_channels(hipChannelFormatDesc { x, y, z, w, f })?, image.layers());
    let flags = hipArraySurfaceLoadStore | if extent[1] > 0 && extent[2] == 0 { hipArrayTextureGather } else { 0 };
    let layer = |layer| {
        let array = array::find(array::create_on(context, element, extent, flags)?)?;
        let offset = image.offset + layer as u64 * element.bytes() * array.size().iter().product::<u64>();
        Ok(Layer { array, image: index, offset, is_given: false })
    };
    (0..count).map(layer).collect()
}

/// A ferry in device memory, if OpenGL runs on the same device and driver and is seen to write there.
fn share(gl: &Gl, group: &ShareGroup, stream: &Stream, bytes: u64) -> Option<(Ferry, Memory)> {
    let (context, size) = (&stream.context, Ferry::memory_for(bytes));
    context.engine.device.require_sharing().ok().filter(|()| gl.identity() == Some(context.adapter().identity))?;
    let charge = context.engine.heaps.charge(Placement::Device, size).ok()?;
    let buffer = Arc::new(Buffer::new(&context.engine.device, Placement::Device, size).ok()?);
    // SAFETY: the identities agree, and the buffer has the size that was asked for.
    let ferry = unsafe { Ferry::import(gl, group, buffer.export().ok()?, bytes) }.ok()?;
    let span = Arc::new(Span::borrowed(buffer.clone(), buffer.address(), size, charge));
    let adopt = |size| Memory(memory::adopt(context, Kind::Device, 0, span.start(), size));
    let (mut seen, length) = ([0u64; 2], ShareGroup::STAMP_BYTES);
    let start = adopt(length);
    // SAFETY: `seen` has room for the stamp, and a copy to pageable memory has ended when the call returns.
    let read = unsafe { copy(stream, seen.as_mut_ptr() as u64, start.0.address(), length) };
    drop(start);
    if read.is_err() || seen != group.stamp {
        ferry.delete(gl);
        return None;
    }
    Some((ferry, adopt(bytes)))
}

/// # Safety
/// As for [`memory::copy`].
unsafe fn copy(stream: &Stream, to: u64, from: u64, size: u64) -> Result<()> {
    // SAFETY: as this function requires.
    unsafe {
        memory::copy(stream, Rows::linear(to, size), Rows::linear(from, size), Shape::linear(size), Completion::Async)
    }
}

impl Mirror {
    pub fn new(gl: &Gl, group: &ShareGroup, context: &Arc<Context>, contents: Contents) -> Result<Self> {
        let (stream, mut layers) = (Stream::apart(context.clone()), Vec::new());
        for (index, image) in contents.images.iter().enumerate() {
            layers.extend(layers_of(context, index, image)?);
        }
        let (ferry, shared, separate) = match share(gl, group, &stream, contents.bytes) {
            Some((ferry, shared)) => (ferry, Some(shared), None),
            None => {
                let separate = layers.is_empty().then(|| memory::allocate(context, Kind::Device, 0, contents.bytes));
                let separate = separate.transpose()?.map(Memory);
                (Ferry::new(gl, contents.bytes)?, None, separate)
            }
        };
        let through = if shared.is_some() { "shared device memory" } else { "the host" };
        tracing::info!("an OpenGL object of {} bytes is copied through {through}", contents.bytes);
        Ok(Self { contents, ferry, shared, separate, layers, stream })
    }

    /// A buffer's address and size.
    pub fn pointer(&self) -> Result<(u64, u64)> {
        let memory = self.separate.as_ref().or(self.shared.as_ref()).filter(|_| self.layers.is_empty());
        Ok((memory.ok_or(hipErrorNotMappedAsPointer)?.address()?, self.contents.bytes))
    }

    /// The handle of the array for a layer or a face of a level.
    pub fn array(&mut self, index: u32, level: u32) -> Result<u64> {
        if self.layers.is_empty() {
            return Err(hipErrorNotMappedAsArray.into());
        }
        let mut of_level = self.layers.iter_mut().filter(|layer| self.contents.images[layer.image].level == level);
        let layer = of_level.nth(index as usize).ok_or(hipErrorInvalidValue)?;
        layer.is_given = true;
        Ok(layer.array.handle())
    }

    /// Copies from the object or to it. OpenGL may still be writing the object when this returns.
    pub fn pass(&self, gl: &Gl, way: Way, object: Object) -> Result<()> {
        let wanted = |layer: &&Layer| way == Way::Read || layer.is_given;
        let is_changed = |image| self.layers.iter().filter(wanted).any(|layer| layer.image == image);
        if way == Way::Read {
            object.pass(gl, way, &self.contents, |_| true, &self.ferry).and_then(|()| gl.finish())?;
        }
        let with_ferry = |ferry: u64| {
            // SAFETY: the ferry holds the contents, as device memory or as a mapping that lasts until the copies have ended.
            let enqueued = unsafe { self.enqueue(way, ferry, self.layers.iter().filter(wanted)) };
            self.stream.synchronize().and(enqueued)
        };
        match &self.shared {
            Some(shared) => with_ferry(shared.address()?)?,
            None => self.ferry.on_host(gl, way, with_ferry)??,
        }
        if way == Way::Write {
            object.pass(gl, way, &self.contents, is_changed, &self.ferry)?;
        }
        Ok(())
    }

    /// # Safety
    /// The contents can be read at `ferry`, or written there for [`Way::Write`], until the stream has ended.
    unsafe fn enqueue<'a>(&self, way: Way, ferry: u64, layers: impl Iterator<Item = &'a Layer>) -> Result<()> {
        fn ends<T>(way: Way, ours: T, ferry: T) -> (T, T) {
            if way == Way::Read { (ours, ferry) } else { (ferry, ours) }
        }
        if let Some(separate) = &self.separate {
            let (to, from) = ends(way, separate.address()?, ferry);
            // SAFETY: as this function requires.
            unsafe { copy(&self.stream, to, from, self.contents.bytes) }?;
        }
        for Layer { array, offset, .. } in layers {
            let [width, height, depth] = array.size();
            let rows = Rows { address: ferry + offset, pitch: width * array.element.bytes() };
            let (to, from) = ends(way, End::Array(array.clone(), [0; 3]), End::Memory(Slices { rows, height }));
            // SAFETY: as this function requires.
            unsafe { texture::copy(&self.stream, &to, &from, [rows.pitch, height, depth], Completion::Async) }?;
        }
        Ok(())
    }
}
