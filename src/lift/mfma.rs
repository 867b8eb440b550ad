//! `v_mfma_*`: `D = A * B + C` on one or several blocks. EXEC plays no part.
//!
//! The lanes go through a factor's rows (or B's columns) first, then its blocks, then its runs along the depth. Those of
//! C and D go through the columns, then the blocks if one is too small to fill the wave, then bands of rows. A band has
//! four rows, in successive registers, or one row of doubles. What is left over takes further registers.

use super::lifter::{Lifter, register};
use super::matrix::Format;
use super::{Lifted, UNSUPPORTED};
use crate::ir::{Emit, Value};
use crate::isa::{Broadcast, Detail, Element, Instruction, Product};

const LANES: u64 = 64;

impl Lifter<'_> {
    pub fn mfma(&mut self, inst: &Instruction, product: Product) -> Lifted {
        let (Some(first), &Detail::Broadcast(broadcast)) = (register(inst.dst.location), &inst.detail) else {
            return Err(UNSUPPORTED);
        };
        let (size, blocks) = (u64::from(product.size), u64::from(product.blocks));
        let (band, words_in_sum) = if product.is_double() { (1, 2) } else { (4, 1) };
        let blocks_across = LANES.div_ceil(size * size / band);
        let bands_across = LANES / (size * blocks_across);
        let sums_in_block = size / bands_across;

        let [a, b, c] = inst.src.map(|operand| self.whole_words(&operand));
        let lane = self.lane();
        let column = self.and(lane, size - 1);
        let own_block = nest!(self, and(shr(lane, u64::from(size.ilog2())), blocks_across - 1));
        let own_row = nest!(self, mul(shr(lane, u64::from((size * blocks_across).ilog2())), band));
        // A constant has one element.
        let mut addends = c.chunks(words_in_sum).cycle();
        let mut results = Vec::new();
        for first_block in (0..blocks).step_by(blocks_across as usize) {
            let block = self.add(own_block, first_block);
            let holder = nest!(self, add(mul(block, size), column));
            let right =
                self.factor(inst, product, 1, &b, |l, offset| nest!(l, lane_of_b(add(holder, offset), broadcast)));
            let left_block = nest!(self, or(and(block, u64::MAX << broadcast.cbsz), u64::from(broadcast.abid)));
            let holder = nest!(self, add(mul(left_block, size), own_row));
            for (index, addend) in (0..sums_in_block).zip(&mut addends) {
                let row = index / band * band * bands_across + index % band;
                let left = self.factor(inst, product, 0, &a, |l, offset| l.add(holder, row + offset));
                let addend = self.concat(addend);
                let addend = if inst.src[2].neg { self.fneg(addend) } else { addend };
                let sum = left.into_iter().zip(&right).fold(addend, |sum, (x, &y)| match product.factors[0] {
                    Element::Byte => nest!(self, add(sum, mul(x, y))),
                    _ => self.fma(x, y, sum),
                });
                results.extend(self.split(sum));
            }
        }
        results.into_iter().enumerate().for_each(|(index, word)| self.set_whole(first + index, word));
        Ok(())
    }

    /// A row of A or a column of B. `holder` gives the lane of a run, from its distance to that of the first.
    fn factor(
        &mut self,
        inst: &Instruction,
        product: Product,
        index: usize,
        words: &[Value],
        mut holder: impl FnMut(&mut Self, u64) -> Value,
    ) -> Vec<Value> {
        let format = product.factors[index];
        let mut elements = Vec::new();
        for offset in (0..LANES).step_by(usize::from(product.size * product.blocks)) {
            let lane = holder(self, offset);
            let run: Vec<_> = words.iter().map(|&word| self.shuffle(word, lane)).collect();
            for position in 0..product.run().into() {
                let element = self.matrix_element(&run, position, format);
                elements.push(if inst.src[index].neg { self.fneg(element) } else { element });
            }
        }
        elements
    }

    /// The element at a position in some registers, as an f64, an f32 or a 32-bit integer.
    fn matrix_element(&mut self, words: &[Value], position: u32, format: Element) -> Value {
        let bit = position * u32::from(format.bits());
        let (word, at) = (words[bit as usize / 32], bit % 32);
        let narrow = match format {
            Element::Double => return self.concat(words),
            Element::Single => return word,
            Element::Half => Format::Half,
            Element::Brain => Format::Brain,
            Element::Fp8 | Element::Bf8 => Format::Float8(format),
            Element::Byte | Element::Nibble => Format::Integer { width: format.bits().into(), signed: true },
        };
        self.factor_element(word, at, narrow)
    }

    /// The lane whose part of B stands in for that of `lane`.
    fn lane_of_b(&mut self, lane: Value, broadcast: Broadcast) -> Value {
        match u64::from(broadcast.blgp) {
            0 => lane,
            half @ (1 | 2) => nest!(self, or(and(lane, 31), 32 * (half - 1))),
            3 => nest!(self, and(add(lane, 16), 63)),
            quarter => nest!(self, or(and(lane, 15), 16 * (quarter - 4))),
        }
    }
}
