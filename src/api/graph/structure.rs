//! Making graphs, and their nodes and edges of any type.

use std::ffi::{CStr, c_char, c_uint};

use super::{handles, operation_of, store_nodes};
use crate::abi::*;
use crate::api::boundary::store;
use crate::api::convert::{load, require};
use crate::runtime::Result;
use crate::runtime::graph::{Graph, Node};
use crate::util::os;

/// # Safety
/// Each list is null or holds `count` handles.
unsafe fn edges(from: *const hipGraphNode_t, to: *const hipGraphNode_t, count: usize) -> Result<Vec<(u64, u64)>> {
    // SAFETY: as this function requires.
    let (from, to) = unsafe { (handles(from, count)?, handles(to, count)?) };
    Ok(from.iter().copied().zip(to.iter().copied()).collect())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphCreate(graph: *mut hipGraph_t, flags: c_uint) -> hipError_t {
    entry!(hipGraphCreate(graph, flags), {
        require(!graph.is_null() && flags == 0)?;
        // SAFETY: each pointer is null or a place for a result.
        unsafe { store(graph, Graph::new().give() as hipGraph_t) }
    })
}

/// The graph's instances are not affected.
#[unsafe(no_mangle)]
pub extern "C" fn hipGraphDestroy(graph: hipGraph_t) -> hipError_t {
    entry!(hipGraphDestroy(graph), require(!graph.is_null()).and_then(|()| Graph::destroy(graph as u64)))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphClone(clone: *mut hipGraph_t, graph: hipGraph_t) -> hipError_t {
    entry!(hipGraphClone(clone, graph), {
        require(!clone.is_null())?;
        // SAFETY: each pointer is null or a place for a result.
        unsafe { store(clone, Graph::find(graph as u64)?.duplicate()?.give() as hipGraph_t) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphNodeFindInClone(
    copy: *mut hipGraphNode_t,
    node: hipGraphNode_t,
    clone: hipGraph_t,
) -> hipError_t {
    entry!(hipGraphNodeFindInClone(copy, node, clone), {
        // SAFETY: each pointer is null or a place for a result.
        unsafe { store(copy, Graph::find(clone as u64)?.copy_of(&Node::find(node as u64)?)? as hipGraphNode_t) }
    })
}

/// Each node comes after its dependencies.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphGetNodes(
    graph: hipGraph_t,
    nodes: *mut hipGraphNode_t,
    count: *mut usize,
) -> hipError_t {
    entry!(hipGraphGetNodes(graph, nodes, count), {
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe { store_nodes(nodes, count, &Graph::find(graph as u64)?.nodes()?) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphGetRootNodes(
    graph: hipGraph_t,
    nodes: *mut hipGraphNode_t,
    count: *mut usize,
) -> hipError_t {
    entry!(hipGraphGetRootNodes(graph, nodes, count), {
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe { store_nodes(nodes, count, &Graph::find(graph as u64)?.roots()) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphGetEdges(
    graph: hipGraph_t,
    from: *mut hipGraphNode_t,
    to: *mut hipGraphNode_t,
    count: *mut usize,
) -> hipError_t {
    entry!(hipGraphGetEdges(graph, from, to, count), {
        require(from.is_null() == to.is_null())?;
        let (sources, targets): (Vec<_>, Vec<_>) = Graph::find(graph as u64)?.edges().into_iter().unzip();
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe { store_nodes(from, &mut load(count)?, &sources).and_then(|()| store_nodes(to, count, &targets)) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphAddDependencies(
    graph: hipGraph_t,
    from: *const hipGraphNode_t,
    to: *const hipGraphNode_t,
    count: usize,
) -> hipError_t {
    entry!(hipGraphAddDependencies(graph, from, to, count), {
        // SAFETY: each list is null or holds `count` handles.
        unsafe { Graph::find(graph as u64)?.add_edges(&edges(from, to, count)?) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphRemoveDependencies(
    graph: hipGraph_t,
    from: *const hipGraphNode_t,
    to: *const hipGraphNode_t,
    count: usize,
) -> hipError_t {
    entry!(hipGraphRemoveDependencies(graph, from, to, count), {
        // SAFETY: each list is null or holds `count` handles.
        unsafe { Graph::find(graph as u64)?.remove_edges(&edges(from, to, count)?) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphNodeGetDependencies(
    node: hipGraphNode_t,
    nodes: *mut hipGraphNode_t,
    count: *mut usize,
) -> hipError_t {
    entry!(hipGraphNodeGetDependencies(node, nodes, count), {
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe { store_nodes(nodes, count, &Node::find(node as u64)?.dependencies()?) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphNodeGetDependentNodes(
    node: hipGraphNode_t,
    nodes: *mut hipGraphNode_t,
    count: *mut usize,
) -> hipError_t {
    entry!(hipGraphNodeGetDependentNodes(node, nodes, count), {
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe { store_nodes(nodes, count, &Node::find(node as u64)?.dependents()?) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphNodeGetType(node: hipGraphNode_t, kind: *mut hipGraphNodeType) -> hipError_t {
    entry!(hipGraphNodeGetType(node, kind), {
        // SAFETY: each pointer is null or a place for a result.
        unsafe { store(kind, crate::api::hip5::node_type(operation_of(node)?.node_type())) }
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn hipGraphDestroyNode(node: hipGraphNode_t) -> hipError_t {
    entry!(hipGraphDestroyNode(node), Node::find(node as u64)?.destroy())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphDebugDotPrint(graph: hipGraph_t, path: *const c_char, flags: c_uint) -> hipError_t {
    entry!(hipGraphDebugDotPrint(graph, path, flags), {
        require(!path.is_null())?;
        // SAFETY: `path` is a C string.
        let path = os::path(unsafe { CStr::from_ptr(path) });
        Ok(std::fs::write(path, Graph::find(graph as u64)?.dot(flags)).map_err(|_| hipErrorOperatingSystem)?)
    })
}
