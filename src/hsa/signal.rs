//! Signals: their atomic operations, waits, groups and handlers. Every operation is sequentially consistent.

use std::sync::Arc;
use std::sync::atomic::AtomicI64;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use super::agent::Agent;
use super::boundary::*;
use crate::runtime::handles::Handles;
use crate::runtime::hsa::signal::{self, Condition, Signal};
use crate::runtime::hsa::watcher::HANDLERS;

const WAIT_ACTIVE: u32 = 1;
const ATTRIBUTE_IPC: u64 = 2;
const TIMED_OUT: i64 = u32::MAX as i64;

static GROUPS: Handles<Arc<[Handle]>> = Handles::new();

type Handler = Option<extern "C" fn(i64, usize) -> bool>;
type Function = Option<extern "C" fn(usize)>;

pub fn destroy_groups() {
    GROUPS.remove_where(|_| true);
}

pub fn find_all(handles: In<Handle>, count: u32) -> Result<Vec<Arc<Signal>>> {
    handles.list(count as usize)?.iter().map(|&handle| Signal::find(handle)).collect()
}

fn check_consumers(consumers: In<Handle>, count: u32) -> Result<()> {
    let handles = consumers.list(count as usize)?;
    require((1..handles.len()).all(|index| !handles[..index].contains(&handles[index])))?;
    Agent::find_all(consumers, count as usize).map(drop)
}

fn create(value: i64, count: u32, consumers: In<Handle>, attributes: u64, signal: Out<Handle>) -> Result<()> {
    check_consumers(consumers, count)?;
    signal.checked()?.set(Signal::create(value, attributes & ATTRIBUTE_IPC != 0)?.handle())
}

fn change(
    signal: Handle,
    operation: fn(&AtomicI64, i64, std::sync::atomic::Ordering) -> i64,
    value: i64,
) -> Result<i64> {
    Ok(Signal::find(signal)?.change(|word| operation(word, value, SeqCst)))
}

/// The handle is the address of an `amd_signal_t`, which the first device's kernels can store to.
pub extern "C" fn hsa_signal_create(value: i64, count: u32, consumers: In<Handle>, signal: Out<Handle>) -> Status {
    hsa!(hsa_signal_create(value, count, consumers, signal), create(value, count, consumers, 0, signal))
}

/// A GPU's kernels cannot reach one that processes share.
pub extern "C" fn hsa_amd_signal_create(
    value: i64,
    count: u32,
    consumers: In<Handle>,
    attributes: u64,
    signal: Out<Handle>,
) -> Status {
    hsa!(hsa_amd_signal_create(value, count, consumers, attributes, signal), {
        create(value, count, consumers, attributes, signal)
    })
}

pub extern "C" fn hsa_signal_destroy(signal: Handle) -> Status {
    hsa!(hsa_signal_destroy(signal), {
        let signal = Signal::find_optional(signal)?.filter(|signal| !signal.is_doorbell());
        signal.map(|signal| signal.destroy()).ok_or(Error::new(INVALID_ARGUMENT))
    })
}

/// Those who wait see a store through it within 10 ms.
pub extern "C" fn hsa_amd_signal_value_pointer(signal: Handle, pointer: Out<*mut i64>) -> Status {
    hsa!(hsa_amd_signal_value_pointer(signal, pointer), pointer.set(Signal::find(signal)?.value().as_ptr()))
}

pub extern "C" fn hsa_signal_load_scacquire(signal: Handle) -> i64 {
    hsa_value!(hsa_signal_load_scacquire(signal), 0, Ok(Signal::find(signal)?.load()))
}

pub extern "C" fn hsa_signal_store_screlease(signal: Handle, value: i64) {
    hsa_value!(
        hsa_signal_store_screlease(signal, value),
        0,
        Signal::find(signal).map(|it| it.store(value)).and(Ok(value))
    );
}

pub extern "C" fn hsa_signal_silent_store_screlease(signal: Handle, value: i64) {
    hsa_value!(
        hsa_signal_silent_store_screlease(signal, value),
        0,
        Ok(Signal::find(signal)?.value().swap(value, SeqCst))
    );
}

