//! The code that a vote drags a lane through, where that has one way in and one place to go on from.

use std::ops::Index;

use crate::ir::{Block, Cfg, Exit, Function, Loops};
use crate::passes::analysis::Vote;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// All that `vote.some` dominates, which a wave skips if no lane wants it.
    Skipped,
    /// The loop that `vote.some` heads. The vote is its only way round and its only way out.
    Repeated,
}

#[derive(Clone, Copy)]
pub struct Region {
    pub kind: Kind,
    /// The block that ends with the vote.
    pub branch: Block,
    pub vote: Vote,
    parent: Option<usize>,
    is_kept: bool,
}

/// They nest. A region that is dropped stays as it is.
pub struct Regions {
    all: Vec<Region>,
    innermost: Vec<Option<usize>>,
}

impl Index<usize> for Regions {
    type Output = Region;

    fn index(&self, index: usize) -> &Region {
        &self.all[index]
    }
}

impl Regions {
    pub fn find(function: &Function, cfg: &Cfg) -> Self {
        let loops = Loops::new(function, cfg);
        let contains = |region: &Region, block: Block| match region.kind {
            Kind::Skipped => cfg.dominators.dominates(region.vote.some, block),
            Kind::Repeated => loops.contains(region.vote.some, block),
        };
        // The edges that repeat or leave each loop.
        let mut turns = vec![0; function.blocks.len()];
        for &block in &cfg.order {
            for to in function[block].exit.successors() {
                let turned = loops.around(block).filter(|&header| header == to || !loops.contains(header, to));
                turned.for_each(|header| turns[header.index()] += 1);
            }
        }

        let mut this = Self { all: Vec::new(), innermost: vec![None; function.blocks.len()] };
        for &block in &cfg.order {
            let Some(dominator) = cfg.dominators.parent(block) else { continue };
            let parent = this.around(dominator).find(|&index| contains(&this[index], block));
            let preds = &function[block].preds;
            let (kind, branch) = match preds.iter().find(|&&pred| cfg.goes_back(pred, block)) {
                Some(&latch) => (Kind::Repeated, latch),
                None => (Kind::Skipped, dominator),
            };
            let is_whole = |vote: &Vote| match kind {
                Kind::Skipped => preds.len() == 1,
                Kind::Repeated => turns[block.index()] == 2 && !loops.contains(block, vote.none),
            };
            let vote = Vote::at(function, branch).filter(|vote| vote.some == block && is_whole(vote));
            this.innermost[block.index()] = vote.map(|_| this.all.len()).or(parent);
            this.all.extend(vote.map(|vote| Region { kind, branch, vote, parent, is_kept: true }));
        }

        let only_returns = |block: Block| function[block].exit == Exit::Return && function[block].insts.is_empty();
        for &block in &cfg.order {
            this.drop_around(block, |region| match function[block].exit {
                Exit::Return => !only_returns(region.vote.none),
                exit => exit.successors().any(|to| to != region.vote.none && !contains(region, to)),
            });
        }
        this
    }

    pub fn kept(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.all.len()).filter(|&index| self[index].is_kept)
    }

    /// The kept regions that hold a block, innermost first.
    pub fn around(&self, block: Block) -> impl Iterator<Item = usize> + '_ {
        let all = std::iter::successors(self.innermost[block.index()], |&index| self[index].parent);
        all.filter(|&index| self[index].is_kept)
    }

    /// Whether a block is in a kept region.
    pub fn contains(&self, region: usize, block: Block) -> bool {
        self.around(block).any(|index| index == region)
    }

    pub fn drop(&mut self, region: usize) {
        self.all[region].is_kept = false;
    }

    /// Drops those that hold a block and fail a test, and says whether there were any.
    pub fn drop_around(&mut self, block: Block, mut fails: impl FnMut(&Region) -> bool) -> bool {
        let failed: Vec<usize> = self.around(block).filter(|&index| fails(&self[index])).collect();
        failed.iter().for_each(|&index| self.drop(index));
        !failed.is_empty()
    }

    pub fn drop_all_around(&mut self, block: Block) -> bool {
        self.drop_around(block, |_| true)
    }
}
