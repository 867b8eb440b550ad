//! The Rust that scripts/build.rs makes from the lists of exports.

mod definitions;
mod hip;
mod hooks;
mod hsa;

use crate::Result;

/// The name and the text of each file.
pub fn files() -> Result<[(&'static str, String); 4]> {
    let ((exports, hooks, refused), (tables, refused_in_hsa)) = (hip::generate()?, hsa::generate()?);
    Ok([("exports.rs", exports), ("hooks.rs", hooks), ("hsa.rs", tables), ("refused.txt", refused + &refused_in_hsa)])
}
