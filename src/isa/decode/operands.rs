//! Operand codes to operands.

use super::{DecodeError, Decoder, Result};
use crate::isa::constants::{self, INLINE_FLOATS};
use crate::isa::{Location, Operand, Select, Special, Type, WaveSize};

const SGPR_COUNT: u32 = 106;
const FLAT_SCRATCH: u32 = 102;
const XNACK_MASK: u32 = 104;
pub const VCC: u32 = 106;
const FIRST_TTMP: u32 = 108;
const TTMP_COUNT: u32 = 16;
pub const EXEC_HI: u32 = 127;
pub const LITERAL: u32 = 255;
pub const FIRST_VGPR: u32 = 256;

/// A run of vector registers, or nothing for `Type::None`.
pub fn vgpr(index: u32, ty: Type) -> Result<Operand> {
    match ty {
        Type::None => Ok(Operand::NONE),
        _ if index + u32::from(ty.dwords()) > 256 => Err(DecodeError::InvalidOperand(FIRST_VGPR + index)),
        _ => Ok(Operand::new(Location::Vgpr(index as u8), ty)),
    }
}

/// A vector result: 16-bit ones take the low half.
pub fn vector_destination(index: u32, ty: Type) -> Result<Operand> {
    Ok(Operand { select: if ty.is_16_bit() { Select::Word0 } else { Select::Dword }, ..vgpr(index, ty)? })
}

/// If `chosen`, puts the accumulation registers in place of the vector registers of the same numbers.
pub fn to_accumulators(operand: &mut Operand, chosen: bool) {
    if let (Location::Vgpr(index), true) = (operand.location, chosen) {
        operand.location = Location::Agpr(index);
    }
}

pub fn half(high: bool) -> Select {
    if high { Select::Word1 } else { Select::Word0 }
}

pub fn constant(bits: u32, ty: Type) -> Operand {
    Operand::new(Location::Constant(bits.into()), ty)
}

impl Decoder<'_> {
    /// gfx11 exchanged the codes of `null` and `m0`.
    pub(super) fn null_code(&self) -> u32 {
        if self.gfx11() { 124 } else { 125 }
    }

    /// Gives the types that depend on the wave size their width.
    pub(super) fn sized(&self, ty: Type) -> Type {
        match (ty, self.wave_size) {
            (Type::Mask, WaveSize::Wave32) => Type::B32,
            (Type::Mask, WaveSize::Wave64) => Type::B64,
            (Type::Matrix, WaveSize::Wave32) => Type::Dwords(8),
            (Type::Matrix, WaveSize::Wave64) => Type::Dwords(4),
            _ => ty,
        }
    }

    /// A scalar register that can be written, or nothing for `Type::None`.
    pub(super) fn scalar_register(&self, code: u32, ty: Type) -> Result<Operand> {
        let ty = self.sized(ty);
        let count = u32::from(ty.dwords());
        if count == 0 {
            return Ok(Operand::NONE);
        }
        let fits =
            |index: u32, limit: u32| index & (count.min(4).next_power_of_two() - 1) == 0 && index + count <= limit;
        let location = match code {
            FLAT_SCRATCH..SGPR_COUNT if self.gfx9() && fits(code & 1, 2) => {
                let pair = if code < XNACK_MASK { Special::FlatScratch } else { Special::XnackMask };
                Location::Special(pair(code as u8 & 1))
            }
            125 if self.gfx9() => return Err(DecodeError::InvalidOperand(code)),
            0..SGPR_COUNT if fits(code, if self.gfx9() { FLAT_SCRATCH } else { SGPR_COUNT }) => {
                Location::Sgpr(code as u8)
            }
            VCC if count <= 2 => Location::Special(Special::VccLo),
            107 if count == 1 => Location::Special(Special::VccHi),
            FIRST_TTMP..124 if fits(code - FIRST_TTMP, TTMP_COUNT) => {
                Location::Special(Special::Ttmp((code - FIRST_TTMP) as u8))
            }
            _ if code == self.null_code() => Location::Special(Special::Null),
            124 | 125 if count == 1 => Location::Special(Special::M0),
            126 if count <= 2 => Location::Special(Special::ExecLo),
            EXEC_HI if count == 1 => Location::Special(Special::ExecHi),
            _ => return Err(DecodeError::InvalidOperand(code)),
        };
        Ok(Operand { select: Select::Dword, ..Operand::new(location, ty) })
    }

    /// Any source, by its 9-bit code. A literal is the next word, so all other words must have been read.
    pub(super) fn source(&mut self, code: u32, ty: Type) -> Result<Operand> {
        let is_mask = ty == Type::Mask;
        let ty = self.sized(ty);
        let location = match code {
            _ if ty == Type::None => return Ok(Operand::NONE),
            0..128 => self.scalar_register(code, ty)?.location,
            128..=192 => Location::Constant(constants::inline_integer(code as i32 - 128, ty)),
            193..=208 => Location::Constant(constants::inline_integer(192 - code as i32, ty)),
            235 => Location::Special(Special::SharedBase),
            236 => Location::Special(Special::SharedLimit),
            237 => Location::Special(Special::PrivateBase),
            238 => Location::Special(Special::PrivateLimit),
            240..=248 => Location::Constant(INLINE_FLOATS[code as usize - 240].bits(ty)),
            251 => Location::Special(Special::Vccz),
            252 => Location::Special(Special::Execz),
            253 => Location::Special(Special::Scc),
            LITERAL => Location::Constant(constants::literal(self.literal()?, ty)),
            FIRST_VGPR.. if !is_mask => return vgpr(code - FIRST_VGPR, ty),
            _ => return Err(DecodeError::InvalidOperand(code)),
        };
        if matches!(location, Location::Special(_)) && code >= 128 && ty.dwords() > 2 {
            return Err(DecodeError::InvalidOperand(code));
        }
        Ok(Operand::new(location, ty))
    }

    /// A source in a field that cannot name the literal.
    pub(super) fn source_without_literal(&mut self, code: u32, ty: Type) -> Result<Operand> {
        if code == LITERAL { Err(DecodeError::InvalidOperand(code)) } else { self.source(code, ty) }
    }

    fn literal(&mut self) -> Result<u32> {
        let word = match self.literal {
            Some(word) => word,
            None => self.next_word()?.0,
        };
        self.literal = Some(word);
        Ok(word)
    }
}
