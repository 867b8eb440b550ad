//! Drops the selects that keep a register's old value for lanes that never look at it.
//!
//! A select whose demand lies on one side of its condition is that arm.

use super::analysis::{Choice, Demands};
use super::edit::Forwarding;
use crate::ir::{Cfg, Function, Op};

pub fn drop_selects(function: &mut Function) {
    let cfg = Cfg::new(function);
    let mut demands = Demands::new(function, &cfg);
    let values = cfg.order.iter().flat_map(|&block| &function[block].insts);
    let choices: Vec<_> = values.filter_map(|&value| Some((value, demands.choose(value)?))).collect();
    let mut forwarding = Forwarding::default();
    for (value, choice) in choices {
        let new = match choice {
            Choice::Argument(at) => forwarding.resolve(function[value].args[at]),
            Choice::Unused => function.leaf(Op::Undef, function[value].ty),
        };
        forwarding.insert(value, new);
    }
    forwarding.apply(function);
}
