//! What the translator is told about a device.

use std::sync::{Arc, LazyLock};

use crate::runtime::{Result, checker};
use crate::translate::{self, Features};
use crate::util::environment;
use crate::vulkan::{Ability, Adapter};

/// Whether the user asks for denormals even where the driver flushes them.
static WANTS_DENORMALS: LazyLock<bool> = LazyLock::new(|| {
    let parse = |text: &str| ["0", "1"].contains(&text).then_some(text == "1");
    environment::setting("HIPVK_DENORMALS", "1 or 0", parse).unwrap_or(false)
});

/// Translates for an adapter, whose cooperative matrices are probed only once a kernel could use them.
pub(super) fn with_features<T>(
    adapter: &Arc<Adapter>,
    translate: impl Fn(&Features) -> Result<T, translate::Error>,
) -> Result<Result<T, translate::Error>> {
    let features = features(adapter);
    Ok(match translate(&features) {
        Err(error) if error.wants_tiles() => {
            translate(&Features { tiles: Some(adapter.tiles()?.to_vec()), ..features })
        }
        translated => translated,
    })
}

fn features(adapter: &Adapter) -> Features {
    let (proven, wants_denormals) = (adapter.proven(), *WANTS_DENORMALS);
    let mut keeps_denormals = adapter.floats.denorm_preserve;
    keeps_denormals[2] |= adapter.has(Ability::F64Denormals);
    Features {
        subgroup_size: adapter.limits.used_invocations,
        subgroup_invocations: adapter.limits.subgroup_size,
        subgroup_vote: adapter.has(Ability::SubgroupVote),
        memory_model: adapter.has(Ability::MemoryModel),
        int16: adapter.has(Ability::Int16),
        storage8: adapter.has(Ability::Storage8),
        storage16: adapter.has(Ability::Storage16),
        max_push_constant_bytes: adapter.limits.push_constant_bytes,
        max_shared_bytes: adapter.limits.shared_bytes,
        max_workgroup_invocations: adapter.limits.workgroup_invocations,
        explicit_shared_layout: adapter.has(Ability::ExplicitSharedLayout),
        maximal_reconvergence: adapter.has(Ability::MaximalReconvergence),
        uniform_control_flow: adapter.has(Ability::UniformControlFlow),
        float16: adapter.has(Ability::Float16),
        float64: adapter.has(Ability::Float64),
        buffer_int64_atomics: adapter.has(Ability::BufferInt64Atomics),
        shared_int64_atomics: adapter.has(Ability::SharedInt64Atomics),
        float32_atomic_add: adapter.has(Ability::Float32AtomicAdd),
        subgroup_clock: adapter.has(Ability::Clock),
        device_clock: adapter.has(Ability::DeviceClock),
        whole_numbers: adapter.has(Ability::WholeNumbers),
        word_pairs: adapter.has(Ability::WordPairs),
        address_bias: adapter.address_bias,
        denorm_preserve: adapter.floats.denorm_preserve,
        f64_denormals: adapter.has(Ability::F64Denormals),
        denorm_flush_f32: adapter.has(Ability::DenormFlushF32),
        special_values_preserve: adapter.floats.special_values_preserve,
        round_to_nearest: adapter.floats.round_to_nearest,
        exact_division: adapter.has(Ability::ExactDivision),
        accurate_exp2: adapter.has(Ability::AccurateExp2),
        rounded_division: adapter.has(Ability::RoundedDivision),
        accurate_sqrt: adapter.has(Ability::AccurateSqrt),
        saturating_conversion: adapter.has(Ability::SaturatingConversion),
        barriers_order_memory: adapter.has(Ability::BarriersOrderMemory),
        ordered_zeros: adapter.has(Ability::OrderedZeros),
        deep_nesting: adapter.has(Ability::DeepNesting),
        f64_rounding: adapter.has(Ability::F64Rounding),
        fused: [Ability::FusedF16, Ability::FusedF32, Ability::FusedF64].map(|ability| proven.has(ability)),
        emulate_denormals: keeps_denormals.map(|keeps| wants_denormals && !keeps),
        emulate_fma_denormals: wants_denormals && !adapter.has(Ability::FmaDenormals),
        barriers_count_arrivals: adapter.has(Ability::BarriersCountArrivals),
        masked_loads: adapter.has(Ability::MaskedLoads),
        unaligned_global_memory: adapter.has(Ability::UnalignedGlobalMemory),
        fast_global_memory: adapter.has(Ability::FastGlobalMemory),
        subgroups_progress: adapter.has(Ability::SubgroupsProgress),
        tiles: (!adapter.has(Ability::CooperativeMatrix) || adapter.has(Ability::FastPlainMatrices)).then(Vec::new),
        check_memory: checker::is_on(),
    }
}
