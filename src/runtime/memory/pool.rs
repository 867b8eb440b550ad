//! Stream-ordered memory pools. A pool keeps each freed block with the point after which nothing uses it.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::allocation::withdraw;
use super::{Allocation, Kind, Place, Span, adopt, find};
use crate::abi::*;
use crate::runtime::handles::unique_id;
use crate::runtime::schedule::{Command, Point};
use crate::runtime::sharing::memory::is_lent;
use crate::runtime::stream::Stream;
use crate::runtime::{Context, Result, checker, device};
use crate::util::lock::{Mutex, MutexGuard, rank};
use crate::vulkan::Placement;

struct Registry {
    pools: BTreeMap<u64, Arc<Pool>>,
    /// Each device's default pool and its current one.
    devices: BTreeMap<i32, [Arc<Pool>; 2]>,
    /// The pool of each allocation and the size of its block, by address.
    allocations: FxHashMap<u64, (Arc<Pool>, u64)>,
}

static REGISTRY: Mutex<Registry> = Mutex::new(Registry {
    pools: BTreeMap::new(),
    devices: BTreeMap::new(),
    allocations: FxHashMap::with_hasher(FxBuildHasher),
});
/// Whether a block was ever freed to a pool, so that other programs pay nothing when they synchronize.
static IN_USE: AtomicBool = AtomicBool::new(false);
/// The latest point that each stream has waited for in each other, by their ids.
static FOLLOWED: Mutex<FxHashMap<(u64, u64), Point>, rank::Holder> = Mutex::new(FxHashMap::with_hasher(FxBuildHasher));
/// Beyond this many, those that are reached are forgotten. Their blocks are then left to opportunistic reuse.
const FOLLOWED_AT_LEAST: usize = 1024;

pub struct Pool {
    pub handle: u64,
    pub device: i32,
    /// The most bytes that the pool may reserve.
    limit: u64,
    state: Mutex<State, rank::Pool>,
}

struct State {
    settings: Settings,
    freed: BTreeMap<Key, Freed>,
}

/// The blocks of one size and stream stand in the order of their freeing. So if one must wait, a search can skip the rest.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    size: u64,
    stream: u64,
    count: u64,
    address: u64,
}

/// What a program can read, and in part set.
pub struct Settings {
    pub follow_events: bool,
    pub opportunistic: bool,
    pub internal_dependencies: bool,
    /// The bytes that the pool may go on reserving when the program synchronizes.
    pub threshold: u64,
    pub usage: Usage,
    /// What each other device was granted.
    pub access: BTreeMap<i32, hipMemAccessFlags>,
}

#[derive(Default)]
pub struct Usage {
    pub used: Gauge,
    pub reserved: Gauge,
}

/// A count of bytes, with the most that it has been since a reset.
#[derive(Default)]
pub struct Gauge {
    pub current: u64,
    pub high: u64,
}

struct Freed {
    span: Arc<Span>,
    context: Arc<Context>,
    point: Point,
}

impl Default for Settings {
    fn default() -> Self {
        let (usage, access) = Default::default();
        Self { follow_events: true, opportunistic: true, internal_dependencies: true, threshold: 0, usage, access }
    }
}

impl Gauge {
    pub fn add(&mut self, bytes: u64) {
        self.current += bytes;
        self.high = self.high.max(self.current);
    }
}

impl State {
    /// Takes the smallest acceptable block that has `size` bytes and at most `most`.
    fn take(&mut self, size: u64, most: u64, acceptable: impl Fn(&Settings, &Freed) -> bool) -> Option<(u64, Freed)> {
        let mut from = Key { size, ..Key::default() };
        loop {
            let (&key, block) = self.freed.range(from..).next().filter(|(key, _)| key.size <= most)?;
            from = match acceptable(&self.settings, block) {
                true if is_lent(&block.span) => Key { address: key.address + 1, ..key },
                true => return Some((key.size, self.freed.remove(&key)?)),
                false => Key { count: u64::MAX, ..key },
            };
        }
    }

    /// Releases blocks that nothing uses, the largest first, until at most `keep` bytes are reserved.
    fn trim(&mut self, keep: u64) {
        let (reserved, mut end) = (&mut self.settings.usage.reserved.current, Key { size: u64::MAX, ..Key::default() });
        while *reserved > keep
            && let Some((&last, _)) = self.freed.range(..end).next_back()
        {
            let start = Key { count: 0, address: 0, ..last };
            match self.freed.range(start..).next().filter(|(_, block)| block.point.is_reached()) {
                Some((&earliest, _)) => {
                    *reserved -= earliest.size;
                    self.freed.remove(&earliest);
                }
                None => end = start,
            }
        }
    }
}

