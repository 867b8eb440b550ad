//! A program gets the layouts, values and error rules of the major that it was built for.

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
    let builds = amd_majors().map(|major| (major, "-DPLAIN"));
    for (major, switch) in builds.chain(amd_majors().filter(|&major| major == 5).map(|major| (major, "-DLATER_5"))) {
        let program = folder.join(format!("hip{major}{switch}"));
        // Optimised, so that it imports only what it calls.
        run(Command::new("cc")
            .args(["-O1", "-w", "-D__HIP_PLATFORM_AMD__", switch, "-Wl,--allow-shlib-undefined", "-I"])
            .args([amd_headers(major), root("conformance/boundary/majors.c")])
            .arg(libraries().join(format!("libamdhip64.so.{major}")))
            .arg("-o")
            .arg(&program));
        assert_eq!(run(on_lavapipe(&program).arg(&kernels)), "done\n");
    }
}
