//! A physical device that meets the requirements, and what it can do.

use std::ffi::CStr;
use std::sync::OnceLock;

use ash::{ext, nv, vk};
use vk::SubgroupFeatureFlags as Subgroup;

use super::device::is_abandoned;
use super::external::shares_buffers;
use super::features::{self, FeatureSet};
use super::instance::Instance;
use super::properties::{FloatControls, Properties, WIDEST_SUBGROUP};
use super::{Abilities, Ability, ImageLimits, quirks, sparse};
use crate::util::matrix::Tile;
use crate::util::{environment, os};

/// One for the runtime, and enough for a kernel to overlap a copy in each direction.
const USUAL_QUEUES: u32 = 4;

/// Each queue takes NVIDIA's driver 20 ms to open, so a short program may want fewer.
fn wanted_queues() -> u32 {
    let parse = |text: &str| text.parse().ok().filter(|&count| count > 0);
    environment::setting("HIPVK_QUEUES", "a number from 1 up", parse).unwrap_or(USUAL_QUEUES)
}

/// The size of buffer that every driver allows.
pub const LEAST_BUFFER_BYTES: u64 = 1 << 30;
const LEAST_PUSH_BYTES: u32 = 128;
const LEAST_SHARED_BYTES: u32 = 16 << 10;

/// Moves another GPU's addresses up by 16 TiB, to try the same fallback.
const TRIAL_BIAS: u64 = (1u64 << 44).wrapping_neg();

/// In order of preference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum AdapterKind {
    Discrete,
    Integrated,
    Cpu,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct PciAddress {
    pub domain: u32,
    pub bus: u32,
    pub device: u32,
    pub function: u32,
}

#[derive(Clone, Debug)]
pub struct Limits {
    /// The subgroup size of every pipeline.
    pub subgroup_size: u32,
    /// How many of its invocations kernels use.
    pub used_invocations: u32,
    pub push_constant_bytes: u32,
    pub shared_bytes: u32,
    pub workgroup_invocations: u32,
    pub workgroup_count: [u32; 3],
    /// The size of the largest buffer that is not sparse.
    pub buffer_bytes: u64,
    /// The same in system memory.
    pub system_buffer_bytes: u64,
    /// The size of the largest sparse buffer, and of all together.
    pub sparse_bytes: [u64; 2],
    /// The size of the device-local heap.
    pub memory_bytes: u64,
    /// The queues that one logical device wants, and all that there are.
    pub queues: u32,
    pub family_queues: u32,
    pub images: ImageLimits,
    /// The number of multiprocessors and the subgroups that each can hold, where the driver tells.
    pub multiprocessors: Option<(u32, u32)>,
}

pub struct Adapter {
    pub name: String,
    /// The driver's name and version.
    pub driver: String,
    pub kind: AdapterKind,
    pub uuid: [u8; 16],
    /// Adapters can share memory if this is the same: the UUIDs of the device and of the driver.
    pub identity: [[u8; 16]; 2],
    pub pci: Option<PciAddress>,
    /// The number that its maker gave the model.
    pub chip_id: u32,
    /// What the driver claims or is taken to have. [`Adapter::proven`] may be less.
    pub abilities: Abilities,
    /// What the probe found missing, once the driver has passed it.
    pub(super) refuted: OnceLock<Abilities>,
    pub limits: Limits,
    pub floats: FloatControls,
    /// What a shader adds to an address to get the driver's. All other code knows only addresses without it.
    pub address_bias: u64,
    /// The length of a timestamp tick.
    pub tick_nanoseconds: f64,
    /// How many low bits of a timestamp count.
    pub timestamp_bits: u32,
    pub(super) instance: &'static Instance,
    pub(super) physical: vk::PhysicalDevice,
    pub(super) features: FeatureSet,
    pub(super) memory: vk::PhysicalDeviceMemoryProperties,
    pub(super) queue_family: u32,
    /// Whether pipelines must ask for their subgroup size.
    pub(super) pins_subgroup_size: bool,
    /// The alignment of imported host memory and of placed mappings.
    pub(super) host_alignment: u64,
    pub(super) tiles: OnceLock<Vec<Tile>>,
    device_heap: usize,
}

fn text(name: Result<&CStr, std::ffi::FromBytesUntilNulError>) -> String {
    name.map(|name| name.to_string_lossy().into_owned()).unwrap_or_default()
}

impl Adapter {
    /// The adapter, or its name and what it lacks.
    pub(super) fn new(
        instance: &'static Instance,
        physical: vk::PhysicalDevice,
        hidden: Abilities,
    ) -> Result<Self, String> {
        // SAFETY: `physical` comes from this instance.
        let core = unsafe { instance.raw.get_physical_device_properties(physical) };
        let name = text(core.device_name_as_c_str());
        if core.api_version < vk::API_VERSION_1_2 {
            return Err(format!("{name} lacks Vulkan 1.2"));
        }
        let is_1_3 = core.api_version >= vk::API_VERSION_1_3 && !hidden.has(Ability::Vulkan13);
        Self::describe(instance, physical, is_1_3, hidden).map_err(|lack| format!("{name} {lack}"))
    }

