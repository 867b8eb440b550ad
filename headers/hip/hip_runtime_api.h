// hipvk's C interface: HIP's types in the layouts of ROCm 6, and the functions that hipvk supports.
// Generated from src/abi and src/api by `cargo run -p hipvk-header`. Do not edit.

#ifndef HIPVK_HIP_RUNTIME_API_H
#define HIPVK_HIP_RUNTIME_API_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "hip_common.h"
#include "hip_vector_types.h"
#include "hip_version.h"

#define hipGetDeviceProperties hipGetDevicePropertiesR0600
#define hipChooseDevice hipChooseDeviceR0600

typedef struct hipDeviceArch_t {
    unsigned hasGlobalInt32Atomics : 1, hasGlobalFloatAtomicExch : 1, hasSharedInt32Atomics : 1;
    unsigned hasSharedFloatAtomicExch : 1, hasFloatAtomicAdd : 1, hasGlobalInt64Atomics : 1;
    unsigned hasSharedInt64Atomics : 1, hasDoubles : 1, hasWarpVote : 1, hasWarpBallot : 1, hasWarpShuffle : 1;
    unsigned hasFunnelShift : 1, hasThreadFenceSystem : 1, hasSyncThreadsExt : 1, hasSurfaceFuncs : 1;
    unsigned has3dGrid : 1, hasDynamicParallelism : 1;
} hipDeviceArch_t;

#define hipArrayDefault 0

#define hipArrayLayered 1

#define hipArraySurfaceLoadStore 2

#define hipArrayCubemap 4

#define hipArrayTextureGather 8

#define hipDeviceScheduleAuto 0

#define hipDeviceScheduleSpin 1

#define hipDeviceScheduleYield 2

#define hipDeviceScheduleBlockingSync 4

#define hipDeviceScheduleMask 7

#define hipDeviceMapHost 8

#define hipDeviceLmemResizeToMax 16

#define hipCpuDeviceId -1

#define hipInvalidDeviceId -2

#define HIP_SUCCESS 0

#define HIP_ERROR_INVALID_VALUE 1

#define HIP_ERROR_NOT_INITIALIZED 2

#define HIP_ERROR_LAUNCH_OUT_OF_RESOURCES 3

#define HIP_GET_PROC_ADDRESS_DEFAULT 0

#define HIP_GET_PROC_ADDRESS_LEGACY_STREAM 1

#define HIP_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM 2

#define hipGraphKernelNodePortDefault 0

#define hipGraphKernelNodePortLaunchCompletion 2

#define hipGraphKernelNodePortProgrammatic 1

#define hipIpcMemLazyEnablePeerAccess 1

#define HIP_IPC_HANDLE_SIZE 64

#define hipExternalMemoryDedicated 1

#define HIP_LAUNCH_PARAM_BUFFER_POINTER (void*)1

#define HIP_LAUNCH_PARAM_BUFFER_SIZE (void*)2

#define HIP_LAUNCH_PARAM_END (void*)3

#define hipEnableDefault 0

#define hipEnableLegacyStream 1

#define hipEnablePerThreadDefaultStream 2

#define hipOccupancyDefault 0

#define hipOccupancyDisableCachingOverride 1

#define hipCooperativeLaunchMultiDeviceNoPreSync 1

#define hipCooperativeLaunchMultiDeviceNoPostSync 2

#define hipExtAnyOrderLaunch 1

#define HIP5_DEVICE_LMEM_RESIZE_TO_MAX 22

#define hipHostMallocDefault 0

#define hipHostMallocPortable 1

#define hipHostMallocMapped 2

#define hipHostMallocWriteCombined 4

#define hipHostMallocNumaUser 536870912

#define hipHostMallocCoherent 1073741824

#define hipHostMallocNonCoherent 2147483648

#define hipHostMallocUncached 268435456

#define hipHostAllocDefault hipHostMallocDefault

#define hipHostAllocPortable hipHostMallocPortable

#define hipHostAllocMapped hipHostMallocMapped

#define hipHostAllocWriteCombined hipHostMallocWriteCombined

#define hipHostAllocUncached hipHostMallocUncached

#define hipMemAttachGlobal 1

#define hipMemAttachHost 2

#define hipMemAttachSingle 4

#define hipDeviceMallocDefault 0

#define hipDeviceMallocFinegrained 1

#define hipMallocSignalMemory 2

#define hipDeviceMallocUncached 3

#define hipDeviceMallocContiguous 4

#define hipHostRegisterDefault 0

#define hipHostRegisterPortable 1

#define hipHostRegisterMapped 2

#define hipHostRegisterIoMemory 4

#define hipHostRegisterReadOnly 8

#define hipExtHostRegisterCoarseGrained 8

#define hipExtHostRegisterUncached 2147483648

#define hipStreamDefault 0

#define hipStreamNonBlocking 1

#define hipEventDefault 0

#define hipEventBlockingSync 1

#define hipEventDisableTiming 2

#define hipEventInterprocess 4

#define hipEventDisableSystemFence 536870912

#define hipEventReleaseToDevice 1073741824

#define hipEventReleaseToSystem 2147483648

#define hipEventRecordDefault 0

#define hipEventRecordExternal 1

#define hipEventWaitDefault 0

#define hipEventWaitExternal 1

#define hipStreamWaitValueGte 0

#define hipStreamWaitValueEq 1

#define hipStreamWaitValueAnd 2

#define hipStreamWaitValueNor 3

#define HIP_TRSA_OVERRIDE_FORMAT 1

#define HIP_TRSF_READ_AS_INTEGER 1

#define HIP_TRSF_NORMALIZED_COORDINATES 2

#define HIP_TRSF_SRGB 16

#define hipTextureType1D 1

#define hipTextureType2D 2

#define hipTextureType3D 3

#define hipTextureTypeCubemap 12

#define hipTextureType1DLayered 241

#define hipTextureType2DLayered 242

#define hipTextureTypeCubemapLayered 252

#define HIP_IMAGE_OBJECT_SIZE_DWORD 12

#define HIP_SAMPLER_OBJECT_SIZE_DWORD 8

#define HIP_SAMPLER_OBJECT_OFFSET_DWORD 12

#define HIP_TEXTURE_OBJECT_SIZE_DWORD 20

typedef struct __hip_surface __hip_surface;

typedef struct __hip_texture __hip_texture;

typedef struct _hipGraphicsResource _hipGraphicsResource;

typedef struct hipArray hipArray;

typedef struct hipGraphExec hipGraphExec;

typedef struct hipGraphNode hipGraphNode;

typedef struct hipUserObject hipUserObject;

typedef struct ihipCtx_t ihipCtx_t;

typedef struct ihipEvent_t ihipEvent_t;

typedef struct ihipGraph ihipGraph;

typedef struct ihipKernel_t ihipKernel_t;

typedef struct ihipLibrary_t ihipLibrary_t;

typedef struct ihipLinkState_t ihipLinkState_t;

typedef struct ihipMemGenericAllocationHandle ihipMemGenericAllocationHandle;

typedef struct ihipMemPoolHandle_t ihipMemPoolHandle_t;

typedef struct ihipModuleSymbol_t ihipModuleSymbol_t;

typedef struct ihipModule_t ihipModule_t;

typedef struct ihipStream_t ihipStream_t;

typedef enum hipChannelFormatKind {
    hipChannelFormatKindSigned = 0,
    hipChannelFormatKindUnsigned = 1,
    hipChannelFormatKindFloat = 2,
    hipChannelFormatKindNone = 3,
} hipChannelFormatKind;

typedef enum hipArray_Format {
    HIP_AD_FORMAT_UNSIGNED_INT8 = 1,
    HIP_AD_FORMAT_UNSIGNED_INT16 = 2,
    HIP_AD_FORMAT_UNSIGNED_INT32 = 3,
    HIP_AD_FORMAT_SIGNED_INT8 = 8,
    HIP_AD_FORMAT_SIGNED_INT16 = 9,
    HIP_AD_FORMAT_SIGNED_INT32 = 10,
    HIP_AD_FORMAT_HALF = 16,
    HIP_AD_FORMAT_FLOAT = 32,
} hipArray_Format;

typedef enum hipMemcpyFlags {
    hipMemcpyFlagDefault = 0,
    hipMemcpyFlagPreferOverlapWithCompute = 1,
} hipMemcpyFlags;

typedef enum hipMemcpySrcAccessOrder {
    hipMemcpySrcAccessOrderInvalid = 0,
    hipMemcpySrcAccessOrderStream = 1,
    hipMemcpySrcAccessOrderDuringApiCall = 2,
    hipMemcpySrcAccessOrderAny = 3,
    hipMemcpySrcAccessOrderMax = 2147483647,
} hipMemcpySrcAccessOrder;

typedef enum hipMemcpy3DOperandType {
    hipMemcpyOperandTypePointer = 1,
    hipMemcpyOperandTypeArray = 2,
    hipMemcpyOperandTypeMax = 2147483647,
} hipMemcpy3DOperandType;

typedef enum hipMemcpyKind {
    hipMemcpyHostToHost = 0,
    hipMemcpyHostToDevice = 1,
    hipMemcpyDeviceToHost = 2,
    hipMemcpyDeviceToDevice = 3,
    hipMemcpyDefault = 4,
    hipMemcpyDeviceToDeviceNoCU = 1024,
} hipMemcpyKind;

typedef enum hipComputeMode {
    hipComputeModeDefault = 0,
    hipComputeModeExclusive = 1,
    hipComputeModeProhibited = 2,
    hipComputeModeExclusiveProcess = 3,
} hipComputeMode;

typedef enum hipFlushGPUDirectRDMAWritesOptions {
    hipFlushGPUDirectRDMAWritesOptionHost = 1,
    hipFlushGPUDirectRDMAWritesOptionMemOps = 2,
} hipFlushGPUDirectRDMAWritesOptions;

typedef enum hipGPUDirectRDMAWritesOrdering {
    hipGPUDirectRDMAWritesOrderingNone = 0,
    hipGPUDirectRDMAWritesOrderingOwner = 100,
    hipGPUDirectRDMAWritesOrderingAllDevices = 200,
} hipGPUDirectRDMAWritesOrdering;

typedef enum hipDeviceP2PAttr {
    hipDevP2PAttrPerformanceRank = 0,
    hipDevP2PAttrAccessSupported = 1,
    hipDevP2PAttrNativeAtomicSupported = 2,
    hipDevP2PAttrHipArrayAccessSupported = 3,
} hipDeviceP2PAttr;

typedef enum hipLimit_t {
    hipLimitStackSize = 0,
    hipLimitPrintfFifoSize = 1,
    hipLimitMallocHeapSize = 2,
    hipExtLimitScratchMin = 4096,
    hipExtLimitScratchMax = 4097,
    hipExtLimitScratchCurrent = 4098,
    hipLimitRange = 4099,
} hipLimit_t;

typedef enum hipDeviceAttribute_t {
    hipDeviceAttributeCudaCompatibleBegin = 0,
    hipDeviceAttributeEccEnabled = 0,
    hipDeviceAttributeAccessPolicyMaxWindowSize = 1,
    hipDeviceAttributeAsyncEngineCount = 2,
    hipDeviceAttributeCanMapHostMemory = 3,
    hipDeviceAttributeCanUseHostPointerForRegisteredMem = 4,
    hipDeviceAttributeClockRate = 5,
    hipDeviceAttributeComputeMode = 6,
    hipDeviceAttributeComputePreemptionSupported = 7,
    hipDeviceAttributeConcurrentKernels = 8,
    hipDeviceAttributeConcurrentManagedAccess = 9,
    hipDeviceAttributeCooperativeLaunch = 10,
    hipDeviceAttributeCooperativeMultiDeviceLaunch = 11,
    hipDeviceAttributeDeviceOverlap = 12,
    hipDeviceAttributeDirectManagedMemAccessFromHost = 13,
    hipDeviceAttributeGlobalL1CacheSupported = 14,
    hipDeviceAttributeHostNativeAtomicSupported = 15,
    hipDeviceAttributeIntegrated = 16,
    hipDeviceAttributeIsMultiGpuBoard = 17,
    hipDeviceAttributeKernelExecTimeout = 18,
    hipDeviceAttributeL2CacheSize = 19,
    hipDeviceAttributeLocalL1CacheSupported = 20,
    hipDeviceAttributeLuid = 21,
    hipDeviceAttributeLuidDeviceNodeMask = 22,
    hipDeviceAttributeComputeCapabilityMajor = 23,
    hipDeviceAttributeManagedMemory = 24,
    hipDeviceAttributeMaxBlocksPerMultiProcessor = 25,
    hipDeviceAttributeMaxBlockDimX = 26,
    hipDeviceAttributeMaxBlockDimY = 27,
    hipDeviceAttributeMaxBlockDimZ = 28,
    hipDeviceAttributeMaxGridDimX = 29,
    hipDeviceAttributeMaxGridDimY = 30,
    hipDeviceAttributeMaxGridDimZ = 31,
    hipDeviceAttributeMaxSurface1D = 32,
    hipDeviceAttributeMaxSurface1DLayered = 33,
    hipDeviceAttributeMaxSurface2D = 34,
    hipDeviceAttributeMaxSurface2DLayered = 35,
    hipDeviceAttributeMaxSurface3D = 36,
    hipDeviceAttributeMaxSurfaceCubemap = 37,
    hipDeviceAttributeMaxSurfaceCubemapLayered = 38,
    hipDeviceAttributeMaxTexture1DWidth = 39,
    hipDeviceAttributeMaxTexture1DLayered = 40,
    hipDeviceAttributeMaxTexture1DLinear = 41,
    hipDeviceAttributeMaxTexture1DMipmap = 42,
    hipDeviceAttributeMaxTexture2DWidth = 43,
    hipDeviceAttributeMaxTexture2DHeight = 44,
    hipDeviceAttributeMaxTexture2DGather = 45,
    hipDeviceAttributeMaxTexture2DLayered = 46,
    hipDeviceAttributeMaxTexture2DLinear = 47,
    hipDeviceAttributeMaxTexture2DMipmap = 48,
    hipDeviceAttributeMaxTexture3DWidth = 49,
    hipDeviceAttributeMaxTexture3DHeight = 50,
    hipDeviceAttributeMaxTexture3DDepth = 51,
    hipDeviceAttributeMaxTexture3DAlt = 52,
    hipDeviceAttributeMaxTextureCubemap = 53,
    hipDeviceAttributeMaxTextureCubemapLayered = 54,
    hipDeviceAttributeMaxThreadsDim = 55,
    hipDeviceAttributeMaxThreadsPerBlock = 56,
    hipDeviceAttributeMaxThreadsPerMultiProcessor = 57,
    hipDeviceAttributeMaxPitch = 58,
    hipDeviceAttributeMemoryBusWidth = 59,
    hipDeviceAttributeMemoryClockRate = 60,
    hipDeviceAttributeComputeCapabilityMinor = 61,
    hipDeviceAttributeMultiGpuBoardGroupID = 62,
    hipDeviceAttributeMultiprocessorCount = 63,
    hipDeviceAttributeUnused1 = 64,
    hipDeviceAttributePageableMemoryAccess = 65,
    hipDeviceAttributePageableMemoryAccessUsesHostPageTables = 66,
    hipDeviceAttributePciBusId = 67,
    hipDeviceAttributePciDeviceId = 68,
    hipDeviceAttributePciDomainID = 69,
    hipDeviceAttributePciDomainId = 69,
    hipDeviceAttributePersistingL2CacheMaxSize = 70,
    hipDeviceAttributeMaxRegistersPerBlock = 71,
    hipDeviceAttributeMaxRegistersPerMultiprocessor = 72,
    hipDeviceAttributeReservedSharedMemPerBlock = 73,
    hipDeviceAttributeMaxSharedMemoryPerBlock = 74,
    hipDeviceAttributeSharedMemPerBlockOptin = 75,
    hipDeviceAttributeSharedMemPerMultiprocessor = 76,
    hipDeviceAttributeSingleToDoublePrecisionPerfRatio = 77,
    hipDeviceAttributeStreamPrioritiesSupported = 78,
    hipDeviceAttributeSurfaceAlignment = 79,
    hipDeviceAttributeTccDriver = 80,
    hipDeviceAttributeTextureAlignment = 81,
    hipDeviceAttributeTexturePitchAlignment = 82,
    hipDeviceAttributeTotalConstantMemory = 83,
    hipDeviceAttributeTotalGlobalMem = 84,
    hipDeviceAttributeUnifiedAddressing = 85,
    hipDeviceAttributeUnused2 = 86,
    hipDeviceAttributeWarpSize = 87,
    hipDeviceAttributeMemoryPoolsSupported = 88,
    hipDeviceAttributeVirtualMemoryManagementSupported = 89,
    hipDeviceAttributeHostRegisterSupported = 90,
    hipDeviceAttributeMemoryPoolSupportedHandleTypes = 91,
    hipDeviceAttributeCudaCompatibleEnd = 9999,
    hipDeviceAttributeAmdSpecificBegin = 10000,
    hipDeviceAttributeClockInstructionRate = 10000,
    hipDeviceAttributeUnused3 = 10001,
    hipDeviceAttributeMaxSharedMemoryPerMultiprocessor = 10002,
    hipDeviceAttributeUnused4 = 10003,
    hipDeviceAttributeUnused5 = 10004,
    hipDeviceAttributeHdpMemFlushCntl = 10005,
    hipDeviceAttributeHdpRegFlushCntl = 10006,
    hipDeviceAttributeCooperativeMultiDeviceUnmatchedFunc = 10007,
    hipDeviceAttributeCooperativeMultiDeviceUnmatchedGridDim = 10008,
    hipDeviceAttributeCooperativeMultiDeviceUnmatchedBlockDim = 10009,
    hipDeviceAttributeCooperativeMultiDeviceUnmatchedSharedMem = 10010,
    hipDeviceAttributeIsLargeBar = 10011,
    hipDeviceAttributeAsicRevision = 10012,
    hipDeviceAttributeCanUseStreamWaitValue = 10013,
    hipDeviceAttributeImageSupport = 10014,
    hipDeviceAttributePhysicalMultiProcessorCount = 10015,
    hipDeviceAttributeFineGrainSupport = 10016,
    hipDeviceAttributeWallClockRate = 10017,
    hipDeviceAttributeNumberOfXccs = 10018,
    hipDeviceAttributeMaxAvailableVgprsPerThread = 10019,
    hipDeviceAttributePciChipId = 10020,
    hipDeviceAttributeAmdSpecificEnd = 19999,
    hipDeviceAttributeVendorSpecificBegin = 20000,
} hipDeviceAttribute_t;

typedef enum hipError_t {
    hipSuccess = 0,
    hipErrorInvalidValue = 1,
    hipErrorOutOfMemory = 2,
    hipErrorMemoryAllocation = 2,
    hipErrorNotInitialized = 3,
    hipErrorInitializationError = 3,
    hipErrorDeinitialized = 4,
    hipErrorProfilerDisabled = 5,
    hipErrorProfilerNotInitialized = 6,
    hipErrorProfilerAlreadyStarted = 7,
    hipErrorProfilerAlreadyStopped = 8,
    hipErrorInvalidConfiguration = 9,
    hipErrorInvalidPitchValue = 12,
    hipErrorInvalidSymbol = 13,
    hipErrorInvalidDevicePointer = 17,
    hipErrorInvalidMemcpyDirection = 21,
    hipErrorInsufficientDriver = 35,
    hipErrorMissingConfiguration = 52,
    hipErrorPriorLaunchFailure = 53,
    hipErrorInvalidDeviceFunction = 98,
    hipErrorNoDevice = 100,
    hipErrorInvalidDevice = 101,
    hipErrorInvalidImage = 200,
    hipErrorInvalidContext = 201,
    hipErrorContextAlreadyCurrent = 202,
    hipErrorMapFailed = 205,
    hipErrorMapBufferObjectFailed = 205,
    hipErrorUnmapFailed = 206,
    hipErrorArrayIsMapped = 207,
    hipErrorAlreadyMapped = 208,
    hipErrorNoBinaryForGpu = 209,
    hipErrorAlreadyAcquired = 210,
    hipErrorNotMapped = 211,
    hipErrorNotMappedAsArray = 212,
    hipErrorNotMappedAsPointer = 213,
    hipErrorECCNotCorrectable = 214,
    hipErrorUnsupportedLimit = 215,
    hipErrorContextAlreadyInUse = 216,
    hipErrorPeerAccessUnsupported = 217,
    hipErrorInvalidKernelFile = 218,
    hipErrorInvalidGraphicsContext = 219,
    hipErrorInvalidSource = 300,
    hipErrorFileNotFound = 301,
    hipErrorSharedObjectSymbolNotFound = 302,
    hipErrorSharedObjectInitFailed = 303,
    hipErrorOperatingSystem = 304,
    hipErrorInvalidHandle = 400,
    hipErrorInvalidResourceHandle = 400,
    hipErrorIllegalState = 401,
    hipErrorNotFound = 500,
    hipErrorNotReady = 600,
    hipErrorIllegalAddress = 700,
    hipErrorLaunchOutOfResources = 701,
    hipErrorLaunchTimeOut = 702,
    hipErrorPeerAccessAlreadyEnabled = 704,
    hipErrorPeerAccessNotEnabled = 705,
    hipErrorSetOnActiveProcess = 708,
    hipErrorContextIsDestroyed = 709,
    hipErrorAssert = 710,
    hipErrorHostMemoryAlreadyRegistered = 712,
    hipErrorHostMemoryNotRegistered = 713,
    hipErrorLaunchFailure = 719,
    hipErrorCooperativeLaunchTooLarge = 720,
    hipErrorNotSupported = 801,
    hipErrorStreamCaptureUnsupported = 900,
    hipErrorStreamCaptureInvalidated = 901,
    hipErrorStreamCaptureMerge = 902,
    hipErrorStreamCaptureUnmatched = 903,
    hipErrorStreamCaptureUnjoined = 904,
    hipErrorStreamCaptureIsolation = 905,
    hipErrorStreamCaptureImplicit = 906,
    hipErrorCapturedEvent = 907,
    hipErrorStreamCaptureWrongThread = 908,
    hipErrorGraphExecUpdateFailure = 910,
    hipErrorInvalidChannelDescriptor = 911,
    hipErrorInvalidTexture = 912,
    hipErrorUnknown = 999,
    hipErrorRuntimeMemory = 1052,
    hipErrorRuntimeOther = 1053,
    hipErrorTbd = 1054,
} hipError_t;

