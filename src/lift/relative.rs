//! Moves whose registers M0 chooses, and swaps.

use super::lifter::{FIRST_AGPR, FIRST_VGPR, Lifter, M0, Register, VCC, register};
use super::{Lifted, Refusal, UNSUPPORTED};
use crate::ir::{Emit, Value};
use crate::isa::{Instruction, Location, Op::*, Operand, Select, Unused};

/// Compilers index tuples of at most 32 registers, from any register of the tuple.
const REACH: usize = 31;

pub const NOT_A_REGISTER: Refusal = "only a register can be indexed";

/// Whether gfx9's indexing mode could change what the instruction does.
pub fn indexing_applies(inst: &Instruction) -> bool {
    let is_vector = |operand: &Operand| register(operand.location).is_some_and(|first| first >= FIRST_VGPR);
    inst.memory().is_none() && inst.src.iter().chain([&inst.dst]).any(is_vector)
}

impl Lifter<'_> {
    /// M0 holds the index in its low byte, and from bit 12 the operands that it applies to.
    pub fn set_indexing(&mut self, inst: &Instruction) -> Lifted {
        let (index, operands) = match inst.op {
            s_set_gpr_idx_on => (Some(&inst.src[0]), inst.src[1].constant()),
            s_set_gpr_idx_idx => (Some(&inst.src[0]), None),
            s_set_gpr_idx_mode => (None, inst.src[0].constant()),
            _ => (None, None),
        };
        if let Some(index) = index {
            nest!(self, set_whole(M0, insert(whole(M0), read(index), 0, 8)));
        }
        if let Some(operands) = operands {
            nest!(self, set_whole(M0, insert(whole(M0), b32(operands as u32), 12, 4)));
        }
        self.indexed_operands = match inst.op {
            s_set_gpr_idx_on => operands,
            s_set_gpr_idx_off => None,
            _ => self.indexed_operands.map(|old| operands.unwrap_or(old)),
        };
        Ok(())
    }

    /// Compilers index nothing but plain moves.
    pub fn indexed_move(&mut self, inst: &Instruction, operands: u64) -> Lifted {
        let (source, destination) = (&inst.src[0], &inst.dst);
        let is_plain = |operand: &Operand| {
            operand.select == Select::Dword
                && operand.ty.dwords() == 1
                && !matches!(operand.location, Location::Agpr(_))
        };
        if inst.op != v_mov_b32 || self.permuted.is_some() || !is_plain(source) || !is_plain(destination) {
            return Err("only v_mov_b32 can have its registers indexed");
        }
        // Register numbers wrap at 256.
        let index = nest!(self, field(whole(M0), 0, 8, true));
        let from = (operands & 1 != 0 && matches!(source.location, Location::Vgpr(_))).then_some(index);
        let words = self.read_indexed(source, from)?;
        self.write_indexed(destination, (operands & 8 != 0).then_some(index), &words)
    }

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
            true => FIRST_VGPR..FIRST_AGPR.min(FIRST_VGPR + self.kernel.vgpr_count as usize),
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
