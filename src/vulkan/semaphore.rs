//! Semaphores, our own or exported by another API as opaque files, and the host's use of those that are timelines.

use std::sync::Arc;
use std::time::Duration;

use ash::{khr, vk};

use super::buffer::lacks;
use super::external::hand_over;
use super::{Ability, Adapter, Device, Result};
use crate::util::lock::Mutex;
use crate::util::os_descriptor::Descriptor;

const FILE: vk::ExternalSemaphoreHandleTypeFlags = vk::ExternalSemaphoreHandleTypeFlags::OPAQUE_FD;

pub(super) struct Semaphore {
    device: Arc<Device>,
    pub raw: vk::Semaphore,
}

pub struct Timeline {
    semaphore: Semaphore,
    signalling: Mutex<()>,
}

pub(super) fn require_import(adapter: &Adapter, kind: vk::SemaphoreType) -> Result<()> {
    let mut kind = vk::SemaphoreTypeCreateInfo::default().semaphore_type(kind);
    let info = vk::PhysicalDeviceExternalSemaphoreInfo::default().handle_type(FILE).push_next(&mut kind);
    let (instance, mut has) = (&adapter.instance.raw, vk::ExternalSemaphoreProperties::default());
    super::device::whole_driver()?;
    // SAFETY: the query and the structures belong to Vulkan 1.2.
    unsafe { instance.get_physical_device_external_semaphore_properties(adapter.physical, &info, &mut has) };
    let importable = has.external_semaphore_features.contains(vk::ExternalSemaphoreFeatureFlags::IMPORTABLE);
    match importable && adapter.has(Ability::ExternalSemaphores) {
        true => Ok(()),
        false => Err(lacks("an external semaphore", "VK_KHR_external_semaphore_fd with opaque files of this type")),
    }
}

impl Semaphore {
    fn new(device: &Arc<Device>, kind: vk::SemaphoreType) -> Result<Self> {
        let mut kind = vk::SemaphoreTypeCreateInfo::default().semaphore_type(kind);
        // SAFETY: the device has timeline semaphores.
        let raw =
            unsafe { device.raw.create_semaphore(&vk::SemaphoreCreateInfo::default().push_next(&mut kind), None) }?;
        Ok(Self { device: device.clone(), raw })
    }

    pub fn import(device: &Arc<Device>, kind: vk::SemaphoreType, file: &Descriptor) -> Result<Self> {
        let semaphore = Self::new(device, kind)?;
        let importer = khr::external_semaphore_fd::Device::new(&device.adapter.instance.raw, &device.raw);
        let info = vk::ImportSemaphoreFdInfoKHR::default().semaphore(semaphore.raw).handle_type(FILE);
        // SAFETY: the extension is on, the semaphore is unused, and the driver checks that the file is its own.
        hand_over(file, |number| unsafe { importer.import_semaphore_fd(&info.fd(number)) })?;
        Ok(semaphore)
    }
}

impl Drop for Semaphore {
    fn drop(&mut self) {
        // SAFETY: whoever submits a semaphore keeps it until the submissions have ended.
        self.device.destroyer().inspect(|device| unsafe { device.destroy_semaphore(self.raw, None) });
    }
}

impl Timeline {
    fn over(semaphore: Semaphore) -> Self {
        Self { semaphore, signalling: Mutex::new(()) }
    }

    pub(super) fn new(device: &Arc<Device>) -> Result<Self> {
        Semaphore::new(device, vk::SemaphoreType::TIMELINE).map(Self::over)
    }

    pub fn import(device: &Arc<Device>, file: &Descriptor) -> Result<Self> {
        require_import(&device.adapter, vk::SemaphoreType::TIMELINE)?;
        Semaphore::import(device, vk::SemaphoreType::TIMELINE, file).map(Self::over)
    }

    pub(super) fn raw(&self) -> vk::Semaphore {
        self.semaphore.raw
    }

    fn device(&self) -> Result<&ash::Device> {
        self.semaphore.device.running().map(|()| &self.semaphore.device.raw)
    }

    pub(super) fn value(&self) -> Result<u64> {
        // SAFETY: the semaphore is a live timeline.
        Ok(unsafe { self.device()?.get_semaphore_counter_value(self.raw()) }?)
    }

    /// Raises the value. A timeline cannot fall, so one that is there already stays as it is.
    pub fn signal(&self, value: u64) -> Result<()> {
        let _alone = self.signalling.lock();
        if self.value()? < value {
            let info = vk::SemaphoreSignalInfo::default().semaphore(self.raw()).value(value);
            // SAFETY: the semaphore is a live timeline, and the new value is the greater.
            unsafe { self.device()?.signal_semaphore(&info) }?;
        }
        Ok(())
    }

    /// Sleeps until the value is reached or the time is up, and says whether it is reached.
    pub fn wait(&self, value: u64, limit: Duration) -> Result<bool> {
        let (timeline, value) = ([self.raw()], [value]);
        let info = vk::SemaphoreWaitInfo::default().semaphores(&timeline).values(&value);
        // SAFETY: the semaphore is a live timeline.
        match unsafe { self.device()?.wait_semaphores(&info, limit.as_nanos().try_into().unwrap_or(u64::MAX)) } {
            Ok(()) => Ok(true),
            Err(vk::Result::TIMEOUT) => Ok(false),
            Err(error) => Err(error.into()),
        }
    }
}
