//! Runs commands in order on a device's queues.
//!
//! A [`Sequence`] holds one stream's commands. It submits them in batches to one of the [`Engine`]'s queues, which it
//! shares with other sequences. Only work that can end with no help from the host is ever submitted: a command that
//! waits for a host function, a condition, a pipeline, or work that is itself held, stays in its sequence.
//!
//! Whoever learns of progress moves a sequence on: the thread that enqueues, a thread that waits, or the worker that
//! watches a busy queue.

mod batch;
mod command;
mod engine;
mod hold;
mod point;
mod program;
mod replay;
mod sequence;
mod stopwatch;
mod turns;
pub(super) mod worker;

pub use command::{Command, Dispatch, HostFunction, Input, Timestamp};
pub use engine::{Engine, Queues};
pub use point::Point;
pub use program::{KernelParts, Program};
pub use replay::{HostWork, Replay, Work};
pub use sequence::{Role, Sequence};
