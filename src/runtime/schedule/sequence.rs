//! One stream's commands, from enqueued through submitted to done. Commands are counted from 1.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};

use smallvec::SmallVec;

use super::batch::Batch;
use super::engine::Submission;
use super::point::{Progress, Standing};
use super::turns::Reach;
use super::{Command, Engine, Point, worker};
use crate::abi::hipDeviceScheduleAuto;
use crate::runtime::handles::unique_id;
use crate::util::lock::{Condvar, Mutex, rank};

/// Commands are submitted at once while fewer batches than this are in flight: one runs, and the next is ready.
const EAGER_BATCHES: usize = 2;
/// Beyond that they gather until there are this many, because a submission costs as much as several launches.
const WORTHWHILE_COMMANDS: usize = 64;
const MOST_COMMANDS: usize = 256;
const MOST_BATCHES: usize = 8;
/// A thread that gets further ahead of the device than this waits for it. A sequence that is held has no bound.
const MOST_PENDING: usize = 1 << 16;

/// How a sequence is ordered against the others of its device.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Each command waits for the earlier commands of all blocking sequences.
    Null,
    /// Each command waits for the earlier commands of the null sequence.
    Blocking,
    NonBlocking,
    /// Not blocking, and the runtime's own.
    Internal,
}

pub struct Sequence {
    pub id: u64,
    pub(super) engine: Arc<Engine>,
    reach: Reach,
    pub role: Role,
    /// How threads wait for it: one of the `hipDeviceSchedule` flags. The automatic one leaves that to the device's.
    pub schedule: AtomicU32,
    enqueued: AtomicU64,
    pub(super) done: AtomicU64,
    state: Mutex<State, rank::Sequence>,
    pub(super) progress: Mutex<Progress>,
    pub(super) progressed: Condvar,
}

#[derive(Default)]
struct State {
    pending: VecDeque<Command>,
    /// How many commands have left `pending`.
    started: u64,
    /// In flight, all on one queue.
    batches: VecDeque<(Submission, Batch)>,
    /// The queue that the sequence has, or last had.
    queue: usize,
    has_queue: bool,
    /// A worker is running a job that must end before the next command starts.
    held: bool,
    /// How many commands of the null sequence this one waits for.
    null_awaited: u64,
}

/// The commands at the front of `pending` that can be submitted together.
#[derive(Default)]
struct Run {
    length: usize,
    needs_device: bool,
    /// The submissions of other queues to wait for.
    after: SmallVec<[Submission; 4]>,
}

/// What is left to do once the state is unlocked.
#[derive(Default)]
struct Aftermath {
    ended: SmallVec<[(Submission, Batch); 2]>,
    followers: Vec<Arc<Sequence>>,
}

impl Sequence {
    /// An urgent sequence can take a queue that the others keep off, if there are enough.
    pub fn new(engine: &Arc<Engine>, role: Role, urgent: bool) -> Arc<Self> {
        Arc::new(Self {
            id: unique_id(),
            engine: engine.clone(),
            reach: match role {
                Role::Internal => Reach::Runtime,
                _ if urgent => Reach::Urgent,
                _ => Reach::Ordinary,
            },
            role,
            schedule: AtomicU32::new(hipDeviceScheduleAuto),
            enqueued: AtomicU64::new(0),
            done: AtomicU64::new(0),
            state: Mutex::default(),
            progress: Mutex::default(),
            progressed: Condvar::new(),
        })
    }

    /// The point after the last command.
    pub fn end(self: &Arc<Self>) -> Point {
        Point { sequence: self.clone(), count: self.enqueued.load(Ordering::Acquire) }
    }

    /// Appends commands, ordered against the device's `null` sequence as the role says. Returns the point after them.
    pub fn enqueue(self: &Arc<Self>, null: &Arc<Self>, commands: impl IntoIterator<Item = Command>) -> Point {
        let mut aftermath = Aftermath::default();
        let mut state = self.state.lock();
        self.order_against(null, &mut state);
        state.pending.extend(commands);
        let count = state.started + state.pending.len() as u64;
        let (before, done) = (self.enqueued.swap(count, Ordering::AcqRel), self.done.load(Ordering::Acquire));
        if count > before && (before == done || self.role == Role::Blocking) {
            self.engine.busy.lock().add(self);
        }
        self.step(&mut state, false, &mut aftermath);
        let backlog = state.batches.front().filter(|_| state.pending.len() > MOST_PENDING).map(|(oldest, _)| *oldest);
        drop(state);
        self.settle(aftermath);
        if let Some(oldest) = backlog {
            self.engine.wait(oldest, self.schedule.load(Ordering::Relaxed));
        }
        Point { sequence: self.clone(), count }
    }

