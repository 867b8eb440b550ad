//! Rerouting control flow through a branch on a program counter.

use rustc_hash::FxHashMap;

use crate::ir::{Args, Block, Builder, Cond, Emit, Exit, Function, Inst, Op, Type, Value, Var};

/// Passes the values that cross blocks through variables. A block then need not dominate those that it did.
pub fn demote_values(function: &mut Function) {
    let homes = function.homes();
    let mut vars: Vec<Option<Var>> = vec![None; function.value_count()];
    let mut loaded: FxHashMap<(Value, Block), Value> = FxHashMap::default();
    let mut local = |function: &mut Function, value: Value, block: Block| {
        if function[value].op.is_leaf() || homes[value.index()] == block {
            return value;
        }
        let var = *vars[value.index()].get_or_insert_with(|| function.add_var(function[value].ty));
        *loaded.entry((value, block)).or_insert_with(|| Builder::new(function, block).get(var))
    };
    for block in function.block_ids() {
        for value in std::mem::take(&mut function[block].insts) {
            if function[value].op != Op::Phi {
                let mut inst = function[value].clone();
                inst.map_operands(|operand| local(function, operand, block));
                function[value] = inst;
            }
            function[block].insts.push(value);
        }
        function[block].exit = function[block].exit.map_condition(|condition| local(function, condition, block));
    }
    for block in function.block_ids() {
        for phi in function.phis(block).collect::<Vec<_>>() {
            let mut args = std::mem::take(&mut function[phi].args);
            (0..args.len()).for_each(|edge| args[edge] = local(function, args[edge], function[block].preds[edge]));
            function[phi].args = args;
        }
    }
    for block in function.block_ids() {
        for value in function[block].insts.clone() {
            if let Some(&Some(var)) = vars.get(value.index()) {
                Builder::new(function, block).set(var, value);
            }
        }
    }
}

/// Makes each of the variables `all`, which are in order, undefined on the ways into `head` that do not keep it.
///
/// A dispatcher seems to lead anywhere. Without this, all that is live at any of its targets would seem live on every way
/// to it, and get a phi at every merge.
pub fn carry<'a>(function: &mut Function, head: Block, all: &[Var], kept: impl Fn(usize) -> &'a [Var]) {
    let preds = function[head].preds.clone();
    let undefined = |var: &Var| undefined_args(function, function.vars[var.index()], preds.len());
    let mut columns: Vec<Args> = all.iter().map(undefined).collect();
    for (edge, &pred) in preds.iter().enumerate() {
        for &var in kept(edge) {
            columns[all.partition_point(|&other| other < var)][edge] = Builder::new(function, pred).get(var);
        }
    }
    let old_phis = function.phis(head).count();
    let rest = function[head].insts.split_off(old_phis);
    let b = &mut Builder::new(function, head);
    let phi = |args: Args| {
        let ty = b.ty(args[0]);
        b.place(Inst { args, ..Inst::new(Op::Phi, ty, &[]) })
    };
    let phis: Vec<Value> = columns.into_iter().map(phi).collect();
    all.iter().zip(phis).for_each(|(&var, phi)| b.set(var, phi));
    function[head].insts.extend(rest);
}

pub fn undefined_args(function: &mut Function, ty: Type, count: usize) -> Args {
    Args::from_elem(function.leaf(Op::Undef, ty), count)
}

/// Makes a block that goes to `targets[counter]`, by a binary search.
pub fn dispatch(function: &mut Function, counter: Var, targets: &[Block]) -> Block {
    let head = function.add_block();
    let root = search(function, counter, targets, 0);
    function.set_exit(head, Exit::Jump(root));
    head
}

fn search(function: &mut Function, counter: Var, targets: &[Block], first: usize) -> Block {
    if let [only] = targets {
        return *only;
    }
    let (low, high) = targets.split_at(targets.len() / 2);
    let middle = first + low.len();
    let (below, above) = (search(function, counter, low, first), search(function, counter, high, middle));
    let block = function.add_block();
    let mut builder = Builder::new(function, block);
    let index = builder.get(counter);
    let is_below = builder.compare(Cond::LtU, index, middle as u64);
    function.set_exit(block, Exit::Branch(is_below, below, above));
    block
}
