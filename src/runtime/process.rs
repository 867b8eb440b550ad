//! What exit and fork do to a runtime that has started.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::schedule::worker;
use super::{Error, Result, checker, device};
use crate::abi::{hipErrorDeinitialized, hipErrorNotInitialized};
use crate::util::{log, os};
use crate::vulkan;

/// How long an exiting process waits for work that it left unfinished.
const EXIT_PATIENCE: Duration = Duration::from_secs(3);
/// The memory checker learns of a kernel's faults only at its end, and checked kernels are slow.
const CHECKED_EXIT_PATIENCE: Duration = Duration::from_secs(30);

static FORKED: AtomicBool = AtomicBool::new(false);

/// Call this when an adapter is found, and again once it has run a shader. Exit handlers run last in, first out, so
/// ours then runs while the driver and its compiler are still whole.
pub fn watch() {
    os::at_exit(exiting);
    static FORK_HANDLER: Once = Once::new();
    FORK_HANDLER.call_once(|| os::in_forked_child(forked));
}

/// Fails in a child that was forked after the runtime started: it has neither our threads nor the driver's, and any
/// lock may be held for good.
pub fn check() -> Result<()> {
    if FORKED.load(Ordering::Relaxed) {
        let cause = "this process was forked after its parent's first HIP call; fork before that call, or exec";
        return Err(Error::with_cause(hipErrorNotInitialized, cause));
    }
    Ok(())
}

extern "C" fn forked() {
    FORKED.store(true, Ordering::Relaxed);
    vulkan::abandon();
}

fn exiting(status: i32) {
    // In a child, NVIDIA's exit handler crashes, and first stops the device that the parent is using. Mesa's waits
    // for threads that the child lacks.
    if FORKED.load(Ordering::Relaxed) {
        os::end_process(status);
    }
    if vulkan::is_abandoned() {
        return;
    }
    let deadline = Instant::now() + if checker::is_on() { CHECKED_EXIT_PATIENCE } else { EXIT_PATIENCE };
    let contexts = device::open_contexts();
    // With no context open, a worker may still be destroying a device that was lost.
    let is_quiet = || contexts.iter().all(|context| context.engine.is_idle()) && worker::are_done();
    while !is_quiet() && Instant::now() < deadline {
        std::thread::sleep(Duration::from_micros(100));
    }
    // There the driver outlasts all the program's exit handlers.
    if cfg!(windows) {
        return;
    }
    for context in contexts {
        if !context.engine.is_idle() {
            if checker::is_on() {
                log::notice("the program ended before its kernels did, so their memory faults are not reported");
            }
            context.engine.fail(hipErrorDeinitialized.into());
        }
    }
    vulkan::abandon();
}
