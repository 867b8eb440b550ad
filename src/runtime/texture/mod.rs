//! Arrays, the copies that reach them, and texture and surface objects and references.

pub mod array;
mod copy;
pub(super) mod deferred;
mod descriptor;
mod element;
mod limits;
pub mod object;
pub mod reference;
mod sampler;

use std::sync::Arc;

pub use copy::{End, Slices, copy, fill};
pub use deferred::check;
pub use element::Element;
pub(super) use limits::describe;
#[cfg(unix)]
pub use limits::require_images;

use super::{Context, require};

pub(super) fn destroy_all(context: &Arc<Context>) {
    reference::unbind_all(context);
    object::destroy_all(context);
    array::free_all(context);
}