pub extern "C" fn hsa_signal_exchange_scacq_screl(signal: Handle, value: i64) -> i64 {
    hsa_value!(hsa_signal_exchange_scacq_screl(signal, value), 0, change(signal, AtomicI64::swap, value))
}

pub extern "C" fn hsa_signal_cas_scacq_screl(signal: Handle, expected: i64, value: i64) -> i64 {
    hsa_value!(hsa_signal_cas_scacq_screl(signal, expected, value), 0, {
        let exchange =
            |word: &AtomicI64| word.compare_exchange(expected, value, SeqCst, SeqCst).unwrap_or_else(|seen| seen);
        Ok(Signal::find(signal)?.change(exchange))
    })
}

pub extern "C" fn hsa_signal_add_scacq_screl(signal: Handle, value: i64) {
    hsa_value!(hsa_signal_add_scacq_screl(signal, value), 0, change(signal, AtomicI64::fetch_add, value));
}

pub extern "C" fn hsa_signal_subtract_scacq_screl(signal: Handle, value: i64) {
    hsa_value!(hsa_signal_subtract_scacq_screl(signal, value), 0, change(signal, AtomicI64::fetch_sub, value));
}

pub extern "C" fn hsa_signal_and_scacq_screl(signal: Handle, value: i64) {
    hsa_value!(hsa_signal_and_scacq_screl(signal, value), 0, change(signal, AtomicI64::fetch_and, value));
}

pub extern "C" fn hsa_signal_or_scacq_screl(signal: Handle, value: i64) {
    hsa_value!(hsa_signal_or_scacq_screl(signal, value), 0, change(signal, AtomicI64::fetch_or, value));
}

pub extern "C" fn hsa_signal_xor_scacq_screl(signal: Handle, value: i64) {
    hsa_value!(hsa_signal_xor_scacq_screl(signal, value), 0, change(signal, AtomicI64::fetch_xor, value));
}

/// It returns early only when its time is up.
pub extern "C" fn hsa_signal_wait_scacquire(signal: Handle, condition: u32, value: i64, ticks: u64, state: u32) -> i64 {
    hsa_value!(hsa_signal_wait_scacquire(signal, condition, value, ticks, state), 0, {
        let (signals, condition, mut seen) = ([Signal::find(signal)?], Condition::new(condition, value)?, 0);
        signal::wait(&signals, Duration::from_nanos(ticks), state == WAIT_ACTIVE, &mut || {
            seen = signals[0].load();
            condition.holds(seen)
        });
        Ok(seen)
    })
}

/// Waits until one or `all` of the signals have met their conditions, leaving out those that do not exist. Gives the value
/// with which each met it, unless the time was up.
fn wait_for(
    handles: &[Handle],
    conditions: In<u32>,
    values: In<i64>,
    all: bool,
    ticks: u64,
    state: u32,
) -> Result<Option<Vec<Option<i64>>>> {
    let pairs = conditions.list(handles.len())?.iter().zip(values.list(handles.len())?);
    let conditions = pairs.map(|(&kind, &value)| Condition::new(kind, value)).collect::<Result<Vec<_>>>()?;
    let (indices, signals): (Vec<_>, Vec<_>) =
        handles.iter().enumerate().filter_map(|(index, &handle)| Some((index, Signal::find(handle).ok()?))).unzip();
    let (wanted, mut met) = (if all { signals.len() } else { 1 }, vec![None; handles.len()]);
    let in_time = wanted <= signals.len()
        && signal::wait(&signals, Duration::from_nanos(ticks), state == WAIT_ACTIVE, &mut || {
            for (&index, signal) in indices.iter().zip(&signals) {
                met[index] = met[index].or(Some(signal.load()).filter(|&value| conditions[index].holds(value)));
            }
            met.iter().flatten().count() >= wanted
        });
    Ok(in_time.then_some(met))
}

/// The index of the first signal that met its condition, and its value.
fn first(met: Option<Vec<Option<i64>>>) -> Option<(usize, i64)> {
    met?.into_iter().enumerate().find_map(|(index, value)| Some((index, value?)))
}

