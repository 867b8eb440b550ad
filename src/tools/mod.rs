//! What the `hipvk` command and the fuzz targets need of the library besides the translator. It is no stable interface.

pub use crate::runtime::code::Translator;
pub use crate::runtime::code::target::{choose_for, processor_for};
pub use crate::runtime::survey::{Finding, survey};
pub use crate::runtime::{visible, visible_list};
pub use crate::util::log::mute_notices;
pub use crate::util::os_private::largest_file;
pub use crate::vulkan::AdapterKind;

pub mod cache {
    pub use crate::util::cache::{Cache, Entry, Key, Kind, shared};
}

pub mod findings {
    pub use crate::util::findings::{FAULTS, RUNS, VARIABLE};
}

pub mod names {
    pub use crate::util::names::{demangled, printable};
}

pub mod printf {
    pub use crate::runtime::services::format::{Arguments, format};
}

pub mod timeline {
    pub use crate::util::journal::Buffer;
    pub use crate::util::timeline::{Event, Record, VARIABLE, Work, now};
}

/// Whether an export does nothing but return `hipErrorNotSupported`.
pub fn is_refused(name: &str) -> bool {
    include_str!(concat!(env!("OUT_DIR"), "/refused.txt")).lines().any(|refused| refused == name)
}
