//! Float arithmetic in integers: the exact result of an operation on finite numbers, and its rounding.

use super::{Cond, Emit, Format, Op, Type, Value};

/// The highest bit of a significand that is about to be rounded.
const TOP: u64 = 61;
/// The highest bit of the significands that are divided, or whose root is taken.
const UNIT: u64 = 52;
/// Far below the exponent of any product that is not zero.
const ZERO_EXPONENT: i64 = -8192;
/// Puts an estimate below the true value, by more than Vulkan lets a division or an inverse root stray.
const UNDERESTIMATE: f64 = 1.0 - 1.0 / (1 << 21) as f64;
/// How many bits of a quotient such an estimate gives.
const DIGIT: u64 = 19;

/// Rounding to nearest even, or in the direction that a `b32` gives: 1 is up, 2 is down, and others are toward zero.
#[derive(Clone, Copy)]
pub enum Rounding {
    Nearest,
    Directed(Value),
}

const UP: u64 = 1;
const DOWN: u64 = 2;

/// The finite number `(bits + low / 2^64) * 2^exponent`. `bits` is a `b64` below 2^62. The lowest bit may stand for all
/// that was shifted out.
#[derive(Clone, Copy)]
pub struct Exact {
    pub negative: Value,
    pub bits: Value,
    pub exponent: Value,
    /// Only on the way through an f64 FMA.
    low: Option<Value>,
}

/// With an operand that is infinite or NaN, or a divisor of zero, these give unspecified results.
pub trait Exactly: Emit {
    fn unpack(&mut self, x: Value) -> Exact {
        let format = self.format(x);
        let is_wide = format.ty == Type::B64;
        let top = if is_wide { self.part(x, 1) } else { self.widened(x) };
        let (sign, shift) = (format.sign() >> if is_wide { 32 } else { 0 }, format.exponent_shift());
        let size = self.and(top, sign - 1);
        let above_denormal = nest!(self, sub(max(shr(size, shift), 1, false), 1));
        let high = nest!(self, sub(size, shl(above_denormal, shift)));
        Exact {
            negative: self.ne(top, size),
            bits: if is_wide { nest!(self, pair(part(x, 0), high)) } else { self.extend(high, false) },
            exponent: self.offset(above_denormal, 1 - format.bias - format.fraction as i64),
            low: None,
        }
    }

    fn exact_integer(&mut self, integer: Value, signed: bool) -> Exact {
        let negative = if signed { self.is_negative(integer) } else { self.bool(false) };
        let bits = nest!(self, extend(select(negative, negate(integer), integer), false));
        Exact { negative, bits, exponent: self.b32(0), low: None }
    }

    fn scaled(&mut self, x: Exact, power: Value) -> Exact {
        Exact { exponent: self.add(x.exponent, power), ..x }
    }

    fn exact_sum(&mut self, a: Value, b: Value, rounding: Rounding) -> Exact {
        let room = TOP - 1 - self.format(a).fraction;
        let [x, y] = [a, b].map(|float| {
            let x = self.unpack(float);
            Exact { bits: self.shl(x.bits, room), exponent: self.sub(x.exponent, room), ..x }
        });
        sum(self, x, y, rounding)
    }

    fn exact_product(&mut self, a: Value, b: Value) -> Exact {
        let product = product(self, a, b);
        folded(self, product)
    }

    fn exact_fma(&mut self, [a, b, c]: [Value; 3], rounding: Rounding) -> Exact {
        let (product, addend) = (product(self, a, b), unpacked_to(self, c, TOP - 1));
        let addend = Exact { low: product.low.map(|low| self.like(low, 0)), ..addend };
        let [x, y] = [product, addend].map(|x| {
            let exponent = nest!(self, select(ne(x.bits, 0), x.exponent, ZERO_EXPONENT as u64));
            Exact { exponent, ..x }
        });
        let sum = sum(self, x, y, rounding);
        // Cancellation can bring bits of `low` into the result.
        let sum = if sum.low.is_some() { normalised(self, sum, TOP) } else { sum };
        folded(self, sum)
    }

    /// Long division. Each digit is estimated from below, so the remainder stays between 0 and twice the divisor.
    fn exact_quotient(&mut self, numerator: Value, denominator: Value) -> Exact {
        let digits = (self.format(numerator).fraction + 3).div_ceil(DIGIT);
        let [x, y] = [numerator, denominator].map(|float| unpacked_to(self, float, UNIT));
        let divisor = leading_float(self, y.bits, UNIT - 23);
        let estimate = nest!(self, binary(Op::NativeDiv, like(divisor, 2f64.powi(55) * UNDERESTIMATE), divisor));
        // About 2^84 / divisor.
        let reciprocal = self.emit(Op::FloatToUnsigned, Type::B32, &[estimate]);
        let (mut quotient, mut rest) = (self.like(x.bits, 0), x.bits);
        for _ in 0..digits {
            let digit = estimated_product(self, rest, 22, reciprocal, 30 - DIGIT);
            quotient = nest!(self, add(shl(quotient, DIGIT), digit));
            rest = nest!(self, sub(shl(rest, DIGIT), mul(digit, y.bits)));
        }
        Exact {
            negative: self.xor(x.negative, y.negative),
            bits: corrected(self, quotient, rest, y.bits),
            exponent: nest!(self, sub(sub(x.exponent, y.exponent), digits * DIGIT + 1)),
            low: None,
        }
    }

