//! Puts work between a load from device memory and the first use of its result.
//!
//! Drivers keep much of the order that they are given, and a wave stops at the first instruction that needs a load.

use rustc_hash::FxHashSet;

use crate::ir::{Function, Op, Space, Value};

pub fn overlap_loads(function: &mut Function) {
    let mut marks = vec![Mark::None; function.value_count()];
    for block in function.block_ids() {
        if !function[block].insts.iter().any(|&value| is_far_load(function, value)) {
            continue;
        }
        let insts = std::mem::take(&mut function[block].insts);
        let runs = insts.split_inclusive(|&value| function[value].op.has_effect() || function[value].op == Op::Phi);
        let insts: Vec<_> = runs.flat_map(|run| loads_first(function, run)).collect();
        function[block].insts = selects_last(function, &insts, &mut marks);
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
fn selects_last(function: &Function, insts: &[Value], marks: &mut [Mark]) -> Vec<Value> {
    let mut done = Vec::with_capacity(insts.len());
    for &value in insts {
        let inst = &function[value];
        let waits = inst.has_operand(|operand| marks[operand.index()] != Mark::None);
        if waits && matches!(inst.op, Op::Part(_) | Op::Select) && inst.guard.is_none() {
            marks[value.index()] = Mark::Held;
            continue;
        }
        if waits {
            release(function, value, marks, &mut done)
        } else {
            done.push(value)
        }
        if is_far_load(function, value) && inst.guard.is_some() {
            marks[value.index()] = Mark::Load;
        }
    }
    done.extend(insts.iter().filter(|value| std::mem::take(&mut marks[value.index()]) == Mark::Held));
    done
}

/// What a value of the present block is to [`selects_last`].
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Mark {
    #[default]
    None,
    Load,
    Held,
}

fn release(function: &Function, value: Value, marks: &mut [Mark], done: &mut Vec<Value>) {
    for operand in function[value].operands() {
        if marks[operand.index()] == Mark::Held {
            marks[operand.index()] = Mark::None;
            release(function, operand, marks, done);
        }
    }
    done.push(value);
}
