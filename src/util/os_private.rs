//! Files and folders that are the user's alone.

use std::fs::{DirBuilder, Metadata, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};

pub use system::*;

fn absolute_path_in(variable: &str) -> Option<PathBuf> {
    std::env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute())
}

#[cfg(unix)]
mod system {
    use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt};

    use super::*;

    /// Where the user's programs keep their caches.
    pub fn user_cache_folder() -> Option<PathBuf> {
        absolute_path_in("XDG_CACHE_HOME").or_else(|| Some(absolute_path_in("HOME")?.join(".cache")))
    }

    /// Whether the process has more rights than whoever set its environment.
    pub fn is_privileged() -> bool {
        // SAFETY: getauxval has no preconditions.
        unsafe { libc::getauxval(libc::AT_SECURE) != 0 }
    }

    /// Whether the user owns it, and nobody else may write to it.
    pub fn is_private(metadata: &Metadata) -> bool {
        // SAFETY: geteuid has no preconditions.
        metadata.uid() == unsafe { libc::geteuid() } && metadata.mode() & 0o022 == 0
    }

    pub fn create_private_folder(path: &Path) -> io::Result<()> {
        DirBuilder::new().recursive(true).mode(0o700).create(path)
    }

    /// Options that create a private file, follow no link and wait for no pipe.
    pub fn private_file() -> OpenOptions {
        let mut options = OpenOptions::new();
        options.mode(0o600).custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK);
        options
    }

    /// Writing past this size would end the process with a signal.
    pub fn largest_file() -> u64 {
        let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
        // SAFETY: `limit` is a place for the result.
        unsafe { libc::getrlimit(libc::RLIMIT_FSIZE, &mut limit) };
        limit.rlim_cur
    }
}

/// What is made under the user's profile inherits its access list.
#[cfg(windows)]
mod system {
    use super::*;

    pub fn user_cache_folder() -> Option<PathBuf> {
        absolute_path_in("LOCALAPPDATA")
    }

    pub fn is_privileged() -> bool {
        false
    }

    pub fn is_private(_: &Metadata) -> bool {
        true
    }

    pub fn create_private_folder(path: &Path) -> io::Result<()> {
        DirBuilder::new().recursive(true).create(path)
    }

    pub fn private_file() -> OpenOptions {
        OpenOptions::new()
    }

    pub fn largest_file() -> u64 {
        u64::MAX
    }
}
