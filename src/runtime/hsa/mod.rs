//! What HSA has and HIP has not: signals, queues of AQL packets, executables, and its own forms of memory and images.
//!
//! All of it runs on the devices, streams and allocations that HIP uses. An error holds HIP's code or one of [`status`].

mod arguments;
pub mod executable;
pub mod image;
mod lane;
pub mod memory;
mod processor;
pub mod queue;
pub mod signal;
pub mod status;
pub mod transfer;
pub mod watcher;

use std::sync::Arc;

use super::checker::Owner;
use super::memory::Span;
use super::{Context, Result};
use crate::vulkan::Placement;

pub use crate::util::timeline::now;

/// Destroys all that the program has made through HSA.
pub fn destroy_all() {
    queue::destroy_all();
    transfer::time_copies(false);
    image::destroy_all();
    executable::destroy_all();
    signal::destroy_all();
    memory::free_all();
}

/// Zeroed memory of the runtime's own, which has one address for the host and for a device's kernels.
fn shared_span(context: &Arc<Context>, size: u64) -> Result<Span> {
    let span = context.engine.heaps.allocate(Placement::Pinned, size)?;
    span.write(0, &vec![0u8; size as usize]);
    span.permit(span.address(), size, Owner::Runtime);
    Ok(span)
}
