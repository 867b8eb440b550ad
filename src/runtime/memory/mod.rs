//! Memory: the heaps, the program's allocations, virtual memory, peers, and copies and fills.

mod across;
pub mod advice;
mod allocation;
mod copy;
pub(super) mod deferred;
mod end;
mod free_list;
mod heap;
pub(super) mod large;
pub mod mapping;
mod owned;
pub mod peer;
pub mod physical;
pub mod pool;
mod registered;
mod reservation;
mod span;
mod transfer;
mod unimported;
mod word;

pub(super) use across::on_owner;
pub use allocation::{Allocation, Kind, find};
pub(super) use allocation::{adopt, forget, free_all};
pub(super) use copy::is_captured;
pub use copy::{Completion, Rows, Shape, copy, fill};
pub(super) use free_list::FreeList;
pub(super) use heap::Heaps;
#[cfg(unix)]
pub(super) use owned::allocate_aligned;
pub use owned::{allocate, free, usage};
#[cfg(unix)]
pub(super) use registered::register;
pub use registered::unregister;
pub(super) use span::{Place, Span};
pub(super) use transfer::TransferPrograms;
pub use unimported::{not_allocated, register_for_copies, unimported_flags};
pub use word::{Comparison, WordOperation};
