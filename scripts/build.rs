//! Joins src/api/exports.txt with the functions that src/api defines, into the table of exports.
//! Also gives the build its identity.

mod build_hooks;
mod build_hsa;

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

struct Definition {
    path: String,
    /// Each as `name: Type`.
    parameters: Vec<String>,
    result: String,
}

fn main() -> Result<()> {
    println!("cargo::rustc-env=HIPVK_BUILD={:016x}", build_identity()?);
    if env::var("CARGO_CFG_TARGET_OS")? == "linux" {
        // Symbolic: libamdhip64.so.N has the same names, and our own references must not go back to it.
        // No delete: worker threads outlive a dlclose.
        println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libhipvk.so,-Bsymbolic,-z,nodelete");
    }

    let mut definitions = BTreeMap::new();
    scan(Path::new("src/api"), "crate::api", &mut definitions)?;

    let list = fs::read_to_string("src/api/exports.txt")?;
    let rows = list.lines().filter(|line| !line.starts_with('#')).map(str::split_whitespace);
    let exports: BTreeMap<_, _> = rows.filter_map(|mut row| Some((row.next()?, row.nth(1)))).collect();
    if let Some(name) = definitions.keys().find(|name| !exports.contains_key(name.as_str())) {
        return Err(format!("{name} is missing from src/api/exports.txt").into());
    }

    let (mut code, mut table) = (String::new(), String::new());
    let (mut refused, mut hooks) = (String::new(), build_hooks::Hooks::new(&list));
    for (&name, &note) in &exports {
        let path = match definitions.get(name) {
            Some(definition) => &definition.path,
            None if note == Some("!") => continue,
            None => {
                let source = stand_in(name, note, &definitions);
                if source.contains("{ unsupported(") {
                    writeln!(refused, "{name}")?;
                }
                writeln!(code, "#[unsafe(no_mangle)]\n#[allow(unused_unsafe)]\npub {source}")?;
                name
            }
        };
        let path = hooks.add(name, path, &definitions)?;
        writeln!(code, "#[unsafe(no_mangle)]\nstatic hipvk_entry_{name}: EntryPoint = EntryPoint({path} as _);")?;
        writeln!(table, "    ({name:?}, &hipvk_entry_{name}),")?;
    }
    writeln!(code, "pub(super) static EXPORTS: &[(&str, &EntryPoint)] = &[\n{table}];")?;
    fs::write(Path::new(&env::var("OUT_DIR")?).join("hooks.rs"), hooks.finish()?)?;
    let (tables, refused_in_hsa) = build_hsa::generate()?;
    fs::write(Path::new(&env::var("OUT_DIR")?).join("hsa.rs"), tables)?;
    fs::write(Path::new(&env::var("OUT_DIR")?).join("refused.txt"), refused + &refused_in_hsa)?;
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("exports.rs"), code)?)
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

/// The source of an export that no file defines.
fn stand_in(name: &str, note: Option<&str>, definitions: &BTreeMap<String, Definition>) -> String {
    let base = name.strip_suffix("_spt");
    let Some(target) = base.or(note.and_then(|note| note.strip_prefix('='))).and_then(|name| definitions.get(name))
    else {
        // The caller cleans up its arguments in C, so there is no need to name them.
        return format!("extern \"C\" fn {name}() -> hipError_t {{ unsupported({name:?}) }}");
    };
    let arguments: Vec<_> = target.parameters.iter().filter_map(|parameter| parameter.split(':').next()).collect();
    let mut call = format!("unsafe {{ {}({}) }}", target.path, arguments.join(", "));
    if base.is_some() {
        call = format!("with_per_thread_default_stream(|| {call})");
    } else {
        call = format!("crate::api::calls::note_alias({name:?}, {call})");
    }
    let parameters = target.parameters.join(", ");
    format!("unsafe extern \"C\" fn {name}({parameters}) -> hipError_t {{ {call} }}")
}

/// Finds the `pub extern "C"` functions. Their parameter types hold no comma and no parenthesis,
/// because src/abi has a name for each callback type.
fn scan(folder: &Path, module: &str, definitions: &mut BTreeMap<String, Definition>) -> Result<()> {
    for entry in fs::read_dir(folder)? {
        let file = entry?.path();
        let module = match file.file_stem().and_then(|stem| stem.to_str()) {
            Some("mod") | None => module.to_owned(),
            Some(stem) => format!("{module}::{stem}"),
        };
        if file.is_dir() {
            scan(&file, &module, definitions)?;
        } else if file.extension().is_some_and(|extension| extension == "rs") {
            let source = fs::read_to_string(&file)?.replace("\npub unsafe extern", "\npub extern");
            for signature in source.split("\npub extern \"C\" fn ").skip(1) {
                let mut parts = signature.split(['(', ')']);
                let (name, parameters) = parts.next().zip(parts.next()).ok_or("a signature has no parameter list")?;
                let parameters = parameters.split(',').map(|parameter| parameter.trim().trim_start_matches("mut "));
                let parameters = parameters.filter(|parameter| !parameter.is_empty()).map(str::to_owned).collect();
                let result = parts.next().and_then(|rest| rest.split('{').next()?.trim().strip_prefix("-> "));
                let (path, result) = (format!("{module}::{name}"), result.unwrap_or("()").to_owned());
                definitions.insert(name.to_owned(), Definition { path, parameters, result });
            }
        }
    }
    Ok(())
}
