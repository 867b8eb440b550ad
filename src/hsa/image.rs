//! Images.

use super::agent::Agent;
use super::boundary::*;
use super::memory::READ_WRITE;
use super::transfer::slices;
use crate::abi::*;
use crate::api::half;
use crate::runtime::hsa::image::{self, Image, Shape};
use crate::runtime::properties::PITCH_ALIGNMENT;
use crate::runtime::texture::{Element, End};

const READ_ONLY: u32 = 1;
const LAYOUT_LINEAR: u32 = 1;
/// Reading, writing, both, and one layout for all of them.
const CAPABILITIES: u32 = 0x17;
const LAST_GEOMETRY: u32 = 7;
/// What HSA asks for at least, and what AMD's runtime tells.
const HANDLES: [u32; 3] = [128, 64, 16];

/// `hsa_ext_image_format_t`: the channels' type and their order.
type Format = [u32; 2];
/// An offset and a range, in texels. The rows of a layered 1D image are its layers.
type Region = [[u32; 3]; 2];

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Descriptor {
    geometry: u32,
    size: [usize; 3],
    layers: usize,
    format: Format,
}

/// The element, and whether its integers read as fractions.
fn element_of([kind, order]: Format) -> Option<(Element, bool)> {
    let format = match kind {
        0 | 8 => HIP_AD_FORMAT_SIGNED_INT8,
        1 | 9 => HIP_AD_FORMAT_SIGNED_INT16,
        2 | 11 => HIP_AD_FORMAT_UNSIGNED_INT8,
        3 | 12 => HIP_AD_FORMAT_UNSIGNED_INT16,
        10 => HIP_AD_FORMAT_SIGNED_INT32,
        13 => HIP_AD_FORMAT_UNSIGNED_INT32,
        14 => HIP_AD_FORMAT_HALF,
        15 => HIP_AD_FORMAT_FLOAT,
        _ => return None,
    };
    // R, RG and RGBA.
    let channels = 1 << [1, 3, 8].iter().position(|known| *known == order)?;
    Some((Element::new(format, channels).ok()?, kind < 4))
}

/// How many axes a geometry has, and whether it has layers.
fn axes_of(geometry: u32) -> Option<(usize, bool)> {
    [(1, false), (2, false), (3, false), (1, true), (2, true)].get(geometry as usize).copied()
}

fn shape_of(agent: Agent, descriptor: In<Descriptor>, access: u32) -> Result<Shape> {
    let Descriptor { geometry, size, layers, format } = descriptor.get()?;
    require(geometry <= LAST_GEOMETRY && (1..=READ_WRITE).contains(&access))?;
    let ((element, normalized), (axes, layered)) =
        element_of(format).zip(axes_of(geometry)).ok_or(IMAGE_FORMAT_UNSUPPORTED)?;
    let mut extent = std::array::from_fn(|axis| if axis < axes { size[axis].max(1) } else { 0 });
    if layered {
        extent[2] = layers.max(1);
    }
    let shape = Shape { element, normalized, extent, layered };
    shape.check(&*agent.context()?).map(|()| shape)
}

/// As on AMD's runtime, sizes are 32-bit numbers, though the header says `size_t`.
pub fn tell_limit(agent: Agent, attribute: u32, value: Answer) -> Result<()> {
    let limits = agent.device().map(|device| device.properties()).unwrap_or_default();
    let has_any = u32::from(limits.maxTexture1D > 0);
    match attribute.wrapping_sub(0x3000) {
        /* 1D, 1DA */ 0 | 1 => value.give(limits.maxTexture1D),
        /* 1DB */ 2 => value.give(0u32),
        /* 2D, 2DA */ 3 | 4 => value.give(limits.maxTexture2D),
        /* 2DDEPTH, 2DADEPTH */ 5 | 6 => value.give([0u32; 2]),
        /* 3D */ 7 => value.give(limits.maxTexture3D),
        /* ARRAY_MAX_LAYERS */ 8 => value.give(limits.maxTexture2DLayered[2]),
        index @ 9..=11 => value.give(has_any * HANDLES[index as usize - 9]),
        /* LINEAR_ROW_PITCH_ALIGNMENT */ 12 => value.give(has_any * PITCH_ALIGNMENT as u32),
        _ => require(false),
    }
}

