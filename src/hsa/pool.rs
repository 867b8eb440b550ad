//! Memory pools, and regions, which are the same things with the same handles.

use std::sync::Arc;

use super::agent::{self, Agent};
use super::boundary::*;
use crate::runtime::Context;
use crate::runtime::device::{self, Device};
use crate::runtime::hsa::memory::{self, ALIGNMENT};
use crate::runtime::memory::{Kind, peer};
use crate::runtime::properties::MOST_LDS_BYTES;

const KERNARG: u32 = 1;
pub const FINE_GRAINED: u32 = 2;
pub const COARSE_GRAINED: u32 = 4;
const SEGMENT_GROUP: u32 = 3;

const NEVER_ALLOWED: u32 = 0;
const ALLOWED_BY_DEFAULT: u32 = 1;
const DISALLOWED_BY_DEFAULT: u32 = 2;
const LINK_PCIE: u32 = 2;

#[derive(Clone, Copy)]
pub struct Pool {
    pub owner: Agent,
    /// What it allocates. None for LDS.
    pub kind: Option<Kind>,
    flags: u32,
}

impl Pool {
    /// Fine-grained pools exist only where a running kernel can see the host's writes.
    pub fn all_of(owner: Agent) -> Result<Vec<Self>> {
        let pool = |kind, flags| Self { owner, kind: Some(kind), flags };
        let lds = Self { owner, kind: None, flags: 0 };
        Ok(match (owner, lds.device()?.has_coherent_memory()) {
            (Agent::Host, true) => vec![
                pool(Kind::Coherent, FINE_GRAINED),
                pool(Kind::Coherent, KERNARG | FINE_GRAINED),
                pool(Kind::Pinned, COARSE_GRAINED),
            ],
            (Agent::Host, false) => vec![pool(Kind::Pinned, KERNARG | COARSE_GRAINED)],
            (_, true) => vec![pool(Kind::Device, COARSE_GRAINED), pool(Kind::FineGrained, FINE_GRAINED), lds],
            (_, false) => vec![pool(Kind::Device, COARSE_GRAINED), lds],
        })
    }

    pub fn handle(self) -> Handle {
        self.owner.handle() << 8 | u64::from(self.flags)
    }

    /// `otherwise` is the error for a handle that names none.
    pub fn find(handle: Handle, otherwise: Status) -> Result<Self> {
        let all = Self::all_of(Agent::find(handle >> 8).map_err(|_| otherwise)?)?;
        Ok(all.into_iter().find(|pool| pool.handle() == handle).ok_or(otherwise)?)
    }

    /// The host's memory is allocated on the first device.
    pub fn device(self) -> Result<&'static Device> {
        self.owner.device().map_or_else(|| device::get(0), Ok)
    }

    pub fn context(self) -> Result<Arc<Context>> {
        self.device()?.context()
    }

    fn size(self) -> Result<u64> {
        Ok(match self.kind {
            None => MOST_LDS_BYTES.into(),
            Some(Kind::Pinned) => agent::host_bytes("MemTotal"),
            Some(_) => self.device()?.memory_bytes() as u64,
        })
    }

    fn granule(self) -> Result<u64> {
        match self.kind {
            Some(Kind::Device) => Ok(memory::granule(&*self.context()?, Kind::Device)),
            kind => Ok(kind.map_or(0, |_| ALIGNMENT)),
        }
    }

    pub fn allocate(self, size: usize, pointer: Out<Address>) -> Result<()> {
        require(size > 0 && !pointer.is_null())?;
        let kind = self.kind.filter(|_| self.size().is_ok_and(|most| size as u64 <= most)).ok_or(INVALID_ALLOCATION)?;
        pointer.set(memory::allocate(&self.context()?, kind, size as u64)? as Address)
    }

    /// Whether an agent can use the pool's pointers.
    fn access(self, agent: Agent) -> Result<u32> {
        let (device, is_own) = (self.device()?, agent.ordinal() == self.owner.ordinal());
        let reaches = match (agent, self.kind) {
            (_, None) => false,
            (Agent::Host, kind) => kind != Some(Kind::Device) || device.properties().isLargeBar != 0,
            (Agent::Device(other), _) => std::ptr::eq(other, device) || peer::can_access(other, device),
        };
        Ok(match (is_own, reaches) {
            (true, _) => ALLOWED_BY_DEFAULT,
            (_, false) => NEVER_ALLOWED,
            _ if self.owner.device().is_none() => ALLOWED_BY_DEFAULT,
            _ => DISALLOWED_BY_DEFAULT,
        })
    }

    /// The attributes that regions and pools number alike.
    fn tell(self, attribute: u32, value: Answer) -> Result<()> {
        match attribute {
            /* SEGMENT */ 0 => value.give(self.kind.map_or(SEGMENT_GROUP, |_| 0)),
            /* GLOBAL_FLAGS */ 1 => value.give(self.flags),
            /* SIZE */ 2 => value.give(self.size()?),
            /* RUNTIME_ALLOC_ALLOWED */ 5 => value.give(self.kind.is_some()),
            /* RUNTIME_ALLOC_GRANULE */ 6 => value.give(self.granule()?),
            /* RUNTIME_ALLOC_ALIGNMENT */ 7 => value.give(self.kind.map_or(0, |_| ALIGNMENT)),
            _ => require(false),
        }
    }

    fn most_bytes(self) -> Result<u64> {
        self.kind.map_or(Ok(0), |_| self.size())
    }
}