typedef enum hipDriverProcAddressQueryResult {
    HIP_GET_PROC_ADDRESS_SUCCESS = 0,
    HIP_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND = 1,
    HIP_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT = 2,
} hipDriverProcAddressQueryResult;

typedef enum hipGraphNodeType {
    hipGraphNodeTypeKernel = 0,
    hipGraphNodeTypeMemcpy = 1,
    hipGraphNodeTypeMemset = 2,
    hipGraphNodeTypeHost = 3,
    hipGraphNodeTypeGraph = 4,
    hipGraphNodeTypeEmpty = 5,
    hipGraphNodeTypeWaitEvent = 6,
    hipGraphNodeTypeEventRecord = 7,
    hipGraphNodeTypeExtSemaphoreSignal = 8,
    hipGraphNodeTypeExtSemaphoreWait = 9,
    hipGraphNodeTypeMemAlloc = 10,
    hipGraphNodeTypeMemFree = 11,
    hipGraphNodeTypeMemcpyFromSymbol = 12,
    hipGraphNodeTypeMemcpyToSymbol = 13,
    hipGraphNodeTypeBatchMemOp = 14,
    hipGraphNodeTypeCount = 15,
} hipGraphNodeType;

typedef enum hipLaunchAttributeID {
    hipLaunchAttributeAccessPolicyWindow = 1,
    hipLaunchAttributeCooperative = 2,
    hipLaunchAttributeSynchronizationPolicy = 3,
    hipLaunchAttributePriority = 8,
    hipLaunchAttributeMemSyncDomainMap = 9,
    hipLaunchAttributeMemSyncDomain = 10,
    hipLaunchAttributeMax = 11,
} hipLaunchAttributeID;

typedef enum hipGraphExecUpdateResult {
    hipGraphExecUpdateSuccess = 0,
    hipGraphExecUpdateError = 1,
    hipGraphExecUpdateErrorTopologyChanged = 2,
    hipGraphExecUpdateErrorNodeTypeChanged = 3,
    hipGraphExecUpdateErrorFunctionChanged = 4,
    hipGraphExecUpdateErrorParametersChanged = 5,
    hipGraphExecUpdateErrorNotSupported = 6,
    hipGraphExecUpdateErrorUnsupportedFunctionChange = 7,
} hipGraphExecUpdateResult;

typedef enum hipStreamCaptureMode {
    hipStreamCaptureModeGlobal = 0,
    hipStreamCaptureModeThreadLocal = 1,
    hipStreamCaptureModeRelaxed = 2,
} hipStreamCaptureMode;

typedef enum hipStreamCaptureStatus {
    hipStreamCaptureStatusNone = 0,
    hipStreamCaptureStatusActive = 1,
    hipStreamCaptureStatusInvalidated = 2,
} hipStreamCaptureStatus;

typedef enum hipStreamUpdateCaptureDependenciesFlags {
    hipStreamAddCaptureDependencies = 0,
    hipStreamSetCaptureDependencies = 1,
} hipStreamUpdateCaptureDependenciesFlags;

typedef enum hipGraphMemAttributeType {
    hipGraphMemAttrUsedMemCurrent = 0,
    hipGraphMemAttrUsedMemHigh = 1,
    hipGraphMemAttrReservedMemCurrent = 2,
    hipGraphMemAttrReservedMemHigh = 3,
} hipGraphMemAttributeType;

typedef enum hipUserObjectFlags {
    hipUserObjectNoDestructorSync = 1,
} hipUserObjectFlags;

typedef enum hipUserObjectRetainFlags {
    hipGraphUserObjectMove = 1,
} hipUserObjectRetainFlags;

typedef enum hipGraphInstantiateFlags {
    hipGraphInstantiateFlagAutoFreeOnLaunch = 1,
    hipGraphInstantiateFlagUpload = 2,
    hipGraphInstantiateFlagDeviceLaunch = 4,
    hipGraphInstantiateFlagUseNodePriority = 8,
} hipGraphInstantiateFlags;

typedef enum hipGraphDebugDotFlags {
    hipGraphDebugDotFlagsVerbose = 1,
    hipGraphDebugDotFlagsKernelNodeParams = 4,
    hipGraphDebugDotFlagsMemcpyNodeParams = 8,
    hipGraphDebugDotFlagsMemsetNodeParams = 16,
    hipGraphDebugDotFlagsHostNodeParams = 32,
    hipGraphDebugDotFlagsEventNodeParams = 64,
    hipGraphDebugDotFlagsExtSemasSignalNodeParams = 128,
    hipGraphDebugDotFlagsExtSemasWaitNodeParams = 256,
    hipGraphDebugDotFlagsKernelNodeAttributes = 512,
    hipGraphDebugDotFlagsHandles = 1024,
} hipGraphDebugDotFlags;

typedef enum hipGraphInstantiateResult {
    hipGraphInstantiateSuccess = 0,
    hipGraphInstantiateError = 1,
    hipGraphInstantiateInvalidStructure = 2,
    hipGraphInstantiateNodeOperationNotSupported = 3,
    hipGraphInstantiateMultipleDevicesNotSupported = 4,
} hipGraphInstantiateResult;

typedef enum hipGraphDependencyType {
    hipGraphDependencyTypeDefault = 0,
    hipGraphDependencyTypeProgrammatic = 1,
} hipGraphDependencyType;

typedef enum hipExternalMemoryHandleType {
    hipExternalMemoryHandleTypeOpaqueFd = 1,
    hipExternalMemoryHandleTypeOpaqueWin32 = 2,
    hipExternalMemoryHandleTypeOpaqueWin32Kmt = 3,
    hipExternalMemoryHandleTypeD3D12Heap = 4,
    hipExternalMemoryHandleTypeD3D12Resource = 5,
    hipExternalMemoryHandleTypeD3D11Resource = 6,
    hipExternalMemoryHandleTypeD3D11ResourceKmt = 7,
    hipExternalMemoryHandleTypeNvSciBuf = 8,
} hipExternalMemoryHandleType;

typedef enum hipExternalSemaphoreHandleType {
    hipExternalSemaphoreHandleTypeOpaqueFd = 1,
    hipExternalSemaphoreHandleTypeOpaqueWin32 = 2,
    hipExternalSemaphoreHandleTypeOpaqueWin32Kmt = 3,
    hipExternalSemaphoreHandleTypeD3D12Fence = 4,
    hipExternalSemaphoreHandleTypeD3D11Fence = 5,
    hipExternalSemaphoreHandleTypeNvSciSync = 6,
    hipExternalSemaphoreHandleTypeKeyedMutex = 7,
    hipExternalSemaphoreHandleTypeKeyedMutexKmt = 8,
    hipExternalSemaphoreHandleTypeTimelineSemaphoreFd = 9,
    hipExternalSemaphoreHandleTypeTimelineSemaphoreWin32 = 10,
} hipExternalSemaphoreHandleType;

typedef enum hipGraphicsRegisterFlags {
    hipGraphicsRegisterFlagsNone = 0,
    hipGraphicsRegisterFlagsReadOnly = 1,
    hipGraphicsRegisterFlagsWriteDiscard = 2,
    hipGraphicsRegisterFlagsSurfaceLoadStore = 4,
    hipGraphicsRegisterFlagsTextureGather = 8,
} hipGraphicsRegisterFlags;

typedef enum hipGLDeviceList {
    hipGLDeviceListAll = 1,
    hipGLDeviceListCurrentFrame = 2,
    hipGLDeviceListNextFrame = 3,
} hipGLDeviceList;

typedef enum hipFunction_attribute {
    HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK = 0,
    HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES = 1,
    HIP_FUNC_ATTRIBUTE_CONST_SIZE_BYTES = 2,
    HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES = 3,
    HIP_FUNC_ATTRIBUTE_NUM_REGS = 4,
    HIP_FUNC_ATTRIBUTE_PTX_VERSION = 5,
    HIP_FUNC_ATTRIBUTE_BINARY_VERSION = 6,
    HIP_FUNC_ATTRIBUTE_CACHE_MODE_CA = 7,
    HIP_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES = 8,
    HIP_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT = 9,
    HIP_FUNC_ATTRIBUTE_MAX = 10,
} hipFunction_attribute;

typedef enum hipLibraryOption {
    hipLibraryHostUniversalFunctionAndDataTable = 0,
    hipLibraryBinaryIsPreserved = 1,
} hipLibraryOption;

typedef enum hipDriverEntryPointQueryResult {
    hipDriverEntryPointSuccess = 0,
    hipDriverEntryPointSymbolNotFound = 1,
    hipDriverEntryPointVersionNotSufficent = 2,
} hipDriverEntryPointQueryResult;

typedef enum hipJitOption {
    hipJitOptionMaxRegisters = 0,
    hipJitOptionThreadsPerBlock = 1,
    hipJitOptionWallTime = 2,
    hipJitOptionInfoLogBuffer = 3,
    hipJitOptionInfoLogBufferSizeBytes = 4,
    hipJitOptionErrorLogBuffer = 5,
    hipJitOptionErrorLogBufferSizeBytes = 6,
    hipJitOptionOptimizationLevel = 7,
    hipJitOptionTargetFromContext = 8,
    hipJitOptionTarget = 9,
    hipJitOptionFallbackStrategy = 10,
    hipJitOptionGenerateDebugInfo = 11,
    hipJitOptionLogVerbose = 12,
    hipJitOptionGenerateLineInfo = 13,
    hipJitOptionCacheMode = 14,
    hipJitOptionSm3xOpt = 15,
    hipJitOptionFastCompile = 16,
    hipJitOptionGlobalSymbolNames = 17,
    hipJitOptionGlobalSymbolAddresses = 18,
    hipJitOptionGlobalSymbolCount = 19,
    hipJitOptionLto = 20,
    hipJitOptionFtz = 21,
    hipJitOptionPrecDiv = 22,
    hipJitOptionPrecSqrt = 23,
    hipJitOptionFma = 24,
    hipJitOptionPositionIndependentCode = 25,
    hipJitOptionMinCTAPerSM = 26,
    hipJitOptionMaxThreadsPerBlock = 27,
    hipJitOptionOverrideDirectiveValues = 28,
    hipJitOptionNumOptions = 29,
    hipJitOptionIRtoISAOptExt = 10000,
    hipJitOptionIRtoISAOptCountExt = 10001,
} hipJitOption;

typedef enum hipJitCacheMode {
    hipJitCacheOptionNone = 0,
    hipJitCacheOptionCG = 1,
    hipJitCacheOptionCA = 2,
} hipJitCacheMode;

typedef enum hipJitFallback {
    hipJitPreferPTX = 0,
    hipJitPreferBinary = 1,
} hipJitFallback;

typedef enum hipFuncAttribute {
    hipFuncAttributeMaxDynamicSharedMemorySize = 8,
    hipFuncAttributePreferredSharedMemoryCarveout = 9,
    hipFuncAttributeMax = 10,
} hipFuncAttribute;

typedef enum hipFuncCache_t {
    hipFuncCachePreferNone = 0,
    hipFuncCachePreferShared = 1,
    hipFuncCachePreferL1 = 2,
    hipFuncCachePreferEqual = 3,
} hipFuncCache_t;

typedef enum hipSharedMemConfig {
    hipSharedMemBankSizeDefault = 0,
    hipSharedMemBankSizeFourByte = 1,
    hipSharedMemBankSizeEightByte = 2,
} hipSharedMemConfig;

typedef enum hipAccessProperty {
    hipAccessPropertyNormal = 0,
    hipAccessPropertyStreaming = 1,
    hipAccessPropertyPersisting = 2,
} hipAccessProperty;

typedef enum hipSynchronizationPolicy {
    hipSyncPolicyAuto = 1,
    hipSyncPolicySpin = 2,
    hipSyncPolicyYield = 3,
    hipSyncPolicyBlockingSync = 4,
} hipSynchronizationPolicy;

typedef enum hipLaunchMemSyncDomain {
    hipLaunchMemSyncDomainDefault = 0,
    hipLaunchMemSyncDomainRemote = 1,
} hipLaunchMemSyncDomain;

typedef enum hipMemoryType {
    hipMemoryTypeUnregistered = 0,
    hipMemoryTypeHost = 1,
    hipMemoryTypeDevice = 2,
    hipMemoryTypeManaged = 3,
    hipMemoryTypeArray = 10,
    hipMemoryTypeUnified = 11,
} hipMemoryType;

typedef enum hipDataType {
    HIP_R_32F = 0,
    HIP_R_64F = 1,
    HIP_R_16F = 2,
    HIP_R_8I = 3,
    HIP_C_32F = 4,
    HIP_C_64F = 5,
    HIP_C_16F = 6,
    HIP_C_8I = 7,
    HIP_R_8U = 8,
    HIP_C_8U = 9,
    HIP_R_32I = 10,
    HIP_C_32I = 11,
    HIP_R_32U = 12,
    HIP_C_32U = 13,
    HIP_R_16BF = 14,
    HIP_C_16BF = 15,
    HIP_R_4I = 16,
    HIP_C_4I = 17,
    HIP_R_4U = 18,
    HIP_C_4U = 19,
    HIP_R_16I = 20,
    HIP_C_16I = 21,
    HIP_R_16U = 22,
    HIP_C_16U = 23,
    HIP_R_64I = 24,
    HIP_C_64I = 25,
    HIP_R_64U = 26,
    HIP_C_64U = 27,
    HIP_R_8F_E4M3 = 28,
    HIP_R_8F_E5M2 = 29,
    HIP_R_8F_UE8M0 = 30,
    HIP_R_6F_E2M3 = 31,
    HIP_R_6F_E3M2 = 32,
    HIP_R_4F_E2M1 = 33,
    HIP_R_8F_E4M3_FNUZ = 1000,
    HIP_R_8F_E5M2_FNUZ = 1001,
} hipDataType;

typedef enum hipLibraryPropertyType {
    HIP_LIBRARY_MAJOR_VERSION = 0,
    HIP_LIBRARY_MINOR_VERSION = 1,
    HIP_LIBRARY_PATCH_LEVEL = 2,
} hipLibraryPropertyType;

typedef enum hipJitInputType {
    hipJitInputCubin = 0,
    hipJitInputPtx = 1,
    hipJitInputFatBinary = 2,
    hipJitInputObject = 3,
    hipJitInputLibrary = 4,
    hipJitInputNvvm = 5,
    hipJitNumLegacyInputTypes = 6,
    hipJitInputLLVMBitcode = 100,
    hipJitInputLLVMBundledBitcode = 101,
    hipJitInputLLVMArchivesOfBundledBitcode = 102,
    hipJitInputSpirv = 103,
    hipJitNumInputTypes = 10,
} hipJitInputType;

typedef enum hipStreamBatchMemOpType {
    hipStreamMemOpWaitValue32 = 1,
    hipStreamMemOpWriteValue32 = 2,
    hipStreamMemOpFlushRemoteWrites = 3,
    hipStreamMemOpWaitValue64 = 4,
    hipStreamMemOpWriteValue64 = 5,
    hipStreamMemOpBarrier = 6,
} hipStreamBatchMemOpType;

typedef enum hipPointer_attribute {
    HIP_POINTER_ATTRIBUTE_CONTEXT = 1,
    HIP_POINTER_ATTRIBUTE_MEMORY_TYPE = 2,
    HIP_POINTER_ATTRIBUTE_DEVICE_POINTER = 3,
    HIP_POINTER_ATTRIBUTE_HOST_POINTER = 4,
    HIP_POINTER_ATTRIBUTE_P2P_TOKENS = 5,
    HIP_POINTER_ATTRIBUTE_SYNC_MEMOPS = 6,
    HIP_POINTER_ATTRIBUTE_BUFFER_ID = 7,
    HIP_POINTER_ATTRIBUTE_IS_MANAGED = 8,
    HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL = 9,
    HIP_POINTER_ATTRIBUTE_IS_LEGACY_HIP_IPC_CAPABLE = 10,
    HIP_POINTER_ATTRIBUTE_RANGE_START_ADDR = 11,
    HIP_POINTER_ATTRIBUTE_RANGE_SIZE = 12,
    HIP_POINTER_ATTRIBUTE_MAPPED = 13,
    HIP_POINTER_ATTRIBUTE_ALLOWED_HANDLE_TYPES = 14,
    HIP_POINTER_ATTRIBUTE_IS_GPU_DIRECT_RDMA_CAPABLE = 15,
    HIP_POINTER_ATTRIBUTE_ACCESS_FLAGS = 16,
    HIP_POINTER_ATTRIBUTE_MEMPOOL_HANDLE = 17,
} hipPointer_attribute;

typedef enum hipMemoryAdvise {
    hipMemAdviseSetReadMostly = 1,
    hipMemAdviseUnsetReadMostly = 2,
    hipMemAdviseSetPreferredLocation = 3,
    hipMemAdviseUnsetPreferredLocation = 4,
    hipMemAdviseSetAccessedBy = 5,
    hipMemAdviseUnsetAccessedBy = 6,
    hipMemAdviseSetCoarseGrain = 100,
    hipMemAdviseUnsetCoarseGrain = 101,
} hipMemoryAdvise;

typedef enum hipMemRangeCoherencyMode {
    hipMemRangeCoherencyModeFineGrain = 0,
    hipMemRangeCoherencyModeCoarseGrain = 1,
    hipMemRangeCoherencyModeIndeterminate = 2,
} hipMemRangeCoherencyMode;

typedef enum hipMemRangeHandleType {
    hipMemRangeHandleTypeDmaBufFd = 1,
    hipMemRangeHandleTypeMax = 2147483647,
} hipMemRangeHandleType;

typedef enum hipMemRangeFlags {
    hipMemRangeFlagDmaBufMappingTypePcie = 1,
    hipMemRangeFlagsMax = 2147483647,
} hipMemRangeFlags;

typedef enum hipMemRangeAttribute {
    hipMemRangeAttributeReadMostly = 1,
    hipMemRangeAttributePreferredLocation = 2,
    hipMemRangeAttributeAccessedBy = 3,
    hipMemRangeAttributeLastPrefetchLocation = 4,
    hipMemRangeAttributeCoherencyMode = 100,
} hipMemRangeAttribute;

typedef enum hipMemPoolAttr {
    hipMemPoolReuseFollowEventDependencies = 1,
    hipMemPoolReuseAllowOpportunistic = 2,
    hipMemPoolReuseAllowInternalDependencies = 3,
    hipMemPoolAttrReleaseThreshold = 4,
    hipMemPoolAttrReservedMemCurrent = 5,
    hipMemPoolAttrReservedMemHigh = 6,
    hipMemPoolAttrUsedMemCurrent = 7,
    hipMemPoolAttrUsedMemHigh = 8,
} hipMemPoolAttr;

typedef enum hipMemLocationType {
    hipMemLocationTypeInvalid = 0,
    hipMemLocationTypeNone = 0,
    hipMemLocationTypeDevice = 1,
    hipMemLocationTypeHost = 2,
    hipMemLocationTypeHostNuma = 3,
    hipMemLocationTypeHostNumaCurrent = 4,
} hipMemLocationType;

typedef enum hipMemAccessFlags {
    hipMemAccessFlagsProtNone = 0,
    hipMemAccessFlagsProtRead = 1,
    hipMemAccessFlagsProtReadWrite = 3,
} hipMemAccessFlags;

typedef enum hipMemAllocationType {
    hipMemAllocationTypeInvalid = 0,
    hipMemAllocationTypePinned = 1,
    hipMemAllocationTypeUncached = 1073741824,
    hipMemAllocationTypeMax = 2147483647,
} hipMemAllocationType;

typedef enum hipMemAllocationHandleType {
    hipMemHandleTypeNone = 0,
    hipMemHandleTypePosixFileDescriptor = 1,
    hipMemHandleTypeWin32 = 2,
    hipMemHandleTypeWin32Kmt = 4,
} hipMemAllocationHandleType;

