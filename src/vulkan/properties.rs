//! What a physical device says about itself, and what follows from that for subgroups and floats.

use std::ffi::CStr;

use ash::{ext, khr, nv, vk};
use vk::ShaderFloatControlsIndependence as Independence;

use super::{Abilities, Ability, quirks};

/// The most invocations of a subgroup that shaders use.
pub(super) const WIDEST_SUBGROUP: u32 = 32;

/// Which float controls work for 16-, 32- and 64-bit floats.
#[derive(Clone, Debug)]
pub struct FloatControls {
    pub denorm_preserve: [bool; 3],
    pub special_values_preserve: [bool; 3],
    pub round_to_nearest: [bool; 3],
}

#[derive(Default)]
pub(super) struct Properties {
    pub core: vk::PhysicalDeviceProperties,
    pub v11: vk::PhysicalDeviceVulkan11Properties<'static>,
    pub v12: vk::PhysicalDeviceVulkan12Properties<'static>,
    pub sizes: vk::PhysicalDeviceSubgroupSizeControlProperties<'static>,
    pub maintenance4: vk::PhysicalDeviceMaintenance4Properties<'static>,
    pub import: vk::PhysicalDeviceExternalMemoryHostPropertiesEXT<'static>,
    pub placed: vk::PhysicalDeviceMapMemoryPlacedPropertiesEXT<'static>,
    pub border: vk::PhysicalDeviceCustomBorderColorPropertiesEXT<'static>,
    pub pci: vk::PhysicalDevicePCIBusInfoPropertiesEXT<'static>,
    pub multiprocessors: vk::PhysicalDeviceShaderSMBuiltinsPropertiesNV<'static>,
}

impl Properties {
    pub fn query(
        instance: &ash::Instance,
        physical: vk::PhysicalDevice,
        has_extension: impl Fn(&CStr) -> bool,
    ) -> Self {
        let mut all = Self::default();
        let mut chain = vk::PhysicalDeviceProperties2::default();
        chain = chain.push_next(&mut all.v11).push_next(&mut all.v12);
        let optional: [(&CStr, &mut dyn vk::ExtendsPhysicalDeviceProperties2); 7] = [
            (ext::subgroup_size_control::NAME, &mut all.sizes),
            (khr::maintenance4::NAME, &mut all.maintenance4),
            (ext::custom_border_color::NAME, &mut all.border),
            (ext::external_memory_host::NAME, &mut all.import),
            (ext::map_memory_placed::NAME, &mut all.placed),
            (ext::pci_bus_info::NAME, &mut all.pci),
            (nv::shader_sm_builtins::NAME, &mut all.multiprocessors),
        ];
        for (_, structure) in optional.into_iter().filter(|(name, _)| has_extension(name)) {
            chain = chain.push_next(structure);
        }
        // SAFETY: the chain holds only structures of Vulkan 1.2 and of extensions that the device has.
        unsafe { instance.get_physical_device_properties2(physical, &mut chain) };
        all.core = chain.properties;
        all
    }

    /// The subgroup size to run at, and whether pipelines must ask for it.
    pub fn subgroup_size(&self, abilities: Abilities) -> (u32, bool) {
        let (least, most) = (self.sizes.min_subgroup_size, self.sizes.max_subgroup_size);
        let pins = abilities.has(Ability::SubgroupSizeControl)
            && least < most
            && self.sizes.required_subgroup_size_stages.contains(vk::ShaderStageFlags::COMPUTE);
        (if pins { WIDEST_SUBGROUP.clamp(least, most) } else { self.v11.subgroup_size }, pins)
    }

    pub fn has_subgroup_operations(&self, operations: vk::SubgroupFeatureFlags) -> bool {
        self.v11.subgroup_supported_operations.contains(operations)
    }

    /// AMD's f16 keeps denormals, which are not very small there, and rounds to nearest.
    pub fn has_exact_f16(&self) -> bool {
        quirks::has_exact_f16(self.v12.driver_id)
            || self.v12.shader_denorm_preserve_float16 != 0 && self.v12.shader_rounding_mode_rte_float16 != 0
    }

    pub fn float_controls(&self, abilities: Abilities) -> FloatControls {
        let p = &self.v12;
        let present = [abilities.has(Ability::Float16), true, abilities.has(Ability::Float64)];
        let widths = |ability, values: [vk::Bool32; 3], independence| {
            in_common(values.map(|value| value != 0 && abilities.has(ability)), present, independence)
        };
        let unadvertised = u32::from(abilities.has(Ability::UnadvertisedDenormPreserve));
        let denormals = [
            p.shader_denorm_preserve_float16,
            p.shader_denorm_preserve_float32 | unadvertised,
            p.shader_denorm_preserve_float64,
        ];
        let special_values = [
            p.shader_signed_zero_inf_nan_preserve_float16,
            p.shader_signed_zero_inf_nan_preserve_float32,
            p.shader_signed_zero_inf_nan_preserve_float64,
        ];
        let rounding = [
            p.shader_rounding_mode_rte_float16,
            p.shader_rounding_mode_rte_float32,
            p.shader_rounding_mode_rte_float64,
        ];
        FloatControls {
            denorm_preserve: widths(Ability::DenormPreserve, denormals, p.denorm_behavior_independence),
            special_values_preserve: widths(Ability::SpecialValuesPreserve, special_values, Independence::ALL),
            round_to_nearest: widths(Ability::RoundToNearest, rounding, p.rounding_mode_independence),
        }
    }

    pub fn flushes_f32_alone(&self) -> bool {
        self.v12.shader_denorm_flush_to_zero_float32 != 0 && self.v12.denorm_behavior_independence != Independence::NONE
    }
}

/// The widths that can have a float mode, where some must share theirs with the others that are `present`.
fn in_common(offered: [bool; 3], present: [bool; 3], independence: Independence) -> [bool; 3] {
    let is_tied = |a: usize, b: usize| match independence {
        Independence::ALL => a == b,
        Independence::TYPE_32_ONLY => (a == 1) == (b == 1),
        _ => true,
    };
    std::array::from_fn(|a| present[a] && (0..3).all(|b| offered[b] || !present[b] || !is_tied(a, b)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn widths_that_share_a_float_mode_get_it_together_or_not_at_all() {
        let (offered, all) = ([true, true, false], [true; 3]);
        assert_eq!(in_common(offered, all, Independence::ALL), offered);
        assert_eq!(in_common(offered, all, Independence::TYPE_32_ONLY), [false, true, false]);
        assert_eq!(in_common(offered, all, Independence::NONE), [false; 3]);
        assert_eq!(in_common(offered, offered, Independence::NONE), offered);
    }
}
