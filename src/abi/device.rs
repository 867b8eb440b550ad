//! Devices and contexts.

use super::*;

/// A C bit-field struct; the `HIP_ARCH_*` constants are its bits.
pub type hipDeviceArch_t = c_uint;
pub const HIP_ARCH_HAS_GLOBAL_INT32_ATOMICS: hipDeviceArch_t = 1 << 0;
pub const HIP_ARCH_HAS_GLOBAL_FLOAT_ATOMIC_EXCH: hipDeviceArch_t = 1 << 1;
pub const HIP_ARCH_HAS_SHARED_INT32_ATOMICS: hipDeviceArch_t = 1 << 2;
pub const HIP_ARCH_HAS_SHARED_FLOAT_ATOMIC_EXCH: hipDeviceArch_t = 1 << 3;
pub const HIP_ARCH_HAS_FLOAT_ATOMIC_ADD: hipDeviceArch_t = 1 << 4;
pub const HIP_ARCH_HAS_GLOBAL_INT64_ATOMICS: hipDeviceArch_t = 1 << 5;
pub const HIP_ARCH_HAS_SHARED_INT64_ATOMICS: hipDeviceArch_t = 1 << 6;
pub const HIP_ARCH_HAS_DOUBLES: hipDeviceArch_t = 1 << 7;
pub const HIP_ARCH_HAS_WARP_VOTE: hipDeviceArch_t = 1 << 8;
pub const HIP_ARCH_HAS_WARP_BALLOT: hipDeviceArch_t = 1 << 9;
pub const HIP_ARCH_HAS_WARP_SHUFFLE: hipDeviceArch_t = 1 << 10;
pub const HIP_ARCH_HAS_FUNNEL_SHIFT: hipDeviceArch_t = 1 << 11;
pub const HIP_ARCH_HAS_THREAD_FENCE_SYSTEM: hipDeviceArch_t = 1 << 12;
pub const HIP_ARCH_HAS_SYNC_THREADS_EXT: hipDeviceArch_t = 1 << 13;
pub const HIP_ARCH_HAS_SURFACE_FUNCS: hipDeviceArch_t = 1 << 14;
pub const HIP_ARCH_HAS_3D_GRID: hipDeviceArch_t = 1 << 15;
pub const HIP_ARCH_HAS_DYNAMIC_PARALLELISM: hipDeviceArch_t = 1 << 16;

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipUUID {
    pub bytes: [c_char; 16],
}

pub type hipDeviceProp_t = hipDeviceProp_tR0600;

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipDeviceProp_tR0600 {
    pub name: [c_char; 256],
    pub uuid: hipUUID,
    pub luid: [c_char; 8],
    pub luidDeviceNodeMask: c_uint,
    pub totalGlobalMem: usize,
    pub sharedMemPerBlock: usize,
    pub regsPerBlock: c_int,
    pub warpSize: c_int,
    pub memPitch: usize,
    pub maxThreadsPerBlock: c_int,
    pub maxThreadsDim: [c_int; 3],
    pub maxGridSize: [c_int; 3],
    pub clockRate: c_int,
    pub totalConstMem: usize,
    pub major: c_int,
    pub minor: c_int,
    pub textureAlignment: usize,
    pub texturePitchAlignment: usize,
    pub deviceOverlap: c_int,
    pub multiProcessorCount: c_int,
    pub kernelExecTimeoutEnabled: c_int,
    pub integrated: c_int,
    pub canMapHostMemory: c_int,
    pub computeMode: c_int,
    pub maxTexture1D: c_int,
    pub maxTexture1DMipmap: c_int,
    pub maxTexture1DLinear: c_int,
    pub maxTexture2D: [c_int; 2],
    pub maxTexture2DMipmap: [c_int; 2],
    pub maxTexture2DLinear: [c_int; 3],
    pub maxTexture2DGather: [c_int; 2],
    pub maxTexture3D: [c_int; 3],
    pub maxTexture3DAlt: [c_int; 3],
    pub maxTextureCubemap: c_int,
    pub maxTexture1DLayered: [c_int; 2],
    pub maxTexture2DLayered: [c_int; 3],
    pub maxTextureCubemapLayered: [c_int; 2],
    pub maxSurface1D: c_int,
    pub maxSurface2D: [c_int; 2],
    pub maxSurface3D: [c_int; 3],
    pub maxSurface1DLayered: [c_int; 2],
    pub maxSurface2DLayered: [c_int; 3],
    pub maxSurfaceCubemap: c_int,
    pub maxSurfaceCubemapLayered: [c_int; 2],
    pub surfaceAlignment: usize,
    pub concurrentKernels: c_int,
    pub ECCEnabled: c_int,
    pub pciBusID: c_int,
    pub pciDeviceID: c_int,
    pub pciDomainID: c_int,
    pub tccDriver: c_int,
    pub asyncEngineCount: c_int,
    pub unifiedAddressing: c_int,
    pub memoryClockRate: c_int,
    pub memoryBusWidth: c_int,
    pub l2CacheSize: c_int,
    pub persistingL2CacheMaxSize: c_int,
    pub maxThreadsPerMultiProcessor: c_int,
    pub streamPrioritiesSupported: c_int,
    pub globalL1CacheSupported: c_int,
    pub localL1CacheSupported: c_int,
    pub sharedMemPerMultiprocessor: usize,
    pub regsPerMultiprocessor: c_int,
    pub managedMemory: c_int,
    pub isMultiGpuBoard: c_int,
    pub multiGpuBoardGroupID: c_int,
    pub hostNativeAtomicSupported: c_int,
    pub singleToDoublePrecisionPerfRatio: c_int,
    pub pageableMemoryAccess: c_int,
    pub concurrentManagedAccess: c_int,
    pub computePreemptionSupported: c_int,
    pub canUseHostPointerForRegisteredMem: c_int,
    pub cooperativeLaunch: c_int,
    pub cooperativeMultiDeviceLaunch: c_int,
    pub sharedMemPerBlockOptin: usize,
    pub pageableMemoryAccessUsesHostPageTables: c_int,
    pub directManagedMemAccessFromHost: c_int,
    pub maxBlocksPerMultiProcessor: c_int,
    pub accessPolicyMaxWindowSize: c_int,
    pub reservedSharedMemPerBlock: usize,
    pub hostRegisterSupported: c_int,
    pub sparseHipArraySupported: c_int,
    pub hostRegisterReadOnlySupported: c_int,
    pub timelineSemaphoreInteropSupported: c_int,
    pub memoryPoolsSupported: c_int,
    pub gpuDirectRDMASupported: c_int,
    pub gpuDirectRDMAFlushWritesOptions: c_uint,
    pub gpuDirectRDMAWritesOrdering: c_int,
    pub memoryPoolSupportedHandleTypes: c_uint,
    pub deferredMappingHipArraySupported: c_int,
    pub ipcEventSupported: c_int,
    pub clusterLaunch: c_int,
    pub unifiedFunctionPointers: c_int,
    pub reserved: [c_int; 63],
    pub hipReserved: [c_int; 32],
    pub gcnArchName: [c_char; 256],
    pub maxSharedMemoryPerMultiProcessor: usize,
    pub clockInstructionRate: c_int,
    pub arch: hipDeviceArch_t,
    pub hdpMemFlushCntl: *mut c_uint,
    pub hdpRegFlushCntl: *mut c_uint,
    pub cooperativeMultiDeviceUnmatchedFunc: c_int,
    pub cooperativeMultiDeviceUnmatchedGridDim: c_int,
    pub cooperativeMultiDeviceUnmatchedBlockDim: c_int,
    pub cooperativeMultiDeviceUnmatchedSharedMem: c_int,
    pub isLargeBar: c_int,
    pub asicRevision: c_int,
}

