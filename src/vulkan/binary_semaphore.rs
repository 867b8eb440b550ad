//! Binary semaphores that another API has exported, as the host can signal them and wait for them.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use ash::vk;

use super::semaphore::{Semaphore, require_import};
use super::{Adapter, Device, Error, Queue, Result, Timeline};
use crate::util::lock::{Mutex, MutexGuard, rank};
use crate::util::os_descriptor::Descriptor;

/// How long a binary semaphore that is dropped waits for its queue. After that both are leaked.
const PATIENCE: Duration = Duration::from_secs(1);

/// Idle queues of the devices that were opened for binary semaphores.
static SPARE_QUEUES: Mutex<Vec<Queue>, rank::Starter> = Mutex::new(Vec::new());

/// Only a queue can use a binary semaphore, and a queue that waits runs nothing else. So each has a queue to itself,
/// on a device that runs no commands, and that queue relays between it and timelines.
pub struct BinarySemaphore(Option<Relay>);

struct Relay {
    semaphore: Semaphore,
    queue: Queue,
    /// Releases the signals that were submitted ahead of their time.
    gate: Arc<Timeline>,
    orders: Mutex<Orders, rank::Starter>,
    fault: OnceLock<Error>,
}

struct Orders {
    /// The number that the last one has, or will have, as a submission. A signal's is also the gate's value for it.
    last: u64,
    /// Those that are not yet submitted, each a signal's number or else a wait. A thread is submitting the first.
    backlog: VecDeque<Option<u64>>,
}

impl BinarySemaphore {
    pub fn import(adapter: &Arc<Adapter>, file: &Descriptor) -> Result<Self> {
        require_import(adapter, vk::SemaphoreType::BINARY)?;
        let mut spare = SPARE_QUEUES.lock();
        let index = loop {
            match spare.iter().position(|queue| queue.device.adapter.identity == adapter.identity) {
                Some(index) => break index,
                None => spare.extend(Device::open(adapter)?.1),
            }
        };
        let device = &spare[index].device;
        let semaphore = Semaphore::import(device, vk::SemaphoreType::BINARY, file)?;
        let gate = Arc::new(Timeline::new(device)?);
        let orders = Mutex::new(Orders { last: spare[index].poll()?, backlog: VecDeque::new() });
        Ok(Self(Some(Relay { semaphore, gate, queue: spare.swap_remove(index), orders, fault: OnceLock::new() })))
    }

    fn relay(&self) -> &Relay {
        self.0.as_ref().expect("only dropping takes the relay")
    }

    /// Submits a signal, which happens when the timeline that is returned is raised to the value. Vulkan wants a
    /// signal submitted before its wait is, and the other side may submit that as soon as the HIP call returns.
    pub fn prepare_signal(&self) -> Result<(Arc<Timeline>, u64)> {
        let relay = self.relay();
        let mut orders = relay.orders.lock();
        let number = orders.last + 1;
        match orders.backlog.is_empty() {
            true => relay.submit(Some(number))?,
            false => orders.backlog.push_back(Some(number)),
        }
        orders.last = number;
        Ok((relay.gate.clone(), number))
    }

    /// Orders a wait, and returns its number. Mesa blocks the thread that submits one until its signal is under way,
    /// so `aside` may be called, and must then have another thread call [`BinarySemaphore::submit_backlog`].
    pub fn start_wait(&self, aside: impl FnOnce()) -> u64 {
        let mut orders = self.relay().orders.lock();
        orders.last += 1;
        orders.backlog.push_back(None);
        if orders.backlog.len() == 1 {
            aside();
        }
        orders.last
    }

    pub fn submit_backlog(&self) {
        let relay = self.relay();
        let mut orders = relay.orders.lock();
        while let Some(&order) = orders.backlog.front() {
            _ = MutexGuard::unlocked(&mut orders, || relay.submit(order));
            orders.backlog.pop_front();
        }
    }

    /// Sleeps until a wait has ended or the time is up, and says whether it has ended.
    pub fn finish_wait(&self, number: u64, limit: Duration) -> Result<bool> {
        self.relay().check()?;
        self.relay().queue.wait(number, limit)
    }
}

impl Relay {
    fn check(&self) -> Result<()> {
        self.fault.get().cloned().map_or(Ok(()), Err)
    }

    /// Submits a signal with this number, or else a wait. After one failure, the numbers would be wrong.
    fn submit(&self, signal: Option<u64>) -> Result<()> {
        self.check()?;
        let (gate, binary) = (self.gate.raw(), self.semaphore.raw);
        let wait = signal.map_or((binary, 0), |number| (gate, number));
        // SAFETY: both semaphores are of the queue's device, and the relay outlives its submissions.
        unsafe { self.queue.relay(wait, signal.map(|_| binary)) }.inspect_err(|error| _ = self.fault.set(error.clone()))
    }
}

impl Drop for BinarySemaphore {
    fn drop(&mut self) {
        let Some(mut relay) = self.0.take() else { return };
        match relay.queue.wait(relay.orders.get_mut().last, PATIENCE) {
            Ok(true) => SPARE_QUEUES.lock().push(relay.queue),
            _ => std::mem::forget(relay),
        }
    }
}
