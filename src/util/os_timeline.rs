//! What the timeline needs: memory that processes share, and the system's numbers for threads.

use std::fs::File;
use std::sync::atomic::AtomicU64;

/// Maps a file, whose size will not change, for the rest of the process's life. The file can then be closed.
#[cfg(unix)]
pub fn share(file: &File) -> Option<&'static [AtomicU64]> {
    use std::os::fd::AsRawFd;
    let bytes = usize::try_from(file.metadata().ok()?.len()).ok()?;
    let (access, flags) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_SHARED | libc::MAP_NORESERVE);
    // SAFETY: no existing mapping is touched. The new one is aligned, never unmapped, and only used atomically.
    unsafe {
        let address = libc::mmap(std::ptr::null_mut(), bytes, access, flags, file.as_raw_fd(), 0);
        (address != libc::MAP_FAILED).then(|| std::slice::from_raw_parts(address.cast(), bytes / size_of::<u64>()))
    }
}

#[cfg(unix)]
pub fn thread_id() -> u32 {
    // SAFETY: gettid has no preconditions.
    unsafe { libc::syscall(libc::SYS_gettid) as u32 }
}

// `hipvk run`, which collects timelines, is Linux's alone.

#[cfg(not(unix))]
pub fn share(_: &File) -> Option<&'static [AtomicU64]> {
    None
}

#[cfg(not(unix))]
pub fn thread_id() -> u32 {
    0
}