pub extern "C" fn hsa_amd_signal_wait_any(
    count: u32,
    signals: In<Handle>,
    conditions: In<u32>,
    values: In<i64>,
    ticks: u64,
    state: u32,
    value: Out<i64>,
) -> u32 {
    hsa_value!(hsa_amd_signal_wait_any(count, signals, conditions, values, ticks, state, value), TIMED_OUT, {
        let found = first(wait_for(signals.list(count as usize)?, conditions, values, false, ticks, state)?);
        Ok(found.inspect(|(_, seen)| value.offer(*seen)).map_or(TIMED_OUT, |(index, _)| index as i64))
    }) as u32
}

pub extern "C" fn hsa_amd_signal_wait_all(
    count: u32,
    signals: In<Handle>,
    conditions: In<u32>,
    values: In<i64>,
    ticks: u64,
    state: u32,
    seen: Out<i64>,
) -> u32 {
    hsa_value!(hsa_amd_signal_wait_all(count, signals, conditions, values, ticks, state, seen), TIMED_OUT, {
        let Some(met) = wait_for(signals.list(count as usize)?, conditions, values, true, ticks, state)? else {
            return Ok(TIMED_OUT);
        };
        _ = seen.set_all(&met.into_iter().map(Option::unwrap_or_default).collect::<Vec<_>>());
        Ok(0)
    }) as u32
}

pub extern "C" fn hsa_signal_group_create(
    count: u32,
    signals: In<Handle>,
    consumer_count: u32,
    consumers: In<Handle>,
    group: Out<Handle>,
) -> Status {
    hsa!(hsa_signal_group_create(count, signals, consumer_count, consumers, group), {
        require(count > 0 && consumer_count > 0)?;
        check_consumers(consumers, consumer_count).and(find_all(signals, count))?;
        group.checked()?.set(GROUPS.insert(signals.list(count as usize)?.into()))
    })
}

pub extern "C" fn hsa_signal_group_destroy(group: Handle) -> Status {
    hsa!(hsa_signal_group_destroy(group), GROUPS.remove(group).map(drop).ok_or(Error::new(INVALID_SIGNAL_GROUP)))
}

pub extern "C" fn hsa_signal_group_wait_any_scacquire(
    group: Handle,
    conditions: In<u32>,
    values: In<i64>,
    state: u32,
    signal: Out<Handle>,
    value: Out<i64>,
) -> Status {
    hsa!(hsa_signal_group_wait_any_scacquire(group, conditions, values, state, signal, value), {
        let handles = GROUPS.get(group).ok_or(INVALID_SIGNAL_GROUP)?;
        signal.checked().and(value.checked())?;
        let (index, seen) =
            first(wait_for(&handles, conditions, values, false, u64::MAX, state)?).ok_or(INVALID_SIGNAL)?;
        signal.set(handles[index]).and(value.set(seen))
    })
}

/// Handlers run one at a time, on a thread of the runtime.
pub extern "C" fn hsa_amd_signal_async_handler(
    signal: Handle,
    condition: u32,
    value: i64,
    handler: Handler,
    data: usize,
) -> Status {
    hsa!(hsa_amd_signal_async_handler(signal, condition, value, handler, data), {
        let (handler, condition) = (handler.ok_or(INVALID_ARGUMENT)?, Condition::new(condition, value)?);
        let job = move |signals: &[Arc<Signal>]| {
            let value = signals[0].load();
            condition.holds(value) && !handler(value, data)
        };
        Signal::find(signal).map(|signal| HANDLERS.add(vec![signal], Box::new(job)))
    })
}

/// It runs on the handlers' thread.
pub extern "C" fn hsa_amd_async_function(function: Function, data: usize) -> Status {
    hsa!(hsa_amd_async_function(function, data), {
        let function = function.ok_or(INVALID_ARGUMENT)?;
        let job = move |_: &[Arc<Signal>]| {
            function(data);
            true
        };
        HANDLERS.add(Vec::new(), Box::new(job));
        Ok(())
    })
}
