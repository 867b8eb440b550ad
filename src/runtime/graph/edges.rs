//! One node's edges in one direction.

use std::collections::BTreeMap;

/// The other ends, by the edges' numbers, which is the order in which they were added.
#[derive(Default)]
pub(super) struct Edges(pub BTreeMap<u64, u64>);

impl Edges {
    pub fn iter(&self) -> impl Iterator<Item = &u64> {
        self.0.values()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The number of the edge to a node.
    pub fn find(&self, node: u64) -> Option<u64> {
        self.0.iter().find(|(_, other)| **other == node).map(|(&number, _)| number)
    }
}
