//! Replaces the float operations that a driver lacks, splits, gets wrong, or does with denormals flushed.
//!
//! Each is done in the next wider format where the driver has that, and otherwise in integers. Results are correctly
//! rounded, and denormals are kept unless the kernel asks for them to be flushed.

mod bitwise;
mod integers;
mod share;
#[cfg(test)]
mod tests;
mod wider;

use super::edit::rewrite;
use crate::ir::{Features, Function, Inst, Op, Type};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Way {
    /// On the bits, with no rounding.
    Bitwise,
    Wider,
    Integers,
}

pub fn soften_floats(function: &mut Function, features: &Features) {
    let way = |function: &Function, inst: &Inst| way(function, inst, features);
    if function.placed().all(|value| way(function, &function[value]).is_none()) {
        return;
    }
    share::share_routines(function, |function, inst| way(function, inst) == Some(Way::Integers));
    rewrite(function, |b, value| {
        let inst = b.function[value].clone();
        Some(match way(b.function, &inst)? {
            Way::Bitwise => bitwise::expand(b, &inst),
            Way::Wider => wider::expand(b, &inst, features),
            Way::Integers => integers::expand(b, &inst),
        })
    });
}

fn way(function: &Function, inst: &Inst, features: &Features) -> Option<Way> {
    use Op::*;
    let (from, to) = (function[*inst.args.first()?].ty, inst.ty);
    let soft = |ty| features.is_soft(ty, function.flushes_f32);
    let rounded = |ty| match ty {
        Type::B16 => Way::Wider,
        Type::B32 if features.float64 => Way::Wider,
        _ => Way::Integers,
    };
    match inst.op {
        Fma if soft(to) || !features.fuses(to, function.flushes_f32) => Some(rounded(to)),
        FAdd | FMul | NativeDiv if soft(to) => Some(rounded(to)),
        // The lifter gives the roots of f32 no denormals, as AMD's hardware flushes them.
        NativeSqrt | NativeRsq | SignedToFloat | UnsignedToFloat if soft(to) && to != Type::B32 => Some(rounded(to)),
        FloatToSigned | FloatToUnsigned if soft(from) && from != Type::B32 => Some(rounded(from)),
        FloatToFloat if soft(from) || soft(to) => match (from.min(to), from.max(to)) {
            (Type::B16, Type::B64) => Some(Way::Integers),
            (narrow, _) => Some(rounded(narrow)),
        },
        FCompare(_) | NativeMin | NativeMax | Floor | Ceil | Truncate | RoundEven if soft(from) => Some(Way::Bitwise),
        Floor | Ceil | Truncate | RoundEven if !features.whole_numbers => Some(Way::Bitwise),
        _ => None,
    }
}
