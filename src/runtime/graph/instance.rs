//! Instantiated graphs and their updates. An update makes a new plan; launches in flight keep the old one.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::plan::{Launcher, Plan};
use super::user_object::UserObject;
use super::{Graph, Node, Operation, capture};
use crate::abi::*;
use crate::runtime::handles::Handles;
use crate::runtime::schedule::Work;
use crate::runtime::stream::Stream;
use crate::runtime::{Error, Result};
use crate::util::lock::{Mutex, rank};

static INSTANCES: Handles<Arc<Instance>> = Handles::new();

pub struct Instance {
    pub flags: u64,
    state: Mutex<State, rank::Instance>,
    /// Tells the graph that its memory nodes are taken.
    _claim: Arc<()>,
}

struct State {
    snapshot: Snapshot,
    /// Made again at the first launch after a change.
    plan: Option<Arc<Plan>>,
    launcher: Launcher,
}

/// A graph as it was at one moment.
#[derive(Default)]
pub(super) struct Snapshot {
    /// Each after its dependencies.
    pub steps: Vec<Step>,
    /// Each step's index, by the node that the program names it with.
    indices: FxHashMap<u64, usize>,
    objects: Vec<Arc<UserObject>>,
}

pub(super) struct Step {
    node: u64,
    /// Empty in place of a child graph, which is in `child`.
    pub operation: Operation,
    pub child: Option<Snapshot>,
    pub work: Vec<Work>,
    pub after: Vec<usize>,
    pub enabled: bool,
}

/// Why a graph cannot update an instance, and at which of its nodes (or zero).
pub struct Mismatch(pub hipGraphExecUpdateResult, pub u64);

impl Step {
    fn new(node: u64, operation: Operation, after: Vec<usize>) -> Result<Self> {
        let (operation, child) = match operation {
            Operation::Child(graph) => (Operation::Empty, Some(Snapshot::new(&graph)?)),
            other => (other, None),
        };
        Ok(Self { node, work: operation.lower()?, operation, child, after, enabled: true })
    }

    /// Checks that this step can take the place of `old`, and takes over its name and whether it is enabled.
    fn succeed(&mut self, old: &Self) -> Result<(), Mismatch> {
        let refusal = match (&self.operation, &old.operation) {
            (new, was) if new.node_type() != was.node_type() || self.child.is_some() != old.child.is_some() => {
                hipGraphExecUpdateErrorNodeTypeChanged
            }
            (Operation::Kernel(new), Operation::Kernel(old)) if !Arc::ptr_eq(&new.context, &old.context) => {
                hipGraphExecUpdateErrorUnsupportedFunctionChange
            }
            (Operation::Memcpy(new), Operation::Memcpy(old)) if !new.can_replace(old) => {
                hipGraphExecUpdateErrorParametersChanged
            }
            (Operation::Memset(new), Operation::Memset(old)) if !new.can_replace(old) => {
                hipGraphExecUpdateErrorParametersChanged
            }
            _ if self.after.len() != old.after.len() => hipGraphExecUpdateErrorTopologyChanged,
            _ => hipGraphExecUpdateSuccess,
        };
        if refusal != hipGraphExecUpdateSuccess {
            return Err(Mismatch(refusal, self.node));
        }
        if let (Some(new), Some(old)) = (&mut self.child, &old.child) {
            new.succeed(old)?;
        }
        (self.node, self.enabled) = (old.node, old.enabled);
        Ok(())
    }
}

impl Snapshot {
    fn new(graph: &Graph) -> Result<Self> {
        let body = graph.body.lock();
        let mut snapshot = Self { objects: body.objects.objects().collect(), ..Self::default() };
        let mut nodes = Vec::with_capacity(body.nodes.len());
        for id in body.order()? {
            let node = &body.nodes[&id];
            let after = node.dependencies.iter().map(|dependency| snapshot.indices[dependency]).collect();
            snapshot.indices.insert(id, nodes.len());
            nodes.push((id, node.operation.clone(), after));
        }
        // Lowering loads modules, and so asks about captures, which lock their graphs.
        drop(body);
        snapshot.steps =
            nodes.into_iter().map(|(id, operation, after)| Step::new(id, operation, after)).collect::<Result<_>>()?;
        Ok(snapshot)
    }

    /// Pairs the steps with those of `old`, in order.
    fn succeed(&mut self, old: &Self) -> Result<(), Mismatch> {
        if self.steps.len() != old.steps.len() {
            return Err(Mismatch(hipGraphExecUpdateErrorTopologyChanged, 0));
        }
        self.indices.clone_from(&old.indices);
        self.steps.iter_mut().zip(&old.steps).try_for_each(|(new, old)| new.succeed(old))
    }

    fn find(&mut self, node: u64) -> Option<&mut Step> {
        match self.indices.get(&node) {
            Some(&index) => Some(&mut self.steps[index]),
            None => self.steps.iter_mut().find_map(|step| step.child.as_mut()?.find(node)),
        }
    }

