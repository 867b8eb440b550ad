//! Which Vulkan devices become HIP devices, and in what order.

use std::sync::Arc;

use super::device::Device;
use super::seat::Seat;
use super::{Error, Result, process};
use crate::abi::{hipErrorNoDevice, hipErrorOutOfMemory};
use crate::util::{environment, log};
use crate::vulkan::{self, Abilities, Adapter, AdapterKind};

const MOST_LOGICAL_DEVICES: u8 = 16;

/// What tells a device from the others, whichever of them are visible.
#[derive(Clone, Copy, Default)]
pub struct Identity {
    pub uuid: [u8; 16],
    /// The domain, bus, device and function.
    pub pci: [u32; 4],
}

impl Identity {
    /// That of an adapter's logical device number `copy`, at `position` among all devices.
    fn new(adapter: &Adapter, copy: u8, position: u32) -> Self {
        let mut uuid = adapter.uuid;
        uuid[15] ^= copy;
        // A card is alone on its bus, so the other slots there are free.
        let on_bus = adapter.pci.map(|pci| [pci.domain, pci.bus, (pci.device + u32::from(copy)) % 32, pci.function]);
        Self { uuid, pci: on_bus.unwrap_or([0, position, 0, 0]) }
    }
}

pub fn devices() -> Result<Vec<Device>> {
    // Every later call gets the same error, so its cause is printed here, once.
    let no_device = |cause: String| {
        log::notice(&format!("no usable device: {cause}"));
        Error::new(hipErrorNoDevice)
    };
    let (mut adapters, mut refusals) = (Vec::<Arc<Adapter>>::new(), Vec::new());
    for found in vulkan::survey(hidden_abilities()).map_err(|error| no_device(error.to_string()))? {
        match found {
            // Two drivers can serve one GPU.
            Ok(adapter) if adapter.pci.is_some() && adapters.iter().any(|known| known.uuid == adapter.uuid) => {}
            Ok(adapter) => adapters.push(adapter),
            Err(refusal) => refusals.push(refusal),
        }
    }
    adapters.sort_by_key(|adapter| adapter.kind);
    let (cpus, gpus): (Vec<_>, Vec<_>) = adapters.into_iter().partition(|adapter| adapter.kind == AdapterKind::Cpu);

    // Opening a GPU is slow, so it is probed at first use. A CPU driver is probed now, and the first sound one taken.
    let (mut usable, count) = (Vec::new(), logical_devices());
    gpus.iter().for_each(|adapter| usable.extend(devices_on(adapter, count, usable.len())));
    if usable.is_empty() {
        for devices in cpus.iter().map(|adapter| devices_on(adapter, count, 0)) {
            match devices[0].open() {
                Ok(_) => {
                    usable = devices;
                    break;
                }
                Err(error) if error.code() == hipErrorOutOfMemory => return Err(error),
                Err(error) => refusals.push(error.cause().unwrap_or("a CPU driver did not open").to_owned()),
            }
        }
    }
    if usable.is_empty() {
        let none = "Vulkan lists no device; install your GPU's Vulkan driver, or Mesa's lavapipe to run on the CPU";
        return Err(no_device(if refusals.is_empty() { none.into() } else { refusals.join("; ") }));
    }

    if let Some((name, list)) = visible_list() {
        let order = visible(&list, usable.len());
        let mut all: Vec<_> = usable.into_iter().map(Some).collect();
        usable = order.into_iter().filter_map(|index| all[index].take()).collect();
        if usable.is_empty() {
            return Err(no_device(format!("{name}={list:?} selects none of the {} found", all.len())));
        }
    }

    process::watch();
    for (ordinal, Device { adapter, .. }) in usable.iter().enumerate() {
        tracing::info!("device {ordinal}: {} ({}) with {:?}", adapter.name, adapter.driver, adapter.abilities);
        if adapter.kind == AdapterKind::Cpu && ordinal == 0 {
            let why: String = refusals.iter().map(|refusal| format!("; {refusal}")).collect();
            log::notice(&format!("no usable GPU, so kernels run on the CPU through {}{why}", adapter.name));
        }
    }
    Ok(usable)
}

/// How many HIP devices each Vulkan device becomes.
fn logical_devices() -> u8 {
    let parse = |text: &str| text.parse().ok().filter(|count| (1..=MOST_LOGICAL_DEVICES).contains(count));
    environment::setting("HIPVK_LOGICAL_DEVICES", &format!("1 to {MOST_LOGICAL_DEVICES}"), parse).unwrap_or(1)
}

/// The logical devices of an adapter, the first of which has this position among all devices.
fn devices_on(adapter: &Arc<Adapter>, count: u8, position: usize) -> Vec<Device> {
    let device = |(copy, seat)| {
        let mut device = Device::new(adapter.clone(), seat);
        device.identity = Identity::new(adapter, copy, position as u32 + u32::from(copy));
        device
    };
    (0..count).zip(Seat::all(adapter, count.into())).map(device).collect()
}

/// The variable that chooses the devices, and its value.
pub fn visible_list() -> Option<(&'static str, String)> {
    ["HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES"].into_iter().find_map(|name| Some((name, std::env::var(name).ok()?)))
}

pub(super) fn hidden_abilities() -> Abilities {
    let list = environment::text("HIPVK_DISABLE").unwrap_or_default();
    let (hidden, unknown) = Abilities::parse(&list);
    if !unknown.is_empty() {
        log::notice(&format!("HIPVK_DISABLE ignores {}; docs/drivers.md lists the names", unknown.join(", ")));
    }
    hidden
}

/// The devices that a list names. It ends at the first entry that is no device, and a repeat counts once.
pub fn visible(list: &str, count: usize) -> Vec<usize> {
    let mut order = Vec::new();
    for index in list.split(',').map_while(|entry| entry.trim().parse().ok().filter(|index| *index < count)) {
        if !order.contains(&index) {
            order.push(index);
        }
    }
    order
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_visible_list_ends_at_its_first_bad_entry() {
        assert_eq!(visible("2, 0 ,2,1", 3), [2, 0, 1]);
        assert_eq!(visible("1,7,0", 3), [1]);
        assert_eq!(visible("0,x,1", 3), [0]);
        assert!(visible("-1,0", 3).is_empty() && visible("", 3).is_empty());
    }
}
