//! Rings of AQL packets. A handle is the address of an `amd_queue_t`, as on AMD's runtime, and the ring follows that.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicU32, AtomicU64};

use rustc_hash::{FxBuildHasher, FxHashMap};

pub use super::processor::{Processor, write_intercepted};
use super::signal::Signal;
use super::status::*;
use crate::runtime::memory::Span;
use crate::runtime::{Context, Result, device};
use crate::util::lock::RwLock;

pub const LEAST_PACKETS: u32 = 64;
pub const MOST_PACKETS: u32 = 1 << 17;
pub const MOST_QUEUES: u32 = 128;
pub const TYPE_COOPERATIVE: u32 = 2;
pub const FEATURE_KERNEL_DISPATCH: u32 = 1;

const PACKET_BYTES: u64 = 64;
const RING_OFFSET: u64 = 256;
const WRITE_INDEX_OFFSET: u64 = 56;
const READ_INDEX_OFFSET: u64 = 128;
const TYPE_INVALID: u32 = 1;

static QUEUES: RwLock<FxHashMap<u64, Arc<Queue>>> = RwLock::new(FxHashMap::with_hasher(FxBuildHasher));

/// Any AQL packet. The low byte is its type.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Packet(pub [u32; 16]);

/// Is called with the status of a queue's first failure, and the queue's handle.
pub type Callback = Box<dyn Fn(Status, u64) + Send + Sync>;

pub struct Queue {
    memory: Span,
    size: u32,
    pub doorbell: Arc<Signal>,
    /// None where the program reads the packets itself.
    pub processor: Option<Processor>,
}

impl Packet {
    /// The 64 bits that start at a word.
    pub(super) fn wide(&self, word: usize) -> u64 {
        u64::from(self.0[word + 1]) << 32 | u64::from(self.0[word])
    }
}

pub(super) fn destroy_all() {
    let all: Vec<_> = QUEUES.read().values().cloned().collect();
    all.iter().for_each(|queue| queue.destroy());
}

impl Queue {
    fn add(
        context: &Arc<Context>,
        [kind, features, size]: [u32; 3],
        doorbell: impl FnOnce() -> Result<Arc<Signal>>,
        processor: impl FnOnce(u64) -> Option<Processor>,
    ) -> Result<Arc<Self>> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let memory = super::shared_span(context, RING_OFFSET + PACKET_BYTES * u64::from(size))?;
        let (ring, doorbell) = (memory.address() + RING_OFFSET, doorbell()?);
        let kinds = u64::from(features) << 32 | u64::from(kind);
        memory.write(0, &[kinds, ring, doorbell.handle(), size.into(), NEXT_ID.fetch_add(1, SeqCst)]);
        memory.write(READ_INDEX_OFFSET + 8, &[READ_INDEX_OFFSET as u32]);
        (0..size.into()).for_each(|index: u64| memory.write(RING_OFFSET + PACKET_BYTES * index, &[TYPE_INVALID]));
        let queue = Arc::new(Self { processor: processor(memory.address()), memory, size, doorbell });
        QUEUES.write().insert(queue.handle(), queue.clone());
        Ok(queue)
    }

    /// A queue whose packets run on a device. Its size is a power of two.
    pub fn create(context: &Arc<Context>, size: u32, kind: u32, callback: Callback) -> Result<Arc<Self>> {
        let is_here = |queue: &&Arc<Self>| queue.processor.as_ref().is_some_and(|it| Arc::ptr_eq(&it.context, context));
        if QUEUES.read().values().filter(is_here).count() >= MOST_QUEUES as usize {
            return Err(OUT_OF_RESOURCES.into());
        }
        let processor = |handle| Some(Processor::new(context, handle, kind == TYPE_COOPERATIVE, callback));
        let shape = [kind, FEATURE_KERNEL_DISPATCH, size.max(LEAST_PACKETS)];
        Self::add(context, shape, Signal::doorbell, processor).inspect(Processor::start)
    }

    /// A queue whose packets the program reads. Its size is a power of two.
    pub fn create_soft(size: u32, kind: u32, features: u32, doorbell: Arc<Signal>) -> Result<Arc<Self>> {
        Self::add(&device::get(0)?.open()?, [kind, features, size], || Ok(doorbell), |_| None)
    }

    pub fn find(handle: u64) -> Result<Arc<Self>> {
        Ok(QUEUES.read().get(&handle).cloned().ok_or(if handle == 0 { INVALID_ARGUMENT } else { INVALID_QUEUE })?)
    }

    pub fn handle(&self) -> u64 {
        self.memory.address()
    }

    /// Starts no more packets, and waits for the kernels that have been started.
    pub fn inactivate(&self) {
        if let Some(processor) = &self.processor {
            processor.stop();
            self.doorbell.wake();
        }
    }

    pub fn destroy(&self) {
        self.inactivate();
        if QUEUES.write().remove(&self.handle()).is_some() && self.processor.is_some() {
            self.doorbell.destroy();
        }
    }

    fn index_at(&self, offset: u64) -> &AtomicU64 {
        // SAFETY: the word is aligned and lies in the queue's memory, which the host reaches at its device address.
        unsafe { AtomicU64::from_ptr((self.handle() + offset) as *mut u64) }
    }

    pub fn read_index(&self) -> &AtomicU64 {
        self.index_at(READ_INDEX_OFFSET)
    }

    pub fn write_index(&self) -> &AtomicU64 {
        self.index_at(WRITE_INDEX_OFFSET)
    }

    /// Takes the next packet out of the ring, with its index, if it is complete and the doorbell has told of it.
    pub(super) fn take(&self) -> Option<(u64, Packet)> {
        let index = self.read_index().load(SeqCst);
        if index as i64 > self.doorbell.load() || index >= self.write_index().load(SeqCst) {
            return None;
        }
        let slot = self.handle() + RING_OFFSET + PACKET_BYTES * (index % u64::from(self.size));
        // SAFETY: the slot is aligned and lies in the ring.
        let header = unsafe { AtomicU32::from_ptr(slot as *mut u32) };
        if header.load(SeqCst) & 0xff == TYPE_INVALID {
            return None;
        }
        // SAFETY: the same, and a writer stores the header last.
        let packet = unsafe { (slot as *const Packet).read() };
        header.store(TYPE_INVALID, SeqCst);
        self.read_index().store(index + 1, SeqCst);
        Some((index, packet))
    }
}
