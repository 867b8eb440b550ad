//! Passes values that enter or leave 16 bits through an operation with a zero that only the launch knows.
//!
//! NVIDIA's compiler drops a rounding to f16 that is widened again, whatever the decorations say. It gives garbage for
//! what it recognises as a 16-bit byte swap. And it can put a packed pair of f16 results in the wrong word of a wide
//! store. The cure is one instruction, so all drivers get it.

use super::edit::rewrite;
use crate::ir::{Emit, Function, Op, Type, launch};

pub fn hide_narrowing(function: &mut Function) {
    rewrite(function, |b, value| {
        let inst = &b.function[value];
        let at = match inst.op {
            Op::FloatToFloat if inst.ty == Type::B16 => {
                let (rounded, zero) = (b.place(inst.clone()), b.word(launch::ZERO));
                let zero = b.emit(Op::Narrow, Type::B16, &[zero]);
                return Some(b.xor(rounded, zero));
            }
            Op::Zext if b.function[inst.args[0]].ty == Type::B16 && inst.ty == Type::B32 => {
                let (wide, zero) = (b.place(inst.clone()), b.word(launch::ZERO));
                return Some(b.add(wide, zero));
            }
            Op::Narrow => 0,
            Op::Store(access) if access.bytes == 2 => 1,
            _ => return None,
        };
        let word = inst.args[at];
        if matches!(b.function[word].op, Op::Or | Op::Xor | Op::Add | Op::And | Op::Select | Op::Phi) {
            let zero = b.word(launch::ZERO);
            // A second `xor` would cancel the first.
            b.function[value].args[at] = b.add(word, zero);
        }
        None
    });
}
