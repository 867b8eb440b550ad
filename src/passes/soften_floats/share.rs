//! Lets the sums, products and FMAs of a block share one FMA, which is some 200 instructions in integers.
//!
//! Drivers inline every call, so the block becomes a loop. Each turn does the FMA, and then branches on a counter to the
//! code that followed that operation, which ends by setting the next operands.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Block, Builder, Emit, Exit, Format, Function, Inst, Op, Type, Uniformity, Value, Var};
use crate::passes::edit::dispatch;
use crate::passes::promote_variables;

/// Up to this many operations in a function, each gets its own code, which is faster.
const MOST_UNSHARED: usize = 12;
/// With fewer in a block, a loop saves too little.
const FEWEST_SHARED: usize = 3;

pub fn share_routines(function: &mut Function, is_long: impl Fn(&Function, &Inst) -> bool) {
    let is_site = |&value: &Value| {
        matches!(function[value].op, Op::FAdd | Op::FMul | Op::Fma) && is_long(function, &function[value])
    };
    let sites: FxHashSet<Value> = function.placed().filter(is_site).collect();
    if sites.len() <= MOST_UNSHARED {
        return;
    }
    let (uniformity, escapes) = (Uniformity::new(function), escapes(function));
    let mut moved = FxHashMap::default();
    for block in function.block_ids() {
        let of_type = |ty| {
            let all = function[block].insts.iter().copied();
            all.filter(|value| sites.contains(value) && function[*value].ty == ty).collect::<FxHashSet<_>>()
        };
        let chosen = [Type::B32, Type::B64].map(of_type).into_iter().max_by_key(FxHashSet::len).unwrap_or_default();
        if chosen.len() >= FEWEST_SHARED {
            share(function, block, &chosen, &uniformity, &escapes, &mut moved);
        }
    }
    function.map_operands(|value| moved.get(&value).copied().unwrap_or(value));
    promote_variables(function);
}

/// For each value, whether a phi, a branch or another block uses it.
fn escapes(function: &Function) -> Vec<bool> {
    let (homes, mut escapes) = (function.homes(), vec![false; function.value_count()]);
    for block in function.block_ids() {
        for inst in function[block].insts.iter().map(|&value| &function[value]) {
            inst.operands().for_each(|it| escapes[it.index()] |= inst.op == Op::Phi || homes[it.index()] != block);
        }
        function[block].exit.condition().into_iter().for_each(|condition| escapes[condition.index()] = true);
    }
    escapes
}

