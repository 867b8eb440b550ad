//! Puts an instance's work in one order, and launches it.
//!
//! A Vulkan barrier orders everything before it against everything after it. So each command gets the earliest level
//! that its dependencies allow, and barriers stand only between levels. The levels between two steps on the host are
//! recorded together. A graph in which a node can hold its stream is run as [`branches`] instead.

use std::ops::Range;
use std::sync::Arc;

use super::instance::{Snapshot, Step};
use super::{Operation, branches};
use crate::runtime::event::Event;
use crate::runtime::schedule::{Command, HostFunction, HostWork, Point, Replay, Work};
use crate::runtime::sharing::semaphore::Semaphores;
use crate::runtime::stream::Stream;
use crate::runtime::{Context, Result};

#[derive(Default)]
pub(super) struct Plan {
    stages: Vec<Stage>,
    /// The [`branches::Link`]s whose stages those are, in order. Most plans have none.
    links: Vec<PlannedLink>,
    /// The memory nodes, each after those that it depends on.
    memory: Vec<Operation>,
}

struct PlannedLink {
    stages: Range<usize>,
    after: Vec<usize>,
    branch: usize,
}

enum Stage {
    Device(Arc<Context>, Command),
    /// With whether it copies to or from pageable memory.
    Host(HostWork, bool),
    Record(Arc<Event>),
    Wait(Arc<Event>),
    Semaphores(Arc<Semaphores>),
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
    /// One for each branch of a plan that has links.
    branches: Vec<Launcher>,
}

impl Plan {
    pub fn new(snapshot: &Snapshot) -> Result<Self> {
        let (mut plan, mut levels) = (Self::default(), Vec::new());
        if branches::has_hold(snapshot) {
            for branches::Link { step, after, branch } in branches::links(snapshot) {
                let start = plan.stages.len();
                let stages: Vec<_> = step.into_iter().flat_map(|step| plan.stages_of(step)).collect();
                plan.stages.extend(stages);
                plan.links.push(PlannedLink { stages: start..plan.stages.len(), after, branch });
            }
            return Ok(plan);
        }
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
            for stage in self.stages_of(step) {
                levels.resize_with(levels.len().max(level + 1), Vec::new);
                levels[level].push(stage);
                level += 1;
            }
            ends.push(step.child.as_ref().map_or(level, |child| self.place(child, level, levels)));
        }
        ends.into_iter().max().unwrap_or(start)
    }

    /// Also notes the step if it is a memory node.
    fn stages_of<'a>(&mut self, step: &'a Step) -> impl Iterator<Item = Stage> + use<'a> {
        self.memory.extend(step.operation.block().map(|_| step.operation.clone()));
        let event = match &step.operation {
            Operation::Record(event, _) => Some(Stage::Record(event.clone())),
            Operation::Wait(event, _) => Some(Stage::Wait(event.clone())),
            Operation::Semaphores(semaphores) => Some(Stage::Semaphores(semaphores.clone())),
            _ => None,
        };
        let pageable = matches!(&step.operation, Operation::Memcpy(copy) if copy.pageable_ends().contains(&true));
        let work = step.work.iter().filter(|_| step.enabled).cloned().map(move |work| match work {
            Work::Device(context, command) => Stage::Device(context, command),
            Work::Host(function) => Stage::Host(function, pageable),
        });
        work.chain(event)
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
        if plan.links.is_empty() {
            return self.run(&plan.stages, stream);
        }
        // The caller must not wait for a point, because it may be the one to release a node.
        self.run_branches(plan, stream).map(|()| None)
    }

    fn run_branches(&mut self, plan: &Plan, stream: &Stream) -> Result<()> {
        let (start, mut ends) = (self.end_in(stream), Vec::<Point>::new());
        for link in &plan.links {
            self.branches.resize_with(self.branches.len().max(link.branch + 1), Self::default);
            let branch = &mut self.branches[link.branch];
            let own = branch.own_stream(&stream.context);
            let before = link.after.iter().map(|&index| &ends[index]).chain(link.after.is_empty().then_some(&start));
            before.for_each(|point| own.wait_for(point.clone()));
            branch.run(&plan.stages[link.stages.clone()], &own)?;
            ends.push(branch.end_in(&own));
        }
        self.enqueue(stream, ends.pop().map(Command::Wait));
        Ok(())
    }

    /// The point of a stream that comes after all that it holds, and after all that the launcher has enqueued.
    fn end_in(&mut self, stream: &Stream) -> Point {
        self.enqueue(stream, None);
        self.latest.as_ref().expect("it has just enqueued").1.clone()
    }

    fn run(&mut self, stages: &[Stage], stream: &Stream) -> Result<Option<Point>> {
        // Work on another stream starts only where this one has got to.
        if !matches!(stages.first(), Some(Stage::Device(context, _)) if Arc::ptr_eq(context, &stream.context)) {
            self.enqueue(stream, None);
        }
        let mut released = None;
        for stage in stages {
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
                Stage::Wait(event) => self.enqueue(stream, event.wait()),
                Stage::Semaphores(semaphores) => {
                    semaphores.commands().try_for_each(|command| command.map(|own| self.enqueue(stream, Some(own))))?;
                }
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
