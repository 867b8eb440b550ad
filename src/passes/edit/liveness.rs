//! Which variables are live where, asked before edges are rerouted through a dispatcher.
//!
//! A dispatcher seems to lead anywhere, so all that is live at any of its targets would seem live on every way to it, and
//! get a phi at every merge. Making the others undefined on each way in keeps each variable to where it is really used.

use crate::ir::{Block, Builder, Emit, Function, Op, Var};

/// The variables that are live at the top of each block, in order.
pub struct Liveness(Vec<Vec<Var>>);

impl Liveness {
    pub fn new(function: &Function) -> Self {
        let mut writers: Vec<Vec<Block>> = vec![Vec::new(); function.vars.len()];
        let mut readers = writers.clone();
        for block in function.block_ids() {
            for &value in &function[block].insts {
                match function[value].op {
                    Op::Get(var) if writers[var.index()].last() != Some(&block) => readers[var.index()].push(block),
                    Op::Set(var) => writers[var.index()].push(block),
                    _ => {}
                }
            }
        }
        let mut live: Vec<Vec<Var>> = vec![Vec::new(); function.blocks.len()];
        // For each block, the last variable that it writes, and the last that is live there.
        let mut marks = vec![[None; 2]; function.blocks.len()];
        for (index, (writers, mut readers)) in writers.into_iter().zip(readers).enumerate() {
            let var = Var::new(index);
            writers.iter().for_each(|block| marks[block.index()][0] = Some(var));
            while let Some(block) = readers.pop() {
                if marks[block.index()][1].replace(var) != Some(var) {
                    live[block.index()].push(var);
                    readers.extend(function[block].preds.iter().filter(|pred| marks[pred.index()][0] != Some(var)));
                }
            }
        }
        Self(live)
    }

    pub fn at(&self, block: Block) -> &[Var] {
        &self.0[block.index()]
    }

    pub fn at_any(&self, blocks: &[Block]) -> Vec<Var> {
        let mut vars: Vec<Var> = blocks.iter().flat_map(|&block| self.at(block)).copied().collect();
        vars.sort_unstable();
        vars.dedup();
        vars
    }
}

/// Makes those of `all` that are not `kept` undefined.
pub fn forget(builder: &mut Builder, all: &[Var], kept: &[Var]) {
    for &var in all.iter().filter(|var| kept.binary_search(var).is_err()) {
        let nothing = builder.function.leaf(Op::Undef, builder.function.vars[var.index()]);
        builder.set(var, nothing);
    }
}
