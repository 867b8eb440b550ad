//! What a program can set on a stream, and ask about it.

use std::ffi::{c_uint, c_ulonglong};
use std::sync::atomic::Ordering;

use super::boundary::store;
use super::convert::{list, load, require, stream_of, stream_or};
use crate::abi::*;
use crate::runtime::device;
use crate::runtime::graph::capture;
use crate::runtime::stream;

/// Each policy, with the device flag that asks for the same.
const POLICIES: [(hipSynchronizationPolicy, c_uint); 4] = [
    (hipSyncPolicyAuto, hipDeviceScheduleAuto),
    (hipSyncPolicySpin, hipDeviceScheduleSpin),
    (hipSyncPolicyYield, hipDeviceScheduleYield),
    (hipSyncPolicyBlockingSync, hipDeviceScheduleBlockingSync),
];

/// A bit for each of so many compute units.
fn every_unit(count: u32) -> Vec<u32> {
    (0..count).step_by(32).map(|first| u32::MAX >> (first + 32).saturating_sub(count)).collect()
}

/// The mask is kept and reported. Kernels still run on every compute unit, because Vulkan cannot confine them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipExtStreamCreateWithCUMask(
    stream: *mut hipStream_t,
    words: u32,
    mask: *const u32,
) -> hipError_t {
    entry!(hipExtStreamCreateWithCUMask(stream, words, mask), {
        if stream.is_null() {
            return Err(hipErrorInvalidHandle.into());
        }
        require(words > 0)?;
        // SAFETY: `mask` is null or holds `words` words.
        let given = unsafe { list(mask, words as usize) }?.iter().chain(std::iter::repeat(&0));
        let every = every_unit(device::current()?.processors().count);
        let units: Vec<_> = every.iter().zip(given).map(|(every, given)| every & given).collect();
        let units = units.iter().any(|&word| word != 0).then(|| units.into());
        // SAFETY: `stream` is a place for the result.
        unsafe { store(stream, stream::create(false, 0, units)? as hipStream_t) }
    })
}

/// A stream whose mask names no compute unit that exists has them all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipExtStreamGetCUMask(stream: hipStream_t, words: u32, mask: *mut u32) -> hipError_t {
    entry!(hipExtStreamGetCUMask(stream, words, mask), {
        let stream = stream_of(stream)?;
        let every = every_unit(device::get(stream.context.ordinal())?.processors().count);
        let units = stream.compute_units.as_deref().unwrap_or(&every);
        require(!mask.is_null() && words as usize >= units.len())?;
        // SAFETY: `mask` has room for `words` words.
        units.iter().enumerate().try_for_each(|(at, &word)| unsafe { store(mask.add(at), word) })
    })
}

/// No other stream of the process ever has the same id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipStreamGetId(stream: hipStream_t, id: *mut c_ulonglong) -> hipError_t {
    entry!(hipStreamGetId(stream, id), {
        // SAFETY: `id` is null or a place for the result.
        unsafe { store(id, stream_of(stream)?.id()) }
    })
}

/// As on AMD's runtime, only the synchronisation policy can be set. It takes the place of the device's flags.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipStreamSetAttribute(
    stream: hipStream_t,
    attribute: hipLaunchAttributeID,
    value: *const hipLaunchAttributeValue,
) -> hipError_t {
    entry!(hipStreamSetAttribute(stream, attribute, value), {
        let stream = stream_or(stream, hipErrorInvalidHandle)?;
        require(attribute == hipLaunchAttributeSynchronizationPolicy)?;
        // SAFETY: `value` is null or has the member that the attribute names, and each member starts the union.
        let policy = unsafe { load(value.cast::<hipSynchronizationPolicy>()) }?;
        let (_, schedule) = POLICIES.into_iter().find(|(known, _)| *known == policy).ok_or(hipErrorInvalidValue)?;
        capture::forbid_on(&stream).map(|()| stream.schedule().store(schedule, Ordering::Relaxed))
    })
}

/// Gives the synchronisation policy or the priority.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipStreamGetAttribute(
    stream: hipStream_t,
    attribute: hipLaunchAttributeID,
    value: *mut hipLaunchAttributeValue,
) -> hipError_t {
    entry!(hipStreamGetAttribute(stream, attribute, value), {
        let stream = stream_or(stream, hipErrorInvalidHandle)?;
        let schedule = stream.schedule().load(Ordering::Relaxed);
        let policy = POLICIES.into_iter().find(|(_, known)| *known == schedule).map(|(policy, _)| policy);
        // SAFETY: `value` is null or a place for the result, and each member starts the union.
        unsafe {
            match attribute {
                hipLaunchAttributeSynchronizationPolicy => store(value.cast(), policy.unwrap_or(hipSyncPolicyAuto)),
                hipLaunchAttributePriority => store(value.cast(), stream.priority),
                _ => Err(hipErrorInvalidValue.into()),
            }
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_mask_has_a_bit_for_each_unit() {
        assert_eq!([2, 32, 68].map(every_unit), [vec![3], vec![u32::MAX], vec![u32::MAX, u32::MAX, 15]]);
    }
}
