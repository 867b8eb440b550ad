//! Compute pipelines.

use std::sync::Arc;

use ash::vk;

use super::device::whole_driver;
use super::pipeline_cache::PipelineCache;
use super::table::declares_descriptors;
use super::{Ability, Device, Result};

pub struct Pipeline {
    device: Arc<Device>,
    pub(super) raw: vk::Pipeline,
    pub(super) layout: vk::PipelineLayout,
    /// The device's descriptor table, if the shader uses it.
    pub(super) set: Option<vk::DescriptorSet>,
}

impl Pipeline {
    /// Builds the entry point `main`, with full subgroups of the adapter's size.
    ///
    /// Without [`Ability::ConcurrentCompilation`] this waits for the shader that is running.
    ///
    /// # Safety
    /// `spirv` is a valid compute shader for this device, with a workgroup of whole subgroups, and no descriptors but
    /// those of the device's table.
    pub unsafe fn new(device: &Arc<Device>, spirv: &[u32]) -> Result<Self> {
        whole_driver()?;
        let table = declares_descriptors(spirv).then(|| device.table()).transpose()?;
        let (layout, set) = table.map_or((device.layout, None), |table| (table.layout, Some(table.set)));
        // SAFETY: the caller vouches for the code.
        let module =
            unsafe { device.raw.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(spirv), None) }?;
        let mut size = vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo::default()
            .required_subgroup_size(device.adapter.limits.subgroup_size);
        let mut stage = vk::PipelineShaderStageCreateInfo::default()
            .stage(vk::ShaderStageFlags::COMPUTE)
            .module(module)
            .name(c"main");
        if device.adapter.has(Ability::SubgroupSizeControl) {
            stage = stage.flags(vk::PipelineShaderStageCreateFlags::REQUIRE_FULL_SUBGROUPS);
        }
        if device.adapter.pins_subgroup_size {
            stage = stage.push_next(&mut size);
        }
        let info = [vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout)];
        // SAFETY: the module and the layout are live, and the cache is null or this device's.
        let create = |cache| unsafe { device.raw.create_compute_pipelines(cache, &info, None) };
        let cache = PipelineCache::open(device, spirv);
        let made = match &cache {
            None => create(vk::PipelineCache::null()),
            Some(cache) => match create(cache.raw).inspect(|_| cache.keep()) {
                // What the disk held must not be the reason.
                Err(_) if cache.loaded.is_some() => create(vk::PipelineCache::null()),
                made => made,
            },
        };
        // SAFETY: a pipeline does not need its module once it is made.
        unsafe { device.raw.destroy_shader_module(module, None) };
        Ok(Self { device: device.clone(), layout, set, raw: made.map_err(|(_, error)| error)?[0] })
    }
}

impl Drop for Pipeline {
    fn drop(&mut self) {
        let Some(device) = self.device.destroyer() else { return };
        // SAFETY: whoever submits a pipeline keeps it until the submission has ended.
        unsafe { device.destroy_pipeline(self.raw, None) };
    }
}
