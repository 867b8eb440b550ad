//! The `hipvk` command.

mod translate;

use std::process::ExitCode;

use clap::Command;

fn main() -> ExitCode {
    let command = Command::new("hipvk")
        .about("Tools of hipvk, a HIP runtime on Vulkan compute")
        .version(env!("CARGO_PKG_VERSION"))
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommand(translate::command());
    let result = match command.get_matches().subcommand() {
        Some(("translate", options)) => translate::run(options),
        _ => Err("no such command".into()),
    };
    result.unwrap_or_else(|cause| {
        eprintln!("hipvk: {cause}");
        ExitCode::from(2)
    })
}
