//! Checks a launch and turns it into dispatches.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use smallvec::SmallVec;

use super::arguments::{self, set_address};
use super::loaded::LoadedKernel;
use super::{Arguments, Configuration, Function, cooperative};
use crate::abi::{hipErrorInvalidConfiguration, hipErrorInvalidHandle};
use crate::code_object::{Kernel, ValueKind};
use crate::runtime::event::Event;
use crate::runtime::graph::{self, Operation, capture};
use crate::runtime::memory::{Span, peer};
use crate::runtime::schedule::{Command, Dispatch, Input};
use crate::runtime::stream::Stream;
use crate::runtime::{Context, Error, Result};
use crate::translate::argument_word;
use crate::translate::launch::{
    ARGUMENTS, FAULT_ADDRESS, GRID_SYNC_ADDRESS, GROUP_BASE, GROUP_COUNT, IMAGE_BASE, LOCKS_ADDRESS,
};
use crate::vulkan::Ability;

pub type Commands = SmallVec<[Command; 1]>;

/// Each takes host memory, and a grid with a wild size would take all of it.
const MOST_DISPATCHES: u64 = 1 << 24;

/// Enqueues a kernel. Its first launch with each variant translates it.
///
/// # Safety
/// The arguments are the kernel's, and it touches only memory that it may.
pub unsafe fn launch(
    stream: &Stream,
    function: &Arc<Function>,
    launch: &Configuration,
    arguments: &Arguments,
) -> Result<()> {
    // SAFETY: as this function requires.
    unsafe {
        if capture::is_capturing(stream) {
            let node = graph::Kernel::new(stream.context.clone(), function, launch, arguments)?;
            return capture::add(stream, Operation::Kernel(node));
        }
        stream.enqueue(commands(&stream.context, function, launch, arguments)?);
    }
    Ok(())
}

/// The same, between the records of two events, each of which is optional and comes with its handle.
///
/// # Safety
/// As for [`launch`].
pub unsafe fn launch_between(
    stream: &Stream,
    function: &Arc<Function>,
    launch: &Configuration,
    arguments: &Arguments,
    [start, stop]: [Option<(Arc<Event>, u64)>; 2],
) -> Result<()> {
    if start.iter().chain(&stop).any(|(event, _)| !Arc::ptr_eq(event.context(), &stream.context)) {
        return Err(hipErrorInvalidHandle.into());
    }
    if capture::is_capturing(stream) {
        // SAFETY: as this function requires.
        let kernel = unsafe { graph::Kernel::new(stream.context.clone(), function, launch, arguments) }?;
        let [start, stop] = [start, stop].map(|event| event.map(|(event, handle)| Operation::Record(event, handle)));
        let mut nodes = [start, Some(Operation::Kernel(kernel)), stop].into_iter().flatten();
        return nodes.try_for_each(|node| capture::add(stream, node));
    }
    // This comes first, so that a launch that fails records nothing, and translating is no part of the time.
    // SAFETY: as this function requires.
    let commands = unsafe { commands(&stream.context, function, launch, arguments) }?;
    start.map_or(Ok(()), |(event, _)| capture::record_event(&event, stream))?;
    stream.enqueue(commands);
    stop.map_or(Ok(()), |(event, _)| capture::record_event(&event, stream))
}

/// The commands of a launch, which can run more than once.
///
/// # Safety
/// As for [`launch`], whenever they run.
pub unsafe fn commands(
    context: &Arc<Context>,
    function: &Function,
    launch: &Configuration,
    arguments: &Arguments,
) -> Result<Commands> {
    let kernel = function.kernel()?;
    launch.check(kernel)?;
    let loaded = LoadedKernel::get(context, function)?;
    let grid = launch.cooperative.then(|| cooperative::grid(context, kernel, &loaded, launch)).transpose()?;
    // SAFETY: as this function requires.
    unsafe { dispatches(context, kernel, &loaded, launch, arguments, grid) }
}

