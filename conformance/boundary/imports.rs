//! Imports between the top-level modules go one way.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::root;

/// What each module may use, besides itself and `util`.
const ALLOWED: &[(&str, &[&str])] = &[
    ("util", &[]),
    ("abi", &[]),
    ("code_object", &[]),
    ("isa", &[]),
    ("ir", &[]),
    ("lift", &["isa", "ir", "code_object"]),
    ("passes", &["ir"]),
    ("spirv", &["ir"]),
    ("translate", &["code_object", "isa", "ir", "lift", "passes", "spirv"]),
    ("vulkan", &[]),
    ("opengl", &[]),
    ("compiler", &["code_object"]),
    ("runtime", &["abi", "compiler", "translate", "code_object", "vulkan", "opengl"]),
    ("api", &["runtime", "abi"]),
    ("hsa", &["api", "runtime", "abi", "code_object"]),
    ("tools", &["runtime", "translate", "code_object", "vulkan"]),
];

fn sources(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = entries.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).collect()
}

/// The first name of each path that starts with `crate::`, in `use` groups too.
fn imports(source: &str) -> Vec<String> {
    let code: String = source.lines().flat_map(|line| [line.split("//").next().unwrap(), " "]).collect();
    let name = |text: &str| text.trim_start().chars().take_while(|c| c.is_alphanumeric() || *c == '_').collect();
    let mut names: Vec<String> = Vec::new();
    for path in code.split("crate::").skip(1) {
        let mut depth = 0;
        names.push(name(path));
        for (at, character) in path.char_indices() {
            depth += i32::from(character == '{') - i32::from(character == '}');
            match (depth, character) {
                (0, _) => break,
                (1, '{' | ',') => names.push(name(&path[at + 1..])),
                _ => {}
            }
        }
    }
    names.retain(|name| !name.is_empty());
    names
}

#[test]
fn the_scan_sees_groups_and_skips_comments() {
    let source = "use crate::{ir::{a, b},\n isa,\n};\n// crate::api\nfn f() { crate::lift::g(x, y) }";
    assert_eq!(imports(source), ["ir", "isa", "lift"]);
}

#[test]
fn imports_go_one_way() {
    let mut faults = Vec::new();
    for file in sources(&root("src")) {
        let relative = file.strip_prefix(root("src")).unwrap();
        let module = relative.iter().next().unwrap().to_str().unwrap().trim_end_matches(".rs");
        if module == "lib" || module == "bin" {
            continue;
        }
        let (_, allowed) = ALLOWED.iter().find(|(name, _)| *name == module).expect("every module is in the table");
        let source = fs::read_to_string(&file).unwrap();
        for name in imports(&source) {
            if name != module && name != "util" && !allowed.contains(&name.as_str()) {
                faults.push(format!("{} uses {name}", relative.display()));
            }
        }
        if module != "vulkan"
            && source.split(|c: char| !c.is_alphanumeric() && c != ':').any(|w| w.starts_with("ash::"))
        {
            faults.push(format!("{} uses ash", relative.display()));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

/// The Windows DLL takes too long to build in CI, so this catches what breaks it most often.
#[test]
fn windows_has_each_call_of_the_operating_system() {
    let read = |name: &str| fs::read_to_string(root("src/util").join(name)).unwrap();
    let twins = [("os", "os"), ("os_loader", "os_loader")];
    let unshared = ["os_descriptor", "os_shared", "os_socket"].map(|name| (name, "unshared"));
    for (name, twin) in twins.into_iter().chain(unshared) {
        let source = read(&format!("{name}.rs")).replace("pub unsafe fn ", "pub fn ");
        let twin = read(&format!("os_windows/{twin}.rs"));
        for function in source.split("pub fn ").skip(1).map(|rest| rest.split(['(', '<']).next().unwrap()) {
            assert!(twin.contains(&format!("fn {function}")), "src/util/os_windows lacks {name}::{function}");
        }
    }
    for file in sources(&root("src")) {
        let (path, source) = (file.to_string_lossy(), fs::read_to_string(&file).unwrap());
        let may = ["src/util/os", "src/bin/", "tests.rs"].iter().any(|part| path.contains(part));
        assert!(may || !(source.contains("libc::") || source.contains("std::os::")), "{path} calls the system itself");
    }
}
