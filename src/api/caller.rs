//! Which major version of HIP the caller was built for.
//!
//! One process can hold libraries built for different majors, and the loader binds them all to the
//! first definition it finds. So the entry point says nothing, and the calling object must.

use std::ops::Range;

use parking_lot::Mutex;

use crate::util::os_loader::{self, LoadedObject};

/// The major of the header and of `libamdhip64.so`.
const DEFAULT_MAJOR: u32 = 6;

/// 5, 6 or 7: the major that the calling object was linked against, or else that of the soname
/// opened first. It unwinds the stack if the process mixes majors, so keep it off hot paths.
pub fn major() -> u32 {
    static CACHE: Mutex<Option<(u64, Majors)>> = Mutex::new(None);
    // The loader's lock is never taken under ours: a constructor that calls HIP holds it already.
    let generation = os_loader::load_generation();
    let cached = CACHE.lock().as_ref().filter(|(made, _)| *made == generation).map(|(_, majors)| majors.clone());
    let majors = cached.unwrap_or_else(|| {
        let majors = Majors::new(&os_loader::loaded_objects(), (major as *const ()).addr());
        *CACHE.lock() = Some((generation, majors.clone()));
        majors
    });
    if majors.others.is_empty() { majors.opened } else { majors.of_caller(&os_loader::return_addresses()) }
}

#[derive(Clone)]
struct Majors {
    opened: u32,
    /// The objects that were linked against another major than `opened`.
    others: Vec<(Range<usize>, u32)>,
    own: Range<usize>,
}

impl Majors {
    fn new(objects: &[LoadedObject], own_address: usize) -> Self {
        let provides = |object: &LoadedObject| major_of(object.soname.as_deref()?);
        let opened = objects.iter().find_map(provides).unwrap_or(DEFAULT_MAJOR);
        let others = objects
            .iter()
            // Each libamdhip64 needs the other two.
            .filter(|object| provides(object).is_none())
            .filter_map(|object| {
                Some((object.addresses.clone(), object.needed.iter().find_map(|name| major_of(name))?))
            })
            .filter(|(_, major)| *major != opened)
            .collect();
        let own = objects.iter().map(|object| object.addresses.clone()).find(|range| range.contains(&own_address));
        Self { opened, others, own: own.unwrap_or_default() }
    }

    fn of_caller(&self, return_addresses: &[usize]) -> u32 {
        // A sanitizer's wrapper around the unwinder can come before our own frames.
        let is_own = |address: &&usize| self.own.contains(address);
        let caller = return_addresses.iter().skip_while(|address| !is_own(address)).find(|address| !is_own(address));
        let other = caller.and_then(|address| self.others.iter().find(|(range, _)| range.contains(address)));
        other.map_or(self.opened, |(_, major)| *major)
    }
}

fn major_of(soname: &str) -> Option<u32> {
    soname.strip_prefix("libamdhip64.so.")?.parse().ok()
}
