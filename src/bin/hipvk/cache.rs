//! `hipvk cache`: shows and clears the disk cache.

use std::process::ExitCode;

use clap::{ArgMatches, Command};
use hipvk::tools::cache::{Cache, Kind};
use serde_json::json;

use crate::output::{self, size};
use crate::{Result, options};

pub fn command() -> Command {
    Command::new("cache")
        .about("Shows the cache of translated kernels, or clears it")
        .after_help("HIPVK_CACHE_DIR moves the cache. HIPVK_CACHE_SIZE bounds it, as in 500M or 4G; 0 turns it off.")
        .disable_help_subcommand(true)
        .subcommand(Command::new("clear").about("Removes every entry; running programs are not harmed"))
        .arg(options::json().global(true))
}

pub fn run(options: &ArgMatches) -> Result<ExitCode> {
    let cache = Cache::from_environment().map_err(|why| format!("there is no cache: {why}"))?;
    let folder = cache.folder().to_string_lossy();
    if options.subcommand().is_some() {
        cache.clear().map_err(|error| format!("cannot clear {folder}: {error}"))?;
    }
    let entries = cache.list().map_err(|error| format!("cannot read {folder}: {error}"))?;
    let bytes = entries.iter().map(|entry| entry.bytes).sum();
    let limit = if cache.limit() == 0 { "(the cache is off)".into() } else { format!("of {}", size(cache.limit())) };
    let mut lines = vec![format!("folder     {folder}"), format!("size       {} {limit}", size(bytes))];
    let mut data = json!({"folder": folder, "bytes": bytes, "limit": cache.limit()});
    for kind in Kind::ALL {
        let (name, count) = (format!("{}s", kind.name()), entries.iter().filter(|entry| entry.kind == kind).count());
        lines.push(format!("{name:10} {count}"));
        data[name] = count.into();
    }
    output::print(options, &data, &lines)?;
    Ok(ExitCode::SUCCESS)
}
