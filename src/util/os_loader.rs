//! What the dynamic loader knows: the objects in the process, and which of them is calling.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::mem::MaybeUninit;
use std::ops::{ControlFlow, Range};
use std::path::PathBuf;

use libc::dl_phdr_info;
use object::elf::{DT_NEEDED, DT_NULL, DT_SONAME, DT_STRTAB, DT_VERNEED};

pub struct LoadedObject {
    pub addresses: Range<usize>,
    pub soname: Option<String>,
    pub needed: Vec<String>,
    /// The symbol versions that it imports, from whichever library.
    pub needed_versions: Vec<String>,
}

/// The program and its libraries, in the order they were loaded.
pub fn loaded_objects() -> Vec<LoadedObject> {
    let mut objects = Vec::new();
    each_object(&mut |info| {
        // SAFETY: the loader gave `info`, and keeps the object mapped during the callback.
        objects.push(unsafe { describe(info) });
        ControlFlow::Continue(())
    });
    objects
}

/// A number that grows whenever a library is loaded or unloaded.
pub fn load_generation() -> u64 {
    let mut generation = 0;
    each_object(&mut |info| {
        generation = info.dlpi_adds + info.dlpi_subs;
        ControlFlow::Break(())
    });
    generation
}

/// The file that holds this library.
pub fn own_path() -> Option<PathBuf> {
    let mut info = MaybeUninit::uninit();
    // SAFETY: on success the loader has filled `info`, and the name lasts as long as this code does.
    unsafe {
        (libc::dladdr(own_path as *const c_void, info.as_mut_ptr()) != 0)
            .then(|| super::os::path(CStr::from_ptr(info.assume_init().dli_fname)).to_owned())
    }
}

/// The file that is loaded at an address, and the end of the readable segment there.
pub fn segment_at(address: u64) -> Option<(PathBuf, u64)> {
    let mut found = None;
    each_object(&mut |info| {
        // SAFETY: the object's program headers and its name are mapped during the callback.
        let (headers, name) = unsafe {
            (std::slice::from_raw_parts(info.dlpi_phdr, info.dlpi_phnum.into()), CStr::from_ptr(info.dlpi_name))
        };
        let readable =
            headers.iter().filter(|header| header.p_type == libc::PT_LOAD && header.p_flags & libc::PF_R != 0);
        let mut ranges = readable.map(|load| (info.dlpi_addr.wrapping_add(load.p_vaddr), load.p_memsz));
        found = ranges
            .find(|&(start, size)| address.wrapping_sub(start) < size)
            .map(|(start, size)| (super::os::path(name).to_owned(), start + size));
        if found.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    // The program itself has no name.
    let (path, end) = found?;
    Some((if path.as_os_str().is_empty() { std::env::current_exe().ok()? } else { path }, end))
}

/// The return addresses on this thread's stack, innermost first.
pub fn return_addresses() -> Vec<usize> {
    let mut frames = [std::ptr::null_mut(); 64];
    // SAFETY: the length passed is the buffer's.
    let count = unsafe { libc::backtrace(frames.as_mut_ptr(), frames.len() as c_int) };
    frames.iter().take(count as usize).map(|frame| frame.addr()).collect()
}

type Visitor<'a> = &'a mut dyn FnMut(&dl_phdr_info) -> ControlFlow<()>;

fn each_object(mut visit: Visitor) {
    unsafe extern "C" fn callback(info: *mut dl_phdr_info, _: usize, visit: *mut c_void) -> c_int {
        // SAFETY: `visit` is the pointer passed below, and the loader passes a valid `info`.
        unsafe { (*visit.cast::<Visitor>())(&*info) }.is_break().into()
    }
    // SAFETY: `visit` outlives the call, which is the only user of the pointer.
    unsafe { libc::dl_iterate_phdr(Some(callback), (&raw mut visit).cast()) };
}

/// # Safety
/// `info` describes an object that stays mapped.
unsafe fn describe(info: &dl_phdr_info) -> LoadedObject {
    let base = info.dlpi_addr as usize;
    // SAFETY: the object's program headers are mapped, and there are this many.
    let headers = unsafe { std::slice::from_raw_parts(info.dlpi_phdr, info.dlpi_phnum.into()) };
    let of_type = |kind| headers.iter().filter(move |header| header.p_type == kind);
    let start = of_type(libc::PT_LOAD).map(|load| load.p_vaddr).min().unwrap_or(0) as usize;
    let end = of_type(libc::PT_LOAD).map(|load| load.p_vaddr + load.p_memsz).max().unwrap_or(0) as usize;
    let addresses = base.wrapping_add(start)..base.wrapping_add(end);

    let dynamic: &[[usize; 2]] = of_type(libc::PT_DYNAMIC).next().map_or(&[], |segment| {
        let entries = base.wrapping_add(segment.p_vaddr as usize) as *const [usize; 2];
        // SAFETY: the dynamic segment is mapped, and is an array of (tag, value) pairs.
        unsafe { std::slice::from_raw_parts(entries, segment.p_memsz as usize / size_of::<[usize; 2]>()) }
    });
    let values = |tag: u32| {
        let entries = dynamic.iter().take_while(|entry| entry[0] != DT_NULL as usize);
        entries.filter(move |entry| entry[0] == tag as usize).map(|entry| entry[1])
    };
    // The loader relocates some entries in place, except where the segment is read-only.
    let table = |tag| values(tag).map(|at| if addresses.contains(&at) { at } else { base.wrapping_add(at) }).next();
    let strings = table(DT_STRTAB);
    let string = |offset: usize| {
        // SAFETY: the loader itself read this name from the object's string table.
        Some(unsafe { CStr::from_ptr((strings? + offset) as *const c_char) }.to_string_lossy().into_owned())
    };
    // A list of libraries, each with a list of versions. In both kinds of entry, the third word leads to the
    // contents, and the fourth to the next entry.
    // SAFETY: the loader itself walked these lists.
    let word = |entry: usize, index| unsafe { (entry as *const u32).add(index).read_unaligned() } as usize;
    let list = |first| std::iter::successors(first, |&entry| (word(entry, 3) != 0).then(|| entry + word(entry, 3)));
    let versions = list(table(DT_VERNEED)).flat_map(|library| list(Some(library + word(library, 2))));
    LoadedObject {
        needed_versions: versions.filter_map(|version| string(word(version, 2))).collect(),
        soname: values(DT_SONAME).find_map(string),
        needed: values(DT_NEEDED).filter_map(string).collect(),
        addresses,
    }
}
