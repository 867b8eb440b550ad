//! Puts work between a load from device memory and the first use of its result.
//!
//! Drivers keep much of the order that they are given, and a wave stops at the first instruction that needs a load.

use rustc_hash::FxHashSet;

use crate::ir::{Function, Op, Space, Value};

pub fn overlap_loads(function: &mut Function) {
    for block in function.block_ids() {
        let insts = std::mem::take(&mut function[block].insts);
        let runs = insts.split_inclusive(|&value| function[value].op.has_effect() || function[value].op == Op::Phi);
        let insts: Vec<_> = runs.flat_map(|run| loads_first(function, run)).collect();
        function[block].insts = selects_last(function, &insts);
    }
}

fn is_far_load(function: &Function, value: Value) -> bool {
    matches!(function[value].op, Op::Load(access) if access.space == Space::Global && !access.coherent)
}

/// Starts the loads of a run with no effects before its matrix products. AMD's compiler holds them back to save
/// registers, since its factors take twice as many.
fn loads_first(function: &Function, run: &[Value]) -> Vec<Value> {
    let is_product = |value: &Value| matches!(function[*value].op, Op::Product(..));
    let Some(first) = run.iter().position(is_product) else { return run.to_vec() };
    let (before, rest) = run.split_at(first);
    let mut early = FxHashSet::default();
    for &value in rest.iter().rev() {
        if is_far_load(function, value) || early.contains(&value) {
            early.insert(value);
            early.extend(function[value].operands());
        }
    }
    let is_ordered = |&value: &Value| matches!(function[value].op, Op::Load(access) if access.coherent);
    let (moved, others): (Vec<_>, Vec<_>) = rest.iter().partition(|&value| early.contains(value));
    if moved.iter().any(is_product) || rest.iter().any(is_ordered) {
        run.to_vec()
    } else {
        [before, &moved, &others].concat()
    }
}

/// Holds back the selects that stand in for a refused load until something needs them.
fn selects_last(function: &Function, insts: &[Value]) -> Vec<Value> {
    let (mut loads, mut held) = (FxHashSet::default(), FxHashSet::default());
    let mut done = Vec::with_capacity(insts.len());
    for &value in insts {
        let inst = &function[value];
        let waits = inst.args.iter().any(|arg| loads.contains(arg) || held.contains(arg));
        if waits && matches!(inst.op, Op::Part(_) | Op::Select) && inst.guard.is_none() {
            held.insert(value);
            continue;
        }
        release(function, value, &mut held, &mut done);
        if is_far_load(function, value) && inst.guard.is_some() {
            loads.insert(value);
        }
    }
    done.extend(insts.iter().filter(|value| held.contains(value)));
    done
}

fn release(function: &Function, value: Value, held: &mut FxHashSet<Value>, done: &mut Vec<Value>) {
    for operand in function[value].operands() {
        if held.remove(&operand) {
            release(function, operand, held, done);
        }
    }
    done.push(value);
}
