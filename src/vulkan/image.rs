//! Images, which stay in the general layout, and copies between them and buffers.

use std::sync::Arc;

use ash::vk;

use super::buffer::memory_type;
use super::external::FILE;
use super::{Ability, Adapter, Buffer, Device, Error, MemoryFile, Recording, Result};

/// How a shader reads a channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Number {
    Unsigned,
    UnsignedNormalized,
    SignedNormalized,
    Srgb,
    Float,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    /// 1, 2 or 4.
    pub channels: u32,
    /// 8, 16 or 32 in each channel.
    pub bits: u32,
    pub number: Number,
}

#[derive(Clone, Copy, Debug)]
pub struct ImageLimits {
    /// The most texels along an axis of a 2D image, and of a 3D one.
    pub plane: u32,
    pub volume: u32,
    pub layers: u32,
    pub buffer_texels: u32,
    pub buffer_alignment: u64,
    pub anisotropy: f32,
    pub level_bias: f32,
    /// The descriptors of each type in the device's table.
    pub(super) slots: u32,
    /// The most samplers, and the most with a border that is not zero.
    pub(super) samplers: [u32; 2],
}

/// A 3D image, or an array of 2D ones.
pub struct Image {
    pub(super) device: Arc<Device>,
    pub(super) raw: vk::Image,
    memory: vk::DeviceMemory,
    pub(super) is_volume: bool,
    /// Whether another API has the memory too, and its contents must be kept.
    is_external: bool,
}

/// A box of texels in one level. The third axis is the depth or the layer.
#[derive(Clone, Copy, Debug)]
pub struct Region {
    pub level: u32,
    pub origin: [u32; 3],
    pub size: [u32; 3],
    /// In the buffer: the texels from one row to the next, and the rows from one slice to the next.
    pub strides: [u32; 2],
}

impl Format {
    /// Undefined for a format that Vulkan lacks.
    pub(super) fn raw(self) -> vk::Format {
        use Number::*;
        use vk::Format as F;
        let formats = match (self.bits, self.number) {
            (8, Unsigned) => [F::R8_UINT, F::R8G8_UINT, F::R8G8B8A8_UINT],
            (8, UnsignedNormalized) => [F::R8_UNORM, F::R8G8_UNORM, F::R8G8B8A8_UNORM],
            (8, SignedNormalized) => [F::R8_SNORM, F::R8G8_SNORM, F::R8G8B8A8_SNORM],
            (8, Srgb) => [F::R8_SRGB, F::R8G8_SRGB, F::R8G8B8A8_SRGB],
            (16, Unsigned) => [F::R16_UINT, F::R16G16_UINT, F::R16G16B16A16_UINT],
            (16, UnsignedNormalized) => [F::R16_UNORM, F::R16G16_UNORM, F::R16G16B16A16_UNORM],
            (16, SignedNormalized) => [F::R16_SNORM, F::R16G16_SNORM, F::R16G16B16A16_SNORM],
            (16, Float) => [F::R16_SFLOAT, F::R16G16_SFLOAT, F::R16G16B16A16_SFLOAT],
            (32, Unsigned) => [F::R32_UINT, F::R32G32_UINT, F::R32G32B32A32_UINT],
            (32, Float) => [F::R32_SFLOAT, F::R32G32_SFLOAT, F::R32G32B32A32_SFLOAT],
            _ => [F::UNDEFINED; 3],
        };
        formats[self.channels as usize / 2]
    }

    /// The format, if the driver has the features for it in images and in buffers.
    pub(super) fn checked(self, device: &Device, wanted: [vk::FormatFeatureFlags2; 2]) -> Result<vk::Format> {
        device.running()?;
        let raw = self.raw();
        let [in_images, in_buffers] = format_features(&device.adapter, raw);
        let missing = wanted[0] & !in_images | wanted[1] & !in_buffers;
        if missing.is_empty() {
            return Ok(raw);
        }
        Err(Error::Unsupported(format!("the Vulkan driver lacks {missing:?} for {raw:?}; use another texel format")))
    }
}

/// What a format can do in images, and in buffers.
fn format_features(adapter: &Adapter, format: vk::Format) -> [vk::FormatFeatureFlags2; 2] {
    use vk::FormatFeatureFlags2 as Feature;
    let (mut all, tells_all) = (vk::FormatProperties3::default(), adapter.has(Ability::FormatFeatures2));
    let mut chain = vk::FormatProperties2::default();
    if tells_all {
        chain = chain.push_next(&mut all);
    }
    // SAFETY: the format belongs to Vulkan 1.2, and the device has the extension of the chained structure.
    unsafe { adapter.instance.raw.get_physical_device_format_properties2(adapter.physical, format, &mut chain) };
    let first = chain.format_properties;
    if tells_all {
        return [all.optimal_tiling_features, all.buffer_features];
    }
    let [mut in_images, in_buffers] =
        [first.optimal_tiling_features, first.buffer_features].map(|flags| Feature::from_raw(flags.as_raw().into()));
    if in_images.contains(Feature::STORAGE_IMAGE) && adapter.has(Ability::UnformattedStorage) {
        in_images |= Feature::STORAGE_READ_WITHOUT_FORMAT | Feature::STORAGE_WRITE_WITHOUT_FORMAT;
    }
    [in_images, in_buffers]
}

