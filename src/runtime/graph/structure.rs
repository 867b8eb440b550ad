//! A graph's nodes and edges. A call that fails changes nothing.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::{Arc, Weak};

use rustc_hash::{FxHashMap, FxHashSet};

use super::edges::Edges;
use super::kernel::ArgumentView;
use super::memory::Uses;
use super::user_object::References;
use super::{Attributes, Operation};
use crate::abi::*;
use crate::runtime::handles::Handles;
use crate::runtime::{Error, Result};
use crate::util::lock::{Mutex, rank};

static GRAPHS: Handles<Weak<Graph>> = Handles::new();
/// The graph of each node.
static NODES: Handles<Weak<Graph>> = Handles::new();
/// The graphs that the program must destroy. The others belong to a node or to a capture.
static OWNED: Mutex<BTreeMap<u64, Arc<Graph>>> = Mutex::new(BTreeMap::new());

pub struct Graph {
    pub handle: u64,
    pub(super) body: Mutex<Body, rank::Graph>,
}

#[derive(Default)]
pub(super) struct Body {
    /// By handle, which is the order in which they were added.
    pub nodes: BTreeMap<u64, Vertex>,
    edges_added: u64,
    pub memory: Uses,
    pub objects: References,
    /// In a clone: each node, by the node that it is a copy of.
    copies: FxHashMap<u64, u64>,
    /// Allocation nodes share memory because of the edges between them.
    pub shares_memory: bool,
    /// Alive while an instance uses the graph's memory nodes.
    pub instance: Weak<()>,
}

pub(super) struct Vertex {
    pub operation: Operation,
    pub dependencies: Edges,
    pub dependents: Edges,
    view: Option<ArgumentView>,
}

/// A node's handle, with its graph.
pub struct Node {
    pub handle: u64,
    graph: Arc<Graph>,
}

impl Body {
    /// The nodes, each after its dependencies and otherwise as they were added. A cycle is an error.
    pub fn order(&self) -> Result<Vec<u64>> {
        let mut unmet: FxHashMap<_, _> = self.nodes.iter().map(|(&id, node)| (id, node.dependencies.len())).collect();
        let mut ready: BTreeSet<_> = unmet.iter().filter(|(_, count)| **count == 0).map(|(&id, _)| id).collect();
        let mut order = Vec::with_capacity(unmet.len());
        while let Some(id) = ready.pop_first() {
            order.push(id);
            for dependent in self.nodes[&id].dependents.iter() {
                if *unmet.entry(*dependent).and_modify(|count| *count -= 1).or_default() == 0 {
                    ready.insert(*dependent);
                }
            }
        }
        if order.len() == self.nodes.len() { Ok(order) } else { Err(hipErrorInvalidValue.into()) }
    }

    /// The given nodes and all that they depend on, the nearest first.
    pub fn ancestry(&self, nodes: &[u64]) -> impl Iterator<Item = u64> {
        let (mut found, mut next) = (FxHashSet::default(), VecDeque::from_iter(nodes.iter().copied()));
        std::iter::from_fn(move || {
            let id = std::iter::from_fn(|| next.pop_front()).find(|&id| found.insert(id))?;
            next.extend(self.nodes[&id].dependencies.iter());
            Some(id)
        })
    }

    /// Fails unless the nodes are distinct and in this graph.
    pub fn check(&self, nodes: &[u64]) -> Result<()> {
        let distinct = nodes.len() < 2 || nodes.iter().collect::<FxHashSet<_>>().len() == nodes.len();
        let valid = distinct && nodes.iter().all(|id| self.nodes.contains_key(id));
        if valid { Ok(()) } else { Err(hipErrorInvalidValue.into()) }
    }

    fn node(&mut self, id: u64) -> Result<&mut Vertex> {
        Ok(self.nodes.get_mut(&id).ok_or(hipErrorInvalidValue)?)
    }

    /// Fails unless the edges are distinct, join two nodes of this graph, and all exist or all do not.
    fn check_edges(&self, edges: &[(u64, u64)], existing: bool) -> Result<()> {
        let mut seen = FxHashSet::default();
        edges.iter().try_for_each(|&(from, to)| {
            self.check(&[from, to])?;
            let valid = seen.insert((from, to)) && self.edge(from, to).is_some() == existing;
            if valid { Ok(()) } else { Err(hipErrorInvalidValue.into()) }
        })
    }

