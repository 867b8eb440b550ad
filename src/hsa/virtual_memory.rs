//! Reserving addresses, making memory, and mapping the one to the other. Handles and reservations are HIP's too.

use std::ffi::c_int;

use super::agent::Agent;
use super::boundary::*;
use super::memory::{READ_WRITE, find, require_reach};
use super::pool::Pool;
use crate::abi::hipMemHandleTypePosixFileDescriptor;
use crate::runtime::device;
use crate::runtime::memory::physical::{Physical, Request};
use crate::runtime::memory::{Kind, mapping};
use crate::runtime::sharing::physical;

const TYPE_PINNED: u32 = 1;

/// `hsa_amd_memory_access_desc_t`. Its permissions have the values of HIP's.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Access {
    permissions: u32,
    agent: Handle,
}

fn memory_of(handle: Handle) -> Result<std::sync::Arc<Physical>> {
    Physical::find(handle).map_err(|_| INVALID_ALLOCATION.into())
}

fn reserve(pointer: Out<Address>, size: usize, address: u64, alignment: u64) -> Result<()> {
    require(!pointer.is_null() && size > 0 && alignment.count_ones() <= 1)?;
    pointer.set(mapping::reserve(&device::context()?, size as u64, alignment, address)? as Address)
}

/// On a GPU the addresses take only the memory of HIP's current device, and `address` is not heeded.
pub extern "C" fn hsa_amd_vmem_address_reserve(pointer: Out<Address>, size: usize, address: u64, flags: u64) -> Status {
    hsa!(hsa_amd_vmem_address_reserve(pointer, size, address, flags), reserve(pointer, size, address, 0))
}

pub extern "C" fn hsa_amd_vmem_address_reserve_align(
    pointer: Out<Address>,
    size: usize,
    address: u64,
    alignment: u64,
    flags: u64,
) -> Status {
    hsa!(hsa_amd_vmem_address_reserve_align(pointer, size, address, alignment, flags), {
        reserve(pointer, size, address, alignment)
    })
}

pub extern "C" fn hsa_amd_vmem_address_free(pointer: Address, size: usize) -> Status {
    hsa!(hsa_amd_vmem_address_free(pointer, size), mapping::unreserve(pointer as u64, size as u64))
}

/// The pool must be a device's coarse-grained one.
pub extern "C" fn hsa_amd_vmem_handle_create(
    pool: Handle,
    size: usize,
    kind: u32,
    flags: u64,
    handle: Out<Handle>,
) -> Status {
    hsa!(hsa_amd_vmem_handle_create(pool, size, kind, flags, handle), {
        let pool = Pool::find(pool, INVALID_MEMORY_POOL)?;
        require(kind <= TYPE_PINNED && !handle.is_null())?;
        if pool.kind != Some(Kind::Device) {
            return Err(Error::with_cause(NOT_SUPPORTED, "only a device's coarse-grained memory can be mapped"));
        }
        let request = Request { handle_type: hipMemHandleTypePosixFileDescriptor, ..Request::default() };
        handle.set(Physical::create(&pool.context()?, size as u64, request)?.handle)
    })
}

pub extern "C" fn hsa_amd_vmem_handle_release(handle: Handle) -> Status {
    hsa!(hsa_amd_vmem_handle_release(handle), memory_of(handle)?.release())
}

/// The offset must be 0.
pub extern "C" fn hsa_amd_vmem_map(pointer: Address, size: usize, offset: usize, handle: Handle, flags: u64) -> Status {
    hsa!(hsa_amd_vmem_map(pointer, size, offset, handle, flags), {
        require(offset == 0)?;
        mapping::map(pointer as u64, size as u64, memory_of(handle)?)
    })
}

pub extern "C" fn hsa_amd_vmem_unmap(pointer: Address, size: usize) -> Status {
    hsa!(hsa_amd_vmem_unmap(pointer, size), mapping::unmap(pointer as u64, size as u64))
}

/// Copies and fills are refused without the access. A kernel that lacks it is not stopped.
pub extern "C" fn hsa_amd_vmem_set_access(pointer: Address, size: usize, access: In<Access>, count: usize) -> Status {
    hsa!(hsa_amd_vmem_set_access(pointer, size, access, count), {
        let (allocation, _) = find(pointer).map_err(|_| INVALID_ALLOCATION)?;
        let grant = |&Access { permissions, agent }: &Access| {
            let agent = Agent::find(agent)?;
            require(permissions <= READ_WRITE)?;
            require_reach(&[agent][..usize::from(permissions != 0)], &allocation)
                .map(|()| (agent.ordinal(), permissions))
        };
        require(count > 0)?;
        mapping::set_access(
            pointer as u64,
            size as u64,
            &access.list(count)?.iter().map(grant).collect::<Result<Vec<_>>>()?,
        )
    })
}

pub extern "C" fn hsa_amd_vmem_get_access(pointer: Address, permissions: Out<u32>, agent: Handle) -> Status {
    hsa!(hsa_amd_vmem_get_access(pointer, permissions, agent), {
        permissions.set(mapping::access(pointer as u64, Agent::find(agent)?.ordinal()).map_err(|_| INVALID_ALLOCATION)?)
    })
}

/// The file is for hipvk in another process. It is no dma-buf.
pub extern "C" fn hsa_amd_vmem_export_shareable_handle(file: Out<c_int>, handle: Handle, flags: u64) -> Status {
    hsa!(hsa_amd_vmem_export_shareable_handle(file, handle, flags), {
        file.checked()?.set(physical::export(&*memory_of(handle)?)?)
    })
}

pub extern "C" fn hsa_amd_vmem_import_shareable_handle(file: c_int, handle: Out<Handle>) -> Status {
    hsa!(hsa_amd_vmem_import_shareable_handle(file, handle), handle.checked()?.set(physical::import(file)?.handle))
}

pub extern "C" fn hsa_amd_vmem_retain_alloc_handle(handle: Out<Handle>, pointer: Address) -> Status {
    hsa!(hsa_amd_vmem_retain_alloc_handle(handle, pointer), {
        let memory = mapping::memory_at(pointer as u64).map_err(|_| INVALID_ALLOCATION)?;
        handle.set(memory.handle).map(|()| memory.retain())
    })
}

/// The type is always pinned.
pub extern "C" fn hsa_amd_vmem_get_alloc_properties_from_handle(
    handle: Handle,
    pool: Out<Handle>,
    kind: Out<u32>,
) -> Status {
    hsa!(hsa_amd_vmem_get_alloc_properties_from_handle(handle, pool, kind), {
        let owner = Agent::Device(device::get(memory_of(handle)?.context.ordinal())?);
        pool.set(Pool::all_of(owner)?[0].handle()).and(kind.set(TYPE_PINNED))
    })
}
