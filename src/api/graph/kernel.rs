//! Kernel nodes and their attributes.

use super::{NewNode, set, set_in};
use crate::abi::*;
use crate::api::boundary::store;
use crate::api::convert::{load, require};
use crate::api::function::by_address;
use crate::api::launch::either;
use crate::runtime::code::Configuration;
use crate::runtime::graph::{Attributes, Kernel, Node, Operation};
use crate::runtime::stream::{GREATEST_PRIORITY, LEAST_PRIORITY};
use crate::runtime::{Result, device};

/// # Safety
/// `kernelParams` or `extra` holds the kernel's arguments, and what the kernel does is the caller's responsibility.
pub(super) unsafe fn operation(params: hipKernelNodeParams) -> Result<Operation> {
    let [blocks, block] = [params.gridDim, params.blockDim].map(|size| [size.x, size.y, size.z]);
    require(!params.func.is_null() && !blocks.contains(&0) && !block.contains(&0))?;
    let launch = Configuration::new(blocks, block, params.sharedMemBytes as usize);
    // SAFETY: as this function requires.
    unsafe {
        let arguments = either(params.kernelParams, params.extra)?;
        Kernel::new(device::context()?, &by_address(params.func)?, &launch, &arguments).map(Operation::Kernel)
    }
}

/// # Safety
/// `value` is null or has the member that the attribute names.
unsafe fn set_attribute(
    attributes: &mut Attributes,
    attribute: hipKernelNodeAttrID,
    value: *const hipKernelNodeAttrValue,
) -> Result<()> {
    // SAFETY: as this function requires, and each member starts the union.
    let (number, window) =
        (|| unsafe { load(value.cast::<i32>()) }, || unsafe { load(value.cast::<hipAccessPolicyWindow>()) });
    match attribute {
        hipKernelNodeAttributeAccessPolicyWindow => {
            // The device reports that the largest window has no bytes.
            let window = window()?;
            require((0.0..=1.0).contains(&window.hitRatio) && window.num_bytes == 0)?;
            require(window.hitProp <= hipAccessPropertyPersisting && window.missProp < hipAccessPropertyPersisting)?;
            attributes.window = window;
        }
        hipKernelNodeAttributeCooperative => attributes.cooperative = number()?,
        hipKernelNodeAttributePriority => attributes.priority = number()?.clamp(GREATEST_PRIORITY, LEAST_PRIORITY),
        _ => return Err(hipErrorInvalidValue.into()),
    }
    Ok(())
}

/// The arguments are copied. The kernel runs on the thread's device.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphAddKernelNode(
    node: *mut hipGraphNode_t,
    graph: hipGraph_t,
    dependencies: *const hipGraphNode_t,
    count: usize,
    params: *const hipKernelNodeParams,
) -> hipError_t {
    entry!(hipGraphAddKernelNode(node, graph, dependencies, count, params), {
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe { NewNode(node, graph, dependencies, count).add(operation(load(params)?)) }
    })
}

/// The arguments last until the node is destroyed or gets another function.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphKernelNodeGetParams(
    node: hipGraphNode_t,
    params: *mut hipKernelNodeParams,
) -> hipError_t {
    entry!(hipGraphKernelNodeGetParams(node, params), {
        // SAFETY: each pointer is null or a place for a result.
        unsafe { store(params, Node::find(node as u64)?.kernel_parameters()?) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphKernelNodeSetParams(
    node: hipGraphNode_t,
    params: *const hipKernelNodeParams,
) -> hipError_t {
    entry!(hipGraphKernelNodeSetParams(node, params), {
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe { set(node, operation(load(params)?)) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphExecKernelNodeSetParams(
    exec: hipGraphExec_t,
    node: hipGraphNode_t,
    params: *const hipKernelNodeParams,
) -> hipError_t {
    entry!(hipGraphExecKernelNodeSetParams(exec, node, params), {
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe { set_in(exec, node, operation(load(params)?)) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphKernelNodeSetAttribute(
    node: hipGraphNode_t,
    attribute: hipKernelNodeAttrID,
    value: *const hipKernelNodeAttrValue,
) -> hipError_t {
    entry!(hipGraphKernelNodeSetAttribute(node, attribute, value), {
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe { Node::find(node as u64)?.attributes(|attributes| set_attribute(attributes, attribute, value)) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphKernelNodeGetAttribute(
    node: hipGraphNode_t,
    attribute: hipKernelNodeAttrID,
    value: *mut hipKernelNodeAttrValue,
) -> hipError_t {
    entry!(hipGraphKernelNodeGetAttribute(node, attribute, value), {
        let attributes = Node::find(node as u64)?.attributes(|attributes| Ok(*attributes))?;
        // SAFETY: `value` is null or a place for the result, and each member starts the union.
        unsafe {
            match attribute {
                hipKernelNodeAttributeAccessPolicyWindow => store(value.cast(), attributes.window),
                hipKernelNodeAttributeCooperative => store(value.cast(), attributes.cooperative),
                hipKernelNodeAttributePriority => store(value.cast(), attributes.priority),
                _ => Err(hipErrorInvalidValue.into()),
            }
        }
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn hipGraphKernelNodeCopyAttributes(source: hipGraphNode_t, target: hipGraphNode_t) -> hipError_t {
    entry!(hipGraphKernelNodeCopyAttributes(source, target), {
        let copied = Node::find(source as u64)?.attributes(|attributes| Ok(*attributes))?;
        Node::find(target as u64)?.attributes(|attributes| Ok(std::mem::replace(attributes, copied))).map(drop)
    })
}
