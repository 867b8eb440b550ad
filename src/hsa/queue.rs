//! Queues: making them, their indices and settings, their failures, and tools that intercept them.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;

use super::agent::{self, Agent};
use super::boundary::*;
use super::pool::Pool;
use crate::runtime::device;
use crate::runtime::hsa::queue::{self, MOST_PACKETS, Packet, Processor, Queue, TYPE_COOPERATIVE};
use crate::runtime::hsa::signal::Signal;
use crate::runtime::stream::{GREATEST_PRIORITY, LEAST_PRIORITY};
use crate::util::lock::Mutex;

const EVENT_HARDWARE_EXCEPTION: u64 = 1;

type OnError = Option<extern "C" fn(Status, Handle, usize)>;
/// `hsa_amd_event_t`: its type, the agent, and what else that type has.
type Event = [u64; 4];
type OnEvent = extern "C" fn(&Event, usize) -> Status;
type Writer = extern "C" fn(In<[u32; 16]>, u64);
type Intercept = Option<extern "C" fn(*const Packet, u64, u64, usize, Writer)>;

static EVENT_HANDLERS: Mutex<Vec<(OnEvent, usize)>> = Mutex::new(Vec::new());

pub fn forget_event_handlers() {
    EVENT_HANDLERS.lock().clear();
}

fn create(agent: Handle, size: u32, kind: u32, callback: OnError, data: usize) -> Result<Arc<Queue>> {
    let device = Agent::find(agent)?.device().ok_or(INVALID_QUEUE_CREATION)?;
    require(size.is_power_of_two() && size <= MOST_PACKETS && kind <= TYPE_COOPERATIVE)?;
    if kind == TYPE_COOPERATIVE && device.processors().most_waves.is_none() {
        return Err(INVALID_QUEUE_CREATION.into());
    }
    let on_failure = move |status, queue| {
        if device.context().is_err() {
            let handlers = EVENT_HANDLERS.lock().clone();
            handlers.iter().for_each(|(handler, data)| _ = handler(&[EVENT_HARDWARE_EXCEPTION, agent, 1, 0], *data));
        }
        callback.inspect(|callback| callback(status, queue, data));
    };
    Queue::create(&device.context()?, size, kind, Box::new(on_failure))
}

pub fn with_processor(queue: Handle, action: &dyn Fn(&Processor) -> Result<()>) -> Result<()> {
    action(Queue::find(queue)?.processor.as_ref().ok_or(INVALID_QUEUE)?)
}

/// The two sizes of segments are only hints, and are ignored.
pub extern "C" fn hsa_queue_create(
    agent: Handle,
    size: u32,
    kind: u32,
    callback: OnError,
    data: usize,
    private: u32,
    group: u32,
    queue: Out<Handle>,
) -> Status {
    hsa!(hsa_queue_create(agent, size, kind, callback, data, private, group, queue), {
        queue.checked()?.set(create(agent, size, kind, callback, data)?.handle())
    })
}

/// Its ring is in system memory, whatever the region.
pub extern "C" fn hsa_soft_queue_create(
    region: Handle,
    size: u32,
    kind: u32,
    features: u32,
    doorbell: Handle,
    queue: Out<Handle>,
) -> Status {
    hsa!(hsa_soft_queue_create(region, size, kind, features, doorbell, queue), {
        Pool::find(region, INVALID_REGION)?;
        require(size.is_power_of_two() && size <= MOST_PACKETS && kind < TYPE_COOPERATIVE && doorbell != 0)?;
        queue.checked()?.set(Queue::create_soft(size, kind, features, Signal::find(doorbell)?)?.handle())
    })
}

/// It waits for the kernels that have started.
pub extern "C" fn hsa_queue_destroy(queue: Handle) -> Status {
    hsa!(hsa_queue_destroy(queue), Queue::find(queue).map(|queue| queue.destroy()))
}

/// It waits for the kernels that have started, as Vulkan cannot abort them.
pub extern "C" fn hsa_queue_inactivate(queue: Handle) -> Status {
    hsa!(hsa_queue_inactivate(queue), Queue::find(queue).map(|queue| queue.inactivate()))
}

pub extern "C" fn hsa_queue_load_read_index_scacquire(queue: Handle) -> i64 {
    hsa_value!(hsa_queue_load_read_index_scacquire(queue), 0, Ok(Queue::find(queue)?.read_index().load(SeqCst) as i64))
}

pub extern "C" fn hsa_queue_load_write_index_scacquire(queue: Handle) -> i64 {
    hsa_value!(
        hsa_queue_load_write_index_scacquire(queue),
        0,
        Ok(Queue::find(queue)?.write_index().load(SeqCst) as i64)
    )
}

pub extern "C" fn hsa_queue_store_read_index_screlease(queue: Handle, value: u64) {
    hsa_value!(hsa_queue_store_read_index_screlease(queue, value), 0, {
        Ok(Queue::find(queue)?.read_index().swap(value, SeqCst) as i64)
    });
}

pub extern "C" fn hsa_queue_store_write_index_screlease(queue: Handle, value: u64) {
    hsa_value!(hsa_queue_store_write_index_screlease(queue, value), 0, {
        Ok(Queue::find(queue)?.write_index().swap(value, SeqCst) as i64)
    });
}

