//! Copies and fills.

use super::agent::Agent;
use super::boundary::*;
use crate::runtime::hsa::signal::Signal;
use crate::runtime::hsa::transfer;
use crate::runtime::memory::Rows;
use crate::runtime::texture::Slices;

const ENGINE_0: u32 = 1;

/// `hsa_pitched_ptr_t`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Pitched {
    base: u64,
    pitch: u64,
    slice: u64,
}

/// The slices of some memory with these pitches, each of which is 0 where a box of this size does not need it.
pub fn slices(address: u64, [pitch, slice]: [u64; 2], [width, height, _]: [u64; 3]) -> Result<Slices> {
    let pitch = if pitch == 0 { width.max(1) } else { pitch };
    if !slice.is_multiple_of(pitch) {
        return Err(Error::with_cause(INVALID_ARGUMENT, "a slice pitch must be a multiple of the row pitch"));
    }
    Ok(Slices { rows: Rows { address, pitch }, height: if slice == 0 { height } else { slice / pitch } })
}

pub extern "C" fn hsa_memory_copy(to: Address, from: Address, size: usize) -> Status {
    hsa!(hsa_memory_copy(to, from, size), {
        require(!to.is_null() && !from.is_null())?;
        // SAFETY: each pointer holds `size` bytes.
        unsafe { transfer::copy(to as u64, from as u64, size as u64) }
    })
}

pub extern "C" fn hsa_amd_memory_fill(pointer: Address, word: u32, count: usize) -> Status {
    hsa!(hsa_amd_memory_fill(pointer, word, count), {
        require(!pointer.is_null() && pointer.cast::<u32>().is_aligned())?;
        super::memory::find(pointer).map_err(|_| INVALID_ALLOCATION)?;
        transfer::fill(pointer as u64, word, (count as u64).checked_mul(4).ok_or(INVALID_ARGUMENT)?)
    })
}

fn copy(ends: [Slices; 2], size: [u64; 3], count: u32, dependencies: In<Handle>, completion: Handle) -> Result<()> {
    require(ends.iter().all(|end| end.rows.address != 0))?;
    let dependencies = super::signal::find_all(dependencies, count)?;
    // SAFETY: both ends hold the box until the copy has ended.
    unsafe { transfer::copy_after(ends, size, dependencies, Signal::find(completion)?) }
}

fn linear(pointer: Address, agent: Handle, size: usize) -> Result<Slices> {
    Agent::find(agent).map(|_| Slices { rows: Rows::linear(pointer as u64, size as u64), height: 1 })
}

/// The pointers say where the memory is, whichever agents are named. Memory need not be locked.
pub extern "C" fn hsa_amd_memory_async_copy(
    to: Address,
    to_agent: Handle,
    from: Address,
    from_agent: Handle,
    size: usize,
    count: u32,
    dependencies: In<Handle>,
    completion: Handle,
) -> Status {
    hsa!(hsa_amd_memory_async_copy(to, to_agent, from, from_agent, size, count, dependencies, completion), {
        let ends = [linear(to, to_agent, size)?, linear(from, from_agent, size)?];
        copy(ends, [size as u64, 1, 1], count, dependencies, completion)
    })
}

/// There is one engine.
pub extern "C" fn hsa_amd_memory_async_copy_on_engine(
    to: Address,
    to_agent: Handle,
    from: Address,
    from_agent: Handle,
    size: usize,
    count: u32,
    dependencies: In<Handle>,
    completion: Handle,
    engine: u32,
) -> Status {
    hsa!(
        hsa_amd_memory_async_copy_on_engine(
            to,
            to_agent,
            from,
            from_agent,
            size,
            count,
            dependencies,
            completion,
            engine
        ),
        {
            require(engine == ENGINE_0)?;
            let ends = [linear(to, to_agent, size)?, linear(from, from_agent, size)?];
            copy(ends, [size as u64, 1, 1], count, dependencies, completion)
        }
    )
}

pub extern "C" fn hsa_amd_memory_copy_engine_status(to: Handle, from: Handle, engines: Out<u32>) -> Status {
    hsa!(hsa_amd_memory_copy_engine_status(to, from, engines), {
        Agent::find(to).and(Agent::find(from)).and_then(|_| engines.set(ENGINE_0))
    })
}

/// A slice's pitch must be a multiple of a row's.
pub extern "C" fn hsa_amd_memory_async_copy_rect(
    to: In<Pitched>,
    to_offset: In<[u32; 3]>,
    from: In<Pitched>,
    from_offset: In<[u32; 3]>,
    range: In<[u32; 3]>,
    agent: Handle,
    direction: u32,
    count: u32,
    dependencies: In<Handle>,
    completion: Handle,
) -> Status {
    hsa!(
        hsa_amd_memory_async_copy_rect(
            to,
            to_offset,
            from,
            from_offset,
            range,
            agent,
            direction,
            count,
            dependencies,
            completion
        ),
        {
            Agent::find_device(agent)?;
            let size = range.get()?.map(u64::from);
            let end = |memory: In<Pitched>, offset: In<[u32; 3]>| {
                let Pitched { base, pitch, slice } = memory.get()?;
                require(base != 0)?;
                slices(base, [pitch, slice], size)?.position(offset.get()?.map(u64::from), size)
            };
            copy([end(to, to_offset)?, end(from, from_offset)?], size, count, dependencies, completion)
        }
    )
}
