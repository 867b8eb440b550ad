//! Arithmetic and conversions in integers, with the cases of infinity and NaN.

use super::bitwise::is_nan;
use crate::ir::{Builder, Emit, Exactly, Format, Inst, Op, Rounding, Type, Value};

pub fn expand(b: &mut Builder, inst: &Inst) -> Value {
    let format = Format::of(inst.ty);
    if let Op::SignedToFloat | Op::UnsignedToFloat = inst.op {
        return nest!(b, round(exact_integer(inst.args[0], inst.op == Op::SignedToFloat), format, Rounding::Nearest));
    }
    let args: Vec<Value> = inst.args.iter().map(|&arg| in_mode(b, arg)).collect();
    let result = match (inst.op, args.as_slice()) {
        (Op::FAdd, &[x, y]) => sum(b, x, y),
        (Op::FMul, &[x, y]) => product(b, x, y),
        (Op::Fma, &[x, y, z]) => fused(b, x, y, z),
        (Op::NativeDiv, &[x, y]) => quotient(b, x, y),
        (Op::NativeSqrt, &[x]) => root(b, x),
        (Op::NativeRsq, &[x]) => {
            let (one, root) = (b.like(x, 1.0), root(b, x));
            quotient(b, one, root)
        }
        (Op::FloatToFloat, &[x]) => converted(b, x, format),
        (_, args) => return truncated(b, args[0]),
    };
    in_mode(b, result)
}

/// Flushes a denormal f32, if the kernel asks for that.
pub fn in_mode(b: &mut Builder, x: Value) -> Value {
    if b.ty(x) == Type::B32 && b.function.flushes_f32 { b.without_denormal(x) } else { x }
}

/// `finite` if the `largest` magnitude among the operands is finite, and else `infinite` unless the result is NaN.
fn with_infinities(b: &mut Builder, finite: Value, largest: Value, invalid: Value, infinite: Value) -> Value {
    let format = b.format(finite);
    let is_nan = nest!(b, or(above(largest, format.infinity()), invalid));
    let special = nest!(b, select(is_nan, like(finite, format.quiet_nan()), infinite));
    nest!(b, select(below(largest, format.infinity()), finite, special))
}

/// The sign of a product or a quotient.
fn joint_sign(b: &mut Builder, x: Value, y: Value) -> Value {
    let sign = b.format(x).sign();
    nest!(b, and(xor(x, y), sign))
}

fn sum(b: &mut Builder, x: Value, y: Value) -> Value {
    let (format, [x_size, y_size]) = (b.format(x), [x, y].map(|x| b.magnitude(x)));
    let finite = nest!(b, round(exact_sum(x, y, Rounding::Nearest), format, Rounding::Nearest));
    let (largest, opposed) = (b.max(x_size, y_size, false), nest!(b, eq(xor(x, y), format.sign())));
    let infinite = nest!(b, select(below(x_size, y_size), y, x));
    with_infinities(b, finite, largest, opposed, infinite)
}

/// The larger magnitude of two factors, whether one is zero, and the infinity with their product's sign.
fn factors(b: &mut Builder, x: Value, y: Value) -> [Value; 3] {
    let (infinity, [x_size, y_size]) = (b.format(x).infinity(), [x, y].map(|x| b.magnitude(x)));
    let sign = joint_sign(b, x, y);
    [b.max(x_size, y_size, false), nest!(b, eq(min(x_size, y_size, false), 0)), b.or(sign, infinity)]
}

fn product(b: &mut Builder, x: Value, y: Value) -> Value {
    let finite = nest!(b, round(exact_product(x, y), format(x), Rounding::Nearest));
    let [largest, has_zero, infinite] = factors(b, x, y);
    with_infinities(b, finite, largest, has_zero, infinite)
}

fn fused(b: &mut Builder, x: Value, y: Value, z: Value) -> Value {
    let format = b.format(x);
    let finite = nest!(b, round(exact_fma([x, y, z], Rounding::Nearest), format, Rounding::Nearest));
    let [larger, has_zero, infinite] = factors(b, x, y);
    let is_infinite = b.eq(larger, format.infinity());
    let invalid = nest!(b, and(is_infinite, or(has_zero, eq(xor(infinite, z), format.sign()))));
    let (largest, infinite) = (nest!(b, max(larger, magnitude(z), false)), b.select(is_infinite, infinite, z));
    with_infinities(b, finite, largest, invalid, infinite)
}

fn quotient(b: &mut Builder, x: Value, y: Value) -> Value {
    let (format, [x_size, y_size]) = (b.format(x), [x, y].map(|x| b.magnitude(x)));
    let finite = nest!(b, round(exact_quotient(x, y), format, Rounding::Nearest));
    let (sign, infinity) = (joint_sign(b, x, y), format.infinity());
    let infinite = nest!(b, select(below(x_size, y_size), sign, or(sign, infinity)));
    // A divisor of zero counts as an infinite operand.
    let largest = nest!(b, max(x_size, select(ne(y_size, 0), y_size, infinity), false));
    let invalid = b.eq(x_size, y_size);
    with_infinities(b, finite, largest, invalid, infinite)
}

fn root(b: &mut Builder, x: Value) -> Value {
    let format = b.format(x);
    let finite = nest!(b, round(exact_root(x), format, Rounding::Nearest));
    let is_own = nest!(b, or(eq(magnitude(x), 0), eq(x, format.infinity())));
    nest!(b, select(is_own, x, select(below(x, format.infinity()), finite, format.quiet_nan())))
}

fn converted(b: &mut Builder, x: Value, to: Format) -> Value {
    let (from, nan) = (b.format(x), is_nan(b, x));
    let finite = nest!(b, round(unpack(x), to, Rounding::Nearest));
    let fraction = b.and(x, from.smallest_normal() - 1);
    let payload = match from.fraction < to.fraction {
        true => nest!(b, shl(resized(fraction, to.ty), to.fraction - from.fraction)),
        false => nest!(b, resized(shr(fraction, from.fraction - to.fraction), to.ty)),
    };
    let special = nest!(b, or(and(finite, to.sign()), select(nan, or(payload, to.quiet_nan()), to.infinity())));
    nest!(b, select(below(magnitude(x), from.infinity()), finite, special))
}

/// An f64 as a `b32`, whether signed or not.
fn truncated(b: &mut Builder, x: Value) -> Value {
    let x = b.unpack(x);
    let size = nest!(b, part(shr(x.bits, limit(negate(x.exponent), 0, 63)), 0));
    nest!(b, select(x.negative, negate(size), size))
}
