//! Takes the moves of matrices out of loops: before a loop that does not change the matrix, or after one that does not
//! use it.

use rustc_hash::FxHashMap;

use super::edit::{Anchor, Insertions};
use super::remove_dead_code;
use crate::ir::{Block, Cfg, Emit, Exit, Function, Loops, Op, Value};

pub fn place_arrangements(function: &mut Function) {
    if function.placed().any(|value| is_move(function, value)) {
        split_exits(function);
        let cfg = Cfg::new(function);
        let loops = Loops::new(function, &cfg);
        sink(function, &cfg, &loops);
        hoist(function, &cfg, &loops);
        remove_dead_code(function);
    }
}

fn is_move(function: &Function, value: Value) -> bool {
    matches!(function[value].op, Op::Arrange(..))
}

/// Gives each edge out of a loop a block that runs for it alone.
fn split_exits(function: &mut Function) {
    let cfg = Cfg::new(function);
    let loops = Loops::new(function, &cfg);
    for &from in &cfg.order {
        let Some(header) = loops.around(from).next() else { continue };
        for to in function[from].exit.successors() {
            if !loops.contains(header, to) && function[to].preds.len() > 1 {
                let (between, edge) = (function.add_block(), function.edge_index(from, to));
                function[from].exit = function[from].exit.map_successors(|old| if old == to { between } else { old });
                function[between].preds.push(from);
                function[between].exit = Exit::Jump(to);
                function[to].preds[edge] = between;
            }
        }
    }
}

fn sink(function: &mut Function, cfg: &Cfg, loops: &Loops) {
    let homes = function.homes();
    let mut out = Insertions::new(function);
    let mut copies: FxHashMap<(Value, Block), Value> = FxHashMap::default();
    for &block in &cfg.order {
        for user in out.function[block].insts.clone() {
            for (at, arg) in out.function[user].args.clone().into_iter().enumerate() {
                if !is_move(out.function, arg) {
                    continue;
                }
                let place = if out.function[user].op == Op::Phi { out.function[block].preds[at] } else { block };
                let left = loops.around(homes[arg.index()]).take_while(|&header| !loops.contains(header, place)).last();
                let Some(header) = left else { continue };
                let above = std::iter::successors(Some(place), |&inner| cfg.dominators.parent(inner));
                let first = above.take_while(|&each| !loops.contains(header, each)).last().unwrap_or(place);
                out.anchor = Anchor::AfterPhis(first);
                let inst = out.function[arg].clone();
                out.function[user].args[at] = *copies.entry((arg, first)).or_insert_with(|| out.place(inst));
            }
        }
    }
    out.finish();
}

fn hoist(function: &mut Function, cfg: &Cfg, loops: &Loops) {
    let mut homes = function.homes();
    for &block in &cfg.order {
        for value in std::mem::take(&mut function[block].insts) {
            let is_fixed_in = |&header: &Block| {
                is_move(function, value)
                    && function[value].args.iter().all(|arg| !loops.contains(header, homes[arg.index()]))
            };
            let before =
                loops.around(block).take_while(is_fixed_in).last().and_then(|header| cfg.dominators.parent(header));
            homes[value.index()] = before.unwrap_or(block);
            function[before.unwrap_or(block)].insts.push(value);
        }
    }
}
