//! States the memory order that AMD code takes for granted.
//!
//! A wave's lanes run in step and its accesses happen in order, so code passes data between lanes with no barrier.
//! Vulkan promises neither, so a [`Op::Lockstep`] goes between accesses that could conflict.
//!
//! The lifter makes a device-wide release of every wait for stores. Most belong to `__syncthreads`, and are weakened to
//! the workgroup. But compilers leave out a second wait when no store is pending, so in a kernel that talks to other
//! workgroups the wait at a barrier may be the only release of its stores, and stays.

use crate::ir::{Block, Cfg, Function, Inst, Op, Order, Scope, Space, Type, Value};

pub fn order_memory(function: &mut Function) {
    let talks = function.placed().any(|value| match function[value].op {
        Op::Load(access) => access.coherent && access.space == Space::Global,
        op => matches!(op, Op::Atomic(_, Space::Global) | Op::Fence(Order::Both, Scope::Device)),
    });
    let order = Cfg::order_of(function);
    let mut entries = vec![Pending::default(); function.blocks.len()];
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &block in &order {
            let (_, end) = walk(function, block, entries[block.index()], talks);
            for successor in function[block].exit.successors() {
                let entry = &mut entries[successor.index()];
                changed |= end.0 & !entry.0 != 0;
                entry.0 |= end.0;
            }
        }
    }
    for block in order {
        let (steps, _) = walk(function, block, entries[block.index()], talks);
        let place = |step| match step {
            Step::Keep(value) => value,
            Step::Add(op) => function.add_inst(Inst::new(op, Type::Void, &[])),
        };
        function[block].insts = steps.into_iter().map(place).collect();
    }
}

/// The kinds of access that nothing has ordered yet.
#[derive(Clone, Copy, Default)]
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

enum Step {
    Keep(Value),
    Add(Op),
}

fn walk(function: &Function, block: Block, mut pending: Pending, talks: bool) -> (Vec<Step>, Pending) {
    let insts = &function[block].insts;
    let mut steps = Vec::with_capacity(insts.len());
    let touches_memory = |&value: &Value| matches!(function[value].op.space(), Some(Space::Shared | Space::Global));
    for run in insts.split_inclusive(touches_memory) {
        let has = |op: Op| run.iter().any(|&value| function[value].op == op);
        let (barrier, acquires) = (has(Op::Barrier), has(Op::Fence(Order::Acquire, Scope::Group)));
        let device_fence = Op::Fence(Order::Both, Scope::Device);
        let fence_covers = !barrier && has(device_fence);
        // A write-back and an invalidation each lift to a whole fence.
        let mut fenced = false;
        for &value in run {
            match function[value].op {
                op if op == device_fence && std::mem::replace(&mut fenced, true) => {}
                Op::Fence(Order::Release, Scope::Device) if fence_covers => {}
                Op::Fence(Order::Release, Scope::Device)
                    if (barrier || acquires) && !(talks && pending.0 & Pending::UNRELEASED != 0) => {}
                Op::Fence(Order::Acquire, Scope::Group) if barrier || fence_covers => {}
                Op::Fence(Order::Acquire, Scope::Group) => steps.push(Step::Add(Op::Fence(Order::Both, Scope::Group))),
                Op::Fence(Order::Release | Order::Both, Scope::Device) => {
                    pending.0 &= !Pending::UNRELEASED;
                    steps.push(Step::Keep(value));
                }
                Op::Barrier => {
                    fenced = false;
                    pending.0 &= Pending::UNRELEASED;
                    steps.push(Step::Keep(value));
                }
                op => {
                    steps.extend(note_access(op, &mut pending).map(Step::Add));
                    steps.push(Step::Keep(value));
                }
            }
        }
    }
    (steps, pending)
}

/// Gives the lockstep that must come before this operation, if one must.
fn note_access(op: Op, pending: &mut Pending) -> Option<Op> {
    let space = op.space().filter(|space| matches!(space, Space::Shared | Space::Global))?;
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
