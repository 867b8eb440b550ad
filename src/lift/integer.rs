//! Vector integer operations, and the scalar ones that mean the same.

use super::lifter::{Lifter, register};
use crate::ir::{Emit, Op, Type, Value};
use crate::isa::{self, Instruction, Op::*};

impl Lifter<'_> {
    /// `op` is the instruction's own, or the one that a packed instruction applies to each half.
    pub fn integer(&mut self, inst: &Instruction, op: isa::Op, sources: [Value; 3]) -> Option<Value> {
        let signed = inst.dst.ty.is_signed();
        self.bitwise(inst, op, sources)
            .or_else(|| self.ordering(op, sources, signed))
            .or_else(|| self.carrying(inst, sources))
            .or_else(|| self.short_sum(op, sources, signed, inst.clamp))
            .or_else(|| self.sum(op, sources, signed, inst.clamp))
            .or_else(|| self.differences(op, sources, inst.clamp))
    }

    fn bitwise(&mut self, inst: &Instruction, op: isa::Op, [a, b, c]: [Value; 3]) -> Option<Value> {
        Some(match op {
            v_mov_b32 | v_mov_b16 | v_cvt_i32_i16 | v_cvt_u32_u16 => a,
            v_cndmask_b32 | v_cndmask_b16 => nest!(self, select(read_mask(&inst.src[2]), b, a)),
            v_not_b32 | v_not_b16 => self.not(a),
            v_and_b32 | v_and_b16 => self.and(a, b),
            v_or_b32 | v_or_b16 => self.or(a, b),
            v_xor_b32 | v_xor_b16 => self.xor(a, b),
            v_xnor_b32 => nest!(self, not(xor(a, b))),
            v_or3_b32 => nest!(self, or(or(a, b), c)),
            v_xor3_b32 => nest!(self, xor(xor(a, b), c)),
            v_and_or_b32 => nest!(self, or(and(a, b), c)),
            v_bfi_b32 => nest!(self, or(and(a, b), and(not(a), c))),
            v_lshlrev_b32 | v_lshlrev_b64 => self.shift(Op::Shl, b, a),
            v_lshrrev_b32 | v_lshrrev_b64 => self.shift(Op::Shr, b, a),
            v_ashrrev_i32 | v_ashrrev_i64 => self.shift(Op::Sar, b, a),
            v_lshlrev_b16 => nest!(self, shl(b, and(a, 15))),
            v_lshrrev_b16 => nest!(self, shr(b, and(a, 15))),
            v_ashrrev_i16 => nest!(self, sar(b, and(a, 15))),
            v_lshl_or_b32 => nest!(self, or(shift(Op::Shl, a, b), c)),
            v_bfe_u32 | v_bfe_i32 => nest!(self, extract(a, b, and(c, 31), op == v_bfe_i32)),
            v_bfm_b32 | s_bfm_b32 => self.bit_mask(Type::B32, a, b),
            v_bfrev_b32 | s_brev_b32 => self.unary(Op::Reverse, a),
            v_ctz_i32_b32 | s_ctz_i32_b32 | s_ctz_i32_b64 => self.lowest_bit(a),
            v_clz_i32_u32 | s_clz_i32_u32 | s_clz_i32_u64 => self.leading_zeros(a),
            v_cls_i32 | s_cls_i32 | s_cls_i32_i64 => self.leading_signs(a),
            v_bcnt_u32_b32 => nest!(self, add(popcount(a), b)),
            v_mbcnt_lo_u32_b32 => nest!(self, add(unary(Op::CountBelow(0), a), b)),
            v_mbcnt_hi_u32_b32 => nest!(self, add(unary(Op::CountBelow(1), a), b)),
            v_alignbit_b32 => self.funnel(a, b, c),
            v_alignbyte_b32 => nest!(self, funnel(a, b, shl(c, 3))),
            v_perm_b32 => self.each_byte(|l, at| nest!(l, permuted_byte(a, b, field(c, at, 8, false)))),
            v_lerp_u8 => self.each_byte(|l, at| {
                nest!(l, shr(add(add(field(a, at, 8, false), field(b, at, 8, false)), field(c, at, 1, false)), 1))
            }),
            _ => return None,
        })
    }

    /// The low word of `high:low` shifted right by the low five bits of `count`.
    pub fn funnel(&mut self, high: Value, low: Value, count: Value) -> Value {
        match self.function.as_const(count).map(|count| count & 31) {
            Some(0) => low,
            Some(count) => nest!(self, or(shr(low, count), shl(high, 32 - count))),
            None => nest!(self, part(shr(pair(low, high), and(count, 31)), 0)),
        }
    }

    /// A word made of the bytes that `byte` gives for each bit offset.
    fn each_byte(&mut self, mut byte: impl FnMut(&mut Self, u32) -> Value) -> Value {
        let lowest = byte(self, 0);
        [8, 16, 24].into_iter().fold(lowest, |word, at| {
            let next = byte(self, at);
            nest!(self, or(word, shl(next, u64::from(at))))
        })
    }

    /// Selectors 0 to 7 name a byte of `high:low`, 8 to 11 the sign of a half, 12 zero, and the rest 0xff.
    fn permuted_byte(&mut self, high: Value, low: Value, selector: Value) -> Value {
        let byte = nest!(self, shift(Op::Shr, select(has(selector, 4), high, low), shl(selector, 3)));
        let sign = nest!(self, sar(shift(Op::Shl, select(has(selector, 2), high, low), shl(not(selector), 4)), 31));
        let fixed = nest!(self, select(eq(selector, 12), b32(0), 0xff));
        nest!(self, and(select(below(selector, 8), byte, select(below(selector, 12), sign, fixed)), 0xff))
    }

    fn ordering(&mut self, op: isa::Op, [a, b, c]: [Value; 3], signed: bool) -> Option<Value> {
        Some(match op {
            v_min_i32 | v_min_u32 | v_min_i16 | v_min_u16 => self.min(a, b, signed),
            v_max_i32 | v_max_u32 | v_max_i16 | v_max_u16 => self.max(a, b, signed),
            v_min3_i32 | v_min3_u32 | v_min3_i16 | v_min3_u16 => nest!(self, min(min(a, b, signed), c, signed)),
            v_max3_i32 | v_max3_u32 | v_max3_i16 | v_max3_u16 => nest!(self, max(max(a, b, signed), c, signed)),
            v_maxmin_i32 | v_maxmin_u32 => nest!(self, min(max(a, b, signed), c, signed)),
            v_minmax_i32 | v_minmax_u32 => nest!(self, max(min(a, b, signed), c, signed)),
            v_med3_i32 | v_med3_u32 | v_med3_i16 | v_med3_u16 => {
                nest!(self, max(min(a, b, signed), min(max(a, b, signed), c, signed), signed))
            }
            _ => return None,
        })
    }

    /// The operations that write a carry mask too.
    fn carrying(&mut self, inst: &Instruction, [a, b, c]: [Value; 3]) -> Option<Value> {
        let has_carry_in = matches!(inst.op, v_add_co_ci_u32 | v_sub_co_ci_u32 | v_subrev_co_ci_u32);
        let carry_in = has_carry_in.then(|| self.read_mask(&inst.src[2]));
        let ((result, carry), limit) = match inst.op {
            v_add_co_u32 | v_add_co_ci_u32 => (self.add_carrying(a, b, carry_in), u64::MAX),
            v_sub_co_u32 | v_sub_co_ci_u32 => (self.sub_borrowing(a, b, carry_in), 0),
            v_subrev_co_u32 | v_subrev_co_ci_u32 => (self.sub_borrowing(b, a, carry_in), 0),
            v_mad_u64_u32 => {
                let sum = nest!(self, add(mul(extend(a, false), extend(b, false)), c));
                ((sum, self.below(sum, c)), u64::MAX)
            }
            v_mad_i64_i32 => {
                let product = nest!(self, mul(extend(a, true), extend(b, true)));
                let sum = self.add(product, c);
                // Bit 64 of the exact sum.
                let negative = nest!(self, is_negative(select(is_negative(xor(product, c)), sum, c)));
                self.write_mask(register(inst.sdst.location), negative);
                if !inst.clamp {
                    return Some(sum);
                }
                let limit = nest!(self, add(zext(negative, Type::B64), i64::MAX as u64));
                return Some(nest!(self, select(xor(negative, is_negative(sum)), limit, sum)));
            }
            _ => return None,
        };
        self.write_mask(register(inst.sdst.location), carry);
        Some(if inst.clamp { nest!(self, select(carry, like(result, limit), result)) } else { result })
    }

    /// 16-bit sums and products, which are exact in 32 bits.
    fn short_sum(&mut self, op: isa::Op, [a, b, c]: [Value; 3], signed: bool, clamp: bool) -> Option<Value> {
        let exact = match op {
            v_add_nc_u16 | v_add_nc_i16 => self.add(a, b),
            v_sub_nc_u16 | v_sub_nc_i16 => self.sub(a, b),
            v_subrev_nc_u16 => self.sub(b, a),
            v_mul_lo_u16 => return Some(self.mul(a, b)),
            v_mad_u16 | v_mad_i16 => nest!(self, add(mul(a, b), c)),
            _ => return None,
        };
        Some(match op {
            _ if !clamp => exact,
            v_mad_u16 => self.min(exact, 0xffff, false),
            _ => self.saturate(exact, 16, signed),
        })
    }

    fn sum(&mut self, op: isa::Op, [a, b, c]: [Value; 3], signed: bool, clamp: bool) -> Option<Value> {
        Some(match op {
            v_add_nc_u32 | v_add_nc_i32 => self.accumulate(a, b, signed, clamp),
            v_sub_nc_u32 | v_sub_nc_i32 => self.deduct(a, b, signed, clamp),
            v_subrev_nc_u32 => self.deduct(b, a, signed, clamp),
            v_add3_u32 => nest!(self, add(add(a, b), c)),
            v_xad_u32 => nest!(self, add(xor(a, b), c)),
            v_lshl_add_u32 => nest!(self, add(shift(Op::Shl, a, b), c)),
            v_lshl_add_u64 => nest!(self, add(shl(a, and(b, 7)), c)),
            v_add_lshl_u32 => nest!(self, shift(Op::Shl, add(a, b), c)),
            v_mul_lo_u32 | s_mul_i32 => self.mul(a, b),
            v_mul_hi_u32 | v_mul_hi_i32 | s_mul_hi_u32 | s_mul_hi_i32 => self.mul_high(a, b, signed),
            v_mul_hi_u32_u24 | v_mul_hi_i32_i24 => {
                nest!(self, mul_high(field(a, 0, 24, signed), field(b, 0, 24, signed), signed))
            }
            // An absent third source reads as zero.
            v_mul_u32_u24 | v_mul_i32_i24 | v_mad_u32_u24 | v_mad_i32_i24 => {
                nest!(self, multiply_add(field(a, 0, 24, signed), field(b, 0, 24, signed), c, signed, clamp))
            }
            v_mad_u32_u16 | v_mad_i32_i16 => self.multiply_add(a, b, c, signed, clamp),
            _ => return None,
        })
    }

    fn mul_high(&mut self, a: Value, b: Value, signed: bool) -> Value {
        self.binary(if signed { Op::MulHighS } else { Op::MulHighU }, a, b)
    }

    /// The nearest 32-bit value to a signed `b64`.
    pub fn saturate_word(&mut self, exact: Value, signed: bool) -> Value {
        nest!(self, part(saturate(exact, 32, signed), 0))
    }

    pub fn accumulate(&mut self, a: Value, b: Value, signed: bool, clamp: bool) -> Value {
        match (clamp, signed) {
            (false, _) => self.add(a, b),
            (true, false) => nest!(self, add(min(a, not(b), false), b)),
            (true, true) => nest!(self, saturate_word(add(extend(a, true), extend(b, true)), true)),
        }
    }

    fn deduct(&mut self, a: Value, b: Value, signed: bool, clamp: bool) -> Value {
        match (clamp, signed) {
            (false, _) => self.sub(a, b),
            (true, false) => nest!(self, sub(max(a, b, false), b)),
            (true, true) => nest!(self, saturate_word(sub(extend(a, true), extend(b, true)), true)),
        }
    }

    fn multiply_add(&mut self, a: Value, b: Value, c: Value, signed: bool, clamp: bool) -> Value {
        if !clamp {
            return nest!(self, add(mul(a, b), c));
        }
        nest!(self, saturate_word(add(mul(extend(a, signed), extend(b, signed)), extend(c, signed)), signed))
    }

    /// Sums of absolute differences.
    fn differences(&mut self, op: isa::Op, [a, b, c]: [Value; 3], clamp: bool) -> Option<Value> {
        let total = match op {
            v_sad_u8 | v_msad_u8 => self.distance(a, b, 8, op == v_msad_u8),
            v_sad_hi_u8 => nest!(self, shl(distance(a, b, 8, false), 16)),
            v_sad_u16 => self.distance(a, b, 16, false),
            v_sad_u32 => self.distance(a, b, 32, false),
            v_qsad_pk_u16_u8 | v_mqsad_pk_u16_u8 | v_mqsad_u32_u8 => {
                let sums = [0, 1, 2, 3].map(|at: u64| {
                    let total = nest!(self, distance(part(shr(a, 8 * at), 0), b, 8, op != v_qsad_pk_u16_u8));
                    if op == v_mqsad_u32_u8 {
                        return nest!(self, accumulate(total, part(c, at as usize), false, clamp));
                    }
                    let sum = nest!(self, add(total, and(part(shr(c, 16 * at), 0), 0xffff)));
                    if clamp { self.min(sum, 0xffff, false) } else { sum }
                });
                return Some(match op {
                    v_mqsad_u32_u8 => self.concat(&sums),
                    _ => nest!(self, pair(pack(sums[0], sums[1]), pack(sums[2], sums[3]))),
                });
            }
            _ => return None,
        };
        Some(self.accumulate(total, c, false, clamp))
    }

    /// If `masked`, the elements that are zero in `b` do not count.
    fn distance(&mut self, a: Value, b: Value, width: u32, masked: bool) -> Value {
        let zero = self.b32(0);
        (0..32).step_by(width as usize).fold(zero, |total, at| {
            let (x, y) = (self.field(a, at, width, false), self.field(b, at, width, false));
            let sum = nest!(self, add(total, sub(max(x, y, false), min(x, y, false))));
            if masked { nest!(self, select(ne(y, 0), sum, total)) } else { sum }
        })
    }
}
