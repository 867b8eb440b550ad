//! Moves LDS and scratch to device memory, where each workgroup of a dispatch has a piece at [`launch::PIECES_ADDRESS`].
//!
//! LDS or scratch moves when a kernel wants more than the device has, and LDS also for 64-bit atomics that the device
//! lacks there. On a driver whose device memory is as fast as any, scratch always moves, and so does LDS that a flat
//! access may reach. A flat access is then one access and not three, which matters because such a driver compiles slowly.

use super::edit::rewrite;
use super::share_barrier::{needs_site, site_bytes};
use crate::ir::{Access, Builder, Cond, Emit, Features, Function, Input, Op, Space, Type, Value, launch};

/// Vulkan states no limit on private arrays, but NVIDIA's compiler fails on one of 16 KiB.
const MAX_PRIVATE_BYTES: u32 = 8192;

/// What goes in a workgroup's piece: its LDS, then the scratch of each lane.
#[derive(Clone, Copy)]
pub struct Piece {
    shared_bytes: u32,
    scratch_bytes: u32,
    lanes: u32,
}

impl Piece {
    pub fn plan(function: &Function, features: &Features) -> Self {
        let has = |space: Space| function.has(|inst| inst.op.space() == Some(space));
        let [shared, scratch] = [function.shared_bytes, function.scratch_bytes].map(|bytes| bytes.next_multiple_of(16));
        let is_flat = features.fast_global_memory && has(Space::Flat);
        let lacks_room = |more: u32| (shared + more).next_multiple_of(16) > features.max_shared_bytes;
        let too_much = lacks_room(0) || lacks_room(site_bytes(function)) && needs_site(function, features);
        let wide_atomics = features.shared_int64_atomics && features.explicit_shared_layout;
        let lacks_atomics = !wide_atomics
            && function
                .has(|inst| inst.ty == Type::B64 && matches!(inst.op, Op::Atomic(_, Space::Shared | Space::Flat)));
        // An invocation has the scratch of each lane that it holds.
        let private = scratch.saturating_mul(function.wave_size.div_ceil(features.subgroup_size));
        let scratch_moves =
            (features.fast_global_memory || private > MAX_PRIVATE_BYTES) && (has(Space::Scratch) || has(Space::Flat));
        Self {
            shared_bytes: if is_flat || too_much || lacks_atomics { shared } else { 0 },
            scratch_bytes: if scratch_moves { scratch } else { 0 },
            lanes: function.waves * function.wave_size,
        }
    }

    pub fn bytes(self) -> u32 {
        self.shared_bytes + self.scratch_bytes * self.lanes
    }

    /// Where the workgroup's LDS and the lane's scratch start. They are computed at the top of the function.
    fn bases(self, function: &mut Function) -> [Value; 2] {
        Builder::at_top(function, |b| {
            let mut group = b.input(Input::GroupZ);
            for (axis, input) in [(1, Input::GroupY), (0, Input::GroupX)] {
                let (count, index) = (b.word(launch::GROUP_COUNT + axis), b.input(input));
                let rows = b.mul(group, count);
                group = b.add(rows, index);
            }
            let (start, group) = (b.address_at(launch::PIECES_ADDRESS), b.zext(group, Type::B64));
            let offset = b.mul(group, u64::from(self.bytes()));
            let shared = b.add(start, offset);
            let offset = nest!(b, add(mul(item_index(), u64::from(self.scratch_bytes)), u64::from(self.shared_bytes)));
            [shared, at(b, shared, offset)]
        })
    }
}

fn at(builder: &mut Builder, base: Value, offset: Value) -> Value {
    let offset = builder.zext(offset, Type::B64);
    builder.add(base, offset)
}

/// Turns flat accesses into global ones, if all that they can reach is in the piece.
pub fn move_flat(function: &mut Function, piece: Piece) {
    let apertures = [
        (launch::SHARED_APERTURE, function.shared_bytes, piece.shared_bytes),
        (launch::PRIVATE_APERTURE, function.scratch_bytes, piece.scratch_bytes),
    ];
    if piece.bytes() == 0 || apertures.iter().any(|&(_, has, moved)| moved < has) {
        return;
    }
    let bases = piece.bases(function);
    make_global(function, Space::Flat, |b, address| {
        let (flat, offset) = b.function.split_offset(address);
        // The instruction's offset does not change the aperture.
        let (flat, offset) = if offset < 1 << 12 { (flat, offset) } else { (address, 0) };
        let (low, high) = (b.part(flat, 0), b.part(flat, 1));
        let present = apertures.into_iter().zip(bases).filter(|&((_, has, _), _)| has > 0);
        let real = present.fold(flat, |other, ((aperture, ..), base)| {
            let (inside, moved) = (b.compare(Cond::Eq, high, u64::from(aperture)), at(b, base, low));
            b.select(inside, moved, other)
        });
        b.add(real, offset)
    });
}

pub fn move_shared(function: &mut Function, piece: Piece) {
    if piece.shared_bytes > 0 {
        function.shared_bytes = 0;
        let [base, _] = piece.bases(function);
        make_global(function, Space::Shared, |b, address| at(b, base, address));
    }
}

/// Apart from the others, because it can wait until accesses are ordered: no other lane sees a lane's scratch.
pub fn move_scratch(function: &mut Function, piece: Piece) {
    if piece.scratch_bytes > 0 {
        function.scratch_bytes = 0;
        let [_, base] = piece.bases(function);
        make_global(function, Space::Scratch, |b, address| at(b, base, address));
    }
}

fn make_global(function: &mut Function, space: Space, locate: impl Fn(&mut Builder, Value) -> Value) {
    rewrite(function, |b, value| {
        let mut inst = b.function[value].clone();
        let global = |access: Access| Access { space: Space::Global, ..access };
        let op = match inst.op {
            op if op.space() != Some(space) => return None,
            Op::Load(access) => Op::Load(global(access)),
            Op::Store(access) => Op::Store(global(access)),
            Op::Atomic(op, _) => Op::Atomic(op, Space::Global),
            _ => return None,
        };
        inst.args[0] = b.guarded(None, |b| locate(b, inst.args[0]));
        Some(b.emit(op, inst.ty, &inst.args))
    });
}
