//! Finds the addresses that lie in the hostcall buffer, where no wave ever waits for another.

use rustc_hash::FxHashSet;

use crate::ir::{Cfg, Function, Op, Value};

/// The values that are surely made from the buffer's address, which is at `word` of the launch block, or from the
/// addresses in its header. What is loaded through the latter are answers, which may be the program's pointers.
pub fn hostcall_addresses(function: &Function, word: u32) -> FxHashSet<Value> {
    let is_root = |value: Value| matches!(function[value].op, Op::Word(at) if at == word || at == word + 1);
    let header = derived(function, is_root);
    derived(function, |value| {
        is_root(value) || matches!(function[value].op, Op::Load(_)) && header.contains(&function[value].args[0])
    })
}

fn derived(function: &Function, is_source: impl Fn(Value) -> bool) -> FxHashSet<Value> {
    let order = Cfg::order_of(function);
    let placed = || order.iter().flat_map(|&block| function[block].insts.iter().copied());
    // Starting from all values lets an address go round a loop.
    let mut found: FxHashSet<Value> = function.used().filter(|&value| is_source(value)).chain(placed()).collect();
    loop {
        let before = found.len();
        for value in placed().filter(|&value| !is_source(value)) {
            let inst = &function[value];
            let is_found_or_unset = |arg: &Value| found.contains(arg) || function[*arg].op == Op::Undef;
            let stays = match inst.op {
                Op::Phi => inst.args.iter().all(is_found_or_unset),
                Op::Select => inst.args[1..].iter().all(is_found_or_unset),
                Op::Add | Op::Concat | Op::Part(_) | Op::First => inst.args.iter().any(|arg| found.contains(arg)),
                Op::Shuffle => found.contains(&inst.args[0]),
                _ => false,
            };
            if !stays {
                found.remove(&value);
            }
        }
        if found.len() == before {
            return found;
        }
    }
}
