//! Semaphores that another API has exported as opaque files, and that the host signals and waits for.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use ash::{khr, vk};

use super::buffer::lacks;
use super::external::hand_over;
use super::{Ability, Adapter, Device, Error, Queue, Result};
use crate::util::lock::{Mutex, MutexGuard, rank};
use crate::util::os_descriptor::Descriptor;

const FILE: vk::ExternalSemaphoreHandleTypeFlags = vk::ExternalSemaphoreHandleTypeFlags::OPAQUE_FD;
/// How long a binary semaphore that is dropped waits for its queue. After that both are leaked.
const PATIENCE: Duration = Duration::from_secs(1);

/// Idle queues of the devices that were opened for binary semaphores.
static SPARE_QUEUES: Mutex<Vec<Queue>, rank::Starter> = Mutex::new(Vec::new());

struct Semaphore {
    device: Arc<Device>,
    raw: vk::Semaphore,
}

pub struct Timeline {
    semaphore: Semaphore,
    signalling: Mutex<()>,
}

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

fn require_import(adapter: &Adapter, kind: vk::SemaphoreType) -> Result<()> {
    let mut kind = vk::SemaphoreTypeCreateInfo::default().semaphore_type(kind);
    let info = vk::PhysicalDeviceExternalSemaphoreInfo::default().handle_type(FILE).push_next(&mut kind);
    let (instance, mut has) = (&adapter.instance.raw, vk::ExternalSemaphoreProperties::default());
    super::device::whole_driver()?;
    // SAFETY: the query and the structures belong to Vulkan 1.2.
    unsafe { instance.get_physical_device_external_semaphore_properties(adapter.physical, &info, &mut has) };
    let importable = has.external_semaphore_features.contains(vk::ExternalSemaphoreFeatureFlags::IMPORTABLE);
    match importable && adapter.has(Ability::ExternalSemaphores) {
        true => Ok(()),
        false => Err(lacks("an external semaphore", "VK_KHR_external_semaphore_fd with opaque files of this type")),
    }
}

impl Semaphore {
    fn new(device: &Arc<Device>, kind: vk::SemaphoreType) -> Result<Self> {
        let mut kind = vk::SemaphoreTypeCreateInfo::default().semaphore_type(kind);
        // SAFETY: the device has timeline semaphores.
        let raw =
            unsafe { device.raw.create_semaphore(&vk::SemaphoreCreateInfo::default().push_next(&mut kind), None) }?;
        Ok(Self { device: device.clone(), raw })
    }

    fn import(device: &Arc<Device>, kind: vk::SemaphoreType, file: &Descriptor) -> Result<Self> {
        let semaphore = Self::new(device, kind)?;
        let importer = khr::external_semaphore_fd::Device::new(&device.adapter.instance.raw, &device.raw);
        let info = vk::ImportSemaphoreFdInfoKHR::default().semaphore(semaphore.raw).handle_type(FILE);
        // SAFETY: the extension is on, the semaphore is unused, and the driver checks that the file is its own.
        hand_over(file, |number| unsafe { importer.import_semaphore_fd(&info.fd(number)) })?;
        Ok(semaphore)
    }
}

impl Drop for Semaphore {
    fn drop(&mut self) {
        // SAFETY: only a relay submits a semaphore, and it keeps it until the submissions have ended.
        self.device.destroyer().inspect(|device| unsafe { device.destroy_semaphore(self.raw, None) });
    }
}

impl Timeline {
    fn new(semaphore: Semaphore) -> Self {
        Self { semaphore, signalling: Mutex::new(()) }
    }

    pub fn import(device: &Arc<Device>, file: &Descriptor) -> Result<Self> {
        require_import(&device.adapter, vk::SemaphoreType::TIMELINE)?;
        Semaphore::import(device, vk::SemaphoreType::TIMELINE, file).map(Self::new)
    }

    /// Raises the value. A timeline cannot fall, so one that is there already stays as it is.
    pub fn signal(&self, value: u64) -> Result<()> {
        let (Semaphore { device, raw }, _alone) = (&self.semaphore, self.signalling.lock());
        device.running()?;
        // SAFETY: the semaphore is a live timeline, and the new value is the greater.
        unsafe {
            if device.raw.get_semaphore_counter_value(*raw)? < value {
                device.raw.signal_semaphore(&vk::SemaphoreSignalInfo::default().semaphore(*raw).value(value))?;
            }
        }
        Ok(())
    }

    /// Sleeps until the value is reached or the time is up, and says whether it is reached.
    pub fn wait(&self, value: u64, limit: Duration) -> Result<bool> {
        // SAFETY: the semaphore is a live timeline.
        unsafe { self.semaphore.device.wait_for(self.semaphore.raw, value, limit) }
    }
}

impl Device {
    /// Sleeps until a timeline has reached a value or the time is up, and says whether it has.
    ///
    /// # Safety
    /// The semaphore is a live timeline of this device.
    pub(super) unsafe fn wait_for(&self, timeline: vk::Semaphore, value: u64, limit: Duration) -> Result<bool> {
        self.running()?;
        let (timeline, value) = ([timeline], [value]);
        let info = vk::SemaphoreWaitInfo::default().semaphores(&timeline).values(&value);
        // SAFETY: as this function requires.
        match unsafe { self.raw.wait_semaphores(&info, limit.as_nanos().try_into().unwrap_or(u64::MAX)) } {
            Ok(()) => Ok(true),
            Err(vk::Result::TIMEOUT) => Ok(false),
            Err(error) => Err(error.into()),
        }
    }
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
        let gate = Arc::new(Timeline::new(Semaphore::new(device, vk::SemaphoreType::TIMELINE)?));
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
        let (gate, binary) = (self.gate.semaphore.raw, self.semaphore.raw);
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
