//! Comparisons, extremes and whole numbers, from the bits of a float of any width.

use crate::ir::{Builder, Cond, Emit, Exactly, FloatCond, Inst, Op, Type, Value};

pub fn expand(b: &mut Builder, inst: &Inst) -> Value {
    match (inst.op, inst.args.as_slice()) {
        (Op::FCompare(cond), &[x, y]) => compare(b, cond, x, y),
        (Op::NativeMin | Op::NativeMax, &[x, y]) => {
            let [x_rank, y_rank] = [x, y].map(|x| rank(b, x));
            let (low, high) = if inst.op == Op::NativeMin { (y_rank, x_rank) } else { (x_rank, y_rank) };
            let (x_nan, y_nan) = (is_nan(b, x), is_nan(b, y));
            nest!(b, select(or(x_nan, and(compare(Cond::LtS, low, high), not(y_nan))), y, x))
        }
        (op, args) => whole(b, op, args[0]),
    }
}

pub fn is_nan(b: &mut Builder, x: Value) -> Value {
    let infinity = b.format(x).infinity();
    nest!(b, above(magnitude(x), infinity))
}

/// A signed integer that orders as the float does. The two zeros are equal.
fn rank(b: &mut Builder, x: Value) -> Value {
    let size = b.magnitude(x);
    nest!(b, select(is_negative(x), negate(size), size))
}

fn compare(b: &mut Builder, cond: FloatCond, x: Value, y: Value) -> Value {
    let [x_nan, y_nan] = [x, y].map(|x| is_nan(b, x));
    let unordered = b.or(x_nan, y_nan);
    let cond = match cond {
        FloatCond::Unordered => return unordered,
        FloatCond::Eq => Cond::Eq,
        FloatCond::Ne => Cond::Ne,
        FloatCond::Lt => Cond::LtS,
        FloatCond::Le => Cond::LeS,
    };
    let [x, y] = [x, y].map(|x| rank(b, x));
    nest!(b, and(not(unordered), compare(cond, x, y)))
}

fn whole(b: &mut Builder, op: Op, x: Value) -> Value {
    let (format, size) = (b.format(x), b.magnitude(x));
    let field = nest!(b, resized(shr(size, format.fraction), Type::B32));
    let count =
        nest!(b, limit(sub(b32((format.bias as u64 + format.fraction) as u32), field), 0, format.fraction as i64));
    let kept = nest!(b, shl(like(x, u64::MAX), count));
    let fraction = b.not(kept);
    // What is added before the fraction is cleared, and whether a number below 1 becomes 1.
    let (push, rises) = match op {
        Op::Truncate => (b.like(x, 0), b.bool(false)),
        Op::RoundEven => {
            let odd = nest!(b, and(shr(x, count), and(fraction, 1)));
            (nest!(b, add(shr(fraction, 1), odd)), b.above(size, format.power_of_two(-1)))
        }
        _ => {
            let away = if op == Op::Floor { b.ne(x, size) } else { b.eq(x, size) };
            (b.select(away, fraction, 0), nest!(b, and(away, ne(size, 0))))
        }
    };
    let one = format.power_of_two(0);
    let small = nest!(b, or(xor(x, size), select(rises, like(x, one), 0)));
    nest!(b, select(below(size, one), small, and(add(x, push), kept)))
}
