//! MIMG.

use super::operands::vgpr;
use super::{DecodeError, Decoder, Result, Word, refuse_if};
use crate::isa::syntax::Encoding;
use crate::isa::{
    AtomicOp, CachePolicy, Detail, Dimension, Image, ImageKind, Instruction, Op, Operand, Type, image_flags, tables,
};

/// Each shape by its code, with its number of coordinates and of gradients in one direction.
const DIMENSIONS: [(Dimension, u8, u8); 8] = [
    (Dimension::D1, 1, 1),
    (Dimension::D2, 2, 2),
    (Dimension::D3, 3, 3),
    (Dimension::Cube, 3, 2),
    (Dimension::D1Array, 2, 1),
    (Dimension::D2Array, 3, 2),
    (Dimension::D2Msaa, 3, 2),
    (Dimension::D2MsaaArray, 4, 2),
];

impl Decoder<'_> {
    pub(super) fn image(&mut self, word: Word) -> Result<Instruction> {
        let second = self.next_word()?;
        let gfx11 = self.gfx11();
        let (opcode, extra_words, shape, sampler) = if gfx11 {
            (word.field(18, 8), word.field(0, 1), word.field(2, 3), second.field(26, 5))
        } else {
            (word.field(18, 7) | word.field(0, 1) << 7, word.field(1, 2), word.field(3, 3), second.field(21, 5))
        };
        let row = self.row(&tables::MIMG, opcode)?;
        let Op::image { kind, flags } = row.op else { return Err(DecodeError::UnknownEncoding(word.0)) };
        let (dimension, coordinates, gradients) = DIMENSIONS[shape as usize];
        let samples = matches!(kind, ImageKind::Sample | ImageKind::Gather | ImageKind::GatherRow | ImageKind::Lod);
        // Each flag's place in gfx11, then in gfx10, counting through both words.
        let both = u64::from(second.0) << 32 | u64::from(word.0);
        let flag = |new: u32, old: u32| both >> if gfx11 { new } else { old } & 1 != 0;
        let mut image = Image {
            addresses: [0; 13],
            address_count: 0,
            resource: self.scalar_register(4 * second.field(16, 5), Type::Dwords(8))?,
            sampler: if samples { self.scalar_register(4 * sampler, Type::Dwords(4))? } else { Operand::NONE },
            dimension,
            dmask: word.field(8, 4) as u8,
            cache: CachePolicy { glc: flag(14, 13), slc: flag(12, 25), dlc: flag(13, 7) },
            unorm: flag(7, 12),
            r128: flag(15, 15),
            a16: flag(16, 62),
            d16: flag(17, 63),
            tfe: flag(53, 16),
            lwe: flag(54, 17),
        };
        let coordinates = if kind == ImageKind::ResourceInfo { 1 } else { coordinates };
        image.address_count = address_dwords(flags, coordinates, gradients, image.a16);
        let listed = self.addresses(&mut image, second.field(0, 8), extra_words)?;
        let mut instruction = self.start(row, Encoding::Image { listed });
        set_data(&mut instruction, &image, kind, second.field(8, 8))?;
        instruction.detail = Detail::Image(image);
        Ok(instruction)
    }

    /// Reads the address registers that the extra words list, and returns how many are listed.
    fn addresses(&mut self, image: &mut Image, first: u32, extra_words: u32) -> Result<u8> {
        let addresses = &mut image.addresses;
        addresses[0] = first as u8;
        for group in addresses[1..].chunks_exact_mut(4).take(extra_words as usize) {
            group.copy_from_slice(&self.next_word()?.0.to_le_bytes());
        }
        let count = usize::from(image.address_count);
        let listed = count.min(1 + 4 * extra_words as usize);
        refuse_if(listed < count && listed > 1 && !self.gfx11(), "texture address list that is too short")?;
        // What is not listed follows the last register that is.
        let last = addresses[listed - 1];
        vgpr(last.into(), Type::untyped((count - listed + 1) as u8))?;
        for (step, address) in addresses[listed - 1..count].iter_mut().enumerate() {
            *address = last + step as u8;
        }
        addresses[count..].fill(0);
        Ok(listed as u8)
    }
}

/// At least 1, and at most 13: three extra values, six gradients, three coordinates and a clamp.
fn address_dwords(flags: u16, coordinates: u8, gradients: u8, a16: bool) -> u8 {
    use image_flags::*;
    let extra = (flags & (OFFSET | BIAS | COMPARE)).count_ones() as u8;
    let per_direction = if flags & GRADIENTS_16 != 0 { gradients.div_ceil(2) } else { gradients };
    let gradients = if flags & GRADIENTS != 0 { 2 * per_direction } else { 0 };
    let position = coordinates + u8::from(flags & (MIP | LOD | CLAMP) != 0);
    extra + gradients + if a16 { position.div_ceil(2) } else { position }
}

fn set_data(instruction: &mut Instruction, image: &Image, kind: ImageKind, register: u32) -> Result<()> {
    let components = match kind {
        ImageKind::Gather | ImageKind::GatherRow => 4,
        ImageKind::LoadSamples if instruction.syntax.generation.is_gfx11_or_later() => 4,
        _ => image.dmask.count_ones().max(1) as u8,
    };
    let dwords = if image.d16 { components.div_ceil(2) } else { components };
    match kind {
        ImageKind::Store => {
            refuse_if(image.tfe || image.lwe, "status result of a texture store")?;
            instruction.src[0] = vgpr(register, Type::untyped(dwords))?;
        }
        ImageKind::Atomic(op, _) => {
            let compares = op == AtomicOp::CompareSwap;
            let width = if compares { dwords / 2 } else { dwords };
            refuse_if(!matches!(width, 1 | 2) || image.tfe || image.lwe, "data layout of a texture atomic")?;
            let ty = Type::untyped(width);
            instruction.src[0] = vgpr(register, ty)?;
            if compares {
                instruction.src[1] = vgpr(register + u32::from(width), ty)?;
            }
            if image.cache.glc {
                instruction.dst = instruction.src[0];
            }
        }
        _ => instruction.dst = vgpr(register, Type::untyped(dwords + u8::from(image.tfe || image.lwe)))?,
    }
    Ok(())
}
