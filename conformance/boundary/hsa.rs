//! libhsa-runtime64: its exports and tables against AMD's, its refusals, and Debian's rocminfo.

use std::fs;
use std::process::Command;

use crate::exports::versions;
use crate::support::{cached, root, run, scratch};
use crate::{libraries, on_lavapipe};

const SONAME: &str = "libhsa-runtime64.so.1";

#[test]
fn the_exports_are_those_of_amds_library_and_of_its_newer_headers() {
    let mut amd = versions(&cached("sdk/lib").join(SONAME));
    assert!(amd.len() >= 250);
    for header in ["hsa.h", "hsa_ext_amd.h", "hsa_ext_image.h"] {
        let text = fs::read_to_string(cached("hip7/include/hsa").join(header)).unwrap();
        let text: String = text.split("*/").filter_map(|part| part.split("/*").next()).collect();
        let names = text.split('(').filter_map(|before| before.split_whitespace().last());
        let is_function =
            |name: &&str| name.starts_with("hsa_") && !name.ends_with("_t") && !name.starts_with("hsa_flag");
        amd.extend(names.filter(is_function).map(|name| (name.to_owned(), "ROCR_1".to_owned())));
    }
    let ours = versions(&libraries().join(SONAME));
    let lacking: Vec<_> = amd.iter().filter(|&(name, version)| ours.get(name) != Some(version)).collect();
    assert!(lacking.is_empty(), "not exported: {lacking:?}");
    assert_eq!(ours.keys().find(|name| !amd.contains_key(*name)), None);
}

#[test]
fn each_table_has_the_slots_of_amds_header() {
    let header = fs::read_to_string(cached("amd-runtime/include/hsa/hsa_api_trace.h")).unwrap();
    let list = fs::read_to_string(root("src/hsa/exports.txt")).unwrap();
    let tables = [
        ("core", "CoreApi"),
        ("amd", "AmdExt"),
        ("finalizer", "FinalizerExt"),
        ("image", "ImageExt"),
        ("sampling", "PcSamplingExt"),
    ];
    for (table, name) in tables {
        let (_, rest) = header.split_once(&format!("struct {name}Table {{")).unwrap();
        let members = rest.split_once("};").unwrap().0.split([' ', '*', '\n']);
        let amd: Vec<_> = members.filter_map(|word| word.strip_suffix("_fn;")).collect();
        let rows = list.lines().map(|line| line.split(' ').collect::<Vec<_>>());
        let ours: Vec<_> = rows.filter(|row| row.get(1) == Some(&table) && row[0] != "#").map(|row| row[0]).collect();
        assert!(amd.len() >= 6 && ours.starts_with(&amd), "{table}: {ours:?} against {amd:?}");
    }
}

#[test]
fn what_the_manual_calls_unsupported_refuses_and_says_so() {
    let page = fs::read_to_string(root("docs/hsa-api.md")).unwrap();
    let exported = versions(&libraries().join(SONAME));
    let lines = page.split_once("## Working").unwrap().0.lines();
    let names = lines.filter_map(|line| Some(line.strip_prefix("| `")?.split_once('`')?.0));
    let names: Vec<_> = names.filter(|name| exported.contains_key(*name)).collect();
    assert!(names.contains(&"hsa_ext_program_finalize"));
    let program = scratch("hsa-unsupported").join("program");
    let checks: String =
        names.iter().map(|name| format!("int {name}(void); if ({name}() != 47) return 1;\n")).collect();
    fs::write(program.with_extension("c"), format!("int main(void) {{ {checks} }}")).unwrap();
    run(Command::new("cc").args([program.with_extension("c"), libraries().join(SONAME)]).arg("-o").arg(&program));
    let output = on_lavapipe(&program).output().unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success() && stderr.lines().count() == names.len(), "{stderr}");
}

/// It comes from Debian, so other systems cannot fetch it.
#[test]
fn rocminfo_lists_the_agents_with_their_pools_and_isa() {
    let original = root(".cache/rocminfo/usr/bin/rocminfo");
    if !original.exists() {
        return;
    }
    let program = scratch("rocminfo").join("rocminfo");
    fs::copy(original, &program).unwrap();
    // Its own switch for machines without AMD's kernel module.
    let listing = run(on_lavapipe(&program).env("HSA_ENABLE_DTIF", "1"));
    let listing = listing.split_whitespace().collect::<Vec<_>>().join(" ");
    let (host, device) = listing.split_once("Agent 2").unwrap();
    assert!(host.contains("Device Type: CPU") && host.contains("GLOBAL; FLAGS: KERNARG, FINE GRAINED"), "{listing}");
    let lines = [
        "Name: gfx1100",
        "Marketing Name: llvmpipe",
        "Feature: KERNEL_DISPATCH",
        "Device Type: GPU",
        "Wavefront Size: 32",
        "Segment: GLOBAL; FLAGS: COARSE GRAINED",
        "Segment: GROUP Size: 64(0x40) KB",
        "Name: amdgcn-amd-amdhsa--gfx1100",
        "*** Done ***",
    ];
    assert_eq!(lines.iter().find(|line| !device.contains(*line)), None, "{listing}");
}
