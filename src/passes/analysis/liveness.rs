//! Which variables are live where.

use crate::ir::{Block, Function, Op, Var};

pub struct Liveness {
    /// Where the variables of each block start in `live`, and last where they end.
    starts: Vec<u32>,
    live: Vec<Var>,
    /// For each variable, the blocks that write it.
    pub writers: Vec<Vec<Block>>,
}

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
        let (mut found, mut starts) = (Vec::new(), vec![0; function.blocks.len() + 1]);
        // For each block, the last variable that it writes, and the last that is live there.
        let mut marks = vec![[usize::MAX; 2]; function.blocks.len()];
        for (var, mut readers) in readers.into_iter().enumerate() {
            writers[var].iter().for_each(|block| marks[block.index()][0] = var);
            while let Some(block) = readers.pop() {
                if std::mem::replace(&mut marks[block.index()][1], var) != var {
                    found.push((block, Var::new(var)));
                    starts[block.index()] += 1;
                    for &pred in function[block].preds.iter().filter(|pred| !marks[pred.index()].contains(&var)) {
                        readers.push(pred);
                    }
                }
            }
        }
        // A counting sort by block.
        (1..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        let mut live = vec![Var::new(0); found.len()];
        for (block, var) in found.into_iter().rev() {
            starts[block.index()] -= 1;
            live[starts[block.index()] as usize] = var;
        }
        Self { starts, live, writers }
    }

    /// The variables that are live at the top of a block, in order.
    pub fn at(&self, block: Block) -> &[Var] {
        &self.live[self.starts[block.index()] as usize..self.starts[block.index() + 1] as usize]
    }

    pub fn at_any(&self, blocks: &[Block]) -> Vec<Var> {
        let mut vars: Vec<Var> = blocks.iter().flat_map(|&block| self.at(block)).copied().collect();
        vars.sort_unstable();
        vars.dedup();
        vars
    }
}
