//! Operations on constants. Float arithmetic is left to the device, whose denormal mode decides it.

use crate::ir::{Cond, Function, Inst, Op, Type, Value};

#[inline]
pub fn evaluate(function: &mut Function, inst: &Inst) -> Option<Value> {
    let first = *inst.args.first().filter(|_| inst.op.is_pure() && inst.ty <= Type::B64 && inst.args.len() <= 2)?;
    let a = function.as_const(first)?;
    let b = inst.args.get(1).map_or(Some(0), |&second| function.as_const(second))?;
    let from = function[first].ty;
    let (signed_a, signed_b) = (from.sign_extend(a), from.sign_extend(b));
    let sign = 1 << (from.bits() - 1);
    let bits = match inst.op {
        Op::And => a & b,
        Op::Or => a | b,
        Op::Xor => a ^ b,
        Op::Not => !a,
        Op::Add => a.wrapping_add(b),
        Op::Sub => a.wrapping_sub(b),
        Op::Mul => a.wrapping_mul(b),
        Op::MulHighU => (a * b) >> 32,
        Op::MulHighS => ((signed_a * signed_b) >> 32) as u64,
        Op::DivU => a.checked_div(b)?,
        Op::Shl => a.wrapping_shl(b as u32),
        Op::Shr => a.wrapping_shr(b as u32),
        Op::Sar => signed_a.wrapping_shr(b as u32) as u64,
        Op::MinU => a.min(b),
        Op::MaxU => a.max(b),
        Op::MinS => signed_a.min(signed_b) as u64,
        Op::MaxS => signed_a.max(signed_b) as u64,
        Op::Popcount => a.count_ones().into(),
        Op::LowestBit | Op::HighestBit if a == 0 => u64::MAX,
        Op::LowestBit => a.trailing_zeros().into(),
        Op::HighestBit => a.ilog2().into(),
        Op::Reverse => (a as u32).reverse_bits().into(),
        Op::Carry => (a + b) >> 32,
        Op::Compare(cond) => compare(cond, from, a, b).into(),
        Op::Zext | Op::Narrow | Op::Any | Op::Shuffle | Op::First => a,
        Op::Sext => signed_a as u64,
        Op::Concat => a | b << 32,
        Op::Part(index) => a >> (32 * index),
        Op::FNeg => a ^ sign,
        Op::FAbs => a & !sign,
        Op::Table(table) => (*function.tables[table as usize].get(a as usize)?).into(),
        Op::Ballot(_) => a.wrapping_neg(),
        Op::LaneBit if (a == 0 || a == from.ones()) && (inst.args.len() == 1 || a == b) => a,
        Op::CountBelow(_) if a == 0 => 0,
        _ => return None,
    };
    Some(function.constant(inst.ty, bits))
}

pub fn compare(cond: Cond, ty: Type, a: u64, b: u64) -> bool {
    match cond {
        Cond::Eq => a == b,
        Cond::Ne => a != b,
        Cond::LtU => a < b,
        Cond::LeU => a <= b,
        Cond::LtS => ty.sign_extend(a) < ty.sign_extend(b),
        Cond::LeS => ty.sign_extend(a) <= ty.sign_extend(b),
    }
}
