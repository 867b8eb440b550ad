//! Drops the branch by which a wave skips a short block that none of its lanes needs.
//!
//! The vote costs more than the block does. With no lane active the block must do nothing: each access has a guard that
//! implies the vote's condition, and each value that leaves it is then the one that skipping would have given.

use super::analysis::{Formula, Masks, Vote};
use super::simplify;
use crate::ir::{Block, Cfg, Exit, Function, Op, Type, Value};

/// The most instructions with no guard that a wave may run in vain.
const MOST_WASTED: usize = 32;
/// A round drops the innermost skips that are left.
const MAX_ROUNDS: usize = 4;

/// `from` goes to `body` if `lanes` is true in some lane, and else straight to `after`.
struct Skip {
    from: Block,
    body: Block,
    after: Block,
    lanes: Value,
}

pub fn drop_skips(function: &mut Function) {
    for _ in 0..MAX_ROUNDS {
        let mut skips: Vec<_> = function.block_ids().filter_map(|block| short_skip(function, block)).collect();
        if !skips.is_empty() {
            let mut masks = Masks::new(function, &Cfg::new(function));
            skips.retain(|skip| is_idle_without_lanes(function, &mut masks, skip));
        }
        if skips.is_empty() {
            return;
        }
        skips.iter().for_each(|skip| function.set_exit(skip.from, Exit::Jump(skip.body)));
        simplify(function);
    }
}

fn short_skip(function: &Function, from: Block) -> Option<Skip> {
    let Vote { lanes, some: body, none: after } = Vote::at(function, from)?;
    let rejoins = match function[body].exit {
        Exit::Return => function[after].exit == Exit::Return && function[after].insts.is_empty(),
        exit => exit == Exit::Jump(after),
    };
    let wasted = || function[body].insts.iter().filter(|&&value| function[value].guard.is_none()).count();
    (rejoins && function[body].preds == [from] && wasted() <= MOST_WASTED).then_some(Skip { from, body, after, lanes })
}

fn is_idle_without_lanes(function: &Function, masks: &mut Masks, skip: &Skip) -> bool {
    let idle = masks.formulas.not(masks.of(skip.lanes));
    let is_masked = |&value: &Value| {
        let inst = &function[value];
        inst.op.is_pure() || inst.guard.is_some_and(|guard| masks.formulas.and(masks.of(guard), idle) == Formula::FALSE)
    };
    function[skip.body].insts.iter().all(is_masked)
        && function.phis(skip.after).all(|phi| {
            let [skipped, run] =
                [skip.from, skip.body].map(|pred| function[phi].args[function.edge_index(pred, skip.after)]);
            is_same_when(function, masks, idle, run, skipped)
        })
}

/// Whether `value` can stand for `other` in the lanes in which a formula holds.
fn is_same_when(function: &Function, masks: &mut Masks, lanes: Formula, mut value: Value, other: Value) -> bool {
    let mut within = |value: Value| masks.formulas.and(masks.of(value), lanes);
    if function[value].ty == Type::Bool {
        return within(value) == within(other);
    }
    while value != other && function[other].op != Op::Undef {
        let choice = function.matches(value, Op::Select).filter(|_| function[value].guard.is_none());
        let Some([condition, yes, no]) = choice else { return false };
        value = match within(condition) {
            Formula::FALSE => no,
            taken if taken == lanes => yes,
            _ => return false,
        };
    }
    true
}
