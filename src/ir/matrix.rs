//! Matrices that a wave holds in its registers, and the ways to move their elements.

use std::fmt;
use std::str::FromStr;

use super::{Emit, Input, Value};
pub use crate::util::matrix::{AXES, Axis, Bit, Factor, Tile, count, index_at, place_of};

/// [`super::Op::Product`] takes matrices with this many bits in each index. K has more if the tile's has.
pub const INDEX_BITS: u8 = 4;

/// The bits of an element's place in a wave, each list lowest first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    /// Within a word.
    pub packed: Vec<Bit>,
    pub lanes: Vec<Bit>,
    pub registers: Vec<Bit>,
}

impl Layout {
    /// How [`super::Op::Product`] wants A (0), B (1) or C (2). Each invocation holds its elements of one tile after
    /// another, packed into words, and deals the words out to its slots in turn.
    pub fn native(tile: &Tile, matrix: usize, subgroup_size: u32, wave_size: u32) -> Self {
        let (invocations, elements) = tile.places[matrix].split_at(subgroup_size.ilog2() as usize);
        let tiles = Self::tile_bits(tile, matrix);
        let mut own = elements.iter().copied().chain(tiles);
        let packed = own.by_ref().take((32 / tile.factor.width(matrix)).ilog2() as usize).collect();
        let lanes = invocations.iter().copied().chain(own.by_ref()).take(wave_size.ilog2() as usize).collect();
        Self { packed, lanes, registers: own.collect() }
    }

    /// The bits of the number of a tile within its matrix.
    pub fn tile_bits(tile: &Tile, matrix: usize) -> Vec<Bit> {
        let beyond = |axis: Axis| (count(&tile.places[matrix], axis)..INDEX_BITS).map(axis);
        AXES[matrix].into_iter().flat_map(beyond).collect()
    }

    /// The bits of a word's place.
    pub fn words(&self) -> Vec<Bit> {
        [self.lanes.as_slice(), &self.registers].concat()
    }

    pub fn all(&self) -> Vec<Bit> {
        [self.packed.clone(), self.words()].concat()
    }
}

/// A move of words between the lanes and registers of a wave. A word's place is `register * wave size + lane`, and each
/// bit of the new place is a bit of the old one. Words whose old places differ only in the other bits must be equal.
///
/// A hexadecimal digit for each new bit, lowest first, holds the number of the old bit plus one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Permutation(u64);

impl Permutation {
    pub fn between(from: &[Bit], to: &[Bit]) -> Self {
        Self::new(to.iter().map(|bit| from.iter().position(|old| old == bit).expect("both hold one matrix")))
    }

    fn new(sources: impl DoubleEndedIterator<Item = usize>) -> Self {
        Self(sources.rev().fold(0, |digits, source| digits << 4 | (source as u64 + 1)))
    }

    /// The old bit behind each new one.
    pub fn sources(self) -> Vec<usize> {
        (0..16).map_while(|at| ((self.0 >> (4 * at) & 15) as usize).checked_sub(1)).collect()
    }

    /// The registers that the words end in.
    pub fn registers(self, wave_size: u32) -> usize {
        (1 << self.sources().len()) / wave_size as usize
    }

    /// The way back, unless words were repeated.
    pub fn inverse(self) -> Option<Self> {
        let sources = self.sources();
        let back: Option<Vec<_>> = (0..sources.len()).map(|old| sources.iter().position(|&at| at == old)).collect();
        Some(Self::new(back?.into_iter()))
    }
}

impl fmt::Display for Permutation {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:x}", self.0)
    }
}

impl FromStr for Permutation {
    type Err = ();
    fn from_str(text: &str) -> Result<Self, ()> {
        u64::from_str_radix(text, 16).map(Self).map_err(drop)
    }
}

/// A lane number with some bits of this lane's own, given as `(from, to)`, and then with `flipped` inverted.
pub fn lane_from(builder: &mut impl Emit, moves: impl IntoIterator<Item = (usize, usize)>, flipped: usize) -> Value {
    let mut by_distance = std::collections::BTreeMap::<isize, u64>::new();
    for (from, to) in moves {
        *by_distance.entry(to as isize - from as isize).or_default() |= 1 << from;
    }
    let (own, mut lane) = (builder.input(Input::LaneId), builder.b32(0));
    for (distance, mask) in by_distance {
        let (bits, count) = (builder.and(own, mask), distance.unsigned_abs() as u64);
        let moved = if distance < 0 { builder.shr(bits, count) } else { builder.shl(bits, count) };
        lane = builder.or(lane, moved);
    }
    builder.xor(lane, flipped as u64)
}

#[cfg(test)]
mod tests {
    use super::Bit::*;
    use super::*;

    #[test]
    fn only_a_permutation_that_drops_no_bit_has_an_inverse() {
        let (from, to) = ([N(0), N(1), M(0), M(1)], [M(1), N(0), N(1), M(0)]);
        assert_eq!(Permutation::between(&from, &to).sources(), [3, 0, 1, 2]);
        assert_eq!(Permutation::between(&from, &to).inverse(), Some(Permutation::between(&to, &from)));
        assert_eq!(Permutation::between(&[M(0), Repeat, K(0)], &[K(0), M(0)]).inverse(), None);
    }
}
