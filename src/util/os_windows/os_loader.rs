//! What Windows' loader knows: the modules in the process, and which of them is calling.

use std::ffi::{CStr, OsString, c_char};
use std::hash::BuildHasher;
use std::ops::Range;
use std::os::windows::ffi::OsStringExt;
use std::path::PathBuf;
use std::ptr::null_mut;

use windows_sys::Win32::Foundation::{FreeLibrary, HMODULE};
use windows_sys::Win32::System::Diagnostics::Debug::RtlCaptureStackBackTrace;
use windows_sys::Win32::System::LibraryLoader::*;
use windows_sys::Win32::System::ProcessStatus::K32EnumProcessModules;
use windows_sys::Win32::System::Threading::GetCurrentProcess;

/// Offsets in a 64-bit image: of the place of its headers, and of some fields in them.
const HEADERS: usize = 0x3c;
const MAGIC: usize = 24;
const IMAGE_SIZE: usize = 80;
/// For the imports and the delayed ones: the directory's field, the size of an entry, and the offset of its name.
const IMPORTS: [(usize, usize, usize); 2] = [(144, 20, 12), (240, 32, 4)];
const MAGIC_64: u16 = 0x20b;

/// The names are file names in lower case.
pub struct LoadedObject {
    pub addresses: Range<usize>,
    pub soname: Option<String>,
    pub needed: Vec<String>,
    /// Imports have no versions.
    pub needed_versions: Vec<String>,
}

/// The module that holds an address. It stays loaded until `FreeLibrary`, unless the flags say otherwise.
pub(super) fn module_at(address: usize, flags: u32) -> Option<HMODULE> {
    let (mut module, flags) = (null_mut(), flags | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS);
    // SAFETY: with this flag the address is only compared.
    (unsafe { GetModuleHandleExW(flags, address as *const u16, &mut module) } != 0).then_some(module)
}

/// Where each module starts, in the order they were loaded.
fn modules() -> Vec<usize> {
    let mut starts = vec![0; 256];
    loop {
        let (room, mut bytes) = (size_of_val(&starts[..]) as u32, 0);
        // SAFETY: the list has that room, and a handle is a number.
        unsafe { K32EnumProcessModules(GetCurrentProcess(), starts.as_mut_ptr().cast(), room, &mut bytes) };
        starts.resize(bytes as usize / size_of::<usize>(), 0);
        if bytes <= room {
            return starts;
        }
    }
}

fn path_of(module: HMODULE) -> Option<PathBuf> {
    let mut name = vec![0; 1 << 15];
    // SAFETY: the length passed is the buffer's.
    let length = unsafe { GetModuleFileNameW(module, name.as_mut_ptr(), name.len() as u32) } as usize;
    (length > 0).then(|| OsString::from_wide(&name[..length]).into())
}

/// The program and its libraries, in the order they were loaded.
pub fn loaded_objects() -> Vec<LoadedObject> {
    let held = modules().into_iter().filter_map(|start| module_at(start, 0));
    // SAFETY: the reference that was just taken keeps the module mapped, until it is given back here.
    held.map(|module| unsafe { (describe(module), FreeLibrary(module)).0 }).collect()
}

/// A number that changes whenever a library is loaded or unloaded.
pub fn load_generation() -> u64 {
    rustc_hash::FxBuildHasher.hash_one(modules())
}

/// The file that holds this library.
pub fn own_path() -> Option<PathBuf> {
    path_of(module_at((own_path as *const ()).addr(), GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT)?)
}

/// The file that is loaded at an address, and the end of the readable pages there.
pub fn segment_at(address: u64) -> Option<(PathBuf, u64)> {
    let path = path_of(module_at(address as usize, GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT)?)?;
    Some((path, super::os::end_of_mapping(address)?))
}

/// The return addresses on this thread's stack, innermost first.
pub fn return_addresses() -> Vec<usize> {
    let mut frames = [null_mut(); 62];
    // SAFETY: the length passed is the buffer's.
    let count = unsafe { RtlCaptureStackBackTrace(0, frames.len() as u32, frames.as_mut_ptr(), null_mut()) };
    frames.iter().take(count.into()).map(|frame| frame.addr()).collect()
}

/// # Safety
/// The module stays mapped.
unsafe fn describe(module: HMODULE) -> LoadedObject {
    let start = module.addr();
    // SAFETY: each offset below is that of a field of the headers or of an import table, which are mapped.
    let field = |offset: usize| unsafe { ((start + offset) as *const u32).read_unaligned() } as usize;
    let headers = field(HEADERS);
    let (size, is_64_bit) = (field(headers + IMAGE_SIZE), field(headers + MAGIC) as u16 == MAGIC_64);
    let names = IMPORTS.into_iter().filter(|_| is_64_bit).flat_map(|(directory, step, name)| {
        let table = Some(field(headers + directory)).filter(|table| *table != 0);
        let entries = table.into_iter().flat_map(move |table| (table..size - step).step_by(step));
        entries.map(move |entry| field(entry + name)).take_while(move |name| (1..size).contains(name))
    });
    // SAFETY: the loader itself reads this name from the image.
    let text = |name| unsafe { CStr::from_ptr((start + name) as *const c_char) }.to_string_lossy().to_lowercase();
    LoadedObject {
        addresses: start..start + size,
        soname: path_of(module).and_then(|path| Some(path.file_name()?.to_string_lossy().to_lowercase())),
        needed: names.map(text).collect(),
        needed_versions: Vec::new(),
    }
}
