//! Allocating, freeing and locking memory, and who may use it.

use std::ffi::c_int;
use std::sync::Arc;

use super::agent::Agent;
use super::boundary::*;
use super::pool::Pool;
use crate::runtime::device;
use crate::runtime::hsa::memory as hsa;
use crate::runtime::memory::{self, Allocation};

pub const READ_WRITE: u32 = 3;

pub fn find(pointer: Address) -> Result<(Arc<Allocation>, u64)> {
    Ok(memory::find(pointer as u64).ok_or(INVALID_ARGUMENT)?)
}

/// Whether the pointers into an allocation mean the same to an agent.
pub fn reaches(agent: Agent, allocation: &Arc<Allocation>) -> Result<bool> {
    Ok(match agent {
        Agent::Host => {
            allocation.host.is_some() || device::get(allocation.context.ordinal())?.properties().isLargeBar != 0
        }
        _ => allocation.address_on(&agent.context()?) == Some(allocation.address()),
    })
}

pub fn require_reach(agents: &[Agent], allocation: &Arc<Allocation>) -> Result<()> {
    let cause = "the Vulkan driver gives that agent no access to this memory; copy it";
    let refusal = || Error::with_cause(OUT_OF_RESOURCES, cause);
    agents.iter().try_for_each(|&agent| reaches(agent, allocation)?.then_some(()).ok_or_else(refusal))
}

pub extern "C" fn hsa_memory_allocate(region: Handle, size: usize, pointer: Out<Address>) -> Status {
    hsa!(hsa_memory_allocate(region, size, pointer), Pool::find(region, INVALID_REGION)?.allocate(size, pointer))
}

/// The flags are ignored.
pub extern "C" fn hsa_amd_memory_pool_allocate(pool: Handle, size: usize, flags: u32, pointer: Out<Address>) -> Status {
    hsa!(hsa_amd_memory_pool_allocate(pool, size, flags, pointer), {
        Pool::find(pool, INVALID_MEMORY_POOL)?.allocate(size, pointer)
    })
}

/// It frees HIP's memory too, and then waits as `hipFree` does.
pub extern "C" fn hsa_memory_free(pointer: Address) -> Status {
    hsa!(hsa_memory_free(pointer), if pointer.is_null() { Ok(()) } else { hsa::free(pointer as u64) })
}

/// It only checks its arguments, as on AMD's runtime: devices have the base profile, and need a lock.
pub extern "C" fn hsa_memory_register(pointer: Address, size: usize) -> Status {
    hsa!(hsa_memory_register(pointer, size), require(size > 0 || pointer.is_null()))
}

/// It only checks its arguments, as on AMD's runtime: memory has no owner to change.
pub extern "C" fn hsa_memory_assign_agent(pointer: Address, agent: Handle, access: u32) -> Status {
    hsa!(hsa_memory_assign_agent(pointer, agent, access), {
        Agent::find(agent).and(require(!pointer.is_null() && (1..=READ_WRITE).contains(&access)))
    })
}

/// Fails for an agent that cannot use the pointer. Those that can, could before.
pub extern "C" fn hsa_amd_agents_allow_access(
    count: u32,
    agents: In<Handle>,
    flags: In<u32>,
    pointer: Address,
) -> Status {
    hsa!(hsa_amd_agents_allow_access(count, agents, flags, pointer), {
        require(count > 0 && flags.address() == 0)?;
        require_reach(&Agent::find_all(agents, count as usize)?, &find(pointer)?.0)
    })
}

fn lock(host: Address, size: usize, agents: In<Handle>, count: c_int, pointer: Out<Address>) -> Result<()> {
    require(
        !host.is_null() && size > 0 && !pointer.is_null() && count >= 0 && (count == 0) == (agents.address() == 0),
    )?;
    let devices: Vec<_> = Agent::find_all(agents, count as usize)?.into_iter().filter_map(Agent::device).collect();
    let first = devices.first().copied().map_or_else(|| device::get(0), Ok)?.context()?;
    // SAFETY: the program keeps the memory until it unlocks it.
    let address = unsafe { hsa::lock(&first, host as u64, size as u64) }?;
    let same = |device: &&device::Device| {
        let (allocation, offset) = find(host)?;
        let cause = "these agents would each have another address for the memory; lock it for one at a time";
        let is_same = hsa::address_for(&device.context()?, &allocation, offset)? == address;
        is_same.then_some(()).ok_or_else(|| Error::with_cause(OUT_OF_RESOURCES, cause))
    };
    devices.iter().try_for_each(same).inspect_err(|_| _ = hsa::unlock(host as u64))?;
    pointer.set(address as Address)
}

/// A range can be locked again, whole or in part, but not with memory beside it. With no agents, the address is the
/// first device's.
pub extern "C" fn hsa_amd_memory_lock(
    host: Address,
    size: usize,
    agents: In<Handle>,
    count: c_int,
    pointer: Out<Address>,
) -> Status {
    hsa!(hsa_amd_memory_lock(host, size, agents, count, pointer), lock(host, size, agents, count, pointer))
}

/// On a GPU the memory is coarse-grained, whatever the pool.
pub extern "C" fn hsa_amd_memory_lock_to_pool(
    host: Address,
    size: usize,
    agents: In<Handle>,
    count: c_int,
    pool: Handle,
    flags: u32,
    pointer: Out<Address>,
) -> Status {
    hsa!(hsa_amd_memory_lock_to_pool(host, size, agents, count, pool, flags, pointer), {
        if Pool::find(pool, INVALID_MEMORY_POOL)?.owner.device().is_some() {
            return Err(INVALID_MEMORY_POOL.into());
        }
        require(flags == 0).and_then(|()| lock(host, size, agents, count, pointer))
    })
}

/// The last unlock of a range waits for the device.
pub extern "C" fn hsa_amd_memory_unlock(host: Address) -> Status {
    hsa!(hsa_amd_memory_unlock(host), if host.is_null() { Ok(()) } else { hsa::unlock(host as u64) })
}
