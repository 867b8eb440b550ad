//! `hipvk run --check-memory`.

use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use crate::support::{self, cached, root, scratch};
use crate::{ends_with, hipvk, sample};

const FAULTY: i32 = 99;
const COPY: &str = "void faults::copy<int>(int*, int const*)";

static FAULTS: LazyLock<PathBuf> = LazyLock::new(|| {
    let (source, program) = (root("conformance/cli/faults.hip"), scratch("faults").join("faults"));
    let flags = ["-O2", "-gline-tables-only"];
    support::run(Command::new(cached("bin/hipcc-amd")).args(flags).arg(source).arg("-o").arg(&program));
    program
});

/// The stderr of some work that has held its bad accesses back.
fn checked(status: i32, work: &str) -> String {
    let folder = scratch(&format!("memory {work}"));
    let (out, errors) =
        ends_with(status, &mut hipvk(&folder, &["run", "--check-memory", FAULTS.to_str().unwrap(), work]));
    assert_eq!(out, "held\n", "{errors}");
    errors
}

/// There is one report with this start, and it has all these parts.
#[track_caller]
fn reports(errors: &str, headline: &str, parts: &[&str]) {
    let found: Vec<_> = errors.split("hipvk: ").filter(|report| report.starts_with(headline)).collect();
    assert_eq!(found.len(), 1, "{headline} in\n{errors}");
    parts.iter().for_each(|part| assert!(found[0].contains(part), "{part} in\n{}", found[0]));
}

fn line_of(comment: &str) -> String {
    let index = include_str!("faults.hip").lines().position(|line| line.ends_with(comment));
    format!("faults.hip:{}", index.unwrap() + 1)
}

#[test]
fn each_kind_of_global_access_is_reported_once_with_its_thread_allocation_and_line() {
    let errors = checked(FAULTY, "global");
    let (thread, past) =
        ("(0, 2, 0) in block (0, 1, 0), and 1 more", "0 bytes after the 40 bytes of device memory at 0x");
    reports(&errors, &format!("out-of-bounds load in {COPY}"), &["4 bytes at 0x", thread, past, &line_of("the load")]);
    reports(&errors, &format!("out-of-bounds store in {COPY}"), &["4 bytes before the 40", &line_of("the store")]);
    reports(&errors, "out-of-bounds atomic in faults::count", &["8 bytes after", "atomicAdd", &line_of("the atomic")]);
    reports(&errors, "out-of-bounds scalar load in faults::uniform", &[past]);
    reports(
        &errors,
        "out-of-bounds load in void faults::copy<HIP_vector",
        &["16 bytes at", "runs 8 bytes over the end"],
    );
    reports(&errors, "out-of-bounds load in faults::flat", &[past]);
    reports(&errors, "out-of-bounds load in faults::buffer", &["4 bytes after"]);
    reports(&errors, "12 memory faults in 9 kernel runs", &[]);
}

#[test]
fn wild_pointers_and_pageable_memory_are_not_touched() {
    let errors = checked(FAULTY, "wild");
    reports(&errors, "out-of-bounds load", &["4 bytes at 0x0\n"]);
    reports(&errors, "3 memory faults", &["out-of-bounds store"]);
}

#[test]
fn lds_ends_where_the_launch_said() {
    let errors = checked(FAULTY, "shared");
    reports(&errors, "out-of-bounds LDS store", &["4 bytes at offset 16\n", "16 bytes of LDS"]);
    reports(&errors, "out-of-bounds LDS atomic", &["offset 4194304\n"]);
    reports(&errors, "out-of-bounds LDS load in faults::lds", &["offset -4\n"]);
    reports(&errors, "out-of-bounds LDS load in faults::flat", &["offset 16\n"]);
}

#[test]
fn memory_is_invalid_from_its_free_on() {
    for (work, headline, memory) in [
        ("freed", "load after free", ["4 bytes into the 40 bytes of device memory", "since freed"]),
        ("freed_async", "load after free", ["8 bytes into the 40 bytes of device memory", "since freed"]),
        ("freed_pinned", "store after free", ["0 bytes into the 40 bytes of pinned memory", "since freed"]),
        ("unregistered", "atomic after free", ["the 4 bytes of registered memory", "since unregistered"]),
    ] {
        let errors = checked(FAULTY, work);
        reports(&errors, headline, &memory);
        reports(&errors, "1 memory fault in", &[]);
    }
}

#[test]
fn edges_and_widened_loads_raise_no_alarm() {
    reports(&checked(0, "clean"), "no memory fault in 38 kernel runs", &[]);
}

#[test]
fn a_silenced_child_s_fault_fails_the_run_and_otherwise_the_status_is_the_program_s() {
    let folder = scratch("memory child");
    let shell = |line, program| hipvk(&folder, &["run", "--check-memory", "sh", "-c", line, program]);
    let (_, errors) = ends_with(FAULTY, &mut shell("\"$0\" freed 2>/dev/null; true", FAULTS.to_str().unwrap()));
    assert_eq!(errors, format!("hipvk: 1 memory fault in 1 kernel run\n  load after free in {COPY}\n"));
    ends_with(7, &mut shell("\"$0\" square && exit 7", sample()));
}

#[test]
fn checked_and_plain_shaders_are_cached_apart() {
    let (folder, program) = (scratch("memory cache"), FAULTS.to_str().unwrap());
    for _ in 0..2 {
        // Unchecked, the same kernel stores into a chunk that the heap still holds.
        ends_with(0, &mut hipvk(&folder, &["run", program, "freed_pinned"]));
        let (_, errors) = ends_with(FAULTY, &mut hipvk(&folder, &["run", "--check-memory", program, "freed"]));
        reports(&errors, "load after free", &[&line_of("the load")]);
    }
}
