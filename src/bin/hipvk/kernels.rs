//! The kernels that a process would run from some files, and their translation on every core.

use std::collections::BTreeSet;
use std::fs::File;
use std::iter::once;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use hipvk::code_object::{self, CodeObject, FatBinary, HostBundles, PackedBinary, Target};
use hipvk::tools::{self, Translator};
use parking_lot::Mutex;
use serde_json::{Value, json};

use crate::output::{Progress, demangled};
use crate::{Result, imports};

type Images = Box<dyn Iterator<Item = code_object::Result<Vec<u8>>>>;

/// The bundles of a host program or library, from its archives if it has those, or else the file itself.
pub fn images(path: &Path) -> Result<Images> {
    let read = || -> Result<Images> {
        Ok(match PackedBinary::of_file(path) {
            Some(Ok(binary)) => Box::new(binary.bundles()),
            Some(Err(error)) => Box::new(once(Err(error))),
            None if imports::is_host_file(path) => Box::new(HostBundles::new(File::open(path)?)?),
            None => {
                // A program for another kind of host has bundles too.
                let mut bundles = HostBundles::new(File::open(path)?).into_iter().flatten().peekable();
                if bundles.peek().is_some() { Box::new(bundles) } else { Box::new(once(Ok(std::fs::read(path)?))) }
            }
        })
    };
    read().map_err(|cause| format!("{}: {cause}", path.display()).into())
}

/// The device code of one file.
pub struct Contents {
    pub path: PathBuf,
    pub targets: BTreeSet<Target>,
    /// What a process would load of each bundle.
    pub objects: Vec<CodeObject>,
    /// Why it would load nothing of some.
    pub faults: BTreeSet<String>,
}

/// Reads files as one process would, which claims to be `arch` or else the best processor that they hold.
pub fn read(paths: &[PathBuf], arch: Option<&String>) -> Result<Vec<Contents>> {
    let mut files = Vec::new();
    for path in paths {
        let targets = images(path)?.flatten().flat_map(|image| code_object::list_targets(&image)).flatten();
        files.push(Contents {
            path: path.clone(),
            targets: targets.collect(),
            objects: Vec::new(),
            faults: BTreeSet::new(),
        });
    }
    let processor = tools::processor_for(arch.cloned(), || {
        files.iter().map(|file| file.targets.iter().cloned().collect()).collect()
    });
    let load = |image: code_object::Result<Vec<u8>>| -> Result<CodeObject> {
        let image = image?;
        let binary = FatBinary::parse(&image)?;
        let entry = tools::choose_for(&processor, arch.is_some(), binary.entries());
        Ok(binary.code_object(entry.map_err(|error| error.cause().unwrap_or("no target runs").to_owned())?)?)
    };
    for file in &mut files {
        for image in images(&file.path)? {
            match load(image) {
                Ok(object) => file.objects.push(object),
                Err(fault) => _ = file.faults.insert(fault.to_string()),
            }
        }
    }
    Ok(files)
}

/// What came of one file's kernels.
#[derive(Clone, Default)]
pub struct Outcome {
    pub kernels: usize,
    pub variants: usize,
    /// Each kernel that does not translate, and why.
    pub failures: BTreeSet<(String, String)>,
}

impl Outcome {
    pub fn failures_as_data(&self) -> Value {
        let failure =
            |(name, why): &(String, String)| json!({"kernel": name, "demangled": demangled(name), "reason": why});
        self.failures.iter().map(failure).collect()
    }

    pub fn failures_as_lines(&self) -> impl Iterator<Item = String> {
        self.failures.iter().map(|(name, why)| format!("{} does not translate: {why}", demangled(name)))
    }
}

/// Translates the kernels whose names hold `part`, and gives each file's outcome.
pub fn translate(files: &[Contents], translator: &Translator, part: &str, blocks: &[[u32; 3]]) -> Vec<Outcome> {
    let mut jobs = Vec::new();
    for (index, file) in files.iter().enumerate() {
        for object in &file.objects {
            let is_wanted = |name: &&str| name.contains(part) || demangled(name).contains(part);
            jobs.extend(object.kernel_names().filter(is_wanted).map(|name| (index, object, name)));
        }
    }
    let (next, progress) = (AtomicUsize::new(0), Progress::new(jobs.len()));
    let outcomes = Mutex::new(vec![Outcome::default(); files.len()]);
    let work = || {
        while let Some(&(index, object, name)) = jobs.get(next.fetch_add(1, Ordering::Relaxed)) {
            let result = catch_unwind(AssertUnwindSafe(|| translator.translate(object, name, blocks)));
            let outcome = &mut outcomes.lock()[index];
            outcome.kernels += 1;
            match result.unwrap_or_else(|_| Err("internal error, please report it".into())) {
                Ok(variants) => outcome.variants += variants,
                Err(why) => _ = outcome.failures.insert((name.to_owned(), why)),
            }
            progress.step();
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..std::thread::available_parallelism().map_or(1, usize::from) {
            // A driver's compiler expects the stack of a C thread. Those that start share the work.
            _ = std::thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, work);
        }
        work();
    });
    outcomes.into_inner()
}
