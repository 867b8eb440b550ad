//! The words of a texture or surface object, as kernels read them.

use super::Element;
use crate::abi::*;
use crate::runtime::memory::Span;
use crate::runtime::{Context, Result};
use crate::translate::texture::*;
use crate::vulkan::{AddressMode, Number, Placement, Sampling};

/// With this bit of the sampler's third word clear, AMD's device library moves coordinates to a texel's edge, where a
/// Vulkan sampler might take the neighbour.
const KEEP_COORDINATES: u32 = 1 << 20;

pub struct Descriptor {
    pub kind: Kind,
    pub element: Element,
    pub number: Number,
    /// As at [`EXTENT`].
    pub extent: [u32; 3],
    /// How many of those are not layers.
    pub axes: usize,
    pub levels: u32,
    /// With whether coordinates are normalized.
    pub sampling: Option<(Sampling, bool)>,
}

impl Descriptor {
    /// Puts the words from the `first` on in device memory.
    pub fn place(&self, context: &Context, slot: u32, first: usize) -> Result<Span> {
        let span = context.engine.heaps.allocate(Placement::Upload, 4 * WORDS as u64)?;
        span.write(0, &self.words(span.address() - 4 * first as u64, slot)[first..]);
        Ok(span)
    }

    /// For an object at `address`, whose view is in `slot`.
    fn words(&self, address: u64, slot: u32) -> [u32; WORDS] {
        let (mut words, [width, height, depth]) = ([0; WORDS], self.extent);
        words[SLOT] = slot;
        words[FORMAT] = self.kind.tag() << 8;
        if self.number == Number::Unsigned {
            let signed = if self.element.kind == hipChannelFormatKindSigned { SIGNED } else { 0 };
            words[FORMAT] |= INTEGER | signed | (32 - self.element.bits);
        } else if let Some(divisor) = self.element.divisor(self.number).filter(|_| self.sampling.is_some()) {
            words[FORMAT] |= QUOTIENT | divisor.leading_zeros();
        }
        words[EXTENT..][..3].copy_from_slice(&self.extent);

        // What the device library's queries read.
        words[RECORDS] = if self.kind == Kind::Linear { width } else { (height - 1) << 14 };
        let axes = if self.kind == Kind::Cubes { 3 } else { self.axes as u32 };
        words[SHAPE] = (self.levels - 1) << 16 | axes << AXES_SHIFT;
        words[4] = if self.kind == Kind::Pitched { 0 } else { depth - 1 };
        words[8..11].copy_from_slice(&[self.channel_type(), [1, 3, 8][self.element.channels as usize / 2], width]);

        if let Some((sampling, normalized)) = self.sampling {
            let edges = sampling.address.map(|mode| match mode {
                AddressMode::Wrap => Edge::Wrap,
                AddressMode::Mirror => Edge::Mirror,
                AddressMode::Clamp => Edge::Clamp,
                AddressMode::Border => Edge::Border,
            } as u32);
            let sampler = &mut words[SAMPLER..];
            sampler[0] = edges[0] | edges[1] << 3 | edges[2] << 6 | if normalized { 0 } else { UNNORMALIZED };
            let border = address + 4 * BORDER as u64;
            (sampler[BORDER_ADDRESS[0]], sampler[BORDER_ADDRESS[1]]) = (border as u32, (border >> 32) as u32);
            sampler[FILTER] = if sampling.linear { 0 } else { POINT } | if self.levels > 1 { MIPMAPPED } else { 0 };
            if sampling.linear || sampling.linear_levels && self.levels > 1 {
                sampler[FILTER] |= BLENDS;
            }
            sampler[2] |= KEEP_COORDINATES | OWN;
            words[BORDER..].copy_from_slice(&sampling.border);
        }
        words
    }

    /// HSA's number, from which the surface functions learn the size of a texel.
    fn channel_type(&self) -> u32 {
        let doublings = (self.element.bits / 8).ilog2();
        doublings
            + match self.number {
                Number::SignedNormalized => 0,
                Number::UnsignedNormalized | Number::Srgb => 2,
                _ if self.element.kind == hipChannelFormatKindSigned => 8,
                _ if self.element.kind == hipChannelFormatKindUnsigned => 11,
                _ => 13,
            }
    }
}
