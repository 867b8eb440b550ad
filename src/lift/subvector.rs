//! `s_subvector_loop_*`: running code for the low half of a wave64, and then again for the high half.

use super::lifter::{EXEC, Lifter};
use crate::ir::{Emit, Value};
use crate::isa::{Instruction, Op::s_subvector_loop_begin};

impl Lifter<'_> {
    /// Moves the waiting half of EXEC to or from the instruction's register. Says whether the branch is taken.
    pub fn subvector_step(&mut self, inst: &Instruction) -> Value {
        let (low, high, saved) = (self.whole(EXEC), self.whole(EXEC + 1), self.read(&inst.dst));
        let (taken, low, high, saved) = if inst.op == s_subvector_loop_begin {
            let (empty, has_low) = (nest!(self, eq(or(low, high), 0)), self.ne(low, 0));
            let saved = nest!(self, select(empty, saved, select(has_low, high, 0)));
            (empty, low, nest!(self, select(has_low, b32(0), high)), saved)
        } else {
            let was_high = self.ne(high, 0);
            let again = nest!(self, and(not(was_high), ne(saved, 0)));
            let new_low = nest!(self, select(was_high, saved, select(again, b32(0), low)));
            (again, new_low, self.select(again, saved, high), self.select(again, low, saved))
        };
        self.set_whole(EXEC, low);
        self.set_whole(EXEC + 1, high);
        self.write(&inst.dst, saved);
        taken
    }
}