impl Registry {
    fn create(&mut self, device: i32, limit: u64) -> Arc<Pool> {
        let state = Mutex::new(State { settings: Settings::default(), freed: BTreeMap::new() });
        let pool = Arc::new(Pool { handle: unique_id(), device, limit, state });
        self.pools.insert(pool.handle, pool.clone());
        pool
    }

    fn of_device(&mut self, device: i32) -> &mut [Arc<Pool>; 2] {
        if !self.devices.contains_key(&device) {
            let pool = self.create(device, u64::MAX);
            self.devices.insert(device, [pool.clone(), pool]);
        }
        self.devices.get_mut(&device).expect("the device has pools by now")
    }
}

/// A destroyed pool stays here, under no handle of the program's, while blocks that it gave are in use.
static RETIRED: Mutex<Vec<Arc<Pool>>, rank::RetiredPools> = Mutex::new(Vec::new());

fn for_each(mut action: impl FnMut(&Pool, &mut State)) {
    if IN_USE.load(Ordering::Relaxed) {
        let mut pools: Vec<_> = REGISTRY.lock().pools.values().cloned().collect();
        let mut retired = RETIRED.lock();
        retired.retain(|pool| pool.state.lock().settings.usage.reserved.current > 0);
        pools.extend(retired.iter().cloned());
        drop(retired);
        pools.iter().for_each(|pool| action(pool, &mut pool.state.lock()));
    }
}

/// What the pools do when the program synchronizes.
pub fn release_excess() {
    for_each(|_, state| state.trim(state.settings.threshold));
}

/// Gives back every block that nothing uses, because memory has run out.
pub(super) fn release_idle() {
    for_each(|_, state| state.trim(0));
}

/// Notes that a stream's later commands come after a point.
pub(in crate::runtime) fn follow(stream: &Stream, point: &Point) {
    if !IN_USE.load(Ordering::Relaxed) {
        return;
    }
    let mut followed = FOLLOWED.lock();
    if followed.len() == followed.capacity() && followed.len() >= FOLLOWED_AT_LEAST {
        followed.retain(|_, point| !point.is_reached());
        let left = followed.len();
        followed.reserve(left);
    }
    let latest = followed.entry((stream.id(), point.position().0)).or_insert_with(|| point.clone());
    if point.covers(latest) {
        *latest = point.clone();
    }
}

fn has_followed(stream: &Stream, point: &Point) -> bool {
    FOLLOWED.lock().get(&(stream.id(), point.position().0)).is_some_and(|latest| latest.covers(point))
}

/// Empties a device's pools, and makes its default one as new. The device is idle, and its allocations are being freed.
pub(in crate::runtime) fn reset(device: i32) {
    IN_USE.store(true, Ordering::Relaxed);
    FOLLOWED.lock().retain(|_, point| !point.is_reached());
    REGISTRY.lock().allocations.retain(|_, (pool, _)| pool.device != device);
    for_each(|pool, state| {
        if pool.device == device {
            state.freed.clear();
            state.settings.usage = Usage::default();
        }
    });
    let default = Pool::default_of(device);
    default.settings(|settings| *settings = Settings::default());
    default.make_current();
}

/// The pool that an allocation came from.
pub fn of(allocation: &Allocation) -> Option<Arc<Pool>> {
    REGISTRY.lock().allocations.get(&allocation.address()).map(|(pool, _)| pool.clone())
}

/// Frees device memory, from a pool or not, once the stream has got to this call.
pub fn free(address: u64, stream: &Stream) -> Result<()> {
    let found = find(address).filter(|(allocation, offset)| *offset == 0 && allocation.kind.can_be_freed());
    let (allocation, _) = found.ok_or(hipErrorInvalidValue)?;
    let permits = withdraw(&allocation).ok_or(hipErrorInvalidValue)?;
    if !permits.is_empty() {
        stream.keep((permits, allocation.clone()));
    }
    if !give_back(&allocation, || stream.enqueue([])) {
        stream.keep(allocation);
    }
    Ok(())
}

/// Returns a forgotten allocation's block to its pool, for use after a point. Says whether it has a pool.
pub(super) fn give_back(allocation: &Allocation, point: impl FnOnce() -> Point) -> bool {
    let Some((pool, size)) = REGISTRY.lock().allocations.remove(&allocation.address()) else { return false };
    let (span, context) = (allocation.start.span.clone(), allocation.context.clone());
    let block = Freed { span, context, point: point() };
    let (stream, count) = block.point.position();
    IN_USE.store(true, Ordering::Relaxed);
    let mut state = pool.state.lock();
    state.settings.usage.used.current -= size;
    state.freed.insert(Key { size, stream, count, address: allocation.address() }, block);
    true
}

