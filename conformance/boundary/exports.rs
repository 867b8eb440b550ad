//! The exports and their symbol versions, against AMD's libraries and headers.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use crate::layouts::{AMDS, OURS};
use crate::support::{cached, root, run, scratch};
use crate::{amd_majors, libraries, on_lavapipe};

/// The exported functions, each with its default version or "".
pub fn versions(library: &Path) -> BTreeMap<String, String> {
    let table = run(Command::new("readelf").args(["--wide", "--dyn-syms"]).arg(library));
    let rows = table.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
    rows.filter(|row| row.len() == 8 && row[3] == "FUNC" && row[6] != "UND")
        .map(|row| row[7].split_once("@@").unwrap_or((row[7], "")))
        .map(|(name, version)| (name.to_owned(), version.to_owned()))
        .collect()
}

fn ours(major: u32) -> BTreeMap<String, String> {
    versions(&libraries().join(format!("libamdhip64.so.{major}")))
}

#[test]
fn every_function_of_amds_libraries_is_exported_with_its_version() {
    let mut amd = versions(&cached("sdk/lib/libamdhip64.so.6"));
    assert!(amd.len() >= 487);
    if amd_majors().any(|major| major == 5) {
        let five = versions(&cached("rocrand/usr/lib/x86_64-linux-gnu/libamdhip64.so.5"));
        assert!(five.len() > 400 && five.iter().all(|(name, version)| amd.get(name).is_none_or(|six| six == version)));
        amd.extend(five);
    }
    let list = fs::read_to_string(root("src/api/exports.txt")).unwrap();
    for ours in (5..=7).map(ours) {
        let lacking: Vec<_> = amd.iter().filter(|&(name, version)| ours.get(name) != Some(version)).collect();
        assert!(lacking.is_empty(), "not exported: {lacking:?}");
        for (name, version) in &ours {
            assert!(list.contains(&format!("\n{name} {version}")) && !version.is_empty(), "{name}@{version}");
        }
    }
}

#[test]
fn every_function_that_a_header_declares_is_exported() {
    for (major, amd) in AMDS.iter() {
        let exported = ours(*major);
        assert!(amd.prototypes.len() > 300);
        let lacking: Vec<_> = amd.prototypes.keys().filter(|name| !exported.contains_key(*name)).collect();
        assert!(lacking.is_empty(), "HIP {major} declares {lacking:?}");
    }
    let exported = ours(6);
    assert_eq!(OURS.prototypes.keys().find(|name| !exported.contains_key(*name)), None);
}

#[test]
fn what_the_manual_calls_unsupported_refuses_and_says_so_once() {
    let page = fs::read_to_string(root("docs/api.md")).unwrap();
    let (refused, _) = page.split_once("## Working").unwrap();
    let exported = ours(7);
    let names = refused.lines().filter_map(|line| Some(line.strip_prefix("| `")?.split_once('`')?.0));
    // A function that the header declares has a body of its own, and a conformance case for its refusal.
    let names: Vec<_> =
        names.filter(|name| exported.contains_key(*name) && !OURS.prototypes.contains_key(*name)).collect();
    assert!(names.contains(&"hipMemMapArrayAsync"));
    let program = scratch("unsupported").join("program");
    let source = program.with_extension("c");
    let check = |name| format!("int {name}(void); if ({name}() != 801 || {name}() != 801) return 1;\n");
    let checks: String = names.iter().map(check).collect();
    fs::write(
        &source,
        format!("int hipGetLastError(void); int main(void) {{ {checks} return hipGetLastError() != 801; }}"),
    )
    .unwrap();
    run(Command::new("cc")
        .args([source, libraries().join("libamdhip64.so.7")])
        .args(["-Wl,--allow-shlib-undefined", "-o"])
        .arg(&program));
    let output = on_lavapipe(&program).output().unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success() && stderr.lines().count() == names.len(), "{stderr}");
    for (line, name) in stderr.lines().zip(names) {
        assert!(line.starts_with(&format!("hipvk: {name}: not supported")), "{line}");
    }
}
