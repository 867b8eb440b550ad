//! Keeps the sums of matrix products in the device's layout from one product to the next.
//!
//! The lifter arranges the addend before each product and the result after it. Phis, and operations that treat all
//! registers alike, work in any layout. So where only those lie between the two moves, they are done in the device's,
//! and the moves cancel.

use rustc_hash::{FxHashMap, FxHashSet};

use super::analysis::{groups, spread};
use super::edit::{Anchor, Forwarding, Insertions};
use super::remove_dead_code;
use crate::ir::matrix::Permutation;
use crate::ir::{Cond, Emit, Function, Op, Type, Uniformity, Value};

pub fn keep_arranged(function: &mut Function) {
    let mut permutations = Vec::new();
    for inst in function.placed().map(|value| &function[value]) {
        let Op::Product(..) = inst.op else { continue };
        if let Some(Op::Arrange(there, _)) = inst.args.last().map(|&addend| function[addend].op)
            && !permutations.contains(&there)
        {
            permutations.push(there);
        }
    }
    for there in permutations {
        there.inverse().into_iter().for_each(|back| cancel(function, there, back));
        remove_dead_code(function);
    }
}

fn cancel(function: &mut Function, there: Permutation, back: Permutation) {
    let moves = |wanted| {
        let is_one =
            |&value: &Value| matches!(function[value].op, Op::Arrange(permutation, _) if permutation == wanted);
        function.placed().filter(is_one).collect::<Vec<_>>()
    };
    let roots = moves(there);
    let mut pass = Pass {
        there,
        back,
        descends: spread(function, moves(back), |op| op == Op::Phi || groups::is_lanewise(op)),
        uniformity: Uniformity::new(function),
        out: Insertions::new(function),
        plans: FxHashMap::default(),
        done: FxHashMap::default(),
        open_phis: Vec::new(),
        restored: FxHashMap::default(),
    };
    let mut forwarding = Forwarding::default();
    for root in roots {
        let inst = pass.out.function[root].clone();
        if let (Op::Arrange(_, register), true) = (inst.op, pass.plan(&inst.args).cancels) {
            forwarding.insert(root, pass.arranged(&inst.args, Anchor::After(root))[usize::from(register)]);
        }
    }
    pass.close_phis();
    let Pass { out, restored, .. } = pass;
    out.finish();
    // A use in the block of an old value may stand before its replacement.
    let homes = function.homes();
    for user in function.placed().collect::<Vec<_>>() {
        let mut inst = function[user].clone();
        let is_phi = inst.op == Op::Phi;
        inst.map_operands(|old| {
            let follows = is_phi || function[old].op == Op::Phi || homes[old.index()] != homes[user.index()];
            restored.get(&old).copied().filter(|_| follows).unwrap_or(old)
        });
        function[user] = inst;
    }
    forwarding.apply(function);
}

/// How a group of registers is best had in the device's layout.
#[derive(Clone, Copy)]
struct Plan {
    /// The moves that it takes.
    moves: u32,
    /// Whether it is made anew from a result that is in that layout already. Otherwise it is moved as it is.
    cancels: bool,
}

struct Pass<'a> {
    there: Permutation,
    back: Permutation,
    /// The values that are made from results.
    descends: Vec<bool>,
    uniformity: Uniformity,
    out: Insertions<'a>,
    plans: FxHashMap<Vec<Value>, Plan>,
    done: FxHashMap<Vec<Value>, Vec<Value>>,
    /// The old phis and the new ones, which have no arguments yet.
    open_phis: Vec<[Vec<Value>; 2]>,
    /// For each value that was made anew, the same moved back.
    restored: FxHashMap<Value, Value>,
}