/// Adds to `moved` the values that stand for the block's own after the loop.
fn share(
    function: &mut Function,
    block: Block,
    sites: &FxHashSet<Value>,
    uniformity: &Uniformity,
    escapes: &[bool],
    moved: &mut FxHashMap<Value, Value>,
) {
    let insts = std::mem::take(&mut function[block].insts);
    let first = insts.iter().position(|value| sites.contains(value)).unwrap_or_default();
    function[block].insts.extend(&insts[..first]);
    // A step begins with the result of an operation.
    let steps: Vec<&[Value]> = insts[first..].chunk_by(|_, next| !sites.contains(next)).collect();
    let last = steps.len() - 1;
    let mut last_uses = FxHashMap::default();
    for (index, step) in steps.iter().enumerate() {
        let users = step[1..].iter().chain(steps.get(index + 1).map(|next| &next[0]));
        last_uses.extend(users.flat_map(|&user| function[user].operands()).map(|operand| (operand, index)));
    }
    last_uses.extend(insts[first..].iter().filter(|value| escapes[value.index()]).map(|&value| (value, last)));

    let ty = function[steps[0][0]].ty;
    let (counter, operands) = (function.add_var(Type::B32), [(); 3].map(|()| function.add_var(ty)));
    let (routine, blocks) = (function.add_block(), steps.iter().map(|_| function.add_block()).collect::<Vec<_>>());
    let mut b = Builder::new(function, routine);
    let [x, y, z] = operands.map(|var| b.get(var));
    let result = b.fma(x, y, z);
    let onward = dispatch(function, counter, &blocks);
    function.set_exit(routine, Exit::Jump(onward));
    function.move_exit(block, blocks[last]);
    let call = |function: &mut Function, from: Block, index: usize, inst: Inst| {
        let mut b = Builder::new(function, from);
        let args = match (inst.op, inst.args.as_slice()) {
            (Op::FAdd, &[x, y]) => [x, b.like(x, 1.0), y],
            (Op::FMul, &[x, y]) => [x, y, b.like(x, Format::of(ty).sign())],
            (_, args) => [args[0], args[1], args[2]],
        };
        operands.into_iter().zip(args).for_each(|(var, arg)| b.set(var, arg));
        nest!(b, set(counter, b32(index as u32)));
        function.set_exit(from, Exit::Jump(routine));
    };

    let mut pool = Pool::default();
    for (index, (step, &home)) in steps.iter().zip(&blocks).enumerate() {
        // Instructions are copied, so that the old values remain only where they are used after the loop.
        let mut step_values = Step { home, copies: FxHashMap::from_iter([(step[0], result)]) };
        for &value in &step[1..] {
            let inst = step_values.translate(function, &pool, value);
            step_values.copies.insert(value, Builder::new(function, home).place(inst));
        }
        if index == last {
            let escaping = insts[first..].iter().filter(|value| escapes[value.index()]);
            moved.extend(escaping.map(|&value| (value, step_values.fetch(function, &pool, value))));
            break;
        }
        let next = step_values.translate(function, &pool, steps[index + 1][0]);
        call(function, home, index + 1, next);
        pool.held.retain(|value, _| last_uses[value] > index);
        for &value in step.iter().filter(|value| last_uses.get(value).is_some_and(|&used| used > index)) {
            let var = pool.take(function, value, uniformity.is_uniform(value));
            Builder::new(function, home).set(var, step_values.copies[&value]);
        }
    }
    // Nothing is carried in from an earlier run of the block.
    for &(var, (ty, _)) in &pool.all {
        let nothing = if ty <= Type::B64 { function.constant(ty, 0) } else { function.leaf(Op::Undef, ty) };
        Builder::new(function, block).set(var, nothing);
    }
    call(function, block, 0, function[steps[0][0]].clone());
}

/// The block of a step, and what stands for each old value in it.
struct Step {
    home: Block,
    copies: FxHashMap<Value, Value>,
}

impl Step {
    fn fetch(&mut self, function: &mut Function, pool: &Pool, value: Value) -> Value {
        match pool.held.get(&value) {
            Some(&var) => *self.copies.entry(value).or_insert_with(|| Builder::new(function, self.home).get(var)),
            None => self.copies.get(&value).copied().unwrap_or(value),
        }
    }

    fn translate(&mut self, function: &mut Function, pool: &Pool, value: Value) -> Inst {
        let mut inst = function[value].clone();
        inst.map_operands(|operand| self.fetch(function, pool, operand));
        inst
    }
}

/// The variables that carry values from one step to a later one. They are reused, as each is live throughout the loop.
#[derive(Default)]
struct Pool {
    /// Each with its type, and whether it is for uniform values.
    all: Vec<(Var, (Type, bool))>,
    held: FxHashMap<Value, Var>,
}

impl Pool {
    fn take(&mut self, function: &mut Function, value: Value, uniform: bool) -> Var {
        let kind = (function[value].ty, uniform);
        let busy: FxHashSet<Var> = self.held.values().copied().collect();
        let free = self.all.iter().find(|(var, its_kind)| *its_kind == kind && !busy.contains(var));
        let var = free.map(|&(var, _)| var).unwrap_or_else(|| {
            let var = function.add_var(kind.0);
            self.all.push((var, kind));
            var
        });
        self.held.insert(value, var);
        var
    }
}
