//! What the Vulkan driver that runs a shader can do.

use super::matrix::Tile;

/// The abilities and quirks of a driver that change the generated code.
///
/// Every shader may also use Vulkan 1.2 with buffer device addresses, the Vulkan memory model at device scope, 8-, 16-
/// and 64-bit integers, 8- and 16-bit buffer access, and subgroup vote, ballot and shuffle with full subgroups.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Features {
    /// The subgroup size that pipelines are created with.
    pub subgroup_size: u32,
    pub max_push_constant_bytes: u32,
    pub max_shared_bytes: u32,
    pub max_workgroup_invocations: u32,
    /// `VK_KHR_workgroup_memory_explicit_layout`, with its 8- and 16-bit access.
    pub explicit_shared_layout: bool,
    /// `VK_KHR_shader_maximal_reconvergence`.
    pub maximal_reconvergence: bool,
    /// `VK_KHR_shader_subgroup_uniform_control_flow`.
    pub uniform_control_flow: bool,
    pub float16: bool,
    pub float64: bool,
    pub buffer_int64_atomics: bool,
    pub shared_int64_atomics: bool,
    /// `shaderSharedFloat32AtomicAdd` and `shaderBufferFloat32AtomicAdd`.
    pub float32_atomic_add: bool,
    /// `VK_KHR_shader_clock`, with both its subgroup and its device clock.
    pub clock: bool,
    /// Whether `DenormPreserve` works for 16-, 32- and 64-bit floats.
    pub denorm_preserve: [bool; 3],
    /// Whether `DenormFlushToZero` may be asked for 32-bit floats, whatever the other widths ask.
    pub denorm_flush_f32: bool,
    /// Whether `SignedZeroInfNanPreserve` works for 16-, 32- and 64-bit floats.
    pub special_values_preserve: [bool; 3],
    /// Whether `RoundingModeRTE` works for 16-, 32- and 64-bit floats.
    pub round_to_nearest: [bool; 3],
    /// Division and square root are correctly rounded, which Vulkan does not promise.
    pub exact_division: bool,
    /// `Exp2` is within 2 ULP over its whole range, which Vulkan does not promise.
    pub accurate_exp2: bool,
    /// `NMin` and `NMax` order -0 below +0, which Vulkan does not promise.
    pub ordered_zeros: bool,
    /// A subgroup that spins does not stop the other subgroups of its workgroup.
    pub subgroups_progress: bool,
    /// A load in a branch that no invocation takes does not happen. Lavapipe runs it if its address is uniform.
    pub masked_loads: bool,
    /// A barrier counts the subgroups that have not ended, wherever they wait, which Vulkan does not promise.
    pub barriers_count_arrivals: bool,
    /// Control flow can nest as deeply as SPIR-V allows.
    pub deep_nesting: bool,
    /// `Fma` on 16-bit floats is fused.
    pub fused_f16: bool,
    /// `Trunc` and `RoundEven` are right for 64-bit floats.
    pub f64_rounding: bool,
    /// Device memory can be accessed at any alignment, which Vulkan does not allow.
    pub unaligned_global_memory: bool,
    /// Device memory is as fast as LDS and private arrays.
    pub fast_global_memory: bool,
    /// The products of `VK_KHR_cooperative_matrix`. While they are not known, a kernel that could use them fails with
    /// an error that says so.
    pub tiles: Option<Vec<Tile>>,
    /// No ability, but the user's wish: accesses are [checked](super::check).
    pub check_memory: bool,
}

impl Features {
    /// A discrete GPU with every optional feature and no quirk, for translating with no device at hand.
    pub fn generic(subgroup_size: u32) -> Self {
        Self {
            subgroup_size,
            max_push_constant_bytes: 256,
            max_shared_bytes: 65536,
            max_workgroup_invocations: 1024,
            explicit_shared_layout: true,
            maximal_reconvergence: true,
            uniform_control_flow: true,
            float16: true,
            float64: true,
            buffer_int64_atomics: true,
            shared_int64_atomics: true,
            float32_atomic_add: true,
            clock: true,
            denorm_preserve: [true; 3],
            denorm_flush_f32: true,
            special_values_preserve: [true; 3],
            round_to_nearest: [true; 3],
            exact_division: false,
            accurate_exp2: false,
            ordered_zeros: false,
            subgroups_progress: true,
            masked_loads: true,
            barriers_count_arrivals: false,
            deep_nesting: true,
            fused_f16: true,
            f64_rounding: true,
            unaligned_global_memory: false,
            fast_global_memory: false,
            tiles: Some(Vec::new()),
            check_memory: false,
        }
    }
}
