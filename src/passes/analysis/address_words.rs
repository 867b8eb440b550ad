//! Finds the words of the launch block whose low bits decide whether an access is aligned.

use crate::ir::{Function, Op, Value};

pub fn address_words(function: &Function) -> Vec<u32> {
    // Each value comes with the number of its low bits that matter.
    let address = |value: Value| match function[value].op {
        Op::Load(access) | Op::Store(access) => Some((function[value].args[0], access.bytes.trailing_zeros())),
        _ => None,
    };
    let mut pending: Vec<(Value, u32)> = function.placed().filter_map(address).collect();
    let mut seen = vec![0; function.value_count()];
    let mut words = Vec::new();
    while let Some((value, bits)) = pending.pop() {
        if bits <= seen[value.index()] {
            continue;
        }
        seen[value.index()] = bits;
        let args = function[value].args.as_slice();
        let (inner, zeros) = match (function[value].op, args.last().and_then(|&last| function.as_const(last))) {
            (Op::Word(index), _) => {
                words.push(index);
                continue;
            }
            (Op::Concat | Op::Part(0) | Op::Zext | Op::Sext, _) => (&args[..1], 0),
            (Op::Select, _) => (&args[1..], 0),
            (Op::Mul, Some(factor)) => (&args[..1], factor.trailing_zeros()),
            (Op::Shl, Some(count)) => (&args[..1], count as u32),
            (Op::Add | Op::Sub | Op::Mul | Op::And | Op::Or | Op::Phi, _) => (args, 0),
            _ => continue,
        };
        pending.extend(inner.iter().map(|&arg| (arg, bits.saturating_sub(zeros))));
    }
    words.sort_unstable();
    words.dedup();
    words
}