    fn order_against(&self, null: &Arc<Self>, state: &mut State) {
        match self.role {
            Role::Null => {
                let ends = std::mem::take(&mut self.engine.busy.lock().unawaited).into_values();
                state.pending.extend(ends.map(|sequence| Command::Wait(sequence.end())));
            }
            Role::Blocking if null.enqueued.load(Ordering::Acquire) > state.null_awaited => {
                let point = null.end();
                state.null_awaited = point.count;
                state.pending.extend((!point.is_reached()).then_some(Command::Wait(point)));
            }
            _ => {}
        }
    }

    /// Makes all the progress that takes no waiting. With `flush`, small batches are submitted too.
    pub(super) fn advance(self: &Arc<Self>, flush: bool) {
        let mut aftermath = Aftermath::default();
        self.step(&mut self.state.lock(), flush, &mut aftermath);
        self.settle(aftermath);
    }

    /// Releases ended batches and moves the followers on, in a loop because their chain can be long.
    fn settle(&self, mut aftermath: Aftermath) {
        self.recycle(&mut aftermath);
        while let Some(follower) = aftermath.followers.pop() {
            follower.step(&mut follower.state.lock(), false, &mut aftermath);
            follower.recycle(&mut aftermath);
        }
    }

    fn recycle(&self, aftermath: &mut Aftermath) {
        aftermath.ended.drain(..).for_each(|(ended, batch)| self.engine.queue(ended.queue).recycle(batch.recording));
    }

    fn step(self: &Arc<Self>, state: &mut State, flush: bool, aftermath: &mut Aftermath) {
        self.retire(state, aftermath);
        self.leave_queue_if_idle(state);
        while !state.held && !state.pending.is_empty() {
            let hurry = flush || state.pending.len() >= WORTHWHILE_COMMANDS;
            if state.batches.len() >= if hurry { MOST_BATCHES } else { EAGER_BATCHES } {
                break;
            }
            if !std::mem::replace(&mut state.has_queue, true) {
                state.queue = self.engine.turns.take(self.reach, state.queue);
            }
            let run = self.next_run(state);
            if run.length == 0 {
                self.start_job(state);
                break;
            }
            self.start_run(state, &run, aftermath);
        }
        self.leave_queue_if_idle(state);
        if !state.pending.is_empty() && !state.batches.is_empty() {
            self.engine.hurry(state.queue);
        }
    }

    fn leave_queue_if_idle(&self, state: &mut State) {
        if state.batches.is_empty() && std::mem::take(&mut state.has_queue) {
            self.engine.turns.leave(state.queue);
        }
    }

    fn retire(self: &Arc<Self>, state: &mut State, aftermath: &mut Aftermath) {
        while let Some((_, batch)) = state.batches.front().filter(|(oldest, _)| self.engine.has_ended(*oldest)) {
            // What the batch has waited for retires first, so that its traps and its output are known by then.
            let awaited = || batch.awaited().filter(|point| !point.is_reached());
            if awaited().next().is_some() {
                aftermath.followers.push(self.clone());
                for Point { sequence, count } in awaited() {
                    let covering = sequence.progress.lock().covering(*count);
                    covering.filter(|it| !self.engine.has_ended(*it)).inspect(|it| self.engine.poll(it.queue));
                    aftermath.followers.push(sequence.clone());
                }
                return;
            }
            let Some((submission, batch)) = state.batches.pop_front() else { break };
            batch.collect(&self.engine).unwrap_or_else(|error| self.engine.fail(error));
            aftermath.ended.push((submission, batch));
            self.publish(aftermath, |progress| progress.submitted.pop_front().map(|(end, _)| end));
        }
    }

    /// Changes the progress and tells all who wait. `change` gives the number of commands done, if that has grown.
    /// The state is locked.
    fn publish(&self, aftermath: &mut Aftermath, change: impl FnOnce(&mut Progress) -> Option<u64>) {
        let mut progress = self.progress.lock();
        if let Some(done) = change(&mut progress) {
            self.done.store(done, Ordering::Release);
        }
        let reach = progress.submitted.back().map_or(self.done.load(Ordering::Acquire), |&(end, _)| end);
        while let Some(follower) = progress.followers.first_entry().filter(|entry| entry.key().0 <= reach) {
            aftermath.followers.push(follower.remove());
        }
        drop(progress);
        if self.done.load(Ordering::Acquire) == self.enqueued.load(Ordering::Acquire) {
            self.engine.busy.lock().remove(self.id);
        }
        self.progressed.notify_all();
    }