    fn describe(
        instance: &'static Instance,
        physical: vk::PhysicalDevice,
        is_1_3: bool,
        hidden: Abilities,
    ) -> Result<Self, String> {
        // SAFETY: `physical` comes from this instance.
        let (extensions, families, memory) = unsafe {
            (
                instance.raw.enumerate_device_extension_properties(physical).unwrap_or_default(),
                instance.raw.get_physical_device_queue_family_properties(physical),
                instance.raw.get_physical_device_memory_properties(physical),
            )
        };
        let lists = |name: &CStr| extensions.iter().any(|known| known.extension_name_as_c_str() == Ok(name));
        let has_extension = |name: &CStr| is_1_3 && features::is_promoted(name) || lists(name);
        let properties = Properties::query(&instance.raw, physical, has_extension);
        let offered = features::offered(has_extension);
        let features = FeatureSet::query(&instance.raw, physical, offered);
        if let missing @ [_, ..] = &features.missing()[..] {
            return Err(format!("lacks the Vulkan features {}", missing.join(", ")));
        }
        if !properties.has_subgroup_operations(Subgroup::BASIC | Subgroup::BALLOT | Subgroup::SHUFFLE) {
            return Err("lacks subgroup ballot or shuffle".into());
        }
        // A family without graphics submits faster.
        let (queue_family, family) = (0..)
            .zip(&families)
            .filter(|(_, family)| family.queue_flags.contains(vk::QueueFlags::COMPUTE))
            .min_by_key(|(_, family)| family.queue_flags.contains(vk::QueueFlags::GRAPHICS))
            .ok_or("has no compute queue")?;
        let (device_heap, heap) = (memory.memory_heaps_as_slice().iter().enumerate())
            .max_by_key(|(_, heap)| (heap.flags.contains(vk::MemoryHeapFlags::DEVICE_LOCAL), heap.size))
            .ok_or("has no memory")?;
        let kind = match properties.core.device_type {
            vk::PhysicalDeviceType::CPU => AdapterKind::Cpu,
            vk::PhysicalDeviceType::INTEGRATED_GPU => AdapterKind::Integrated,
            _ => AdapterKind::Discrete,
        };

        let mut abilities = quirks::merits(properties.v12.driver_id, properties.core.driver_version).with(offered);
        features.decide(&mut abilities);
        let (subgroup_size, pins_subgroup_size) = properties.subgroup_size(abilities.without(hidden));
        // A driver that does not tell takes any buffer that it can find memory for.
        let tells = abilities.without(hidden).has(Ability::Maintenance4);
        let any_buffer_bytes = if tells { properties.maintenance4.max_buffer_size } else { u64::MAX };
        let buffer_bytes = properties.v11.max_memory_allocation_size.min(any_buffer_bytes);
        let (device_limits, binds) =
            (&properties.core.limits, family.queue_flags.contains(vk::QueueFlags::SPARSE_BINDING));
        let has = |ability| abilities.without(hidden).has(ability);
        let shares = |flags| has(Ability::ExternalMemory) && shares_buffers(&instance.raw, physical, flags);
        let shares_plain = shares(vk::BufferCreateFlags::empty());
        for (ability, present) in [
            (Ability::Vulkan13, is_1_3),
            (Ability::SubgroupVote, properties.has_subgroup_operations(Subgroup::VOTE)),
            (Ability::WholeSubgroups, subgroup_size <= WIDEST_SUBGROUP),
            (Ability::LargePushConstants, device_limits.max_push_constants_size > LEAST_PUSH_BYTES),
            (Ability::LargeSharedMemory, device_limits.max_compute_shared_memory_size > LEAST_SHARED_BYTES),
            (Ability::LargeBuffers, buffer_bytes > LEAST_BUFFER_BYTES),
            (Ability::Float16, has(Ability::Float16) && properties.has_exact_f16()),
            (Ability::DenormFlushF32, properties.flushes_f32_alone()),
            (Ability::Timestamps, family.timestamp_valid_bits > 0),
            (Ability::SparseBuffers, has(Ability::SparseBuffers) && binds),
            (Ability::ExternalMemory, shares_plain),
            (Ability::ExternalSparseMemory, shares_plain && has(Ability::SparseBuffers) && shares(sparse::FLAGS)),
            // On Windows, lavapipe's one queue would keep its logical devices from running side by side.
            (Ability::SharedDevice, cfg!(unix) || kind != AdapterKind::Cpu),
            // Windows cannot put pages into a reserved range as this needs.
            (Ability::HostAddresses, has(Ability::HostAddresses) && cfg!(unix)),
        ] {
            abilities.set(ability, present);
        }
        let faults = quirks::faults(properties.v12.driver_id, subgroup_size);
        let abilities = abilities.without(hidden.with(faults));
        let address_bias = match abilities.has(Ability::LowAddresses) {
            false if faults.has(Ability::LowAddresses) => quirks::UPPER_HALF,
            false if kind != AdapterKind::Cpu => TRIAL_BIAS,
            _ => 0,
        };

        let Properties { core, v11, v12, sizes, pci, multiprocessors, .. } = &properties;
        let most_subgroups = if pins_subgroup_size { sizes.max_compute_workgroup_subgroups } else { u32::MAX };
        let at_least = |ability, own, least| if abilities.has(ability) { own } else { least };
        let buffer_bytes =
            if abilities.has(Ability::LargeBuffers) { buffer_bytes } else { buffer_bytes.min(LEAST_BUFFER_BYTES) };
        let limits = Limits {
            subgroup_size,
            used_invocations: at_least(
                Ability::WholeSubgroups,
                subgroup_size,
                (subgroup_size / 2).clamp(1, WIDEST_SUBGROUP),
            ),
            push_constant_bytes: at_least(
                Ability::LargePushConstants,
                core.limits.max_push_constants_size.min(256),
                LEAST_PUSH_BYTES,
            ),
            shared_bytes: at_least(
                Ability::LargeSharedMemory,
                core.limits.max_compute_shared_memory_size,
                LEAST_SHARED_BYTES,
            ),
            workgroup_invocations: (core.limits.max_compute_work_group_invocations)
                .min(core.limits.max_compute_work_group_size[0])
                .min(most_subgroups.saturating_mul(subgroup_size)),
            workgroup_count: core.limits.max_compute_work_group_count,
            buffer_bytes,
            system_buffer_bytes: if abilities.has(Ability::LargeSystemMemory) {
                any_buffer_bytes
            } else {
                buffer_bytes
            },
            sparse_bytes: [
                any_buffer_bytes.min(core.limits.sparse_address_space_size),
                core.limits.sparse_address_space_size,
            ],
            memory_bytes: heap.size,
            images: ImageLimits::new(core, v12, properties.border.max_custom_border_color_samplers),
            queues: family.queue_count.min(wanted_queues()),
            family_queues: family.queue_count,
            multiprocessors: has_extension(nv::shader_sm_builtins::NAME)
                .then_some((multiprocessors.shader_sm_count, multiprocessors.shader_warps_per_sm)),
        };
        Ok(Self {
            name: text(core.device_name_as_c_str()),
            driver: format!("{} {}", text(v12.driver_name_as_c_str()), text(v12.driver_info_as_c_str())),
            kind,
            uuid: v11.device_uuid,
            identity: [v11.device_uuid, v11.driver_uuid],
            chip_id: core.device_id,
            pci: has_extension(ext::pci_bus_info::NAME).then_some(PciAddress {
                domain: pci.pci_domain,
                bus: pci.pci_bus,
                device: pci.pci_device,
                function: pci.pci_function,
            }),
            abilities,
            refuted: OnceLock::new(),
            limits,
            address_bias,
            floats: properties.float_controls(abilities),
            tick_nanoseconds: core.limits.timestamp_period.into(),
            timestamp_bits: family.timestamp_valid_bits,
            instance,
            physical,
            features: features.request(abilities),
            memory,
            queue_family,
            pins_subgroup_size,
            host_alignment: (properties.import.min_imported_host_pointer_alignment)
                .max(properties.placed.min_placed_memory_map_alignment)
                .max(os::page_size()),
            tiles: OnceLock::new(),
            device_heap,
        })
    }

