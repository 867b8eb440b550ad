//! The disk cache, the bound on variants, and the runtime at rest.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::scratch;
use crate::{build_c, ends_with, hipvk, sample};

pub fn work(folder: &Path, words: &[&str]) -> Command {
    let mut command = hipvk(folder, &["run", sample()]);
    command.args(words).env("HIPVK_LOG", "info");
    command
}

fn count(log: &str, span: &str) -> usize {
    log.lines().filter(|line| line.split_whitespace().nth(4) == Some(span)).count()
}

/// Runs the sample, which checks its results, and gives how many kernels it lifted and how many variants it lowered.
pub fn translations(command: &mut Command) -> [usize; 2] {
    let (_, log) = ends_with(0, command);
    assert!(log.lines().all(|line| line.contains(" INFO") || line.contains("run on the CPU")), "{log}");
    ["lift", "lower"].map(|span| count(&log, span))
}

/// The files of a folder that have this extension.
fn files(folder: &Path, extension: &str) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let wanted = paths.filter(|path| path.extension().is_some_and(|found| found == extension));
    wanted.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

#[test]
fn a_warm_launch_translates_nothing_and_each_input_is_in_the_key() {
    let folder = scratch("warm");
    let reverse = |threads| work(&folder, &["reverse", threads]);
    assert_eq!(translations(&mut reverse("32")), [1, 1]);
    assert_eq!(translations(&mut reverse("32")), [0, 0]);
    assert_eq!(translations(&mut reverse("33")), [0, 1]);
    assert_eq!(translations(&mut work(&folder, &["square"])), [1, 1]);
    assert_eq!(translations(reverse("32").env("HIPVK_DISABLE", "explicit_shared_layout")), [1, 1]);
    assert_eq!(translations(reverse("32").env("HIPVK_SKIP_PASSES", "fold_known")), [1, 1]);
    assert_eq!(translations(reverse("32").env("HIPVK_CACHE_SIZE", "0")), [1, 1]);

    // The same kernels in a code object that differs by one byte.
    let mut program = fs::read(sample()).unwrap();
    let bundle = program.windows(24).position(|bytes| bytes == b"__CLANG_OFFLOAD_BUNDLE__").unwrap();
    let at = bundle + program[bundle..].windows(13).position(|bytes| bytes == b"clang version").unwrap();
    program[at] = b'C';
    fs::write(folder.join("bytes"), program).unwrap();
    ends_with(0, Command::new("install").args(["bytes", "changed"]).current_dir(&folder));
    assert_eq!(translations(hipvk(&folder, &["run", "./changed", "square"]).env("HIPVK_LOG", "info")), [1, 1]);
}

#[test]
fn a_dump_has_every_module_and_stored_ir_gives_the_same_shader() {
    let folder = scratch("dump");
    let entries = folder.join("cache/entries");
    translations(&mut work(&folder, &["reverse", "32"]));
    let shaders = files(&entries, "shader");
    shaders.keys().for_each(|path| fs::remove_file(path).unwrap());
    assert_eq!(translations(&mut work(&folder, &["reverse", "32"])), [0, 1]);
    assert!(shaders.len() == 1 && files(&entries, "shader") == shaders);
    translations(work(&folder, &["reverse", "32"]).env("HIPVK_DUMP", "dump"));
    assert_eq!(["s", "ir", "spv"].map(|extension| files(&folder.join("dump"), extension).len()), [1, 2, 1]);
}

#[test]
fn damaged_entries_are_made_again() {
    let folder = scratch("damaged");
    let all = || ["kernel", "shader", "pipeline"].map(|kind| files(&folder.join("cache/entries"), kind));
    translations(&mut work(&folder, &["square"]));
    let whole = all();
    assert!(whole.iter().all(|kind| !kind.is_empty()));
    for (path, mut bytes) in whole.clone().into_iter().flatten() {
        let middle = bytes.len() / 2;
        bytes[middle] ^= 4;
        fs::write(path, bytes).unwrap();
    }
    assert_eq!(translations(&mut work(&folder, &["square"])), [1, 1]);
    assert!(all() == whole);
}

