//! Finds the bits of each value that can change what a kernel does.

use crate::ir::{Function, Op, Value};

/// A mask for each value. It may have bits past the value's width.
pub fn used_bits(function: &Function) -> Vec<u128> {
    let mut used = vec![0; function.value_count()];
    let effects = function.placed().filter(|&value| function[value].op.has_effect());
    let roots = effects.chain(function.blocks.iter().filter_map(|block| block.exit.condition()));
    let mut pending: Vec<(Value, u128)> = roots.map(|value| (value, u128::MAX)).collect();
    while let Some((value, bits)) = pending.pop() {
        if bits & !used[value.index()] != 0 {
            used[value.index()] |= bits;
            let (inst, wanted) = (&function[value], used[value.index()]);
            pending.extend(inst.guard.map(|guard| (guard, u128::MAX)));
            pending.extend(inst.args.iter().enumerate().map(|(at, &arg)| (arg, needed(function, value, wanted, at))));
        }
    }
    used
}

/// The bits of one argument that the `wanted` bits of a result depend on.
fn needed(function: &Function, value: Value, wanted: u128, at: usize) -> u128 {
    let inst = &function[value];
    let (width, constant) = (inst.ty.bits(), inst.args.last().and_then(|&last| function.as_const(last)));
    let wanted = wanted & u128::MAX.checked_shr(128 - width).unwrap_or(0);
    match (inst.op, constant) {
        (Op::Store(access), _) if at == 1 => u128::MAX >> (128 - 8 * u32::from(access.bytes)),
        (Op::And, Some(mask)) => wanted & u128::from(mask),
        (Op::Phi | Op::And | Op::Or | Op::Xor | Op::Not | Op::Narrow | Op::Zext, _) => wanted,
        (Op::Select, _) if at > 0 => wanted,
        (Op::Shuffle | Op::First, _) if at == 0 => wanted,
        (Op::Add | Op::Sub | Op::Mul, _) => u128::MAX.checked_shr(wanted.leading_zeros()).unwrap_or(0),
        (Op::Shl, Some(count @ ..64)) => wanted >> count,
        (Op::Shr, Some(count @ ..64)) => wanted << count,
        (Op::Sar, Some(count @ ..64)) => wanted << count | u128::from(wanted << count >> width != 0) << (width - 1),
        (Op::Part(index), _) => wanted << (32 * index),
        (Op::Concat, _) => wanted >> (32 * at) & u128::from(u32::MAX),
        _ => u128::MAX,
    }
}
