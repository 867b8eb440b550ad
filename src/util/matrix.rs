//! Where the elements of the matrices in `D = A * B + C` lie. The driver probe finds it and the translator uses it.
//!
//! Each bit of an element's place (of its lane's number, its register's, and so on) is one bit of one of its indices.

use std::fmt;
use std::str::FromStr;

/// A bit of an index. A is M by K, B is K by N, and C and D are M by N.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bit {
    M(u8),
    N(u8),
    K(u8),
    /// Both values of this bit of the place hold the same element.
    Repeat,
}

pub type Axis = fn(u8) -> Bit;

/// The rows and the columns of A, B and C.
pub const AXES: [[Axis; 2]; 3] = [[Bit::M, Bit::K], [Bit::K, Bit::N], [Bit::M, Bit::N]];

/// The type of the elements of A and B. Those of C and D are 32-bit floats or integers to match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Factor {
    F16,
    BF16,
    I8,
    U8,
}

impl Factor {
    pub const ALL: [Factor; 4] = [Factor::F16, Factor::BF16, Factor::I8, Factor::U8];

    pub fn is_float(self) -> bool {
        matches!(self, Factor::F16 | Factor::BF16)
    }

    /// The width of the elements of A (0), B (1) or C (2).
    pub fn width(self, matrix: usize) -> u32 {
        match matrix {
            2 => 32,
            _ if self.is_float() => 16,
            _ => 8,
        }
    }
}

impl fmt::Display for Factor {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl FromStr for Factor {
    type Err = ();
    fn from_str(text: &str) -> Result<Self, ()> {
        Self::ALL.into_iter().find(|factor| factor.to_string() == text).ok_or(())
    }
}

/// A product that a subgroup can do in one step, on the driver's cooperative matrices.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Tile {
    pub factor: Factor,
    /// For A, B and C, lowest first: the bits of the invocation's number, then those of its element's.
    pub places: [Vec<Bit>; 3],
}

/// How many bits of an axis are among these.
pub fn count(bits: &[Bit], axis: Axis) -> u8 {
    (0..).take_while(|&index| bits.contains(&axis(index))).count() as u8
}

/// The index along an axis of the element at a place.
pub fn index_at(bits: &[Bit], place: usize, axis: Axis) -> usize {
    let is_set = |index: &u8| bits.iter().position(|&bit| bit == axis(*index)).is_some_and(|at| place >> at & 1 != 0);
    (0..8).filter(is_set).map(|index| 1 << index).sum()
}

/// The first place of the element with these indices along M, N and K.
pub fn place_of(bits: &[Bit], [m, n, k]: [usize; 3]) -> usize {
    let value = |bit: Bit| match bit {
        Bit::M(at) => m >> at & 1,
        Bit::N(at) => n >> at & 1,
        Bit::K(at) => k >> at & 1,
        Bit::Repeat => 0,
    };
    bits.iter().enumerate().map(|(at, &bit)| value(bit) << at).sum()
}

/// SPIR-V's `BFloat16TypeKHR` and `BFloat16CooperativeMatrixKHR`, which the `spirv` crate predates.
pub const BRAIN_CAPABILITIES: [u32; 2] = [5116, 5118];
