//! Device memory with no address, which a program names by a handle and maps where it likes.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::heap::Charge;
use crate::abi::*;
use crate::runtime::handles::unique_id;
use crate::runtime::{Context, Result, process};
use crate::util::lock::{Mutex, rank};
use crate::util::os::{self, SharedPages};
use crate::vulkan::{Ability, Placement, SparseMemory};

/// By handle, each with the number of references that the program has. Mappings keep their memory themselves.
static HELD: Mutex<BTreeMap<u64, (Arc<Physical>, u64)>, rank::Holder> = Mutex::new(BTreeMap::new());

pub struct Physical {
    pub handle: u64,
    pub context: Arc<Context>,
    pub size: u64,
    pub request: Request,
    pub(in crate::runtime) backing: Backing,
    _charge: Charge,
}

/// What the program asked for, besides a device and a size.
#[derive(Clone, Copy, Default)]
pub struct Request {
    pub handle_type: hipMemAllocationHandleType,
    pub flags: hipMemAllocationProp_allocFlags,
}

pub(in crate::runtime) enum Backing {
    /// On a device with [`Ability::HostAddresses`].
    Pages(SharedPages),
    Sparse(SparseMemory),
}

/// What the size of each handle, reservation and mapping on a device is a multiple of.
pub fn granule(context: &Context) -> Result<u64> {
    let on_host = context.adapter().has(Ability::HostAddresses);
    Ok(if on_host { os::page_size() } else { context.engine.heaps.sparse.granule()? })
}

pub(super) fn release_all(context: &Arc<Context>) {
    HELD.lock().retain(|_, (memory, _)| !Arc::ptr_eq(&memory.context, context));
}

impl Physical {
    /// New memory, to which the program has one reference.
    pub fn create(context: &Arc<Context>, size: u64, request: Request) -> Result<Arc<Self>> {
        Self::adopt(context, size, request, || {
            Ok(match context.adapter().has(Ability::HostAddresses) {
                true => Backing::Pages(SharedPages::new(size).ok_or(hipErrorOutOfMemory)?),
                false => Backing::Sparse(context.engine.heaps.sparse_memory(size)?),
            })
        })
    }

    /// The same for memory from anywhere. `backing` is called once the size is known to be valid and to fit.
    pub(in crate::runtime) fn adopt(
        context: &Arc<Context>,
        size: u64,
        request: Request,
        backing: impl FnOnce() -> Result<Backing>,
    ) -> Result<Arc<Self>> {
        if size == 0 || !size.is_multiple_of(granule(context)?) {
            return Err(hipErrorInvalidValue.into());
        }
        let (_charge, backing) = (context.engine.heaps.charge(Placement::Device, size)?, backing()?);
        let memory = Arc::new(Self { handle: unique_id(), context: context.clone(), size, request, backing, _charge });
        memory.retain();
        Ok(memory)
    }

    pub fn find(handle: u64) -> Result<Arc<Self>> {
        process::check()?;
        Ok(HELD.lock().get(&handle).map(|(memory, _)| memory.clone()).ok_or(hipErrorInvalidValue)?)
    }

    /// Gives the program one more reference.
    pub fn retain(self: &Arc<Self>) {
        HELD.lock().entry(self.handle).or_insert_with(|| (self.clone(), 0)).1 += 1;
    }

    /// Takes a reference from the program. The memory goes with the last of those and of its mappings.
    pub fn release(&self) -> Result<()> {
        let mut held = HELD.lock();
        let (_, references) = held.get_mut(&self.handle).ok_or(hipErrorInvalidValue)?;
        *references -= 1;
        if *references == 0 {
            held.remove(&self.handle);
        }
        Ok(())
    }
}
