//! States the memory order that AMD code takes for granted.
//!
//! A wave's lanes run in step and its accesses happen in order, so code passes data between lanes with no barrier.
//! Vulkan promises neither, so a [`Op::Lockstep`] goes between accesses that could conflict.
//!
//! The lifter makes a device-wide release of every wait for stores. Most belong to `__syncthreads`, and are weakened to
//! the workgroup. But compilers leave out a second wait when no store is pending, so in a kernel that talks to other
//! workgroups the wait at a barrier may be the only release of its stores, and stays.

use super::edit::{Revision, is_visible_access, revise_order};
use crate::ir::{Function, Op, Order, Scope, Space, Value};

pub fn order_memory(function: &mut Function) {
    let talks = function.has(|inst| match inst.op {
        Op::Load(access) => access.coherent && access.space == Space::Global,
        op => matches!(op, Op::Atomic(_, Space::Global) | Op::Fence(Order::Both, Scope::Device)),
    });
    revise_order(function, |function, insts, pending, out| walk(function, insts, Pending(pending), talks, out).0);
}

/// The kinds of access that nothing has ordered yet.
struct Pending(u8);

impl Pending {
    /// A write to global memory that no device-wide release has followed.
    const UNRELEASED: u8 = 16;

    fn read(space: Space) -> u8 {
        if space == Space::Shared { 1 } else { 4 }
    }

    fn write(space: Space) -> u8 {
        Self::read(space) << 1
    }
}

fn walk(function: &Function, insts: &[Value], mut pending: Pending, talks: bool, out: &mut Vec<Revision>) -> Pending {
    for run in insts.split_inclusive(|&value| is_visible_access(function[value].op)) {
        let has = |op: Op| run.iter().any(|&value| function[value].op == op);
        let (barrier, acquires) = (has(Op::Barrier), has(Op::Fence(Order::Acquire, Scope::Group)));
        let device_fence = Op::Fence(Order::Both, Scope::Device);
        let fence_covers = !barrier && has(device_fence);
        // A write-back and an invalidation each lift to a whole fence.
        let mut fenced = false;
        out.extend(run.iter().map(|&value| match function[value].op {
            op if op == device_fence && std::mem::replace(&mut fenced, true) => Revision::Drop,
            Op::Fence(Order::Release, Scope::Device)
                if fence_covers || (barrier || acquires) && !(talks && pending.0 & Pending::UNRELEASED != 0) =>
            {
                Revision::Drop
            }
            Op::Fence(Order::Acquire, Scope::Group) if barrier || fence_covers => Revision::Drop,
            Op::Fence(Order::Acquire, Scope::Group) => Revision::Replace(Op::Fence(Order::Both, Scope::Group)),
            Op::Fence(Order::Release | Order::Both, Scope::Device) => {
                pending.0 &= !Pending::UNRELEASED;
                Revision::Keep
            }
            Op::Barrier => {
                fenced = false;
                pending.0 &= Pending::UNRELEASED;
                Revision::Keep
            }
            op => note_access(op, &mut pending).map_or(Revision::Keep, Revision::Precede),
        }));
    }
    pending
}

/// Gives the lockstep that must come before this operation, if one must.
fn note_access(op: Op, pending: &mut Pending) -> Option<Op> {
    let space = op.space()?;
    let (read, write) = (Pending::read(space), Pending::write(space));
    let writes = op.has_effect();
    let conflicts = pending.0 & if writes { read | write } else { write } != 0;
    if conflicts {
        pending.0 &= !(read | write);
    }
    pending.0 |= if writes { write } else { read };
    if writes && space == Space::Global {
        pending.0 |= Pending::UNRELEASED;
    }
    conflicts.then_some(Op::Lockstep(space))
}