/// A cooperative launch comes with the state of its `grid`.
///
/// # Safety
/// As for [`launch`], and the configuration is valid.
pub(super) unsafe fn dispatches(
    context: &Arc<Context>,
    kernel: &Kernel,
    loaded: &LoadedKernel,
    launch: &Configuration,
    arguments: &Arguments,
    grid: Option<Arc<Span>>,
) -> Result<Commands> {
    let stack_bytes = context.engine.settings.stack_bytes.load(Ordering::Relaxed);
    // SAFETY: as this function requires.
    let mut block = unsafe { arguments::block(kernel, launch, stack_bytes, arguments) }?;
    peer::check_arguments(context, kernel, &block[ARGUMENTS..])?;
    set_address(&mut block, IMAGE_BASE, loaded.image.address());
    if !context.adapter().has(Ability::BufferInt64Atomics) {
        set_address(&mut block, LOCKS_ADDRESS, context.locks()?.address());
    }
    if let Some(state) = &grid {
        let hidden = argument_word(kernel, ValueKind::HiddenMultigridSyncArg).map(|word| word as usize);
        hidden.into_iter().chain([GRID_SYNC_ADDRESS]).for_each(|word| set_address(&mut block, word, state.address()));
    }

    let mut commands = Commands::new();
    for region in launch.regions() {
        let program = loaded.program(context, &block, region.partial)?;
        let parts = &program.kernel;
        set_address(&mut block, FAULT_ADDRESS, parts.fault.as_ref().map_or(0, |word| word.address()));
        let most = if launch.cooperative { u64::MAX } else { parts.needs.most_groups() };
        let limits = narrow(context.adapter().limits.workgroup_count, region.blocks, most);
        if count_pieces(region.blocks, limits) > MOST_DISPATCHES {
            let cause =
                format!("a grid of {:?} blocks needs over {MOST_DISPATCHES} dispatches; split it", region.blocks);
            return Err(Error::with_cause(hipErrorInvalidConfiguration, cause));
        }
        for (base, groups) in split(region.blocks, limits) {
            (0..3).for_each(|axis| block[GROUP_BASE + axis] = region.first[axis] + base[axis]);
            block[GROUP_COUNT..][..2].copy_from_slice(&groups[..2]);
            let input = match parts.reads_block || parts.needs.any() || launch.cooperative {
                true => Input::Block(block[..].into()),
                false => Input::Push(parts.push_words.iter().map(|&at| block[at as usize]).collect()),
            };
            let uses = [Some(loaded.image.start.span.clone()), grid.clone()];
            commands.push(Command::Dispatch(Dispatch { program: program.clone(), groups, input, uses }));
        }
    }
    Ok(commands)
}

/// Lowers the limits of a dispatch until a piece of this grid has at most `most` blocks.
fn narrow(limits: [u32; 3], blocks: [u32; 3], mut most: u64) -> [u32; 3] {
    std::array::from_fn(|axis| {
        let limit = most.min(limits[axis].min(blocks[axis]).into());
        most /= limit;
        limit as u32
    })
}

/// A piece is one block thick along the axes after the first that is cut.
fn piece_size(blocks: [u32; 3], mut limits: [u32; 3]) -> [u32; 3] {
    if let Some(cut) = (0..3).find(|&axis| blocks[axis] > limits[axis]) {
        limits[cut + 1..].fill(1);
    }
    limits
}

fn count_pieces(blocks: [u32; 3], limits: [u32; 3]) -> u64 {
    let size = piece_size(blocks, limits);
    (0..3).map(|axis| u64::from(blocks[axis].div_ceil(size[axis]))).fold(1, u64::saturating_mul)
}

/// Cuts a grid into pieces within the driver's limits, each as its first block and its size. Blocks keep their order
/// as far as the cuts allow, because kernels that look back wait for blocks with lower numbers.
fn split(blocks: [u32; 3], limits: [u32; 3]) -> impl Iterator<Item = ([u32; 3], [u32; 3])> {
    let limits = piece_size(blocks, limits);
    let starts = move |axis: usize| (0..blocks[axis]).step_by(limits[axis] as usize);
    let bases = starts(2).flat_map(move |z| starts(1).flat_map(move |y| starts(0).map(move |x| [x, y, z])));
    bases.map(move |base| (base, std::array::from_fn(|axis| limits[axis].min(blocks[axis] - base[axis]))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn limits_are_narrowed_from_x_to_z() {
        assert_eq!(narrow([9; 3], [20, 3, 2], u64::MAX), [9, 3, 2]);
        assert_eq!(narrow([9; 3], [4, 3, 2], 10), [4, 2, 1]);
        assert_eq!(narrow([9; 3], [4, 3, 2], 3), [3, 1, 1]);
    }

    #[test]
    fn a_grid_is_split_in_block_order() {
        let pieces = |blocks| split(blocks, [4; 3]).collect::<Vec<_>>();
        assert_eq!(pieces([4, 3, 2]), [([0; 3], [4, 3, 2])]);
        assert_eq!(pieces([2, 1, 5]), [([0; 3], [2, 1, 4]), ([0, 0, 4], [2, 1, 1])]);
        let rows = [([0; 3], [4, 1, 1]), ([4, 0, 0], [1; 3]), ([0, 1, 0], [4, 1, 1]), ([4, 1, 0], [1; 3])];
        assert_eq!(pieces([5, 2, 1]), rows);
    }
}
