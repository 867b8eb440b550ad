//! `ds_gws_barrier`, as a counter in memory: arrivals in its low half, and completed rounds in its high half.

use super::lifter::{Lifter, M0};
use super::{Lifted, UNSUPPORTED};
use crate::ir::{Access, AtomicOp, Emit, Exit, Input, Op, Order, Scope, Space, Type, launch};
use crate::isa::Instruction;

const ROUND: u32 = 1 << 16;

impl Lifter<'_> {
    pub fn grid_barrier(&mut self, inst: &Instruction) -> Lifted {
        let offset = inst.memory().ok_or(UNSUPPORTED)?.offset;
        let state = self.address_at(launch::GRID_SYNC_ADDRESS);
        let is_cooperative = self.ne(state, 0);
        self.trap_unless(is_cooperative, launch::TRAP_NOT_COOPERATIVE);

        let resource = nest!(self, and(offset(shr(whole(M0), 16), offset.into()), launch::GWS_RESOURCES - 1));
        let counter = nest!(self, add(add(state, zext(shl(resource, 2), Type::B64)), launch::GRID_SYNC_GWS));
        // The operand is the number of other waves that take part.
        let operand = [self.read(&inst.src[0]), self.exec()];
        let others = self.op(Op::First, &operand);
        let leader = nest!(self, eq(input(Input::LaneId), 0));
        let add = |lifter: &mut Self, guard, amount| {
            lifter.guarded(guard, |l| l.emit(Op::Atomic(AtomicOp::Add, Space::Global), Type::B32, &[counter, amount]))
        };
        self.emit(Op::Fence(Order::Both, Scope::Device), Type::Void, &[]);
        let one = self.b32(1);
        let before = add(self, leader, one);
        let before = self.op(Op::First, &[before, leader]);
        let is_last = nest!(self, and(leader, eq(and(before, u64::from(ROUND - 1)), others)));
        let rest = nest!(self, sub(b32(ROUND - 1), others));
        add(self, is_last, rest);

        let (wait, after) = (self.function.add_block(), self.function.add_block());
        self.end_block(Exit::Jump(wait));
        self.block = wait;
        let access = Access { coherent: true, align: 4, ..Access::new(Space::Global, 4) };
        let now = self.emit(Op::Load(access), Type::B32, &[counter]);
        let same_round = nest!(self, any(below(xor(now, before), u64::from(ROUND))));
        self.end_block(Exit::Branch(same_round, wait, after));
        self.block = after;
        self.emit(Op::Fence(Order::Both, Scope::Device), Type::Void, &[]);
        Ok(())
    }
}
