//! `v_mfma_*`, which has its own use for the modifier fields of VOP3P.

use super::operands::{FIRST_VGPR, to_accumulators, vgpr};
use super::{Decoder, Result, Word, refuse_if};
use crate::isa::{Broadcast, Detail, Generation, Instruction, Product, Type};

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
}
