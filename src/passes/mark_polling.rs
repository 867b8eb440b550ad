//! Finds loops that may wait for another wave to write memory.
//!
//! A volatile or atomic read of LDS looks like any other, so such a loop gets a fence, lest the driver hoist the read.
//! On a driver that switches waves only at barriers, it also yields.

use rustc_hash::FxHashMap;

use super::analysis::hostcall_addresses;
use crate::ir::{AtomicOp, Block, Cfg, Features, Function, Inst, Loops, Op, Order, Scope, Space, Type, Value};

/// `hostcall` is the word of the launch block that holds the address of the hostcall buffer, if the kernel has one.
pub fn mark_polling(function: &mut Function, hostcall: Option<u32>, features: &Features) {
    if function.waves == 1 {
        return;
    }
    let cfg = Cfg::new(function);
    let loops = Loops::new(function, &cfg);
    let with_host = hostcall.map(|word| hostcall_addresses(function, word)).unwrap_or_default();
    let between_waves = |&value: &Value| function[value].args.first().is_some_and(|at| !with_host.contains(at));
    let homes = function.homes();
    let mut bodies: FxHashMap<Block, Vec<Block>> = FxHashMap::default();
    for &block in &cfg.order {
        loops.around(block).for_each(|header| bodies.entry(header).or_default().push(block));
    }
    let mut marks = Vec::new();
    for header in cfg.order.iter().copied().filter(|&block| loops.is_header(block)) {
        let body = &bodies[&header];
        let meets = |&block: &Block| function[block].insts.iter().any(|&value| function[value].op == Op::Barrier);
        if body.iter().any(meets) {
            continue;
        }
        let scan = Loop { function, inside: &|value| loops.contains(header, homes[value.index()]) };
        let conditions = body.iter().filter_map(|&block| function[block].exit.condition()).collect();
        let polled: Vec<Space> =
            scan.sources(conditions).into_iter().filter(between_waves).filter_map(|value| scan.polls(value)).collect();
        if polled.iter().any(|space| matches!(space, Space::Shared | Space::Flat)) {
            marks.push((header, Op::Fence(Order::Acquire, Scope::Group)));
        }
        if !polled.is_empty() && !features.subgroups_progress {
            marks.push((header, Op::Yield));
        }
    }
    for (header, op) in marks {
        let (after_phis, mark) = (function.phis(header).count(), function.add_inst(Inst::new(op, Type::Void, &[])));
        function[header].insts.insert(after_phis, mark);
    }
}

struct Loop<'a> {
    function: &'a Function,
    inside: &'a dyn Fn(Value) -> bool,
}

impl Loop<'_> {
    /// The values inside the loop that `roots` are computed from.
    fn sources(&self, mut roots: Vec<Value>) -> Vec<Value> {
        let mut seen = rustc_hash::FxHashSet::default();
        while let Some(value) = roots.pop() {
            if (self.inside)(value) && seen.insert(value) {
                roots.extend(&self.function[value].args);
            }
        }
        seen.into_iter().collect()
    }

    fn is_invariant(&self, value: Value) -> bool {
        self.sources(vec![value]).into_iter().all(|source| self.function[source].op.is_pure())
    }

    /// The space that this instruction watches, if it can be watching one.
    fn polls(&self, value: Value) -> Option<Space> {
        let inst = &self.function[value];
        let polls = match inst.op {
            Op::Load(access) => {
                access.coherent
                    || matches!(access.space, Space::Shared | Space::Flat) && self.is_invariant(inst.args[0])
            }
            // A loop that compares with what it last saw is an update, and needs no other wave to finish.
            Op::Atomic(AtomicOp::CompareSwap, _) => self.is_invariant(inst.args[2]),
            Op::Atomic(..) => true,
            _ => false,
        };
        inst.op.space().filter(|_| polls)
    }
}
