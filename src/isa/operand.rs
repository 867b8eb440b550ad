//! Operands: where a value is, its type, and what happens to it on the way.

/// The type of an operand, as the operation's table row states it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// The operand is absent.
    None,
    B16,
    I16,
    U16,
    F16,
    BF16,
    B32,
    I32,
    U32,
    F32,
    B64,
    I64,
    U64,
    F64,
    PkI16,
    PkU16,
    PkF16,
    PkBF16,
    /// Two registers, of which `Word0` names the first and `Word1` the second.
    PkF32,
    /// A run of registers: wide memory data, a descriptor or a matrix.
    Dwords(u8),
    /// A bit per lane. Only in the tables: a decoded operand has `B32` or `B64`.
    Mask,
    /// A 16 by 16 accumulator. Only in the tables: a decoded operand has `Dwords`.
    Matrix,
}

impl Type {
    /// Untyped data in `dwords` registers.
    pub const fn untyped(dwords: u8) -> Self {
        match dwords {
            0 => Self::None,
            1 => Self::B32,
            2 => Self::B64,
            _ => Self::Dwords(dwords),
        }
    }

    /// How many registers a decoded operand of this type takes.
    pub const fn dwords(self) -> u8 {
        match self {
            Self::None => 0,
            Self::B64 | Self::I64 | Self::U64 | Self::F64 | Self::PkF32 => 2,
            Self::Dwords(count) => count,
            _ => 1,
        }
    }

    pub const fn is_16_bit(self) -> bool {
        matches!(self, Self::B16 | Self::I16 | Self::U16 | Self::F16 | Self::BF16)
    }

    pub const fn is_packed(self) -> bool {
        matches!(self, Self::PkI16 | Self::PkU16 | Self::PkF16 | Self::PkBF16 | Self::PkF32)
    }

    pub const fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::BF16 | Self::F32 | Self::F64 | Self::PkF16 | Self::PkBF16 | Self::PkF32)
    }

    pub const fn is_signed(self) -> bool {
        matches!(self, Self::I16 | Self::I32 | Self::I64 | Self::PkI16)
    }
}

/// Where an operand is. A wider one goes on in the following registers, which the decoder has checked to exist:
/// `VccLo` as `B64` is all of VCC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Location {
    None,
    Sgpr(u8),
    Vgpr(u8),
    /// An accumulation register.
    Agpr(u8),
    Special(Special),
    /// An inline constant or a literal: the bits that a register (or, for 64-bit types, a pair) would hold, so that
    /// selects and modifiers still apply. As a matrix, every element has this value.
    Constant(u64),
}

/// The scalar operands that are not general registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Special {
    VccLo,
    VccHi,
    ExecLo,
    ExecHi,
    M0,
    /// Reads as zero at any width; writes are dropped.
    Null,
    Scc,
    Vccz,
    Execz,
    SharedBase,
    SharedLimit,
    PrivateBase,
    PrivateLimit,
    Ttmp(u8),
    /// A half of a pair that gfx9 has in place of `s[102:105]`.
    FlatScratch(u8),
    XnackMask(u8),
}

/// A part of a 32-bit register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Select {
    Byte0,
    Byte1,
    Byte2,
    Byte3,
    Word0,
    Word1,
    Dword,
}

impl Select {
    /// The first bit and the number of bits.
    pub const fn bits(self) -> (u32, u32) {
        match self {
            Self::Byte0 => (0, 8),
            Self::Byte1 => (8, 8),
            Self::Byte2 => (16, 8),
            Self::Byte3 => (24, 8),
            Self::Word0 => (0, 16),
            Self::Word1 => (16, 16),
            Self::Dword => (0, 32),
        }
    }
}

/// A source or a destination.
///
/// A source is read in this order: take the part `select`, extend it to 32 bits (with its sign if `sext`), keep the
/// low half if the type has 16 bits, apply `abs`, apply `neg`. SDWA, `op_sel` and true16 halves all end in `select`.
///
/// A packed source has two elements: the low one is `select` (`Word0` or `Word1`) with `neg`, the high one `select_hi`
/// with `neg_hi`. The sources of `v_fma_mix*` are plain `F16` or `F32` operands.
///
/// A result goes to the part `select` of the destination. [`Instruction::unused`](super::Instruction::unused) says what
/// becomes of the rest; a 16-bit result outside SDWA has `Word0` or `Word1`, and `Preserve` or, in gfx9's
/// older operations, `Pad`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Operand {
    pub location: Location,
    pub ty: Type,
    pub select: Select,
    pub select_hi: Select,
    /// For `v_dot*_iu*` and `v_wmma_*_iu*`: the elements are signed.
    pub sext: bool,
    pub abs: bool,
    pub neg: bool,
    pub neg_hi: bool,
}

impl Operand {
    pub const NONE: Self = Self::new(Location::None, Type::None);

    /// All of `location`, unmodified.
    pub const fn new(location: Location, ty: Type) -> Self {
        let select = if ty.is_packed() { Select::Word0 } else { Select::Dword };
        Self { location, ty, select, select_hi: Select::Word1, sext: false, abs: false, neg: false, neg_hi: false }
    }

    pub const fn is_present(&self) -> bool {
        !matches!(self.location, Location::None)
    }

    pub const fn constant(&self) -> Option<u64> {
        match self.location {
            Location::Constant(bits) => Some(bits),
            _ => None,
        }
    }
}
