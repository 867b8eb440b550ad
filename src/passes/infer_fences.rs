//! Finds the fences that gfx9 code does not spell out. Other code has no [`WAIT`], and is left alone.
//!
//! gfx9 has one counter for loads and stores, so a release looks like any wait for a load. A wait with stores pending
//! becomes a release just before the next write that could tell another workgroup of them.
//!
//! A workgroup's waves share a cache that keeps their accesses in order, so a fence among them is no instruction at all.
//! One goes around each atomic that could pass data on, and between the writes of a kernel that polls LDS.

use rustc_hash::FxHashSet;

use crate::ir::{Block, Cfg, Function, Inst, Op, Order, Scope, Space, Type, Value};

/// The lifter's form of a wait for all of a wave's vector accesses.
const WAIT: Op = Op::Fence(Order::Release, Scope::Wave);
/// `mark_polling` has put one in each loop that watches LDS, and `order_memory` makes it go both ways.
const GROUP_FENCE: Op = Op::Fence(Order::Acquire, Scope::Group);

// What may have happened since the last fence that would cover it.
const GLOBAL_WRITE: u8 = 1;
const WAITED_FOR_WRITE: u8 = 2;
const PLAIN_WRITE: u8 = 4;
const ATOMIC_READ: u8 = 8;

pub fn infer_fences(function: &mut Function) {
    let has = |op: Op| function.placed().any(|value| function[value].op == op);
    if !has(WAIT) {
        return;
    }
    let order = Cfg::new(function).order;
    let arguments = function.placed().flat_map(|value| function[value].args.iter().copied());
    let used = arguments.chain(order.iter().filter_map(|&block| function[block].exit.condition())).collect();
    let kernel = Kernel { polls: has(GROUP_FENCE), used };
    let mut entries = vec![0; function.blocks.len()];
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &block in &order {
            let (_, end) = kernel.walk(function, block, entries[block.index()]);
            for successor in function[block].exit.successors() {
                changed |= end & !entries[successor.index()] != 0;
                entries[successor.index()] |= end;
            }
        }
    }
    for block in order {
        let (fences, _) = kernel.walk(function, block, entries[block.index()]);
        for (value, fence) in std::mem::take(&mut function[block].insts).into_iter().zip(fences) {
            let fence = fence.map(|op| function.add_inst(Inst::new(op, Type::Void, &[])));
            let kept = (function[value].op != WAIT).then_some(value);
            function[block].insts.extend(fence.into_iter().chain(kept));
        }
    }
}

struct Kernel {
    polls: bool,
    used: FxHashSet<Value>,
}

impl Kernel {
    /// The fence to go before each instruction, and what is pending at the block's end.
    fn walk(&self, function: &Function, block: Block, mut pending: u8) -> (Vec<Option<Op>>, u8) {
        let fences = function[block].insts.iter().map(|&value| {
            let op = function[value].op;
            match op {
                WAIT if pending & GLOBAL_WRITE != 0 => pending |= WAITED_FOR_WRITE,
                Op::Fence(Order::Both, Scope::Device) => pending = 0,
                Op::Barrier | GROUP_FENCE => pending &= !(PLAIN_WRITE | ATOMIC_READ),
                _ if matches!(op.space(), Some(Space::Shared | Space::Global)) => {
                    return self.access(op, self.used.contains(&value), &mut pending);
                }
                _ => {}
            }
            None
        });
        (fences.collect(), pending)
    }

    fn access(&self, op: Op, is_used: bool, pending: &mut u8) -> Option<Op> {
        let (atomic, global) = (matches!(op, Op::Atomic(..)), op.space() == Some(Space::Global));
        // No wider store is atomic.
        let signals = atomic || matches!(op, Op::Store(access) if access.bytes <= 8);
        let releases = signals && global && *pending & WAITED_FOR_WRITE != 0;
        let acquires = !atomic && *pending & ATOMIC_READ != 0;
        let passes_on = (atomic || signals && self.polls) && *pending & PLAIN_WRITE != 0;
        let (fence, covered) = match (releases, acquires) {
            (true, true) => (Some(Op::Fence(Order::Both, Scope::Device)), u8::MAX),
            (true, false) => (Some(Op::Fence(Order::Release, Scope::Device)), !ATOMIC_READ),
            _ if acquires || passes_on => (Some(GROUP_FENCE), PLAIN_WRITE | ATOMIC_READ),
            _ => (None, 0),
        };
        *pending &= !covered;
        let writes = op.has_effect();
        let facts =
            [(writes && global, GLOBAL_WRITE), (writes && !atomic, PLAIN_WRITE), (atomic && is_used, ATOMIC_READ)];
        *pending |= facts.into_iter().filter(|&(holds, _)| holds).map(|(_, bit)| bit).sum::<u8>();
        fence
    }
}
