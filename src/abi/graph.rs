//! Graphs and stream capture.

use super::*;

pub struct ihipGraph(());
pub type hipGraph_t = *mut ihipGraph;

pub struct hipGraphNode(());
pub type hipGraphNode_t = *mut hipGraphNode;

pub struct hipGraphExec(());
pub type hipGraphExec_t = *mut hipGraphExec;

pub struct hipUserObject(());
pub type hipUserObject_t = *mut hipUserObject;

pub type hipGraphNodeType = c_uint;
pub const hipGraphNodeTypeKernel: hipGraphNodeType = 0;
pub const hipGraphNodeTypeMemcpy: hipGraphNodeType = 1;
pub const hipGraphNodeTypeMemset: hipGraphNodeType = 2;
pub const hipGraphNodeTypeHost: hipGraphNodeType = 3;
pub const hipGraphNodeTypeGraph: hipGraphNodeType = 4;
pub const hipGraphNodeTypeEmpty: hipGraphNodeType = 5;
pub const hipGraphNodeTypeWaitEvent: hipGraphNodeType = 6;
pub const hipGraphNodeTypeEventRecord: hipGraphNodeType = 7;
pub const hipGraphNodeTypeExtSemaphoreSignal: hipGraphNodeType = 8;
pub const hipGraphNodeTypeExtSemaphoreWait: hipGraphNodeType = 9;
pub const hipGraphNodeTypeMemAlloc: hipGraphNodeType = 10;
pub const hipGraphNodeTypeMemFree: hipGraphNodeType = 11;
pub const hipGraphNodeTypeMemcpyFromSymbol: hipGraphNodeType = 12;
pub const hipGraphNodeTypeMemcpyToSymbol: hipGraphNodeType = 13;
pub const hipGraphNodeTypeBatchMemOp: hipGraphNodeType = 14;
pub const hipGraphNodeTypeCount: hipGraphNodeType = 15;

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipHostNodeParams {
    pub r#fn: hipHostFn_t,
    pub userData: *mut c_void,
}

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipKernelNodeParams {
    pub blockDim: dim3,
    pub extra: *mut *mut c_void,
    pub func: *mut c_void,
    pub gridDim: dim3,
    pub kernelParams: *mut *mut c_void,
    pub sharedMemBytes: c_uint,
}

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipMemAllocNodeParams {
    pub poolProps: hipMemPoolProps,
    pub accessDescs: *const hipMemAccessDesc,
    pub accessDescCount: usize,
    pub bytesize: usize,
    pub dptr: *mut c_void,
}

pub type hipKernelNodeAttrID = hipLaunchAttributeID;

pub const hipKernelNodeAttributeAccessPolicyWindow: hipLaunchAttributeID = hipLaunchAttributeAccessPolicyWindow;
pub const hipKernelNodeAttributeCooperative: hipLaunchAttributeID = hipLaunchAttributeCooperative;
pub const hipKernelNodeAttributePriority: hipLaunchAttributeID = hipLaunchAttributePriority;

pub type hipKernelNodeAttrValue = hipLaunchAttributeValue;

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct HIP_MEMSET_NODE_PARAMS {
    pub dst: hipDeviceptr_t,
    pub pitch: usize,
    pub value: c_uint,
    pub elementSize: c_uint,
    pub width: usize,
    pub height: usize,
}

pub type hipGraphExecUpdateResult = c_uint;
pub const hipGraphExecUpdateSuccess: hipGraphExecUpdateResult = 0x0;
pub const hipGraphExecUpdateError: hipGraphExecUpdateResult = 0x1;
pub const hipGraphExecUpdateErrorTopologyChanged: hipGraphExecUpdateResult = 0x2;
pub const hipGraphExecUpdateErrorNodeTypeChanged: hipGraphExecUpdateResult = 0x3;
pub const hipGraphExecUpdateErrorFunctionChanged: hipGraphExecUpdateResult = 0x4;
pub const hipGraphExecUpdateErrorParametersChanged: hipGraphExecUpdateResult = 0x5;
pub const hipGraphExecUpdateErrorNotSupported: hipGraphExecUpdateResult = 0x6;
pub const hipGraphExecUpdateErrorUnsupportedFunctionChange: hipGraphExecUpdateResult = 0x7;

pub type hipStreamCaptureMode = c_uint;
pub const hipStreamCaptureModeGlobal: hipStreamCaptureMode = 0;
pub const hipStreamCaptureModeThreadLocal: hipStreamCaptureMode = 1;
pub const hipStreamCaptureModeRelaxed: hipStreamCaptureMode = 2;

pub type hipStreamCaptureStatus = c_uint;
pub const hipStreamCaptureStatusNone: hipStreamCaptureStatus = 0;
pub const hipStreamCaptureStatusActive: hipStreamCaptureStatus = 1;
pub const hipStreamCaptureStatusInvalidated: hipStreamCaptureStatus = 2;

pub type hipStreamUpdateCaptureDependenciesFlags = c_uint;
pub const hipStreamAddCaptureDependencies: hipStreamUpdateCaptureDependenciesFlags = 0;
pub const hipStreamSetCaptureDependencies: hipStreamUpdateCaptureDependenciesFlags = 1;

pub type hipGraphMemAttributeType = c_uint;
pub const hipGraphMemAttrUsedMemCurrent: hipGraphMemAttributeType = 0;
pub const hipGraphMemAttrUsedMemHigh: hipGraphMemAttributeType = 1;
pub const hipGraphMemAttrReservedMemCurrent: hipGraphMemAttributeType = 2;
pub const hipGraphMemAttrReservedMemHigh: hipGraphMemAttributeType = 3;

