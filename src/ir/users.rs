//! The users of each value among a few instructions.

use super::{Function, Value};

const END: u32 = u32::MAX;

/// A linked list for each value.
pub struct Users {
    first: Vec<u32>,
    links: Vec<(Value, u32)>,
}

impl Users {
    pub fn among(function: &Function, candidates: impl Iterator<Item = Value>) -> Self {
        let (mut first, mut links) = (vec![END; function.value_count()], Vec::new());
        candidates.for_each(|user| {
            let mut add = |operand: Value| {
                links.push((user, std::mem::replace(&mut first[operand.index()], links.len() as u32)));
            };
            function[user].args.iter().for_each(|&arg| add(arg));
            function[user].guard.into_iter().for_each(add);
        });
        Self { first, links }
    }

    /// An instruction comes once for each use.
    #[inline]
    pub fn of(&self, value: Value) -> impl Iterator<Item = Value> + '_ {
        let link = |at: u32| self.links.get(at as usize);
        std::iter::successors(link(self.first[value.index()]), move |(_, next)| link(*next)).map(|(user, _)| *user)
    }
}
