//! What a device says about itself: the limits that hipvk honours, in AMD's terms.

use std::ffi::c_char;

use super::code::target;
use super::device::Device;
use crate::abi::*;
use crate::vulkan::{Ability, Adapter, AdapterKind};

pub const MOST_THREADS: u32 = 1024;
/// What AMD's devices have. Where the driver has less, a kernel that needs more gets device memory.
pub const MOST_LDS_BYTES: u32 = 64 * 1024;
const MOST_CPU_THREADS: u32 = 32;
pub const REGISTERS: u32 = 64 * 1024;
/// The alignment of every device allocation, and of the rows of a pitched one.
pub const PITCH_ALIGNMENT: usize = 256;
/// Vulkan tells no clock rate. This is the rate of a clock that counts nanoseconds.
pub const CLOCK_KILOHERTZ: i32 = 1_000_000;

/// The device's multiprocessors, and what each holds at once.
pub struct Processors {
    pub count: u32,
    pub threads: u32,
    pub blocks: u32,
    /// The waves that one block can have.
    block_waves: u32,
    /// The LDS that a block may ask for, and that which the driver really has.
    pub lds_bytes: u32,
    pub shared_bytes: u32,
    /// The most waves that the device can hold. If this is not known, the other figures are guesses.
    pub most_waves: Option<u32>,
    /// Whether grids on two of the adapter's devices can wait for each other. They then share its multiprocessors.
    pub grids_meet: bool,
}

impl Processors {
    pub(super) fn of(adapter: &Adapter) -> Self {
        let limits = &adapter.limits;
        let (count, threads, blocks, waves) = match (adapter.kind, limits.multiprocessors) {
            (_, Some((count, subgroups))) => (count, subgroups * limits.subgroup_size, 16, Some(subgroups)),
            // Each of lavapipe's threads runs one block to its end.
            (AdapterKind::Cpu, _) => {
                let cores = std::thread::available_parallelism().map_or(1, |cores| cores.get() as u32);
                let asked = std::env::var("LP_NUM_THREADS").ok().and_then(|threads| threads.parse().ok());
                (asked.unwrap_or(cores).clamp(1, MOST_CPU_THREADS), MOST_THREADS, 1, None)
            }
            // The driver does not tell, so this is a small GPU's figure.
            _ => (8, MOST_THREADS, 8, None),
        };
        // Lavapipe may count more cores than this process has the use of.
        let on_cpu = (adapter.kind == AdapterKind::Cpu).then_some(MOST_CPU_THREADS * MOST_THREADS / 32);
        let most_waves = waves.map(|waves| waves * count).or(on_cpu);
        let grids_meet =
            adapter.kind == AdapterKind::Cpu && adapter.has(Ability::CoherentSystemMemory) && !adapter.shares_device();
        Self {
            count,
            threads,
            blocks,
            block_waves: limits.workgroup_invocations / limits.subgroup_size,
            lds_bytes: MOST_LDS_BYTES,
            shared_bytes: limits.shared_bytes,
            most_waves,
            grids_meet,
        }
    }

    /// A wave takes a whole subgroup, so a driver with wide subgroups or small workgroups has smaller blocks than AMD's.
    pub fn block_threads(&self, wave_size: u32) -> u32 {
        MOST_THREADS.min(self.block_waves * wave_size)
    }
}

/// A C string in a fixed array, cut to fit.
fn text<const N: usize>(text: &str) -> [c_char; N] {
    std::array::from_fn(|at| text.as_bytes().get(at).filter(|_| at + 1 < N).map_or(0, |&byte| byte as c_char))
}

impl Device {
    pub fn name(&self) -> &str {
        &self.adapter.name
    }

    pub fn chip_id(&self) -> u32 {
        self.adapter.chip_id
    }

    pub fn uuid(&self) -> hipUUID {
        hipUUID { bytes: self.identity.uuid.map(|byte| byte as c_char) }
    }

    /// The PCI domain, bus, device and function. A device that is on no bus has its position among all as its bus.
    pub fn pci_address(&self) -> [u32; 4] {
        self.identity.pci
    }

    pub fn memory_bytes(&self) -> usize {
        self.adapter.limits.memory_bytes as usize
    }

    pub fn has_coherent_memory(&self) -> bool {
        let placed = self.adapter.has(Ability::PlacedMapping) && self.adapter.kind != AdapterKind::Cpu;
        placed || self.adapter.has(Ability::CoherentSystemMemory)
    }

    /// Whether kernels can use any memory of the process. The memory checker knows only HIP's allocations.
    pub fn has_pageable_access(&self) -> bool {
        self.adapter.has(Ability::HostAddresses) && !super::checker::is_on()
    }

    #[cfg(unix)]
    pub fn has_images(&self) -> bool {
        self.adapter.has(Ability::Images) && target::has_images()
    }

    /// Zero where kernels cannot read the time.
    pub fn wall_clock_kilohertz(&self) -> i32 {
        if self.adapter.has(Ability::DeviceClock) { CLOCK_KILOHERTZ } else { 0 }
    }

    pub fn has_virtual_memory(&self) -> bool {
        self.adapter.has(Ability::HostAddresses) || self.adapter.has(Ability::SparseBuffers)
    }

    pub fn processors(&self) -> Processors {
        Processors::of(&self.adapter)
    }

