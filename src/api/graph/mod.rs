//! Graphs, with what their functions share.

pub(super) mod batch;
pub(super) mod capture;
pub(super) mod copy;
mod copy_forms;
pub(super) mod fill;
pub(super) mod instance;
pub(super) mod kernel;
pub(super) mod memory;
pub(super) mod node;
pub(super) mod semaphore;
pub(super) mod structure;
pub(super) mod user_object;

use super::boundary::store;
use super::convert::{check_array, handles, load, require};
use crate::abi::*;
use crate::runtime::Result;
use crate::runtime::graph::{Graph, Instance, Node, Operation};

/// Stores how many nodes there are if `list` is null. Otherwise fills its `*count` places, with null after the last
/// node, and stores how many nodes it got.
///
/// # Safety
/// `count` is null or valid for a read and a write. `list` is null or has `*count` places.
unsafe fn store_nodes(list: *mut hipGraphNode_t, count: *mut usize, nodes: &[u64]) -> Result<()> {
    // SAFETY: as this function requires.
    unsafe {
        if list.is_null() {
            return store(count, nodes.len());
        }
        let room = load(count)?;
        check_array(list, room)?;
        (0..room).try_for_each(|at| store(list.add(at), nodes.get(at).copied().unwrap_or(0) as hipGraphNode_t))?;
        store(count, room.min(nodes.len()))
    }
}

/// The arguments with which every function that adds a node begins: the place for the node's handle, the graph, the
/// dependencies and their count.
struct NewNode(*mut hipGraphNode_t, hipGraph_t, *const hipGraphNode_t, usize);

impl NewNode {
    /// # Safety
    /// The place is null or valid for a write, and the dependencies are as for [`handles`].
    unsafe fn add_with(self, add: impl FnOnce(&std::sync::Arc<Graph>, &[u64]) -> Result<u64>) -> Result<()> {
        require(!self.0.is_null())?;
        // SAFETY: as this function requires.
        unsafe { store(self.0, add(&Graph::find(self.1 as u64)?, handles(self.2, self.3)?)? as hipGraphNode_t) }
    }

    /// # Safety
    /// As for [`NewNode::add_with`].
    unsafe fn add(self, operation: Result<Operation>) -> Result<()> {
        // SAFETY: as this function requires.
        unsafe { self.add_with(|graph, dependencies| graph.add(dependencies, operation?)) }
    }
}

fn operation_of(node: hipGraphNode_t) -> Result<Operation> {
    Node::find(node as u64)?.operation()
}

fn set(node: hipGraphNode_t, operation: Result<Operation>) -> Result<()> {
    Node::find(node as u64)?.set(operation?)
}

fn set_in(exec: hipGraphExec_t, node: hipGraphNode_t, operation: Result<Operation>) -> Result<()> {
    Instance::find(exec as u64)?.set(&Node::find(node as u64)?, operation?)
}
