//! Memory: the heaps, the program's allocations, and copies and fills.

pub mod advice;
mod allocation;
mod copy;
pub(super) mod deferred;
mod free_list;
mod heap;
pub mod pool;
mod span;
mod transfer;

pub use allocation::{Allocation, Kind, allocate, find, free, register, unregister, usage};
pub(super) use allocation::{adopt, forget, free_all};
pub(super) use copy::is_captured;
pub use copy::{Completion, Rows, Shape, copy, fill};
pub(super) use free_list::FreeList;
pub(super) use heap::Heaps;
pub(super) use span::{Place, Span};
pub(super) use transfer::TransferPrograms;
