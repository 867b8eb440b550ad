//! `hipcc`: clang, set up to build HIP programs that run on hipvk. It takes clang's options.

use std::env;
use std::error::Error;
use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::{Command, ExitCode};

use hipvk::compiler::Toolchain;

const HELP: &str = "usage: hipcc [clang's options] FILE...

Compiles .hip, .cu and C++ files as HIP, and links the program to hipvk.

  --offload-arch=TARGET  the processor to compile for; repeatable (default and `native`: HIPVK_ARCH, or gfx1100)
  --genco                write only device code, for hipModuleLoad
  --version              show the versions of HIP's headers and of clang
  -v                     show what runs
  --help-hidden          list clang's options

The compiler is the one under HIP_PATH or ROCM_PATH, or else the one that scripts/install fetched, or an installed one.";

const HIP_SUFFIXES: [&str; 6] = ["hip", "cu", "cpp", "cc", "cxx", "C"];
const STOP_BEFORE_LINKING: [&str; 9] =
    ["-c", "-S", "-E", "-M", "-MM", "-fsyntax-only", "--genco", "--offload-device-only", "--cuda-device-only"];
/// After these comes a value, which is no file and no option even if it looks like one.
const TAKE_A_VALUE: &str = "-o -include -MF -MT -MQ -D -I -main-file-name -mllvm -Xclang -Xlinker -Xassembler \
    -Xpreprocessor -Xoffload-linker -Xarch_host -Xarch_device";
const NAME_TARGETS: [&str; 3] = ["--offload-arch=", "--amdgpu-target=", "--cuda-gpu-arch="];

fn main() -> ExitCode {
    run().unwrap_or_else(|cause| {
        eprintln!("hipcc: {cause}");
        ExitCode::FAILURE
    })
}

fn run() -> Result<ExitCode, Box<dyn Error>> {
    let words: Vec<_> = env::args_os().skip(1).collect();
    if words.is_empty() || has_option(&words, |word| word == "--help" || word == "-h") {
        println!("{HELP}");
        return Ok(ExitCode::from(if words.is_empty() { 2 } else { 0 }));
    }
    let program = env::current_exe()?.canonicalize()?;
    let home = program.ancestors().nth(2).ok_or("hipcc belongs in the bin folder that scripts/build writes")?;
    let toolchain = Toolchain::find(Some(home))?;
    if has_option(&words, |word| word == "--version") {
        let [major, minor, patch] = toolchain.version;
        println!("HIP version: {major}.{minor}.{patch}");
    }
    let status = command(&toolchain, home, &words).status();
    let status = status.map_err(|error| format!("cannot run {}: {error}", toolchain.clang.display()))?;
    Ok(ExitCode::from(status.code().map_or(1, |code| code as u8)))
}

fn command(toolchain: &Toolchain, home: &Path, words: &[OsString]) -> Command {
    let mut command = toolchain.command();
    command.args(["-O3", "-Wno-unused-command-line-argument"]);
    // conda-forge's clang would hide the machine's headers and libraries behind its own few.
    if Path::new("/usr/include/stdio.h").exists() {
        command.arg("--sysroot=/");
    }
    if !has_option(words, |word| targets_in(word).is_some()) {
        command.arg(format!("--offload-arch={}", hipvk::processor()));
    }
    // Options for the linker would count as inputs, and `hipcc -v` has none.
    let has_input = words.iter().any(|word| !word.as_encoded_bytes().starts_with(b"-"));
    let links = has_input && !has_option(words, |word| STOP_BEFORE_LINKING.contains(&word));
    if links {
        let libraries = home.join("lib");
        command.args(["--hip-link", "-no-hip-rt", "-fuse-ld=lld", "-pthread"]);
        command.arg("-L").arg(&libraries).args(["-Xlinker", "-rpath", "-Xlinker"]).arg(&libraries);
    }
    command.args(translated(words));
    if links {
        command.arg("-lamdhip64");
    }
    command
}

/// Each word, and whether it is the value of the one before.
fn with_roles(words: &[OsString]) -> impl Iterator<Item = (&OsString, bool)> {
    words.iter().scan(false, |wants_value, word| {
        let is_value = *wants_value;
        *wants_value = !is_value && TAKE_A_VALUE.split(' ').any(|option| word == option);
        Some((word, is_value))
    })
}

fn has_option(words: &[OsString], is_it: impl Fn(&str) -> bool) -> bool {
    with_roles(words).any(|(word, is_value)| !is_value && word.to_str().is_some_and(&is_it))
}

fn targets_in(word: &str) -> Option<&str> {
    NAME_TARGETS.iter().find_map(|option| word.strip_prefix(option))
}

/// Turns the words that only AMD's hipcc knows into clang's, and marks source files as HIP.
fn translated(words: &[OsString]) -> Vec<OsString> {
    let names_language = has_option(words, |word| word.starts_with("-x"));
    let mut result = Vec::new();
    for (word, is_value) in with_roles(words) {
        let may_be_source = !names_language && !word.as_encoded_bytes().starts_with(b"-");
        let suffix = Path::new(word).extension().and_then(OsStr::to_str).filter(|_| may_be_source);
        let marked = |language: &str| ["-x".into(), language.into(), word.clone(), "-x".into(), "none".into()];
        match (word.to_str().and_then(targets_in), suffix) {
            _ if is_value => result.push(word.clone()),
            // clang would look for an AMD GPU.
            (Some("native"), _) => result.push(format!("--offload-arch={}", hipvk::processor()).into()),
            (Some(targets), _) => result.push(format!("--offload-arch={targets}").into()),
            _ if word == "--genco" => result.push("--offload-device-only".into()),
            (_, Some(suffix)) if HIP_SUFFIXES.contains(&suffix) => result.extend(marked("hip")),
            (_, Some("c")) => result.extend(marked("c")),
            _ => result.push(word.clone()),
        }
    }
    result
}