pub extern "C" fn hsa_amd_image_get_info_max_dim(agent: Handle, attribute: u32, value: Answer) -> Status {
    hsa!(hsa_amd_image_get_info_max_dim(agent, attribute, value), tell_limit(Agent::find(agent)?, attribute, value))
}

/// The orders R, RG and RGBA work, with channels of 8, 16 or 32 bits, in 1D, 2D, 3D and layered images.
pub extern "C" fn hsa_ext_image_get_capability(
    agent: Handle,
    geometry: u32,
    format: In<Format>,
    mask: Out<u32>,
) -> Status {
    hsa!(hsa_ext_image_get_capability(agent, geometry, format, mask), {
        let has_images = Agent::find(agent)?.device().is_some_and(|device| device.has_images());
        require(geometry <= LAST_GEOMETRY)?;
        mask.set(element_of(format.get()?).and(axes_of(geometry)).filter(|_| has_images).map_or(0, |_| CAPABILITIES))
    })
}

/// No format has the linear layout.
pub extern "C" fn hsa_ext_image_get_capability_with_layout(
    agent: Handle,
    geometry: u32,
    format: In<Format>,
    layout: u32,
    mask: Out<u32>,
) -> Status {
    hsa!(hsa_ext_image_get_capability_with_layout(agent, geometry, format, layout, mask), {
        Agent::find(agent).and(format.get())?;
        require(geometry <= LAST_GEOMETRY && layout == LAYOUT_LINEAR).and_then(|()| mask.set(0))
    })
}

pub extern "C" fn hsa_ext_image_data_get_info(
    agent: Handle,
    descriptor: In<Descriptor>,
    access: u32,
    info: Out<[u64; 2]>,
) -> Status {
    hsa!(hsa_ext_image_data_get_info(agent, descriptor, access, info), {
        info.set([shape_of(Agent::find(agent)?, descriptor, access)?.size().iter().product(), PITCH_ALIGNMENT as u64])
    })
}

/// The data is read now, and written when the last image over it is destroyed.
pub extern "C" fn hsa_ext_image_create(
    agent: Handle,
    descriptor: In<Descriptor>,
    data: Address,
    access: u32,
    image: Out<Handle>,
) -> Status {
    hsa!(hsa_ext_image_create(agent, descriptor, data, access, image), {
        let agent = Agent::find(agent)?;
        let shape = shape_of(agent, descriptor, access)?;
        image.checked()?.set(Image::create(&agent.context()?, shape, data as u64, access == READ_ONLY)?)
    })
}

/// It waits for the device.
pub extern "C" fn hsa_ext_image_destroy(agent: Handle, image: Handle) -> Status {
    hsa!(hsa_ext_image_destroy(agent, image), Agent::find(agent).and_then(|_| Image::destroy(image)))
}

fn has_layers_for_rows(image: &Image) -> bool {
    image.shape.layered && image.shape.extent[1] == 0
}

/// Where a region starts, and its size in bytes, rows and slices.
fn box_of(image: &Image, [offset, range]: Region) -> (End, [u64; 3]) {
    let [origin, size] = [offset, range].map(|[x, y, z]| {
        let [y, z] = if has_layers_for_rows(image) { [z, y] } else { [y, z] };
        [u64::from(x) * image.shape.element.bytes(), y.into(), z.into()]
    });
    (image.at(origin), [size[0], size[1].max(1), size[2].max(1)])
}

