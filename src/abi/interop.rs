//! Sharing with other processes and other APIs.

use super::*;

pub const hipIpcMemLazyEnablePeerAccess: c_uint = 0x01;

pub const HIP_IPC_HANDLE_SIZE: c_uint = 64;

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipIpcMemHandle_t {
    pub reserved: [c_char; 64],
}

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipIpcEventHandle_t {
    pub reserved: [c_char; 64],
}

pub const hipExternalMemoryDedicated: c_uint = 0x1;

pub type hipExternalMemoryHandleType = c_uint;
pub const hipExternalMemoryHandleTypeOpaqueFd: hipExternalMemoryHandleType = 1;
pub const hipExternalMemoryHandleTypeOpaqueWin32: hipExternalMemoryHandleType = 2;
pub const hipExternalMemoryHandleTypeOpaqueWin32Kmt: hipExternalMemoryHandleType = 3;
pub const hipExternalMemoryHandleTypeD3D12Heap: hipExternalMemoryHandleType = 4;
pub const hipExternalMemoryHandleTypeD3D12Resource: hipExternalMemoryHandleType = 5;
pub const hipExternalMemoryHandleTypeD3D11Resource: hipExternalMemoryHandleType = 6;
pub const hipExternalMemoryHandleTypeD3D11ResourceKmt: hipExternalMemoryHandleType = 7;
pub const hipExternalMemoryHandleTypeNvSciBuf: hipExternalMemoryHandleType = 8;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct hipExternalMemoryHandleDesc {
    pub r#type: hipExternalMemoryHandleType,
    pub handle: hipExternalMemoryHandleDesc_handle,
    pub size: c_ulonglong,
    pub flags: c_uint,
    pub reserved: [c_uint; 16],
}

#[repr(C)]
#[derive(Clone, Copy)]
pub union hipExternalMemoryHandleDesc_handle {
    pub fd: c_int,
    pub win32: hipExternalMemoryHandleDesc_handle_win32,
    pub nvSciBufObject: *const c_void,
}

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipExternalMemoryHandleDesc_handle_win32 {
    pub handle: *mut c_void,
    pub name: *const c_void,
}

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipExternalMemoryBufferDesc {
    pub offset: c_ulonglong,
    pub size: c_ulonglong,
    pub flags: c_uint,
    pub reserved: [c_uint; 16],
}

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipExternalMemoryMipmappedArrayDesc {
    pub offset: c_ulonglong,
    pub formatDesc: hipChannelFormatDesc,
    pub extent: hipExtent,
    pub flags: c_uint,
    pub numLevels: c_uint,
}

pub type hipExternalMemory_t = *mut c_void;

pub type hipExternalSemaphoreHandleType = c_uint;
pub const hipExternalSemaphoreHandleTypeOpaqueFd: hipExternalSemaphoreHandleType = 1;
pub const hipExternalSemaphoreHandleTypeOpaqueWin32: hipExternalSemaphoreHandleType = 2;
pub const hipExternalSemaphoreHandleTypeOpaqueWin32Kmt: hipExternalSemaphoreHandleType = 3;
pub const hipExternalSemaphoreHandleTypeD3D12Fence: hipExternalSemaphoreHandleType = 4;
pub const hipExternalSemaphoreHandleTypeD3D11Fence: hipExternalSemaphoreHandleType = 5;
pub const hipExternalSemaphoreHandleTypeNvSciSync: hipExternalSemaphoreHandleType = 6;
pub const hipExternalSemaphoreHandleTypeKeyedMutex: hipExternalSemaphoreHandleType = 7;
pub const hipExternalSemaphoreHandleTypeKeyedMutexKmt: hipExternalSemaphoreHandleType = 8;
pub const hipExternalSemaphoreHandleTypeTimelineSemaphoreFd: hipExternalSemaphoreHandleType = 9;
pub const hipExternalSemaphoreHandleTypeTimelineSemaphoreWin32: hipExternalSemaphoreHandleType = 10;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct hipExternalSemaphoreHandleDesc {
    pub r#type: hipExternalSemaphoreHandleType,
    pub handle: hipExternalSemaphoreHandleDesc_handle,
    pub flags: c_uint,
    pub reserved: [c_uint; 16],
}

#[repr(C)]
#[derive(Clone, Copy)]
pub union hipExternalSemaphoreHandleDesc_handle {
    pub fd: c_int,
    pub win32: hipExternalSemaphoreHandleDesc_handle_win32,
    pub NvSciSyncObj: *const c_void,
}

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipExternalSemaphoreHandleDesc_handle_win32 {
    pub handle: *mut c_void,
    pub name: *const c_void,
}

