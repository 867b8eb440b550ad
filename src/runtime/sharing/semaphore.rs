//! Semaphores that a Vulkan program has exported. A stream waits for them on the host, so it holds up no other.

use std::sync::Arc;

use super::{NAP, rejected, when_reached};
use crate::abi::*;
use crate::runtime::graph::{Operation, capture};
use crate::runtime::handles::Handles;
use crate::runtime::schedule::{Command, worker};
use crate::runtime::stream::Stream;
use crate::runtime::{Context, Result, device, process};
use crate::util::os_descriptor::Descriptor;
use crate::vulkan::{BinarySemaphore, Timeline};

static SEMAPHORES: Handles<(Arc<Context>, Semaphore)> = Handles::new();

#[derive(Clone)]
enum Semaphore {
    Binary(Arc<BinarySemaphore>),
    Timeline(Arc<Timeline>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Signal,
    Wait,
}

/// The parameters of a signal and of a wait alike, with nothing set but the value.
#[repr(C)]
pub struct Parameters {
    pub value: u64,
    rest: [u64; 17],
}

const _: () = assert!(size_of::<Parameters>() == size_of::<hipExternalSemaphoreSignalParams>());
const _: () = assert!(size_of::<Parameters>() == size_of::<hipExternalSemaphoreWaitParams>());

/// Signals or waits for some semaphores. A program can read the two arrays of a graph's node.
pub struct Semaphores {
    pub action: Action,
    pub handles: Vec<u64>,
    pub parameters: Vec<Parameters>,
    found: Vec<Semaphore>,
}

/// Imports a copy of the file with this number, and returns its handle.
pub fn import(number: i32, is_timeline: bool) -> Result<u64> {
    let context = device::context()?;
    let (device, file) = (&context.engine.device, Descriptor::copy_of(number).map_err(|_| hipErrorInvalidValue)?);
    let semaphore = match is_timeline {
        true => Timeline::import(device, &file).map(Arc::new).map(Semaphore::Timeline),
        false => BinarySemaphore::import(&device.adapter, &file).map(Arc::new).map(Semaphore::Binary),
    };
    if !is_timeline {
        // This may have opened a device, whose exit handlers must run after ours.
        process::watch();
    }
    Ok(SEMAPHORES.insert((context.clone(), semaphore.map_err(rejected)?)))
}

/// Signals and waits that are under way go on to their end.
pub fn destroy(handle: u64) -> Result<()> {
    process::check()?;
    Ok(SEMAPHORES.remove(handle).map(drop).ok_or(hipErrorInvalidValue)?)
}

pub(super) fn destroy_all(context: &Arc<Context>) {
    SEMAPHORES.remove_where(|(owner, _)| Arc::ptr_eq(owner, context));
}

/// A signal that is owed. If its command is dropped because the device has failed, it is given all the same, as by a
/// lost Vulkan device: the other side would hang.
struct Signal {
    timeline: Arc<Timeline>,
    value: u64,
    _semaphore: Semaphore,
}

impl Signal {
    fn give(&self) -> Result<()> {
        Ok(self.timeline.signal(self.value)?)
    }
}

impl Drop for Signal {
    fn drop(&mut self) {
        _ = self.give();
    }
}

impl Semaphore {
    fn signal(self, value: u64) -> Result<Command> {
        let (timeline, value) = match self {
            Self::Binary(ref binary) => binary.prepare_signal()?,
            Self::Timeline(ref timeline) => (timeline.clone(), value),
        };
        let signal = Signal { timeline, value, _semaphore: self };
        Ok(when_reached(move || signal.give()))
    }

    fn wait(self, value: u64) -> Command {
        match self {
            Self::Binary(binary) => {
                let submitter = binary.clone();
                let number = binary.start_wait(|| worker::run(move || submitter.submit_backlog()));
                Command::hold_until(move || Ok(binary.finish_wait(number, NAP)?))
            }
            Self::Timeline(timeline) => Command::hold_until(move || Ok(timeline.wait(value, NAP)?)),
        }
    }
}

impl Semaphores {
    /// Each semaphore's handle comes with its value, which a binary one ignores.
    pub fn new(action: Action, uses: Vec<(u64, u64)>) -> Result<Arc<Self>> {
        process::check()?;
        let find = |&(handle, _): &(u64, u64)| SEMAPHORES.get(handle).map(|(_, semaphore)| semaphore);
        let found = uses.iter().map(find).collect::<Option<_>>().ok_or(hipErrorInvalidValue)?;
        let (handles, parameters) =
            uses.into_iter().map(|(handle, value)| (handle, Parameters { value, rest: [0; 17] })).unzip();
        Ok(Arc::new(Self { action, handles, parameters, found }))
    }

    /// Makes each command in turn. They run once, and the caller enqueues every one that it gets.
    pub(in crate::runtime) fn commands(&self) -> impl Iterator<Item = Result<Command>> {
        self.found.iter().cloned().zip(&self.parameters).map(move |(semaphore, parameters)| match self.action {
            Action::Signal => semaphore.signal(parameters.value),
            Action::Wait => Ok(semaphore.wait(parameters.value)),
        })
    }

    pub fn enqueue(self: Arc<Self>, stream: &Stream) -> Result<()> {
        if capture::is_capturing(stream) {
            return capture::add(stream, Operation::Semaphores(self));
        }
        self.commands().try_for_each(|command| command.map(|command| _ = stream.enqueue([command])))
    }
}
