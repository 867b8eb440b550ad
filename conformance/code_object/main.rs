//! `hipvk::code_object` on what clang really writes, and on damaged copies of it.

mod containers;
mod contents;
#[path = "../support.rs"]
mod support;

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use hipvk::code_object::{CodeObject, FatBinary};

fn compile(name: &str, flags: &[&str]) -> PathBuf {
    let output = support::scratch(name).join(name);
    support::run(
        Command::new(support::cached("bin/hipcc-amd"))
            .args(["-O2", "-mprintf-kind=buffered"])
            .args(flags)
            .arg(support::root("conformance/code_object/sample.hip"))
            .arg("-o")
            .arg(&output),
    );
    output
}

/// A plain bundle of code objects v5 for gfx1030 and gfx90a.
static BUNDLE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let flags = ["--offload-device-only", "--offload-arch=gfx1030", "--offload-arch=gfx90a:xnack+"];
    fs::read(compile("bundle", &flags)).unwrap()
});

fn code_object(image: &[u8], processor: &str) -> CodeObject {
    let binary = FatBinary::parse(image).unwrap();
    binary.code_object(binary.entries().iter().find(|entry| entry.target.processor == processor).unwrap()).unwrap()
}
