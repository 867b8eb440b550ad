//! Commands that are recorded once and run many times.

use std::sync::Arc;

use super::batch::Batch;
use super::{Command, Engine};
use crate::runtime::{Context, Result};
use crate::util::retry::Retried;
use crate::vulkan::Recording;

pub type HostWork = Arc<dyn Fn() + Send + Sync>;

/// One step of something that is planned now and run later, perhaps on several devices.
#[derive(Clone)]
pub enum Work {
    Device(Arc<Context>, Command),
    Host(HostWork),
}

pub struct Replay {
    /// The commands of a group may run at the same time. Each group runs after the one before it.
    groups: Vec<Vec<Command>>,
    batch: Retried<Batch>,
}

impl Work {
    pub fn on(context: &Arc<Context>, commands: impl IntoIterator<Item = Command>) -> impl Iterator<Item = Self> {
        commands.into_iter().map(|command| Self::Device(context.clone(), command))
    }

    pub fn host(function: impl Fn() + Send + Sync + 'static) -> Self {
        Self::Host(Arc::new(function))
    }
}

impl Replay {
    /// Records replayable commands: at once, unless that would wait for a pipeline.
    pub fn new(engine: &Engine, groups: Vec<Vec<Command>>) -> Result<Arc<Self>> {
        let replay = Self { groups, batch: Retried::new() };
        if replay.groups.iter().flatten().all(Command::is_built) {
            replay.build(engine)?;
        }
        Ok(Arc::new(replay))
    }

    pub(super) fn is_built(&self) -> bool {
        self.batch.get().is_some()
    }

    pub(super) fn build(&self, engine: &Engine) -> Result<&Batch> {
        let record = || {
            let mut starts =
                self.groups.iter().flat_map(|group| (0..group.len()).map(move |at| (at == 0).then_some(group)));
            let start_group = |recording: &mut Recording| {
                let Some(group) = starts.next().flatten() else { return };
                let dispatches = group.iter().filter(|command| matches!(command, Command::Dispatch(_))).count();
                recording.start_group(dispatches > 0, dispatches < group.len());
            };
            let mut batch = Batch::record_into(
                engine,
                None,
                Recording::reusable(&engine.device)?,
                &mut self.groups.concat(),
                start_group,
            )?;
            batch.recording.seal()?;
            tracing::info!(
                "recorded {} graph commands in {} levels",
                self.groups.iter().flatten().count(),
                self.groups.iter().filter(|group| !group.is_empty()).count()
            );
            Ok(batch)
        };
        self.batch.get_or_try(record)
    }
}
