//! f16 by way of f32, and f32 by way of f64.
//!
//! The wider format has over twice the digits, so rounding a sum, product, quotient or root a second time is harmless.
//! None of its values here is denormal.

use super::integers::in_mode;
use crate::ir::{Builder, Emit, Exactly, Features, FloatCond, Format, Inst, Op, Type, Value};

pub fn expand(b: &mut Builder, inst: &Inst, features: &Features) -> Value {
    let (first, from) = (inst.args[0], b.ty(inst.args[0]));
    let formats = Formats::new(b, from.min(inst.ty), features);
    let result = match inst.op {
        Op::FloatToFloat if from < inst.ty => return formats.widen(b, first),
        Op::FloatToFloat => first,
        Op::FloatToSigned | Op::FloatToUnsigned => {
            let wide = formats.widen(b, first);
            return b.emit(inst.op, Type::B32, &[wide]);
        }
        // An integer that f32 has to round is too large for f16 anyway.
        Op::SignedToFloat | Op::UnsignedToFloat => b.emit(inst.op, Type::B32, &[first]),
        op => match *inst.args.iter().map(|&arg| formats.widen(b, arg)).collect::<Vec<_>>() {
            [x, y, z] => {
                let product = b.fmul(x, y);
                odd_sum(b, product, z)
            }
            ref args => b.op(op, args),
        },
    };
    formats.narrow(b, result)
}

/// A sum that is inexact has its lowest bit set, which makes it safe to round again.
fn odd_sum(b: &mut Builder, x: Value, y: Value) -> Value {
    let (sum, top) = (b.fadd(x, y), b.width(x) - 1);
    let added = b.fsub(sum, x);
    let error = nest!(b, fadd(fsub(x, fsub(sum, added)), fsub(y, added)));
    let odd = nest!(b, or(sub(sum, shr(xor(sum, error), top)), 1));
    nest!(b, select(fcompare(FloatCond::Ne, error, like(error, 0)), odd, sum))
}

struct Formats {
    narrow: Format,
    wide: Format,
    /// Whether the driver's own conversions serve.
    native: bool,
}

impl Formats {
    fn new(b: &Builder, narrow: Type, features: &Features) -> Self {
        let wide = if narrow == Type::B16 { Type::B32 } else { Type::B64 };
        let native = !features.is_soft(narrow, b.function.flushes_f32);
        Self { narrow: Format::of(narrow), wide: Format::of(wide), native }
    }

    /// The bits that the wide fraction has more, and the difference of the biases in the wide exponent field.
    fn gaps(&self) -> (u64, u64) {
        (self.wide.fraction - self.narrow.fraction, ((self.wide.bias - self.narrow.bias) as u64) << self.wide.fraction)
    }

    fn sign_distance(&self) -> u64 {
        (self.wide.ty.bits() - self.narrow.ty.bits()).into()
    }

    /// The exponent of the narrow format's smallest denormal.
    fn least(&self) -> i64 {
        1 - self.narrow.bias - self.narrow.fraction as i64
    }

    fn widen(&self, b: &mut Builder, x: Value) -> Value {
        let (Self { narrow, wide, native }, (digits, rebias)) = (self, self.gaps());
        let x = in_mode(b, x);
        if *native {
            return b.emit(Op::FloatToFloat, wide.ty, &[x]);
        }
        let word = b.widened(x);
        let size = b.and(word, narrow.sign() - 1);
        let moved = nest!(b, shl(resized(size, wide.ty), digits));
        let top = nest!(b, select(above(size, narrow.infinity()), like(moved, wide.quiet_nan()), wide.infinity()));
        let large = nest!(b, select(below(size, narrow.infinity()), add(moved, rebias), or(moved, top)));
        let units = b.emit(Op::UnsignedToFloat, wide.ty, &[size]);
        let denormal = b.fmul(units, wide.power_of_two(self.least()));
        let sign = nest!(b, shl(resized(xor(word, size), wide.ty), self.sign_distance()));
        nest!(b, or(select(below(size, narrow.smallest_normal()), denormal, large), sign))
    }

    fn narrow(&self, b: &mut Builder, x: Value) -> Value {
        let (Self { narrow, wide, native }, (digits, rebias)) = (self, self.gaps());
        if *native {
            let rounded = b.emit(Op::FloatToFloat, narrow.ty, &[x]);
            return in_mode(b, rounded);
        }
        let size = b.magnitude(x);
        let cut = b.shr(size, digits);
        let pushed = nest!(b, add(add(size, and(cut, 1)), ((1u64 << (digits - 1)) - 1).wrapping_sub(rebias)));
        let normal = nest!(b, min(shr(pushed, digits), narrow.infinity(), false));
        // In a sum with this number the last digit is worth the smallest denormal, so the driver does the rounding.
        let anchor = wide.power_of_two(self.least() + wide.fraction as i64);
        let denormal = nest!(b, sub(fadd(size, anchor), anchor));
        let number = nest!(b, select(below(size, wide.power_of_two(1 - narrow.bias)), denormal, normal));
        let nan = nest!(b, or(and(cut, narrow.sign() - 1), narrow.quiet_nan()));
        let sign = nest!(b, shr(xor(x, size), self.sign_distance()));
        nest!(b, resized(or(select(above(size, wide.infinity()), nan, number), sign), narrow.ty))
    }
}
