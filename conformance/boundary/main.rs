//! The library as C sees it: the header, the exports, the ways to load it; and the layering inside.
//!
//! AMD's headers and library come from `scripts/install`.

mod exports;
mod header;
mod imports;
mod loading;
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
