//! Memory and semaphores that a Vulkan program has exported.

use std::ffi::{c_int, c_uint, c_void};
use std::mem::offset_of;
use std::sync::Arc;

use super::boundary::store;
use super::convert::{load, require, stream_or};
use super::ipc::only_files;
use super::{caller, hip5};
use crate::abi::*;
use crate::runtime::Result;
use crate::runtime::sharing::external::{self, ExternalMemory};
use crate::runtime::sharing::semaphore::{self, Action, Semaphores};
use crate::runtime::texture::{Element, array};
use crate::util::os_descriptor::Descriptor;

/// The parameters of one signal or one wait.
pub(super) trait Use: Copy {
    const ACTION: Action;

    fn value_and_flags(self) -> (u64, c_uint);
}

impl Use for hipExternalSemaphoreSignalParams {
    const ACTION: Action = Action::Signal;

    fn value_and_flags(self) -> (u64, c_uint) {
        (self.params.fence.value, self.flags)
    }
}

impl Use for hipExternalSemaphoreWaitParams {
    const ACTION: Action = Action::Wait;

    fn value_and_flags(self) -> (u64, c_uint) {
        (self.params.fence.value, self.flags)
    }
}

/// # Safety
/// Each array is null or has `count` elements.
pub(super) unsafe fn semaphores_of<U: Use>(
    handles: *const hipExternalSemaphore_t,
    uses: *const U,
    count: c_uint,
) -> Result<Arc<Semaphores>> {
    require(!handles.is_null() && !uses.is_null())?;
    let old = (caller::major() == 5).then_some(uses.cast::<HIP5_SEMAPHORE_PARAMS>());
    let read = |at| {
        // SAFETY: as this function requires, in the layout of the caller's major.
        let (handle, (value, flags)) = unsafe {
            let given = match old {
                Some(old) => load(old.add(at)).map(|params| (params.value, params.flags)),
                None => load(uses.add(at)).map(U::value_and_flags),
            };
            (load(handles.add(at))?, given?)
        };
        require(flags == 0).map(|()| (handle as u64, value))
    };
    Semaphores::new(U::ACTION, (0..count as usize).map(read).collect::<Result<_>>()?)
}

/// As on AMD's runtime, a stream that does not exist is an invalid value here.
fn enqueue(semaphores: Arc<Semaphores>, stream: hipStream_t) -> Result<()> {
    semaphores.enqueue(&stream_or(stream, hipErrorInvalidValue)?)
}

/// Stores the handle of what was imported from a file, and closes the file.
///
/// # Safety
/// `place` is null or valid for a write, and the program gives the file up if this succeeds.
unsafe fn take(place: *mut *mut c_void, file: c_int, import: impl FnOnce(c_int) -> Result<u64>) -> Result<()> {
    require(!place.is_null())?;
    // SAFETY: as this function requires, and the import has found the file open.
    unsafe { store(place, import(file)? as *mut c_void).map(|()| drop(Descriptor::adopt(file))) }
}

/// On success the file descriptor is closed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipImportExternalMemory(
    memory: *mut hipExternalMemory_t,
    description: *const hipExternalMemoryHandleDesc,
) -> hipError_t {
    entry!(hipImportExternalMemory(memory, description), {
        // SAFETY: each pointer is null or valid for what the function documents, and the type names the union's member.
        unsafe {
            let hipExternalMemoryHandleDesc { r#type, handle, size, flags, .. } =
                hip5::load_start(description, offset_of!(hipExternalMemoryHandleDesc, reserved))?;
            require(size > 0 && flags & !hipExternalMemoryDedicated == 0)?;
            match r#type {
                hipExternalMemoryHandleTypeOpaqueFd => {
                    take(memory, handle.fd, |file| external::import(file, size, flags != 0))
                }
                hipExternalMemoryHandleTypeOpaqueWin32..=hipExternalMemoryHandleTypeNvSciBuf => Err(only_files()),
                _ => Err(hipErrorInvalidValue.into()),
            }
        }
    })
}

