//! Folds constants, applies local identities and merges equal values, until nothing changes.

mod constants;
mod forms;
mod lanes;
mod logic;
mod wide;

use rustc_hash::{FxHashMap, FxHashSet};

use super::edit::Forwarding;
use super::remove_dead_code;
use super::simplify_flow::simplify_flow;
use crate::ir::{Block, Cfg, Emit, Function, Inst, Op, Type, Value};
use forms::Forms;

/// A round sees a loop's phis before their arguments, so nested loops take several.
const MAX_ROUNDS: usize = 12;

/// An instruction that was edited has this heat, and each user one less. The rules look no deeper into operands, so they
/// are tried on none that is cold.
const EDITED: u8 = 4;
/// In place of the heat of a value that another now stands for.
const REPLACED: u8 = u8::MAX;

pub fn simplify(function: &mut Function) {
    if function.is_settled() {
        return;
    }
    if function.edit_count() > function.placed_count() / 2 {
        remove_dead_code(function);
    }
    for _ in 0..MAX_ROUNDS {
        let again = round(function);
        if !(simplify_flow(function) || again) {
            break;
        }
    }
    remove_dead_code(function);
    if function.placed_count() < function.value_count() / 2 {
        function.compact();
    }
    function.settle();
}

/// Says whether another round could find more.
fn round(function: &mut Function) -> bool {
    let cfg = Cfg::new(function);
    // Cold values that are equal were merged before, unless one has only now come to dominate the other.
    let cold_are_distinct = function.has_settled_edges();
    let mut heat = vec![0; function.value_count()];
    function.take_edits().for_each(|value| heat[value.index()] = EDITED);
    function.leaves().into_iter().for_each(|leaf| heat[leaf.index()] = 0);
    let mut folder = Folder {
        known: Forms::new(function),
        homes: vec![None; function.value_count()],
        function,
        cfg: &cfg,
        block: Block::ENTRY,
        guard: None,
        low_halves: FxHashMap::default(),
    };
    let mut forwarding = Forwarding::default();
    let mut old = Vec::new();
    for &block in &cfg.order {
        folder.block = block;
        old.append(&mut folder.function[block].insts);
        for value in old.drain(..) {
            let (inst, mut hottest) = (&folder.function[value], 0);
            inst.visit_operands(|operand| hottest = heat[operand.index()].max(hottest));
            let is_cold = (hottest <= 1) & (heat[value.index()] == 0) & (inst.op != Op::Phi);
            if is_cold & cold_are_distinct && folder.known.add_unsearched(inst, value) {
                folder.put(value);
                continue;
            }
            if hottest == REPLACED {
                folder.function[value].map_operands(|operand| forwarding.resolve(operand));
            }
            let own = heat[value.index()].max(hottest.saturating_sub(1)).min(EDITED);
            let new = match folder.function[value].op {
                Op::Phi => folder.only_argument(value).unwrap_or_else(|| folder.keep(value)),
                _ if own == 0 => folder.keep(value),
                _ => folder.fold(folder.function[value].clone(), Some(value)),
            };
            // No rule looks through a phi.
            heat[value.index()] = if matches!(folder.function[value].op, Op::Phi) { heat[value.index()] } else { own };
            if new != value {
                forwarding.insert(value, new);
                heat[value.index()] = REPLACED;
            }
        }
    }
    let again = folder.finish(&forwarding);
    function.settle_edges();
    again
}

/// A builder that simplifies all that it is given.
struct Folder<'a> {
    function: &'a mut Function,
    cfg: &'a Cfg,
    block: Block,
    guard: Option<Value>,
    known: Forms,
    /// The block of each value that this round has placed.
    homes: Vec<Option<Block>>,
    low_halves: FxHashMap<Value, (Value, Block)>,
}

impl Emit for Folder<'_> {
    fn function(&mut self) -> &mut Function {
        self.function
    }

    fn guard(&mut self) -> &mut Option<Value> {
        &mut self.guard
    }

    fn place(&mut self, inst: Inst) -> Value {
        self.fold(inst, None)
    }
}

