//! VOP3P: packed arithmetic, mixed precision, dot products and matrices.

use super::operands::{half, vector_destination};
use super::vector::Codes;
use super::{Decoder, Result, Word, refuse_if};
use crate::isa::syntax::Encoding;
use crate::isa::tables::{self, Form};
use crate::isa::{Instruction, Location, Op, Operand, Select, Type, constants};

/// The four bits that VOP3P has for each source.
struct Modifiers {
    op_sel: bool,
    op_sel_hi: bool,
    neg_lo: bool,
    neg_hi: bool,
}

impl Decoder<'_> {
    pub(super) fn packed(&mut self, word: Word) -> Result<Instruction> {
        let row = self.row(&tables::VOP3P, word.field(16, 7))?;
        let mut instruction = self.start(row, Encoding::Vop3p);
        let second = self.next_word()?;
        let codes = self.long_sources(&mut instruction, second)?;
        if let Op::v_mfma(product) = row.op {
            return self.matrix_product(instruction, product, [word, second], codes);
        }
        if let Op::v_wmma(tile) = row.op {
            return self.tile_product(instruction, tile, [word, second], codes);
        }
        if matches!(row.form, Form::AccumulatorMove { .. }) {
            self.fill(&mut instruction, &Codes { dst: word.field(0, 8), sdst: 0, src: codes })?;
            return Ok(instruction);
        }
        instruction.dst = vector_destination(word.field(0, 8), self.sized(row.dst))?;
        instruction.clamp = word.bit(15);
        for (index, code) in codes.into_iter().enumerate().take(row.source_count()) {
            let bit = index as u32;
            let modifiers = Modifiers {
                op_sel: word.bit(11 + bit),
                op_sel_hi: if index < 2 { second.bit(27 + bit) } else { word.bit(14) },
                neg_lo: second.bit(29 + bit),
                neg_hi: word.bit(8 + bit),
            };
            instruction.src[index] = match (row.form, row.src[index]) {
                (Form::MixedPrecision, _) => self.mixed_source(code, &modifiers)?,
                (_, Type::Matrix) => self.accumulator(code, row.op, &modifiers)?,
                (form, ty) => self.packed_source(code, ty, form == Form::MixedSign && index < 2, &modifiers)?,
            };
        }
        if matches!(row.op, Op::v_fma_mixhi_f16 | Op::v_mad_mixhi_f16) {
            instruction.dst.select = Select::Word1;
        } else if row.dst == Type::Matrix {
            instruction.dst.select = instruction.src[2].select;
        }
        Ok(instruction)
    }

    fn mixed_source(&mut self, code: u32, modifiers: &Modifiers) -> Result<Operand> {
        let &Modifiers { op_sel, op_sel_hi, neg_lo, neg_hi } = modifiers;
        let (ty, select) = if op_sel_hi { (Type::F16, half(op_sel)) } else { (Type::F32, Select::Dword) };
        Ok(Operand { select, neg: neg_lo, abs: neg_hi, ..self.source(code, ty)? })
    }

    /// The third source of `v_wmma_*`. With 16-bit elements, `op_sel` says which half of each register holds one.
    fn accumulator(&mut self, code: u32, op: Op, modifiers: &Modifiers) -> Result<Operand> {
        let element = match op {
            Op::v_wmma_f16_16x16x16_f16 => Type::F16,
            Op::v_wmma_bf16_16x16x16_bf16 => Type::BF16,
            _ => Type::B32,
        };
        let mut operand = self.source(code, Type::Matrix)?;
        if element.is_16_bit() {
            operand.select = half(modifiers.op_sel);
            if let Some(bits) = self.source(code, element)?.constant() {
                operand.location = Location::Constant(constants::in_both_halves(bits));
            }
        }
        Ok(Operand { neg: modifiers.neg_lo, abs: modifiers.neg_hi, ..operand })
    }

    fn packed_source(&mut self, code: u32, ty: Type, neg_is_sign: bool, modifiers: &Modifiers) -> Result<Operand> {
        let mut operand = self.source(code, ty)?;
        refuse_if(
            ty.dwords() > 1 && !ty.is_packed() && !matches!(operand.location, Location::Vgpr(_)),
            "matrix outside vector registers",
        )?;
        if ty.is_packed() {
            (operand.select, operand.select_hi) = (half(modifiers.op_sel), half(modifiers.op_sel_hi));
        } else {
            refuse_if(modifiers.op_sel, "op_sel on an operand that is not packed")?;
        }
        *if neg_is_sign { &mut operand.sext } else { &mut operand.neg } = modifiers.neg_lo;
        operand.neg_hi = modifiers.neg_hi;
        Ok(operand)
    }
}
