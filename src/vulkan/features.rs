//! The Vulkan features and extensions behind each ability: what is asked of a driver, and what is turned on.

use std::ffi::CStr;

use ash::{ext, khr, vk};

use super::{Abilities, Ability};

/// The extensions that each ability needs.
const EXTENSIONS: &[(Ability, &[&CStr])] = &[
    (Ability::SubgroupSizeControl, &[ext::subgroup_size_control::NAME]),
    (Ability::Maintenance4, &[khr::maintenance4::NAME]),
    (Ability::FormatFeatures2, &[khr::format_feature_flags2::NAME]),
    (Ability::ExplicitSharedLayout, &[khr::workgroup_memory_explicit_layout::NAME]),
    (Ability::MaximalReconvergence, &[khr::shader_maximal_reconvergence::NAME]),
    (Ability::UniformControlFlow, &[khr::shader_subgroup_uniform_control_flow::NAME]),
    (Ability::Float32AtomicAdd, &[ext::shader_atomic_float::NAME]),
    (Ability::Clock, &[khr::shader_clock::NAME]),
    (Ability::CooperativeMatrix, &[khr::cooperative_matrix::NAME]),
    (Ability::BrainMatrix, &[c"VK_KHR_shader_bfloat16"]),
    (Ability::BorderColors, &[ext::custom_border_color::NAME]),
    (Ability::HostImport, &[ext::external_memory_host::NAME]),
    (Ability::PlacedMapping, &[khr::map_memory2::NAME, ext::map_memory_placed::NAME]),
    (Ability::ExternalMemory, &[khr::external_memory_fd::NAME]),
    (Ability::ExternalSemaphores, &[khr::external_semaphore_fd::NAME]),
    (Ability::MemoryBudget, &[ext::memory_budget::NAME]),
];

/// Whether an extension is part of Vulkan 1.3, whose drivers need not list it.
pub fn is_promoted(name: &CStr) -> bool {
    [ext::subgroup_size_control::NAME, khr::maintenance4::NAME, khr::format_feature_flags2::NAME].contains(&name)
}

/// The abilities whose extensions a driver has.
pub fn offered(has_extension: impl Fn(&CStr) -> bool) -> Abilities {
    let mut set = Abilities::default();
    EXTENSIONS.iter().for_each(|(ability, names)| set.set(*ability, names.iter().all(|name| has_extension(name))));
    set
}

pub fn extensions(abilities: Abilities) -> impl Iterator<Item = &'static CStr> {
    let names = EXTENSIONS.iter().filter(move |(ability, _)| abilities.has(*ability)).flat_map(|(_, names)| *names);
    names.copied().filter(move |name| !(abilities.has(Ability::Vulkan13) && is_promoted(name)))
}

/// `VkPhysicalDeviceShaderBfloat16FeaturesKHR`, which ash predates.
#[repr(C)]
#[derive(Clone, Copy)]
struct BrainFeatures {
    head: vk::BaseOutStructure<'static>,
    shader_bfloat16_type: vk::Bool32,
    shader_bfloat16_dot_product: vk::Bool32,
    shader_bfloat16_cooperative_matrix: vk::Bool32,
}

impl Default for BrainFeatures {
    fn default() -> Self {
        Self {
            head: vk::BaseOutStructure { s_type: vk::StructureType::from_raw(1_000_141_000), ..Default::default() },
            shader_bfloat16_type: vk::FALSE,
            shader_bfloat16_dot_product: vk::FALSE,
            shader_bfloat16_cooperative_matrix: vk::FALSE,
        }
    }
}

// SAFETY: it has the layout and the type number of a structure that the registry allows in this chain.
unsafe impl vk::ExtendsPhysicalDeviceFeatures2 for BrainFeatures {}

/// Feature structures. A set is linked at most once: [`FeatureSet::request`] makes a fresh one.
#[derive(Clone, Copy, Default)]
pub struct FeatureSet {
    core: vk::PhysicalDeviceFeatures,
    v11: vk::PhysicalDeviceVulkan11Features<'static>,
    v12: vk::PhysicalDeviceVulkan12Features<'static>,
    size_control: vk::PhysicalDeviceSubgroupSizeControlFeatures<'static>,
    layout: vk::PhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR<'static>,
    reconvergence: vk::PhysicalDeviceShaderMaximalReconvergenceFeaturesKHR<'static>,
    uniform_flow: vk::PhysicalDeviceShaderSubgroupUniformControlFlowFeaturesKHR<'static>,
    atomic_float: vk::PhysicalDeviceShaderAtomicFloatFeaturesEXT<'static>,
    clock: vk::PhysicalDeviceShaderClockFeaturesKHR<'static>,
    matrix: vk::PhysicalDeviceCooperativeMatrixFeaturesKHR<'static>,
    brain: BrainFeatures,
    border: vk::PhysicalDeviceCustomBorderColorFeaturesEXT<'static>,
    placed: vk::PhysicalDeviceMapMemoryPlacedFeaturesEXT<'static>,
}

