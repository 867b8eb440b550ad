//! What a launch fixes in the code.

use std::sync::atomic::{AtomicU8, Ordering};

use smallvec::SmallVec;

use crate::code_object::{self, ValueKind};
use crate::ir::{Features, Function, launch};
use crate::passes::address_words;

/// No access is wider than 16 bytes.
const MAX_LOW_ZEROS: u8 = 4;
/// AMD's hardware hands out LDS in pieces of this size. Rounding to it also makes for fewer variants.
const LDS_GRANULE: u32 = 512;

/// A launch's block, its LDS and stack sizes, and the alignment of its pointers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    fixed: SmallVec<[u32; 6]>,
    /// The size of the blocks that run, if it is less than what the launch block tells them.
    partial: Option<[u16; 3]>,
    shared_bytes: u32,
    scratch_bytes: u32,
    low_zeros: SmallVec<[u8; 16]>,
}

impl Variant {
    /// The same for the partial blocks at the far edges of a grid, if those have a size.
    pub fn for_partial(self, size: Option<[u32; 3]>) -> Self {
        Self { partial: size.map(|size| size.map(|extent| extent as u16)), ..self }
    }
}

/// A variant, as the passes want it.
pub struct Facts {
    pub block: [u32; 3],
    pub shared_bytes: u32,
    pub scratch_bytes: u32,
    pub fixed_words: Vec<(u32, u32)>,
    pub aligned_words: Vec<(u32, u8)>,
    pub hostcall_word: Option<u32>,
}

/// The words of the launch block that a kernel's variants depend on.
pub struct Variants {
    /// The words that hold the block size, the packet's two first.
    fixed: Vec<u32>,
    /// The words that addresses are made from, each with the fewest low zeros that it has had. As that only falls, a
    /// kernel has at most four more variants for each.
    addresses: Vec<(u32, AtomicU8)>,
    hostcall: Option<u32>,
}

/// The word of the launch block at which a kernel has a hidden address.
pub fn argument_word(kernel: &code_object::Kernel, kind: ValueKind) -> Option<u32> {
    let argument = kernel.arguments.iter().find(|arg| arg.kind == kind && arg.size == 8 && arg.offset % 4 == 0)?;
    Some(launch::ARGUMENTS as u32 + argument.offset / 4)
}

impl Variants {
    pub fn new(kernel: &code_object::Kernel, function: &Function) -> Self {
        use ValueKind::*;
        let mut fixed = vec![launch::PACKET_BLOCK as u32, launch::PACKET_BLOCK as u32 + 1];
        // Six 16-bit arguments, of which these are the first in each word.
        let sizes = kernel
            .arguments
            .iter()
            .filter(|arg| matches!(arg.kind, HiddenGroupSizeX | HiddenGroupSizeZ | HiddenRemainderY));
        fixed.extend(sizes.filter(|arg| arg.offset % 4 == 0).map(|arg| launch::ARGUMENTS as u32 + arg.offset / 4));
        let arguments = address_words(function).into_iter().filter(|&word| word as usize >= launch::ARGUMENTS);
        let addresses = arguments.map(|word| (word, AtomicU8::new(MAX_LOW_ZEROS))).collect();
        Self { fixed, addresses, hostcall: argument_word(kernel, HiddenHostcallBuffer) }
    }

    pub fn select(&self, block: &[u32], features: &Features) -> Variant {
        let word = |index: usize| block.get(index).copied().unwrap_or(0);
        let low_zeros = self.addresses.iter().map(|(index, fewest)| {
            let (now, before) = (word(*index as usize).trailing_zeros() as u8, fewest.load(Ordering::Relaxed));
            if now < before { fewest.fetch_min(now, Ordering::Relaxed).min(now) } else { before }
        });
        let wanted = word(launch::PACKET_LDS_BYTES);
        let rounded = wanted.checked_next_multiple_of(LDS_GRANULE).filter(|&bytes| bytes < features.max_shared_bytes);
        Variant {
            fixed: self.fixed.iter().map(|&index| word(index as usize)).collect(),
            partial: None,
            shared_bytes: rounded.unwrap_or(wanted),
            scratch_bytes: word(launch::PACKET_SCRATCH_BYTES),
            low_zeros: low_zeros.collect(),
        }
    }

    pub fn facts(&self, variant: &Variant) -> Facts {
        let (xy, z) = (variant.fixed[0], variant.fixed[1]);
        let whole = [xy & 0xffff, xy >> 16, z & 0xffff].map(|extent| extent.max(1));
        Facts {
            block: variant.partial.map_or(whole, |size| size.map(u32::from)),
            shared_bytes: variant.shared_bytes,
            scratch_bytes: variant.scratch_bytes,
            hostcall_word: self.hostcall,
            fixed_words: self.fixed.iter().copied().zip(variant.fixed.iter().copied()).collect(),
            aligned_words: self
                .addresses
                .iter()
                .map(|&(word, _)| word)
                .zip(variant.low_zeros.iter().copied())
                .collect(),
        }
    }
}