impl Pass<'_> {
    /// The registers that a group is the move back of.
    fn origin(&self, group: &[Value]) -> Option<Vec<Value>> {
        let function = &*self.out.function;
        let args = &function[group[0]].args;
        let is_next = |(at, &value): (u8, &Value)| {
            function[value].op == Op::Arrange(self.back, at) && function[value].args == *args
        };
        (0..).zip(group).all(is_next).then(|| args.to_vec())
    }

    fn is_shared(&self, group: &[Value]) -> bool {
        groups::common(group).is_some_and(|value| self.uniformity.is_uniform(value))
    }

    fn plan(&mut self, group: &[Value]) -> Plan {
        const FREE: Plan = Plan { moves: 0, cancels: true };
        if let Some(&plan) = self.plans.get(group) {
            return plan;
        }
        if self.origin(group).is_some() {
            return FREE;
        }
        if self.is_shared(group) {
            return Plan { moves: 0, cancels: false };
        }
        let (op, ty) = (self.out.function[group[0]].op, self.out.function[group[0]].ty);
        let moved = Plan { moves: 1, cancels: false };
        let can_move = |arg: &Value| self.out.function[*arg].ty <= Type::B32;
        let is_candidate = (op == Op::Phi && ty == Type::B32 || groups::is_lanewise(op))
            && self.out.function[group[0]].args.iter().all(can_move)
            && group.iter().all(|value| self.descends[value.index()])
            && group.iter().collect::<FxHashSet<_>>().len() == group.len()
            && self.out.span(group).is_some();
        let Some(arguments) = groups::arguments(self.out.function, group).filter(|_| is_candidate) else {
            return moved;
        };
        self.plans.insert(group.to_vec(), FREE);
        let plans: Vec<Plan> = arguments.iter().map(|argument| self.plan(argument)).collect();
        // What enters a loop is moved once, however often the loop runs.
        let moves = if op == Op::Phi { 0 } else { plans.iter().map(|plan| plan.moves).sum() };
        let plan =
            if moves <= 1 && plans.iter().any(|plan| plan.cancels) { Plan { moves, cancels: true } } else { moved };
        self.plans.insert(group.to_vec(), plan);
        plan
    }

    /// A group in the device's layout, for use at an anchor.
    fn arranged(&mut self, group: &[Value], user: Anchor) -> Vec<Value> {
        if let Some(values) = self.origin(group).or_else(|| self.done.get(group).cloned()) {
            return values;
        }
        if self.is_shared(group) {
            return group.to_vec();
        }
        let parts = self.out.span(group).zip(groups::arguments(self.out.function, group));
        let Some(((block, _, last), arguments)) = parts.filter(|_| self.plan(group).cancels) else {
            self.out.anchor = user;
            return self.moved(group, self.there);
        };
        let (op, ty) = (self.out.function[group[0]].op, self.out.function[group[0]].ty);
        let new: Vec<Value>;
        if op == Op::Phi {
            self.out.anchor = Anchor::Start(block);
            new = group.iter().map(|_| self.out.emit(op, ty, &[])).collect();
            self.open_phis.push([group.to_vec(), new.clone()]);
            self.out.anchor = Anchor::AfterPhis(block);
        } else {
            let anchor = Anchor::After(self.out.function[block].insts[last]);
            let arguments: Vec<_> = arguments.iter().map(|argument| self.arranged(argument, anchor)).collect();
            self.out.anchor = anchor;
            let make = |at: usize| self.out.emit(op, ty, &arguments.iter().map(|each| each[at]).collect::<Vec<_>>());
            new = (0..group.len()).map(make).collect();
        }
        if ty == Type::B32 {
            let restored = self.moved(&new, self.back);
            self.restored.extend(group.iter().copied().zip(restored));
        }
        self.done.insert(group.to_vec(), new.clone());
        new
    }

    fn moved(&mut self, group: &[Value], permutation: Permutation) -> Vec<Value> {
        let out = &mut self.out;
        let ty = out.ty(group[0]);
        let words: Vec<_> =
            group.iter().map(|&value| if ty == Type::B32 { value } else { out.zext(value, Type::B32) }).collect();
        let register = |at: u8| {
            let word = out.emit(Op::Arrange(permutation, at), Type::B32, &words);
            match ty {
                Type::Bool => out.compare(Cond::Ne, word, 0),
                Type::B16 => out.emit(Op::Narrow, ty, &[word]),
                _ => word,
            }
        };
        (0..group.len() as u8).map(register).collect()
    }

    fn close_phis(&mut self) {
        while let Some([old, new]) = self.open_phis.pop() {
            let Some((block, ..)) = self.out.span(&old) else { continue };
            for (edge, pred) in self.out.function[block].preds.clone().into_iter().enumerate() {
                let incoming: Vec<_> = old.iter().map(|&phi| self.out.function[phi].args[edge]).collect();
                for (&phi, value) in new.iter().zip(self.arranged(&incoming, Anchor::End(pred))) {
                    self.out.function[phi].args.push(value);
                }
            }
        }
    }
}
