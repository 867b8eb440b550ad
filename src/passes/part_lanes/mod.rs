//! Lets each lane take its own way at a vote, where the lanes that the wave drags along provably do nothing.
//!
//! The code behind such a branch then needs no vote, guards or selects, and the driver need not track its lanes. It holds
//! no operation between lanes, so the shader relies on reconvergence only where the ways join. A lane must be an
//! invocation, and this must be the last pass that asks what is uniform.

mod idle;
mod regions;

use super::analysis::{Demands, Formula, Masks};
use crate::ir::{Cfg, Exit, Features, Function, Op, Type, Value};
use regions::{Kind, Regions};

pub fn part_lanes(function: &mut Function, features: &Features) {
    let is_one_to_one = [features.subgroup_size, features.subgroup_invocations] == [function.wave_size; 2];
    if !is_one_to_one || !features.maximal_reconvergence {
        return;
    }
    let cfg = Cfg::new(function);
    let mut regions = Regions::find(function, &cfg);
    for &block in &cfg.order {
        if function[block].insts.iter().any(|&value| needs_whole_wave(function, value)) {
            regions.drop_all_around(block);
        }
    }
    if regions.kept().next().is_none() {
        return;
    }
    let mut demands = Demands::new(function, &cfg);
    idle::drop_unproven(function, &cfg, &mut demands, &mut regions);
    let mut masks = demands.masks;
    let running = loop {
        let running = running_lanes(function, &cfg, &mut masks, &regions);
        if !drop_around_votes(function, &cfg, &mut masks, &running, &mut regions) {
            break running;
        }
    };
    for region in regions.kept().map(|index| regions[index]) {
        function[region.branch].exit = Exit::Branch(region.vote.lanes, region.vote.some, region.vote.none);
    }
    assume(function, &cfg, &mut masks, &running);
}

/// Votes are judged later, as most of them go.
fn needs_whole_wave(function: &Function, value: Value) -> bool {
    let inst = &function[value];
    inst.op.crosses_lanes() && inst.op != Op::Any
        || matches!(inst.op, Op::Clock(_))
        || inst.op.has_effect() && inst.guard.is_none()
}

/// For each block, what holds in every lane that will still run it.
fn running_lanes(function: &Function, cfg: &Cfg, masks: &mut Masks, regions: &Regions) -> Vec<Formula> {
    let mut running = vec![Formula::TRUE; function.blocks.len()];
    for &block in &cfg.order {
        let mut around = regions.around(block).map(|index| regions[index]);
        let Some(region) = around.next() else { continue };
        if block != region.vote.some {
            running[block.index()] = running[region.vote.some.index()];
            continue;
        }
        let outer = around.next().map_or(Formula::TRUE, |outer| running[outer.vote.some.index()]);
        let idle = idle::lanes(masks, &region);
        // A loop's first turn is run by all that reach it.
        let shuts_out = |(edge, &pred)| {
            let arriving = if pred == region.branch { masks.of(region.vote.lanes) } else { outer };
            let then_idle = masks.across_edge(function, idle, block, edge);
            masks.formulas.and(arriving, then_idle) == Formula::FALSE
        };
        let is_shut = region.kind == Kind::Skipped || function[block].preds.iter().enumerate().all(shuts_out);
        let own = if is_shut { masks.formulas.without(outer, idle) } else { outer };
        running[block.index()] = masks.formulas.bounded(own);
    }
    running
}

/// Drops the regions that hold a vote whose answer is still needed and is not known. Says whether there were any.
fn drop_around_votes(
    function: &Function,
    cfg: &Cfg,
    masks: &mut Masks,
    running: &[Formula],
    regions: &mut Regions,
) -> bool {
    let mut is_parted = vec![false; function.blocks.len()];
    regions.kept().for_each(|index| is_parted[regions[index].branch.index()] = true);
    let mut is_needed = vec![false; function.value_count()];
    for &block in cfg.order.iter().rev() {
        let condition = function[block].exit.condition().filter(|_| !is_parted[block.index()]);
        condition.into_iter().for_each(|condition| is_needed[condition.index()] = true);
        for inst in function[block].insts.iter().map(|&value| &function[value]).filter(|inst| inst.op != Op::Not) {
            inst.visit_operands(|operand| is_needed[operand.index()] = true);
        }
    }
    let mut dropped = false;
    for &block in cfg.order.iter().rev() {
        for &value in function[block].insts.iter().rev() {
            match (function[value].op, function[value].args.first()) {
                (Op::Not, Some(inner)) => is_needed[inner.index()] |= is_needed[value.index()],
                (Op::Any, Some(&lanes))
                    if is_needed[value.index()] && !masks.formulas.implies(running[block.index()], masks.of(lanes)) =>
                {
                    dropped |= regions.drop_all_around(block);
                }
                _ => {}
            }
        }
    }
    dropped
}

/// Puts constants in place of the conditions that all running lanes agree on.
fn assume(function: &mut Function, cfg: &Cfg, masks: &mut Masks, running: &[Formula]) {
    let [no, yes] = [0, 1].map(|truth| function.constant(Type::Bool, truth));
    // The masks took these as false, and `simplify` would take them as whatever suits it.
    let undefined = function.leaf(Op::Undef, Type::Bool);
    function.map_operands(|value| if value == undefined { no } else { value });
    for &block in cfg.order.iter().filter(|block| running[block.index()] != Formula::TRUE) {
        let lanes = running[block.index()];
        let mut decided = |function: &Function, value: Value| {
            let is_condition = function[value].ty == Type::Bool && function.as_const(value).is_none();
            match is_condition.then(|| masks.formulas.and(lanes, masks.of(value))) {
                Some(both) if both == lanes => yes,
                Some(Formula::FALSE) => no,
                _ => value,
            }
        };
        for at in function.phis(block).count()..function[block].insts.len() {
            let value = function[block].insts[at];
            if function[value].has_operand(|operand| function[operand].ty == Type::Bool) {
                let mut inst = function[value].clone();
                inst.map_operands(|operand| decided(function, operand));
                function[value] = inst;
            }
        }
        if let Exit::Branch(condition, some, none) = function[block].exit {
            function[block].exit = Exit::Branch(decided(function, condition), some, none);
        }
    }
}
