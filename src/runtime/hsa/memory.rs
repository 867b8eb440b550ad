//! HSA's allocations and locks, which are HIP's allocations and registrations with HSA's alignment and counting.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use super::status::*;
use crate::abi::hipErrorHostMemoryAlreadyRegistered;
use crate::runtime::memory::{self, Allocation, Kind, physical};
use crate::runtime::{Context, Error, Result};
use crate::util::lock::Mutex;
use crate::util::lock::rank::Hsa;

pub const ALIGNMENT: u64 = 4096;

/// What the program has allocated through HSA, by address.
static ALLOCATED: Mutex<BTreeMap<u64, Weak<Allocation>>> = Mutex::new(BTreeMap::new());
/// Each lock that has not been undone, by the address that it was asked for. Locks inside another share its registration.
static LOCKS: Mutex<Vec<(u64, Arc<Registration>)>, Hsa> = Mutex::new(Vec::new());

struct Registration(Arc<Allocation>);

impl Drop for Registration {
    fn drop(&mut self) {
        // It may be gone with a reset of its device.
        self.0.host.map(memory::unregister);
    }
}

/// What sizes are rounded up to. Programs size virtual memory by it too.
pub fn granule(context: &Context, kind: Kind) -> u64 {
    if kind == Kind::Device { physical::granule(context).unwrap_or(0).max(ALIGNMENT) } else { ALIGNMENT }
}

pub fn allocate(context: &Arc<Context>, kind: Kind, size: u64) -> Result<u64> {
    let size = size.checked_next_multiple_of(granule(context, kind)).ok_or(INVALID_ALLOCATION)?;
    let allocation = memory::allocate_aligned(context, kind, 0, size, ALIGNMENT)?;
    ALLOCATED.lock().insert(allocation.address(), Arc::downgrade(&allocation));
    Ok(allocation.address())
}

/// As on AMD's runtime, freeing what HSA gave waits for no kernel. HIP's memory is freed as HIP does it.
pub fn free(address: u64) -> Result<()> {
    let own = ALLOCATED.lock().remove(&address).and_then(|allocation| allocation.upgrade());
    match own.is_some_and(|allocation| memory::forget(&allocation)) {
        true => Ok(()),
        false => memory::free(address).map_err(|_| INVALID_ALLOCATION.into()),
    }
}

pub(super) fn free_all() {
    let (locks, allocated) = (std::mem::take(&mut *LOCKS.lock()), std::mem::take(&mut *ALLOCATED.lock()));
    drop(locks);
    allocated.values().filter_map(Weak::upgrade).for_each(|allocation| _ = memory::forget(&allocation));
}

/// The address at which a device's kernels reach the byte at an offset in an allocation.
pub fn address_for(context: &Arc<Context>, allocation: &Arc<Allocation>, offset: u64) -> Result<u64> {
    let unreachable = || Error::with_cause(OUT_OF_RESOURCES, "this agent cannot reach that memory; copy it");
    Ok(allocation.address_on(context).ok_or_else(unreachable)? + offset)
}

/// Gives the address of `size` bytes of the host's memory, which is not zero, for a device's kernels.
///
/// # Safety
/// The memory stays mapped and writable until it is unlocked.
pub unsafe fn lock(context: &Arc<Context>, host: u64, size: u64) -> Result<u64> {
    let mut locks = LOCKS.lock();
    let holder = || memory::find(host).filter(|(allocation, offset)| allocation.holds(*offset, size));
    let registration = match holder() {
        Some((allocation, _)) if allocation.host.is_none() => return Err(INVALID_ARGUMENT.into()),
        Some((allocation, _)) => {
            locks.iter().find(|(_, lock)| lock.0.id == allocation.id).map(|(_, lock)| lock.clone())
        }
        None => {
            // SAFETY: as this function requires.
            unsafe { memory::register(host, size, 0, false) }.map_err(|error| match error.code() {
                code if code == hipErrorHostMemoryAlreadyRegistered => {
                    Error::with_cause(OUT_OF_RESOURCES, "the range overlaps a locked one in part; lock the whole first")
                }
                _ => error,
            })?;
            holder().map(|(allocation, _)| Arc::new(Registration(allocation)))
        }
    };
    let (allocation, offset) = holder().ok_or(INVALID_ARGUMENT)?;
    let address = address_for(context, &allocation, offset)?;
    locks.extend(registration.map(|registration| (host, registration)));
    Ok(address)
}

/// The last unlock of some memory waits for the device.
pub fn unlock(host: u64) -> Result<()> {
    let mut locks = LOCKS.lock();
    let lock = locks.iter().rposition(|(address, _)| *address == host).map(|index| locks.swap_remove(index));
    drop(locks);
    // Memory that kernels could reach before needed no lock.
    let needed_none = || memory::find(host).is_some_and(|(allocation, _)| allocation.host.is_some());
    if lock.is_some() || needed_none() { Ok(()) } else { Err(INVALID_ARGUMENT.into()) }
}
