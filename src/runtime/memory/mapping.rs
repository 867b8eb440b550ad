//! Virtual memory: the program's reservations, what is mapped into them, and which devices may use that.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::physical::{self, Physical};
use super::reservation::Reservation;
use super::{Allocation, Kind, adopt, forget, peer};
use crate::abi::*;
use crate::runtime::{Context, Result, process};
use crate::util::lock::{RwLock, rank};

/// Both tables are by first address.
struct Space {
    reservations: BTreeMap<u64, Reservation>,
    mappings: BTreeMap<u64, Mapping>,
}

static SPACE: RwLock<Space, rank::AddressSpace> =
    RwLock::new(Space { reservations: BTreeMap::new(), mappings: BTreeMap::new() });

struct Mapping {
    allocation: Arc<Allocation>,
    memory: Arc<Physical>,
    /// By device.
    access: BTreeMap<i32, hipMemAccessFlags>,
}

impl Mapping {
    fn end(&self) -> u64 {
        self.allocation.address() + self.allocation.size
    }
}

impl Space {
    fn reservation_at(&mut self, address: u64) -> Result<&mut Reservation> {
        let last = self.reservations.range_mut(..=address).next_back().map(|(_, reservation)| reservation);
        Ok(last.filter(|reservation| address < reservation.range.end).ok_or(hipErrorInvalidValue)?)
    }

    fn mapping_at(&self, address: u64) -> Option<&Mapping> {
        self.mappings.range(..=address).next_back().map(|(_, mapping)| mapping).filter(|last| address < last.end())
    }

    fn is_vacant(&self, start: u64, end: u64) -> bool {
        self.mappings.range(..end).next_back().is_none_or(|(_, last)| last.end() <= start)
    }

    /// The mappings that hold a range, unless it is empty or has a gap.
    fn covering(&self, address: u64, size: u64) -> Option<Vec<&Mapping>> {
        let (end, mut all) = (address.checked_add(size).filter(|_| size > 0)?, Vec::new());
        let mut next = address;
        while next < end {
            let mapping = self.mapping_at(next)?;
            all.push(mapping);
            next = mapping.end();
        }
        Some(all)
    }

    /// The mappings of a range that is made of whole ones.
    fn exactly(&self, address: u64, size: u64) -> Result<Vec<Arc<Allocation>>> {
        let whole = |all: &Vec<&Mapping>| all.iter().map(|mapping| mapping.allocation.size).sum::<u64>() == size;
        let all = self.covering(address, size).filter(whole).ok_or(hipErrorInvalidValue)?;
        Ok(all.into_iter().map(|mapping| mapping.allocation.clone()).collect())
    }

    /// No work is using the mapping.
    fn remove(&mut self, allocation: &Arc<Allocation>) -> Result<()> {
        let address = allocation.address();
        if !forget(allocation) {
            return Err(hipErrorInvalidValue.into());
        }
        let _memory = self.mappings.remove(&address);
        // SAFETY: the range was mapped and is idle.
        unsafe { self.reservation_at(address)?.clear(address, allocation.size) }
    }
}

/// The alignment is zero or a power of two. `wish` is the address to take if it is free, or zero.
pub fn reserve(context: &Arc<Context>, size: u64, alignment: u64, wish: u64) -> Result<u64> {
    let reservation = Reservation::new(context, size, alignment, wish)?;
    let address = reservation.range.start;
    SPACE.write().reservations.insert(address, reservation);
    Ok(address)
}

/// Gives back a whole reservation in which nothing is mapped.
pub fn unreserve(address: u64, size: u64) -> Result<()> {
    process::check()?;
    let mut space = SPACE.write();
    let range = space.reservation_at(address)?.range.clone();
    if range.start != address || range.end - range.start != size || !space.is_vacant(range.start, range.end) {
        return Err(hipErrorInvalidValue.into());
    }
    space.reservations.remove(&address);
    Ok(())
}

pub(super) fn is_reserved(address: u64) -> bool {
    SPACE.read().reservations.range(..=address).next_back().is_some_and(|(_, last)| address < last.range.end)
}

/// Maps the first `size` bytes of the memory. No device has access to them yet.
pub fn map(address: u64, size: u64, memory: Arc<Physical>) -> Result<()> {
    let mut space = SPACE.write();
    if !space.is_vacant(address, address.saturating_add(size)) {
        return Err(hipErrorInvalidValue.into());
    }
    // SAFETY: the range is vacant, and the mapping keeps the memory.
    let start = unsafe { space.reservation_at(address)?.fill(address, size, &memory) }?;
    let allocation = adopt(&memory.context, Kind::Mapped, 0, start, size);
    space.mappings.insert(address, Mapping { allocation, memory, access: BTreeMap::new() });
    Ok(())
}

/// Removes whole mappings that follow each other, once no kernel can be using them.
pub fn unmap(address: u64, size: u64) -> Result<()> {
    process::check()?;
    let all = SPACE.read().exactly(address, size)?;
    let status = all.iter().map(|allocation| allocation.wait_for_users()).fold(Ok(()), Result::and);
    let mut space = SPACE.write();
    all.iter().map(|allocation| space.remove(allocation)).fold(status, Result::and)
}

/// Sets the access of devices, which are valid, to whole mappings that follow each other.
pub fn set_access(address: u64, size: u64, access: &[(i32, hipMemAccessFlags)]) -> Result<()> {
    let mut space = SPACE.write();
    for allocation in space.exactly(address, size)? {
        let mut granted =
            access.iter().filter(|(device, flags)| *flags != hipMemAccessFlagsProtNone && *device != hipCpuDeviceId);
        granted.try_for_each(|&(device, _)| peer::check_reach(device, allocation.context.ordinal()))?;
    }
    space.mappings.range_mut(address..address + size).for_each(|(_, mapping)| mapping.access.extend(access.to_vec()));
    Ok(())
}

pub fn access(address: u64, device: i32) -> Result<hipMemAccessFlags> {
    let flags = |mapping: &Mapping| mapping.access.get(&device).copied().unwrap_or(hipMemAccessFlagsProtNone);
    Ok(SPACE.read().mapping_at(address).map(flags).ok_or(hipErrorInvalidValue)?)
}

/// The memory that is mapped at an address.
pub fn memory_at(address: u64) -> Result<Arc<Physical>> {
    Ok(SPACE.read().mapping_at(address).map(|mapping| mapping.memory.clone()).ok_or(hipErrorInvalidValue)?)
}

/// Whether the first mapping's device reaches all of a range, and some device has the access to each part of it.
pub(super) fn allows(address: u64, size: u64, needed: hipMemAccessFlags) -> bool {
    SPACE.read().covering(address, size).is_some_and(|all| {
        all.iter().all(|mapping| {
            let granted = mapping.access.values().fold(0, |any, flags| any | flags);
            granted & needed == needed && peer::same_addresses(&all[0].memory.context, &mapping.memory.context)
        })
    })
}

/// Unmaps and releases an idle device's memory. Reservations stay.
pub(super) fn reset(context: &Arc<Context>) {
    let mut space = SPACE.write();
    let all = space.mappings.values().map(|mapping| mapping.allocation.clone());
    let own: Vec<_> = all.filter(|allocation| Arc::ptr_eq(&allocation.context, context)).collect();
    own.iter().for_each(|allocation| _ = space.remove(allocation));
    physical::release_all(context);
}
