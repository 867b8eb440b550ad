//! The processor generations whose code can be decoded, and the two wave sizes.

/// Processors that share an instruction encoding. The discriminant is the column in the opcode tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Generation {
    Gfx900,
    /// With gfx904, which has fewer of its instructions, and gfx908, which has more.
    Gfx906,
    Gfx90a,
    Gfx942,
    Gfx10_1,
    Gfx10_3,
    Gfx11,
    Gfx11_5,
    Gfx12,
}

impl Generation {
    pub const ALL: [Self; 9] = [
        Self::Gfx900,
        Self::Gfx906,
        Self::Gfx90a,
        Self::Gfx942,
        Self::Gfx10_1,
        Self::Gfx10_3,
        Self::Gfx11,
        Self::Gfx11_5,
        Self::Gfx12,
    ];

    /// The generation of a processor such as `gfx1030`, `gfx1010:xnack-` or `gfx11-generic`.
    pub fn from_processor(name: &str) -> Option<Self> {
        let processor = name.split(':').next()?;
        match processor.strip_prefix("gfx")?.as_bytes() {
            b"9-generic" | b"900" | b"902" | b"909" | b"90c" => Some(Self::Gfx900),
            b"904" | b"906" | b"908" => Some(Self::Gfx906),
            b"90a" => Some(Self::Gfx90a),
            b"9-4-generic" | b"940" | b"941" | b"942" => Some(Self::Gfx942),
            b"10-1-generic" | [b'1', b'0', b'1', b'0'..=b'9'] => Some(Self::Gfx10_1),
            b"10-3-generic" | [b'1', b'0', b'3', b'0'..=b'9'] => Some(Self::Gfx10_3),
            b"11-generic" | [b'1', b'1', b'0', b'0'..=b'9'] => Some(Self::Gfx11),
            [b'1', b'1', b'5', b'0'..=b'9'] => Some(Self::Gfx11_5),
            b"12-generic" | b"1200" | b"1201" => Some(Self::Gfx12),
            _ => None,
        }
    }

    pub fn is_gfx9(self) -> bool {
        self < Self::Gfx10_1
    }

    pub fn is_gfx90a_or_gfx942(self) -> bool {
        matches!(self, Self::Gfx90a | Self::Gfx942)
    }

    pub fn is_gfx11_or_later(self) -> bool {
        self >= Self::Gfx11
    }

    pub fn is_gfx12(self) -> bool {
        self == Self::Gfx12
    }
}

/// The lanes in a wave, which decides how wide a lane mask is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum WaveSize {
    Wave32,
    Wave64,
}

impl WaveSize {
    pub fn from_lanes(lanes: u32) -> Option<Self> {
        match lanes {
            32 => Some(Self::Wave32),
            64 => Some(Self::Wave64),
            _ => None,
        }
    }

    pub fn lanes(self) -> u32 {
        match self {
            Self::Wave32 => 32,
            Self::Wave64 => 64,
        }
    }
}
