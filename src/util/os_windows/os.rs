//! Windows: address ranges, shared pages and the life of the process.

use std::ffi::{CStr, c_void};
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::path::Path;
use std::ptr::{null, null_mut};
use std::sync::OnceLock;

use windows_sys::Win32::Foundation::INVALID_HANDLE_VALUE;
use windows_sys::Win32::System::LibraryLoader::{GET_MODULE_HANDLE_EX_FLAG_PIN, GetModuleHandleExA, GetProcAddress};
use windows_sys::Win32::System::Memory::*;

/// Every range starts at a multiple of this.
const RANGE_ALIGNMENT: u64 = 1 << 16;

/// A path as a C program spells it, in UTF-8. Other bytes give one that names no file.
pub fn path(name: &CStr) -> &Path {
    Path::new(name.to_str().unwrap_or_default())
}

pub fn page_size() -> u64 {
    4096
}

/// The end of the mapped pages from an address on that are all alike.
pub(super) fn end_of_mapping(address: u64) -> Option<u64> {
    let mut region = MEMORY_BASIC_INFORMATION::default();
    // SAFETY: the query changes nothing, and `region` is a place of that size.
    let known = unsafe { VirtualQuery(address as *const c_void, &mut region, size_of_val(&region)) } > 0;
    (known && region.State == MEM_COMMIT).then(|| region.BaseAddress as u64 + region.RegionSize as u64)
}

/// Whether every page that holds part of the range is mapped.
pub fn is_mapped(address: u64, size: u64) -> bool {
    std::iter::successors(Some(address), |&at| end_of_mapping(at)).any(|end| end >= address.saturating_add(size))
}

/// Calls `handler` once, with no status, among the exit handlers of a program whose C library is a DLL. This library's
/// own would run too late: when the other threads have been killed, perhaps with locks held.
pub fn at_exit(handler: fn(i32)) {
    static HANDLER: OnceLock<fn(i32)> = OnceLock::new();
    extern "C" fn call() {
        // SAFETY: the function has this type.
        let is_too_late =
            unsafe { function_of::<extern "system" fn() -> u8>(c"ntdll.dll", c"RtlDllShutdownInProgress") };
        if let Some(handler) = HANDLER.get().filter(|_| is_too_late.is_some_and(|ask| ask() == 0)) {
            handler(0);
        }
    }
    if HANDLER.set(handler).is_err() {
        return;
    }
    super::os_loader::module_at((at_exit as *const ()).addr(), GET_MODULE_HANDLE_EX_FLAG_PIN);
    for (library, name) in [(c"ucrtbase.dll", c"_crt_atexit"), (c"msvcrt.dll", c"atexit")] {
        // SAFETY: both functions have this type, and `call` lasts until exit, as this library is pinned.
        if let Some(register) = unsafe { function_of::<extern "C" fn(extern "C" fn()) -> i32>(library, name) } {
            register(call);
        }
    }
}

/// A function of a library that is already loaded, and then stays so.
///
/// # Safety
/// `F` is a pointer to a function of its type.
unsafe fn function_of<F>(library: &CStr, name: &CStr) -> Option<F> {
    let mut module = null_mut();
    // SAFETY: both names are C strings, and the type is as this function requires.
    unsafe {
        let is_loaded = GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_PIN, library.as_ptr().cast(), &mut module) != 0;
        let found = is_loaded.then(|| GetProcAddress(module, name.as_ptr().cast()))??;
        Some(std::mem::transmute_copy(&found))
    }
}

pub fn end_process(status: i32) -> ! {
    std::process::exit(status)
}

/// There is no fork.
pub fn in_forked_child(_: extern "C" fn()) {}

/// Windows sends no signal to a thread that did not cause it.
pub fn without_signals<T>(action: impl FnOnce() -> T) -> T {
    action()
}

/// The program's own header sets the size of a thread's stack.
pub fn with_stacks_of<T>(_: usize, action: impl FnOnce() -> T) -> T {
    action()
}

/// A range of the address space, which is given back on drop.
pub struct Mapping {
    address: u64,
    is_view: bool,
}

impl Mapping {
    /// Claims the pages of a range, with no access, unless one of them is in use.
    pub fn reserve(address: u64, size: u64) -> Option<Self> {
        // A null address would ask for any.
        Self::claim(Some(address).filter(|address| *address >= RANGE_ALIGNMENT)?, size)
    }

    pub fn reserve_anywhere(size: u64) -> Option<Self> {
        Self::claim(0, size)
    }

    fn claim(address: u64, size: u64) -> Option<Self> {
        // SAFETY: reserving touches no range that is in use.
        let start = unsafe { VirtualAlloc(address as *const c_void, size as usize, MEM_RESERVE, PAGE_NOACCESS) };
        (!start.is_null()).then(|| Self { address: start as u64, is_view: false })
    }

    /// Always fails, so no device has `host_addresses` here.
    ///
    /// # Safety
    /// As on Linux.
    pub unsafe fn replace(&self, _: u64, _: u64, _: Option<&SharedPages>) -> Option<()> {
        None
    }

    pub fn address(&self) -> u64 {
        self.address
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        let start = self.address as *mut c_void;
        // SAFETY: the range is ours, and no reference into it outlives its owner.
        unsafe {
            match self.is_view {
                true => UnmapViewOfFile(MEMORY_MAPPED_VIEW_ADDRESS { Value: start }),
                false => VirtualFree(start, 0, MEM_RELEASE),
            }
        };
    }
}

/// Zeroed memory that can be mapped at several addresses. The mappings outlive it.
pub struct SharedPages(OwnedHandle);

impl SharedPages {
    pub fn new(size: u64) -> Option<Self> {
        let (high, low) = ((size >> 32) as u32, size as u32);
        // SAFETY: the section has no file, no name and the default rights.
        let section = unsafe { CreateFileMappingW(INVALID_HANDLE_VALUE, null(), PAGE_READWRITE, high, low, null()) };
        // SAFETY: the handle is new, so nothing else owns it.
        (!section.is_null()).then(|| Self(unsafe { OwnedHandle::from_raw_handle(section) }))
    }

    /// Maps the pages anywhere, or at an address unless that range is in use or is not aligned.
    pub fn map(&self, at: Option<u64>) -> Option<Mapping> {
        let wish = at.map_or(null_mut(), |at| at as *mut c_void);
        // SAFETY: mapping touches no range that is in use.
        let start = unsafe { MapViewOfFileEx(self.0.as_raw_handle(), FILE_MAP_WRITE, 0, 0, 0, wish) }.Value;
        let mapping = (!start.is_null()).then(|| Mapping { address: start as u64, is_view: true })?;
        at.is_none_or(|at| at == mapping.address).then_some(mapping)
    }
}
