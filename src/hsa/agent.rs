//! Agents: the host, and then each of HIP's devices in its order.

use std::sync::Arc;

use super::boundary::*;
use super::{image, isa, system};
use crate::runtime::code::target;
use crate::runtime::device::{self, Device};
use crate::runtime::hsa::queue::{FEATURE_KERNEL_DISPATCH, LEAST_PACKETS, MOST_PACKETS, MOST_QUEUES};
use crate::runtime::properties::CLOCK_KILOHERTZ;
use crate::runtime::{Context, hsa, memory};

pub const ROUND_TO_NEAREST: u32 = 2;
pub const PROFILE_FULL: u32 = 1;
const FIRST_HANDLE: Handle = 0xa6e0_0000;
const NAME_BYTES: usize = 64;
const UUID_BYTES: usize = 21;

#[derive(Clone, Copy)]
pub enum Agent {
    Host,
    Device(&'static Device),
}

/// The value in a line such as `MemTotal: 8 kB` of a file in /proc.
pub fn host_fact(file: &str, name: &str) -> Option<String> {
    let facts = std::fs::read_to_string(format!("/proc/{file}")).ok()?;
    let mut pairs = facts.lines().filter_map(|line| line.split_once(':'));
    pairs.find(|(key, _)| key.trim() == name).map(|(_, value)| value.trim().to_owned())
}

pub fn host_bytes(name: &str) -> u64 {
    host_fact("meminfo", name).and_then(|size| size.strip_suffix(" kB")?.parse::<u64>().ok()).unwrap_or(0) << 10
}

/// The handle of a device's agent, or with -1 the host's.
pub fn handle_of(ordinal: i32) -> Handle {
    FIRST_HANDLE + (ordinal + 1) as u64
}

impl Agent {
    pub fn all() -> Result<Vec<Self>> {
        Ok([Self::Host].into_iter().chain(device::all()?.iter().map(Self::Device)).collect())
    }

    pub fn find(handle: Handle) -> Result<Self> {
        Ok(Self::all()?.get(handle.wrapping_sub(FIRST_HANDLE) as usize).copied().ok_or(INVALID_AGENT)?)
    }

    /// The host is the wrong agent for what needs a device.
    pub fn find_device(handle: Handle) -> Result<&'static Device> {
        Ok(Self::find(handle)?.device().ok_or(INVALID_AGENT)?)
    }

    pub fn find_all(handles: In<Handle>, count: usize) -> Result<Vec<Self>> {
        handles.list(count)?.iter().map(|&handle| Self::find(handle)).collect()
    }

