//! Turns variables into SSA values, with a phi wherever two definitions meet and the variable is live.

use super::edit::Forwarding;
use super::simplify_flow::remove_unreachable;
use crate::ir::{Block, Cfg, Function, Inst, Op, Value};

pub fn promote_variables(function: &mut Function) {
    remove_unreachable(function);
    let cfg = Cfg::new(function);
    let phis = place_phis(function, &cfg);

    let mut current: Vec<Value> = function.vars.clone().into_iter().map(|ty| function.leaf(Op::Undef, ty)).collect();
    let mut undo: Vec<(usize, Value)> = Vec::new();
    let mut path: Vec<(Block, usize)> = Vec::new();
    let mut forwarding = Forwarding::default();
    for block in cfg.dominators.preorder() {
        while let Some((_, mark)) = path.pop_if(|&mut (above, _)| !cfg.dominators.dominates(above, block)) {
            undo.drain(mark..).rev().for_each(|(var, value)| current[var] = value);
        }
        path.push((block, undo.len()));
        for &(var, phi) in &phis[block.index()] {
            undo.push((var, std::mem::replace(&mut current[var], phi)));
        }
        for &value in &function[block].insts {
            match function[value].op {
                Op::Get(var) => forwarding.insert(value, current[var.index()]),
                Op::Set(var) => {
                    let new = forwarding.resolve(function[value].args[0]);
                    undo.push((var.index(), std::mem::replace(&mut current[var.index()], new)));
                }
                _ => {}
            }
        }
        for successor in function[block].exit.successors() {
            let edge = function.edge_index(block, successor);
            phis[successor.index()].iter().for_each(|&(var, phi)| function[phi].args[edge] = current[var]);
        }
    }
    for (block, phis) in function.blocks.iter_mut().zip(phis) {
        block.insts.splice(..0, phis.into_iter().map(|(_, phi)| phi));
    }
    function.retain(|_, inst| !matches!(inst.op, Op::Set(_)));
    forwarding.apply(function);
    function.vars.clear();
}

/// The new phis of each block, with the index of their variable.
fn place_phis(function: &mut Function, cfg: &Cfg) -> Vec<Vec<(usize, Value)>> {
    let mut frontiers: Vec<Vec<Block>> = vec![Vec::new(); function.blocks.len()];
    let mut writers: Vec<Vec<Block>> = vec![Vec::new(); function.vars.len()];
    let mut readers = writers.clone();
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
        for &value in &function[block].insts {
            match function[value].op {
                Op::Get(var) if writers[var.index()].last() != Some(&block) => readers[var.index()].push(block),
                Op::Set(var) => writers[var.index()].push(block),
                _ => {}
            }
        }
    }

    let mut phis = vec![Vec::new(); function.blocks.len()];
    // Each holds, for each block, the last variable for which the mark was set.
    let [mut writes, mut live, mut met] = [(); 3].map(|()| vec![usize::MAX; function.blocks.len()]);
    for (var, (mut writers, mut readers)) in writers.into_iter().zip(readers).enumerate() {
        writers.iter().for_each(|block| writes[block.index()] = var);
        while let Some(block) = readers.pop() {
            if std::mem::replace(&mut live[block.index()], var) != var {
                readers.extend(function[block].preds.iter().filter(|pred| writes[pred.index()] != var));
            }
        }
        while let Some(writer) = writers.pop() {
            for &block in &frontiers[writer.index()] {
                if live[block.index()] == var && std::mem::replace(&mut met[block.index()], var) != var {
                    let ty = function.vars[var];
                    let args = vec![function.leaf(Op::Undef, ty); function[block].preds.len()];
                    phis[block.index()].push((var, function.add_inst(Inst::new(Op::Phi, ty, &args))));
                    writers.push(block);
                }
            }
        }
    }
    phis
}
