//! The generated header, against AMD's.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;

use crate::libraries;
use crate::support::{cached, root, run, scratch};

const AMD_INCLUDES: &str = "#define __HIP_PLATFORM_AMD__
#include <hip/hip_runtime_api.h>
#include <hip/hip_deprecated.h>
#include <hip/hip_gl_interop.h>
#include <hip/library_types.h>
";

/// Constants that AMD's 6.2 headers have no name for.
const OUR_OWN: [&str; 5] = [
    "HIP_ARCH_",
    "HIP5_",
    "HIP_GET_PROC_ADDRESS_DEFAULT",
    "HIP_GET_PROC_ADDRESS_LEGACY",
    "HIP_GET_PROC_ADDRESS_PER_THREAD",
];

#[test]
fn c99_and_cpp17_programs_build_and_run() {
    let folder = scratch("languages");
    for (language, standard) in [("c", "-std=c99"), ("c++", "-std=c++17")] {
        let program = folder.join(language);
        run(Command::new(cached("bin/clang"))
            .args(["-c", "-x", language, standard, "-Wall", "-Wextra", "-pedantic", "-Werror", "-I"])
            .args([root("headers"), root("conformance/boundary/header_user.c")])
            .args(["-fPIC", "-o"])
            .arg(program.with_extension("o")));
        // The linker would take another libhipvk.so from the path that cargo sets.
        run(Command::new("cc")
            .env_remove("LD_LIBRARY_PATH")
            .arg(program.with_extension("o"))
            .arg("-L")
            .arg(libraries())
            .args(["-lamdhip64", "-Wl,--fatal-warnings", "-o"])
            .arg(&program));
        assert_eq!(run(Command::new(program).env("LD_LIBRARY_PATH", libraries())), "hipErrorNotReady 2 3\n");
    }
}

#[test]
fn sizes_offsets_and_values_are_amds() {
    let folder = scratch("layout");
    let probe = layout_probe();
    let print = |name: &str, includes: &str, path: &Path| {
        let source = folder.join(name).with_extension("c");
        fs::write(&source, format!("{includes}{probe}")).unwrap();
        run(Command::new("cc").args(["-w", "-I"]).args([path, &source]).arg("-o").arg(folder.join(name)));
        run(&mut Command::new(folder.join(name)))
    };
    // AMD's header gives these only a tag.
    let tags = [
        "enum hipComputeMode",
        "enum hipFlushGPUDirectRDMAWritesOptions",
        "enum hipGPUDirectRDMAWritesOrdering",
        "enum hipGraphDebugDotFlags",
        "enum hipLimit_t",
        "enum hipSurfaceBoundaryMode",
        "enum hipTextureAddressMode",
        "enum hipTextureFilterMode",
        "enum hipTextureReadMode",
        "struct hipResourceViewDesc",
        "struct surfaceReference",
    ];
    let typedefs = tags.map(|tag| format!("typedef {tag} {};\n", tag.split_once(' ').unwrap().1)).concat();
    let amd = print("amd", &format!("{AMD_INCLUDES}{typedefs}"), &cached("sdk/include"));
    let ours = print("ours", "#include <hip/hip_runtime_api.h>\n", &root("headers"));
    assert!(amd.lines().count() > 1500 && amd.lines().count() == ours.lines().count());
    for (ours, amd) in ours.lines().zip(amd.lines()) {
        assert_eq!(ours, amd);
    }
}

/// C refuses a second declaration whose types differ.
#[test]
fn prototypes_are_amds() {
    let header = fs::read_to_string(root("headers/hip/hip_runtime_api.h")).unwrap();
    let (_, functions) = header.split_once("#ifdef __cplusplus\nextern \"C\" {").unwrap();
    let (functions, _) = functions.rsplit_once("#endif").unwrap();
    let source = scratch("prototypes").join("both.c");
    // Some of our tags are only typedef names in AMD's header. `const` does not change the ABI.
    let functions = functions.replace("struct hipResourceViewDesc", "TAGGED").replace("struct ", "");
    let prelude = "#include <stdbool.h>\n#include <stdint.h>\n#include <string.h>\n#define const\n";
    let tags = "#define TAGGED struct hipResourceViewDesc\ntypedef enum hipLimit_t hipLimit_t;\n\
        typedef enum hipTextureAddressMode hipTextureAddressMode;\n\
        typedef enum hipTextureFilterMode hipTextureFilterMode;\n";
    fs::write(&source, format!("{prelude}{AMD_INCLUDES}{tags}#if 0\n{functions}")).unwrap();
    run(Command::new("cc").args(["-w", "-fsyntax-only", "-I"]).args([cached("sdk/include"), source]));
}

/// A C program that prints the size of each type in src/abi, each field's place, and each constant.
fn layout_probe() -> String {
    let files = fs::read_dir(root("src/abi")).unwrap();
    let abi: String = files.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    let mut records: BTreeMap<&str, Vec<(&str, &str)>> = BTreeMap::new();
    let mut expressions = Vec::new();
    let mut current = "";
    for line in abi.lines() {
        match line.split([' ', ':', ',']).filter(|word| !word.is_empty()).collect::<Vec<_>>()[..] {
            ["pub", "struct" | "union", name, "{"] => current = name,
            // An opaque type has no size.
            ["pub", "struct", _] | ["pub", "type", "hipGraphicsResource", ..] => {}
            ["pub", "type", name, ..] => expressions.push(format!("sizeof({name})")),
            ["pub", "const", name, ..] if OUR_OWN.iter().any(|prefix| name.starts_with(prefix)) => {}
            ["pub", "const", name, ..] => expressions.push(name.to_owned()),
            ["pub", field, kind, ..] if line.starts_with(' ') => {
                records.entry(current).or_default().push((field.trim_start_matches("r#"), kind));
            }
            _ => {}
        }
    }
    let is_nested = |name: &str| {
        records.iter().any(|(outer, fields)| fields.iter().any(|(field, _)| name == format!("{outer}_{field}")))
    };
    for name in records.keys().filter(|name| !is_nested(name)) {
        expressions.extend([format!("sizeof({name})"), format!("__alignof__({name})")]);
        let mut pending = vec![(String::new(), *name)];
        while let Some((prefix, record)) = pending.pop() {
            for &(field, kind) in &records[record] {
                if kind == "hipGraphNodeParams_params" {
                    pending.push((prefix.clone(), kind)); // Anonymous in C.
                    continue;
                }
                expressions.push(format!("offsetof({name}, {prefix}{field})"));
                expressions.push(format!("sizeof((({name}*)0)->{prefix}{field})"));
                if is_nested(kind) {
                    pending.push((format!("{prefix}{field}."), kind));
                }
            }
        }
    }
    let mut probe = String::from("#include <stddef.h>\n#include <stdio.h>\nint main(void) {\n");
    for expression in expressions {
        writeln!(probe, "printf(\"{expression} = %lld\\n\", (long long)({expression}));").unwrap();
    }
    probe + "}\n"
}