    pub fn device(self) -> Option<&'static Device> {
        if let Self::Device(device) = self { Some(device) } else { None }
    }

    /// As HIP numbers it: -1 for the host.
    pub fn ordinal(self) -> i32 {
        self.device().map_or(-1, Device::ordinal)
    }

    pub fn handle(self) -> Handle {
        handle_of(self.ordinal())
    }

    /// The host is the wrong agent for what needs one.
    pub fn context(self) -> Result<Arc<Context>> {
        self.device().ok_or(INVALID_AGENT)?.context()
    }

    /// The attributes that are 32-bit numbers. Zero stands for a figure that Vulkan does not tell, or that the host has not.
    fn number(self, attribute: u32) -> Option<u32> {
        let of_device = |figure: &dyn Fn(&Device) -> u32| self.device().map_or(0, figure);
        let on_device = |figure| of_device(&|_| figure);
        let cores = || std::thread::available_parallelism().map_or(1, |cores| cores.get() as u32);
        let megahertz =
            || host_fact("cpuinfo", "cpu MHz").and_then(|text| text.parse::<f32>().ok()).unwrap_or(0.) as u32;
        Some(match attribute {
            /* FEATURE */ 2 => on_device(FEATURE_KERNEL_DISPATCH),
            /* MACHINE_MODEL */ 3 => system::LARGE_MODEL,
            /* PROFILE */ 4 => PROFILE_FULL - on_device(PROFILE_FULL),
            /* DEFAULT_FLOAT_ROUNDING_MODE */ 5 => ROUND_TO_NEAREST,
            /* BASE_PROFILE_DEFAULT_FLOAT_ROUNDING_MODES */ 23 => ROUND_TO_NEAREST,
            /* WAVEFRONT_SIZE */ 6 => of_device(&|_| target::wave_size()),
            /* WORKGROUP_MAX_SIZE */ 8 => of_device(&block_threads),
            /* GRID_MAX_SIZE */ 10 => on_device(u32::MAX),
            /* FBARRIER_MAX_SIZE */ 11 => on_device(isa::FBARRIERS),
            /* QUEUES_MAX */ 12 => on_device(MOST_QUEUES),
            /* QUEUE_MIN_SIZE */ 13 => on_device(LEAST_PACKETS),
            /* QUEUE_MAX_SIZE */ 14 => on_device(MOST_PACKETS),
            /* QUEUE_TYPE */ 15 => 0,
            /* NODE, DRIVER_NODE_ID, DRIVER_UID */ 16 | 0xa004 | 0xa112 => (self.ordinal() + 1) as u32,
            /* DEVICE */ 17 => on_device(1),
            /* CHIP_ID */ 0xa000 => of_device(&Device::chip_id),
            /* COMPUTE_UNIT_COUNT, COOPERATIVE_ */
            0xa002 | 0xa014 => self.device().map_or_else(cores, |it| it.processors().count),
            /* MAX_CLOCK_FREQUENCY */
            0xa003 => self.device().map_or_else(megahertz, |_| CLOCK_KILOHERTZ as u32 / 1000),
            /* BDFID */
            0xa006 => {
                of_device(&|it| it.pci_address().into_iter().zip([0, 256, 8, 1]).map(|(part, step)| part * step).sum())
            }
            /* MAX_WAVES_PER_CU */ 0xa00a => of_device(&|it| it.processors().threads / target::wave_size()),
            /* NUM_SIMDS_PER_CU, _SHADER_ENGINES, _SHADER_ARRAYS_PER_SE, _SDMA_ENG, _XCC */
            0xa00b..=0xa00d | 0xa10a | 0xa111 => on_device(1),
            /* DOMAIN */ 0xa00f => of_device(&|it| it.pci_address()[0]),
            // The size of a cache line, watch points, the memory's bus, revisions, firmware, XGMI and the IOMMU.
            0xa001 | 0xa005 | 0xa007 | 0xa008 | 0xa012 | 0xa107..=0xa109 | 0xa10b | 0xa110 => 0,
            _ => return None,
        })
    }

    fn tell(self, attribute: u32, value: Answer) -> Result<()> {
        if let Some(number) = self.number(attribute) {
            return value.give(number);
        }
        let device = self.device();
        let host_name = || host_fact("cpuinfo", "model name").unwrap_or_else(|| "CPU".into());
        let has =
            |test: &dyn Fn(&crate::abi::hipDeviceProp_tR0600) -> i32| device.map(|it| test(&it.properties()) != 0);
        let uuid = |device: &Device| {
            let halves = u128::from_be_bytes(device.uuid().bytes.map(|byte| byte as u8));
            format!("GPU-{:016x}", (halves >> 64) as u64 ^ halves as u64)
        };
        match attribute {
            /* NAME */
            0 => value.give_text(&device.map_or_else(host_name, |_| target::processor().into()), NAME_BYTES),
            /* VENDOR_NAME */ 1 => value.give_text(device.map_or("CPU", |_| "AMD"), NAME_BYTES),
            /* WORKGROUP_MAX_DIM */ 7 => value.give([device.map_or(0, |device| block_threads(device) as u16); 3]),
            /* GRID_MAX_DIM */ 9 => value.give([device.map_or(0, |_| u32::MAX); 3]),
            /* CACHE_SIZE */ 18 => value.give([0u32; 4]),
            /* ISA */ 19 => value.give(device.map_or(0, |_| isa::own())),
            /* EXTENSIONS */ 20 => value.give(system::extension_mask(Some(self))?),
            /* VERSION_MAJOR, _MINOR */ 21 | 22 => value.give(system::VERSION[attribute as usize - 21]),
            /* FAST_F16_OPERATION */ 24 => value.give(device.is_some()),
            0x3000..=0x300c => image::tell_limit(self, attribute, value),
            /* PRODUCT_NAME */
            0xa009 => value.give_text(&device.map_or_else(host_name, |it| it.name().into()), NAME_BYTES),
            /* HDP_FLUSH */ 0xa00e => value.give([0u64; 2]),
            /* COOPERATIVE_QUEUES */ 0xa010 => value.give(has(&|it| it.cooperativeLaunch).unwrap_or(false)),
            /* UUID */ 0xa011 => value.give_text(&device.map_or("CPU-XX".into(), uuid), UUID_BYTES),
            /* SVM_DIRECT_HOST_ACCESS */ 0xa013 => value.give(has(&|it| it.isLargeBar).unwrap_or(true)),
            /* MEMORY_AVAIL */
            0xa015 if device.is_none() => value.give(host_bytes("MemAvailable")),
            0xa015 => value.give(memory::usage(&*self.context()?).0),
            /* TIMESTAMP_FREQUENCY */ 0xa016 => value.give(system::TICKS_PER_SECOND),
            /* NEAREST_CPU */ 0xa113 => value.give(device.map_or(0, |_| Self::Host.handle())),
            /* MEMORY_PROPERTIES, AQL_EXTENSIONS, SCRATCH_LIMIT_MAX, _CURRENT */
            0xa114..=0xa117 => value.give(0u64),
            /* CLOCK_COUNTERS */
            0xa118 => value.give([hsa::now()].map(|now| [now, now, now, system::TICKS_PER_SECOND])),
            _ => require(false),
        }
    }
}

/// The host comes first, and then HIP's devices in their order.
pub extern "C" fn hsa_iterate_agents(callback: Visit, data: Address) -> Status {
    hsa!(hsa_iterate_agents(callback, data), {
        visit_all(Agent::all()?.into_iter().map(Agent::handle).collect(), callback, data)
    })
}

/// A device's name is its `gcnArchName`, and its product name is Vulkan's. A figure that Vulkan does not tell is 0.
pub extern "C" fn hsa_agent_get_info(agent: Handle, attribute: u32, value: Answer) -> Status {
    hsa!(hsa_agent_get_info(agent, attribute, value), Agent::find(agent)?.tell(attribute, value))
}

/// There are none.
pub extern "C" fn hsa_agent_get_exception_policies(agent: Handle, profile: u32, mask: Out<u16>) -> Status {
    hsa!(hsa_agent_get_exception_policies(agent, profile, mask), {
        Agent::find(agent).and(require(profile <= PROFILE_FULL)).and_then(|()| mask.set(0))
    })
}

/// Vulkan tells of none.
pub extern "C" fn hsa_agent_iterate_caches(agent: Handle, callback: Visit, data: Address) -> Status {
    hsa!(hsa_agent_iterate_caches(agent, callback, data), Agent::find(agent).and(visit_all(Vec::new(), callback, data)))
}

/// Always coherent.
pub extern "C" fn hsa_amd_coherency_get_type(agent: Handle, kind: Out<u32>) -> Status {
    hsa!(hsa_amd_coherency_get_type(agent, kind), {
        Agent::find_device(agent)?;
        kind.set(0)
    })
}

fn block_threads(device: &Device) -> u32 {
    device.processors().block_threads(target::wave_size())
}
