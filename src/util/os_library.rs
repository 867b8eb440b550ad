//! Functions that are looked up at run time, in libraries that a process may not have.

use std::ffi::{CStr, c_void};
use std::ptr::NonNull;

/// Never closed, so its functions last as long as the process.
#[derive(Clone, Copy)]
pub struct Library(#[cfg_attr(not(unix), expect(dead_code))] *mut c_void);

#[cfg(unix)]
impl Library {
    /// The program, and the libraries whose symbols any object can use.
    pub const GLOBAL: Self = Self(libc::RTLD_DEFAULT);

    /// Loads a library among the global ones, or gives the loader's complaint.
    ///
    /// # Safety
    /// Its constructors are sound to run.
    pub unsafe fn load(name: &CStr) -> Result<Self, String> {
        // SAFETY: as this function requires.
        let handle = unsafe { libc::dlopen(name.as_ptr(), libc::RTLD_LAZY | libc::RTLD_GLOBAL) };
        if handle.is_null() { Err(take_error()) } else { Ok(Self(handle)) }
    }

    /// A library that the process has loaded, globally or not.
    pub fn loaded(name: &CStr) -> Option<Self> {
        // SAFETY: with this flag nothing is loaded.
        let handle = unsafe { libc::dlopen(name.as_ptr(), libc::RTLD_LAZY | libc::RTLD_NOLOAD) };
        NonNull::new(handle).ok_or_else(take_error).ok().map(|_| Self(handle))
    }

    pub fn symbol(self, name: &CStr) -> Option<NonNull<c_void>> {
        // SAFETY: the handle is open, and the name is a C string.
        NonNull::new(unsafe { libc::dlsym(self.0, name.as_ptr()) }).ok_or_else(take_error).ok()
    }
}

/// Also keeps the program's own `dlerror` from finding it.
#[cfg(unix)]
fn take_error() -> String {
    // SAFETY: the text is null, or a C string that lasts until this thread's next call of the loader.
    unsafe { NonNull::new(libc::dlerror()).map(|text| CStr::from_ptr(text.as_ptr()).to_string_lossy().into_owned()) }
        .unwrap_or_default()
}

// What hipvk looks for in this way exists on Linux alone.

#[cfg(not(unix))]
impl Library {
    pub const GLOBAL: Self = Self(std::ptr::null_mut());

    /// # Safety
    /// Nothing is loaded.
    pub unsafe fn load(_: &CStr) -> Result<Self, String> {
        Err("this works only on Linux".into())
    }

    pub fn loaded(_: &CStr) -> Option<Self> {
        None
    }

    pub fn symbol(self, _: &CStr) -> Option<NonNull<c_void>> {
        None
    }
}
