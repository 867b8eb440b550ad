//! The device's one descriptor set: arrays of sampled images, storage images and texel buffers, which shaders index.
//!
//! It is made at first use, and only pipelines that declare descriptors bind it.

use ash::vk;
use rustc_hash::FxHashMap;

use super::{Ability, Device, Error, Result, Sampling};
use crate::util::lock::Mutex;

/// The type of each binding, by its number.
pub(super) const BINDINGS: [vk::DescriptorType; 3] = [
    vk::DescriptorType::COMBINED_IMAGE_SAMPLER,
    vk::DescriptorType::STORAGE_IMAGE,
    vk::DescriptorType::UNIFORM_TEXEL_BUFFER,
];

#[derive(Default)]
pub(super) struct Table {
    set_layout: vk::DescriptorSetLayout,
    pool: vk::DescriptorPool,
    pub set: vk::DescriptorSet,
    /// All the push constants, and the set.
    pub layout: vk::PipelineLayout,
    /// The free slots of each binding. The lock is also held while the set is written.
    pub free: Mutex<[Vec<u32>; 3]>,
    /// Shared by all textures, since drivers allow few.
    pub samplers: Mutex<FxHashMap<Sampling, vk::Sampler>>,
}

impl Device {
    pub(super) fn table(&self) -> Result<&Table> {
        let make = || {
            self.require_images()?;
            let mut table = Table::default();
            // SAFETY: nothing has used a table that failed to be made.
            table.make(self).inspect_err(|_| unsafe { table.destroy(&self.raw) })?;
            Ok(table)
        };
        self.table.get_or_try(make)
    }

    pub fn require_images(&self) -> Result<()> {
        let lack = "arrays, textures and surfaces need descriptor indexing, which the Vulkan driver lacks";
        if self.adapter.has(Ability::Images) { Ok(()) } else { Err(Error::Unsupported(lack.into())) }
    }
}

impl Table {
    fn make(&mut self, device: &Device) -> Result<()> {
        use vk::DescriptorBindingFlags as Flag;
        let (limits, stage) = (&device.adapter.limits, vk::ShaderStageFlags::COMPUTE);
        let slots = limits.images.slots;
        let bindings = [0, 1, 2].map(|binding| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(binding)
                .descriptor_type(BINDINGS[binding as usize])
                .descriptor_count(slots)
                .stage_flags(stage)
        });
        let flags = [Flag::UPDATE_AFTER_BIND | Flag::UPDATE_UNUSED_WHILE_PENDING | Flag::PARTIALLY_BOUND; 3];
        let mut flags = vk::DescriptorSetLayoutBindingFlagsCreateInfo::default().binding_flags(&flags);
        let set_layout = vk::DescriptorSetLayoutCreateInfo::default()
            .flags(vk::DescriptorSetLayoutCreateFlags::UPDATE_AFTER_BIND_POOL)
            .bindings(&bindings)
            .push_next(&mut flags);
        let sizes = BINDINGS.map(|ty| vk::DescriptorPoolSize { ty, descriptor_count: slots });
        let pool = vk::DescriptorPoolCreateInfo::default()
            .flags(vk::DescriptorPoolCreateFlags::UPDATE_AFTER_BIND)
            .max_sets(1)
            .pool_sizes(&sizes);
        let range = [vk::PushConstantRange::default().stage_flags(stage).size(limits.push_constant_bytes)];
        // SAFETY: the device has the features for these flags, and the counts are within its limits.
        unsafe {
            self.set_layout = device.raw.create_descriptor_set_layout(&set_layout, None)?;
            self.pool = device.raw.create_descriptor_pool(&pool, None)?;
            let layouts = [self.set_layout];
            let set = vk::DescriptorSetAllocateInfo::default().descriptor_pool(self.pool).set_layouts(&layouts);
            self.set = device.raw.allocate_descriptor_sets(&set)?[0];
            let layout = vk::PipelineLayoutCreateInfo::default().set_layouts(&layouts).push_constant_ranges(&range);
            self.layout = device.raw.create_pipeline_layout(&layout, None)?;
        }
        self.free = Mutex::new([(); 3].map(|()| (0..slots).rev().collect()));
        Ok(())
    }

    /// # Safety
    /// The table is this device's, and nothing uses it any more.
    pub unsafe fn destroy(&self, device: &ash::Device) {
        // SAFETY: as this function requires. Null handles are ignored.
        unsafe {
            self.samplers.lock().values().for_each(|&sampler| device.destroy_sampler(sampler, None));
            device.destroy_pipeline_layout(self.layout, None);
            device.destroy_descriptor_pool(self.pool, None);
            device.destroy_descriptor_set_layout(self.set_layout, None);
        }
    }
}

/// Whether a shader has a `DescriptorSet` decoration.
pub(super) fn declares_descriptors(spirv: &[u32]) -> bool {
    const HEADER_WORDS: usize = 5;
    let mut rest = spirv.get(HEADER_WORDS..).unwrap_or_default();
    while let Some((instruction, after)) =
        rest.first().and_then(|word| rest.split_at_checked((*word as usize >> 16).max(1)))
    {
        match (spirv::Op::from_u32(instruction[0] & 0xffff), instruction.get(2)) {
            (Some(spirv::Op::Decorate), Some(&kind)) if kind == spirv::Decoration::DescriptorSet as u32 => return true,
            (Some(spirv::Op::Function), _) => break,
            _ => rest = after,
        }
    }
    false
}
