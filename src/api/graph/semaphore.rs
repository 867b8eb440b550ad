//! Nodes that signal external semaphores, or wait for them.

use std::ffi::c_uint;

use super::{NewNode, operation_of, set, set_in};
use crate::abi::*;
use crate::api::boundary::store;
use crate::api::convert::load;
use crate::api::external::semaphores_of;
use crate::runtime::Result;
use crate::runtime::graph::Operation;
use crate::runtime::sharing::semaphore::Action;

/// A node's semaphores, their parameters and their count.
fn arrays<U>(node: hipGraphNode_t, action: Action) -> Result<(*mut hipExternalSemaphore_t, *const U, c_uint)> {
    match operation_of(node)? {
        Operation::Semaphores(own) if own.action == action => {
            Ok((own.handles.as_ptr().cast_mut().cast(), own.parameters.as_ptr().cast(), own.handles.len() as c_uint))
        }
        _ => Err(hipErrorInvalidValue.into()),
    }
}

/// # Safety
/// Each array is null or has as many elements as the parameters say.
pub(super) unsafe fn signal(params: hipExternalSemaphoreSignalNodeParams) -> Result<Operation> {
    // SAFETY: as this function requires.
    unsafe { semaphores_of(params.extSemArray, params.paramsArray, params.numExtSems) }.map(Operation::Semaphores)
}

/// # Safety
/// Each array is null or has as many elements as the parameters say.
pub(super) unsafe fn wait(params: hipExternalSemaphoreWaitNodeParams) -> Result<Operation> {
    // SAFETY: as this function requires.
    unsafe { semaphores_of(params.extSemArray, params.paramsArray, params.numExtSems) }.map(Operation::Semaphores)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphAddExternalSemaphoresSignalNode(
    node: *mut hipGraphNode_t,
    graph: hipGraph_t,
    dependencies: *const hipGraphNode_t,
    count: usize,
    params: *const hipExternalSemaphoreSignalNodeParams,
) -> hipError_t {
    entry!(hipGraphAddExternalSemaphoresSignalNode(node, graph, dependencies, count, params), {
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe { NewNode(node, graph, dependencies, count).add(signal(load(params)?)) }
    })
}

/// The arrays are the node's own, and last until it is changed or destroyed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphExternalSemaphoresSignalNodeGetParams(
    node: hipGraphNode_t,
    params: *mut hipExternalSemaphoreSignalNodeParams,
) -> hipError_t {
    entry!(hipGraphExternalSemaphoresSignalNodeGetParams(node, params), {
        let (extSemArray, paramsArray, numExtSems) = arrays(node, Action::Signal)?;
        // SAFETY: `params` is null or a place for the result.
        unsafe { store(params, hipExternalSemaphoreSignalNodeParams { extSemArray, paramsArray, numExtSems }) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphExternalSemaphoresSignalNodeSetParams(
    node: hipGraphNode_t,
    params: *const hipExternalSemaphoreSignalNodeParams,
) -> hipError_t {
    entry!(hipGraphExternalSemaphoresSignalNodeSetParams(node, params), {
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe { set(node, signal(load(params)?)) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphExecExternalSemaphoresSignalNodeSetParams(
    exec: hipGraphExec_t,
    node: hipGraphNode_t,
    params: *const hipExternalSemaphoreSignalNodeParams,
) -> hipError_t {
    entry!(hipGraphExecExternalSemaphoresSignalNodeSetParams(exec, node, params), {
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe { set_in(exec, node, signal(load(params)?)) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphAddExternalSemaphoresWaitNode(
    node: *mut hipGraphNode_t,
    graph: hipGraph_t,
    dependencies: *const hipGraphNode_t,
    count: usize,
    params: *const hipExternalSemaphoreWaitNodeParams,
) -> hipError_t {
    entry!(hipGraphAddExternalSemaphoresWaitNode(node, graph, dependencies, count, params), {
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe { NewNode(node, graph, dependencies, count).add(wait(load(params)?)) }
    })
}

/// The arrays are the node's own, and last until it is changed or destroyed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphExternalSemaphoresWaitNodeGetParams(
    node: hipGraphNode_t,
    params: *mut hipExternalSemaphoreWaitNodeParams,
) -> hipError_t {
    entry!(hipGraphExternalSemaphoresWaitNodeGetParams(node, params), {
        let (extSemArray, paramsArray, numExtSems) = arrays(node, Action::Wait)?;
        // SAFETY: `params` is null or a place for the result.
        unsafe { store(params, hipExternalSemaphoreWaitNodeParams { extSemArray, paramsArray, numExtSems }) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphExternalSemaphoresWaitNodeSetParams(
    node: hipGraphNode_t,
    params: *const hipExternalSemaphoreWaitNodeParams,
) -> hipError_t {
    entry!(hipGraphExternalSemaphoresWaitNodeSetParams(node, params), {
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe { set(node, wait(load(params)?)) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphExecExternalSemaphoresWaitNodeSetParams(
    exec: hipGraphExec_t,
    node: hipGraphNode_t,
    params: *const hipExternalSemaphoreWaitNodeParams,
) -> hipError_t {
    entry!(hipGraphExecExternalSemaphoresWaitNodeSetParams(exec, node, params), {
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe { set_in(exec, node, wait(load(params)?)) }
    })
}