typedef enum hipMemAllocationGranularity_flags {
    hipMemAllocationGranularityMinimum = 0,
    hipMemAllocationGranularityRecommended = 1,
} hipMemAllocationGranularity_flags;

typedef enum hipMemHandleType {
    hipMemHandleTypeGeneric = 0,
} hipMemHandleType;

typedef enum hipMemOperationType {
    hipMemOperationTypeMap = 1,
    hipMemOperationTypeUnmap = 2,
} hipMemOperationType;

typedef enum hipResourceType {
    hipResourceTypeArray = 0,
    hipResourceTypeMipmappedArray = 1,
    hipResourceTypeLinear = 2,
    hipResourceTypePitch2D = 3,
} hipResourceType;

typedef enum HIPresourcetype {
    HIP_RESOURCE_TYPE_ARRAY = 0,
    HIP_RESOURCE_TYPE_MIPMAPPED_ARRAY = 1,
    HIP_RESOURCE_TYPE_LINEAR = 2,
    HIP_RESOURCE_TYPE_PITCH2D = 3,
} HIPresourcetype;

typedef enum hipResourceViewFormat {
    hipResViewFormatNone = 0,
    hipResViewFormatUnsignedChar1 = 1,
    hipResViewFormatUnsignedChar2 = 2,
    hipResViewFormatUnsignedChar4 = 3,
    hipResViewFormatSignedChar1 = 4,
    hipResViewFormatSignedChar2 = 5,
    hipResViewFormatSignedChar4 = 6,
    hipResViewFormatUnsignedShort1 = 7,
    hipResViewFormatUnsignedShort2 = 8,
    hipResViewFormatUnsignedShort4 = 9,
    hipResViewFormatSignedShort1 = 10,
    hipResViewFormatSignedShort2 = 11,
    hipResViewFormatSignedShort4 = 12,
    hipResViewFormatUnsignedInt1 = 13,
    hipResViewFormatUnsignedInt2 = 14,
    hipResViewFormatUnsignedInt4 = 15,
    hipResViewFormatSignedInt1 = 16,
    hipResViewFormatSignedInt2 = 17,
    hipResViewFormatSignedInt4 = 18,
    hipResViewFormatHalf1 = 19,
    hipResViewFormatHalf2 = 20,
    hipResViewFormatHalf4 = 21,
    hipResViewFormatFloat1 = 22,
    hipResViewFormatFloat2 = 23,
    hipResViewFormatFloat4 = 24,
    hipResViewFormatUnsignedBlockCompressed1 = 25,
    hipResViewFormatUnsignedBlockCompressed2 = 26,
    hipResViewFormatUnsignedBlockCompressed3 = 27,
    hipResViewFormatUnsignedBlockCompressed4 = 28,
    hipResViewFormatSignedBlockCompressed4 = 29,
    hipResViewFormatUnsignedBlockCompressed5 = 30,
    hipResViewFormatSignedBlockCompressed5 = 31,
    hipResViewFormatUnsignedBlockCompressed6H = 32,
    hipResViewFormatSignedBlockCompressed6H = 33,
    hipResViewFormatUnsignedBlockCompressed7 = 34,
} hipResourceViewFormat;

typedef enum HIPresourceViewFormat {
    HIP_RES_VIEW_FORMAT_NONE = 0,
    HIP_RES_VIEW_FORMAT_UINT_1X8 = 1,
    HIP_RES_VIEW_FORMAT_UINT_2X8 = 2,
    HIP_RES_VIEW_FORMAT_UINT_4X8 = 3,
    HIP_RES_VIEW_FORMAT_SINT_1X8 = 4,
    HIP_RES_VIEW_FORMAT_SINT_2X8 = 5,
    HIP_RES_VIEW_FORMAT_SINT_4X8 = 6,
    HIP_RES_VIEW_FORMAT_UINT_1X16 = 7,
    HIP_RES_VIEW_FORMAT_UINT_2X16 = 8,
    HIP_RES_VIEW_FORMAT_UINT_4X16 = 9,
    HIP_RES_VIEW_FORMAT_SINT_1X16 = 10,
    HIP_RES_VIEW_FORMAT_SINT_2X16 = 11,
    HIP_RES_VIEW_FORMAT_SINT_4X16 = 12,
    HIP_RES_VIEW_FORMAT_UINT_1X32 = 13,
    HIP_RES_VIEW_FORMAT_UINT_2X32 = 14,
    HIP_RES_VIEW_FORMAT_UINT_4X32 = 15,
    HIP_RES_VIEW_FORMAT_SINT_1X32 = 16,
    HIP_RES_VIEW_FORMAT_SINT_2X32 = 17,
    HIP_RES_VIEW_FORMAT_SINT_4X32 = 18,
    HIP_RES_VIEW_FORMAT_FLOAT_1X16 = 19,
    HIP_RES_VIEW_FORMAT_FLOAT_2X16 = 20,
    HIP_RES_VIEW_FORMAT_FLOAT_4X16 = 21,
    HIP_RES_VIEW_FORMAT_FLOAT_1X32 = 22,
    HIP_RES_VIEW_FORMAT_FLOAT_2X32 = 23,
    HIP_RES_VIEW_FORMAT_FLOAT_4X32 = 24,
    HIP_RES_VIEW_FORMAT_UNSIGNED_BC1 = 25,
    HIP_RES_VIEW_FORMAT_UNSIGNED_BC2 = 26,
    HIP_RES_VIEW_FORMAT_UNSIGNED_BC3 = 27,
    HIP_RES_VIEW_FORMAT_UNSIGNED_BC4 = 28,
    HIP_RES_VIEW_FORMAT_SIGNED_BC4 = 29,
    HIP_RES_VIEW_FORMAT_UNSIGNED_BC5 = 30,
    HIP_RES_VIEW_FORMAT_SIGNED_BC5 = 31,
    HIP_RES_VIEW_FORMAT_UNSIGNED_BC6H = 32,
    HIP_RES_VIEW_FORMAT_SIGNED_BC6H = 33,
    HIP_RES_VIEW_FORMAT_UNSIGNED_BC7 = 34,
} HIPresourceViewFormat;

typedef enum hipArraySparseSubresourceType {
    hipArraySparseSubresourceTypeSparseLevel = 0,
    hipArraySparseSubresourceTypeMiptail = 1,
} hipArraySparseSubresourceType;

typedef struct ihipStream_t *hipStream_t;

typedef enum HIPaddress_mode {
    HIP_TR_ADDRESS_MODE_WRAP = 0,
    HIP_TR_ADDRESS_MODE_CLAMP = 1,
    HIP_TR_ADDRESS_MODE_MIRROR = 2,
    HIP_TR_ADDRESS_MODE_BORDER = 3,
} HIPaddress_mode;

typedef enum HIPfilter_mode {
    HIP_TR_FILTER_MODE_POINT = 0,
    HIP_TR_FILTER_MODE_LINEAR = 1,
} HIPfilter_mode;

typedef enum hipTextureAddressMode {
    hipAddressModeWrap = 0,
    hipAddressModeClamp = 1,
    hipAddressModeMirror = 2,
    hipAddressModeBorder = 3,
} hipTextureAddressMode;

typedef enum hipTextureFilterMode {
    hipFilterModePoint = 0,
    hipFilterModeLinear = 1,
} hipTextureFilterMode;

typedef enum hipTextureReadMode {
    hipReadModeElementType = 0,
    hipReadModeNormalizedFloat = 1,
} hipTextureReadMode;

typedef enum hipSurfaceBoundaryMode {
    hipBoundaryModeZero = 0,
    hipBoundaryModeTrap = 1,
    hipBoundaryModeClamp = 2,
} hipSurfaceBoundaryMode;

typedef unsigned int GLenum;

typedef unsigned int GLuint;

typedef void *hipDeviceptr_t;

typedef struct hipArray *hipArray_t;

typedef struct HIP5_MEMCPY3D {
    unsigned int srcXInBytes;
    unsigned int srcY;
    unsigned int srcZ;
    unsigned int srcLOD;
    hipMemoryType srcMemoryType;
    const void *srcHost;
    hipDeviceptr_t srcDevice;
    hipArray_t srcArray;
    unsigned int srcPitch;
    unsigned int srcHeight;
    unsigned int dstXInBytes;
    unsigned int dstY;
    unsigned int dstZ;
    unsigned int dstLOD;
    hipMemoryType dstMemoryType;
    void *dstHost;
    hipDeviceptr_t dstDevice;
    hipArray_t dstArray;
    unsigned int dstPitch;
    unsigned int dstHeight;
    unsigned int WidthInBytes;
    unsigned int Height;
    unsigned int Depth;
} HIP5_MEMCPY3D;

typedef struct hipMemLocation {
    hipMemLocationType type;
    int id;
} hipMemLocation;

typedef struct HIP5_MEM_ALLOCATION_PROP {
    unsigned char compressionType;
    struct hipMemLocation location;
    hipMemAllocationHandleType requestedHandleType;
    hipMemAllocationType type;
    unsigned short usage;
    void *win32HandleMetaData;
} HIP5_MEM_ALLOCATION_PROP;

// The parameters of a signal or a wait on an external semaphore. Only the fence's value has a use on Linux.
typedef struct HIP5_SEMAPHORE_PARAMS {
    unsigned long long value;
    unsigned int unused[14];
    unsigned int flags;
    unsigned int reserved[16];
} HIP5_SEMAPHORE_PARAMS;

typedef struct HIP_ARRAY3D_DESCRIPTOR {
    size_t Width;
    size_t Height;
    size_t Depth;
    hipArray_Format Format;
    unsigned int NumChannels;
    unsigned int Flags;
} HIP_ARRAY3D_DESCRIPTOR;

typedef struct HIP_ARRAY_DESCRIPTOR {
    size_t Width;
    size_t Height;
    hipArray_Format Format;
    unsigned int NumChannels;
} HIP_ARRAY_DESCRIPTOR;

typedef struct hipAccessPolicyWindow {
    void *base_ptr;
    hipAccessProperty hitProp;
    float hitRatio;
    hipAccessProperty missProp;
    size_t num_bytes;
} hipAccessPolicyWindow;

typedef struct hipLaunchMemSyncDomainMap {
    unsigned char default_;
    unsigned char remote;
} hipLaunchMemSyncDomainMap;

typedef union hipLaunchAttributeValue {
    char pad[64];
    struct hipAccessPolicyWindow accessPolicyWindow;
    int cooperative;
    int priority;
    hipSynchronizationPolicy syncPolicy;
    struct hipLaunchMemSyncDomainMap memSyncDomainMap;
    hipLaunchMemSyncDomain memSyncDomain;
} hipLaunchAttributeValue;

typedef struct hipLaunchAttribute {
    hipLaunchAttributeID id;
    char pad[4];
    __extension__ union {
        union hipLaunchAttributeValue val;
        union hipLaunchAttributeValue value;
    };
} hipLaunchAttribute;

typedef struct HIP_LAUNCH_CONFIG {
    unsigned int gridDimX;
    unsigned int gridDimY;
    unsigned int gridDimZ;
    unsigned int blockDimX;
    unsigned int blockDimY;
    unsigned int blockDimZ;
    unsigned int sharedMemBytes;
    hipStream_t hStream;
    struct hipLaunchAttribute *attrs;
    unsigned int numAttrs;
} HIP_LAUNCH_CONFIG;

typedef struct HIP_MEMCPY3D {
    size_t srcXInBytes;
    size_t srcY;
    size_t srcZ;
    size_t srcLOD;
    hipMemoryType srcMemoryType;
    const void *srcHost;
    hipDeviceptr_t srcDevice;
    hipArray_t srcArray;
    size_t srcPitch;
    size_t srcHeight;
    size_t dstXInBytes;
    size_t dstY;
    size_t dstZ;
    size_t dstLOD;
    hipMemoryType dstMemoryType;
    void *dstHost;
    hipDeviceptr_t dstDevice;
    hipArray_t dstArray;
    size_t dstPitch;
    size_t dstHeight;
    size_t WidthInBytes;
    size_t Height;
    size_t Depth;
} HIP_MEMCPY3D;

typedef struct HIP_MEMSET_NODE_PARAMS {
    hipDeviceptr_t dst;
    size_t pitch;
    unsigned int value;
    unsigned int elementSize;
    size_t width;
    size_t height;
} HIP_MEMSET_NODE_PARAMS;

typedef struct HIP_RESOURCE_DESC_res_array {
    hipArray_t hArray;
} HIP_RESOURCE_DESC_res_array;

typedef struct hipChannelFormatDesc {
    int x;
    int y;
    int z;
    int w;
    hipChannelFormatKind f;
} hipChannelFormatDesc;

typedef struct hipMipmappedArray {
    void *data;
    struct hipChannelFormatDesc desc;
    unsigned int type;
    unsigned int width;
    unsigned int height;
    unsigned int depth;
    unsigned int min_mipmap_level;
    unsigned int max_mipmap_level;
    unsigned int flags;
    hipArray_Format format;
    unsigned int num_channels;
} hipMipmappedArray;

typedef struct hipMipmappedArray *hipMipmappedArray_t;

typedef struct HIP_RESOURCE_DESC_res_mipmap {
    hipMipmappedArray_t hMipmappedArray;
} HIP_RESOURCE_DESC_res_mipmap;

typedef struct HIP_RESOURCE_DESC_res_linear {
    hipDeviceptr_t devPtr;
    hipArray_Format format;
    unsigned int numChannels;
    size_t sizeInBytes;
} HIP_RESOURCE_DESC_res_linear;

typedef struct HIP_RESOURCE_DESC_res_pitch2D {
    hipDeviceptr_t devPtr;
    hipArray_Format format;
    unsigned int numChannels;
    size_t width;
    size_t height;
    size_t pitchInBytes;
} HIP_RESOURCE_DESC_res_pitch2D;

typedef struct HIP_RESOURCE_DESC_res_reserved {
    int reserved[32];
} HIP_RESOURCE_DESC_res_reserved;

typedef union HIP_RESOURCE_DESC_res {
    struct HIP_RESOURCE_DESC_res_array array;
    struct HIP_RESOURCE_DESC_res_mipmap mipmap;
    struct HIP_RESOURCE_DESC_res_linear linear;
    struct HIP_RESOURCE_DESC_res_pitch2D pitch2D;
    struct HIP_RESOURCE_DESC_res_reserved reserved;
} HIP_RESOURCE_DESC_res;

typedef struct HIP_RESOURCE_DESC {
    HIPresourcetype resType;
    union HIP_RESOURCE_DESC_res res;
    unsigned int flags;
} HIP_RESOURCE_DESC;

typedef struct HIP_RESOURCE_VIEW_DESC {
    HIPresourceViewFormat format;
    size_t width;
    size_t height;
    size_t depth;
    unsigned int firstMipmapLevel;
    unsigned int lastMipmapLevel;
    unsigned int firstLayer;
    unsigned int lastLayer;
    unsigned int reserved[16];
} HIP_RESOURCE_VIEW_DESC;

typedef struct HIP_TEXTURE_DESC {
    HIPaddress_mode addressMode[3];
    HIPfilter_mode filterMode;
    unsigned int flags;
    unsigned int maxAnisotropy;
    HIPfilter_mode mipmapFilterMode;
    float mipmapLevelBias;
    float minMipmapLevelClamp;
    float maxMipmapLevelClamp;
    float borderColor[4];
    int reserved[12];
} HIP_TEXTURE_DESC;

typedef struct dim3 {
    uint32_t x;
    uint32_t y;
    uint32_t z;
#ifdef __cplusplus
    constexpr dim3(uint32_t x_ = 1, uint32_t y_ = 1, uint32_t z_ = 1) : x(x_), y(y_), z(z_) {}
#endif
} dim3;

typedef union hipArrayMapInfo_resource {
    struct hipMipmappedArray mipmap;
    hipArray_t array;
} hipArrayMapInfo_resource;

typedef struct hipArrayMapInfo_subresource_sparseLevel {
    unsigned int level;
    unsigned int layer;
    unsigned int offsetX;
    unsigned int offsetY;
    unsigned int offsetZ;
    unsigned int extentWidth;
    unsigned int extentHeight;
    unsigned int extentDepth;
} hipArrayMapInfo_subresource_sparseLevel;

typedef struct hipArrayMapInfo_subresource_miptail {
    unsigned int layer;
    unsigned long long offset;
    unsigned long long size;
} hipArrayMapInfo_subresource_miptail;

typedef union hipArrayMapInfo_subresource {
    struct hipArrayMapInfo_subresource_sparseLevel sparseLevel;
    struct hipArrayMapInfo_subresource_miptail miptail;
} hipArrayMapInfo_subresource;

typedef struct ihipMemGenericAllocationHandle *hipMemGenericAllocationHandle_t;

typedef union hipArrayMapInfo_memHandle {
    hipMemGenericAllocationHandle_t memHandle;
} hipArrayMapInfo_memHandle;

typedef struct hipArrayMapInfo {
    hipResourceType resourceType;
    union hipArrayMapInfo_resource resource;
    hipArraySparseSubresourceType subresourceType;
    union hipArrayMapInfo_subresource subresource;
    hipMemOperationType memOperationType;
    hipMemHandleType memHandleType;
    union hipArrayMapInfo_memHandle memHandle;
    unsigned long long offset;
    unsigned int deviceBitMask;
    unsigned int flags;
    unsigned int reserved[2];
} hipArrayMapInfo;

typedef const struct hipArray *hipArray_const_t;

typedef struct ihipCtx_t *hipCtx_t;

typedef struct hipStreamMemOpWaitValueParams_t {
    hipStreamBatchMemOpType operation;
    hipDeviceptr_t address;
    __extension__ union {
        uint32_t value;
        uint64_t value64;
    };
    unsigned int flags;
    hipDeviceptr_t alias;
} hipStreamMemOpWaitValueParams_t;

typedef struct hipStreamMemOpWriteValueParams_t {
    hipStreamBatchMemOpType operation;
    hipDeviceptr_t address;
    __extension__ union {
        uint32_t value;
        uint64_t value64;
    };
    unsigned int flags;
    hipDeviceptr_t alias;
} hipStreamMemOpWriteValueParams_t;

typedef struct hipStreamMemOpFlushRemoteWritesParams_t {
    hipStreamBatchMemOpType operation;
    unsigned int flags;
} hipStreamMemOpFlushRemoteWritesParams_t;

typedef struct hipStreamMemOpMemoryBarrierParams_t {
    hipStreamBatchMemOpType operation;
    unsigned int flags;
} hipStreamMemOpMemoryBarrierParams_t;

typedef union hipStreamBatchMemOpParams {
    hipStreamBatchMemOpType operation;
    struct hipStreamMemOpWaitValueParams_t waitValue;
    struct hipStreamMemOpWriteValueParams_t writeValue;
    struct hipStreamMemOpFlushRemoteWritesParams_t flushRemoteWrites;
    struct hipStreamMemOpMemoryBarrierParams_t memoryBarrier;
    uint64_t pad[6];
} hipStreamBatchMemOpParams;

typedef struct hipBatchMemOpNodeParams {
    hipCtx_t ctx;
    unsigned int count;
    union hipStreamBatchMemOpParams *paramArray;
    unsigned int flags;
} hipBatchMemOpNodeParams;

typedef struct ihipGraph *hipGraph_t;

typedef struct hipChildGraphNodeParams {
    hipGraph_t graph;
} hipChildGraphNodeParams;

typedef struct hipUUID {
    char bytes[16];
} hipUUID;

