//! Open files that stand for memory or a semaphore, and pass between processes and APIs.

use std::ffi::c_int;
use std::io;
use std::os::fd::{AsRawFd, FromRawFd, IntoRawFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;

pub struct Descriptor(pub(super) OwnedFd);

impl Descriptor {
    /// # Safety
    /// The number is an open file that nothing else will close.
    pub unsafe fn adopt(number: c_int) -> Self {
        // SAFETY: as this function requires.
        Self(unsafe { OwnedFd::from_raw_fd(number) })
    }

    /// Another descriptor for the file that has this number, if one has.
    pub fn copy_of(number: c_int) -> io::Result<Self> {
        // SAFETY: this changes no descriptor that exists, and the new one has no other owner.
        unsafe { checked(libc::fcntl(number, libc::F_DUPFD_CLOEXEC, 3)).map(|copy| Self::adopt(copy)) }
    }

    pub fn number(&self) -> c_int {
        self.0.as_raw_fd()
    }

    /// The file's path, and the bytes at an offset and of a size, or else all. Its position stays as it is.
    pub fn read(self, part: Option<[u64; 2]>) -> io::Result<(PathBuf, Vec<u8>)> {
        let path = std::fs::read_link(format!("/proc/self/fd/{}", self.number())).unwrap_or_default();
        let file = std::fs::File::from(self.0);
        let length = file.metadata()?.len();
        let [offset, size] = part.unwrap_or([0, length]);
        if size == 0 || offset.saturating_add(size) > length {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let mut bytes = vec![0; size as usize];
        file.read_exact_at(&mut bytes, offset).map(|()| (path, bytes))
    }

    /// Leaves the file open, for a new owner.
    pub fn give_away(self) -> c_int {
        self.0.into_raw_fd()
    }
}

/// The error of a call that has returned a negative number.
pub(super) fn checked<T: Default + PartialOrd>(result: T) -> io::Result<T> {
    if result < T::default() { Err(io::Error::last_os_error()) } else { Ok(result) }
}
