//! Reading sources and writing results, with their selects and modifiers.

use smallvec::SmallVec;

use super::lifter::{EXEC, Lifter, Register, VCC, register};
use crate::ir::launch::{PRIVATE_APERTURE, SHARED_APERTURE};
use crate::ir::{Emit, Op, Type, Value};
use crate::isa::{self, Instruction, Location, Operand, Select, Special, Unused};

pub type Words = SmallVec<[Value; 4]>;

impl Lifter<'_> {
    /// One register's worth of an operand, unmodified. An absent operand is zero.
    pub fn read_word(&mut self, operand: &Operand, index: usize) -> Value {
        if let Some(first) = register(operand.location) {
            return self.active(first + index);
        }
        let pair = |low: u32, high: u32| if index == 0 { low } else { high };
        let bits = match operand.location {
            Location::Constant(bits) if operand.ty.dwords() == 2 => pair(bits as u32, (bits >> 32) as u32),
            Location::Constant(bits) => bits as u32,
            Location::Special(Special::SharedBase) => pair(0, SHARED_APERTURE),
            Location::Special(Special::SharedLimit) => pair(u32::MAX, SHARED_APERTURE),
            Location::Special(Special::PrivateBase) => pair(0, PRIVATE_APERTURE),
            Location::Special(Special::PrivateLimit) => pair(u32::MAX, PRIVATE_APERTURE),
            Location::Special(Special::Scc) if index == 0 => return nest!(self, zext(scc(), Type::B32)),
            Location::Special(flag @ (Special::Vccz | Special::Execz)) if index == 0 => {
                let mask = if flag == Special::Vccz { VCC } else { EXEC };
                return nest!(self, zext(not(any(lane_bit(mask))), Type::B32));
            }
            _ => 0,
        };
        self.b32(bits)
    }

    /// As `read_word`, but right in the inactive lanes too, for other lanes to read.
    pub fn read_whole(&mut self, operand: &Operand, index: usize) -> Value {
        match register(operand.location) {
            Some(first) => self.whole(first + index),
            None => self.read_word(operand, index),
        }
    }

    pub fn whole_words(&mut self, operand: &Operand) -> Vec<Value> {
        (0..operand.ty.dwords().into()).map(|index| self.read_whole(operand, index)).collect()
    }

    pub fn read_words(&mut self, operand: &Operand) -> Words {
        (0..operand.ty.dwords().max(1).into()).map(|index| self.read_word(operand, index)).collect()
    }

    /// An operand of up to four registers, unmodified.
    pub fn read(&mut self, operand: &Operand) -> Value {
        if operand.ty.dwords() <= 1 {
            return self.read_word(operand, 0);
        }
        let words = self.read_words(operand);
        self.whole_of(&words).unwrap_or_else(|| self.concat(&words))
    }

    /// The 64-bit value that was split into these words. The passes would find it too, at a higher cost.
    fn whole_of(&self, words: &[Value]) -> Option<Value> {
        let &[low, high] = words else { return None };
        let [whole] = self.function.matches(low, Op::Part(0))?;
        (self.function.matches(high, Op::Part(1)) == Some([whole]) && self.function[whole].ty == Type::B64)
            .then_some(whole)
    }

    /// A source before its select and modifiers, and after DPP.
    pub fn raw_source(&mut self, inst: &Instruction, index: usize) -> Value {
        match self.permuted {
            Some(permuted) if index == 0 => permuted.source,
            _ => self.read(&inst.src[index]),
        }
    }

    /// A source as its operation sees it: an f16 is a `b16`, and a 16-bit integer is extended to `b32`.
    pub fn source(&mut self, inst: &Instruction, index: usize) -> Value {
        let raw = self.raw_source(inst, index);
        self.modified(raw, &inst.src[index])
    }

    pub fn modified(&mut self, mut value: Value, operand: &Operand) -> Value {
        let (offset, width) = operand.select.bits();
        if operand.ty.is_16_bit() && (operand.ty.is_float() || operand.abs || operand.neg) {
            value = self.half_of(value, operand.select, operand.sext);
        } else {
            if width < 32 {
                value = self.field(value, offset, width, operand.sext);
            }
            if operand.ty.is_16_bit() {
                value = self.field(value, 0, 16, operand.ty.is_signed());
            }
        }
        if operand.abs {
            value = self.fabs(value);
        }
        if operand.neg {
            value = self.fneg(value);
        }
        if operand.ty == isa::Type::F16 { value } else { self.widened(value) }
    }

    /// This lane's bit of a mask operand, right in the active lanes only.
    pub fn read_mask(&mut self, operand: &Operand) -> Value {
        let words = self.read_words(operand);
        self.condition_of(&words).unwrap_or_else(|| self.emit(Op::LaneBit, Type::Bool, &words))
    }

    /// The condition that `write_mask` made these words of, if EXEC is still the same.
    fn condition_of(&self, words: &[Value]) -> Option<Value> {
        let [voted] = self.function.matches(words[0], Op::Ballot(0))?;
        let [condition, exec] = self.function.matches(voted, Op::And)?;
        let is_whole = words.get(1).is_none_or(|&high| self.function.matches(high, Op::Ballot(1)) == Some([voted]));
        (is_whole && self.is_exec(exec)).then_some(condition)
    }

    /// Writes the mask of the active lanes in which `condition` holds.
    pub fn write_mask(&mut self, first: Option<Register>, mut condition: Value) {
        let Some(first) = first else { return };
        if let Some(permuted) = self.permuted {
            condition = self.and(condition, permuted.writes);
        }
        let condition = nest!(self, and(condition, exec()));
        for word in 0..self.mask_words() {
            let bits = self.ballot(condition, word);
            self.set_whole(first + word, bits);
        }
    }

    pub fn write_words(&mut self, operand: &Operand, words: &[Value]) {
        if let Some(first) = register(operand.location) {
            words.iter().enumerate().for_each(|(index, &word)| self.set_active(first + index, word));
        }
    }

    /// Writes whole registers.
    pub fn write(&mut self, operand: &Operand, value: Value) {
        let words = self.split(value);
        self.write_words(operand, &words);
    }

    /// Writes an operation's result to the part of its destination that the instruction selects.
    pub fn write_result(&mut self, inst: &Instruction, value: Value) {
        let mut value = self.widened(value);
        if inst.dst.ty.is_16_bit() && inst.dst.select == Select::Dword {
            value = self.and(value, 0xffff);
        }
        self.write_part(&inst.dst, inst.dst.select, inst.unused, value);
    }

    pub fn write_part(&mut self, operand: &Operand, select: Select, unused: Unused, value: Value) {
        let old =
            if select != Select::Dword && unused == Unused::Preserve { self.read_word(operand, 0) } else { value };
        nest!(self, write(operand, merged(old, select, unused, value)));
    }

    /// A register after a write to a part of it.
    pub fn merged(&mut self, old: Value, select: Select, unused: Unused, value: Value) -> Value {
        let (offset, width) = select.bits();
        match unused {
            _ if select == Select::Dword => value,
            Unused::Preserve => self.insert(old, value, offset, width),
            _ => nest!(self, shl(field(value, 0, width, unused == Unused::SignExtend), u64::from(offset))),
        }
    }
}
