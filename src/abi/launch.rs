//! Modules, functions and launches.

use super::*;

pub type hipFunction_attribute = c_uint;
pub const HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK: hipFunction_attribute = 0;
pub const HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES: hipFunction_attribute = 1;
pub const HIP_FUNC_ATTRIBUTE_CONST_SIZE_BYTES: hipFunction_attribute = 2;
pub const HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES: hipFunction_attribute = 3;
pub const HIP_FUNC_ATTRIBUTE_NUM_REGS: hipFunction_attribute = 4;
pub const HIP_FUNC_ATTRIBUTE_PTX_VERSION: hipFunction_attribute = 5;
pub const HIP_FUNC_ATTRIBUTE_BINARY_VERSION: hipFunction_attribute = 6;
pub const HIP_FUNC_ATTRIBUTE_CACHE_MODE_CA: hipFunction_attribute = 7;
pub const HIP_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES: hipFunction_attribute = 8;
pub const HIP_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT: hipFunction_attribute = 9;
pub const HIP_FUNC_ATTRIBUTE_MAX: hipFunction_attribute = 10;

pub const HIP_LAUNCH_PARAM_BUFFER_POINTER: *mut c_void = 0x01 as *mut c_void;
pub const HIP_LAUNCH_PARAM_BUFFER_SIZE: *mut c_void = 0x02 as *mut c_void;
pub const HIP_LAUNCH_PARAM_END: *mut c_void = 0x03 as *mut c_void;

pub struct ihipModule_t(());
pub type hipModule_t = *mut ihipModule_t;

pub struct ihipModuleSymbol_t(());
pub type hipFunction_t = *mut ihipModuleSymbol_t;

pub struct ihipLibrary_t(());
pub type hipLibrary_t = *mut ihipLibrary_t;

pub struct ihipKernel_t(());
pub type hipKernel_t = *mut ihipKernel_t;

pub type hipLibraryOption = c_uint;
pub const hipLibraryHostUniversalFunctionAndDataTable: hipLibraryOption = 0;
pub const hipLibraryBinaryIsPreserved: hipLibraryOption = 1;

pub type hipDriverEntryPointQueryResult = c_uint;
pub const hipDriverEntryPointSuccess: hipDriverEntryPointQueryResult = 0;
pub const hipDriverEntryPointSymbolNotFound: hipDriverEntryPointQueryResult = 1;
pub const hipDriverEntryPointVersionNotSufficent: hipDriverEntryPointQueryResult = 2;

pub const hipEnableDefault: c_uint = 0x0;
pub const hipEnableLegacyStream: c_uint = 0x1;
pub const hipEnablePerThreadDefaultStream: c_uint = 0x2;

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipFuncAttributes {
    pub binaryVersion: c_int,
    pub cacheModeCA: c_int,
    pub constSizeBytes: usize,
    pub localSizeBytes: usize,
    pub maxDynamicSharedSizeBytes: c_int,
    pub maxThreadsPerBlock: c_int,
    pub numRegs: c_int,
    pub preferredShmemCarveout: c_int,
    pub ptxVersion: c_int,
    pub sharedSizeBytes: usize,
}

pub const hipOccupancyDefault: c_uint = 0x00;
pub const hipOccupancyDisableCachingOverride: c_uint = 0x01;

pub const hipCooperativeLaunchMultiDeviceNoPreSync: c_uint = 0x01;
pub const hipCooperativeLaunchMultiDeviceNoPostSync: c_uint = 0x02;

pub const hipExtAnyOrderLaunch: c_uint = 0x01;

