//! One end of a copy or a fill: where it lives, and who can reach it.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::transfer::Area;
use super::{Allocation, Kind, Rows, Shape, find, mapping, peer};
use crate::abi::{hipErrorInvalidValue, hipMemAccessFlags};
use crate::runtime::{Context, Result, device};
use crate::vulkan::Placement;

pub struct End {
    pub rows: Rows,
    /// The allocation and the offset in it, unless this is pageable memory.
    owner: Option<(Arc<Allocation>, u64)>,
}

/// Freed device memory and vacant reservations are no host memory either.
fn is_vacant_device_memory(context: &Arc<Context>, address: u64) -> bool {
    let covers = |context: &Arc<Context>| context.engine.heaps.get(Placement::Device).covers(address);
    mapping::is_reserved(address)
        || if peer::any() { device::open_contexts().iter().any(covers) } else { covers(context) }
}

impl End {
    /// Fails unless the rows lie in device memory that has the access, or could be the program's own memory.
    pub fn new(context: &Arc<Context>, rows: Rows, shape: Shape, access: hipMemAccessFlags) -> Result<Self> {
        let (address, extent, owner) = (rows.address, shape.extent(rows.pitch), find(rows.address));
        let valid = match &owner {
            Some((allocation, _)) if allocation.kind == Kind::Mapped => mapping::allows(address, extent, access),
            Some((allocation, offset)) => allocation.holds(*offset, extent),
            None => {
                let fits = address.checked_add(extent).is_some_and(|end| end <= isize::MAX as u64);
                address != 0 && fits && !is_vacant_device_memory(context, address)
            }
        };
        Ok(valid.then_some(Self { rows, owner }).ok_or(hipErrorInvalidValue)?)
    }

    pub fn allocation(&self) -> Option<&Arc<Allocation>> {
        self.owner.as_ref().map(|(allocation, _)| allocation)
    }

    /// The rows as a device's commands name them, if they can.
    pub fn on_device(&self, context: &Arc<Context>) -> Option<Area> {
        let (allocation, offset) = self.owner.as_ref()?;
        let mut start = allocation.place_on(context)?;
        start.address += offset;
        Some(Area { start, pitch: self.rows.pitch })
    }

    /// The rows as the host reads and writes them at full speed, if it can.
    pub fn on_host(&self) -> Option<Rows> {
        let Some((allocation, offset)) = &self.owner else { return Some(self.rows) };
        let host = allocation.host.filter(|_| !allocation.start.span.is_on_device())?;
        Some(Rows { address: host + offset, ..self.rows })
    }

    /// The device that has to take part besides this one: the owner of device memory, or of what this one cannot reach.
    pub fn elsewhere(&self, context: &Arc<Context>) -> Option<&Arc<Context>> {
        let other = self.allocation().filter(|allocation| !Arc::ptr_eq(&allocation.context, context))?;
        (other.kind.is_device() || other.place_on(context).is_none()).then_some(&other.context)
    }

    /// Whether a blocking call may return before its work on these rows has ended.
    pub fn is_unobserved(&self) -> bool {
        self.allocation().is_some_and(|memory| memory.host.is_none() && !memory.synchronous.load(Ordering::Relaxed))
    }
}
