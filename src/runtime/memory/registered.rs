//! Registers the program's own pages, so that devices can use them.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::allocation::ALLOCATIONS;
use super::owned::release;
use super::{Allocation, Kind, Span};
use crate::abi::*;
use crate::runtime::{Error, Result, device};
use crate::util::os;
use crate::vulkan;

/// Gives `size` bytes of the program's own memory, which is not zero, a device address.
///
/// With `may_overlap`, some of it may be registered already. The pages are imported anew all the same, because the
/// program may have freed the earlier ones without saying so. Registrations of one address end together.
///
/// # Safety
/// The memory stays mapped and writable until it is unregistered.
pub unsafe fn register(host: u64, size: u64, flags: u32, may_overlap: bool) -> Result<()> {
    let context = device::context()?;
    let end = host.checked_add(size).filter(|_| os::is_mapped(host, size)).ok_or(hipErrorInvalidValue)?;
    let vacant = |allocations: &BTreeMap<u64, Arc<Allocation>>| {
        let before = allocations.range(..host).next_back().filter(|(start, last)| **start + last.size > host);
        before.into_iter().chain(allocations.range(host..end)).try_for_each(|(&start, other)| match other.kind {
            Kind::Registered if !may_overlap => Err(hipErrorHostMemoryAlreadyRegistered),
            Kind::Registered if other.host == Some(start) => Ok(()),
            _ => Err(hipErrorInvalidValue),
        })
    };
    vacant(&ALLOCATIONS.read())?;
    // What was registered under this address stays so, unless it is gone.
    let earlier = ALLOCATIONS.read().get(&host).map(|earlier| earlier.size);
    let size = earlier.filter(|&earlier| earlier > size && os::is_mapped(host, earlier)).unwrap_or(size);
    // SAFETY: the caller keeps the memory until `unregister`, which waits for the device and drops the buffer.
    let span = unsafe { Span::over_host(&context.engine.device, host, size) }.map_err(|error| match error {
        vulkan::Error::Driver(_) => Error::with_cause(hipErrorInvalidValue, format!("{error} for these pages")),
        other => other.into(),
    })?;
    let allocation = Allocation::new(&context, Kind::Registered, flags, Arc::new(span).start(), size);
    let mut allocations = ALLOCATIONS.write();
    vacant(&allocations)?;
    if let Some(earlier) = allocations.get(&host) {
        let mut covered = std::mem::take(&mut *earlier.covered.lock());
        covered.push(earlier.clone());
        *allocation.covered.lock() = covered;
    }
    allocations.extend(allocation.keys().map(|key| (key, allocation.clone())));
    Ok(())
}

pub fn unregister(host: u64) -> Result<()> {
    if super::unimported::forget(host) {
        return Ok(());
    }
    release(host, |kind| kind == Kind::Registered, hipErrorHostMemoryNotRegistered)
}
