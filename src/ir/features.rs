//! What the Vulkan driver that runs a shader can do.

use super::matrix::{Bit, Factor, Tile};
use super::{Scope, Type};

/// The abilities and quirks of a driver that change the generated code.
///
/// Every shader may also use Vulkan 1.2 with buffer device addresses, 64-bit integers, and subgroup ballot and shuffle
/// with full subgroups.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Features {
    /// How many invocations of a subgroup hold lanes, which is at most 32.
    pub subgroup_size: u32,
    /// The subgroup size that pipelines are created with. The invocations that hold no lanes are idle.
    pub subgroup_invocations: u32,
    pub subgroup_vote: bool,
    /// The Vulkan memory model, at device scope.
    pub memory_model: bool,
    pub int16: bool,
    /// 8- and 16-bit accesses to device memory.
    pub storage8: bool,
    pub storage16: bool,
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
    /// The two clocks of `VK_KHR_shader_clock`.
    pub subgroup_clock: bool,
    pub device_clock: bool,
    /// Whether `DenormPreserve` works for 16-, 32- and 64-bit floats.
    pub denorm_preserve: [bool; 3],
    /// f64 denormals are kept with no mode that asks for it.
    pub f64_denormals: bool,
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
    /// Division is correctly rounded at the widths of `round_to_nearest`, which Vulkan does not promise.
    pub rounded_division: bool,
    /// `Sqrt` of an f32 is within 1 ULP, exact for squares, and takes a denormal as zero. Vulkan promises none of that.
    pub accurate_sqrt: bool,
    /// Converting an f32 to an integer saturates, and NaN gives 0, which Vulkan does not promise.
    pub saturating_conversion: bool,
    /// A barrier orders the workgroup's accesses to device memory without being asked to.
    pub barriers_order_memory: bool,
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
    /// Whether `Fma` is fused for 16-, 32- and 64-bit floats, which Vulkan does not promise.
    pub fused: [bool; 3],
    /// The widths whose denormals the user wants and the driver flushes.
    pub emulate_denormals: [bool; 3],
    /// The same for `Fma` on 32-bit floats alone.
    pub emulate_fma_denormals: bool,
    /// `Trunc` and `RoundEven` are right for 64-bit floats.
    pub f64_rounding: bool,
    /// `Floor`, `Ceil`, `Trunc` and `RoundEven` are otherwise right.
    pub whole_numbers: bool,
    /// The driver's compiler survives a cast of two words to a 64-bit value.
    pub word_pairs: bool,
    /// What must be added to an address of device memory to get the driver's.
    pub address_bias: u64,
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

/// Where a float type stands in the arrays of [`Features`].
fn width_index(ty: Type) -> usize {
    ty.bits().ilog2() as usize - 4
}

impl Features {
    pub fn has_clock(&self, scope: Scope) -> bool {
        if scope == Scope::Device { self.device_clock } else { self.subgroup_clock }
    }

    /// Whether a float type is not left to the driver, in a kernel that `flushes_f32` denormals or not.
    pub fn is_soft(&self, ty: Type, flushes_f32: bool) -> bool {
        let index = width_index(ty);
        ![self.float16, true, self.float64][index] || self.emulate_denormals[index] && !(ty == Type::B32 && flushes_f32)
    }

    /// Whether the driver's `Fma` is as good as its other operations.
    pub fn fuses(&self, ty: Type, flushes_f32: bool) -> bool {
        self.fused[width_index(ty)] && !(ty == Type::B32 && self.emulate_fma_denormals && !flushes_f32)
    }

    /// A discrete GPU with every optional feature and no quirk, for translating with no device at hand.
    pub fn generic(subgroup_size: u32) -> Self {
        Self {
            subgroup_size: subgroup_size.min(32),
            subgroup_invocations: subgroup_size,
            subgroup_vote: true,
            memory_model: true,
            int16: true,
            storage8: true,
            storage16: true,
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
            subgroup_clock: true,
            device_clock: true,
            denorm_preserve: [true; 3],
            f64_denormals: false,
            denorm_flush_f32: true,
            special_values_preserve: [true; 3],
            round_to_nearest: [true; 3],
            exact_division: false,
            accurate_exp2: false,
            rounded_division: false,
            accurate_sqrt: false,
            saturating_conversion: false,
            barriers_order_memory: false,
            ordered_zeros: false,
            subgroups_progress: true,
            masked_loads: true,
            barriers_count_arrivals: false,
            deep_nesting: true,
            fused: [true; 3],
            emulate_denormals: [false; 3],
            emulate_fma_denormals: false,
            f64_rounding: true,
            whole_numbers: true,
            word_pairs: true,
            address_bias: 0,
            unaligned_global_memory: false,
            fast_global_memory: false,
            tiles: Some(Vec::from_iter((subgroup_size == 32).then(generic_tile))),
            check_memory: false,
        }
    }
}

/// The f16 product of NVIDIA's driver.
fn generic_tile() -> Tile {
    use Bit::*;
    let places = [
        [K(1), K(2), M(0), M(1), M(2), K(0), K(3), M(3)],
        [K(1), K(2), N(0), N(1), N(2), K(0), K(3), N(3)],
        [N(1), N(2), M(0), M(1), M(2), N(0), N(3), M(3)],
    ];
    Tile { factor: Factor::F16, places: places.map(Vec::from) }
}
