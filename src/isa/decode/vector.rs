//! VOP1, VOP2, VOPC, VOP3 and VOPD, with their SDWA and DPP extensions.

use super::operands::{FIRST_VGPR, LITERAL, VCC, to_accumulators, vector_destination};
use super::{DecodeError, Decoder, Result, Word, refuse_if};
use crate::isa::syntax::Encoding;
use crate::isa::tables::{self, Form, Row};
use crate::isa::{
    Detail, Dpp, DppControl, Generation, Instruction, Location, Op, OutputModifier, Select, Type, Unused, WaveSize,
};

// Codes in the field of the first source that announce another word.
const DPP8: u32 = 233;
const DPP8_FETCH_INACTIVE: u32 = 234;
const SDWA: u32 = 249;
const DPP16: u32 = 250;

const OUTPUT_MODIFIERS: [OutputModifier; 4] =
    [OutputModifier::None, OutputModifier::Mul2, OutputModifier::Mul4, OutputModifier::Div2];

/// The operand codes of an instruction, wherever its encoding keeps them.
pub struct Codes {
    pub dst: u32,
    pub sdst: u32,
    pub src: [u32; 3],
}

impl Codes {
    /// For the encodings with room for two sources, in which masks are VCC.
    fn short(row: &Row, dst: u32, first: u32, second: u32) -> Self {
        let src = match row.form {
            Form::LiteralFactor => [first, LITERAL, second],
            Form::LiteralAddend => [first, second, LITERAL],
            _ => [first, second, VCC],
        };
        Self { dst, sdst: VCC, src }
    }
}