pub type hipComputeMode = c_uint;
pub const hipComputeModeDefault: hipComputeMode = 0;
pub const hipComputeModeExclusive: hipComputeMode = 1;
pub const hipComputeModeProhibited: hipComputeMode = 2;
pub const hipComputeModeExclusiveProcess: hipComputeMode = 3;

pub type hipFlushGPUDirectRDMAWritesOptions = c_uint;
pub const hipFlushGPUDirectRDMAWritesOptionHost: hipFlushGPUDirectRDMAWritesOptions = 0x1;
pub const hipFlushGPUDirectRDMAWritesOptionMemOps: hipFlushGPUDirectRDMAWritesOptions = 0x2;

pub type hipGPUDirectRDMAWritesOrdering = c_uint;
pub const hipGPUDirectRDMAWritesOrderingNone: hipGPUDirectRDMAWritesOrdering = 0;
pub const hipGPUDirectRDMAWritesOrderingOwner: hipGPUDirectRDMAWritesOrdering = 100;
pub const hipGPUDirectRDMAWritesOrderingAllDevices: hipGPUDirectRDMAWritesOrdering = 200;

pub struct ihipCtx_t(());
pub type hipCtx_t = *mut ihipCtx_t;

pub type hipDevice_t = c_int;

pub type hipDeviceP2PAttr = c_uint;
pub const hipDevP2PAttrPerformanceRank: hipDeviceP2PAttr = 0;
pub const hipDevP2PAttrAccessSupported: hipDeviceP2PAttr = 1;
pub const hipDevP2PAttrNativeAtomicSupported: hipDeviceP2PAttr = 2;
pub const hipDevP2PAttrHipArrayAccessSupported: hipDeviceP2PAttr = 3;

pub type hipLimit_t = c_uint;
pub const hipLimitStackSize: hipLimit_t = 0x0;
pub const hipLimitPrintfFifoSize: hipLimit_t = 0x1;
pub const hipLimitMallocHeapSize: hipLimit_t = 0x2;
pub const hipExtLimitScratchMin: hipLimit_t = 0x1000;
pub const hipExtLimitScratchMax: hipLimit_t = 0x1001;
pub const hipExtLimitScratchCurrent: hipLimit_t = 0x1002;
pub const hipLimitRange: hipLimit_t = 0x1003;

pub const hipDeviceScheduleAuto: c_uint = 0x0;
pub const hipDeviceScheduleSpin: c_uint = 0x1;
pub const hipDeviceScheduleYield: c_uint = 0x2;
pub const hipDeviceScheduleBlockingSync: c_uint = 0x4;
pub const hipDeviceScheduleMask: c_uint = 0x7;
pub const hipDeviceMapHost: c_uint = 0x8;
pub const hipDeviceLmemResizeToMax: c_uint = 0x10;

pub const hipCpuDeviceId: c_int = -1;

pub const hipInvalidDeviceId: c_int = -2;

zero_default![hipUUID, hipDeviceProp_tR0600,];
