//! SOP1, SOP2, SOPC, SOPK and SOPP.

use super::operands::{LITERAL, constant};
use super::{Decoder, Result, Word};
use crate::isa::syntax::Encoding;
use crate::isa::tables::{self, Counter, Form, Row};
use crate::isa::{Detail, Instruction, Op, Operand, Wait};

impl Decoder<'_> {
    pub(super) fn scalar(&mut self, word: Word) -> Result<Instruction> {
        match word.field(23, 7) {
            0x7f => self.with_immediate(self.row(&tables::SOPP, word.field(16, 7))?, word),
            0x7e => self.with_sources(self.row(&tables::SOPC, word.field(16, 7))?, word),
            0x7d => self.with_sources(self.row(&tables::SOP1, word.field(8, 8))?, word),
            0x60.. => self.with_immediate(self.row(&tables::SOPK, word.field(23, 5))?, word),
            opcode => self.with_sources(self.row(&tables::SOP2, opcode)?, word),
        }
    }

    fn with_sources(&mut self, row: &'static Row, word: Word) -> Result<Instruction> {
        let mut instruction = self.start(row, Encoding::Scalar);
        let (destination, first, second) = (word.field(16, 7), word.field(0, 8), word.field(8, 8));
        instruction.dst = self.scalar_register(destination, row.dst)?;
        let codes = match row.form {
            Form::Message => {
                instruction.src[0] = constant(first, row.src[0]);
                return Ok(instruction);
            }
            Form::IndexMode => {
                instruction.src = [self.source(first, row.src[0])?, constant(second, row.src[1]), Operand::NONE];
                return Ok(instruction);
            }
            Form::LiteralFactor => [first, LITERAL, second],
            Form::LiteralAddend => [first, second, LITERAL],
            Form::Accumulate if row.source_count() == 2 => [first, destination, 0],
            _ => [first, second, destination],
        };
        for (index, code) in codes.into_iter().enumerate() {
            instruction.src[index] = self.source(code, row.src[index])?;
        }
        Ok(instruction)
    }

    fn with_immediate(&mut self, row: &'static Row, word: Word) -> Result<Instruction> {
        let mut instruction = self.start(row, Encoding::Scalar);
        let (register, immediate) = (word.field(16, 7), word.field(0, 16));
        let ty = row.src[0];
        let value = constant(if ty.is_signed() { word.signed_field(0, 16) as u32 } else { immediate }, ty);
        instruction.dst = self.scalar_register(register, row.dst)?;
        match row.form {
            Form::Plain => {}
            Form::Immediate => {
                instruction.src = match row.source_count() {
                    1 => [value, Operand::NONE, Operand::NONE],
                    _ => [self.scalar_register(register, ty)?, value, Operand::NONE],
                };
            }
            Form::Branch => {
                let distance = 4 + 4 * i64::from(word.signed_field(0, 16));
                instruction.detail = Detail::Target(self.address.wrapping_add_signed(distance));
            }
            Form::Wait => {
                instruction.detail = Detail::Wait(self.wait(word));
                // gfx12 has none of these counters, and waits for everything.
                if self.gfx12() {
                    instruction.op = Op::s_wait_idle;
                }
            }
            Form::StoreCount(first) => {
                instruction.src[0] = value;
                instruction.detail = Detail::Wait(Wait { vs: Some(word.field(first, 6) as u16), ..Wait::default() });
            }
            Form::WaitFor(counter) => {
                let mut wait = Wait::default();
                *match counter {
                    Counter::Vm => &mut wait.vm,
                    Counter::Vs => &mut wait.vs,
                    Counter::Lgkm => &mut wait.lgkm,
                    Counter::Exp => &mut wait.exp,
                } = Some(immediate as u16);
                instruction.src[0] = self.scalar_register(register, ty)?;
                instruction.detail = Detail::Wait(wait);
            }
            Form::HardwareRegister | Form::HardwareRegisterLiteral => {
                let code = if row.form == Form::HardwareRegister { register } else { LITERAL };
                instruction.src[0] = self.source(code, ty)?;
                instruction.detail = Detail::HardwareRegister {
                    id: word.field(0, 6) as u8,
                    offset: word.field(6, 5) as u8,
                    width: word.field(11, 5) as u8 + 1,
                };
            }
            _ => instruction.src[0] = value,
        }
        Ok(instruction)
    }

    fn wait(&self, word: Word) -> Wait {
        let (vm, lgkm, exp) = if self.gfx11() {
            (word.field(10, 6), word.field(4, 6), word.field(0, 3))
        } else {
            (word.field(0, 4) | word.field(14, 2) << 4, word.field(8, 6), word.field(4, 3))
        };
        let below = |count: u32, largest: u32| (count < largest).then_some(count as u16);
        let largest_lgkm = if self.gfx9() { 15 } else { 63 };
        Wait { vm: below(vm, 63), vs: None, lgkm: below(lgkm & largest_lgkm, largest_lgkm), exp: below(exp, 7) }
    }
}
