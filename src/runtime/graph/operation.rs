//! What a node does.

use std::ffi::c_void;
use std::sync::Arc;

use super::memory::{Block, Request};
use super::{Graph, Kernel, Memcpy, Memset, Words};
use crate::abi::*;
use crate::runtime::Result;
use crate::runtime::event::Event;
use crate::runtime::schedule::Work;
use crate::runtime::sharing::semaphore::{Action, Semaphores};

/// Each was valid when it was made.
#[derive(Clone)]
pub enum Operation {
    Empty,
    Kernel(Kernel),
    Memcpy(Memcpy),
    Memset(Memset),
    Words(Words),
    /// A function of the program's, and its argument.
    Host(unsafe extern "C" fn(*mut c_void), usize),
    /// A graph that belongs to the node.
    Child(Arc<Graph>),
    /// An event, with its handle.
    Record(Arc<Event>, u64),
    Wait(Arc<Event>, u64),
    Semaphores(Arc<Semaphores>),
    Allocate(Arc<Block>, Arc<Request>),
    Free(Arc<Block>),
}

impl Operation {
    pub fn node_type(&self) -> hipGraphNodeType {
        match self {
            Self::Empty => hipGraphNodeTypeEmpty,
            Self::Kernel(_) => hipGraphNodeTypeKernel,
            Self::Memcpy(_) => hipGraphNodeTypeMemcpy,
            Self::Memset(_) => hipGraphNodeTypeMemset,
            Self::Words(_) => hipGraphNodeTypeBatchMemOp,
            Self::Host(..) => hipGraphNodeTypeHost,
            Self::Child(_) => hipGraphNodeTypeGraph,
            Self::Record(..) => hipGraphNodeTypeEventRecord,
            Self::Wait(..) => hipGraphNodeTypeWaitEvent,
            Self::Semaphores(own) if own.action == Action::Signal => hipGraphNodeTypeExtSemaphoreSignal,
            Self::Semaphores(_) => hipGraphNodeTypeExtSemaphoreWait,
            Self::Allocate(..) => hipGraphNodeTypeMemAlloc,
            Self::Free(_) => hipGraphNodeTypeMemFree,
        }
    }

    /// Whether the node waits for another process or another API.
    pub(super) fn waits_outside(&self) -> bool {
        match self {
            Self::Semaphores(own) => own.action == Action::Wait,
            Self::Wait(event, _) => event.shared.is_some(),
            _ => false,
        }
    }

    pub(super) fn block(&self) -> Option<&Arc<Block>> {
        match self {
            Self::Allocate(block, _) | Self::Free(block) => Some(block),
            _ => None,
        }
    }

    /// What runs for the node, in order. A child graph's nodes are lowered one by one.
    pub(super) fn lower(&self) -> Result<Vec<Work>> {
        match *self {
            Self::Kernel(ref kernel) => kernel.lower(),
            Self::Memcpy(ref copy) => copy.lower(),
            Self::Memset(ref fill) => fill.lower(),
            Self::Words(ref words) => words.lower(),
            // SAFETY: the program gave this function for this data, to be called on any thread.
            Self::Host(function, data) => Ok(vec![Work::host(move || unsafe { function(data as *mut c_void) })]),
            _ => Ok(Vec::new()),
        }
    }
}
