//! Turns scratch into SSA values when every access to it has a constant address, as spills do.

use rustc_hash::FxHashMap;

use super::align_accesses::align_scratch;
use super::edit::rewrite;
use super::{promote_variables, simplify};
use crate::ir::{Emit, Function, Op, Space, Type, Var};

/// Says whether it did.
pub fn promote_scratch(function: &mut Function) -> bool {
    if !is_promotable(function) {
        return false;
    }
    align_scratch(function);
    simplify(function);
    let mut slots: FxHashMap<u64, Var> = FxHashMap::default();
    rewrite(function, |b, value| {
        let inst = b.function[value].clone();
        inst.op.space().filter(|&space| space == Space::Scratch)?;
        let address = b.function.as_const(inst.args[0])?;
        let slot = *slots.entry(address).or_insert_with(|| b.function.add_var(Type::B32));
        let old = b.get(slot);
        if let [_, new] = *inst.args {
            let new = inst.guard.map_or(new, |guard| b.guarded(None, |b| b.select(guard, new, old)));
            b.set(slot, new);
        }
        Some(old)
    });
    promote_variables(function);
    true
}

fn is_promotable(function: &Function) -> bool {
    let mut found = false;
    for inst in function.placed().map(|value| &function[value]) {
        match (inst.op, inst.op.space()) {
            (Op::Load(_) | Op::Store(_), Some(Space::Scratch)) if function.as_const(inst.args[0]).is_some() => {
                found = true
            }
            (_, Some(Space::Scratch | Space::Flat)) => return false,
            _ => {}
        }
    }
    found
}
