//! Memory and signals that are shared with other processes.

use super::agent::Agent;
use super::boundary::*;
use super::memory::{find, require_reach};
use crate::runtime::device;
use crate::runtime::hsa::signal::Signal;
use crate::runtime::sharing::{Brief, memory};

/// Only a device's coarse-grained memory can be shared.
pub extern "C" fn hsa_amd_ipc_memory_create(pointer: Address, size: usize, handle: Out<Brief>) -> Status {
    hsa!(hsa_amd_ipc_memory_create(pointer, size, handle), {
        let (allocation, offset) = find(pointer)?;
        require(size > 0 && allocation.holds(offset, size as u64))?;
        handle.checked()?.set(memory::export(pointer as u64)?.into())
    })
}

/// The memory goes on the first device that is named, or else on the first that can have it.
pub extern "C" fn hsa_amd_ipc_memory_attach(
    handle: In<Brief>,
    size: usize,
    count: u32,
    agents: In<Handle>,
    pointer: Out<Address>,
) -> Status {
    hsa!(hsa_amd_ipc_memory_attach(handle, size, count, agents, pointer), {
        let (handle, agents) = (handle.get()?.of_memory(), Agent::find_all(agents, count as usize)?);
        pointer.checked()?;
        let named = agents.iter().find_map(|agent| agent.device());
        let mut opened = Err(INVALID_AGENT.into());
        for device in named.map_or_else(device::all, |device| Ok(std::slice::from_ref(device)))? {
            opened = opened.or_else(|_| memory::open(&device.context()?, handle));
        }
        let address = opened? as Address;
        let (allocation, offset) = find(address)?;
        allocation.notes.lock().is_attached = true;
        let usable = require(allocation.holds(offset, size as u64)).and_then(|()| require_reach(&agents, &allocation));
        usable.inspect_err(|_| _ = memory::close(address as u64)).and_then(|()| pointer.set(address))
    })
}

/// The last one waits for the device.
pub extern "C" fn hsa_amd_ipc_memory_detach(pointer: Address) -> Status {
    hsa!(hsa_amd_ipc_memory_detach(pointer), memory::close(pointer as u64))
}

pub extern "C" fn hsa_amd_ipc_signal_create(signal: Handle, handle: Out<Brief>) -> Status {
    hsa!(hsa_amd_ipc_signal_create(signal, handle), handle.checked()?.set(Signal::find(signal)?.export()?))
}

/// Those who wait see another process's change within 10 ms.
pub extern "C" fn hsa_amd_ipc_signal_attach(handle: In<Brief>, signal: Out<Handle>) -> Status {
    hsa!(hsa_amd_ipc_signal_attach(handle, signal), signal.checked()?.set(Signal::open(handle.get()?)?.handle()))
}
