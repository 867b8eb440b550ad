//! The operating system: address ranges, shared pages and the life of the process.

use std::ffi::{CStr, OsStr, c_int, c_void};
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use super::lock::Mutex;

/// A path as a C program spells it.
pub fn path(name: &CStr) -> &Path {
    Path::new(OsStr::from_bytes(name.to_bytes()))
}

pub fn page_size() -> u64 {
    // SAFETY: sysconf has no preconditions.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as u64 }
}

/// Whether every page that holds part of the range is mapped.
pub fn is_mapped(address: u64, size: u64) -> bool {
    let start = address - address % page_size();
    // SAFETY: an asynchronous msync changes nothing; it only fails where there is no mapping.
    unsafe { libc::msync(start as *mut c_void, (address - start).saturating_add(size) as usize, libc::MS_ASYNC) == 0 }
}

/// Calls `handler` with the exit status, before the exit handlers of every library that is loaded by now.
pub fn at_exit(handler: fn(i32)) {
    unsafe extern "C" {
        fn on_exit(function: extern "C" fn(c_int, *mut c_void), argument: *mut c_void) -> c_int;
    }
    extern "C" fn call(status: c_int, handler: *mut c_void) {
        // SAFETY: the argument is the handler that was passed to `on_exit` below.
        unsafe { std::mem::transmute::<*mut c_void, fn(i32)>(handler)(status) }
    }
    // SAFETY: this library is never unloaded, so both functions last until exit.
    unsafe { on_exit(call, handler as *mut c_void) };
}

/// Flushes the C streams, and ends the process without running the remaining exit handlers.
pub fn end_process(status: i32) -> ! {
    // SAFETY: neither call has preconditions.
    unsafe {
        libc::fflush(std::ptr::null_mut());
        libc::_exit(status)
    }
}

/// Calls `handler` in the child of each fork.
pub fn in_forked_child(handler: extern "C" fn()) {
    // SAFETY: the C library forgets the handler when it unloads this library.
    unsafe { libc::pthread_atfork(None, None, Some(handler)) };
}

/// Runs an action whose new threads must not take the program's signals. They still get faults, and a profiler's ticks.
pub fn without_signals<T>(action: impl FnOnce() -> T) -> T {
    use libc::{SIGBUS, SIGFPE, SIGILL, SIGPROF, SIGSEGV, SIGSYS, SIGTRAP};
    struct Restore(libc::sigset_t);
    impl Drop for Restore {
        fn drop(&mut self) {
            // SAFETY: the set is the thread's earlier mask.
            unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, &self.0, std::ptr::null_mut()) };
        }
    }
    // SAFETY: zeroes are a valid set, and the calls touch only these two sets and the thread's mask.
    let _restore = unsafe {
        let (mut blocked, mut before) = std::mem::zeroed();
        libc::sigfillset(&mut blocked);
        for signal in [SIGBUS, SIGFPE, SIGILL, SIGPROF, SIGSEGV, SIGSYS, SIGTRAP] {
            libc::sigdelset(&mut blocked, signal);
        }
        libc::pthread_sigmask(libc::SIG_BLOCK, &blocked, &mut before);
        Restore(before)
    };
    action()
}

/// Runs an action whose new threads get stacks of at least this size, unless they choose their own.
pub fn with_stacks_of<T>(bytes: usize, action: impl FnOnce() -> T) -> T {
    static CHANGING: Mutex<()> = Mutex::new(());
    let _alone = CHANGING.lock();
    let before = change_default_stack(|before| before.max(bytes));
    let result = action();
    change_default_stack(|_| before);
    result
}

/// Gives the size that it had.
fn change_default_stack(size: impl FnOnce(usize) -> usize) -> usize {
    unsafe extern "C" {
        fn pthread_getattr_default_np(attributes: *mut libc::pthread_attr_t) -> c_int;
        fn pthread_setattr_default_np(attributes: *const libc::pthread_attr_t) -> c_int;
    }
    // SAFETY: the attributes are used only once the first call has filled them in, and are then destroyed.
    unsafe {
        let (mut attributes, mut before) = (std::mem::zeroed(), 0);
        if pthread_getattr_default_np(&mut attributes) == 0 {
            libc::pthread_attr_getstacksize(&attributes, &mut before);
            libc::pthread_attr_setstacksize(&mut attributes, size(before));
            pthread_setattr_default_np(&attributes);
            libc::pthread_attr_destroy(&mut attributes);
        }
        before
    }
}