impl Decoder<'_> {
    pub(super) fn short_vector(&mut self, word: Word) -> Result<Instruction> {
        let row = match word.field(25, 6) {
            0x3f => self.row(&tables::VOP1, word.field(9, 8)),
            0x3e => self.row(&tables::VOPC, word.field(17, 8)),
            opcode => self.row(&tables::VOP2, opcode),
        }?;
        let mut codes = Codes::short(row, word.field(17, 8), word.field(0, 9), FIRST_VGPR + word.field(9, 8));
        if codes.src[0] == SDWA && !self.gfx11() {
            return self.sdwa(row, codes);
        }
        let mut instruction = self.start(row, Encoding::Short);
        let dpp_word = self.dpp(&mut instruction, &mut codes.src[0])?;
        self.fill(&mut instruction, &codes)?;
        if let Some(extra) = dpp_word {
            set_sign_modifiers(&mut instruction, 0, extra.bit(21), extra.bit(20))?;
            set_sign_modifiers(&mut instruction, 1, extra.bit(23), extra.bit(22))?;
        }
        if self.gfx11() {
            select_true16_halves(&mut instruction);
            // Unlike every other packed operation, this one sees an inline constant in both halves.
            if let (Op::v_pk_fma_f16, Some(_), None) = (row.op, instruction.src[0].constant(), self.literal) {
                instruction.src[0].select_hi = Select::Word0;
            }
        }
        Ok(instruction)
    }

    pub(super) fn long_vector(&mut self, word: Word) -> Result<Instruction> {
        let opcode = word.field(16, 10);
        let (table, base, encoding) = match opcode {
            0..0x100 => (&tables::VOPC, 0, Encoding::Promoted),
            0x100..0x140 => (&tables::VOP2, 0x100, Encoding::Promoted),
            0x140..0x1c0 if self.gfx9() => (&tables::VOP1, 0x140, Encoding::Promoted),
            0x180..0x200 if !self.gfx9() => (&tables::VOP1, 0x180, Encoding::Promoted),
            _ => (&tables::VOP3, 0, Encoding::Vop3),
        };
        let row = table.find(self.generation, opcode - base).filter(|row| !row.short_only);
        let row = row.ok_or(DecodeError::UnknownOpcode { family: tables::VOP3.family, opcode })?;
        let mut instruction = self.start(row, encoding);
        let second = self.next_word()?;
        let carries = row.form == Form::CarryOut;
        let sdst = if carries { word.field(8, 7) } else { word.field(0, 8) };
        let src = self.long_sources(&mut instruction, second)?;
        self.fill(&mut instruction, &Codes { dst: word.field(0, 8), sdst, src })?;
        for index in 0..3 {
            let abs = !carries && word.bit(8 + index);
            set_sign_modifiers(&mut instruction, index as usize, abs, second.bit(29 + index))?;
        }
        instruction.clamp = word.bit(15);
        instruction.omod = OUTPUT_MODIFIERS[second.field(27, 2) as usize];
        match row.form {
            Form::CarryOut => {}
            Form::Permlane => {
                instruction.detail = Detail::Permlane { fetch_inactive: word.bit(11), bound_ctrl: word.bit(12) };
            }
            Form::SourceSelectOnly if self.gfx12() && row.dst.dwords() == 1 => {
                instruction.src[0].select = sdwa_select(word.field(11, 1) << 1 | word.field(12, 1))?;
            }
            Form::ByteResult => instruction.dst.select = sdwa_select(word.field(13, 2))?,
            Form::ScalarResult if row.dst.is_float() => {
                refuse_if(src[0] >= FIRST_VGPR || word.field(11, 4) != 0, "source of a scalar result")?;
            }
            _ => self.select_halves(&mut instruction, Word(word.field(11, 4)))?,
        }
        Ok(instruction)
    }

    pub(super) fn dual(&mut self, word: Word) -> Result<Instruction> {
        refuse_if(self.wave_size == WaveSize::Wave64, "dual issue in wave64")?;
        let second = self.next_word()?;
        let x_destination = second.field(24, 8);
        // The two destinations lie in registers of opposite parity.
        let y_destination = second.field(17, 7) << 1 | !x_destination & 1;
        let mut x = self.dual_half(word.field(22, 4), x_destination, word)?;
        let mut y = self.dual_half(word.field(17, 5), y_destination, second)?;
        y.size = self.size;
        x.detail = Detail::Dual(Box::new(y));
        Ok(x)
    }

    fn dual_half(&mut self, opcode: u32, dst: u32, sources: Word) -> Result<Instruction> {
        let row = self.row(&tables::VOPD, opcode)?;
        let mut instruction = self.start(row, Encoding::Vopd);
        self.fill(&mut instruction, &Codes::short(row, dst, sources.field(0, 9), FIRST_VGPR + sources.field(9, 8)))?;
        Ok(instruction)
    }

    /// The source codes in the second word of VOP3 or VOP3P, after reading any DPP word.
    pub(super) fn long_sources(&mut self, instruction: &mut Instruction, second: Word) -> Result<[u32; 3]> {
        let mut codes = [second.field(0, 9), second.field(9, 9), second.field(18, 9)];
        if self.gfx11() {
            self.dpp(instruction, &mut codes[0])?;
        }
        Ok(codes)
    }

    pub(super) fn fill(&mut self, instruction: &mut Instruction, codes: &Codes) -> Result<()> {
        let row = instruction.syntax.row;
        instruction.dst = match row.form {
            Form::ScalarResult => self.scalar_register(codes.dst, row.dst)?,
            _ => vector_destination(codes.dst, row.dst)?,
        };
        // gfx9 kept the earlier meaning of the 16-bit operations that it inherited, but for the multiply-adds.
        let inherited = instruction.syntax.encoding != Encoding::Vop3 && row.op != Op::v_mad_f16;
        if self.gfx9() && row.dst.is_16_bit() && (inherited || row.form == Form::ZeroesHighHalf) {
            instruction.unused = Unused::Pad;
        }
        let only_exec = !self.gfx9()
            && matches!(row.op, Op::v_cmp { writes_exec: true, .. } | Op::v_cmp_class { writes_exec: true, .. });
        if matches!(row.form, Form::CarryOut | Form::Compare) && !only_exec {
            instruction.sdst = self.scalar_register(codes.sdst, Type::Mask)?;
        }
        let third = if row.form == Form::Accumulate { FIRST_VGPR + codes.dst } else { codes.src[2] };
        for (index, code) in [codes.src[0], codes.src[1], third].into_iter().enumerate() {
            instruction.src[index] = self.source(code, row.src[index])?;
        }
        if let Form::AccumulatorMove { from, to } = row.form {
            to_accumulators(&mut instruction.src[0], from);
            to_accumulators(&mut instruction.dst, to);
        }
        Ok(())
    }

    /// If `code` announces DPP, reads that word and puts the real source in `code`. Returns a DPP16 word.
    fn dpp(&mut self, instruction: &mut Instruction, code: &mut u32) -> Result<Option<Word>> {
        let marker = *code;
        if marker != DPP16 && (self.gfx9() || !matches!(marker, DPP8 | DPP8_FETCH_INACTIVE)) {
            return Ok(None);
        }
        let row = instruction.syntax.row;
        let crosses_lanes = matches!(row.form, Form::ScalarResult | Form::Permlane);
        let has_literal = matches!(row.form, Form::LiteralFactor | Form::LiteralAddend);
        let narrow = row.src[0].dwords() == 1 && [row.dst, row.src[1], row.src[2]].iter().all(|ty| ty.dwords() <= 1);
        refuse_if(crosses_lanes || has_literal || !narrow, "DPP on this operation")?;
        let word = self.next_word()?;
        *code = FIRST_VGPR + word.field(0, 8);
        instruction.detail = Detail::Dpp(match marker {
            DPP16 => Dpp {
                control: dpp_control(word.field(8, 9), self.generation)?,
                row_mask: word.field(28, 4) as u8,
                bank_mask: word.field(24, 4) as u8,
                bound_ctrl: word.bit(19),
                fetch_inactive: word.bit(18) && !self.gfx9(),
            },
            _ => Dpp {
                control: DppControl::Dpp8(word.field(8, 24)),
                row_mask: 0xf,
                bank_mask: 0xf,
                bound_ctrl: true,
                fetch_inactive: marker == DPP8_FETCH_INACTIVE,
            },
        });
        Ok((marker == DPP16).then_some(word))
    }

    fn sdwa(&mut self, row: &'static Row, mut codes: Codes) -> Result<Instruction> {
        let narrow = row.src[0].dwords() == 1 && (row.dst.dwords() <= 1 || row.form == Form::SourceSelectOnly);
        refuse_if(row.short_only || row.form == Form::Accumulate || !narrow, "SDWA on this operation")?;
        let mut instruction = self.start(row, Encoding::Sdwa);
        let word = self.next_word()?;
        codes.src[0] = word.field(0, 8) + if word.bit(23) { 0 } else { FIRST_VGPR };
        if word.bit(31) {
            codes.src[1] -= FIRST_VGPR;
        }
        if row.form == Form::Compare && word.bit(15) {
            codes.sdst = word.field(8, 7);
        }
        self.fill(&mut instruction, &codes)?;
        refuse_if(self.literal.is_some(), "literal with SDWA")?;
        if !matches!(row.form, Form::Compare | Form::SourceSelectOnly) {
            instruction.dst.select = sdwa_select(word.field(8, 3))?;
            let unused = [Unused::Pad, Unused::SignExtend, Unused::Preserve].get(word.field(11, 2) as usize).copied();
            instruction.unused = unused.ok_or(DecodeError::Unsupported("SDWA dst_unused"))?;
            instruction.clamp = word.bit(13);
            instruction.omod = OUTPUT_MODIFIERS[word.field(14, 2) as usize];
        }
        for (index, first) in [16, 24].into_iter().enumerate().take(row.source_count()) {
            instruction.src[index].select = sdwa_select(word.field(first, 3))?;
            instruction.src[index].sext = word.bit(first + 3);
            set_sign_modifiers(&mut instruction, index, word.bit(first + 5), word.bit(first + 4))?;
        }
        Ok(instruction)
    }

    /// Applies VOP3's `op_sel`: a bit for each source, then one for the destination.
    fn select_halves(&self, instruction: &mut Instruction, op_sel: Word) -> Result<()> {
        if op_sel.0 == 0 {
            return Ok(());
        }
        let is_older = instruction.syntax.encoding == Encoding::Promoted && !self.gfx11();
        refuse_if(is_older || instruction.syntax.row.form == Form::ZeroesHighHalf, "op_sel on this operation")?;
        let op = instruction.op;
        for (bit, operand) in instruction.src.iter_mut().chain([&mut instruction.dst]).enumerate() {
            if op_sel.bit(bit as u32) && operand.is_present() {
                refuse_if(!has_halves(op, bit, operand.ty), "op_sel on an operand that is not 16 bits wide")?;
                operand.select = Select::Word1;
            }
        }
        if instruction.syntax.row.form == Form::Accumulate {
            instruction.src[2].select = if op_sel.bit(3) { Select::Word1 } else { Select::Dword };
        }
        Ok(())
    }
}

