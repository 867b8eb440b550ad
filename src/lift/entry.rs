//! The registers that a wave starts with.

use super::Error;
use super::buffer::PRIVATE_DESCRIPTOR;
use super::lifter::{EXEC, FIRST_VGPR, Lifter};
use crate::ir::{Emit, Input, launch};

/// Code object v4 reads the apertures at bytes 0x40 and 0x44 of the queue.
const QUEUE_OFFSET: i64 = 4 * launch::APERTURES as i64 - 0x40;

impl Lifter<'_> {
    pub fn set_up_wave(&mut self) -> Result<(), Error> {
        let descriptor = self.kernel.descriptor;
        if descriptor.enable_workgroup_info || descriptor.kernarg_preload_length != 0 {
            return Err(Error(
                "the kernel asks for workgroup info or arguments in SGPRs, which is not supported".into(),
            ));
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
        user.resize(descriptor.user_sgpr_count as usize, zero);

        let mut system = Vec::new();
        for (axis, group) in [Input::GroupX, Input::GroupY, Input::GroupZ].into_iter().enumerate() {
            if descriptor.enable_workgroup_id[axis] {
                system.push(nest!(self, add(input(group), word(launch::GROUP_BASE + axis))));
            }
        }
        if descriptor.enable_private_segment && !self.generation.is_gfx11_or_later() {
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

    fn set_up_local_ids(&mut self, count: usize) {
        for (axis, local) in [Input::LocalX, Input::LocalY, Input::LocalZ].into_iter().enumerate().take(count) {
            if axis > 0 && self.generation.is_gfx11_or_later() {
                nest!(self, set_whole(FIRST_VGPR, or(whole(FIRST_VGPR), shl(input(local), 10 * axis as u64))));
            } else {
                nest!(self, set_whole(FIRST_VGPR + axis, input(local)));
            }
        }
    }
}
