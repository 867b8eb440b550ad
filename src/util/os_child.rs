//! Child processes of a program that knows nothing of them.

use std::process::Command;

/// Keeps from a child what the program set up for itself.
#[cfg(unix)]
pub fn isolate(command: &mut Command) {
    use std::os::unix::process::CommandExt;
    command.env_remove("LD_PRELOAD");
    // A child that ignores SIGCHLD cannot wait for its own. Undoing that takes a full fork, so it is not done always.
    // SAFETY: zeroes are a valid `sigaction`, the call only reads the current one, and `signal` is safe after a fork.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        if libc::sigaction(libc::SIGCHLD, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN {
            command.pre_exec(|| {
                libc::signal(libc::SIGCHLD, libc::SIG_DFL);
                Ok(())
            });
        }
    }
}

/// A child of a program with no console would get a window of its own.
#[cfg(windows)]
pub fn isolate(command: &mut Command) {
    use std::os::windows::process::CommandExt;
    command.creation_flags(windows_sys::Win32::System::Threading::CREATE_NO_WINDOW);
}
