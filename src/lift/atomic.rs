//! Atomic operations, in every space.

use super::lifter::{EXEC, Lifter, M0};
use super::memory::Place;
use super::scalar_memory::is_scalar;
use super::{Lifted, UNSUPPORTED};
use crate::ir::{AtomicOp as Native, Emit, Op, Retry, Value};
use crate::isa::{self, AtomicOp, Instruction, Memory, Op::*, Operand, Select};

/// The IR's form of an operation, if it has one.
fn native(op: AtomicOp, ty: isa::Type) -> Option<Native> {
    let by_type = |float, signed, unsigned| match ty {
        _ if ty.is_float() => float,
        _ if ty.is_signed() => signed,
        _ => unsigned,
    };
    Some(match op {
        AtomicOp::Swap => Native::Swap,
        AtomicOp::CompareSwap if !ty.is_float() => Native::CompareSwap,
        AtomicOp::Add if !ty.is_packed() => by_type(Native::FAdd, Native::Add, Native::Add),
        AtomicOp::Sub => Native::Sub,
        AtomicOp::ClampedSub => Native::SubClamp,
        AtomicOp::Min => by_type(Native::FMin, Native::MinS, Native::MinU),
        AtomicOp::Max => by_type(Native::FMax, Native::MaxS, Native::MaxU),
        AtomicOp::And => Native::And,
        AtomicOp::Or => Native::Or,
        AtomicOp::Xor => Native::Xor,
        AtomicOp::Inc => Native::Increment,
        AtomicOp::Dec => Native::Decrement,
        _ => return None,
    })
}

impl Lifter<'_> {
    pub fn atomic(&mut self, inst: &Instruction) -> Lifted {
        let memory = inst.memory().ok_or(UNSUPPORTED)?;
        match inst.op {
            atomic { op, ty, .. } => {
                let place = self.locate(memory, memory.offset, 4 * ty.dwords())?;
                let target = if is_scalar(memory) { self.scalar_target(place)? } else { place };
                let (a, b) = (self.read(&inst.src[0]), self.read(&inst.src[1]));
                let old = match native(op, ty) {
                    Some(Native::CompareSwap) => self.update(Native::CompareSwap, target, &[a, b]),
                    Some(op) => self.update(op, target, &[a]),
                    None => {
                        // The loop touches no register, so the cached ones stay valid across it.
                        let (width, combine) = (self.ty(a), |l: &mut Self, old| l.combine(op, ty, old, a, b));
                        self.update_by_swapping((target.space, target.address), target.guard, width, combine)
                    }
                };
                let old = if is_scalar(memory) { self.first_lane(old) } else { old };
                nest!(self, write(&inst.dst, zero_if_refused(place, memory, old)));
            }
            swap_pair { bytes } => {
                let mut words = Vec::new();
                for (offset, data) in [memory.offset, memory.offset1].into_iter().zip(&inst.src) {
                    let (place, data) = (self.locate(memory, offset, bytes)?, self.read(data));
                    words.extend(nest!(self, split(update(Native::Swap, place, &[data]))));
                }
                self.write_words(&inst.dst, &words);
            }
            _ => {
                let old = self.count_lanes(if inst.op == ds_append { Native::Add } else { Native::Sub }, memory)?;
                self.write(&inst.dst, old);
            }
        }
        Ok(())
    }

    fn update(&mut self, op: Native, place: Place, operands: &[Value]) -> Value {
        let ty = self.ty(operands[0]);
        let args = [&[place.address], operands].concat();
        self.guarded(place.guard, |l| l.emit(Op::Atomic(op, place.space), ty, &args))
    }

    /// What an operation with no form in the IR stores.
    fn combine(&mut self, op: AtomicOp, format: isa::Type, old: Value, a: Value, b: Value) -> Value {
        match op {
            // A sum of two such halves in f32 is safe to round again.
            AtomicOp::Add => {
                let ty = if format == isa::Type::PkF16 { isa::Type::F16 } else { isa::Type::BF16 };
                let [low, high] = [Select::Word0, Select::Word1].map(|select| {
                    let half = Operand { select, ty, ..Operand::NONE };
                    let [x, y] = [old, a].map(|word| nest!(self, single_from(modified(word, &half), ty)));
                    nest!(self, rounded_to(fadd(x, y), ty))
                });
                self.pack(low, high)
            }
            AtomicOp::ReverseSub => self.sub(a, old),
            AtomicOp::MaskOr => nest!(self, or(and(old, not(a)), b)),
            AtomicOp::Wrap | AtomicOp::ConditionalSub => nest!(self, select(below(old, a), add(old, b), sub(old, a))),
            AtomicOp::ConditionalSwap => {
                let words = self.split(a).into_iter().zip(self.split(old));
                let words: Vec<_> =
                    words.map(|(new, old)| nest!(self, select(is_negative(new), and(new, 0x7fff_ffff), old))).collect();
                self.concat(&words)
            }
            // Compare-and-swap on floats.
            _ => nest!(self, select(equal(old, b), a, old)),
        }
    }

    /// Changes the counter at M0 by the number of active lanes, once for the wave.
    fn count_lanes(&mut self, op: Native, memory: &Memory) -> Lifted<Value> {
        let place = self.locate(memory, memory.offset, 4)?;
        let address = nest!(self, add(and(whole(M0), 0xffff), place.address));
        let words: Vec<_> = (0..self.mask_words()).map(|word| self.whole(EXEC + word)).collect();
        let mask = self.concat(&words);
        let (count, leader) = (self.popcount(mask), nest!(self, eq(lane(), lowest_bit(mask))));
        let old = self.update(op, Place { address, guard: Some(leader), ..place }, &[count]);
        Ok(self.op(Op::First, &[old, leader]))
    }
}
