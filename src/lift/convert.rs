//! Conversions, and packing two results into a register.

use super::lifter::{Lifter, Step};
use crate::ir::{Emit, Op, Type, Value};
use crate::isa::{self, Instruction, Op::*};

impl Lifter<'_> {
    pub fn convert(&mut self, op: isa::Op, [a, b, c]: [Value; 3]) -> Option<Value> {
        Some(match op {
            v_cvt_f32_f16 | s_cvt_f32_f16 => self.single(a),
            v_cvt_f32_f64 => self.rounded_float(a, Type::B32),
            s_cvt_hi_f32_f16 => nest!(self, single(narrow(shr(a, 16)))),
            v_cvt_f16_f32 | s_cvt_f16_f32 => self.rounded_float(a, Type::B16),
            v_cvt_f64_f32 => self.resize_float(a, Type::B64),

            v_cvt_f32_i32 | s_cvt_f32_i32 => self.rounded_integer(a, Type::B32, true),
            v_cvt_f32_u32 | s_cvt_f32_u32 => self.rounded_integer(a, Type::B32, false),
            v_cvt_f64_i32 => self.float_from(a, Type::B64, true),
            v_cvt_f64_u32 => self.float_from(a, Type::B64, false),
            v_cvt_f16_i16 | v_cvt_f16_u16 => self.rounded_integer(a, Type::B16, true),
            v_cvt_f32_ubyte0 => self.float_from_byte(a, 0),
            v_cvt_f32_ubyte1 => self.float_from_byte(a, 8),
            v_cvt_f32_ubyte2 => self.float_from_byte(a, 16),
            v_cvt_f32_ubyte3 => self.float_from_byte(a, 24),
            v_cvt_off_f32_i4 => nest!(self, fmul(float_from(field(a, 0, 4, true), Type::B32, true), 0.0625)),

            v_cvt_i32_f32 | v_cvt_i32_f64 | s_cvt_i32_f32 => self.signed_from(a),
            v_cvt_u32_f32 | v_cvt_u32_f64 | s_cvt_u32_f32 => self.unsigned_from(a),
            v_cvt_floor_i32_f32 => nest!(self, signed_from(unary(Op::Floor, a))),
            v_cvt_nearest_i32_f32 => {
                // Adding a half first would round twice.
                let floor = self.unary(Op::Floor, a);
                nest!(self, signed_from(select(at_most(like(a, 0.5), fsub(a, floor)), fadd(floor, 1.0), floor)))
            }
            v_cvt_i16_f16 => self.short_from(a, true),
            v_cvt_u16_f16 => self.short_from(a, false),
            v_cvt_norm_i16_f16 => self.normalised(a, true),
            v_cvt_norm_u16_f16 => self.normalised(a, false),

            v_cvt_pk_i16_f32 => nest!(self, pack(short_from(a, true), short_from(b, true))),
            v_cvt_pk_u16_f32 => nest!(self, pack(short_from(a, false), short_from(b, false))),
            v_cvt_pk_norm_i16_f16 | v_cvt_pk_norm_i16_f32 => {
                nest!(self, pack(normalised(a, true), normalised(b, true)))
            }
            v_cvt_pk_norm_u16_f16 | v_cvt_pk_norm_u16_f32 => {
                nest!(self, pack(normalised(a, false), normalised(b, false)))
            }
            v_cvt_pk_i16_i32 => nest!(self, pack(saturate(a, 16, true), saturate(b, 16, true))),
            v_cvt_pk_u16_u32 => nest!(self, pack(min(a, 0xffff, false), min(b, 0xffff, false))),
            v_cvt_pk_u8_f32 => {
                let byte = nest!(self, min(unsigned_from(unary(Op::RoundEven, a)), 0xff, false));
                let at = self.shl(b, 3);
                nest!(self, or(and(c, not(shift(Op::Shl, b32(0xff), at))), shift(Op::Shl, byte, at)))
            }
            v_sat_pk_u8_i16 => {
                let [low, high] = [0, 16].map(|at| nest!(self, saturate(field(a, at, 16, true), 8, false)));
                nest!(self, or(low, shl(high, 8)))
            }
            _ => return None,
        })
    }

    /// The operations that make two f16 from two sources.
    pub fn float_pair(&mut self, inst: &Instruction, sources @ [a, b, _]: [Value; 3]) -> Option<Value> {
        let halves = match inst.op {
            v_pack_b32_f16 => [a, b],
            v_cvt_pk_rtz_f16_f32 | s_cvt_pk_rtz_f16_f32 => [a, b].map(|x| self.half_toward_zero(x)),
            _ => return None,
        };
        let [low, high] = halves.map(|half| self.result_in_mode(inst, half, &sources));
        Some(self.pack(low, high))
    }

    pub fn resize_float(&mut self, x: Value, ty: Type) -> Value {
        if self.ty(x) == ty { x } else { self.emit(Op::FloatToFloat, ty, &[x]) }
    }

    pub fn single(&mut self, x: Value) -> Value {
        if self.ty(x) == Type::B32 { x } else { self.once(x, Step::Single, |l| l.resize_float(x, Type::B32)) }
    }

    pub fn half(&mut self, x: Value) -> Value {
        self.resize_float(x, Type::B16)
    }

    /// An f32 rounded to the nearest bf16, in the low half of a word.
    pub fn brain_float(&mut self, x: Value) -> Value {
        let rounded = nest!(self, add(add(x, 0x7fff), field(x, 16, 1, false)));
        nest!(self, shr(select(is_nan(x), or(x, 0x40_0000), rounded), 16))
    }

    fn half_toward_zero(&mut self, x: Value) -> Value {
        let nearest = self.half(x);
        let rounded_away = nest!(self, less(fabs(x), fabs(single(nearest))));
        nest!(self, narrow(sub(widened(nearest), zext(rounded_away, Type::B32))))
    }

    pub fn float_from(&mut self, integer: Value, ty: Type, signed: bool) -> Value {
        self.emit(if signed { Op::SignedToFloat } else { Op::UnsignedToFloat }, ty, &[integer])
    }

    fn float_from_byte(&mut self, word: Value, at: u32) -> Value {
        nest!(self, float_from(field(word, at, 8, false), Type::B32, false))
    }

    fn driver_saturates(&mut self, x: Value) -> bool {
        self.features.saturating_conversion && self.ty(x) == Type::B32
    }

    /// Truncates and saturates; NaN gives 0.
    fn signed_from(&mut self, x: Value) -> Value {
        const LIMIT: f64 = (1u64 << 31) as f64;
        let inside = self.emit(Op::FloatToSigned, Type::B32, &[x]);
        if self.driver_saturates(x) {
            return inside;
        }
        let outside = nest!(self, select(less(x, 0.0), b32(1 << 31), select(is_nan(x), b32(0), 0x7fff_ffff)));
        nest!(self, select(less(fabs(x), LIMIT), inside, outside))
    }

    fn unsigned_from(&mut self, x: Value) -> Value {
        const LIMIT: f64 = (1u64 << 32) as f64;
        if self.driver_saturates(x) {
            return self.emit(Op::FloatToUnsigned, Type::B32, &[x]);
        }
        let positive = self.binary(Op::NativeMax, x, 0.0);
        let inside = self.emit(Op::FloatToUnsigned, Type::B32, &[positive]);
        nest!(self, select(less(positive, LIMIT), inside, u64::MAX))
    }

    fn short_from(&mut self, x: Value, signed: bool) -> Value {
        nest!(self, saturate(signed_from(single(x)), 16, signed))
    }

    /// Maps -1 or 0 up to 1 onto the range of a 16-bit integer.
    fn normalised(&mut self, x: Value, signed: bool) -> Value {
        let (low, high) = if signed { (-0x7fff, 0x7fff) } else { (0, 0xffff) };
        nest!(self, limit(signed_from(unary(Op::RoundEven, fmul(single(x), high as f64))), low, high))
    }
}
