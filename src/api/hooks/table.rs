//! `HipDispatchTable` and `HipCompilerDispatchTable`, through which calls go while a tool is attached.

use std::cell::Cell;
use std::ffi::{CStr, c_void};
use std::sync::atomic::{AtomicPtr, AtomicU8, Ordering};

use parking_lot::ReentrantMutex;

use super::tracer::{Argument, Trace};
use crate::api::caller::{self, Remembered};
use crate::util::rocprofiler::Profiler;

// The reasons for a call to take the slow way.
/// No call has looked for a profiler yet.
const UNOFFERED: u8 = 1;
const PROFILED: u8 = 2;
const TRACED: u8 = 4;

pub struct Table {
    name: &'static CStr,
    /// As tools see it: its size in bytes, and then the functions.
    words: &'static [AtomicPtr<c_void>],
    reasons: AtomicU8,
    /// Whether a profiler has the table or is getting it. Other threads wait for that, but the profiler's own calls go on.
    offered: ReentrantMutex<Cell<bool>>,
}

/// A call that tools see, until it is dropped.
pub struct Call {
    pub function: *mut c_void,
    _trace: Option<Trace>,
    _caller: Remembered,
}

impl Table {
    pub const fn new(name: &'static CStr, words: &'static [AtomicPtr<c_void>]) -> Self {
        Self { name, words, reasons: AtomicU8::new(UNOFFERED), offered: ReentrantMutex::new(Cell::new(false)) }
    }

    #[inline(always)]
    pub fn is_watched(&self) -> bool {
        self.reasons.load(Ordering::Relaxed) != 0
    }

    /// Once a tracer has come, calls stay on the slow way.
    pub(super) fn trace(&self) {
        self.reasons.fetch_or(TRACED, Ordering::Relaxed);
    }

    /// # Safety
    /// As for [`Trace::begin`].
    pub unsafe fn enter(&self, slot: usize, number: u32, arguments: &[Argument]) -> Call {
        if self.reasons.load(Ordering::Acquire) & UNOFFERED != 0 {
            self.offer();
        }
        // The tool's wrapper will stand between the caller and the function.
        let _caller = Remembered::new();
        // SAFETY: as this function requires.
        let _trace = unsafe { Trace::begin(number, arguments) };
        Call { function: self.words[1 + slot].load(Ordering::Relaxed), _trace, _caller }
    }

    fn offer(&self) {
        // The loader's lock is never taken under ours: a constructor that registers its kernels holds it already.
        if let Some(profiler) = Profiler::find() {
            let release = caller::hip_version() as u32;
            let version = release / 10_000_000 * 10_000 + release / 100_000 % 100 * 100;
            let offered = self.offered.lock();
            if offered.replace(true) {
                return;
            }
            self.reasons.fetch_or(PROFILED, Ordering::Relaxed);
            // SAFETY: the words are static and atomic, and a test compares their order with AMD's headers.
            unsafe { profiler.offer(self.name, version, self.words.as_ptr().cast_mut().cast()) };
        }
        self.reasons.fetch_and(!UNOFFERED, Ordering::Release);
    }
}
