//! The shape of the control flow: order, dominators and loops.

use super::{Block, Exit, Function};

const NONE: usize = usize::MAX;

/// The nodes that `root` reaches, each before all that it reaches but by a cycle.
fn reverse_postorder<I: Iterator<Item = usize>>(
    count: usize,
    root: usize,
    successors: impl Fn(usize) -> I,
) -> Vec<usize> {
    let mut seen = vec![false; count];
    seen[root] = true;
    let mut order = Vec::with_capacity(count);
    let mut stack = Vec::with_capacity(count.min(64));
    stack.push((root, successors(root)));
    while let Some((node, pending)) = stack.last_mut() {
        match pending.next() {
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

fn ranks(count: usize, order: &[usize]) -> Vec<usize> {
    let mut rank = vec![NONE; count];
    order.iter().enumerate().for_each(|(at, &node)| rank[node] = at);
    rank
}

/// A dominator tree, by the iteration of Cooper, Harvey and Kennedy.
pub struct Dominators {
    parent: Vec<usize>,
    /// Each node's range in a preorder walk of the tree.
    span: Vec<(usize, usize)>,
}

impl Dominators {
    fn new<I: Iterator<Item = usize>>(rank: &[usize], order: &[usize], predecessors: impl Fn(usize) -> I) -> Self {
        let count = rank.len();
        let mut parent = vec![NONE; count];
        parent[order[0]] = order[0];
        // For each node, the last search that passed it. A merge of a deep nest's exits then climbs the nest only once.
        let (mut passed, mut search) = (vec![0; count], 0);
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &node in &order[1..] {
                search += 1;
                let known = predecessors(node).filter(|&pred| parent[pred] != NONE);
                let common = known.reduce(|mut a, mut b| {
                    while a != b && passed[b] != search {
                        let lower = if rank[a] > rank[b] { &mut a } else { &mut b };
                        passed[*lower] = search;
                        *lower = parent[*lower];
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
        let returns: Vec<Block> = function.block_ids().filter(|&block| function[block].exit == Exit::Return).collect();
        let before = |node: usize| {
            function.blocks.get(node).map_or(&returns, |block| &block.preds).iter().rev().map(|pred| pred.index())
        };
        let after = |node: usize| {
            let exit = function.blocks[node].exit;
            exit.successors().map(Block::index).chain((exit == Exit::Return).then_some(end))
        };
        let order = reverse_postorder(end + 1, end, before);
        let mut tree = Self::new(&ranks(end + 1, &order), &order, after);
        tree.parent.iter_mut().filter(|parent| **parent == end).for_each(|parent| *parent = NONE);
        tree
    }

    #[inline]
    pub fn parent(&self, block: Block) -> Option<Block> {
        Some(self.parent[block.index()]).filter(|&parent| parent != NONE).map(Block::new)
    }

    /// A block dominates itself.
    #[inline]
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
        let order = Self::indices_in_order(function);
        let rank = ranks(function.blocks.len(), &order);
        let dominators =
            Dominators::new(&rank, &order, |node| function.blocks[node].preds.iter().map(|pred| pred.index()));
        Self { order: order.into_iter().map(Block::new).collect(), dominators, rank }
    }

    /// The order alone.
    pub fn order_of(function: &Function) -> Vec<Block> {
        Self::indices_in_order(function).into_iter().map(Block::new).collect()
    }

    fn indices_in_order(function: &Function) -> Vec<usize> {
        let after = |node: usize| function.blocks[node].exit.successors().rev().map(Block::index);
        reverse_postorder(function.blocks.len(), 0, after)
    }

    #[inline]
    pub fn reaches(&self, block: Block) -> bool {
        self.rank[block.index()] != NONE
    }

    #[inline]
    pub fn rank(&self, block: Block) -> usize {
        self.rank[block.index()]
    }

    /// Whether this edge closes a cycle.
    #[inline]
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
