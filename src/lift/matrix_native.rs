//! A matrix product on the device's cooperative matrices: the elements go to the driver's layout, and the sums come back.

use super::lifter::Lifter;
use super::matrix::{Format, Matrix};
use super::{Lifted, Refusal};
use crate::ir::matrix::{Bit, Factor, INDEX_BITS, Layout, Permutation, Tile, count};
use crate::ir::{Emit, Op, Type, Value};

/// Finding the tiles takes time, so the caller may wait until a kernel asks.
pub const WANTS_TILES: Refusal = "the device's matrix layouts are not known yet";

const BYTES: u64 = 0x0101_0101;

impl Lifter<'_> {
    /// The words of D in the layout of `start`, if the device can make them.
    pub fn native_product(
        &mut self,
        factors: &[Matrix; 2],
        formats: [Format; 2],
        start: &Matrix,
    ) -> Lifted<Option<Vec<Value>>> {
        use Format::*;
        let tiles = self.features.tiles.as_ref().ok_or(WANTS_TILES)?;
        let factor = match formats {
            [Half, Half] => Factor::F16,
            [Brain, Brain] => Factor::BF16,
            [Integer { width: 4, .. }, _] | [Integer { signed: true, .. }, Integer { signed: true, .. }] => Factor::I8,
            [Integer { .. }, Integer { .. }] => Factor::U8,
            _ => return Ok(None),
        };
        let fits = count(&factors[0].layout.all(), Bit::K) == INDEX_BITS;
        let Some(tile) = tiles.iter().find(|tile| tile.factor == factor && fits) else { return Ok(None) };
        let mut factors = [0, 1].map(|index| match formats[index] {
            Integer { width: 4, signed } => self.bytes_from_nibbles(&factors[index], signed),
            _ => factors[index].clone(),
        });
        let is_signed = |format: &Format| matches!(format, Integer { signed: true, .. });
        let Some(signed) = formats.iter().position(is_signed).filter(|_| factor == Factor::U8) else {
            return Ok(Some(self.tiled_product(tile, factors, start)));
        };
        // Devices want factors of one sign. A signed byte is its low bits less its top one.
        let mut tops = factors.clone();
        for (low, top) in factors[signed].words.iter_mut().zip(&mut tops[signed].words) {
            (*low, *top) = (self.and(*low, 0x7f * BYTES), self.and(*top, 0x80 * BYTES));
        }
        let zeros = Matrix { words: vec![self.b32(0); start.words.len()], ..start.clone() };
        let (sums, excess) = (self.tiled_product(tile, factors, start), self.tiled_product(tile, tops, &zeros));
        Ok(Some(sums.into_iter().zip(excess).map(|(sum, excess)| self.sub(sum, excess)).collect()))
    }

    fn bytes_from_nibbles(&mut self, factor: &Matrix, signed: bool) -> Matrix {
        let mut layout = factor.layout.clone();
        layout.registers.insert(0, layout.packed.remove(0));
        let words = factor.words.iter().flat_map(|&word| [(word, 0), (word, 4)]).map(|(word, at)| {
            let nibbles = nest!(self, and(shr(word, at), 0x0f * BYTES));
            if signed { nest!(self, or(nibbles, mul(and(nibbles, 0x08 * BYTES), 0xf0 / 0x08))) } else { nibbles }
        });
        Matrix { layout, words: words.collect() }
    }

    fn tiled_product(&mut self, tile: &Tile, factors: [Matrix; 2], start: &Matrix) -> Vec<Value> {
        let (subgroup_size, wave_size) = (self.features.subgroup_size, self.function.wave_size);
        let [left, right, sums] = [0, 1, 2].map(|matrix| Layout::native(tile, matrix, subgroup_size, wave_size));
        // K may be numbered in any order. Where words must be taken apart anyway, this one keeps their halves in a lane.
        // Elsewhere the program's order is best: loads then meet LDS's banks as they would on AMD's hardware.
        let renumbers = left.packed != factors[0].layout.packed;
        let [theirs, ours] = [&left, &factors[0].layout].map(|layout| {
            let bits = [&layout.packed, &layout.registers, &layout.lanes].into_iter().flatten().copied();
            bits.filter(|bit| renumbers && matches!(bit, Bit::K(..INDEX_BITS))).collect::<Vec<_>>()
        });
        let mut args = Vec::new();
        for (mut factor, mut native) in factors.into_iter().zip([left, right]) {
            for bit in [&mut native.packed, &mut native.lanes, &mut native.registers].into_iter().flatten() {
                *bit = theirs.iter().position(|other| other == bit).map_or(*bit, |at| ours[at]);
            }
            // A deeper tile is filled up with zeros.
            for at in INDEX_BITS..count(&tile.places[0], Bit::K) {
                factor.layout.registers.push(Bit::K(at));
                factor.words.resize(2 * factor.words.len(), self.b32(0));
            }
            args.extend(self.laid_out(factor, &native));
        }
        args.extend(self.laid_out(start.clone(), &sums));
        let words =
            (0..start.words.len() as u8).map(|word| self.emit(Op::Product(tile.factor, word), Type::B32, &args));
        let product = Matrix { layout: sums, words: words.collect() };
        self.laid_out(product, &start.layout)
    }

    /// The words of a matrix in another layout. Its elements travel one to a word unless both pack them alike.
    fn laid_out(&mut self, Matrix { layout: from, words }: Matrix, to: &Layout) -> Vec<Value> {
        if from.packed == to.packed {
            return self.arranged(&words, &from.words(), &to.words());
        }
        let width = 32 >> from.packed.len();
        let fields = words.iter().flat_map(|&word| (0..32).step_by(width as usize).map(move |at| (word, at)));
        let elements: Vec<_> = fields.map(|(word, at)| self.field(word, at, width, false)).collect();
        let [from, to] = [&from, to].map(|layout| [&layout.lanes[..], &layout.packed, &layout.registers].concat());
        let elements = self.arranged(&elements, &from, &to);
        let pack = |fields: &[Value]| {
            let zero = self.b32(0);
            fields.iter().rev().fold(zero, |word, &field| nest!(self, or(shl(word, u64::from(width)), field)))
        };
        elements.chunks(32 / width as usize).map(pack).collect()
    }

    fn arranged(&mut self, words: &[Value], from: &[Bit], to: &[Bit]) -> Vec<Value> {
        let permutation = Permutation::between(from, to);
        let registers = 0..permutation.registers(self.function.wave_size) as u8;
        registers.map(|register| self.emit(Op::Arrange(permutation, register), Type::B32, words)).collect()
    }
}