/// The flags of a mapping that only keeps its addresses from other uses.
const VACANT: c_int = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;

/// A range of the address space, which is unmapped on drop.
pub struct Mapping {
    address: u64,
    size: u64,
}

impl Mapping {
    /// Claims the pages of a range, with no access, unless one of them is in use.
    pub fn reserve(address: u64, size: u64) -> Option<Self> {
        let start = address - address % page_size();
        Self::new(Some(start), address - start + size, libc::PROT_NONE, VACANT, -1)
    }

    pub fn reserve_anywhere(size: u64) -> Option<Self> {
        Self::new(None, size, libc::PROT_NONE, VACANT, -1)
    }

    /// Puts the first `size` bytes of shared pages in place of a part of the range, or else takes its access away.
    ///
    /// # Safety
    /// The part is made of whole pages of the range, and nothing is using it.
    pub unsafe fn replace(&self, address: u64, size: u64, pages: Option<&SharedPages>) -> Option<()> {
        let (protection, flags, file) = match pages {
            Some(pages) => (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_SHARED, pages.file.as_raw_fd()),
            None => (libc::PROT_NONE, VACANT, -1),
        };
        // SAFETY: as this function requires.
        let at =
            unsafe { libc::mmap(address as *mut c_void, size as usize, protection, flags | libc::MAP_FIXED, file, 0) };
        (at != libc::MAP_FAILED).then_some(())
    }

    fn new(at: Option<u64>, size: u64, protection: c_int, flags: c_int, file: c_int) -> Option<Self> {
        let flags = flags | if at.is_some() { libc::MAP_FIXED_NOREPLACE } else { 0 };
        // SAFETY: without MAP_FIXED no existing mapping is touched.
        let address = unsafe { libc::mmap(at.unwrap_or(0) as *mut c_void, size as usize, protection, flags, file, 0) };
        let mapping = (address != libc::MAP_FAILED).then(|| Self { address: address as u64, size })?;
        // Old kernels take the address as a hint.
        at.is_none_or(|at| at == mapping.address).then_some(mapping)
    }

    pub fn address(&self) -> u64 {
        self.address
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: the range is ours, and no reference into it outlives its owner.
        unsafe { libc::munmap(self.address as *mut c_void, self.size as usize) };
    }
}

/// Zeroed memory that can be mapped at several addresses. The mappings outlive it.
pub struct SharedPages {
    pub(super) file: OwnedFd,
    pub(super) size: u64,
}

impl SharedPages {
    /// The pages are a file's, so `ulimit -f` bounds their size.
    pub fn new(size: u64) -> Option<Self> {
        if size > super::os_private::largest_file() {
            return None;
        }
        // SAFETY: the name is a C string.
        let descriptor = unsafe { libc::memfd_create(c"hipvk".as_ptr(), libc::MFD_CLOEXEC) };
        // SAFETY: the descriptor is new, so nothing else owns it.
        let file = (descriptor >= 0).then(|| unsafe { std::fs::File::from_raw_fd(descriptor) })?;
        file.set_len(size).ok()?;
        Some(Self { file: file.into(), size })
    }

    /// Maps the pages anywhere, or at an address unless that range is in use.
    pub fn map(&self, at: Option<u64>) -> Option<Mapping> {
        Mapping::new(at, self.size, libc::PROT_READ | libc::PROT_WRITE, libc::MAP_SHARED, self.file.as_raw_fd())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_default_stack_grows_only_for_the_action() {
        let size = || change_default_stack(|size| size);
        let usual = with_stacks_of(0, size);
        assert_eq!(with_stacks_of(2 * usual, size), 2 * usual);
        assert_eq!(with_stacks_of(0, size), usual);
    }
}
