//! What a shader with memory checks shares with the runtime.
//!
//! The *table* says which bytes kernels may touch. Its root has the address of a leaf for each high half of an address.
//! A leaf has a word for each page: the first valid offset in the low half, and the end of the valid bytes in the high
//! half. That end can lie up to [`WIDEST_ACCESS`] past the page, so one look-up serves an access that straddles two.
//!
//! The *log* belongs to one dispatch. It starts with the root's address, and then has a record for each [`Site`].

use std::fmt;
use std::str::FromStr;

use super::op::named;

pub const PAGE_BYTES: u64 = 4096;
pub const WIDEST_ACCESS: u64 = 16;
pub const LEAF_BYTES: u64 = 4 * (1 << 32) / PAGE_BYTES;
/// Added to the high half of an address to index the root, because some drivers' addresses are sign-extended.
pub const ROOT_BIAS: u32 = 1 << 15;
/// The root's last index, which stands for all higher ones and leads to nothing valid.
pub const ROOT_LAST: u32 = ROOT_BIAS + (1 << 16);

/// Site 1 has the first record. The root's address is where that of a site 0 would be.
pub const RECORD_BYTES: u64 = 32;
/// In a record: the flat address of the first fault, the thread's index in its block, and the block's x, y and z.
pub const RECORD_FAULT: u64 = 0;
/// In a record: how many threads had their first fault here.
pub const RECORD_THREADS: u64 = 24;

named! {
    Touch { Load = "load", ScalarLoad = "scalar load", Store = "store", Atomic = "atomic", }
}

/// A checked access.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site {
    /// The address of its instruction in the code object.
    pub origin: u32,
    pub touch: Touch,
    /// Of a load, those that the kernel uses.
    pub bytes: u8,
}

/// What it takes to read a shader's log.
#[derive(Clone, Debug, Default)]
pub struct Checks {
    pub sites: Vec<Site>,
    pub block: [u32; 3],
}
