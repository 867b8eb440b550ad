//! The program's allocations, found by any address inside them.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::advice::Advice;
use super::{Place, Span, mapping, peer, pool};
use crate::abi::hipMemAccessFlagsProtNone;
use crate::runtime::checker::{self, Owner, Permit};
use crate::runtime::handles::unique_id;
use crate::runtime::{Context, Result, device};
use crate::util::lock::{Mutex, RwLock, rank};
use crate::vulkan::Placement;

/// By first address. Host memory stands here under its host address, and under its address on each device.
pub(super) static ALLOCATIONS: RwLock<BTreeMap<u64, Arc<Allocation>>, rank::Allocations> = RwLock::new(BTreeMap::new());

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
    /// One mapping of virtual memory.
    Mapped,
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
    pub notes: Mutex<Notes>,
    /// Whether blocking copies and fills wait for their end, even within device memory.
    pub synchronous: AtomicBool,
    /// The first byte in a buffer of each other device that has asked for one, if that could be made.
    imports: Mutex<Vec<(Arc<Context>, Option<Place>)>>,
    /// What makes it valid for the memory checker, on its own device and on those others.
    permits: Mutex<Vec<Permit>, rank::Holder>,
    /// Earlier registrations of the same host address. Kernels may use their device addresses until this one ends.
    pub(super) covered: Mutex<Vec<Arc<Allocation>>>,
}

/// What HSA lets a program attach to an allocation.
#[derive(Default)]
#[cfg_attr(windows, allow(dead_code))]
pub struct Notes {
    pub user_data: u64,
    /// Whether it is another process's.
    pub is_attached: bool,
    /// Each is called with its two numbers when the allocation is freed.
    pub on_free: Vec<(unsafe extern "C" fn(u64, u64), u64, u64)>,
}

impl Kind {
    pub fn is_managed(self) -> bool {
        matches!(self, Self::Managed | Self::ManagedVariable)
    }

    pub fn is_host(self) -> bool {
        matches!(self, Self::Pinned | Self::Coherent | Self::Registered)
    }

    pub fn is_device(self) -> bool {
        !self.is_host() && !self.is_managed()
    }

    /// As on AMD's runtime, the calls that free device and host memory each free both.
    pub fn can_be_freed(self) -> bool {
        !matches!(self, Self::Registered | Self::Image | Self::ManagedVariable | Self::Mapped)
    }
}

impl Allocation {
    pub(super) fn new(context: &Arc<Context>, kind: Kind, flags: u32, start: Place, size: u64) -> Arc<Self> {
        let host = start.host().filter(|_| !matches!(kind, Kind::Device | Kind::Image | Kind::Mapped));
        let mut permits = Vec::new();
        match kind {
            // Launches that are in flight when their module is unloaded still use these.
            Kind::Image | Kind::ManagedVariable => start.span.permit(start.address, size, Owner::Program(kind)),
            _ => permits.extend(checker::permit(&context.engine.device, start.address, size, Owner::Program(kind))),
        }
        Arc::new(Self {
            id: unique_id(),
            context: context.clone(),
            kind,
            flags,
            size,
            host,
            start,
            advice: Advice::default(),
            notes: Mutex::default(),
            synchronous: AtomicBool::new(false),
            imports: Mutex::default(),
            permits: Mutex::new(permits),
            covered: Mutex::default(),
        })
    }

    /// The device address of the first byte.
    pub fn address(&self) -> u64 {
        self.start.address
    }

