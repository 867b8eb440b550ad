//! A command buffer in which each operation sees the results of all those before it.

use std::sync::Arc;

use ash::vk;
use vk::{AccessFlags as Access, PipelineStageFlags as Stage};

use super::{Buffer, Device, Pipeline, Result};

const ANY_WORK: Stage = Stage::from_raw(Stage::COMPUTE_SHADER.as_raw() | Stage::TRANSFER.as_raw());

// A recording's timestamp queries.
const COPIED_QUERY: u32 = 0;
const READ_QUERY: u32 = 1;

pub struct Recording {
    device: Arc<Device>,
    pool: vk::CommandPool,
    pub(super) commands: vk::CommandBuffer,
    /// Made when first needed.
    queries: vk::QueryPool,
    bound: vk::Pipeline,
    /// The stages that the next operation must wait for.
    last: Stage,
    /// Those of all its groups.
    used: Stage,
    /// Operations get no barriers of their own, because [`Recording::start_group`] orders them.
    grouped: bool,
    contents: Contents,
    /// The number of its last one.
    pub(super) submission: u64,
}

enum Contents {
    Nothing,
    /// One dispatch, which takes no descriptors, and so names no object but this.
    Lone(Arc<Pipeline>),
    More,
}

/// What the stages write, and all that they access.
fn accesses(stages: Stage) -> (Access, Access) {
    let table = [
        (Stage::COMPUTE_SHADER, Access::SHADER_WRITE, Access::SHADER_READ),
        (Stage::TRANSFER, Access::TRANSFER_WRITE, Access::TRANSFER_READ),
        (Stage::HOST, Access::HOST_WRITE, Access::HOST_READ),
    ];
    (table.into_iter().filter(|(stage, ..)| stages.contains(*stage)))
        .fold(Default::default(), |(writes, all), (_, write, read)| (writes | write, all | write | read))
}

impl Recording {
    pub(super) fn new(device: &Arc<Device>) -> Result<Self> {
        Self::at_level(device, vk::CommandBufferLevel::PRIMARY)
    }

    /// Begins a recording that, once sealed, other recordings can execute any number of times.
    pub fn reusable(device: &Arc<Device>) -> Result<Self> {
        let recording = Self::at_level(device, vk::CommandBufferLevel::SECONDARY)?;
        let inherited = vk::CommandBufferInheritanceInfo::default();
        let info = vk::CommandBufferBeginInfo::default()
            .flags(vk::CommandBufferUsageFlags::SIMULTANEOUS_USE)
            .inheritance_info(&inherited);
        // SAFETY: the buffer is new and ours alone.
        unsafe { device.raw.begin_command_buffer(recording.commands, &info) }?;
        Ok(recording)
    }

    fn at_level(device: &Arc<Device>, level: vk::CommandBufferLevel) -> Result<Self> {
        device.running()?;
        let info = vk::CommandPoolCreateInfo::default()
            .flags(vk::CommandPoolCreateFlags::TRANSIENT)
            .queue_family_index(device.adapter.queue_family);
        let mut recording = Self {
            device: device.clone(),
            // SAFETY: the device has queues of this family.
            pool: unsafe { device.raw.create_command_pool(&info, None) }?,
            commands: vk::CommandBuffer::null(),
            queries: vk::QueryPool::null(),
            bound: vk::Pipeline::null(),
            last: ANY_WORK,
            used: Stage::empty(),
            grouped: false,
            contents: Contents::More,
            submission: 0,
        };
        let info =
            vk::CommandBufferAllocateInfo::default().command_pool(recording.pool).level(level).command_buffer_count(1);
        // SAFETY: the pool is ours alone.
        recording.commands = unsafe { device.raw.allocate_command_buffers(&info) }?[0];
        Ok(recording)
    }

    /// Leaves out the first barrier, for a queue whose earlier work the host has seen end.
    pub(super) fn follow_nothing(&mut self) {
        self.last = Stage::empty();
    }

    pub(super) fn begin(&mut self) -> Result<()> {
        (self.bound, self.last, self.contents) = (vk::Pipeline::null(), ANY_WORK, Contents::Nothing);
        let info = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: the pool is ours alone, and a recording is reused only after its submission has ended.
        unsafe {
            self.device.raw.reset_command_pool(self.pool, vk::CommandPoolResetFlags::empty())?;
            Ok(self.device.raw.begin_command_buffer(self.commands, &info)?)
        }
    }

