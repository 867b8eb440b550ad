//! The program's allocations, found by any address inside them.

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::RwLock;

use super::advice::Advice;
use super::{Place, Span, pool};
use crate::abi::*;
use crate::runtime::handles::unique_id;
use crate::runtime::{Context, Error, Result, device, process};
use crate::util::os;
use crate::vulkan::{self, Buffer, Placement};

/// By first address. Registered memory stands here under its host address and under its device address.
static ALLOCATIONS: RwLock<BTreeMap<u64, Arc<Allocation>>> = RwLock::new(BTreeMap::new());

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Device,
    /// Device memory that the host can touch while a kernel runs.
    FineGrained,
    Pinned,
    /// Pinned memory in which a running kernel sees the host's writes.
    Coherent,
    Managed,
    /// A `__managed__` variable, which outlives a device reset.
    ManagedVariable,
    Registered,
    /// A loaded code object, with its `__device__` and `__constant__` variables.
    Image,
}

pub struct Allocation {
    pub id: u64,
    pub context: Arc<Context>,
    pub kind: Kind,
    /// The flags that the program gave.
    pub flags: u32,
    pub size: u64,
    /// The host address of the first byte, if the program may use it.
    pub host: Option<u64>,
    pub(in crate::runtime) start: Place,
    pub advice: Advice,
}

impl Kind {
    pub fn is_managed(self) -> bool {
        matches!(self, Self::Managed | Self::ManagedVariable)
    }

    pub fn is_host(self) -> bool {
        matches!(self, Self::Pinned | Self::Coherent | Self::Registered)
    }
}

impl Allocation {
    fn new(context: &Arc<Context>, kind: Kind, flags: u32, start: Place, size: u64) -> Arc<Self> {
        let host = start.span.host().filter(|_| !matches!(kind, Kind::Device | Kind::Image));
        let host = host.map(|host| host + (start.address - start.span.address()));
        Arc::new(Self {
            id: unique_id(),
            context: context.clone(),
            kind,
            flags,
            size,
            host,
            start,
            advice: Advice::default(),
        })
    }

    /// The device address of the first byte.
    pub fn address(&self) -> u64 {
        self.start.address
    }

    fn keys(&self) -> impl Iterator<Item = u64> {
        [Some(self.address()), self.host].into_iter().flatten()
    }
}

/// The allocation that holds an address, and the address's offset in it.
pub fn find(address: u64) -> Option<(Arc<Allocation>, u64)> {
    let allocations = ALLOCATIONS.read();
    let (start, allocation) = allocations.range(..=address).next_back()?;
    (address - start < allocation.size).then(|| (allocation.clone(), address - start))
}

/// Allocates `size` bytes, which is not zero, of any kind but registered memory and images.
pub fn allocate(context: &Arc<Context>, kind: Kind, flags: u32, size: u64) -> Result<Arc<Allocation>> {
    let placement = match kind {
        Kind::Device => Placement::Device,
        Kind::FineGrained | Kind::Coherent => Placement::Coherent,
        _ => Placement::Pinned,
    };
    let allocate = || context.engine.heaps.allocate(placement, size);
    let span = Arc::new(allocate().or_else(|_| {
        pool::release_idle();
        allocate()
    })?);
    Ok(adopt(context, kind, flags, span.start(), size))
}

/// Makes memory that the runtime has placed known by its addresses.
pub fn adopt(context: &Arc<Context>, kind: Kind, flags: u32, start: Place, size: u64) -> Arc<Allocation> {
    let allocation = Allocation::new(context, kind, flags, start, size);
    ALLOCATIONS.write().extend(allocation.keys().map(|key| (key, allocation.clone())));
    allocation
}

/// Makes an allocation unknown, and says whether it was known. Its memory goes when the last command lets go of it.
pub fn forget(allocation: &Arc<Allocation>) -> bool {
    let mut allocations = ALLOCATIONS.write();
    let known = allocations.get(&allocation.address()).is_some_and(|known| Arc::ptr_eq(known, allocation));
    if known {
        allocation.keys().for_each(|key| _ = allocations.remove(&key));
    }
    known
}

/// Frees the allocation that starts at `address` if it is of an accepted kind, once no kernel can be using it.
fn release(address: u64, accepted: impl Fn(Kind) -> bool, otherwise: hipError_t) -> Result<()> {
    process::check()?;
    let found = find(address).filter(|(allocation, offset)| *offset == 0 && accepted(allocation.kind));
    let (allocation, _) = found.ok_or(otherwise)?;
    let status = allocation.context.synchronize();
    if !forget(&allocation) {
        return Err(otherwise.into());
    }
    if pool::give_back(&allocation, || allocation.context.internal.end()) {
        pool::release_excess();
    }
    status
}

/// Frees what [`allocate`] gave. As on AMD's runtime, the calls for device and host memory each free both.
pub fn free(address: u64) -> Result<()> {
    release(
        address,
        |kind| !matches!(kind, Kind::Registered | Kind::Image | Kind::ManagedVariable),
        hipErrorInvalidValue,
    )
}

pub fn free_all(context: &Arc<Context>) {
    let doomed =
        |allocation: &Allocation| Arc::ptr_eq(&allocation.context, context) && allocation.kind != Kind::ManagedVariable;
    let all: Vec<_> = ALLOCATIONS.read().values().filter(|allocation| doomed(allocation)).cloned().collect();
    all.iter().for_each(|allocation| _ = forget(allocation));
}

/// Gives `size` bytes of the program's own memory, which is not zero, a device address.
///
/// # Safety
/// The memory stays mapped and writable until it is unregistered.
pub unsafe fn register(host: u64, size: u64, flags: u32) -> Result<()> {
    let context = device::context()?;
    let end = host.checked_add(size).filter(|_| os::is_mapped(host, size)).ok_or(hipErrorInvalidValue)?;
    let vacant = |allocations: &BTreeMap<u64, Arc<Allocation>>| match allocations
        .range(..end)
        .next_back()
        .filter(|(start, last)| **start + last.size > host)
    {
        Some((_, last)) if last.kind == Kind::Registered => Err(hipErrorHostMemoryAlreadyRegistered),
        Some(_) => Err(hipErrorInvalidValue),
        None => Ok(()),
    };
    vacant(&ALLOCATIONS.read())?;
    // SAFETY: the caller keeps the memory until `unregister`, which waits for the device and drops the buffer.
    let buffer = unsafe { Buffer::import(&context.engine.device, host, size) }.map_err(|error| match error {
        vulkan::Error::Driver(_) => Error::with_cause(hipErrorInvalidValue, format!("{error} for these pages")),
        other => other.into(),
    })?;
    let address = buffer.address() + (host - buffer.host().expect("an imported buffer has a host address"));
    let span = Arc::new(Span::new(Arc::new(buffer), address, size, None));
    let allocation = Allocation::new(&context, Kind::Registered, flags, span.start(), size);
    let mut allocations = ALLOCATIONS.write();
    vacant(&allocations)?;
    allocations.extend(allocation.keys().map(|key| (key, allocation.clone())));
    Ok(())
}

pub fn unregister(host: u64) -> Result<()> {
    release(host, |kind| kind == Kind::Registered, hipErrorHostMemoryNotRegistered)
}

/// The free and the total bytes of device memory.
pub fn usage(context: &Context) -> (u64, u64) {
    let total = context.adapter().limits.memory_bytes;
    let (used, held_free) = context.engine.heaps.get(Placement::Device).usage();
    let spare = context.adapter().spare_memory().map_or(u64::MAX, |spare| spare + held_free);
    (spare.min(total.saturating_sub(used)), total)
}