pub type hipJitOption = c_uint;
pub const hipJitOptionMaxRegisters: hipJitOption = 0;
pub const hipJitOptionThreadsPerBlock: hipJitOption = 1;
pub const hipJitOptionWallTime: hipJitOption = 2;
pub const hipJitOptionInfoLogBuffer: hipJitOption = 3;
pub const hipJitOptionInfoLogBufferSizeBytes: hipJitOption = 4;
pub const hipJitOptionErrorLogBuffer: hipJitOption = 5;
pub const hipJitOptionErrorLogBufferSizeBytes: hipJitOption = 6;
pub const hipJitOptionOptimizationLevel: hipJitOption = 7;
pub const hipJitOptionTargetFromContext: hipJitOption = 8;
pub const hipJitOptionTarget: hipJitOption = 9;
pub const hipJitOptionFallbackStrategy: hipJitOption = 10;
pub const hipJitOptionGenerateDebugInfo: hipJitOption = 11;
pub const hipJitOptionLogVerbose: hipJitOption = 12;
pub const hipJitOptionGenerateLineInfo: hipJitOption = 13;
pub const hipJitOptionCacheMode: hipJitOption = 14;
pub const hipJitOptionSm3xOpt: hipJitOption = 15;
pub const hipJitOptionFastCompile: hipJitOption = 16;
pub const hipJitOptionGlobalSymbolNames: hipJitOption = 17;
pub const hipJitOptionGlobalSymbolAddresses: hipJitOption = 18;
pub const hipJitOptionGlobalSymbolCount: hipJitOption = 19;
pub const hipJitOptionLto: hipJitOption = 20;
pub const hipJitOptionFtz: hipJitOption = 21;
pub const hipJitOptionPrecDiv: hipJitOption = 22;
pub const hipJitOptionPrecSqrt: hipJitOption = 23;
pub const hipJitOptionFma: hipJitOption = 24;
pub const hipJitOptionPositionIndependentCode: hipJitOption = 25;
pub const hipJitOptionMinCTAPerSM: hipJitOption = 26;
pub const hipJitOptionMaxThreadsPerBlock: hipJitOption = 27;
pub const hipJitOptionOverrideDirectiveValues: hipJitOption = 28;
pub const hipJitOptionNumOptions: hipJitOption = 29;
pub const hipJitOptionIRtoISAOptExt: hipJitOption = 10000;
pub const hipJitOptionIRtoISAOptCountExt: hipJitOption = 10001;

pub type hipJitCacheMode = c_uint;
pub const hipJitCacheOptionNone: hipJitCacheMode = 0;
pub const hipJitCacheOptionCG: hipJitCacheMode = 1;
pub const hipJitCacheOptionCA: hipJitCacheMode = 2;

pub type hipJitFallback = c_uint;
pub const hipJitPreferPTX: hipJitFallback = 0;
pub const hipJitPreferBinary: hipJitFallback = 1;

pub type hipFuncAttribute = c_uint;
pub const hipFuncAttributeMaxDynamicSharedMemorySize: hipFuncAttribute = 8;
pub const hipFuncAttributePreferredSharedMemoryCarveout: hipFuncAttribute = 9;
pub const hipFuncAttributeMax: hipFuncAttribute = 10;

pub type hipFuncCache_t = c_uint;
pub const hipFuncCachePreferNone: hipFuncCache_t = 0;
pub const hipFuncCachePreferShared: hipFuncCache_t = 1;
pub const hipFuncCachePreferL1: hipFuncCache_t = 2;
pub const hipFuncCachePreferEqual: hipFuncCache_t = 3;

pub type hipSharedMemConfig = c_uint;
pub const hipSharedMemBankSizeDefault: hipSharedMemConfig = 0;
pub const hipSharedMemBankSizeFourByte: hipSharedMemConfig = 1;
pub const hipSharedMemBankSizeEightByte: hipSharedMemConfig = 2;

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct dim3 {
    pub x: u32,
    pub y: u32,
    pub z: u32,
}

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipLaunchParams {
    pub func: *mut c_void,
    pub gridDim: dim3,
    pub blockDim: dim3,
    pub args: *mut *mut c_void,
    pub sharedMem: usize,
    pub stream: hipStream_t,
}

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipFunctionLaunchParams {
    pub function: hipFunction_t,
    pub gridDimX: c_uint,
    pub gridDimY: c_uint,
    pub gridDimZ: c_uint,
    pub blockDimX: c_uint,
    pub blockDimY: c_uint,
    pub blockDimZ: c_uint,
    pub sharedMemBytes: c_uint,
    pub hStream: hipStream_t,
    pub kernelParams: *mut *mut c_void,
}

