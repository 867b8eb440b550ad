//! `v_mfma_*` and gfx12's matrix products, which have their own use for the modifier fields of VOP3P.

use super::operands::{FIRST_VGPR, to_accumulators, vgpr};
use super::{Decoder, Result, Word, refuse_if};
use crate::isa::{Broadcast, Detail, Generation, Instruction, Operand, Product, Select, Tile, Type};

impl Decoder<'_> {
    pub(super) fn matrix_product(
        &mut self,
        mut instruction: Instruction,
        product: Product,
        [word, second]: [Word; 2],
        codes: [u32; 3],
    ) -> Result<Instruction> {
        let row = instruction.syntax.row;
        refuse_if(codes[0] < FIRST_VGPR || codes[1] < FIRST_VGPR, "matrix outside vector registers")?;
        refuse_if(codes[2] < 128, "matrix in scalar registers")?;
        // A constant addend is one element.
        let element = if product.is_double() { Type::F64 } else { Type::B32 };
        let types = [row.src[0], row.src[1], if codes[2] < FIRST_VGPR { element } else { row.src[2] }];
        let sums_in_accumulators = word.bit(15) || self.generation == Generation::Gfx906;
        for (index, chosen) in [second.bit(27), second.bit(28), sums_in_accumulators].into_iter().enumerate() {
            instruction.src[index] = self.source(codes[index], types[index])?;
            to_accumulators(&mut instruction.src[index], chosen);
        }
        instruction.dst = vgpr(word.field(0, 8), row.dst)?;
        to_accumulators(&mut instruction.dst, sums_in_accumulators);

        let (cbsz, abid, mut blgp) = (word.field(8, 3) as u8, word.field(11, 4) as u8, second.field(29, 3) as u8);
        if product.is_double() && self.generation == Generation::Gfx942 {
            instruction.src.iter_mut().enumerate().for_each(|(index, source)| source.neg = blgp >> index & 1 != 0);
            blgp = 0;
        }
        let fits = 1 << cbsz <= product.blocks && abid < 1 << cbsz;
        refuse_if(!fits || product.is_double() && cbsz | blgp != 0, "broadcast for this matrix shape")?;
        instruction.detail = Detail::Broadcast(Broadcast { cbsz, abid, blgp });
        Ok(instruction)
    }

    pub(super) fn tile_product(
        &mut self,
        mut instruction: Instruction,
        tile: Tile,
        [word, second]: [Word; 2],
        codes: [u32; 3],
    ) -> Result<Instruction> {
        let in_registers = codes.iter().take(if tile.sparse { 3 } else { 2 }).all(|&code| code >= FIRST_VGPR);
        refuse_if(!in_registers || instruction.detail != Detail::None, "matrix outside vector registers")?;
        refuse_if(!matches!(codes[2], 128..=208 | 240..=248 | FIRST_VGPR..), "addend of a matrix product")?;
        let (is_integer, has_halves) = (tile.sums == Type::I32, tile.factors[0].bits() == 16);
        let (key, neg_lo, neg_hi) = (word.field(11, 3), second.field(29, 3), word.field(8, 3));
        // The operands that can be negated.
        let signed = if has_halves { 0b011 } else { 0 } | if is_integer || tile.sparse { 0 } else { 0b100 };
        let stray = (neg_lo & if is_integer { 0b100 } else { 0b111 } | neg_hi) & !signed;
        refuse_if(stray != 0 || word.bit(15) && !is_integer, "modifier on this matrix product")?;

        let sums = Type::untyped(tile.sum_words(self.wave_size));
        instruction.dst = vgpr(word.field(0, 8), sums)?;
        instruction.clamp = word.bit(15);
        for (index, &code) in codes[..2].iter().enumerate() {
            let factor = self.source(code, Type::untyped(tile.spread(index, self.wave_size).1))?;
            let (low, neg_hi) = (neg_lo >> index & 1 != 0, neg_hi >> index & 1 != 0);
            instruction.src[index] = Operand { neg: low && !is_integer, sext: low && is_integer, neg_hi, ..factor };
        }
        // Four bits place each pair of A's elements, so a register has room for several sets of indices.
        let sets: &[Select] = match (tile.sparse, tile.depth / tile.spread(0, self.wave_size).0) {
            (true, 8) => &[Select::Byte0, Select::Byte1, Select::Byte2, Select::Byte3],
            (true, 16) => &[Select::Word0, Select::Word1],
            _ => &[Select::Dword],
        };
        refuse_if(key as usize >= sets.len(), "index key for this matrix product")?;
        // A constant addend is one element.
        let ty = match codes[2] {
            ..FIRST_VGPR => tile.sums,
            _ if tile.sparse => Type::B32,
            _ => sums,
        };
        let (select, neg, abs) = (sets[key as usize], neg_lo & 4 != 0, neg_hi & 4 != 0);
        instruction.src[2] = Operand { select, neg, abs, ..self.source(codes[2], ty)? };
        Ok(instruction)
    }
}