fn exchange(
    agent: Handle,
    image: Handle,
    memory: Address,
    [row, slice]: [u64; 2],
    region: In<Region>,
    to_image: bool,
) -> Result<()> {
    let image = Agent::find(agent).and_then(|_| Image::find(image))?;
    let (inside, size) = box_of(&image, region.get()?);
    // As HSA has it, a pitch that is too small stands for the least one.
    let row = row.max(size[0]);
    let outside = End::Memory(slices(memory as u64, [row, slice.max(row.saturating_mul(size[1]))], size)?);
    let (to, from) = if to_image { (&inside, &outside) } else { (&outside, &inside) };
    // SAFETY: the memory holds the region at these pitches.
    unsafe { image::copy(&image, to, from, size) }
}

pub extern "C" fn hsa_ext_image_import(
    agent: Handle,
    memory: Address,
    row: u64,
    slice: u64,
    image: Handle,
    region: In<Region>,
) -> Status {
    hsa!(hsa_ext_image_import(agent, memory, row, slice, image, region), {
        exchange(agent, image, memory, [row, slice], region, true)
    })
}

pub extern "C" fn hsa_ext_image_export(
    agent: Handle,
    image: Handle,
    memory: Address,
    row: u64,
    slice: u64,
    region: In<Region>,
) -> Status {
    hsa!(hsa_ext_image_export(agent, image, memory, row, slice, region), {
        exchange(agent, image, memory, [row, slice], region, false)
    })
}

pub extern "C" fn hsa_ext_image_copy(
    agent: Handle,
    from: Handle,
    from_offset: In<[u32; 3]>,
    to: Handle,
    to_offset: In<[u32; 3]>,
    range: In<[u32; 3]>,
) -> Status {
    hsa!(hsa_ext_image_copy(agent, from, from_offset, to, to_offset, range), {
        let (from, to) = (Agent::find(agent).and_then(|_| Image::find(from))?, Image::find(to)?);
        let (source, size) = box_of(&from, [from_offset.get()?, range.get()?]);
        let (target, same) = box_of(&to, [to_offset.get()?, range.get()?]);
        require(size == same)?;
        // SAFETY: both ends are arrays.
        unsafe { image::copy(&to, &target, &source, size) }
    })
}

/// The bytes of a texel with these floats or integers in its channels.
fn texel_of(Shape { element, normalized, .. }: Shape, channels: [u32; 4]) -> Vec<u8> {
    let (desc, width) = (element.channel_desc(), element.bytes() as usize / element.channels as usize);
    let is_signed = desc.f == hipChannelFormatKindSigned;
    let most = (1i64 << (desc.x - i32::from(is_signed))) - 1;
    let encode = |&bits: &u32| match f32::from_bits(bits) {
        value if element.format == HIP_AD_FORMAT_HALF => half::from_float(value).into(),
        value if normalized => {
            (value.clamp(if is_signed { -1. } else { 0. }, 1.) * most as f32).round_ties_even() as i64
        }
        _ if is_signed => i64::from(bits as i32).clamp(!most, most),
        _ => i64::from(bits).min(most),
    };
    channels[..element.channels as usize]
        .iter()
        .flat_map(|bits| encode(bits).to_le_bytes().into_iter().take(width))
        .collect()
}

pub extern "C" fn hsa_ext_image_clear(
    agent: Handle,
    image: Handle,
    channels: In<[u32; 4]>,
    region: In<Region>,
) -> Status {
    hsa!(hsa_ext_image_clear(agent, image, channels, region), {
        let image = Agent::find(agent).and_then(|_| Image::find(image))?;
        let (target, size) = box_of(&image, region.get()?);
        require(size.iter().zip(image.shape.size()).all(|(part, whole)| *part <= whole))?;
        let texel = texel_of(image.shape, channels.get()?);
        let bytes = texel.repeat(size.iter().product::<u64>() as usize / texel.len());
        // SAFETY: the bytes hold the region.
        unsafe { image::copy(&image, &target, &End::Memory(slices(bytes.as_ptr() as u64, [0; 2], size)?), size) }
    })
}
