//! Threads for jobs that may block. No job waits for another to end, and an idle thread ends.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use crate::util::lock::{Condvar, Mutex, MutexGuard};
use crate::util::{log, os};

const IDLE_LIFE: Duration = Duration::from_secs(5);
/// The usual stack of a C thread. Host functions and the driver's compiler expect it.
const STACK_BYTES: usize = 8 << 20;
/// While this many threads are in [`finishing`], a new one waits for the pause before its first job.
const CROWD: usize = 8;
const CROWD_PAUSE: Duration = Duration::from_millis(20);

struct Pool {
    jobs: VecDeque<Box<dyn FnOnce() + Send>>,
    /// The threads that are not running a job.
    idle: usize,
}

static POOL: Mutex<Pool> = Mutex::new(Pool { jobs: VecDeque::new(), idle: 0 });
static JOB_ADDED: Condvar = Condvar::new();
/// A thread could not be started, so jobs may be waiting with none to take them.
static IS_SHORT: AtomicBool = AtomicBool::new(false);
static FINISHING: AtomicUsize = AtomicUsize::new(0);
static UNFINISHED: AtomicUsize = AtomicUsize::new(0);

/// Runs a job that may call the driver, if only by dropping something.
pub fn run(job: impl FnOnce() + Send + 'static) {
    UNFINISHED.fetch_add(1, Ordering::AcqRel);
    run_unawaited(move || {
        job();
        UNFINISHED.fetch_sub(1, Ordering::AcqRel);
    });
}

/// Does the last part of a job, which takes turns at the driver with others. More threads would not hasten that.
pub fn finishing(part: impl FnOnce()) {
    FINISHING.fetch_add(1, Ordering::Relaxed);
    part();
    FINISHING.fetch_sub(1, Ordering::Relaxed);
}

/// Whether every job of [`run`] has ended, so that the driver may shut down.
pub fn are_done() -> bool {
    UNFINISHED.load(Ordering::Acquire) == 0
}

/// Runs a job that may last for ever, and that an exiting process leaves behind.
pub fn run_unawaited(job: impl FnOnce() + Send + 'static) {
    let mut pool = POOL.lock();
    pool.jobs.push_back(Box::new(job));
    // Whoever takes an earlier job sees to the next, so a burst of short jobs needs few threads.
    if pool.jobs.len() == 1 || pool.idle == 0 {
        summon(&mut pool);
    }
}

/// Tries again to start a thread that could not be started.
pub fn make_up() {
    if IS_SHORT.load(Ordering::Relaxed) {
        let mut pool = POOL.lock();
        IS_SHORT.store(false, Ordering::Relaxed);
        if !pool.jobs.is_empty() {
            summon(&mut pool);
        }
    }
}

/// Has some thread look at the jobs.
fn summon(pool: &mut Pool) {
    if pool.idle > 0 {
        return JOB_ADDED.notify_one();
    }
    let thread = std::thread::Builder::new().name("hipvk".into()).stack_size(STACK_BYTES);
    match os::without_signals(|| thread.spawn(work)) {
        Ok(_) => pool.idle += 1,
        Err(error) => {
            IS_SHORT.store(true, Ordering::Relaxed);
            log::notice(&format!("no new thread ({error}), so work waits; raise the limits on threads and memory"));
        }
    }
}

fn work() {
    if FINISHING.load(Ordering::Relaxed) >= CROWD {
        std::thread::sleep(CROWD_PAUSE);
    }
    let mut pool = POOL.lock();
    loop {
        if let Some(job) = pool.jobs.pop_front() {
            pool.idle -= 1;
            if !pool.jobs.is_empty() {
                summon(&mut pool);
            }
            MutexGuard::unlocked(&mut pool, job);
            pool.idle += 1;
        } else if JOB_ADDED.wait_for(&mut pool, IDLE_LIFE).timed_out() && pool.jobs.is_empty() {
            pool.idle -= 1;
            return;
        }
    }
}
