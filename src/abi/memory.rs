//! Allocations and pointer queries.

use super::*;

pub type hipMemoryType = c_uint;
pub const hipMemoryTypeUnregistered: hipMemoryType = 0;
pub const hipMemoryTypeHost: hipMemoryType = 1;
pub const hipMemoryTypeDevice: hipMemoryType = 2;
pub const hipMemoryTypeManaged: hipMemoryType = 3;
pub const hipMemoryTypeArray: hipMemoryType = 10;
pub const hipMemoryTypeUnified: hipMemoryType = 11;

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipPointerAttribute_t {
    pub r#type: hipMemoryType,
    pub device: c_int,
    pub devicePointer: *mut c_void,
    pub hostPointer: *mut c_void,
    pub isManaged: c_int,
    pub allocationFlags: c_uint,
}

pub type hipDeviceptr_t = *mut c_void;

pub type hipPointer_attribute = c_uint;
pub const HIP_POINTER_ATTRIBUTE_CONTEXT: hipPointer_attribute = 1;
pub const HIP_POINTER_ATTRIBUTE_MEMORY_TYPE: hipPointer_attribute = 2;
pub const HIP_POINTER_ATTRIBUTE_DEVICE_POINTER: hipPointer_attribute = 3;
pub const HIP_POINTER_ATTRIBUTE_HOST_POINTER: hipPointer_attribute = 4;
pub const HIP_POINTER_ATTRIBUTE_P2P_TOKENS: hipPointer_attribute = 5;
pub const HIP_POINTER_ATTRIBUTE_SYNC_MEMOPS: hipPointer_attribute = 6;
pub const HIP_POINTER_ATTRIBUTE_BUFFER_ID: hipPointer_attribute = 7;
pub const HIP_POINTER_ATTRIBUTE_IS_MANAGED: hipPointer_attribute = 8;
pub const HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL: hipPointer_attribute = 9;
pub const HIP_POINTER_ATTRIBUTE_IS_LEGACY_HIP_IPC_CAPABLE: hipPointer_attribute = 10;
pub const HIP_POINTER_ATTRIBUTE_RANGE_START_ADDR: hipPointer_attribute = 11;
pub const HIP_POINTER_ATTRIBUTE_RANGE_SIZE: hipPointer_attribute = 12;
pub const HIP_POINTER_ATTRIBUTE_MAPPED: hipPointer_attribute = 13;
pub const HIP_POINTER_ATTRIBUTE_ALLOWED_HANDLE_TYPES: hipPointer_attribute = 14;
pub const HIP_POINTER_ATTRIBUTE_IS_GPU_DIRECT_RDMA_CAPABLE: hipPointer_attribute = 15;
pub const HIP_POINTER_ATTRIBUTE_ACCESS_FLAGS: hipPointer_attribute = 16;
pub const HIP_POINTER_ATTRIBUTE_MEMPOOL_HANDLE: hipPointer_attribute = 17;

pub const hipHostMallocDefault: c_uint = 0x0;
pub const hipHostMallocPortable: c_uint = 0x1;
pub const hipHostMallocMapped: c_uint = 0x2;
pub const hipHostMallocWriteCombined: c_uint = 0x4;
pub const hipHostMallocNumaUser: c_uint = 0x20000000;
pub const hipHostMallocCoherent: c_uint = 0x40000000;
pub const hipHostMallocNonCoherent: c_uint = 0x80000000;
pub const hipHostMallocUncached: c_uint = 0x10000000;

pub const hipHostAllocDefault: c_uint = hipHostMallocDefault;
pub const hipHostAllocPortable: c_uint = hipHostMallocPortable;
pub const hipHostAllocMapped: c_uint = hipHostMallocMapped;
pub const hipHostAllocWriteCombined: c_uint = hipHostMallocWriteCombined;
pub const hipHostAllocUncached: c_uint = hipHostMallocUncached;

pub const hipMemAttachGlobal: c_uint = 0x01;
pub const hipMemAttachHost: c_uint = 0x02;
pub const hipMemAttachSingle: c_uint = 0x04;

pub const hipDeviceMallocDefault: c_uint = 0x0;
pub const hipDeviceMallocFinegrained: c_uint = 0x1;

pub const hipMallocSignalMemory: c_uint = 0x2;

pub const hipDeviceMallocUncached: c_uint = 0x3;
pub const hipDeviceMallocContiguous: c_uint = 0x4;

pub const hipHostRegisterDefault: c_uint = 0x0;
pub const hipHostRegisterPortable: c_uint = 0x1;
pub const hipHostRegisterMapped: c_uint = 0x2;
pub const hipHostRegisterIoMemory: c_uint = 0x4;
pub const hipHostRegisterReadOnly: c_uint = 0x08;

pub const hipExtHostRegisterCoarseGrained: c_uint = 0x8;
pub const hipExtHostRegisterUncached: c_uint = 0x80000000;

pub type hipMemoryAdvise = c_uint;
pub const hipMemAdviseSetReadMostly: hipMemoryAdvise = 1;
pub const hipMemAdviseUnsetReadMostly: hipMemoryAdvise = 2;
pub const hipMemAdviseSetPreferredLocation: hipMemoryAdvise = 3;
pub const hipMemAdviseUnsetPreferredLocation: hipMemoryAdvise = 4;
pub const hipMemAdviseSetAccessedBy: hipMemoryAdvise = 5;
pub const hipMemAdviseUnsetAccessedBy: hipMemoryAdvise = 6;
pub const hipMemAdviseSetCoarseGrain: hipMemoryAdvise = 100;
pub const hipMemAdviseUnsetCoarseGrain: hipMemoryAdvise = 101;

pub type hipMemRangeCoherencyMode = c_uint;
pub const hipMemRangeCoherencyModeFineGrain: hipMemRangeCoherencyMode = 0;
pub const hipMemRangeCoherencyModeCoarseGrain: hipMemRangeCoherencyMode = 1;
pub const hipMemRangeCoherencyModeIndeterminate: hipMemRangeCoherencyMode = 2;

pub type hipMemRangeHandleType = c_uint;
pub const hipMemRangeHandleTypeDmaBufFd: hipMemRangeHandleType = 0x1;
pub const hipMemRangeHandleTypeMax: hipMemRangeHandleType = 0x7fffffff;

pub type hipMemRangeFlags = c_uint;
pub const hipMemRangeFlagDmaBufMappingTypePcie: hipMemRangeFlags = 0x1;
pub const hipMemRangeFlagsMax: hipMemRangeFlags = 0x7fffffff;

pub type hipMemRangeAttribute = c_uint;
pub const hipMemRangeAttributeReadMostly: hipMemRangeAttribute = 1;
pub const hipMemRangeAttributePreferredLocation: hipMemRangeAttribute = 2;
pub const hipMemRangeAttributeAccessedBy: hipMemRangeAttribute = 3;
pub const hipMemRangeAttributeLastPrefetchLocation: hipMemRangeAttribute = 4;
pub const hipMemRangeAttributeCoherencyMode: hipMemRangeAttribute = 100;

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipMemsetParams {
    pub dst: *mut c_void,
    pub elementSize: c_uint,
    pub height: usize,
    pub pitch: usize,
    pub value: c_uint,
    pub width: usize,
}

zero_default![hipPointerAttribute_t, hipMemsetParams,];
