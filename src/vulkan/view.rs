//! Views of images and buffers, each in a slot of the device's descriptor table.

use std::sync::Arc;

use ash::vk;
use rustc_hash::FxHashMap;
use vk::FormatFeatureFlags2 as Feature;

use super::image::color;
use super::table::BINDINGS;
use super::{Ability, Buffer, Device, Error, Format, Image, Number, Result};

/// What a coordinate outside the image reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AddressMode {
    Wrap,
    Mirror,
    Clamp,
    Border,
}

/// A sampler for normalized coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sampling {
    pub address: [AddressMode; 3],
    pub linear: bool,
    pub linear_levels: bool,
    /// Whether the texels are integers, which makes the border one too.
    pub integer: bool,
    /// The bits of each channel of the border.
    pub border: [u32; 4],
    /// Off below 2.
    pub anisotropy: u32,
    /// The bias, and the least and the greatest level, each in 256ths.
    pub levels: [i32; 3],
}

/// The levels and the layers of an image that a view has, each as the first and the count.
#[derive(Clone, Copy, Debug)]
pub struct Subset {
    pub levels: [u32; 2],
    pub layers: [u32; 2],
}

pub struct View {
    device: Arc<Device>,
    binding: usize,
    slot: Option<u32>,
    image: vk::ImageView,
    texels: vk::BufferView,
    _of: Option<Arc<Image>>,
}

impl Device {
    /// On lavapipe this waits for the shader that is running, so it holds no lock meanwhile.
    fn sampler(&self, sampling: Sampling) -> Result<vk::Sampler> {
        let samplers = &self.table()?.samplers;
        if let Some(&sampler) = samplers.lock().get(&sampling) {
            return Ok(sampler);
        }
        let limits = &self.adapter.limits.images;
        let has_border = |sampling: &Sampling| sampling.border != [0; 4];
        let bordered = has_border(&sampling);
        if bordered && !self.adapter.has(Ability::BorderColors) {
            let lack =
                "a border colour other than zero needs VK_EXT_custom_border_color, which the Vulkan driver lacks";
            return Err(Error::Unsupported(lack.into()));
        }
        let full = |made: &FxHashMap<Sampling, vk::Sampler>| {
            made.len() >= limits.samplers[0] as usize
                || bordered && made.keys().filter(|made| has_border(made)).count() >= limits.samplers[1] as usize
        };
        if full(&samplers.lock()) {
            let cause = "the Vulkan driver has no more samplers; use fewer different borders, biases and clamps";
            return Err(Error::Unsupported(cause.into()));
        }
        let [u, v, w] = sampling.address.map(|mode| match mode {
            AddressMode::Wrap => vk::SamplerAddressMode::REPEAT,
            AddressMode::Mirror => vk::SamplerAddressMode::MIRRORED_REPEAT,
            AddressMode::Clamp => vk::SamplerAddressMode::CLAMP_TO_EDGE,
            AddressMode::Border => vk::SamplerAddressMode::CLAMP_TO_BORDER,
        });
        let filter = if sampling.linear { vk::Filter::LINEAR } else { vk::Filter::NEAREST };
        let [bias, least, greatest] = sampling.levels.map(|level| level as f32 / 256.);
        let mut info = vk::SamplerCreateInfo {
            mag_filter: filter,
            min_filter: filter,
            mipmap_mode: [vk::SamplerMipmapMode::NEAREST, vk::SamplerMipmapMode::LINEAR]
                [usize::from(sampling.linear_levels)],
            address_mode_u: u,
            address_mode_v: v,
            address_mode_w: w,
            mip_lod_bias: bias.clamp(-limits.level_bias, limits.level_bias),
            anisotropy_enable: (sampling.anisotropy > 1 && self.adapter.has(Ability::Anisotropy)).into(),
            max_anisotropy: (sampling.anisotropy as f32).min(limits.anisotropy),
            min_lod: least,
            max_lod: greatest.max(least),
            border_color: match (sampling.integer, bordered) {
                (true, false) => vk::BorderColor::INT_TRANSPARENT_BLACK,
                (false, false) => vk::BorderColor::FLOAT_TRANSPARENT_BLACK,
                (true, true) => vk::BorderColor::INT_CUSTOM_EXT,
                (false, true) => vk::BorderColor::FLOAT_CUSTOM_EXT,
            },
            ..Default::default()
        };
        let mut border = vk::SamplerCustomBorderColorCreateInfoEXT::default()
            .custom_border_color(vk::ClearColorValue { uint32: sampling.border });
        if bordered {
            info = info.push_next(&mut border);
        }
        // SAFETY: each value is within the device's limits.
        let made = unsafe { self.raw.create_sampler(&info, None) }?;
        let kept = *samplers.lock().entry(sampling).or_insert(made);
        if kept != made {
            // SAFETY: another thread was first, and nothing has seen this one.
            unsafe { self.raw.destroy_sampler(made, None) };
        }
        Ok(kept)
    }
}

