//! Builds the launch block: the dispatch packet, the program's arguments and the hidden ones.

use std::ffi::c_void;

use smallvec::SmallVec;

use super::Configuration;
use crate::abi::{hipErrorInvalidValue, hipErrorNotSupported};
use crate::code_object::{Kernel, ValueKind};
use crate::runtime::device::MOST_STACK_BYTES;
use crate::runtime::{Error, Result};
use crate::translate::launch::*;

/// A kernel dispatch, behind a barrier, with system-scope acquire and release.
const PACKET_HEADER: u32 = 2 | 1 << 8 | 2 << 9 | 2 << 11;
const DIMENSIONS: u32 = 3;
const PACKET_KERNEL_OBJECT: usize = PACKET + 8;

pub type Block = SmallVec<[u32; 256]>;

/// A kernel's explicit arguments, as the program passes them.
pub enum Arguments<'a> {
    /// A pointer to each one's value. It may be null if there are none.
    Pointers(*const *const c_void),
    /// All of them, at the offsets that the kernel expects.
    Packed(&'a [u8]),
    /// The start of the segment that an AQL packet points to, and that packet.
    #[cfg_attr(windows, allow(dead_code))]
    Segment(&'a [u8], &'a [u32; 16]),
}

impl Arguments<'_> {
    /// The explicit arguments of a valid launch, at the offsets that the kernel expects.
    ///
    /// # Safety
    /// As for [`block`].
    pub(in crate::runtime) unsafe fn pack(&self, kernel: &Kernel, launch: &Configuration) -> Result<Vec<u8>> {
        let explicit = kernel.arguments.iter().filter(|argument| !argument.kind.is_hidden());
        let size = explicit.map(|argument| argument.offset + argument.size).max().unwrap_or(0);
        // SAFETY: as this function requires.
        let block = unsafe { block(kernel, launch, 0, self) }?;
        Ok(block[ARGUMENTS..].iter().flat_map(|word| word.to_le_bytes()).take(size as usize).collect())
    }
}

pub fn set_address(block: &mut [u32], at: usize, address: u64) {
    block[at..at + 2].copy_from_slice(&[address as u32, (address >> 32) as u32]);
}

/// The block of a valid launch, with no address in it yet.
///
/// # Safety
/// Pointers that are not null lead to as many values as the kernel has explicit arguments.
pub unsafe fn block(kernel: &Kernel, launch: &Configuration, stack_bytes: u32, arguments: &Arguments) -> Result<Block> {
    let mut block = Block::from_elem(0, ARGUMENTS + kernel.kernarg_size.div_ceil(4) as usize + PADDING);
    let [x, y, z] = launch.block;
    block[APERTURES..][..2].copy_from_slice(&[SHARED_APERTURE, PRIVATE_APERTURE]);
    block[PACKET] = PACKET_HEADER | DIMENSIONS << 16;
    block[PACKET_BLOCK..][..2].copy_from_slice(&[x | y << 16, z]);
    (0..3).for_each(|axis| block[PACKET_GRID + axis] = launch.items(axis) as u32);
    block[PACKET_SCRATCH_BYTES] =
        kernel.scratch_size.saturating_add(if kernel.uses_dynamic_stack { stack_bytes } else { 0 });
    block[PACKET_LDS_BYTES] = kernel.lds_size + launch.dynamic_lds;
    if let Arguments::Segment(_, packet) = arguments {
        block[PACKET] = packet[0];
        block[PACKET_KERNEL_OBJECT..][..2].copy_from_slice(&packet[PACKET_KERNEL_OBJECT - PACKET..][..2]);
        if kernel.uses_dynamic_stack {
            let asked = packet[PACKET_SCRATCH_BYTES - PACKET].min(MOST_STACK_BYTES);
            block[PACKET_SCRATCH_BYTES] = block[PACKET_SCRATCH_BYTES].max(asked);
        }
    }

    let dimensions = block[PACKET] >> 16 & 3;
    let words = &mut block[ARGUMENTS..];
    // SAFETY: any words can be written as bytes, and `words` is not used again.
    let segment = unsafe { std::slice::from_raw_parts_mut(words.as_mut_ptr().cast::<u8>(), size_of_val(words)) };
    if let Arguments::Segment(bytes, _) = arguments {
        segment[..bytes.len()].copy_from_slice(bytes);
    }
    let mut explicit = 0;
    for argument in &kernel.arguments {
        let range = argument.offset as usize..(argument.offset + argument.size) as usize;
        let slot = &mut segment[range.clone()];
        match (argument.kind, arguments) {
            (kind, Arguments::Segment(..)) if is_programs(kind) => {}
            (kind, _) if kind.is_hidden() => {
                let value = if kind == ValueKind::HiddenGridDims { dimensions.into() } else { hidden(kind, launch) };
                slot.iter_mut().zip(value.to_le_bytes()).for_each(|(byte, value)| *byte = value);
                continue;
            }
            (ValueKind::ByValue | ValueKind::GlobalBuffer, Arguments::Pointers(pointers)) => {
                // SAFETY: the caller gives one pointer for each explicit argument.
                let value = (!pointers.is_null()).then(|| unsafe { pointers.add(explicit).read() });
                let value = value.filter(|value| !value.is_null()).ok_or(hipErrorInvalidValue)?;
                // SAFETY: it points to a value of the argument's size.
                unsafe { value.cast::<u8>().copy_to_nonoverlapping(slot.as_mut_ptr(), slot.len()) };
            }
            (ValueKind::ByValue | ValueKind::GlobalBuffer, Arguments::Packed(bytes)) => {
                slot.copy_from_slice(bytes.get(range).ok_or(hipErrorInvalidValue)?);
            }
            (kind, _) => {
                let cause = format!("the kernel {} has an OpenCL argument of kind {kind:?}", kernel.name);
                return Err(Error::with_cause(hipErrorNotSupported, cause));
            }
        }
        explicit += 1;
    }
    Ok(block)
}

/// Whether an argument in an AQL packet's segment is left as the program wrote it.
pub(super) fn is_programs(kind: ValueKind) -> bool {
    use ValueKind::*;
    !kind.is_hidden() || matches!(kind, HiddenGlobalOffsetX | HiddenGlobalOffsetY | HiddenGlobalOffsetZ)
}

/// Offsets are zero, and the addresses of services are filled in later.
fn hidden(kind: ValueKind, launch: &Configuration) -> u64 {
    u64::from(match kind {
        ValueKind::HiddenBlockCountX => launch.whole_blocks(0),
        ValueKind::HiddenBlockCountY => launch.whole_blocks(1),
        ValueKind::HiddenBlockCountZ => launch.whole_blocks(2),
        ValueKind::HiddenGroupSizeX => launch.block[0],
        ValueKind::HiddenGroupSizeY => launch.block[1],
        ValueKind::HiddenGroupSizeZ => launch.block[2],
        ValueKind::HiddenRemainderX => launch.remainder[0],
        ValueKind::HiddenRemainderY => launch.remainder[1],
        ValueKind::HiddenRemainderZ => launch.remainder[2],
        ValueKind::HiddenDynamicLdsSize => launch.dynamic_lds,
        ValueKind::HiddenPrivateBase => PRIVATE_APERTURE,
        ValueKind::HiddenSharedBase => SHARED_APERTURE,
        _ => 0,
    })
}
