//! Empty, host, child and event nodes, and the functions that take a node of any type.

use std::ffi::c_void;

use super::{NewNode, copy, fill, kernel, memory, operation_of, semaphore, set, set_in};
use crate::abi::*;
use crate::api::boundary::store;
use crate::api::convert::{load, require};
use crate::runtime::Result;
use crate::runtime::event::Event;
use crate::runtime::graph::{Graph, Operation};

fn host(params: hipHostNodeParams) -> Result<Operation> {
    Ok(Operation::Host(params.r#fn.ok_or(hipErrorInvalidValue)?, params.userData as usize))
}

fn child(graph: hipGraph_t) -> Result<Operation> {
    Ok(Operation::Child(Graph::find(graph as u64)?.duplicate()?))
}

fn record(event: hipEvent_t) -> Result<Operation> {
    Ok(Operation::Record(Event::find(event as u64).map_err(|_| hipErrorInvalidValue)?, event as u64))
}

fn wait(event: hipEvent_t) -> Result<Operation> {
    Ok(Operation::Wait(Event::find(event as u64).map_err(|_| hipErrorInvalidValue)?, event as u64))
}

/// Any node but a memory node, whose parameters are fixed once it is added.
///
/// # Safety
/// The member that the type names is set, and is valid for that type of node.
unsafe fn any(given: hipGraphNodeParams) -> Result<Operation> {
    let params = given.params;
    // SAFETY: as this function requires.
    unsafe {
        match given.r#type {
            hipGraphNodeTypeKernel => kernel::operation(params.kernel),
            hipGraphNodeTypeMemcpy => copy::operation(params.memcpy.copyParams),
            hipGraphNodeTypeMemset => fill::operation(params.memset),
            hipGraphNodeTypeHost => host(params.host),
            hipGraphNodeTypeGraph => child(params.graph.graph),
            hipGraphNodeTypeEmpty => Ok(Operation::Empty),
            hipGraphNodeTypeWaitEvent => wait(params.eventWait.event),
            hipGraphNodeTypeEventRecord => record(params.eventRecord.event),
            hipGraphNodeTypeExtSemaphoreSignal => semaphore::signal(params.extSemSignal),
            hipGraphNodeTypeExtSemaphoreWait => semaphore::wait(params.extSemWait),
            _ => Err(hipErrorInvalidValue.into()),
        }
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphAddEmptyNode(
    node: *mut hipGraphNode_t,
    graph: hipGraph_t,
    dependencies: *const hipGraphNode_t,
    count: usize,
) -> hipError_t {
    entry!(hipGraphAddEmptyNode(node, graph, dependencies, count), {
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe { NewNode(node, graph, dependencies, count).add(Ok(Operation::Empty)) }
    })
}

/// The function does not run if the device has failed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphAddHostNode(
    node: *mut hipGraphNode_t,
    graph: hipGraph_t,
    dependencies: *const hipGraphNode_t,
    count: usize,
    params: *const hipHostNodeParams,
) -> hipError_t {
    entry!(hipGraphAddHostNode(node, graph, dependencies, count, params), {
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe { NewNode(node, graph, dependencies, count).add(host(load(params)?)) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphHostNodeGetParams(node: hipGraphNode_t, params: *mut hipHostNodeParams) -> hipError_t {
    entry!(hipGraphHostNodeGetParams(node, params), {
        let Operation::Host(function, data) = operation_of(node)? else { return Err(hipErrorInvalidValue.into()) };
        // SAFETY: each pointer is null or a place for a result.
        unsafe { store(params, hipHostNodeParams { r#fn: Some(function), userData: data as *mut c_void }) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphHostNodeSetParams(
    node: hipGraphNode_t,
    params: *const hipHostNodeParams,
) -> hipError_t {
    entry!(hipGraphHostNodeSetParams(node, params), {
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe { set(node, host(load(params)?)) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphExecHostNodeSetParams(
    exec: hipGraphExec_t,
    node: hipGraphNode_t,
    params: *const hipHostNodeParams,
) -> hipError_t {
    entry!(hipGraphExecHostNodeSetParams(exec, node, params), {
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe { set_in(exec, node, host(load(params)?)) }
    })
}

/// The node gets a clone of the child graph.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphAddChildGraphNode(
    node: *mut hipGraphNode_t,
    graph: hipGraph_t,
    dependencies: *const hipGraphNode_t,
    count: usize,
    childGraph: hipGraph_t,
) -> hipError_t {
    entry!(hipGraphAddChildGraphNode(node, graph, dependencies, count, childGraph), {
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe { NewNode(node, graph, dependencies, count).add(child(childGraph)) }
    })
}

/// The graph is the node's own, and changing it changes the node.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphChildGraphNodeGetGraph(node: hipGraphNode_t, graph: *mut hipGraph_t) -> hipError_t {
    entry!(hipGraphChildGraphNodeGetGraph(node, graph), {
        let Operation::Child(child) = operation_of(node)? else { return Err(hipErrorInvalidValue.into()) };
        // SAFETY: each pointer is null or a place for a result.
        unsafe { store(graph, child.handle as hipGraph_t) }
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn hipGraphExecChildGraphNodeSetParams(
    exec: hipGraphExec_t,
    node: hipGraphNode_t,
    childGraph: hipGraph_t,
) -> hipError_t {
    entry!(
        hipGraphExecChildGraphNodeSetParams(exec, node, childGraph),
        set_in(exec, node, Graph::find(childGraph as u64).map(Operation::Child))
    )
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphAddEventRecordNode(
    node: *mut hipGraphNode_t,
    graph: hipGraph_t,
    dependencies: *const hipGraphNode_t,
    count: usize,
    event: hipEvent_t,
) -> hipError_t {
    entry!(hipGraphAddEventRecordNode(node, graph, dependencies, count, event), {
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe { NewNode(node, graph, dependencies, count).add(record(event)) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphEventRecordNodeGetEvent(node: hipGraphNode_t, event: *mut hipEvent_t) -> hipError_t {
    entry!(hipGraphEventRecordNodeGetEvent(node, event), {
        let Operation::Record(_, handle) = operation_of(node)? else { return Err(hipErrorInvalidValue.into()) };
        // SAFETY: each pointer is null or a place for a result.
        unsafe { store(event, handle as hipEvent_t) }
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn hipGraphEventRecordNodeSetEvent(node: hipGraphNode_t, event: hipEvent_t) -> hipError_t {
    entry!(hipGraphEventRecordNodeSetEvent(node, event), set(node, record(event)))
}

#[unsafe(no_mangle)]
pub extern "C" fn hipGraphExecEventRecordNodeSetEvent(
    exec: hipGraphExec_t,
    node: hipGraphNode_t,
    event: hipEvent_t,
) -> hipError_t {
    entry!(hipGraphExecEventRecordNodeSetEvent(exec, node, event), set_in(exec, node, record(event)))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphAddEventWaitNode(
    node: *mut hipGraphNode_t,
    graph: hipGraph_t,
    dependencies: *const hipGraphNode_t,
    count: usize,
    event: hipEvent_t,
) -> hipError_t {
    entry!(hipGraphAddEventWaitNode(node, graph, dependencies, count, event), {
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe { NewNode(node, graph, dependencies, count).add(wait(event)) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphEventWaitNodeGetEvent(node: hipGraphNode_t, event: *mut hipEvent_t) -> hipError_t {
    entry!(hipGraphEventWaitNodeGetEvent(node, event), {
        let Operation::Wait(_, handle) = operation_of(node)? else { return Err(hipErrorInvalidValue.into()) };
        // SAFETY: each pointer is null or a place for a result.
        unsafe { store(event, handle as hipEvent_t) }
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn hipGraphEventWaitNodeSetEvent(node: hipGraphNode_t, event: hipEvent_t) -> hipError_t {
    entry!(hipGraphEventWaitNodeSetEvent(node, event), set(node, wait(event)))
}

#[unsafe(no_mangle)]
pub extern "C" fn hipGraphExecEventWaitNodeSetEvent(
    exec: hipGraphExec_t,
    node: hipGraphNode_t,
    event: hipEvent_t,
) -> hipError_t {
    entry!(hipGraphExecEventWaitNodeSetEvent(exec, node, event), set_in(exec, node, wait(event)))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphAddNode(
    node: *mut hipGraphNode_t,
    graph: hipGraph_t,
    dependencies: *const hipGraphNode_t,
    count: usize,
    params: *mut hipGraphNodeParams,
) -> hipError_t {
    entry!(hipGraphAddNode(node, graph, dependencies, count, params), {
        require(!params.is_null())?;
        let new = NewNode(node, graph, dependencies, count);
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe {
            match (*params).r#type {
                hipGraphNodeTypeMemAlloc => memory::add_allocation(new, &raw mut (*params).params.alloc),
                hipGraphNodeTypeMemFree => memory::add_free(new, (*params).params.free.dptr),
                _ => new.add(any(*params)),
            }
        }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphNodeSetParams(node: hipGraphNode_t, params: *mut hipGraphNodeParams) -> hipError_t {
    entry!(hipGraphNodeSetParams(node, params), {
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe { set(node, any(load(params)?)) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphExecNodeSetParams(
    exec: hipGraphExec_t,
    node: hipGraphNode_t,
    params: *mut hipGraphNodeParams,
) -> hipError_t {
    entry!(hipGraphExecNodeSetParams(exec, node, params), {
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe { set_in(exec, node, any(load(params)?)) }
    })
}
