//! The form of a graph in which a node can hold its stream, cut into branches that each get a stream of their own.
//!
//! In one order, a node that waits could stand before an independent one that would release it.

use super::instance::{Snapshot, Step};
use crate::runtime::schedule::{Command, Work};

/// A node of the graph or of a child graph. One with no step joins the nodes of a child graph.
pub(super) struct Link<'a> {
    pub step: Option<&'a Step>,
    /// The earlier links that it depends on.
    pub after: Vec<usize>,
    /// Links of one branch each depend on the one before.
    pub branch: usize,
}

pub(super) fn has_hold(snapshot: &Snapshot) -> bool {
    snapshot.steps.iter().any(|step| {
        step.work.iter().any(|work| matches!(work, Work::Device(_, Command::Hold(_))))
            || step.operation.waits_outside()
            || step.child.as_ref().is_some_and(has_hold)
    })
}

/// Each link comes after those that it depends on. The last depends on all, through others or at first hand.
pub(super) fn links(snapshot: &Snapshot) -> Vec<Link<'_>> {
    let mut cutter = Cutter::default();
    cutter.add_graph(snapshot, &[]);
    cutter.links
}

#[derive(Default)]
struct Cutter<'a> {
    links: Vec<Link<'a>>,
    /// The last link of each branch.
    tails: Vec<usize>,
}

impl<'a> Cutter<'a> {
    /// Returns the link that ends the graph.
    fn add_graph(&mut self, snapshot: &'a Snapshot, before: &[usize]) -> usize {
        let mut ends = Vec::<usize>::new();
        for step in &snapshot.steps {
            let own = step.after.iter().map(|&index| ends[index]);
            let after = if step.after.is_empty() { before.to_vec() } else { own.collect() };
            ends.push(match &step.child {
                Some(child) => self.add_graph(child, &after),
                None => self.add(Some(step), after),
            });
        }
        self.add(None, [&ends, before].concat())
    }

    fn add(&mut self, step: Option<&'a Step>, after: Vec<usize>) -> usize {
        let index = self.links.len();
        let continued = after
            .iter()
            .map(|&link| (link, self.links[link].branch))
            .find(|&(link, branch)| self.tails[branch] == link);
        let branch = continued.map_or(self.tails.len(), |(_, branch)| branch);
        self.tails.resize(self.tails.len().max(branch + 1), 0);
        self.tails[branch] = index;
        self.links.push(Link { step, after, branch });
        index
    }
}
