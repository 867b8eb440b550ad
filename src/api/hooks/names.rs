//! The names that profilers and debuggers ask for.

use std::ffi::{CStr, c_char, c_uint, c_void};
use std::ptr::null;

use super::generated::NAMES;
use crate::abi::*;
use crate::api::function::by_handle;
use crate::runtime::code::registry;

/// The kinds of command in the order of OpenCL's `cl_command_type`, which starts here.
const FIRST_COMMAND: c_uint = 0x11f0;
const COMMANDS: [&CStr; 30] = [
    c"KernelExecution",
    c"Task",
    c"NativeKernel",
    c"CopyDeviceToHost",
    c"CopyHostToDevice",
    c"CopyDeviceToDevice",
    c"ReadImage",
    c"WriteImage",
    c"CopyImage",
    c"CopyImageToBuffer",
    c"CopyBufferToImage",
    c"MapBuffer",
    c"MapImage",
    c"UnmapMemObject",
    c"Marker",
    c"AcquireGLObjects",
    c"ReleaseGLObjects",
    c"CopyDeviceToHost2D",
    c"CopyHostToDevice2D",
    c"CopyDeviceToDevice2D",
    c"User",
    c"Barrier",
    c"MigrateMemObjects",
    c"FillBuffer",
    c"FillImage",
    c"SvmFree",
    c"SvmMemcpy",
    c"SvmMemFill",
    c"SvmMap",
    c"SvmUnmap",
];

/// The numbers are those of ROCm 6.3 to 7.1. Gives "unknown" for a number that no function has.
#[unsafe(no_mangle)]
pub extern "C" fn hipApiName(id: u32) -> *const c_char {
    entry_value!(hipApiName(id), null(), {
        Ok(NAMES.iter().find(|(number, _)| *number == id).map_or(c"unknown", |(_, name)| name).as_ptr())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn hipGetCmdName(kind: c_uint) -> *const c_char {
    entry_value!(hipGetCmdName(kind), null(), {
        let name = match kind {
            0 => c"InternalMarker",
            0x4501 => c"StreamWait",
            0x4502 => c"StreamWrite",
            _ => COMMANDS.get(kind.wrapping_sub(FIRST_COMMAND) as usize).copied().unwrap_or(c"Unknown command kind"),
        };
        Ok(name.as_ptr())
    })
}

/// The mangled name, which lasts as long as the function's module. Null if there is no such function.
#[unsafe(no_mangle)]
pub extern "C" fn hipKernelNameRef(function: hipFunction_t) -> *const c_char {
    entry_value!(hipKernelNameRef(function), null(), Ok(by_handle(function)?.c_name().as_ptr()))
}

/// The mangled name, which lasts as long as the function's program or library. Null if there is no such function.
#[unsafe(no_mangle)]
pub extern "C" fn hipKernelNameRefByPtr(function: *const c_void, stream: hipStream_t) -> *const c_char {
    entry_value!(hipKernelNameRefByPtr(function, stream), null(), {
        Ok(registry::function(function as u64)?.c_name().as_ptr())
    })
}

/// Gives "hipvk" and its version.
#[unsafe(no_mangle)]
pub extern "C" fn amd_dbgapi_get_build_name() -> *const c_char {
    entry_value!(amd_dbgapi_get_build_name(), null(), {
        Ok(concat!("hipvk ", env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast())
    })
}

/// Gives an empty string: a build does not record its commit.
#[unsafe(no_mangle)]
pub extern "C" fn amd_dbgapi_get_git_hash() -> *const c_char {
    entry_value!(amd_dbgapi_get_git_hash(), null(), Ok(c"".as_ptr()))
}

/// Gives 0, as AMD's releases do.
#[unsafe(no_mangle)]
pub extern "C" fn amd_dbgapi_get_build_id() -> usize {
    entry_value!(amd_dbgapi_get_build_id(), 0, Ok(0))
}
