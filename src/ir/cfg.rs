//! The shape of the control flow: order, dominators and loops.

use super::{Block, Exit, Function};

const NONE: usize = usize::MAX;

/// The nodes that `root` reaches, each before all that it reaches but by a cycle.
fn reverse_postorder(count: usize, root: usize, successors: &dyn Fn(usize) -> Vec<usize>) -> Vec<usize> {
    let mut seen = vec![false; count];
    seen[root] = true;
    let mut order = Vec::new();
    let mut stack = vec![(root, successors(root))];
    while let Some((node, pending)) = stack.last_mut() {
        match pending.pop() {
            Some(next) if !seen[next] => {
                seen[next] = true;
                stack.push((next, successors(next)));
            }
            Some(_) => {}
            None => {
                order.push(*node);
                stack.pop();
            }
        }
    }
    order.reverse();
    order
}

/// A dominator tree, by the iteration of Cooper, Harvey and Kennedy.
pub struct Dominators {
    parent: Vec<usize>,
    /// Each node's range in a preorder walk of the tree.
    span: Vec<(usize, usize)>,
}

impl Dominators {
    fn new(count: usize, order: &[usize], predecessors: &dyn Fn(usize) -> Vec<usize>) -> Self {
        let mut rank = vec![NONE; count];
        order.iter().enumerate().for_each(|(at, &node)| rank[node] = at);
        let mut parent = vec![NONE; count];
        parent[order[0]] = order[0];
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &node in &order[1..] {
                let known = predecessors(node).into_iter().filter(|&pred| parent[pred] != NONE);
                let common = known.reduce(|mut a, mut b| {
                    while a != b {
                        if rank[a] > rank[b] { a = parent[a] } else { b = parent[b] }
                    }
                    a
                });
                let common = common.unwrap_or(NONE);
                changed |= std::mem::replace(&mut parent[node], common) != common;
            }
        }
        parent[order[0]] = NONE;

        let mut size = vec![1; count];
        order[1..].iter().rev().for_each(|&node| size[parent[node]] += size[node]);
        let mut span = vec![(NONE, NONE); count];
        let mut next_free = vec![1; count];
        span[order[0]] = (0, size[order[0]]);
        for &node in &order[1..] {
            let start = next_free[parent[node]];
            next_free[parent[node]] += size[node];
            span[node] = (start, start + size[node]);
            next_free[node] = start + 1;
        }
        Self { parent, span }
    }

    /// The post-dominators. A block that never returns has none, and counts for no other block.
    pub fn post(function: &Function) -> Self {
        let end = function.blocks.len();
        let before = |node: usize| match function.blocks.get(node) {
            Some(block) => block.preds.iter().map(|pred| pred.index()).collect(),
            None => (0..end).filter(|&block| function.blocks[block].exit == Exit::Return).collect(),
        };
        let after = |node: usize| match function.blocks[node].exit {
            Exit::Return => vec![end],
            exit => exit.successors().map(Block::index).collect(),
        };
        let mut tree = Self::new(end + 1, &reverse_postorder(end + 1, end, &before), &after);
        tree.parent.iter_mut().filter(|parent| **parent == end).for_each(|parent| *parent = NONE);
        tree
    }

    pub fn parent(&self, block: Block) -> Option<Block> {
        Some(self.parent[block.index()]).filter(|&parent| parent != NONE).map(Block::new)
    }

    /// A block dominates itself.
    pub fn dominates(&self, a: Block, b: Block) -> bool {
        let (start, end) = self.span[a.index()];
        (start..end).contains(&self.span[b.index()].0)
    }

    /// The blocks in an order in which each is followed at once by all that it dominates.
    pub fn preorder(&self) -> Vec<Block> {
        let mut blocks: Vec<_> = (0..self.span.len()).filter(|&at| self.span[at].0 != NONE).map(Block::new).collect();
        blocks.sort_by_key(|block| self.span[block.index()].0);
        blocks
    }
}

/// The reachable blocks of a function.
pub struct Cfg {
    /// Reverse postorder.
    pub order: Vec<Block>,
    pub dominators: Dominators,
    rank: Vec<usize>,
}

impl Cfg {
    pub fn new(function: &Function) -> Self {
        let count = function.blocks.len();
        let after = |node: usize| function.blocks[node].exit.successors().map(Block::index).collect();
        let before = |node: usize| function.blocks[node].preds.iter().map(|pred| pred.index()).collect();
        let order = reverse_postorder(count, 0, &after);
        let mut rank = vec![NONE; count];
        order.iter().enumerate().for_each(|(at, &node)| rank[node] = at);
        let dominators = Dominators::new(count, &order, &before);
        Self { order: order.into_iter().map(Block::new).collect(), dominators, rank }
    }

    pub fn reaches(&self, block: Block) -> bool {
        self.rank[block.index()] != NONE
    }

    pub fn rank(&self, block: Block) -> usize {
        self.rank[block.index()]
    }

    /// Whether this edge closes a cycle.
    pub fn goes_back(&self, from: Block, to: Block) -> bool {
        self.rank(to) <= self.rank(from)
    }

    /// Whether every cycle is entered through one block.
    pub fn is_reducible(&self, function: &Function) -> bool {
        let natural = |from, to| !self.goes_back(from, to) || self.dominators.dominates(to, from);
        self.order.iter().all(|&from| function[from].exit.successors().all(|to| natural(from, to)))
    }
}

/// The natural loops, each named by its header.
pub struct Loops {
    innermost: Vec<Option<Block>>,
    outer: Vec<Option<Block>>,
}

impl Loops {
    pub fn new(function: &Function, cfg: &Cfg) -> Self {
        let count = function.blocks.len();
        let mut loops = Self { innermost: vec![None; count], outer: vec![None; count] };
        for &header in cfg.order.iter().rev() {
            let latches = function[header].preds.iter().filter(|&&pred| cfg.dominators.dominates(header, pred));
            let mut pending: Vec<Block> = latches.copied().collect();
            if !pending.is_empty() {
                loops.innermost[header.index()] = Some(header);
            }
            while let Some(mut block) = pending.pop() {
                match loops.around(block).last() {
                    Some(top) if top == header => continue,
                    Some(top) => {
                        loops.outer[top.index()] = Some(header);
                        block = top;
                    }
                    None => loops.innermost[block.index()] = Some(header),
                }
                pending.extend(function[block].preds.iter().filter(|&&pred| cfg.reaches(pred)));
            }
        }
        loops
    }

    pub fn is_header(&self, block: Block) -> bool {
        self.innermost[block.index()] == Some(block)
    }

    /// The loops that hold a block, innermost first.
    pub fn around(&self, block: Block) -> impl Iterator<Item = Block> + '_ {
        std::iter::successors(self.innermost[block.index()], |header| self.outer[header.index()])
    }

    pub fn contains(&self, header: Block, block: Block) -> bool {
        self.around(block).any(|other| other == header)
    }
}
