//! Floating-point arithmetic, vector and scalar, at every width.

use super::dispatch::Context;
use super::lifter::{Lifter, VCC, register};
use crate::ir::{Emit, FloatCond, Op, Type, Value};
use crate::isa::{self, Instruction, Op::*};

impl Lifter<'_> {
    pub fn float(&mut self, op: isa::Op, [a, b, c]: [Value; 3]) -> Option<Value> {
        Some(match op {
            v_add_f16 | v_add_f32 | v_add_f64 | s_add_f16 | s_add_f32 => self.rounded_sum(a, b),
            v_sub_f16 | v_sub_f32 | s_sub_f16 | s_sub_f32 => nest!(self, rounded_sum(a, fneg(b))),
            v_subrev_f16 | v_subrev_f32 => nest!(self, rounded_sum(b, fneg(a))),
            v_mul_f16 | v_mul_f32 | v_mul_f64 | s_mul_f16 | s_mul_f32 => self.rounded_product(a, b),
            v_fma_f16 | v_fma_f32 | v_fma_f64 | s_fma_f16 | s_fma_f32 => self.rounded_fma(a, b, c),
            v_fma_mix_f32 => nest!(self, rounded_fma(single(a), single(b), single(c))),
            v_fma_mixlo_f16 | v_fma_mixhi_f16 => {
                nest!(self, rounded_float(rounded_fma(single(a), single(b), single(c)), Type::B16))
            }
            v_mad_f32 => nest!(self, flushing_add(rounded_product(flush(a), flush(b)), c)),
            v_mad_mix_f32 => return nest!(self, float(v_mad_f32, singles([a, b, c]))),
            v_mad_mixlo_f16 | v_mad_mixhi_f16 => {
                let sum = self.float(v_mad_mix_f32, [a, b, c])?;
                self.rounded_float(sum, Type::B16)
            }
            v_mad_f16 => {
                let product = nest!(self, without_denormal(rounded_product(without_denormal(a), without_denormal(b))));
                nest!(self, without_denormal(rounded_sum(product, without_denormal(c))))
            }
            v_mul_dx9_zero_f32 => self.legacy_product(a, b),
            v_mad_legacy_f32 => nest!(self, flushing_add(legacy_product(flush(a), flush(b)), c)),
            v_fma_dx9_zero_f32 => nest!(self, select(either_zero(a, b), rounded_sum(c, b32(0)), rounded_fma(a, b, c))),
            v_mullit_f32 => {
                let lowest = self.b32(f32::MIN.to_bits());
                nest!(self, select(and(less(lowest, b), less(b32(0), c)), legacy_product(a, b), lowest))
            }

            v_min_f16 | v_min_f32 | v_min_f64 | s_min_f16 | s_min_f32 => self.fmin(a, b),
            v_max_f16 | v_max_f32 | v_max_f64 | s_max_f16 | s_max_f32 => self.fmax(a, b),
            v_min3_f16 | v_min3_f32 => nest!(self, fmin(fmin(a, b), c)),
            v_max3_f16 | v_max3_f32 => nest!(self, fmax(fmax(a, b), c)),
            v_maxmin_f16 | v_maxmin_f32 => nest!(self, fmin(fmax(a, b), c)),
            v_minmax_f16 | v_minmax_f32 => nest!(self, fmax(fmin(a, b), c)),
            v_minimum => nest!(self, or_nan(fmin(a, b), a, b)),
            v_maximum => nest!(self, or_nan(fmax(a, b), a, b)),
            v_minimum3 | v_maximum3 | v_minimummaximum | v_maximumminimum => {
                let first = if matches!(op, v_minimum3 | v_minimummaximum) { v_minimum } else { v_maximum };
                let second = if matches!(op, v_minimum3 | v_maximumminimum) { v_minimum } else { v_maximum };
                let inner = self.float(first, [a, b, c])?;
                return self.float(second, [inner, c, c]);
            }
            v_med3_f16 | v_med3_f32 => {
                let low = self.fmin(a, b);
                let any_nan = nest!(self, or(fcompare(FloatCond::Unordered, a, b), is_nan(c)));
                nest!(self, select(any_nan, fmin(low, c), fmax(low, fmin(fmax(a, b), c))))
            }

            v_floor_f16 | v_floor_f32 | v_floor_f64 | s_floor_f16 | s_floor_f32 => self.unary(Op::Floor, a),
            v_ceil_f16 | v_ceil_f32 | v_ceil_f64 | s_ceil_f16 | s_ceil_f32 => self.unary(Op::Ceil, a),
            v_trunc_f16 | v_trunc_f32 | v_trunc_f64 | s_trunc_f16 | s_trunc_f32 => self.round_to_whole(Op::Truncate, a),
            v_rndne_f16 | v_rndne_f32 | v_rndne_f64 | s_rndne_f16 | s_rndne_f32 => {
                self.round_to_whole(Op::RoundEven, a)
            }
            v_fract_f16 | v_fract_f32 | v_fract_f64 => self.fract(a),
            v_ldexp_f32 | v_ldexp_f64 => nest!(self, redirect_ldexp(ldexp(a, b), a, b)),
            v_ldexp_f16 => {
                nest!(self, rounded_float(fmul(single(a), power_of_two(Type::B32, limit(b, -64, 64))), Type::B16))
            }
            v_frexp_mant_f32 | v_frexp_mant_f64 => self.frexp_mantissa(a),
            v_frexp_mant_f16 => nest!(self, half(frexp_mantissa(single(a)))),
            v_frexp_exp_i32_f32 | v_frexp_exp_i32_f64 => self.frexp_exponent(a),
            v_frexp_exp_i16_f16 => nest!(self, frexp_exponent(single(a))),

            v_rcp_f32 | v_rcp_iflag_f32 => nest!(self, flush(reciprocal(flush(a)))),
            v_rcp_f64 => self.reciprocal(a),
            v_rcp_f16 => nest!(self, half(reciprocal(single(a)))),
            v_rsq_f32 => self.reciprocal_root(a),
            v_rsq_f64 => self.unary(Op::NativeRsq, a),
            v_rsq_f16 => nest!(self, half(unary(Op::NativeRsq, single(a)))),
            v_sqrt_f32 => self.square_root(a),
            v_sqrt_f64 => self.unary(Op::NativeSqrt, a),
            v_sqrt_f16 => nest!(self, half(square_root(single(a)))),
            v_exp_f32 => self.exp2(a),
            v_exp_f16 => nest!(self, half(exp2(single(a)))),
            v_log_f32 => self.log2(a),
            v_log_f16 => nest!(self, half(log2(single(a)))),
            v_sin_f32 => self.sin_of_turns(a),
            v_sin_f16 => nest!(self, half(sin_of_turns(single(a)))),
            v_cos_f32 => self.cos_of_turns(a),
            v_cos_f16 => nest!(self, half(cos_of_turns(single(a)))),
            v_trig_preop_f64 => self.two_over_pi_segment(a, b),

            v_cubeid_f32 | v_cubesc_f32 | v_cubetc_f32 | v_cubema_f32 => self.cube(op, [a, b, c]),
            _ => return None,
        })
    }

    /// The steps of the compiler's division sequence. Where the last is known to end one, it divides by itself, which
    /// is shorter and needs no denormals on the way.
    pub fn division_step(&mut self, inst: &Instruction, [a, b, c]: [Value; 3], context: Context) -> Option<Value> {
        Some(match inst.op {
            v_div_scale_f32 | v_div_scale_f64 => {
                let (scaled, needs_undoing) = self.scale_for_division(a, b, c);
                self.write_mask(register(inst.sdst.location), needs_undoing);
                scaled
            }
            v_div_fmas_f32 | v_div_fmas_f64 => nest!(self, unscale_quotient([a, b, c], lane_bit(VCC))),
            v_div_fixup_f32 | v_div_fixup_f64 if context.ends_division => self.rounded_quotient(c, b),
            v_div_fixup_f16 | v_div_fixup_f32 | v_div_fixup_f64 => self.fix_up_division(a, b, c),
            _ => return None,
        })
    }

    fn rounded_fma(&mut self, a: Value, b: Value, c: Value) -> Value {
        nest!(self, redirect_fma(fma(a, b, c), [a, b, c], None))
    }

    /// Truncates, or rounds to even. On a processor without AVX-512, only lavapipe's `Floor` and `Ceil` are right for f64.
    fn round_to_whole(&mut self, op: Op, a: Value) -> Value {
        const ALL_WHOLE: f64 = (1u64 << 52) as f64;
        if self.features.f64_rounding || self.ty(a) != Type::B64 || self.has_soft_doubles() {
            return self.unary(op, a);
        }
        let size = self.fabs(a);
        let rounded = match op {
            Op::Truncate => self.unary(Op::Floor, size),
            _ => nest!(self, select(less(size, ALL_WHOLE), fadd(fadd(size, ALL_WHOLE), -ALL_WHOLE), size)),
        };
        nest!(self, or(rounded, xor(a, size)))
    }

    fn fmin(&mut self, a: Value, b: Value) -> Value {
        self.extreme(Op::NativeMin, Op::MinS, a, b)
    }

    fn fmax(&mut self, a: Value, b: Value) -> Value {
        self.extreme(Op::NativeMax, Op::MaxS, a, b)
    }

    fn or_nan(&mut self, result: Value, a: Value, b: Value) -> Value {
        let nan = self.format(a).quiet_nan();
        nest!(self, select(fcompare(FloatCond::Unordered, a, b), like(a, nan), result))
    }

    /// Equal operands may be zeros of either sign, which order as signed integers do.
    fn extreme(&mut self, native: Op, integer: Op, a: Value, b: Value) -> Value {
        let result = self.binary(native, a, b);
        let magnitude = self.format(a).sign() - 1;
        let not_zero = |value: Value| {
            let value = self.function.matches(value, Op::Narrow).map_or(value, |[wide]| wide);
            self.function.as_const(value).is_some_and(|bits| bits & magnitude != 0)
        };
        if self.features.ordered_zeros || a == b || not_zero(a) || not_zero(b) {
            return result;
        }
        nest!(self, select(equal(a, b), binary(integer, a, b), result))
    }

    fn either_zero(&mut self, a: Value, b: Value) -> Value {
        nest!(self, or(equal(a, 0.0), equal(b, 0.0)))
    }

    /// Zero times anything is +0.
    fn legacy_product(&mut self, a: Value, b: Value) -> Value {
        nest!(self, select(either_zero(a, b), b32(0), rounded_product(a, b)))
    }

    fn singles(&mut self, values: [Value; 3]) -> [Value; 3] {
        values.map(|x| self.single(x))
    }

    fn flushing_add(&mut self, a: Value, b: Value) -> Value {
        nest!(self, flush(rounded_sum(flush(a), flush(b))))
    }

    /// The face, the coordinates and twice the major axis of a direction into a cube map.
    fn cube(&mut self, op: isa::Op, [x, y, z]: [Value; 3]) -> Value {
        let [size_x, size_y, size_z] = [x, y, z].map(|axis| self.fabs(axis));
        let [back_x, back_y, back_z] = [x, y, z].map(|axis| self.less(axis, 0.0));
        let [on_x, on_y, on_z] = match op {
            v_cubeid_f32 => [(back_x, 0.0), (back_y, 2.0), (back_z, 4.0)]
                .map(|(back, face): (Value, f64)| nest!(self, select(back, like(x, face + 1.0), face))),
            v_cubesc_f32 => [nest!(self, select(back_x, z, fneg(z))), x, nest!(self, select(back_z, fneg(x), x))],
            v_cubetc_f32 => [self.fneg(y), nest!(self, select(back_y, fneg(z), z)), self.fneg(y)],
            _ => [x, y, z].map(|axis| self.fmul(axis, 2.0)),
        };
        let z_major = nest!(self, and(at_most(size_x, size_z), at_most(size_y, size_z)));
        nest!(self, select(z_major, on_z, select(at_most(size_x, size_y), on_y, on_x)))
    }
}
