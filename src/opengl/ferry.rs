//! A buffer of hipvk's own, which OpenGL fills from the program's objects and empties into them.

use std::ptr::null;

use super::constants::*;
use super::state::Changes;
use super::{Error, Gl, Result, ShareGroup, Way};
use crate::util::os_descriptor::Descriptor;

/// Each call needs a context of the group that it was made in.
pub struct Ferry {
    pub(super) buffer: u32,
    size: u64,
}

impl Ferry {
    /// One in OpenGL's memory, which the host maps.
    pub fn new(gl: &Gl, size: u64) -> Result<Self> {
        // SAFETY: null leaves the contents undefined.
        Self::make(gl, size, || unsafe { (gl.BufferData)(COPY_WRITE_BUFFER, size as isize, null(), STREAM_READ) })
    }

    /// One over a file of Vulkan's memory. It starts with the group's stamp, by which the other side can test it.
    ///
    /// # Safety
    /// The file has `size` bytes, no fewer than a stamp, and was exported by a device of the context's identity.
    pub unsafe fn import(gl: &Gl, group: &ShareGroup, file: Descriptor, size: u64) -> Result<Self> {
        let (mut memory, mut changes) = (0, Changes::new(gl));
        changes.bind_buffer(COPY_READ_BUFFER, group.buffer);
        // SAFETY: a context with an identity has the extension. The buffer keeps the memory.
        Self::make(gl, size, || unsafe {
            (gl.CreateMemoryObjectsEXT)(1, &mut memory);
            (gl.ImportMemoryFdEXT)(memory, size, HANDLE_TYPE_OPAQUE_FD_EXT, file.give_away());
            (gl.BufferStorageMemEXT)(COPY_WRITE_BUFFER, size as isize, memory, 0);
            (gl.DeleteMemoryObjectsEXT)(1, &memory);
            (gl.CopyBufferSubData)(COPY_READ_BUFFER, COPY_WRITE_BUFFER, 0, 0, ShareGroup::STAMP_BYTES as isize);
            (gl.Finish)();
        })
    }

    fn make(gl: &Gl, size: u64, give_storage: impl FnOnce()) -> Result<Self> {
        let mut changes = Changes::new(gl);
        let ferry = Self { buffer: changes.new_buffer(COPY_WRITE_BUFFER), size };
        give_storage();
        gl.check().inspect_err(|_| ferry.delete(gl)).map(|()| ferry)
    }

    /// Gives an action the host address of a ferry from [`Self::new`], to read from or to write to.
    pub fn on_host<T>(&self, gl: &Gl, way: Way, action: impl FnOnce(u64) -> T) -> Result<T> {
        let mut changes = Changes::new(gl);
        changes.bind_buffer(COPY_READ_BUFFER, self.buffer);
        let access = if way == Way::Read { MAP_READ_BIT } else { MAP_WRITE_BIT };
        // SAFETY: the buffer is bound, and has this size.
        let address = unsafe { (gl.MapBufferRange)(COPY_READ_BUFFER, 0, self.size as isize, access) };
        if address.is_null() {
            return gl.check().and(Err(Error::OutOfMemory));
        }
        let outcome = action(address as u64);
        // SAFETY: the buffer is still bound. Zero says that its contents were lost meanwhile.
        if unsafe { (gl.UnmapBuffer)(COPY_READ_BUFFER) } == 0 { Err(Error::OutOfMemory) } else { Ok(outcome) }
    }

    pub fn delete(&self, gl: &Gl) {
        // SAFETY: it is one name.
        unsafe { (gl.DeleteBuffers)(1, &self.buffer) };
    }
}
