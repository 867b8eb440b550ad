//! Stream capture.

use std::ffi::{c_uint, c_ulonglong};
use std::ptr::{null, null_mut};

use super::{handles, operation_of};
use crate::abi::*;
use crate::api::boundary::store;
use crate::api::convert::{list, load, offer, require, stream_of};
use crate::runtime::Result;
use crate::runtime::graph::capture::{self, Info};
use crate::runtime::graph::{Graph, Operation};

fn valid(mode: hipStreamCaptureMode) -> Result<hipStreamCaptureMode> {
    require(mode <= hipStreamCaptureModeRelaxed).map(|()| mode)
}

/// Only a kernel has ports besides the default one, and no node has a port to come in by.
fn check_edge(from: u64, edge: &hipGraphEdgeData) -> Result<()> {
    let (port, kind) = (c_uint::from(edge.from_port), c_uint::from(edge.r#type));
    require(edge.reserved == [0; 5] && edge.to_port == 0)?;
    require(port <= hipGraphKernelNodePortLaunchCompletion && kind <= hipGraphDependencyTypeProgrammatic)?;
    require(port | kind == 0 || matches!(operation_of(from as hipGraphNode_t)?, Operation::Kernel(_)))
}

/// Stores the status, and for an active capture its id. Returns that capture.
///
/// # Safety
/// Each pointer is null or valid for a write.
unsafe fn report(
    stream: hipStream_t,
    status: *mut hipStreamCaptureStatus,
    id: *mut c_ulonglong,
) -> Result<Option<Info>> {
    require(!status.is_null())?;
    let info = capture::info(&stream_of(stream)?)?;
    let found = match &info {
        None => hipStreamCaptureStatusNone,
        Some(info) if info.invalidated => hipStreamCaptureStatusInvalidated,
        Some(_) => hipStreamCaptureStatusActive,
    };
    // SAFETY: as this function requires.
    unsafe {
        store(status, found)?;
        Ok(info.filter(|info| !info.invalidated).inspect(|info| offer(id, info.id)))
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn hipStreamBeginCapture(stream: hipStream_t, mode: hipStreamCaptureMode) -> hipError_t {
    entry!(hipStreamBeginCapture(stream, mode), capture::begin(&stream_of(stream)?, valid(mode)?, &Graph::new(), &[]))
}

/// An edge's data can only let its later node start early, so each becomes a full dependency.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipStreamBeginCaptureToGraph(
    stream: hipStream_t,
    graph: hipGraph_t,
    dependencies: *const hipGraphNode_t,
    edges: *const hipGraphEdgeData,
    count: usize,
    mode: hipStreamCaptureMode,
) -> hipError_t {
    entry!(hipStreamBeginCaptureToGraph(stream, graph, dependencies, edges, count, mode), {
        require(dependencies.is_null() || count > 0)?;
        // SAFETY: each list is null or has `count` entries.
        let (nodes, edges) =
            unsafe { (handles(dependencies, count)?, list(edges, if edges.is_null() { 0 } else { count })?) };
        nodes.iter().zip(edges).try_for_each(|(&node, edge)| check_edge(node, edge))?;
        capture::begin(&stream_of(stream)?, valid(mode)?, &Graph::find(graph as u64)?, nodes)
    })
}

/// A capture that was invalidated or left unjoined ends too, and gives no graph.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipStreamEndCapture(stream: hipStream_t, graph: *mut hipGraph_t) -> hipError_t {
    entry!(hipStreamEndCapture(stream, graph), {
        require(!graph.is_null())?;
        let ended = capture::end(&stream_of(stream)?);
        // SAFETY: `graph` is a place for the result.
        unsafe { store(graph, ended.as_ref().map_or(null_mut(), |ended| ended.give() as hipGraph_t)) }?;
        ended.map(drop)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipStreamIsCapturing(stream: hipStream_t, status: *mut hipStreamCaptureStatus) -> hipError_t {
    entry!(hipStreamIsCapturing(stream, status), {
        // SAFETY: each pointer is null or a place for a result.
        unsafe { report(stream, status, null_mut()).map(drop) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipStreamGetCaptureInfo(
    stream: hipStream_t,
    status: *mut hipStreamCaptureStatus,
    id: *mut c_ulonglong,
) -> hipError_t {
    entry!(hipStreamGetCaptureInfo(stream, status, id), {
        // SAFETY: each pointer is null or a place for a result.
        unsafe { report(stream, status, id).map(drop) }
    })
}

/// The dependencies last until the next call on the stream.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipStreamGetCaptureInfo_v2(
    stream: hipStream_t,
    status: *mut hipStreamCaptureStatus,
    id: *mut c_ulonglong,
    graph: *mut hipGraph_t,
    dependencies: *mut *const hipGraphNode_t,
    count: *mut usize,
) -> hipError_t {
    entry!(hipStreamGetCaptureInfo_v2(stream, status, id, graph, dependencies, count), {
        // SAFETY: each pointer is null or a place for a result.
        unsafe {
            if let Some(Info { graph: handle, dependencies: (nodes, length), .. }) = report(stream, status, id)? {
                offer(graph, handle as hipGraph_t);
                offer(dependencies, if length == 0 { null() } else { nodes.cast() });
                offer(count, length);
            }
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipStreamUpdateCaptureDependencies(
    stream: hipStream_t,
    dependencies: *mut hipGraphNode_t,
    count: usize,
    flags: c_uint,
) -> hipError_t {
    entry!(hipStreamUpdateCaptureDependencies(stream, dependencies, count, flags), {
        require(flags <= hipStreamSetCaptureDependencies)?;
        // SAFETY: `dependencies` is null or holds `count` handles.
        unsafe {
            capture::update_dependencies(
                &stream_of(stream)?,
                handles(dependencies, count)?,
                flags == hipStreamSetCaptureDependencies,
            )
        }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipThreadExchangeStreamCaptureMode(mode: *mut hipStreamCaptureMode) -> hipError_t {
    entry!(hipThreadExchangeStreamCaptureMode(mode), {
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe { store(mode, capture::exchange_mode(valid(load(mode)?)?)) }
    })
}
