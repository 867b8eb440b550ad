//! Folds what known bits and uniformity decide: masks that clear nothing, settled comparisons, and votes and shuffles
//! of values that all lanes share.

use super::analysis::{AlignedWords, Bits, KnownBits};
use super::edit::rewrite;
use crate::ir::{Builder, Cond, Emit, Function, Inst, Op, Type, Uniformity, Value};

pub fn fold_known(function: &mut Function, aligned: &AlignedWords) {
    let bits = KnownBits::new(function, aligned);
    let uniformity = Uniformity::new(function);
    rewrite(function, |builder, value| {
        by_bits(builder, &bits, value).or_else(|| by_uniformity(builder, &uniformity, value))
    });
}

fn by_bits(builder: &mut Builder, known: &KnownBits, value: Value) -> Option<Value> {
    let Inst { op, ty, ref args, .. } = builder.function[value];
    if !op.is_pure() || ty > Type::B64 {
        return None;
    }
    if let Some(constant) = known.of(value).constant() {
        return Some(builder.constant(ty, constant));
    }
    let (first, last) = (*args.first()?, *args.last()?);
    let (a, b) = (known.of(first), known.of(last));
    let from = builder.ty(first);
    let positive = |bits: Bits| bits.max() <= from.ones() >> 1;
    // Two 16-bit values share a register, and most uses want only one of them.
    let wanted = match (op, b.constant()) {
        (Op::Narrow, _) => Some(0xffff),
        (Op::And, Some(mask)) => Some(mask),
        (Op::Shr | Op::Sar, Some(count)) => Some(u64::MAX.wrapping_shl(count as u32)),
        (Op::Shl, Some(count)) => Some(from.ones().wrapping_shr(count as u32)),
        _ => None,
    };
    if let (Some(wanted), Some([x, y])) = (wanted, builder.function.matches(first, Op::Or))
        && let Some((kept, _)) = [(x, y), (y, x)].into_iter().find(|&(_, other)| known.of(other).max() & wanted == 0)
    {
        let mut args = builder.function[value].args.clone();
        args[0] = kept;
        return Some(builder.emit(op, ty, &args));
    }
    match op {
        Op::Shr => {
            let bits = builder.function.as_const(last)?;
            let [inner, count] = builder.function.matches(first, Op::Shl)?;
            (count == last && known.of(inner).max() <= from.ones().wrapping_shr(bits as u32)).then_some(inner)
        }
        Op::And if a.max() & !b.ones == 0 => Some(first),
        Op::MinU if a.max() <= b.ones => Some(first),
        Op::Sar if positive(a) => Some(builder.shr(first, last)),
        Op::Sext if positive(a) => Some(builder.zext(first, ty)),
        Op::Carry if a.max().saturating_add(b.max()) <= from.ones() => Some(builder.bool(false)),
        Op::Compare(Cond::LtS | Cond::LeS) if !positive(a) || !positive(b) => None,
        Op::Compare(Cond::LeU) if from == Type::B64 && compare(Cond::LeU, a, b).is_none() => {
            narrow_limit(builder, known, first, b.constant()?)
        }
        Op::Compare(cond) => Some(builder.bool(compare(cond, a, b)?)),
        _ => None,
    }
}

/// A buffer's range check, `offset + bytes <= limit` in 64 bits, as a test of the offset alone. The limit is rounded down
/// to the offset's alignment, so that the checks of neighbouring words become one.
fn narrow_limit(builder: &mut Builder, known: &KnownBits, end: Value, limit: u64) -> Option<Value> {
    let function = &*builder.function;
    let peel = |(sum, limit): (Value, u64)| {
        let (base, added) = function.split_offset(sum);
        let fits = known.of(base).max().checked_add(added).is_some_and(|most| most <= function[sum].ty.ones());
        limit.checked_sub(added).filter(|_| fits).map_or((sum, limit), |limit| (base, limit))
    };
    let (wide, limit) = peel((end, limit));
    let [offset] = function.matches(wide, Op::Zext).filter(|&[offset]| function[offset].ty == Type::B32)?;
    let (offset, limit) = peel((offset, limit.min(Type::B32.ones())));
    let limit = limit & u64::MAX << known.of(offset).trailing_zeros().min(32);
    Some(builder.compare(Cond::LeU, offset, limit))
}

fn compare(cond: Cond, a: Bits, b: Bits) -> Option<bool> {
    let less = |a: Bits, b: Bits| if a.max() < b.ones { Some(true) } else { (a.ones >= b.max()).then_some(false) };
    match cond {
        Cond::Eq | Cond::Ne => (a.ones & b.zeros != 0 || a.zeros & b.ones != 0).then_some(cond == Cond::Ne),
        Cond::LtU | Cond::LtS => less(a, b),
        Cond::LeU | Cond::LeS => less(b, a).map(|greater| !greater),
    }
}

fn by_uniformity(builder: &mut Builder, uniformity: &Uniformity, value: Value) -> Option<Value> {
    let function = &*builder.function;
    let inst = &function[value];
    let first = *inst.args.first()?;
    match inst.op {
        Op::Any | Op::Shuffle | Op::First if uniformity.is_uniform(first) => Some(first),
        Op::Any => {
            let [a, b] = function.matches(first, Op::And)?;
            let (shared, varying) = [(a, b), (b, a)].into_iter().find(|&(shared, _)| uniformity.is_uniform(shared))?;
            let any = builder.any(varying);
            Some(builder.and(any, shared))
        }
        _ => None,
    }
}
