//! Turns variables into SSA values, with a phi wherever two definitions meet and the variable is live.

use super::analysis::Liveness;
use super::edit::{Forwarding, undefined_args};
use super::simplify_flow::remove_unreachable;
use crate::ir::{Block, Cfg, Function, Inst, Op, Value, Var};

pub fn promote_variables(function: &mut Function) {
    remove_unreachable(function);
    let cfg = Cfg::new(function);
    let phis = place_phis(function, &cfg);

    let mut current: Vec<Value> = function.vars.clone().into_iter().map(|ty| function.leaf(Op::Undef, ty)).collect();
    let mut undo: Vec<(usize, Value)> = Vec::new();
    let mut path: Vec<(Block, usize)> = Vec::new();
    let mut forwarding = Forwarding::default();
    let order = cfg.dominators.preorder();
    for &block in &order {
        while let Some((_, mark)) = path.pop_if(|&mut (above, _)| !cfg.dominators.dominates(above, block)) {
            undo.drain(mark..).rev().for_each(|(var, value)| current[var] = value);
        }
        path.push((block, undo.len()));
        for &(var, phi) in &phis[block.index()] {
            undo.push((var, std::mem::replace(&mut current[var], phi)));
        }
        let mut insts = std::mem::take(&mut function[block].insts);
        insts.retain(|&value| {
            match function[value].op {
                Op::Get(var) => forwarding.insert(value, current[var.index()]),
                Op::Set(var) => {
                    let new = forwarding.resolve(function[value].args[0]);
                    undo.push((var.index(), std::mem::replace(&mut current[var.index()], new)));
                }
                _ => {
                    forwarding.redirect(function, value);
                    return true;
                }
            }
            false
        });
        insts.splice(..0, phis[block.index()].iter().map(|&(_, phi)| phi));
        function[block].insts = insts;
        for successor in function[block].exit.successors() {
            let edge = function.edge_index(block, successor);
            phis[successor.index()].iter().for_each(|&(var, phi)| function[phi].args[edge] = current[var]);
        }
    }
    forwarding.apply_after_walk(function, &order);
    function.vars.clear();
}

/// The new phis of each block, with the index of their variable.
fn place_phis(function: &mut Function, cfg: &Cfg) -> Vec<Vec<(usize, Value)>> {
    let mut frontiers: Vec<Vec<Block>> = vec![Vec::new(); function.blocks.len()];
    for &block in &cfg.order {
        for &pred in &function[block].preds {
            let above = std::iter::successors(Some(pred), |&runner| cfg.dominators.parent(runner));
            for runner in above.take_while(|&runner| Some(runner) != cfg.dominators.parent(block)) {
                if frontiers[runner.index()].last() == Some(&block) {
                    break;
                }
                frontiers[runner.index()].push(block);
            }
        }
    }

    let mut phis = vec![Vec::new(); function.blocks.len()];
    let mut liveness = Liveness::new(function);
    // For each block, the last variable whose definitions met there.
    let mut met = vec![usize::MAX; function.blocks.len()];
    for (var, mut writers) in std::mem::take(&mut liveness.writers).into_iter().enumerate() {
        while let Some(writer) = writers.pop() {
            for &block in &frontiers[writer.index()] {
                let is_new = std::mem::replace(&mut met[block.index()], var) != var;
                if is_new && liveness.at(block).binary_search(&Var::new(var)).is_ok() {
                    let ty = function.vars[var];
                    let args = undefined_args(function, ty, function[block].preds.len());
                    phis[block.index()].push((var, function.add_inst(Inst { args, ..Inst::new(Op::Phi, ty, &[]) })));
                    writers.push(block);
                }
            }
        }
    }
    phis
}
