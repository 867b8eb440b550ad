//! Makes instructions with the same guard neighbours, since the writer gives each such run one `if`.
//!
//! Arithmetic between two of them moves before the run, or joins it when it uses the run's results: those are
//! unspecified outside the guard, so what is computed from them is too.

use rustc_hash::FxHashSet;

use crate::ir::{Function, Op, Type, Value};

pub fn group_guards(function: &mut Function) {
    for block in function.block_ids() {
        let insts = std::mem::take(&mut function[block].insts);
        let mut done = Vec::with_capacity(insts.len());
        let mut next = 0;
        while let Some(&first) = insts.get(next) {
            let Some(guard) = function[first].guard else {
                done.push(first);
                next += 1;
                continue;
            };
            let (length, members) = run(function, &insts[next..], guard);
            let (inside, before): (Vec<Value>, Vec<Value>) =
                insts[next..next + length].iter().partition(|value| members.contains(value));
            inside.iter().for_each(|&value| function[value].guard = Some(guard));
            done.extend(before.into_iter().chain(inside));
            next += length;
        }
        function[block].insts = done;
    }
}

/// How many of `insts` reach to the last one that can join the first, and which belong under the guard.
fn run(function: &Function, insts: &[Value], guard: Value) -> (usize, FxHashSet<Value>) {
    let mut members = FxHashSet::default();
    let mut length = 0;
    for (at, &value) in insts.iter().enumerate() {
        let inst = &function[value];
        let member = |at: usize| members.contains(&inst.args[at]);
        if inst.guard == Some(guard) {
            members.insert(value);
            length = at + 1;
        } else if inst.guard.is_some() || !inst.op.is_pure() {
            break;
        } else if (0..inst.args.len()).any(member) {
            let joins = match inst.op {
                Op::Select => member(0) || member(1) && member(2),
                Op::And | Op::Or if inst.ty == Type::Bool => member(0) && member(1),
                op => op.takes_guard(),
            };
            if !joins {
                break;
            }
            members.insert(value);
        }
    }
    (length, members)
}
