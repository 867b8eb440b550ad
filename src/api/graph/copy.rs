//! Copy nodes. Each form of parameters can be set on, and read from, a node that was made with another.

use std::ffi::c_void;

use super::copy_forms::{driver_style, runtime_style};
use super::{NewNode, operation_of, set, set_in};
use crate::abi::*;
use crate::api::boundary::store;
use crate::api::convert::{default_stream, load, require};
use crate::api::hip5;
use crate::api::symbol::locate;
use crate::api::volume::{BoxCopy, check_direction};
use crate::runtime::Result;
use crate::runtime::code::registry;
use crate::runtime::graph::{Description, Memcpy, Operation};
use crate::runtime::memory::{Rows, Shape};

/// # Safety
/// As for [`Memcpy::new`].
pub(super) unsafe fn operation(params: hipMemcpy3DParms) -> Result<Operation> {
    let BoxCopy { to, from, size } = BoxCopy::runtime_style(&params)?;
    // SAFETY: as this function requires.
    let mut copy = unsafe { Memcpy::new(to, from, size, Some(params.kind)) }?;
    copy.given = Some(Box::new(Description::Runtime(params)));
    Ok(Operation::Memcpy(copy))
}

/// # Safety
/// As for [`Memcpy::new`].
unsafe fn linear(to: *mut c_void, from: *const c_void, size: usize, kind: hipMemcpyKind) -> Result<Operation> {
    check_direction(kind)?;
    require(size > 0 && to.cast_const() != from)?;
    let [to, from] = [to as u64, from as u64].map(|address| Rows::linear(address, size as u64));
    // SAFETY: as this function requires.
    unsafe { Memcpy::rectangle(to, from, Shape::linear(size as u64), Some(kind)) }.map(Operation::Memcpy)
}

/// Refuses a direction that takes pageable memory for the device's. Only some of AMD's calls check that.
fn directed(operation: Result<Operation>) -> Result<Operation> {
    require(!matches!(&operation, Ok(Operation::Memcpy(copy)) if copy.is_misdirected())).and(operation)
}

/// # Safety
/// As for [`Memcpy::new`].
unsafe fn to_symbol(
    symbol: *const c_void,
    from: *const c_void,
    range: [usize; 2],
    kind: hipMemcpyKind,
) -> Result<Operation> {
    require(!registry::is_variable(from as u64))?;
    // SAFETY: as this function requires.
    unsafe { linear(locate(&default_stream()?, symbol, range, kind, hipMemcpyDeviceToHost)?, from, range[0], kind) }
}

/// # Safety
/// As for [`Memcpy::new`].
unsafe fn from_symbol(
    to: *mut c_void,
    symbol: *const c_void,
    range: [usize; 2],
    kind: hipMemcpyKind,
) -> Result<Operation> {
    require(!registry::is_variable(to as u64))?;
    // SAFETY: as this function requires.
    unsafe { linear(to, locate(&default_stream()?, symbol, range, kind, hipMemcpyHostToDevice)?, range[0], kind) }
}