/// A device has its own, and then the host's.
pub extern "C" fn hsa_agent_iterate_regions(agent: Handle, callback: Visit, data: Address) -> Status {
    hsa!(hsa_agent_iterate_regions(agent, callback, data), {
        let agent = Agent::find(agent)?;
        let mut all = Pool::all_of(agent)?;
        // Programs take a fine-grained region for system memory.
        all.retain(|pool| pool.kind != Some(Kind::FineGrained));
        if agent.device().is_some() {
            all.extend(Pool::all_of(Agent::Host)?);
        }
        all.retain(|pool| pool.access(agent) != Ok(NEVER_ALLOWED));
        visit_all(all.into_iter().map(Pool::handle).collect(), callback, data)
    })
}

pub extern "C" fn hsa_region_get_info(region: Handle, attribute: u32, value: Answer) -> Status {
    hsa!(hsa_region_get_info(region, attribute, value), {
        let pool = Pool::find(region, INVALID_REGION)?;
        match attribute {
            /* ALLOC_MAX_SIZE */ 4 => value.give(pool.most_bytes()?),
            /* HOST_ACCESSIBLE */ 0xa000 => value.give(pool.access(Agent::Host)? == ALLOWED_BY_DEFAULT),
            /* BASE */ 0xa001 => value.give(0u64),
            /* ALLOC_MAX_PRIVATE_WORKGROUP_SIZE, BUS_WIDTH, MAX_CLOCK_FREQUENCY */
            8 | 0xa002 | 0xa003 => value.give(0u32),
            _ => pool.tell(attribute, value),
        }
    })
}

pub extern "C" fn hsa_amd_agent_iterate_memory_pools(agent: Handle, callback: Visit, data: Address) -> Status {
    hsa!(hsa_amd_agent_iterate_memory_pools(agent, callback, data), {
        visit_all(Pool::all_of(Agent::find(agent)?)?.into_iter().map(Pool::handle).collect(), callback, data)
    })
}

pub extern "C" fn hsa_amd_memory_pool_get_info(pool: Handle, attribute: u32, value: Answer) -> Status {
    hsa!(hsa_amd_memory_pool_get_info(pool, attribute, value), {
        let pool = Pool::find(pool, INVALID_MEMORY_POOL)?;
        let allows = |agent| pool.access(agent) == Ok(ALLOWED_BY_DEFAULT);
        match attribute {
            /* ACCESSIBLE_BY_ALL */ 15 => value.give(Agent::all()?.into_iter().all(allows)),
            /* ALLOC_MAX_SIZE */ 16 => value.give(pool.most_bytes()?),
            /* LOCATION */ 17 => value.give(u32::from(pool.owner.device().is_some())),
            /* RUNTIME_ALLOC_REC_GRANULE */ 18 => value.give(pool.granule()?),
            _ => pool.tell(attribute, value),
        }
    })
}

/// Every link is one hop of PCIe, with no figures.
pub extern "C" fn hsa_amd_agent_memory_pool_get_info(
    agent: Handle,
    pool: Handle,
    attribute: u32,
    value: Answer,
) -> Status {
    hsa!(hsa_amd_agent_memory_pool_get_info(agent, pool, attribute, value), {
        let (agent, pool) = (Agent::find(agent)?, Pool::find(pool, INVALID_MEMORY_POOL)?);
        let access = pool.access(agent)?;
        let is_linked = access != NEVER_ALLOWED && agent.ordinal() != pool.owner.ordinal();
        let atomics = agent.device().unwrap_or(pool.device()?).properties().hostNativeAtomicSupported != 0;
        match attribute {
            /* ACCESS */ 0 => value.give(access),
            /* NUM_LINK_HOPS */ 1 => value.give(u32::from(is_linked)),
            /* LINK_INFO */
            2 if is_linked => value.give([0, 0, 0, 0, u32::from(atomics) * 0x01_01_01, LINK_PCIE, 0]),
            _ => require(attribute == 2),
        }
    })
}

/// Always false.
pub extern "C" fn hsa_amd_memory_pool_can_migrate(from: Handle, to: Handle, result: Out<bool>) -> Status {
    hsa!(hsa_amd_memory_pool_can_migrate(from, to, result), {
        Pool::find(from, INVALID_MEMORY_POOL).and(Pool::find(to, INVALID_MEMORY_POOL)).and_then(|_| result.set(false))
    })
}
