//! The library as C sees it: the header, the exports, the ways to load it; and the layering inside.
//!
//! AMD's headers and library come from `scripts/install`.

mod declarations;
mod exports;
mod header;
mod hooks;
mod hsa;
mod imports;
mod layouts;
mod loading;
mod majors;
#[path = "../support.rs"]
mod support;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

/// The libraries as `scripts/build` lays them out, from the build under test.
fn libraries() -> &'static Path {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
        let folder = support::scratch("lib");
        let built = std::env::current_exe().unwrap().with_file_name("libhipvk.so");
        support::run(Command::new(support::root("scripts/link-sonames")).arg(built).arg(&folder));
        folder
    });
    &FOLDER
}

/// Runs a program on the build under test, with lavapipe as the only driver.
fn on_lavapipe(program: &Path) -> Command {
    let mut command = Command::new(program);
    command.env("LD_LIBRARY_PATH", std::env::join_paths([libraries(), &support::cached("vulkan/loader")]).unwrap());
    command.env("VK_DRIVER_FILES", support::cached("vulkan/share/vulkan/icd.d/lvp_icd.x86_64.json"));
    command.env("XDG_CACHE_HOME", program.parent().unwrap()).env_remove("HIPVK_LOG");
    command
}

/// HIP 5.2 comes from Debian, so other systems cannot fetch it.
fn amd_majors() -> impl Iterator<Item = u32> {
    (if support::root(".cache/rocrand").exists() { 5 } else { 6 })..=7
}

fn amd_headers(major: u32) -> PathBuf {
    support::cached(["rocrand/usr/include", "sdk/include", "hip7/include"][major as usize - 5])
}
