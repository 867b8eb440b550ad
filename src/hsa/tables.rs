//! The tables of functions in the layout of hsa_api_trace.h, and the tools that may change them.
//!
//! Each export of libhsa-runtime64.so.1 is a jump through its slot, so a call makes no test for a tool.

use std::ffi::{CString, c_char, c_void};
use std::mem::transmute;
use std::ptr::null_mut;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicPtr};

use crate::util::log;
use crate::util::os_library::Library;
use crate::util::rocprofiler::Profiler;

const ROOT_MAJOR: u32 = 3;
/// 1.14.0, which is the library of ROCm 6.3.
const LIBRARY_VERSION: u32 = 11400;

type Slot = AtomicPtr<c_void>;

#[repr(C)]
pub struct Table<Slots: ?Sized> {
    /// The major version, the table's size, and the step.
    version: [u32; 4],
    slots: Slots,
}

impl<const COUNT: usize> Table<[Slot; COUNT]> {
    const fn new([major, step]: [u32; 2], slots: [Slot; COUNT]) -> Self {
        Self { version: [major, size_of::<Self>() as u32, step, 0], slots }
    }

    pub fn entries(&self) -> [*mut c_void; COUNT] {
        self.slots.each_ref().map(|slot| slot.load(SeqCst))
    }

    const fn slot(&'static self) -> Slot {
        Slot::new(std::ptr::from_ref(self).cast_mut().cast())
    }
}

/// Holds a static named `hipvk_hsa_<table>` for each table of exports.txt, and the functions that are not supported.
pub mod generated {
    #![allow(non_upper_case_globals)]

    use super::{Slot, Table};
    use crate::hsa::boundary::unsupported;

    include!(concat!(env!("OUT_DIR"), "/hsa.rs"));
}

use generated::*;

/// A tool's handlers for changes of scratch memory. None is ever called, since each dispatch brings its own.
static EVENTS: Table<[Slot; 6]> = Table::new([1, 0], [const { Slot::new(null_mut()) }; 6]);

static ROOT: Table<[Slot; 6]> = Table::new(
    [ROOT_MAJOR, 1],
    [
        hipvk_hsa_core.slot(),
        hipvk_hsa_amd.slot(),
        hipvk_hsa_finalizer.slot(),
        hipvk_hsa_image.slot(),
        EVENTS.slot(),
        hipvk_hsa_sampling.slot(),
    ],
);

/// The tools of `HSA_TOOLS_LIB` that have agreed to run, and what the slots held before them.
#[derive(Default)]
pub struct Tools {
    libraries: Vec<Library>,
    before: Vec<(&'static Slot, *mut c_void)>,
}

// SAFETY: libraries and the addresses of functions belong to no thread.
unsafe impl Send for Tools {}

/// Spaces part the names, except between quotes or after a backslash.
fn names(list: &str) -> Vec<String> {
    let (mut names, mut quoted, mut letters) = (vec![String::new()], false, list.chars());
    while let Some(letter) = letters.next() {
        match letter {
            '"' => quoted = !quoted,
            ' ' if !quoted => names.push(String::new()),
            _ => names
                .last_mut()
                .into_iter()
                .for_each(|name| name.extend(if letter == '\\' { letters.next() } else { Some(letter) })),
        }
    }
    names.retain(|name| !name.is_empty());
    names
}

impl Tools {
    pub fn load() -> Self {
        type OnLoad = unsafe extern "C" fn(*const c_void, u64, u64, *const *const c_char) -> bool;
        static OFFERED: AtomicBool = AtomicBool::new(false);
        let root = ROOT.slot().into_inner();
        if !OFFERED.swap(true, SeqCst)
            && let Some(profiler) = Profiler::find()
        {
            // SAFETY: the tables are static, have AMD's layouts, and all their slots can be written.
            unsafe { profiler.offer(c"hsa", LIBRARY_VERSION, root) };
        }

        let tables: [&Table<[Slot]>; 6] =
            [&hipvk_hsa_core, &hipvk_hsa_amd, &hipvk_hsa_finalizer, &hipvk_hsa_image, &EVENTS, &hipvk_hsa_sampling];
        let before = tables.iter().flat_map(|table| &table.slots).map(|slot| (slot, slot.load(SeqCst))).collect();
        let (mut tools, mut failed) = (Self { libraries: Vec::new(), before }, Vec::<CString>::new());
        for name in names(&std::env::var("HSA_TOOLS_LIB").unwrap_or_default()).into_iter().flat_map(CString::new) {
            // SAFETY: the user asked for this library.
            let loaded = unsafe { Library::load(&name) }.and_then(|library| {
                let on_load = library.symbol(c"OnLoad").ok_or("it has no OnLoad")?;
                let failed: Vec<_> = failed.iter().map(|name| name.as_ptr()).collect();
                // SAFETY: AMD's runtime calls the function with this type and these arguments.
                let agrees = unsafe {
                    let on_load = transmute::<*mut c_void, OnLoad>(on_load.as_ptr());
                    on_load(root, ROOT_MAJOR.into(), failed.len() as u64, failed.as_ptr())
                };
                if agrees { Ok(library) } else { Err("its OnLoad failed".into()) }
            });
            match loaded {
                Ok(library) => tools.libraries.push(library),
                Err(cause) => {
                    log::notice(&format!("the tool {name:?} of HSA_TOOLS_LIB sees no calls: {cause}"));
                    failed.push(name);
                }
            }
        }
        tools
    }

    pub fn unload(self) {
        for on_unload in self.libraries.iter().rev().filter_map(|library| library.symbol(c"OnUnload")) {
            // SAFETY: AMD's runtime calls the function with this type.
            unsafe { transmute::<*mut c_void, unsafe extern "C" fn()>(on_unload.as_ptr())() };
        }
        if !self.libraries.is_empty() {
            self.before.iter().for_each(|(slot, entry)| slot.store(*entry, SeqCst));
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_tools_name_can_hold_spaces() {
        assert_eq!(super::names(r#" a.so  "b c.so" d\ e.so"#), ["a.so", "b c.so", "d e.so"]);
    }
}
