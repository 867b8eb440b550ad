//! HIP's rules for filters, address modes, borders and levels.

use super::{Element, require};
use crate::abi::*;
use crate::runtime::{Error, Result};
use crate::vulkan::{AddressMode, Number, Sampling};

/// Above the level of any image.
const NO_CLAMP: f32 = 64.;

/// A sampler over this many axes. An axis that the texture lacks is clamped.
pub fn sampling(desc: &hipTextureDesc, element: Element, axes: usize, mipmapped: bool) -> Result<Sampling> {
    let normalized = desc.normalizedCoords != 0;
    require(desc.filterMode <= hipFilterModeLinear)?;
    let mut address = [AddressMode::Clamp; 3];
    for (mode, &asked) in address.iter_mut().zip(&desc.addressMode).take(axes) {
        let modes = [AddressMode::Wrap, AddressMode::Clamp, AddressMode::Mirror, AddressMode::Border];
        let asked = *modes.get(asked as usize).ok_or(hipErrorInvalidValue)?;
        // Only normalized coordinates wrap and mirror.
        *mode = if normalized || asked == AddressMode::Border { asked } else { AddressMode::Clamp };
    }
    let (number, color) = (element.number(desc), desc.borderColor);
    // Shaders round what they read to a value that a texel can hold, so the border must be one.
    let held = |value: f32| element.divisor(number).map_or(value, |one| (value * one as f32).round() / one as f32);
    let border = if address.contains(&AddressMode::Border) { color } else { [0.; 4] }.map(|channel| match number {
        // The floats hold the bits of integers.
        Number::Unsigned => channel.to_bits() & u32::MAX >> (32 - element.bits),
        Number::Float => channel.to_bits(),
        Number::SignedNormalized => held(channel.clamp(-1., 1.)).to_bits(),
        Number::UnsignedNormalized | Number::Srgb => held(channel.clamp(0., 1.)).to_bits(),
    });
    let (linear, integer) = (desc.filterMode == hipFilterModeLinear, number == Number::Unsigned);
    let linear_levels = mipmapped && desc.mipmapFilterMode == hipFilterModeLinear;
    if integer && (linear || linear_levels) {
        let cause = "integers cannot be filtered; use hipFilterModePoint, or read normalized floats";
        return Err(Error::with_cause(hipErrorInvalidValue, cause));
    }
    // AMD's runtime ignores the clamps, so programs leave them zero.
    let greatest = if desc.maxMipmapLevelClamp == 0. { NO_CLAMP } else { desc.maxMipmapLevelClamp };
    let levels = if mipmapped { [desc.mipmapLevelBias, desc.minMipmapLevelClamp, greatest] } else { [0.; 3] };
    let levels = levels.map(|level| (level.clamp(-NO_CLAMP, NO_CLAMP) * 256.).round() as i32);
    let anisotropy = if linear { desc.maxAnisotropy.min(16) } else { 0 };
    Ok(Sampling { address, linear, linear_levels, integer, border, anisotropy, levels })
}
