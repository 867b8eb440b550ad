//! Skips a block that only merges paths and goes on to another merge.
//!
//! An unrolled loop with a divergent exit is a nest of `if`s, each of which restores EXEC at its end. Once those masks
//! are gone the ends can be one place, and the structurizer can write early exits in place of a deep nest.

use crate::ir::{Block, Cfg, Exit, Function, Op, Users, Value};

pub fn join_merges(function: &mut Function) {
    let cfg = Cfg::new(function);
    let is_phi = |value: Value| matches!(function[value].op, Op::Phi);
    let users = Users::among(function, function.placed().filter(|&user| function[user].has_operand(is_phi)));
    let homes = function.homes();
    let mut decides = vec![false; function.value_count()];
    function.blocks.iter().filter_map(|block| block.exit.condition()).for_each(|value| decides[value.index()] = true);
    for &block in &cfg.order {
        let Exit::Jump(next) = function[block].exit else { continue };
        let data = &function[block];
        let in_cycle = |to: Block| function[to].preds.iter().any(|&pred| cfg.goes_back(pred, to));
        if data.preds.len() < 2 || in_cycle(block) || in_cycle(next) {
            continue;
        }
        let feeds_next = |user: Value| homes[user.index()] == next && function[user].op == Op::Phi;
        let passed_on = |value: &Value| {
            function[*value].op == Op::Phi && !decides[value.index()] && users.of(*value).all(feeds_next)
        };
        if data.insts.iter().all(passed_on) && data.preds.iter().all(|pred| !function[next].preds.contains(pred)) {
            skip(function, block, next);
        }
    }
}

fn skip(function: &mut Function, block: Block, next: Block) {
    let (merged, preds) = (std::mem::take(&mut function[block].insts), std::mem::take(&mut function[block].preds));
    let edge = function.edge_index(block, next);
    for phi in function.phis(next).collect::<Vec<_>>() {
        let arg = function[phi].args[edge];
        let args = if merged.contains(&arg) { function[arg].args.clone() } else { preds.iter().map(|_| arg).collect() };
        function[phi].args.extend(args);
    }
    for &pred in &preds {
        function[pred].exit = function[pred].exit.map_successors(|to| if to == block { next } else { to });
    }
    function[next].preds.extend(preds);
    function.set_exit(block, Exit::Return);
}
