//! Some passes recurse as deeply as a kernel is long, and the calling thread's stack is the program's to size.

use super::Error;
use crate::ir::Function;

/// It serves most kernels, and the C library keeps a stack of this size for the next thread.
const USUAL_BYTES: usize = 32 << 20;
/// For each value and block. A debug build has the largest frames.
const BYTES_PER_STEP: usize = 2 << 10;
/// No chain of values is much longer than the most instructions that a kernel may have.
const MAX_BYTES: usize = 2 << 30;

pub fn needed_by(function: &Function) -> usize {
    (BYTES_PER_STEP * (function.value_count() + function.blocks.len())).clamp(USUAL_BYTES, MAX_BYTES)
}

pub fn on_new<T: Send>(bytes: usize, work: impl FnOnce() -> Result<T, Error> + Send) -> Result<T, Error> {
    std::thread::scope(|scope| {
        let builder = std::thread::Builder::new().name("hipvk-translate".into()).stack_size(bytes);
        let thread =
            builder.spawn_scoped(scope, work).map_err(|cause| Error(format!("no thread to translate on: {cause}")))?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

pub fn on_own<T: Send>(work: impl FnOnce() -> Result<T, Error> + Send) -> Result<T, Error> {
    on_new(USUAL_BYTES, work)
}

/// Within [`on_own`], moves to a larger stack if one is needed.
pub fn with_room<T: Send>(bytes: usize, work: impl FnOnce() -> Result<T, Error> + Send) -> Result<T, Error> {
    if bytes <= USUAL_BYTES { work() } else { on_new(bytes, work) }
}
