//! Turns an AQL kernel dispatch packet into dispatches.

use std::sync::Arc;

use super::launch::{self, Commands};
use super::loaded::LoadedKernel;
use super::{Arguments, Configuration, Function, arguments, cooperative};
use crate::abi::hipErrorInvalidValue;
use crate::code_object::Kernel;
use crate::runtime::{Context, Error, Result};

/// How much of a kernel's argument segment comes from the program.
pub fn bytes_to_read(kernel: &Kernel) -> usize {
    let own = kernel.arguments.iter().filter(|argument| arguments::is_programs(argument.kind));
    let end = own.map(|argument| argument.offset + argument.size).max().unwrap_or(0);
    // Assembly need not describe its arguments.
    (if kernel.arguments.iter().any(|argument| argument.kind.is_hidden()) { end } else { kernel.kernarg_size }) as usize
}

/// Whether memory that a kernel's arguments do not point into may change in step with it: by its own writes, or by those
/// of whoever it waits for.
pub fn reaches_beyond_arguments(context: &Arc<Context>, function: &Function) -> Result<bool> {
    LoadedKernel::get(context, function)
        .map(|loaded| loaded.translated.may_write_anywhere() || loaded.translated.may_wait())
}

/// The packet's grid. As on AMD's devices, any kernel can have partial blocks, and blocks do not shrink to fit.
fn configuration(kernel: &Kernel, packet: &[u32; 16]) -> Result<Configuration> {
    let invalid = |what| Error::with_cause(hipErrorInvalidValue, format!("a packet for {} has {what}", kernel.name));
    let dimensions = (packet[0] >> 16 & 3) as usize;
    let used =
        |sizes: [u32; 3]| std::array::from_fn(|axis| if axis < dimensions { sizes[axis] } else { sizes[axis].max(1) });
    let block: [u32; 3] = used([packet[1] & 0xffff, packet[1] >> 16, packet[2] & 0xffff]);
    let items: [u32; 3] = used([packet[3], packet[4], packet[5]]);
    if dimensions == 0 || block.contains(&0) {
        return Err(invalid("no dimensions, or an empty workgroup"));
    }
    let dynamic_lds = packet[7].checked_sub(kernel.lds_size).ok_or_else(|| invalid("too small a group segment"))?;
    let one = Configuration::new([1; 3], block, dynamic_lds as usize);
    one.check(kernel).map_err(|_| invalid("a workgroup size or a group segment that the kernel cannot run with"))?;
    let blocks = std::array::from_fn(|axis| items[axis].div_ceil(block[axis]));
    Ok(Configuration { blocks, remainder: std::array::from_fn(|axis| items[axis] % block[axis]), ..one })
}

/// `segment` holds [`bytes_to_read`] bytes. On a `cooperative` queue, the blocks of a kernel can wait for each other.
///
/// # Safety
/// As for [`launch::launch`].
pub unsafe fn commands(
    context: &Arc<Context>,
    function: &Function,
    packet: &[u32; 16],
    segment: &[u8],
    cooperative: bool,
) -> Result<Commands> {
    let kernel = function.kernel()?;
    let launch = configuration(kernel, packet)?;
    if launch.blocks.contains(&0) {
        return Ok(Commands::new());
    }
    let loaded = LoadedKernel::get(context, function)?;
    let launch = launch.cooperative(cooperative && loaded.translated.may_wait());
    let grid = launch.cooperative.then(|| cooperative::grid(context, kernel, &loaded, &launch)).transpose()?;
    // SAFETY: as this function requires.
    unsafe { launch::dispatches(context, kernel, &loaded, &launch, &Arguments::Segment(segment, packet), grid) }
}
