//! Memory nodes. An allocation node's address must be known when the node is made, so it gets its memory then. Launches
//! only mark that memory as allocated and as freed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;

use super::structure::Body;
use super::{Graph, Operation};
use crate::abi::*;
use crate::runtime::memory::pool::Usage;
use crate::runtime::memory::{self, Allocation, Kind};
use crate::runtime::{Context, Result, device};
use crate::util::lock::Mutex;

struct Ledger {
    /// By address.
    blocks: BTreeMap<u64, Weak<Block>>,
    /// The blocks that a launch has allocated and nothing has freed, each with the size that was asked for.
    allocated: BTreeMap<u64, (Arc<Block>, u64)>,
    /// By device.
    usage: BTreeMap<i32, Usage>,
}

/// No block is dropped under this lock.
static LEDGER: Mutex<Ledger> =
    Mutex::new(Ledger { blocks: BTreeMap::new(), allocated: BTreeMap::new(), usage: BTreeMap::new() });

/// Memory that lives while a node names it or it is allocated.
pub struct Block {
    allocation: Arc<Allocation>,
    device: i32,
}

/// What an allocation node was asked for.
pub struct Request {
    pub properties: hipMemPoolProps,
    /// The program's array and its length.
    pub access: (*const hipMemAccessDesc, usize),
    pub size: u64,
}

// SAFETY: neither `access` nor the pointer among the properties is ever followed.
unsafe impl Send for Request {}
// SAFETY: as for `Send`.
unsafe impl Sync for Request {}

impl Block {
    fn new(context: &Arc<Context>, size: u64) -> Result<Arc<Self>> {
        let allocation = memory::allocate(context, Kind::Device, 0, size)?;
        let block = Arc::new(Self { allocation, device: context.ordinal() });
        let mut ledger = LEDGER.lock();
        ledger.blocks.insert(block.address(), Arc::downgrade(&block));
        ledger.usage.entry(block.device).or_default().reserved.add(size);
        Ok(block)
    }

    /// The block that starts at an address.
    pub fn find(address: u64) -> Option<Arc<Self>> {
        LEDGER.lock().blocks.get(&address)?.upgrade()
    }

    pub fn address(&self) -> u64 {
        self.allocation.address()
    }

    pub fn context(&self) -> &Arc<Context> {
        &self.allocation.context
    }

    /// What an earlier launch left allocated is freed first.
    pub(super) fn allocate(self: &Arc<Self>, size: u64) {
        let mut ledger = LEDGER.lock();
        let earlier = ledger.allocated.insert(self.address(), (self.clone(), size));
        let used = &mut ledger.usage.entry(self.device).or_default().used;
        used.current -= earlier.map_or(0, |(_, size)| size);
        used.add(size);
    }

    /// Fails if the block is not allocated.
    pub fn free(&self) -> Result<()> {
        let mut ledger = LEDGER.lock();
        let (_, size) = ledger.allocated.remove(&self.address()).ok_or(hipErrorInvalidValue)?;
        ledger.usage.entry(self.device).or_default().used.current -= size;
        Ok(())
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        memory::forget(&self.allocation);
        let mut ledger = LEDGER.lock();
        ledger.blocks.remove(&self.address());
        ledger.usage.entry(self.device).or_default().reserved.current -= self.allocation.size;
    }
}

/// Reads or changes a device's counters of graph memory.
pub fn usage<T>(device: i32, action: impl FnOnce(&mut Usage) -> T) -> T {
    action(LEDGER.lock().usage.entry(device).or_default())
}

/// A block goes back to the device's heap with its last node. This empties what the heap has kept.
pub fn trim(context: &Context) {
    context.engine.heaps.trim();
}

pub(in crate::runtime) fn free_all(context: &Arc<Context>) {
    let blocks: Vec<_> = LEDGER.lock().allocated.values().map(|(block, _)| block.clone()).collect();
    blocks.iter().filter(|block| Arc::ptr_eq(block.context(), context)).for_each(|block| _ = block.free());
}

/// What a graph's memory nodes have done to their blocks, in the order in which they were added.
#[derive(Default)]
pub(super) struct Uses {
    /// By address: the node that has freed the block, or none if it is allocated.
    freed_by: FxHashMap<u64, Option<u64>>,
    /// The size and the free node of each block that the graph has both allocated and freed.
    reusable: BTreeSet<(u64, u64)>,
}

impl Uses {
    pub fn of(body: &Body) -> Self {
        let mut uses = Self::default();
        body.nodes.iter().for_each(|(&id, node)| uses.note(id, &node.operation));
        uses
    }

    pub fn note(&mut self, id: u64, operation: &Operation) {
        let Some(block) = operation.block() else { return };
        let (size, freed_by) = (block.allocation.size, matches!(operation, Operation::Free(_)).then_some(id));
        match self.freed_by.insert(block.address(), freed_by) {
            Some(Some(earlier)) => _ = self.reusable.remove(&(size, earlier)),
            Some(None) => self.reusable.extend(freed_by.map(|id| (size, id))),
            None => {}
        }
    }
}

/// The smallest block that the graph has allocated and is sure to have freed before a node with these dependencies.
fn reusable(body: &Body, dependencies: &[u64], context: &Arc<Context>, size: u64) -> Option<Arc<Block>> {
    let &(least, _) = body.memory.reusable.range((size, 0)..).next()?;
    let fitting = body.ancestry(dependencies).filter_map(|id| {
        let block = body.nodes[&id].operation.block().filter(|block| Arc::ptr_eq(block.context(), context))?;
        (block.allocation.size >= size && body.memory.reusable.contains(&(block.allocation.size, id))).then_some(block)
    });
    let mut best: Option<&Arc<Block>> = None;
    for block in fitting {
        best = best.filter(|best| best.allocation.size <= block.allocation.size).or(Some(block));
        if block.allocation.size == least {
            break;
        }
    }
    best.cloned()
}

impl Graph {
    /// Adds an allocation node, and returns its handle and its address. The size is not zero.
    pub fn add_allocation(self: &Arc<Self>, dependencies: &[u64], request: Request) -> Result<(u64, u64)> {
        let (context, mut body) = (device::get(request.properties.location.id)?.context()?, self.body.lock());
        body.check(dependencies)?;
        let shared = reusable(&body, dependencies, &context, request.size);
        body.shares_memory |= shared.is_some();
        let block = shared.map_or_else(|| Block::new(&context, request.size), Ok)?;
        let address = block.address();
        Ok((self.insert(&mut body, dependencies, Operation::Allocate(block, Arc::new(request)))?, address))
    }

    /// Adds a node that frees what an allocation node of any graph gives, and returns its handle.
    pub fn add_free(self: &Arc<Self>, dependencies: &[u64], address: u64) -> Result<u64> {
        let (block, mut body) = (Block::find(address).ok_or(hipErrorInvalidValue)?, self.body.lock());
        if let Some(Some(_)) = body.memory.freed_by.get(&address) {
            return Err(hipErrorInvalidValue.into());
        }
        self.insert(&mut body, dependencies, Operation::Free(block))
    }
}
