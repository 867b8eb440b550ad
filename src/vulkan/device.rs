//! An open Vulkan device. Every object made from it holds it, so it is destroyed last.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use ash::vk;

use super::{Adapter, Queue, Result, features};

static DESTROYING: AtomicBool = AtomicBool::new(true);

/// From now on, dropping an object leaks it. For a process that is exiting, whose driver may be gone already.
pub fn stop_destroying() {
    DESTROYING.store(false, Ordering::Relaxed);
}

pub struct Device {
    pub adapter: Arc<Adapter>,
    pub(super) raw: ash::Device,
    /// The layout of every pipeline: all the push constants, and no descriptors.
    pub(super) layout: vk::PipelineLayout,
}

impl Device {
    /// Opens the adapter with all its abilities, and returns its queues too.
    pub fn open(adapter: &Arc<Adapter>) -> Result<(Arc<Self>, Vec<Queue>)> {
        let priorities = vec![1.0; adapter.limits.queues as usize];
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
        let raw = unsafe { adapter.instance.raw.create_device(adapter.physical, &info, None) }?;
        let mut device = Self { adapter: adapter.clone(), raw, layout: vk::PipelineLayout::null() };

        let range = [vk::PushConstantRange::default()
            .stage_flags(vk::ShaderStageFlags::COMPUTE)
            .size(adapter.limits.push_constant_bytes)];
        let info = vk::PipelineLayoutCreateInfo::default().push_constant_ranges(&range);
        // SAFETY: the range is within the device's limit.
        device.layout = unsafe { device.raw.create_pipeline_layout(&info, None) }?;

        let device = Arc::new(device);
        let queues = (0..adapter.limits.queues).map(|index| Queue::new(&device, index)).collect::<Result<_>>()?;
        Ok((device, queues))
    }

    /// The device to destroy an object with, unless objects are being leaked.
    pub(super) fn destroyer(&self) -> Option<&ash::Device> {
        DESTROYING.load(Ordering::Relaxed).then_some(&self.raw)
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        let Some(raw) = self.destroyer() else { return };
        // SAFETY: every other object of the device held it, so they are all gone, and the queues were drained.
        unsafe {
            raw.destroy_pipeline_layout(self.layout, None);
            raw.destroy_device(None);
        }
    }
}