    /// The root of the magnitude of a number that is not zero, by Newton's steps from below.
    fn exact_root(&mut self, square: Value) -> Exact {
        let x = unpacked_to(self, square, UNIT);
        let square = nest!(self, shl(x.bits, and(x.exponent, 1)));
        let leading = leading_float(self, square, UNIT - 22);
        let estimate = nest!(self, fmul(unary(Op::NativeRsq, leading), 2f64.powi(43) * UNDERESTIMATE));
        // About 2^58 / root.
        let reciprocal = self.emit(Op::FloatToUnsigned, Type::B32, &[estimate]);
        let mut root = estimated_product(self, square, 22, reciprocal, 0);
        // The root has `point` bits after its point, and the remainder is below 2^(32 + `dropped`).
        let remainder = |b: &mut Self, root: Value, point: u64| nest!(b, sub(shl(square, 2 * point), mul(root, root)));
        for (point, dropped, back) in [(4, 11, 7), (17, 18, 13)] {
            let rest = remainder(self, root, point);
            let step = estimated_product(self, rest, dropped, reciprocal, back);
            root = nest!(self, add(shl(root, 13), step));
        }
        let (rest, gap) = (remainder(self, root, 30), nest!(self, or(shl(root, 1), 1)));
        Exact { bits: corrected(self, root, rest, gap), exponent: nest!(self, sub(sar(x.exponent, 1), 31)), ..x }
    }

    fn round(&mut self, x: Exact, format: Format, rounding: Rounding) -> Value {
        let x = normalised(self, x, TOP);
        let field = self.offset(x.exponent, TOP as i64 + format.bias);
        let spare = (TOP - format.fraction) as i64;
        let count = nest!(self, limit(sub(b32(spare as u32 + 1), field), spare, 63));
        let dropped = nest!(self, not(shl(like(x.bits, u64::MAX), count)));
        let (push, largest) = match rounding {
            Rounding::Nearest => {
                (nest!(self, add(shr(dropped, 1), and(shr(x.bits, count), 1))), self.like(x.bits, format.infinity()))
            }
            Rounding::Directed(direction) => {
                let away = nest!(self, eq(direction, select(x.negative, b32(DOWN as u32), UP)));
                (self.select(away, dropped, 0), nest!(self, add(zext(away, Type::B64), format.infinity() - 1)))
            }
        };
        // The leading bit of a normal number adds the missing 1 to the exponent field.
        let base = nest!(self, shl(extend(limit(sub(field, 1), 0, 2 * format.bias), false), format.fraction));
        let size = nest!(self, min(add(base, shr(add(x.bits, push), count)), largest, false));
        let size = nest!(self, resized(select(ne(x.bits, 0), size, 0), format.ty));
        nest!(self, or(size, select(x.negative, like(size, format.sign()), 0)))
    }

    /// An integer zero-extended, or cut to its low bits.
    fn resized(&mut self, bits: Value, ty: Type) -> Value {
        match (self.ty(bits), ty) {
            (from, _) if from == ty => bits,
            (from, _) if from < ty => self.zext(bits, ty),
            (_, Type::B32) => self.part(bits, 0),
            _ => nest!(self, narrow(part(bits, 0))),
        }
    }
}

impl<E: Emit> Exactly for E {}

/// Shifts left until the highest bit is at `top`.
fn normalised(b: &mut impl Emit, x: Exact, top: u64) -> Exact {
    let count = nest!(b, sub(b32(top as u32), highest_bit(x.bits)));
    let shifted = b.shl(x.bits, count);
    Exact {
        bits: x.low.map_or(shifted, |low| nest!(b, or(shifted, shr(shr(low, 1), xor(count, 63))))),
        low: x.low.map(|low| b.shl(low, count)),
        exponent: b.sub(x.exponent, count),
        ..x
    }
}

fn unpacked_to(b: &mut impl Emit, float: Value, top: u64) -> Exact {
    let x = b.unpack(float);
    normalised(b, x, top)
}

fn with_sticky(b: &mut impl Emit, bits: Value, lost: Value) -> Value {
    nest!(b, or(bits, zext(ne(lost, 0), Type::B64)))
}

fn folded(b: &mut impl Emit, x: Exact) -> Exact {
    Exact { bits: x.low.map_or(x.bits, |low| with_sticky(b, x.bits, low)), low: None, ..x }
}

