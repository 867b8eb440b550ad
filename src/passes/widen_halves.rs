//! Keeps each `b16` in the low half of a `b32`, with zeros above, for a driver with no 16-bit integers.
//!
//! Such a driver has no f16 either, so those operations are gone by now.

use super::edit::rewrite;
use crate::ir::{Builder, Cond, Emit, Features, Function, Op, Type, Value};

const HALF: u64 = 0xffff;

pub fn widen_halves(function: &mut Function, features: &Features) {
    if features.int16 {
        return;
    }
    let is_half: Vec<bool> = function.values().map(|value| function[value].ty == Type::B16).collect();
    // Operands are judged before any is replaced.
    let takes_half: Vec<bool> =
        function.values().map(|value| function[value].args.first().is_some_and(|arg| is_half[arg.index()])).collect();
    let wide: Vec<Value> = (function.values())
        .map(|value| match function[value].op {
            op if op.is_leaf() && is_half[value.index()] => function.leaf(op, Type::B32),
            _ => value,
        })
        .collect();
    function.map_operands(|value| wide[value.index()]);
    for value in function.placed().filter(|value| is_half[value.index()]).collect::<Vec<_>>() {
        function[value].ty = Type::B32;
    }
    rewrite(function, |b, value| {
        if !is_half[value.index()] && !takes_half[value.index()] {
            return None;
        }
        let mut inst = b.function[value].clone();
        let first = inst.args[0];
        let result = match inst.op {
            Op::Narrow => first,
            Op::FNeg => b.xor(first, 0x8000),
            Op::FAbs => b.and(first, 0x7fff),
            Op::Add | Op::Sub | Op::Mul | Op::Shl | Op::Not => b.place(inst),
            Op::Zext | Op::Sext if takes_half[value.index()] => {
                let is_signed = inst.op == Op::Sext;
                let word = if is_signed { signed(b, first) } else { b.and(first, HALF) };
                return Some(if inst.ty == Type::B64 { b.extend(word, is_signed) } else { word });
            }
            Op::Sar | Op::MinS | Op::MaxS | Op::Compare(Cond::LtS | Cond::LeS) => {
                let halves = if inst.op == Op::Sar { 1 } else { 2 };
                inst.args[..halves].iter_mut().for_each(|arg| *arg = signed(b, *arg));
                b.place(inst)
            }
            _ => return None,
        };
        Some(if is_half[value.index()] { b.and(result, HALF) } else { result })
    });
}

fn signed(b: &mut Builder, half: Value) -> Value {
    nest!(b, sar(shl(half, 16), 16))
}