typedef struct hipDeviceProp_tR0600 {
    char name[256];
    struct hipUUID uuid;
    char luid[8];
    unsigned int luidDeviceNodeMask;
    size_t totalGlobalMem;
    size_t sharedMemPerBlock;
    int regsPerBlock;
    int warpSize;
    size_t memPitch;
    int maxThreadsPerBlock;
    int maxThreadsDim[3];
    int maxGridSize[3];
    int clockRate;
    size_t totalConstMem;
    int major;
    int minor;
    size_t textureAlignment;
    size_t texturePitchAlignment;
    int deviceOverlap;
    int multiProcessorCount;
    int kernelExecTimeoutEnabled;
    int integrated;
    int canMapHostMemory;
    int computeMode;
    int maxTexture1D;
    int maxTexture1DMipmap;
    int maxTexture1DLinear;
    int maxTexture2D[2];
    int maxTexture2DMipmap[2];
    int maxTexture2DLinear[3];
    int maxTexture2DGather[2];
    int maxTexture3D[3];
    int maxTexture3DAlt[3];
    int maxTextureCubemap;
    int maxTexture1DLayered[2];
    int maxTexture2DLayered[3];
    int maxTextureCubemapLayered[2];
    int maxSurface1D;
    int maxSurface2D[2];
    int maxSurface3D[3];
    int maxSurface1DLayered[2];
    int maxSurface2DLayered[3];
    int maxSurfaceCubemap;
    int maxSurfaceCubemapLayered[2];
    size_t surfaceAlignment;
    int concurrentKernels;
    int ECCEnabled;
    int pciBusID;
    int pciDeviceID;
    int pciDomainID;
    int tccDriver;
    int asyncEngineCount;
    int unifiedAddressing;
    int memoryClockRate;
    int memoryBusWidth;
    int l2CacheSize;
    int persistingL2CacheMaxSize;
    int maxThreadsPerMultiProcessor;
    int streamPrioritiesSupported;
    int globalL1CacheSupported;
    int localL1CacheSupported;
    size_t sharedMemPerMultiprocessor;
    int regsPerMultiprocessor;
    int managedMemory;
    int isMultiGpuBoard;
    int multiGpuBoardGroupID;
    int hostNativeAtomicSupported;
    int singleToDoublePrecisionPerfRatio;
    int pageableMemoryAccess;
    int concurrentManagedAccess;
    int computePreemptionSupported;
    int canUseHostPointerForRegisteredMem;
    int cooperativeLaunch;
    int cooperativeMultiDeviceLaunch;
    size_t sharedMemPerBlockOptin;
    int pageableMemoryAccessUsesHostPageTables;
    int directManagedMemAccessFromHost;
    int maxBlocksPerMultiProcessor;
    int accessPolicyMaxWindowSize;
    size_t reservedSharedMemPerBlock;
    int hostRegisterSupported;
    int sparseHipArraySupported;
    int hostRegisterReadOnlySupported;
    int timelineSemaphoreInteropSupported;
    int memoryPoolsSupported;
    int gpuDirectRDMASupported;
    unsigned int gpuDirectRDMAFlushWritesOptions;
    int gpuDirectRDMAWritesOrdering;
    unsigned int memoryPoolSupportedHandleTypes;
    int deferredMappingHipArraySupported;
    int ipcEventSupported;
    int clusterLaunch;
    int unifiedFunctionPointers;
    int reserved[63];
    int hipReserved[32];
    char gcnArchName[256];
    size_t maxSharedMemoryPerMultiProcessor;
    int clockInstructionRate;
    hipDeviceArch_t arch;
    unsigned int *hdpMemFlushCntl;
    unsigned int *hdpRegFlushCntl;
    int cooperativeMultiDeviceUnmatchedFunc;
    int cooperativeMultiDeviceUnmatchedGridDim;
    int cooperativeMultiDeviceUnmatchedBlockDim;
    int cooperativeMultiDeviceUnmatchedSharedMem;
    int isLargeBar;
    int asicRevision;
} hipDeviceProp_tR0600;

typedef struct hipDeviceProp_tR0600 hipDeviceProp_t;

typedef struct hipDeviceProp_tR0000 {
    char name[256];
    size_t totalGlobalMem;
    size_t sharedMemPerBlock;
    int regsPerBlock;
    int warpSize;
    int maxThreadsPerBlock;
    int maxThreadsDim[3];
    int maxGridSize[3];
    int clockRate;
    int memoryClockRate;
    int memoryBusWidth;
    size_t totalConstMem;
    int major;
    int minor;
    int multiProcessorCount;
    int l2CacheSize;
    int maxThreadsPerMultiProcessor;
    int computeMode;
    int clockInstructionRate;
    hipDeviceArch_t arch;
    int concurrentKernels;
    int pciDomainID;
    int pciBusID;
    int pciDeviceID;
    size_t maxSharedMemoryPerMultiProcessor;
    int isMultiGpuBoard;
    int canMapHostMemory;
    int gcnArch;
    char gcnArchName[256];
    int integrated;
    int cooperativeLaunch;
    int cooperativeMultiDeviceLaunch;
    int maxTexture1DLinear;
    int maxTexture1D;
    int maxTexture2D[2];
    int maxTexture3D[3];
    unsigned int *hdpMemFlushCntl;
    unsigned int *hdpRegFlushCntl;
    size_t memPitch;
    size_t textureAlignment;
    size_t texturePitchAlignment;
    int kernelExecTimeoutEnabled;
    int ECCEnabled;
    int tccDriver;
    int cooperativeMultiDeviceUnmatchedFunc;
    int cooperativeMultiDeviceUnmatchedGridDim;
    int cooperativeMultiDeviceUnmatchedBlockDim;
    int cooperativeMultiDeviceUnmatchedSharedMem;
    int isLargeBar;
    int asicRevision;
    int managedMemory;
    int directManagedMemAccessFromHost;
    int concurrentManagedAccess;
    int pageableMemoryAccess;
    int pageableMemoryAccessUsesHostPageTables;
} hipDeviceProp_tR0000;

typedef int hipDevice_t;

typedef struct hipLaunchAttribute hipDrvLaunchAttribute;

typedef hipLaunchAttributeID hipDrvLaunchAttributeID;

typedef union hipLaunchAttributeValue hipDrvLaunchAttributeValue;

typedef struct ihipEvent_t *hipEvent_t;

typedef struct hipEventRecordNodeParams {
    hipEvent_t event;
} hipEventRecordNodeParams;

typedef struct hipEventWaitNodeParams {
    hipEvent_t event;
} hipEventWaitNodeParams;

typedef struct hipExtent {
    size_t width;
    size_t height;
    size_t depth;
} hipExtent;

typedef struct hipExternalMemoryBufferDesc {
    unsigned long long offset;
    unsigned long long size;
    unsigned int flags;
    unsigned int reserved[16];
} hipExternalMemoryBufferDesc;

typedef struct hipExternalMemoryHandleDesc_handle_win32 {
    void *handle;
    const void *name;
} hipExternalMemoryHandleDesc_handle_win32;

typedef union hipExternalMemoryHandleDesc_handle {
    int fd;
    struct hipExternalMemoryHandleDesc_handle_win32 win32;
    const void *nvSciBufObject;
} hipExternalMemoryHandleDesc_handle;

typedef struct hipExternalMemoryHandleDesc {
    hipExternalMemoryHandleType type;
    union hipExternalMemoryHandleDesc_handle handle;
    unsigned long long size;
    unsigned int flags;
    unsigned int reserved[16];
} hipExternalMemoryHandleDesc;

typedef struct hipExternalMemoryMipmappedArrayDesc {
    unsigned long long offset;
    struct hipChannelFormatDesc formatDesc;
    struct hipExtent extent;
    unsigned int flags;
    unsigned int numLevels;
} hipExternalMemoryMipmappedArrayDesc;

typedef void *hipExternalMemory_t;

typedef struct hipExternalSemaphoreHandleDesc_handle_win32 {
    void *handle;
    const void *name;
} hipExternalSemaphoreHandleDesc_handle_win32;

typedef union hipExternalSemaphoreHandleDesc_handle {
    int fd;
    struct hipExternalSemaphoreHandleDesc_handle_win32 win32;
    const void *NvSciSyncObj;
} hipExternalSemaphoreHandleDesc_handle;

typedef struct hipExternalSemaphoreHandleDesc {
    hipExternalSemaphoreHandleType type;
    union hipExternalSemaphoreHandleDesc_handle handle;
    unsigned int flags;
    unsigned int reserved[16];
} hipExternalSemaphoreHandleDesc;

typedef void *hipExternalSemaphore_t;

typedef struct hipExternalSemaphoreSignalParams_params_fence {
    unsigned long long value;
} hipExternalSemaphoreSignalParams_params_fence;

typedef union hipExternalSemaphoreSignalParams_params_nvSciSync {
    void *fence;
    unsigned long long reserved;
} hipExternalSemaphoreSignalParams_params_nvSciSync;

typedef struct hipExternalSemaphoreSignalParams_params_keyedMutex {
    unsigned long long key;
} hipExternalSemaphoreSignalParams_params_keyedMutex;

typedef struct hipExternalSemaphoreSignalParams_params {
    struct hipExternalSemaphoreSignalParams_params_fence fence;
    union hipExternalSemaphoreSignalParams_params_nvSciSync nvSciSync;
    struct hipExternalSemaphoreSignalParams_params_keyedMutex keyedMutex;
    unsigned int reserved[12];
} hipExternalSemaphoreSignalParams_params;

typedef struct hipExternalSemaphoreSignalParams {
    struct hipExternalSemaphoreSignalParams_params params;
    unsigned int flags;
    unsigned int reserved[16];
} hipExternalSemaphoreSignalParams;

typedef struct hipExternalSemaphoreSignalNodeParams {
    hipExternalSemaphore_t *extSemArray;
    const struct hipExternalSemaphoreSignalParams *paramsArray;
    unsigned int numExtSems;
} hipExternalSemaphoreSignalNodeParams;

typedef struct hipExternalSemaphoreWaitParams_params_fence {
    unsigned long long value;
} hipExternalSemaphoreWaitParams_params_fence;

typedef union hipExternalSemaphoreWaitParams_params_nvSciSync {
    void *fence;
    unsigned long long reserved;
} hipExternalSemaphoreWaitParams_params_nvSciSync;

typedef struct hipExternalSemaphoreWaitParams_params_keyedMutex {
    unsigned long long key;
    unsigned int timeoutMs;
} hipExternalSemaphoreWaitParams_params_keyedMutex;

typedef struct hipExternalSemaphoreWaitParams_params {
    struct hipExternalSemaphoreWaitParams_params_fence fence;
    union hipExternalSemaphoreWaitParams_params_nvSciSync nvSciSync;
    struct hipExternalSemaphoreWaitParams_params_keyedMutex keyedMutex;
    unsigned int reserved[10];
} hipExternalSemaphoreWaitParams_params;

typedef struct hipExternalSemaphoreWaitParams {
    struct hipExternalSemaphoreWaitParams_params params;
    unsigned int flags;
    unsigned int reserved[16];
} hipExternalSemaphoreWaitParams;

typedef struct hipExternalSemaphoreWaitNodeParams {
    hipExternalSemaphore_t *extSemArray;
    const struct hipExternalSemaphoreWaitParams *paramsArray;
    unsigned int numExtSems;
} hipExternalSemaphoreWaitNodeParams;

typedef struct hipFuncAttributes {
    int binaryVersion;
    int cacheModeCA;
    size_t constSizeBytes;
    size_t localSizeBytes;
    int maxDynamicSharedSizeBytes;
    int maxThreadsPerBlock;
    int numRegs;
    int preferredShmemCarveout;
    int ptxVersion;
    size_t sharedSizeBytes;
} hipFuncAttributes;

typedef struct ihipModuleSymbol_t *hipFunction_t;

typedef struct hipFunctionLaunchParams {
    hipFunction_t function;
    unsigned int gridDimX;
    unsigned int gridDimY;
    unsigned int gridDimZ;
    unsigned int blockDimX;
    unsigned int blockDimY;
    unsigned int blockDimZ;
    unsigned int sharedMemBytes;
    hipStream_t hStream;
    void **kernelParams;
} hipFunctionLaunchParams;

typedef struct hipGraphEdgeData {
    unsigned char from_port;
    unsigned char reserved[5];
    unsigned char to_port;
    unsigned char type;
} hipGraphEdgeData;

typedef struct hipGraphExec *hipGraphExec_t;

typedef struct hipGraphNode *hipGraphNode_t;

typedef struct hipGraphInstantiateParams {
    hipGraphNode_t errNode_out;
    unsigned long long flags;
    hipGraphInstantiateResult result_out;
    hipStream_t uploadStream;
} hipGraphInstantiateParams;

typedef struct hipKernelNodeParams {
    struct dim3 blockDim;
    void **extra;
    void *func;
    struct dim3 gridDim;
    void **kernelParams;
    unsigned int sharedMemBytes;
} hipKernelNodeParams;

typedef struct hipPos {
    size_t x;
    size_t y;
    size_t z;
} hipPos;

typedef struct hipPitchedPtr {
    void *ptr;
    size_t pitch;
    size_t xsize;
    size_t ysize;
} hipPitchedPtr;

typedef struct hipMemcpy3DParms {
    hipArray_t srcArray;
    struct hipPos srcPos;
    struct hipPitchedPtr srcPtr;
    hipArray_t dstArray;
    struct hipPos dstPos;
    struct hipPitchedPtr dstPtr;
    struct hipExtent extent;
    hipMemcpyKind kind;
} hipMemcpy3DParms;

typedef struct hipMemcpyNodeParams {
    int flags;
    int reserved[3];
    struct hipMemcpy3DParms copyParams;
} hipMemcpyNodeParams;

typedef struct hipMemsetParams {
    void *dst;
    unsigned int elementSize;
    size_t height;
    size_t pitch;
    unsigned int value;
    size_t width;
} hipMemsetParams;

typedef void (*hipHostFn_t)(void *userData);

typedef struct hipHostNodeParams {
    hipHostFn_t fn;
    void *userData;
} hipHostNodeParams;

typedef struct hipMemPoolProps {
    hipMemAllocationType allocType;
    hipMemAllocationHandleType handleTypes;
    struct hipMemLocation location;
    void *win32SecurityAttributes;
    size_t maxSize;
    unsigned char reserved[56];
} hipMemPoolProps;

typedef struct hipMemAccessDesc {
    struct hipMemLocation location;
    hipMemAccessFlags flags;
} hipMemAccessDesc;

typedef struct hipMemAllocNodeParams {
    struct hipMemPoolProps poolProps;
    const struct hipMemAccessDesc *accessDescs;
    size_t accessDescCount;
    size_t bytesize;
    void *dptr;
} hipMemAllocNodeParams;

typedef struct hipMemFreeNodeParams {
    void *dptr;
} hipMemFreeNodeParams;

typedef struct hipGraphNodeParams {
    hipGraphNodeType type;
    int reserved0[3];
    __extension__ union {
        long long reserved1[29];
        struct hipKernelNodeParams kernel;
        struct hipMemcpyNodeParams memcpy;
        struct hipMemsetParams memset;
        struct hipHostNodeParams host;
        struct hipChildGraphNodeParams graph;
        struct hipEventWaitNodeParams eventWait;
        struct hipEventRecordNodeParams eventRecord;
        struct hipExternalSemaphoreSignalNodeParams extSemSignal;
        struct hipExternalSemaphoreWaitNodeParams extSemWait;
        struct hipMemAllocNodeParams alloc;
        struct hipMemFreeNodeParams free;
    };
    long long reserved2;
} hipGraphNodeParams;

typedef struct _hipGraphicsResource hipGraphicsResource;

typedef hipGraphicsResource *hipGraphicsResource_t;

typedef struct hipIpcEventHandle_t {
    char reserved[64];
} hipIpcEventHandle_t;

typedef struct hipIpcMemHandle_t {
    char reserved[64];
} hipIpcMemHandle_t;

typedef hipLaunchAttributeID hipKernelNodeAttrID;

typedef union hipLaunchAttributeValue hipKernelNodeAttrValue;

typedef struct ihipKernel_t *hipKernel_t;

typedef struct hipLaunchConfig_t {
    struct dim3 gridDim;
    struct dim3 blockDim;
    size_t dynamicSmemBytes;
    hipStream_t stream;
    struct hipLaunchAttribute *attrs;
    unsigned int numAttrs;
} hipLaunchConfig_t;

typedef struct hipLaunchParams {
    void *func;
    struct dim3 gridDim;
    struct dim3 blockDim;
    void **args;
    size_t sharedMem;
    hipStream_t stream;
} hipLaunchParams;

typedef struct ihipLibrary_t *hipLibrary_t;

typedef struct ihipLinkState_t *hipLinkState_t;

typedef struct hipMemAllocationProp_allocFlags {
    unsigned char compressionType;
    unsigned char gpuDirectRDMACapable;
    unsigned short usage;
} hipMemAllocationProp_allocFlags;

typedef struct hipMemAllocationProp {
    hipMemAllocationType type;
    __extension__ union {
        hipMemAllocationHandleType requestedHandleType;
        hipMemAllocationHandleType requestedHandleTypes;
    };
    struct hipMemLocation location;
    void *win32HandleMetaData;
    struct hipMemAllocationProp_allocFlags allocFlags;
} hipMemAllocationProp;

typedef struct hipMemPoolPtrExportData {
    unsigned char reserved[64];
} hipMemPoolPtrExportData;

typedef struct ihipMemPoolHandle_t *hipMemPool_t;

typedef struct hipMemcpy3DOperand_op_ptr {
    void *ptr;
    size_t rowLength;
    size_t layerHeight;
    struct hipMemLocation locHint;
} hipMemcpy3DOperand_op_ptr;

typedef struct hipOffset3D {
    size_t x;
    size_t y;
    size_t z;
} hipOffset3D;

typedef struct hipMemcpy3DOperand_op_array {
    hipArray_t array;
    struct hipOffset3D offset;
} hipMemcpy3DOperand_op_array;

typedef union hipMemcpy3DOperand_op {
    struct hipMemcpy3DOperand_op_ptr ptr;
    struct hipMemcpy3DOperand_op_array array;
} hipMemcpy3DOperand_op;

typedef struct hipMemcpy3DOperand {
    hipMemcpy3DOperandType type;
    union hipMemcpy3DOperand_op op;
} hipMemcpy3DOperand;

typedef struct hipMemcpy3DBatchOp {
    struct hipMemcpy3DOperand src;
    struct hipMemcpy3DOperand dst;
    struct hipExtent extent;
    hipMemcpySrcAccessOrder srcAccessOrder;
    unsigned int flags;
} hipMemcpy3DBatchOp;

typedef struct hipMemcpy3DPeerParms {
    hipArray_t srcArray;
    struct hipPos srcPos;
    struct hipPitchedPtr srcPtr;
    int srcDevice;
    hipArray_t dstArray;
    struct hipPos dstPos;
    struct hipPitchedPtr dstPtr;
    int dstDevice;
    struct hipExtent extent;
} hipMemcpy3DPeerParms;

typedef struct hipMemcpyAttributes {
    hipMemcpySrcAccessOrder srcAccessOrder;
    struct hipMemLocation srcLocHint;
    struct hipMemLocation dstLocHint;
    unsigned int flags;
} hipMemcpyAttributes;

typedef const struct hipMipmappedArray *hipMipmappedArray_const_t;

typedef struct ihipModule_t *hipModule_t;

typedef struct hipPointerAttribute_t {
    hipMemoryType type;
    int device;
    void *devicePointer;
    void *hostPointer;
    int isManaged;
    unsigned int allocationFlags;
} hipPointerAttribute_t;

typedef struct hipResourceDesc_res_array {
    hipArray_t array;
} hipResourceDesc_res_array;

typedef struct hipResourceDesc_res_mipmap {
    hipMipmappedArray_t mipmap;
} hipResourceDesc_res_mipmap;

typedef struct hipResourceDesc_res_linear {
    void *devPtr;
    struct hipChannelFormatDesc desc;
    size_t sizeInBytes;
} hipResourceDesc_res_linear;

typedef struct hipResourceDesc_res_pitch2D {
    void *devPtr;
    struct hipChannelFormatDesc desc;
    size_t width;
    size_t height;
    size_t pitchInBytes;
} hipResourceDesc_res_pitch2D;

typedef union hipResourceDesc_res {
    struct hipResourceDesc_res_array array;
    struct hipResourceDesc_res_mipmap mipmap;
    struct hipResourceDesc_res_linear linear;
    struct hipResourceDesc_res_pitch2D pitch2D;
} hipResourceDesc_res;

typedef struct hipResourceDesc {
    hipResourceType resType;
    union hipResourceDesc_res res;
} hipResourceDesc;

typedef struct hipResourceViewDesc {
    hipResourceViewFormat format;
    size_t width;
    size_t height;
    size_t depth;
    unsigned int firstMipmapLevel;
    unsigned int lastMipmapLevel;
    unsigned int firstLayer;
    unsigned int lastLayer;
} hipResourceViewDesc;

typedef HIPresourcetype hipResourcetype;

typedef hipLaunchAttributeID hipStreamAttrID;

typedef union hipLaunchAttributeValue hipStreamAttrValue;

typedef void (*hipStreamCallback_t)(hipStream_t stream, hipError_t status, void *userData);

typedef struct __hip_surface *hipSurfaceObject_t;

typedef struct hipTextureDesc {
    hipTextureAddressMode addressMode[3];
    hipTextureFilterMode filterMode;
    hipTextureReadMode readMode;
    int sRGB;
    float borderColor[4];
    int normalizedCoords;
    unsigned int maxAnisotropy;
    hipTextureFilterMode mipmapFilterMode;
    float mipmapLevelBias;
    float minMipmapLevelClamp;
    float maxMipmapLevelClamp;
} hipTextureDesc;

typedef struct __hip_texture *hipTextureObject_t;

typedef struct hipUserObject *hipUserObject_t;

typedef struct hip_Memcpy2D {
    size_t srcXInBytes;
    size_t srcY;
    hipMemoryType srcMemoryType;
    const void *srcHost;
    hipDeviceptr_t srcDevice;
    hipArray_t srcArray;
    size_t srcPitch;
    size_t dstXInBytes;
    size_t dstY;
    hipMemoryType dstMemoryType;
    void *dstHost;
    hipDeviceptr_t dstDevice;
    hipArray_t dstArray;
    size_t dstPitch;
    size_t WidthInBytes;
    size_t Height;
} hip_Memcpy2D;

typedef hipMipmappedArray_t hipmipmappedArray;

// Returns 0 if it wants to hear of this operation. AMD's headers do not declare it.
typedef int (*hipvkTracerCallback)(uint32_t domain, uint32_t operation, void *data);

typedef struct surfaceReference {
    hipSurfaceObject_t surfaceObject;
} surfaceReference;

