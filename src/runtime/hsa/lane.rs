//! A stream, and a thread that tells in order of the end of its work. Unlike a host function, that holds up no later work.

use std::sync::{Arc, mpsc};

use super::now;
use super::signal::Signal;
use crate::runtime::schedule::{Command, Point, Role, Timestamp, worker};
use crate::runtime::stream::Stream;
use crate::runtime::{Context, Error, Result, event};

pub struct Lane {
    pub stream: Stream,
    endings: mpsc::Sender<Ending>,
}

/// The host's time before some work was enqueued, and the device's time before it ran.
pub struct Start(u64, Arc<Timestamp>);

struct Ending {
    point: Point,
    outcome: Result<()>,
    signal: Option<Arc<Signal>>,
    times: Option<(Start, Arc<Timestamp>)>,
}

impl Lane {
    /// `on_failure` hears of each failure before a signal tells of it.
    pub fn new(context: &Arc<Context>, on_failure: Box<dyn Fn(&Error) + Send>) -> Self {
        let (endings, ended) = mpsc::channel();
        let stream = Stream::apart(context.clone());
        let context = context.clone();
        worker::run_unawaited(move || report(&context, &ended, &on_failure));
        Self { stream, endings }
    }

    /// A stream has one priority, so a change waits for the work so far and takes another stream.
    pub fn set_priority(&mut self, priority: i32) -> Result<()> {
        if priority != self.stream.priority {
            self.stream.synchronize()?;
            self.stream = Stream::new(self.stream.context.clone(), Role::NonBlocking, priority);
        }
        Ok(())
    }

    /// Call this before work that is to be timed.
    pub fn start(&self) -> Start {
        let start = Start(now(), Arc::default());
        self.stream.enqueue([Command::Marker(Some(start.1.clone()))]);
        start
    }

    /// Completes the signal when the work so far has ended. The outcome is that of enqueueing the last piece.
    pub fn end(&self, outcome: Result<()>, signal: Option<Arc<Signal>>, start: Option<Start>) {
        let times = start.map(|start| (start, Arc::<Timestamp>::default()));
        let point = self.stream.enqueue([Command::Marker(times.as_ref().map(|(_, stop)| stop.clone()))]);
        // The thread ends only after the sender.
        _ = self.endings.send(Ending { point, outcome, signal, times });
    }
}

fn report(context: &Context, ended: &mpsc::Receiver<Ending>, on_failure: &dyn Fn(&Error)) {
    let mut last_end = 0;
    for Ending { point, outcome, signal, times } in ended {
        let outcome = point.wait().and(outcome).inspect_err(on_failure);
        let Some(signal) = signal else { continue };
        if let Some((Start(enqueued, start), stop)) = times
            && let Some((start, stop)) = start.get().zip(stop.get())
        {
            // The length is the device's measure. The start is the earliest that the host's clock allows.
            let begin = enqueued.max(last_end);
            last_end = now().min(begin + event::nanoseconds_between(context, *start, *stop) as u64);
            signal.set_times([begin, last_end]);
        }
        signal.complete(outcome.is_ok());
    }
}
