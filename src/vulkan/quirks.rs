//! What each driver is known to do or to get wrong, and cannot be asked. No other code tests which driver it is.

use ash::vk::DriverId;

use super::Abilities;
use super::Ability::{self, *};

/// RADV's device addresses start here, where a process can neither reserve nor map anything.
pub(super) const UPPER_HALF: u64 = 0xffff_8000_0000_0000;

/// Taken for granted, unless [`faults`] or the probe say otherwise.
const USUAL: &[Ability] =
    &[FusedF32, FusedF64, DenormPreserve, SpecialValuesPreserve, RoundToNearest, WordPairs, WholeNumbers, LowAddresses];

/// What a driver does beyond its word.
pub(super) fn merits(driver: DriverId, version: u32) -> Abilities {
    let own: &[Ability] = match driver {
        DriverId::MESA_LLVMPIPE => &[
            ExactDivision,
            UnalignedGlobalMemory,
            FastGlobalMemory,
            FastPlainMatrices,
            FastTransfers,
            PolledEvents,
            RunsAtExit,
            CoherentSystemMemory,
            HostAddresses,
        ],
        DriverId::NVIDIA_PROPRIETARY => &[
            AccurateExp2,
            OrderedZeros,
            SubgroupsProgress,
            MaskedLoads,
            DeepNesting,
            FusedF16,
            F64Rounding,
            BarriersCountArrivals,
            UnadvertisedDenormPreserve,
            F64Denormals,
            ConcurrentCompilation,
            LargeSystemMemory,
            PolledEvents,
        ],
        _ => &[MaskedLoads, DeepNesting, FmaDenormals, F64Rounding, ConcurrentCompilation],
    };
    // These depend on how NVIDIA's compiler chooses instructions, which was read in release 580.
    let recent: &[Ability] = match driver == DriverId::NVIDIA_PROPRIETARY && version >> 22 >= 580 {
        true => &[RoundedDivision, AccurateSqrt, SaturatingConversion, BarriersOrderMemory],
        false => &[],
    };
    [USUAL, own, recent].concat().into_iter().collect()
}

/// What a driver lacks, whatever it claims.
pub(super) fn faults(driver: DriverId, subgroup_size: u32) -> Abilities {
    let own: &[Ability] = match driver {
        // It advertises modes that keep denormals and flushes them all the same, and reading a query waits for the device.
        DriverId::MESA_LLVMPIPE => &[DenormPreserve, HostQueries],
        DriverId::MESA_RADV if cfg!(unix) => &[LowAddresses],
        _ => &[],
    };
    // With LP_NATIVE_VECTOR_WIDTH=512, lavapipe overruns an array as it compiles a pair, rounds by hand and wrongly, and
    // crashes on some kernels with cooperative matrices.
    let wide: &[Ability] = match driver == DriverId::MESA_LLVMPIPE && subgroup_size > 8 {
        true => &[WordPairs, WholeNumbers, CooperativeMatrix],
        false => &[],
    };
    own.iter().chain(wide).copied().collect()
}

/// Whether a driver's f16 keeps denormals and rounds to nearest with no mode that asks for it.
pub(super) fn has_exact_f16(driver: DriverId) -> bool {
    matches!(driver, DriverId::MESA_LLVMPIPE | DriverId::NVIDIA_PROPRIETARY)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_older_nvidia_driver_is_not_trusted_to_round_quotients() {
        let rounds = |major: u32| merits(DriverId::NVIDIA_PROPRIETARY, major << 22).has(RoundedDivision);
        assert_eq!([575, 580].map(rounds), [false, true]);
    }
}