impl View {
    fn empty(device: &Arc<Device>, ty: vk::DescriptorType, of: Option<Arc<Image>>) -> Self {
        let binding = BINDINGS.iter().position(|&known| known == ty).expect("the table has this type");
        let (image, texels) = (vk::ImageView::null(), vk::BufferView::null());
        Self { device: device.clone(), binding, slot: None, image, texels, _of: of }
    }

    /// A sampled image, or with no `sampling` a storage image.
    ///
    /// # Safety
    /// The format's texels have the image's size, and the subset lies in the image. A storage image has one level.
    pub unsafe fn of_image(
        image: &Arc<Image>,
        format: Format,
        subset: Subset,
        sampling: Option<Sampling>,
    ) -> Result<Self> {
        let device = &image.device;
        let (ty, usage, mut features) = match sampling {
            Some(_) => (BINDINGS[0], vk::ImageUsageFlags::SAMPLED, Feature::SAMPLED_IMAGE),
            None => {
                let features = Feature::STORAGE_READ_WITHOUT_FORMAT | Feature::STORAGE_WRITE_WITHOUT_FORMAT;
                (BINDINGS[1], vk::ImageUsageFlags::STORAGE, features)
            }
        };
        if sampling.is_some_and(|sampling| sampling.linear || sampling.linear_levels)
            && format.number != Number::Unsigned
        {
            features |= Feature::SAMPLED_IMAGE_FILTER_LINEAR;
        }
        let mut usage = vk::ImageViewUsageCreateInfo::default().usage(usage);
        let info = vk::ImageViewCreateInfo::default()
            .image(image.raw)
            .view_type(if image.is_volume { vk::ImageViewType::TYPE_3D } else { vk::ImageViewType::TYPE_2D_ARRAY })
            .format(format.checked(device, [features, Feature::empty()])?)
            .subresource_range(color(subset.levels, subset.layers))
            .push_next(&mut usage);
        let sampler = sampling.map_or(Ok(vk::Sampler::null()), |sampling| device.sampler(sampling))?;
        let mut view = Self::empty(device, ty, Some(image.clone()));
        // SAFETY: the format has this use, and the caller vouches for the rest.
        view.image = unsafe { device.raw.create_image_view(&info, None) }?;
        let image =
            [vk::DescriptorImageInfo { sampler, image_view: view.image, image_layout: vk::ImageLayout::GENERAL }];
        view.enter(vk::WriteDescriptorSet::default().image_info(&image))
    }

    /// A texel buffer at a device address, given with its buffer.
    ///
    /// # Safety
    /// The buffer is this device's and outlives the view. The texels lie inside it, and their number and alignment
    /// are within the limits.
    pub unsafe fn of_buffer(device: &Arc<Device>, memory: (&Buffer, u64), format: Format, texels: u32) -> Result<Self> {
        let info = vk::BufferViewCreateInfo::default()
            .buffer(memory.0.raw)
            .format(format.checked(device, [Feature::empty(), Feature::UNIFORM_TEXEL_BUFFER])?)
            .offset(memory.1 - memory.0.address())
            .range(u64::from(texels) * u64::from(format.channels * format.bits / 8));
        let mut view = Self::empty(device, BINDINGS[2], None);
        // SAFETY: the format has this use, and the caller vouches for the rest.
        view.texels = unsafe { device.raw.create_buffer_view(&info, None) }?;
        let texels = [view.texels];
        view.enter(vk::WriteDescriptorSet::default().texel_buffer_view(&texels))
    }

    fn enter(mut self, write: vk::WriteDescriptorSet) -> Result<Self> {
        let device = self.device.clone();
        let table = device.table()?;
        let mut free = table.free.lock();
        self.slot = free[self.binding].pop();
        let Some(slot) = self.slot else {
            let slots = device.adapter.limits.images.slots;
            return Err(Error::Unsupported(format!("the device holds only {slots} such objects; destroy some")));
        };
        let write = write.dst_set(table.set).dst_binding(self.binding as u32).dst_array_element(slot);
        // SAFETY: no shader uses a free slot, and the lock keeps other writers out.
        unsafe { device.raw.update_descriptor_sets(&[write.descriptor_type(BINDINGS[self.binding])], &[]) };
        Ok(self)
    }

    /// The index in the array of the view's binding.
    pub fn slot(&self) -> u32 {
        self.slot.expect("a view that was made has a slot")
    }
}

impl Drop for View {
    fn drop(&mut self) {
        let Some(device) = self.device.destroyer() else { return };
        // SAFETY: the owner of a view waits for the shaders that may use it. Null handles are ignored.
        unsafe {
            device.destroy_image_view(self.image, None);
            device.destroy_buffer_view(self.texels, None);
        }
        if let (Some(slot), Ok(table)) = (self.slot, self.device.table()) {
            table.free.lock()[self.binding].push(slot);
        }
    }
}
