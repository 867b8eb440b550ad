//! Instantiating, launching and updating graphs.

use std::ffi::{c_char, c_uint, c_ulonglong};
use std::ptr::null_mut;

use crate::abi::*;
use crate::api::boundary::store;
use crate::api::convert::{load, offer, require, store_text, stream_of};
use crate::runtime::graph::{Graph, Instance, Mismatch, Node};
use crate::runtime::{Error, Result};

/// Every launch frees what the one before left allocated, and priorities are hints, so these change nothing.
const PLAIN_FLAGS: c_uint = hipGraphInstantiateFlagAutoFreeOnLaunch | hipGraphInstantiateFlagUseNodePriority;

/// # Safety
/// `exec` is null or valid for a write.
unsafe fn instantiate(exec: *mut hipGraphExec_t, graph: hipGraph_t, flags: u64, known: c_uint) -> Result<()> {
    require(!exec.is_null() && flags & !u64::from(known) == 0)?;
    // SAFETY: as this function requires.
    unsafe { store(exec, Instance::create(&*Graph::find(graph as u64)?, flags)? as hipGraphExec_t) }
}

/// No node is named on failure, and the log is left empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphInstantiate(
    exec: *mut hipGraphExec_t,
    graph: hipGraph_t,
    errorNode: *mut hipGraphNode_t,
    log: *mut c_char,
    logSize: usize,
) -> hipError_t {
    entry!(hipGraphInstantiate(exec, graph, errorNode, log, logSize), {
        // SAFETY: each pointer is null or a place for a result, and the log has `logSize` bytes.
        unsafe {
            offer(errorNode, null_mut());
            _ = store_text(log, logSize.min(1) as i32, "");
            instantiate(exec, graph, 0, 0)
        }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphInstantiateWithFlags(
    exec: *mut hipGraphExec_t,
    graph: hipGraph_t,
    flags: c_ulonglong,
) -> hipError_t {
    entry!(hipGraphInstantiateWithFlags(exec, graph, flags), {
        // SAFETY: each pointer is null or a place for a result.
        unsafe { instantiate(exec, graph, flags, PLAIN_FLAGS) }
    })
}

/// Every instance is uploaded when it is made. As on AMD's runtime, at most one flag may be given. That for launches
/// from the device is accepted, though device code has no call that launches a graph.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphInstantiateWithParams(
    exec: *mut hipGraphExec_t,
    graph: hipGraph_t,
    params: *mut hipGraphInstantiateParams,
) -> hipError_t {
    entry!(hipGraphInstantiateWithParams(exec, graph, params), {
        let known = PLAIN_FLAGS | hipGraphInstantiateFlagUpload | hipGraphInstantiateFlagDeviceLaunch;
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe {
            let given = load(params)?;
            let uploads = given.flags & u64::from(hipGraphInstantiateFlagUpload) != 0;
            let made = require(!exec.is_null() && !graph.is_null() && given.flags.count_ones() <= 1)
                .and_then(|()| if uploads { stream_of(given.uploadStream).map(drop) } else { Ok(()) })
                .and_then(|()| instantiate(exec, graph, given.flags, known));
            let result_out = if made.is_ok() { hipGraphInstantiateSuccess } else { hipGraphInstantiateError };
            store(params, hipGraphInstantiateParams { errNode_out: null_mut(), result_out, ..given }).and(made)
        }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphExecGetFlags(exec: hipGraphExec_t, flags: *mut c_ulonglong) -> hipError_t {
    entry!(hipGraphExecGetFlags(exec, flags), {
        // SAFETY: each pointer is null or a place for a result.
        unsafe { store(flags, Instance::find(exec as u64)?.flags) }
    })
}

/// Returns at once. Launches in flight go on to their end.
#[unsafe(no_mangle)]
pub extern "C" fn hipGraphExecDestroy(exec: hipGraphExec_t) -> hipError_t {
    entry!(hipGraphExecDestroy(exec), Instance::destroy(exec as u64))
}

/// The launch runs in the stream's order, and after the instance's earlier launches.
#[unsafe(no_mangle)]
pub extern "C" fn hipGraphLaunch(exec: hipGraphExec_t, stream: hipStream_t) -> hipError_t {
    entry!(hipGraphLaunch(exec, stream), Instance::find(exec as u64)?.launch(&stream_of(stream)?))
}

/// Records the commands again after an update, which the next launch would otherwise do.
#[unsafe(no_mangle)]
pub extern "C" fn hipGraphUpload(exec: hipGraphExec_t, stream: hipStream_t) -> hipError_t {
    entry!(hipGraphUpload(exec, stream), {
        let instance = Instance::find(exec as u64)?;
        stream_of(stream).and_then(|_| instance.upload())
    })
}

/// A failed update changes nothing, and no update affects launches in flight.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphExecUpdate(
    exec: hipGraphExec_t,
    graph: hipGraph_t,
    errorNode: *mut hipGraphNode_t,
    result: *mut hipGraphExecUpdateResult,
) -> hipError_t {
    entry!(hipGraphExecUpdate(exec, graph, errorNode, result), {
        require(!errorNode.is_null() && !result.is_null())?;
        let (code, node, status) = match Instance::find(exec as u64)?.update(&*Graph::find(graph as u64)?) {
            Ok(Ok(())) => (hipGraphExecUpdateSuccess, 0, Ok(())),
            Ok(Err(Mismatch(code, node))) => (code, node, Err(Error::new(hipErrorGraphExecUpdateFailure))),
            Err(error) => (hipGraphExecUpdateError, 0, Err(error)),
        };
        // SAFETY: both are places for results.
        unsafe { store(errorNode, node as hipGraphNode_t).and(store(result, code)).and(status) }
    })
}

/// A disabled kernel, copy or fill node acts as an empty one.
#[unsafe(no_mangle)]
pub extern "C" fn hipGraphNodeSetEnabled(exec: hipGraphExec_t, node: hipGraphNode_t, enabled: c_uint) -> hipError_t {
    entry!(
        hipGraphNodeSetEnabled(exec, node, enabled),
        Instance::find(exec as u64)?.set_enabled(&Node::find(node as u64)?, enabled != 0)
    )
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphNodeGetEnabled(
    exec: hipGraphExec_t,
    node: hipGraphNode_t,
    enabled: *mut c_uint,
) -> hipError_t {
    entry!(hipGraphNodeGetEnabled(exec, node, enabled), {
        // SAFETY: each pointer is null or a place for a result.
        unsafe { store(enabled, Instance::find(exec as u64)?.is_enabled(&Node::find(node as u64)?)?.into()) }
    })
}
