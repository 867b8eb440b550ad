//! An open Vulkan device. Every object made from it holds it, so it is destroyed last.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use ash::vk;

use super::table::Table;
use super::{Ability, Adapter, AdapterKind, Error, Queue, Result, features};
use crate::util::os;
use crate::util::retry::Retried;

/// A CPU driver runs a shader in one frame of its thread's stack, with no check. A kernel with `malloc` can need 9 MB.
const SHADER_STACK_BYTES: usize = 64 << 20;

static ABANDONED: AtomicBool = AtomicBool::new(false);

/// Says that the driver's exit handlers are about to run, or that its threads are gone. From now on, dropping an object
/// leaks it, and what the driver would not survive fails.
pub fn abandon() {
    ABANDONED.store(true, Ordering::Relaxed);
}

pub fn is_abandoned() -> bool {
    ABANDONED.load(Ordering::Relaxed)
}

/// Fails once the driver is abandoned.
pub(super) fn whole_driver() -> Result<()> {
    if is_abandoned() { Err(Error::Abandoned) } else { Ok(()) }
}

pub struct Device {
    pub adapter: Arc<Adapter>,
    pub(super) raw: ash::Device,
    /// The layout of a pipeline with no images: all the push constants, and no descriptors.
    pub(super) layout: vk::PipelineLayout,
    pub(super) table: Retried<Table>,
    /// The size of all sparse buffers together.
    pub(super) sparse_bytes: AtomicU64,
}

impl Device {
    /// Opens the adapter with all its abilities, and returns its queues too.
    pub fn open(adapter: &Arc<Adapter>) -> Result<(Arc<Self>, Vec<Queue>)> {
        Self::open_with(adapter, adapter.limits.queues)
    }

    /// The same with this many queues, or all that there are.
    pub fn open_with(adapter: &Arc<Adapter>, count: u32) -> Result<(Arc<Self>, Vec<Queue>)> {
        whole_driver()?;
        let count = count.clamp(1, adapter.limits.family_queues);
        let priorities = vec![1.0; count as usize];
        let queues = [vk::DeviceQueueCreateInfo::default()
            .queue_family_index(adapter.queue_family)
            .queue_priorities(&priorities)];
        let extensions: Vec<_> = features::extensions(adapter.abilities).map(|name| name.as_ptr()).collect();
        let mut features = adapter.features;
        let mut chain = features.chain(adapter.abilities);
        let info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions)
            .push_next(&mut chain);
        // SAFETY: the adapter has every queue, extension and feature that `info` names.
        let create = || unsafe { adapter.instance.raw.create_device(adapter.physical, &info, None) };
        // A driver starts threads here.
        let raw = os::without_signals(|| match adapter.kind {
            AdapterKind::Cpu => os::with_stacks_of(SHADER_STACK_BYTES, create),
            _ => create(),
        })?;
        let mut device = Self {
            adapter: adapter.clone(),
            raw,
            table: Retried::new(),
            sparse_bytes: AtomicU64::new(0),
            layout: vk::PipelineLayout::null(),
        };

        let range = [vk::PushConstantRange::default()
            .stage_flags(vk::ShaderStageFlags::COMPUTE)
            .size(adapter.limits.push_constant_bytes)];
        let info = vk::PipelineLayoutCreateInfo::default().push_constant_ranges(&range);
        // SAFETY: the range is within the device's limit.
        device.layout = unsafe { device.raw.create_pipeline_layout(&info, None) }?;

        let device = Arc::new(device);
        let queues = (0..count).map(|index| Queue::new(&device, index)).collect::<Result<_>>()?;
        Ok((device, queues))
    }

    /// The device to destroy an object with, unless objects are being leaked.
    pub(super) fn destroyer(&self) -> Option<&ash::Device> {
        (!is_abandoned()).then_some(&self.raw)
    }

    /// Fails if the device can no longer take memory and commands.
    pub fn running(&self) -> Result<()> {
        if self.adapter.has(Ability::RunsAtExit) { Ok(()) } else { whole_driver() }
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        let Some(raw) = self.destroyer() else { return };
        // SAFETY: every other object of the device held it, so they are all gone, and the queues were drained.
        unsafe {
            self.table.get().inspect(|table| table.destroy(raw));
            raw.destroy_pipeline_layout(self.layout, None);
            raw.destroy_device(None);
        }
    }
}
