//! What the `hipvk` command needs of the library besides the translator.

pub mod cache {
    pub use crate::util::cache::{Cache, Entry, Kind, take_failure};
}
