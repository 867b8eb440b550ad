//! Correctly rounded division, and the instructions that AMD builds it from.

use crate::ir::{Cond, Emit, Op, Type, Value};
use crate::lift::lifter::Lifter;

/// Between 2 to the power of minus this and of this, operands make no step of a division leave the normal f32 range.
const EASY_EXPONENT: i64 = 60;

impl Lifter<'_> {
    pub fn divide(&mut self, numerator: Value, denominator: Value) -> Value {
        if self.features.exact_division || self.ty(numerator) == Type::B64 && self.has_soft_doubles() {
            return self.binary(Op::NativeDiv, numerator, denominator);
        }
        let format = self.format(numerator);
        let [_, single, double] = self.features.round_to_nearest;
        let keeps_mode = match format.ty {
            Type::B64 => double,
            _ => single && (!self.flushes(format) || self.features.denorm_flush_f32),
        };
        if self.features.rounded_division && keeps_mode {
            return self.binary(Op::NativeDiv, numerator, denominator);
        }
        // Doubling drops the sign.
        let unit = 2 << format.exponent_shift();
        let lowest = (format.bias - EASY_EXPONENT) as u64 * unit;
        let [a, b] = [numerator, denominator].map(|x| nest!(self, sub(shl(top_word(x), 1), lowest)));
        let hard = nest!(self, and(above(max(a, b, false), 2 * EASY_EXPONENT as u64 * unit), exec()));
        let easy = self.easy_quotient(numerator, denominator);
        let general = self.guarded(hard, |l| l.general_quotient(numerator, denominator));
        self.select(hard, general, easy)
    }

    /// Markstein's method: with a correctly rounded reciprocal, one correction by the remainder rounds the quotient.
    fn easy_quotient(&mut self, numerator: Value, denominator: Value) -> Value {
        let ty = self.ty(numerator);
        let negated = self.fneg(denominator);
        let mut reciprocal = nest!(self, resize_float(reciprocal(single(denominator)), ty));
        for _ in 0..if ty == Type::B64 { 3 } else { 2 } {
            reciprocal = nest!(self, fma(fma(negated, reciprocal, like(negated, 1.0)), reciprocal, reciprocal));
        }
        // Newton's steps cannot round the reciprocal of a fraction of all ones, but subtracting the bits gives it.
        let format = self.format(numerator);
        let ones = format.smallest_normal() - 1;
        let mirrored = nest!(self, sub(like(negated, 2 * format.power_of_two(0)), denominator));
        reciprocal = nest!(self, select(eq(and(denominator, ones), ones), mirrored, reciprocal));
        let quotient = self.fmul(numerator, reciprocal);
        nest!(self, fma(fma(negated, quotient, numerator), reciprocal, quotient))
    }

    /// Divides the mantissas, and builds the result from integers.
    fn general_quotient(&mut self, numerator: Value, denominator: Value) -> Value {
        let format = self.format(numerator);
        let [(top, top_field), (bottom, bottom_field)] = [numerator, denominator].map(|x| {
            let (fraction, field) = self.normalise(x);
            (self.or(fraction, format.power_of_two(0)), field)
        });
        let quotient = self.easy_quotient(top, bottom);
        let field = nest!(self, add(exponent(quotient), sub(top_field, bottom_field)));
        let fraction = self.and(quotient, format.smallest_normal() - 1);
        // An overflow gets the exponent of infinity, and loses its fraction in the fix-up.
        let normal = nest!(self, or(fraction, with_exponent(format, min(field, 2 * format.bias as u64 + 1, true))));
        let small = if self.flushes(format) {
            self.like(normal, 0)
        } else {
            // One more bit, moved toward the exact quotient, keeps the second rounding from seeing a false tie.
            let remainder = nest!(self, fma(fneg(bottom), quotient, top));
            let nudge = nest!(
                self,
                select(less(remainder, 0.0), like(top, u64::MAX), zext(ne(magnitude(remainder), 0), format.ty))
            );
            let wide = nest!(self, add(shl(or(fraction, format.smallest_normal()), 1), nudge));
            let count = nest!(self, limit(sub(b32(2), field), 2, format.fraction as i64 + 4));
            let below_half = nest!(self, sub(shl(like(top, 1), sub(count, 1)), 1));
            nest!(self, shr(add(add(wide, below_half), and(shr(wide, count), 1)), count))
        };
        nest!(self, special_quotients(select(compare(Cond::LtS, field, 1), small, normal), denominator, numerator))
    }

    /// Gives a quotient's magnitude its sign, or replaces it where an operand is zero, infinite or NaN.
    fn special_quotients(&mut self, magnitude: Value, denominator: Value, numerator: Value) -> Value {
        let format = self.format(numerator);
        let (smallest, infinity) = (self.smallest(format), format.infinity());
        let (top, bottom) = (self.magnitude(numerator), self.magnitude(denominator));
        let infinite = nest!(self, or(eq(top, infinity), below(bottom, smallest)));
        let zero = nest!(self, or(below(top, smallest), eq(bottom, infinity)));
        let size = nest!(
            self,
            select(infinite, like(top, infinity), select(zero, like(top, 0), min(magnitude, infinity, false)))
        );
        let signed = nest!(self, or(size, and(xor(numerator, denominator), format.sign())));
        let number = nest!(self, select(and(infinite, zero), like(top, format.sign() | format.quiet_nan()), signed));
        let nan = nest!(self, or(select(above(top, infinity), numerator, denominator), format.quiet_nan()));
        nest!(self, select(above(max(top, bottom, false), infinity), nan, number))
    }

    /// `v_div_fixup`.
    pub fn fix_up_division(&mut self, quotient: Value, denominator: Value, numerator: Value) -> Value {
        let format = self.format(quotient);
        let mut magnitude = self.magnitude(quotient);
        if format.ty != Type::B16 {
            let gap = nest!(self, sub(exponent(numerator), exponent(denominator)));
            let underflows = self.compare(Cond::LtS, gap, (-format.bias - format.fraction as i64) as u64);
            magnitude = nest!(self, select(underflows, like(magnitude, 0), magnitude));
        }
        self.special_quotients(magnitude, denominator, numerator)
    }

    /// The factors by which `v_div_scale` moves an operand up and down.
    fn division_scales(&mut self, x: Value) -> (Value, Value) {
        let format = self.format(x);
        let step = if format.ty == Type::B64 { 128 } else { 64 };
        (self.like(x, format.power_of_two(step)), self.like(x, format.power_of_two(-step)))
    }

    /// `v_div_scale`: `x` is one of the two operands. Also says whether the scaling changes their quotient.
    pub fn scale_for_division(&mut self, x: Value, denominator: Value, numerator: Value) -> (Value, Value) {
        let format = self.format(x);
        let (up, down) = self.division_scales(x);
        let one = self.like(x, 1.0);
        let (top, bottom) = (self.exponent(numerator), self.exponent(denominator));
        let gap = self.sub(top, bottom);
        let huge_quotient = nest!(self, compare(Cond::LeS, b32(3 * (format.bias as u32 + 1) / 4), gap));
        let tiny_quotient = self.compare(Cond::LeS, gap, (1 - format.bias) as u64);
        let tiny_reciprocal = nest!(self, above(magnitude(denominator), format.power_of_two(format.bias - 1)));
        let tiny_operand =
            nest!(self, or(eq(bottom, 0), below(top, format.fraction + 1 + u64::from(format.ty == Type::B64))));
        let (is_top, is_bottom) = (self.eq(x, numerator), self.eq(x, denominator));

        let both = nest!(self, select(tiny_reciprocal, down, select(tiny_operand, up, one)));
        let grow = nest!(self, select(tiny_reciprocal, select(is_bottom, down, one), select(is_top, up, one)));
        let factor = nest!(self, select(huge_quotient, select(is_bottom, up, one), select(tiny_quotient, grow, both)));
        let zero = nest!(self, or(equal(numerator, 0.0), equal(denominator, 0.0)));
        let scaled = nest!(self, select(zero, like(x, format.sign() | format.quiet_nan()), fmul(x, factor)));
        (scaled, nest!(self, and(or(huge_quotient, tiny_quotient), not(zero))))
    }

    /// The scaling of `v_div_fmas`. The estimate's size tells which way the quotient was moved.
    pub fn unscale_quotient(&mut self, operands @ [_, _, estimate]: [Value; 3], scaled: Value) -> Value {
        let quotient = self.op(Op::Fma, &operands);
        let (up, down) = self.division_scales(quotient);
        let small = nest!(self, less(fabs(estimate), 1.0));
        let nearest = nest!(self, select(scaled, fmul(quotient, select(small, down, up)), quotient));
        if self.mode.is_none() {
            return nearest;
        }
        let step = 2 * self.width(quotient) as u32;
        let scale = nest!(self, select(scaled, select(small, b32(step.wrapping_neg()), b32(step)), 0));
        self.redirect_fma(nearest, operands, Some(scale))
    }
}
