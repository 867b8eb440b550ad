//! Reads and writes a program's OpenGL objects, in the context that is current on the thread. It knows nothing of HIP.
//!
//! OpenGL cannot export its objects, so their contents pass through a [`Ferry`]. Every call leaves the context's state as
//! it found it, except that it clears the error flags.

mod constants;
mod context;
mod ferry;
mod functions;
mod object;
mod state;

pub use context::{Gl, ShareGroup};
pub use ferry::Ferry;
pub use object::{Contents, Image, Number, Object};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("no such OpenGL object, or it has no storage")]
    NoObject,
    #[error("OpenGL is out of memory")]
    OutOfMemory,
    #[error("{0}")]
    Unsupported(&'static str),
    #[error(
        "OpenGL gave the error {0:#x}; an object must not be mapped in OpenGL or change its shape while HIP has it"
    )]
    Driver(u32),
}

/// Which way contents go, as seen from the program's object.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Way {
    Read,
    Write,
}
