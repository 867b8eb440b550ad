//! Keeps the correctly rounded `sqrtf` right where a fused multiply-add flushes denormals.
//!
//! Compilers try the two neighbours of an estimate `s` by the sign of `fma(-neighbour, s, x)`. For a small but normal `x`
//! that residual is denormal. Scaling it by a power of two keeps its sign, and keeps it normal.

use super::edit::rewrite;
use crate::ir::{Emit, FloatCond, Function, Op, Type, Value};

const SMALL_ROOT: f32 = 1.0 / (1u32 << 30) as f32;
const SCALE: f32 = (1u128 << 64) as f32;

pub fn rescale_residuals(function: &mut Function) {
    if !function.has(|inst| matches!(inst.op, Op::FCompare(_))) {
        return;
    }
    rewrite(function, |b, value| {
        let Op::FCompare(cond) = b.function[value].op else { return None };
        let mut sides = b.function.matches::<2>(value, Op::FCompare(cond))?;
        let at = (0..2).find(|&at| b.function.as_const(sides[1 - at]) == Some(0))?;
        let [neighbour, root, square] = residual(b.function, sides[at])?;
        let [small, scale, one] = [SMALL_ROOT, SCALE, 1.0].map(|number| b.b32(number.to_bits()));
        let size = b.op(Op::FAbs, &[root]);
        let is_small = b.fcompare(FloatCond::Lt, size, small);
        let factor = b.select(is_small, scale, one);
        let (root, square) = (b.fmul(root, factor), b.fmul(square, factor));
        sides[at] = b.fma(neighbour, root, square);
        Some(b.fcompare(cond, sides[0], sides[1]))
    });
}

fn residual(function: &Function, value: Value) -> Option<[Value; 3]> {
    let arguments @ [negated, root, _] =
        function.matches(value, Op::Fma).filter(|_| function[value].ty == Type::B32)?;
    let [neighbour] = function.matches(negated, Op::FNeg)?;
    let (base, step) = function.split_offset(neighbour);
    (base == root && (step == 1 || step == Type::B32.ones())).then_some(arguments)
}