    /// The number of the edge between two nodes of the graph. One of them may have very many, so the other is asked.
    fn edge(&self, from: u64, to: u64) -> Option<u64> {
        let (leaving, arriving) = (&self.nodes[&from].dependents, &self.nodes[&to].dependencies);
        if leaving.len() < arriving.len() { leaving.find(to) } else { arriving.find(from) }
    }

    fn link(&mut self, from: u64, to: u64) {
        self.edges_added += 1;
        self.nodes.entry(from).and_modify(|node| _ = node.dependents.0.insert(self.edges_added, to));
        self.nodes.entry(to).and_modify(|node| _ = node.dependencies.0.insert(self.edges_added, from));
    }

    fn unlink(&mut self, from: u64, to: u64, edge: u64) {
        self.nodes.entry(from).and_modify(|node| _ = node.dependents.0.remove(&edge));
        self.nodes.entry(to).and_modify(|node| _ = node.dependencies.0.remove(&edge));
    }

    fn allow_removal(&self) -> Result<()> {
        let cause = "this graph's allocation nodes share memory, which rests on its edges; build a new graph";
        if self.shares_memory { Err(Error::with_cause(hipErrorNotSupported, cause)) } else { Ok(()) }
    }
}

impl Graph {
    pub fn new() -> Arc<Self> {
        Arc::new_cyclic(|graph| Self { handle: GRAPHS.insert(graph.clone()), body: Mutex::default() })
    }

    /// Hands the graph to the program, and returns its handle.
    pub fn give(self: &Arc<Self>) -> u64 {
        OWNED.lock().insert(self.handle, self.clone());
        self.handle
    }

    pub fn destroy(handle: u64) -> Result<()> {
        let graph = OWNED.lock().remove(&handle);
        Ok(graph.map(drop).ok_or(hipErrorIllegalState)?)
    }

    pub fn find(handle: u64) -> Result<Arc<Self>> {
        Ok(GRAPHS.get(handle).and_then(|graph| graph.upgrade()).ok_or(hipErrorInvalidValue)?)
    }

    /// Adds a node, and returns its handle.
    pub fn add(self: &Arc<Self>, dependencies: &[u64], operation: Operation) -> Result<u64> {
        self.insert(&mut self.body.lock(), dependencies, operation)
    }

    pub(super) fn insert(self: &Arc<Self>, body: &mut Body, dependencies: &[u64], operation: Operation) -> Result<u64> {
        body.check(dependencies)?;
        let id = NODES.insert(Arc::downgrade(self));
        body.memory.note(id, &operation);
        body.nodes
            .insert(id, Vertex { operation, dependencies: Edges::default(), dependents: Edges::default(), view: None });
        dependencies.iter().for_each(|&dependency| body.link(dependency, id));
        Ok(id)
    }

    /// A copy that shares no node and no child graph with this one.
    pub fn duplicate(&self) -> Result<Arc<Self>> {
        let (clone, source) = (Self::new(), self.body.lock());
        let mut body = clone.body.lock();
        for (&id, node) in &source.nodes {
            let operation = match &node.operation {
                Operation::Child(child) => Operation::Child(child.duplicate()?),
                other => other.clone(),
            };
            let copy = clone.insert(&mut body, &[], operation)?;
            body.copies.insert(id, copy);
        }
        for (id, node) in &source.nodes {
            for dependency in node.dependencies.iter() {
                let (from, to) = (body.copies[dependency], body.copies[id]);
                body.link(from, to);
            }
        }
        (body.objects, body.shares_memory) = (source.objects.clone(), source.shares_memory);
        drop(body);
        Ok(clone)
    }

    /// The node that was copied from `original` when this graph was cloned.
    pub fn copy_of(&self, original: &Node) -> Result<u64> {
        let body = self.body.lock();
        let copy = body.copies.get(&original.handle).filter(|copy| body.nodes.contains_key(copy));
        Ok(*copy.ok_or(hipErrorInvalidValue)?)
    }

