//! Memory that several processes map: passing it on, sleeping on a word in it, and guarding it from stray writes.

use std::ffi::c_void;
use std::io;
use std::ops::Range;
use std::os::fd::AsRawFd;
use std::sync::atomic::AtomicU32;
use std::time::Duration;

use super::os::SharedPages;
use super::os_descriptor::Descriptor;

impl SharedPages {
    pub fn export(&self) -> io::Result<Descriptor> {
        Descriptor::copy_of(self.file.as_raw_fd())
    }

    /// The pages that [`SharedPages::export`] gave the file for, if they have this size.
    pub fn import(file: Descriptor, size: u64) -> Option<Self> {
        let file = std::fs::File::from(file.0);
        (file.metadata().ok()?.len() == size).then(|| Self { file: file.into(), size })
    }
}

/// Sleeps while the word has this value, until some process calls [`wake`] or the time is up. It may return early.
pub fn sleep_on(word: &AtomicU32, value: u32, limit: Duration) {
    let limit = libc::timespec { tv_sec: limit.as_secs() as i64, tv_nsec: limit.subsec_nanos().into() };
    // SAFETY: the word and the limit are live, and are only read.
    unsafe { libc::syscall(libc::SYS_futex, word.as_ptr(), libc::FUTEX_WAIT, value, &raw const limit) };
}

pub fn wake(word: &AtomicU32) {
    // SAFETY: the word is live, and is not changed.
    unsafe { libc::syscall(libc::SYS_futex, word.as_ptr(), libc::FUTEX_WAKE, i32::MAX) };
}

/// Makes whole mapped pages writable or read-only, and says whether that worked.
///
/// # Safety
/// Nothing that is correct writes to pages while they are read-only.
pub unsafe fn set_writable(pages: Range<u64>, writable: bool) -> bool {
    let protection = libc::PROT_READ | if writable { libc::PROT_WRITE } else { 0 };
    let length = pages.end.saturating_sub(pages.start) as usize;
    // SAFETY: the pages stay readable, and the caller vouches for the writes.
    unsafe { libc::mprotect(pages.start as *mut c_void, length, protection) == 0 }
}
