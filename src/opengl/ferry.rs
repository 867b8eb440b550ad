//! A buffer of hipvk's own, which OpenGL fills from the program's objects and empties into them.

use std::ptr::null;

use super::constants::*;
use super::state::Changes;
use super::{Error, Gl, Result, ShareGroup, Way};
use crate::util::os_descriptor::Descriptor;

/// Each call needs a context of the group that it was made in.
pub struct Ferry {
    pub(super) buffer: u32,
    /// The memory object, if it was imported.
    memory: Option<u32>,
    size: u64,
}

impl Ferry {
    /// One in OpenGL's memory, which the host maps.
    pub fn new(gl: &Gl, size: u64) -> Result<Self> {
        let mut changes = Changes::new(gl);
        let ferry = Self { buffer: changes.new_buffer(COPY_WRITE_BUFFER), memory: None, size };
        // SAFETY: null leaves the contents undefined.
        unsafe { (gl.BufferData)(COPY_WRITE_BUFFER, size as isize, null(), STREAM_READ) };
        ferry.checked(gl)
    }

    /// The size of the Vulkan memory for a ferry. llvmpipe wants some bytes after a buffer. OpenGL must be told the exact
    /// size, and no driver pads a multiple of 64 KiB.
    pub fn memory_for(size: u64) -> u64 {
        (size + 256).next_multiple_of(64 << 10)
    }

    /// One over a file of Vulkan's memory. It starts with the group's stamp, by which the other side can test it.
    ///
    /// # Safety
    /// The file has the size from [`Self::memory_for`], and was exported by a device of the context's identity.
    pub unsafe fn import(gl: &Gl, group: &ShareGroup, file: Descriptor, size: u64) -> Result<Self> {
        let (mut memory, mut changes) = (0, Changes::new(gl));
        changes.bind_buffer(COPY_READ_BUFFER, group.buffer);
        let buffer = changes.new_buffer(COPY_WRITE_BUFFER);
        // SAFETY: as this function requires, and a context with an identity has the extension.
        unsafe {
            (gl.CreateMemoryObjectsEXT)(1, &mut memory);
            (gl.ImportMemoryFdEXT)(memory, Self::memory_for(size), HANDLE_TYPE_OPAQUE_FD_EXT, file.give_away());
            (gl.BufferStorageMemEXT)(COPY_WRITE_BUFFER, size.max(ShareGroup::STAMP_BYTES) as isize, memory, 0);
            (gl.CopyBufferSubData)(COPY_READ_BUFFER, COPY_WRITE_BUFFER, 0, 0, ShareGroup::STAMP_BYTES as isize);
        }
        Self { buffer, memory: Some(memory), size }.checked(gl)
    }

    fn checked(self, gl: &Gl) -> Result<Self> {
        gl.finish().inspect_err(|_| self.delete(gl)).map(|()| self)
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
        // SAFETY: each is one name, and a context of the group has imported the memory.
        unsafe {
            (gl.DeleteBuffers)(1, &self.buffer);
            self.memory.iter().for_each(|memory| (gl.DeleteMemoryObjectsEXT)(1, memory));
        }
    }
}
