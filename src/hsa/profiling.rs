//! The times of kernels and copies, which their completion signals keep.

use std::ffi::c_int;
use std::sync::atomic::Ordering::SeqCst;

use super::agent::Agent;
use super::boundary::*;
use super::queue::with_processor;
use crate::runtime::hsa::signal::Signal;
use crate::runtime::hsa::transfer;

fn tell_times(signal: Handle, times: Out<[u64; 2]>) -> Result<()> {
    match Signal::find(signal)?.times() {
        [0, 0] => Err(Error::with_cause(ERROR, "no timed work has completed this signal; enable profiling first")),
        found => times.set(found),
    }
}

pub extern "C" fn hsa_amd_profiling_set_profiler_enabled(queue: Handle, enable: c_int) -> Status {
    hsa!(hsa_amd_profiling_set_profiler_enabled(queue, enable), {
        with_processor(queue, &|processor| {
            processor.timed.store(enable != 0, SeqCst);
            Ok(())
        })
    })
}

/// The device measures the length. The start is the later of the kernel's submission and the end of the timed one before.
pub extern "C" fn hsa_amd_profiling_get_dispatch_time(agent: Handle, signal: Handle, times: Out<[u64; 2]>) -> Status {
    hsa!(hsa_amd_profiling_get_dispatch_time(agent, signal, times), {
        Agent::find_device(agent)?;
        tell_times(signal, times)
    })
}

/// The times in a signal are in the system's ticks already.
pub extern "C" fn hsa_amd_profiling_convert_tick_to_system_domain(
    agent: Handle,
    tick: u64,
    result: Out<u64>,
) -> Status {
    hsa!(hsa_amd_profiling_convert_tick_to_system_domain(agent, tick, result), {
        Agent::find_device(agent)?;
        result.set(tick)
    })
}

pub extern "C" fn hsa_amd_profiling_async_copy_enable(enable: bool) -> Status {
    hsa!(hsa_amd_profiling_async_copy_enable(enable), {
        transfer::time_copies(enable);
        Ok(())
    })
}

pub extern "C" fn hsa_amd_profiling_get_async_copy_time(signal: Handle, times: Out<[u64; 2]>) -> Status {
    hsa!(hsa_amd_profiling_get_async_copy_time(signal, times), tell_times(signal, times))
}
