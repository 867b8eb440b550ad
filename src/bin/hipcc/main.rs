//! `hipcc`: clang, set up to build HIP programs that run on hipvk. It takes clang's options.

use std::error::Error;
use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::{Command, ExitCode};
use std::{env, iter};

use hipvk::compiler::Toolchain;

const HELP: &str = "usage: hipcc [clang's options] FILE...

Compiles .hip, .cu and C++ files as HIP, and links the program to hipvk.

  --offload-arch=TARGET  the processor to compile for; repeatable (default: HIPVK_ARCH, or gfx1100)
  --genco                write only device code, for hipModuleLoad
  --version              show the versions of HIP's headers and of clang
  -v                     show what runs
  --help-hidden          list clang's options

The compiler is the one under HIP_PATH or ROCM_PATH, or else the one that scripts/install fetched, or an installed one.";

const HIP_SUFFIXES: [&str; 6] = ["hip", "cu", "cpp", "cc", "cxx", "C"];
const STOP_BEFORE_LINKING: [&str; 9] =
    ["-c", "-S", "-E", "-M", "-MM", "-fsyntax-only", "--genco", "--offload-device-only", "--cuda-device-only"];
/// After these, a word that looks like a source file is none.
const TAKE_A_VALUE: [&str; 10] =
    ["-o", "-include", "-MF", "-MT", "-MQ", "-D", "-I", "-Xclang", "-Xlinker", "-main-file-name"];

fn main() -> ExitCode {
    run().unwrap_or_else(|cause| {
        eprintln!("hipcc: {cause}");
        ExitCode::FAILURE
    })
}

fn run() -> Result<ExitCode, Box<dyn Error>> {
    let words: Vec<_> = env::args_os().skip(1).collect();
    if words.is_empty() || words.iter().any(|word| word == "--help" || word == "-h") {
        println!("{HELP}");
        return Ok(ExitCode::from(if words.is_empty() { 2 } else { 0 }));
    }
    let program = env::current_exe()?.canonicalize()?;
    let home = program.ancestors().nth(2).ok_or("hipcc belongs in the bin folder that scripts/build writes")?;
    let toolchain = Toolchain::find(Some(home))?;
    if words.iter().any(|word| word == "--version") {
        let [major, minor, patch] = toolchain.version;
        println!("HIP version: {major}.{minor}.{patch}");
    }
    let status = command(&toolchain, home, &words).status();
    let status = status.map_err(|error| format!("cannot run {}: {error}", toolchain.clang.display()))?;
    Ok(ExitCode::from(status.code().map_or(1, |code| code as u8)))
}

fn command(toolchain: &Toolchain, home: &Path, words: &[OsString]) -> Command {
    let starts = |start: &str| words.iter().any(|word| word.as_encoded_bytes().starts_with(start.as_bytes()));
    let mut command = toolchain.command();
    command.args(["-O3", "-Wno-unused-command-line-argument"]);
    // conda-forge's clang would hide the machine's headers and libraries behind its own few.
    if Path::new("/usr/include/stdio.h").exists() {
        command.arg("--sysroot=/");
    }
    if !["--offload-arch=", "--amdgpu-target=", "--cuda-gpu-arch="].into_iter().any(starts) {
        command.arg(format!("--offload-arch={}", hipvk::processor()));
    }
    // Options for the linker would count as inputs, and `hipcc -v` has none.
    let has_input = words.iter().any(|word| !word.as_encoded_bytes().starts_with(b"-"));
    let links = has_input && !words.iter().any(|word| STOP_BEFORE_LINKING.iter().any(|option| word == option));
    if links {
        let libraries = home.join("lib");
        command.args(["--hip-link", "-no-hip-rt", "-fuse-ld=lld", "-pthread"]);
        command.arg("-L").arg(&libraries).args(["-Xlinker", "-rpath", "-Xlinker"]).arg(&libraries);
    }
    command.args(translated(words, !starts("-x")));
    if links {
        command.arg("-lamdhip64");
    }
    command
}

/// Turns the words that only AMD's hipcc knows into clang's, and marks source files as HIP.
fn translated(words: &[OsString], mark_sources: bool) -> Vec<OsString> {
    let mut result = Vec::new();
    for (before, word) in iter::once(&OsString::new()).chain(words).zip(words) {
        let is_file = !word.as_encoded_bytes().starts_with(b"-") && !TAKE_A_VALUE.iter().any(|option| before == option);
        let suffix = Path::new(word).extension().and_then(OsStr::to_str).filter(|_| is_file && mark_sources);
        let marked = |language: &str| ["-x".into(), language.into(), word.clone(), "-x".into(), "none".into()];
        match (word.to_str().and_then(|word| word.strip_prefix("--amdgpu-target=")), suffix) {
            (Some(targets), _) => result.push(format!("--offload-arch={targets}").into()),
            _ if word == "--genco" => result.push("--offload-device-only".into()),
            (_, Some(suffix)) if HIP_SUFFIXES.contains(&suffix) => result.extend(marked("hip")),
            (_, Some("c")) => result.extend(marked("c")),
            _ => result.push(word.clone()),
        }
    }
    result
}
