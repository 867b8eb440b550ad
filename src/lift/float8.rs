//! The 8-bit floats of gfx942. They have no infinity, and their one NaN stands in place of -0.

use super::lifter::Lifter;
use crate::ir::{Emit, Op, Type, Value};
use crate::isa::{self, Element, Op::*};

const NAN: u64 = 0x80;
const LARGEST: u64 = 0x7f;
const SINGLE_FRACTION_BITS: u64 = 23;
const SINGLE_BIAS: u64 = 127;

/// The bits of the fraction, and the exponent's bias.
fn layout(format: Element) -> (u64, u64) {
    if format == Element::Fp8 { (3, 8) } else { (2, 16) }
}

impl Lifter<'_> {
    pub fn convert_float8(&mut self, op: isa::Op, [a, b, _]: [Value; 3]) -> Option<Value> {
        let is_fp8 = matches!(op, v_cvt_f32_fp8 | v_cvt_pk_f32_fp8 | v_cvt_pk_fp8_f32);
        let format = if is_fp8 { Element::Fp8 } else { Element::Bf8 };
        Some(match op {
            v_cvt_f32_fp8 | v_cvt_f32_bf8 => self.single_from_float8(a, 0, format),
            v_cvt_pk_f32_fp8 | v_cvt_pk_f32_bf8 => {
                nest!(self, pair(single_from_float8(a, 0, format), single_from_float8(a, 8, format)))
            }
            v_cvt_pk_fp8_f32 | v_cvt_pk_bf8_f32 => nest!(self, or(float8(a, format), shl(float8(b, format), 8))),
            _ => return None,
        })
    }

    /// The number in the byte that starts at bit `at`.
    pub fn single_from_float8(&mut self, word: Value, at: u32, format: Element) -> Value {
        let (fraction, bias) = layout(format);
        let byte = self.field(word, at, 8, false);
        let size = self.and(byte, LARGEST);
        let normal = nest!(self, shl(add(size, (SINGLE_BIAS - bias) << fraction), SINGLE_FRACTION_BITS - fraction));
        let denormal = nest!(self, fmul(float_from(size, Type::B32, false), 0.5f64.powi((bias + fraction - 1) as i32)));
        let number = nest!(self, or(select(below(size, 1 << fraction), denormal, normal), shl(and(byte, 0x80), 24)));
        nest!(self, select(eq(byte, NAN), b32(f32::NAN.to_bits()), number))
    }

    /// Rounds to nearest. What overflows is NaN, unless the mode makes it the largest number.
    fn float8(&mut self, x: Value, format: Element) -> Value {
        let (fraction, bias) = layout(format);
        let dropped = SINGLE_FRACTION_BITS - fraction;
        let size = self.and(x, 0x7fff_ffff);
        let rounded = nest!(self, add(add(size, (1 << (dropped - 1)) - 1), field(size, dropped as u32, 1, false)));
        let normal = nest!(self, sub(shr(rounded, dropped), (SINGLE_BIAS - bias) << fraction));
        let steps = nest!(self, unary(Op::RoundEven, fmul(size, 2f64.powi((bias + fraction - 1) as i32))));
        let denormal = self.emit(Op::FloatToUnsigned, Type::B32, &[steps]);
        let is_small = self.below(size, (SINGLE_BIAS + 1 - bias) << SINGLE_FRACTION_BITS);
        let code = self.select(is_small, denormal, normal);
        let code = nest!(self, if_overflow_is_clamped(min(code, LARGEST, false), code));
        let signed = nest!(self, select(ne(code, 0), or(code, and(shr(x, 24), 0x80)), 0));
        nest!(self, select(and(is_finite(x), below(code, NAN)), signed, NAN))
    }
}
