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
use crate::ir::{Emit, FloatCond, Format, Operand, Type, Value};

impl Lifter<'_> {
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

    /// Whether the kernel asks for denormals of this format to count as zero.
    fn flushes(&self, format: Format) -> bool {
        format.ty == Type::B32 && self.function.flushes_f32
    }

    /// Whether f64 will be done in integers, where every operation is exact and none is cheap.
    pub fn has_soft_doubles(&self) -> bool {
        self.features.is_soft(Type::B64, false)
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