impl ImageLimits {
    pub(super) fn new(
        core: &vk::PhysicalDeviceProperties,
        v12: &vk::PhysicalDeviceVulkan12Properties,
        bordered: u32,
    ) -> Self {
        // A CPU driver's descriptors are large, and it clears them all.
        let wanted = if core.device_type == vk::PhysicalDeviceType::CPU { 1 << 13 } else { 1 << 17 };
        let slots = [
            v12.max_per_stage_descriptor_update_after_bind_samplers,
            v12.max_per_stage_descriptor_update_after_bind_sampled_images / 2,
            v12.max_per_stage_descriptor_update_after_bind_storage_images,
            v12.max_per_stage_update_after_bind_resources / 3,
            v12.max_update_after_bind_descriptors_in_all_pools / 3,
        ];
        let limits = &core.limits;
        Self {
            plane: limits.max_image_dimension2_d,
            volume: limits.max_image_dimension3_d,
            layers: limits.max_image_array_layers,
            buffer_texels: limits.max_texel_buffer_elements,
            buffer_alignment: limits.min_texel_buffer_offset_alignment,
            anisotropy: limits.max_sampler_anisotropy,
            level_bias: limits.max_sampler_lod_bias,
            samplers: [limits.max_sampler_allocation_count, bordered],
            slots: slots.into_iter().fold(wanted, u32::min),
        }
    }
}

pub(super) fn color(levels: [u32; 2], layers: [u32; 2]) -> vk::ImageSubresourceRange {
    vk::ImageSubresourceRange {
        aspect_mask: vk::ImageAspectFlags::COLOR,
        base_mip_level: levels[0],
        level_count: levels[1],
        base_array_layer: layers[0],
        layer_count: layers[1],
    }
}

impl Image {
    /// An image that can be viewed in any format with texels of this size. [`Recording::prepare`] makes it usable.
    /// It has memory of its own, or lies at an offset in exported memory.
    ///
    /// # Safety
    /// The size is within the [`ImageLimits`] and not empty, and it can be halved for each level.
    pub unsafe fn new(
        device: &Arc<Device>,
        format: Format,
        size: [u32; 3],
        is_volume: bool,
        levels: u32,
        over: Option<(&MemoryFile, u64)>,
    ) -> Result<Self> {
        use vk::{FormatFeatureFlags2 as Feature, ImageUsageFlags as Usage};
        let features = Feature::SAMPLED_IMAGE | Feature::STORAGE_IMAGE | Feature::TRANSFER_SRC | Feature::TRANSFER_DST;
        let raw_format = Format { number: Number::Unsigned, ..format }.checked(device, [features, Feature::empty()])?;
        let texels: u64 = size.into_iter().map(u64::from).product();
        if texels * u64::from(format.channels * format.bits / 8) > device.adapter.limits.buffer_bytes {
            return Err(Error::OutOfMemory);
        }
        let [depth, layers] = if is_volume { [size[2], 1] } else { [1, size[2]] };
        let info = vk::ImageCreateInfo::default()
            .flags(vk::ImageCreateFlags::MUTABLE_FORMAT)
            .image_type(if is_volume { vk::ImageType::TYPE_3D } else { vk::ImageType::TYPE_2D })
            .format(raw_format)
            .extent(vk::Extent3D { width: size[0], height: size[1], depth })
            .mip_levels(levels)
            .array_layers(layers)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(Usage::SAMPLED | Usage::STORAGE | Usage::TRANSFER_SRC | Usage::TRANSFER_DST);
        let mut external = vk::ExternalMemoryImageCreateInfo::default().handle_types(FILE);
        over.map_or(Ok(()), |(file, _)| file.check_image(device, &info))?;
        let info = if over.is_some() { info.push_next(&mut external) } else { info };
        // SAFETY: the format has these uses, and the caller vouches for the size.
        let raw = unsafe { device.raw.create_image(&info, None) }?;
        let mut image = Self {
            device: device.clone(),
            raw,
            memory: vk::DeviceMemory::null(),
            is_volume,
            is_external: over.is_some(),
        };
        // SAFETY: the image is live.
        let needs = unsafe { device.raw.get_image_memory_requirements(raw) };
        if let Some((file, offset)) = over {
            let fits = offset.checked_add(needs.size).is_some_and(|end| end <= file.size);
            if !fits || !offset.is_multiple_of(needs.alignment) || file.dedicated && offset > 0 {
                return Err(vk::Result::ERROR_INVALID_EXTERNAL_HANDLE.into());
            }
            image.memory = file.import(device, needs, vk::MemoryDedicatedAllocateInfo::default().image(raw))?;
            // SAFETY: the memory has the image's type, and room for it at this aligned offset.
            unsafe { device.raw.bind_image_memory(raw, image.memory, offset) }?;
            return Ok(image);
        }
        let (any, local) = (vk::MemoryPropertyFlags::empty(), vk::MemoryPropertyFlags::DEVICE_LOCAL);
        let fits = |&(_, heap): &(u32, u64)| needs.size <= heap.min(device.adapter.limits.buffer_bytes);
        let (index, _) =
            memory_type(device, needs.memory_type_bits, any, local).filter(fits).ok_or(Error::OutOfMemory)?;
        let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
        // SAFETY: the memory has the image's type and size.
        unsafe {
            image.memory = device.raw.allocate_memory(&info, None)?;
            device.raw.bind_image_memory(raw, image.memory, 0)?;
        }
        Ok(image)
    }
}

