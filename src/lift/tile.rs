//! gfx12's `v_wmma_*` and `v_swmmac_*`: `D = A * B + C`, where D is 16 by 16. EXEC plays no part.
//!
//! In each group of 16 lanes, lane `i` holds a share of row `i` of A and of column `i` of B, and some successive rows of
//! column `i` of C and D. These start at row 0, 8, 4 and 12 in the four groups.
//!
//! A sparse A holds two of each four elements along the depth, and two bits for each say which it is.

use super::lifter::{Lifter, register};
use super::{Lifted, UNSUPPORTED};
use crate::ir::{Emit, Value};
use crate::isa::{Instruction, Operand, Select, Tile, Type, WaveSize};

impl Lifter<'_> {
    pub fn tile_product(&mut self, inst: &Instruction, tile: Tile) -> Lifted {
        let first = register(inst.dst.location).ok_or(UNSUPPORTED)?;
        let wave_size = WaveSize::from_lanes(self.function.wave_size).ok_or(UNSUPPORTED)?;
        let groups = [0, 1].map(|factor| u64::from(tile.spread(factor, wave_size).0));
        let column = nest!(self, and(lane(), 15));
        // Where B is spread over more groups than A, it has half of each of A's shares 32 lanes further on.
        let holders = (0..groups[0]).flat_map(|group| (group..groups[1]).step_by(groups[0] as usize));
        let right: Vec<_> =
            holders.flat_map(|group| nest!(self, tile_share(inst, tile, 1, add(column, 16 * group)))).collect();
        let first_row = nest!(self, or(shr(and(lane(), 16), 1), shr(and(lane(), 32), 3)));
        let mut sums = Vec::new();
        for row in 0..256 / self.wave_size() {
            let mut terms = Vec::new();
            for (group, right) in (0..).zip(right.chunks(right.len() / groups[0] as usize)) {
                let holder = self.add(first_row, row + 16 * group);
                let left = self.tile_share(inst, tile, 0, holder);
                let right = if tile.sparse { self.matching(&inst.src[2], holder, right) } else { right.to_vec() };
                terms.extend(left.into_iter().zip(right));
            }
            let addend = self.tile_addend(if tile.sparse { &inst.dst } else { &inst.src[2] }, tile.sums, row as usize);
            sums.push(if tile.sums == Type::I32 {
                let total = terms.into_iter().fold(self.b32(0), |sum, (x, y)| nest!(self, add(sum, mul(x, y))));
                self.accumulate(total, addend, true, inst.clamp)
            } else {
                let total = terms.into_iter().fold(addend, |sum, (x, y)| self.fma(x, y, sum));
                self.rounded_to(total, tile.sums)
            });
        }
        if tile.sums.is_16_bit() {
            sums = sums.chunks(2).map(|pair| self.pack(pair[0], pair[1])).collect();
        }
        sums.into_iter().enumerate().for_each(|(index, word)| self.set_whole(first + index, word));
        Ok(())
    }

    /// The elements of a factor that one lane holds.
    fn tile_share(&mut self, inst: &Instruction, tile: Tile, factor: usize, holder: Value) -> Vec<Value> {
        let (source, format) = (&inst.src[factor], tile.factors[factor]);
        let words: Vec<_> = self.whole_words(source).into_iter().map(|word| self.shuffle(word, holder)).collect();
        let element = |position: u32| {
            let element = self.matrix_element(&words, position, format, source.sext);
            if [source.neg, source.neg_hi][position as usize % 2] { self.fneg(element) } else { element }
        };
        (0..32 * words.len() as u32 / u32::from(format.bits())).map(element).collect()
    }

    /// The elements of B that a lane's share of a sparse A is multiplied with.
    fn matching(&mut self, indices: &Operand, holder: Value, right: &[Value]) -> Vec<Value> {
        let bits = nest!(self, shuffle(read_whole(indices, 0), holder));
        let chosen = |(position, four): (u32, &[Value])| {
            let at = indices.select.bits().0 + 2 * position;
            let (odd, upper) = (self.has(bits, 1 << at), self.has(bits, 2 << at));
            nest!(self, select(upper, select(odd, four[3], four[2]), select(odd, four[1], four[0])))
        };
        (0..).zip(right.chunks(4).flat_map(|four| [four; 2])).map(chosen).collect()
    }

    /// A lane's element of C, as an f32 or an integer.
    fn tile_addend(&mut self, operand: &Operand, ty: Type, row: usize) -> Value {
        let (word, select) = match operand.constant() {
            None if ty.is_16_bit() => (row / 2, [Select::Word0, Select::Word1][row % 2]),
            _ => (row, Select::Dword),
        };
        nest!(self, single_from(modified(read_whole(operand, word), &Operand { ty, select, ..*operand }), ty))
    }
}
