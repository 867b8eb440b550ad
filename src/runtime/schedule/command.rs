//! What a stream can be asked to do. A command keeps alive all that it uses, and can run more than once.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use smallvec::SmallVec;

use super::hold::Condition;
use super::{Engine, Point, Program, Replay};
use crate::runtime::memory::{Place, Span};
use crate::runtime::{Result, services};
use crate::util::timeline;
use crate::vulkan::{Image, Region};

#[derive(Clone)]
pub enum Command {
    Dispatch(Dispatch),
    /// The ranges lie inside their spans, are not empty and do not overlap.
    Copy {
        to: Place,
        from: Place,
        size: u64,
    },
    /// The range lies inside its span, is not empty and is made of aligned words.
    Fill {
        to: Place,
        word: u32,
        size: u64,
    },
    /// Makes a new image usable.
    Prepare(Arc<Image>),
    /// The region is not empty, and lies inside the image and the span. The memory is aligned to a texel.
    CopyImage {
        image: Arc<Image>,
        region: Region,
        memory: Place,
        to_image: bool,
    },
    Replay(Arc<Replay>),
    /// A point that the program will ask about, so it ends its batch.
    Marker(Option<Arc<Timestamp>>),
    Wait(Point),
    Host(Arc<HostFunction>),
    /// Made by [`Command::hold_until`].
    Hold(Arc<Condition>),
}

impl Command {
    /// Whether the command needs nothing but the device.
    pub fn is_replayable(&self) -> bool {
        match self {
            // A trace times each command, so none is recorded ahead.
            _ if timeline::is_on() => false,
            Self::Dispatch(dispatch) => !services::is_served(dispatch),
            _ => !matches!(self, Self::Marker(_) | Self::Wait(_) | Self::Host(_) | Self::Hold(_)),
        }
    }

    /// Whether the command can be recorded with no wait for the driver's compiler.
    pub(super) fn is_built(&self) -> bool {
        match self {
            Self::Dispatch(dispatch) => dispatch.program.is_built(),
            Self::Replay(replay) => replay.is_built(),
            _ => true,
        }
    }

    pub(super) fn build(&self, engine: &Engine) -> Result<()> {
        match self {
            Self::Dispatch(dispatch) => dispatch.program.build(engine).map(drop),
            Self::Replay(replay) => replay.build(engine).map(drop),
            _ => Ok(()),
        }
    }
}

/// One run of a shader, within the device's limits.
#[derive(Clone)]
pub struct Dispatch {
    pub program: Arc<Program>,
    pub groups: [u32; 3],
    pub input: Input,
    /// Kept alive. A kernel's own pointers are not known; freeing memory waits for the device instead.
    pub uses: [Option<Arc<Span>>; 2],
}

#[derive(Clone)]
pub enum Input {
    Push(SmallVec<[u32; 20]>),
    /// A whole launch block, which gets its address when it is recorded.
    Block(Box<[u32]>),
}

/// When a marker was reached, in the device's ticks. Without device timestamps, in the host's nanoseconds.
pub type Timestamp = OnceLock<u64>;

static HOST_FUNCTIONS: AtomicUsize = AtomicUsize::new(0);

/// Runs on a worker, under no lock. It is told whether the device has failed.
pub struct HostFunction(Box<dyn Fn(Result<()>) + Send + Sync>);

impl HostFunction {
    pub fn new(function: impl Fn(Result<()>) + Send + Sync + 'static) -> Arc<Self> {
        HOST_FUNCTIONS.fetch_add(1, Ordering::AcqRel);
        Arc::new(Self(Box::new(function)))
    }

    /// Whether some host function may yet run. If none may, no stream can change pageable memory.
    pub fn any() -> bool {
        HOST_FUNCTIONS.load(Ordering::Acquire) > 0
    }

    pub(super) fn call(&self, status: Result<()>) {
        (self.0)(status);
    }
}

impl Drop for HostFunction {
    fn drop(&mut self) {
        HOST_FUNCTIONS.fetch_sub(1, Ordering::AcqRel);
    }
}
