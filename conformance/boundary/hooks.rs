//! What profilers see: the dispatch tables and roctracer's records, against AMD's headers.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::support::{cached, root, run, scratch};
use crate::{amd_headers, libraries, on_lavapipe};

pub static TOOL: LazyLock<PathBuf> = LazyLock::new(|| build_tool("librocprofiler-sdk.so", "-DSDK"));

fn compile(major: u32, source: &str, output: &Path) -> Command {
    let mut command = Command::new("c++");
    command.args(["-std=c++17", "-w", "-fPIC", "-D__HIP_PLATFORM_AMD__", "-I"]).arg(amd_headers(major));
    command.arg(root("conformance/boundary").join(source)).arg("-o").arg(output);
    command
}

fn build_tool(name: &str, switch: &str) -> PathBuf {
    let tool = scratch(name).join(name);
    run(compile(6, "tool.cpp", &tool).args(["-shared", switch]));
    tool
}

/// The lines of tables.cpp that check each entry of the headers' tables.
fn checks(major: u32) -> String {
    let read = |name| fs::read_to_string(amd_headers(major).join("hip/amd_detail").join(name)).unwrap();
    let (tables, records) = (read("hip_api_trace.hpp"), read("hip_prof_str.h"));
    let mut lines = String::new();
    for (table, tag) in [("runtime", "struct HipDispatchTable {"), ("compiler", "struct HipCompilerDispatchTable {")] {
        let (body, _) = tables.split_once(tag).unwrap().1.split_once("};").unwrap();
        for field in body.split_whitespace().filter_map(|word| word.strip_suffix("_fn;")) {
            let name = if field == "hipChooseDevice" { "hipChooseDeviceR0600" } else { field };
            // These only refuse, so hipvk does not know their arguments.
            if hipvk::tools::is_refused(name) {
                continue;
            }
            writeln!(lines, "ENTRY({table}, {field}_fn, {name:?});").unwrap();
            // Such as `// hipFree[('void*', 'ptr')]`.
            let plain = name.trim_end_matches("_spt");
            let record = records.split_once(&format!("\n// {plain}[")).filter(|_| name != "hipGetErrorString");
            let Some((_, rest)) = record else { continue };
            let arguments = rest.lines().next().unwrap().split('\'').skip(3).step_by(4).zip(1..);
            let each: String = arguments.map(|(field, at)| format!(" ARGUMENT({plain}, {field}, {at});")).collect();
            let is_settled = format!("HIP_VERSION_MAJOR > 6 || HIP_API_ID_{plain} < 393");
            writeln!(lines, "if (called && ({is_settled})) {{ NUMBER({plain});{each} }}").unwrap();
        }
    }
    lines
}

fn check_tables(major: u32, least: [u32; 2]) {
    let folder = scratch(&format!("tables-{major}"));
    fs::write(folder.join("functions.inc"), checks(major)).unwrap();
    let program = folder.join("program");
    let flags = ["-rdynamic", "-Wl,--allow-shlib-undefined", "-ldl", "-I"];
    run(compile(major, "tables.cpp", &program)
        .arg(libraries().join(format!("libamdhip64.so.{major}")))
        .args(flags)
        .arg(&folder));
    let counts = run(&mut on_lavapipe(&program));
    let counts: Vec<u32> = counts.split_whitespace().map(|count| count.parse().unwrap()).collect();
    assert!(counts[0] >= least[0] && counts[1] >= least[1], "{counts:?}");
}

#[test]
fn the_tables_and_records_are_those_of_hip_7() {
    check_tables(7, [490, 440]);
}

#[test]
#[ignore = "slow"]
fn the_tables_and_records_are_those_of_hip_6() {
    check_tables(6, [445, 390]);
}

#[test]
fn a_tool_sees_the_calls_of_a_program() {
    let program = scratch("watched").join("program");
    run(Command::new(cached("bin/hipcc-amd"))
        .args(["-O1", "-lhsa-runtime64"])
        .arg(root("conformance/boundary/watched.hip"))
        .arg("-o")
        .arg(&program));
    let (tool, registrar) = (TOOL.to_str().unwrap(), build_tool("librocprofiler-register.so", "-DREGISTRAR"));
    let under = |settings: &[(&str, &str)]| {
        let output = on_lavapipe(&program).envs(settings.iter().copied()).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        let lines = |text: &str| text.split_inclusive('\n').filter(|line| !line.contains("no usable GPU")).collect();
        [output.stdout, output.stderr].map(|text| -> String { lines(str::from_utf8(&text).unwrap()) })
    };
    let ways =
        [("ROCPROFILER_REGISTER_LIBRARY", tool), ("LD_PRELOAD", tool), ("LD_PRELOAD", registrar.to_str().unwrap())];
    for way in ways {
        let [expected, seen] = under(&[way]);
        assert_eq!((seen.lines().count(), &seen), (5, &expected), "{way:?}");
    }
    assert_eq!(under(&[("LD_PRELOAD", tool), ("ROCPROFILER_REGISTER_ENABLED", "0")])[1], "");
    let [_, complaint] = under(&[("ROCPROFILER_REGISTER_LIBRARY", "libabsent.so")]);
    assert!(
        complaint.starts_with("hipvk: the profiler sees no calls (libabsent.so:") && complaint.lines().count() == 1
    );
}
