//! `hipvk run`.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::process::Command;

use crate::support::{self, cached, root, scratch};
use crate::{ends_with, hipvk, isolated, sample};

#[test]
fn a_program_with_an_rpath_to_rocm_runs_and_so_does_a_child() {
    let folder = scratch("rpath");
    assert!(ends_with(1, isolated(sample(), &folder).arg("square")).0.starts_with("failed: hipMalloc"));
    ends_with(0, &mut hipvk(&folder, &["run", sample(), "square"]));
    ends_with(0, &mut hipvk(&folder, &["run", "sh", "-c", "cd / && \"$0\" square", sample()]));
}

#[test]
fn a_library_that_is_opened_by_any_path_is_ours_with_its_major() {
    let folder = scratch("paths");
    std::os::unix::fs::symlink("libamdhip64.so.7.1.70100", folder.join("libamdhip64.so")).unwrap();
    let (amd, link) = (cached("sdk/lib/libamdhip64.so.6"), folder.join("libamdhip64.so"));
    let paths = [
        (amd.to_str().unwrap(), "reset"),
        (link.to_str().unwrap(), "kept"),
        ("/opt/rocm/lib/libamdhip64.so.5.7.50702", "reset"),
        ("wheel.libs/libamdhip64-0a1b2c3d.so.7.0.1", "kept"),
        ("libamdhip64.so", "reset"),
    ];
    for (path, rule) in paths {
        support::run(
            Command::new("cc")
                .args(["-D__HIP_PLATFORM_AMD__", &format!("-DOPEN=\"{path}\""), "-I"])
                .args([cached("sdk/include"), root("conformance/boundary/loaded.c")])
                .args(["-ldl", "-o"])
                .arg(folder.join("opener")),
        );
        let (out, _) = ends_with(0, &mut hipvk(&folder, &["run", "./opener"]));
        assert_eq!(out, format!("libhipvk.so main:{rule} exit:{rule}\n"), "{path}");
    }
}

#[test]
fn hiprtc_and_hsa_are_ours_and_other_names_are_left_alone() {
    let folder = scratch("hiprtc");
    let names = [
        "/opt/rocm/lib/libhiprtc.so.7.1",
        "libhiprtc.so.5",
        "/opt/rocm/lib/libhsa-runtime64.so.1.14.0",
        "libhiprtc-builtins.so.6",
        "libamdhip64.so.x",
        "libamdhip64-",
    ];
    let source = r#"#define _GNU_SOURCE
        #include <dlfcn.h>
        #include <link.h>
        #include <stdio.h>
        int main(int count, char **names) {
            struct link_map *map;
            while (*++names) puts((map = dlopen(*names, RTLD_NOW)) ? map->l_name : dlerror());
        }"#;
    crate::build_c(&folder, source, &["-ldl", "-o", "opener"]);
    let (out, _) = ends_with(0, hipvk(&folder, &["run", "./opener"]).args(names));
    let found: Vec<_> = out.lines().map(|line| line.split(": ").next().unwrap()).collect();
    let ours = ["libhiprtc.so.7", "libhiprtc.so.5", "libhsa-runtime64.so.1"]
        .map(|name| crate::INSTALLED.join("lib").join(name).canonicalize().unwrap());
    assert_eq!(found[..3], ours.each_ref().map(|path| path.to_str().unwrap()));
    assert_eq!(found[3..], names[3..]);
}

#[test]
fn the_status_and_the_arguments_are_the_programs() {
    let folder = scratch("status");
    let (out, errors) =
        ends_with(42, &mut hipvk(&folder, &["run", "sh", "-c", "echo $0 $@; exit 42", "--help", "--", "-h"]));
    assert_eq!((&*out, &*errors), ("--help -- -h\n", ""));
    assert_eq!(hipvk(&folder, &["run", "sh", "-c", "kill -PIPE $$"]).status().unwrap().signal(), Some(libc::SIGPIPE));
    assert!(ends_with(127, &mut hipvk(&folder, &["run", "./absent"])).1.starts_with("hipvk: cannot run ./absent"));
    fs::write(folder.join("plain"), "").unwrap();
    ends_with(126, &mut hipvk(&folder, &["run", "./plain"]));
}

#[test]
fn the_device_and_the_processor_can_be_chosen() {
    let folder = scratch("choice");
    let (out, _) = ends_with(0, &mut hipvk(&folder, &["run", "--device", "0", "--arch", "gfx1101", sample(), "arch"]));
    assert_eq!(out, "gfx1101\n");
    assert!(ends_with(1, &mut hipvk(&folder, &["run", "--device=9", sample(), "arch"])).1.contains("selects none"));
    ends_with(2, &mut hipvk(&folder, &["run", "--arch", "sm_90", sample(), "arch"]));
    let mut second = hipvk(&folder, &["run", "--device=1", "printenv", "HIP_VISIBLE_DEVICES"]);
    assert_eq!(ends_with(0, second.env("CUDA_VISIBLE_DEVICES", "4,2")).0, "2\n");
    assert_eq!(ends_with(0, second.env("CUDA_VISIBLE_DEVICES", "4, 4, 3")).0, "3\n");
    ends_with(125, second.env("HIP_VISIBLE_DEVICES", "4"));
}

#[test]
fn a_failed_call_of_hiprtc_is_logged_and_is_not_listed_as_used() {
    let folder = scratch("rtc log");
    let source = r#"#include <dlfcn.h>
        int main(void) { return ((int (*)(int *, int *))dlsym(dlopen("libhiprtc.so", RTLD_NOW), "hiprtcVersion"))(0, 0); }"#;
    crate::build_c(&folder, source, &["-ldl", "-o", "caller"]);
    let mut command = hipvk(&folder, &["run", "./caller"]);
    let (_, log) = ends_with(3, command.env("HIPVK_LOG", "warn").env("HIPVK_CALLS", "calls"));
    assert!(log.contains("HIPRTC_ERROR_INVALID_INPUT from hiprtcVersion") && !folder.join("calls").exists(), "{log}");
}

#[test]
fn a_process_with_no_addresses_left_is_out_of_memory() {
    ends_with(0, &mut hipvk(&scratch("addresses"), &["run", sample(), "cramped"]));
}

#[test]
fn a_driver_without_float_modes_is_used_only_if_it_keeps_their_rules() {
    let folder = scratch("float modes");
    let without = |mode| {
        let mut command = hipvk(&folder, &["run", sample(), "square"]);
        command.env("HIPVK_DISABLE", mode);
        command
    };
    ends_with(0, &mut without("round_to_nearest"));
    let errors = ends_with(1, &mut without("special_values_preserve")).1;
    assert!(errors.contains("loses NaN, infinities or signed zeros"), "{errors}");
}
