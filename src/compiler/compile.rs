//! HIP source to a code object, or to bitcode for a later link.

use std::ffi::CString;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::PathBuf;

use super::toolchain::joined;
use super::workspace::Workspace;
use super::{Result, Toolchain, appended_options, names};

const PRELUDE: &str = include_str!("prelude.h");
const INTEGERS: &[u8] = include_bytes!("integers.h");

#[derive(Default, Hash)]
pub struct Source {
    /// For diagnostics and `__FILE__`.
    pub name: String,
    pub text: Vec<u8>,
    /// Each as its name in an `#include`, and its text.
    pub headers: Vec<(String, Vec<u8>)>,
    /// Kernels and variables to instantiate, and to find the symbols of.
    pub expressions: Vec<String>,
}

#[derive(Default)]
pub struct Compiled {
    pub code: Vec<u8>,
    /// Whether `-fgpu-rdc` made `code` bitcode.
    pub is_bitcode: bool,
    /// The symbol of each expression, if it has one.
    pub symbols: Vec<Option<CString>>,
    pub log: String,
}

/// `processor` gives the target when the options name none.
pub fn compile(
    toolchain: &Toolchain,
    source: &Source,
    options: &[String],
    processor: impl FnOnce() -> &'static str,
) -> Result<Compiled> {
    let options = Options::new(options.iter().cloned().chain(appended_options("HIPRTC_COMPILE_OPTIONS_APPEND")));
    let target = options.target.as_deref().unwrap_or_else(|| processor());
    let workspace = Workspace::new()?;
    let prelude = workspace.write("__hiprtc_prelude.h", PRELUDE.as_bytes())?;
    let main = workspace.write("__hiprtc_source", &main_file(source))?;
    let headers = headers(&workspace, source)?;
    // The names of `static` kernels hold this, and by default it would depend on the temporary folder.
    let unit = BuildHasherDefault::<DefaultHasher>::new().hash_one((source, &options.rest));

    let clang = |last: &[&str]| {
        let mut command = toolchain.command();
        command.args(["--offload-device-only", "--no-gpu-bundle-output", "-D__HIPCC_RTC__", "-O3"]);
        // AMD's default is C++14 up to ROCm 6. These two keep such source compiling.
        command.args(["-std=c++17", "-Wno-register", "-Wno-dynamic-exception-spec"]);
        command.args([format!("--offload-arch={target}"), format!("-cuid={unit:x}")]);
        for (part, number) in ["MAJOR", "MINOR", "PATCH"].iter().zip(toolchain.version) {
            command.arg(format!("-DHIP_VERSION_{part}={number}"));
        }
        command.arg("-ivfsoverlay").arg(&headers).arg(joined("-I", workspace.folder()));
        command.arg("-include").arg(&prelude).args(["-x", "hip"]).arg(&main).args(&options.rest).args(last);
        command
    };
    let is_bitcode = options.relocatable;
    let (code, log) =
        workspace.run(clang(if is_bitcode { &["-c", "-emit-llvm"] } else { &["-c"] }), "__hiprtc_code")?;
    let mut symbols = Vec::new();
    if !source.expressions.is_empty() {
        let front_end = clang(&["-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-nogpulib", "-w"]);
        let (text, _) = workspace.run(front_end, "__hiprtc_names")?;
        symbols = names::symbols(&String::from_utf8_lossy(&text), source.expressions.len());
    }
    Ok(Compiled { code, is_bitcode, symbols, log })
}

#[derive(Debug, Default, PartialEq)]
struct Options {
    target: Option<String>,
    relocatable: bool,
    rest: Vec<String>,
}

impl Options {
    fn new(words: impl Iterator<Item = String>) -> Self {
        let mut options = Self::default();
        for word in words.filter(|word| !word.is_empty() && word != "-hip-pch") {
            match word.split_once('=') {
                // A program is for one target, and AMD takes the first.
                Some(("--offload-arch" | "--gpu-architecture", target)) => {
                    options.target.get_or_insert_with(|| target.to_owned());
                    continue;
                }
                None if word == "-fgpu-rdc" || word == "-fno-gpu-rdc" => options.relocatable = word == "-fgpu-rdc",
                _ => {}
            }
            options.rest.push(word);
        }
        options
    }
}

fn main_file(source: &Source) -> Vec<u8> {
    let line = format!("#line 1 {}\n", quoted(&source.name));
    let text = source.text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&source.text);
    [line.as_bytes(), text, names::definitions(&source.expressions).as_bytes()].concat()
}

/// Writes the headers, and the overlay that gives them their names. No name reaches the real file system.
fn headers(workspace: &Workspace, source: &Source) -> Result<PathBuf> {
    let mut roots = Vec::new();
    let given = source.headers.iter().map(|(name, text)| (name.as_str(), text.as_slice()));
    for (index, (name, text)) in
        given.chain([("bits/stdint-intn.h", INTEGERS), ("bits/stdint-uintn.h", INTEGERS)]).enumerate()
    {
        let real = workspace.write(&format!("__hiprtc_header_{index}"), text)?;
        let [name, real] = [workspace.folder().join(name), real].map(|path| quoted(&path.to_string_lossy()));
        roots.push(format!("{{type: file, name: {name}, external-contents: {real}}}"));
    }
    let overlay = format!("{{version: 0, use-external-names: false, roots: [{}]}}", roots.join(", "));
    workspace.write("__hiprtc_overlay", overlay.as_bytes())
}

/// A string literal that C and YAML read alike.
fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_target_counts_and_other_options_pass() {
        let words = ["--gpu-architecture=gfx1030", "", "-DA=b c", "-hip-pch", "--offload-arch=gfx900", "-fgpu-rdc"];
        let rest = vec!["-DA=b c".into(), "-fgpu-rdc".into()];
        let wanted = Options { target: Some("gfx1030".into()), relocatable: true, rest };
        assert_eq!(Options::new(words.into_iter().map(String::from)), wanted);
    }
}
