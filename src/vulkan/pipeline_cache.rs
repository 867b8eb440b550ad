//! What the driver made of one shader, kept in the disk cache.
//!
//! Each pipeline has a `VkPipelineCache` of its own, so that a program reads only what it runs, and processes need
//! not merge theirs.

use std::hash::Hash;

use ash::vk;

use super::{Adapter, Device};
use crate::util::cache::{self, Cache, Key, Kind};

pub(super) struct PipelineCache<'a> {
    device: &'a Device,
    pub raw: vk::PipelineCache,
    disk: &'static Cache,
    key: Key,
    /// The size of the entry that it began with.
    pub loaded: Option<usize>,
}

/// The key of something that this driver has made.
pub(super) fn driver_key(adapter: &Adapter, what: impl Hash) -> Key {
    // SAFETY: the physical device comes from this instance.
    let core = unsafe { adapter.instance.raw.get_physical_device_properties(adapter.physical) };
    let driver = (core.vendor_id, core.device_id, core.driver_version, core.pipeline_cache_uuid, &adapter.driver);
    // The abilities decide which features the device was made with.
    Key::new(Kind::Pipeline, (driver, adapter.abilities, adapter.limits.subgroup_size, what))
}

impl<'a> PipelineCache<'a> {
    /// Gives `None` if the disk cache is off, or the driver makes no cache.
    pub fn open(device: &'a Device, spirv: &[u32]) -> Option<Self> {
        let (disk, key) = (cache::shared()?, driver_key(&device.adapter, spirv));
        let data = disk.get(key);
        let info = vk::PipelineCacheCreateInfo::default().initial_data(data.as_deref().unwrap_or_default());
        // SAFETY: the data is none, or by its key and checksum what this driver gave.
        let raw = unsafe { device.raw.create_pipeline_cache(&info, None) }.ok()?;
        Some(Self { device, raw, disk, key, loaded: data.map(|data| data.len()) })
    }

    /// Writes the entry, unless the driver has added nothing to it.
    pub fn keep(&self) {
        // SAFETY: the cache is this device's.
        let data = unsafe { self.device.raw.get_pipeline_cache_data(self.raw) }.unwrap_or_default();
        if data.len() > self.loaded.unwrap_or(0) {
            self.disk.put(self.key, &data);
        }
    }
}

impl Drop for PipelineCache<'_> {
    fn drop(&mut self) {
        let Some(device) = self.device.destroyer() else { return };
        // SAFETY: a pipeline does not need its cache once it is made.
        unsafe { device.destroy_pipeline_cache(self.raw, None) };
    }
}
