//! Rerouting control flow through a branch on a program counter.

use rustc_hash::FxHashMap;

use crate::ir::{Block, Builder, Cond, Emit, Exit, Function, Op, Value, Var};

/// Turns phis, and values that cross blocks, into variables. Edges can then be changed freely.
pub fn demote_values(function: &mut Function) {
    for block in function.block_ids() {
        for phi in function.phis(block).collect::<Vec<_>>() {
            let var = function.add_var(function[phi].ty);
            function[phi].op = Op::Get(var);
            for (arg, pred) in std::mem::take(&mut function[phi].args).into_iter().zip(function[block].preds.clone()) {
                Builder::new(function, pred).set(var, arg);
            }
        }
    }

    let homes = function.homes();
    let mut vars: FxHashMap<Value, Var> = FxHashMap::default();
    for block in function.block_ids() {
        let mut loaded: FxHashMap<Value, Value> = FxHashMap::default();
        let mut local = |function: &mut Function, value: Value| {
            if function[value].op.is_leaf() || homes[value.index()] == block {
                return value;
            }
            let var = *vars.entry(value).or_insert_with(|| function.add_var(function[value].ty));
            *loaded.entry(value).or_insert_with(|| Builder::new(function, block).get(var))
        };
        for value in std::mem::take(&mut function[block].insts) {
            let mut inst = function[value].clone();
            inst.map_operands(|operand| local(function, operand));
            function[value] = inst;
            function[block].insts.push(value);
        }
        if let Exit::Branch(condition, yes, no) = function[block].exit {
            function[block].exit = Exit::Branch(local(function, condition), yes, no);
        }
    }
    for block in function.block_ids() {
        for value in function[block].insts.clone() {
            if let Some(&var) = vars.get(&value) {
                Builder::new(function, block).set(var, value);
            }
        }
    }
}

/// Makes a block that goes to `targets[counter]`, by a binary search.
pub fn dispatch(function: &mut Function, counter: Var, targets: &[Block]) -> Block {
    let head = function.add_block();
    let root = search(function, counter, targets, 0);
    function.set_exit(head, Exit::Jump(root));
    head
}

fn search(function: &mut Function, counter: Var, targets: &[Block], first: usize) -> Block {
    if let [only] = targets {
        return *only;
    }
    let (low, high) = targets.split_at(targets.len() / 2);
    let middle = first + low.len();
    let (below, above) = (search(function, counter, low, first), search(function, counter, high, middle));
    let block = function.add_block();
    let mut builder = Builder::new(function, block);
    let index = builder.get(counter);
    let is_below = builder.compare(Cond::LtU, index, middle as u64);
    function.set_exit(block, Exit::Branch(is_below, below, above));
    block
}