/// Whether the operand at `position` (the sources, then the destination) can name either half of a register.
fn has_halves(op: Op, position: usize, ty: Type) -> bool {
    // A class mask, a shift count and two 8-bit floats have few bits, though their type is that of the 32-bit operations.
    ty.is_16_bit()
        || matches!(
            (op, position),
            (Op::v_cvt_pk_f32_fp8 | Op::v_cvt_pk_f32_bf8, 0)
                | (Op::v_cmp_class { ty: Type::F16, .. }, 1)
                | (Op::v_alignbit_b32 | Op::v_alignbyte_b32, 2)
        )
}

/// In gfx11's 32-bit encodings, the top bit of a 16-bit operand's register number names the high half.
fn select_true16_halves(instruction: &mut Instruction) {
    let op = instruction.op;
    for (position, operand) in instruction.src.iter_mut().chain([&mut instruction.dst]).enumerate() {
        if let Location::Vgpr(index @ 128..) = operand.location
            && has_halves(op, position, operand.ty)
        {
            operand.location = Location::Vgpr(index - 128);
            operand.select = Select::Word1;
        }
    }
}

/// `abs` and `neg` are defined on floats, and on the values that a conditional move passes through.
fn set_sign_modifiers(instruction: &mut Instruction, index: usize, abs: bool, neg: bool) -> Result<()> {
    let moves = index < 2 && matches!(instruction.op, Op::v_cndmask_b32 | Op::v_cndmask_b16 | Op::v_mov_b16);
    let operand = &mut instruction.src[index];
    if (abs || neg) && operand.is_present() {
        refuse_if(!operand.ty.is_float() && !moves, "abs or neg on an integer operand")?;
        refuse_if(operand.ty.is_packed(), "abs or neg on a packed operand outside VOP3P")?;
        (operand.abs, operand.neg) = (abs, neg);
    }
    Ok(())
}

