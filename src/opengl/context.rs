//! The thread's context: what it can do, and whose objects it sees.

use std::ffi::{CStr, c_char};
use std::marker::PhantomData;
use std::ops::Deref;

use super::constants::*;
use super::functions::{self, Functions};
use super::state::Changes;
use super::{Error, Result};

/// The thread's current context, for the length of one call of the program's. It is OpenGL 3.2, OpenGL ES 3.0 or later.
pub struct Gl {
    functions: &'static Functions,
    pub(super) version: (u32, u32),
    pub(super) is_es: bool,
    _on_this_thread: PhantomData<*const ()>,
}

impl Deref for Gl {
    type Target = Functions;

    fn deref(&self) -> &Functions {
        self.functions
    }
}

/// # Safety
/// `pointer` is null or one of the context's strings.
unsafe fn text<'a>(pointer: *const c_char) -> &'a str {
    // SAFETY: as this function requires.
    if pointer.is_null() { "" } else { unsafe { CStr::from_ptr(pointer) }.to_str().unwrap_or_default() }
}

fn parse_version(text: &str) -> Option<(u32, u32)> {
    let mut numbers = text.split(|c: char| !c.is_ascii_digit()).filter_map(|number| number.parse().ok());
    numbers.next().zip(numbers.next())
}

impl Gl {
    pub fn current() -> Result<Option<Self>> {
        let Some(functions) = functions::current() else { return Ok(None) };
        // SAFETY: every context has this query.
        let about = unsafe { text((functions.GetString)(VERSION)) };
        let (version, is_es) = (parse_version(about).unwrap_or_default(), about.starts_with("OpenGL ES"));
        if version < if is_es { (3, 0) } else { (3, 2) } {
            return Err(Error::Unsupported("the context is too old; ask for OpenGL 3.2 or OpenGL ES 3.0"));
        }
        let gl = Self { functions, version, is_es, _on_this_thread: PhantomData };
        // The program's own errors would pass for ours. AMD's runtime drops them too.
        _ = gl.check();
        Ok(Some(gl))
    }

    /// Fails if a command has failed since the last check.
    pub(super) fn check(&self) -> Result<()> {
        // A lost context may report its error for ever.
        const MOST_FLAGS: usize = 16;
        // SAFETY: the context is current.
        let errors = std::iter::repeat_with(|| unsafe { (self.GetError)() });
        match errors.take(MOST_FLAGS).take_while(|error| *error != NO_ERROR).reduce(|first, _| first) {
            None => Ok(()),
            Some(OUT_OF_MEMORY) => Err(Error::OutOfMemory),
            Some(error) => Err(Error::Driver(error)),
        }
    }

    /// Waits for all of the context's commands.
    pub fn finish(&self) -> Result<()> {
        // SAFETY: the context is current.
        unsafe { (self.Finish)() };
        self.check()
    }

    /// For a name that has one value.
    pub(super) fn integer(&self, name: u32) -> i32 {
        let mut value = 0;
        // SAFETY: the context is current, and the value has its place.
        unsafe { (self.GetIntegerv)(name, &mut value) };
        value
    }

    pub(super) fn has(&self, extension: &str) -> bool {
        // SAFETY: the index is that of an extension.
        (0..self.integer(NUM_EXTENSIONS) as u32)
            .any(|at| unsafe { text((self.GetStringi)(EXTENSIONS, at)) } == extension)
    }

    /// The UUIDs of the device and of the driver, if the context can import their memory.
    pub fn identity(&self) -> Option<[[u8; 16]; 2]> {
        (self.has("GL_EXT_memory_object_fd") && self.integer(NUM_DEVICE_UUIDS_EXT) == 1).then(|| {
            let (mut device, mut driver) = ([0; 16], [0; 16]);
            // SAFETY: the extension has these queries, and a UUID has 16 bytes.
            unsafe {
                (self.GetUnsignedBytei_vEXT)(DEVICE_UUID_EXT, 0, device.as_mut_ptr());
                (self.GetUnsignedBytevEXT)(DRIVER_UUID_EXT, driver.as_mut_ptr());
            }
            [device, driver]
        })
    }
}

/// The contexts that share objects with the one it was made in. In any other, the same names mean other objects.
///
/// OpenGL has no query for that, so this is a buffer whose contents no other has.
pub struct ShareGroup {
    pub(super) buffer: u32,
    pub stamp: [u64; 2],
}

impl ShareGroup {
    pub const STAMP_BYTES: u64 = 16;

    /// `unique` is a number that no other call gets.
    pub fn new(gl: &Gl, unique: u64) -> Result<Self> {
        let mut changes = Changes::new(gl);
        let group =
            Self { buffer: changes.new_buffer(COPY_READ_BUFFER), stamp: [u64::from_le_bytes(*b"hipvk gl"), unique] };
        // SAFETY: the stamp has this size.
        unsafe {
            (gl.BufferData)(COPY_READ_BUFFER, Self::STAMP_BYTES as isize, group.stamp.as_ptr().cast(), STATIC_READ)
        };
        gl.check().map(|()| group)
    }

    pub fn includes(&self, gl: &Gl) -> bool {
        let mut changes = Changes::new(gl);
        if changes.buffer_size(self.buffer) != Some(Self::STAMP_BYTES) {
            return false;
        }
        // SAFETY: the buffer is bound and has the stamp's size, and the mapping is read before it ends.
        unsafe {
            let mapped = (gl.MapBufferRange)(COPY_READ_BUFFER, 0, Self::STAMP_BYTES as isize, MAP_READ_BIT);
            !mapped.is_null()
                && (mapped.cast::<[u64; 2]>().read_unaligned() == self.stamp)
                    & ((gl.UnmapBuffer)(COPY_READ_BUFFER) != 0)
        }
    }

    /// The context is one of the group.
    pub fn delete(&self, gl: &Gl) {
        // SAFETY: it is one name.
        unsafe { (gl.DeleteBuffers)(1, &self.buffer) };
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn versions_are_read_from_each_form_of_the_string() {
        let texts = ["4.6.0 NVIDIA 580.65", "OpenGL ES 3.2 Mesa 26.2.3", "4.5 (Core Profile) Mesa", ""];
        assert_eq!(texts.map(super::parse_version), [Some((4, 6)), Some((3, 2)), Some((4, 5)), None]);
    }
}
