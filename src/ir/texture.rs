//! What the runtime and a shader agree on about texture and surface objects.
//!
//! An object is [`WORDS`] words of device memory: AMD's image descriptor, four words for the device library, and AMD's
//! sampler descriptor. The fields that kernels read are where every generation has them. The fields that only AMD's
//! hardware would read hold what the lifted instructions need.

pub const WORDS: usize = 20;
/// The layers of one cube.
pub const FACES: u32 = 6;

/// The bindings of descriptor set 0. Each is an array, which an object's [`SLOT`] indexes.
pub const SAMPLED_BINDING: u32 = 0;
pub const STORAGE_BINDING: u32 = 1;
pub const BUFFER_BINDING: u32 = 2;

/// The trap for an instruction whose descriptor is of the wrong [`Kind`], or no object's. `s_trap` cannot raise it.
pub const MISMATCH_TRAP: u32 = 0x7e57_0000;

// Words of the image descriptor. A buffer instruction sees the first four.
pub const SLOT: usize = 0;
/// [`Kind::tag`] above the low byte, which holds [`INTEGER`], [`SIGNED`], [`QUOTIENT`] and [`SPARE_BITS`].
pub const FORMAT: usize = 1;
/// The texels of a [`Kind::Linear`].
pub const RECORDS: usize = 2;
/// Holds, from bit [`AXES_SHIFT`] on, the number of axes that are not layers, which is 3 for a cube map. gfx9's
/// instructions do not state it.
pub const SHAPE: usize = 3;
pub const AXES_SHIFT: u32 = 28;
/// Width, height, and depth or layers. For a [`Kind::Pitched`], the third is the pitch in texels.
pub const EXTENT: usize = 5;

/// Texels are read as unsigned integers, not as floats.
pub const INTEGER: u32 = 1 << 5;
/// Integer channels are sign-extended.
pub const SIGNED: u32 = 1 << 6;
/// Channels are integers divided by the greatest of them.
pub const QUOTIENT: u32 = 1 << 7;
/// The mask of the number of bits by which an integer channel, or a [`QUOTIENT`]'s divisor, is narrower than a word.
pub const SPARE_BITS: u32 = 31;

/// Where the sampler descriptor starts. Its first word has three bits of [`Edge`] for each axis.
pub const SAMPLER: usize = 12;
/// In the sampler's first word: coordinates are in texels.
pub const UNNORMALIZED: u32 = 1 << 15;
/// The sampler's words that hold the low and the high half of the address of the object's [`BORDER`].
pub const BORDER_ADDRESS: [usize; 2] = [1, 3];
/// Where the four channels of the border stand in the object.
pub const BORDER: usize = 16;
/// The sampler's word that holds [`POINT`], [`MIPMAPPED`] and [`BLENDS`].
pub const FILTER: usize = 2;
pub const POINT: u32 = 1;
pub const MIPMAPPED: u32 = 2;
/// A sample mixes texels, of one level or of two.
pub const BLENDS: u32 = 4;
/// The runtime made the sampler. One that a compiler wrote into a kernel matches no view.
pub const OWN: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A texel buffer over linear memory.
    Linear,
    /// A texel buffer over rows, which the shader filters itself.
    Pitched,
    /// A sampled array of 2D images. 1D images have one row, and plain ones have one layer.
    Layers,
    Volume,
    SurfaceLayers,
    SurfaceVolume,
    /// As [`Kind::Layers`], with six to a cube.
    Cubes,
}

impl Kind {
    pub fn tag(self) -> u32 {
        0x7e_57a0 | self as u32
    }
}

/// What a coordinate outside the texture reads, in AMD's numbering.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edge {
    Wrap = 0,
    Mirror = 1,
    Clamp = 2,
    Border = 6,
}
