//! `hipvk info`, `check`, `precompile`, `cache` and `translate`.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::cache::{translations, work};
use crate::support::{self, cached, root, scratch};
use crate::{INSTALLED, build_c, ends_with, hipvk, isolated, sample};

fn data(status: i32, command: &mut Command) -> Value {
    serde_json::from_str(&ends_with(status, command.arg("--json")).0).unwrap()
}

fn build_refused(folder: &Path, arch: &str) {
    support::run(
        Command::new(cached("bin/hipcc-amd"))
            .args(["-O2", "-nogpuinc", "-nogpulib", "--offload-device-only", &format!("--offload-arch={arch}")])
            .arg(root("conformance/cli/refused.hip"))
            .arg("-o")
            .arg(folder.join(arch)),
    );
}

#[test]
fn every_command_has_help() {
    let folder = scratch("help");
    let (overview, _) = ends_with(0, &mut hipvk(&folder, &["--help"]));
    for name in ["run", "info", "check", "precompile", "cache", "translate"] {
        assert!(overview.contains(&format!("\n  {name} ")));
        assert!(ends_with(0, &mut hipvk(&folder, &[name, "--help"])).0.contains(&format!("Usage: hipvk {name}")));
    }
}

#[test]
fn info_names_the_device_or_what_is_missing() {
    let folder = scratch("info");
    let info = || hipvk(&folder, &["info"]);
    let device = &data(0, info().env("HIPVK_LOGICAL_DEVICES", "2"))["devices"][0];
    assert_eq!((&device["hip_devices"], &device["kind"]), (&json!([0, 1]), &json!("cpu")));
    assert!(ends_with(0, &mut info()).0.contains("Vulkan device 0: llvmpipe"));
    let hidden = data(1, info().env("HIP_VISIBLE_DEVICES", ""));
    assert_eq!(hidden["devices"][0]["unused_because"], "HIP_VISIBLE_DEVICES=\"\" leaves it out");
    let (out, _) = ends_with(1, info().env("VK_DRIVER_FILES", "absent.json"));
    assert!(out.contains("no Vulkan driver started") && out.contains("libglvnd"), "{out}");
    fs::write(folder.join("libvulkan.so.1"), "not a library").unwrap();
    assert!(ends_with(1, info().env("LD_LIBRARY_PATH", &folder)).0.contains("the Vulkan loader did not load"));
}

#[test]
fn check_judges_targets_and_kernels() {
    let folder = scratch("check");
    let report = data(0, &mut hipvk(&folder, &["check", sample()]));
    let file = &report["files"][0];
    assert_eq!(json!([report["device"], file["chosen_targets"], file["kernels"]]), json!([0, ["gfx1030"], 2]));
    assert!(file["imports"].as_u64() > Some(10) && report["files"][1].is_null(), "{report}");
    assert!(data(0, hipvk(&folder, &["check", sample()]).env("VK_DRIVER_FILES", "absent.json"))["device"].is_null());
    // As under `run --arch`, a gfx9 device that was asked for takes code of the other wave size.
    ends_with(0, &mut hipvk(&folder, &["check", "--arch=gfx906", sample()]));
    assert_eq!(ends_with(0, &mut hipvk(&folder, &["translate", sample()])).0, "2 translated, 0 failed\n");

    build_refused(&folder, "gfx1100");
    let failures = &data(1, &mut hipvk(&folder, &["check", "gfx1100"]))["files"][0]["failed_kernels"];
    assert!(failures[0]["demangled"] == "broken()" && failures[1].is_null(), "{failures}");
    assert!(failures[0]["reason"].as_str().unwrap().contains("cannot be decoded"));
    build_refused(&folder, "gfx700");
    assert!(ends_with(1, &mut hipvk(&folder, &["check", "gfx700"])).0.contains("holds code for gfx700"));

    fs::write(folder.join("cut"), &fs::read(folder.join("gfx1100")).unwrap()[..5000]).unwrap();
    fs::write(folder.join("empty"), "").unwrap();
    for (status, name) in [(1, "cut"), (1, "empty"), (1, "/bin/sh"), (2, "absent"), (2, ".")] {
        ends_with(status, &mut hipvk(&folder, &["check", name]));
    }
    ends_with(2, &mut hipvk(&folder, &["check", "--device=7", sample()]));
}

