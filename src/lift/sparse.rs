//! `v_swmmac_*`, whose A holds two of each four elements along K. Two bits for each say which it is.
//!
//! A is not filled up with zeros, because those would make NaN of an infinity in B.

use super::lifter::Lifter;
use super::matrix::{Format, Matrix};
use crate::ir::matrix::{Bit, count, index_at, place_of};
use crate::ir::{Emit, Value};
use crate::isa::Operand;

impl Lifter<'_> {
    /// The words of D in the layout of `start`. A lane's part of `indices` goes with its part of A.
    pub fn sparse_product(
        &mut self,
        factors: &[Matrix; 2],
        formats: [Format; 2],
        indices: &Operand,
        start: &Matrix,
    ) -> Vec<Value> {
        let [left, right] = factors;
        let (held, in_word) = (1 << count(&left.layout.all(), Bit::K), 32 / formats[0].width() as usize);
        let in_lane = in_word * left.words.len();
        let mut right = right.clone();
        if left.layout.lanes.contains(&Bit::Repeat) {
            // A lies in half of the wave, and each of its lanes goes with two of B that are 32 apart.
            right.layout.lanes.swap(4, 5);
        }
        let word = self.read_whole(indices, 0);
        let word =
            if left.layout.lanes.contains(&Bit::Repeat) { nest!(self, shuffle(word, and(lane(), 31))) } else { word };
        let choices = Matrix { layout: left.layout.clone(), words: vec![word; left.words.len()] };
        let mut sums = start.words.clone();
        for (register, sum) in sums.iter_mut().enumerate() {
            let m = index_at(&start.layout.registers, register, Bit::M);
            for k in 0..held {
                let [a, bits] = [left, &choices].map(|matrix| self.factor_word(matrix, &start.layout, [m, 0, k]));
                let a = self.element_at(a, &left.layout.packed, k, formats[0]);
                let four = [0, 1, 2, 3].map(|step| {
                    let k = k / 2 * 4 + step;
                    nest!(
                        self,
                        element_at(factor_word(&right, &start.layout, [m, 0, k]), &right.layout.packed, k, formats[1])
                    )
                });
                let at = indices.select.bits().0 as usize + 2 * (k % in_lane);
                let (odd, upper) = (self.has(bits, 1 << at), self.has(bits, 2 << at));
                let b = nest!(self, select(upper, select(odd, four[3], four[2]), select(odd, four[1], four[0])));
                *sum = self.add_term(*sum, [a, b], formats[0]);
            }
        }
        sums
    }

    fn element_at(&mut self, word: Value, packed: &[Bit], k: usize, format: Format) -> Value {
        self.factor_element(word, place_of(packed, [0, 0, k]) as u32 * format.width(), format)
    }
}
