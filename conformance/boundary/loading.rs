//! The ways a program reaches the runtime, and what the runtime prints.

use std::ffi::{CStr, c_char, c_void};
use std::path::{Path, PathBuf};
use std::process::Command;

use hipvk::abi::*;

use crate::libraries;
use crate::support::{cached, root, run, scratch};

fn ours(major: u32) -> PathBuf {
    libraries().join(format!("libamdhip64.so.{major}"))
}

/// Builds loaded.c with AMD's headers.
fn build(output: PathBuf, flags: &[&str], inputs: &[&Path]) -> PathBuf {
    run(Command::new("cc")
        .args(["-D__HIP_PLATFORM_AMD__", "-fPIC", "-Wl,--allow-shlib-undefined", "-I"])
        .args([cached("sdk/include"), root("conformance/boundary/loaded.c")])
        .args(flags)
        .args(inputs)
        .args(["-ldl", "-o"])
        .arg(&output));
    output
}

fn build_against_amd(name: &str) -> PathBuf {
    build(scratch(name).join("program"), &[], &[&cached("sdk/lib/libamdhip64.so.6")])
}

fn on_path(program: &Path) -> Command {
    let mut command = Command::new(program);
    command.env("LD_LIBRARY_PATH", libraries()).env_remove("HIPVK_LOG");
    command
}

/// AMD's library is the only one on the search path.
fn preloaded(program: &Path) -> Command {
    let mut command = Command::new(program);
    command.env("LD_PRELOAD", ours(6)).env("LD_LIBRARY_PATH", cached("sdk/lib"));
    command
}

#[test]
fn a_program_linked_against_amds_library_gets_ours() {
    let program = build_against_amd("linked");
    for mut command in [on_path(&program), preloaded(&program)] {
        assert_eq!(run(&mut command), "libhipvk.so main:reset exit:reset\n");
    }
}

#[test]
fn the_soname_that_was_opened_gives_the_major() {
    let folder = scratch("opened");
    for (suffix, rule) in [("", "reset"), (".5", "reset"), (".6", "reset"), (".7", "kept")] {
        let program = build(folder.join("program"), &[&format!("-DOPEN=\"libamdhip64.so{suffix}\"")], &[]);
        assert_eq!(run(&mut on_path(&program)), format!("libhipvk.so main:{rule} exit:{rule}\n"));
    }
}

#[test]
fn mixed_majors_share_one_runtime_and_keep_their_own_rules() {
    let folder = scratch("mixed");
    let five = build(folder.join("libfive.so"), &["-shared", "-DLIBRARY=five"], &[&ours(5)]);
    let seven = build(folder.join("libseven.so"), &["-shared", "-DLIBRARY=seven"], &[&ours(7)]);
    let program = build(folder.join("program"), &["-DMIXED"], &[&five, &seven, &cached("sdk/lib/libamdhip64.so.6")]);
    // A tool's wrapper is not the caller.
    let mut watched = on_path(&program);
    watched.env("LD_PRELOAD", &*crate::hooks::TOOL);
    for mut command in [on_path(&program), preloaded(&program), watched] {
        assert_eq!(run(&mut command), "libhipvk.so main:reset five:reset shared:1 seven:kept shared:1 exit:reset\n");
    }
}

#[test]
fn only_hipvk_log_turns_the_trace_on() {
    let program = build_against_amd("trace");
    let stderr = |command: &mut Command| String::from_utf8(command.output().unwrap().stderr).unwrap();
    assert_eq!(stderr(&mut on_path(&program)), "");
    let trace = stderr(on_path(&program).env("HIPVK_LOG", "1"));
    // The second failure comes from the exit handler.
    assert_eq!(trace.matches("call hipGetProcAddress(symbol=0x0, pfn=0x0, hipVersion=600,").count(), 2, "{trace}");
    assert_eq!(trace.matches("-> hipErrorInvalidValue").count(), 2, "{trace}");
    assert_eq!(stderr(on_path(&program).env("HIPVK_LOG", "warn")).lines().count(), 2);
    assert!(stderr(on_path(&program).env("HIPVK_LOG", "loud")).starts_with("hipvk: HIPVK_LOG=loud is ignored"));
}

#[test]
fn error_texts_are_amds() {
    let folder = scratch("texts");
    let program = folder.join("program");
    run(Command::new("cc")
        .args(["-D__HIP_PLATFORM_AMD__", "-Wl,--allow-shlib-undefined", "-I"])
        .args([cached("sdk/include"), root("conformance/boundary/error_texts.c"), cached("sdk/lib/libamdhip64.so.6")])
        .arg("-o")
        .arg(&program));
    let amd = run(Command::new(&program).env("LD_LIBRARY_PATH", cached("sdk/lib")));
    assert!(amd.contains("hipErrorOutOfMemory|out of memory"));
    for (ours, amd) in run(&mut on_path(&program)).split('\n').zip(amd.split('\n')) {
        assert_eq!(ours, amd);
    }
}

unsafe extern "C" {
    /// Where each libamdhip64 jumps to.
    safe static hipvk_entry_hipGetProcAddress: usize;
    fn hipGetProcAddress(name: *const c_char, out: *mut *mut c_void, version: i32, flags: u64, status: *mut u32)
    -> u32;
}

#[test]
fn look_ups_follow_the_version_and_the_flags() {
    let find = |name: &CStr, version, flags| {
        let (mut address, mut status) = (std::ptr::dangling_mut(), u32::MAX);
        // SAFETY: the name is a C string, and both results have a place.
        let code = unsafe { hipGetProcAddress(name.as_ptr(), &mut address, version, flags, &mut status) };
        (code, status, address.addr())
    };
    let exact = |name| find(name, 500, 0);
    assert_eq!(exact(c"hipGetProcAddress"), (hipSuccess, 0, hipvk_entry_hipGetProcAddress));
    assert_eq!(exact(c"hipNothing"), (hipErrorInvalidValue, HIP_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND, 0));
    for version in [600, 701, 60241134] {
        assert_eq!(find(c"hipGetDeviceProperties", version, 0), exact(c"hipGetDevicePropertiesR0600"));
    }
    assert_ne!(exact(c"hipGetDeviceProperties"), exact(c"hipGetDevicePropertiesR0600"));
    assert_eq!(find(c"hipMemcpy", 600, HIP_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM), exact(c"hipMemcpy_spt"));
    assert_eq!(find(c"hipMalloc", 600, HIP_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM), exact(c"hipMalloc"));
}
