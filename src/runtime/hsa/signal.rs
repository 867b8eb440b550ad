//! Signals: 64-bit values that threads wait for. A handle is the address of an `amd_signal_t`, as on AMD's runtime.
//!
//! A change that is made here wakes those who wait. Kernels, other processes and holders of a value's address cannot do
//! that, so a waiting thread also looks again after each nap.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU64};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::status::*;
use crate::runtime::sharing::Brief;
use crate::runtime::sharing::page::SharedPage;
use crate::runtime::{Result, device};
use crate::util::lock::{Mutex, RwLock};

const SLAB_BYTES: u64 = 64 << 10;
/// For this long an active wait only yields between two looks.
const EAGER: Duration = Duration::from_micros(200);
/// A nap is this part of the time that the wait has taken, within the bounds.
const NAP_DIVISOR: u32 = 16;
const NAPS: [Duration; 2] = [Duration::from_micros(50), Duration::from_millis(10)];
const KIND_USER: i64 = 1;
const KIND_DOORBELL: i64 = -1;

static SIGNALS: RwLock<FxHashMap<u64, Arc<Signal>>> = RwLock::new(FxHashMap::with_hasher(FxBuildHasher));
/// Places in slabs that are never freed. The oldest is used first, so that a stale handle stays stale for long.
static VACANT: Mutex<VecDeque<u64>> = Mutex::new(VecDeque::new());

/// `amd_signal_t`.
#[repr(C, align(64))]
struct Layout {
    kind: AtomicI64,
    value: AtomicI64,
    _event: [AtomicU64; 2],
    times: [AtomicU64; 2],
}

pub struct Signal {
    address: u64,
    /// The memory of a signal that processes can share.
    page: Option<Arc<SharedPage>>,
    /// Whether the runtime has made the value negative, to tell of work that failed.
    failed: AtomicBool,
    listeners: Mutex<Vec<Thread>>,
}

/// `hsa_signal_condition_t`, with the value to compare with.
#[derive(Clone, Copy)]
pub struct Condition(u32, i64);

/// Makes each change of some signals unpark the thread that made this.
pub(super) struct Listening(pub Vec<Arc<Signal>>);

impl Condition {
    pub fn new(kind: u32, value: i64) -> Result<Self> {
        Ok((kind < 4).then_some(Self(kind, value)).ok_or(INVALID_ARGUMENT)?)
    }

    pub fn holds(self, value: i64) -> bool {
        [value == self.1, value != self.1, value < self.1, value >= self.1][self.0 as usize]
    }
}

fn vacant_place() -> Result<u64> {
    if let Some(place) = VACANT.lock().pop_front() {
        return Ok(place);
    }
    let slab = Box::leak(Box::new(super::shared_span(&device::get(0)?.open()?, SLAB_BYTES)?)).address();
    VACANT.lock().extend((slab..slab + SLAB_BYTES).step_by(size_of::<Layout>()).skip(1));
    Ok(slab)
}

pub(super) fn destroy_all() {
    let all = std::mem::take(&mut *SIGNALS.write());
    all.values().for_each(|signal| signal.wake());
}

impl Signal {
    fn add(address: u64, page: Option<Arc<SharedPage>>) -> Arc<Self> {
        let signal = Arc::new(Self { address, page, failed: false.into(), listeners: Mutex::default() });
        SIGNALS.write().insert(address, signal.clone());
        signal
    }

    pub fn create(value: i64, shareable: bool) -> Result<Arc<Self>> {
        let page = shareable.then(SharedPage::new).transpose()?;
        let signal = Self::add(page.as_ref().map_or_else(vacant_place, |page| Ok(page.address()))?, page);
        signal.layout().kind.store(KIND_USER, SeqCst);
        signal.set_times([0; 2]);
        signal.value().store(value, SeqCst);
        Ok(signal)
    }

    /// Its value is the greatest index that it was rung with.
    pub(super) fn doorbell() -> Result<Arc<Self>> {
        Self::create(-1, false).inspect(|signal| signal.layout().kind.store(KIND_DOORBELL, SeqCst))
    }

    pub fn is_doorbell(&self) -> bool {
        self.layout().kind.load(SeqCst) == KIND_DOORBELL
    }

    pub fn export(&self) -> Result<Brief> {
        self.page.as_ref().ok_or(INVALID_ARGUMENT)?.export()
    }

    pub fn open(handle: Brief) -> Result<Arc<Self>> {
        SharedPage::open(handle).map(|page| Self::add(page.address(), Some(page)))
    }

    pub fn find(handle: u64) -> Result<Arc<Self>> {
        Ok(SIGNALS.read().get(&handle).cloned().ok_or(INVALID_SIGNAL)?)
    }

