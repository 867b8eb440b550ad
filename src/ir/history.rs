//! What has changed in a function, so that a pass that runs often need not look at the rest again.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use super::{Function, Value};

/// It is no part of a function's value. A copy starts without one, as a function from the cache does.
#[derive(Debug, Default, Eq)]
pub(super) struct History {
    /// The values before this index count as unchanged, but for those in `edited`.
    old_values: usize,
    pub edited: Vec<Value>,
    /// Passes change the blocks directly, so only their hashes can tell.
    edges: Option<u64>,
    contents: Option<u64>,
}

impl Clone for History {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl PartialEq for History {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Function {
    /// The instructions that were made or borrowed mutably since the last call, with repeats.
    pub fn take_edits(&mut self) -> impl Iterator<Item = Value> + use<> {
        let first_new = std::mem::replace(&mut self.history.old_values, self.insts.len());
        (self.history.edges, self.history.contents) = (None, None);
        std::mem::take(&mut self.history.edited).into_iter().chain((first_new..self.insts.len()).map(Value::new))
    }

    /// How many instructions [`Self::take_edits`] would give.
    pub fn edit_count(&self) -> usize {
        self.history.edited.len() + self.insts.len() - self.history.old_values
    }

    /// Takes the edits, and remembers the blocks.
    pub fn settle(&mut self) {
        self.settle_edges();
        self.history.contents = Some(self.hash_contents());
    }

    /// Takes the edits, and remembers the control flow alone.
    pub fn settle_edges(&mut self) {
        _ = self.take_edits();
        self.history.edges = Some(self.hash_edges());
    }

    /// Whether the code is as [`Self::settle`] left it.
    pub fn is_settled(&self) -> bool {
        self.history.edited.is_empty()
            && self.has_settled_edges()
            && self.history.contents == Some(self.hash_contents())
    }

    /// Whether the control flow is.
    pub fn has_settled_edges(&self) -> bool {
        self.history.edges == Some(self.hash_edges())
    }

    fn hash_edges(&self) -> u64 {
        let mut hasher = FxHasher::default();
        self.blocks.iter().for_each(|block| block.exit.map_condition(|_| Value::new(0)).hash(&mut hasher));
        hasher.finish()
    }

    fn hash_contents(&self) -> u64 {
        let mut hasher = FxHasher::default();
        for block in &self.blocks {
            // The sum of the running sums depends on the order, and no step waits for a product.
            let step = |(sum, sums): (usize, usize), value: &Value| (sum + value.index(), sums.wrapping_add(sum));
            (block.exit.condition(), block.insts.len(), block.insts.iter().fold((0, 0), step)).hash(&mut hasher);
        }
        hasher.finish()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use crate::ir::{Block, Op, parse};

    #[test]
    fn each_kind_of_change_is_noticed() {
        let mut function = parse("%a = not b32 0x1:b32\n%b = not b32 %a").unwrap();
        let [a, b] = function[Block::ENTRY].insts[..] else { panic!() };
        assert_eq!(function.take_edits().collect::<BTreeSet<_>>(), function.values().collect());
        function.settle();
        function.map_operands(|value| value);
        assert!(function.is_settled() && !function.clone().is_settled());

        function[a].op = Op::Reverse;
        assert!(!function.is_settled() && function.take_edits().eq([a]));
        function.settle();
        let one = function[a].args[0];
        function.map_operands(|_| one);
        assert!(!function.is_settled() && function.take_edits().eq([b]));
        function.settle();
        function[Block::ENTRY].insts.swap(0, 1);
        assert!(!function.is_settled() && function.take_edits().count() == 0);
    }
}
