//! The layouts of floats.

use super::{Function, Operand, Type, Value};

/// An IEEE binary format.
#[derive(Clone, Copy)]
pub struct Format {
    pub ty: Type,
    /// The bits of the fraction.
    pub fraction: u64,
    pub bias: i64,
}

impl Format {
    pub fn of(ty: Type) -> Self {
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

    pub fn power_of_two(self, exponent: i64) -> u64 {
        ((exponent + self.bias) as u64) << self.fraction
    }

    /// Where the exponent starts in the highest word.
    pub fn exponent_shift(self) -> u64 {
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
