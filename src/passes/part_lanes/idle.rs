//! Proves that a region does nothing for a lane that did not vote for it: no access, and no change to a value that matters.

use rustc_hash::FxHashSet;

use super::regions::{Kind, Region, Regions};
use crate::ir::{Block, Cfg, Function, Op, Type, Value};
use crate::passes::analysis::{Demands, Formula, Masks};

/// The lanes that are only dragged along. In a loop, those of which the start of a turn shows that they will not vote.
pub fn lanes(masks: &mut Masks, region: &Region) -> Formula {
    let voting = masks.of(region.vote.lanes);
    let active = match region.kind {
        Kind::Skipped => voting,
        Kind::Repeated => masks.at_top(voting, region.vote.some),
    };
    masks.formulas.not(active)
}

pub fn drop_unproven(function: &Function, cfg: &Cfg, demands: &mut Demands, regions: &mut Regions) {
    let homes = function.homes();
    // The values that each loop hands on.
    let mut results = vec![Vec::new(); function.blocks.len()];
    for &block in &cfg.order {
        let mut note = |value: Value| {
            let home = homes[value.index()];
            if home != block {
                let left = regions.around(home).take_while(|&index| !regions.contains(index, block));
                let loops = left.map(|index| regions[index]).filter(|region| region.kind == Kind::Repeated);
                loops.for_each(|region| results[region.vote.some.index()].push(value));
            }
        };
        function[block].insts.iter().for_each(|&value| function[value].visit_operands(&mut note));
        function[block].exit.condition().into_iter().for_each(note);
    }

    for &block in &cfg.order {
        for inst in function[block].insts.iter().map(|&value| &function[value]).filter(|inst| inst.op.has_effect()) {
            // A loop that writes may hold a lock, which a driver could move out of it and past the waiting lanes.
            regions.drop_around(block, |region| {
                let masks = &mut demands.masks;
                let (idle, acting) = (lanes(masks, region), inst.guard.map_or(Formula::TRUE, |guard| masks.of(guard)));
                region.kind == Kind::Repeated || masks.formulas.and(idle, acting) != Formula::FALSE
            });
        }
    }

    for index in regions.kept().collect::<Vec<_>>() {
        let region = regions[index];
        let idle = lanes(&mut demands.masks, &region);
        let contains = &|block: Block| regions.contains(index, block);
        let mut proof = Proof { function, demands, homes: &homes, contains, region, idle };
        let holds = match region.kind {
            Kind::Skipped => proof.of_skip(),
            Kind::Repeated => proof.of_loop(&results[region.vote.some.index()]),
        };
        if !holds {
            regions.drop(index);
        }
    }
}

struct Proof<'a, 'f> {
    function: &'a Function,
    demands: &'a mut Demands<'f>,
    homes: &'a [Block],
    contains: &'a dyn Fn(Block) -> bool,
    region: Region,
    idle: Formula,
}

impl Proof<'_, '_> {
    fn when_idle(&mut self, lanes: Formula) -> Formula {
        self.demands.masks.formulas.and(lanes, self.idle)
    }

    /// Each value that leaves must be the one that skipping gives.
    fn of_skip(&mut self) -> bool {
        let (function, after) = (self.function, self.region.vote.none);
        let skip = function.edge_index(self.region.branch, after);
        let mut edges = (0..function[after].preds.len()).filter(|&edge| (self.contains)(function[after].preds[edge]));
        edges.all(|edge| {
            function.phis(after).all(|phi| {
                let [run, skipped] = [edge, skip].map(|edge| function[phi].args[edge]);
                if function[phi].ty == Type::Bool {
                    let [run, skipped] = [run, skipped].map(|value| self.when_idle(self.demands.masks.of(value)));
                    return run == skipped;
                }
                let wanted = self.demands.of_argument(phi, after, edge);
                self.is_still(run, skipped, wanted)
            })
        })
    }

    /// A lane that has not voted must be idle in the next turn, and that must leave each result as it was.
    fn of_loop(&mut self, results: &[Value]) -> bool {
        let active = self.demands.masks.formulas.not(self.idle);
        let mut is_steady = FxHashSet::default();
        self.after_leaving(active) == Formula::FALSE
            && results.iter().all(|&value| self.is_steady(value, &mut is_steady))
    }

    /// The lanes that do not vote for another turn, and in which a formula may hold in that turn.
    fn after_leaving(&mut self, formula: Formula) -> Formula {
        let (function, masks, header) = (self.function, &mut self.demands.masks, self.region.vote.some);
        let at_top = masks.at_top(formula, header);
        let before = masks.across_edge(function, at_top, header, function.edge_index(self.region.branch, header));
        masks.formulas.without(before, masks.of(self.region.vote.lanes))
    }

    /// Whether a value is the same in an idle turn as in the turn before, or is not wanted.
    fn is_steady(&mut self, value: Value, known: &mut FxHashSet<Value>) -> bool {
        let (function, header) = (self.function, self.region.vote.some);
        if function[value].op.is_leaf() || !(self.contains)(self.homes[value.index()]) || known.contains(&value) {
            return true;
        }
        let is_steady = if function[value].ty == Type::Bool {
            let yes = self.demands.masks.of(value);
            [yes, self.demands.masks.formulas.not(yes)].into_iter().all(|truth| {
                let next = self.when_idle(truth);
                let before = self.after_leaving(next);
                self.demands.masks.formulas.implies(before, truth)
            })
        } else {
            let (wanted, back) = (self.demands.of(value), function.edge_index(self.region.branch, header));
            let mut carriers = function.phis(header).filter(|&phi| function[phi].args[back] == value);
            self.when_idle(wanted) == Formula::FALSE
                || carriers.any(|phi| self.is_still(value, phi, wanted))
                || function[value].op.is_pure()
                    && !function[value].op.crosses_lanes()
                    && function[value].operands().all(|operand| self.is_steady(operand, known))
        };
        known.extend(is_steady.then_some(value));
        is_steady
    }

    /// Whether `value` is `old` in the idle lanes among those that want it.
    fn is_still(&mut self, value: Value, old: Value, wanted: Formula) -> bool {
        let function = self.function;
        let (mut pending, mut seen) = (vec![(value, wanted)], FxHashSet::default());
        while let Some((value, wanted)) = pending.pop() {
            if value == old || self.when_idle(wanted) == Formula::FALSE || !seen.insert(value) {
                continue;
            }
            let (inst, home) = (&function[value], self.homes[value.index()]);
            // The phis of a loop's own header hold values of an earlier turn.
            let is_carried = self.region.kind == Kind::Repeated && home == self.region.vote.some;
            match (inst.op, inst.args.as_slice()) {
                _ if inst.guard.is_some() || !(self.contains)(home) => return false,
                (Op::Select, &[condition, yes, no]) => {
                    let (wanted, condition) = (self.demands.of(value), self.demands.masks.of(condition));
                    let formulas = &mut self.demands.masks.formulas;
                    pending.extend([(yes, formulas.and(wanted, condition)), (no, formulas.without(wanted, condition))]);
                }
                (Op::Phi, args) if !is_carried => {
                    let arguments = args.iter().enumerate();
                    pending.extend(arguments.map(|(edge, &arg)| (arg, self.demands.of_argument(value, home, edge))));
                }
                _ => return false,
            }
        }
        true
    }
}
