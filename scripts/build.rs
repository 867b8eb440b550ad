//! Gives the build its identity, and writes the tables of exports.

mod codegen;

use std::collections::BTreeSet;
use std::error::Error;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    println!("cargo::rustc-env=HIPVK_BUILD={:016x}", build_identity()?);
    if env::var("CARGO_CFG_TARGET_OS")? == "linux" {
        // Symbolic: libamdhip64.so.N has the same names, and our own references must not go back to it.
        // No delete: worker threads outlive a dlclose.
        println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libhipvk.so,-Bsymbolic,-z,nodelete");
    }

    for (name, text) in codegen::files()? {
        fs::write(Path::new(&env::var("OUT_DIR")?).join(name), text)?;
    }
    Ok(())
}

/// A hash of all that the library is made from. It is in every key of the disk cache.
fn build_identity() -> Result<u64> {
    fn add(path: &Path, hasher: &mut DefaultHasher) -> Result<()> {
        if !path.is_dir() {
            // An editor's lock file can be a link to nothing.
            (path, fs::read(path).ok()).hash(hasher);
            return Ok(());
        }
        sorted(path)?.iter().try_for_each(|inner| add(inner, hasher))
    }
    fn sorted(folder: &Path) -> Result<BTreeSet<PathBuf>> {
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect()
    }

    let mut hasher = DefaultHasher::new();
    let compiler = Command::new(env::var("RUSTC")?).arg("--version").output()?.stdout;
    (compiler, env::var("TARGET")?, env::var("PROFILE")?).hash(&mut hasher);
    let library = sorted(Path::new("src"))?.into_iter().filter(|path| !path.ends_with("bin"));
    for path in library.chain(["Cargo.lock".into()]) {
        println!("cargo::rerun-if-changed={}", path.display());
        add(&path, &mut hasher)?;
    }
    Ok(hasher.finish())
}
