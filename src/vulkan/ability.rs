//! Every optional feature and every quirk of a driver, by name.

macro_rules! abilities {
    ($($(#[$doc:meta])* $ability:ident = $name:literal,)*) => {
        /// Something that a driver may or may not do. Code that uses one also has a fallback or a refusal.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Ability { $($(#[$doc])* $ability,)* }

        const NAMES: &[(Ability, &str)] = &[$((Ability::$ability, $name),)*];
    };
}

abilities! {
    Vulkan13 = "vulkan_1_3",
    /// Pipelines can ask for full subgroups, and for their size.
    SubgroupSizeControl = "subgroup_size_control",
    /// The driver tells the size of the largest buffer.
    Maintenance4 = "maintenance4",
    /// The driver tells for each format whether shaders can use it without naming it.
    FormatFeatures2 = "format_features2",
    /// The same for all formats at once.
    UnformattedStorage = "unformatted_storage",
    MemoryModel = "memory_model",
    SubgroupVote = "subgroup_vote",
    /// Every invocation of a subgroup holds lanes. One that is wider than 32 cannot.
    WholeSubgroups = "whole_subgroups",
    /// There are more than the 128 bytes that Vulkan promises.
    LargePushConstants = "large_push_constants",
    /// There is more than the 16 KiB that Vulkan promises.
    LargeSharedMemory = "large_shared_memory",
    Int8 = "int8",
    Int16 = "int16",
    Storage8 = "storage8",
    Storage16 = "storage16",
    ExplicitSharedLayout = "explicit_shared_layout",
    MaximalReconvergence = "maximal_reconvergence",
    UniformControlFlow = "uniform_control_flow",
    Float16 = "float16",
    Float64 = "float64",
    BufferInt64Atomics = "buffer_int64_atomics",
    SharedInt64Atomics = "shared_int64_atomics",
    Float32AtomicAdd = "float32_atomic_add",
    /// `VK_KHR_shader_clock`: the subgroup's, and the device's.
    Clock = "clock",
    DeviceClock = "device_clock",
    /// `VK_KHR_cooperative_matrix`.
    CooperativeMatrix = "cooperative_matrix",
    /// `VK_KHR_shader_bfloat16`, for cooperative matrices.
    BrainMatrix = "bf16_matrix",
    /// The float controls; the adapter says for which widths.
    DenormPreserve = "denorm_preserve",
    DenormFlushF32 = "denorm_flush_f32",
    SpecialValuesPreserve = "special_values_preserve",
    RoundToNearest = "round_to_nearest",
    /// `VK_EXT_external_memory_host`.
    HostImport = "host_import",
    /// `VK_EXT_map_memory_placed`.
    PlacedMapping = "placed_mapping",
    /// `VK_KHR_external_memory_fd`, for buffers of any size and with no dedicated allocation.
    ExternalMemory = "external_memory",
    /// The same for sparse buffers.
    ExternalSparseMemory = "external_sparse_memory",
    /// `VK_KHR_external_semaphore_fd`.
    ExternalSemaphores = "external_semaphores",
    /// `VK_EXT_memory_budget`.
    MemoryBudget = "memory_budget",
    /// The descriptor indexing that textures and surfaces need.
    Images = "images",
    /// `VK_EXT_custom_border_color`.
    BorderColors = "border_colors",
    Anisotropy = "anisotropy",
    /// The queues can write timestamps.
    Timestamps = "timestamps",
    /// The host can reset a query and read it, with no wait for other work.
    HostQueries = "host_queries",
    /// Division and square root are correctly rounded.
    ExactDivision = "exact_division",
    /// `Exp2` is within 2 ULP over its whole range.
    AccurateExp2 = "accurate_exp2",
    /// Division is correctly rounded in a shader that asks to round to nearest.
    RoundedDivision = "rounded_division",
    /// `Sqrt` of an f32 is within 1 ULP, exact for squares, and takes a denormal as zero.
    AccurateSqrt = "accurate_sqrt",
    /// Converting an f32 to an integer saturates, and NaN gives 0.
    SaturatingConversion = "saturating_conversion",
    /// A barrier orders the workgroup's accesses to device memory without being asked to.
    BarriersOrderMemory = "barriers_order_memory",
    /// `NMin` and `NMax` order -0 below +0.
    OrderedZeros = "ordered_zeros",
    /// A subgroup that spins does not stop the others of its workgroup.
    SubgroupsProgress = "subgroups_progress",
    /// A load in a branch that no invocation takes does not happen.
    MaskedLoads = "masked_loads",
    /// A barrier counts the subgroups that have not ended, wherever they wait.
    BarriersCountArrivals = "barriers_count_arrivals",
    /// Control flow can nest as deeply as SPIR-V allows.
    DeepNesting = "deep_nesting",
    /// `Fma` is fused. The probe finds that out for 32- and 64-bit floats.
    FusedF16 = "fused_f16",
    FusedF32 = "fused_f32",
    FusedF64 = "fused_f64",
    /// `Fma` keeps f32 denormals where the other operations do.
    FmaDenormals = "fma_denormals",
    /// f64 denormals are kept with no mode that asks for it.
    F64Denormals = "f64_denormals",
    /// `Trunc` and `RoundEven` are right for 64-bit floats.
    F64Rounding = "f64_rounding",
    /// `Floor`, `Ceil`, `Trunc` and `RoundEven` are otherwise right.
    WholeNumbers = "whole_numbers",
    /// The compiler survives a cast of two words to a 64-bit value.
    WordPairs = "word_pairs",
    /// Device addresses lie where the process could have its own.
    LowAddresses = "low_addresses",
    /// Shaders can access device memory at any alignment.
    UnalignedGlobalMemory = "unaligned_global_memory",
    /// Device memory is as fast as shared memory and private arrays.
    FastGlobalMemory = "fast_global_memory",
    /// `DenormPreserve` works for 32-bit floats though it is not advertised.
    UnadvertisedDenormPreserve = "unadvertised_denorm_preserve",
    /// Shuffles and FMAs serve a matrix product better than the driver's cooperative matrices.
    FastPlainMatrices = "fast_plain_matrices",
    /// Copy and fill commands are faster than shaders that do the same.
    FastTransfers = "fast_transfers",
    /// Creating a pipeline does not wait for the shader that is running.
    ConcurrentCompilation = "concurrent_compilation",
    /// The host sees what a launch wrote once it sees an event that was set after it and a barrier.
    PolledEvents = "polled_events",
    /// All but the driver's compiler still works after its exit handlers have run.
    RunsAtExit = "runs_at_exit",
    /// A running shader sees the host's writes to system memory.
    CoherentSystemMemory = "coherent_system_memory",
    /// A device address is a host address, and a shader can use any address of the process, imported or not.
    HostAddresses = "host_addresses",
    /// Logical devices on one adapter can share a Vulkan device. Hidden, they stand in for separate GPUs.
    SharedDevice = "shared_device",
    /// Sparse buffers with residency and aliasing, which the queues can bind.
    SparseBuffers = "sparse_buffers",
    /// A buffer can be larger than the least that Vulkan promises.
    LargeBuffers = "large_buffers",
    /// An allocation of system memory can be larger than the driver says that any is sure to be.
    LargeSystemMemory = "large_system_memory",
}

/// The abilities that are of no use without another. Each stands after those that it needs.
const PREREQUISITES: &[(Ability, &[Ability])] = {
    use Ability::*;
    &[
        (Storage8, &[Int8]),
        (Storage16, &[Int16]),
        (Float16, &[Int16]),
        (ExplicitSharedLayout, &[Int8, Int16]),
        (HostAddresses, &[HostImport]),
        (LargeSystemMemory, &[LargeBuffers, Maintenance4]),
        (DeviceClock, &[Clock]),
        (HostQueries, &[Timestamps]),
        (CooperativeMatrix, &[MemoryModel, SubgroupSizeControl, WholeSubgroups, Storage8, Storage16]),
        (BrainMatrix, &[CooperativeMatrix]),
    ]
};

/// A set of abilities.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Abilities(u128);

impl Abilities {
    /// Reads a comma-separated list of names, and returns the names that it does not know as well.
    pub fn parse(list: &str) -> (Self, Vec<&str>) {
        let (mut set, mut unknown) = (Self::default(), Vec::new());
        for name in list.split(',').map(str::trim).filter(|name| !name.is_empty()) {
            match NAMES.iter().find(|(_, known)| *known == name) {
                Some(&(ability, _)) => set.set(ability, true),
                None => unknown.push(name),
            }
        }
        (set, unknown)
    }

    pub fn has(self, ability: Ability) -> bool {
        self.0 >> ability as u32 & 1 != 0
    }

    pub(super) fn set(&mut self, ability: Ability, present: bool) {
        self.0 = self.0 & !(1 << ability as u32) | u128::from(present) << ability as u32;
    }

    pub(super) fn with(self, more: Self) -> Self {
        Self(self.0 | more.0)
    }

    /// Also leaves out those that need one that is gone.
    pub(super) fn without(self, hidden: Self) -> Self {
        let mut set = Self(self.0 & !hidden.0);
        for &(ability, needs) in PREREQUISITES {
            set.set(ability, set.has(ability) && needs.iter().all(|&need| set.has(need)));
        }
        set
    }
}

impl FromIterator<Ability> for Abilities {
    fn from_iter<I: IntoIterator<Item = Ability>>(abilities: I) -> Self {
        Self(abilities.into_iter().fold(0, |set, ability| set | 1 << ability as u32))
    }
}

impl std::fmt::Debug for Abilities {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let names: Vec<_> = NAMES.iter().filter(|(ability, _)| self.has(*ability)).map(|(_, name)| *name).collect();
        f.write_str(&names.join(","))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_hides_the_abilities_that_it_names() {
        let (hidden, unknown) = Abilities::parse(" exact_division,, warp_drive,clock");
        assert_eq!(unknown, ["warp_drive"]);
        let (present, _) = Abilities::parse("clock,images,exact_division,runs_at_exit");
        assert_eq!(format!("{:?}", present.without(hidden)), "images,runs_at_exit");
    }

    #[test]
    fn an_ability_goes_with_one_that_it_needs() {
        let (present, _) = Abilities::parse("int8,int16,storage8,storage16,explicit_shared_layout,float16");
        assert_eq!(format!("{:?}", present.without(Abilities::parse("int16").0)), "int8,storage8");
    }
}