impl Folder<'_> {
    /// The value of `inst`. If the instruction is still needed it is placed, as `existing` where that is given.
    fn fold(&mut self, mut inst: Inst, existing: Option<Value>) -> Value {
        let mut changed = false;
        match inst.guard.map(|guard| &self.function[guard].op) {
            Some(Op::Const(0) | Op::Undef) => return self.function.leaf(Op::Undef, inst.ty),
            Some(Op::Const(_)) => (inst.guard, changed) = (None, true),
            _ => {}
        }
        if inst.has_operand(|operand| matches!(self.function[operand].op, Op::Undef)) {
            let keeps_undef = |at: usize| matches!(inst.op, Op::Set(_)) || inst.op == Op::Select && at > 0;
            for (at, arg) in inst.args.iter_mut().enumerate() {
                let Inst { op, ty, .. } = self.function[*arg];
                if op == Op::Undef && ty <= Type::B64 && !keeps_undef(at) {
                    (*arg, changed) = (self.function.constant(ty, 0), true);
                }
            }
        }
        let rank = |arg: Value| (self.function.as_const(arg).is_some(), arg);
        if inst.op.is_commutative() && rank(inst.args[1]) < rank(inst.args[0]) {
            inst.args.swap(0, 1);
            changed = true;
        }
        let simpler = self.guarded(inst.guard, |folder| {
            constants::evaluate(folder.function, &inst)
                .or_else(|| logic::simplify(folder, &inst))
                .or_else(|| wide::simplify(folder, &inst))
                .or_else(|| lanes::simplify(folder, &inst))
        });
        let value = match (simpler, existing) {
            (Some(simpler), _) => return simpler,
            (None, Some(value)) => {
                if changed {
                    self.function[value] = inst;
                }
                value
            }
            (None, None) => {
                self.homes.resize(self.function.value_count() + 1, None);
                self.function.add_inst(inst)
            }
        };
        self.keep(value)
    }

    /// Places a value, or gives an equal one that is there already.
    #[inline(always)]
    fn keep(&mut self, value: Value) -> Value {
        let (function, block) = (&*self.function, self.block);
        let inst = &function[value];
        let is_phi = matches!(inst.op, Op::Phi);
        if (inst.op.is_pure() || is_phi)
            && let Some(latest) = self.known.find_or_add(function, value)
        {
            let serves = |home| home == block || !is_phi && self.cfg.dominators.dominates(home, block);
            if self.homes[latest.index()].is_some_and(serves) {
                return *latest;
            }
            *latest = value;
        }
        self.put(value);
        value
    }

    #[inline(always)]
    fn put(&mut self, value: Value) {
        self.homes[value.index()] = Some(self.block);
        self.function[self.block].insts.push(value);
    }

    /// Redirects the uses that the round saw too early or not at all. Says whether that has made a phi needless.
    fn finish(mut self, forwarding: &Forwarding) -> bool {
        let mut again = false;
        let mut phis = Vec::new();
        for block in self.function.block_ids() {
            self.block = block;
            forwarding.redirect_exit(self.function, block);
            if !self.cfg.reaches(block) {
                forwarding.redirect_block(self.function, block);
                continue;
            }
            phis.clear();
            phis.extend(self.function.phis(block));
            if phis.iter().filter(|&&phi| forwarding.redirect(self.function, phi)).count() > 0 && !again {
                let forms: FxHashSet<&Inst> = phis.iter().map(|&phi| &self.function[phi]).collect();
                again = forms.len() < phis.len() || phis.iter().any(|&phi| self.only_argument(phi).is_some());
            }
        }
        again
    }

    /// The one value that a phi can have.
    fn only_argument(&mut self, phi: Value) -> Option<Value> {
        let Inst { ty, ref args, .. } = self.function[phi];
        let is_undef = |arg: Value| self.function[arg].op == Op::Undef;
        let mut others = args.iter().copied().filter(|&arg| arg != phi && !is_undef(arg));
        let Some(only) = others.next() else { return Some(self.function.leaf(Op::Undef, ty)) };
        if others.any(|other| other != only) {
            return None;
        }
        let precedes = |home: Block| home != self.block && self.cfg.dominators.dominates(home, self.block);
        let available = !args.iter().any(|&arg| is_undef(arg))
            || self.function[only].op.is_leaf()
            || self.homes[only.index()].is_some_and(precedes);
        available.then_some(only)
    }
}
