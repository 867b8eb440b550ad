//! Finds masks that are equal, above all EXEC after a divergent `if` or loop and EXEC before it.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::analysis::{Formula, Masks, bool_phis};
use super::edit::{Forwarding, rewrite};
use crate::ir::{Block, Cfg, Function, Inst, Op, Type, Value};

/// A round solves the innermost loops that are left.
const MAX_ROUNDS: usize = 10;

pub fn reduce_masks(function: &mut Function) {
    let cfg = Cfg::new(function);
    for _ in 0..MAX_ROUNDS {
        let mut masks = Masks::new(function, &cfg);
        if !solve_loops(function, &cfg, &mut masks) {
            return merge_equal(function, &cfg, &masks);
        }
    }
}

fn merge_equal(function: &mut Function, cfg: &Cfg, masks: &Masks) {
    let mut known: FxHashMap<Formula, SmallVec<[(Value, Block); 2]>> = FxHashMap::default();
    for leaf in function.leaves().into_iter().filter(|&value| matches!(function[value].op, Op::Input(_))) {
        known.entry(masks.of(leaf)).or_default().push((leaf, Block::ENTRY));
    }
    rewrite(function, |builder, value| match (builder.function[value].ty, masks.of(value)) {
        (Type::Bool, Formula::FALSE) => Some(builder.function.constant(Type::Bool, 0)),
        (Type::Bool, Formula::TRUE) => Some(builder.function.constant(Type::Bool, 1)),
        (Type::Bool, formula) => {
            let equal = known.entry(formula).or_default();
            let earlier = equal.iter().rev().find(|(_, home)| cfg.dominators.dominates(*home, builder.block));
            let earlier = earlier.map(|&(earlier, _)| earlier);
            equal.extend(earlier.is_none().then_some((value, builder.block)));
            earlier
        }
        _ => None,
    });
}

/// A loop header's `bool` phi, as the value that it starts with and the formulas that it gets from each back edge.
struct Carried {
    phi: Value,
    start: Value,
    next: Vec<Formula>,
}

fn carried(function: &Function, cfg: &Cfg, masks: &Masks, header: Block, phi: Value) -> Option<Carried> {
    let edges = function[header].preds.iter().zip(function[phi].args.iter().copied());
    let (back, entering): (Vec<_>, Vec<_>) = edges.partition(|&(&pred, _)| cfg.goes_back(pred, header));
    let natural = !back.is_empty() && back.iter().all(|&(&pred, _)| cfg.dominators.dominates(header, pred));
    let start = entering.first()?.1;
    let next = back.into_iter().map(|(_, arg)| masks.of(arg)).collect();
    (natural && entering.iter().all(|&(_, arg)| arg == start)).then_some(Carried { phi, start, next })
}

/// Replaces the phis that never change, and those that are EXEC in a divergent loop. Such a loop gathers the lanes
/// that have left in a mask, takes them out of EXEC, and adds them back at its end. So by induction EXEC is the lanes
/// that entered less those that have left, and only lanes that entered have left.
fn solve_loops(function: &mut Function, cfg: &Cfg, masks: &mut Masks) -> bool {
    let mut forwarding = Forwarding::default();
    for &header in &cfg.order {
        if !function[header].preds.iter().any(|&pred| cfg.goes_back(pred, header)) {
            continue;
        }
        let phis: Vec<Carried> =
            bool_phis(function, header).filter_map(|phi| carried(function, cfg, masks, header, phi)).collect();
        let mut added = Vec::new();
        let mut add = |function: &mut Function, op: Op, args: &[Value]| {
            added.push(function.add_inst(Inst::new(op, Type::Bool, args)));
            added[added.len() - 1]
        };
        let (fixed, mut changing): (Vec<_>, Vec<_>) =
            phis.into_iter().partition(|mask| mask.next.iter().all(|&next| next == masks.of(mask.phi)));
        fixed.iter().for_each(|mask| forwarding.insert(mask.phi, mask.start));
        let gathering: Vec<Carried> =
            changing.extract_if(.., |mask| function.as_const(mask.start) == Some(0)).collect();
        let mut new_phis = Vec::new();
        for left in &gathering {
            let Some(at) = changing.iter().position(|exec| is_exec_of(masks, exec, left)) else { continue };
            let exec = changing.swap_remove(at);
            let raw = function.add_inst(function[left.phi].clone());
            new_phis.push(raw);
            let staying = add(function, Op::Not, &[raw]);
            forwarding.insert(exec.phi, add(function, Op::And, &[exec.start, staying]));
            let was = masks.formulas.or(masks.of(exec.phi), masks.of(left.phi));
            let within = left.next.iter().all(|&next| masks.formulas.implies(next, was));
            forwarding.insert(left.phi, if within { add(function, Op::And, &[exec.start, raw]) } else { raw });
        }
        let after_phis = function.phis(header).count();
        function[header].insts.splice(after_phis..after_phis, new_phis.into_iter().chain(added));
    }
    forwarding.apply(function)
}

fn is_exec_of(masks: &mut Masks, exec: &Carried, left: &Carried) -> bool {
    let (exec_now, left_now) = (masks.of(exec.phi), masks.of(left.phi));
    exec.next.iter().zip(&left.next).all(|(&exec_next, &left_next)| {
        masks.formulas.implies(left_now, left_next) && masks.formulas.without(exec_now, left_next) == exec_next
    })
}
