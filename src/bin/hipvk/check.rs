//! `hipvk check`: says, without running it, whether a file will work.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{ArgMatches, Command};
use hipvk::tools::{self, Translator};
use serde_json::{Value, json};

use crate::imports::{self, Exports, Imports};
use crate::kernels::{self, Contents, Outcome};
use crate::output::{self, count};
use crate::{Result, options};

pub fn command() -> Command {
    Command::new("check")
        .about("Says whether a program, library or code object will work, without running it")
        .after_help(
            "It lists the targets, the imports that hipvk lacks, and the kernels that do not translate.\n\
             It cannot see what a program finds with dlopen or compiles as it runs.\n\
             The exit status is 0 if all is well, 1 if not, and 2 if the file cannot be read.",
        )
        .arg(options::file())
        .arg(options::device(
            "Translate for this HIP device [default: 0, or a GPU with every feature if there is none]",
        ))
        .arg(options::arch("Take this target where the file has it [default: the best that it holds]"))
        .arg(options::flag("no-libraries", "Leave out the libraries that the file is linked to"))
        .arg(options::json())
}

/// What was found in one file.
struct Report<'a> {
    contents: &'a Contents,
    outcome: Outcome,
    imports: Imports,
    /// Those that are neither an import's nor a kernel's.
    faults: Vec<String>,
}

pub fn run(options: &ArgMatches) -> Result<ExitCode> {
    let path = options.get_one::<PathBuf>("file").ok_or("no file")?;
    let follows = imports::is_host_file(path) && !options.get_flag("no-libraries");
    let (libraries, mut loader_faults) = if follows { imports::libraries(path)? } else { Default::default() };
    let files = kernels::read(&[vec![path.clone()], libraries].concat(), options.get_one("arch"))?;

    tools::mute_notices();
    let ordinal = options.get_one::<u16>("device").copied();
    let (translator, device) = match Translator::checking(ordinal.unwrap_or(0).into()) {
        Ok(translator) => (translator, Some(ordinal.unwrap_or(0))),
        Err(_) if ordinal.is_none() => (Translator::without_device(), None),
        Err(_) => return Err(options::NO_SUCH_DEVICE.into()),
    };
    let exports = imports::is_host_file(path).then(Exports::read).transpose()?;
    let mut reports = Vec::new();
    for (contents, outcome) in files.iter().zip(kernels::translate(&files, &translator, "", &[])) {
        let imports = exports.as_ref().map(|exports| exports.imports_of(&contents.path)).transpose();
        let imports = imports.map_err(|cause| format!("{}: {cause}", contents.path.display()))?.unwrap_or_default();
        let faults = loader_faults.drain(..).chain(contents.faults.iter().cloned()).collect();
        reports.push(Report { contents, outcome, imports, faults });
    }
    if !reports.iter().any(Report::uses_hip) {
        reports[0].faults.push("there is no HIP code in it, and no import of a HIP function".into());
    }
    reports.retain(|report| report.contents.path == *path || report.uses_hip());

    let problems: usize = reports.iter().map(|report| report.problems().count()).sum();
    let mut lines: Vec<_> = reports.iter().flat_map(Report::lines).collect();
    if device.is_none() {
        lines
            .push("There is no usable device (see `hipvk info`), so kernels were translated for a typical GPU.".into());
    }
    lines.push(if problems == 0 { "All is well.".into() } else { format!("{} found.", count(problems, "problem")) });
    let data =
        json!({"ok": problems == 0, "device": device, "files": reports.iter().map(Report::data).collect::<Value>()});
    output::print(options, &data, &lines)?;
    Ok(ExitCode::from(u8::from(problems > 0)))
}

impl Report<'_> {
    fn uses_hip(&self) -> bool {
        self.imports.count > 0 || !self.contents.targets.is_empty() || !self.contents.faults.is_empty()
    }

    fn targets(&self) -> Vec<String> {
        self.contents.targets.iter().map(ToString::to_string).collect()
    }

    fn chosen(&self) -> Vec<&str> {
        self.contents.objects.iter().map(|object| object.processor()).collect::<BTreeSet<_>>().into_iter().collect()
    }

    fn problems(&self) -> impl Iterator<Item = String> {
        let missing = self.imports.missing.iter().map(|name| format!("{name} is imported, and hipvk lacks it"));
        let refused =
            self.imports.refused.iter().map(|name| format!("{name} is imported, and gives hipErrorNotSupported"));
        self.faults.iter().cloned().chain(missing).chain(refused).chain(self.outcome.failures_as_lines())
    }

    fn lines(&self) -> Vec<String> {
        let list = |names: String| if names.is_empty() { "none".into() } else { names };
        let mut lines = vec![
            self.contents.path.display().to_string(),
            format!("  targets  {} (hipvk runs {})", list(self.targets().join(", ")), list(self.chosen().join(", "))),
            format!("  kernels  {}", self.outcome.kernels),
            format!("  imports  {}", count(self.imports.count, "HIP function")),
        ];
        lines.extend(self.problems().map(|problem| format!("  PROBLEM  {problem}")));
        lines
    }

    fn data(&self) -> Value {
        json!({
            "path": self.contents.path.to_string_lossy(),
            "targets": self.targets(),
            "chosen_targets": self.chosen(),
            "kernels": self.outcome.kernels,
            "failed_kernels": self.outcome.failures_as_data(),
            "imports": self.imports.count,
            "missing_imports": self.imports.missing,
            "unsupported_imports": self.imports.refused,
            "faults": self.faults,
        })
    }
}
