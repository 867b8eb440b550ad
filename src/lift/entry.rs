//! The registers that a wave starts with.

use super::Error;
use super::buffer::PRIVATE_DESCRIPTOR;
use super::lifter::{EXEC, FIRST_TTMP, FIRST_VGPR, Lifter};
use crate::ir::{Emit, Input, Value, launch};
use crate::isa::Generation;

/// Code object v4 reads the apertures at bytes 0x40 and 0x44 of the queue.
const QUEUE_OFFSET: i64 = 4 * launch::APERTURES as i64 - 0x40;

impl Lifter<'_> {
    pub fn set_up_wave(&mut self) -> Result<(), Error> {
        let descriptor = self.kernel.descriptor;
        let cannot_preload = descriptor.kernarg_preload_length != 0 && !self.generation.is_gfx90a_or_gfx942();
        if descriptor.enable_workgroup_info || cannot_preload {
            return Err(Error(
                "the kernel asks for workgroup info or arguments in SGPRs, which is not supported".into(),
            ));
        }
        if self.generation.is_gfx9() {
            // Tells `infer_fences` that this is gfx9 code, even if it never waits.
            self.wait_for_memory();
        }
        let zero = self.b32(0);
        let mut user = Vec::new();
        if descriptor.enable_private_segment_buffer {
            user.extend(PRIVATE_DESCRIPTOR.map(|word| self.b32(word)));
        }
        for (enabled, offset) in [
            (descriptor.enable_dispatch_ptr, 4 * launch::PACKET as i64),
            (descriptor.enable_queue_ptr, QUEUE_OFFSET),
            (descriptor.enable_kernarg_segment_ptr, 4 * launch::ARGUMENTS as i64),
        ] {
            if enabled {
                user.extend(nest!(self, split(offset(input(Input::LaunchBlock), offset))));
            }
        }
        for enabled in [descriptor.enable_dispatch_id, descriptor.enable_flat_scratch_init] {
            if enabled {
                user.extend([zero; 2]);
            }
        }
        if descriptor.enable_private_segment_size {
            user.push(self.word(launch::PACKET_SCRATCH_BYTES));
        }
        let preloaded = launch::ARGUMENTS + descriptor.kernarg_preload_offset as usize;
        user.extend((0..descriptor.kernarg_preload_length as usize).map(|index| self.word(preloaded + index)));
        user.resize(descriptor.user_sgpr_count as usize, zero);

        let groups = [0, 1, 2].map(|axis| {
            let group = [Input::GroupX, Input::GroupY, Input::GroupZ][axis];
            descriptor.enable_workgroup_id[axis]
                .then(|| nest!(self, add(input(group), word(launch::GROUP_BASE + axis))))
        });
        let mut system = Vec::new();
        match self.generation.is_gfx12() {
            true => self.set_up_trap_registers(groups.map(|group| group.unwrap_or(zero))),
            false => system.extend(groups.into_iter().flatten()),
        }
        let hardware_finds_scratch = self.generation.is_gfx11_or_later() || self.generation == Generation::Gfx942;
        if descriptor.enable_private_segment && !hardware_finds_scratch {
            system.push(zero);
        }
        user.into_iter().chain(system).enumerate().for_each(|(register, value)| self.set_whole(register, value));

        self.set_up_local_ids(descriptor.workitem_id_count as usize);
        self.set_whole(EXEC + 1, zero);
        for word in 0..self.mask_words() {
            nest!(self, set_whole(EXEC + word, ballot(input(Input::Launched), word)));
        }
        Ok(())
    }

    /// Where the wave starts. With preloaded arguments it skips the code that is there for firmware without them.
    pub fn first_address(&self) -> u64 {
        self.kernel.entry + if self.kernel.descriptor.kernarg_preload_length == 0 { 0 } else { 256 }
    }

    /// gfx12 has the workgroup's and the wave's numbers here, where called functions find them too.
    fn set_up_trap_registers(&mut self, [x, y, z]: [Value; 3]) {
        nest!(self, set_whole(FIRST_TTMP + 7, or(y, shl(z, 16))));
        nest!(self, set_whole(FIRST_TTMP + 8, shl(input(Input::WaveId), 25)));
        self.set_whole(FIRST_TTMP + 9, x);
    }

    fn set_up_local_ids(&mut self, count: usize) {
        for (axis, local) in [Input::LocalX, Input::LocalY, Input::LocalZ].into_iter().enumerate().take(count) {
            if axis > 0 && (self.generation.is_gfx11_or_later() || self.generation.is_gfx90a_or_gfx942()) {
                nest!(self, set_whole(FIRST_VGPR, or(whole(FIRST_VGPR), shl(input(local), 10 * axis as u64))));
            } else {
                nest!(self, set_whole(FIRST_VGPR + axis, input(local)));
            }
        }
    }
}