pub type hipUserObjectFlags = c_uint;
pub const hipUserObjectNoDestructorSync: hipUserObjectFlags = 0x1;

pub type hipUserObjectRetainFlags = c_uint;
pub const hipGraphUserObjectMove: hipUserObjectRetainFlags = 0x1;

pub type hipGraphInstantiateFlags = c_uint;
pub const hipGraphInstantiateFlagAutoFreeOnLaunch: hipGraphInstantiateFlags = 1;
pub const hipGraphInstantiateFlagUpload: hipGraphInstantiateFlags = 2;
pub const hipGraphInstantiateFlagDeviceLaunch: hipGraphInstantiateFlags = 4;
pub const hipGraphInstantiateFlagUseNodePriority: hipGraphInstantiateFlags = 8;

pub type hipGraphDebugDotFlags = c_uint;
pub const hipGraphDebugDotFlagsVerbose: hipGraphDebugDotFlags = 0x1;
pub const hipGraphDebugDotFlagsKernelNodeParams: hipGraphDebugDotFlags = 0x4;
pub const hipGraphDebugDotFlagsMemcpyNodeParams: hipGraphDebugDotFlags = 0x8;
pub const hipGraphDebugDotFlagsMemsetNodeParams: hipGraphDebugDotFlags = 0x10;
pub const hipGraphDebugDotFlagsHostNodeParams: hipGraphDebugDotFlags = 0x20;
pub const hipGraphDebugDotFlagsEventNodeParams: hipGraphDebugDotFlags = 0x40;
pub const hipGraphDebugDotFlagsExtSemasSignalNodeParams: hipGraphDebugDotFlags = 0x80;
pub const hipGraphDebugDotFlagsExtSemasWaitNodeParams: hipGraphDebugDotFlags = 0x100;
pub const hipGraphDebugDotFlagsKernelNodeAttributes: hipGraphDebugDotFlags = 0x200;
pub const hipGraphDebugDotFlagsHandles: hipGraphDebugDotFlags = 0x400;

pub type hipGraphInstantiateResult = c_uint;
pub const hipGraphInstantiateSuccess: hipGraphInstantiateResult = 0;
pub const hipGraphInstantiateError: hipGraphInstantiateResult = 1;
pub const hipGraphInstantiateInvalidStructure: hipGraphInstantiateResult = 2;
pub const hipGraphInstantiateNodeOperationNotSupported: hipGraphInstantiateResult = 3;
pub const hipGraphInstantiateMultipleDevicesNotSupported: hipGraphInstantiateResult = 4;

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipGraphInstantiateParams {
    pub errNode_out: hipGraphNode_t,
    pub flags: c_ulonglong,
    pub result_out: hipGraphInstantiateResult,
    pub uploadStream: hipStream_t,
}

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipMemcpyNodeParams {
    pub flags: c_int,
    pub reserved: [c_int; 3],
    pub copyParams: hipMemcpy3DParms,
}

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipChildGraphNodeParams {
    pub graph: hipGraph_t,
}

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipEventWaitNodeParams {
    pub event: hipEvent_t,
}

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipEventRecordNodeParams {
    pub event: hipEvent_t,
}

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipMemFreeNodeParams {
    pub dptr: *mut c_void,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct hipGraphNodeParams {
    pub r#type: hipGraphNodeType,
    pub reserved0: [c_int; 3],
    pub params: hipGraphNodeParams_params,
    pub reserved2: c_longlong,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub union hipGraphNodeParams_params {
    pub reserved1: [c_longlong; 29],
    pub kernel: hipKernelNodeParams,
    pub memcpy: hipMemcpyNodeParams,
    pub memset: hipMemsetParams,
    pub host: hipHostNodeParams,
    pub graph: hipChildGraphNodeParams,
    pub eventWait: hipEventWaitNodeParams,
    pub eventRecord: hipEventRecordNodeParams,
    pub extSemSignal: hipExternalSemaphoreSignalNodeParams,
    pub extSemWait: hipExternalSemaphoreWaitNodeParams,
    pub alloc: hipMemAllocNodeParams,
    pub free: hipMemFreeNodeParams,
}

pub const hipGraphKernelNodePortDefault: c_uint = 0;
pub const hipGraphKernelNodePortLaunchCompletion: c_uint = 2;
pub const hipGraphKernelNodePortProgrammatic: c_uint = 1;

pub type hipGraphDependencyType = c_uint;
pub const hipGraphDependencyTypeDefault: hipGraphDependencyType = 0;
pub const hipGraphDependencyTypeProgrammatic: hipGraphDependencyType = 1;

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipGraphEdgeData {
    pub from_port: c_uchar,
    pub reserved: [c_uchar; 5],
    pub to_port: c_uchar,
    pub r#type: c_uchar,
}

zero_default![
    hipHostNodeParams,
    hipKernelNodeParams,
    hipMemAllocNodeParams,
    HIP_MEMSET_NODE_PARAMS,
    hipGraphInstantiateParams,
    hipMemcpyNodeParams,
    hipChildGraphNodeParams,
    hipEventWaitNodeParams,
    hipEventRecordNodeParams,
    hipMemFreeNodeParams,
    hipGraphNodeParams_params,
    hipGraphNodeParams,
    hipGraphEdgeData,
];
