//! Identities of integer arithmetic, logic, comparisons and selects.

use super::Folder;
use super::constants::compare;
use crate::ir::{Cond, Emit, Function, Inst, Op, Type, Value};

#[inline]
pub fn simplify(folder: &mut Folder, inst: &Inst) -> Option<Value> {
    match (inst.op, inst.args.as_slice()) {
        (Op::Select, &[condition, yes, no]) => select(folder, condition, yes, no),
        (Op::Not | Op::FNeg, &[a]) => folder.function.matches(a, inst.op).map(|[inner]| inner),
        (Op::FMul | Op::Fma, _) => product(folder, inst),
        (op, &[a, b]) if a == b => with_itself(folder, op, a),
        (op, &[a, b]) => {
            let constant = folder.function.as_const(b)?;
            with_constant(folder, op, a, constant)
        }
        _ => None,
    }
}

fn with_itself(folder: &mut Folder, op: Op, a: Value) -> Option<Value> {
    let ty = folder.ty(a);
    match op {
        Op::And | Op::Or | Op::MinU | Op::MinS | Op::MaxU | Op::MaxS => Some(a),
        Op::Xor | Op::Sub => Some(folder.constant(ty, 0)),
        Op::Compare(cond) => Some(folder.bool(compare(cond, ty, 0, 0))),
        _ => None,
    }
}

fn with_constant(folder: &mut Folder, op: Op, a: Value, constant: u64) -> Option<Value> {
    let ty = folder.ty(a);
    let all = constant == ty.ones();
    Some(match op {
        Op::Add | Op::Or | Op::Xor | Op::Shl | Op::Shr | Op::Sar if constant == 0 => a,
        Op::And | Op::Mul | Op::MulHighU | Op::MulHighS if constant == 0 => folder.constant(ty, 0),
        Op::Carry | Op::Compare(Cond::LtU) if constant == 0 => folder.bool(false),
        Op::And if all => a,
        Op::Or if all => folder.constant(ty, constant),
        Op::Xor if all => folder.not(a),
        Op::Sub => folder.add(a, constant.wrapping_neg()),
        Op::Mul if constant.is_power_of_two() => folder.shl(a, u64::from(constant.ilog2())),
        Op::DivU if constant.is_power_of_two() => folder.shr(a, u64::from(constant.ilog2())),
        Op::Add | Op::And | Op::Or | Op::Xor => {
            let [inner, other] = folder.function.matches(a, op)?;
            folder.function.as_const(other)?;
            let joined = folder.binary(op, other, constant);
            folder.binary(op, inner, joined)
        }
        Op::Compare(cond) => {
            let (condition, yes, no) = choice_of_constants(folder.function, a)?;
            match (compare(cond, ty, yes, constant), compare(cond, ty, no, constant)) {
                (true, false) => condition,
                (false, true) => folder.not(condition),
                (always, _) => folder.bool(always),
            }
        }
        Op::MinS | Op::MaxS => {
            let [condition, yes, no] = folder.function.matches(a, Op::Select)?;
            choice_of_constants(folder.function, a)?;
            let [yes, no] = [yes, no].map(|arm| folder.binary(op, arm, constant));
            folder.select(condition, yes, no)
        }
        _ => return None,
    })
}

/// Moves a negation from a factor to a constant one, where it costs nothing.
fn product(folder: &mut Folder, inst: &Inst) -> Option<Value> {
    let at = (0..2).find(|&at| folder.function.as_const(inst.args[at]).is_some())?;
    let mut args = inst.args.clone();
    [args[1 - at]] = folder.function.matches(args[1 - at], Op::FNeg)?;
    args[at] = folder.op(Op::FNeg, &[args[at]]);
    Some(folder.op(inst.op, &args))
}

/// Compilers keep a condition in a register as one of two constants.
fn choice_of_constants(function: &Function, value: Value) -> Option<(Value, u64, u64)> {
    if let Some([condition]) = function.matches(value, Op::Zext) {
        return (function[condition].ty == Type::Bool).then_some((condition, 1, 0));
    }
    let [condition, yes, no] = function.matches(value, Op::Select)?;
    Some((condition, function.as_const(yes)?, function.as_const(no)?))
}

fn select(folder: &mut Folder, condition: Value, yes: Value, no: Value) -> Option<Value> {
    let function = &*folder.function;
    if let Some(truth) = function.as_const(condition) {
        return Some(if truth != 0 { yes } else { no });
    }
    if yes == no || function[no].op == Op::Undef {
        return Some(yes);
    }
    if function[yes].op == Op::Undef {
        return Some(no);
    }
    if let Some([inverse]) = function.matches(condition, Op::Not) {
        return Some(folder.select(inverse, no, yes));
    }
    let same_choice = |arm: Value| function.matches::<3>(arm, Op::Select).filter(|inner| inner[0] == condition);
    if let Some([_, inner, _]) = same_choice(yes) {
        return Some(folder.select(condition, inner, no));
    }
    if let Some([_, _, inner]) = same_choice(no) {
        return Some(folder.select(condition, yes, inner));
    }
    (function[yes].ty == Type::Bool).then(|| {
        let inverse = folder.not(condition);
        let (taken, other) = (folder.and(condition, yes), folder.and(inverse, no));
        folder.or(taken, other)
    })
}
