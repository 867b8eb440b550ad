//! The text of registers and constants.

use std::fmt::{self, Display, Formatter};

use crate::isa::constants::INLINE_FLOATS;
use crate::isa::{Location, Operand, Special, Type};

/// An operand without its modifiers. An absent one is `off`.
pub struct Bare<'a>(pub &'a Operand);

impl Display for Bare<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let count = self.0.ty.dwords();
        let special = match self.0.location {
            Location::None => return out.write_str("off"),
            Location::Sgpr(first) => return registers(out, "s", first, count),
            Location::Vgpr(first) => return registers(out, "v", first, count),
            Location::Agpr(first) => return registers(out, "a", first, count),
            Location::Constant(bits) => return constant(out, bits, self.0.ty),
            Location::Special(special) => special,
        };
        out.write_str(match special {
            Special::Ttmp(first) => return registers(out, "ttmp", first, count),
            Special::VccLo if count == 2 => "vcc",
            Special::VccLo => "vcc_lo",
            Special::VccHi => "vcc_hi",
            Special::ExecLo if count == 2 => "exec",
            Special::ExecLo => "exec_lo",
            Special::ExecHi => "exec_hi",
            Special::FlatScratch(_) if count == 2 => "flat_scratch",
            Special::FlatScratch(0) => "flat_scratch_lo",
            Special::FlatScratch(_) => "flat_scratch_hi",
            Special::XnackMask(_) if count == 2 => "xnack_mask",
            Special::XnackMask(0) => "xnack_mask_lo",
            Special::XnackMask(_) => "xnack_mask_hi",
            Special::M0 => "m0",
            Special::Null => "null",
            Special::Scc => "src_scc",
            Special::Vccz => "src_vccz",
            Special::Execz => "src_execz",
            Special::SharedBase => "src_shared_base",
            Special::SharedLimit => "src_shared_limit",
            Special::PrivateBase => "src_private_base",
            Special::PrivateLimit => "src_private_limit",
        })
    }
}

fn registers(out: &mut Formatter<'_>, file: &str, first: u8, count: u8) -> fmt::Result {
    match count {
        0 | 1 => write!(out, "{file}{first}"),
        _ => write!(out, "{file}[{first}:{}]", u32::from(first) + u32::from(count) - 1),
    }
}

/// A value that an inline constant could hold is written as one, even if it is a literal.
fn constant(out: &mut Formatter<'_>, bits: u64, ty: Type) -> fmt::Result {
    let is_half = matches!(ty, Type::F16 | Type::BF16);
    let (integer, bits) = match ty.dwords() {
        2 => (bits as i64, bits),
        _ if is_half => ((bits as i16).into(), bits & 0xffff),
        _ => ((bits as i32).into(), bits),
    };
    if (-16..=64).contains(&integer) {
        return write!(out, "{integer}");
    }
    match INLINE_FLOATS.iter().find(|float| float.bits(ty) == bits) {
        Some(float) if ty.dwords() == 2 && !ty.is_packed() && float.text.len() > 4 => {
            out.write_str("0.15915494309189532")
        }
        Some(float) => out.write_str(float.text),
        None if ty == Type::F64 => write!(out, "{:#x}", bits >> 32),
        None if ty.is_16_bit() => write!(out, "{:#x}", bits as u16),
        None => write!(out, "{:#x}", bits as u32),
    }
}
