//! Hands tables of functions to a profiler, which may replace their entries. It follows AMD's rocprofiler-register.
//!
//! A process that has librocprofiler-register gets that library's rules. hipvk never loads it, and does its job in any other.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::mem::transmute;
use std::ptr::null;

use super::os_library::Library;
use super::{environment, log};

/// `rocprofiler_register_library_api_table`: the name, a function that only secure mode asks about, the version, the
/// tables, their count, and a place for an identifier.
type Register = unsafe extern "C" fn(*const c_char, *const c_void, u32, *mut *mut c_void, u64, *mut u64) -> c_int;
/// `rocprofiler_set_api_table`: the name, the version, which instance of the library this is, the tables and their count.
type SetTable = unsafe extern "C" fn(*const c_char, u64, u64, *mut *mut c_void, u64) -> c_int;

const SET_TABLE: &CStr = c"rocprofiler_set_api_table";
const SDK_NAMES: [&CStr; 3] = [c"librocprofiler-sdk.so", c"librocprofiler-sdk.so.1", c"librocprofiler-sdk.so.0"];
/// What the registrar returns when it has kept the table for a tool that may attach later.
const NO_TOOLS: c_int = 1;

#[derive(Clone, Copy)]
pub enum Profiler {
    Registrar(Register),
    Direct(SetTable),
}

impl Profiler {
    /// Whoever takes tables in this process. It uses the dynamic loader, so call it under no lock.
    pub fn find() -> Option<Self> {
        if let Some(register) = Library::GLOBAL.symbol(c"rocprofiler_register_library_api_table") {
            // SAFETY: rocprofiler-register.h gives the function this type.
            return Some(Self::Registrar(unsafe { transmute::<*mut c_void, Register>(register.as_ptr()) }));
        }
        let named = environment::text("ROCPROFILER_REGISTER_LIBRARY");
        let is_forced = switch("ROCPROFILER_REGISTER_FORCE_LOAD")
            .unwrap_or_else(|| named.is_some() || environment::text("ROCP_TOOL_LIBRARIES").is_some());
        let is_wanted = is_forced || Library::GLOBAL.symbol(c"rocprofiler_configure").is_some();
        if !is_wanted || switch("ROCPROFILER_REGISTER_ENABLED") == Some(false) {
            return None;
        }
        let found = Library::GLOBAL.symbol(SET_TABLE).map_or_else(|| load(named), |function| Ok(function.as_ptr()));
        let advice = "name its library in ROCPROFILER_REGISTER_LIBRARY, or set ROCPROFILER_REGISTER_ENABLED=0";
        let found = found.inspect_err(|cause| log::notice(&format!("the profiler sees no calls ({cause}); {advice}")));
        // SAFETY: rocprofiler-register calls the function with this type.
        found.ok().map(|function| Self::Direct(unsafe { transmute::<*mut c_void, SetTable>(function) }))
    }

    /// Offers the table of "hip", "hip_compiler" or "hsa", once in a process. The version is
    /// major * 10000 + minor * 100 + patch. Entries may change now or at any later time.
    ///
    /// # Safety
    /// The table has the layout that AMD's headers give it, is writable, and lasts as long as the process.
    pub unsafe fn offer(self, name: &CStr, version: u32, mut table: *mut c_void) {
        // SAFETY: as this function requires, and each list has the one table.
        let status = unsafe {
            match self {
                Self::Registrar(register) => match register(name.as_ptr(), null(), version, &mut table, 1, &mut 0) {
                    NO_TOOLS => 0,
                    status => status,
                },
                Self::Direct(set_table) => set_table(name.as_ptr(), version.into(), 0, &mut table, 1),
            }
        };
        if status != 0 {
            log::notice(&format!("the profiler refused the table {name:?} with status {status}; see its own log"));
        }
    }
}

fn load(named: Option<String>) -> Result<*mut c_void, String> {
    // SAFETY: the user or the program asked for this library.
    let open = |name: &CStr| unsafe { Library::load(name) };
    let library = match named.and_then(|name| CString::new(name).ok()) {
        Some(name) => open(&name),
        None => open(SDK_NAMES[0]).or_else(|error| SDK_NAMES[1..].iter().find_map(|name| open(name).ok()).ok_or(error)),
    };
    Ok(library?.symbol(SET_TABLE).ok_or_else(|| format!("its library has no {SET_TABLE:?}"))?.as_ptr())
}

fn switch(name: &str) -> Option<bool> {
    Some(!["0", "off", "false", "no", "n", "f"].contains(&environment::text(name)?.to_lowercase().as_str()))
}
