//! Copy nodes. Each form of parameters can be set on, and read from, a node that was made with another.

use std::ffi::c_void;

use super::{NewNode, operation_of, set, set_in};
use crate::abi::*;
use crate::api::boundary::store;
use crate::api::caller;
use crate::api::convert::{default_stream, load, require};
use crate::api::symbol::locate;
use crate::runtime::Result;
use crate::runtime::graph::{Memcpy, Operation};
use crate::runtime::memory::{self, Rows, Shape};

/// # Safety
/// As for [`Memcpy::new`].
pub(super) unsafe fn operation(params: hipMemcpy3DParms) -> Result<Operation> {
    // SAFETY: as this function requires.
    unsafe { Memcpy::new(params) }.map(Operation::Memcpy)
}

/// # Safety
/// As for [`Memcpy::new`].
unsafe fn linear(to: *mut c_void, from: *const c_void, size: usize, kind: hipMemcpyKind) -> Result<Operation> {
    require(size > 0 && to.cast_const() != from)?;
    let [to, from] = [to as u64, from as u64].map(|address| Rows::linear(address, size as u64));
    // SAFETY: as this function requires.
    unsafe { Memcpy::rectangle(to, from, Shape::linear(size as u64), Some(kind)) }.map(Operation::Memcpy)
}

/// # Safety
/// As for [`Memcpy::new`].
unsafe fn to_symbol(
    symbol: *const c_void,
    from: *const c_void,
    range: [usize; 2],
    kind: hipMemcpyKind,
) -> Result<Operation> {
    require(symbol.is_null() || symbol != from)?;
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
    require(symbol.is_null() || symbol != to)?;
    // SAFETY: as this function requires.
    unsafe { linear(to, locate(&default_stream()?, symbol, range, kind, hipMemcpyHostToDevice)?, range[0], kind) }
}

/// The caller's numbers for host, device, unified and array memory.
fn memory_types() -> [hipMemoryType; 4] {
    match caller::major() {
        5 => [HIP5_MEMORY_TYPE_HOST, HIP5_MEMORY_TYPE_DEVICE, HIP5_MEMORY_TYPE_UNIFIED, HIP5_MEMORY_TYPE_ARRAY],
        _ => [hipMemoryTypeHost, hipMemoryTypeDevice, hipMemoryTypeUnified, hipMemoryTypeArray],
    }
}

/// # Safety
/// As for [`Memcpy::new`].
unsafe fn described(c: HIP_MEMCPY3D) -> Result<Operation> {
    let [host, device, unified, array] = memory_types();
    let end = |kind, pointers: [*const c_void; 2], handle: hipArray_t, [x, y, z, pitch, height]: [usize; 5]| {
        require([host, device, unified, array].contains(&kind))?;
        let pitch = if pitch == 0 { x.saturating_add(c.WidthInBytes) } else { pitch };
        let ysize = if height == 0 { y.saturating_add(c.Height) } else { height };
        require(kind == array || c.WidthInBytes <= pitch)?;
        let memory = hipPitchedPtr { ptr: pointers[usize::from(kind != host)].cast_mut(), pitch, xsize: pitch, ysize };
        let (handle, memory) =
            if kind == array { (handle, Default::default()) } else { (std::ptr::null_mut(), memory) };
        Result::<_>::Ok((handle, hipPos { x, y, z }, memory))
    };
    let (srcArray, srcPos, srcPtr) = end(
        c.srcMemoryType,
        [c.srcHost, c.srcDevice],
        c.srcArray,
        [c.srcXInBytes, c.srcY, c.srcZ, c.srcPitch, c.srcHeight],
    )?;
    let (dstArray, dstPos, dstPtr) = end(
        c.dstMemoryType,
        [c.dstHost, c.dstDevice],
        c.dstArray,
        [c.dstXInBytes, c.dstY, c.dstZ, c.dstPitch, c.dstHeight],
    )?;
    let kind = match (c.srcMemoryType == host, c.dstMemoryType == host) {
        _ if c.srcMemoryType == unified || c.dstMemoryType == unified => hipMemcpyDefault,
        (true, true) => hipMemcpyHostToHost,
        (true, false) => hipMemcpyHostToDevice,
        (false, true) => hipMemcpyDeviceToHost,
        (false, false) => hipMemcpyDeviceToDevice,
    };
    let extent = hipExtent { width: c.WidthInBytes, height: c.Height, depth: c.Depth };
    // SAFETY: as this function requires.
    unsafe { operation(hipMemcpy3DParms { srcArray, srcPos, srcPtr, dstArray, dstPos, dstPtr, extent, kind }) }
}

fn description(p: hipMemcpy3DParms) -> HIP_MEMCPY3D {
    let ([host, device, unified, array], null) = (memory_types(), std::ptr::null_mut());
    let end = |handle: hipArray_t, pointer: *mut c_void, on_host: hipMemcpyKind| match p.kind {
        _ if !handle.is_null() => (array, null, null),
        hipMemcpyDefault => (unified, null, pointer),
        kind if kind == hipMemcpyHostToHost || kind == on_host => (host, pointer, null),
        _ if memory::find(pointer as u64).is_none() => (host, pointer, null),
        _ => (device, null, pointer),
    };
    let (srcMemoryType, srcHost, srcDevice) = end(p.srcArray, p.srcPtr.ptr, hipMemcpyHostToDevice);
    let (dstMemoryType, dstHost, dstDevice) = end(p.dstArray, p.dstPtr.ptr, hipMemcpyDeviceToHost);
    HIP_MEMCPY3D {
        srcXInBytes: p.srcPos.x,
        srcY: p.srcPos.y,
        srcZ: p.srcPos.z,
        srcLOD: 0,
        srcMemoryType,
        srcHost,
        srcDevice,
        srcArray: p.srcArray,
        srcPitch: p.srcPtr.pitch,
        srcHeight: p.srcPtr.ysize,
        dstXInBytes: p.dstPos.x,
        dstY: p.dstPos.y,
        dstZ: p.dstPos.z,
        dstLOD: 0,
        dstMemoryType,
        dstHost,
        dstDevice,
        dstArray: p.dstArray,
        dstPitch: p.dstPtr.pitch,
        dstHeight: p.dstPtr.ysize,
        WidthInBytes: p.extent.width,
        Height: p.extent.height,
        Depth: p.extent.depth,
    }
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
        unsafe { store(params, copy.parameters) }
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
        unsafe { NewNode(node, graph, dependencies, count).add(linear(dst, src, size, kind)) }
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
        unsafe { set(node, linear(dst, src, size, kind)) }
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
        unsafe { set_in(exec, node, linear(dst, src, size, kind)) }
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
        unsafe { set(node, to_symbol(symbol, src, [size, offset], kind)) }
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
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe { set_in(exec, node, to_symbol(symbol, src, [size, offset], kind)) }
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
        unsafe { set(node, from_symbol(dst, symbol, [size, offset], kind)) }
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
        unsafe { set_in(exec, node, from_symbol(dst, symbol, [size, offset], kind)) }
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
        unsafe { NewNode(node, graph, dependencies, count).add(described(load(params)?)) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipDrvGraphMemcpyNodeGetParams(node: hipGraphNode_t, params: *mut HIP_MEMCPY3D) -> hipError_t {
    entry!(hipDrvGraphMemcpyNodeGetParams(node, params), {
        let Operation::Memcpy(copy) = operation_of(node)? else { return Err(hipErrorInvalidValue.into()) };
        // SAFETY: each pointer is null or a place for a result.
        unsafe { store(params, description(copy.parameters)) }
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
