//! Symbol versions, against AMD's library.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use crate::libraries;
use crate::support::{cached, root, run};

/// The exported functions, each with its default version or "".
fn versions(library: &Path) -> BTreeMap<String, String> {
    let table = run(Command::new("readelf").args(["--wide", "--dyn-syms"]).arg(library));
    let rows = table.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
    rows.filter(|row| row.len() == 8 && row[3] == "FUNC" && row[6] != "UND")
        .map(|row| row[7].split_once("@@").unwrap_or((row[7], "")))
        .map(|(name, version)| (name.to_owned(), version.to_owned()))
        .collect()
}

#[test]
fn every_export_has_amds_version() {
    let amd = versions(&cached("sdk/lib/libamdhip64.so.6"));
    assert!(amd.len() > 400);
    let list = fs::read_to_string(root("src/api/exports.txt")).unwrap();
    for major in 5..=7 {
        let ours = versions(&libraries().join(format!("libamdhip64.so.{major}")));
        for (name, version) in &amd {
            match ours.get(name) {
                Some(found) => assert_eq!(found, version, "{name}"),
                None => assert!(list.contains(&format!("\n{name} {version} !\n")), "{name} is not exported"),
            }
        }
        for (name, version) in &ours {
            assert!(list.contains(&format!("\n{name} {version}")) && !version.is_empty(), "{name}@{version}");
        }
    }
}
