//! Reciprocals, roots, exponentials, logarithms and trigonometry on f32, each within about 1 ULP as AMD's are.

use std::f64::consts::{FRAC_1_SQRT_2, LOG2_E};

use super::Format;
use crate::ir::{Emit, Op, Type, Value};
use crate::lift::lifter::Lifter;

// The polynomials interpolate at Chebyshev nodes. Their f32 coefficients start with the constant one.

/// `2^x` for `x` within 1/2 of 0.
const EXP2: [u32; 7] = [0x3f80_0000, 0x3f31_7218, 0x3e75_fdf0, 0x3d63_57b6, 0x3c1d_952a, 0x3aaf_8448, 0x3922_09c5];
/// `log2(1 + x) / x`, less the f32 nearest to `log2(e)`, for `1 + x` within a factor of `sqrt(2)` of 1.
const LOG2: [u32; 10] = [
    0x32a5_7060,
    0xbf38_aa3b,
    0x3ef6_384d,
    0xbeb8_abb5,
    0x3e93_bdb6,
    0xbe75_a0ec,
    0x3e51_da1e,
    0xbe41_f00e,
    0x3e3b_f327,
    0xbde2_b57c,
];
/// `sin(2 pi x) / x` as a function of `x * x`, for `x` within 1/4 of 0.
const SINE: [u32; 5] = [0x40c9_0fdb, 0xc225_5de2, 0x42a3_3477, 0xc299_2978, 0x421f_0897];

/// The 1201 bits of 2/pi that the hardware has, highest first, then zeros for a read past them.
const TWO_OVER_PI: [u32; 41] = [
    0xa2f9_836e,
    0x4e44_1529,
    0xfc27_57d1,
    0xf534_ddc0,
    0xdb62_9599,
    0x3c43_9041,
    0xfe51_63ab,
    0xdebb_c561,
    0xb724_6e3a,
    0x424d_d2e0,
    0x0649_2eea,
    0x09d1_921c,
    0xfe1d_eb1c,
    0xb129_a73e,
    0xe882_35f5,
    0x2ebb_4484,
    0xe99c_7026,
    0xb45f_7e41,
    0x3991_d639,
    0x8353_39f4,
    0x9c84_5f8b,
    0xbdf9_283b,
    0x1ff8_97ff,
    0xde05_980f,
    0xef2f_118b,
    0x5a0a_6d1f,
    0x6d36_7ecf,
    0x27cb_09b7,
    0x4f46_3f66,
    0x9e5f_ea2d,
    0x7527_bac7,
    0xebe5_f17b,
    0x3d07_39f7,
    0x8a52_92ea,
    0x6bfb_5fb1,
    0x1f8d_5d08,
    0x5603_3046,
    0xfc7b_0000,
    0x0000_0000,
    0x0000_0000,
    0x0000_0000,
];

