//! What the runtime knows about a pointer, and what a program attaches to one.

use std::sync::Arc;

use super::agent::{self, Agent};
use super::boundary::*;
use super::memory::{find, reaches};
use super::pool::{COARSE_GRAINED, FINE_GRAINED};
use crate::runtime::memory::{Allocation, Kind};

const TYPE_HSA: u32 = 1;
const TYPE_LOCKED: u32 = 2;
const TYPE_IPC: u32 = 4;

type Allocate = Option<extern "C" fn(usize) -> Out<Handle>>;
type OnFree = Option<unsafe extern "C" fn(u64, u64)>;

/// `hsa_amd_pointer_info_t`.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Info {
    size: u32,
    kind: u32,
    agent_base: u64,
    host_base: u64,
    bytes: u64,
    user_data: u64,
    owner: Handle,
    flags: u32,
    is_registered: u32,
}

fn describe(allocation: &Allocation) -> Info {
    let (notes, kind) = (allocation.notes.lock(), allocation.kind);
    let is_fine = matches!(kind, Kind::Coherent | Kind::FineGrained);
    Info {
        size: 0,
        kind: match kind {
            Kind::Registered => TYPE_LOCKED,
            _ if notes.is_attached => TYPE_IPC,
            _ => TYPE_HSA,
        },
        agent_base: allocation.address(),
        host_base: allocation.host.unwrap_or(0),
        bytes: allocation.size,
        user_data: notes.user_data,
        owner: agent::handle_of(if kind.is_device() { allocation.context.ordinal() } else { -1 }),
        flags: if is_fine { FINE_GRAINED } else { COARSE_GRAINED },
        is_registered: 1,
    }
}

/// It knows HIP's memory too.
pub extern "C" fn hsa_amd_pointer_info(
    pointer: Address,
    info: Out<Info>,
    allocate: Allocate,
    count: Out<u32>,
    agents: Out<Out<Handle>>,
) -> Status {
    hsa!(hsa_amd_pointer_info(pointer, info, allocate, count, agents), {
        let size = info.input::<u32>().get()?.min(size_of::<Info>() as u32);
        require(!pointer.is_null() && size > 0)?;
        let allocation = find(pointer).ok().map(|(allocation, _)| allocation);
        let found = Info { size, ..allocation.as_deref().map(describe).unwrap_or_default() };
        // SAFETY: the struct is numbers with no padding.
        let bytes = unsafe { std::mem::transmute::<Info, [u8; size_of::<Info>()]>(found) };
        info.bytes().set_all(&bytes[..size as usize])?;
        let Some(allocate) = allocate.filter(|_| !count.is_null() && !agents.is_null()) else { return Ok(SUCCESS) };
        let can_use = |agent: &Agent| allocation.as_ref().is_some_and(|memory| reaches(*agent, memory) == Ok(true));
        let users: Vec<_> = Agent::all()?.into_iter().filter(can_use).map(Agent::handle).collect();
        let list = allocate(size_of::<Handle>() * users.len().max(1));
        list.set_all(&users).map_err(|_| OUT_OF_RESOURCES)?;
        count.set(users.len() as u32).and(agents.set(list))
    })
}

pub extern "C" fn hsa_amd_pointer_info_set_userdata(pointer: Address, data: Address) -> Status {
    hsa!(hsa_amd_pointer_info_set_userdata(pointer, data), {
        find(pointer).map(|(allocation, _)| allocation.notes.lock().user_data = data as u64)
    })
}

fn freeable(pointer: Address) -> Result<Arc<Allocation>> {
    let found = find(pointer).ok().filter(|(allocation, _)| allocation.kind.can_be_freed());
    Ok(found.ok_or(if pointer.is_null() { INVALID_ARGUMENT } else { INVALID_ALLOCATION })?.0)
}

/// `hipFree` calls it too, and `hipFreeAsync` does not.
pub extern "C" fn hsa_amd_register_deallocation_callback(pointer: Address, callback: OnFree, data: Address) -> Status {
    hsa!(hsa_amd_register_deallocation_callback(pointer, callback, data), {
        let entry = (callback.ok_or(INVALID_ARGUMENT)?, pointer as u64, data as u64);
        freeable(pointer).map(|allocation| allocation.notes.lock().on_free.push(entry))
    })
}

pub extern "C" fn hsa_amd_deregister_deallocation_callback(pointer: Address, callback: OnFree) -> Status {
    hsa!(hsa_amd_deregister_deallocation_callback(pointer, callback), {
        let (callback, allocation) = (callback.ok_or(INVALID_ARGUMENT)?, freeable(pointer)?);
        let is_it = |entry: &mut (unsafe extern "C" fn(u64, u64), u64, u64)| {
            std::ptr::fn_addr_eq(entry.0, callback) && entry.1 == pointer as u64
        };
        let removed = allocation.notes.lock().on_free.extract_if(.., is_it).count();
        require(removed > 0)
    })
}
