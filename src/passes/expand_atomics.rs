//! Turns the atomics that a driver cannot do into loops, which a wave leaves when all its lanes have succeeded.
//!
//! An update in a float format that is done in software retries a compare-and-swap. Without 64-bit atomics, an update
//! takes one of the locks at [`launch::LOCKS_ADDRESS`]. So does each 8-byte store of such a kernel, as it may be an
//! atomic one. A lock is given back in the turn that took it, so no lane waits for one that its own wave holds.

use super::analysis::hostcall_addresses;
use super::edit::Forwarding;
use super::promote_variables;
use crate::ir::{
    Access, AtomicOp, Builder, Emit, Features, Function, Inst, Op, Order, Retry, Scope, Space, Type, Value, launch,
};

/// `hostcall` is the word of the launch block that holds the address of the hostcall buffer, if the kernel has one.
pub fn expand_atomics(function: &mut Function, hostcall: Option<u32>, features: &Features) {
    let is_wide = |inst: &Inst| inst.ty == Type::B64 && matches!(inst.op, Op::Atomic(_, Space::Global));
    let locks = !features.buffer_int64_atomics && function.has(is_wide);
    let flushes = function.flushes_f32;
    // No word of the hostcall buffer gets both stores and atomics.
    let in_buffer = hostcall.filter(|_| locks).map(|word| hostcall_addresses(function, word)).unwrap_or_default();
    let may_be_atomic = |inst: &Inst| {
        matches!(inst.op, Op::Store(Access { space: Space::Global, bytes: 8, .. }))
            && !in_buffer.contains(&inst.args[0])
    };
    let is_locked = |inst: &Inst| locks && (is_wide(inst) || may_be_atomic(inst));
    let is_soft = |inst: &Inst| {
        matches!(inst.op, Op::Atomic(AtomicOp::FAdd | AtomicOp::FMin | AtomicOp::FMax, _))
            && features.is_soft(inst.ty, flushes)
    };
    if !locks && !function.has(is_soft) {
        return;
    }
    let mut forwarding = Forwarding::default();
    for block in function.block_ids() {
        let insts = std::mem::take(&mut function[block].insts);
        let b = &mut Builder::new(function, block);
        for value in insts {
            let inst = b.function[value].clone();
            if is_locked(&inst) {
                let ty = if inst.ty == Type::Void { Type::B32 } else { inst.ty };
                forwarding.insert(value, b.retry(inst.guard, ty, |b, trying, last| under_lock(b, &inst, trying, last)));
            } else if let (Op::Atomic(_, space), true) = (inst.op, is_soft(&inst)) {
                let update = |b: &mut Builder, old| updated(b, &inst, old);
                forwarding.insert(value, b.update_by_swapping((space, inst.args[0]), inst.guard, inst.ty, update));
            } else {
                b.function[b.block].insts.push(value);
            }
        }
    }
    forwarding.apply(function);
    promote_variables(function);
}

/// An attempt for [`Retry::retry`].
fn under_lock(b: &mut Builder, inst: &Inst, trying: Value, before: Value) -> (Value, Value) {
    let coherent = |bytes| Access { align: bytes, coherent: true, ..Access::new(Space::Global, bytes) };
    let swap = Op::Atomic(AtomicOp::Swap, Space::Global);
    let table = b.address_at(launch::LOCKS_ADDRESS);
    let lock = nest!(b, and(add(table, and(shr(inst.args[0], 1), launch::LOCKS_BYTES - 4)), !3));
    let (free, taken) = (b.b32(0), b.b32(1));
    // Looking first keeps the waiting lanes' atomics from delaying the holder's.
    let state = b.guarded(trying, |b| b.emit(Op::Load(coherent(4)), Type::B32, &[lock]));
    let hopeful = nest!(b, and(trying, eq(state, free)));
    let state = b.guarded(hopeful, |b| b.emit(swap, Type::B32, &[lock, taken]));
    let holds = nest!(b, and(hopeful, eq(state, free)));
    b.emit(Op::Fence(Order::Acquire, Scope::Device), Type::Void, &[]);
    let old = if let Op::Store(access) = inst.op {
        b.guarded(holds, |b| b.emit(Op::Store(Access { coherent: true, ..access }), Type::Void, &inst.args));
        before
    } else {
        let address = b.and(inst.args[0], !7);
        let old = b.guarded(holds, |b| b.emit(Op::Load(coherent(8)), Type::B64, &[address]));
        let new = updated(b, inst, old);
        let changes = nest!(b, and(holds, ne(new, old)));
        b.guarded(changes, |b| b.emit(Op::Store(coherent(8)), Type::Void, &[address, new]));
        b.select(holds, old, before)
    };
    b.emit(Op::Fence(Order::Release, Scope::Device), Type::Void, &[]);
    b.guarded(holds, |b| b.emit(swap, Type::B32, &[lock, free]));
    (old, nest!(b, and(trying, not(holds))))
}

/// What an atomic stores.
fn updated(b: &mut Builder, inst: &Inst, old: Value) -> Value {
    let (Op::Atomic(op, _), x) = (inst.op, inst.args[1]) else { return old };
    let plain = match op {
        AtomicOp::Swap => return x,
        AtomicOp::CompareSwap => return nest!(b, select(eq(old, inst.args[2]), x, old)),
        AtomicOp::Increment => return nest!(b, select(below(old, x), add(old, 1), 0)),
        AtomicOp::Decrement => return nest!(b, min(sub(old, 1), x, false)),
        AtomicOp::SubClamp => return nest!(b, sub(max(old, x, false), x)),
        AtomicOp::Insert => return nest!(b, or(and(old, not(x)), inst.args[2])),
        AtomicOp::Add => Op::Add,
        AtomicOp::Sub => Op::Sub,
        AtomicOp::MinS => Op::MinS,
        AtomicOp::MinU => Op::MinU,
        AtomicOp::MaxS => Op::MaxS,
        AtomicOp::MaxU => Op::MaxU,
        AtomicOp::And => Op::And,
        AtomicOp::Or => Op::Or,
        AtomicOp::Xor => Op::Xor,
        AtomicOp::FAdd => Op::FAdd,
        AtomicOp::FMin => Op::NativeMin,
        AtomicOp::FMax => Op::NativeMax,
    };
    b.binary(plain, old, x)
}
