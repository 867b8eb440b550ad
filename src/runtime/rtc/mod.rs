//! hipRTC's programs and linkers. They need a compiler and no device.

mod linker;
mod program;

pub use linker::{LinkOptions, Linker, LogBuffer};
pub use program::Program;

use crate::compiler::{self, Toolchain};
pub use crate::compiler::{Packaging, Source};
use crate::util::{log, os_loader};

fn toolchain() -> compiler::Result<Toolchain> {
    let library = os_loader::own_path().and_then(|path| path.canonicalize().ok());
    // Many programs never show the log.
    Toolchain::find(library.as_deref().and_then(|path| path.ancestors().nth(2)))
        .inspect_err(|error| log::notice(&format!("hipRTC: {error}")))
}
