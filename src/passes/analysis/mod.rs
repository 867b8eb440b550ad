//! Facts about a function that passes ask for.

mod address_words;
mod bdd;
mod demands;
pub mod groups;
mod hostcall;
mod known_bits;
mod liveness;
mod loaded_addresses;
mod masks;
mod used_bits;
mod vote;

pub use address_words::address_words;
pub use bdd::Formula;
pub use demands::{Choice, Demands};
pub use hostcall::hostcall_addresses;
pub use known_bits::{AlignedWords, Bits, KnownBits};
pub use liveness::Liveness;
pub use loaded_addresses::writes_to_loaded_addresses;
pub use masks::{Masks, bool_phis};
pub use used_bits::used_bits;
pub use vote::Vote;

use crate::ir::{Function, Op, Users, Value};

/// Marks the seeds, and all that is made from them by operations that `through` accepts.
pub fn spread(function: &Function, mut seeds: Vec<Value>, through: impl Fn(Op) -> bool) -> Vec<bool> {
    let users = Users::among(function, function.placed().filter(|&user| through(function[user].op)));
    let mut marked = vec![false; function.value_count()];
    while let Some(value) = seeds.pop() {
        if !std::mem::replace(&mut marked[value.index()], true) {
            seeds.extend(users.of(value));
        }
    }
    marked
}
