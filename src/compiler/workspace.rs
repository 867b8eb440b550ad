//! A private folder for one compilation, and runs of the compiler in it.

use std::fs::{self, File};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

use super::{Error, Result};
use crate::util::os_child;

pub struct Workspace(TempDir);

impl Workspace {
    pub fn new() -> Result<Self> {
        let folder = tempfile::Builder::new().prefix("hiprtc-").tempdir();
        folder.map(Self).map_err(|error| Error::System("make a temporary folder (see TMPDIR)".into(), error))
    }

    pub fn folder(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, contents: &[u8]) -> Result<PathBuf> {
        let path = self.folder().join(name);
        fs::write(&path, contents).map_err(|error| Error::System(format!("write {}", path.display()), error))?;
        Ok(path)
    }

    /// Returns what the compiler wrote to the file `output`, and its diagnostics.
    pub fn run(&self, mut command: Command, output: &str) -> Result<(Vec<u8>, String)> {
        let (output, log) = (self.folder().join(output), self.folder().join("__hiprtc_log"));
        command.arg("-o").arg(&output).stdin(Stdio::null());
        os_child::isolate(&mut command);
        tracing::info!("running {command:?}");
        // A file, since a pipe could be held open by a child that another thread forks.
        let started = File::create(&log).and_then(|file| command.stdout(file.try_clone()?).stderr(file).spawn());
        let program = command.get_program().display();
        let status = started.map_err(|error| Error::System(format!("run {program}"), error))?.wait();

        let log = String::from_utf8_lossy(&fs::read(log).unwrap_or_default()).into_owned();
        let log = log.replace(&format!("{}{MAIN_SEPARATOR}", self.folder().display()), "");
        // A program that ignores SIGCHLD takes the status away; clang leaves no output when it fails.
        match (status.ok().filter(|status| !status.success()), fs::read(output)) {
            (None, Ok(code)) => Ok((code, log)),
            (None, Err(_)) => Err(Error::Rejected(format!("{log}error: the compiler wrote no code\n"))),
            (Some(status), _) if log.is_empty() => Err(Error::Rejected(format!("error: {program}: {status}\n"))),
            (Some(_), _) => Err(Error::Rejected(log)),
        }
    }
}