impl Drop for Image {
    fn drop(&mut self) {
        let Some(device) = self.device.destroyer() else { return };
        // SAFETY: views hold their image, and whoever submits one keeps it until the submission has ended.
        unsafe {
            device.destroy_image(self.raw, None);
            device.free_memory(self.memory, None);
        }
    }
}

impl Recording {
    /// Puts a new image in the general layout. An external one is in it already, and is taken over from its API.
    ///
    /// # Safety
    /// The image is this device's.
    pub unsafe fn prepare(&mut self, image: &Image) {
        let stage = vk::PipelineStageFlags::TRANSFER;
        self.order(stage);
        let (layout, from, to) = match image.is_external {
            true => (vk::ImageLayout::GENERAL, vk::QUEUE_FAMILY_EXTERNAL, image.device.adapter.queue_family),
            false => (vk::ImageLayout::UNDEFINED, vk::QUEUE_FAMILY_IGNORED, vk::QUEUE_FAMILY_IGNORED),
        };
        let barrier = [vk::ImageMemoryBarrier::default()
            .old_layout(layout)
            .dst_access_mask(vk::AccessFlags::TRANSFER_READ | vk::AccessFlags::TRANSFER_WRITE)
            .new_layout(vk::ImageLayout::GENERAL)
            .src_queue_family_index(from)
            .dst_queue_family_index(to)
            .image(image.raw)
            .subresource_range(color([0, vk::REMAINING_MIP_LEVELS], [0, vk::REMAINING_ARRAY_LAYERS]))];
        let flags = vk::DependencyFlags::empty();
        // SAFETY: the buffer is recording, and the caller vouches for the image.
        unsafe { image.device.raw.cmd_pipeline_barrier(self.commands, stage, stage, flags, &[], &[], &barrier) };
    }

    /// Copies a region to or from a device address, given with its buffer.
    ///
    /// # Safety
    /// Both are this device's, and the image is prepared. The region is not empty and lies inside both, and the
    /// address's offset is a multiple of the texel size.
    pub unsafe fn copy_image(&mut self, image: &Image, region: Region, memory: (&Buffer, u64), to_image: bool) {
        self.order(vk::PipelineStageFlags::TRANSFER);
        let Region { level, origin: [x, y, z], size: [width, height, count], strides } = region;
        let ([z, depth], layers) = if image.is_volume { ([z, count], [0, 1]) } else { ([0, 1], [z, count]) };
        let copy = [vk::BufferImageCopy {
            buffer_offset: memory.1 - memory.0.address(),
            buffer_row_length: strides[0],
            buffer_image_height: strides[1],
            image_subresource: vk::ImageSubresourceLayers {
                aspect_mask: vk::ImageAspectFlags::COLOR,
                mip_level: level,
                base_array_layer: layers[0],
                layer_count: layers[1],
            },
            image_offset: vk::Offset3D { x: x as i32, y: y as i32, z: z as i32 },
            image_extent: vk::Extent3D { width, height, depth },
        }];
        let (device, layout) = (&image.device.raw, vk::ImageLayout::GENERAL);
        // SAFETY: the buffer is recording, and the caller vouches for the rest.
        unsafe {
            match to_image {
                true => device.cmd_copy_buffer_to_image(self.commands, memory.0.raw, image.raw, layout, &copy),
                false => device.cmd_copy_image_to_buffer(self.commands, image.raw, layout, memory.0.raw, &copy),
            }
        }
    }
}
