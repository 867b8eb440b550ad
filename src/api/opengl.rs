//! Buffers and images that are shared with OpenGL. The codes are those that AMD's tests expect.

use std::ffi::{c_int, c_uint, c_void};

use super::boundary::store;
use super::convert::{handles, offer, require, stream_of};
use crate::abi::*;
use crate::runtime::Result;
use crate::runtime::sharing::graphics::{self, Object};

const ACCESS_FLAGS: c_uint = hipGraphicsRegisterFlagsReadOnly | hipGraphicsRegisterFlagsWriteDiscard;
const IMAGE_FLAGS: c_uint = hipGraphicsRegisterFlagsSurfaceLoadStore | hipGraphicsRegisterFlagsTextureGather;

/// Gives the thread's device if OpenGL renders on none of them. As on AMD's runtime, `hipGLDeviceListNextFrame` is not
/// supported.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGLGetDevices(
    count: *mut c_uint,
    devices: *mut c_int,
    room: c_uint,
    which: hipGLDeviceList,
) -> hipError_t {
    entry!(hipGLGetDevices(count, devices, room, which), {
        if which == hipGLDeviceListNextFrame {
            return Err(hipErrorNotSupported.into());
        }
        require(matches!(which, hipGLDeviceListAll | hipGLDeviceListCurrentFrame))?;
        require(!count.is_null() && !devices.is_null() && room > 0)?;
        let mut found = graphics::devices()?;
        found.truncate(if which == hipGLDeviceListAll { room as usize } else { 1 });
        // SAFETY: `devices` has room for these, and `count` is a place for the result.
        unsafe {
            devices.copy_from(found.as_ptr(), found.len());
            store(count, found.len() as c_uint)
        }
    })
}

/// # Safety
/// `resource` is null or valid for a write.
unsafe fn register(resource: *mut hipGraphicsResource_t, object: Object, flags: c_uint, more: c_uint) -> Result<()> {
    require(!resource.is_null() && flags & !(ACCESS_FLAGS | more) == 0 && flags & ACCESS_FLAGS != ACCESS_FLAGS)?;
    // SAFETY: as this function requires.
    unsafe { store(resource, graphics::register(object, flags)? as hipGraphicsResource_t) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphicsGLRegisterBuffer(
    resource: *mut *mut hipGraphicsResource,
    buffer: GLuint,
    flags: c_uint,
) -> hipError_t {
    entry!(hipGraphicsGLRegisterBuffer(resource, buffer, flags), {
        // SAFETY: `resource` is null or a place for the result.
        unsafe { register(resource, Object::Buffer(buffer), flags, 0) }
    })
}

/// Takes textures, single faces of cube maps, and renderbuffers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphicsGLRegisterImage(
    resource: *mut *mut hipGraphicsResource,
    image: GLuint,
    target: GLenum,
    flags: c_uint,
) -> hipError_t {
    entry!(hipGraphicsGLRegisterImage(resource, image, target, flags), {
        // SAFETY: `resource` is null or a place for the result.
        unsafe { register(resource, Object::Image { name: image, target }, flags, IMAGE_FLAGS) }
    })
}

/// Waits for OpenGL, and copies the contents from it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphicsMapResources(
    count: c_int,
    resources: *mut hipGraphicsResource_t,
    stream: hipStream_t,
) -> hipError_t {
    entry!(hipGraphicsMapResources(count, resources, stream), {
        require(count > 0)?;
        // SAFETY: `resources` is null or holds `count` handles.
        graphics::map(unsafe { handles(resources, count as usize) }?, &stream_of(stream)?)
    })
}

/// Waits for the stream, and copies the contents to OpenGL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphicsUnmapResources(
    count: c_int,
    resources: *mut hipGraphicsResource_t,
    stream: hipStream_t,
) -> hipError_t {
    entry!(hipGraphicsUnmapResources(count, resources, stream), {
        require(count > 0)?;
        if resources.is_null() {
            return Err(hipErrorUnknown.into());
        }
        // SAFETY: `resources` is null or holds `count` handles.
        graphics::unmap(unsafe { handles(resources, count as usize) }?, &stream_of(stream)?)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphicsResourceGetMappedPointer(
    pointer: *mut *mut c_void,
    size: *mut usize,
    resource: hipGraphicsResource_t,
) -> hipError_t {
    entry!(hipGraphicsResourceGetMappedPointer(pointer, size, resource), {
        require(!resource.is_null())?;
        let (address, bytes) = graphics::pointer(resource as u64)?;
        // SAFETY: each is null or a place for a result.
        unsafe { (offer(pointer, address as *mut c_void), offer(size, bytes as usize)) };
        Ok(())
    })
}

/// Each layer or face is an array of its own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipGraphicsSubResourceGetMappedArray(
    array: *mut hipArray_t,
    resource: hipGraphicsResource_t,
    index: c_uint,
    level: c_uint,
) -> hipError_t {
    entry!(hipGraphicsSubResourceGetMappedArray(array, resource, index, level), {
        require(!resource.is_null())?;
        let handle = graphics::array(resource as u64, index, level)?;
        // SAFETY: `array` is null or a place for the result.
        unsafe { offer(array, handle as hipArray_t) };
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn hipGraphicsUnregisterResource(resource: hipGraphicsResource_t) -> hipError_t {
    entry!(hipGraphicsUnregisterResource(resource), {
        require(!resource.is_null())?;
        graphics::unregister(resource as u64)
    })
}
