//! Memory pools and virtual memory.

use super::*;

pub struct ihipMemPoolHandle_t(());
pub type hipMemPool_t = *mut ihipMemPoolHandle_t;

pub type hipMemPoolAttr = c_uint;
pub const hipMemPoolReuseFollowEventDependencies: hipMemPoolAttr = 0x1;
pub const hipMemPoolReuseAllowOpportunistic: hipMemPoolAttr = 0x2;
pub const hipMemPoolReuseAllowInternalDependencies: hipMemPoolAttr = 0x3;
pub const hipMemPoolAttrReleaseThreshold: hipMemPoolAttr = 0x4;
pub const hipMemPoolAttrReservedMemCurrent: hipMemPoolAttr = 0x5;
pub const hipMemPoolAttrReservedMemHigh: hipMemPoolAttr = 0x6;
pub const hipMemPoolAttrUsedMemCurrent: hipMemPoolAttr = 0x7;
pub const hipMemPoolAttrUsedMemHigh: hipMemPoolAttr = 0x8;

pub type hipMemLocationType = c_uint;
pub const hipMemLocationTypeInvalid: hipMemLocationType = 0;
pub const hipMemLocationTypeNone: hipMemLocationType = 0;
pub const hipMemLocationTypeDevice: hipMemLocationType = 1;
pub const hipMemLocationTypeHost: hipMemLocationType = 2;
pub const hipMemLocationTypeHostNuma: hipMemLocationType = 3;
pub const hipMemLocationTypeHostNumaCurrent: hipMemLocationType = 4;

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipMemLocation {
    pub r#type: hipMemLocationType,
    pub id: c_int,
}

pub type hipMemAccessFlags = c_uint;
pub const hipMemAccessFlagsProtNone: hipMemAccessFlags = 0;
pub const hipMemAccessFlagsProtRead: hipMemAccessFlags = 1;
pub const hipMemAccessFlagsProtReadWrite: hipMemAccessFlags = 3;

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipMemAccessDesc {
    pub location: hipMemLocation,
    pub flags: hipMemAccessFlags,
}

pub type hipMemAllocationType = c_uint;
pub const hipMemAllocationTypeInvalid: hipMemAllocationType = 0x0;
pub const hipMemAllocationTypePinned: hipMemAllocationType = 0x1;
pub const hipMemAllocationTypeUncached: hipMemAllocationType = 0x40000000;
pub const hipMemAllocationTypeMax: hipMemAllocationType = 0x7fffffff;

pub type hipMemAllocationHandleType = c_uint;
pub const hipMemHandleTypeNone: hipMemAllocationHandleType = 0x0;
pub const hipMemHandleTypePosixFileDescriptor: hipMemAllocationHandleType = 0x1;
pub const hipMemHandleTypeWin32: hipMemAllocationHandleType = 0x2;
pub const hipMemHandleTypeWin32Kmt: hipMemAllocationHandleType = 0x4;

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipMemPoolProps {
    pub allocType: hipMemAllocationType,
    pub handleTypes: hipMemAllocationHandleType,
    pub location: hipMemLocation,
    pub win32SecurityAttributes: *mut c_void,
    pub maxSize: usize,
    pub reserved: [c_uchar; 56],
}

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipMemPoolPtrExportData {
    pub reserved: [c_uchar; 64],
}

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipMemAllocationProp {
    pub r#type: hipMemAllocationType,
    pub requestedHandleType: hipMemAllocationHandleType,
    pub location: hipMemLocation,
    pub win32HandleMetaData: *mut c_void,
    pub allocFlags: hipMemAllocationProp_allocFlags,
}

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipMemAllocationProp_allocFlags {
    pub compressionType: c_uchar,
    pub gpuDirectRDMACapable: c_uchar,
    pub usage: c_ushort,
}

pub struct ihipMemGenericAllocationHandle(());
pub type hipMemGenericAllocationHandle_t = *mut ihipMemGenericAllocationHandle;

pub type hipMemAllocationGranularity_flags = c_uint;
pub const hipMemAllocationGranularityMinimum: hipMemAllocationGranularity_flags = 0x0;
pub const hipMemAllocationGranularityRecommended: hipMemAllocationGranularity_flags = 0x1;

pub type hipMemHandleType = c_uint;
pub const hipMemHandleTypeGeneric: hipMemHandleType = 0x0;

pub type hipMemOperationType = c_uint;
pub const hipMemOperationTypeMap: hipMemOperationType = 0x1;
pub const hipMemOperationTypeUnmap: hipMemOperationType = 0x2;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct hipArrayMapInfo {
    pub resourceType: hipResourceType,
    pub resource: hipArrayMapInfo_resource,
    pub subresourceType: hipArraySparseSubresourceType,
    pub subresource: hipArrayMapInfo_subresource,
    pub memOperationType: hipMemOperationType,
    pub memHandleType: hipMemHandleType,
    pub memHandle: hipArrayMapInfo_memHandle,
    pub offset: c_ulonglong,
    pub deviceBitMask: c_uint,
    pub flags: c_uint,
    pub reserved: [c_uint; 2],
}

#[repr(C)]
#[derive(Clone, Copy)]
pub union hipArrayMapInfo_resource {
    pub mipmap: hipMipmappedArray,
    pub array: hipArray_t,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub union hipArrayMapInfo_subresource {
    pub sparseLevel: hipArrayMapInfo_subresource_sparseLevel,
    pub miptail: hipArrayMapInfo_subresource_miptail,
}

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipArrayMapInfo_subresource_sparseLevel {
    pub level: c_uint,
    pub layer: c_uint,
    pub offsetX: c_uint,
    pub offsetY: c_uint,
    pub offsetZ: c_uint,
    pub extentWidth: c_uint,
    pub extentHeight: c_uint,
    pub extentDepth: c_uint,
}

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipArrayMapInfo_subresource_miptail {
    pub layer: c_uint,
    pub offset: c_ulonglong,
    pub size: c_ulonglong,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub union hipArrayMapInfo_memHandle {
    pub memHandle: hipMemGenericAllocationHandle_t,
}

zero_default![
    hipMemLocation,
    hipMemAccessDesc,
    hipMemPoolProps,
    hipMemPoolPtrExportData,
    hipMemAllocationProp_allocFlags,
    hipMemAllocationProp,
    hipArrayMapInfo_resource,
    hipArrayMapInfo_subresource_sparseLevel,
    hipArrayMapInfo_subresource_miptail,
    hipArrayMapInfo_subresource,
    hipArrayMapInfo_memHandle,
    hipArrayMapInfo,
];
