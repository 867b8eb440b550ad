//! Nests a reducible graph into ifs, loops and scopes that can be left early.
//!
//! This is Ramsey's translation by the dominator tree ("Beyond Relooper"), with two changes for GPUs: what follows a
//! loop stands after it rather than in it, and a jump to the place that comes next anyway is left out, so that ordinary
//! diamonds need no scope.

use crate::ir::{Block, Cfg, Exit, Features, Function, Loops, Value};

/// Past this depth an early exit is written as a jump, and the rest of the code beside it rather than in an `else`.
const SHALLOW: usize = 12;
/// More scopes than this that would start together are a [`Node::Chain`], which costs a test for each that is passed.
const MAX_TOGETHER: usize = 128;
const MAX_SHALLOW_TOGETHER: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Block(Block),
    /// The next turn of a loop.
    Repeat(Block),
    Return,
}

pub enum Node {
    /// The instructions of a block.
    Code(Block),
    /// Gives the phis of the second block their values for the edge from the first.
    Edge(Block, Block),
    /// The condition is read at the end of the block.
    If(Block, Value, Vec<Node>, Vec<Node>),
    /// Leaving it reaches `after`. With a header it is a loop, and the end of the body repeats it.
    Scope {
        header: Option<Block>,
        after: Target,
        body: Vec<Node>,
    },
    /// Scopes side by side, each with the block that comes after it. One can jump past the next, to a later one's block.
    Chain(Vec<(Vec<Node>, Block)>),
    Goto(Target),
}

pub fn build(function: &Function, cfg: &Cfg, loops: &Loops, features: &Features) -> Vec<Node> {
    let count = function.blocks.len();
    let mut nester = Nester {
        function,
        cfg,
        loops,
        merges: vec![Vec::new(); count],
        exits: vec![Vec::new(); count],
        follows: vec![false; count],
        jumped_to: vec![false; count],
        loop_ends: Vec::new(),
        max_together: if features.deep_nesting { MAX_TOGETHER } else { MAX_SHALLOW_TOGETHER },
    };
    for &block in &cfg.order {
        let Some(parent) = cfg.dominators.parent(block) else { continue };
        if let Some(left) = loops.around(parent).filter(|&header| !loops.contains(header, block)).last() {
            nester.exits[left.index()].push(block);
        } else if function[block].preds.iter().filter(|&&pred| !cfg.goes_back(pred, block)).count() > 1 {
            nester.merges[parent.index()].push(block);
        } else {
            continue;
        }
        nester.follows[block.index()] = true;
    }
    let mut body = Vec::new();
    nester.tree(Block::ENTRY, Target::Return, 0, &mut body);
    body
}

struct Nester<'a> {
    function: &'a Function,
    cfg: &'a Cfg,
    loops: &'a Loops,
    /// The blocks that stand after each block's own branch, and after each loop, in order.
    merges: Vec<Vec<Block>>,
    exits: Vec<Vec<Block>>,
    /// Whether a block is in one of those lists. Any other stands in the branch that leads to it.
    follows: Vec<bool>,
    /// Whether a block needs a scope that ends just before it.
    jumped_to: Vec<bool>,
    /// Where leaving each open loop leads.
    loop_ends: Vec<Target>,
    max_together: usize,
}

/// Each method appends to `out`, given that running off its end reaches `next`.
impl Nester<'_> {
    /// A block and all that it dominates.
    fn tree(&mut self, block: Block, next: Target, depth: usize, out: &mut Vec<Node>) {
        if !self.loops.is_header(block) {
            return self.within_loop(block, next, depth, out);
        }
        let exits = std::mem::take(&mut self.exits[block.index()]);
        self.followed(&exits, next, depth, out, &|this, after, out| {
            let mut body = Vec::new();
            this.loop_ends.push(after);
            this.within_loop(block, Target::Repeat(block), depth + 1, &mut body);
            this.loop_ends.pop();
            out.push(Node::Scope { header: Some(block), after, body });
        });
    }

    fn within_loop(&mut self, block: Block, next: Target, depth: usize, out: &mut Vec<Node>) {
        out.push(Node::Code(block));
        let merges = std::mem::take(&mut self.merges[block.index()]);
        self.followed(&merges, next, depth, out, &|this, next, out| this.exit(block, next, depth, out));
    }

    /// What `first` writes, then each follower, with scopes for those that are jumped to.
    fn followed(
        &mut self,
        followers: &[Block],
        next: Target,
        depth: usize,
        out: &mut Vec<Node>,
        first: &dyn Fn(&mut Self, Target, &mut Vec<Node>),
    ) {
        let start = out.len();
        let target = |at: usize| followers.get(at).map_or(next, |&block| Target::Block(block));
        first(self, target(0), out);
        let mut links = Vec::new();
        for (at, &block) in followers.iter().enumerate() {
            if self.jumped_to[block.index()] {
                links.push((out.split_off(start), block));
            }
            self.tree(block, target(at + 1), depth, out);
        }
        if links.len() > self.max_together {
            return out.insert(start, Node::Chain(links));
        }
        let nest = links.into_iter().fold(None, |inner: Option<Node>, (mut body, block)| {
            body.splice(..0, inner);
            Some(Node::Scope { header: None, after: Target::Block(block), body })
        });
        out.splice(start..start, nest);
    }

    fn exit(&mut self, block: Block, next: Target, depth: usize, out: &mut Vec<Node>) {
        let (condition, yes, no) = match self.function[block].exit {
            Exit::Return => return out.extend((next != Target::Return).then_some(Node::Goto(Target::Return))),
            Exit::Jump(to) => return self.edge(block, to, Some(next), depth, out),
            Exit::Branch(condition, yes, no) => (condition, yes, no),
        };
        let leaves = |to: Block| self.jump(block, to).is_some_and(|target| target != next || depth >= SHALLOW);
        let mut arms = [Vec::new(), Vec::new()];
        let early = [yes, no].into_iter().position(leaves);
        for (at, (to, arm)) in [yes, no].into_iter().zip(&mut arms).enumerate() {
            match early {
                None => self.edge(block, to, Some(next), depth + 1, arm),
                Some(early) if early == at => self.edge(block, to, None, depth + 1, arm),
                Some(_) => {}
            }
        }
        let [yes_arm, no_arm] = arms;
        out.push(Node::If(block, condition, yes_arm, no_arm));
        if let Some(early) = early {
            self.edge(block, [no, yes][early], Some(next), depth, out);
        }
    }

    /// The target of an edge whose end stands elsewhere.
    fn jump(&self, from: Block, to: Block) -> Option<Target> {
        if self.cfg.goes_back(from, to) {
            return Some(Target::Repeat(to));
        }
        self.follows[to.index()].then_some(Target::Block(to))
    }

    /// With no `next`, the edge must be a jump, and is written out.
    fn edge(&mut self, from: Block, to: Block, next: Option<Target>, depth: usize, out: &mut Vec<Node>) {
        out.push(Node::Edge(from, to));
        match (self.jump(from, to), next) {
            (None, Some(next)) => self.tree(to, next, depth, out),
            (Some(target), _) if Some(target) != next => {
                if target == Target::Block(to) && !self.loop_ends.contains(&target) {
                    self.jumped_to[to.index()] = true;
                }
                out.push(Node::Goto(target));
            }
            _ => {}
        }
    }
}
