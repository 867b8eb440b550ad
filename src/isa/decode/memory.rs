//! SMEM, DS, FLAT (with global and scratch), MUBUF and MTBUF, and gfx12's VFLAT and VBUFFER.

use super::operands::{EXEC_HI, constant, to_accumulators, vgpr};
use super::{DecodeError, Decoder, Result, Word, refuse_if};
use crate::isa::syntax::Encoding;
use crate::isa::tables::{self, Form, Row};
use crate::isa::{AtomicOp, CachePolicy, Detail, Generation, Instruction, Memory, Op, Operand, Space, Type, WaveSize};

/// The segment of `scratch_*`, between those of `flat_*` and `global_*`.
const SCRATCH: u32 = 1;

fn access(space: Space, offset: i32, cache: CachePolicy) -> Memory {
    let none = Operand::NONE;
    Memory { space, vaddr: none, vindex: none, sbase: none, soffset: none, offset, offset1: 0, cache, format: None }
}

/// Sets the data operands where the sources are consecutive registers and `glc` makes an atomic return.
fn set_data(
    instruction: &mut Instruction,
    glc: bool,
    (destination, data): (u32, u32),
    register: impl Fn(u32, Type) -> Result<Operand>,
) -> Result<()> {
    let row = instruction.syntax.row;
    let mut result = row.dst;
    if let Op::atomic { ty, returns, .. } = &mut instruction.op {
        *returns = glc;
        result = if glc { *ty } else { Type::None };
    }
    instruction.dst = register(destination, result)?;
    instruction.src[0] = register(data, row.src[0])?;
    instruction.src[1] = register(data + u32::from(row.src[0].dwords()), row.src[1])?;
    Ok(())
}

fn present_if(condition: bool, ty: Type) -> Type {
    if condition { ty } else { Type::None }
}

fn buffer_place(address: u32, has_index: bool, has_offset: bool, cache: CachePolicy) -> Result<Memory> {
    Ok(Memory {
        vindex: vgpr(address, present_if(has_index, Type::U32))?,
        vaddr: vgpr(address + u32::from(has_index), present_if(has_offset, Type::U32))?,
        ..access(Space::Buffer, 0, cache)
    })
}

