//! Memory that passes between processes and APIs as an opaque file.

use ash::{khr, vk};

use super::buffer::{lacks, memory_type, usage};
use super::{Ability, Buffer, Device, Error, Result};
use crate::util::os_file::Descriptor;

pub(super) const FILE: vk::ExternalMemoryHandleTypeFlags = vk::ExternalMemoryHandleTypeFlags::OPAQUE_FD;

/// Memory that was exported from a device with the same identity.
pub struct MemoryFile {
    pub file: Descriptor,
    pub size: u64,
    /// Whether it was allocated for one buffer or image alone.
    pub dedicated: bool,
}

pub(super) fn shares_buffers(instance: &ash::Instance, physical: vk::PhysicalDevice) -> bool {
    use vk::ExternalMemoryFeatureFlags as Feature;
    let info = vk::PhysicalDeviceExternalBufferInfo::default().usage(usage()).handle_type(FILE);
    let mut properties = vk::ExternalBufferProperties::default();
    // SAFETY: the query belongs to Vulkan 1.1.
    unsafe { instance.get_physical_device_external_buffer_properties(physical, &info, &mut properties) };
    let features = properties.external_memory_properties.external_memory_features;
    features.contains(Feature::EXPORTABLE | Feature::IMPORTABLE) && !features.contains(Feature::DEDICATED_ONLY)
}

pub(super) fn require_memory(device: &Device) -> Result<()> {
    match device.adapter.has(Ability::ExternalMemory) {
        true => device.running(),
        false => Err(lacks("sharing memory", "VK_KHR_external_memory_fd")),
    }
}

/// A copy of a file for the driver, which closes it if its import succeeds.
pub(super) fn hand_over<T>(file: &Descriptor, import: impl FnOnce(i32) -> ash::prelude::VkResult<T>) -> Result<T> {
    let copy = Descriptor::copy_of(file.number()).map_err(|_| Error::OutOfMemory)?;
    Ok(import(copy.number()).inspect(|_| _ = copy.give_away())?)
}

impl MemoryFile {
    /// Imports the memory for the buffer or image in `user`. An opaque file does not tell its memory type, so each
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
                if user.buffer != vk::Buffer::null() {
                    info = info.push_next(&mut addressed);
                }
                if self.dedicated {
                    info = info.push_next(&mut user);
                }
                // SAFETY: the extension is on, and the driver checks that the file is memory of its own.
                unsafe { device.raw.allocate_memory(&info, None) }
            });
        }
        outcome
    }
}

impl Buffer {
    /// Fails unless [`Buffer::export`] can work.
    pub fn check_export(&self) -> Result<()> {
        require_memory(&self.device)?;
        match self.shareable {
            true => Ok(()),
            false => Err(Error::Unsupported("this memory cannot be shared; copy it to some from hipMalloc".into())),
        }
    }

    /// A new file for the buffer's memory, which lasts as long as either.
    pub fn export(&self) -> Result<MemoryFile> {
        self.check_export()?;
        let exporter = khr::external_memory_fd::Device::new(&self.device.adapter.instance.raw, &self.device.raw);
        let info = vk::MemoryGetFdInfoKHR::default().memory(self.memory).handle_type(FILE);
        // SAFETY: the memory was allocated for this kind of export.
        let number = unsafe { exporter.get_memory_fd(&info) }?;
        // Lavapipe reports success when the process has no descriptor left.
        if number < 0 {
            return Err(Error::OutOfMemory);
        }
        // SAFETY: the descriptor is new, and ours.
        Ok(MemoryFile { file: unsafe { Descriptor::adopt(number) }, size: self.size(), dedicated: false })
    }
}