fn sdwa_select(code: u32) -> Result<Select> {
    use Select::*;
    let select = [Byte0, Byte1, Byte2, Byte3, Word0, Word1, Dword].get(code as usize).copied();
    select.ok_or(DecodeError::Unsupported("SDWA select"))
}

fn dpp_control(code: u32, generation: Generation) -> Result<DppControl> {
    let gfx9 = generation.is_gfx9();
    let amount = (code & 0xf) as u8;
    Ok(match code {
        0..=0xff => DppControl::QuadPerm(code as u8),
        0x101..=0x10f => DppControl::RowShl(amount),
        0x111..=0x11f => DppControl::RowShr(amount),
        0x121..=0x12f => DppControl::RowRor(amount),
        0x140 => DppControl::RowMirror,
        0x141 => DppControl::RowHalfMirror,
        0x130 if gfx9 => DppControl::WaveShl,
        0x134 if gfx9 => DppControl::WaveRol,
        0x138 if gfx9 => DppControl::WaveShr,
        0x13c if gfx9 => DppControl::WaveRor,
        0x142 if gfx9 => DppControl::RowBcast15,
        0x143 if gfx9 => DppControl::RowBcast31,
        0x150..=0x15f if generation >= Generation::Gfx90a => DppControl::RowShare(amount),
        0x160..=0x16f if !gfx9 => DppControl::RowXmask(amount),
        _ => return Err(DecodeError::Unsupported("DPP control")),
    })
}