    pub fn nodes(&self) -> Result<Vec<u64>> {
        self.body.lock().order()
    }

    pub fn roots(&self) -> Vec<u64> {
        self.body.lock().nodes.iter().filter(|(_, node)| node.dependencies.is_empty()).map(|(&id, _)| id).collect()
    }

    pub fn edges(&self) -> Vec<(u64, u64)> {
        let body = self.body.lock();
        body.nodes.iter().flat_map(|(&from, node)| node.dependents.iter().map(move |&to| (from, to))).collect()
    }

    pub fn add_edges(&self, edges: &[(u64, u64)]) -> Result<()> {
        let mut body = self.body.lock();
        body.check_edges(edges, false).map(|()| edges.iter().for_each(|&(from, to)| body.link(from, to)))
    }

    pub fn remove_edges(&self, edges: &[(u64, u64)]) -> Result<()> {
        let mut body = self.body.lock();
        body.check_edges(edges, true)?;
        body.allow_removal()?;
        for &(from, to) in edges {
            body.edge(from, to).into_iter().for_each(|edge| body.unlink(from, to, edge));
        }
        Ok(())
    }
}

impl Drop for Graph {
    fn drop(&mut self) {
        GRAPHS.remove(self.handle);
        self.body.get_mut().nodes.keys().for_each(|&id| _ = NODES.remove(id));
    }
}

impl Node {
    pub fn find(handle: u64) -> Result<Self> {
        Ok(Self { handle, graph: NODES.get(handle).and_then(|graph| graph.upgrade()).ok_or(hipErrorInvalidValue)? })
    }

    fn with<T>(&self, action: impl FnOnce(&mut Vertex) -> Result<T>) -> Result<T> {
        action(self.graph.body.lock().node(self.handle)?)
    }

    pub fn operation(&self) -> Result<Operation> {
        self.with(|node| Ok(node.operation.clone()))
    }

    pub fn dependencies(&self) -> Result<Vec<u64>> {
        self.with(|node| Ok(node.dependencies.iter().copied().collect()))
    }

    pub fn dependents(&self) -> Result<Vec<u64>> {
        self.with(|node| Ok(node.dependents.iter().copied().collect()))
    }

    /// Gives the node another operation of the same type. A kernel keeps its attributes.
    pub fn set(&self, mut operation: Operation) -> Result<()> {
        self.with(|node| {
            if node.operation.node_type() != operation.node_type() {
                return Err(hipErrorInvalidValue.into());
            }
            if let (Operation::Kernel(old), Operation::Kernel(new)) = (&node.operation, &mut operation) {
                new.attributes = old.attributes;
                if node.view.is_some() {
                    new.parameters(&mut node.view)?;
                }
            }
            std::mem::swap(&mut node.operation, &mut operation);
            Ok(())
        })
    }

    /// The arguments that they point to last until the node is destroyed or gets another function.
    pub fn kernel_parameters(&self) -> Result<hipKernelNodeParams> {
        self.with(|node| match &node.operation {
            Operation::Kernel(kernel) => kernel.parameters(&mut node.view),
            _ => Err(hipErrorInvalidValue.into()),
        })
    }

    /// Reads or changes a kernel node's attributes.
    pub fn attributes<T>(&self, action: impl FnOnce(&mut Attributes) -> Result<T>) -> Result<T> {
        self.with(|node| match &mut node.operation {
            Operation::Kernel(kernel) => action(&mut kernel.attributes),
            _ => Err(hipErrorInvalidValue.into()),
        })
    }

    pub fn destroy(&self) -> Result<()> {
        let mut body = self.graph.body.lock();
        body.allow_removal()?;
        let node = body.nodes.remove(&self.handle).ok_or(hipErrorInvalidValue)?;
        node.dependencies.0.iter().for_each(|(&edge, &from)| body.unlink(from, self.handle, edge));
        node.dependents.0.iter().for_each(|(&edge, &to)| body.unlink(self.handle, to, edge));
        if node.operation.block().is_some() {
            body.memory = Uses::of(&body);
        }
        NODES.remove(self.handle);
        drop(body);
        Ok(())
    }
}
