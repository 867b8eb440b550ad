//! Bitcode to a code object.

use object::read::archive::ArchiveFile;

use super::workspace::Workspace;
use super::{Error, Result, Toolchain, appended_options};
use crate::code_object::FatBinary;

#[derive(Clone, Copy)]
pub enum Packaging {
    /// Bitcode, or LLVM's text.
    Plain,
    /// An offload bundle, as `hipcc -fgpu-rdc --offload-device-only -c` writes.
    Bundle,
    /// An `ar` archive of bundles.
    Archive,
}

/// The modules for `processor` in an input.
pub fn unpack(input: &[u8], packaging: Packaging, processor: &str) -> Result<Vec<Vec<u8>>> {
    let rejected = |error: &dyn std::fmt::Display| Error::Rejected(format!("error: {error}\n"));
    match packaging {
        Packaging::Plain => Ok(vec![input.to_vec()]),
        Packaging::Bundle => {
            let bundle = FatBinary::parse(input).map_err(|error| rejected(&error))?;
            let entry = bundle.entries().iter().find(|entry| entry.target.processor == processor);
            let entry = entry.ok_or_else(|| rejected(&format!("the bundle holds no bitcode for {processor}")))?;
            Ok(vec![bundle.bytes(entry).map_err(|error| rejected(&error))?.to_vec()])
        }
        Packaging::Archive => {
            let mut modules = Vec::new();
            for member in ArchiveFile::parse(input).map_err(|error| rejected(&error))?.members() {
                let bundle = member.and_then(|member| member.data(input)).map_err(|error| rejected(&error))?;
                modules.extend(unpack(bundle, Packaging::Bundle, processor)?);
            }
            Ok(modules)
        }
    }
}

/// Returns the code object and the compiler's diagnostics.
pub fn link(
    toolchain: &Toolchain,
    modules: &[Vec<u8>],
    options: &[String],
    processor: &str,
) -> Result<(Vec<u8>, String)> {
    if modules.is_empty() {
        return Err(Error::Rejected("error: there is nothing to link\n".into()));
    }
    let workspace = Workspace::new()?;
    let mut command = toolchain.command();
    command.args(["--target=amdgcn-amd-amdhsa", &format!("-mcpu={processor}"), "-flto", "-O3", "-x", "ir"]);
    for (index, module) in modules.iter().enumerate() {
        command.arg(workspace.write(&format!("input-{index}"), module)?);
    }
    let options = [options, &appended_options("HIPRTC_LINK_OPTIONS_APPEND")].concat();
    command.args(&options);
    // The linker generates the code, and clang does not hand these on to it.
    for pair in options.windows(2).filter(|pair| pair[0] == "-mllvm") {
        command.args(["-Xlinker", "-mllvm", "-Xlinker", &pair[1]]);
    }
    workspace.run(command, "code")
}