/// Lists each feature once, and derives from the list both the test of a driver and the request to it.
macro_rules! features {
    (
        required: $($part:ident.$field:ident),*;
        if_present: $($extra_part:ident.$extra_field:ident),*;
        $($ability:ident: $($own_part:ident.$own_field:ident),*;)*
    ) => {
        impl FeatureSet {
            /// The required features that this set lacks.
            pub fn missing(&self) -> Vec<&'static str> {
                let required = [$((self.$part.$field, stringify!($field))),*];
                required.into_iter().filter(|(value, _)| *value == vk::FALSE).map(|(_, name)| name).collect()
            }

            /// Adds to `abilities` those that this set has the features for, and removes those that it has not.
            pub fn decide(&self, abilities: &mut Abilities) {
                $(abilities.set(Ability::$ability, $(self.$own_part.$own_field == vk::TRUE)&&*);)*
            }

            /// The part of this set to turn on.
            pub fn request(&self, abilities: Abilities) -> Self {
                let mut set = Self::default();
                $(set.$part.$field = vk::TRUE;)*
                $(set.$extra_part.$extra_field = self.$extra_part.$extra_field;)*
                $(if abilities.has(Ability::$ability) {
                    $(set.$own_part.$own_field = vk::TRUE;)*
                })*
                set.v12.vulkan_memory_model_availability_visibility_chains =
                    set.v12.vulkan_memory_model & self.v12.vulkan_memory_model_availability_visibility_chains;
                set
            }
        }
    };
}

features! {
    required: core.shader_int64, v12.buffer_device_address, v12.timeline_semaphore;
    if_present: v12.scalar_block_layout, v12.subgroup_broadcast_dynamic_id,
        layout.workgroup_memory_explicit_layout_scalar_block_layout;
    SubgroupSizeControl: size_control.subgroup_size_control, size_control.compute_full_subgroups;
    MemoryModel: v12.vulkan_memory_model, v12.vulkan_memory_model_device_scope;
    UnformattedStorage: core.shader_storage_image_read_without_format, core.shader_storage_image_write_without_format;
    Int8: v12.shader_int8;
    Int16: core.shader_int16;
    Storage8: v12.storage_buffer8_bit_access;
    Storage16: v11.storage_buffer16_bit_access;
    ExplicitSharedLayout: layout.workgroup_memory_explicit_layout, layout.workgroup_memory_explicit_layout8_bit_access,
        layout.workgroup_memory_explicit_layout16_bit_access;
    MaximalReconvergence: reconvergence.shader_maximal_reconvergence;
    UniformControlFlow: uniform_flow.shader_subgroup_uniform_control_flow;
    Float16: v12.shader_float16;
    Float64: core.shader_float64;
    BufferInt64Atomics: v12.shader_buffer_int64_atomics;
    SharedInt64Atomics: v12.shader_shared_int64_atomics;
    Float32AtomicAdd: atomic_float.shader_buffer_float32_atomic_add, atomic_float.shader_shared_float32_atomic_add;
    Clock: clock.shader_subgroup_clock;
    DeviceClock: clock.shader_device_clock;
    CooperativeMatrix: matrix.cooperative_matrix;
    BrainMatrix: brain.shader_bfloat16_type, brain.shader_bfloat16_cooperative_matrix;
    Images: v12.runtime_descriptor_array, v12.descriptor_binding_partially_bound,
        v12.descriptor_binding_update_unused_while_pending, v12.descriptor_binding_sampled_image_update_after_bind,
        v12.descriptor_binding_storage_image_update_after_bind,
        v12.descriptor_binding_uniform_texel_buffer_update_after_bind, core.shader_sampled_image_array_dynamic_indexing,
        core.shader_storage_image_array_dynamic_indexing, v12.shader_uniform_texel_buffer_array_dynamic_indexing,
        v12.shader_sampled_image_array_non_uniform_indexing, v12.shader_storage_image_array_non_uniform_indexing,
        v12.shader_uniform_texel_buffer_array_non_uniform_indexing;
    BorderColors: border.custom_border_colors, border.custom_border_color_without_format;
    SparseBuffers: core.sparse_binding, core.sparse_residency_buffer, core.sparse_residency_aliased;
    HostQueries: v12.host_query_reset;
    Anisotropy: core.sampler_anisotropy;
    PlacedMapping: placed.memory_map_placed;
}

impl FeatureSet {
    /// What a Vulkan 1.2 device has, given the abilities whose extensions it offers.
    pub fn query(instance: &ash::Instance, physical: vk::PhysicalDevice, offered: Abilities) -> Self {
        let mut set = Self::default();
        let mut chain = set.chain(offered);
        // SAFETY: the chain holds only structures of Vulkan 1.2 and of extensions that the device has.
        unsafe { instance.get_physical_device_features2(physical, &mut chain) };
        set.core = chain.features;
        set
    }

    /// Links the core structures and those of the extensions behind `abilities`.
    pub fn chain(&mut self, abilities: Abilities) -> vk::PhysicalDeviceFeatures2<'_> {
        let mut chain = vk::PhysicalDeviceFeatures2::default().features(self.core);
        chain = chain.push_next(&mut self.v11).push_next(&mut self.v12);
        let optional: [(Ability, &mut dyn vk::ExtendsPhysicalDeviceFeatures2); 10] = [
            (Ability::SubgroupSizeControl, &mut self.size_control),
            (Ability::BorderColors, &mut self.border),
            (Ability::ExplicitSharedLayout, &mut self.layout),
            (Ability::MaximalReconvergence, &mut self.reconvergence),
            (Ability::UniformControlFlow, &mut self.uniform_flow),
            (Ability::Float32AtomicAdd, &mut self.atomic_float),
            (Ability::Clock, &mut self.clock),
            (Ability::CooperativeMatrix, &mut self.matrix),
            (Ability::BrainMatrix, &mut self.brain),
            (Ability::PlacedMapping, &mut self.placed),
        ];
        for (_, structure) in optional.into_iter().filter(|(ability, _)| abilities.has(*ability)) {
            chain = chain.push_next(structure);
        }
        chain
    }
}
