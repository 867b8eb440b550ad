//! Memory, events, pools and virtual memory that are shared with other processes.

use std::ffi::{c_char, c_int, c_uint, c_ulonglong, c_void};

use super::boundary::store;
use super::convert::{load, require};
use crate::abi::*;
use crate::runtime::event::{self, Event};
use crate::runtime::memory::physical::Physical;
use crate::runtime::memory::pool::Pool;
use crate::runtime::sharing::event::SharedEvent;
use crate::runtime::sharing::{Handle, memory, physical, pool};
use crate::runtime::{Error, Result, device};

fn handle_of(bytes: [c_char; 64]) -> Handle {
    Handle(std::array::from_fn(|word| u64::from_ne_bytes(std::array::from_fn(|at| bytes[8 * word + at] as u8))))
}

/// # Safety
/// `place` is null or valid for a write, and its type is 64 plain bytes.
unsafe fn store_handle<T>(place: *mut T, handle: impl FnOnce() -> Result<Handle>) -> Result<()> {
    const { assert!(size_of::<T>() == size_of::<Handle>()) };
    require(!place.is_null())?;
    // SAFETY: as this function requires.
    unsafe { store(place.cast(), handle()?.0) }
}

/// The file descriptor that a program passes in place of a pointer.
fn file_of(handle: *mut c_void, kind: hipMemAllocationHandleType) -> Result<c_int> {
    require(!handle.is_null())?;
    match kind {
        hipMemHandleTypePosixFileDescriptor => Ok(c_int::try_from(handle as isize).map_err(|_| hipErrorInvalidValue)?),
        hipMemHandleTypeWin32 | hipMemHandleTypeWin32Kmt => Err(only_files()),
        _ => Err(hipErrorInvalidValue.into()),
    }
}

pub(super) fn only_files() -> Error {
    Error::with_cause(hipErrorNotSupported, "this type of handle is not supported; use a file descriptor")
}

/// The handle is for the pointer itself, which may lie anywhere in its allocation.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipIpcGetMemHandle(handle: *mut hipIpcMemHandle_t, pointer: *mut c_void) -> hipError_t {
    entry!(hipIpcGetMemHandle(handle, pointer), {
        // SAFETY: `handle` is null or a place for the result.
        unsafe { store_handle(handle, || memory::export(pointer as u64)) }
    })
}

/// The memory stays valid until it is closed, even if its process frees it or ends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipIpcOpenMemHandle(
    pointer: *mut *mut c_void,
    handle: hipIpcMemHandle_t,
    flags: c_uint,
) -> hipError_t {
    entry!(hipIpcOpenMemHandle(pointer, flags), {
        // The only flag was 0 in HIP 5.2.
        require(
            !pointer.is_null() && (flags == hipIpcMemLazyEnablePeerAccess || flags == 0 && super::caller::major() == 5),
        )?;
        // SAFETY: `pointer` is a place for the result.
        unsafe { store(pointer, memory::open(&device::context()?, handle_of(handle.reserved))? as *mut c_void) }
    })
}

/// Each open needs a close. The last one waits for the device.
#[unsafe(no_mangle)]
pub extern "C" fn hipIpcCloseMemHandle(pointer: *mut c_void) -> hipError_t {
    entry!(hipIpcCloseMemHandle(pointer), memory::close(pointer as u64))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipIpcGetEventHandle(handle: *mut hipIpcEventHandle_t, event: hipEvent_t) -> hipError_t {
    entry!(hipIpcGetEventHandle(handle, event), {
        require(!event.is_null())?;
        let export = || Ok(Event::find(event as u64)?.shared.as_ref().ok_or(hipErrorInvalidConfiguration)?.handle());
        // SAFETY: `handle` is null or a place for the result.
        unsafe { store_handle(handle, export) }
    })
}

/// Every process that has the event can record it and wait for it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipIpcOpenEventHandle(event: *mut hipEvent_t, handle: hipIpcEventHandle_t) -> hipError_t {
    entry!(hipIpcOpenEventHandle(event), {
        require(!event.is_null())?;
        let opened = event::create_shared(|| SharedEvent::open(handle_of(handle.reserved)))?;
        // SAFETY: `event` is a place for the result.
        unsafe { store(event, opened as hipEvent_t) }
    })
}

/// Stores an `int`: a new file descriptor, which the program closes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemPoolExportToShareableHandle(
    handle: *mut c_void,
    pool: hipMemPool_t,
    kind: hipMemAllocationHandleType,
    flags: c_uint,
) -> hipError_t {
    entry!(hipMemPoolExportToShareableHandle(handle, pool, kind, flags), {
        require(!handle.is_null() && kind == hipMemHandleTypePosixFileDescriptor && flags == 0)?;
        // SAFETY: `handle` is a place for a file descriptor.
        unsafe { store(handle.cast(), pool::export(&*Pool::find(pool as u64)?)?) }
    })
}

/// The handle is the file descriptor itself, which stays open.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemPoolImportFromShareableHandle(
    pool: *mut hipMemPool_t,
    handle: *mut c_void,
    kind: hipMemAllocationHandleType,
    flags: c_uint,
) -> hipError_t {
    entry!(hipMemPoolImportFromShareableHandle(pool, handle, kind, flags), {
        require(!pool.is_null() && flags == 0)?;
        // SAFETY: `pool` is a place for the result.
        unsafe { store(pool, pool::import(file_of(handle, kind)?)?.handle as hipMemPool_t) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemPoolExportPointer(
    data: *mut hipMemPoolPtrExportData,
    pointer: *mut c_void,
) -> hipError_t {
    entry!(hipMemPoolExportPointer(data, pointer), {
        // SAFETY: `data` is null or a place for the result.
        unsafe { store_handle(data, || pool::export_pointer(pointer as u64)) }
    })
}

/// `hipFree` or `hipFreeAsync` frees the result.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemPoolImportPointer(
    pointer: *mut *mut c_void,
    pool: hipMemPool_t,
    data: *mut hipMemPoolPtrExportData,
) -> hipError_t {
    entry!(hipMemPoolImportPointer(pointer, pool, data), {
        require(!pointer.is_null())?;
        // SAFETY: `data` is null or 64 readable bytes, and `pointer` is a place for the result.
        unsafe {
            let address = pool::import_pointer(&*Pool::find(pool as u64)?, handle_of(load(data.cast())?))?;
            store(pointer, address as *mut c_void)
        }
    })
}

/// Stores an `int`: a new file descriptor, which keeps the memory until the program closes it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemExportToShareableHandle(
    handle: *mut c_void,
    memory: hipMemGenericAllocationHandle_t,
    kind: hipMemAllocationHandleType,
    flags: c_ulonglong,
) -> hipError_t {
    entry!(hipMemExportToShareableHandle(handle, memory, kind, flags), {
        let memory = Physical::find(memory as u64)?;
        require(kind == hipMemHandleTypePosixFileDescriptor && kind == memory.request.handle_type)?;
        require(!handle.is_null() && flags == 0)?;
        // SAFETY: `handle` is a place for a file descriptor.
        unsafe { store(handle.cast(), physical::export(&memory)?) }
    })
}

/// The handle is the file descriptor itself, which stays open.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemImportFromShareableHandle(
    memory: *mut hipMemGenericAllocationHandle_t,
    handle: *mut c_void,
    kind: hipMemAllocationHandleType,
) -> hipError_t {
    entry!(hipMemImportFromShareableHandle(memory, handle, kind), {
        require(!memory.is_null())?;
        // SAFETY: `memory` is a place for the result.
        unsafe { store(memory, physical::import(file_of(handle, kind)?)?.handle as _) }
    })
}
