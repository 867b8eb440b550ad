//! Taking floats apart and scaling them.

use super::Format;
use crate::ir::{Emit, Op, Type, Value};
use crate::lift::lifter::Lifter;

impl Lifter<'_> {
    /// The word of an f32 or f64 that has the sign and the exponent.
    pub(super) fn top_word(&mut self, x: Value) -> Value {
        let last = self.width(x) as usize / 32 - 1;
        self.part(x, last)
    }

    /// The exponent field.
    pub(super) fn exponent(&mut self, x: Value) -> Value {
        let shift = self.format(x).exponent_shift() as u32;
        nest!(self, field(top_word(x), shift, 31 - shift, false))
    }

    /// The float with this exponent field and no other bits.
    pub(super) fn with_exponent(&mut self, format: Format, field: Value) -> Value {
        let top = self.shl(field, format.exponent_shift());
        if format.ty == Type::B64 { nest!(self, pair(b32(0), top)) } else { top }
    }

    /// The exponent must be that of a normal number.
    pub fn power_of_two(&mut self, ty: Type, exponent: Value) -> Value {
        let format = Format::of(ty);
        nest!(self, with_exponent(format, add(exponent, format.bias as u64)))
    }

    /// The fraction of a finite number that is not zero, and its exponent field, which is below 1 for a denormal.
    pub(super) fn normalise(&mut self, x: Value) -> (Value, Value) {
        let format = self.format(x);
        let magnitude = self.magnitude(x);
        let count = nest!(self, max(sub(b32(format.fraction as u32), highest_bit(magnitude)), 0, true));
        let shifted = self.shl(magnitude, count);
        (self.and(shifted, format.smallest_normal() - 1), nest!(self, sub(exponent(shifted), count)))
    }

    /// Whether a float is finite and not zero.
    fn is_ordinary(&mut self, x: Value) -> Value {
        let format = self.format(x);
        let smallest = self.smallest(format);
        nest!(self, below(sub(magnitude(x), smallest), format.infinity() - smallest))
    }

    /// A float that is not ordinary, as an operation passes it on.
    fn passed_on(&mut self, x: Value) -> Value {
        let format = self.format(x);
        if self.flushes(format) { self.without_denormal(x) } else { x }
    }

    pub fn frexp_mantissa(&mut self, x: Value) -> Value {
        let format = self.format(x);
        let (fraction, _) = self.normalise(x);
        let mantissa = nest!(self, or(or(fraction, format.power_of_two(-1)), and(x, format.sign())));
        nest!(self, select(is_ordinary(x), mantissa, passed_on(x)))
    }

    pub fn frexp_exponent(&mut self, x: Value) -> Value {
        let format = self.format(x);
        let (_, field) = self.normalise(x);
        nest!(self, select(is_ordinary(x), sub(field, format.bias as u64 - 1), 0))
    }

    pub fn ldexp(&mut self, x: Value, exponent: Value) -> Value {
        let format = self.format(x);
        let [_, single, double] = self.features.denorm_preserve;
        let preserved = if format.ty == Type::B64 { double || self.features.f64_denormals } else { single };
        if preserved && !self.features.is_soft(format.ty, false) || self.flushes(format) {
            self.ldexp_by_products(x, exponent)
        } else {
            self.ldexp_by_bits(x, exponent)
        }
    }

    /// The largest step comes last, so only that product rounds, unless the result is zero anyway.
    fn ldexp_by_products(&mut self, x: Value, exponent: Value) -> Value {
        let Format { ty, bias, .. } = self.format(x);
        let last = self.limit(exponent, 1 - bias, bias);
        let far = self.ne(last, exponent);
        let nearer = self.guarded(far, |l| {
            let rest = l.sub(exponent, last);
            let second = l.limit(rest, 1 - bias, bias);
            let first = nest!(l, limit(sub(rest, second), 1 - bias, bias));
            nest!(l, fmul(fmul(x, power_of_two(ty, first)), power_of_two(ty, second)))
        });
        nest!(self, fmul(select(far, nearer, x), power_of_two(ty, last)))
    }

    /// Sets the exponent field, and leaves to a product only what goes past its ends.
    fn ldexp_by_bits(&mut self, x: Value, exponent: Value) -> Value {
        let format = self.format(x);
        let (fraction, field) = self.normalise(x);
        let wanted = nest!(self, add(field, limit(exponent, -4096, 4096)));
        let normal = self.limit(wanted, 1, 2 * format.bias);
        let nearest = nest!(self, or(or(fraction, and(x, format.sign())), with_exponent(format, normal)));
        let scaled = nest!(self, fmul(nearest, power_of_two(format.ty, limit(sub(wanted, normal), -64, 1))));
        nest!(self, select(is_ordinary(x), scaled, x))
    }

    /// `x - floor(x)`, kept below 1.
    pub fn fract(&mut self, x: Value) -> Value {
        let below_one = self.format(x).power_of_two(0) - 1;
        let rest = nest!(self, fsub(x, unary(Op::Floor, x)));
        nest!(self, select(equal(rest, 1.0), like(x, below_one), rest))
    }
}
