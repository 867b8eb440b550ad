//! `hipvk run`: runs a program on hipvk.

use std::ffi::OsString;
use std::io::ErrorKind;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{self, ExitCode};

use clap::{Arg, ArgMatches, Command, value_parser};
use hipvk::tools;

use crate::memory_check::MemoryCheck;
use crate::trace::Trace;
use crate::{Result, options, os, redirect};

// The statuses that `env` and shells use, which few programs give themselves.
pub const OWN_FAILURE: u8 = 125;
const NOT_EXECUTABLE: u8 = 126;
const NOT_FOUND: u8 = 127;
/// As rare, and told apart from those.
const MEMORY_FAULT: u8 = 99;

pub fn command() -> Command {
    Command::new("run")
        .about("Runs a HIP program, and the programs that it starts, on hipvk")
        .after_help(
            "Every request for libamdhip64, libhiprtc or libhsa-runtime64 gets hipvk's, whatever its major, RPATH or path.\n\
             The exit status is the program's; 125 if hipvk fails, 126 if the program cannot run, 127 if it is not found.",
        )
        .arg(options::device("Show the program only this HIP device"))
        .arg(options::arch("The processor that devices claim to be [default: the best that the program holds]"))
        .arg(
            Arg::new("trace")
                .long("trace")
                .value_name("FILE")
                .value_parser(value_parser!(PathBuf))
                .help("Write a timeline for Perfetto, and list the kernels that took the most time"),
        )
        .arg(
options::flag("check-memory", "Report and hold back kernels' out-of-bounds accesses and uses after free; any gives status 99"),
        )
        .arg(
            Arg::new("program")
                .value_names(["PROGRAM", "ARGS"])
                .help("The program and its arguments")
                .required(true)
                .num_args(1..)
                .trailing_var_arg(true)
                .value_parser(value_parser!(OsString)),
        )
}

pub fn run(options: &ArgMatches) -> Result<ExitCode> {
    let mut words = options.get_many::<OsString>("program").into_iter().flatten();
    let mut program = process::Command::new(words.next().ok_or("no program")?);
    program.args(words);
    redirect::apply(&mut program)?;
    if let Some(&ordinal) = options.get_one::<u16>("device") {
        program.env("HIP_VISIBLE_DEVICES", visible_entry(ordinal)?);
    }
    if let Some(arch) = options.get_one::<String>("arch") {
        program.env("HIPVK_ARCH", arch);
    }
    let trace = options.get_one::<PathBuf>("trace").map(|path| Trace::begin(path, &mut program)).transpose()?;
    let check = options.get_flag("check-memory").then(|| MemoryCheck::begin(&mut program)).transpose()?;
    if trace.is_none() && check.is_none() {
        let error = program.exec();
        return Ok(not_started(&program, &error));
    }
    let status = match os::supervise(&mut program) {
        Ok(status) => status,
        Err(error) => return Ok(not_started(&program, &error)),
    };
    let traced = trace.map_or(Ok(()), Trace::finish);
    let has_faults = check.is_some_and(MemoryCheck::finish);
    traced?;
    Ok(if has_faults && status.code().is_some() { ExitCode::from(MEMORY_FAULT) } else { os::end_like(status) })
}

/// The entry that selects a HIP device, which is counted among those that are visible already.
fn visible_entry(ordinal: u16) -> Result<String> {
    let Some((name, list)) = tools::visible_list() else { return Ok(ordinal.to_string()) };
    let entry = tools::visible(&list, usize::MAX).get(usize::from(ordinal)).map(usize::to_string);
    Ok(entry.ok_or_else(|| format!("{name}={list:?} leaves no device {ordinal}; `hipvk info` lists the devices"))?)
}

fn not_started(program: &process::Command, error: &std::io::Error) -> ExitCode {
    eprintln!("hipvk: cannot run {}: {error}", program.get_program().display());
    ExitCode::from(if error.kind() == ErrorKind::NotFound { NOT_FOUND } else { NOT_EXECUTABLE })
}
