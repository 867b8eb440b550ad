//! SMEM, DS, FLAT (with global and scratch), MUBUF and MTBUF.

use super::operands::{EXEC_HI, to_accumulators, vgpr};
use super::{DecodeError, Decoder, Result, Word, refuse_if};
use crate::isa::syntax::Encoding;
use crate::isa::tables::{self, Form};
use crate::isa::{AtomicOp, CachePolicy, Detail, Generation, Instruction, Memory, Op, Operand, Space, Type};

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

impl Decoder<'_> {
    /// From gfx90a on, a bit that meant something else puts an access's data in accumulation registers.
    fn place_data(&self, instruction: &mut Instruction, bit: bool) {
        for operand in instruction.src.iter_mut().chain([&mut instruction.dst]) {
            to_accumulators(operand, bit && self.generation.is_gfx90a_or_gfx942());
        }
    }

    /// The register and the immediate that a scalar access adds to its base.
    fn scalar_offsets(&self, word: Word, second: Word) -> (Option<u32>, i32) {
        let (soffset, immediate) = (second.field(25, 7), second.signed_field(0, 21));
        match (self.gfx9(), word.bit(14), word.bit(17)) {
            (false, ..) => ((soffset != self.null_code()).then_some(soffset), immediate),
            (true, has_register, true) => (has_register.then_some(soffset), immediate),
            (true, true, false) => (Some(soffset), 0),
            (true, false, false) => (Some(second.field(0, 7)), 0),
        }
    }

    pub(super) fn scalar_memory(&mut self, word: Word) -> Result<Instruction> {
        let row = self.row(&tables::SMEM, word.field(18, 8))?;
        let mut instruction = self.start(row, Encoding::Memory);
        let second = self.next_word()?;
        let (glc, dlc) =
            if self.gfx11() { (word.bit(14), word.bit(13)) } else { (word.bit(16), word.bit(14) && !self.gfx9()) };
        if self.gfx9() && word.bit(14) && word.bit(17) {
            instruction.syntax.encoding = Encoding::BothOffsets;
        }
        let data = word.field(6, 7);
        set_data(&mut instruction, glc, (data, data), |code, ty| self.scalar_register(code, ty))?;
        if matches!(row.op, Op::load { .. } | Op::store { .. } | Op::atomic { .. }) {
            let (space, base) = match row.form {
                Form::Descriptor => (Space::ScalarBuffer, Type::Dwords(4)),
                _ => (Space::Scalar, Type::B64),
            };
            let (soffset, offset) = self.scalar_offsets(word, second);
            instruction.detail = Detail::Memory(Memory {
                sbase: self.scalar_register(2 * word.field(0, 6), base)?,
                soffset: soffset.map_or(Ok(Operand::NONE), |code| self.scalar_register(code, Type::U32))?,
                ..access(space, offset, CachePolicy { glc, slc: false, dlc })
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
        let opcode = word.field(18, 7);
        let row = self.row(&tables::FLAT, opcode)?;
        let mut instruction = self.start(row, Encoding::Memory);
        let second = self.next_word()?;
        let (segment, offset_bits, cache) = if self.gfx11() {
            (word.field(16, 2), 13, CachePolicy { glc: word.bit(14), slc: word.bit(15), dlc: word.bit(13) })
        } else if self.gfx9() {
            let flags_address = self.generation == Generation::Gfx942 && word.field(14, 2) == 1;
            refuse_if(word.bit(13) && !flags_address, "load straight into LDS")?;
            let dlc = word.bit(25) && self.generation.is_gfx90a_or_gfx942();
            (word.field(14, 2), 13, CachePolicy { glc: word.bit(16), slc: word.bit(17), dlc })
        } else {
            refuse_if(word.bit(13), "load straight into LDS")?;
            (word.field(14, 2), 12, CachePolicy { glc: word.bit(16), slc: word.bit(17), dlc: word.bit(12) })
        };
        let saddr = second.field(16, 7);
        let has_base = saddr != if self.gfx9() { EXEC_HI } else { self.null_code() };
        let shared_opcode = row.form != Form::GlobalOnly && !matches!(row.op, Op::load_addtid | Op::store_addtid);
        let (space, base, address) = match segment {
            0 if shared_opcode => (Space::Flat, Type::None, Type::U64),
            1 if matches!(row.op, Op::load { .. } | Op::store { .. }) => {
                // gfx10 has one address register at most, and writes "neither" as EXEC_HI.
                let has_address = match self.generation {
                    Generation::Gfx942 => word.bit(13),
                    _ if self.gfx11() => second.bit(23),
                    _ => !has_base,
                };
                let has_base = has_base && saddr != EXEC_HI;
                (Space::Scratch, present_if(has_base, Type::U32), present_if(has_address, Type::U32))
            }
            2 if matches!(row.op, Op::load_addtid | Op::store_addtid) => {
                (Space::Global, present_if(has_base, Type::U64), Type::None)
            }
            2 if has_base => (Space::Global, Type::U64, Type::U32),
            2 => (Space::Global, Type::None, Type::U64),
            _ => return Err(DecodeError::UnknownOpcode { family: tables::FLAT.family, opcode }),
        };
        let offset = match space {
            Space::Flat => {
                refuse_if(word.bit(offset_bits - 1), "negative offset on a flat access")?;
                word.field(0, offset_bits) as i32
            }
            _ => word.signed_field(0, offset_bits),
        };
        set_data(&mut instruction, cache.glc, (second.field(24, 8), second.field(8, 8)), vgpr)?;
        self.place_data(&mut instruction, second.bit(23));
        instruction.detail = Detail::Memory(Memory {
            vaddr: vgpr(second.field(0, 8), address)?,
            sbase: self.scalar_register(saddr, base)?,
            ..access(space, offset, cache)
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
                let cache = CachePolicy { glc: word.bit(14), slc: false, dlc: word.bit(15) };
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
        let cache = CachePolicy { glc: word.bit(14), slc, dlc };
        let (address, data) = (second.field(0, 8), second.field(8, 8));
        set_data(&mut instruction, cache.glc, (data, data), vgpr)?;
        self.place_data(&mut instruction, second.bit(23));
        instruction.detail = Detail::Memory(Memory {
            vindex: vgpr(address, present_if(has_index, Type::U32))?,
            vaddr: vgpr(address + u32::from(has_index), present_if(has_offset, Type::U32))?,
            sbase: self.scalar_register(4 * second.field(16, 5), Type::Dwords(4))?,
            soffset: self.source_without_literal(second.field(24, 8), Type::U32)?,
            format: typed.then_some(word.field(19, 7) as u8),
            ..access(Space::Buffer, word.field(0, 12) as i32, cache)
        });
        Ok(instruction)
    }
}
