//! Moves LDS to device memory when a kernel wants more of it than the device has.

use super::edit::rewrite;
use crate::ir::{Access, Block, Builder, Emit, Features, Function, Input, Op, Space, Type, launch};

/// The bytes of device memory that each workgroup needs in place of LDS, or 0.
pub fn lds_in_memory(function: &Function, features: &Features) -> u32 {
    let bytes = function.shared_bytes.next_multiple_of(16);
    if bytes > features.max_shared_bytes { bytes } else { 0 }
}

/// Gives each workgroup of a dispatch its own piece of the memory at [`launch::LDS_ADDRESS`].
pub fn move_lds(function: &mut Function, bytes: u32) {
    if bytes == 0 {
        return;
    }
    function.shared_bytes = 0;
    let body = std::mem::take(&mut function[Block::ENTRY].insts);
    let mut b = Builder::new(function, Block::ENTRY);
    let mut group = b.input(Input::GroupZ);
    for (axis, input) in [(1, Input::GroupY), (0, Input::GroupX)] {
        let (count, index) = (b.word(launch::GROUP_COUNT + axis), b.input(input));
        let rows = b.mul(group, count);
        group = b.add(rows, index);
    }
    let halves = [0, 1].map(|half| b.word(launch::LDS_ADDRESS + half));
    let (start, group) = (b.concat(&halves), b.zext(group, Type::B64));
    let offset = b.mul(group, u64::from(bytes));
    let piece = b.add(start, offset);
    function[Block::ENTRY].insts.extend(body);

    rewrite(function, |b, value| {
        let mut inst = b.function[value].clone();
        let global = |access: Access| Access { space: Space::Global, ..access };
        let op = match inst.op {
            Op::Lockstep(Space::Shared) => return Some(b.emit(Op::Lockstep(Space::Global), Type::Void, &[])),
            op if op.space() != Some(Space::Shared) => return None,
            Op::Load(access) => Op::Load(global(access)),
            Op::Store(access) => Op::Store(global(access)),
            Op::Atomic(op, _) => Op::Atomic(op, Space::Global),
            _ => return None,
        };
        let offset = b.zext(inst.args[0], Type::B64);
        inst.args[0] = b.add(piece, offset);
        Some(b.emit(op, inst.ty, &inst.args))
    });
}
