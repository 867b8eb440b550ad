//! The types of values, which are bit widths.

use std::fmt;
use std::str::FromStr;

use super::op::named;

named! {
    Type { Void = "void", Bool = "bool", B16 = "b16", B32 = "b32", B64 = "b64", B96 = "b96", B128 = "b128", }
}

impl Type {
    #[inline]
    pub fn bits(self) -> u32 {
        match self {
            Type::Void => 0,
            Type::Bool => 1,
            Type::B16 => 16,
            Type::B32 => 32,
            Type::B64 => 64,
            Type::B96 => 96,
            Type::B128 => 128,
        }
    }

    /// The type that a load of this many bytes gives.
    pub fn of_bytes(bytes: usize) -> Type {
        match bytes {
            ..=4 => Type::B32,
            5..=8 => Type::B64,
            9..=12 => Type::B96,
            _ => Type::B128,
        }
    }

    /// All bits set, up to the 64 that a constant holds.
    #[inline]
    pub fn ones(self) -> u64 {
        u64::MAX.checked_shr(64 - self.bits().min(64)).unwrap_or(0)
    }

    pub fn sign_extend(self, bits: u64) -> i64 {
        let spare = 64 - self.bits().clamp(1, 64);
        (bits << spare) as i64 >> spare
    }
}
