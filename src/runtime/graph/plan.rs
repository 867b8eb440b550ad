//! Puts an instance's work in one order, and launches it.
//!
//! A Vulkan barrier orders everything before it against everything after it. So each command gets the earliest level
//! that its dependencies allow, and barriers stand only between levels. The levels between two steps on the host are
//! recorded together.

use std::sync::Arc;

use super::Operation;
use super::instance::Snapshot;
use crate::runtime::event::Event;
use crate::runtime::schedule::{Command, HostFunction, HostWork, Point, Replay, Work};
use crate::runtime::stream::Stream;
use crate::runtime::{Context, Result};

#[derive(Default)]
pub(super) struct Plan {
    stages: Vec<Stage>,
    /// The memory nodes, each after those that it depends on.
    memory: Vec<Operation>,
}

enum Stage {
    Device(Arc<Context>, Command),
    /// With whether it copies to or from pageable memory.
    Host(HostWork, bool),
    Record(Arc<Event>),
    Wait(Arc<Event>),
}

/// Stages that do not depend on each other.
type Level = Vec<Stage>;

/// Orders an instance's launches, on whichever streams they are.
#[derive(Default)]
pub(super) struct Launcher {
    /// The stream and the end of the latest launch.
    latest: Option<(Stream, Point)>,
    /// For work on another device than the launch's, and for [`Launcher::keep`].
    own_streams: Vec<Stream>,
}

impl Plan {
    pub fn new(snapshot: &Snapshot) -> Result<Self> {
        let (mut plan, mut levels) = (Self::default(), Vec::new());
        plan.place(snapshot, 0, &mut levels);
        let mut run: Option<(Arc<Context>, Vec<Vec<Command>>)> = None;
        for mut level in levels {
            // The device's commands come first, to join those of the level before.
            level.sort_by_key(|stage| match stage {
                Stage::Device(context, command) if command.is_replayable() => context.ordinal(),
                _ => i32::MAX,
            });
            run.iter_mut().for_each(|(_, groups)| groups.push(Vec::new()));
            for stage in level {
                match stage {
                    Stage::Device(context, command) if command.is_replayable() => {
                        plan.record(run.take_if(|(other, _)| !Arc::ptr_eq(other, &context)))?;
                        let (_, groups) = run.get_or_insert_with(|| (context, vec![Vec::new()]));
                        groups.last_mut().expect("a run has a group").push(command);
                    }
                    other => {
                        plan.record(run.take())?;
                        plan.stages.push(other);
                    }
                }
            }
        }
        plan.record(run).map(|()| plan)
    }

    /// Places a graph's work from level `start` on, and returns the level after its last.
    fn place(&mut self, snapshot: &Snapshot, start: usize, levels: &mut Vec<Level>) -> usize {
        let mut ends = Vec::with_capacity(snapshot.steps.len());
        for step in &snapshot.steps {
            let mut level = step.after.iter().map(|&index| ends[index]).max().unwrap_or(start);
            let event = match &step.operation {
                Operation::Record(event, _) => Some(Stage::Record(event.clone())),
                Operation::Wait(event, _) => Some(Stage::Wait(event.clone())),
                _ => None,
            };
            let pageable = matches!(&step.operation, Operation::Memcpy(copy) if copy.pageable_ends().contains(&true));
            let work = step.work.iter().filter(|_| step.enabled).cloned().map(|work| match work {
                Work::Device(context, command) => Stage::Device(context, command),
                Work::Host(function) => Stage::Host(function, pageable),
            });
            for stage in work.chain(event) {
                levels.resize_with(levels.len().max(level + 1), Vec::new);
                levels[level].push(stage);
                level += 1;
            }
            self.memory.extend(step.operation.block().map(|_| step.operation.clone()));
            ends.push(step.child.as_ref().map_or(level, |child| self.place(child, level, levels)));
        }
        ends.into_iter().max().unwrap_or(start)
    }

    fn record(&mut self, run: Option<(Arc<Context>, Vec<Vec<Command>>)>) -> Result<()> {
        let Some((context, groups)) = run else { return Ok(()) };
        let replay = Replay::new(&context.engine, groups)?;
        self.stages.push(Stage::Device(context, Command::Replay(replay)));
        Ok(())
    }
}

impl Launcher {
    /// Gives the point from which the launch no longer needs pageable memory, if it uses any.
    pub fn launch(&mut self, plan: &Plan, stream: &Stream) -> Result<Option<Point>> {
        for stage in &plan.stages {
            if let Stage::Device(context, _) = stage {
                context.engine.check()?;
            }
        }
        for operation in &plan.memory {
            match operation {
                Operation::Allocate(block, request) => block.allocate(request.size),
                // As on AMD's runtime, a node that finds nothing to free is no error.
                Operation::Free(block) => _ = block.free(),
                _ => {}
            }
        }
        // Work on another stream starts only where this one has got to.
        if !matches!(plan.stages.first(), Some(Stage::Device(context, _)) if Arc::ptr_eq(context, &stream.context)) {
            self.enqueue(stream, None);
        }
        let mut released = None;
        for stage in &plan.stages {
            match stage {
                Stage::Device(context, command) => {
                    let stream = self.stream_on(context, stream);
                    self.enqueue(&stream, Some(command.clone()));
                }
                Stage::Host(function, pageable) => {
                    let function = function.clone();
                    let function = HostFunction::new(move |status| status.map_or((), |()| function()));
                    self.enqueue(stream, Some(Command::Host(function)));
                    if *pageable {
                        released = self.latest.as_ref().map(|(_, point)| point.clone());
                    }
                }
                Stage::Record(event) => {
                    let stream = self.stream_on(event.context(), stream);
                    self.enqueue(&stream, None);
                    event.record(&stream)?;
                    self.enqueue(&stream, None);
                }
                Stage::Wait(event) => self.enqueue(stream, event.point().map(Command::Wait)),
            }
        }
        if self.latest.as_ref().is_some_and(|(last, _)| !last.is(stream)) {
            self.enqueue(stream, None);
        }
        Ok(released)
    }

    /// Enqueues after all that the launcher has enqueued.
    fn enqueue(&mut self, stream: &Stream, command: Option<Command>) {
        let elsewhere = self.latest.take().filter(|(last, point)| !last.is(stream) && !point.is_reached());
        let wait = elsewhere.map(|(_, point)| Command::Wait(point));
        self.latest = Some((stream.clone(), stream.enqueue(wait.into_iter().chain(command))));
    }

    fn stream_on(&mut self, context: &Arc<Context>, preferred: &Stream) -> Stream {
        if Arc::ptr_eq(&preferred.context, context) { preferred.clone() } else { self.own_stream(context) }
    }

    fn own_stream(&mut self, context: &Arc<Context>) -> Stream {
        let known = self.own_streams.iter().find(|stream| Arc::ptr_eq(&stream.context, context)).cloned();
        known.unwrap_or_else(|| {
            let stream = Stream::apart(context.clone());
            self.own_streams.push(stream.clone());
            stream
        })
    }

    /// Keeps things alive until the launches so far have ended.
    pub fn keep(&mut self, things: Vec<Arc<dyn Send + Sync>>) {
        let Some((stream, point)) = self.latest.clone().filter(|(_, end)| !things.is_empty() && !end.is_reached())
        else {
            return;
        };
        let keeper = self.own_stream(&stream.context);
        keeper.wait_for(point);
        keeper.keep(things);
    }
}
