//! Which major version of HIP the caller was built for.
//!
//! One process can hold libraries built for different majors, and the loader binds them all to the
//! first definition it finds. So the entry point says nothing, and the calling object must.

use std::cell::Cell;
use std::ops::Range;

use parking_lot::Mutex;

use super::hip5_minor;
use crate::runtime::process;
use crate::util::os_loader::{self, LoadedObject};

/// The major of the header and of `libamdhip64.so`.
const DEFAULT_MAJOR: u32 = 6;

thread_local! {
    /// An address in the calling object, while a tool's wrapper may stand between it and hipvk.
    static REMEMBERED: Cell<Option<usize>> = const { Cell::new(None) };
}

/// 5, 6 or 7: the major that the calling object was linked against, or else that of the soname
/// opened first. It unwinds the stack if the process mixes majors, so keep it off hot paths.
pub fn major() -> u32 {
    let majors = majors();
    let mixed = majors.others.iter().any(|(_, release)| release.major != majors.opened.major);
    mixed.then(|| majors.other_caller()).flatten().map_or(majors.opened.major, |(_, release)| release.major)
}

/// The release of the caller's major version that hipvk follows, as `HIP_VERSION` would give it.
pub fn hip_version() -> i32 {
    match major() {
        5 => 50_700_000,
        6 => 60_300_000,
        _ => 70_100_000,
    }
}

/// Whether the caller was built for HIP 5.2 or earlier. A few layouts changed after it, under the same soname.
pub fn is_5_2() -> bool {
    let majors = majors();
    let any = majors.others.iter().any(|(_, release)| release.may_be_5_2);
    let caller = any.then(|| majors.other_caller()).flatten();
    caller.is_some_and(|(addresses, release)| release.may_be_5_2 && hip5_minor::of(addresses.start) <= 2)
}

/// While this lives, whoever called hipvk when it was made counts as the thread's caller.
pub struct Remembered(Option<usize>);

impl Remembered {
    pub fn new() -> Self {
        let majors = majors();
        Self(REMEMBERED.replace(if majors.others.is_empty() { None } else { majors.unwind() }))
    }
}

impl Drop for Remembered {
    fn drop(&mut self) {
        REMEMBERED.set(self.0);
    }
}

fn majors() -> Majors {
    static CACHE: Mutex<Option<(u64, Majors)>> = Mutex::new(None);
    // The loader's lock is never taken under ours: a constructor that calls HIP holds it already.
    let generation = os_loader::load_generation();
    // In a forked child, the lock may be held for good.
    let cache = || if process::check().is_ok() { Some(CACHE.lock()) } else { CACHE.try_lock() };
    let cached =
        cache().and_then(|cache| cache.clone()).filter(|(made, _)| *made == generation).map(|(_, majors)| majors);
    cached.unwrap_or_else(|| {
        let majors = Majors::new(&os_loader::loaded_objects(), (major as *const ()).addr());
        cache().iter_mut().for_each(|cache| **cache = Some((generation, majors.clone())));
        majors
    })
}

#[derive(Clone, Copy, PartialEq)]
struct Release {
    major: u32,
    /// Whether it is HIP 5, and the object imports nothing that came after 5.2.
    may_be_5_2: bool,
}

impl Release {
    fn needed_by(object: &LoadedObject) -> Option<Self> {
        let major = object.needed.iter().find_map(|name| major_of(name))?;
        let is_later = |version: &String| version.starts_with("hip_") && version.as_str() > "hip_5.2";
        // Windows had no HIP SDK before 5.5.
        Some(Self { major, may_be_5_2: cfg!(unix) && major == 5 && !object.needed_versions.iter().any(is_later) })
    }
}

#[derive(Clone)]
struct Majors {
    opened: Release,
    /// The objects that were linked against another release than `opened`.
    others: Vec<(Range<usize>, Release)>,
    own: Range<usize>,
}

impl Majors {
    fn new(objects: &[LoadedObject], own_address: usize) -> Self {
        let provides = |object: &LoadedObject| major_of(object.soname.as_deref()?);
        let opened = Release { major: objects.iter().find_map(provides).unwrap_or(DEFAULT_MAJOR), may_be_5_2: false };
        let others = objects
            .iter()
            // Each libamdhip64 needs the other two.
            .filter(|object| provides(object).is_none())
            .filter_map(|object| Some((object.addresses.clone(), Release::needed_by(object)?)))
            .filter(|(_, release)| *release != opened)
            .collect();
        let own = objects.iter().map(|object| object.addresses.clone()).find(|range| range.contains(&own_address));
        Self { opened, others, own: own.unwrap_or_default() }
    }

    /// The calling object, if it is one of `others`.
    fn other_caller(&self) -> Option<&(Range<usize>, Release)> {
        let caller = REMEMBERED.get().or_else(|| self.unwind())?;
        self.others.iter().find(|(range, _)| range.contains(&caller))
    }

    /// The address that the innermost call of hipvk returns to.
    fn unwind(&self) -> Option<usize> {
        // A sanitizer's wrapper around the unwinder can come before our own frames.
        let is_own = |address: &usize| self.own.contains(address);
        os_loader::return_addresses()
            .into_iter()
            .skip_while(|address| !is_own(address))
            .find(|address| !is_own(address))
    }
}

fn major_of(soname: &str) -> Option<u32> {
    let on_windows = || Some(soname.strip_suffix(".dll")?.strip_prefix("amdhip64")?.strip_prefix('_').unwrap_or("5"));
    soname.strip_prefix("libamdhip64.so.").or_else(on_windows)?.parse().ok()
}