typedef struct textureReference {
    int normalized;
    hipTextureReadMode readMode;
    hipTextureFilterMode filterMode;
    hipTextureAddressMode addressMode[3];
    struct hipChannelFormatDesc channelDesc;
    int sRGB;
    unsigned int maxAnisotropy;
    hipTextureFilterMode mipmapFilterMode;
    float mipmapLevelBias;
    float minMipmapLevelClamp;
    float maxMipmapLevelClamp;
    hipTextureObject_t textureObject;
    int numChannels;
    hipArray_Format format;
} textureReference;

#define HIP_ARCH_HAS_GLOBAL_INT32_ATOMICS (1 << 0)

#define HIP_ARCH_HAS_GLOBAL_FLOAT_ATOMIC_EXCH (1 << 1)

#define HIP_ARCH_HAS_SHARED_INT32_ATOMICS (1 << 2)

#define HIP_ARCH_HAS_SHARED_FLOAT_ATOMIC_EXCH (1 << 3)

#define HIP_ARCH_HAS_FLOAT_ATOMIC_ADD (1 << 4)

#define HIP_ARCH_HAS_GLOBAL_INT64_ATOMICS (1 << 5)

#define HIP_ARCH_HAS_SHARED_INT64_ATOMICS (1 << 6)

#define HIP_ARCH_HAS_DOUBLES (1 << 7)

#define HIP_ARCH_HAS_WARP_VOTE (1 << 8)

#define HIP_ARCH_HAS_WARP_BALLOT (1 << 9)

#define HIP_ARCH_HAS_WARP_SHUFFLE (1 << 10)

#define HIP_ARCH_HAS_FUNNEL_SHIFT (1 << 11)

#define HIP_ARCH_HAS_THREAD_FENCE_SYSTEM (1 << 12)

#define HIP_ARCH_HAS_SYNC_THREADS_EXT (1 << 13)

#define HIP_ARCH_HAS_SURFACE_FUNCS (1 << 14)

#define HIP_ARCH_HAS_3D_GRID (1 << 15)

#define HIP_ARCH_HAS_DYNAMIC_PARALLELISM (1 << 16)

#define hipKernelNodeAttributeAccessPolicyWindow hipLaunchAttributeAccessPolicyWindow

#define hipKernelNodeAttributeCooperative hipLaunchAttributeCooperative

#define hipKernelNodeAttributePriority hipLaunchAttributePriority

#define hipDrvLaunchAttributeCooperative hipLaunchAttributeCooperative

// `hipMemoryType` as HIP 5 numbers it. It has no value for unregistered memory.
#define HIP5_MEMORY_TYPE_HOST 0

#define HIP5_MEMORY_TYPE_DEVICE 1

#define HIP5_MEMORY_TYPE_ARRAY 2

#define HIP5_MEMORY_TYPE_UNIFIED 3

#define HIP5_MEMORY_TYPE_MANAGED 4

#define hipStreamPerThread (hipStream_t)2

#define hipStreamLegacy (hipStream_t)1

#define hipStreamAttributeAccessPolicyWindow hipLaunchAttributeAccessPolicyWindow

#define hipStreamAttributeSynchronizationPolicy hipLaunchAttributeSynchronizationPolicy

#define hipStreamAttributeMemSyncDomainMap hipLaunchAttributeMemSyncDomainMap

#define hipStreamAttributeMemSyncDomain hipLaunchAttributeMemSyncDomain

#define hipStreamAttributePriority hipLaunchAttributePriority

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

void __hipGetPCH(const char **header, unsigned int *size);

hipError_t __hipPopCallConfiguration(struct dim3 *grid, struct dim3 *block, size_t *shared, hipStream_t *stream);

hipError_t __hipPushCallConfiguration(struct dim3 grid, struct dim3 block, size_t shared HIPVK_DEFAULT(0), hipStream_t stream HIPVK_DEFAULT(0));

void **__hipRegisterFatBinary(const void *wrapper);

void __hipRegisterFunction(void **module,
                           const void *hostFunction,
                           char *_deviceFunction,
                           const char *name,
                           unsigned int _threadLimit,
                           void *_thread,
                           void *_block,
                           struct dim3 *_blockDim,
                           struct dim3 *_gridDim,
                           int *_warpSize);

void __hipRegisterManagedVar(void *module,
                             void **pointer,
                             void *initial,
                             const char *name,
                             size_t size,
                             unsigned int alignment);

void __hipRegisterSurface(void **module, void *variable, char *_hostName, char *name, int _type, int _external);

void __hipRegisterTexture(void **module,
                          void *variable,
                          char *_hostName,
                          char *name,
                          int _type,
                          int _normalized,
                          int _external);

void __hipRegisterVar(void **module,
                      void *variable,
                      char *_hostName,
                      char *name,
                      int _external,
                      size_t _size,
                      int _constant,
                      int _global);

void __hipUnregisterFatBinary(void **module);

// Gives 0, as AMD's releases do.
size_t amd_dbgapi_get_build_id(void);

// Gives "hipvk" and its version.
const char *amd_dbgapi_get_build_name(void);

// Gives an empty string: a build does not record its commit.
const char *amd_dbgapi_get_git_hash(void);

// The numbers are those of ROCm 6.3 to 7.1. Gives "unknown" for a number that no function has.
const char *hipApiName(uint32_t id);

hipError_t hipArray3DCreate(hipArray_t *array, const struct HIP_ARRAY3D_DESCRIPTOR *desc);

hipError_t hipArray3DGetDescriptor(struct HIP_ARRAY3D_DESCRIPTOR *desc, hipArray_t array);

hipError_t hipArrayCreate(hipArray_t *array, const struct HIP_ARRAY_DESCRIPTOR *desc);

hipError_t hipArrayDestroy(hipArray_t array);

hipError_t hipArrayGetDescriptor(struct HIP_ARRAY_DESCRIPTOR *desc, hipArray_t array);

hipError_t hipArrayGetInfo(struct hipChannelFormatDesc *desc,
                           struct hipExtent *extent,
                           unsigned int *flags,
                           hipArray_t array);

hipError_t hipBindTexture(size_t *offset,
                          const struct textureReference *texture,
                          const void *pointer,
                          const struct hipChannelFormatDesc *desc,
                          size_t size HIPVK_DEFAULT(UINT32_MAX));

hipError_t hipBindTexture2D(size_t *offset,
                            const struct textureReference *texture,
                            const void *pointer,
                            const struct hipChannelFormatDesc *desc,
                            size_t width,
                            size_t height,
                            size_t pitch);

hipError_t hipBindTextureToArray(const struct textureReference *texture,
                                 hipArray_const_t array,
                                 const struct hipChannelFormatDesc *desc);

hipError_t hipBindTextureToMipmappedArray(const struct textureReference *texture,
                                          hipMipmappedArray_const_t array,
                                          const struct hipChannelFormatDesc *desc);

// `hipChooseDeviceR0600` with the struct of HIP 5.
hipError_t hipChooseDeviceR0000(int *ordinal, const struct hipDeviceProp_tR0000 *wanted);

// Gives the first device that is at least as large as wanted in the most sizes, counts and version numbers.
hipError_t hipChooseDeviceR0600(int *ordinal, const struct hipDeviceProp_tR0600 *wanted);

hipError_t hipConfigureCall(struct dim3 grid, struct dim3 block, size_t shared HIPVK_DEFAULT(0), hipStream_t stream HIPVK_DEFAULT(0));

struct hipChannelFormatDesc hipCreateChannelDesc(int x, int y, int z, int w, hipChannelFormatKind f);

hipError_t hipCreateSurfaceObject(hipSurfaceObject_t *surface, const struct hipResourceDesc *resource);

hipError_t hipCreateTextureObject(hipTextureObject_t *texture,
                                  const struct hipResourceDesc *resource,
                                  const struct hipTextureDesc *sampler,
                                  const struct hipResourceViewDesc *view);

// Pushes the device's one context, and gives the device these flags.
hipError_t hipCtxCreate(hipCtx_t *context, unsigned int flags, hipDevice_t ordinal);

// As on AMD's runtime, the device keeps all that was made on it.
hipError_t hipCtxDestroy(hipCtx_t context);

hipError_t hipCtxDisablePeerAccess(hipCtx_t other);

hipError_t hipCtxEnablePeerAccess(hipCtx_t other, unsigned int flags);

// Gives what `hipRuntimeGetVersion` gives. A null context is the current one.
hipError_t hipCtxGetApiVersion(hipCtx_t context, int *version);

hipError_t hipCtxGetCacheConfig(hipFuncCache_t *preference);

// A thread always has a context: that of its device.
hipError_t hipCtxGetCurrent(hipCtx_t *context);

hipError_t hipCtxGetDevice(hipDevice_t *ordinal);

hipError_t hipCtxGetFlags(unsigned int *flags);

hipError_t hipCtxGetSharedMemConfig(hipSharedMemConfig *width);

// The device that was current before the context is so again.
hipError_t hipCtxPopCurrent(hipCtx_t *context);

hipError_t hipCtxPushCurrent(hipCtx_t context);

// As on AMD's devices, the preference has no effect.
hipError_t hipCtxSetCacheConfig(hipFuncCache_t preference);

hipError_t hipCtxSetCurrent(hipCtx_t context);

// As on AMD's devices, the preference has no effect.
hipError_t hipCtxSetSharedMemConfig(hipSharedMemConfig preference);

hipError_t hipCtxSynchronize(void);

// The buffers and arrays over the memory last until they are freed.
hipError_t hipDestroyExternalMemory(hipExternalMemory_t memory);

// Signals and waits that are under way go on to their end.
hipError_t hipDestroyExternalSemaphore(hipExternalSemaphore_t semaphore);

hipError_t hipDestroySurfaceObject(hipSurfaceObject_t surface);

hipError_t hipDestroyTextureObject(hipTextureObject_t texture);

// Says yes only where a kernel can really use the peer's pointers. Copies between devices work everywhere.
hipError_t hipDeviceCanAccessPeer(int *can, int ordinal, int peer);

hipError_t hipDeviceComputeCapability(int *major, int *minor, hipDevice_t ordinal);

hipError_t hipDeviceDisablePeerAccess(int peer);

hipError_t hipDeviceEnablePeerAccess(int peer, unsigned int flags);

hipError_t hipDeviceGet(hipDevice_t *handle, int ordinal);

hipError_t hipDeviceGetAttribute(int *value, hipDeviceAttribute_t attribute, int ordinal);

// Takes `domain:bus:device.function`, in which the domain or the function may be left out.
hipError_t hipDeviceGetByPCIBusId(int *ordinal, const char *id);

hipError_t hipDeviceGetCacheConfig(hipFuncCache_t *preference);

hipError_t hipDeviceGetDefaultMemPool(hipMemPool_t *pool, int ordinal);

hipError_t hipDeviceGetGraphMemAttribute(int ordinal, hipGraphMemAttributeType attribute, void *value);

hipError_t hipDeviceGetLimit(size_t *value, hipLimit_t limit);

hipError_t hipDeviceGetMemPool(hipMemPool_t *pool, int ordinal);

hipError_t hipDeviceGetName(char *name, int length, hipDevice_t ordinal);

hipError_t hipDeviceGetP2PAttribute(int *value, hipDeviceP2PAttr attribute, int srcDevice, int dstDevice);

hipError_t hipDeviceGetPCIBusId(char *id, int length, int ordinal);

hipError_t hipDeviceGetSharedMemConfig(hipSharedMemConfig *width);

hipError_t hipDeviceGetStreamPriorityRange(int *least, int *greatest);

// In texels, and the same for every format.
hipError_t hipDeviceGetTexture1DLinearMaxWidth(size_t *width, const struct hipChannelFormatDesc *desc, int ordinal);

hipError_t hipDeviceGetUuid(struct hipUUID *uuid, hipDevice_t ordinal);

// Returns to the driver the memory that destroyed graphs have left.
hipError_t hipDeviceGraphMemTrim(int ordinal);

hipError_t hipDevicePrimaryCtxGetState(hipDevice_t ordinal, unsigned int *flags, int *active);

// As on AMD's runtime, the context stays, with all that was made in it.
hipError_t hipDevicePrimaryCtxRelease(hipDevice_t ordinal);

// Does what `hipDeviceReset` does, to any device.
hipError_t hipDevicePrimaryCtxReset(hipDevice_t ordinal);

hipError_t hipDevicePrimaryCtxRetain(hipCtx_t *context, hipDevice_t ordinal);

// Fails once the context is active. `hipSetDeviceFlags` works at any time.
hipError_t hipDevicePrimaryCtxSetFlags(hipDevice_t ordinal, unsigned int flags);

// Waits for the device, destroys its memory, streams and events, and clears its error.
hipError_t hipDeviceReset(void);

// As on AMD's devices, the split between cache and LDS is fixed, so the preference has no effect.
hipError_t hipDeviceSetCacheConfig(hipFuncCache_t preference);

// A high mark can be reset to zero, and nothing else can be set.
hipError_t hipDeviceSetGraphMemAttribute(int ordinal, hipGraphMemAttributeType attribute, void *value);

hipError_t hipDeviceSetLimit(hipLimit_t limit, size_t value);

hipError_t hipDeviceSetMemPool(int ordinal, hipMemPool_t pool);

// As on AMD's devices, the width of an LDS bank is fixed, so the preference has no effect.
hipError_t hipDeviceSetSharedMemConfig(hipSharedMemConfig preference);

hipError_t hipDeviceSynchronize(void);

hipError_t hipDeviceTotalMem(size_t *bytes, hipDevice_t ordinal);

hipError_t hipDriverGetVersion(int *version);

hipError_t hipDrvGetErrorName(hipError_t error, const char **name);

hipError_t hipDrvGetErrorString(hipError_t error, const char **description);

hipError_t hipDrvGraphAddMemFreeNode(hipGraphNode_t *node,
                                     hipGraph_t graph,
                                     const hipGraphNode_t *dependencies,
                                     size_t count,
                                     hipDeviceptr_t pointer);

// The pointers say which devices take part, so the context is not read.
hipError_t hipDrvGraphAddMemcpyNode(hipGraphNode_t *node,
                                    hipGraph_t graph,
                                    const hipGraphNode_t *dependencies,
                                    size_t count,
                                    const struct HIP_MEMCPY3D *params,
                                    hipCtx_t context);

// The pointer says which device fills, so the context is not read.
hipError_t hipDrvGraphAddMemsetNode(hipGraphNode_t *node,
                                    hipGraph_t graph,
                                    const hipGraphNode_t *dependencies,
                                    size_t count,
                                    const struct HIP_MEMSET_NODE_PARAMS *params,
                                    hipCtx_t context);

hipError_t hipDrvGraphExecMemcpyNodeSetParams(hipGraphExec_t exec,
                                              hipGraphNode_t node,
                                              const struct HIP_MEMCPY3D *params,
                                              hipCtx_t context);

hipError_t hipDrvGraphExecMemsetNodeSetParams(hipGraphExec_t exec,
                                              hipGraphNode_t node,
                                              const struct HIP_MEMSET_NODE_PARAMS *params,
                                              hipCtx_t context);

hipError_t hipDrvGraphMemcpyNodeGetParams(hipGraphNode_t node, struct HIP_MEMCPY3D *params);

hipError_t hipDrvGraphMemcpyNodeSetParams(hipGraphNode_t node, const struct HIP_MEMCPY3D *params);

// Attributes other than the cooperative one are hints, and have no effect.
hipError_t hipDrvLaunchKernelEx(const struct HIP_LAUNCH_CONFIG *config,
                                hipFunction_t function,
                                void **params,
                                void **extra);

hipError_t hipDrvMemcpy2DUnaligned(const struct hip_Memcpy2D *copy);

hipError_t hipDrvMemcpy3D(const struct HIP_MEMCPY3D *copy);

hipError_t hipDrvMemcpy3DAsync(const struct HIP_MEMCPY3D *copy, hipStream_t stream);

hipError_t hipDrvPointerGetAttributes(unsigned int count,
                                      hipPointer_attribute *attributes,
                                      void **data,
                                      hipDeviceptr_t pointer);

bool hipEnableActivityCallback(unsigned int operation, bool enable);

hipError_t hipEventCreate(hipEvent_t *event);

hipError_t hipEventCreateWithFlags(hipEvent_t *event, unsigned int flags);

hipError_t hipEventDestroy(hipEvent_t event);

hipError_t hipEventElapsedTime(float *milliseconds, hipEvent_t start, hipEvent_t stop);

hipError_t hipEventQuery(hipEvent_t event);

hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream HIPVK_DEFAULT(0));

// With flag 1 (`hipEventRecordExternal`), a capturing stream gets an event node.
hipError_t hipEventRecordWithFlags(hipEvent_t event, hipStream_t stream HIPVK_DEFAULT(0), unsigned int flags HIPVK_DEFAULT(0));

hipError_t hipEventSynchronize(hipEvent_t event);

// Returns the status of the calling thread's latest call and resets it.
hipError_t hipExtGetLastError(void);

hipError_t hipExtGetLinkTypeAndHopCount(int first, int second, uint32_t *link, uint32_t *hops);

// Either event may be null. With `hipExtAnyOrderLaunch` the kernel still runs in the stream's order.
hipError_t hipExtLaunchKernel(const void *function,
                              struct dim3 grid,
                              struct dim3 block,
                              void **args,
                              size_t shared,
                              hipStream_t stream,
                              hipEvent_t start,
                              hipEvent_t stop,
                              int flags);

// Waits for all the streams before and after, unless the flags waive that.
hipError_t hipExtLaunchMultiKernelMultiDevice(struct hipLaunchParams *launches, int count, unsigned int flags HIPVK_DEFAULT(0));

hipError_t hipExtMallocWithFlags(void **pointer, size_t size, unsigned int flags);

// The grid is counted in work-items. It may end in partial blocks, unless the kernel was built for whole ones.
hipError_t hipExtModuleLaunchKernel(hipFunction_t function,
                                    uint32_t itemsX,
                                    uint32_t itemsY,
                                    uint32_t itemsZ,
                                    uint32_t blockX,
                                    uint32_t blockY,
                                    uint32_t blockZ,
                                    size_t shared,
                                    hipStream_t stream,
                                    void **params,
                                    void **extra,
                                    hipEvent_t start HIPVK_DEFAULT(0),
                                    hipEvent_t stop HIPVK_DEFAULT(0),
                                    uint32_t flags HIPVK_DEFAULT(0));

// The mask is kept and reported. Kernels still run on every compute unit, because Vulkan cannot confine them.
hipError_t hipExtStreamCreateWithCUMask(hipStream_t *stream, uint32_t words, const uint32_t *mask);

// A stream whose mask names no compute unit that exists has them all.
hipError_t hipExtStreamGetCUMask(hipStream_t stream, uint32_t words, uint32_t *mask);

// `hipFree` frees the result.
hipError_t hipExternalMemoryGetMappedBuffer(void **pointer,
                                            hipExternalMemory_t memory,
                                            const struct hipExternalMemoryBufferDesc *description);

// The Vulkan image is 2D or 3D, with optimal tiling and in the general layout. `hipFreeMipmappedArray` frees the result.
hipError_t hipExternalMemoryGetMappedMipmappedArray(hipMipmappedArray_t *array,
                                                    hipExternalMemory_t memory,
                                                    const struct hipExternalMemoryMipmappedArrayDesc *description);

// Waits for the device first.
hipError_t hipFree(void *pointer);

hipError_t hipFreeArray(hipArray_t array);

// This frees what `hipMalloc` and allocation nodes gave, too. It does not wait.
hipError_t hipFreeAsync(void *pointer, hipStream_t stream);

hipError_t hipFreeHost(void *pointer);

hipError_t hipFreeMipmappedArray(hipMipmappedArray_t array);

hipError_t hipFuncGetAttribute(int *value, hipFunction_attribute attribute, hipFunction_t function);

hipError_t hipFuncGetAttributes(struct hipFuncAttributes *attributes, const void *function);

// The carve-out is a hint, and has no effect.
hipError_t hipFuncSetAttribute(const void *function, hipFuncAttribute attribute, int value);

// As on AMD's devices, the preference has no effect.
hipError_t hipFuncSetCacheConfig(const void *function, hipFuncCache_t preference);

// As on AMD's devices, the preference has no effect.
hipError_t hipFuncSetSharedMemConfig(const void *function, hipSharedMemConfig preference);

// Gives the thread's device if OpenGL renders on none of them. As on AMD's runtime, `hipGLDeviceListNextFrame` is not
// supported.
hipError_t hipGLGetDevices(unsigned int *count, int *devices, unsigned int room, hipGLDeviceList which);

hipError_t hipGetChannelDesc(struct hipChannelFormatDesc *desc, hipArray_const_t array);

const char *hipGetCmdName(unsigned int kind);

hipError_t hipGetDevice(int *ordinal);

hipError_t hipGetDeviceCount(int *count);

hipError_t hipGetDeviceFlags(unsigned int *flags);

hipError_t hipGetDevicePropertiesR0000(struct hipDeviceProp_tR0000 *properties, int ordinal);

hipError_t hipGetDevicePropertiesR0600(struct hipDeviceProp_tR0600 *properties, int ordinal);

// Looks up a function as the caller's own headers name it.
hipError_t hipGetDriverEntryPoint(const char *symbol,
                                  void **function,
                                  unsigned long long flags,
                                  hipDriverEntryPointQueryResult *status);

