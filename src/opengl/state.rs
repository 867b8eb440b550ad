//! Changes to the program's context, which are undone on drop.

use super::constants::*;
use super::{Gl, Way};

/// For each way: the target and the binding of its buffer, its alignment, and the settings that must be zero.
const PACKING: ([u32; 3], [u32; 6]) = (
    [PIXEL_PACK_BUFFER, PIXEL_PACK_BUFFER_BINDING, PACK_ALIGNMENT],
    [PACK_ROW_LENGTH, PACK_IMAGE_HEIGHT, PACK_SKIP_PIXELS, PACK_SKIP_ROWS, PACK_SKIP_IMAGES, PACK_SWAP_BYTES],
);
const UNPACKING: ([u32; 3], [u32; 6]) = (
    [PIXEL_UNPACK_BUFFER, PIXEL_UNPACK_BUFFER_BINDING, UNPACK_ALIGNMENT],
    [
        UNPACK_ROW_LENGTH,
        UNPACK_IMAGE_HEIGHT,
        UNPACK_SKIP_PIXELS,
        UNPACK_SKIP_ROWS,
        UNPACK_SKIP_IMAGES,
        UNPACK_SWAP_BYTES,
    ],
);

type Bind = unsafe extern "C" fn(u32, u32);

enum Undo {
    Bind(Bind, u32, u32),
    Store(u32, i32),
    Transfer(u32, f32),
    DeleteTexture(u32),
}

pub(super) struct Changes<'a> {
    gl: &'a Gl,
    undo: Vec<Undo>,
}

impl<'a> Changes<'a> {
    pub fn new(gl: &'a Gl) -> Self {
        Self { gl, undo: Vec::new() }
    }

    /// `binding` is the name by which the target's object is queried.
    pub fn bind(&mut self, function: Bind, target: u32, binding: u32, name: u32) {
        self.undo.push(Undo::Bind(function, target, self.gl.integer(binding) as u32));
        // SAFETY: the context is current, and a wrong target or name only sets an error flag.
        unsafe { function(target, name) };
    }

    /// For the two targets of copies, which are their own bindings.
    pub fn bind_buffer(&mut self, target: u32, name: u32) {
        self.bind(self.gl.BindBuffer, target, target, name);
    }

    pub fn new_buffer(&mut self, target: u32) -> u32 {
        let mut name = 0;
        // SAFETY: one name has its place.
        unsafe { (self.gl.GenBuffers)(1, &mut name) };
        self.bind_buffer(target, name);
        name
    }

    /// A new buffer with undefined contents.
    pub fn new_storage(&mut self, size: u64, usage: u32) -> u32 {
        let name = self.new_buffer(COPY_WRITE_BUFFER);
        // SAFETY: null stands for no contents.
        unsafe { (self.gl.BufferData)(COPY_WRITE_BUFFER, size as isize, std::ptr::null(), usage) };
        name
    }

    pub fn copy_buffer(&mut self, from: u32, to: u32, size: u64) {
        self.bind_buffer(COPY_READ_BUFFER, from);
        self.bind_buffer(COPY_WRITE_BUFFER, to);
        // SAFETY: OpenGL checks the range.
        unsafe { (self.gl.CopyBufferSubData)(COPY_READ_BUFFER, COPY_WRITE_BUFFER, 0, 0, size as isize) };
    }

    /// Binds a buffer to `COPY_READ_BUFFER`, if it exists.
    pub fn buffer_size(&mut self, name: u32) -> Option<u64> {
        let mut size = 0;
        // SAFETY: the context is current, and the size has its place.
        unsafe {
            ((self.gl.IsBuffer)(name) != 0).then(|| self.bind_buffer(COPY_READ_BUFFER, name))?;
            (self.gl.GetBufferParameteri64v)(COPY_READ_BUFFER, BUFFER_SIZE, &mut size);
        }
        Some(size as u64)
    }

    /// Binds a new 2D texture with no storage, which goes on drop.
    pub fn scratch_texture(&mut self) -> u32 {
        let mut name = 0;
        // SAFETY: one name has its place.
        unsafe { (self.gl.GenTextures)(1, &mut name) };
        self.undo.push(Undo::DeleteTexture(name));
        self.bind(self.gl.BindTexture, TEXTURE_2D, TEXTURE_BINDING_2D, name);
        name
    }

    /// Makes pixels go to or come from a buffer, unchanged and with no gaps. It is not for OpenGL ES.
    pub fn pass_pixels(&mut self, way: Way, buffer: u32) {
        let (gl, ([target, binding, alignment], zeros)) = (self.gl, if way == Way::Read { PACKING } else { UNPACKING });
        self.bind(gl.BindBuffer, target, binding, buffer);
        for (name, value) in zeros.map(|name| (name, 0)).into_iter().chain([(alignment, 1)]) {
            self.undo.push(Undo::Store(name, gl.integer(name)));
            // SAFETY: the context is current.
            unsafe { (gl.PixelStorei)(name, value) };
        }
        if gl.integer(CONTEXT_PROFILE_MASK) as u32 & CONTEXT_COMPATIBILITY_PROFILE_BIT == 0 {
            return;
        }
        let ones = [RED_SCALE, GREEN_SCALE, BLUE_SCALE, ALPHA_SCALE].map(|name| (name, 1.0));
        let zeros = [RED_BIAS, GREEN_BIAS, BLUE_BIAS, ALPHA_BIAS, MAP_COLOR].map(|name| (name, 0.0));
        for (name, value) in ones.into_iter().chain(zeros) {
            let mut old = value;
            // SAFETY: the profile has these settings, and each has one value.
            unsafe { ((gl.GetFloatv)(name, &mut old), (gl.PixelTransferf)(name, value)) };
            self.undo.push(Undo::Transfer(name, old));
        }
    }
}

impl Drop for Changes<'_> {
    fn drop(&mut self) {
        for undo in self.undo.drain(..).rev() {
            // SAFETY: the context is still current, and has each function that made a change.
            unsafe {
                match undo {
                    Undo::Bind(function, target, name) => function(target, name),
                    Undo::Store(name, value) => (self.gl.PixelStorei)(name, value),
                    Undo::Transfer(name, value) => (self.gl.PixelTransferf)(name, value),
                    Undo::DeleteTexture(name) => (self.gl.DeleteTextures)(1, &name),
                }
            }
        }
    }
}
