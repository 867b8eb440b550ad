//! Allocates and frees the memory that the runtime provides.

use std::sync::{Arc, LazyLock};

use super::{Allocation, Kind, adopt, find, forget, pool};
use crate::abi::{hipError_t, hipErrorInvalidValue};
use crate::runtime::properties::PITCH_ALIGNMENT;
use crate::runtime::{Context, Result, process};
use crate::util::log;
use crate::vulkan::Placement;

/// Managed memory cannot move, so the user says which side gets it at full speed.
fn managed_on_device() -> bool {
    static CHOICE: LazyLock<bool> = LazyLock::new(|| {
        let choice = std::env::var("HIPVK_MANAGED").unwrap_or_default();
        if !matches!(choice.as_str(), "" | "host" | "device") {
            log::notice(&format!("HIPVK_MANAGED={choice} is ignored; it takes host or device"));
        }
        choice == "device"
    });
    *CHOICE
}

/// Allocates `size` bytes, which is not zero, of any kind but registered memory and images.
pub fn allocate(context: &Arc<Context>, kind: Kind, flags: u32, size: u64) -> Result<Arc<Allocation>> {
    allocate_aligned(context, kind, flags, size, PITCH_ALIGNMENT as u64)
}

/// The same at a multiple of a power of two, which is at most a page.
pub fn allocate_aligned(
    context: &Arc<Context>,
    kind: Kind,
    flags: u32,
    size: u64,
    alignment: u64,
) -> Result<Arc<Allocation>> {
    let placement = match kind {
        Kind::Device => Placement::Device,
        Kind::FineGrained | Kind::Coherent => Placement::Coherent,
        Kind::Managed if managed_on_device() => Placement::Coherent,
        _ => Placement::Pinned,
    };
    let slack = if kind == Kind::Device { alignment - PITCH_ALIGNMENT as u64 } else { 0 };
    let allocate = || context.engine.heaps.allocate(placement, size.saturating_add(slack));
    let span = Arc::new(allocate().or_else(|_| {
        pool::release_idle();
        allocate()
    })?);
    Ok(adopt(context, kind, flags, span.start().offset(span.address().wrapping_neg() % alignment), size))
}

/// Frees the allocation that starts at `address` if it is of an accepted kind, once no kernel can be using it.
pub(super) fn release(address: u64, accepted: impl Fn(Kind) -> bool, otherwise: hipError_t) -> Result<()> {
    process::check()?;
    let found = find(address).filter(|(allocation, offset)| *offset == 0 && accepted(allocation.kind));
    let (allocation, _) = found.ok_or(otherwise)?;
    let status = allocation.wait_for_users();
    if !forget(&allocation) {
        return Err(otherwise.into());
    }
    if pool::give_back(&allocation, || allocation.context.internal.end()) {
        pool::release_excess();
    }
    status
}

/// Frees what [`allocate`] gave.
pub fn free(address: u64) -> Result<()> {
    release(address, Kind::can_be_freed, hipErrorInvalidValue)
}

/// The free and the total bytes of device memory.
pub fn usage(context: &Context) -> (u64, u64) {
    let total = context.adapter().limits.memory_bytes;
    let (used, held_free) = context.engine.heaps.get(Placement::Device).usage();
    let spare = context.adapter().spare_memory().map_or(u64::MAX, |spare| spare + held_free);
    (spare.min(total.saturating_sub(used)), total)
}
