//! How many blocks of a kernel a multiprocessor holds at once.

use crate::code_object::Kernel;
use crate::runtime::properties::{MOST_THREADS, Processors, REGISTERS};

/// The driver allocates registers itself, so the AMD compiler's count is only an estimate of its need.
pub fn resident_blocks(processors: &Processors, kernel: &Kernel, threads: u32, dynamic_lds: u64) -> u32 {
    let lds = dynamic_lds.saturating_add(kernel.lds_size.into());
    if threads == 0 || threads > MOST_THREADS.min(kernel.max_flat_workgroup_size) || lds > processors.lds_bytes.into() {
        return 0;
    }
    let threads = threads.next_multiple_of(kernel.wave_size);
    let by_lds = processors.lds_bytes.checked_div(lds as u32).unwrap_or(u32::MAX);
    let by_registers = REGISTERS / threads / kernel.vgpr_count.max(1);
    processors.blocks.min(processors.threads / threads).min(by_lds).min(by_registers).max(1)
}

/// The largest block size up to `limit` that keeps the most threads resident, and the blocks that then fill the device.
pub fn best_block_size(processors: &Processors, kernel: &Kernel, dynamic_lds: u64, limit: u32) -> (u32, u32) {
    let most = MOST_THREADS.min(kernel.max_flat_workgroup_size).min(limit);
    let sizes = (kernel.wave_size..most).step_by(kernel.wave_size as usize).chain([most]);
    let choices = sizes.map(|size| (size, resident_blocks(processors, kernel, size, dynamic_lds)));
    let best = choices.filter(|(_, blocks)| *blocks > 0).max_by_key(|(size, blocks)| size * blocks);
    best.map_or((0, 0), |(size, blocks)| (size, blocks * processors.count))
}