    fn next_run(self: &Arc<Self>, state: &State) -> Run {
        let mut run = Run::default();
        for command in state.pending.iter().take(MOST_COMMANDS) {
            match command {
                Command::Host(_) | Command::Hold(_) => break,
                // A device that has failed drops its commands, so it needs nothing built.
                _ if !command.is_built() && self.engine.check().is_ok() => break,
                Command::Dispatch(dispatch) if dispatch.program.kernel.needs.ends_batch() => {
                    return Run { length: run.length + 1, needs_device: true, ..run };
                }
                Command::Dispatch(_) | Command::Copy { .. } | Command::Fill { .. } => run.needs_device = true,
                Command::Prepare(_) | Command::CopyImage { .. } | Command::Replay(_) => run.needs_device = true,
                Command::Marker(time) => {
                    return Run { length: run.length + 1, needs_device: run.needs_device || time.is_some(), ..run };
                }
                Command::Wait(point) => match point.standing(self) {
                    Standing::Reached => {}
                    Standing::Submitted(other) if other.queue == state.queue => run.needs_device = true,
                    // A batch waits as a whole, and earlier work must not wait with it.
                    Standing::Submitted(other) if run.after.len() == run.length || !run.needs_device => {
                        run.after.push(other);
                        run.needs_device = true;
                    }
                    Standing::Submitted(_) | Standing::Held => break,
                },
            }
            run.length += 1;
        }
        run
    }

    fn start_run(self: &Arc<Self>, state: &mut State, run: &Run, aftermath: &mut Aftermath) {
        let mut commands: Vec<_> = state.pending.drain(..run.length).collect();
        if state.pending.is_empty() {
            state.pending.shrink_to(4 * MOST_COMMANDS);
        }
        state.started += run.length as u64;
        let end = state.started;
        if run.needs_device && self.engine.check().is_ok() {
            let submitted = self.engine.persist(|| {
                let mut batch = Batch::record(self, state.queue, &mut commands)?;
                let submission = self.engine.submit(self, state.queue, &mut batch, &run.after);
                Ok((submission.inspect_err(|_| commands = std::mem::take(&mut batch.commands))?, batch))
            });
            match submitted {
                Ok((submission, batch)) => {
                    state.batches.push_back((submission, batch));
                    return self.publish(aftermath, |progress| {
                        progress.submitted.push_back((end, submission));
                        None
                    });
                }
                Err(error) => self.engine.fail(error),
            }
        }
        // The commands do nothing on the device, so they end with those before them.
        self.publish(aftermath, |progress| match progress.submitted.back_mut() {
            Some(last) => {
                last.0 = end;
                None
            }
            None => Some(end),
        });
    }

    /// Hands to a worker what the first pending command needs from the host, if the time for it has come.
    fn start_job(self: &Arc<Self>, state: &mut State) {
        let sequence = self.clone();
        match state.pending.front() {
            Some(command @ (Command::Dispatch(_) | Command::Replay(_))) => {
                let command = command.clone();
                worker::run(move || {
                    let engine = &sequence.engine;
                    engine.persist(|| command.build(engine)).unwrap_or_else(|error| engine.fail(error));
                    sequence.release(None);
                });
            }
            Some(Command::Host(_) | Command::Hold(_)) if state.batches.is_empty() => {
                let (command, end) = (state.pending.pop_front(), state.started + 1);
                state.started = end;
                worker::run(move || {
                    match &command {
                        Some(Command::Host(function)) => function.call(sequence.engine.check()),
                        Some(Command::Hold(condition)) => condition.wait(&sequence.engine),
                        _ => {}
                    }
                    drop(command);
                    worker::finishing(|| sequence.release(Some(end)));
                });
            }
            _ => return,
        }
        state.held = true;
    }

    /// Goes on after a job, by which `done` commands may be done.
    fn release(self: &Arc<Self>, done: Option<u64>) {
        let mut aftermath = Aftermath::default();
        let mut state = self.state.lock();
        state.held = false;
        self.publish(&mut aftermath, |_| done);
        self.step(&mut state, false, &mut aftermath);
        drop(state);
        self.settle(aftermath);
    }
}
