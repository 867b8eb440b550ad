//! The demand of each value: a formula for the lanes in which it matters.
//!
//! It flows backward from effects: a guarded store demands its data under its guard, a select each arm under its
//! condition. `and` and `or` on `bool` are selects too.

use super::{Formula, Masks};
use crate::ir::{Block, Cfg, Function, Op, Type, Value};

/// A demand that has grown this often becomes all lanes, which bounds the time.
const MAX_GROWTH: u8 = 200;

/// What can stand for a value.
#[derive(Clone, Copy)]
pub enum Choice {
    Argument(usize),
    Unused,
}

pub struct Demands<'a> {
    function: &'a Function,
    pub masks: Masks,
    /// What the votes on the way to each block say of every lane.
    holds: Vec<Formula>,
    of: Vec<Formula>,
    growth: Vec<u8>,
    /// The demand has grown since it was passed on.
    stale: Vec<bool>,
    stale_count: usize,
}

impl<'a> Demands<'a> {
    pub fn new(function: &'a Function, cfg: &Cfg) -> Self {
        let count = function.value_count();
        let mut masks = Masks::new(function, cfg);
        let mut this = Self {
            function,
            holds: masks.in_blocks(function, cfg),
            masks,
            of: vec![Formula::FALSE; count],
            growth: vec![0; count],
            stale: vec![false; count],
            stale_count: 0,
        };
        this.solve(cfg);
        this
    }

    pub fn of(&self, value: Value) -> Formula {
        self.of[value.index()]
    }

    /// The lanes in which a phi of `block` needs its argument from an edge.
    pub fn of_argument(&mut self, phi: Value, block: Block, edge: usize) -> Formula {
        let (masks, pred) = (&mut self.masks, self.function[block].preds[edge]);
        let before = masks.across_edge(self.function, self.of[phi.index()], block, edge);
        let voted = masks.on_edge(self.function, pred, block);
        let possible = masks.formulas.and(self.holds[pred.index()], voted);
        masks.formulas.and(before, possible)
    }

    fn solve(&mut self, cfg: &Cfg) {
        let function = self.function;
        function.leaves().into_iter().for_each(|leaf| self.of[leaf.index()] = Formula::TRUE);
        let effects = function.placed().filter(|&value| function[value].op.has_effect());
        for value in effects.chain(function.blocks.iter().filter_map(|block| block.exit.condition())) {
            self.demand(value, Formula::TRUE);
        }
        // Values that stand where the entry does not reach are never passed on.
        let mut changed = true;
        while std::mem::take(&mut changed) && self.stale_count > 0 {
            for &block in cfg.order.iter().rev() {
                for &value in function[block].insts.iter().rev() {
                    if std::mem::take(&mut self.stale[value.index()]) {
                        self.stale_count -= 1;
                        self.pass_on(value, block);
                        changed = true;
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn demand(&mut self, value: Value, lanes: Formula) {
        let old = self.of[value.index()];
        if (old != Formula::TRUE) & (old != lanes) {
            self.grow(value, lanes);
        }
    }

    fn grow(&mut self, value: Value, lanes: Formula) {
        let at = value.index();
        let last = self.masks.last_atom(value);
        let formulas = &mut self.masks.formulas;
        let lanes = if formulas.last_atom(lanes) <= last { lanes } else { formulas.project(lanes, last) };
        let grown = formulas.or(self.of[at], lanes);
        if grown != self.of[at] {
            self.growth[at] += 1;
            self.of[at] = if self.growth[at] < MAX_GROWTH { formulas.bounded(grown) } else { Formula::TRUE };
            self.stale_count += usize::from(!std::mem::replace(&mut self.stale[at], true));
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
                    // Most arguments of a dispatcher's phis are leaves, whose demand cannot grow.
                    if self.of(arg) != Formula::TRUE {
                        let before = self.of_argument(value, block, edge);
                        self.demand(arg, before);
                    }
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

    #[inline]
    pub fn choose(&mut self, value: Value) -> Option<Choice> {
        let inst = &self.function[value];
        let mut lanes = self.of[value.index()];
        if lanes == Formula::FALSE {
            return Some(Choice::Unused);
        }
        if !matches!((inst.op, inst.ty), (Op::Select, _) | (Op::And | Op::Or, Type::Bool)) {
            return None;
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
