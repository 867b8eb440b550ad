//! Arithmetic that rounds up, down or toward zero.
//!
//! A shader rounds to nearest throughout, so these results are built from integers. That also keeps them clear of what a
//! driver does to denormals.

use super::Format;
use crate::ir::{Cond, Emit, Type, Value};
use crate::lift::lifter::Lifter;

/// The highest bit of a normalised significand.
const TOP: u64 = 62;
/// Far below the exponent of any product that is not zero.
const ZERO_EXPONENT: i64 = -8192;

// Values of a rounding field of MODE.
const UP: u64 = 1;
const DOWN: u64 = 2;

/// The finite number `(high + low / 2^64) * 2^exponent`, before rounding. `high` is below 2^63. The lowest bit may stand
/// for all that was shifted out.
#[derive(Clone, Copy)]
pub struct Exact {
    negative: Value,
    high: Value,
    low: Value,
    exponent: Value,
}

impl Lifter<'_> {
    /// The result of an operation in the present mode, given the one rounded to nearest.
    fn redirect(&mut self, nearest: Value, floats: &[Value], exact: impl FnOnce(&mut Self, Value) -> Exact) -> Value {
        // A narrowing from f64 follows that format's field, as LLVM expects.
        let ty = if floats.first().is_some_and(|&x| self.ty(x) == Type::B64) { Type::B64 } else { self.ty(nearest) };
        let Some(direction) = self.rounding(ty) else { return nearest };
        let (directed, format) = (self.ne(direction, 0), self.format(nearest));
        let result = self.guarded(directed, |l| {
            let exact = exact(l, direction);
            let rounded = l.round(exact, format, direction);
            floats.iter().fold(rounded, |result, &x| nest!(l, select(is_finite(x), result, nearest)))
        });
        self.select(directed, result, nearest)
    }

    pub fn rounded_sum(&mut self, a: Value, b: Value) -> Value {
        let nearest = self.fadd(a, b);
        self.redirect(nearest, &[a, b], |l, direction| nest!(l, exact_sum(addend(a), addend(b), direction)))
    }

    pub fn rounded_product(&mut self, a: Value, b: Value) -> Value {
        let nearest = self.fmul(a, b);
        self.redirect(nearest, &[a, b], |l, _| l.exact_product(a, b))
    }

    /// `(a * b + c) * 2^scale`.
    pub fn redirect_fma(&mut self, nearest: Value, [a, b, c]: [Value; 3], scale: Option<Value>) -> Value {
        self.redirect(nearest, &[a, b, c], |l, direction| {
            // Cancellation can empty `high`, and then one step does not normalise.
            let sum = nest!(l, normalised_exact(exact_sum(exact_product(a, b), addend(c), direction)));
            Exact { exponent: scale.map_or(sum.exponent, |scale| l.add(sum.exponent, scale)), ..sum }
        })
    }

    pub fn redirect_ldexp(&mut self, nearest: Value, x: Value, scale: Value) -> Value {
        self.redirect(nearest, &[x], |l, _| {
            let x = l.unpack(x);
            Exact { exponent: nest!(l, add(x.exponent, limit(scale, -4096, 4096))), ..x }
        })
    }

    /// A float in a narrower format.
    pub fn rounded_float(&mut self, x: Value, ty: Type) -> Value {
        let nearest = self.resize_float(x, ty);
        self.redirect(nearest, &[x], |l, _| l.unpack(x))
    }

    /// A `b32` as an f32, or a 16-bit integer as an f16.
    pub fn rounded_integer(&mut self, integer: Value, ty: Type, signed: bool) -> Value {
        let nearest = nest!(self, resize_float(float_from(integer, Type::B32, signed), ty));
        self.redirect(nearest, &[], |l, _| {
            let negative = if signed { l.is_negative(integer) } else { l.bool(false) };
            let high = nest!(l, extend(select(negative, negate(integer), integer), false));
            Exact { negative, high, low: l.like(high, 0), exponent: l.b32(0) }
        })
    }

    pub fn rounded_quotient(&mut self, numerator: Value, denominator: Value) -> Value {
        let nearest = self.divide(numerator, denominator);
        let directed =
            self.redirect(nearest, &[numerator, denominator], |l, _| l.exact_quotient(numerator, denominator));
        if directed == nearest {
            return nearest;
        }
        nest!(self, select(eq(magnitude(denominator), 0), nearest, directed))
    }

    fn unpack(&mut self, x: Value) -> Exact {
        let format = self.format(x);
        let bits = if format.ty == Type::B64 { x } else { nest!(self, extend(widened(x), false)) };
        let size = self.and(bits, format.sign() - 1);
        let above_denormal = nest!(self, sub(max(part(shr(size, format.fraction), 0), 1, false), 1));
        let high = nest!(self, sub(size, shl(extend(above_denormal, false), format.fraction)));
        let exponent = self.offset(above_denormal, 1 - format.bias - format.fraction as i64);
        let exponent = nest!(self, select(ne(size, 0), exponent, ZERO_EXPONENT as u64));
        let (negative, low) = (self.has(bits, format.sign()), self.like(high, 0));
        self.normalised_exact(Exact { negative, high, low, exponent })
    }

    /// A float with room for a carry, as a product has.
    fn addend(&mut self, x: Value) -> Exact {
        let x = self.unpack(x);
        Exact { high: self.shr(x.high, 1), exponent: self.add(x.exponent, 1), ..x }
    }

    fn normalised_exact(&mut self, x: Exact) -> Exact {
        let count = nest!(self, sub(b32(TOP as u32), highest_bit(x.high)));
        let high = nest!(self, or(shl(x.high, count), shr(shr(x.low, 1), xor(count, 63))));
        Exact { high, low: self.shl(x.low, count), exponent: self.sub(x.exponent, count), ..x }
    }

    fn exact_product(&mut self, a: Value, b: Value) -> Exact {
        let (x, y) = (self.unpack(a), self.unpack(b));
        let [x_high, y_high] = [x, y].map(|factor| self.shr(factor.high, 32));
        let mut high = self.mul(x_high, y_high);
        let mut low = self.like(high, 0);
        if self.ty(a) == Type::B64 {
            let [x_low, y_low] = [x, y].map(|factor| self.and(factor.high, u64::from(u32::MAX)));
            let (middle, lowest) = (nest!(self, add(mul(x_high, y_low), mul(x_low, y_high))), self.mul(x_low, y_low));
            low = nest!(self, add(lowest, shl(middle, 32)));
            high = nest!(self, add(add(high, shr(middle, 32)), zext(below(low, lowest), Type::B64)));
        }
        let exponent = nest!(self, add(add(x.exponent, y.exponent), 64));
        Exact { negative: self.xor(x.negative, y.negative), high, low, exponent }
    }

    /// Both significands must have their highest bit just below [`TOP`].
    fn exact_sum(&mut self, x: Exact, y: Exact, direction: Value) -> Exact {
        let swap = self.compare(Cond::LtS, x.exponent, y.exponent);
        let [large, small] = [(y, x), (x, y)].map(|(yes, no)| Exact {
            negative: self.select(swap, yes.negative, no.negative),
            high: self.select(swap, yes.high, no.high),
            low: self.select(swap, yes.low, no.low),
            exponent: self.select(swap, yes.exponent, no.exponent),
        });
        let subtracts = self.xor(x.negative, y.negative);
        let aligned = nest!(self, shift_sticky(small, min(sub(large.exponent, small.exponent), 127, false)));
        let [high, low] = self.negated_if(subtracts, aligned);
        let low = self.add(low, large.low);
        let high = nest!(self, add(add(high, large.high), zext(below(low, large.low), Type::B64)));
        let flips = self.is_negative(high);
        let [high, low] = self.negated_if(flips, [high, low]);
        let cancels = nest!(self, and(subtracts, eq(or(high, low), 0)));
        let negative = nest!(self, select(cancels, eq(direction, DOWN), xor(large.negative, flips)));
        Exact { negative, high, low, exponent: large.exponent }
    }

    /// The significand shifted right by less than 128, with its lowest bit set if any was lost.
    fn shift_sticky(&mut self, x: Exact, count: Value) -> [Value; 2] {
        let (far, count) = (self.has(count, 64), self.and(count, 63));
        let (high, low) = (nest!(self, select(far, like(x.high, 0), x.high)), self.select(far, x.high, x.low));
        let [from_high, from_low] = [high, low].map(|word| nest!(self, shl(shl(word, 1), xor(count, 63))));
        let lost = nest!(self, zext(ne(or(select(far, x.low, 0), from_low), 0), Type::B64));
        [self.shr(high, count), nest!(self, or(or(shr(low, count), from_high), lost))]
    }

    fn negated_if(&mut self, condition: Value, [high, low]: [Value; 2]) -> [Value; 2] {
        let negated = nest!(self, add(not(high), zext(eq(low, 0), Type::B64)));
        [self.select(condition, negated, high), nest!(self, select(condition, negate(low), low))]
    }

    /// The nearest quotient of the significands, moved a little toward the true one.
    fn exact_quotient(&mut self, numerator: Value, denominator: Value) -> Exact {
        let format = self.format(numerator);
        let (x, y) = (self.unpack(numerator), self.unpack(denominator));
        let [top, bottom] = [x, y]
            .map(|x| nest!(self, or(truncated(shr(x.high, TOP - format.fraction), format.ty), format.power_of_two(0))));
        let nearest = self.easy_quotient(top, bottom);
        let remainder = nest!(self, fma(fneg(bottom), nearest, top));
        let quotient = self.unpack(nearest);
        let [less, more] = [self.less(remainder, 0.0), nest!(self, less(fneg(remainder), 0.0))];
        let high = nest!(self, add(sub(quotient.high, zext(less, Type::B64)), zext(more, Type::B64)));
        Exact {
            negative: self.xor(x.negative, y.negative),
            high: nest!(self, select(ne(x.high, 0), high, 0)),
            low: quotient.low,
            exponent: nest!(self, add(quotient.exponent, sub(x.exponent, y.exponent))),
        }
    }

    fn truncated(&mut self, bits: Value, ty: Type) -> Value {
        match ty {
            Type::B64 => bits,
            Type::B32 => self.part(bits, 0),
            _ => nest!(self, narrow(part(bits, 0))),
        }
    }

    fn round(&mut self, x: Exact, format: Format, direction: Value) -> Value {
        let x = self.normalised_exact(x);
        let field = self.offset(x.exponent, TOP as i64 + format.bias);
        let spare = (TOP - format.fraction) as i64;
        let count = nest!(self, limit(sub(b32(spare as u32 + 1), field), spare, 63));
        let kept = self.shr(x.high, count);
        let inexact = nest!(self, or(ne(shl(kept, count), x.high), ne(x.low, 0)));
        let away = nest!(self, eq(direction, select(x.negative, b32(DOWN as u32), UP)));
        // The leading bit of a normal number adds the missing 1 to the exponent field.
        let base = nest!(self, shl(extend(limit(sub(field, 1), 0, 2 * format.bias), false), format.fraction));
        let size = nest!(self, add(add(base, kept), zext(and(inexact, away), Type::B64)));
        let largest = nest!(self, add(zext(away, Type::B64), format.infinity() - 1));
        let size = nest!(self, select(ne(x.high, 0), min(size, largest, false), 0));
        nest!(self, truncated(or(size, select(x.negative, like(size, format.sign()), 0)), format.ty))
    }
}
