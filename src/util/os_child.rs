//! Child processes of a program that knows nothing of them.

use std::os::unix::process::CommandExt;
use std::process::Command;

/// Keeps from a child what the program set up for itself.
pub fn isolate(command: &mut Command) {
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
