//! How many blocks of a kernel a multiprocessor holds at once.

use super::Function;
use super::loaded::LoadedKernel;
use crate::code_object::Kernel;
use crate::runtime::properties::{Processors, REGISTERS};
use crate::runtime::{Result, device};

/// The most registers that a driver gives to one invocation.
const MOST_THREAD_REGISTERS: u32 = 256;
/// Covers the LDS that the translator and the driver add to a block's.
const LDS_OVERHEAD: u32 = 2048;

/// The driver allocates registers itself, so the AMD compiler's count is only an estimate of its need. A kernel that
/// `may_wait` for other blocks would hang on a wrong estimate, so it gets the count that holds at worst.
pub(super) fn blocks_of(
    processors: &Processors,
    kernel: &Kernel,
    may_wait: bool,
    threads: u32,
    dynamic_lds: u64,
) -> u32 {
    let lds = dynamic_lds.saturating_add(kernel.lds_size.into());
    if threads == 0
        || threads > processors.block_threads(kernel.wave_size).min(kernel.max_flat_workgroup_size)
        || lds > processors.lds_bytes.into()
    {
        return 0;
    }
    let (registers, lds) = match may_wait {
        true => (MOST_THREAD_REGISTERS, lds as u32 + LDS_OVERHEAD),
        false => (kernel.vgpr_count.max(1), lds as u32),
    };
    let threads = threads.next_multiple_of(kernel.wave_size);
    let by_lds = processors.shared_bytes.checked_div(lds).unwrap_or(u32::MAX);
    processors.blocks.min(processors.threads / threads).min(by_lds).min(REGISTERS / threads / registers).max(1)
}

/// Translates the kernel, unless the answer cannot matter. One that cannot be translated fails at its launch.
fn may_wait(processors: &Processors, function: &Function) -> Result<bool> {
    Ok(processors.blocks > 1
        && LoadedKernel::get(&device::context()?, function).is_ok_and(|kernel| kernel.translated.may_wait()))
}

pub fn resident_blocks(processors: &Processors, function: &Function, threads: u32, dynamic_lds: u64) -> Result<u32> {
    Ok(blocks_of(processors, function.kernel()?, may_wait(processors, function)?, threads, dynamic_lds))
}

/// The largest block size up to `limit` that keeps the most threads resident, and the blocks that then fill the device.
pub fn best_block_size(
    processors: &Processors,
    function: &Function,
    dynamic_lds: u64,
    limit: u32,
) -> Result<(u32, u32)> {
    let (kernel, may_wait) = (function.kernel()?, may_wait(processors, function)?);
    let most = processors.block_threads(kernel.wave_size).min(kernel.max_flat_workgroup_size).min(limit);
    let sizes = (kernel.wave_size..most).step_by(kernel.wave_size as usize).chain([most]);
    let choices = sizes.map(|size| (size, blocks_of(processors, kernel, may_wait, size, dynamic_lds)));
    let best = choices.filter(|(_, blocks)| *blocks > 0).max_by_key(|(size, blocks)| size * blocks);
    Ok(best.map_or((0, 0), |(size, blocks)| (size, blocks * processors.count)))
}