impl Pool {
    /// The device is valid. A limit of zero is none.
    pub fn create(device: i32, limit: u64) -> Arc<Self> {
        REGISTRY.lock().create(device, if limit == 0 { u64::MAX } else { limit })
    }

    pub fn find(handle: u64) -> Result<Arc<Self>> {
        Ok(REGISTRY.lock().pools.get(&handle).cloned().ok_or(hipErrorInvalidValue)?)
    }

    /// The device is valid.
    pub fn default_of(device: i32) -> Arc<Self> {
        REGISTRY.lock().of_device(device)[0].clone()
    }

    /// The device is valid.
    pub fn current_of(device: i32) -> Arc<Self> {
        REGISTRY.lock().of_device(device)[1].clone()
    }

    pub fn make_current(self: &Arc<Self>) {
        REGISTRY.lock().of_device(self.device)[1] = self.clone();
    }

    /// Its allocations last until they are freed.
    pub fn destroy(self: &Arc<Self>) -> Result<()> {
        let mut registry = REGISTRY.lock();
        let [default, current] = registry.of_device(self.device);
        if default.handle == self.handle {
            return Err(hipErrorInvalidValue.into());
        }
        if current.handle == self.handle {
            *current = default.clone();
        }
        registry.pools.remove(&self.handle).ok_or(hipErrorInvalidValue)?;
        drop(registry);
        self.settings(|settings| settings.threshold = 0);
        self.trim(0);
        if self.settings(|settings| settings.usage.reserved.current > 0) {
            RETIRED.lock().push(self.clone());
        }
        Ok(())
    }

    pub fn settings<T>(&self, action: impl FnOnce(&mut Settings) -> T) -> T {
        action(&mut self.state.lock().settings)
    }

    pub fn trim(&self, keep: u64) {
        self.state.lock().trim(keep);
    }

    /// The address of `size` bytes, which is not zero, for the stream's later commands.
    pub fn allocate(self: &Arc<Self>, size: u64, stream: &Stream) -> Result<u64> {
        let ready = |settings: &Settings, block: &Freed| {
            stream.holds(&block.point)
                || settings.opportunistic && block.point.is_reached()
                || settings.follow_events && has_followed(stream, &block.point)
        };
        let take = |most: u64, acceptable: &dyn Fn(&Settings, &Freed) -> bool| {
            let mut state = self.state.lock();
            state.take(size, most, acceptable).inspect(|(bytes, _)| state.settings.usage.used.add(*bytes))
        };
        let reuse = |(bytes, block): (u64, Freed)| {
            // The memory checker swaps the block for a new one, so that stale pointers stay invalid.
            let fresh = checker::is_on().then(|| block.context.engine.heaps.allocate(Placement::Device, bytes).ok());
            (bytes, fresh.flatten().map_or(block.span, Arc::new), block.context)
        };
        // A block is not split, so a much larger one is left for a larger request.
        let reused = take(size.saturating_add(size / 4), &ready).map(reuse);
        let (bytes, span, context) = reused.map_or_else(|| self.grow(size), Ok).or_else(|error| {
            let awaitable =
                |settings: &Settings, block: &Freed| settings.internal_dependencies || ready(settings, block);
            let taken = take(u64::MAX, &awaitable).ok_or(error)?;
            stream.enqueue([Command::Wait(taken.1.point.clone())]);
            Result::<_>::Ok(reuse(taken))
        })?;
        let address = span.address();
        REGISTRY.lock().allocations.insert(address, (self.clone(), bytes));
        adopt(&context, Kind::Device, 0, Place { span, address }, size);
        Ok(address)
    }

    fn grow(&self, size: u64) -> Result<(u64, Arc<Span>, Arc<Context>)> {
        let context = device::get(self.device)?.context()?;
        let allocate = || context.engine.heaps.allocate(Placement::Device, size);
        let room = self.limit.checked_sub(size).ok_or(hipErrorOutOfMemory)?;
        let mut state = self.state.lock();
        // A program that never synchronizes must not gather blocks without bound.
        let keep =
            state.settings.threshold.max(state.settings.usage.used.current.saturating_add(size).saturating_mul(2));
        state.trim(keep.min(room));
        if state.settings.usage.reserved.current > room {
            return Err(hipErrorOutOfMemory.into());
        }
        let span = allocate().or_else(|_| {
            MutexGuard::unlocked(&mut state, release_idle);
            allocate()
        })?;
        state.settings.usage.reserved.add(size);
        state.settings.usage.used.add(size);
        Ok((size, Arc::new(span), context))
    }
}
