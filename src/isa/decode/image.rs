//! MIMG, and gfx12's VIMAGE and VSAMPLE.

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

const BLANK: Image = Image {
    addresses: [0; 13],
    address_count: 0,
    resource: Operand::NONE,
    sampler: Operand::NONE,
    dimension: Dimension::D1,
    dmask: 0,
    cache: CachePolicy { glc: false, slc: false, dlc: false, scope: 0, hint: 0 },
    unorm: false,
    r128: false,
    a16: false,
    d16: false,
    tfe: false,
    lwe: false,
};

/// What the encodings have in different places, besides the flags of [`Image`].
struct Fields {
    opcode: u32,
    shape: u32,
    data: u32,
    resource: u32,
    sampler: u32,
    /// The address registers that the encoding has room to name.
    named: Vec<u8>,
}

impl Decoder<'_> {
    pub(super) fn image(&mut self, word: Word) -> Result<Instruction> {
        let second = self.next_word()?;
        let gfx11 = self.gfx11();
        let (opcode, extra_words, shape, sampler) = if gfx11 {
            (word.field(18, 8), word.field(0, 1), word.field(2, 3), second.field(26, 5))
        } else {
            (word.field(18, 7) | word.field(0, 1) << 7, word.field(1, 2), word.field(3, 3), second.field(21, 5))
        };
        // Each flag's place in gfx11, then in gfx10, counting through both words.
        let both = u64::from(second.0) << 32 | u64::from(word.0);
        let flag = |new: u32, old: u32| both >> if gfx11 { new } else { old } & 1 != 0;
        let image = Image {
            dmask: word.field(8, 4) as u8,
            cache: CachePolicy::bits(flag(14, 13), flag(12, 25), flag(13, 7)),
            unorm: flag(7, 12),
            r128: flag(15, 15),
            a16: flag(16, 62),
            d16: flag(17, 63),
            tfe: flag(53, 16),
            lwe: flag(54, 17),
            ..BLANK
        };
        let mut named = vec![second.field(0, 8) as u8];
        for _ in 0..extra_words {
            named.extend(self.next_word()?.0.to_le_bytes());
        }
        let (data, resource) = (second.field(8, 8), 4 * second.field(16, 5));
        self.finish_image(image, Fields { opcode, shape, data, resource, sampler: 4 * sampler, named })
    }

    pub(super) fn gfx9_image(&mut self, word: Word) -> Result<Instruction> {
        let second = self.next_word()?;
        let is_gfx90a = self.generation.is_gfx90a_or_gfx942();
        let image = Image {
            dmask: word.field(8, 4) as u8,
            cache: CachePolicy::bits(word.bit(13), word.bit(25), word.bit(7) && is_gfx90a),
            unorm: word.bit(12),
            a16: word.bit(15),
            d16: second.bit(31),
            tfe: word.bit(16) && !is_gfx90a,
            lwe: word.bit(17),
            ..BLANK
        };
        let fields = Fields {
            opcode: word.field(18, 7) | word.field(0, 1) << 7,
            shape: 4 * word.field(14, 1),
            data: second.field(8, 8),
            resource: 4 * second.field(16, 5),
            sampler: 4 * second.field(21, 5),
            named: vec![second.field(0, 8) as u8],
        };
        let mut instruction = self.finish_image(image, fields)?;
        self.place_data(&mut instruction, word.bit(16));
        if let Detail::Image(image) = &mut instruction.detail {
            image.addresses = std::array::from_fn(|step| image.addresses[0].wrapping_add(step as u8));
        }
        Ok(instruction)
    }

    pub(super) fn gfx12_image(&mut self, word: Word) -> Result<Instruction> {
        let (second, third) = (self.next_word()?, self.next_word()?);
        let (opcode, is_vsample) = (word.field(14, 8), word.bit(29));
        let belongs = matches!(self.row(&tables::MIMG, opcode)?.op, Op::image { kind, .. }
            if is_vsample == (samples(kind) || kind == ImageKind::LoadSamples));
        if !belongs {
            return Err(DecodeError::UnknownOpcode { family: tables::MIMG.family, opcode });
        }
        let image = Image {
            dmask: word.field(22, 4) as u8,
            cache: second.gfx12_cache(),
            unorm: is_vsample && word.bit(13),
            r128: word.bit(4),
            a16: word.bit(6),
            d16: word.bit(5),
            tfe: if is_vsample { word.bit(3) } else { second.bit(23) },
            lwe: is_vsample && second.bit(8),
            ..BLANK
        };
        let named =
            third.0.to_le_bytes().into_iter().chain((!is_vsample).then_some(second.field(24, 8) as u8)).collect();
        let (data, resource, sampler) = (second.field(0, 8), second.field(9, 9), second.field(23, 9));
        self.finish_image(image, Fields { opcode, shape: word.field(0, 3), data, resource, sampler, named })
    }

    fn finish_image(&self, mut image: Image, fields: Fields) -> Result<Instruction> {
        let row = self.row(&tables::MIMG, fields.opcode)?;
        let Op::image { kind, flags } = row.op else { return Err(DecodeError::Unsupported("texture instruction")) };
        let (dimension, coordinates, gradients) = DIMENSIONS[fields.shape as usize];
        image.dimension = dimension;
        image.resource = self.scalar_register(fields.resource, Type::Dwords(8))?;
        if samples(kind) {
            image.sampler = self.scalar_register(fields.sampler, Type::Dwords(4))?;
        }
        image.address_count = match kind {
            // LLVM shows the shortest address that the operation can have.
            _ if self.gfx9() => {
                address_dwords(flags & !(image_flags::MIP | image_flags::LOD | image_flags::CLAMP), 1, 1, false)
                    - u8::from(flags & image_flags::GRADIENTS != 0)
            }
            ImageKind::ResourceInfo => address_dwords(flags, 1, gradients, image.a16),
            _ => address_dwords(flags, coordinates, gradients, image.a16),
        };
        let listed = self.addresses(&mut image, &fields.named)?;
        let mut instruction = self.start(row, Encoding::Image { listed });
        set_data(&mut instruction, &image, kind, fields.data)?;
        instruction.detail = Detail::Image(image);
        Ok(instruction)
    }

    /// Sets the address registers, and returns how many of them are listed.
    fn addresses(&self, image: &mut Image, named: &[u8]) -> Result<u8> {
        let count = usize::from(image.address_count);
        let listed = count.min(named.len());
        refuse_if(listed < count && listed > 1 && !self.gfx11(), "texture address list that is too short")?;
        image.addresses[..listed].copy_from_slice(&named[..listed]);
        // What is not listed follows the last register that is.
        let last = named[listed - 1];
        vgpr(last.into(), Type::untyped((count - listed + 1) as u8))?;
        for (step, address) in image.addresses[listed - 1..count].iter_mut().enumerate() {
            *address = last + step as u8;
        }
        Ok(listed as u8)
    }
}

fn samples(kind: ImageKind) -> bool {
    matches!(kind, ImageKind::Sample | ImageKind::Gather | ImageKind::GatherRow | ImageKind::Lod)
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
            if image.cache.returns() {
                instruction.dst = instruction.src[0];
            }
        }
        _ => instruction.dst = vgpr(register, Type::untyped(dwords + u8::from(image.tfe || image.lwe)))?,
    }
    Ok(())
}
