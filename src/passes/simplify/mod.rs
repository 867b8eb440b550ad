//! Folds constants, applies local identities and merges equal values, until nothing changes.

mod constants;
mod lanes;
mod logic;
mod wide;

use std::hash::BuildHasher;

use hashbrown::hash_table::{Entry, HashTable};
use rustc_hash::{FxBuildHasher, FxHashMap};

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

/// Does nothing if the function is still as the last call left it, which `settled` remembers.
pub fn simplify_changes(function: &mut Function, settled: &mut Option<u64>) {
    if settled.is_none() || *settled != Some(function.fingerprint()) {
        simplify(function);
        *settled = Some(function.fingerprint());
    }
}

/// Says whether another round could find more: that is, whether a phi changed after it was looked at.
fn round(function: &mut Function) -> bool {
    let cfg = Cfg::new(function);
    let homes = function.homes();
    let known = HashTable::with_capacity(function.blocks.iter().map(|block| block.insts.len()).sum());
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
    /// The latest placed value of each form, found by the hash of its instruction.
    known: HashTable<(Value, Block)>,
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
        let rank = |arg: Value| (self.function.as_const(arg).is_some(), arg);
        if inst.op.is_commutative() && rank(inst.args[1]) < rank(inst.args[0]) {
            inst.args.swap(0, 1);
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
        let (function, block) = (&mut *self.function, self.block);
        let value = existing.unwrap_or(Value::new(function.value_count()));
        if inst.op.is_pure() || inst.op == Op::Phi {
            let hash = |inst: &Inst| FxBuildHasher.hash_one(inst);
            match self.known.entry(
                hash(&inst),
                |&(other, _)| function[other] == inst,
                |&(other, _)| hash(&function[other]),
            ) {
                Entry::Occupied(mut entry) => {
                    let (other, home) = *entry.get();
                    if home == block || inst.op != Op::Phi && self.cfg.dominators.dominates(home, block) {
                        return other;
                    }
                    *entry.get_mut() = (value, block);
                }
                Entry::Vacant(entry) => _ = entry.insert((value, block)),
            }
        }
        match existing {
            Some(value) => function[value] = inst,
            None => _ = function.add_inst(inst),
        }
        function[block].insts.push(value);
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