#[test]
fn check_finds_imports_and_libraries_that_are_lacking_and_runs_nothing() {
    let folder = scratch("imports");
    let exports = fs::read_to_string(root("src/api/exports.txt")).unwrap();
    let refused = exports.split_whitespace().find(|name| hipvk::tools::is_refused(name)).unwrap();
    // A runtime from the future.
    fs::write(folder.join("versions"), "hip_4.2 { hipFromTheFuture; };").unwrap();
    let flags = ["-shared", "-Wl,-soname,libamdhip64.so.6,--version-script,versions", "-o", "future.so"];
    build_c(&folder, &format!("void hipFromTheFuture() {{}} void hipFree() {{}} void {refused}() {{}}"), &flags);
    let source = format!(
        "void hipFromTheFuture(), hipFree(), {refused}(); void use() {{ hipFromTheFuture(), hipFree(), {refused}(); }}
        int creat(const char *, int); __attribute__((constructor)) void start() {{ creat(\"ran\", 0600); }}"
    );
    build_c(&folder, &source, &["-shared", "-fPIC", "future.so", "-o", "libuser.so"]);
    let flags = ["-L.", "-luser", "-Wl,--allow-shlib-undefined,-rpath,$ORIGIN", "-o", "program"];
    build_c(&folder, "void use(); int main() { use(); }", &flags);

    let library = &data(1, &mut hipvk(&folder, &["check", "program"]))["files"][1];
    let found = json!([library["imports"], library["missing_imports"], library["unsupported_imports"]]);
    assert_eq!(found, json!([3, ["hipFromTheFuture"], [refused]]));
    build_c(&folder, "int main() {}", &["-Wl,--audit,./libuser.so", "-o", "audited"]);
    assert!(ends_with(2, &mut hipvk(&folder, &["check", "audited"])).1.contains("use --no-libraries"));
    assert!(!folder.join("ran").exists());
    assert!(data(1, &mut hipvk(&folder, &["check", "--no-libraries", "program"]))["files"][1].is_null());
    fs::remove_file(folder.join("libuser.so")).unwrap();
    assert!(ends_with(1, &mut hipvk(&folder, &["check", "program"])).0.contains("the library libuser.so is not found"));
}

#[test]
fn a_launch_finds_what_was_precompiled_until_the_cache_is_cleared() {
    let folder = scratch("precompile");
    let done = data(0, &mut hipvk(&folder, &["precompile", sample()]));
    assert_eq!(json!([done["kernels"], done["variants"]]), json!([2, 2]));
    let held = data(0, &mut hipvk(&folder, &["cache"]));
    assert_eq!(json!([held["kernels"], held["shaders"]]), json!([2, 2]));
    assert_eq!(translations(&mut work(&folder, &["square"])), [0, 0]);
    // Its LDS and its block could not be known.
    assert_eq!(translations(&mut work(&folder, &["reverse", "32"])), [0, 1]);
    assert_eq!(data(0, &mut hipvk(&folder, &["cache", "clear"]))["bytes"], 0);

    let done = data(
        0,
        &mut hipvk(&folder, &["precompile", "--kernel=sample::square", "--block=8,8", "--block=256", sample()]),
    );
    assert_eq!(json!([done["kernels"], done["variants"]]), json!([1, 2]));
    assert_eq!(translations(&mut work(&folder, &["square"])), [0, 0]);
    assert_eq!(translations(&mut work(&folder, &["reverse", "32"])), [1, 1]);
}

#[test]
fn precompile_says_what_it_could_not_do() {
    let folder = scratch("not precompiled");
    build_refused(&folder, "gfx1030");
    let precompile = || hipvk(&folder, &["precompile", "gfx1030"]);
    assert!(ends_with(1, &mut precompile()).0.starts_with("broken() does not translate"));
    assert!(ends_with(2, precompile().env("HIPVK_CACHE_SIZE", "0")).1.contains("the cache is off"));
    assert!(ends_with(2, precompile().env("HIPVK_CACHE_DIR", "gfx1030/cache")).1.contains("cannot write"));
    assert!(ends_with(2, precompile().env_remove("HIPVK_CACHE_DIR")).1.contains("there is no cache"));
    ends_with(2, precompile().arg("--block=64,64"));

    let small =
        |command: &mut Command| ends_with(1, command.env("HIPVK_CACHE_DIR", "small").env("HIPVK_CACHE_SIZE", "16K")).0;
    assert!(small(&mut hipvk(&folder, &["precompile", sample()])).contains("raise HIPVK_CACHE_SIZE"));
    assert!(data(0, hipvk(&folder, &["cache"]).env("HIPVK_CACHE_DIR", "small"))["bytes"].as_u64() <= Some(16 << 10));

    // A write past this limit would end the process. The driver itself needs some room for its memory.
    let mut limited = isolated("sh", &folder);
    limited
        .args(["-c", "ulimit -f 1000000; exec \"$0\" precompile \"$1\""])
        .arg(INSTALLED.join("bin/hipvk"))
        .arg(sample());
    assert!(ends_with(1, limited.env("HIPVK_CACHE_SIZE", "100T")).0.contains("file too large"));
}
