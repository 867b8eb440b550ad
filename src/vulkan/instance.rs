//! Loads Vulkan and finds its devices.

use std::sync::Arc;

use ash::vk;

use super::{Abilities, Ability, Adapter, Error, Result};
use crate::util::os;

/// Never destroyed: a driver cannot be unloaded safely while static destructors may still call in.
pub struct Instance {
    pub raw: ash::Instance,
    pub entry: ash::Entry,
}

/// Every Vulkan device of the machine: an adapter, or its name and why it cannot be used.
pub fn survey(hidden: Abilities) -> Result<Vec<std::result::Result<Arc<Adapter>, String>>> {
    // A driver starts threads here.
    os::without_signals(|| find_adapters(hidden))
}

fn find_adapters(hidden: Abilities) -> Result<Vec<std::result::Result<Arc<Adapter>, String>>> {
    // SAFETY: this loads the system's Vulkan loader, whose initialisers ask nothing of the caller.
    let entry = unsafe { ash::Entry::load() }.map_err(|error| {
        Error::Unsupported(format!("the Vulkan loader did not load ({error}); install it (libvulkan1 on Debian)"))
    })?;
    let version = if hidden.has(Ability::Vulkan13) { vk::API_VERSION_1_2 } else { vk::API_VERSION_1_3 };
    let application = vk::ApplicationInfo::default().engine_name(c"hipvk").api_version(version);
    let info = vk::InstanceCreateInfo::default().application_info(&application);
    // SAFETY: `info` is complete and names no layer or extension.
    let raw = unsafe { entry.create_instance(&info, None) }.map_err(no_driver)?;
    let instance: &'static Instance = Box::leak(Box::new(Instance { raw, entry }));
    // SAFETY: the instance is live.
    let devices = unsafe { instance.raw.enumerate_physical_devices() }.map_err(no_driver)?;
    Ok(devices.into_iter().map(|physical| Adapter::new(instance, physical, hidden).map(Arc::new)).collect())
}

fn no_driver(result: vk::Result) -> Error {
    Error::Unsupported(format!(
        "no Vulkan driver started ({result:?}); install your GPU's driver (NVIDIA's also needs libegl1 and libglvnd0), \
         or Mesa's lavapipe to run on the CPU"
    ))
}
