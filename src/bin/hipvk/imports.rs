//! What a host program or library needs from the loader: other libraries, and HIP's functions.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;

use object::LittleEndian as LE;
use object::elf::{self, FileHeader64};
use object::read::ReadCache;
use object::read::elf::{Dyn, FileHeader, ProgramHeader, Sym};

use crate::{Result, redirect};

/// The system's loader. The one that the file names could be any program.
const LOADER: &str = "/lib64/ld-linux-x86-64.so.2";

pub fn is_host_file(path: &Path) -> bool {
    let mut start = [0; 20];
    File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start.starts_with(&elf::ELFMAG)
        && start[18..] == elf::EM_X86_64.to_le_bytes()
}

struct Symbol {
    name: String,
    has_hip_version: bool,
    is_import: bool,
    is_weak: bool,
}

/// The dynamic symbols of a file that may be HIP's.
fn symbols(path: &Path) -> Result<Vec<Symbol>> {
    let data = &ReadCache::new(File::open(path)?);
    let sections = FileHeader64::<LE>::parse(data)?.sections(LE, data)?;
    let (table, versions) = (sections.symbols(LE, data, elf::SHT_DYNSYM)?, sections.versions(LE, data)?);
    let describe = |(index, symbol): (_, &elf::Sym64<LE>)| {
        let version = versions.as_ref().and_then(|table| table.version(table.version_index(LE, index)).ok()?);
        if version.is_some_and(|version| !version.name().starts_with(b"hip_") && version.name() != b"ROCR_1") {
            return None;
        }
        Some(Symbol {
            name: String::from_utf8_lossy(table.symbol_name(LE, symbol).ok()?).into_owned(),
            has_hip_version: version.is_some(),
            is_import: symbol.is_undefined(LE),
            is_weak: symbol.is_weak(),
        })
    };
    Ok(table.enumerate().filter_map(describe).collect())
}

/// The names that hipvk's libraries define.
pub struct Exports(BTreeSet<String>);

/// The HIP functions that a file imports.
#[derive(Default)]
pub struct Imports {
    pub count: usize,
    /// The loader fails on these.
    pub missing: BTreeSet<String>,
    /// These return `hipErrorNotSupported`.
    pub refused: BTreeSet<String>,
}

impl Exports {
    pub fn read() -> Result<Self> {
        let folder = redirect::libraries()?;
        let libraries = ["libamdhip64.so", "libhiprtc.so", "libhsa-runtime64.so"].map(|name| folder.join(name));
        let all: Result<Vec<_>> = libraries.iter().map(|path| symbols(path)).collect();
        Ok(Self(all?.into_iter().flatten().filter(|symbol| !symbol.is_import).map(|symbol| symbol.name).collect()))
    }

    pub fn imports_of(&self, path: &Path) -> Result<Imports> {
        let mut imports = Imports::default();
        for Symbol { name, has_hip_version, is_weak, .. } in symbols(path)?.into_iter().filter(|it| it.is_import) {
            let is_ours = self.0.contains(&name);
            // AMD's libhiprtc has no symbol versions. A weak import may be absent.
            if !is_ours && (is_weak || !has_hip_version && !name.starts_with("hiprtc")) {
                continue;
            }
            imports.count += 1;
            if !is_ours {
                imports.missing.insert(name);
            } else if hipvk::tools::is_refused(&name) {
                imports.refused.insert(name);
            }
        }
        Ok(imports)
    }
}

/// The kinds of entry in a file's dynamic segment.
fn dynamic_tags(path: &Path) -> Result<Vec<u32>> {
    let data = &ReadCache::new(File::open(path)?);
    let mut tags = Vec::new();
    for segment in FileHeader64::<LE>::parse(data)?.program_headers(LE, data)? {
        tags.extend(segment.dynamic(LE, data)?.unwrap_or_default().iter().filter_map(|entry| entry.tag32(LE)));
    }
    Ok(tags)
}

/// The libraries that the loader would bring in with a file, other than hipvk's, and what it would complain of.
/// No code of the file or of its libraries runs.
pub fn libraries(path: &Path) -> Result<(Vec<PathBuf>, Vec<String>)> {
    let tags = dynamic_tags(path).map_err(|cause| format!("{}: {cause}", path.display()))?;
    if !tags.contains(&elf::DT_NEEDED) {
        return Ok(Default::default());
    }
    if tags.iter().any(|tag| [elf::DT_AUDIT, elf::DT_DEPAUDIT].contains(tag)) {
        return Err(format!(
            "{} names an audit library, which the loader would run; use --no-libraries",
            path.display()
        )
        .into());
    }
    let mut loader = Command::new(LOADER);
    loader.arg(path.canonicalize()?).env("LD_TRACE_LOADED_OBJECTS", "1").env_remove("LD_WARN").env_remove("LD_VERBOSE");
    redirect::apply(&mut loader)?;
    let output = loader.output().map_err(|error| format!("cannot run {LOADER}: {error}; try --no-libraries"))?;
    let (own, mut found, mut faults) = (redirect::libraries()?, Vec::new(), Vec::new());
    for line in String::from_utf8_lossy(&output.stdout).lines() {
        let (name, place) = line.trim().split_once(" => ").unwrap_or((line.trim(), line.trim()));
        match place.rsplit_once(" (0x") {
            Some((library, _)) => found.extend(library.contains('/').then(|| PathBuf::from(library))),
            None if place == "not found" => faults.push(format!("the library {name} is not found")),
            None => faults.push(line.trim().to_owned()),
        }
    }
    faults.extend(String::from_utf8_lossy(&output.stderr).lines().map(str::to_owned));
    if faults.is_empty() && !output.status.success() {
        faults.push(format!("the loader cannot list its libraries ({})", output.status));
    }
    let is_own = |library: &PathBuf| {
        let name = library.file_name().unwrap_or_default().to_string_lossy();
        library.starts_with(&own)
            && ["libamdhip64.", "libhiprtc.", "libhsa-runtime64.", "libhipvk."]
                .iter()
                .any(|stem| name.starts_with(stem))
    };
    found.retain(|library| !is_own(library));
    Ok((found, faults))
}
