//! Memory that passes between processes and APIs as an opaque file.

use ash::{khr, vk};

use super::buffer::{lacks, memory_type, usage};
use super::{Ability, Buffer, Device, Error, Result};
use crate::util::os_descriptor::Descriptor;

pub(super) const FILE: vk::ExternalMemoryHandleTypeFlags = vk::ExternalMemoryHandleTypeFlags::OPAQUE_FD;

/// Memory that was exported from a device with the same identity.
pub struct MemoryFile {
    pub file: Descriptor,
    pub size: u64,
    /// Whether it was allocated for one buffer or image alone.
    pub dedicated: bool,
}

pub(super) fn shares_buffers(
    instance: &ash::Instance,
    physical: vk::PhysicalDevice,
    flags: vk::BufferCreateFlags,
) -> bool {
    use vk::ExternalMemoryFeatureFlags as Feature;
    let info = vk::PhysicalDeviceExternalBufferInfo::default().flags(flags).usage(usage()).handle_type(FILE);
    let mut properties = vk::ExternalBufferProperties::default();
    // SAFETY: the query belongs to Vulkan 1.1.
    unsafe { instance.get_physical_device_external_buffer_properties(physical, &info, &mut properties) };
    let features = properties.external_memory_properties.external_memory_features;
    features.contains(Feature::EXPORTABLE | Feature::IMPORTABLE) && !features.contains(Feature::DEDICATED_ONLY)
}

impl Device {
    pub fn require_sharing(&self) -> Result<()> {
        match self.adapter.has(Ability::ExternalMemory) {
            true => self.running(),
            false => Err(lacks("sharing memory", "VK_KHR_external_memory_fd")),
        }
    }

    /// A new file for some memory, which lasts as long as either.
    ///
    /// # Safety
    /// The memory is this device's, and was allocated for export.
    pub(super) unsafe fn export(&self, memory: vk::DeviceMemory) -> Result<Descriptor> {
        self.require_sharing()?;
        let exporter = khr::external_memory_fd::Device::new(&self.adapter.instance.raw, &self.raw);
        // SAFETY: as this function requires.
        let number =
            unsafe { exporter.get_memory_fd(&vk::MemoryGetFdInfoKHR::default().memory(memory).handle_type(FILE)) }?;
        // Lavapipe reports success when the process has no descriptor left.
        // SAFETY: the descriptor is new, and ours.
        (number >= 0).then(|| unsafe { Descriptor::adopt(number) }).ok_or(Error::OutOfMemory)
    }
}

pub(super) fn not_shareable() -> Error {
    Error::Unsupported("the Vulkan driver cannot export this memory; copy it to some from hipMalloc".into())
}

/// A copy of a file for the driver, which closes it if its import succeeds.
pub(super) fn hand_over<T>(file: &Descriptor, import: impl FnOnce(i32) -> ash::prelude::VkResult<T>) -> Result<T> {
    let copy = Descriptor::copy_of(file.number()).map_err(|_| Error::OutOfMemory)?;
    Ok(import(copy.number()).inspect(|_| _ = copy.give_away())?)
}

impl MemoryFile {
    /// Fails unless the driver can put such an image in imported memory.
    pub(super) fn check_image(&self, device: &Device, image: &vk::ImageCreateInfo) -> Result<()> {
        use vk::ExternalMemoryFeatureFlags as Feature;
        let mut external = vk::PhysicalDeviceExternalImageFormatInfo::default().handle_type(FILE);
        let info = vk::PhysicalDeviceImageFormatInfo2::default().format(image.format).ty(image.image_type);
        let info = info.tiling(image.tiling).usage(image.usage).flags(image.flags).push_next(&mut external);
        let (adapter, mut has) = (&device.adapter, vk::ExternalImageFormatProperties::default());
        let (instance, mut chain) = (&adapter.instance.raw, vk::ImageFormatProperties2::default().push_next(&mut has));
        // SAFETY: the query and the structures belong to Vulkan 1.1.
        let known =
            unsafe { instance.get_physical_device_image_format_properties2(adapter.physical, &info, &mut chain) };
        let features = has.external_memory_properties.external_memory_features;
        match known.is_ok() && features.contains(Feature::IMPORTABLE) {
            true if self.dedicated || !features.contains(Feature::DEDICATED_ONLY) => Ok(()),
            true => Err(Error::Unsupported("the Vulkan driver shares this image only in dedicated memory".into())),
            false => Err(lacks("an array in external memory", &format!("external images of {:?}", image.format))),
        }
    }

    /// Imports the memory for the buffer or the image in `user`, or else for sparse buffers. An opaque file does not tell its memory type, so each
    /// that suits is tried, starting with the one that [`Buffer::new`] takes for device memory.
    pub(super) fn import(
        &self,
        device: &Device,
        needs: vk::MemoryRequirements,
        user: vk::MemoryDedicatedAllocateInfo,
    ) -> Result<vk::DeviceMemory> {
        let (any, local) = (vk::MemoryPropertyFlags::empty(), vk::MemoryPropertyFlags::DEVICE_LOCAL);
        let (mut types, mut outcome) = (needs.memory_type_bits, Err(Error::OutOfMemory));
        while let (Err(_), Some((index, _))) = (&outcome, memory_type(device, types, any, local)) {
            types &= !(1 << index);
            outcome = hand_over(&self.file, |number| {
                let mut addressed =
                    vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
                let (mut imported, mut user) =
                    (vk::ImportMemoryFdInfoKHR::default().handle_type(FILE).fd(number), user);
                let mut info = vk::MemoryAllocateInfo::default()
                    .allocation_size(self.size.max(needs.size))
                    .memory_type_index(index)
                    .push_next(&mut imported);
                if user.image == vk::Image::null() {
                    info = info.push_next(&mut addressed);
                }
                if self.dedicated {
                    info = info.push_next(&mut user);
                }
                // SAFETY: the extension is on, and the driver checks that the file is memory of its own.
                unsafe { device.raw.allocate_memory(&info, None) }
            });
        }
        // An import takes no new memory. NVIDIA's driver gives this answer for a file that is not its own.
        outcome.map_err(|error| match error {
            Error::OutOfMemory => vk::Result::ERROR_INVALID_EXTERNAL_HANDLE.into(),
            other => other,
        })
    }
}

impl Buffer {
    pub fn is_on(&self, device: &Device) -> bool {
        std::ptr::eq(&*self.device, device)
    }

    pub fn is_shareable(&self) -> bool {
        self.shareable
    }

    pub fn export(&self) -> Result<Descriptor> {
        // SAFETY: shareable memory was allocated for export.
        if self.shareable { unsafe { self.device.export(self.memory) } } else { Err(not_shareable()) }
    }
}
