//! The suffix, operands and modifiers of vector ALU instructions.

use std::fmt::{self, Display, Formatter};

use super::Line;
use super::operands::Bare;
use crate::isa::syntax::Encoding;
use crate::isa::tables::Form;
use crate::isa::{Detail, Dpp, DppControl, Instruction, Location, Op, Operand, OutputModifier, Select, Type, Unused};

pub fn print(line: &mut Line, instruction: &Instruction) -> fmt::Result {
    let encoding = instruction.syntax.encoding;
    line.out.write_str(suffix(instruction))?;
    print_operands(line, instruction)?;
    let byte = [instruction.src[0], instruction.dst].into_iter().find_map(|operand| match operand.select.bits() {
        (offset, 8) => Some(offset / 8),
        _ => None,
    });
    let byte = byte.unwrap_or(0);
    match (encoding, &instruction.detail) {
        (_, Detail::Broadcast(broadcast)) => {
            for (name, value) in [("cbsz", broadcast.cbsz), ("abid", broadcast.abid), ("blgp", broadcast.blgp)] {
                line.modifier_if(value != 0, format_args!("{name}:{value}"))?;
            }
            flags(line, "neg", instruction.src.iter().map(|source| source.neg), false)?;
        }
        (Encoding::Vop3 | Encoding::Promoted, _) if byte != 0 => line.modifier(format_args!("byte_sel:{byte}"))?,
        (Encoding::Vop3p, _) => print_packed_modifiers(line, instruction)?,
        (_, &Detail::Permlane { fetch_inactive, bound_ctrl }) if fetch_inactive || bound_ctrl => {
            line.list("op_sel", [fetch_inactive, bound_ctrl])?;
        }
        (Encoding::Vop3 | Encoding::Promoted, _) => {
            let operands = instruction.src.iter().chain([&instruction.dst]).filter(|operand| operand.is_present());
            flags(line, "op_sel", operands.map(|operand| operand.select == Select::Word1), false)?;
        }
        _ => {}
    }
    line.modifier_if(instruction.clamp, "clamp")?;
    match instruction.omod {
        OutputModifier::None => {}
        OutputModifier::Mul2 => line.modifier("mul:2")?,
        OutputModifier::Mul4 => line.modifier("mul:4")?,
        OutputModifier::Div2 => line.modifier("div:2")?,
    }
    match &instruction.detail {
        Detail::Dpp(dpp) => print_dpp(line, dpp, instruction.syntax.generation.is_gfx9()),
        Detail::Dual(second) => write!(line.out, " :: {second}"),
        _ if encoding == Encoding::Sdwa => print_sdwa(line, instruction),
        _ => Ok(()),
    }
}

/// A mnemonic with several encodings names the one in use.
fn suffix(instruction: &Instruction) -> &'static str {
    let row = instruction.syntax.row;
    let has_dpp = matches!(instruction.detail, Detail::Dpp(_));
    match instruction.syntax.encoding {
        Encoding::Short if has_dpp && row.form == Form::Compare => "",
        Encoding::Short if has_dpp => "_dpp",
        _ if has_dpp => "_e64_dpp",
        _ if row.source_count() == 0 => "",
        // gfx9 has a VOP3 form of these too, which compilers do not use.
        Encoding::Short if instruction.syntax.generation.is_gfx9() && row.form == Form::Accumulate => "_e32",
        Encoding::Short if row.short_only => "",
        Encoding::Short => "_e32",
        Encoding::Promoted => "_e64",
        Encoding::Sdwa => "_sdwa",
        _ => "",
    }
}

fn print_operands(line: &mut Line, instruction: &Instruction) -> fmt::Result {
    let row = instruction.syntax.row;
    let encoding = instruction.syntax.encoding;
    // Halves go unnamed where all are low, as in the syntax from before there were halves.
    let any_high = instruction.src.iter().chain([&instruction.dst]).any(|operand| operand.select == Select::Word1);
    let names_halves = encoding == Encoding::Short && (any_high || matches!(row.op, Op::v_mov_b16 | Op::v_swap_b16));
    let signs = encoding != Encoding::Vop3p || row.form == Form::MixedPrecision;
    if instruction.dst.is_present() {
        line.item(Modified { operand: &instruction.dst, names_halves, signs })?;
    }
    line.operand(&instruction.sdst)?;
    for (index, operand) in instruction.src[..row.source_count()].iter().enumerate() {
        match (row.form, index, operand.constant()) {
            (Form::Accumulate, 2, _) => {}
            (_, 2, _) if encoding == Encoding::Vopd && row.src[2] == Type::Mask => {}
            (Form::LiteralFactor, 1, Some(bits)) | (Form::LiteralAddend, 2, Some(bits)) => {
                line.item(format_args!("{bits:#x}"))?;
            }
            (_, 2, Some(bits)) if row.dst == Type::Matrix && operand.select != Select::Dword => {
                let ty = if row.op == Op::v_wmma_f16_16x16x16_f16 { Type::F16 } else { Type::BF16 };
                line.operand(&Operand::new(Location::Constant(bits), ty))?;
            }
            _ => line.item(Modified { operand, names_halves, signs })?,
        }
    }
    Ok(())
}