pub extern "C" fn hsa_queue_add_write_index_scacq_screl(queue: Handle, value: u64) -> i64 {
    hsa_value!(hsa_queue_add_write_index_scacq_screl(queue, value), 0, {
        Ok(Queue::find(queue)?.write_index().fetch_add(value, SeqCst) as i64)
    })
}

pub extern "C" fn hsa_queue_cas_write_index_scacq_screl(queue: Handle, expected: u64, value: u64) -> i64 {
    hsa_value!(hsa_queue_cas_write_index_scacq_screl(queue, expected, value), 0, {
        let outcome = Queue::find(queue)?.write_index().compare_exchange(expected, value, SeqCst, SeqCst);
        Ok(outcome.unwrap_or_else(|seen| seen) as i64)
    })
}

pub extern "C" fn hsa_amd_queue_get_info(queue: Handle, attribute: u32, value: Answer) -> Status {
    hsa!(hsa_amd_queue_get_info(queue, attribute, value), {
        with_processor(queue, &|processor| match attribute {
            /* AGENT */ 0 => value.give(agent::handle_of(processor.context.ordinal())),
            /* DOORBELL_ID */ 1 => value.give(Queue::find(queue)?.doorbell.handle()),
            _ => require(false),
        })
    })
}

/// As a stream's priority: the highest gets a Vulkan queue that the others keep off, if there are enough.
pub extern "C" fn hsa_amd_queue_set_priority(queue: Handle, priority: u32) -> Status {
    hsa!(hsa_amd_queue_set_priority(queue, priority), {
        with_processor(queue, &|processor| {
            let level =
                [LEAST_PRIORITY, 0, GREATEST_PRIORITY].get(priority as usize).copied().ok_or(INVALID_ARGUMENT)?;
            processor.priority.store(level, SeqCst);
            Ok(())
        })
    })
}

/// The mask can be read back, but Vulkan cannot keep work off the other compute units.
pub extern "C" fn hsa_amd_queue_cu_set_mask(queue: Handle, bits: u32, mask: In<u32>) -> Status {
    hsa!(hsa_amd_queue_cu_set_mask(queue, bits, mask), {
        with_processor(queue, &|processor| {
            require(bits.is_multiple_of(32))?;
            *processor.compute_units.lock() = Some(mask.list(bits as usize / 32)?.to_vec()).filter(|_| bits > 0);
            Ok(())
        })
    })
}

pub extern "C" fn hsa_amd_queue_cu_get_mask(queue: Handle, bits: u32, mask: Out<u32>) -> Status {
    hsa!(hsa_amd_queue_cu_get_mask(queue, bits, mask), {
        with_processor(queue, &|processor| {
            require(bits > 0 && bits.is_multiple_of(32))?;
            let (units, named) =
                (device::get(processor.context.ordinal())?.processors().count, processor.compute_units.lock());
            let word = |index: u32| {
                let present = ((1u64 << units.saturating_sub(32 * index).min(32)) - 1) as u32;
                present & named.as_ref().map_or(u32::MAX, |words| words.get(index as usize).copied().unwrap_or(0))
            };
            mask.set_all(&(0..bits / 32).map(word).collect::<Vec<_>>())
        })
    })
}

/// The handler hears of a hardware exception when a queue finds its device failed, by a trap or by its loss.
pub extern "C" fn hsa_amd_register_system_event_handler(handler: Option<OnEvent>, data: usize) -> Status {
    hsa!(hsa_amd_register_system_event_handler(handler, data), {
        handler.map(|handler| EVENT_HANDLERS.lock().push((handler, data))).ok_or(Error::new(INVALID_ARGUMENT))
    })
}

pub extern "C" fn hsa_amd_queue_intercept_create(
    agent: Handle,
    size: u32,
    kind: u32,
    callback: OnError,
    data: usize,
    private: u32,
    group: u32,
    queue: Out<Handle>,
) -> Status {
    hsa!(hsa_amd_queue_intercept_create(agent, size, kind, callback, data, private, group, queue), {
        let made = queue.checked().and_then(|_| create(agent, size, kind, callback, data))?;
        made.processor.iter().for_each(|processor| *processor.interceptors.lock() = Some(Vec::new()));
        queue.set(made.handle())
    })
}

/// The handler runs on the queue's thread, and not on the one that rings the doorbell.
pub extern "C" fn hsa_amd_queue_intercept_register(queue: Handle, handler: Intercept, data: usize) -> Status {
    extern "C" fn write(packets: In<[u32; 16]>, count: u64) {
        queue::write_intercepted(packets.list(count as usize).unwrap_or_default());
    }
    hsa!(hsa_amd_queue_intercept_register(queue, handler, data), {
        let handler = handler.ok_or(INVALID_ARGUMENT)?;
        with_processor(queue, &|processor| {
            let call =
                move |packets: &[Packet], index| handler(packets.as_ptr(), packets.len() as u64, index, data, write);
            processor.interceptors.lock().as_mut().ok_or(INVALID_QUEUE)?.push(Arc::new(call));
            Ok(())
        })
    })
}