#[test]
fn the_folder_follows_the_environment_and_a_useless_one_costs_only_time() {
    let folder = scratch("folders");
    let square = |variable: &str, value: &Path| {
        translations(work(&folder, &["square"]).env_remove("HIPVK_CACHE_DIR").env(variable, value))
    };
    for (variable, inside) in [("XDG_CACHE_HOME", "hipvk"), ("HOME", ".cache/hipvk")] {
        square(variable, &folder);
        assert_eq!(files(&folder.join(inside).join("entries"), "shader").len(), 1);
    }
    // Not even root can make a folder in a file.
    for (variable, value) in [("NO_HOME", Path::new("")), ("HIPVK_CACHE_DIR", &Path::new(sample()).join("cache"))] {
        assert_eq!(square(variable, value), [1, 1]);
    }
}

#[test]
fn many_processes_fill_one_cache_at_once() {
    let folder = scratch("crowd");
    std::thread::scope(|scope| {
        for threads in ["32", "33", "32", "33"] {
            let mut command = work(&folder, &["reverse", threads]);
            scope.spawn(move || translations(&mut command));
        }
    });
    assert_eq!(["32", "33"].map(|threads| translations(&mut work(&folder, &["reverse", threads]))), [[0, 0]; 2]);
}

/// Kills the process at its `KILL_AT`th write or rename in the cache. Half of a write is done.
const KILLER: &str = r#"
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>
static int is_due(const char* path) {
    static int calls;
    return strstr(path, "/cache/entries/") && ++calls == atoi(getenv("KILL_AT"));
}
ssize_t write(int file, const void* bytes, size_t size) {
    char link[32], path[4096] = "";
    sprintf(link, "/proc/self/fd/%d", file);
    int due = readlink(link, path, sizeof path - 1) > 0 && is_due(path);
    ssize_t written = syscall(SYS_write, file, bytes, due ? size / 2 : size);
    return due ? raise(SIGKILL) : written;
}
int rename(const char* from, const char* to) { return is_due(to) ? raise(SIGKILL) : renameat(AT_FDCWD, from, AT_FDCWD, to); }
"#;

/// Returns how many of the points the writer got to.
fn kill_the_writer(name: &str, points: impl Iterator<Item = u32>) -> usize {
    let folder = scratch(name);
    build_c(&folder, KILLER, &["-shared", "-fPIC", "-o", "killer.so"]);
    let is_killed = |point: &u32| {
        _ = fs::remove_dir_all(folder.join("cache"));
        let mut writer = work(&folder, &["square"]);
        let ended = writer.env("LD_PRELOAD", "./killer.so").env("KILL_AT", point.to_string()).output().unwrap();
        let (_, log) = ends_with(0, &mut work(&folder, &["square"]));
        assert!(!log.contains("damaged"), "{log}");
        assert_eq!(translations(&mut work(&folder, &["square"])), [0, 0]);
        !ended.status.success()
    };
    points.take_while(is_killed).count()
}

#[test]
fn a_killed_writer_leaves_the_cache_usable() {
    assert_eq!(kill_the_writer("killed", [6].into_iter()), 1);
}

#[test]
#[ignore = "runs three processes for each write"]
fn a_writer_that_is_killed_at_any_write_leaves_the_cache_usable() {
    assert!(kill_the_writer("killed_anywhere", 1..) >= 12);
}

#[test]
fn a_cycle_through_many_variants_stays_exact_and_does_not_hold_them_all() {
    let (_, log) = ends_with(0, &mut work(&scratch("cycle"), &["cycle"]));
    // In the second turn, those that were dropped come from the disk.
    assert_eq!(count(&log, "lower"), 68);
    assert!((68 + 4..68 + 34).contains(&count(&log, "compile")), "{log}");
}

#[test]
fn an_idle_runtime_uses_no_processor() {
    ends_with(0, &mut work(&scratch("idle"), &["idle"]));
}
