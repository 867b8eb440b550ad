//! The type of a texel, in HIP's three spellings of it.

use super::require;
use crate::abi::*;
use crate::runtime::{Error, Result};
use crate::vulkan::{Format, Number};

/// In the order of the resource view formats, each of which comes with 1, 2 and 4 channels.
const FORMATS: [(hipArray_Format, hipChannelFormatKind, u32); 8] = [
    (HIP_AD_FORMAT_UNSIGNED_INT8, hipChannelFormatKindUnsigned, 8),
    (HIP_AD_FORMAT_SIGNED_INT8, hipChannelFormatKindSigned, 8),
    (HIP_AD_FORMAT_UNSIGNED_INT16, hipChannelFormatKindUnsigned, 16),
    (HIP_AD_FORMAT_SIGNED_INT16, hipChannelFormatKindSigned, 16),
    (HIP_AD_FORMAT_UNSIGNED_INT32, hipChannelFormatKindUnsigned, 32),
    (HIP_AD_FORMAT_SIGNED_INT32, hipChannelFormatKindSigned, 32),
    (HIP_AD_FORMAT_HALF, hipChannelFormatKindFloat, 16),
    (HIP_AD_FORMAT_FLOAT, hipChannelFormatKindFloat, 32),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Element {
    pub format: hipArray_Format,
    pub channels: u32,
    pub(super) kind: hipChannelFormatKind,
    pub(super) bits: u32,
}

impl Element {
    pub fn new(format: hipArray_Format, channels: u32) -> Result<Self> {
        let &(format, kind, bits) = FORMATS.iter().find(|known| known.0 == format).ok_or(hipErrorInvalidValue)?;
        require(matches!(channels, 1 | 2 | 4))?;
        Ok(Self { format, channels, kind, bits })
    }

    pub fn of_channels(desc: hipChannelFormatDesc) -> Result<Self> {
        let widths = [desc.x, desc.y, desc.z, desc.w];
        let channels = widths.iter().take_while(|&&bits| bits == desc.x).count();
        require(widths[channels..].iter().all(|&bits| bits == 0))?;
        let known = FORMATS.iter().find(|known| (known.1, known.2 as i32) == (desc.f, desc.x));
        Self::new(known.ok_or(hipErrorInvalidValue)?.0, channels as u32)
    }

    /// The element as a view shows it.
    pub(super) fn viewed(self, format: hipResourceViewFormat) -> Result<Self> {
        require(format <= hipResViewFormatUnsignedBlockCompressed7)?;
        let Some(index) = format.checked_sub(1) else { return Ok(self) };
        let Some(known) = FORMATS.get(index as usize / 3) else {
            let cause = "block-compressed views are not supported; decompress the texture first";
            return Err(Error::with_cause(hipErrorNotSupported, cause));
        };
        let viewed = Self::new(known.0, 1 << (index % 3))?;
        require(viewed.bytes() == self.bytes()).map(|()| viewed)
    }

    pub fn channel_desc(self) -> hipChannelFormatDesc {
        let [x, y, z, w] = [0, 1, 2, 3].map(|channel| if channel < self.channels { self.bits as i32 } else { 0 });
        hipChannelFormatDesc { x, y, z, w, f: self.kind }
    }

    pub fn bytes(self) -> u64 {
        (self.channels * self.bits / 8).into()
    }

    pub(super) fn read_as(self, number: Number) -> Format {
        Format { channels: self.channels, bits: self.bits, number }
    }

    /// The integer that reads as 1, where channels read as plain quotients.
    pub(super) fn divisor(self, number: Number) -> Option<u32> {
        match number {
            Number::UnsignedNormalized => Some((1 << self.bits) - 1),
            Number::SignedNormalized => Some((1 << (self.bits - 1)) - 1),
            _ => None,
        }
    }

    /// How a texture reads it. As in HIP, 32-bit integers are never normalized.
    pub(super) fn number(self, desc: &hipTextureDesc) -> Number {
        match self.kind {
            kind if kind == hipChannelFormatKindFloat => Number::Float,
            _ if desc.readMode == hipReadModeElementType || self.bits == 32 => Number::Unsigned,
            kind if kind == hipChannelFormatKindSigned => Number::SignedNormalized,
            _ if desc.sRGB != 0 && self.bits == 8 => Number::Srgb,
            _ => Number::UnsignedNormalized,
        }
    }
}
