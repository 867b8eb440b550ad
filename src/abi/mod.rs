//! HIP's C types and constants, in the layouts of ROCm 6. cbindgen makes the C header from them.
//!
//! A C enum is an integer type followed by its constants, because a caller can pass any value.
//! A nested struct or union that C leaves unnamed is called `Outer_field`.

#![allow(non_camel_case_types, non_snake_case, non_upper_case_globals)]
// HIP's special handles are small integers, not dangling pointers.
#![allow(clippy::manual_dangling_ptr)]

use std::ffi::{c_char, c_int, c_longlong, c_uchar, c_uint, c_ulonglong, c_ushort, c_void};

/// Makes `Default` give what `memset(0)` gives.
macro_rules! zero_default {
    ($($name:ty),* $(,)?) => {$(
        impl Default for $name {
            fn default() -> Self {
                // SAFETY: the type holds only numbers, raw pointers and optional function pointers.
                unsafe { std::mem::zeroed() }
            }
        }
    )*};
}

mod array;
mod batch;
mod copy;
mod device;
mod device_attribute;
mod error;
mod graph;
mod interop;
mod launch;
mod legacy;
mod library;
mod link;
mod mem_op;
mod memory;
mod pool;
mod resource;
/// cbindgen:ignore
mod rtc;
mod stream;
mod texture;
mod tracer;

pub use array::*;
pub use batch::*;
pub use copy::*;
pub use device::*;
pub use device_attribute::*;
pub use error::*;
pub use graph::*;
pub use interop::*;
pub use launch::*;
pub use legacy::*;
pub use library::*;
pub use link::*;
pub use mem_op::*;
pub use memory::*;
pub use pool::*;
pub use resource::*;
pub use rtc::*;
pub use stream::*;
pub use texture::*;
pub use tracer::*;
