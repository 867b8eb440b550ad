//! Which slots a shuffle can read from, where that follows from the lane numbers alone.

use crate::ir::{Function, Input, Op, Value};

/// Bounds the time spent on one lane's number.
const MOST_STEPS: u32 = 64;

/// A bit for each slot that holds a lane which some invocation names in its own `slot`.
pub fn sources(function: &Function, lane: Value, slot: usize, subgroup_size: u32) -> u64 {
    let own = (0..subgroup_size).map(|invocation| slot as u32 * subgroup_size + invocation);
    let named = own.map(|own| evaluate(function, lane, own, &mut { MOST_STEPS }).filter(|&it| it < function.wave_size));
    named.into_iter().try_fold(0, |slots, lane| Some(slots | 1 << (lane? / subgroup_size))).unwrap_or(u64::MAX)
}

fn evaluate(function: &Function, value: Value, lane: u32, steps: &mut u32) -> Option<u32> {
    *steps = steps.checked_sub(1)?;
    let combine: fn(u32, u32) -> u32 = match function[value].op {
        Op::Const(bits) => return Some(bits as u32),
        Op::Input(Input::LaneId) => return Some(lane),
        Op::And => |a, b| a & b,
        Op::Or => |a, b| a | b,
        Op::Xor => |a, b| a ^ b,
        Op::Add => u32::wrapping_add,
        Op::Mul => u32::wrapping_mul,
        Op::Shl => u32::wrapping_shl,
        Op::Shr => u32::wrapping_shr,
        _ => return None,
    };
    let [a, b] = [0, 1].map(|at| evaluate(function, function[value].args[at], lane, steps));
    Some(combine(a?, b?))
}