/// An operand with the modifiers that are written around it.
struct Modified<'a> {
    operand: &'a Operand,
    names_halves: bool,
    signs: bool,
}

impl Display for Modified<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let operand = self.operand;
        let half = match operand.location {
            Location::Vgpr(_) if self.names_halves && operand.select == Select::Word1 => ".h",
            Location::Vgpr(_) if self.names_halves && operand.ty.is_16_bit() => ".l",
            _ => "",
        };
        let (before, after) = match (operand.neg, operand.abs) {
            _ if !self.signs => ("", ""),
            (true, true) => ("-|", "|"),
            (false, true) => ("|", "|"),
            (true, false) if operand.constant().is_some() => ("neg(", ")"),
            (true, false) => ("-", ""),
            (false, false) if operand.sext => ("sext(", ")"),
            (false, false) => ("", ""),
        };
        write!(out, "{before}{}{half}{after}", Bare(operand))
    }
}

/// Writes a flag for each operand, unless all have their `default`.
fn flags(line: &mut Line, name: &str, values: impl Iterator<Item = bool> + Clone, default: bool) -> fmt::Result {
    if values.clone().all(|value| value == default) { Ok(()) } else { line.list(name, values) }
}

fn print_packed_modifiers(line: &mut Line, instruction: &Instruction) -> fmt::Result {
    let row = instruction.syntax.row;
    let sources = instruction.src[..row.source_count()].iter();
    if matches!(row.op, Op::v_wmma(_)) {
        let (offset, width) = instruction.src[2].select.bits();
        line.modifier_if(offset != 0, format_args!("index_key:{}", offset / width))?;
    } else {
        flags(line, "op_sel", sources.clone().map(|source| source.select == Select::Word1), false)?;
    }
    if row.form == Form::MixedPrecision {
        return flags(line, "op_sel_hi", sources.map(|source| source.ty == Type::F16), false);
    }
    flags(line, "op_sel_hi", sources.clone().map(|source| source.select_hi == Select::Word1), true)?;
    flags(line, "neg_lo", sources.clone().map(|source| source.neg || source.sext), false)?;
    flags(line, "neg_hi", sources.map(|source| source.neg_hi || source.abs), false)
}

fn print_sdwa(line: &mut Line, instruction: &Instruction) -> fmt::Result {
    let name = |operand: &Operand| match operand.select {
        Select::Byte0 => "BYTE_0",
        Select::Byte1 => "BYTE_1",
        Select::Byte2 => "BYTE_2",
        Select::Byte3 => "BYTE_3",
        Select::Word0 => "WORD_0",
        Select::Word1 => "WORD_1",
        Select::Dword => "DWORD",
    };
    let unused = match instruction.unused {
        Unused::Pad => "PAD",
        Unused::SignExtend => "SEXT",
        Unused::Preserve => "PRESERVE",
    };
    let (dst, [first, second, _]) = (&instruction.dst, &instruction.src);
    let selects_result = dst.is_present() && instruction.syntax.row.form != Form::SourceSelectOnly;
    line.modifier_if(selects_result, format_args!("dst_sel:{} dst_unused:UNUSED_{unused}", name(dst)))?;
    line.modifier(format_args!("src0_sel:{}", name(first)))?;
    line.modifier_if(second.is_present(), format_args!("src1_sel:{}", name(second)))
}

fn print_dpp(line: &mut Line, dpp: &Dpp, gfx9: bool) -> fmt::Result {
    match dpp.control {
        DppControl::Dpp8(lanes) => line.list("dpp8", (0..8).map(|lane| lanes >> (3 * lane) & 7)),
        DppControl::QuadPerm(lanes) => line.list("quad_perm", (0..4).map(|lane| lanes >> (2 * lane) & 3)),
        DppControl::RowShl(amount) => line.modifier(format_args!("row_shl:{amount}")),
        DppControl::RowShr(amount) => line.modifier(format_args!("row_shr:{amount}")),
        DppControl::RowRor(amount) => line.modifier(format_args!("row_ror:{amount}")),
        DppControl::RowMirror => line.modifier("row_mirror"),
        DppControl::RowHalfMirror => line.modifier("row_half_mirror"),
        DppControl::WaveShl => line.modifier("wave_shl:1"),
        DppControl::WaveRol => line.modifier("wave_rol:1"),
        DppControl::WaveShr => line.modifier("wave_shr:1"),
        DppControl::WaveRor => line.modifier("wave_ror:1"),
        DppControl::RowBcast15 => line.modifier("row_bcast:15"),
        DppControl::RowBcast31 => line.modifier("row_bcast:31"),
        DppControl::RowShare(lane) if gfx9 => line.modifier(format_args!("row_newbcast:{lane}")),
        DppControl::RowShare(lane) => line.modifier(format_args!("row_share:{lane}")),
        DppControl::RowXmask(mask) => line.modifier(format_args!("row_xmask:{mask}")),
    }?;
    if !matches!(dpp.control, DppControl::Dpp8(_)) {
        line.modifier(format_args!("row_mask:{:#x} bank_mask:{:#x}", dpp.row_mask, dpp.bank_mask))?;
        line.modifier_if(dpp.bound_ctrl, "bound_ctrl:1")?;
    }
    line.modifier_if(dpp.fetch_inactive, "fi:1")
}
