//! Inline constants and literals, as bits of the operand's type.

use super::Type;

/// A floating-point inline constant in each format.
pub struct InlineFloat {
    pub text: &'static str,
    half: u16,
    single: u32,
    double: u64,
}

const fn exact(text: &'static str, half: u16, value: f32) -> InlineFloat {
    InlineFloat { text, half, single: value.to_bits(), double: (value as f64).to_bits() }
}

/// In the order of their operand codes. The last is 1/(2 pi).
pub const INLINE_FLOATS: [InlineFloat; 9] = [
    exact("0.5", 0x3800, 0.5),
    exact("-0.5", 0xb800, -0.5),
    exact("1.0", 0x3c00, 1.0),
    exact("-1.0", 0xbc00, -1.0),
    exact("2.0", 0x4000, 2.0),
    exact("-2.0", 0xc000, -2.0),
    exact("4.0", 0x4400, 4.0),
    exact("-4.0", 0xc400, -4.0),
    InlineFloat { text: "0.15915494", half: 0x3118, single: 0x3e22_f983, double: 0x3fc4_5f30_6dc9_c882 },
];

impl InlineFloat {
    /// A 16-bit float fills only the low half, even of a packed operand; a 16-bit integer sees the 32-bit float.
    pub fn bits(&self, ty: Type) -> u64 {
        match ty {
            Type::F16 | Type::PkF16 => self.half.into(),
            Type::BF16 | Type::PkBF16 => (self.single >> 16).into(),
            Type::B64 | Type::I64 | Type::U64 | Type::F64 => self.double,
            _ => self.single.into(),
        }
    }
}

/// Integers are not converted for floating-point operands.
pub fn inline_integer(value: i32, ty: Type) -> u64 {
    if ty.dwords() == 2 { i64::from(value) as u64 } else { (value as u32).into() }
}

/// A literal is the high half of a double; integers extend as their type says.
pub fn literal(word: u32, ty: Type) -> u64 {
    match ty {
        Type::F64 => u64::from(word) << 32,
        Type::I64 => i64::from(word as i32) as u64,
        _ => word.into(),
    }
}

/// The low 16 bits, repeated.
pub fn in_both_halves(bits: u64) -> u64 {
    (bits & 0xffff) * 0x1_0001
}
