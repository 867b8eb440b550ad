//! Streams: the null stream, each thread's own, and those that the program makes.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;

use super::graph::capture;
use super::handles::Handles;
use super::schedule::{Command, HostFunction, Point, Role, Sequence};
use super::{Context, Result, device, process};
use crate::abi::{hipErrorContextIsDestroyed, hipStreamDefault, hipStreamNonBlocking};

pub const LEAST_PRIORITY: i32 = 1;
pub const GREATEST_PRIORITY: i32 = -1;

static STREAMS: Handles<Stream> = Handles::new();

thread_local! {
    static PER_THREAD: OwnStreams = const { OwnStreams(RefCell::new(Vec::new())) };
}

/// A thread's own stream on each device that it has used one on.
struct OwnStreams(RefCell<Vec<Stream>>);

impl Drop for OwnStreams {
    /// No other thread could end such a stream's capture, which would forbid allocating for ever.
    fn drop(&mut self) {
        if process::check().is_ok() {
            self.0.get_mut().iter().for_each(capture::forget_stream);
        }
    }
}

#[derive(Clone)]
pub struct Stream {
    pub context: Arc<Context>,
    sequence: Arc<Sequence>,
    pub priority: i32,
    /// The compute units that the program has named, a bit for each. Vulkan cannot keep work off the others.
    pub compute_units: Option<Arc<[u32]>>,
}

/// Makes a stream on the thread's device, and returns its handle.
pub fn create(non_blocking: bool, priority: i32, compute_units: Option<Arc<[u32]>>) -> Result<u64> {
    let role = if non_blocking { Role::NonBlocking } else { Role::Blocking };
    let stream = Stream::new(device::context()?, role, priority.clamp(GREATEST_PRIORITY, LEAST_PRIORITY));
    Ok(STREAMS.insert(Stream { compute_units, ..stream }))
}

/// The stream's work goes on to its end.
pub fn destroy(handle: u64) -> Result<()> {
    process::check()?;
    Ok(STREAMS.remove(handle).map(|stream| capture::forget_stream(&stream)).ok_or(hipErrorContextIsDestroyed)?)
}

pub(super) fn destroy_all(context: &Arc<Context>) {
    STREAMS.remove_where(|stream| Arc::ptr_eq(&stream.context, context));
}

impl Stream {
    pub(super) fn new(context: Arc<Context>, role: Role, priority: i32) -> Self {
        let sequence = Sequence::new(&context.engine, role, priority == GREATEST_PRIORITY);
        Self { priority, ..Self::over(sequence, context) }
    }

    fn over(sequence: Arc<Sequence>, context: Arc<Context>) -> Self {
        Self { sequence, context, priority: 0, compute_units: None }
    }

    pub fn find(handle: u64) -> Result<Self> {
        process::check()?;
        let stream = STREAMS.get(handle).ok_or(hipErrorContextIsDestroyed)?;
        stream.context.engine.check()?;
        Ok(stream)
    }

    pub fn null(context: Arc<Context>) -> Self {
        Self::over(context.null.clone(), context)
    }

    pub(super) fn internal(context: Arc<Context>) -> Self {
        Self::over(context.internal.clone(), context)
    }

    /// A stream with no handle, which is ordered against no other.
    pub(super) fn apart(context: Arc<Context>) -> Self {
        Self::new(context, Role::NonBlocking, 0)
    }

    /// The calling thread's own stream. A thread that is ending gets the null stream, which waits for it.
    pub fn per_thread(context: Arc<Context>) -> Self {
        let own = |streams: &OwnStreams| {
            let mut streams = streams.0.borrow_mut();
            if let Some(stream) = streams.iter().find(|stream| Arc::ptr_eq(&stream.context, &context)) {
                return stream.clone();
            }
            streams.retain(|stream| stream.context.ordinal() != context.ordinal());
            let stream = Self::new(context.clone(), Role::Blocking, 0);
            streams.push(stream.clone());
            stream
        };
        PER_THREAD.try_with(own).unwrap_or_else(|_| Self::null(context))
    }

    pub fn flags(&self) -> u32 {
        if self.sequence.role == Role::NonBlocking { hipStreamNonBlocking } else { hipStreamDefault }
    }

    /// A number that no other stream of the process ever has.
    pub fn id(&self) -> u64 {
        self.sequence.id
    }

    /// How threads wait for the stream: one of the `hipDeviceSchedule` flags.
    pub fn schedule(&self) -> &AtomicU32 {
        &self.sequence.schedule
    }

    pub(super) fn role(&self) -> Role {
        self.sequence.role
    }

    pub(super) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.sequence, &other.sequence)
    }

    /// Whether the point is one of this stream's.
    pub(super) fn holds(&self, point: &Point) -> bool {
        point.position().0 == self.id()
    }

    /// A call that can be captured makes its node and does not come here. Any other invalidates the capture.
    pub(super) fn enqueue(&self, commands: impl IntoIterator<Item = Command>) -> Point {
        if capture::refuses_commands(self) {
            return self.sequence.end();
        }
        self.sequence.enqueue(&self.context.null, commands)
    }

    /// Makes later commands wait for a point, even if the stream is capturing.
    pub(super) fn wait_for(&self, point: Point) {
        if !point.is_reached() {
            self.wait_with(Command::Wait(point));
        }
    }

    /// The same for any command that only waits.
    pub(super) fn wait_with(&self, command: Command) {
        self.sequence.enqueue(&self.context.null, [command]);
    }

    /// Keeps something alive until the stream's work so far has ended.
    pub fn keep(&self, thing: impl Send + Sync + 'static) {
        if !self.enqueue([]).is_reached() {
            self.call(move |_| {
                let _kept = &thing;
            });
        }
    }

    /// Runs a function on another thread when the stream gets there. It is told whether the device has failed.
    pub fn call(&self, function: impl Fn(Result<()>) + Send + Sync + 'static) {
        self.enqueue([Command::Host(HostFunction::new(function))]);
    }

    /// The points that make the stream finished. The null stream is so only when the blocking ones are too.
    fn ends(&self) -> Vec<Point> {
        match self.sequence.role {
            Role::Null => self.context.engine.unfinished(|role| matches!(role, Role::Null | Role::Blocking)),
            _ => vec![self.sequence.end()],
        }
    }

    pub fn is_finished(&self) -> Result<bool> {
        let finished = self.ends().iter().try_fold(true, |all, point| point.query().map(|reached| all && reached))?;
        self.context.engine.check().map(|()| finished)
    }

    pub fn synchronize(&self) -> Result<()> {
        self.ends().iter().try_for_each(Point::wait)?;
        self.context.engine.check()
    }

    /// Waits for all that the stream's next command would wait for.
    pub(super) fn catch_up(&self) -> Result<()> {
        self.enqueue([]).wait()
    }
}
