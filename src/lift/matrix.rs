//! `v_wmma_*`: `D = A * B + C` on 16 by 16 matrices.
//!
//! In each group of 16 lanes, lane `i` holds row `i` of A and column `i` of B. Register `r` of C and D holds, in group
//! `g`, row `r * groups + g`. EXEC plays no part.

use super::lifter::{Lifter, register};
use super::{Lifted, UNSUPPORTED};
use crate::ir::{Emit, Value};
use crate::isa::{Instruction, Op::*, Operand, Select, Type};

impl Lifter<'_> {
    pub fn matrix(&mut self, inst: &Instruction) -> Lifted {
        let first = register(inst.dst.location).ok_or(UNSUPPORTED)?;
        let [a, b, c] = inst.src.map(|operand| self.whole_words(&operand));
        let groups = self.wave_size() / 16;
        let first_row = nest!(self, or(and(lane(), !15), shr(lane(), 4)));
        for (index, &addend) in c.iter().enumerate() {
            let holder = self.add(first_row, index as u64 * groups);
            let pairs: Vec<_> = a.iter().zip(&b).map(|(&row, &column)| [self.shuffle(row, holder), column]).collect();
            let mut result = match inst.op {
                v_wmma_f32_16x16x16_f16 => self.float_element(inst, &pairs, addend, Type::F16, Type::F32),
                v_wmma_f32_16x16x16_bf16 => self.float_element(inst, &pairs, addend, Type::BF16, Type::F32),
                v_wmma_f16_16x16x16_f16 => self.float_element(inst, &pairs, addend, Type::F16, Type::F16),
                v_wmma_bf16_16x16x16_bf16 => self.float_element(inst, &pairs, addend, Type::BF16, Type::BF16),
                v_wmma_i32_16x16x16_iu8 => self.integer_element(inst, &pairs, addend, 8),
                _ => self.integer_element(inst, &pairs, addend, 4),
            };
            if let (offset, 16) = inst.dst.select.bits() {
                result = nest!(self, insert(whole(first + index), widened(result), offset, 16));
            }
            self.set_whole(first + index, result);
        }
        Ok(())
    }

    fn float_element(
        &mut self,
        inst: &Instruction,
        pairs: &[[Value; 2]],
        addend: Value,
        from: Type,
        to: Type,
    ) -> Value {
        let mut sum = nest!(self, single_from(modified(addend, &Operand { ty: to, ..inst.src[2] }), to));
        for pair in pairs {
            for select in [Select::Word0, Select::Word1] {
                let [a, b] = [0, 1].map(|index| {
                    let source = inst.src[index];
                    let neg = if select == Select::Word0 { source.neg } else { source.neg_hi };
                    nest!(self, single_from(modified(pair[index], &Operand { ty: from, select, neg, ..source }), from))
                });
                sum = self.fma(a, b, sum);
            }
        }
        self.rounded_to(sum, to)
    }

    fn integer_element(&mut self, inst: &Instruction, pairs: &[[Value; 2]], addend: Value, width: u32) -> Value {
        let signs = [inst.src[0].sext, inst.src[1].sext];
        let sum = pairs.iter().fold(self.b32(0), |sum, &pair| nest!(self, add(sum, integer_dot(pair, width, signs))));
        self.accumulate(sum, addend, true, inst.clamp)
    }
}
