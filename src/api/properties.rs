//! A device's properties, in both layouts and one at a time.

use std::ffi::c_int;

use super::boundary::store;
use crate::abi::*;
use crate::runtime::Result;
use crate::runtime::device::{self, Device};

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGetDevicePropertiesR0600(
    properties: *mut hipDeviceProp_tR0600,
    ordinal: c_int,
) -> hipError_t {
    entry!(hipGetDevicePropertiesR0600(properties, ordinal), {
        // SAFETY: `properties` is null or a place for the result.
        unsafe { store(properties, device::get(ordinal)?.properties()) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGetDevicePropertiesR0000(
    properties: *mut hipDeviceProp_tR0000,
    ordinal: c_int,
) -> hipError_t {
    entry!(hipGetDevicePropertiesR0000(properties, ordinal), {
        // SAFETY: `properties` is null or a place for the result.
        unsafe { store(properties, old_layout(&device::get(ordinal)?.properties())) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipDeviceGetAttribute(
    value: *mut c_int,
    attribute: hipDeviceAttribute_t,
    ordinal: c_int,
) -> hipError_t {
    entry!(hipDeviceGetAttribute(value, attribute, ordinal), {
        let device = device::get(ordinal)?;
        if matches!(attribute, hipDeviceAttributeHdpMemFlushCntl | hipDeviceAttributeHdpRegFlushCntl) {
            // SAFETY: for these two, `value` is null or a place for a pointer.
            return unsafe { store(value.cast(), std::ptr::null_mut::<u32>()) };
        }
        // SAFETY: `value` is null or a place for the result.
        unsafe { store(value, attribute_of(device, attribute)?) }
    })
}

/// In texels, and the same for every format.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipDeviceGetTexture1DLinearMaxWidth(
    width: *mut usize,
    desc: *const hipChannelFormatDesc,
    ordinal: c_int,
) -> hipError_t {
    entry!(hipDeviceGetTexture1DLinearMaxWidth(width, desc, ordinal), {
        // SAFETY: `desc` is null or readable, and `width` is null or a place for the result.
        unsafe {
            super::array::element_of(desc)?;
            store(width, device::get(ordinal)?.properties().maxTexture1DLinear as usize)
        }
    })
}

fn old_layout(new: &hipDeviceProp_tR0600) -> hipDeviceProp_tR0000 {
    let digits = new.gcnArchName.iter().skip(3).map_while(|&digit| char::from(digit as u8).to_digit(10));
    let gcnArch = digits.take(4).fold(0, |number, digit| number * 10 + digit as c_int);
    macro_rules! with_same {
        ($($field:ident)*) => { hipDeviceProp_tR0000 { gcnArch, $($field: new.$field),* } };
    }
    with_same! {
        name totalGlobalMem sharedMemPerBlock regsPerBlock warpSize maxThreadsPerBlock maxThreadsDim maxGridSize
        clockRate memoryClockRate memoryBusWidth totalConstMem major minor multiProcessorCount l2CacheSize
        maxThreadsPerMultiProcessor computeMode clockInstructionRate arch concurrentKernels pciDomainID pciBusID
        pciDeviceID maxSharedMemoryPerMultiProcessor isMultiGpuBoard canMapHostMemory gcnArchName integrated
        cooperativeLaunch cooperativeMultiDeviceLaunch maxTexture1DLinear maxTexture1D maxTexture2D maxTexture3D
        hdpMemFlushCntl hdpRegFlushCntl memPitch textureAlignment texturePitchAlignment kernelExecTimeoutEnabled
        ECCEnabled tccDriver cooperativeMultiDeviceUnmatchedFunc cooperativeMultiDeviceUnmatchedGridDim
        cooperativeMultiDeviceUnmatchedBlockDim cooperativeMultiDeviceUnmatchedSharedMem isLargeBar asicRevision
        managedMemory directManagedMemAccessFromHost concurrentManagedAccess pageableMemoryAccess
        pageableMemoryAccessUsesHostPageTables
    }
}

fn attribute_of(device: &Device, attribute: hipDeviceAttribute_t) -> Result<c_int> {
    let p = device.properties();
    let size = |bytes: usize| bytes.try_into().unwrap_or(c_int::MAX);
    Ok(match attribute {
        hipDeviceAttributeEccEnabled => p.ECCEnabled,
        hipDeviceAttributeAccessPolicyMaxWindowSize => p.accessPolicyMaxWindowSize,
        hipDeviceAttributeAsyncEngineCount => p.asyncEngineCount,
        hipDeviceAttributeCanMapHostMemory => p.canMapHostMemory,
        hipDeviceAttributeCanUseHostPointerForRegisteredMem => p.canUseHostPointerForRegisteredMem,
        hipDeviceAttributeClockRate => p.clockRate,
        hipDeviceAttributeComputeMode => p.computeMode,
        hipDeviceAttributeComputePreemptionSupported => p.computePreemptionSupported,
        hipDeviceAttributeConcurrentKernels => p.concurrentKernels,
        hipDeviceAttributeConcurrentManagedAccess => p.concurrentManagedAccess,
        hipDeviceAttributeCooperativeLaunch => p.cooperativeLaunch,
        hipDeviceAttributeCooperativeMultiDeviceLaunch => p.cooperativeMultiDeviceLaunch,
        hipDeviceAttributeDeviceOverlap => p.deviceOverlap,
        hipDeviceAttributeDirectManagedMemAccessFromHost => p.directManagedMemAccessFromHost,
        hipDeviceAttributeGlobalL1CacheSupported => p.globalL1CacheSupported,
        hipDeviceAttributeHostNativeAtomicSupported => p.hostNativeAtomicSupported,
        hipDeviceAttributeIntegrated => p.integrated,
        hipDeviceAttributeIsMultiGpuBoard => p.isMultiGpuBoard,
        hipDeviceAttributeKernelExecTimeout => p.kernelExecTimeoutEnabled,
        hipDeviceAttributeL2CacheSize => p.l2CacheSize,
        hipDeviceAttributeLocalL1CacheSupported => p.localL1CacheSupported,
        hipDeviceAttributeComputeCapabilityMajor => p.major,
        hipDeviceAttributeManagedMemory => p.managedMemory,
        hipDeviceAttributeMaxBlocksPerMultiProcessor => p.maxBlocksPerMultiProcessor,
        hipDeviceAttributeMaxBlockDimX => p.maxThreadsDim[0],
        hipDeviceAttributeMaxBlockDimY => p.maxThreadsDim[1],
        hipDeviceAttributeMaxBlockDimZ => p.maxThreadsDim[2],
        hipDeviceAttributeMaxGridDimX => p.maxGridSize[0],
        hipDeviceAttributeMaxGridDimY => p.maxGridSize[1],
        hipDeviceAttributeMaxGridDimZ => p.maxGridSize[2],
        hipDeviceAttributeImageSupport => (p.maxTexture1D > 0).into(),
        hipDeviceAttributeMaxSurface1D => p.maxSurface1D,
        hipDeviceAttributeMaxSurface1DLayered => p.maxSurface1DLayered[0],
        hipDeviceAttributeMaxSurface2D => p.maxSurface2D[0],
        hipDeviceAttributeMaxSurface2DLayered => p.maxSurface2DLayered[0],
        hipDeviceAttributeMaxSurface3D => p.maxSurface3D[0],
        hipDeviceAttributeMaxSurfaceCubemap => p.maxSurfaceCubemap,
        hipDeviceAttributeMaxSurfaceCubemapLayered => p.maxSurfaceCubemapLayered[0],
        hipDeviceAttributeMaxTexture1DWidth => p.maxTexture1D,
        hipDeviceAttributeMaxTexture1DLayered => p.maxTexture1DLayered[0],
        hipDeviceAttributeMaxTexture1DLinear => p.maxTexture1DLinear,
        hipDeviceAttributeMaxTexture1DMipmap => p.maxTexture1DMipmap,
        hipDeviceAttributeMaxTexture2DWidth => p.maxTexture2D[0],
        hipDeviceAttributeMaxTexture2DHeight => p.maxTexture2D[1],
        hipDeviceAttributeMaxTexture2DGather => p.maxTexture2DGather[0],
        hipDeviceAttributeMaxTexture2DLayered => p.maxTexture2DLayered[0],
        hipDeviceAttributeMaxTexture2DLinear => p.maxTexture2DLinear[0],
        hipDeviceAttributeMaxTexture2DMipmap => p.maxTexture2DMipmap[0],
        hipDeviceAttributeMaxTexture3DWidth => p.maxTexture3D[0],
        hipDeviceAttributeMaxTexture3DHeight => p.maxTexture3D[1],
        hipDeviceAttributeMaxTexture3DDepth => p.maxTexture3D[2],
        hipDeviceAttributeMaxTexture3DAlt => p.maxTexture3DAlt[0],
        hipDeviceAttributeMaxTextureCubemap => p.maxTextureCubemap,
        hipDeviceAttributeMaxTextureCubemapLayered => p.maxTextureCubemapLayered[0],
        hipDeviceAttributeMaxThreadsDim => p.maxThreadsDim[0],
        hipDeviceAttributeMaxThreadsPerBlock => p.maxThreadsPerBlock,
        hipDeviceAttributeMaxThreadsPerMultiProcessor => p.maxThreadsPerMultiProcessor,
        hipDeviceAttributeMaxPitch => size(p.memPitch),
        hipDeviceAttributeMemoryBusWidth => p.memoryBusWidth,
        hipDeviceAttributeMemoryClockRate => p.memoryClockRate,
        hipDeviceAttributeComputeCapabilityMinor => p.minor,
        hipDeviceAttributeMultiGpuBoardGroupID => p.multiGpuBoardGroupID,
        hipDeviceAttributeMultiprocessorCount => p.multiProcessorCount,
        hipDeviceAttributePageableMemoryAccess => p.pageableMemoryAccess,
        hipDeviceAttributePageableMemoryAccessUsesHostPageTables => p.pageableMemoryAccessUsesHostPageTables,
        hipDeviceAttributePciBusId => p.pciBusID,
        hipDeviceAttributePciDeviceId => p.pciDeviceID,
        hipDeviceAttributePciDomainID => p.pciDomainID,
        hipDeviceAttributePersistingL2CacheMaxSize => p.persistingL2CacheMaxSize,
        hipDeviceAttributeMaxRegistersPerBlock => p.regsPerBlock,
        hipDeviceAttributeMaxRegistersPerMultiprocessor => p.regsPerMultiprocessor,
        hipDeviceAttributeReservedSharedMemPerBlock => size(p.reservedSharedMemPerBlock),
        hipDeviceAttributeMaxSharedMemoryPerBlock => size(p.sharedMemPerBlock),
        hipDeviceAttributeSharedMemPerBlockOptin => size(p.sharedMemPerBlockOptin),
        hipDeviceAttributeSharedMemPerMultiprocessor => size(p.sharedMemPerMultiprocessor),
        hipDeviceAttributeSingleToDoublePrecisionPerfRatio => p.singleToDoublePrecisionPerfRatio,
        hipDeviceAttributeStreamPrioritiesSupported => p.streamPrioritiesSupported,
        hipDeviceAttributeSurfaceAlignment => size(p.surfaceAlignment),
        hipDeviceAttributeTccDriver => p.tccDriver,
        hipDeviceAttributeTextureAlignment => size(p.textureAlignment),
        hipDeviceAttributeTexturePitchAlignment => size(p.texturePitchAlignment),
        hipDeviceAttributeTotalConstantMemory => size(p.totalConstMem),
        hipDeviceAttributeTotalGlobalMem => size(p.totalGlobalMem),
        hipDeviceAttributeUnifiedAddressing => p.unifiedAddressing,
        hipDeviceAttributeWarpSize => p.warpSize,
        hipDeviceAttributeMemoryPoolsSupported => p.memoryPoolsSupported,
        hipDeviceAttributeHostRegisterSupported => p.hostRegisterSupported,
        hipDeviceAttributeMemoryPoolSupportedHandleTypes => p.memoryPoolSupportedHandleTypes as c_int,
        hipDeviceAttributeClockInstructionRate => p.clockInstructionRate,
        hipDeviceAttributeMaxSharedMemoryPerMultiprocessor => size(p.maxSharedMemoryPerMultiProcessor),
        hipDeviceAttributeCooperativeMultiDeviceUnmatchedFunc => p.cooperativeMultiDeviceUnmatchedFunc,
        hipDeviceAttributeCooperativeMultiDeviceUnmatchedGridDim => p.cooperativeMultiDeviceUnmatchedGridDim,
        hipDeviceAttributeCooperativeMultiDeviceUnmatchedBlockDim => p.cooperativeMultiDeviceUnmatchedBlockDim,
        hipDeviceAttributeCooperativeMultiDeviceUnmatchedSharedMem => p.cooperativeMultiDeviceUnmatchedSharedMem,
        hipDeviceAttributeIsLargeBar => p.isLargeBar,
        hipDeviceAttributeAsicRevision => p.asicRevision,
        hipDeviceAttributePhysicalMultiProcessorCount => p.multiProcessorCount,
        hipDeviceAttributeFineGrainSupport => device.has_coherent_memory().into(),
        hipDeviceAttributeNumberOfXccs => 1,
        hipDeviceAttributeMaxAvailableVgprsPerThread => 256,
        hipDeviceAttributePciChipId => device.chip_id() as c_int,
        hipDeviceAttributeWallClockRate => device.wall_clock_kilohertz(),
        hipDeviceAttributeVirtualMemoryManagementSupported => device.has_virtual_memory().into(),
        hipDeviceAttributeCanUseStreamWaitValue => 1,
        _ => return Err(hipErrorInvalidValue.into()),
    })
}
