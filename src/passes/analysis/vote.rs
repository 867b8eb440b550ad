//! The branches that ask whether any lane wants to go one way.

use crate::ir::{Block, Exit, Function, Op, Value};

/// The wave goes to `some` if `lanes` is true in any lane, and else to `none`.
#[derive(Clone, Copy)]
pub struct Vote {
    pub lanes: Value,
    pub some: Block,
    pub none: Block,
}

impl Vote {
    /// The vote that ends a block.
    pub fn at(function: &Function, block: Block) -> Option<Self> {
        let Exit::Branch(condition, yes, no) = function[block].exit else { return None };
        let (vote, some, none) =
            function.matches(condition, Op::Not).map_or((condition, yes, no), |[vote]| (vote, no, yes));
        function.matches(vote, Op::Any).map(|[lanes]| Self { lanes, some, none })
    }
}