const char *hipGetErrorName(hipError_t error);

const char *hipGetErrorString(hipError_t error);

// The handle serves on every device.
hipError_t hipGetFuncBySymbol(hipFunction_t *function, const void *symbol);

// Returns the calling thread's last error and resets it.
hipError_t hipGetLastError(void);

hipError_t hipGetMipmappedArrayLevel(hipArray_t *result, hipMipmappedArray_const_t array, unsigned int level);

// Looks up a function as the headers of `hipVersion` name it: major * 100 + minor, or `HIP_VERSION`.
hipError_t hipGetProcAddress(const char *symbol,
                             void **pfn,
                             int hipVersion,
                             uint64_t flags,
                             hipDriverProcAddressQueryResult *symbolStatus);

// Returns -1 for a stream that does not exist.
int hipGetStreamDeviceId(hipStream_t stream);

hipError_t hipGetSymbolAddress(void **address, const void *symbol);

hipError_t hipGetSymbolSize(size_t *size, const void *symbol);

hipError_t hipGetTextureAlignmentOffset(size_t *offset, const struct textureReference *texture);

hipError_t hipGetTextureObjectResourceDesc(struct hipResourceDesc *desc, hipTextureObject_t texture);

hipError_t hipGetTextureObjectResourceViewDesc(struct hipResourceViewDesc *desc, hipTextureObject_t texture);

hipError_t hipGetTextureObjectTextureDesc(struct hipTextureDesc *desc, hipTextureObject_t texture);

hipError_t hipGetTextureReference(const struct textureReference **texture, const void *symbol);

// The operations are copied. A wait holds up only the nodes that depend on its node.
hipError_t hipGraphAddBatchMemOpNode(hipGraphNode_t *node,
                                     hipGraph_t graph,
                                     const hipGraphNode_t *dependencies,
                                     size_t count,
                                     const struct hipBatchMemOpNodeParams *params);

// The node gets a clone of the child graph.
hipError_t hipGraphAddChildGraphNode(hipGraphNode_t *node,
                                     hipGraph_t graph,
                                     const hipGraphNode_t *dependencies,
                                     size_t count,
                                     hipGraph_t childGraph);

hipError_t hipGraphAddDependencies(hipGraph_t graph,
                                   const hipGraphNode_t *from,
                                   const hipGraphNode_t *to,
                                   size_t count);

hipError_t hipGraphAddEmptyNode(hipGraphNode_t *node,
                                hipGraph_t graph,
                                const hipGraphNode_t *dependencies,
                                size_t count);

hipError_t hipGraphAddEventRecordNode(hipGraphNode_t *node,
                                      hipGraph_t graph,
                                      const hipGraphNode_t *dependencies,
                                      size_t count,
                                      hipEvent_t event);

hipError_t hipGraphAddEventWaitNode(hipGraphNode_t *node,
                                    hipGraph_t graph,
                                    const hipGraphNode_t *dependencies,
                                    size_t count,
                                    hipEvent_t event);

hipError_t hipGraphAddExternalSemaphoresSignalNode(hipGraphNode_t *node,
                                                   hipGraph_t graph,
                                                   const hipGraphNode_t *dependencies,
                                                   size_t count,
                                                   const struct hipExternalSemaphoreSignalNodeParams *params);

hipError_t hipGraphAddExternalSemaphoresWaitNode(hipGraphNode_t *node,
                                                 hipGraph_t graph,
                                                 const hipGraphNode_t *dependencies,
                                                 size_t count,
                                                 const struct hipExternalSemaphoreWaitNodeParams *params);

// The function does not run if the device has failed.
hipError_t hipGraphAddHostNode(hipGraphNode_t *node,
                               hipGraph_t graph,
                               const hipGraphNode_t *dependencies,
                               size_t count,
                               const struct hipHostNodeParams *params);

// The arguments are copied. The kernel runs on the thread's device.
hipError_t hipGraphAddKernelNode(hipGraphNode_t *node,
                                 hipGraph_t graph,
                                 const hipGraphNode_t *dependencies,
                                 size_t count,
                                 const struct hipKernelNodeParams *params);

// The memory is reserved now, and has the same address at every launch.
hipError_t hipGraphAddMemAllocNode(hipGraphNode_t *node,
                                   hipGraph_t graph,
                                   const hipGraphNode_t *dependencies,
                                   size_t count,
                                   struct hipMemAllocNodeParams *params);

// The pointer comes from an allocation node.
hipError_t hipGraphAddMemFreeNode(hipGraphNode_t *node,
                                  hipGraph_t graph,
                                  const hipGraphNode_t *dependencies,
                                  size_t count,
                                  void *pointer);

hipError_t hipGraphAddMemcpyNode(hipGraphNode_t *node,
                                 hipGraph_t graph,
                                 const hipGraphNode_t *dependencies,
                                 size_t count,
                                 const struct hipMemcpy3DParms *params);

hipError_t hipGraphAddMemcpyNode1D(hipGraphNode_t *node,
                                   hipGraph_t graph,
                                   const hipGraphNode_t *dependencies,
                                   size_t count,
                                   void *dst,
                                   const void *src,
                                   size_t size,
                                   hipMemcpyKind kind);

hipError_t hipGraphAddMemcpyNodeFromSymbol(hipGraphNode_t *node,
                                           hipGraph_t graph,
                                           const hipGraphNode_t *dependencies,
                                           size_t count,
                                           void *dst,
                                           const void *symbol,
                                           size_t size,
                                           size_t offset,
                                           hipMemcpyKind kind);

hipError_t hipGraphAddMemcpyNodeToSymbol(hipGraphNode_t *node,
                                         hipGraph_t graph,
                                         const hipGraphNode_t *dependencies,
                                         size_t count,
                                         const void *symbol,
                                         const void *src,
                                         size_t size,
                                         size_t offset,
                                         hipMemcpyKind kind);

hipError_t hipGraphAddMemsetNode(hipGraphNode_t *node,
                                 hipGraph_t graph,
                                 const hipGraphNode_t *dependencies,
                                 size_t count,
                                 const struct hipMemsetParams *params);

hipError_t hipGraphAddNode(hipGraphNode_t *node,
                           hipGraph_t graph,
                           const hipGraphNode_t *dependencies,
                           size_t count,
                           struct hipGraphNodeParams *params);

// The operations last until the node is destroyed or gets others.
hipError_t hipGraphBatchMemOpNodeGetParams(hipGraphNode_t node, struct hipBatchMemOpNodeParams *params);

hipError_t hipGraphBatchMemOpNodeSetParams(hipGraphNode_t node, struct hipBatchMemOpNodeParams *params);

// The graph is the node's own, and changing it changes the node.
hipError_t hipGraphChildGraphNodeGetGraph(hipGraphNode_t node, hipGraph_t *graph);

hipError_t hipGraphClone(hipGraph_t *clone, hipGraph_t graph);

hipError_t hipGraphCreate(hipGraph_t *graph, unsigned int flags);

hipError_t hipGraphDebugDotPrint(hipGraph_t graph, const char *path, unsigned int flags);

// The graph's instances are not affected.
hipError_t hipGraphDestroy(hipGraph_t graph);

hipError_t hipGraphDestroyNode(hipGraphNode_t node);

hipError_t hipGraphEventRecordNodeGetEvent(hipGraphNode_t node, hipEvent_t *event);

hipError_t hipGraphEventRecordNodeSetEvent(hipGraphNode_t node, hipEvent_t event);

hipError_t hipGraphEventWaitNodeGetEvent(hipGraphNode_t node, hipEvent_t *event);

hipError_t hipGraphEventWaitNodeSetEvent(hipGraphNode_t node, hipEvent_t event);

hipError_t hipGraphExecBatchMemOpNodeSetParams(hipGraphExec_t exec,
                                               hipGraphNode_t node,
                                               const struct hipBatchMemOpNodeParams *params);

hipError_t hipGraphExecChildGraphNodeSetParams(hipGraphExec_t exec, hipGraphNode_t node, hipGraph_t childGraph);

// Returns at once. Launches in flight go on to their end.
hipError_t hipGraphExecDestroy(hipGraphExec_t exec);

hipError_t hipGraphExecEventRecordNodeSetEvent(hipGraphExec_t exec, hipGraphNode_t node, hipEvent_t event);

hipError_t hipGraphExecEventWaitNodeSetEvent(hipGraphExec_t exec, hipGraphNode_t node, hipEvent_t event);

hipError_t hipGraphExecExternalSemaphoresSignalNodeSetParams(hipGraphExec_t exec,
                                                             hipGraphNode_t node,
                                                             const struct hipExternalSemaphoreSignalNodeParams *params);

hipError_t hipGraphExecExternalSemaphoresWaitNodeSetParams(hipGraphExec_t exec,
                                                           hipGraphNode_t node,
                                                           const struct hipExternalSemaphoreWaitNodeParams *params);

hipError_t hipGraphExecGetFlags(hipGraphExec_t exec, unsigned long long *flags);

hipError_t hipGraphExecHostNodeSetParams(hipGraphExec_t exec,
                                         hipGraphNode_t node,
                                         const struct hipHostNodeParams *params);

hipError_t hipGraphExecKernelNodeSetParams(hipGraphExec_t exec,
                                           hipGraphNode_t node,
                                           const struct hipKernelNodeParams *params);

hipError_t hipGraphExecMemcpyNodeSetParams(hipGraphExec_t exec, hipGraphNode_t node, struct hipMemcpy3DParms *params);

hipError_t hipGraphExecMemcpyNodeSetParams1D(hipGraphExec_t exec,
                                             hipGraphNode_t node,
                                             void *dst,
                                             const void *src,
                                             size_t size,
                                             hipMemcpyKind kind);

hipError_t hipGraphExecMemcpyNodeSetParamsFromSymbol(hipGraphExec_t exec,
                                                     hipGraphNode_t node,
                                                     void *dst,
                                                     const void *symbol,
                                                     size_t size,
                                                     size_t offset,
                                                     hipMemcpyKind kind);

hipError_t hipGraphExecMemcpyNodeSetParamsToSymbol(hipGraphExec_t exec,
                                                   hipGraphNode_t node,
                                                   const void *symbol,
                                                   const void *src,
                                                   size_t size,
                                                   size_t offset,
                                                   hipMemcpyKind kind);

hipError_t hipGraphExecMemsetNodeSetParams(hipGraphExec_t exec,
                                           hipGraphNode_t node,
                                           const struct hipMemsetParams *params);

hipError_t hipGraphExecNodeSetParams(hipGraphExec_t exec, hipGraphNode_t node, struct hipGraphNodeParams *params);

// A failed update changes nothing, and no update affects launches in flight.
hipError_t hipGraphExecUpdate(hipGraphExec_t exec,
                              hipGraph_t graph,
                              hipGraphNode_t *errorNode,
                              hipGraphExecUpdateResult *result);

// The arrays are the node's own, and last until it is changed or destroyed.
hipError_t hipGraphExternalSemaphoresSignalNodeGetParams(hipGraphNode_t node,
                                                         struct hipExternalSemaphoreSignalNodeParams *params);

hipError_t hipGraphExternalSemaphoresSignalNodeSetParams(hipGraphNode_t node,
                                                         const struct hipExternalSemaphoreSignalNodeParams *params);

// The arrays are the node's own, and last until it is changed or destroyed.
hipError_t hipGraphExternalSemaphoresWaitNodeGetParams(hipGraphNode_t node,
                                                       struct hipExternalSemaphoreWaitNodeParams *params);

hipError_t hipGraphExternalSemaphoresWaitNodeSetParams(hipGraphNode_t node,
                                                       const struct hipExternalSemaphoreWaitNodeParams *params);

hipError_t hipGraphGetEdges(hipGraph_t graph, hipGraphNode_t *from, hipGraphNode_t *to, size_t *count);

// Each node comes after its dependencies.
hipError_t hipGraphGetNodes(hipGraph_t graph, hipGraphNode_t *nodes, size_t *count);

hipError_t hipGraphGetRootNodes(hipGraph_t graph, hipGraphNode_t *nodes, size_t *count);

hipError_t hipGraphHostNodeGetParams(hipGraphNode_t node, struct hipHostNodeParams *params);

hipError_t hipGraphHostNodeSetParams(hipGraphNode_t node, const struct hipHostNodeParams *params);

// No node is named on failure, and the log is left empty.
hipError_t hipGraphInstantiate(hipGraphExec_t *exec,
                               hipGraph_t graph,
                               hipGraphNode_t *errorNode,
                               char *log,
                               size_t logSize);

hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t *exec, hipGraph_t graph, unsigned long long flags);

// Every instance is uploaded when it is made. As on AMD's runtime, at most one flag may be given. That for launches
// from the device is accepted, though device code has no call that launches a graph.
hipError_t hipGraphInstantiateWithParams(hipGraphExec_t *exec,
                                         hipGraph_t graph,
                                         struct hipGraphInstantiateParams *params);

hipError_t hipGraphKernelNodeCopyAttributes(hipGraphNode_t source, hipGraphNode_t target);

hipError_t hipGraphKernelNodeGetAttribute(hipGraphNode_t node,
                                          hipKernelNodeAttrID attribute,
                                          hipKernelNodeAttrValue *value);

// The arguments last until the node is destroyed or gets another function.
hipError_t hipGraphKernelNodeGetParams(hipGraphNode_t node, struct hipKernelNodeParams *params);

hipError_t hipGraphKernelNodeSetAttribute(hipGraphNode_t node,
                                          hipKernelNodeAttrID attribute,
                                          const hipKernelNodeAttrValue *value);

hipError_t hipGraphKernelNodeSetParams(hipGraphNode_t node, const struct hipKernelNodeParams *params);

// The launch runs in the stream's order, and after the instance's earlier launches.
hipError_t hipGraphLaunch(hipGraphExec_t exec, hipStream_t stream);

hipError_t hipGraphMemAllocNodeGetParams(hipGraphNode_t node, struct hipMemAllocNodeParams *params);

hipError_t hipGraphMemFreeNodeGetParams(hipGraphNode_t node, void *pointer);

hipError_t hipGraphMemcpyNodeGetParams(hipGraphNode_t node, struct hipMemcpy3DParms *params);

hipError_t hipGraphMemcpyNodeSetParams(hipGraphNode_t node, const struct hipMemcpy3DParms *params);

hipError_t hipGraphMemcpyNodeSetParams1D(hipGraphNode_t node,
                                         void *dst,
                                         const void *src,
                                         size_t size,
                                         hipMemcpyKind kind);

hipError_t hipGraphMemcpyNodeSetParamsFromSymbol(hipGraphNode_t node,
                                                 void *dst,
                                                 const void *symbol,
                                                 size_t size,
                                                 size_t offset,
                                                 hipMemcpyKind kind);

hipError_t hipGraphMemcpyNodeSetParamsToSymbol(hipGraphNode_t node,
                                               const void *symbol,
                                               const void *src,
                                               size_t size,
                                               size_t offset,
                                               hipMemcpyKind kind);

hipError_t hipGraphMemsetNodeGetParams(hipGraphNode_t node, struct hipMemsetParams *params);

hipError_t hipGraphMemsetNodeSetParams(hipGraphNode_t node, const struct hipMemsetParams *params);

hipError_t hipGraphNodeFindInClone(hipGraphNode_t *copy, hipGraphNode_t node, hipGraph_t clone);

hipError_t hipGraphNodeGetDependencies(hipGraphNode_t node, hipGraphNode_t *nodes, size_t *count);

hipError_t hipGraphNodeGetDependentNodes(hipGraphNode_t node, hipGraphNode_t *nodes, size_t *count);

hipError_t hipGraphNodeGetEnabled(hipGraphExec_t exec, hipGraphNode_t node, unsigned int *enabled);

hipError_t hipGraphNodeGetType(hipGraphNode_t node, hipGraphNodeType *kind);

// A disabled kernel, copy or fill node acts as an empty one.
hipError_t hipGraphNodeSetEnabled(hipGraphExec_t exec, hipGraphNode_t node, unsigned int enabled);

hipError_t hipGraphNodeSetParams(hipGraphNode_t node, struct hipGraphNodeParams *params);

hipError_t hipGraphReleaseUserObject(hipGraph_t graph, hipUserObject_t object, unsigned int count HIPVK_DEFAULT(1));

hipError_t hipGraphRemoveDependencies(hipGraph_t graph,
                                      const hipGraphNode_t *from,
                                      const hipGraphNode_t *to,
                                      size_t count);

hipError_t hipGraphRetainUserObject(hipGraph_t graph, hipUserObject_t object, unsigned int count HIPVK_DEFAULT(1), unsigned int flags HIPVK_DEFAULT(0));

// Records the commands again after an update, which the next launch would otherwise do.
hipError_t hipGraphUpload(hipGraphExec_t exec, hipStream_t stream);

hipError_t hipGraphicsGLRegisterBuffer(hipGraphicsResource **resource, GLuint buffer, unsigned int flags);

// Takes textures, single faces of cube maps, and renderbuffers.
hipError_t hipGraphicsGLRegisterImage(hipGraphicsResource **resource, GLuint image, GLenum target, unsigned int flags);

// Waits for OpenGL, and copies the contents from it.
hipError_t hipGraphicsMapResources(int count, hipGraphicsResource_t *resources, hipStream_t stream HIPVK_DEFAULT(0));

hipError_t hipGraphicsResourceGetMappedPointer(void **pointer, size_t *size, hipGraphicsResource_t resource);

// Each layer or face is an array of its own.
hipError_t hipGraphicsSubResourceGetMappedArray(hipArray_t *array,
                                                hipGraphicsResource_t resource,
                                                unsigned int index,
                                                unsigned int level);

// Waits for the stream, and copies the contents to OpenGL.
hipError_t hipGraphicsUnmapResources(int count, hipGraphicsResource_t *resources, hipStream_t stream HIPVK_DEFAULT(0));

hipError_t hipGraphicsUnregisterResource(hipGraphicsResource_t resource);

// `hipExtModuleLaunchKernel` with no flags.
hipError_t hipHccModuleLaunchKernel(hipFunction_t function,
                                    uint32_t itemsX,
                                    uint32_t itemsY,
                                    uint32_t itemsZ,
                                    uint32_t blockX,
                                    uint32_t blockY,
                                    uint32_t blockZ,
                                    size_t shared,
                                    hipStream_t stream,
                                    void **params,
                                    void **extra,
                                    hipEvent_t start HIPVK_DEFAULT(0),
                                    hipEvent_t stop HIPVK_DEFAULT(0));

hipError_t hipHostAlloc(void **pointer, size_t size, unsigned int flags);

hipError_t hipHostFree(void *pointer);

hipError_t hipHostGetDevicePointer(void **result, void *host, unsigned int flags);

hipError_t hipHostGetFlags(unsigned int *flags, void *host);

// Only with `hipHostMallocCoherent` is a running kernel sure to see the host's writes.
hipError_t hipHostMalloc(void **pointer, size_t size, unsigned int flags);

// Kernels reach the memory at the address that `hipHostGetDevicePointer` gives.
hipError_t hipHostRegister(void *host, size_t size, unsigned int flags);

hipError_t hipHostUnregister(void *host);

// On success the file descriptor is closed.
hipError_t hipImportExternalMemory(hipExternalMemory_t *memory, const struct hipExternalMemoryHandleDesc *description);

// On success the file descriptor is closed.
hipError_t hipImportExternalSemaphore(hipExternalSemaphore_t *semaphore,
                                      const struct hipExternalSemaphoreHandleDesc *description);

hipError_t hipInit(unsigned int flags);

void hipInitActivityCallback(void *on_id, void *on_activity, void *data);

// Each open needs a close. The last one waits for the device.
hipError_t hipIpcCloseMemHandle(void *pointer);

hipError_t hipIpcGetEventHandle(struct hipIpcEventHandle_t *handle, hipEvent_t event);

// The handle is for the pointer itself, which may lie anywhere in its allocation.
hipError_t hipIpcGetMemHandle(struct hipIpcMemHandle_t *handle, void *pointer);

// Every process that has the event can record it and wait for it.
hipError_t hipIpcOpenEventHandle(hipEvent_t *event, struct hipIpcEventHandle_t handle);

// The memory stays valid until it is closed, even if its process frees it or ends.
hipError_t hipIpcOpenMemHandle(void **pointer, struct hipIpcMemHandle_t handle, unsigned int flags);

// The mangled name, which lasts as long as the function's module. Null if there is no such function.
const char *hipKernelNameRef(hipFunction_t function);

// The mangled name, which lasts as long as the function's program or library. Null if there is no such function.
const char *hipKernelNameRefByPtr(const void *function, hipStream_t stream);

// Uses up the latest configuration, even if it fails.
hipError_t hipLaunchByPtr(const void *function);

hipError_t hipLaunchCooperativeKernel(const void *function,
                                      struct dim3 grid,
                                      struct dim3 block,
                                      void **args,
                                      unsigned int shared,
                                      hipStream_t stream HIPVK_DEFAULT(0));

// Grids can wait for each other only where the device reports `cooperativeMultiDeviceLaunch`.
hipError_t hipLaunchCooperativeKernelMultiDevice(struct hipLaunchParams *launches, int count, unsigned int flags HIPVK_DEFAULT(0));

