//! A program gets the layouts, values and error rules of the major that it was built for.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::{cached, root, run, scratch};
use crate::{amd_headers, amd_majors, libraries, on_lavapipe};

#[test]
fn each_major_gets_its_own_abi() {
    let folder = scratch("majors");
    let kernels = folder.join("kernels.co");
    run(Command::new(cached("bin/hipcc-amd"))
        .args(["-O2", "--offload-device-only", "-o"])
        .args([&kernels, &root("conformance/boundary/kernels.hip")]));
    for major in amd_majors() {
        let program = build(&folder.join(format!("hip{major}")), major, &[]);
        assert_eq!(run(on_lavapipe(&program).arg(&kernels).env("HIPVK_HIP5_MINOR", "2")), "done\n");
    }
}

#[test]
fn releases_of_hip_5_are_told_apart() {
    if !amd_majors().any(|major| major == 5) {
        return;
    }
    let folder = scratch("minors");
    let (old, new) = ("6\n", "5\n");
    let empty_node_type = |name: &str, flags: &[&str], given: &str| {
        let program = build(&folder.join(name), 5, &[&["-DNODE_TYPE"], flags].concat());
        let output = on_lavapipe(&program).env("HIPVK_HIP5_MINOR", given).output().unwrap();
        (
            String::from_utf8(output.stdout).unwrap(),
            String::from_utf8_lossy(&output.stderr).contains("HIPVK_HIP5_MINOR"),
        )
    };
    assert_eq!(empty_node_type("import", &["-DLATER_IMPORT"], ""), (new.into(), false));
    assert_eq!(
        empty_node_type("signed-5.7", &["-DSIGNED=\"clang (llvm-project roc-5.7.0)\""], ""),
        (new.into(), false)
    );
    assert_eq!(
        empty_node_type("signed-5.2", &["-DSIGNED=\"clang (llvm-project roc-5.2.3)\""], ""),
        (old.into(), false)
    );
    assert_eq!(empty_node_type("path", &["-Wl,-rpath,/nowhere/rocm-5.6.1/lib"], ""), (new.into(), false));
    assert_eq!(empty_node_type("given", &[], "7"), (new.into(), false));
    assert_eq!(empty_node_type("unknown", &[], ""), (old.into(), true));
}

fn build(program: &Path, major: u32, flags: &[&str]) -> PathBuf {
    // Optimised, so that it imports only what it calls.
    run(Command::new("cc")
        .args(["-O1", "-w", "-D__HIP_PLATFORM_AMD__", "-Wl,--allow-shlib-undefined", "-I"])
        .args([amd_headers(major), root("conformance/boundary/majors.c")])
        .args(flags)
        .arg(libraries().join(format!("libamdhip64.so.{major}")))
        .arg("-o")
        .arg(program));
    program.to_owned()
}
