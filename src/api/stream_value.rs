//! Words of memory that streams write and wait for.

use std::ffi::{c_uint, c_void};

use super::convert::{list, require, stream_of};
use crate::abi::*;
use crate::runtime::Result;
use crate::runtime::graph::Words;
use crate::runtime::memory::{Comparison, WordOperation};

const MOST_IN_A_BATCH: c_uint = 256;

/// By the value of `hipStreamWaitValueGte` and its kin.
const COMPARISONS: [Comparison; 4] = [Comparison::AtLeast, Comparison::Equal, Comparison::And, Comparison::Nor];

fn write<T: Into<u64>>(address: *mut c_void, value: T) -> WordOperation {
    WordOperation { address: address as u64, bytes: size_of::<T>() as u64, value: value.into(), wait: None }
}

fn wait<T: Into<u64>>(address: *mut c_void, value: T, flags: c_uint, mask: T) -> Result<WordOperation> {
    let comparison = *COMPARISONS.get(flags as usize).ok_or(hipErrorInvalidValue)?;
    Ok(WordOperation { wait: Some((comparison, mask.into())), ..write(address, value) })
}

/// As on AMD's runtime, a batch holds only waits and writes.
///
/// # Safety
/// `given` is null or holds `count` operations, in each of which the member that it names is set.
pub(super) unsafe fn batch(
    given: *const hipStreamBatchMemOpParams,
    count: c_uint,
    flags: c_uint,
) -> Result<Vec<WordOperation>> {
    require((1..=MOST_IN_A_BATCH).contains(&count) && flags == 0)?;
    // SAFETY: as this function requires.
    unsafe {
        let convert = |given: &hipStreamBatchMemOpParams| {
            // A write has the fields of a wait.
            let one = &given.waitValue;
            match given.operation {
                hipStreamMemOpWaitValue32 => wait(one.address, one.word.value, one.flags, u32::MAX),
                hipStreamMemOpWaitValue64 => wait(one.address, one.word.value64, one.flags, u64::MAX),
                hipStreamMemOpWriteValue32 => Ok(write(one.address, one.word.value)),
                hipStreamMemOpWriteValue64 => Ok(write(one.address, one.word.value64)),
                _ => Err(hipErrorInvalidValue.into()),
            }
        };
        list(given, count as usize)?.iter().map(convert).collect()
    }
}

/// An operation as the words of a `hipStreamBatchMemOpParams`, which has no place for a mask.
pub(super) fn describe(operation: &WordOperation) -> [u64; 6] {
    let kind = match (operation.wait, operation.bytes) {
        (Some(_), 4) => hipStreamMemOpWaitValue32,
        (Some(_), _) => hipStreamMemOpWaitValue64,
        (None, 4) => hipStreamMemOpWriteValue32,
        (None, _) => hipStreamMemOpWriteValue64,
    };
    let flags = operation.wait.map_or(0, |(comparison, _)| comparison as u64);
    [kind.into(), operation.address, operation.value, flags, 0, 0]
}

fn enqueue(stream: hipStream_t, operation: WordOperation) -> Result<()> {
    require(operation.address != 0)?;
    Words::enqueue(&stream_of(stream)?, &[operation])
}

/// The word is aligned, and in any memory that the runtime knows. The wait holds up no other stream.
#[unsafe(no_mangle)]
pub extern "C" fn hipStreamWaitValue32(
    stream: hipStream_t,
    address: *mut c_void,
    value: u32,
    flags: c_uint,
    mask: u32,
) -> hipError_t {
    entry!(
        hipStreamWaitValue32(stream, address, value, flags, mask),
        enqueue(stream, wait(address, value, flags, mask)?)
    )
}

/// The word is aligned, and in any memory that the runtime knows. The wait holds up no other stream.
#[unsafe(no_mangle)]
pub extern "C" fn hipStreamWaitValue64(
    stream: hipStream_t,
    address: *mut c_void,
    value: u64,
    flags: c_uint,
    mask: u64,
) -> hipError_t {
    entry!(
        hipStreamWaitValue64(stream, address, value, flags, mask),
        enqueue(stream, wait(address, value, flags, mask)?)
    )
}

/// As on AMD's runtime, the flags are ignored.
#[unsafe(no_mangle)]
pub extern "C" fn hipStreamWriteValue32(
    stream: hipStream_t,
    address: *mut c_void,
    value: u32,
    flags: c_uint,
) -> hipError_t {
    entry!(hipStreamWriteValue32(stream, address, value, flags), enqueue(stream, write(address, value)))
}

/// As on AMD's runtime, the flags are ignored.
#[unsafe(no_mangle)]
pub extern "C" fn hipStreamWriteValue64(
    stream: hipStream_t,
    address: *mut c_void,
    value: u64,
    flags: c_uint,
) -> hipError_t {
    entry!(hipStreamWriteValue64(stream, address, value, flags), enqueue(stream, write(address, value)))
}

/// Up to 256 waits and writes, which run in order. If one is invalid, none runs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipStreamBatchMemOp(
    stream: hipStream_t,
    count: c_uint,
    operations: *mut hipStreamBatchMemOpParams,
    flags: c_uint,
) -> hipError_t {
    entry!(hipStreamBatchMemOp(stream, count, operations, flags), {
        // SAFETY: `operations` is null or holds `count` operations.
        let operations = unsafe { batch(operations, count, flags) }?;
        Words::enqueue(&stream_of(stream)?, &operations)
    })
}
