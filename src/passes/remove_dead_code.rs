//! Removes the instructions that no effect and no branch depends on.

use crate::ir::{Function, Value};

pub fn remove_dead_code(function: &mut Function) {
    let mut live = vec![false; function.value_count()];
    let mut pending: Vec<Value> = function.placed().filter(|&value| function[value].op.has_effect()).collect();
    pending.extend(function.blocks.iter().filter_map(|block| block.exit.condition()));
    while let Some(value) = pending.pop() {
        live[value.index()] = true;
        for operand in function[value].operands() {
            if !std::mem::replace(&mut live[operand.index()], true) {
                pending.push(operand);
            }
        }
    }
    function.retain(|value, _| live[value.index()]);
}