    /// The same where the null handle stands for no signal.
    pub fn find_optional(handle: u64) -> Result<Option<Arc<Self>>> {
        (handle != 0).then(|| Self::find(handle)).transpose()
    }

    /// Work that has been started keeps the signal.
    pub fn destroy(&self) {
        SIGNALS.write().remove(&self.address);
        self.wake();
    }

    /// Whether the signal was destroyed, and only those who listen to it are left.
    pub(super) fn is_orphan(self: &Arc<Self>) -> bool {
        let listeners = self.listeners.lock();
        Arc::strong_count(self) <= listeners.len()
    }

    pub fn handle(&self) -> u64 {
        self.address
    }

    fn layout(&self) -> &Layout {
        // SAFETY: the place is aligned, mapped and this signal's while it lives. Any bits make atomic numbers.
        unsafe { &*(self.address as *const Layout) }
    }

    pub fn value(&self) -> &AtomicI64 {
        &self.layout().value
    }

    pub fn load(&self) -> i64 {
        self.value().load(SeqCst)
    }

    /// Changes the value, wakes those who wait, and gives what `change` gave.
    pub fn change(&self, change: impl FnOnce(&AtomicI64) -> i64) -> i64 {
        let result = change(self.value());
        self.wake();
        result
    }

    pub fn store(&self, value: i64) {
        self.failed.store(false, SeqCst);
        // Several writers of a queue ring in any order.
        self.change(|word| if self.is_doorbell() { word.fetch_max(value, SeqCst) } else { word.swap(value, SeqCst) });
    }

    pub(super) fn wake(&self) {
        self.listeners.lock().iter().for_each(Thread::unpark);
    }

    /// Tells of the end of some work: the value falls by one, or becomes negative if the work failed.
    pub(super) fn complete(&self, succeeded: bool) {
        self.failed.fetch_or(!succeeded, SeqCst);
        self.change(|word| if succeeded { word.fetch_sub(1, SeqCst) } else { word.swap(-1, SeqCst) });
    }

    pub(super) fn has_failed(&self) -> bool {
        self.load() < 0 && self.failed.load(SeqCst)
    }

    /// When the work that last completed the signal started and ended, if that was timed.
    pub fn times(&self) -> [u64; 2] {
        self.layout().times.each_ref().map(|time| time.load(SeqCst))
    }

    pub(super) fn set_times(&self, times: [u64; 2]) {
        self.layout().times.iter().zip(times).for_each(|(place, time)| place.store(time, SeqCst));
    }
}

impl Drop for Signal {
    fn drop(&mut self) {
        if self.page.is_none() {
            VACANT.lock().push_back(self.address);
        }
    }
}

impl Listening {
    pub fn new(signals: Vec<Arc<Signal>>) -> Self {
        signals.iter().for_each(|signal| signal.listeners.lock().push(thread::current()));
        Self(signals)
    }
}

impl Drop for Listening {
    fn drop(&mut self) {
        for signal in &self.0 {
            let mut listeners = signal.listeners.lock();
            let own = listeners.iter().position(|listener| listener.id() == thread::current().id());
            own.map(|index| listeners.swap_remove(index));
        }
    }
}

/// How long to sleep in a wait that has taken this long.
pub(super) fn nap(waited: Duration) -> Duration {
    (waited / NAP_DIVISOR).clamp(NAPS[0], NAPS[1])
}

/// Waits until something that depends on the signals is true, and says whether it was before the time was up.
pub fn wait(signals: &[Arc<Signal>], limit: Duration, active: bool, is_true: &mut dyn FnMut() -> bool) -> bool {
    let (start, mut listening) = (Instant::now(), None);
    while !is_true() {
        let waited = start.elapsed();
        if waited >= limit {
            return false;
        } else if active && waited < EAGER {
            thread::yield_now();
        } else if listening.is_none() {
            listening = Some(Listening::new(signals.to_vec()));
        } else {
            thread::park_timeout(nap(waited).min(limit - waited));
        }
    }
    true
}

/// Which of some signals have been seen at zero, which is what barriers and copies wait for.
pub(super) struct Dependencies {
    pending: Vec<usize>,
    /// How many may still be pending at the end.
    spare: usize,
}

impl Dependencies {
    pub fn new(count: usize, any: bool) -> Self {
        Self { pending: (0..count).collect(), spare: if any { count.saturating_sub(1) } else { 0 } }
    }

    /// Looks again. It fails if work that was to complete one of them has failed.
    pub fn are_met(&mut self, signals: &[Arc<Signal>]) -> Result<bool> {
        self.pending.retain(|&index| signals[index].load() != 0);
        match self.pending.len() <= self.spare {
            false if self.pending.iter().any(|&index| signals[index].has_failed()) => Err(ERROR.into()),
            met => Ok(met),
        }
    }
}