// The function does not run if the device has failed.
hipError_t hipLaunchHostFunc(hipStream_t stream, hipHostFn_t function, void *data);

hipError_t hipLaunchKernel(const void *function,
                           struct dim3 grid,
                           struct dim3 block,
                           void **args,
                           size_t shared HIPVK_DEFAULT(0),
                           hipStream_t stream HIPVK_DEFAULT(0));

// Attributes other than the cooperative one are hints, and have no effect.
hipError_t hipLaunchKernelExC(const struct hipLaunchConfig_t *config, const void *function, void **args);

// Every launch call takes the kernel, on every device.
hipError_t hipLibraryGetKernel(hipKernel_t *kernel, hipLibrary_t library, const char *name);

hipError_t hipLibraryGetKernelCount(unsigned int *count, hipLibrary_t library);

// As on AMD's runtime, JIT options are refused and library options have no effect.
hipError_t hipLibraryLoadData(hipLibrary_t *library,
                              const void *image,
                              hipJitOption **_jitOptions,
                              void **_jitValues,
                              unsigned int jitCount,
                              hipLibraryOption **_options,
                              void **_values,
                              unsigned int _count);

// As on AMD's runtime, JIT options are refused and library options have no effect.
hipError_t hipLibraryLoadFromFile(hipLibrary_t *library,
                                  const char *path,
                                  hipJitOption **_jitOptions,
                                  void **_jitValues,
                                  unsigned int jitCount,
                                  hipLibraryOption **_options,
                                  void **_values,
                                  unsigned int _count);

hipError_t hipLibraryUnload(hipLibrary_t library);

// Takes LLVM bitcode, plain, bundled or archived; not SPIR-V.
hipError_t hipLinkAddData(hipLinkState_t state,
                          hipJitInputType kind,
                          void *data,
                          size_t size,
                          const char *_name,
                          unsigned int _count,
                          hipJitOption *_options,
                          void **_values);

// Takes LLVM bitcode, plain, bundled or archived; not SPIR-V.
hipError_t hipLinkAddFile(hipLinkState_t state,
                          hipJitInputType kind,
                          const char *path,
                          unsigned int _count,
                          hipJitOption *_options,
                          void **_values);

// The code object lasts until the linker is destroyed.
hipError_t hipLinkComplete(hipLinkState_t state, void **code, size_t *size);

// Takes the options of `hiprtcLinkCreate`.
hipError_t hipLinkCreate(unsigned int count, hipJitOption *options, void **values, hipLinkState_t *state);

hipError_t hipLinkDestroy(hipLinkState_t state);

hipError_t hipMalloc(void **pointer, size_t size);

hipError_t hipMalloc3D(struct hipPitchedPtr *pitched, struct hipExtent extent);

// Makes cube maps too, which AMD's runtime refuses.
hipError_t hipMalloc3DArray(hipArray_t *array,
                            const struct hipChannelFormatDesc *desc,
                            struct hipExtent extent,
                            unsigned int flags);

hipError_t hipMallocArray(hipArray_t *array,
                          const struct hipChannelFormatDesc *desc,
                          size_t width,
                          size_t height HIPVK_DEFAULT(0),
                          unsigned int flags HIPVK_DEFAULT(0));

// The memory comes from the current pool of the stream's device.
hipError_t hipMallocAsync(void **pointer, size_t size, hipStream_t stream);

hipError_t hipMallocFromPoolAsync(void **pointer, size_t size, hipMemPool_t pool, hipStream_t stream);

hipError_t hipMallocHost(void **pointer, size_t size);

hipError_t hipMallocManaged(void **pointer, size_t size, unsigned int flags HIPVK_DEFAULT(hipMemAttachGlobal));

hipError_t hipMallocMipmappedArray(hipMipmappedArray_t *array,
                                   const struct hipChannelFormatDesc *desc,
                                   struct hipExtent extent,
                                   unsigned int levels,
                                   unsigned int flags HIPVK_DEFAULT(0));

hipError_t hipMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height);

hipError_t hipMemAddressFree(void *pointer, size_t size);

// On a GPU the addresses take only the current device's memory, and `address` is not heeded.
hipError_t hipMemAddressReserve(void **pointer, size_t size, size_t alignment, void *address, unsigned long long flags);

hipError_t hipMemAdvise(const void *pointer, size_t size, hipMemoryAdvise advice, int location);

hipError_t hipMemAdvise_v2(const void *pointer, size_t size, hipMemoryAdvise advice, struct hipMemLocation location);

hipError_t hipMemAllocHost(void **pointer, size_t size);

hipError_t hipMemAllocPitch(hipDeviceptr_t *pointer,
                            size_t *pitch,
                            size_t width,
                            size_t height,
                            unsigned int elementSize);

hipError_t hipMemCreate(hipMemGenericAllocationHandle_t *handle,
                        size_t size,
                        const struct hipMemAllocationProp *properties,
                        unsigned long long flags);

// Stores an `int`: a new file descriptor, which keeps the memory until the program closes it.
hipError_t hipMemExportToShareableHandle(void *handle,
                                         hipMemGenericAllocationHandle_t memory,
                                         hipMemAllocationHandleType kind,
                                         unsigned long long flags);

hipError_t hipMemGetAccess(unsigned long long *flags, const struct hipMemLocation *location, void *pointer);

hipError_t hipMemGetAddressRange(hipDeviceptr_t *base, size_t *size, hipDeviceptr_t pointer);

hipError_t hipMemGetAllocationGranularity(size_t *granularity,
                                          const struct hipMemAllocationProp *properties,
                                          hipMemAllocationGranularity_flags option);

hipError_t hipMemGetAllocationPropertiesFromHandle(struct hipMemAllocationProp *properties,
                                                   hipMemGenericAllocationHandle_t handle);

hipError_t hipMemGetInfo(size_t *free, size_t *total);

// The handle is the file descriptor itself, which stays open.
hipError_t hipMemImportFromShareableHandle(hipMemGenericAllocationHandle_t *memory,
                                           void *handle,
                                           hipMemAllocationHandleType kind);

hipError_t hipMemMap(void *pointer,
                     size_t size,
                     size_t offset,
                     hipMemGenericAllocationHandle_t handle,
                     unsigned long long flags);

hipError_t hipMemPoolCreate(hipMemPool_t *pool, const struct hipMemPoolProps *properties);

// The pool's allocations last until they are freed.
hipError_t hipMemPoolDestroy(hipMemPool_t pool);

hipError_t hipMemPoolExportPointer(struct hipMemPoolPtrExportData *data, void *pointer);

// Stores an `int`: a new file descriptor, which the program closes.
hipError_t hipMemPoolExportToShareableHandle(void *handle,
                                             hipMemPool_t pool,
                                             hipMemAllocationHandleType kind,
                                             unsigned int flags);

hipError_t hipMemPoolGetAccess(hipMemAccessFlags *flags, hipMemPool_t pool, struct hipMemLocation *location);

hipError_t hipMemPoolGetAttribute(hipMemPool_t pool, hipMemPoolAttr attribute, void *value);

// The handle is the file descriptor itself, which stays open.
hipError_t hipMemPoolImportFromShareableHandle(hipMemPool_t *pool,
                                               void *handle,
                                               hipMemAllocationHandleType kind,
                                               unsigned int flags);

// `hipFree` or `hipFreeAsync` frees the result.
hipError_t hipMemPoolImportPointer(void **pointer, hipMemPool_t pool, struct hipMemPoolPtrExportData *data);

// A pool's own device always reads and writes its memory, and only its peers can be granted access.
hipError_t hipMemPoolSetAccess(hipMemPool_t pool, const struct hipMemAccessDesc *access, size_t count);

hipError_t hipMemPoolSetAttribute(hipMemPool_t pool, hipMemPoolAttr attribute, void *value);

hipError_t hipMemPoolTrimTo(hipMemPool_t pool, size_t keep);

hipError_t hipMemPrefetchAsync(const void *pointer, size_t size, int location, hipStream_t stream HIPVK_DEFAULT(0));

hipError_t hipMemPrefetchAsync_v2(const void *pointer,
                                  size_t size,
                                  struct hipMemLocation location,
                                  unsigned int flags,
                                  hipStream_t stream HIPVK_DEFAULT(0));

hipError_t hipMemPtrGetInfo(void *pointer, size_t *size);

hipError_t hipMemRangeGetAttribute(void *data,
                                   size_t dataSize,
                                   hipMemRangeAttribute attribute,
                                   const void *pointer,
                                   size_t size);

hipError_t hipMemRangeGetAttributes(void **data,
                                    size_t *dataSizes,
                                    hipMemRangeAttribute *attributes,
                                    size_t count,
                                    const void *pointer,
                                    size_t size);

// The memory lasts until its last mapping is gone.
hipError_t hipMemRelease(hipMemGenericAllocationHandle_t handle);

// Each call wants a `hipMemRelease` of its own.
hipError_t hipMemRetainAllocationHandle(hipMemGenericAllocationHandle_t *handle, void *address);

// Copies and fills are refused without the access. A kernel that lacks it is not stopped.
hipError_t hipMemSetAccess(void *pointer, size_t size, const struct hipMemAccessDesc *access, size_t count);

// Takes whole mappings that follow each other, and waits for the device first.
hipError_t hipMemUnmap(void *pointer, size_t size);

// A copy within device memory may still be running when this returns, in the null stream's order.
hipError_t hipMemcpy(void *dst, const void *src, size_t size, hipMemcpyKind kind);

hipError_t hipMemcpy2D(void *dst,
                       size_t dstPitch,
                       const void *src,
                       size_t srcPitch,
                       size_t width,
                       size_t height,
                       hipMemcpyKind kind);

hipError_t hipMemcpy2DArrayToArray(hipArray_t dst,
                                   size_t dstX,
                                   size_t dstY,
                                   hipArray_const_t src,
                                   size_t srcX,
                                   size_t srcY,
                                   size_t width,
                                   size_t height,
                                   hipMemcpyKind kind);

hipError_t hipMemcpy2DAsync(void *dst,
                            size_t dstPitch,
                            const void *src,
                            size_t srcPitch,
                            size_t width,
                            size_t height,
                            hipMemcpyKind kind,
                            hipStream_t stream HIPVK_DEFAULT(0));

hipError_t hipMemcpy2DFromArray(void *dst,
                                size_t pitch,
                                hipArray_const_t src,
                                size_t x,
                                size_t y,
                                size_t width,
                                size_t height,
                                hipMemcpyKind kind);

hipError_t hipMemcpy2DFromArrayAsync(void *dst,
                                     size_t pitch,
                                     hipArray_const_t src,
                                     size_t x,
                                     size_t y,
                                     size_t width,
                                     size_t height,
                                     hipMemcpyKind kind,
                                     hipStream_t stream HIPVK_DEFAULT(0));

hipError_t hipMemcpy2DToArray(hipArray_t dst,
                              size_t x,
                              size_t y,
                              const void *src,
                              size_t pitch,
                              size_t width,
                              size_t height,
                              hipMemcpyKind kind);

hipError_t hipMemcpy2DToArrayAsync(hipArray_t dst,
                                   size_t x,
                                   size_t y,
                                   const void *src,
                                   size_t pitch,
                                   size_t width,
                                   size_t height,
                                   hipMemcpyKind kind,
                                   hipStream_t stream HIPVK_DEFAULT(0));

hipError_t hipMemcpy3D(const struct hipMemcpy3DParms *copy);

hipError_t hipMemcpy3DAsync(const struct hipMemcpy3DParms *copy, hipStream_t stream HIPVK_DEFAULT(0));

hipError_t hipMemcpy3DBatchAsync(size_t numOps,
                                 struct hipMemcpy3DBatchOp *opList,
                                 size_t *failIdx,
                                 unsigned long long flags,
                                 hipStream_t stream HIPVK_DEFAULT(0));

hipError_t hipMemcpy3DPeer(struct hipMemcpy3DPeerParms *copy);

hipError_t hipMemcpy3DPeerAsync(struct hipMemcpy3DPeerParms *copy, hipStream_t stream HIPVK_DEFAULT(0));

// This has finished with pageable memory when it returns.
hipError_t hipMemcpyAsync(void *dst, const void *src, size_t size, hipMemcpyKind kind, hipStream_t stream HIPVK_DEFAULT(0));

hipError_t hipMemcpyAtoA(hipArray_t dst, size_t dstOffset, hipArray_t src, size_t srcOffset, size_t count);

hipError_t hipMemcpyAtoD(hipDeviceptr_t dst, hipArray_t src, size_t offset, size_t count);

hipError_t hipMemcpyAtoH(void *dst, hipArray_t src, size_t offset, size_t count);

hipError_t hipMemcpyAtoHAsync(void *dst, hipArray_t src, size_t offset, size_t count, hipStream_t stream);

// The attributes may be left out. `failIdx` gets the index of the copy at fault, or else `SIZE_MAX`.
hipError_t hipMemcpyBatchAsync(void **dsts,
                               void **srcs,
                               size_t *sizes,
                               size_t count,
                               struct hipMemcpyAttributes *attrs,
                               size_t *attrsIdxs,
                               size_t numAttrs,
                               size_t *failIdx,
                               hipStream_t stream HIPVK_DEFAULT(0));

hipError_t hipMemcpyDtoA(hipArray_t dst, size_t offset, hipDeviceptr_t src, size_t count);

hipError_t hipMemcpyDtoD(hipDeviceptr_t dst, hipDeviceptr_t src, size_t size);

hipError_t hipMemcpyDtoDAsync(hipDeviceptr_t dst, hipDeviceptr_t src, size_t size, hipStream_t stream);

hipError_t hipMemcpyDtoH(void *dst, hipDeviceptr_t src, size_t size);

hipError_t hipMemcpyDtoHAsync(void *dst, hipDeviceptr_t src, size_t size, hipStream_t stream);

hipError_t hipMemcpyFromArray(void *dst, hipArray_const_t src, size_t x, size_t y, size_t count, hipMemcpyKind kind);

hipError_t hipMemcpyFromSymbol(void *dst, const void *symbol, size_t size, size_t offset HIPVK_DEFAULT(0), hipMemcpyKind kind HIPVK_DEFAULT(hipMemcpyDeviceToHost));

hipError_t hipMemcpyFromSymbolAsync(void *dst,
                                    const void *symbol,
                                    size_t size,
                                    size_t offset,
                                    hipMemcpyKind kind,
                                    hipStream_t stream HIPVK_DEFAULT(0));

hipError_t hipMemcpyHtoA(hipArray_t dst, size_t offset, const void *src, size_t count);

hipError_t hipMemcpyHtoAAsync(hipArray_t dst, size_t offset, const void *src, size_t count, hipStream_t stream);

hipError_t hipMemcpyHtoD(hipDeviceptr_t dst, void *src, size_t size);

hipError_t hipMemcpyHtoDAsync(hipDeviceptr_t dst, void *src, size_t size, hipStream_t stream);

hipError_t hipMemcpyParam2D(const struct hip_Memcpy2D *copy);

hipError_t hipMemcpyParam2DAsync(const struct hip_Memcpy2D *copy, hipStream_t stream HIPVK_DEFAULT(0));

hipError_t hipMemcpyPeer(void *dst, int dstDevice, const void *src, int srcDevice, size_t size);

hipError_t hipMemcpyPeerAsync(void *dst,
                              int dstDevice,
                              const void *src,
                              int srcDevice,
                              size_t size,
                              hipStream_t stream HIPVK_DEFAULT(0));

hipError_t hipMemcpyToArray(hipArray_t dst, size_t x, size_t y, const void *src, size_t count, hipMemcpyKind kind);

hipError_t hipMemcpyToSymbol(const void *symbol, const void *src, size_t size, size_t offset HIPVK_DEFAULT(0), hipMemcpyKind kind HIPVK_DEFAULT(hipMemcpyHostToDevice));

hipError_t hipMemcpyToSymbolAsync(const void *symbol,
                                  const void *src,
                                  size_t size,
                                  size_t offset,
                                  hipMemcpyKind kind,
                                  hipStream_t stream HIPVK_DEFAULT(0));

// Waits for the stream, unless that captures the copy.
hipError_t hipMemcpyWithStream(void *dst, const void *src, size_t size, hipMemcpyKind kind, hipStream_t stream);

// A fill of device memory may still be running when this returns, in the null stream's order.
hipError_t hipMemset(void *dst, int value, size_t size);

hipError_t hipMemset2D(void *dst, size_t pitch, int value, size_t width, size_t height);

hipError_t hipMemset2DAsync(void *dst, size_t pitch, int value, size_t width, size_t height, hipStream_t stream HIPVK_DEFAULT(0));

hipError_t hipMemset3D(struct hipPitchedPtr dst, int value, struct hipExtent extent);

hipError_t hipMemset3DAsync(struct hipPitchedPtr dst, int value, struct hipExtent extent, hipStream_t stream HIPVK_DEFAULT(0));

hipError_t hipMemsetAsync(void *dst, int value, size_t size, hipStream_t stream HIPVK_DEFAULT(0));

hipError_t hipMemsetD16(hipDeviceptr_t dst, unsigned short value, size_t count);

hipError_t hipMemsetD16Async(hipDeviceptr_t dst, unsigned short value, size_t count, hipStream_t stream HIPVK_DEFAULT(0));

// The width is in bytes, as on AMD's runtime.
hipError_t hipMemsetD2D16(hipDeviceptr_t dst, size_t pitch, unsigned short value, size_t width, size_t height);

// The width is in bytes, as on AMD's runtime.
hipError_t hipMemsetD2D16Async(hipDeviceptr_t dst,
                               size_t pitch,
                               unsigned short value,
                               size_t width,
                               size_t height,
                               hipStream_t stream HIPVK_DEFAULT(0));

// The width is in bytes, as on AMD's runtime.
hipError_t hipMemsetD2D32(hipDeviceptr_t dst, size_t pitch, unsigned int value, size_t width, size_t height);

// The width is in bytes, as on AMD's runtime.
hipError_t hipMemsetD2D32Async(hipDeviceptr_t dst,
                               size_t pitch,
                               unsigned int value,
                               size_t width,
                               size_t height,
                               hipStream_t stream HIPVK_DEFAULT(0));

hipError_t hipMemsetD2D8(hipDeviceptr_t dst, size_t pitch, unsigned char value, size_t width, size_t height);

hipError_t hipMemsetD2D8Async(hipDeviceptr_t dst,
                              size_t pitch,
                              unsigned char value,
                              size_t width,
                              size_t height,
                              hipStream_t stream HIPVK_DEFAULT(0));

hipError_t hipMemsetD32(hipDeviceptr_t dst, int value, size_t count);

hipError_t hipMemsetD32Async(hipDeviceptr_t dst, int value, size_t count, hipStream_t stream HIPVK_DEFAULT(0));

hipError_t hipMemsetD8(hipDeviceptr_t dst, unsigned char value, size_t count);

hipError_t hipMemsetD8Async(hipDeviceptr_t dst, unsigned char value, size_t count, hipStream_t stream HIPVK_DEFAULT(0));

hipError_t hipMipmappedArrayCreate(hipMipmappedArray_t *array,
                                   struct HIP_ARRAY3D_DESCRIPTOR *desc,
                                   unsigned int levels);

hipError_t hipMipmappedArrayDestroy(hipMipmappedArray_t array);

hipError_t hipMipmappedArrayGetLevel(hipArray_t *result, hipMipmappedArray_t array, unsigned int level);

hipError_t hipModuleGetFunction(hipFunction_t *function, hipModule_t module, const char *name);

hipError_t hipModuleGetFunctionCount(unsigned int *count, hipModule_t module);

hipError_t hipModuleGetGlobal(hipDeviceptr_t *address, size_t *size, hipModule_t module, const char *name);

hipError_t hipModuleGetTexRef(struct textureReference **texture, hipModule_t module, const char *name);

hipError_t hipModuleLaunchCooperativeKernel(hipFunction_t function,
                                            unsigned int gridX,
                                            unsigned int gridY,
                                            unsigned int gridZ,
                                            unsigned int blockX,
                                            unsigned int blockY,
                                            unsigned int blockZ,
                                            unsigned int shared,
                                            hipStream_t stream,
                                            void **params);

// Grids can wait for each other only where the device reports `cooperativeMultiDeviceLaunch`.
hipError_t hipModuleLaunchCooperativeKernelMultiDevice(struct hipFunctionLaunchParams *launches,
                                                       unsigned int count,
                                                       unsigned int flags);

// The arguments come in `params` or in `extra`, not in both.
hipError_t hipModuleLaunchKernel(hipFunction_t function,
                                 unsigned int gridX,
                                 unsigned int gridY,
                                 unsigned int gridZ,
                                 unsigned int blockX,
                                 unsigned int blockY,
                                 unsigned int blockZ,
                                 unsigned int shared,
                                 hipStream_t stream,
                                 void **params,
                                 void **extra);

// Takes a code object or an offload bundle, plain or compressed.
hipError_t hipModuleLoad(hipModule_t *module, const char *path);

hipError_t hipModuleLoadData(hipModule_t *module, const void *image);

