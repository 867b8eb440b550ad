//! Keeps the nesting within what the driver allows.
//!
//! Lavapipe ignores, with no error, the `if`s and the loops that nest past 80, each counted apart. Mesa's optimiser nests
//! code further than it was written: what follows a jump or a return goes into an `else`, and so does each turn of a loop
//! that it unrolls. Code that could pass the limit in that way is *pinned*: no loop is unrolled, a return leaves a scope
//! around everything, and each jump stands under a condition that always holds.

use smallvec::{SmallVec, smallvec};

use super::Error;
use super::structure::{Node, Target};
use crate::ir::{Block, Features};

/// SPIR-V nests 1,023 deep. In both limits, guards and jumps add a few levels.
const MAX_DEPTH: usize = 1000;
const MAX_SHALLOW_DEPTH: usize = 72;
/// The most turns of a loop that Mesa unrolls.
const UNROLLED: usize = 32;
/// The jumps that pass a scope's end are sorted there into those that repeat the next one, leave it or go further.
const PASSING_TESTS: usize = 3;

/// Gives the body to write, and whether it is pinned.
pub fn fit(body: Vec<Node>, features: &Features) -> Result<(Vec<Node>, bool), Error> {
    let depth = Depth::of(&body);
    if features.deep_nesting {
        return if depth.written > MAX_DEPTH { Err(Error::TooDeep) } else { Ok((body, false)) };
    }
    if depth.optimised + UNROLLED <= MAX_SHALLOW_DEPTH {
        return Ok((body, false));
    }
    if depth.ifs.max(depth.scopes) > MAX_SHALLOW_DEPTH {
        return Err(Error::TooDeep);
    }
    Ok((vec![Node::Scope { header: None, after: Target::Return, body }], true))
}

#[derive(Default)]
struct Depth {
    ifs: usize,
    scopes: usize,
    written: usize,
    /// At most this, once what follows each jump is in an `else`.
    optimised: usize,
    /// The targets of the jumps that leave the code.
    leaving: SmallVec<[Target; 4]>,
}

impl Depth {
    fn of(nodes: &[Node]) -> Self {
        let (mut all, mut jumps) = (Self::default(), 0);
        for node in nodes {
            let (own, tests) = match *node {
                Node::Code(_) | Node::Edge(..) => continue,
                Node::Goto(target) => (Self { leaving: smallvec![target], ..Self::default() }, 0),
                Node::If(_, _, ref yes, ref no) => (Self::of_arms([yes, no].map(|arm| Self::of(arm))), 1),
                Node::Scope { header, after, ref body } => (Self::of_scope(header, after, body), PASSING_TESTS),
                Node::Chain(ref links) => {
                    let ends = || links.iter().map(|(body, block)| (body, Target::Block(*block)));
                    let mut own = Self::of_arms(ends().map(|(body, after)| Self::of_scope(None, after, body)));
                    own.leaving.retain(|&mut to| ends().all(|(_, after)| to != after));
                    (own, PASSING_TESTS)
                }
            };
            let more = own.leaving.len().min(tests);
            all.include(own, jumps);
            jumps += more;
        }
        all
    }

    fn of_arms(arms: impl IntoIterator<Item = Self>) -> Self {
        let mut own = Self::default();
        arms.into_iter().for_each(|arm| own.include(arm, 1));
        Self { ifs: own.ifs + 1, written: own.written + 1, ..own }
    }

    fn of_scope(header: Option<Block>, after: Target, body: &[Node]) -> Self {
        let (mut own, repeat) = (Self::of(body), header.map(Target::Repeat));
        own.leaving.retain(|&mut to| to == Target::Return || to != after && Some(to) != repeat);
        Self { scopes: own.scopes + 1, written: own.written + 1, optimised: own.optimised + 1, ..own }
    }

    /// Takes in code that the optimiser may put `levels` deeper.
    fn include(&mut self, other: Self, levels: usize) {
        self.ifs = self.ifs.max(other.ifs);
        self.scopes = self.scopes.max(other.scopes);
        self.written = self.written.max(other.written);
        self.optimised = self.optimised.max(other.optimised + levels);
        for target in other.leaving {
            if !self.leaving.contains(&target) {
                self.leaving.push(target);
            }
        }
    }
}
