//! The general fallback for control flow that SPIR-V cannot nest: a loop around a branch on the program counter.

use rustc_hash::{FxHashMap, FxHashSet};

use super::analysis::Liveness;
use super::edit::{carry, demote_values, dispatch, undefined_args};
use super::promote_variables;
use crate::ir::{Block, Builder, Cfg, Emit, Exit, Function, Op, Type, Value};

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
    blocks.iter().for_each(|&block| define_bools(function, block, |function, _, _| function.constant(Type::Bool, 0)));
    let head = route_through_counter(function, &blocks[1..], &liveness);
    promote_variables(function);
    // An undefined `bool` is written as false. The dispatcher's own are never read, and are spared that on each edge.
    let dominators = Cfg::new(function).dominators;
    define_bools(function, head, |function, phi, edge| match dominators.dominates(head, function[head].preds[edge]) {
        true => phi,
        false => function[phi].args[edge],
    });
}

/// Replaces the undefined arguments of a block's `bool` phis with `value(phi, edge)`.
fn define_bools(function: &mut Function, block: Block, value: impl Fn(&mut Function, Value, usize) -> Value) {
    let undefined = function.leaf(Op::Undef, Type::Bool);
    for phi in function.phis(block).collect::<Vec<_>>() {
        for edge in 0..function[phi].args.len() {
            if function[phi].args[edge] == undefined {
                function[phi].args[edge] = value(function, phi, edge);
            }
        }
    }
}

/// Gives the dispatcher.
fn route_through_counter(function: &mut Function, targets: &[Block], liveness: &Liveness) -> Block {
    let counter = function.add_var(Type::B32);
    let ways_to = |(index, &target): (u32, &Block)| function[target].preds.iter().map(move |&pred| (index, pred));
    let ways: Vec<(u32, Block)> = (0..).zip(targets).flat_map(ways_to).collect();
    // The targets' phis move to the dispatcher.
    let (mut phis, mut first_way) = (Vec::<Value>::new(), 0);
    for &target in targets {
        let (count, own_ways) = (function.phis(target).count(), function[target].preds.len());
        for phi in function[target].insts.drain(..count).collect::<Vec<_>>() {
            let mut args = undefined_args(function, function[phi].ty, ways.len());
            args[first_way..][..own_ways].copy_from_slice(&function[phi].args);
            function[phi].args = args;
            phis.push(phi);
        }
        first_way += own_ways;
    }
    let head = dispatch(function, counter, targets);
    for &(index, pred) in &ways {
        // A block for each edge: a shared one would be a second entry to the cycle.
        let (edge, target) = (function.add_block(), targets[index as usize]);
        let b = &mut Builder::new(function, edge);
        nest!(b, set(counter, b32(index)));
        function.set_exit(edge, Exit::Jump(head));
        function.set_exit(pred, function[pred].exit.map_successors(|to| if to == target { edge } else { to }));
    }
    function[head].insts = phis;
    carry(function, head, &liveness.at_any(targets), |edge| liveness.at(targets[ways[edge].0 as usize]));
    head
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
