//! Integer expressions that several instruction families share.

use super::lifter::{Lifter, Step};
use super::operands::Words;
use crate::ir::{Emit, Input, Op, Type, Value};
use crate::isa::Select;

impl Lifter<'_> {
    pub fn lane(&mut self) -> Value {
        self.input(Input::LaneId)
    }

    pub fn ballot(&mut self, condition: Value, word: usize) -> Value {
        self.emit(Op::Ballot(word as u8), Type::B32, &[condition])
    }

    pub fn split(&mut self, value: Value) -> Words {
        (0..self.width(value) as usize / 32).map(|index| self.part(value, index)).collect()
    }

    /// The low halves of two values, as one word.
    pub fn pack(&mut self, low: Value, high: Value) -> Value {
        let low = if self.ty(low) == Type::B16 { self.widened(low) } else { self.and(low, 0xffff) };
        nest!(self, or(low, shl(widened(high), 16)))
    }

    /// The two `b16` that `pack` made a word of.
    fn unpacked(&self, word: Value) -> Option<[Value; 2]> {
        let [low, shifted] = self.function.matches(word, Op::Or)?;
        let [high, count] = self.function.matches(shifted, Op::Shl)?;
        let half = |wide| self.function.matches(wide, Op::Zext).filter(|&[half]| self.function[half].ty == Type::B16);
        let ([low], [high]) = (half(low)?, half(high)?);
        (self.function.as_const(count) == Some(16)).then_some([low, high])
    }

    /// The low 16 bits of a part of a word, which is extended first.
    pub fn half_of(&mut self, word: Value, select: Select, signed: bool) -> Value {
        let part = match (select.bits(), self.unpacked(word)) {
            ((offset, 16..), Some(halves)) => return halves[offset as usize / 16],
            ((_, 32), None) => word,
            ((offset, width), _) => self.element_of(word, offset, width, signed),
        };
        self.once(part, Step::Narrow, |l| l.narrow(part))
    }

    /// As `field`, for one that other instructions are likely to want too.
    pub fn element_of(&mut self, word: Value, offset: u32, width: u32, signed: bool) -> Value {
        self.once(word, Step::Field(offset as u8, width as u8, signed), |l| l.field(word, offset, width, signed))
    }

    /// Limits a signed value to what `bits` bits hold.
    pub fn saturate(&mut self, value: Value, bits: u32, signed: bool) -> Value {
        let low = if signed { -1 << (bits - 1) } else { 0 };
        self.limit(value, low, low + (1 << bits) - 1)
    }

    /// Shifts by as many low bits of `count` as the width of `value` calls for.
    pub fn shift(&mut self, op: Op, value: Value, count: Value) -> Value {
        let mask = self.width(value) - 1;
        let count = match self.function.as_const(count) {
            Some(bits) => self.like(count, bits & mask),
            None => self.and(count, mask),
        };
        self.op(op, &[value, count])
    }

    /// A fixed bit field of a `b32`.
    pub fn field(&mut self, value: Value, offset: u32, width: u32, signed: bool) -> Value {
        let (offset, width) = (u64::from(offset), u64::from(width));
        match signed {
            true => nest!(self, sar(shl(value, 32 - offset - width), 32 - width)),
            false if offset == 0 => self.and(value, (1 << width) - 1),
            false if offset + width == 32 => self.shr(value, offset),
            false => nest!(self, and(shr(value, offset), (1 << width) - 1)),
        }
    }

    /// `old` with a fixed bit field replaced by the low bits of `value`.
    pub fn insert(&mut self, old: Value, value: Value, offset: u32, width: u32) -> Value {
        let mask = ((1 << width) - 1) << offset;
        nest!(self, or(and(old, !mask), shl(field(value, 0, width, false), u64::from(offset))))
    }

    /// A bit field of at most the whole width.
    pub fn extract(&mut self, value: Value, offset: Value, width: Value, signed: bool) -> Value {
        let spare = self.negate(width);
        let field = if signed {
            nest!(self, shift(Op::Sar, shift(Op::Shl, shift(Op::Sar, value, offset), spare), spare))
        } else {
            nest!(self, and(shift(Op::Shr, value, offset), shift(Op::Shr, like(value, u64::MAX), spare)))
        };
        nest!(self, select(ne(width, 0), field, 0))
    }

    /// `width` ones, starting at bit `offset`.
    pub fn bit_mask(&mut self, ty: Type, width: Value, offset: Value) -> Value {
        nest!(self, shift(Op::Shl, sub(shift(Op::Shl, constant(ty, 1), width), 1), offset))
    }

    pub fn popcount(&mut self, value: Value) -> Value {
        match *self.split(value) {
            [low, high] => nest!(self, add(unary(Op::Popcount, low), unary(Op::Popcount, high))),
            _ => self.unary(Op::Popcount, value),
        }
    }

    /// The number of the lowest set bit, or -1.
    pub fn lowest_bit(&mut self, value: Value) -> Value {
        match *self.split(value) {
            [low, high] => nest!(self, min(lowest_bit(low), or(lowest_bit(high), 32), false)),
            _ => self.unary(Op::LowestBit, value),
        }
    }

    /// The zeros above the highest set bit, or -1.
    pub fn leading_zeros(&mut self, value: Value) -> Value {
        let top = self.width(value) - 1;
        nest!(self, select(ne(value, 0), xor(highest_bit(value), top), u64::MAX))
    }

    /// The bits above the highest one that differs from the sign, or -1.
    pub fn leading_signs(&mut self, value: Value) -> Value {
        let top = self.width(value) - 1;
        nest!(self, leading_zeros(xor(value, sar(value, top))))
    }

    pub fn carry(&mut self, a: Value, b: Value) -> Value {
        self.emit(Op::Carry, Type::Bool, &[a, b])
    }

    /// The sum and its carry.
    pub fn add_carrying(&mut self, a: Value, b: Value, carry_in: Option<Value>) -> (Value, Value) {
        let (sum, carry) = (self.add(a, b), self.carry(a, b));
        let Some(carry_in) = carry_in else { return (sum, carry) };
        let extra = self.zext(carry_in, Type::B32);
        (self.add(sum, extra), nest!(self, or(carry, carry(sum, extra))))
    }

    /// The difference and its borrow.
    pub fn sub_borrowing(&mut self, a: Value, b: Value, borrow_in: Option<Value>) -> (Value, Value) {
        let (difference, borrow) = (self.sub(a, b), self.below(a, b));
        let Some(borrow_in) = borrow_in else { return (difference, borrow) };
        let extra = self.zext(borrow_in, Type::B32);
        (self.sub(difference, extra), nest!(self, or(borrow, below(difference, extra))))
    }
}
