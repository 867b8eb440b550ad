//! Fill nodes.

use super::{NewNode, operation_of, set, set_in};
use crate::abi::*;
use crate::api::boundary::store;
use crate::api::caller;
use crate::api::convert::load;
use crate::runtime::Result;
use crate::runtime::graph::{Memset, Operation};

pub(super) fn operation(params: hipMemsetParams) -> Result<Operation> {
    Memset::new(params).map(Operation::Memset)
}

/// HIP 7 passes a `hipMemsetParams`, whose fields are in another order.
///
/// # Safety
/// `params` is null or readable.
unsafe fn described(params: *const HIP_MEMSET_NODE_PARAMS) -> Result<Operation> {
    if caller::major() >= 7 {
        // SAFETY: as this function requires.
        return operation(unsafe { load(params.cast()) }?);
    }
    // SAFETY: as this function requires.
    let HIP_MEMSET_NODE_PARAMS { dst, pitch, value, elementSize, width, height } = unsafe { load(params) }?;
    operation(hipMemsetParams { dst, elementSize, height, pitch, value, width })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphAddMemsetNode(
    node: *mut hipGraphNode_t,
    graph: hipGraph_t,
    dependencies: *const hipGraphNode_t,
    count: usize,
    params: *const hipMemsetParams,
) -> hipError_t {
    entry!(hipGraphAddMemsetNode(node, graph, dependencies, count, params), {
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe { NewNode(node, graph, dependencies, count).add(operation(load(params)?)) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphMemsetNodeGetParams(node: hipGraphNode_t, params: *mut hipMemsetParams) -> hipError_t {
    entry!(hipGraphMemsetNodeGetParams(node, params), {
        let Operation::Memset(fill) = operation_of(node)? else { return Err(hipErrorInvalidValue.into()) };
        // SAFETY: each pointer is null or a place for a result.
        unsafe { store(params, fill.parameters) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphMemsetNodeSetParams(
    node: hipGraphNode_t,
    params: *const hipMemsetParams,
) -> hipError_t {
    entry!(hipGraphMemsetNodeSetParams(node, params), {
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe { set(node, operation(load(params)?)) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphExecMemsetNodeSetParams(
    exec: hipGraphExec_t,
    node: hipGraphNode_t,
    params: *const hipMemsetParams,
) -> hipError_t {
    entry!(hipGraphExecMemsetNodeSetParams(exec, node, params), {
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe { set_in(exec, node, operation(load(params)?)) }
    })
}

/// The pointer says which device fills, so the context is not read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipDrvGraphAddMemsetNode(
    node: *mut hipGraphNode_t,
    graph: hipGraph_t,
    dependencies: *const hipGraphNode_t,
    count: usize,
    params: *const HIP_MEMSET_NODE_PARAMS,
    context: hipCtx_t,
) -> hipError_t {
    entry!(hipDrvGraphAddMemsetNode(node, graph, dependencies, count, params, context), {
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe { NewNode(node, graph, dependencies, count).add(described(params)) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipDrvGraphExecMemsetNodeSetParams(
    exec: hipGraphExec_t,
    node: hipGraphNode_t,
    params: *const HIP_MEMSET_NODE_PARAMS,
    context: hipCtx_t,
) -> hipError_t {
    entry!(hipDrvGraphExecMemsetNodeSetParams(exec, node, params, context), {
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe { set_in(exec, node, described(params)) }
    })
}