// As on AMD's runtime, the options are ignored: they steer a compiler for PTX.
hipError_t hipModuleLoadDataEx(hipModule_t *module,
                               const void *image,
                               unsigned int _count,
                               hipJitOption *_options,
                               void **_values);

// Takes all that `hipModuleLoadData` takes.
hipError_t hipModuleLoadFatBinary(hipModule_t *module, const void *image);

hipError_t hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks,
                                                              hipFunction_t function,
                                                              int threads,
                                                              size_t shared);

hipError_t hipModuleOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks,
                                                                       hipFunction_t function,
                                                                       int threads,
                                                                       size_t shared,
                                                                       unsigned int flags);

hipError_t hipModuleOccupancyMaxPotentialBlockSize(int *grid,
                                                   int *block,
                                                   hipFunction_t function,
                                                   size_t shared,
                                                   int limit);

hipError_t hipModuleOccupancyMaxPotentialBlockSizeWithFlags(int *grid,
                                                            int *block,
                                                            hipFunction_t function,
                                                            size_t shared,
                                                            int limit,
                                                            unsigned int flags);

hipError_t hipModuleUnload(hipModule_t module);

hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *function, int threads, size_t shared);

hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks,
                                                                 const void *function,
                                                                 int threads,
                                                                 size_t shared,
                                                                 unsigned int flags HIPVK_DEFAULT(0));

hipError_t hipOccupancyMaxPotentialBlockSize(int *grid, int *block, const void *function, size_t shared, int limit);

// Returns the calling thread's last error and leaves it set.
hipError_t hipPeekAtLastError(void);

hipError_t hipPointerGetAttribute(void *data, hipPointer_attribute attribute, hipDeviceptr_t pointer);

// `devicePointer` is for the current device, and null if its kernels cannot reach the memory.
hipError_t hipPointerGetAttributes(struct hipPointerAttribute_t *attributes, const void *pointer);

// Only `HIP_POINTER_ATTRIBUTE_SYNC_MEMOPS` can be set. It makes blocking copies and fills wait for their end.
hipError_t hipPointerSetAttribute(const void *value, hipPointer_attribute attribute, hipDeviceptr_t pointer);

// roctracer's way in. It gets each call with its arguments; null ends that.
void hipRegisterTracerCallback(hipvkTracerCallback callback);

hipError_t hipRuntimeGetVersion(int *version);

hipError_t hipSetDevice(int ordinal);

hipError_t hipSetDeviceFlags(unsigned int flags);

// The first of the list becomes the thread's device, unless the thread has chosen one. An empty list changes nothing.
hipError_t hipSetValidDevices(int *ordinals, int count);

hipError_t hipSetupArgument(const void *argument, size_t size, size_t offset);

hipError_t hipSignalExternalSemaphoresAsync(const hipExternalSemaphore_t *semaphores,
                                            const struct hipExternalSemaphoreSignalParams *params,
                                            unsigned int count,
                                            hipStream_t stream);

// The callback runs even after the device has failed, and is told the error.
hipError_t hipStreamAddCallback(hipStream_t stream, hipStreamCallback_t callback, void *data, unsigned int flags);

// Every stream can reach managed memory at all times, so attaching changes nothing. A size of zero means all of it.
hipError_t hipStreamAttachMemAsync(hipStream_t stream, void *pointer, size_t size HIPVK_DEFAULT(0), unsigned int flags HIPVK_DEFAULT(hipMemAttachSingle));

// Up to 256 waits and writes, which run in order. If one is invalid, none runs.
hipError_t hipStreamBatchMemOp(hipStream_t stream,
                               unsigned int count,
                               union hipStreamBatchMemOpParams *operations,
                               unsigned int flags);

hipError_t hipStreamBeginCapture(hipStream_t stream, hipStreamCaptureMode mode);

// An edge's data can only let its later node start early, so each becomes a full dependency.
hipError_t hipStreamBeginCaptureToGraph(hipStream_t stream,
                                        hipGraph_t graph,
                                        const hipGraphNode_t *dependencies,
                                        const struct hipGraphEdgeData *edges,
                                        size_t count,
                                        hipStreamCaptureMode mode);

hipError_t hipStreamCreate(hipStream_t *stream);

hipError_t hipStreamCreateWithFlags(hipStream_t *stream, unsigned int flags);

// With three queues or more, a stream of the greatest priority can take the runtime's own when the others are busy.
hipError_t hipStreamCreateWithPriority(hipStream_t *stream, unsigned int flags, int priority);

// Returns at once. The stream's work goes on to its end.
hipError_t hipStreamDestroy(hipStream_t stream);

// A capture that was invalidated or left unjoined ends too, and gives no graph.
hipError_t hipStreamEndCapture(hipStream_t stream, hipGraph_t *graph);

// Gives the synchronisation policy or the priority.
hipError_t hipStreamGetAttribute(hipStream_t stream,
                                 hipLaunchAttributeID attribute,
                                 union hipLaunchAttributeValue *value);

hipError_t hipStreamGetCaptureInfo(hipStream_t stream, hipStreamCaptureStatus *status, unsigned long long *id);

// The dependencies last until the next call on the stream.
hipError_t hipStreamGetCaptureInfo_v2(hipStream_t stream,
                                      hipStreamCaptureStatus *status,
                                      unsigned long long *id HIPVK_DEFAULT(0),
                                      hipGraph_t *graph HIPVK_DEFAULT(0),
                                      const hipGraphNode_t **dependencies HIPVK_DEFAULT(0),
                                      size_t *count HIPVK_DEFAULT(0));

hipError_t hipStreamGetDevice(hipStream_t stream, hipDevice_t *device);

hipError_t hipStreamGetFlags(hipStream_t stream, unsigned int *flags);

// No other stream of the process ever has the same id.
hipError_t hipStreamGetId(hipStream_t stream, unsigned long long *id);

hipError_t hipStreamGetPriority(hipStream_t stream, int *priority);

hipError_t hipStreamIsCapturing(hipStream_t stream, hipStreamCaptureStatus *status);

hipError_t hipStreamQuery(hipStream_t stream);

// As on AMD's runtime, only the synchronisation policy can be set. It takes the place of the device's flags.
hipError_t hipStreamSetAttribute(hipStream_t stream,
                                 hipLaunchAttributeID attribute,
                                 const union hipLaunchAttributeValue *value);

hipError_t hipStreamSynchronize(hipStream_t stream);

hipError_t hipStreamUpdateCaptureDependencies(hipStream_t stream,
                                              hipGraphNode_t *dependencies,
                                              size_t count,
                                              unsigned int flags HIPVK_DEFAULT(0));

// With flag 1 (`hipEventWaitExternal`), a capturing stream gets an event node.
hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned int flags HIPVK_DEFAULT(0));

// The word is aligned, and in any memory that the runtime knows. The wait holds up no other stream.
hipError_t hipStreamWaitValue32(hipStream_t stream, void *address, uint32_t value, unsigned int flags, uint32_t mask HIPVK_DEFAULT(UINT32_MAX));

// The word is aligned, and in any memory that the runtime knows. The wait holds up no other stream.
hipError_t hipStreamWaitValue64(hipStream_t stream, void *address, uint64_t value, unsigned int flags, uint64_t mask HIPVK_DEFAULT(UINT64_MAX));

// As on AMD's runtime, the flags are ignored.
hipError_t hipStreamWriteValue32(hipStream_t stream, void *address, uint32_t value, unsigned int flags);

// As on AMD's runtime, the flags are ignored.
hipError_t hipStreamWriteValue64(hipStream_t stream, void *address, uint64_t value, unsigned int flags);

hipError_t hipTexObjectCreate(hipTextureObject_t *texture,
                              const struct HIP_RESOURCE_DESC *resource,
                              const struct HIP_TEXTURE_DESC *sampler,
                              const struct HIP_RESOURCE_VIEW_DESC *view);

hipError_t hipTexObjectDestroy(hipTextureObject_t texture);

hipError_t hipTexObjectGetResourceDesc(struct HIP_RESOURCE_DESC *desc, hipTextureObject_t texture);

hipError_t hipTexObjectGetResourceViewDesc(struct HIP_RESOURCE_VIEW_DESC *desc, hipTextureObject_t texture);

hipError_t hipTexObjectGetTextureDesc(struct HIP_TEXTURE_DESC *desc, hipTextureObject_t texture);

hipError_t hipTexRefGetAddress(hipDeviceptr_t *pointer, const struct textureReference *texture);

hipError_t hipTexRefGetAddressMode(hipTextureAddressMode *mode, const struct textureReference *texture, int dimension);

hipError_t hipTexRefGetArray(hipArray_t *array, const struct textureReference *texture);

hipError_t hipTexRefGetBorderColor(float *color, const struct textureReference *texture);

hipError_t hipTexRefGetFilterMode(hipTextureFilterMode *mode, const struct textureReference *texture);

hipError_t hipTexRefGetFlags(unsigned int *flags, const struct textureReference *texture);

hipError_t hipTexRefGetFormat(hipArray_Format *format, int *channels, const struct textureReference *texture);

hipError_t hipTexRefGetMaxAnisotropy(int *anisotropy, const struct textureReference *texture);

hipError_t hipTexRefGetMipMappedArray(hipMipmappedArray_t *array, const struct textureReference *texture);

hipError_t hipTexRefGetMipmapFilterMode(hipTextureFilterMode *mode, const struct textureReference *texture);

hipError_t hipTexRefGetMipmapLevelBias(float *bias, const struct textureReference *texture);

hipError_t hipTexRefGetMipmapLevelClamp(float *least, float *greatest, const struct textureReference *texture);

hipError_t hipTexRefSetAddress(size_t *offset, struct textureReference *texture, hipDeviceptr_t pointer, size_t size);

hipError_t hipTexRefSetAddress2D(struct textureReference *texture,
                                 const struct HIP_ARRAY_DESCRIPTOR *desc,
                                 hipDeviceptr_t pointer,
                                 size_t pitch);

hipError_t hipTexRefSetAddressMode(struct textureReference *texture, int dimension, hipTextureAddressMode mode);

hipError_t hipTexRefSetArray(struct textureReference *texture, hipArray_const_t array, unsigned int flags);

hipError_t hipTexRefSetBorderColor(struct textureReference *texture, float *color);

hipError_t hipTexRefSetFilterMode(struct textureReference *texture, hipTextureFilterMode mode);

hipError_t hipTexRefSetFlags(struct textureReference *texture, unsigned int flags);

hipError_t hipTexRefSetFormat(struct textureReference *texture, hipArray_Format format, int channels);

hipError_t hipTexRefSetMaxAnisotropy(struct textureReference *texture, unsigned int anisotropy);

hipError_t hipTexRefSetMipmapFilterMode(struct textureReference *texture, hipTextureFilterMode mode);

hipError_t hipTexRefSetMipmapLevelBias(struct textureReference *texture, float bias);

hipError_t hipTexRefSetMipmapLevelClamp(struct textureReference *texture, float least, float greatest);

hipError_t hipTexRefSetMipmappedArray(struct textureReference *texture,
                                      struct hipMipmappedArray *array,
                                      unsigned int flags);

hipError_t hipThreadExchangeStreamCaptureMode(hipStreamCaptureMode *mode);

hipError_t hipUnbindTexture(const struct textureReference *texture);

hipError_t hipUserObjectCreate(hipUserObject_t *object,
                               void *data,
                               hipHostFn_t destructor,
                               unsigned int count,
                               unsigned int flags);

hipError_t hipUserObjectRelease(hipUserObject_t object, unsigned int count HIPVK_DEFAULT(1));

hipError_t hipUserObjectRetain(hipUserObject_t object, unsigned int count HIPVK_DEFAULT(1));

// The stream holds up no other while it waits.
hipError_t hipWaitExternalSemaphoresAsync(const hipExternalSemaphore_t *semaphores,
                                          const struct hipExternalSemaphoreWaitParams *params,
                                          unsigned int count,
                                          hipStream_t stream);

hipError_t hipEventRecord_spt(hipEvent_t event, hipStream_t stream HIPVK_DEFAULT(0));

hipError_t hipLaunchCooperativeKernel_spt(const void *function,
                                          struct dim3 grid,
                                          struct dim3 block,
                                          void **args,
                                          unsigned int shared,
                                          hipStream_t stream HIPVK_DEFAULT(0));

hipError_t hipLaunchKernel_spt(const void *function,
                               struct dim3 grid,
                               struct dim3 block,
                               void **args,
                               size_t shared HIPVK_DEFAULT(0),
                               hipStream_t stream HIPVK_DEFAULT(0));

hipError_t hipMemcpy2DFromArray_spt(void *dst,
                                    size_t pitch,
                                    hipArray_const_t src,
                                    size_t x,
                                    size_t y,
                                    size_t width,
                                    size_t height,
                                    hipMemcpyKind kind);

hipError_t hipMemcpy2DToArray_spt(hipArray_t dst,
                                  size_t x,
                                  size_t y,
                                  const void *src,
                                  size_t pitch,
                                  size_t width,
                                  size_t height,
                                  hipMemcpyKind kind);

hipError_t hipMemcpy2D_spt(void *dst,
                           size_t dstPitch,
                           const void *src,
                           size_t srcPitch,
                           size_t width,
                           size_t height,
                           hipMemcpyKind kind);

hipError_t hipMemcpy3D_spt(const struct hipMemcpy3DParms *copy);

hipError_t hipMemcpyAsync_spt(void *dst, const void *src, size_t size, hipMemcpyKind kind, hipStream_t stream HIPVK_DEFAULT(0));

hipError_t hipMemcpyFromSymbol_spt(void *dst, const void *symbol, size_t size, size_t offset HIPVK_DEFAULT(0), hipMemcpyKind kind HIPVK_DEFAULT(hipMemcpyDeviceToHost));

hipError_t hipMemcpyToSymbol_spt(const void *symbol, const void *src, size_t size, size_t offset HIPVK_DEFAULT(0), hipMemcpyKind kind HIPVK_DEFAULT(hipMemcpyHostToDevice));

hipError_t hipMemcpy_spt(void *dst, const void *src, size_t size, hipMemcpyKind kind);

hipError_t hipMemset2D_spt(void *dst, size_t pitch, int value, size_t width, size_t height);

hipError_t hipMemset3D_spt(struct hipPitchedPtr dst, int value, struct hipExtent extent);

hipError_t hipMemset_spt(void *dst, int value, size_t size);

hipError_t hipStreamGetFlags_spt(hipStream_t stream, unsigned int *flags);

hipError_t hipStreamGetPriority_spt(hipStream_t stream, int *priority);

hipError_t hipStreamQuery_spt(hipStream_t stream);

hipError_t hipStreamSynchronize_spt(hipStream_t stream);

hipError_t hipStreamWaitEvent_spt(hipStream_t stream, hipEvent_t event, unsigned int flags HIPVK_DEFAULT(0));

hipError_t hipGraphLaunch_spt(hipGraphExec_t exec, hipStream_t stream);

hipError_t hipLaunchHostFunc_spt(hipStream_t stream, hipHostFn_t function, void *data);

hipError_t hipMemcpy2DAsync_spt(void *dst,
                                size_t dstPitch,
                                const void *src,
                                size_t srcPitch,
                                size_t width,
                                size_t height,
                                hipMemcpyKind kind,
                                hipStream_t stream HIPVK_DEFAULT(0));

hipError_t hipMemcpy2DFromArrayAsync_spt(void *dst,
                                         size_t pitch,
                                         hipArray_const_t src,
                                         size_t x,
                                         size_t y,
                                         size_t width,
                                         size_t height,
                                         hipMemcpyKind kind,
                                         hipStream_t stream HIPVK_DEFAULT(0));

hipError_t hipMemcpy2DToArrayAsync_spt(hipArray_t dst,
                                       size_t x,
                                       size_t y,
                                       const void *src,
                                       size_t pitch,
                                       size_t width,
                                       size_t height,
                                       hipMemcpyKind kind,
                                       hipStream_t stream HIPVK_DEFAULT(0));

hipError_t hipMemcpy3DAsync_spt(const struct hipMemcpy3DParms *copy, hipStream_t stream HIPVK_DEFAULT(0));

hipError_t hipMemcpyFromArray_spt(void *dst, hipArray_const_t src, size_t x, size_t y, size_t count, hipMemcpyKind kind);

hipError_t hipMemcpyFromSymbolAsync_spt(void *dst,
                                        const void *symbol,
                                        size_t size,
                                        size_t offset,
                                        hipMemcpyKind kind,
                                        hipStream_t stream HIPVK_DEFAULT(0));

hipError_t hipMemcpyToSymbolAsync_spt(const void *symbol,
                                      const void *src,
                                      size_t size,
                                      size_t offset,
                                      hipMemcpyKind kind,
                                      hipStream_t stream HIPVK_DEFAULT(0));

hipError_t hipMemset2DAsync_spt(void *dst, size_t pitch, int value, size_t width, size_t height, hipStream_t stream HIPVK_DEFAULT(0));

hipError_t hipMemset3DAsync_spt(struct hipPitchedPtr dst, int value, struct hipExtent extent, hipStream_t stream HIPVK_DEFAULT(0));

hipError_t hipMemsetAsync_spt(void *dst, int value, size_t size, hipStream_t stream HIPVK_DEFAULT(0));

hipError_t hipStreamAddCallback_spt(hipStream_t stream, hipStreamCallback_t callback, void *data, unsigned int flags);

hipError_t hipStreamBeginCapture_spt(hipStream_t stream, hipStreamCaptureMode mode);

hipError_t hipStreamEndCapture_spt(hipStream_t stream, hipGraph_t *graph);

hipError_t hipStreamGetCaptureInfo_spt(hipStream_t stream, hipStreamCaptureStatus *status, unsigned long long *id);

hipError_t hipStreamGetCaptureInfo_v2_spt(hipStream_t stream,
                                          hipStreamCaptureStatus *status,
                                          unsigned long long *id HIPVK_DEFAULT(0),
                                          hipGraph_t *graph HIPVK_DEFAULT(0),
                                          const hipGraphNode_t **dependencies HIPVK_DEFAULT(0),
                                          size_t *count HIPVK_DEFAULT(0));

hipError_t hipStreamIsCapturing_spt(hipStream_t stream, hipStreamCaptureStatus *status);

hipError_t hipGetDriverEntryPoint_spt(const char *symbol,
                                      void **function,
                                      unsigned long long flags,
                                      hipDriverEntryPointQueryResult *status);

#if defined(HIP_API_PER_THREAD_DEFAULT_STREAM) || defined(__HIP_API_PER_THREAD_DEFAULT_STREAM__)
#define hipEventRecord hipEventRecord_spt
#define hipLaunchCooperativeKernel hipLaunchCooperativeKernel_spt
#define hipLaunchKernel hipLaunchKernel_spt
#define hipMemcpy2DFromArray hipMemcpy2DFromArray_spt
#define hipMemcpy2DToArray hipMemcpy2DToArray_spt
#define hipMemcpy2D hipMemcpy2D_spt
#define hipMemcpy3D hipMemcpy3D_spt
#define hipMemcpyAsync hipMemcpyAsync_spt
#define hipMemcpyFromSymbol hipMemcpyFromSymbol_spt
#define hipMemcpyToSymbol hipMemcpyToSymbol_spt
#define hipMemcpy hipMemcpy_spt
#define hipMemset2D hipMemset2D_spt
#define hipMemset3D hipMemset3D_spt
#define hipMemset hipMemset_spt
#define hipStreamGetFlags hipStreamGetFlags_spt
#define hipStreamGetPriority hipStreamGetPriority_spt
#define hipStreamQuery hipStreamQuery_spt
#define hipStreamSynchronize hipStreamSynchronize_spt
#define hipStreamWaitEvent hipStreamWaitEvent_spt
#define hipGraphLaunch hipGraphLaunch_spt
#define hipLaunchHostFunc hipLaunchHostFunc_spt
#define hipMemcpy2DAsync hipMemcpy2DAsync_spt
#define hipMemcpy2DFromArrayAsync hipMemcpy2DFromArrayAsync_spt
#define hipMemcpy2DToArrayAsync hipMemcpy2DToArrayAsync_spt
#define hipMemcpy3DAsync hipMemcpy3DAsync_spt
#define hipMemcpyFromArray hipMemcpyFromArray_spt
#define hipMemcpyFromSymbolAsync hipMemcpyFromSymbolAsync_spt
#define hipMemcpyToSymbolAsync hipMemcpyToSymbolAsync_spt
#define hipMemset2DAsync hipMemset2DAsync_spt
#define hipMemset3DAsync hipMemset3DAsync_spt
#define hipMemsetAsync hipMemsetAsync_spt
#define hipStreamAddCallback hipStreamAddCallback_spt
#define hipStreamBeginCapture hipStreamBeginCapture_spt
#define hipStreamEndCapture hipStreamEndCapture_spt
#define hipStreamGetCaptureInfo hipStreamGetCaptureInfo_spt
#define hipStreamGetCaptureInfo_v2 hipStreamGetCaptureInfo_v2_spt
#define hipStreamIsCapturing hipStreamIsCapturing_spt
#define hipGetDriverEntryPoint hipGetDriverEntryPoint_spt
#endif

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#include "hipvk_inline.h"

#endif  /* HIPVK_HIP_RUNTIME_API_H */
