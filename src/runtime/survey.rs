//! What becomes of each Vulkan device, for `hipvk info`.

use std::sync::Arc;

use super::{device, discovery};
use crate::vulkan::{self, Adapter, AdapterKind};

pub struct Finding {
    pub adapter: Option<Arc<Adapter>>,
    /// The HIP devices that it becomes, or why it becomes none.
    pub ordinals: Result<Vec<usize>, String>,
}

/// Fails if Vulkan does not start, with the way out.
pub fn survey() -> Result<Vec<Finding>, String> {
    let found = vulkan::survey(discovery::hidden_abilities()).map_err(|error| error.to_string())?;
    let devices = device::all().unwrap_or_default();
    let has_gpu = found.iter().flatten().any(|adapter| adapter.kind != AdapterKind::Cpu);
    let ordinals = |adapter: &Arc<Adapter>| {
        // A program finds a GPU's faults only when it first uses it.
        let probe = vulkan::Device::open(adapter).and_then(|(device, queues)| vulkan::probe(&device, &queues[0]));
        probe.map_err(|error| error.to_string())?;
        let is_its = |ordinal: &usize| {
            let other = &devices[*ordinal].adapter;
            other.uuid == adapter.uuid && other.driver == adapter.driver
        };
        let ordinals: Vec<_> = (0..devices.len()).filter(is_its).collect();
        let why = match ordinals[..] {
            [_, ..] => return Ok(ordinals),
            [] if adapter.kind == AdapterKind::Cpu && has_gpu => {
                "a CPU driver is used only when there is no GPU; name it alone in VK_DRIVER_FILES to use it".into()
            }
            [] => match discovery::visible_list() {
                Some((name, list)) => format!("{name}={list:?} leaves it out"),
                None => "another driver serves in its place; VK_DRIVER_FILES chooses among them".into(),
            },
        };
        Err(why)
    };
    let finding = |found| match found {
        Ok(adapter) => Finding { ordinals: ordinals(&adapter), adapter: Some(adapter) },
        Err(refusal) => Finding { adapter: None, ordinals: Err(format!("{refusal}; install a newer Vulkan driver")) },
    };
    Ok(found.into_iter().map(finding).collect())
}
