//! Operations between the lanes of a wave, over all slots of all invocations of the subgroup.

use spirv::{Capability, GLOp, Op as S, StorageClass};

use super::Error;
use super::module::Id;
use super::slots;
use super::writer::Writer;
use crate::ir::{Inst, Op, Scope, Type, Value};

impl Writer<'_> {
    pub fn across_lanes(&mut self, inst: &Inst, slot: usize) -> Id {
        let first = inst.args[0];
        let word = self.out.uint(32);
        let own_word = self.first_lane(slot) / 32;
        match inst.op {
            Op::Ballot(index) => self.ballot(first, index.into()),
            Op::Any => {
                let slots: Vec<Id> = self.slots_of(first).map(|slot| self.bits(first, slot)).collect();
                let either = slots[1..].iter().fold(slots[0], |a, &b| self.out.test(S::LogicalOr, &[a, b]));
                self.any(either)
            }
            Op::LaneBit => {
                let (mask, own) = (self.bits(inst.args[own_word as usize], slot), self.own_bit(slot));
                let (bit, zero) = (self.out.op(S::BitwiseAnd, word, &[mask, own]), self.out.u32(0));
                self.out.test(S::INotEqual, &[bit, zero])
            }
            Op::CountBelow(index) if u32::from(index) > own_word => self.out.u32(0),
            Op::CountBelow(index) => {
                let mut mask = self.bits(first, slot);
                if u32::from(index) == own_word {
                    let own = self.own_bit(slot);
                    let below = self.out.word_op(S::ISub, own, 1);
                    mask = self.out.op(S::BitwiseAnd, word, &[mask, below]);
                }
                self.out.op(S::BitCount, word, &[mask])
            }
            Op::Shuffle => {
                let lane = self.bits(inst.args[1], slot);
                let varies = self.slots_of(inst.args[1]).len() > 1;
                let sources =
                    varies.then(|| slots::sources(self.function, inst.args[1], slot, self.features.subgroup_size));
                self.shuffle(first, lane, sources)
            }
            _ => {
                let lane = self.first_true(inst.args[1]);
                self.shuffle(first, lane, None)
            }
        }
    }

    /// Whether a `bool` is true in an invocation that is not idle.
    pub fn any(&mut self, vote: Id) -> Id {
        let vote = self.unless_idle(vote);
        if self.features.subgroup_vote {
            let bool = self.out.bool();
            return self.subgroup_op(Capability::GroupNonUniformVote, S::GroupNonUniformAny, bool, &[vote]);
        }
        let (votes, zero) = (self.votes(vote), self.out.u32(0));
        self.out.test(S::INotEqual, &[votes, zero])
    }

    fn unless_idle(&mut self, vote: Id) -> Id {
        self.holds_lanes.map_or(vote, |holds_lanes| self.out.test(S::LogicalAnd, &[vote, holds_lanes]))
    }

    /// A bit for each of the first 32 invocations.
    fn votes(&mut self, vote: Id) -> Id {
        let (word, vector) = (self.out.uint(32), self.out.words(4));
        let votes = self.subgroup_op(Capability::GroupNonUniformBallot, S::GroupNonUniformBallot, vector, &[vote]);
        self.out.op(S::CompositeExtract, word, &[votes, 0])
    }

    /// A zero that the driver cannot tell is zero, or the same in all invocations.
    pub fn varying_zero(&mut self) -> Id {
        let (word, bool) = (self.out.uint(32), self.out.bool());
        let yes = self.out.constant(S::ConstantTrue, bool, &[]);
        let present = self.votes(yes);
        let (absent, own) = (self.out.op(S::Not, word, &[present]), self.own_bit(0));
        self.out.op(S::BitwiseAnd, word, &[absent, own])
    }

    fn first_lane(&self, slot: usize) -> u32 {
        slot as u32 * self.features.subgroup_size
    }

    /// The lane's bit within its word of a mask.
    fn own_bit(&mut self, slot: usize) -> Id {
        let (word, one) = (self.out.uint(32), self.out.u32(1 << (self.first_lane(slot) % 32)));
        self.out.op(S::ShiftLeftLogical, word, &[one, self.lanes[0]])
    }

    fn subgroup_op(&mut self, capability: Capability, op: S, ty: Id, operands: &[Id]) -> Id {
        self.out.require(capability);
        let scope = self.out.u32(spirv::Scope::Subgroup as u32);
        self.out.op(op, ty, &[&[scope], operands].concat())
    }

    fn ballot(&mut self, condition: Value, index: u32) -> Id {
        let word = self.out.uint(32);
        let mut mask = None;
        for slot in 0..self.slots {
            let first = self.first_lane(slot);
            if first / 32 != index {
                continue;
            }
            let vote = self.bits(condition, slot);
            let vote = self.unless_idle(vote);
            let bits = self.votes(vote);
            mask = Some(mask.map_or(bits, |lower| {
                let shifted = self.out.word_op(S::ShiftLeftLogical, bits, first % 32);
                self.out.op(S::BitwiseOr, word, &[lower, shifted])
            }));
        }
        mask.unwrap_or_else(|| self.out.u32(0))
    }

    fn first_true(&mut self, condition: Value) -> Id {
        let (word, zero) = (self.out.uint(32), self.out.u32(0));
        (0..self.function.wave_size / 32).rev().fold(zero, |otherwise, index| {
            let mask = self.ballot(condition, index);
            let lowest = self.out.glsl(GLOp::FindILsb, word, &[mask]);
            let (lane, empty) =
                (self.out.word_op(S::IAdd, lowest, 32 * index), self.out.test(S::IEqual, &[mask, zero]));
            self.out.op(S::Select, word, &[empty, otherwise, lane])
        })
    }

    /// `sources` has a bit for each slot that the lane may be in, unless all invocations want the same lane.
    fn shuffle(&mut self, source: Value, lane: Id, sources: Option<u64>) -> Id {
        let same_lane_for_all = sources.is_none();
        let sources = sources.filter(|_| self.slots_of(source).len() > 1).unwrap_or(u64::MAX);
        let (word, size) = (self.out.uint(32), self.features.subgroup_size);
        let invocation = self.out.word_op(S::BitwiseAnd, lane, size - 1);
        let fetch = |this: &mut Self, value: Id| {
            this.subgroup_op(Capability::GroupNonUniformShuffle, S::GroupNonUniformShuffle, word, &[value, invocation])
        };
        // When all want the same lane, the slot can be chosen first, and one shuffle serves.
        let mut chosen = None;
        for slot in self.slots_of(source).filter(|slot| sources >> slot & 1 != 0) {
            let own = self.bits(source, slot);
            let candidate = if same_lane_for_all { own } else { fetch(self, own) };
            chosen = Some(chosen.map_or(candidate, |lower| {
                let first = self.out.u32(self.first_lane(slot));
                let is_lower = self.out.test(S::ULessThan, &[lane, first]);
                self.out.op(S::Select, word, &[is_lower, lower, candidate])
            }));
        }
        let chosen = chosen.unwrap_or(lane);
        if same_lane_for_all { fetch(self, chosen) } else { chosen }
    }

    pub fn clock(&mut self, scope: Scope) -> Result<Id, Error> {
        if !self.features.has_clock(scope) {
            return Err(Error::Lacks("a shader clock"));
        }
        self.out.extension("SPV_KHR_shader_clock");
        self.out.require(Capability::ShaderClockKHR);
        let which = usize::from(scope == Scope::Device);
        let scope = if scope == Scope::Device { spirv::Scope::Device } else { spirv::Scope::Subgroup };
        let (pair, word, scope) = (self.out.words(2), self.out.uint(32), self.out.u32(scope as u32));
        let own = self.out.op(S::ReadClockKHR, pair, &[scope]);
        let shared =
            self.subgroup_op(Capability::GroupNonUniformBallot, S::GroupNonUniformBroadcastFirst, pair, &[own]);
        let words = [0, 1].map(|index| self.out.op(S::CompositeExtract, word, &[shared, index]));
        let reading = self.join(Type::B64, &words);
        Ok(self.without_wraps(reading, which))
    }

    /// Lavapipe's clocks wrap at 32 bits, so a wave carries for itself. This leaves a 64-bit clock as it is.
    fn without_wraps(&mut self, reading: Id, clock: usize) -> Id {
        let wide = self.bits_type(Type::B64);
        let (zero, low_word) = (self.out.number(wide, 64, 0), self.out.number(wide, 64, u32::MAX.into()));
        let latest =
            *self.clocks[clock].get_or_insert_with(|| self.out.global(StorageClass::Private, wide, Some(zero)));
        let before = self.out.op(S::Load, wide, &[latest]);
        let difference = self.out.op(S::ISub, wide, &[reading, before]);
        let low_word = self.keep_whole(low_word, Type::B64);
        let elapsed = self.out.op(S::BitwiseAnd, wide, &[difference, low_word]);
        let carried = self.out.op(S::IAdd, wide, &[before, elapsed]);
        let time = self.out.glsl(GLOp::UMax, wide, &[reading, carried]);
        self.out.act(S::Store, &[latest, time]);
        time
    }
}