    /// The pipeline, if the recording is one dispatch that names no other object.
    pub(super) fn take_lone_pipeline(&mut self) -> Option<Arc<Pipeline>> {
        match std::mem::replace(&mut self.contents, Contents::More) {
            Contents::Lone(pipeline) => Some(pipeline),
            _ => None,
        }
    }

    /// The flag is set once the host can see all that was written.
    pub(super) fn end(&mut self, flag: Option<vk::Event>) -> Result<vk::CommandBuffer> {
        self.order(Stage::HOST);
        // SAFETY: the buffer is recording, and a queue's flags outlive its submissions.
        unsafe {
            flag.inspect(|&event| self.device.raw.cmd_set_event(self.commands, event, Stage::BOTTOM_OF_PIPE));
            self.device.raw.end_command_buffer(self.commands)?;
        }
        Ok(self.commands)
    }

    /// Ends a reusable recording.
    pub fn seal(&mut self) -> Result<()> {
        // SAFETY: the buffer is recording.
        Ok(unsafe { self.device.raw.end_command_buffer(self.commands) }?)
    }

    /// The operations from here to the next group come after all earlier ones, and in no order among themselves.
    /// They are of the kinds that are named, which are not none.
    pub fn start_group(&mut self, dispatches: bool, transfers: bool) {
        let stage = |stage, wanted| if wanted { stage } else { Stage::empty() };
        let stages = stage(Stage::COMPUTE_SHADER, dispatches) | stage(Stage::TRANSFER, transfers);
        // Whoever executes the recording orders its first group, because NVIDIA ignores a barrier at its start.
        if !self.used.is_empty() {
            self.grouped = false;
            self.order(stages);
        }
        (self.last, self.used, self.grouped) = (stages, self.used | stages, true);
    }

    /// # Safety
    /// This recording is not reusable. The other is a sealed one of this device, has a group, and lives as long as this one.
    pub unsafe fn execute(&mut self, other: &Self) {
        // The barriers around it name all its stages, because validation does not follow a chain through it.
        self.order(other.used);
        // SAFETY: the buffer is recording.
        unsafe { self.device.raw.cmd_execute_commands(self.commands, &[other.commands]) };
        (self.bound, self.contents) = (vk::Pipeline::null(), Contents::More);
    }

    /// Names only the two stages at hand, because wider barriers cost three times as much. Barriers form a chain, so
    /// older operations are covered too.
    pub(super) fn order(&mut self, next: Stage) {
        // Every transfer comes through here, and names a buffer or an image.
        if next != Stage::COMPUTE_SHADER {
            self.contents = Contents::More;
        }
        if self.grouped {
            return;
        }
        let last = std::mem::replace(&mut self.last, next);
        if last.is_empty() {
            return;
        }
        let barrier =
            [vk::MemoryBarrier::default().src_access_mask(accesses(last).0).dst_access_mask(accesses(next).1)];
        let flags = vk::DependencyFlags::empty();
        // SAFETY: the buffer is recording, and each access belongs to its stage.
        unsafe { self.device.raw.cmd_pipeline_barrier(self.commands, last, next, flags, &barrier, &[], &[]) };
    }

