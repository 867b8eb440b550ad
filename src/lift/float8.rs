//! 8-bit floats.
//!
//! Those of gfx942 have no infinity, and their one NaN stands in place of -0. Those of gfx12 are the Open Compute
//! Project's: bf8 is the high byte of an f16, and fp8 has no infinity and a NaN of each sign.

use super::lifter::Lifter;
use crate::ir::{Emit, Op, Type, Value};
use crate::isa::{Element, Instruction, Op::*, Operand};

const SIGN: u64 = 0x80;
const SINGLE_FRACTION_BITS: u64 = 23;
const SINGLE_BIAS: u64 = 127;

struct Layout {
    /// The bits of the fraction.
    fraction: u64,
    bias: u64,
    /// The lowest magnitude that is not a finite number.
    beyond: u64,
    /// The NaN that conversions give.
    nan: u64,
}

impl Lifter<'_> {
    fn layout(&self, format: Element) -> Layout {
        match (self.generation.is_gfx12(), format == Element::Fp8) {
            (false, true) => Layout { fraction: 3, bias: 8, beyond: SIGN, nan: SIGN },
            (false, false) => Layout { fraction: 2, bias: 16, beyond: SIGN, nan: SIGN },
            (true, true) => Layout { fraction: 3, bias: 7, beyond: 0x7f, nan: 0xff },
            (true, false) => Layout { fraction: 2, bias: 15, beyond: 0x7c, nan: 0xfe },
        }
    }

    pub fn convert_float8(&mut self, inst: &Instruction, [a, b, c]: [Value; 3]) -> Option<Value> {
        let is_fp8 = matches!(inst.op, v_cvt_f32_fp8 | v_cvt_pk_f32_fp8 | v_cvt_pk_fp8_f32 | v_cvt_sr_fp8_f32);
        let format = if is_fp8 { Element::Fp8 } else { Element::Bf8 };
        Some(match inst.op {
            v_cvt_f32_fp8 | v_cvt_f32_bf8 => self.single_from_float8(a, 0, format),
            v_cvt_pk_f32_fp8 | v_cvt_pk_f32_bf8 => {
                nest!(self, pair(single_from_float8(a, 0, format), single_from_float8(a, 8, format)))
            }
            v_cvt_pk_fp8_f32 | v_cvt_pk_bf8_f32 => {
                nest!(self, or(float8(a, format, None), shl(float8(b, format, None), 8)))
            }
            v_cvt_sr_fp8_f32 | v_cvt_sr_bf8_f32 => self.float8(a, format, Some(b)),
            v_dot4_f32([left, right]) => {
                // On the addend, the bit that negates a high half takes the absolute value.
                let addend = Operand { abs: true, ..inst.src[2] };
                let start = if inst.src[2].neg_hi { self.modified(c, &addend) } else { c };
                [0, 8, 16, 24].into_iter().fold(start, |sum, at| {
                    nest!(self, fma(single_from_float8(a, at, left), single_from_float8(b, at, right), sum))
                })
            }
            _ => return None,
        })
    }

    /// The number in the byte that starts at bit `at`.
    pub fn single_from_float8(&mut self, word: Value, at: u32, format: Element) -> Value {
        let Layout { fraction, bias, beyond, .. } = self.layout(format);
        let byte = self.field(word, at, 8, false);
        let size = self.and(byte, SIGN - 1);
        let normal = nest!(self, shl(add(size, (SINGLE_BIAS - bias) << fraction), SINGLE_FRACTION_BITS - fraction));
        let denormal = nest!(self, fmul(float_from(size, Type::B32, false), 0.5f64.powi((bias + fraction - 1) as i32)));
        let mut number = nest!(self, select(below(size, 1 << fraction), denormal, normal));
        let is_nan = match format {
            _ if beyond == SIGN => self.eq(byte, SIGN),
            Element::Fp8 => self.eq(size, beyond),
            _ => {
                number = nest!(self, select(eq(size, beyond), b32(f32::INFINITY.to_bits()), number));
                self.above(size, beyond)
            }
        };
        nest!(self, select(is_nan, b32(f32::NAN.to_bits()), or(number, shl(and(byte, SIGN), 24))))
    }

    /// Rounds to nearest, or adds the high bits of a `seed` and rounds toward zero. What overflows is not finite, unless
    /// the mode makes it the largest number.
    fn float8(&mut self, x: Value, format: Element, seed: Option<Value>) -> Value {
        let Layout { fraction, bias, beyond, nan } = self.layout(format);
        let dropped = SINGLE_FRACTION_BITS - fraction;
        let size = self.and(x, 0x7fff_ffff);
        let steps_in_one = 2f64.powi((bias + fraction - 1) as i32);
        let (increment, denormal) = match seed {
            None => {
                let steps = nest!(self, unary(Op::RoundEven, fmul(size, steps_in_one)));
                let increment = nest!(self, add(field(size, dropped as u32, 1, false), (1 << (dropped - 1)) - 1));
                (increment, self.emit(Op::FloatToUnsigned, Type::B32, &[steps]))
            }
            Some(seed) => {
                let (increment, fixed) =
                    (self.shr(seed, 32 - dropped), self.fmul(size, steps_in_one * f64::from(1 << dropped)));
                let fixed = self.emit(Op::FloatToUnsigned, Type::B32, &[fixed]);
                (increment, nest!(self, shr(add(fixed, increment), dropped)))
            }
        };
        let normal = nest!(self, sub(shr(add(size, increment), dropped), (SINGLE_BIAS - bias) << fraction));
        let is_small = self.below(size, (SINGLE_BIAS + 1 - bias) << SINGLE_FRACTION_BITS);
        let code = nest!(self, min(select(is_small, denormal, normal), beyond, false));
        let code = nest!(self, select(is_finite(x), if_overflow_is_clamped(min(code, beyond - 1, false), code), code));
        let signed = nest!(self, or(code, and(shr(x, 24), SIGN)));
        match beyond {
            SIGN => nest!(self, select(ne(code, 0), signed, 0)),
            _ => nest!(self, select(is_nan(x), b32(nan as u32), signed)),
        }
    }
}