impl Decoder<'_> {
    /// From gfx90a on, a bit that meant something else puts an access's data in accumulation registers.
    pub(super) fn place_data(&self, instruction: &mut Instruction, bit: bool) {
        for operand in instruction.src.iter_mut().chain([&mut instruction.dst]) {
            to_accumulators(operand, bit && self.generation.is_gfx90a_or_gfx942());
        }
    }

    /// The register and the immediate that a scalar access adds to its base.
    fn scalar_offsets(&self, word: Word, second: Word) -> (Option<u32>, i32) {
        let (soffset, immediate) = (second.field(25, 7), second.signed_field(0, if self.gfx12() { 24 } else { 21 }));
        match (self.gfx9(), word.bit(14), word.bit(17)) {
            (false, ..) => ((soffset != self.null_code()).then_some(soffset), immediate),
            (true, has_register, true) => (has_register.then_some(soffset), immediate),
            (true, true, false) => (Some(soffset), 0),
            (true, false, false) => (Some(second.field(0, 7)), 0),
        }
    }

    pub(super) fn scalar_memory(&mut self, word: Word) -> Result<Instruction> {
        let row = self.row(&tables::SMEM, if self.gfx12() { word.field(13, 6) } else { word.field(18, 8) })?;
        let mut instruction = self.start(row, Encoding::Memory);
        let second = self.next_word()?;
        let cache = if self.gfx12() {
            CachePolicy { scope: word.field(21, 2) as u8, hint: word.field(23, 2) as u8, ..CachePolicy::default() }
        } else if self.gfx11() {
            CachePolicy::bits(word.bit(14), false, word.bit(13))
        } else {
            CachePolicy::bits(word.bit(16), false, word.bit(14) && !self.gfx9())
        };
        if self.gfx12() || self.gfx9() && word.bit(14) && word.bit(17) {
            instruction.syntax.encoding = Encoding::BothOffsets;
        }
        let data = word.field(6, 7);
        set_data(&mut instruction, cache.glc, (data, data), |code, ty| self.scalar_register(code, ty))?;
        if row.op == Op::s_prefetch {
            instruction.src[0] = constant(data, Type::U32);
        }
        if matches!(row.op, Op::load { .. } | Op::store { .. } | Op::atomic { .. } | Op::s_prefetch) {
            let (space, base) = match row.form {
                Form::Descriptor => (Space::ScalarBuffer, Type::Dwords(4)),
                Form::Branch => (Space::Scalar, Type::None),
                _ => (Space::Scalar, Type::B64),
            };
            let (soffset, offset) = self.scalar_offsets(word, second);
            instruction.detail = Detail::Memory(Memory {
                sbase: self.scalar_register(2 * word.field(0, 6), base)?,
                soffset: soffset.map_or(Ok(Operand::NONE), |code| self.scalar_register(code, Type::U32))?,
                ..access(space, offset, cache)
            });
        }
        Ok(instruction)
    }

    pub(super) fn data_share(&mut self, word: Word) -> Result<Instruction> {
        let gds_bit = if self.gfx9() { 16 } else { 17 };
        let row = self.row(&tables::DS, word.field(gds_bit + 1, 8))?;
        let mut instruction = self.start(row, Encoding::Memory);
        let second = self.next_word()?;
        let space = if word.bit(gds_bit) { Space::Gds } else { Space::Lds };
        let mut memory = access(space, word.field(0, 16) as i32, CachePolicy::default());
        let (address, data0, data1) = (second.field(0, 8), second.field(8, 8), second.field(16, 8));
        // The registers of the two sources, and whether there is an address besides.
        let (sources, addressed) = match row.op {
            // Before gfx11 the comparand came first.
            Op::atomic { op: AtomicOp::CompareSwap, .. } if !self.gfx11() => ([data1, data0], true),
            Op::load { .. } | Op::store { .. } | Op::atomic { .. } => ([data0, data1], true),
            Op::load_pair { bytes } | Op::store_pair { bytes } | Op::swap_pair { bytes } => {
                let scale = i32::from(bytes) * if row.form == Form::Stride64 { 64 } else { 1 };
                memory.offset = word.field(0, 8) as i32 * scale;
                memory.offset1 = word.field(8, 8) as i32 * scale;
                ([data0, data1], true)
            }
            Op::store_addtid => ([data0, data1], false),
            _ => ([address, data0], false),
        };
        memory.vaddr = vgpr(address, present_if(addressed, Type::U32))?;
        instruction.dst = vgpr(second.field(24, 8), row.dst)?;
        instruction.src[0] = vgpr(sources[0], row.src[0])?;
        instruction.src[1] = vgpr(sources[1], row.src[1])?;
        // The address of a permute stays where addresses are.
        let first = instruction.src[0];
        self.place_data(&mut instruction, word.bit(25));
        if matches!(row.op, Op::ds_permute_b32 | Op::ds_bpermute_b32 | Op::ds_swizzle_b32) {
            instruction.src[0] = first;
        }
        instruction.detail = Detail::Memory(memory);
        Ok(instruction)
    }

    pub(super) fn flat(&mut self, word: Word) -> Result<Instruction> {
        let row = self.row(&tables::FLAT, word.field(18, 7))?;
        let mut instruction = self.start(row, Encoding::Memory);
        let second = self.next_word()?;
        let (segment, offset_bits, cache) = if self.gfx11() {
            (word.field(16, 2), 13, CachePolicy::bits(word.bit(14), word.bit(15), word.bit(13)))
        } else if self.gfx9() {
            let flags_address = self.generation == Generation::Gfx942 && word.field(14, 2) == 1;
            refuse_if(word.bit(13) && !flags_address, "load straight into LDS")?;
            let dlc = word.bit(25) && self.generation.is_gfx90a_or_gfx942();
            (word.field(14, 2), 13, CachePolicy::bits(word.bit(16), word.bit(17), dlc))
        } else {
            refuse_if(word.bit(13), "load straight into LDS")?;
            (word.field(14, 2), 12, CachePolicy::bits(word.bit(16), word.bit(17), word.bit(12)))
        };
        let saddr = second.field(16, 7);
        let has_base = saddr != if self.gfx9() { EXEC_HI } else { self.null_code() };
        // gfx10 has one address register at most, and writes "neither" as EXEC_HI.
        let scratch_has_address = match self.generation {
            Generation::Gfx942 => word.bit(13),
            _ if self.gfx11() => second.bit(23),
            _ => !has_base,
        };
        let base = (has_base && (segment != SCRATCH || saddr != EXEC_HI)).then_some(saddr);
        let place = self.flat_place(row, segment, base, second.field(0, 8), scratch_has_address)?;
        refuse_if(place.space == Space::Flat && word.bit(offset_bits - 1), "negative offset on a flat access")?;
        set_data(&mut instruction, cache.glc, (second.field(24, 8), second.field(8, 8)), vgpr)?;
        self.place_data(&mut instruction, second.bit(23));
        instruction.detail = Detail::Memory(Memory { offset: word.signed_field(0, offset_bits), cache, ..place });
        Ok(instruction)
    }

    pub(super) fn gfx12_flat(&mut self, word: Word) -> Result<Instruction> {
        let row = self.row(&tables::FLAT, word.field(14, 8))?;
        let mut instruction = self.start(row, Encoding::Memory);
        let (second, third) = (self.next_word()?, self.next_word()?);
        let base = Some(word.field(0, 7)).filter(|&code| code != self.null_code());
        let place = self.flat_place(row, word.field(24, 2), base, third.field(0, 8), second.bit(17))?;
        let cache = second.gfx12_cache();
        set_data(&mut instruction, cache.returns(), (second.field(0, 8), second.field(23, 8)), vgpr)?;
        if matches!(row.op, Op::load_transposed { .. }) && self.wave_size == WaveSize::Wave64 {
            return Err(DecodeError::Unsupported("transposing load in wave64"));
        }
        instruction.detail = Detail::Memory(Memory { offset: third.signed_field(8, 24), cache, ..place });
        Ok(instruction)
    }

    /// The space and the address registers of a flat, global or scratch access.
    fn flat_place(&self, row: &Row, segment: u32, base: Option<u32>, vaddr: u32, in_scratch: bool) -> Result<Memory> {
        let by_lane = matches!(row.op, Op::load_addtid | Op::store_addtid);
        let shared_opcode = row.form != Form::GlobalOnly || self.gfx12() && matches!(row.op, Op::atomic { .. });
        let (space, base_type, address) = match segment {
            0 if shared_opcode && !by_lane => (Space::Flat, Type::None, Type::U64),
            SCRATCH if matches!(row.op, Op::load { .. } | Op::store { .. }) => {
                (Space::Scratch, Type::U32, present_if(in_scratch, Type::U32))
            }
            2 if by_lane => (Space::Global, Type::U64, Type::None),
            2 => (Space::Global, Type::U64, if base.is_some() { Type::U32 } else { Type::U64 }),
            _ => {
                let opcode = row.opcodes[self.generation as usize].into();
                return Err(DecodeError::UnknownOpcode { family: tables::FLAT.family, opcode });
            }
        };
        let sbase = base.map_or(Ok(Operand::NONE), |code| self.scalar_register(code, base_type))?;
        Ok(Memory { vaddr: vgpr(vaddr, address)?, sbase, ..access(space, 0, CachePolicy::default()) })
    }

    pub(super) fn gfx12_buffer(&mut self, word: Word) -> Result<Instruction> {
        let typed = word.bit(21);
        let row = self.row(if typed { &tables::MTBUF } else { &tables::MUBUF }, word.field(14, 7))?;
        let mut instruction = self.start(row, Encoding::Memory);
        let (second, third) = (self.next_word()?, self.next_word()?);
        refuse_if(word.bit(22), "tfe on a buffer access")?;
        refuse_if(third.bit(31), "negative offset on a buffer access")?;
        let (cache, data) = (second.gfx12_cache(), second.field(0, 8));
        set_data(&mut instruction, cache.returns(), (data, data), vgpr)?;
        instruction.detail = Detail::Memory(Memory {
            sbase: self.scalar_register(second.field(9, 9), Type::Dwords(4))?,
            soffset: self.scalar_register(word.field(0, 7), Type::U32)?,
            format: typed.then_some(second.field(23, 7) as u8),
            offset: third.field(8, 24) as i32,
            ..buffer_place(third.field(0, 8), second.bit(31), second.bit(30), cache)?
        });
        Ok(instruction)
    }

    pub(super) fn buffer(&mut self, word: Word, typed: bool) -> Result<Instruction> {
        let second = self.next_word()?;
        let row = match (typed, self.gfx11()) {
            (false, _) => self.row(&tables::MUBUF, word.field(18, 8)),
            (true, true) => self.row(&tables::MTBUF, word.field(15, 4)),
            (true, false) => self.row(&tables::MTBUF, word.field(16, 3) | second.field(21, 1) << 3),
        }?;
        let mut instruction = self.start(row, Encoding::Memory);
        if matches!(row.op, Op::buffer_gl0_inv | Op::buffer_gl1_inv) {
            if self.generation == Generation::Gfx942 {
                let cache = CachePolicy::bits(word.bit(14), false, word.bit(15));
                instruction.syntax.encoding = Encoding::CacheControl(cache);
            }
            return Ok(instruction);
        }
        let (has_offset, has_index, status, slc, dlc) = if self.gfx11() {
            (second.bit(22), second.bit(23), second.bit(21), word.bit(12), word.bit(13))
        } else if self.gfx9() {
            refuse_if(word.bit(16), "load straight into LDS")?;
            let is_newer = self.generation.is_gfx90a_or_gfx942();
            (word.bit(12), word.bit(13), second.bit(23) && !is_newer, word.bit(17), word.bit(15) && is_newer)
        } else {
            refuse_if(!typed && word.bit(16), "load straight into LDS")?;
            (word.bit(12), word.bit(13), second.bit(23), second.bit(22), word.bit(15))
        };
        refuse_if(status, "tfe on a buffer access")?;
        let cache = CachePolicy::bits(word.bit(14), slc, dlc);
        let (address, data) = (second.field(0, 8), second.field(8, 8));
        set_data(&mut instruction, cache.glc, (data, data), vgpr)?;
        self.place_data(&mut instruction, second.bit(23));
        instruction.detail = Detail::Memory(Memory {
            sbase: self.scalar_register(4 * second.field(16, 5), Type::Dwords(4))?,
            soffset: self.source_without_literal(second.field(24, 8), Type::U32)?,
            format: typed.then_some(word.field(19, 7) as u8),
            offset: word.field(0, 12) as i32,
            ..buffer_place(address, has_index, has_offset, cache)?
        });
        Ok(instruction)
    }
}
