//! The floating-point operations that Vulkan lacks, or does not do exactly enough.
//!
//! Some drivers flush denormals whatever the shader asks. So a normal result never depends on a denormal step.

mod directed;
mod divide;
mod exponent;
mod functions;
#[cfg(test)]
mod tests;

use super::lifter::Lifter;
use crate::ir::{Emit, FloatCond, Function, Op, Operand, Type, Value};

/// An IEEE binary format.
#[derive(Clone, Copy)]
pub struct Format {
    ty: Type,
    /// The bits of the fraction.
    fraction: u64,
    bias: i64,
}

impl Format {
    fn of(ty: Type) -> Self {
        let (fraction, bias) = match ty {
            Type::B16 => (10, 15),
            Type::B64 => (52, 1023),
            _ => (23, 127),
        };
        Self { ty, fraction, bias }
    }

    pub fn sign(self) -> u64 {
        1 << (self.ty.bits() - 1)
    }

    pub fn smallest_normal(self) -> u64 {
        1 << self.fraction
    }

    pub fn infinity(self) -> u64 {
        self.sign() - self.smallest_normal()
    }

    pub fn quiet_nan(self) -> u64 {
        self.infinity() | self.smallest_normal() >> 1
    }

    fn power_of_two(self, exponent: i64) -> u64 {
        ((exponent + self.bias) as u64) << self.fraction
    }

    /// Where the exponent starts in the highest word.
    fn exponent_shift(self) -> u64 {
        self.fraction % 32
    }
}

/// A float constant. As an f16 it must be zero or an exact normal number.
impl Operand for f64 {
    fn value(self, function: &mut Function, ty: Type) -> Value {
        let single = u64::from((self as f32).to_bits());
        let bits = match ty {
            Type::B64 => self.to_bits(),
            Type::B16 => single >> 31 << 15 | ((single & 0x7fff_ffff) >> 13).saturating_sub((127 - 15) << 10),
            _ => single,
        };
        function.constant(ty, bits)
    }
}

impl Lifter<'_> {
    pub fn format(&mut self, x: Value) -> Format {
        Format::of(self.ty(x))
    }

    pub fn fneg(&mut self, x: Value) -> Value {
        self.unary(Op::FNeg, x)
    }

    pub fn fabs(&mut self, x: Value) -> Value {
        self.unary(Op::FAbs, x)
    }

    pub fn fsub(&mut self, a: Value, b: Value) -> Value {
        nest!(self, fadd(a, fneg(b)))
    }

    pub fn equal(&mut self, a: Value, b: impl Operand) -> Value {
        nest!(self, fcompare(FloatCond::Eq, a, like(a, b)))
    }

    pub fn less(&mut self, a: Value, b: impl Operand) -> Value {
        nest!(self, fcompare(FloatCond::Lt, a, like(a, b)))
    }

    pub fn at_most(&mut self, a: Value, b: impl Operand) -> Value {
        nest!(self, fcompare(FloatCond::Le, a, like(a, b)))
    }

    pub fn is_nan(&mut self, x: Value) -> Value {
        self.fcompare(FloatCond::Unordered, x, x)
    }

    pub fn is_finite(&mut self, x: Value) -> Value {
        let infinity = self.format(x).infinity();
        nest!(self, ne(and(x, infinity), infinity))
    }

    /// The bits without the sign.
    fn magnitude(&mut self, x: Value) -> Value {
        let sign = self.format(x).sign();
        self.and(x, sign - 1)
    }

    /// Whether the kernel asks for denormals of this format to count as zero.
    fn flushes(&self, format: Format) -> bool {
        format.ty == Type::B32 && self.function.flushes_f32
    }

    /// The bits of the smallest magnitude that is not zero to the kernel.
    fn smallest(&self, format: Format) -> u64 {
        if self.flushes(format) { format.smallest_normal() } else { 1 }
    }

    /// An f32 for an operation that treats denormals as zero in every mode.
    pub fn flush(&mut self, x: Value) -> Value {
        if self.function.flushes_f32 {
            return x;
        }
        let format = self.format(x);
        nest!(self, select(less(fabs(x), format.smallest_normal()), and(x, format.sign()), x))
    }
}
