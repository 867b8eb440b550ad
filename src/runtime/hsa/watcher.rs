//! A thread that runs jobs, one at a time, when signals let them. It lives only while it has some.

use std::sync::Arc;
use std::thread::{self, Thread};
use std::time::Instant;

use super::signal::{self, Listening, Signal};
use crate::runtime::schedule::worker;
use crate::util::lock::Mutex;
use crate::util::lock::rank::Hsa;

/// Is called with its signals whenever they may have changed, until it says that it is done.
pub type Job = Box<dyn FnMut(&[Arc<Signal>]) -> bool + Send>;

/// The program's handlers. They may block, so the runtime's own jobs have another thread.
pub static HANDLERS: Watcher = Watcher::new();

pub struct Watcher(Mutex<State, Hsa>);

struct State {
    added: Vec<(Vec<Arc<Signal>>, Job)>,
    is_running: bool,
    thread: Option<Thread>,
}

impl Watcher {
    pub(super) const fn new() -> Self {
        Self(Mutex::new(State { added: Vec::new(), is_running: false, thread: None }))
    }

    /// Jobs are first called in the order of these calls. One is dropped when a signal of its can change no more.
    pub fn add(&'static self, signals: Vec<Arc<Signal>>, job: Job) {
        let mut state = self.0.lock();
        state.added.push((signals, job));
        state.thread.iter().for_each(Thread::unpark);
        if !std::mem::replace(&mut state.is_running, true) {
            worker::run_unawaited(|| self.watch());
        }
    }

    fn watch(&self) {
        let (mut jobs, mut since) = (Vec::<(Listening, Job)>::new(), Instant::now());
        loop {
            let mut state = self.0.lock();
            state.is_running = !(jobs.is_empty() && state.added.is_empty());
            state.thread = state.is_running.then(thread::current);
            if !state.is_running {
                return;
            }
            if !state.added.is_empty() {
                since = Instant::now();
            }
            jobs.extend(state.added.drain(..).map(|(signals, job)| (Listening::new(signals), job)));
            drop(state);
            jobs.retain_mut(|(Listening(signals), job)| {
                // First, so that the job sees the last value.
                let is_last = !signals.is_empty() && signals.iter().all(Signal::is_orphan);
                !job(signals) && !is_last
            });
            // A job that has waited may have used up the wake-up of one that was added.
            if !jobs.is_empty() && self.0.lock().added.is_empty() {
                thread::park_timeout(signal::nap(since.elapsed()));
            }
        }
    }
}
