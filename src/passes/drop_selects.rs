//! Drops the selects that keep a register's old value for lanes that never look at it.
//!
//! The demand of a value is a formula for the lanes in which it matters. It flows backward from effects: a guarded store
//! demands its data under its guard, a select each arm under its condition. A select whose demand lies on one side of
//! its condition is that arm. `and` and `or` on `bool` are selects too.

use super::analysis::{Formula, Masks};
use super::edit::rewrite;
use crate::ir::{Block, Cfg, Function, Op, Type, Value};

/// A demand that has grown this often becomes all lanes, which bounds the time.
const MAX_GROWTH: u8 = 200;

pub fn drop_selects(function: &mut Function) {
    let cfg = Cfg::new(function);
    let count = function.value_count();
    let mut pass = Demands {
        function,
        masks: Masks::new(function, &cfg),
        of: vec![Formula::FALSE; count],
        growth: vec![0; count],
        stale: vec![false; count],
    };
    pass.solve(&cfg);
    let choices: Vec<Option<Choice>> = pass.function.values().map(|value| pass.choose(value)).collect();
    rewrite(function, |builder, value| {
        Some(match choices[value.index()]? {
            Choice::Argument(at) => builder.function[value].args[at],
            Choice::Unused => builder.function.leaf(Op::Undef, builder.function[value].ty),
        })
    });
}

#[derive(Clone, Copy)]
enum Choice {
    Argument(usize),
    Unused,
}

struct Demands<'a> {
    function: &'a Function,
    masks: Masks,
    of: Vec<Formula>,
    growth: Vec<u8>,
    /// The demand has grown since it was passed on.
    stale: Vec<bool>,
}

impl Demands<'_> {
    fn solve(&mut self, cfg: &Cfg) {
        let function = self.function;
        let effects = function.placed().filter(|&value| function[value].op.has_effect());
        for value in effects.chain(function.blocks.iter().filter_map(|block| block.exit.condition())) {
            self.demand(value, Formula::TRUE);
        }
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &block in cfg.order.iter().rev() {
                for &value in function[block].insts.iter().rev() {
                    if std::mem::take(&mut self.stale[value.index()]) {
                        self.pass_on(value, block);
                        changed = true;
                    }
                }
            }
        }
    }

    fn demand(&mut self, value: Value, lanes: Formula) {
        let at = value.index();
        if self.of[at] == Formula::TRUE || self.of[at] == lanes || self.function[value].op.is_leaf() {
            return;
        }
        let last = self.masks.last_atom(value);
        let formulas = &mut self.masks.formulas;
        let lanes = formulas.project(lanes, last);
        let grown = formulas.or(self.of[at], lanes);
        if grown != self.of[at] {
            self.growth[at] += 1;
            self.of[at] = if self.growth[at] < MAX_GROWTH { formulas.bounded(grown) } else { Formula::TRUE };
            self.stale[at] = true;
        }
    }

    fn pass_on(&mut self, value: Value, block: Block) {
        let inst = &self.function[value];
        let mut lanes = self.of[value.index()];
        // An access happens wherever its guard holds, wanted or not, so its address must be right there.
        if inst.op.space().is_some() || inst.op.crosses_lanes() && inst.op != Op::Shuffle {
            lanes = Formula::TRUE;
        }
        if let Some(guard) = inst.guard {
            self.demand(guard, lanes);
            lanes = self.masks.formulas.and(lanes, self.masks.of(guard));
        }
        match (inst.op, inst.args.as_slice()) {
            (Op::Phi, args) => {
                for (edge, &arg) in args.iter().enumerate() {
                    let before = self.masks.across_edge(self.function, lanes, block, edge);
                    let possible = self.masks.on_edge(self.function, self.function[block].preds[edge], block);
                    let before = self.masks.formulas.and(before, possible);
                    self.demand(arg, before);
                }
            }
            (Op::Select, &[condition, yes, no]) => {
                let formula = self.masks.of(condition);
                let (taken, other) =
                    (self.masks.formulas.and(lanes, formula), self.masks.formulas.without(lanes, formula));
                if taken != Formula::FALSE && other != Formula::FALSE {
                    self.demand(condition, lanes);
                }
                self.demand(yes, taken);
                self.demand(no, other);
            }
            (Op::And | Op::Or, &[a, b]) if inst.ty == Type::Bool => {
                if let Some(Choice::Argument(at)) = self.choose(value) {
                    return self.demand(inst.args[at], lanes);
                }
                // Only one side may rely on the other: the later, since its demand can name the earlier.
                let (mask, masked) = if self.masks.last_atom(a) <= self.masks.last_atom(b) { (a, b) } else { (b, a) };
                let undecided = self.undecided(inst.op, lanes, mask);
                self.demand(mask, lanes);
                self.demand(masked, undecided);
            }
            // With no lane active the result is whatever lane 0 held, and compilers branch around its uses.
            (Op::First, &[source, active]) => {
                self.demand(source, self.masks.of(active));
                self.demand(active, Formula::TRUE);
            }
            (Op::Shuffle, &[source, lane]) => {
                self.demand(source, Formula::TRUE);
                self.demand(lane, lanes);
            }
            (_, args) => args.iter().for_each(|&arg| self.demand(arg, lanes)),
        }
    }

    /// Those of `lanes` in which this argument of an `and` or `or` does not settle the result.
    fn undecided(&mut self, op: Op, lanes: Formula, arg: Value) -> Formula {
        let formula = self.masks.of(arg);
        if op == Op::And {
            self.masks.formulas.and(lanes, formula)
        } else {
            self.masks.formulas.without(lanes, formula)
        }
    }

    fn choose(&mut self, value: Value) -> Option<Choice> {
        let inst = &self.function[value];
        let mut lanes = self.of[value.index()];
        if lanes == Formula::FALSE {
            return Some(Choice::Unused);
        }
        if let Some(guard) = inst.guard {
            lanes = self.masks.formulas.and(lanes, self.masks.of(guard));
        }
        match inst.op {
            Op::Select => match self.undecided(Op::And, lanes, inst.args[0]) {
                taken if taken == lanes => Some(Choice::Argument(1)),
                Formula::FALSE => Some(Choice::Argument(2)),
                _ => None,
            },
            Op::And | Op::Or if inst.ty == Type::Bool => {
                (0..2).find(|&at| self.undecided(inst.op, lanes, inst.args[1 - at]) == lanes).map(Choice::Argument)
            }
            _ => None,
        }
    }
}
