//! Passes values that become 16 bits wide through an operation with a zero that only the launch knows.
//!
//! NVIDIA's compiler drops a rounding to f16 that is widened again, whatever the decorations say, and gives garbage for
//! what it recognises as a 16-bit byte swap. Neither fault is safe to rule out elsewhere, and the cure is one instruction.

use super::edit::rewrite;
use crate::ir::{Emit, Function, Op, Type, launch};

pub fn hide_narrowing(function: &mut Function) {
    rewrite(function, |b, value| {
        let mut inst = b.function[value].clone();
        let at = match inst.op {
            Op::FloatToFloat if inst.ty == Type::B16 => {
                let (rounded, zero) = (b.place(inst), b.word(launch::ZERO));
                let zero = b.emit(Op::Narrow, Type::B16, &[zero]);
                return Some(b.xor(rounded, zero));
            }
            Op::Narrow => 0,
            Op::Store(access) if access.bytes == 2 => 1,
            _ => return None,
        };
        if matches!(b.function[inst.args[at]].op, Op::Or | Op::Xor | Op::Add | Op::And | Op::Select | Op::Phi) {
            let zero = b.word(launch::ZERO);
            // A second `xor` would cancel the first.
            inst.args[at] = b.add(inst.args[at], zero);
            b.function[value] = inst;
        }
        None
    });
}