/// # Safety
/// As for [`Memcpy::new`].
unsafe fn described(params: HIP_MEMCPY3D) -> Result<Operation> {
    let BoxCopy { to, from, size } = BoxCopy::driver_style(&params)?;
    // SAFETY: as this function requires.
    let mut copy = unsafe { Memcpy::new(to, from, size, None) }?;
    copy.given = Some(Box::new(Description::Driver(params)));
    Ok(Operation::Memcpy(copy))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphAddMemcpyNode(
    node: *mut hipGraphNode_t,
    graph: hipGraph_t,
    dependencies: *const hipGraphNode_t,
    count: usize,
    params: *const hipMemcpy3DParms,
) -> hipError_t {
    entry!(hipGraphAddMemcpyNode(node, graph, dependencies, count, params), {
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe { NewNode(node, graph, dependencies, count).add(operation(load(params)?)) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphMemcpyNodeSetParams(
    node: hipGraphNode_t,
    params: *const hipMemcpy3DParms,
) -> hipError_t {
    entry!(hipGraphMemcpyNodeSetParams(node, params), {
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe { set(node, operation(load(params)?)) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphExecMemcpyNodeSetParams(
    exec: hipGraphExec_t,
    node: hipGraphNode_t,
    params: *mut hipMemcpy3DParms,
) -> hipError_t {
    entry!(hipGraphExecMemcpyNodeSetParams(exec, node, params), {
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe { set_in(exec, node, operation(load(params)?)) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphMemcpyNodeGetParams(
    node: hipGraphNode_t,
    params: *mut hipMemcpy3DParms,
) -> hipError_t {
    entry!(hipGraphMemcpyNodeGetParams(node, params), {
        let Operation::Memcpy(copy) = operation_of(node)? else { return Err(hipErrorInvalidValue.into()) };
        // SAFETY: each pointer is null or a place for a result.
        unsafe { store(params, runtime_style(&copy)) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphAddMemcpyNode1D(
    node: *mut hipGraphNode_t,
    graph: hipGraph_t,
    dependencies: *const hipGraphNode_t,
    count: usize,
    dst: *mut c_void,
    src: *const c_void,
    size: usize,
    kind: hipMemcpyKind,
) -> hipError_t {
    entry!(hipGraphAddMemcpyNode1D(node, graph, dependencies, count, dst, src, size, kind), {
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe { NewNode(node, graph, dependencies, count).add(directed(linear(dst, src, size, kind))) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphMemcpyNodeSetParams1D(
    node: hipGraphNode_t,
    dst: *mut c_void,
    src: *const c_void,
    size: usize,
    kind: hipMemcpyKind,
) -> hipError_t {
    entry!(hipGraphMemcpyNodeSetParams1D(node, dst, src, size, kind), {
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe { set(node, directed(linear(dst, src, size, kind))) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphExecMemcpyNodeSetParams1D(
    exec: hipGraphExec_t,
    node: hipGraphNode_t,
    dst: *mut c_void,
    src: *const c_void,
    size: usize,
    kind: hipMemcpyKind,
) -> hipError_t {
    entry!(hipGraphExecMemcpyNodeSetParams1D(exec, node, dst, src, size, kind), {
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe { set_in(exec, node, directed(linear(dst, src, size, kind))) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphAddMemcpyNodeToSymbol(
    node: *mut hipGraphNode_t,
    graph: hipGraph_t,
    dependencies: *const hipGraphNode_t,
    count: usize,
    symbol: *const c_void,
    src: *const c_void,
    size: usize,
    offset: usize,
    kind: hipMemcpyKind,
) -> hipError_t {
    entry!(hipGraphAddMemcpyNodeToSymbol(node, graph, dependencies, count, symbol, src, size, offset, kind), {
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe { NewNode(node, graph, dependencies, count).add(to_symbol(symbol, src, [size, offset], kind)) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphMemcpyNodeSetParamsToSymbol(
    node: hipGraphNode_t,
    symbol: *const c_void,
    src: *const c_void,
    size: usize,
    offset: usize,
    kind: hipMemcpyKind,
) -> hipError_t {
    entry!(hipGraphMemcpyNodeSetParamsToSymbol(node, symbol, src, size, offset, kind), {
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe { set(node, directed(to_symbol(symbol, src, [size, offset], kind))) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphExecMemcpyNodeSetParamsToSymbol(
    exec: hipGraphExec_t,
    node: hipGraphNode_t,
    symbol: *const c_void,
    src: *const c_void,
    size: usize,
    offset: usize,
    kind: hipMemcpyKind,
) -> hipError_t {
    entry!(hipGraphExecMemcpyNodeSetParamsToSymbol(exec, node, symbol, src, size, offset, kind), {
        // An instance keeps its direction, and an unknown one counts as another.
        require(symbol.is_null() || check_direction(kind).is_ok())?;
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe { set_in(exec, node, directed(to_symbol(symbol, src, [size, offset], kind))) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphAddMemcpyNodeFromSymbol(
    node: *mut hipGraphNode_t,
    graph: hipGraph_t,
    dependencies: *const hipGraphNode_t,
    count: usize,
    dst: *mut c_void,
    symbol: *const c_void,
    size: usize,
    offset: usize,
    kind: hipMemcpyKind,
) -> hipError_t {
    entry!(hipGraphAddMemcpyNodeFromSymbol(node, graph, dependencies, count, dst, symbol, size, offset, kind), {
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe { NewNode(node, graph, dependencies, count).add(from_symbol(dst, symbol, [size, offset], kind)) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphMemcpyNodeSetParamsFromSymbol(
    node: hipGraphNode_t,
    dst: *mut c_void,
    symbol: *const c_void,
    size: usize,
    offset: usize,
    kind: hipMemcpyKind,
) -> hipError_t {
    entry!(hipGraphMemcpyNodeSetParamsFromSymbol(node, dst, symbol, size, offset, kind), {
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe { set(node, directed(from_symbol(dst, symbol, [size, offset], kind))) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphExecMemcpyNodeSetParamsFromSymbol(
    exec: hipGraphExec_t,
    node: hipGraphNode_t,
    dst: *mut c_void,
    symbol: *const c_void,
    size: usize,
    offset: usize,
    kind: hipMemcpyKind,
) -> hipError_t {
    entry!(hipGraphExecMemcpyNodeSetParamsFromSymbol(exec, node, dst, symbol, size, offset, kind), {
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe { set_in(exec, node, directed(from_symbol(dst, symbol, [size, offset], kind))) }
    })
}

/// The pointers say which devices take part, so the context is not read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipDrvGraphAddMemcpyNode(
    node: *mut hipGraphNode_t,
    graph: hipGraph_t,
    dependencies: *const hipGraphNode_t,
    count: usize,
    params: *const HIP_MEMCPY3D,
    context: hipCtx_t,
) -> hipError_t {
    entry!(hipDrvGraphAddMemcpyNode(node, graph, dependencies, count, params, context), {
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe { NewNode(node, graph, dependencies, count).add(described(hip5::load_driver_copy(params)?)) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipDrvGraphMemcpyNodeGetParams(node: hipGraphNode_t, params: *mut HIP_MEMCPY3D) -> hipError_t {
    entry!(hipDrvGraphMemcpyNodeGetParams(node, params), {
        let Operation::Memcpy(copy) = operation_of(node)? else { return Err(hipErrorInvalidValue.into()) };
        // SAFETY: each pointer is null or a place for a result.
        unsafe { store(params, driver_style(&copy)) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipDrvGraphMemcpyNodeSetParams(
    node: hipGraphNode_t,
    params: *const HIP_MEMCPY3D,
) -> hipError_t {
    entry!(hipDrvGraphMemcpyNodeSetParams(node, params), {
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe { set(node, described(load(params)?)) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipDrvGraphExecMemcpyNodeSetParams(
    exec: hipGraphExec_t,
    node: hipGraphNode_t,
    params: *const HIP_MEMCPY3D,
    context: hipCtx_t,
) -> hipError_t {
    entry!(hipDrvGraphExecMemcpyNodeSetParams(exec, node, params, context), {
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe { set_in(exec, node, described(load(params)?)) }
    })
}
