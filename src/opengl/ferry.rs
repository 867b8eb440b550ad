//! A buffer of hipvk's own, which OpenGL fills from the program's objects and empties into them.

use std::cell::OnceCell;

use super::constants::*;
use super::state::Changes;
use super::{Error, Gl, Result, ShareGroup, Way};
use crate::util::os_descriptor::Descriptor;

/// Each call needs a context of the group that it was made in.
pub struct Ferry {
    pub(super) buffer: u32,
    /// The memory object, if it was imported.
    memory: Option<u32>,
    /// The buffer that stands in for an imported one where pixels pass.
    transit: OnceCell<u32>,
    size: u64,
}

impl Ferry {
    /// One in OpenGL's memory, which the host maps.
    pub fn new(gl: &Gl, size: u64) -> Result<Self> {
        let buffer = Changes::new(gl).new_storage(size, STREAM_READ);
        Self { buffer, memory: None, transit: OnceCell::new(), size }.checked(gl)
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
        let buffer = changes.new_buffer(COPY_WRITE_BUFFER);
        // SAFETY: as this function requires, and a context with an identity has the extension.
        unsafe {
            (gl.CreateMemoryObjectsEXT)(1, &mut memory);
            (gl.ImportMemoryFdEXT)(memory, Self::memory_for(size), HANDLE_TYPE_OPAQUE_FD_EXT, file.give_away());
            (gl.BufferStorageMemEXT)(COPY_WRITE_BUFFER, size.max(ShareGroup::STAMP_BYTES) as isize, memory, 0);
        }
        changes.copy_buffer(group.buffer, buffer, ShareGroup::STAMP_BYTES);
        Self { buffer, memory: Some(memory), transit: OnceCell::new(), size }.checked(gl)
    }

    fn checked(self, gl: &Gl) -> Result<Self> {
        gl.finish().inspect_err(|_| self.delete(gl)).map(|()| self)
    }

    /// Gives an action the buffer that it packs pixels to, or unpacks them from.
    ///
    /// That is never an imported one. For some images, NVIDIA 580 unpacks what it last packed there, and misses Vulkan's
    /// writes since.
    pub(super) fn as_pixels(&self, changes: &mut Changes, way: Way, action: impl FnOnce(&mut Changes, u32)) {
        if self.memory.is_none() {
            return action(changes, self.buffer);
        }
        let transit = *self.transit.get_or_init(|| changes.new_storage(self.size, STREAM_COPY));
        if way == Way::Write {
            changes.copy_buffer(self.buffer, transit, self.size);
        }
        action(changes, transit);
        if way == Way::Read {
            changes.copy_buffer(transit, self.buffer, self.size);
        }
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
            self.transit.get().into_iter().chain([&self.buffer]).for_each(|buffer| (gl.DeleteBuffers)(1, buffer));
            self.memory.iter().for_each(|memory| (gl.DeleteMemoryObjectsEXT)(1, memory));
        }
    }
}