pub type hipAccessProperty = c_uint;
pub const hipAccessPropertyNormal: hipAccessProperty = 0;
pub const hipAccessPropertyStreaming: hipAccessProperty = 1;
pub const hipAccessPropertyPersisting: hipAccessProperty = 2;

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipAccessPolicyWindow {
    pub base_ptr: *mut c_void,
    pub hitProp: hipAccessProperty,
    pub hitRatio: f32,
    pub missProp: hipAccessProperty,
    pub num_bytes: usize,
}

pub type hipLaunchAttributeID = c_uint;
pub const hipLaunchAttributeAccessPolicyWindow: hipLaunchAttributeID = 1;
pub const hipLaunchAttributeCooperative: hipLaunchAttributeID = 2;
pub const hipLaunchAttributeSynchronizationPolicy: hipLaunchAttributeID = 3;
pub const hipLaunchAttributePriority: hipLaunchAttributeID = 8;
pub const hipLaunchAttributeMemSyncDomainMap: hipLaunchAttributeID = 9;
pub const hipLaunchAttributeMemSyncDomain: hipLaunchAttributeID = 10;
pub const hipLaunchAttributeMax: hipLaunchAttributeID = 11;

pub type hipSynchronizationPolicy = c_uint;
pub const hipSyncPolicyAuto: hipSynchronizationPolicy = 1;
pub const hipSyncPolicySpin: hipSynchronizationPolicy = 2;
pub const hipSyncPolicyYield: hipSynchronizationPolicy = 3;
pub const hipSyncPolicyBlockingSync: hipSynchronizationPolicy = 4;

pub type hipLaunchMemSyncDomain = c_uint;
pub const hipLaunchMemSyncDomainDefault: hipLaunchMemSyncDomain = 0;
pub const hipLaunchMemSyncDomainRemote: hipLaunchMemSyncDomain = 1;

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipLaunchMemSyncDomainMap {
    pub default_: c_uchar,
    pub remote: c_uchar,
}

// It had 32 bytes before ROCm 6.4, so the runtime touches only the member at hand.
#[repr(C)]
#[derive(Clone, Copy)]
pub union hipLaunchAttributeValue {
    pub pad: [c_char; 64],
    pub accessPolicyWindow: hipAccessPolicyWindow,
    pub cooperative: c_int,
    pub priority: c_int,
    pub syncPolicy: hipSynchronizationPolicy,
    pub memSyncDomainMap: hipLaunchMemSyncDomainMap,
    pub memSyncDomain: hipLaunchMemSyncDomain,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub union hipLaunchAttribute_names {
    pub val: hipLaunchAttributeValue,
    pub value: hipLaunchAttributeValue,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct hipLaunchAttribute {
    pub id: hipLaunchAttributeID,
    pub pad: [c_char; 4],
    pub names: hipLaunchAttribute_names,
}

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct hipLaunchConfig_t {
    pub gridDim: dim3,
    pub blockDim: dim3,
    pub dynamicSmemBytes: usize,
    pub stream: hipStream_t,
    pub attrs: *mut hipLaunchAttribute,
    pub numAttrs: c_uint,
}

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct HIP_LAUNCH_CONFIG {
    pub gridDimX: c_uint,
    pub gridDimY: c_uint,
    pub gridDimZ: c_uint,
    pub blockDimX: c_uint,
    pub blockDimY: c_uint,
    pub blockDimZ: c_uint,
    pub sharedMemBytes: c_uint,
    pub hStream: hipStream_t,
    pub attrs: *mut hipLaunchAttribute,
    pub numAttrs: c_uint,
}

pub type hipDrvLaunchAttribute = hipLaunchAttribute;
pub type hipDrvLaunchAttributeID = hipLaunchAttributeID;
pub type hipDrvLaunchAttributeValue = hipLaunchAttributeValue;

pub const hipDrvLaunchAttributeCooperative: hipLaunchAttributeID = hipLaunchAttributeCooperative;

zero_default![
    hipFuncAttributes,
    dim3,
    hipLaunchParams,
    hipFunctionLaunchParams,
    hipAccessPolicyWindow,
    hipLaunchAttributeValue,
];