impl Lifter<'_> {
    fn polynomial<const N: usize>(&mut self, x: Value, coefficients: [u32; N]) -> Value {
        let highest = self.b32(coefficients[N - 1]);
        coefficients[..N - 1].iter().rfold(highest, |sum, &coefficient| nest!(self, fma(sum, x, b32(coefficient))))
    }

    pub fn reciprocal(&mut self, x: Value) -> Value {
        nest!(self, binary(Op::NativeDiv, like(x, 1.0), x))
    }

    /// On a GPU this stays one instruction, which may give a denormal its true result instead of infinity. Compilers
    /// scale such inputs first. A driver that divides exactly would round twice, so it works in f64.
    pub fn reciprocal_root(&mut self, x: Value) -> Value {
        if self.features.exact_division && !self.has_soft_doubles() {
            return nest!(self, single(unary(Op::NativeRsq, resize_float(flush(x), Type::B64))));
        }
        self.unary(Op::NativeRsq, x)
    }

    pub fn square_root(&mut self, x: Value) -> Value {
        if self.features.accurate_sqrt {
            return self.unary(Op::NativeSqrt, x);
        }
        let x = self.flush(x);
        if self.features.exact_division {
            return self.unary(Op::NativeSqrt, x);
        }
        // The error is taken relative to 1, where it cannot underflow.
        let reciprocal = self.unary(Op::NativeRsq, x);
        let estimate = self.fmul(x, reciprocal);
        let error = nest!(self, fma(fneg(estimate), reciprocal, like(x, 1.0)));
        let root = nest!(self, fma(fmul(estimate, 0.5), error, estimate));
        // Zeros and infinity are their own roots.
        let own = nest!(self, or(equal(x, 0.0), equal(x, f64::INFINITY)));
        nest!(self, select(own, fmul(x, 2.0), root))
    }

    pub fn exp2(&mut self, x: Value) -> Value {
        let power = if self.features.accurate_exp2 {
            self.unary(Op::NativeExp2, x)
        } else {
            let whole = self.unary(Op::RoundEven, x);
            let exponent = self.emit(Op::FloatToSigned, Type::B32, &[whole]);
            let finite = nest!(self, add(polynomial(fsub(x, whole), EXP2), shl(exponent, 23)));
            nest!(self, select(less(x, 128.0), finite, fadd(x, f64::INFINITY)))
        };
        nest!(self, select(less(x, -126.0), b32(0), power))
    }

    pub fn log2(&mut self, x: Value) -> Value {
        let format = Format::of(Type::B32);
        let exponent = nest!(self, sar(sub(x, FRAC_1_SQRT_2), 23));
        let near_zero = nest!(self, fadd(sub(x, shl(exponent, 23)), -1.0));
        let rest = nest!(self, fma(near_zero, like(x, LOG2_E), fmul(near_zero, polynomial(near_zero, LOG2))));
        let finite = nest!(self, fadd(float_from(exponent, Type::B32, true), rest));
        let positive = nest!(self, select(less(x, f64::INFINITY), finite, x));
        let not_zero = nest!(self, select(less(x, 0.0), like(x, format.sign() | format.quiet_nan()), positive));
        nest!(self, select(less(fabs(x), format.smallest_normal()), like(x, f64::NEG_INFINITY), not_zero))
    }

    fn sine_near_zero(&mut self, turns: Value) -> Value {
        nest!(self, fmul(turns, polynomial(fmul(turns, turns), SINE)))
    }

    fn part_of_turn(&mut self, turns: Value) -> Value {
        nest!(self, fsub(turns, unary(Op::RoundEven, turns)))
    }

    pub fn sin_of_turns(&mut self, turns: Value) -> Value {
        let part = self.part_of_turn(turns);
        let mirrored = nest!(self, fsub(or(and(part, 1 << 31), 0.5), part));
        let sine = nest!(self, sine_near_zero(select(less(fabs(part), 0.25), part, mirrored)));
        nest!(self, select(equal(turns, 0.0), turns, limit_to_one(sine)))
    }

    pub fn cos_of_turns(&mut self, turns: Value) -> Value {
        nest!(self, limit_to_one(sine_near_zero(fadd(fneg(fabs(part_of_turn(turns))), 0.25))))
    }

    /// Undoes a rounding past 1 or -1.
    fn limit_to_one(&mut self, x: Value) -> Value {
        nest!(self, select(less(like(x, 1.0), fabs(x)), and(x, 0xff80_0000), x))
    }

    /// `v_trig_preop_f64`: 53 bits of 2/pi, after those that only add whole turns to the product with `x`.
    pub fn two_over_pi_segment(&mut self, x: Value, segment: Value) -> Value {
        let tables = &mut self.function.tables;
        let table = tables.iter().position(|table| *table == TWO_OVER_PI).unwrap_or_else(|| {
            tables.push(TWO_OVER_PI.to_vec());
            tables.len() - 1
        });
        let field = self.exponent(x);
        let skipped = nest!(self, add(mul(and(segment, 31), 53), max(sub(field, 1077), 0, true)));
        let index = nest!(self, min(shr(skipped, 5), TWO_OVER_PI.len() as u64 - 3, false));
        let words = [0, 1, 2].map(|next| nest!(self, unary(Op::Table(table as u32), offset(index, next))));
        let within = self.and(skipped, 31);
        let [high, low] = [0, 1].map(|at| nest!(self, part(shl(pair(words[at + 1], words[at]), within), 1)));
        let high = self.float_from(high, Type::B64, false);
        let bits = nest!(self, fma(high, like(high, f64::from(1 << 21)), float_from(shr(low, 11), Type::B64, false)));
        // The largest arguments come scaled down by 2^128, so that these segments stay normal.
        let scale = nest!(self, sub(select(below(field, 1968), b32(-53i32 as u32), 128 - 53), skipped));
        self.ldexp(bits, scale)
    }
}
