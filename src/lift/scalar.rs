//! Scalar integer operations.

use super::lifter::{EXEC, Lifter};
use super::operands::Words;
use crate::ir::{Cond, Emit, Op, Type, Value};
use crate::isa::{Instruction, Logic, Op::*};

impl Lifter<'_> {
    /// The operations that lane masks go through. They work word by word, so that the passes can follow each ballot.
    pub fn scalar_logic(&mut self, inst: &Instruction) -> Option<()> {
        let [a, b, _] = &inst.src;
        let logic = match inst.op {
            s_mov_b32 | s_mov_b64 => {
                let words = self.read_words(a);
                self.write_words(&inst.dst, &words);
                return Some(());
            }
            s_cselect_b32 | s_cselect_b64 | s_cmov_b32 | s_cmov_b64 => {
                let otherwise = if b.is_present() { b } else { &inst.dst };
                let words =
                    self.each_word(inst, |l, at| nest!(l, select(scc(), read_word(a, at), read_word(otherwise, at))));
                self.write_words(&inst.dst, &words);
                return Some(());
            }
            s_not_b32 | s_not_b64 => {
                let words = self.each_word(inst, |l, at| nest!(l, not(read_word(a, at))));
                self.write_words(&inst.dst, &words);
                nest!(self, set_scc(test_words(&words)));
                return Some(());
            }
            s_saveexec(logic) | s_wrexec(logic) => {
                let old = self.each_word(inst, |l, at| l.whole(EXEC + at));
                let new = self.each_word(inst, |l, at| nest!(l, logic(logic, read_word(a, at), old[at])));
                self.write_words(&inst.dst, if inst.op == s_saveexec(logic) { &old } else { &new });
                new.iter().enumerate().for_each(|(at, &word)| self.set_whole(EXEC + at, word));
                nest!(self, set_scc(test_words(&new)));
                return Some(());
            }
            s_and_b32 | s_and_b64 => Logic::And,
            s_or_b32 | s_or_b64 => Logic::Or,
            s_xor_b32 | s_xor_b64 => Logic::Xor,
            s_nand_b32 | s_nand_b64 => Logic::Nand,
            s_nor_b32 | s_nor_b64 => Logic::Nor,
            s_xnor_b32 | s_xnor_b64 => Logic::Xnor,
            s_and_not1_b32 | s_and_not1_b64 => Logic::AndNot1,
            s_or_not1_b32 | s_or_not1_b64 => Logic::OrNot1,
            _ => return None,
        };
        let words = self.each_word(inst, |l, at| nest!(l, logic(logic, read_word(a, at), read_word(b, at))));
        self.write_words(&inst.dst, &words);
        nest!(self, set_scc(test_words(&words)));
        Some(())
    }

    fn each_word(&mut self, inst: &Instruction, mut word: impl FnMut(&mut Self, usize) -> Value) -> Words {
        (0..inst.dst.ty.dwords().into()).map(|at| word(self, at)).collect()
    }

    fn test_words(&mut self, words: &[Value]) -> Value {
        nest!(self, ne(concat(words), 0))
    }

    fn logic(&mut self, logic: Logic, a: Value, b: Value) -> Value {
        match logic {
            Logic::And => self.and(a, b),
            Logic::Or => self.or(a, b),
            Logic::Xor => self.xor(a, b),
            Logic::Nand => nest!(self, not(and(a, b))),
            Logic::Nor => nest!(self, not(or(a, b))),
            Logic::Xnor => nest!(self, not(xor(a, b))),
            Logic::AndNot0 => nest!(self, and(b, not(a))),
            Logic::AndNot1 => nest!(self, and(a, not(b))),
            Logic::OrNot0 => nest!(self, or(b, not(a))),
            Logic::OrNot1 => nest!(self, or(a, not(b))),
        }
    }

    pub fn scalar(&mut self, inst: &Instruction, sources: [Value; 3]) -> Option<Value> {
        let flagged = self.scalar_with_flag(inst, sources).or_else(|| {
            let result = self.scalar_tested(inst, sources)?;
            Some((result, self.ne(result, 0)))
        });
        let Some((result, scc)) = flagged else { return self.scalar_plain(inst, sources) };
        self.set_scc(scc);
        Some(result)
    }

    /// The operations with an SCC of their own.
    fn scalar_with_flag(&mut self, inst: &Instruction, [a, b, _]: [Value; 3]) -> Option<(Value, Value)> {
        let signed = inst.dst.ty.is_signed();
        let less = if signed { Cond::LtS } else { Cond::LtU };
        let carry_in = matches!(inst.op, s_addc_u32 | s_subb_u32).then(|| self.scc());
        Some(match inst.op {
            s_add_u32 | s_addc_u32 => self.add_carrying(a, b, carry_in),
            s_sub_u32 | s_subb_u32 => self.sub_borrowing(a, b, carry_in),
            s_add_i32 => {
                let sum = self.add(a, b);
                (sum, nest!(self, is_negative(and(xor(sum, a), xor(sum, b)))))
            }
            s_sub_i32 => {
                let difference = self.sub(a, b);
                (difference, nest!(self, is_negative(and(xor(a, b), xor(difference, a)))))
            }
            s_min_i32 | s_min_u32 => (self.min(a, b, signed), self.compare(less, a, b)),
            s_max_i32 | s_max_u32 => (self.max(a, b, signed), self.compare(less, b, a)),
            s_lshl1_add_u32 => self.shift_and_add(a, 1, b),
            s_lshl2_add_u32 => self.shift_and_add(a, 2, b),
            s_lshl3_add_u32 => self.shift_and_add(a, 3, b),
            s_lshl4_add_u32 => self.shift_and_add(a, 4, b),
            s_bitcmp0_b32 | s_bitcmp0_b64 => (a, nest!(self, not(has(shift(Op::Shr, a, b), 1)))),
            s_bitcmp1_b32 | s_bitcmp1_b64 => (a, nest!(self, has(shift(Op::Shr, a, b), 1))),
            _ => return None,
        })
    }

    fn shift_and_add(&mut self, a: Value, count: u64, b: Value) -> (Value, Value) {
        let (sum, carry) = nest!(self, add_carrying(shl(a, count), b, None));
        (sum, nest!(self, or(carry, ne(shr(a, 32 - count), 0))))
    }

    /// The operations whose SCC says that the result is not zero.
    fn scalar_tested(&mut self, inst: &Instruction, [a, b, _]: [Value; 3]) -> Option<Value> {
        Some(match inst.op {
            s_lshl_b32 | s_lshl_b64 => self.shift(Op::Shl, a, b),
            s_lshr_b32 | s_lshr_b64 => self.shift(Op::Shr, a, b),
            s_ashr_i32 | s_ashr_i64 => self.shift(Op::Sar, a, b),
            s_bfe_u32 | s_bfe_i32 | s_bfe_u64 | s_bfe_i64 => {
                nest!(self, extract(a, b, min(field(b, 16, 7, false), width(a), false), inst.dst.ty.is_signed()))
            }
            s_bcnt0_i32_b32 | s_bcnt0_i32_b64 => nest!(self, popcount(not(a))),
            s_bcnt1_i32_b32 | s_bcnt1_i32_b64 => self.popcount(a),
            s_abs_i32 => nest!(self, max(a, negate(a), true)),
            s_absdiff_i32 => nest!(self, max(sub(a, b), sub(b, a), true)),
            s_wqm_b32 | s_wqm_b64 => nest!(self, mul(occupied_quads(a), 0xf)),
            s_quadmask_b32 | s_quadmask_b64 => {
                let steps =
                    [(3, 0x0303_0303_0303_0303), (6, 0x000f_000f_000f_000f), (12, 0xff_0000_00ff), (24, 0xffff)];
                let quads = self.occupied_quads(a);
                steps.into_iter().fold(quads, |bits, (count, mask)| nest!(self, and(or(bits, shr(bits, count)), mask)))
            }
            _ => return None,
        })
    }

    /// The lowest bit of each group of four that has any bit set.
    fn occupied_quads(&mut self, mask: Value) -> Value {
        let pairs = nest!(self, or(mask, shr(mask, 1)));
        nest!(self, and(or(pairs, shr(pairs, 2)), 0x1111_1111_1111_1111))
    }

    /// The operations that leave SCC alone and have no vector twin.
    fn scalar_plain(&mut self, inst: &Instruction, [a, b, _]: [Value; 3]) -> Option<Value> {
        Some(match inst.op {
            s_brev_b64 => nest!(self, pair(unary(Op::Reverse, part(a, 1)), unary(Op::Reverse, part(a, 0)))),
            s_ff0_i32_b32 | s_ff0_i32_b64 => nest!(self, lowest_bit(not(a))),
            s_sext_i32_i8 => self.field(a, 0, 8, true),
            // gfx12 code makes up for a program counter of 48 bits. This one has all 64.
            s_sext_i32_i16 if self.is_high_half_of_image_address(a) => a,
            s_add_nc_u64 => self.add(a, b),
            s_sub_nc_u64 => self.sub(a, b),
            s_mul_u64 => self.mul(a, b),
            s_sext_i32_i16 => self.field(a, 0, 16, true),
            s_bitset0_b32 | s_bitset0_b64 => nest!(self, and(b, not(shift(Op::Shl, like(b, 1), a)))),
            s_bitset1_b32 | s_bitset1_b64 => nest!(self, or(b, shift(Op::Shl, like(b, 1), a))),
            s_bfm_b64 => self.bit_mask(Type::B64, a, b),
            s_pack_ll_b32_b16 => self.pack(a, b),
            s_pack_lh_b32_b16 => nest!(self, pack(a, shr(b, 16))),
            s_pack_hl_b32_b16 => nest!(self, pack(shr(a, 16), b)),
            s_pack_hh_b32_b16 => nest!(self, pack(shr(a, 16), shr(b, 16))),
            s_bitreplicate_b64_b32 => {
                let wide = self.zext(a, Type::B64);
                // Each mask has runs of `count` ones and as many zeros.
                let spread = [16, 8, 4, 2, 1].into_iter().fold(wide, |bits, count: u64| {
                    nest!(self, and(or(bits, shl(bits, count)), u64::MAX / ((1 << count) + 1)))
                });
                self.mul(spread, 3)
            }
            _ => return None,
        })
    }
}
