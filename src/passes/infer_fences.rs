//! Finds the fences that gfx9 code does not spell out. Other code has no [`WAIT`], and is left alone.
//!
//! gfx9 has one counter for loads and stores, so a release looks like any wait for a load. A wait with stores pending
//! becomes a release just before the next write that could tell another workgroup of them.
//!
//! A workgroup's waves share a cache that keeps their accesses in order, so a fence among them is no instruction at all.
//! One goes around each atomic that could pass data on, and between the writes of a kernel that polls LDS.

use rustc_hash::FxHashSet;

use super::edit::{Revision, is_visible_access, revise_order};
use crate::ir::{Function, Op, Order, Scope, Space, Value};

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
    if !function.has(|inst| inst.op == WAIT) {
        return;
    }
    let kernel = Kernel { polls: function.has(|inst| inst.op == GROUP_FENCE), used: function.used().collect() };
    revise_order(function, |function, insts, mut pending, out| {
        out.extend(insts.iter().map(|&value| kernel.step(function[value].op, value, &mut pending)));
        pending
    });
}

struct Kernel {
    polls: bool,
    used: FxHashSet<Value>,
}

impl Kernel {
    fn step(&self, op: Op, value: Value, pending: &mut u8) -> Revision {
        if is_visible_access(op) {
            return self.access(op, self.used.contains(&value), pending).map_or(Revision::Keep, Revision::Precede);
        }
        if op == WAIT {
            *pending |= if *pending & GLOBAL_WRITE != 0 { WAITED_FOR_WRITE } else { 0 };
            return Revision::Drop;
        }
        if op == Op::Fence(Order::Both, Scope::Device) {
            *pending = 0;
        } else if op == Op::Barrier || op == GROUP_FENCE {
            *pending &= !(PLAIN_WRITE | ATOMIC_READ);
        }
        Revision::Keep
    }

    /// The fence that must go before an access.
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
