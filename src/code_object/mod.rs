//! The containers that AMD machine code arrives in.
//!
//! A program registers a [`FatBinary`]: an offload bundle, perhaps compressed, with one
//! [`CodeObject`] per [`Target`]. A code object is an ELF shared object that holds the code, a
//! [`KernelDescriptor`] per kernel, the device variables, and a note with each [`Kernel`]'s metadata.
//! A [`PackedBinary`] has its code objects in archives beside it instead.
//!
//! Every input is untrusted: a bad one gives an [`Error`], never a panic.

#![forbid(unsafe_code)]

mod archive;
mod bundle;
mod compressed;
mod descriptor;
mod error;
mod externals;
mod host;
mod image;
mod kernel;
mod length;
mod lines;
mod loaded;
mod metadata;
mod msgpack;
mod packed;
mod source;
mod symbols;
mod target;

pub use archive::{Archive, Member};
pub use bundle::{Entry, FatBinary, list_targets};
pub use descriptor::{DenormalMode, FloatMode, KernelDescriptor, RoundMode};
pub use error::{Error, Result};
pub use externals::define_externals;
pub use host::HostBundles;
pub use image::{Relocation, RelocationKind, Segment};
pub use kernel::{Argument, Kernel, KernelKind, ValueKind};
pub use length::{image_length, wrapped_image};
pub use lines::SourceLine;
pub use loaded::CodeObject;
pub use metadata::PrintfFormat;
pub use packed::{PackedBinary, PackedUnit, packed_wrapper};
pub use symbols::Symbol;
pub use target::Target;
