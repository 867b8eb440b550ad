//! `HIPVK_CALLS=FILE`: appends the name of each function to the file when it first succeeds.

use std::collections::BTreeSet;
use std::fs::OpenOptions;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use parking_lot::Mutex;

use super::boundary::per_thread_default_stream;
use crate::abi::{hipError_t, hipSuccess};
use crate::util::log;

static FILE: LazyLock<Option<PathBuf>> = LazyLock::new(|| std::path::absolute(std::env::var_os("HIPVK_CALLS")?).ok());

#[inline]
pub fn note(name: &'static str) {
    if let Some(file) = &*FILE {
        append(file, name, if per_thread_default_stream() { "_spt" } else { "" });
    }
}

/// For a function that only calls another.
pub fn note_alias(name: &'static str, code: hipError_t) -> hipError_t {
    if code == hipSuccess {
        note(name);
    }
    code
}

#[cold]
fn append(file: &Path, name: &'static str, suffix: &'static str) {
    static SEEN: Mutex<BTreeSet<[&str; 2]>> = Mutex::new(BTreeSet::new());
    if !SEEN.lock().insert([name, suffix]) {
        return;
    }
    // One write to the end, so that many processes can share the file.
    let opened = OpenOptions::new().create(true).append(true).open(file);
    if let Err(error) = opened.and_then(|mut opened| opened.write_all(format!("{name}{suffix}\n").as_bytes())) {
        log::notice(&format!("HIPVK_CALLS: cannot write {}: {error}", file.display()));
    }
}
