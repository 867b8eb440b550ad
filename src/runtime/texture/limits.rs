//! The largest arrays and textures.

use crate::abi::*;
use crate::runtime::code::target;
use crate::runtime::{Context, Error, Result};
use crate::translate::texture::FACES;
use crate::vulkan::{Ability, Adapter};

/// What the height and the depth fields of AMD's descriptor hold.
const MOST_ROWS: u32 = 1 << 14;
const MOST_SLICES: u32 = 1 << 13;

/// In texels. All are zero on a device with no images.
#[derive(Clone, Copy, Default)]
pub struct Limits {
    pub plane: u32,
    pub volume: u32,
    pub layers: u32,
    pub linear: u32,
}

impl Limits {
    pub fn of(adapter: &Adapter) -> Self {
        let images = &adapter.limits.images;
        let limits = Self {
            plane: images.plane.min(MOST_ROWS),
            volume: images.volume.min(MOST_SLICES),
            layers: images.layers.min(MOST_SLICES),
            linear: images.buffer_texels.min(i32::MAX as u32),
        };
        if adapter.has(Ability::Images) && target::has_images() { limits } else { Self::default() }
    }
}

pub fn require_images(context: &Context) -> Result<()> {
    if !target::has_images() {
        let cause = format!("{} has no arrays, textures or surfaces; build for gfx1030", target::processor());
        return Err(Error::with_cause(hipErrorNotSupported, cause));
    }
    Ok(context.engine.device.require_images()?)
}

/// Properties with the texture and surface limits set, and nothing else.
pub fn describe(adapter: &Adapter) -> hipDeviceProp_tR0600 {
    let limits = Limits::of(adapter);
    let [plane, volume, layers, linear] = [limits.plane, limits.volume, limits.layers, limits.linear].map(|n| n as i32);
    let faces = layers - layers % FACES as i32;
    hipDeviceProp_tR0600 {
        maxTexture1D: plane,
        maxTexture1DMipmap: plane,
        maxTexture1DLinear: linear,
        maxTexture1DLayered: [plane, layers],
        maxTexture2D: [plane; 2],
        maxTexture2DMipmap: [plane; 2],
        maxTexture2DGather: [plane; 2],
        // The rows of a pitched texture share one texel buffer.
        maxTexture2DLinear: [plane, plane.min(linear / plane.max(1)), 16 * plane],
        maxTexture2DLayered: [plane, plane, layers],
        maxTexture3D: [volume; 3],
        maxTexture3DAlt: [volume; 3],
        maxTextureCubemap: plane,
        maxTextureCubemapLayered: [plane, faces],
        maxSurfaceCubemap: plane,
        maxSurfaceCubemapLayered: [plane, faces],
        maxSurface1D: plane,
        maxSurface1DLayered: [plane, layers],
        maxSurface2D: [plane; 2],
        maxSurface2DLayered: [plane, plane, layers],
        maxSurface3D: [volume; 3],
        ..Default::default()
    }
}
