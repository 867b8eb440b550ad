//! The runtime's side of `hipvk run --check-memory`: which memory is valid, and what kernels did outside it.
//!
//! With the checker off, nothing here keeps any state.

mod log;
mod ranges;
mod report;
mod table;

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Arc, Weak};

pub use log::{Checked, Log};
use ranges::Ranges;
pub use table::Table;

use super::Result;
use super::memory::Kind;
use crate::translate::check::PAGE_BYTES;
pub use crate::util::findings::is_on;
use crate::util::lock::{Mutex, rank};
use crate::vulkan::{Ability, Device};

/// How many freed allocations a report can name, and how many each heap keeps out of reuse.
pub const REMEMBERED: usize = 16384;
const WIDEST_RED_ZONE: u64 = 1 << 20;

static STATE: Mutex<State, rank::Checker> =
    Mutex::new(State { valid: Ranges::new(), freed: VecDeque::new(), tables: Vec::new() });

struct State {
    valid: Ranges,
    /// The program's, oldest first.
    freed: VecDeque<Region>,
    tables: Vec<Weak<Table>>,
}

/// Stands for the devices that share their addresses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct AddressSpace(usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Program(Kind),
    /// Memory behind `malloc` in kernels.
    DeviceHeap,
    /// Launch blocks, texture objects, and the buffers of the services.
    Runtime,
}

#[derive(Clone, Debug)]
struct Region {
    space: AddressSpace,
    range: Range<u64>,
    owner: Owner,
}

/// Kernels may touch a range for as long as this lives.
pub struct Permit(ranges::Key);

impl AddressSpace {
    fn of(device: &Arc<Device>) -> Self {
        Self(if device.adapter.has(Ability::HostAddresses) { 0 } else { Arc::as_ptr(device) as usize })
    }
}

/// The invalid bytes that follow an allocation. With a page or more of them, no two allocations share a page.
pub fn red_zone(size: u64) -> u64 {
    (size / 8).clamp(PAGE_BYTES, WIDEST_RED_ZONE).next_multiple_of(PAGE_BYTES)
}

/// Makes `size` bytes valid for a device's kernels, if the checker is on.
pub fn permit(device: &Arc<Device>, address: u64, size: u64, owner: Owner) -> Option<Permit> {
    (is_on() && size > 0).then(|| {
        let region = Region { space: AddressSpace::of(device), range: address..address + size, owner };
        let mut state = STATE.lock();
        let key = state.valid.insert(region.clone());
        state.publish(&region);
        Permit(key)
    })
}

impl Drop for Permit {
    fn drop(&mut self) {
        let mut state = STATE.lock();
        let Some(region) = state.valid.remove(&self.0) else { return };
        state.publish(&region);
        if region.owner != Owner::Runtime {
            if state.freed.len() == REMEMBERED {
                state.freed.pop_front();
            }
            state.freed.push_back(region);
        }
    }
}

/// A device's table, which is kept up to date for as long as it lives.
pub fn table(device: &Arc<Device>) -> Result<Arc<Table>> {
    let table = Arc::new(Table::new(device)?);
    let mut state = STATE.lock();
    state.valid.all(table.space).try_for_each(|region| table.update(&state.valid, &region.range))?;
    state.tables.retain(|other| other.strong_count() > 0);
    state.tables.push(Arc::downgrade(&table));
    Ok(table)
}

impl State {
    /// Brings the tables up to date with a region that has come or gone.
    fn publish(&self, region: &Region) {
        for table in self.tables.iter().filter_map(Weak::upgrade).filter(|table| table.space == region.space) {
            if table.update(&self.valid, &region.range).is_err() {
                crate::util::log::notice("the memory checker has no memory for its table, so its reports may be false");
            }
        }
    }
}