pub type hipExternalSemaphore_t = *mut c_void;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct hipExternalSemaphoreSignalParams {
    pub params: hipExternalSemaphoreSignalParams_params,
    pub flags: c_uint,
    pub reserved: [c_uint; 16],
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct hipExternalSemaphoreSignalParams_params {
    pub fence: hipExternalSemaphoreSignalParams_params_fence,
    pub nvSciSync: hipExternalSemaphoreSignalParams_params_nvSciSync,
    pub keyedMutex: hipExternalSemaphoreSignalParams_params_keyedMutex,
    pub reserved: [c_uint; 12],
}

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipExternalSemaphoreSignalParams_params_fence {
    pub value: c_ulonglong,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub union hipExternalSemaphoreSignalParams_params_nvSciSync {
    pub fence: *mut c_void,
    pub reserved: c_ulonglong,
}

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipExternalSemaphoreSignalParams_params_keyedMutex {
    pub key: c_ulonglong,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct hipExternalSemaphoreWaitParams {
    pub params: hipExternalSemaphoreWaitParams_params,
    pub flags: c_uint,
    pub reserved: [c_uint; 16],
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct hipExternalSemaphoreWaitParams_params {
    pub fence: hipExternalSemaphoreWaitParams_params_fence,
    pub nvSciSync: hipExternalSemaphoreWaitParams_params_nvSciSync,
    pub keyedMutex: hipExternalSemaphoreWaitParams_params_keyedMutex,
    pub reserved: [c_uint; 10],
}

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipExternalSemaphoreWaitParams_params_fence {
    pub value: c_ulonglong,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub union hipExternalSemaphoreWaitParams_params_nvSciSync {
    pub fence: *mut c_void,
    pub reserved: c_ulonglong,
}

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipExternalSemaphoreWaitParams_params_keyedMutex {
    pub key: c_ulonglong,
    pub timeoutMs: c_uint,
}

pub type hipGraphicsRegisterFlags = c_uint;
pub const hipGraphicsRegisterFlagsNone: hipGraphicsRegisterFlags = 0;
pub const hipGraphicsRegisterFlagsReadOnly: hipGraphicsRegisterFlags = 1;
pub const hipGraphicsRegisterFlagsWriteDiscard: hipGraphicsRegisterFlags = 2;
pub const hipGraphicsRegisterFlagsSurfaceLoadStore: hipGraphicsRegisterFlags = 4;
pub const hipGraphicsRegisterFlagsTextureGather: hipGraphicsRegisterFlags = 8;

pub struct _hipGraphicsResource(());
pub type hipGraphicsResource = _hipGraphicsResource;

pub type hipGraphicsResource_t = *mut hipGraphicsResource;

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipExternalSemaphoreSignalNodeParams {
    pub extSemArray: *mut hipExternalSemaphore_t,
    pub paramsArray: *const hipExternalSemaphoreSignalParams,
    pub numExtSems: c_uint,
}

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipExternalSemaphoreWaitNodeParams {
    pub extSemArray: *mut hipExternalSemaphore_t,
    pub paramsArray: *const hipExternalSemaphoreWaitParams,
    pub numExtSems: c_uint,
}

pub type hipGLDeviceList = c_uint;
pub const hipGLDeviceListAll: hipGLDeviceList = 1;
pub const hipGLDeviceListCurrentFrame: hipGLDeviceList = 2;
pub const hipGLDeviceListNextFrame: hipGLDeviceList = 3;

pub type GLuint = c_uint;

pub type GLenum = c_uint;

zero_default![
    hipIpcMemHandle_t,
    hipIpcEventHandle_t,
    hipExternalMemoryHandleDesc_handle_win32,
    hipExternalMemoryHandleDesc_handle,
    hipExternalMemoryHandleDesc,
    hipExternalMemoryBufferDesc,
    hipExternalMemoryMipmappedArrayDesc,
    hipExternalSemaphoreHandleDesc_handle_win32,
    hipExternalSemaphoreHandleDesc_handle,
    hipExternalSemaphoreHandleDesc,
    hipExternalSemaphoreSignalParams_params_fence,
    hipExternalSemaphoreSignalParams_params_nvSciSync,
    hipExternalSemaphoreSignalParams_params_keyedMutex,
    hipExternalSemaphoreSignalParams_params,
    hipExternalSemaphoreSignalParams,
    hipExternalSemaphoreWaitParams_params_fence,
    hipExternalSemaphoreWaitParams_params_nvSciSync,
    hipExternalSemaphoreWaitParams_params_keyedMutex,
    hipExternalSemaphoreWaitParams_params,
    hipExternalSemaphoreWaitParams,
    hipExternalSemaphoreSignalNodeParams,
    hipExternalSemaphoreWaitNodeParams,
];
