//! Takes branches on constants, removes unreachable blocks, and joins a block to its only predecessor.

use super::edit::Forwarding;
use crate::ir::{Cfg, Exit, Function, Op};

/// Says whether an edge went.
pub fn simplify_flow(function: &mut Function) -> bool {
    let mut changed = false;
    for block in function.block_ids() {
        let Exit::Branch(condition, yes, no) = function[block].exit else { continue };
        match function[condition].op {
            Op::Const(0) | Op::Undef => function.set_exit(block, Exit::Jump(no)),
            Op::Const(_) => function.set_exit(block, Exit::Jump(yes)),
            _ => continue,
        }
        changed = true;
    }
    if changed {
        remove_unreachable(function);
    }

    let mut forwarding = Forwarding::default();
    for block in function.block_ids() {
        while let Exit::Jump(next) = function[block].exit
            && function[next].preds == [block]
            && next != block
        {
            function.phis(next).for_each(|phi| forwarding.insert(phi, function[phi].args[0]));
            let insts = std::mem::take(&mut function[next].insts);
            function[block].insts.extend(insts);
            function[next].preds.clear();
            function.move_exit(next, block);
        }
    }
    forwarding.apply(function) || changed
}

/// Empties the blocks that the entry does not reach.
pub fn remove_unreachable(function: &mut Function) {
    let mut reached = vec![false; function.blocks.len()];
    Cfg::order_of(function).into_iter().for_each(|block| reached[block.index()] = true);
    for block in function.block_ids().filter(|block| !reached[block.index()]) {
        function.set_exit(block, Exit::Return);
        function[block].insts.clear();
    }
}