    /// Whether the program has not freed it.
    pub fn is_live(&self) -> bool {
        find(self.address()).is_some_and(|(known, _)| known.id == self.id)
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = u64> {
        let mut imported = Vec::new();
        if peer::any() {
            imported.extend(self.imports.lock().iter().filter_map(|(_, place)| Some(place.as_ref()?.address)));
        }
        [Some(self.address()), self.host].into_iter().flatten().chain(imported)
    }

    fn is_among(self: &Arc<Self>, allocations: &BTreeMap<u64, Arc<Self>>) -> bool {
        allocations.get(&self.address()).is_some_and(|known| Arc::ptr_eq(known, self))
    }

    fn remove_from(self: &Arc<Self>, allocations: &mut BTreeMap<u64, Arc<Self>>) {
        for key in self.keys() {
            // A later registration may have taken the key over.
            if allocations.get(&key).is_some_and(|known| Arc::ptr_eq(known, self)) {
                allocations.remove(&key);
            }
        }
        if self.kind == Kind::Registered {
            let covered = self.covered.lock().clone();
            covered.iter().for_each(|earlier| earlier.remove_from(allocations));
        }
    }

    /// Whether there are `size` bytes from an offset on, here or in the mappings that follow this one.
    pub fn holds(&self, offset: u64, size: u64) -> bool {
        size <= self.size - offset
            || self.kind == Kind::Mapped && mapping::allows(self.address() + offset, size, hipMemAccessFlagsProtNone)
    }

    /// The first byte for a device's commands. Another Vulkan device than the owner's imports the pages, if it can.
    pub(in crate::runtime) fn place_on(self: &Arc<Self>, context: &Arc<Context>) -> Option<Place> {
        if self.context.shares_buffers(context) {
            return Some(self.start.clone());
        }
        let span = &self.start.span;
        let host =
            self.start.host().filter(|_| !span.is_on_device() || peer::same_addresses(&self.context, context))?;
        let imported = || self.imports.lock().iter().find(|(other, _)| other.shares_buffers(context)).cloned();
        if let Some((_, place)) = imported() {
            return place;
        }
        // SAFETY: the import keeps the span. The program keeps its own pages until every device has finished with them.
        let import = unsafe { Span::over_host(&context.engine.device, host, self.size) }.ok();
        let place = import.map(|import| Arc::new(import.keeping(Placement::Pinned, span.clone())).start());
        let mut allocations = ALLOCATIONS.write();
        // Another thread may have been faster.
        if let Some((_, place)) = imported() {
            return place;
        }
        self.imports.lock().push((context.clone(), place.clone()));
        if self.is_among(&allocations) {
            if !peer::same_addresses(&self.context, context) {
                let permit = |at: &Place| {
                    checker::permit(&context.engine.device, at.address, self.size, Owner::Program(self.kind))
                };
                self.permits.lock().extend(place.as_ref().and_then(permit));
            }
            allocations.extend(place.iter().map(|place| (place.address, self.clone())));
        }
        place
    }

    /// The address of the first byte for a device's kernels, if they can reach it.
    pub fn address_on(self: &Arc<Self>, context: &Arc<Context>) -> Option<u64> {
        if peer::same_addresses(&self.context, context) {
            return Some(self.address());
        }
        self.place_on(context).map(|place| place.address)
    }

    /// The same for the thread's device, which is opened only if it has to import the pages.
    pub fn current_address(self: &Arc<Self>) -> Result<Option<u64>> {
        let current = device::current()?;
        let owner = device::get(self.context.ordinal())?;
        if std::ptr::eq(current, owner) || peer::can_access(current, owner) {
            return Ok(Some(self.address()));
        }
        Ok(if self.kind.is_device() { None } else { self.address_on(&current.context()?) })
    }

    /// Waits for each device whose kernels may be using the memory. The status is its own device's.
    pub(super) fn wait_for_users(&self) -> Result<()> {
        if peer::any() {
            let shared = !self.kind.is_device() || self.kind == Kind::Mapped || pool::of(self).is_some();
            let may_use = |other: &Arc<Context>| shared || peer::is_enabled(other.ordinal(), self.context.ordinal());
            device::open_contexts().into_iter().filter(may_use).for_each(|other| _ = other.synchronize());
        }
        self.context.synchronize()
    }
}

/// The allocation that holds an address, and the address's offset in it.
pub fn find(address: u64) -> Option<(Arc<Allocation>, u64)> {
    let allocations = ALLOCATIONS.read();
    let (start, allocation) = allocations.range(..=address).next_back()?;
    (address - start < allocation.size).then(|| (allocation.clone(), address - start))
}

/// Makes memory that the runtime has placed known by its addresses.
pub fn adopt(context: &Arc<Context>, kind: Kind, flags: u32, start: Place, size: u64) -> Arc<Allocation> {
    let allocation = Allocation::new(context, kind, flags, start, size);
    ALLOCATIONS.write().extend(allocation.keys().map(|key| (key, allocation.clone())));
    allocation
}

/// Makes an allocation unknown, and says whether it was known. Its memory goes when the last command lets go of it.
pub fn forget(allocation: &Arc<Allocation>) -> bool {
    let was_known = withdraw(allocation).is_some();
    let callbacks = std::mem::take(&mut allocation.notes.lock().on_free);
    // SAFETY: the program gave each function for these numbers.
    callbacks.into_iter().for_each(|(callback, pointer, data)| unsafe { callback(pointer, data) });
    was_known
}

/// The same, but the memory checker lets kernels use the memory until the permits are dropped.
pub(super) fn withdraw(allocation: &Arc<Allocation>) -> Option<Vec<Permit>> {
    let mut allocations = ALLOCATIONS.write();
    allocation.is_among(&allocations).then(|| {
        allocation.remove_from(&mut allocations);
        if checker::is_on() { std::mem::take(&mut *allocation.permits.lock()) } else { Vec::new() }
    })
}

pub fn free_all(context: &Arc<Context>) {
    mapping::reset(context);
    let doomed =
        |allocation: &Allocation| Arc::ptr_eq(&allocation.context, context) && allocation.kind != Kind::ManagedVariable;
    let all: Vec<_> = ALLOCATIONS.read().values().filter(|allocation| doomed(allocation)).cloned().collect();
    all.iter().for_each(|allocation| _ = forget(allocation));
}
