//! The `hipvk` command.

mod cache;
mod check;
mod imports;
mod info;
mod kernels;
mod memory_check;
mod options;
mod os;
mod output;
mod perfetto;
mod precompile;
mod records;
mod redirect;
mod run;
mod trace;
mod translate;

use std::io;
use std::process::ExitCode;

use clap::{ArgMatches, Command};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The status of a command that could not do its work. Status 1 is for a finding.
const FAILURE: u8 = 2;

fn main() -> ExitCode {
    type Run = fn(&ArgMatches) -> Result<ExitCode>;
    let commands: [(Command, Run, u8); 6] = [
        (run::command(), run::run, run::OWN_FAILURE),
        (info::command(), info::run, FAILURE),
        (check::command(), check::run, FAILURE),
        (precompile::command(), precompile::run, FAILURE),
        (cache::command(), cache::run, FAILURE),
        (translate::command(), translate::run, FAILURE),
    ];
    let matches = Command::new("hipvk")
        .about("Runs, inspects and traces HIP programs on Vulkan compute")
        .version(env!("CARGO_PKG_VERSION"))
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands(commands.iter().map(|(command, ..)| command))
        .get_matches();
    let (name, options) = matches.subcommand().expect("a command is required");
    let (_, run, failure) = commands.iter().find(|(command, ..)| command.get_name() == name).expect("it was parsed");
    run(options).unwrap_or_else(|cause| {
        // A reader such as `head` may leave early.
        if cause.downcast_ref::<io::Error>().is_none_or(|error| error.kind() != io::ErrorKind::BrokenPipe) {
            eprintln!("hipvk: {}", output::printable(&cause.to_string()));
        }
        ExitCode::from(*failure)
    })
}
