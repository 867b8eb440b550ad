//! Moves whose registers M0 chooses, and swaps.

use super::lifter::{FIRST_VGPR, Lifter, M0, REGISTERS, Register, VCC, register};
use super::{Lifted, Refusal, UNSUPPORTED};
use crate::ir::{Emit, Value};
use crate::isa::{Instruction, Op::*, Operand, Select, Unused};

/// Compilers index tuples of at most 32 registers, from any register of the tuple.
const REACH: usize = 31;

pub const NOT_A_REGISTER: Refusal = "only a register can be indexed";

impl Lifter<'_> {
    pub fn register_move(&mut self, inst: &Instruction) -> Lifted {
        let (source, destination) = (&inst.src[0], &inst.dst);
        if matches!(inst.op, v_swap_b32 | v_swap_b16) {
            self.swap(source, destination);
            return Ok(());
        }
        let (from, to) = self.indices(inst);
        let mut words = match self.permuted {
            Some(permuted) => vec![permuted.source],
            None => self.read_indexed(source, from)?,
        };
        words[0] = self.modified(words[0], source);
        if destination.select != Select::Dword {
            let old = self.read_indexed(destination, to)?[0];
            words[0] = self.merged(old, destination.select, inst.unused, words[0]);
        }
        if inst.op == v_swaprel_b32 {
            let displaced = self.read_indexed(destination, to)?;
            self.write_indexed(source, from, &displaced)?;
        }
        self.write_indexed(destination, to, &words)
    }

    /// What M0 adds to the number of the source and to that of the destination.
    fn indices(&mut self, inst: &Instruction) -> (Option<Value>, Option<Value>) {
        let m0 = self.whole(M0);
        match inst.op {
            s_movrels_b32 | s_movrels_b64 | v_movrels_b32 => (Some(m0), None),
            s_movreld_b32 | s_movreld_b64 | v_movreld_b32 => (None, Some(m0)),
            v_movrelsd_b32 => (Some(m0), Some(m0)),
            _ => (Some(self.field(m0, 0, 10, false)), Some(self.field(m0, 16, 10, false))),
        }
    }

    /// The register that DPP permutes, in all lanes.
    pub fn dpp_source(&mut self, inst: &Instruction) -> Lifted<Value> {
        let mut value = self.read_whole(&inst.src[0], 0);
        if matches!(inst.op, v_movrels_b32 | v_movrelsd_b32 | v_movrelsd_2_b32) {
            let index = self.indices(inst).0.ok_or(UNSUPPORTED)?;
            for (candidate, chosen) in self.candidates(&inst.src[0], 0, index)? {
                value = nest!(self, select(chosen, whole(candidate), value));
            }
        }
        Ok(value)
    }

    fn swap(&mut self, a: &Operand, b: &Operand) {
        let [first, second] = [a, b].map(|operand| nest!(self, modified(read(operand), operand)));
        for (operand, value) in [(a, second), (b, first)] {
            let low_half = operand.ty.is_16_bit() && operand.select == Select::Dword;
            self.write_part(operand, if low_half { Select::Word0 } else { operand.select }, Unused::Preserve, value);
        }
    }

    /// Each register that `index` may lead to from a word of `operand`, with the test that it does.
    fn candidates(&mut self, operand: &Operand, word: usize, index: Value) -> Lifted<Vec<(Register, Value)>> {
        let base = register(operand.location).ok_or(NOT_A_REGISTER)? + word;
        let file = match base >= FIRST_VGPR {
            true => FIRST_VGPR..REGISTERS.min(FIRST_VGPR + self.kernel.vgpr_count as usize),
            false => 0..VCC.min(self.kernel.sgpr_count as usize),
        };
        let near = file.filter(|candidate| candidate.abs_diff(base) <= REACH);
        Ok(near.map(|candidate| (candidate, self.eq(index, (candidate as u64).wrapping_sub(base as u64)))).collect())
    }

    fn read_indexed(&mut self, operand: &Operand, index: Option<Value>) -> Lifted<Vec<Value>> {
        let mut words = self.read_words(operand).to_vec();
        let Some(index) = index else { return Ok(words) };
        for (word, value) in words.iter_mut().enumerate() {
            for (candidate, chosen) in self.candidates(operand, word, index)? {
                *value = nest!(self, select(chosen, active(candidate), *value));
            }
        }
        Ok(words)
    }

    fn write_indexed(&mut self, operand: &Operand, index: Option<Value>, words: &[Value]) -> Lifted {
        let Some(index) = index else {
            self.write_words(operand, words);
            return Ok(());
        };
        for (word, &value) in words.iter().enumerate() {
            for (candidate, chosen) in self.candidates(operand, word, index)? {
                nest!(self, set_active(candidate, select(chosen, value, active(candidate))));
            }
        }
        Ok(())
    }
}
