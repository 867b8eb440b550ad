//! Nodes that write words of memory and wait for them.

use std::ffi::c_uint;

use super::{NewNode, operation_of, set, set_in};
use crate::abi::*;
use crate::api::boundary::store;
use crate::api::convert::load;
use crate::api::stream_value::{batch, describe};
use crate::runtime::graph::{Operation, Words};
use crate::runtime::{Result, context_stack, device};

/// # Safety
/// The array is as [`batch`] requires.
unsafe fn operation(params: hipBatchMemOpNodeParams) -> Result<Operation> {
    // SAFETY: as this function requires.
    let operations = unsafe { batch(params.paramArray, params.count, params.flags) }?;
    let device = if params.ctx.is_null() { device::current() } else { context_stack::find(params.ctx as u64) }?;
    Words::new(device.context()?, &operations).map(Operation::Words)
}

fn parameters(node: hipGraphNode_t) -> Result<hipBatchMemOpNodeParams> {
    let Operation::Words(words) = operation_of(node)? else { return Err(hipErrorInvalidValue.into()) };
    let ctx = context_stack::handle_of(device::get(words.context.ordinal())?) as hipCtx_t;
    let mut view = words.view.lock();
    view.iter_mut().zip(&*words.operations).for_each(|(place, operation)| *place = describe(operation));
    Ok(hipBatchMemOpNodeParams { ctx, count: view.len() as c_uint, paramArray: view.as_mut_ptr().cast(), flags: 0 })
}

/// The operations are copied. A wait holds up only the nodes that depend on its node.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphAddBatchMemOpNode(
    node: *mut hipGraphNode_t,
    graph: hipGraph_t,
    dependencies: *const hipGraphNode_t,
    count: usize,
    params: *const hipBatchMemOpNodeParams,
) -> hipError_t {
    entry!(hipGraphAddBatchMemOpNode(node, graph, dependencies, count, params), {
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe { NewNode(node, graph, dependencies, count).add(operation(load(params)?)) }
    })
}

/// The operations last until the node is destroyed or gets others.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphBatchMemOpNodeGetParams(
    node: hipGraphNode_t,
    params: *mut hipBatchMemOpNodeParams,
) -> hipError_t {
    entry!(hipGraphBatchMemOpNodeGetParams(node, params), {
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe { store(params, parameters(node)?) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphBatchMemOpNodeSetParams(
    node: hipGraphNode_t,
    params: *mut hipBatchMemOpNodeParams,
) -> hipError_t {
    entry!(hipGraphBatchMemOpNodeSetParams(node, params), {
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe { set(node, operation(load(params)?)) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphExecBatchMemOpNodeSetParams(
    exec: hipGraphExec_t,
    node: hipGraphNode_t,
    params: *const hipBatchMemOpNodeParams,
) -> hipError_t {
    entry!(hipGraphExecBatchMemOpNodeSetParams(exec, node, params), {
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe { set_in(exec, node, operation(load(params)?)) }
    })
}
