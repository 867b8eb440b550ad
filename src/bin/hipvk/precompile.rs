//! `hipvk precompile`: fills the cache with a file's kernels.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use clap::{Arg, ArgAction, ArgMatches, Command};
use hipvk::tools::{self, Translator, cache};
use serde_json::json;

use crate::output::{self, count, size};
use crate::{Result, kernels, options};

pub fn command() -> Command {
    Command::new("precompile")
        .about("Fills the cache with the kernels of a program, library or code object, on every core")
        .after_help(
            "The work that all launches of a kernel share is always saved. The rest depends on the launch, so it is done\n\
             for a likely one: the kernel's launch bounds or else 256 threads, aligned arguments, and no dynamic LDS.\n\
             The exit status is 0 if every kernel was translated and kept, 1 if not, and 2 if nothing could be done.",
        )
        .arg(options::file())
        .arg(options::device("Compile for this HIP device [default: 0]"))
        .arg(options::arch("Take this target where the file has it [default: the best that it holds]"))
        .arg(
            Arg::new("block")
                .long("block")
                .value_name("X[,Y[,Z]]")
                .action(ArgAction::Append)
                .value_parser(parse_block)
                .help("Compile for this block size, where a kernel allows it; can be repeated"),
        )
        .arg(Arg::new("kernel").long("kernel").value_name("TEXT").help("Only kernels whose name holds this text"))
        .arg(options::json())
}

fn parse_block(text: &str) -> std::result::Result<[u32; 3], &'static str> {
    let mut sizes: Vec<u32> = text.split(',').map(|size| size.parse().unwrap_or(0)).collect();
    sizes.resize(sizes.len().max(3), 1);
    let fits = (1..=1024).contains(&sizes.iter().fold(1u32, |threads, size| threads.saturating_mul(*size)));
    sizes.try_into().ok().filter(|_| fits).ok_or("give up to three sizes whose product is 1 to 1024, such as 16,16")
}

pub fn run(options: &ArgMatches) -> Result<ExitCode> {
    let start = Instant::now();
    let path = options.get_one::<PathBuf>("file").ok_or("no file")?;
    cache::Cache::from_environment().map_err(|why| format!("there is no cache: {why}"))?;
    let cache = cache::shared().ok_or("the cache is off, because HIPVK_CACHE_SIZE is 0")?;
    let unwritable = |error| format!("cannot write to {}: {error}; set HIPVK_CACHE_DIR", cache.folder().display());
    cache.prepare().map_err(unwritable)?;
    let files = kernels::read(std::slice::from_ref(path), options.get_one("arch"))?;

    tools::mute_notices();
    let ordinal = options.get_one::<u16>("device").copied().unwrap_or(0);
    let translator = Translator::caching(ordinal.into())
        .map_err(|error| error.cause().unwrap_or(options::NO_SUCH_DEVICE).to_owned())?;
    let blocks: Vec<[u32; 3]> = options.get_many("block").into_iter().flatten().copied().collect();
    let part = options.get_one::<String>("kernel").map_or("", String::as_str);
    let outcome = kernels::translate(&files, &translator, part, &blocks).remove(0);

    let mut faults: Vec<_> = files[0].faults.iter().cloned().collect();
    if outcome.kernels == 0 {
        return Err(format!(
            "{}: {}",
            path.display(),
            faults.first().map_or("it holds no such kernel", String::as_str)
        )
        .into());
    }
    let (written, failure) = cache.take_writes();
    faults.extend(failure.map(|error| format!("some entries were not kept in {}: {error}", cache.folder().display())));
    if written > cache.kept_bytes() {
        faults.push(format!("the cache is too small to be sure of keeping {}; raise HIPVK_CACHE_SIZE", size(written)));
    }
    let (done, seconds) = (outcome.kernels - outcome.failures.len(), start.elapsed().as_secs_f64());
    let mut lines: Vec<_> = outcome.failures_as_lines().chain(faults.iter().cloned()).collect();
    let is_ok = lines.is_empty();
    let (kernels, variants) = (count(done, "kernel"), count(outcome.variants, "variant"));
    lines.push(format!(
        "{kernels} and {variants} in {seconds:.1} s; {} added to {}",
        size(written),
        cache.folder().display()
    ));
    if !translator.builds_pipelines() {
        lines.push("A CPU driver still compiles each shader when it first runs.".into());
    }
    let data = json!({
        "ok": is_ok,
        "kernels": done,
        "variants": outcome.variants,
        "pipelines": translator.builds_pipelines(),
        "bytes_added": written,
        "seconds": seconds,
        "failed_kernels": outcome.failures_as_data(),
        "faults": faults,
    });
    output::print(options, &data, &lines)?;
    Ok(ExitCode::from(u8::from(!is_ok)))
}