    /// Whether logical devices share one Vulkan device. Where addresses are the host's, they are peers without that.
    pub fn shares_device(&self) -> bool {
        self.has(Ability::SharedDevice) && !self.has(Ability::HostAddresses)
    }

    pub fn has(&self, ability: Ability) -> bool {
        self.abilities.has(ability)
    }

    /// The abilities without those that the probe has refuted, if it has run.
    pub fn proven(&self) -> Abilities {
        self.abilities.without(self.refuted.get().copied().unwrap_or_default())
    }

    /// How many more bytes of device memory this process can expect to get, where the driver tells.
    pub fn spare_memory(&self) -> Option<u64> {
        // A CPU driver's figure moves with every other process and not with our untouched allocations.
        if !self.has(Ability::MemoryBudget) || self.kind == AdapterKind::Cpu || is_abandoned() {
            return None;
        }
        let mut budget = vk::PhysicalDeviceMemoryBudgetPropertiesEXT::default();
        let mut chain = vk::PhysicalDeviceMemoryProperties2::default().push_next(&mut budget);
        // SAFETY: the device has the extension of the one chained structure.
        unsafe { self.instance.raw.get_physical_device_memory_properties2(self.physical, &mut chain) };
        Some(budget.heap_budget[self.device_heap].saturating_sub(budget.heap_usage[self.device_heap]))
    }
}