    /// What must outlive the launches in flight, though no command holds it: user objects and allocations.
    fn borrowed(&self, into: &mut Vec<Arc<dyn Send + Sync>>) {
        into.extend(self.objects.iter().map(|object| object.clone() as _));
        for step in &self.steps {
            into.extend(step.operation.block().map(|block| block.clone() as _));
            step.child.as_ref().inspect(|child| child.borrowed(into));
        }
    }
}

impl State {
    /// Forgets the plan, of which `replaced` was a part.
    fn outdate(&mut self, replaced: Option<&Snapshot>) {
        self.plan = None;
        let mut borrowed = Vec::new();
        replaced.inspect(|snapshot| snapshot.borrowed(&mut borrowed));
        self.launcher.keep(borrowed);
    }

    fn plan(&mut self) -> Result<Arc<Plan>> {
        let plan = self.plan.take().map_or_else(|| Plan::new(&self.snapshot).map(Arc::new), Ok)?;
        Ok(self.plan.insert(plan).clone())
    }

    fn switchable(&mut self, node: &Node) -> Result<&mut Step> {
        let switchable = |step: &&mut Step| {
            matches!(step.operation, Operation::Kernel(_) | Operation::Memcpy(_) | Operation::Memset(_))
        };
        Ok(self.snapshot.find(node.handle).filter(switchable).ok_or(hipErrorInvalidValue)?)
    }
}

impl Instance {
    /// Translates the graph's kernels and records its commands. Returns the instance's handle.
    pub fn create(graph: &Graph, flags: u64) -> Result<u64> {
        let (claim, mut body) = (Arc::new(()), graph.body.lock());
        if body.nodes.values().any(|node| node.operation.block().is_some()) {
            if body.instance.strong_count() > 0 {
                return Err(Error::new(hipErrorNotSupported));
            }
            body.instance = Arc::downgrade(&claim);
        }
        drop(body);
        let mut state = State { snapshot: Snapshot::new(graph)?, plan: None, launcher: Launcher::default() };
        state.plan()?;
        Ok(INSTANCES.insert(Arc::new(Self { flags, state: Mutex::new(state), _claim: claim })))
    }

    pub fn find(handle: u64) -> Result<Arc<Self>> {
        Ok(INSTANCES.get(handle).ok_or(hipErrorInvalidValue)?)
    }

    /// Launches in flight go on to their end.
    pub fn destroy(handle: u64) -> Result<()> {
        Ok(INSTANCES.remove(handle).map(drop).ok_or(hipErrorInvalidValue)?)
    }

    /// Does now what the next launch would have to do first.
    pub fn upload(&self) -> Result<()> {
        self.state.lock().plan().map(drop)
    }

    /// Runs in the stream's order, and after the instance's earlier launches.
    pub fn launch(&self, stream: &Stream) -> Result<()> {
        capture::forbid_on(stream)?;
        let mut state = self.state.lock();
        let plan = state.plan()?;
        let released = state.launcher.launch(&plan, stream)?;
        drop(state);
        // AMD's runtime has finished with pageable memory when the call returns, and programs come to rely on it.
        released.map_or(Ok(()), |point| point.wait())
    }

    /// Takes all parameters from a graph of the same form, or none.
    pub fn update(&self, graph: &Graph) -> Result<Result<(), Mismatch>> {
        let mut snapshot = Snapshot::new(graph)?;
        let mut state = self.state.lock();
        Ok(snapshot.succeed(&state.snapshot).map(|()| {
            std::mem::swap(&mut state.snapshot, &mut snapshot);
            state.outdate(Some(&snapshot));
        }))
    }

    /// Gives one node another operation of the same type.
    pub fn set(&self, node: &Node, mut operation: Operation) -> Result<()> {
        if let (Operation::Kernel(new), Operation::Kernel(old)) = (&mut operation, node.operation()?) {
            (new.attributes, new.context) = (old.attributes, old.context);
        }
        let mut step = Step::new(node.handle, operation, Vec::new())?;
        let mut state = self.state.lock();
        let old = state.snapshot.find(node.handle).ok_or(hipErrorInvalidValue)?;
        if let (Operation::Memset(new), Operation::Memset(old)) = (&step.operation, &old.operation)
            && new.reshapes(old)
        {
            return Err(hipErrorInvalidValue.into());
        }
        step.after.clone_from(&old.after);
        // AMD's runtime has no better code for a child graph of another form.
        let code = if step.child.is_some() && old.child.is_some() { hipErrorUnknown } else { hipErrorInvalidValue };
        step.succeed(old).map_err(|_| code)?;
        std::mem::swap(old, &mut step);
        state.outdate(step.child.as_ref());
        Ok(())
    }

    pub fn is_enabled(&self, node: &Node) -> Result<bool> {
        Ok(self.state.lock().switchable(node)?.enabled)
    }

    /// A disabled node acts as an empty one.
    pub fn set_enabled(&self, node: &Node, enabled: bool) -> Result<()> {
        let mut state = self.state.lock();
        if std::mem::replace(&mut state.switchable(node)?.enabled, enabled) != enabled {
            state.outdate(None);
        }
        Ok(())
    }
}

impl Drop for State {
    fn drop(&mut self) {
        let snapshot = std::mem::take(&mut self.snapshot);
        self.outdate(Some(&snapshot));
    }
}
