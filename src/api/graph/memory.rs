//! Memory nodes, and the counters of their memory.

use std::ffi::{c_int, c_void};

use super::{NewNode, operation_of};
use crate::abi::*;
use crate::api::boundary::store;
use crate::api::convert::{load, require};
use crate::api::pool::{check_access, device_of};
use crate::runtime::graph::Operation;
use crate::runtime::graph::memory::{self, Request};
use crate::runtime::{Result, device};

/// # Safety
/// As for [`NewNode::add`]. `params` is null or valid for a read and a write, and has as many descriptions as it says.
pub(super) unsafe fn add_allocation(new: NewNode, params: *mut hipMemAllocNodeParams) -> Result<()> {
    // SAFETY: as this function requires.
    unsafe {
        let given = load(params)?;
        store(params, hipMemAllocNodeParams { dptr: std::ptr::null_mut(), ..given })?;
        let owner = device_of(&given.poolProps)?;
        require(given.bytesize > 0 && (given.accessDescCount == 0 || !given.accessDescs.is_null()))?;
        (0..given.accessDescCount).try_for_each(|at| check_access(owner, &load(given.accessDescs.add(at))?))?;
        let access = (given.accessDescs, given.accessDescCount);
        let request = Request { properties: given.poolProps, access, size: given.bytesize as u64 };
        new.add_with(|graph, dependencies| {
            let (node, address) = graph.add_allocation(dependencies, request)?;
            store(params, hipMemAllocNodeParams { dptr: address as *mut c_void, ..given }).map(|()| node)
        })
    }
}

/// # Safety
/// As for [`NewNode::add`].
pub(super) unsafe fn add_free(new: NewNode, pointer: *mut c_void) -> Result<()> {
    require(new.2.is_null() || new.3 > 0)?;
    // SAFETY: as this function requires.
    unsafe { new.add_with(|graph, dependencies| graph.add_free(dependencies, pointer as u64)) }
}

/// The memory is reserved now, and has the same address at every launch.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphAddMemAllocNode(
    node: *mut hipGraphNode_t,
    graph: hipGraph_t,
    dependencies: *const hipGraphNode_t,
    count: usize,
    params: *mut hipMemAllocNodeParams,
) -> hipError_t {
    entry!(hipGraphAddMemAllocNode(node, graph, dependencies, count, params), {
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe { add_allocation(NewNode(node, graph, dependencies, count), params) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphMemAllocNodeGetParams(
    node: hipGraphNode_t,
    params: *mut hipMemAllocNodeParams,
) -> hipError_t {
    entry!(hipGraphMemAllocNodeGetParams(node, params), {
        let Operation::Allocate(block, request) = operation_of(node)? else { return Err(hipErrorInvalidValue.into()) };
        let found = hipMemAllocNodeParams {
            poolProps: request.properties,
            // As on AMD's runtime, this is the pointer that the node was made with.
            accessDescs: request.access.0,
            accessDescCount: request.access.1,
            bytesize: request.size as usize,
            dptr: block.address() as *mut c_void,
        };
        // SAFETY: each pointer is null or a place for a result.
        unsafe { store(params, found) }
    })
}

/// The pointer comes from an allocation node.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphAddMemFreeNode(
    node: *mut hipGraphNode_t,
    graph: hipGraph_t,
    dependencies: *const hipGraphNode_t,
    count: usize,
    pointer: *mut c_void,
) -> hipError_t {
    entry!(hipGraphAddMemFreeNode(node, graph, dependencies, count, pointer), {
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe { add_free(NewNode(node, graph, dependencies, count), pointer) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipDrvGraphAddMemFreeNode(
    node: *mut hipGraphNode_t,
    graph: hipGraph_t,
    dependencies: *const hipGraphNode_t,
    count: usize,
    pointer: hipDeviceptr_t,
) -> hipError_t {
    entry!(hipDrvGraphAddMemFreeNode(node, graph, dependencies, count, pointer), {
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe { add_free(NewNode(node, graph, dependencies, count), pointer) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphMemFreeNodeGetParams(node: hipGraphNode_t, pointer: *mut c_void) -> hipError_t {
    entry!(hipGraphMemFreeNodeGetParams(node, pointer), {
        let Operation::Free(block) = operation_of(node)? else { return Err(hipErrorInvalidValue.into()) };
        // SAFETY: each pointer is null or a place for a result.
        unsafe { store(pointer.cast(), block.address()) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipDeviceGetGraphMemAttribute(
    ordinal: c_int,
    attribute: hipGraphMemAttributeType,
    value: *mut c_void,
) -> hipError_t {
    entry!(hipDeviceGetGraphMemAttribute(ordinal, attribute, value), {
        device::get(ordinal)?;
        let bytes = memory::usage(ordinal, |usage| match attribute {
            hipGraphMemAttrUsedMemCurrent => Ok(usage.used.current),
            hipGraphMemAttrUsedMemHigh => Ok(usage.used.high),
            hipGraphMemAttrReservedMemCurrent => Ok(usage.reserved.current),
            hipGraphMemAttrReservedMemHigh => Ok(usage.reserved.high),
            _ => Err(hipErrorInvalidValue),
        });
        // SAFETY: each pointer is null or a place for a result.
        unsafe { store(value.cast(), bytes?) }
    })
}

/// A high mark can be reset to zero, and nothing else can be set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipDeviceSetGraphMemAttribute(
    ordinal: c_int,
    attribute: hipGraphMemAttributeType,
    value: *mut c_void,
) -> hipError_t {
    entry!(hipDeviceSetGraphMemAttribute(ordinal, attribute, value), {
        device::get(ordinal)?;
        require(matches!(attribute, hipGraphMemAttrUsedMemHigh | hipGraphMemAttrReservedMemHigh))?;
        // SAFETY: `value` is null or holds a 64-bit number.
        require(unsafe { load(value.cast::<u64>()) }? == 0)?;
        memory::usage(ordinal, |usage| match attribute {
            hipGraphMemAttrUsedMemHigh => usage.used.high = 0,
            _ => usage.reserved.high = 0,
        });
        Ok(())
    })
}

/// Returns to the driver the memory that destroyed graphs have left.
#[unsafe(no_mangle)]
pub extern "C" fn hipDeviceGraphMemTrim(ordinal: c_int) -> hipError_t {
    entry!(hipDeviceGraphMemTrim(ordinal), device::get(ordinal)?.context().map(|context| memory::trim(&context)))
}
