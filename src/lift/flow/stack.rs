//! Catches a call for which the stack has no room. Only recursion and calls through pointers can outgrow it.

use super::routine::Routine;
use crate::ir::{Cond, Emit, launch};
use crate::isa::{Instruction, Op::*, Space};
use crate::lift::lifter::{Lifter, Register, register};

/// Where the calling convention keeps the stack pointer.
const STACK_POINTER: Register = 32;

impl Lifter<'_> {
    /// Traps unless the frame of each of these functions fits on the stack.
    pub(super) fn check_stack<'r>(&mut self, callees: impl IntoIterator<Item = &'r Routine>) {
        if !self.kernel.uses_dynamic_stack {
            return;
        }
        // With a buffer for scratch, the pointer counts each byte once for every lane.
        let shift = if self.kernel.descriptor.enable_private_segment_buffer { self.wave_size().ilog2() } else { 0 };
        let insts = callees.into_iter().flat_map(|callee| callee.blocks.values()).flat_map(|block| &block.body);
        let frame = insts.filter_map(|inst| reach(inst, shift)).max().unwrap_or(0);
        let end = nest!(self, add(shr(whole(STACK_POINTER), u64::from(shift)), frame));
        let fits = nest!(self, compare(Cond::LeU, end, word(launch::PACKET_SCRATCH_BYTES)));
        self.trap_unless(fits, launch::TRAP_STACK_OVERFLOW);
    }
}

/// How far past the stack pointer an instruction shows its function's frame to go. A leaf does not move the pointer.
fn reach(inst: &Instruction, shift: u32) -> Option<u64> {
    let is_pointer = |location| register(location) == Some(STACK_POINTER);
    match inst.op {
        s_add_i32 | s_add_u32 if is_pointer(inst.dst.location) => {
            u64::try_from(inst.src[1].constant()? as i32 >> shift).ok()
        }
        store { bytes, .. } => {
            let memory = inst.memory().filter(|memory| matches!(memory.space, Space::Scratch | Space::Buffer))?;
            let in_frame = is_pointer(memory.sbase.location) || is_pointer(memory.soffset.location);
            u64::try_from(memory.offset + i32::from(bytes)).ok().filter(|_| in_frame)
        }
        _ => None,
    }
}
