//! Programs that gcc builds with hipvk's headers alone.

use std::fs;
use std::process::Command;

use crate::support::{cached, root, run, scratch};
use crate::{libraries, on_lavapipe};

const STRICT: [&str; 5] = ["-Wall", "-Wextra", "-pedantic", "-Werror", "-I"];

#[test]
fn c99_and_cpp17_programs_build_and_run() {
    let folder = scratch("languages");
    for (language, standard) in [("c", "-std=c99"), ("c++", "-std=c++17")] {
        let program = folder.join(language);
        // The linker would take another libhipvk.so from the path that cargo sets.
        run(Command::new("cc")
            .env_remove("LD_LIBRARY_PATH")
            .args(["-x", language, standard])
            .args(STRICT)
            .args([root("headers"), root("conformance/boundary/header_user.c")])
            .arg("-L")
            .arg(libraries())
            .args(["-lamdhip64", "-Wl,--fatal-warnings", "-o"])
            .arg(&program));
        assert_eq!(run(&mut on_lavapipe(&program)), "hipErrorNotReady 2 3\n");
    }
}

#[test]
fn each_header_stands_alone() {
    let files = fs::read_dir(root("headers/hip")).unwrap().map(|file| file.unwrap().path());
    let public: Vec<_> =
        files.filter(|file| !file.file_name().unwrap().to_string_lossy().starts_with("hipvk_")).collect();
    assert!(public.len() > 10);
    run(Command::new("cc")
        .args(["-fsyntax-only", "-xc", "-std=c99", "-Wall", "-Werror", "-I"])
        .arg(root("headers"))
        .args(public));
}

#[test]
fn cpp_overloads_do_their_work() {
    let folder = scratch("overloads");
    let kernels = folder.join("kernels.o");
    run(Command::new(cached("bin/hipcc-amd"))
        .args(["-O2", "-fPIC", "-c"])
        .arg(root("conformance/boundary/kernels.hip"))
        .arg("-o")
        .arg(&kernels));
    for (name, switch) in [("legacy", "-DNOTHING"), ("per-thread", "-DHIP_API_PER_THREAD_DEFAULT_STREAM")] {
        let program = folder.join(name);
        run(Command::new("c++")
            .env_remove("LD_LIBRARY_PATH")
            .args(["-std=c++17", switch])
            .args(STRICT)
            .args([&root("headers"), &root("conformance/boundary/overloads.cpp"), &kernels])
            .arg("-L")
            .arg(libraries())
            .args(["-lamdhip64", "-o"])
            .arg(&program));
        assert_eq!(run(&mut on_lavapipe(&program)), "done\n");
    }
}