    /// The flags match the compiler's `__HIP_ARCH_HAS_*__` macros, which deny surface functions though they work.
    fn architecture(&self) -> hipDeviceArch_t {
        HIP_ARCH_HAS_GLOBAL_INT32_ATOMICS
            | HIP_ARCH_HAS_GLOBAL_FLOAT_ATOMIC_EXCH
            | HIP_ARCH_HAS_SHARED_INT32_ATOMICS
            | HIP_ARCH_HAS_SHARED_FLOAT_ATOMIC_EXCH
            | HIP_ARCH_HAS_FLOAT_ATOMIC_ADD
            | HIP_ARCH_HAS_WARP_VOTE
            | HIP_ARCH_HAS_WARP_BALLOT
            | HIP_ARCH_HAS_WARP_SHUFFLE
            | HIP_ARCH_HAS_THREAD_FENCE_SYSTEM
            | HIP_ARCH_HAS_3D_GRID
            | HIP_ARCH_HAS_GLOBAL_INT64_ATOMICS
            | HIP_ARCH_HAS_SHARED_INT64_ATOMICS
            | HIP_ARCH_HAS_DOUBLES
    }

    /// Zero stands for a feature that hipvk lacks, and for a figure that Vulkan does not tell. Asking fixes the target.
    pub fn properties(&self) -> hipDeviceProp_tR0600 {
        let (adapter, processors, (major, minor)) = (&self.adapter, self.processors(), target::version());
        let [domain, bus, device, _] = self.pci_address().map(|part| part as i32);
        let (lds, queues) = (processors.lds_bytes as usize, i32::from(self.seat.queue_count() > 1));
        let threads = processors.block_threads(target::wave_size()) as i32;
        let shares_addresses = adapter.kind == AdapterKind::Cpu
            || [Ability::HostImport, Ability::PlacedMapping].into_iter().any(|ability| adapter.has(ability));
        hipDeviceProp_tR0600 {
            name: text(self.name()),
            uuid: self.uuid(),
            gcnArchName: text(&target::id(self.has_pageable_access())),
            major,
            minor,
            arch: self.architecture(),
            warpSize: target::wave_size() as i32,
            integrated: (adapter.kind != AdapterKind::Discrete).into(),
            pciDomainID: domain,
            pciBusID: bus,
            pciDeviceID: device,
            clockRate: CLOCK_KILOHERTZ,
            clockInstructionRate: if adapter.has(Ability::Clock) { CLOCK_KILOHERTZ } else { 0 },

            maxThreadsPerBlock: threads,
            maxThreadsDim: [threads; 3],
            maxGridSize: [i32::MAX, 65536, 65536],
            multiProcessorCount: processors.count as i32,
            maxThreadsPerMultiProcessor: processors.threads as i32,
            maxBlocksPerMultiProcessor: processors.blocks as i32,
            regsPerBlock: REGISTERS as i32,
            regsPerMultiprocessor: REGISTERS as i32,
            sharedMemPerBlock: lds,
            sharedMemPerBlockOptin: lds,
            sharedMemPerMultiprocessor: lds,
            maxSharedMemoryPerMultiProcessor: lds,

            totalGlobalMem: self.memory_bytes(),
            totalConstMem: adapter.limits.buffer_bytes.min(i32::MAX as u64) as usize,
            memPitch: i32::MAX as usize,
            textureAlignment: PITCH_ALIGNMENT,
            texturePitchAlignment: PITCH_ALIGNMENT,
            surfaceAlignment: PITCH_ALIGNMENT,
            unifiedAddressing: 1,
            canMapHostMemory: shares_addresses.into(),
            managedMemory: shares_addresses.into(),
            directManagedMemAccessFromHost: shares_addresses.into(),
            concurrentManagedAccess: adapter.has(Ability::CoherentSystemMemory).into(),
            pageableMemoryAccess: self.has_pageable_access().into(),
            pageableMemoryAccessUsesHostPageTables: self.has_pageable_access().into(),
            hostNativeAtomicSupported: adapter.has(Ability::CoherentSystemMemory).into(),
            isLargeBar: adapter.has(Ability::HostAddresses).into(),
            memoryPoolsSupported: 1,
            memoryPoolSupportedHandleTypes: match adapter.has(Ability::ExternalMemory) {
                true => hipMemHandleTypePosixFileDescriptor,
                false => hipMemHandleTypeNone,
            },
            ipcEventSupported: cfg!(unix).into(),
            hostRegisterSupported: adapter.has(Ability::HostImport).into(),
            canUseHostPointerForRegisteredMem: (adapter.kind == AdapterKind::Cpu).into(),
            globalL1CacheSupported: 1,
            localL1CacheSupported: 1,

            cooperativeLaunch: processors.most_waves.is_some().into(),
            cooperativeMultiDeviceLaunch: processors.grids_meet.into(),
            cooperativeMultiDeviceUnmatchedFunc: processors.grids_meet.into(),
            cooperativeMultiDeviceUnmatchedGridDim: processors.grids_meet.into(),
            cooperativeMultiDeviceUnmatchedBlockDim: processors.grids_meet.into(),
            cooperativeMultiDeviceUnmatchedSharedMem: processors.grids_meet.into(),
            streamPrioritiesSupported: 1,
            concurrentKernels: queues,
            deviceOverlap: queues,
            asyncEngineCount: queues,
            ..super::texture::describe(adapter)
        }
    }
}
