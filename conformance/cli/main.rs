//! The `hipvk` command and the disk cache, as a user meets them. Kernels run on lavapipe.

mod cache;
mod input;
mod inspect;
mod memory;
mod run;
#[path = "../support.rs"]
mod support;
#[path = "../fuzz/synthetic.rs"]
mod synthetic;
mod trace;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use support::{cached, root, scratch};

/// `bin` and `lib` as `scripts/build` lays them out, from the build under test.
static INSTALLED: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = scratch("installed here");
    let built = std::env::current_exe().unwrap().with_file_name("libhipvk.so");
    support::run(Command::new(root("scripts/link-sonames")).arg(built).arg(folder.join("lib")));
    fs::create_dir(folder.join("bin")).unwrap();
    // Not copied here: a child of another thread could hold the new file open, and so keep it from running.
    support::run(Command::new("cp").arg(env!("CARGO_BIN_EXE_hipvk")).arg(folder.join("bin")));
    folder
});

/// sample.hip, with an RPATH to AMD's runtime.
static SAMPLE: LazyLock<PathBuf> = LazyLock::new(|| {
    let program = scratch("sample").join("sample");
    let rpath = format!("-Wl,--disable-new-dtags,-rpath,{}", cached("sdk/lib").display());
    let source = root("conformance/cli/sample.hip");
    support::run(Command::new(cached("bin/hipcc-amd")).args(["-O2", &rpath]).arg(source).arg("-o").arg(&program));
    program
});

/// A command that sees lavapipe alone and has its cache in `folder`.
fn isolated(program: impl AsRef<Path>, folder: &Path) -> Command {
    let mut command = Command::new(program.as_ref());
    command.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).current_dir(folder);
    command.env("LD_LIBRARY_PATH", cached("vulkan/loader"));
    command.env("VK_DRIVER_FILES", cached("vulkan/share/vulkan/icd.d/lvp_icd.x86_64.json"));
    command.env("MESA_SHADER_CACHE_DIR", root(".cache/mesa")).env("HIPVK_CACHE_DIR", folder.join("cache"));
    command
}

fn hipvk(folder: &Path, words: &[&str]) -> Command {
    let mut command = isolated(INSTALLED.join("bin/hipvk"), folder);
    command.args(words);
    command
}

fn sample() -> &'static str {
    SAMPLE.to_str().unwrap()
}

fn build_c(folder: &Path, source: &str, flags: &[&str]) {
    fs::write(folder.join("source.c"), source).unwrap();
    support::run(Command::new("cc").arg("source.c").args(flags).current_dir(folder));
}

/// Runs a command that must end with this status, and returns its stdout and stderr.
fn ends_with(status: i32, command: &mut Command) -> (String, String) {
    let output = command.output().unwrap();
    let [out, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(status), "{command:?}\n{out}{errors}");
    (out, errors)
}