/// Its highest bit is one or two below [`TOP`].
fn product(b: &mut impl Emit, first: Value, second: Value) -> Exact {
    let extra = if b.ty(first) == Type::B64 { 32 } else { 0 };
    let (x, y) = (unpacked_to(b, first, 30 + extra), unpacked_to(b, second, 29 + extra));
    let exponent = nest!(b, offset(add(x.exponent, y.exponent), 2 * extra as i64));
    let negative = b.xor(x.negative, y.negative);
    if extra == 0 {
        return Exact { negative, bits: b.mul(x.bits, y.bits), exponent, low: None };
    }
    let [[x_low, x_high], [y_low, y_high]] =
        [x, y].map(|factor| [0, 1].map(|half| nest!(b, extend(part(factor.bits, half), false))));
    let (middle, lowest) = (nest!(b, add(mul(x_high, y_low), mul(x_low, y_high))), b.mul(x_low, y_low));
    let low = nest!(b, add(lowest, shl(middle, 32)));
    let bits = nest!(b, add(add(mul(x_high, y_high), shr(middle, 32)), zext(below(low, lowest), Type::B64)));
    Exact { negative, bits, exponent, low: Some(low) }
}

/// Both significands are below 2^[`TOP`]. If the exponents differ, the larger one's is at least a quarter of that.
fn sum(b: &mut impl Emit, x: Exact, y: Exact, rounding: Rounding) -> Exact {
    let swap = b.compare(Cond::LtS, x.exponent, y.exponent);
    let [large, small] = [(y, x), (x, y)].map(|(yes, no)| Exact {
        negative: b.select(swap, yes.negative, no.negative),
        bits: b.select(swap, yes.bits, no.bits),
        low: yes.low.zip(no.low).map(|(yes, no)| b.select(swap, yes, no)),
        exponent: b.select(swap, yes.exponent, no.exponent),
    });
    let (subtracts, distance) = (b.xor(x.negative, y.negative), b.sub(large.exponent, small.exponent));
    let aligned = shifted_right(b, small, distance);
    let addend = negated_if(b, subtracts, aligned);
    let mut total = Exact { bits: b.add(large.bits, addend.bits), ..large };
    if let Some((first, second)) = large.low.zip(addend.low) {
        let low = b.add(first, second);
        total = Exact { bits: nest!(b, add(total.bits, zext(below(low, first), Type::B64))), low: Some(low), ..total };
    }
    let flips = b.is_negative(total.bits);
    let total = negated_if(b, flips, total);
    let any = total.low.map_or(total.bits, |low| b.or(total.bits, low));
    let (cancels, sign) = (nest!(b, and(subtracts, eq(any, 0))), b.xor(large.negative, flips));
    let negative = match rounding {
        Rounding::Nearest => nest!(b, and(not(cancels), sign)),
        Rounding::Directed(direction) => nest!(b, select(cancels, eq(direction, DOWN), sign)),
    };
    Exact { negative, ..total }
}

/// The significand alone, with its lowest bit set if any was lost.
fn shifted_right(b: &mut impl Emit, x: Exact, distance: Value) -> Exact {
    let Some(low) = x.low else {
        let count = b.min(distance, 63, false);
        let kept = b.shr(x.bits, count);
        return Exact { bits: nest!(b, or(kept, zext(ne(shl(kept, count), x.bits), Type::B64))), ..x };
    };
    let (far, count) = (b.above(distance, 63), nest!(b, and(min(distance, 127, false), 63)));
    let (upper, lower) = (nest!(b, select(far, like(low, 0), x.bits)), b.select(far, x.bits, low));
    let [from_upper, from_lower] = [upper, lower].map(|word| nest!(b, shl(shl(word, 1), xor(count, 63))));
    let (kept, lost) = (nest!(b, or(shr(lower, count), from_upper)), nest!(b, or(select(far, low, 0), from_lower)));
    Exact { bits: b.shr(upper, count), low: Some(with_sticky(b, kept, lost)), ..x }
}

/// The significand alone, in two's complement.
fn negated_if(b: &mut impl Emit, condition: Value, x: Exact) -> Exact {
    let negated = match x.low {
        Some(low) => nest!(b, add(not(x.bits), zext(eq(low, 0), Type::B64))),
        None => b.negate(x.bits),
    };
    let low = x.low.map(|low| nest!(b, select(condition, negate(low), low)));
    Exact { bits: b.select(condition, negated, x.bits), low, ..x }
}

/// The bits from `lowest` up, of which there are at most 24, as an f32.
fn leading_float(b: &mut impl Emit, bits: Value, lowest: u64) -> Value {
    let leading = nest!(b, part(shr(bits, lowest), 0));
    b.emit(Op::UnsignedToFloat, Type::B32, &[leading])
}

/// At most `wide * factor / 2^(dropped + 32 + back)`, for a `wide` below 2^(32 + `dropped`).
fn estimated_product(b: &mut impl Emit, wide: Value, dropped: u64, factor: Value, back: u64) -> Value {
    nest!(b, extend(shr(binary(Op::MulHighU, part(shr(wide, dropped), 0), factor), back), false))
}

/// Adds the 1 that an estimate lacks if its remainder reaches `gap`, and appends a bit for whatever then remains.
fn corrected(b: &mut impl Emit, estimate: Value, rest: Value, gap: Value) -> Value {
    let is_short = b.compare(Cond::LeU, gap, rest);
    let doubled = nest!(b, shl(add(estimate, zext(is_short, Type::B64)), 1));
    let rest = nest!(b, sub(rest, select(is_short, gap, 0)));
    with_sticky(b, doubled, rest)
}