    /// # Safety
    /// The pipeline is this device's, `push` and `groups` are within its limits, and the shader touches only live memory.
    pub unsafe fn dispatch(&mut self, pipeline: &Arc<Pipeline>, push: &[u32], groups: [u32; 3]) {
        self.order(Stage::COMPUTE_SHADER);
        self.contents = match self.contents {
            Contents::Nothing if pipeline.set.is_none() => Contents::Lone(pipeline.clone()),
            _ => Contents::More,
        };
        let (device, commands) = (&self.device.raw, self.commands);
        // SAFETY: the buffer is recording, any words can be read as bytes, and the caller vouches for the rest.
        unsafe {
            if std::mem::replace(&mut self.bound, pipeline.raw) != pipeline.raw {
                device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::COMPUTE, pipeline.raw);
                if let Some(set) = pipeline.set {
                    let point = vk::PipelineBindPoint::COMPUTE;
                    device.cmd_bind_descriptor_sets(commands, point, pipeline.layout, 0, &[set], &[]);
                }
            }
            if !push.is_empty() {
                let bytes = std::slice::from_raw_parts(push.as_ptr().cast(), size_of_val(push));
                device.cmd_push_constants(commands, pipeline.layout, vk::ShaderStageFlags::COMPUTE, 0, bytes);
            }
            device.cmd_dispatch(commands, groups[0], groups[1], groups[2]);
        }
    }

    /// Copies between two device addresses, each given with its buffer.
    ///
    /// # Safety
    /// The buffers are this device's. The ranges lie inside them, are not empty and do not overlap.
    pub unsafe fn copy(&mut self, to: (&Buffer, u64), from: (&Buffer, u64), size: u64) {
        self.order(Stage::TRANSFER);
        let region = vk::BufferCopy { src_offset: from.1 - from.0.address(), dst_offset: to.1 - to.0.address(), size };
        // SAFETY: the buffer is recording, and the caller vouches for the rest.
        unsafe { self.device.raw.cmd_copy_buffer(self.commands, from.0.raw, to.0.raw, &[region]) };
    }

    /// # Safety
    /// The buffer is this device's. The range lies inside it, is not empty and is made of aligned words.
    pub unsafe fn fill(&mut self, to: (&Buffer, u64), word: u32, size: u64) {
        self.order(Stage::TRANSFER);
        // SAFETY: the buffer is recording, and the caller vouches for the rest.
        unsafe { self.device.raw.cmd_fill_buffer(self.commands, to.0.raw, to.1 - to.0.address(), size, word) };
    }

    fn queries(&mut self) -> Result<vk::QueryPool> {
        self.contents = Contents::More;
        if self.queries == vk::QueryPool::null() {
            let info = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(2);
            // SAFETY: `info` is complete.
            self.queries = unsafe { self.device.raw.create_query_pool(&info, None) }?;
        }
        Ok(self.queries)
    }

    /// Stores in memory the time at which all earlier work ended, in ticks.
    ///
    /// # Safety
    /// The device has timestamps, and the buffer is its own. The address is that of 8 aligned bytes inside it.
    pub unsafe fn store_time(&mut self, to: (&Buffer, u64)) -> Result<()> {
        let (queries, commands) = (self.queries()?, self.commands);
        // SAFETY: the buffer is recording, and the query is reset before it is written.
        unsafe {
            self.device.raw.cmd_reset_query_pool(commands, queries, COPIED_QUERY, 1);
            self.device.raw.cmd_write_timestamp(commands, Stage::BOTTOM_OF_PIPE, queries, COPIED_QUERY);
        }
        self.order(Stage::TRANSFER);
        let (offset, flags) = (to.1 - to.0.address(), vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT);
        // SAFETY: the query was just written, and the caller vouches for the destination.
        unsafe {
            self.device.raw.cmd_copy_query_pool_results(commands, queries, COPIED_QUERY, 1, to.0.raw, offset, 8, flags)
        };
        Ok(())
    }

    /// Keeps that time for [`Recording::noted_time`] instead, which spares the device a reset, a barrier and a copy.
    ///
    /// # Safety
    /// The device has host queries. The recording is not reusable, and has noted no time since it began.
    pub unsafe fn note_time(&mut self) -> Result<()> {
        let queries = self.queries()?;
        // SAFETY: the buffer is recording, and the submission that last used the query has ended.
        unsafe {
            self.device.raw.reset_query_pool(queries, READ_QUERY, 1);
            self.device.raw.cmd_write_timestamp(self.commands, Stage::BOTTOM_OF_PIPE, queries, READ_QUERY);
        }
        Ok(())
    }

    /// Fails unless the submission has ended.
    ///
    /// # Safety
    /// The recording has noted a time.
    pub unsafe fn noted_time(&self) -> Result<u64> {
        self.device.running()?;
        let (mut ticks, flags) = ([0u64], vk::QueryResultFlags::TYPE_64);
        // SAFETY: the query exists and was reset.
        unsafe { self.device.raw.get_query_pool_results(self.queries, READ_QUERY, &mut ticks, flags) }?;
        Ok(ticks[0])
    }
}

impl Drop for Recording {
    fn drop(&mut self) {
        let Some(device) = self.device.destroyer() else { return };
        // SAFETY: whoever submits a recording keeps it until the submission has ended.
        unsafe {
            device.destroy_query_pool(self.queries, None);
            device.destroy_command_pool(self.pool, None);
        }
    }
}
