//! Makes a child process, and its children, load hipvk in place of any other HIP runtime.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;

use crate::Result;

/// Built from audit.c.
const AUDIT_LIBRARY: &str = "libhipvk-audit.so";
/// The loader passes over a longer entry of `LD_AUDIT` without a word.
const LONGEST_AUDIT_PATH: usize = 254;

/// The `lib` beside the folder that this command is in.
pub fn libraries() -> Result<PathBuf> {
    let command = std::env::current_exe()?;
    let folder = command.ancestors().nth(2).ok_or("the hipvk command is not in a bin folder")?.join("lib");
    let audit = folder.join(AUDIT_LIBRARY);
    if !audit.exists() {
        return Err(format!("{} is missing; keep hipvk's bin and lib folders side by side", audit.display()).into());
    }
    if audit.as_os_str().len() > LONGEST_AUDIT_PATH || folder.to_string_lossy().contains([':', ';']) {
        let limit = format!("a path with `:` or `;`, or of more than {LONGEST_AUDIT_PATH} bytes");
        return Err(format!("the loader cannot take {limit}; move hipvk out of {}", folder.display()).into());
    }
    Ok(folder)
}

/// A list from the environment with `path` at its end.
fn ending_with(variable: &str, path: PathBuf) -> Result<OsString> {
    let list = std::env::var_os(variable).filter(|list| !list.is_empty());
    let others = list.iter().flat_map(std::env::split_paths).filter(|other| *other != path);
    Ok(std::env::join_paths(others.chain([path.clone()]))?)
}

pub fn apply(command: &mut Command) -> Result<()> {
    let folder = libraries()?;
    command.env("LD_AUDIT", ending_with("LD_AUDIT", folder.join(AUDIT_LIBRARY))?);
    // For programs that look for the file before they open it, as Triton does.
    command.env("LD_LIBRARY_PATH", ending_with("LD_LIBRARY_PATH", folder)?);
    Ok(())
}
