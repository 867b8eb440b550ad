//! What programs built for HIP 5 see differently.

use super::*;

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipDeviceProp_tR0000 {
    pub name: [c_char; 256],
    pub totalGlobalMem: usize,
    pub sharedMemPerBlock: usize,
    pub regsPerBlock: c_int,
    pub warpSize: c_int,
    pub maxThreadsPerBlock: c_int,
    pub maxThreadsDim: [c_int; 3],
    pub maxGridSize: [c_int; 3],
    pub clockRate: c_int,
    pub memoryClockRate: c_int,
    pub memoryBusWidth: c_int,
    pub totalConstMem: usize,
    pub major: c_int,
    pub minor: c_int,
    pub multiProcessorCount: c_int,
    pub l2CacheSize: c_int,
    pub maxThreadsPerMultiProcessor: c_int,
    pub computeMode: c_int,
    pub clockInstructionRate: c_int,
    pub arch: hipDeviceArch_t,
    pub concurrentKernels: c_int,
    pub pciDomainID: c_int,
    pub pciBusID: c_int,
    pub pciDeviceID: c_int,
    pub maxSharedMemoryPerMultiProcessor: usize,
    pub isMultiGpuBoard: c_int,
    pub canMapHostMemory: c_int,
    pub gcnArch: c_int,
    pub gcnArchName: [c_char; 256],
    pub integrated: c_int,
    pub cooperativeLaunch: c_int,
    pub cooperativeMultiDeviceLaunch: c_int,
    pub maxTexture1DLinear: c_int,
    pub maxTexture1D: c_int,
    pub maxTexture2D: [c_int; 2],
    pub maxTexture3D: [c_int; 3],
    pub hdpMemFlushCntl: *mut c_uint,
    pub hdpRegFlushCntl: *mut c_uint,
    pub memPitch: usize,
    pub textureAlignment: usize,
    pub texturePitchAlignment: usize,
    pub kernelExecTimeoutEnabled: c_int,
    pub ECCEnabled: c_int,
    pub tccDriver: c_int,
    pub cooperativeMultiDeviceUnmatchedFunc: c_int,
    pub cooperativeMultiDeviceUnmatchedGridDim: c_int,
    pub cooperativeMultiDeviceUnmatchedBlockDim: c_int,
    pub cooperativeMultiDeviceUnmatchedSharedMem: c_int,
    pub isLargeBar: c_int,
    pub asicRevision: c_int,
    pub managedMemory: c_int,
    pub directManagedMemAccessFromHost: c_int,
    pub concurrentManagedAccess: c_int,
    pub pageableMemoryAccess: c_int,
    pub pageableMemoryAccessUsesHostPageTables: c_int,
}

/// `hipMemoryType` as HIP 5 numbers it. It has no value for unregistered memory.
pub const HIP5_MEMORY_TYPE_HOST: hipMemoryType = 0;
pub const HIP5_MEMORY_TYPE_DEVICE: hipMemoryType = 1;
pub const HIP5_MEMORY_TYPE_ARRAY: hipMemoryType = 2;
pub const HIP5_MEMORY_TYPE_UNIFIED: hipMemoryType = 3;
pub const HIP5_MEMORY_TYPE_MANAGED: hipMemoryType = 4;

pub const HIP5_DEVICE_LMEM_RESIZE_TO_MAX: c_uint = 0x16;

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct HIP5_MEMCPY3D {
    pub srcXInBytes: c_uint,
    pub srcY: c_uint,
    pub srcZ: c_uint,
    pub srcLOD: c_uint,
    pub srcMemoryType: hipMemoryType,
    pub srcHost: *const c_void,
    pub srcDevice: hipDeviceptr_t,
    pub srcArray: hipArray_t,
    pub srcPitch: c_uint,
    pub srcHeight: c_uint,
    pub dstXInBytes: c_uint,
    pub dstY: c_uint,
    pub dstZ: c_uint,
    pub dstLOD: c_uint,
    pub dstMemoryType: hipMemoryType,
    pub dstHost: *mut c_void,
    pub dstDevice: hipDeviceptr_t,
    pub dstArray: hipArray_t,
    pub dstPitch: c_uint,
    pub dstHeight: c_uint,
    pub WidthInBytes: c_uint,
    pub Height: c_uint,
    pub Depth: c_uint,
}

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct HIP5_MEM_ALLOCATION_PROP {
    pub compressionType: c_uchar,
    pub location: hipMemLocation,
    pub requestedHandleType: hipMemAllocationHandleType,
    pub r#type: hipMemAllocationType,
    pub usage: c_ushort,
    pub win32HandleMetaData: *mut c_void,
}

/// The parameters of a signal or a wait on an external semaphore. Only the fence's value has a use on Linux.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct HIP5_SEMAPHORE_PARAMS {
    pub value: c_ulonglong,
    pub unused: [c_uint; 14],
    pub flags: c_uint,
    pub reserved: [c_uint; 16],
}

zero_default![hipDeviceProp_tR0000,];