/// `hipFree` frees the result.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipExternalMemoryGetMappedBuffer(
    pointer: *mut *mut c_void,
    memory: hipExternalMemory_t,
    description: *const hipExternalMemoryBufferDesc,
) -> hipError_t {
    entry!(hipExternalMemoryGetMappedBuffer(pointer, memory, description), {
        // SAFETY: each pointer is null or valid for what the function documents.
        unsafe {
            let hipExternalMemoryBufferDesc { offset, size, flags, .. } =
                hip5::load_start(description, offset_of!(hipExternalMemoryBufferDesc, reserved))?;
            require(!pointer.is_null() && flags == 0)?;
            store(pointer, ExternalMemory::find(memory as u64)?.map(offset, size)? as *mut c_void)
        }
    })
}

/// The Vulkan image is 2D or 3D, with optimal tiling and in the general layout. `hipFreeMipmappedArray` frees the result.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipExternalMemoryGetMappedMipmappedArray(
    array: *mut hipMipmappedArray_t,
    memory: hipExternalMemory_t,
    description: *const hipExternalMemoryMipmappedArrayDesc,
) -> hipError_t {
    entry!(hipExternalMemoryGetMappedMipmappedArray(array, memory, description), {
        require(!array.is_null())?;
        let memory = ExternalMemory::find(memory as u64)?;
        // SAFETY: `description` is null or readable, and `array` is a place for the result.
        unsafe {
            let hipExternalMemoryMipmappedArrayDesc { offset, formatDesc, extent, flags, numLevels } =
                load(description)?;
            let (element, extent) = (Element::of_channels(formatDesc)?, [extent.width, extent.height, extent.depth]);
            store(array, array::create_over(&memory, offset, element, extent, flags, numLevels)? as hipMipmappedArray_t)
        }
    })
}

/// The buffers and arrays over the memory last until they are freed.
#[unsafe(no_mangle)]
pub extern "C" fn hipDestroyExternalMemory(memory: hipExternalMemory_t) -> hipError_t {
    entry!(hipDestroyExternalMemory(memory), external::destroy(memory as u64))
}

/// On success the file descriptor is closed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipImportExternalSemaphore(
    semaphore: *mut hipExternalSemaphore_t,
    description: *const hipExternalSemaphoreHandleDesc,
) -> hipError_t {
    entry!(hipImportExternalSemaphore(semaphore, description), {
        // SAFETY: each pointer is null or valid for what the function documents, and the type names the union's member.
        unsafe {
            let hipExternalSemaphoreHandleDesc { r#type, handle, .. } =
                hip5::load_start(description, offset_of!(hipExternalSemaphoreHandleDesc, reserved))?;
            let is_timeline = match r#type {
                hipExternalSemaphoreHandleTypeOpaqueFd => false,
                hipExternalSemaphoreHandleTypeTimelineSemaphoreFd => true,
                hipExternalSemaphoreHandleTypeOpaqueWin32..=hipExternalSemaphoreHandleTypeTimelineSemaphoreWin32 => {
                    return Err(only_files());
                }
                _ => return Err(hipErrorInvalidValue.into()),
            };
            take(semaphore, handle.fd, |file| semaphore::import(file, is_timeline))
        }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipSignalExternalSemaphoresAsync(
    semaphores: *const hipExternalSemaphore_t,
    params: *const hipExternalSemaphoreSignalParams,
    count: c_uint,
    stream: hipStream_t,
) -> hipError_t {
    entry!(hipSignalExternalSemaphoresAsync(semaphores, params, count, stream), {
        // SAFETY: each array is null or has `count` elements.
        enqueue(unsafe { semaphores_of(semaphores, params, count) }?, stream)
    })
}

/// The stream holds up no other while it waits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipWaitExternalSemaphoresAsync(
    semaphores: *const hipExternalSemaphore_t,
    params: *const hipExternalSemaphoreWaitParams,
    count: c_uint,
    stream: hipStream_t,
) -> hipError_t {
    entry!(hipWaitExternalSemaphoresAsync(semaphores, params, count, stream), {
        // SAFETY: each array is null or has `count` elements.
        enqueue(unsafe { semaphores_of(semaphores, params, count) }?, stream)
    })
}

/// Signals and waits that are under way go on to their end.
#[unsafe(no_mangle)]
pub extern "C" fn hipDestroyExternalSemaphore(semaphore: hipExternalSemaphore_t) -> hipError_t {
    entry!(hipDestroyExternalSemaphore(semaphore), semaphore::destroy(semaphore as u64))
}
