//! Folds constants, applies local identities and merges equal values, until nothing changes.

mod constants;
mod lanes;
mod logic;
mod wide;

use rustc_hash::FxHashMap;

use super::edit::Forwarding;
use super::remove_dead_code;
use super::simplify_flow::simplify_flow;
use crate::ir::{Block, Cfg, Emit, Function, Inst, Op, Type, Value};

/// A round sees a loop's phis before their arguments, so nested loops take several.
const MAX_ROUNDS: usize = 12;

pub fn simplify(function: &mut Function) {
    for _ in 0..MAX_ROUNDS {
        remove_dead_code(function);
        let again = round(function);
        if !(simplify_flow(function) || again) {
            break;
        }
    }
    remove_dead_code(function);
    function.compact();
}

/// Says whether another round could find more: that is, whether a phi changed after it was looked at.
fn round(function: &mut Function) -> bool {
    let cfg = Cfg::new(function);
    let homes = function.homes();
    let known = FxHashMap::with_capacity_and_hasher(function.placed().count(), Default::default());
    let mut folder =
        Folder { function, cfg: &cfg, block: Block::ENTRY, guard: None, known, low_halves: FxHashMap::default() };
    let mut forwarding = Forwarding::default();
    let mut phis = Vec::new();
    for &block in &cfg.order {
        folder.block = block;
        for value in std::mem::take(&mut folder.function[block].insts) {
            folder.function[value].map_operands(|operand| forwarding.resolve(operand));
            let inst = folder.function[value].clone();
            let new = match inst.op {
                Op::Phi => folder.only_argument(value, &homes).unwrap_or_else(|| folder.keep(inst, Some(value))),
                _ => folder.fold(inst, Some(value)),
            };
            if new != value {
                forwarding.insert(value, new);
            } else if folder.function[value].op == Op::Phi {
                phis.push(value);
            }
        }
    }
    let again = phis.iter().any(|&phi| function[phi].args.iter().any(|&arg| forwarding.resolve(arg) != arg));
    forwarding.apply(function);
    again
}

/// A builder that simplifies all that it is given.
struct Folder<'a> {
    function: &'a mut Function,
    cfg: &'a Cfg,
    block: Block,
    guard: Option<Value>,
    known: FxHashMap<Inst, (Value, Block)>,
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
        match inst.guard.map(|guard| self.function[guard].op) {
            Some(Op::Const(0) | Op::Undef) => return self.function.leaf(Op::Undef, inst.ty),
            Some(Op::Const(_)) => inst.guard = None,
            _ => {}
        }
        let keeps_undef = |at: usize| matches!(inst.op, Op::Set(_)) || inst.op == Op::Select && at > 0;
        for (at, arg) in inst.args.iter_mut().enumerate() {
            let Inst { op, ty, .. } = self.function[*arg];
            if op == Op::Undef && ty <= Type::B64 && !keeps_undef(at) {
                *arg = self.function.constant(ty, 0);
            }
        }
        if inst.op.is_commutative() {
            inst.args.sort_by_key(|&arg| (self.function.as_const(arg).is_some(), arg));
        }
        let simpler = self.guarded(inst.guard, |folder| {
            constants::evaluate(folder.function, &inst)
                .or_else(|| logic::simplify(folder, &inst))
                .or_else(|| wide::simplify(folder, &inst))
                .or_else(|| lanes::simplify(folder, &inst))
        });
        simpler.unwrap_or_else(|| self.keep(inst, existing))
    }

    fn keep(&mut self, inst: Inst, existing: Option<Value>) -> Value {
        let shareable = inst.op.is_pure() || inst.op == Op::Phi;
        if shareable && let Some(&(value, home)) = self.known.get(&inst) {
            let serves =
                if inst.op == Op::Phi { home == self.block } else { self.cfg.dominators.dominates(home, self.block) };
            if serves {
                return value;
            }
        }
        let value = existing.unwrap_or_else(|| self.function.add_inst(inst.clone()));
        self.function[self.block].insts.push(value);
        if shareable {
            self.known.insert(inst.clone(), (value, self.block));
        }
        self.function[value] = inst;
        value
    }

    /// The one value that a phi can have.
    fn only_argument(&mut self, phi: Value, homes: &[Block]) -> Option<Value> {
        let Inst { ty, ref args, .. } = self.function[phi];
        let is_undef = |arg: Value| self.function[arg].op == Op::Undef;
        let mut others = args.iter().copied().filter(|&arg| arg != phi && !is_undef(arg));
        let Some(only) = others.next() else { return Some(self.function.leaf(Op::Undef, ty)) };
        let precedes = |&home: &Block| home != self.block && self.cfg.dominators.dominates(home, self.block);
        let available = !args.iter().any(|&arg| is_undef(arg))
            || self.function[only].op.is_leaf()
            || homes.get(only.index()).is_some_and(precedes);
        (others.all(|other| other == only) && available).then_some(only)
    }
}
