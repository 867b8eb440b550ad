//! The general fallback for control flow that SPIR-V cannot nest: a loop around a branch on the program counter.

use rustc_hash::{FxHashMap, FxHashSet};

use super::edit::{Liveness, demote_values, dispatch, forget};
use super::promote_variables;
use crate::ir::{Block, Builder, Cfg, Emit, Exit, Function, Type};

/// Gives each cycle that has several entries a single one. Loops inside and around it keep their shape.
pub fn make_reducible(function: &mut Function) {
    let cfg = Cfg::new(function);
    if cfg.is_reducible(function) {
        return;
    }
    demote_values(function);
    let liveness = Liveness::new(function);
    let mut regions = vec![cfg.order];
    while let Some(region) = regions.pop() {
        for mut cycle in components(function, &region).into_iter().filter(|component| component.len() > 1) {
            let members: FxHashSet<Block> = cycle.iter().copied().collect();
            let is_entry = |block: &mut Block| function[*block].preds.iter().any(|pred| !members.contains(pred));
            let entries: Vec<Block> = cycle.extract_if(.., is_entry).collect();
            if entries.len() > 1 {
                route_through_counter(function, &entries, &liveness);
            }
            regions.push(cycle);
        }
    }
    promote_variables(function);
}

/// Sends every edge through one dispatcher, for code that nests more deeply than drivers allow.
pub fn flatten_flow(function: &mut Function) {
    // Each way out of the loop nests one level deeper, so there is only one.
    let (reached, end) = (Cfg::new(function).order, function.add_block());
    for block in reached {
        if function[block].exit == Exit::Return {
            function.set_exit(block, Exit::Jump(end));
        }
    }
    demote_values(function);
    let blocks = Cfg::new(function).order;
    let liveness = Liveness::new(function);
    route_through_counter(function, &blocks[1..], &liveness);
    promote_variables(function);
}

fn route_through_counter(function: &mut Function, targets: &[Block], liveness: &Liveness) {
    let carried = liveness.at_any(targets);
    let counter = function.add_var(Type::B32);
    let preds: Vec<Vec<Block>> = targets.iter().map(|&target| function[target].preds.clone()).collect();
    let head = dispatch(function, counter, targets);
    for (index, (&target, preds)) in (0..).zip(targets.iter().zip(preds)) {
        // A block for each edge: a shared one would be a second entry to the cycle.
        for pred in preds {
            let edge = function.add_block();
            let mut builder = Builder::new(function, edge);
            let index = builder.b32(index);
            builder.set(counter, index);
            forget(&mut builder, &carried, liveness.at(target));
            function.set_exit(edge, Exit::Jump(head));
            function.set_exit(pred, function[pred].exit.map_successors(|to| if to == target { edge } else { to }));
        }
    }
}

/// The strongly connected components of the graph that `region` spans, by Kosaraju's two searches.
fn components(function: &Function, region: &[Block]) -> Vec<Vec<Block>> {
    let mut unvisited: FxHashMap<Block, bool> = region.iter().map(|&block| (block, true)).collect();
    let mut finished = Vec::new();
    let mut stack: Vec<(Block, bool)> = region.iter().map(|&block| (block, false)).collect();
    while let Some((block, leaving)) = stack.pop() {
        if leaving {
            finished.push(block);
        } else if unvisited.get_mut(&block).is_some_and(std::mem::take) {
            stack.push((block, true));
            stack.extend(function[block].exit.successors().map(|successor| (successor, false)));
        }
    }
    let mut components = Vec::new();
    for root in finished.into_iter().rev() {
        let (mut component, mut pending) = (Vec::new(), vec![root]);
        while let Some(block) = pending.pop() {
            if unvisited.remove(&block).is_some() {
                component.push(block);
                pending.extend(&function[block].preds);
            }
        }
        components.push(component);
    }
    components
}
