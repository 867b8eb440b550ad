//! Writes headers/hip/hip_runtime_api.h with cbindgen, then restores the C that Rust cannot spell.

use std::error::Error;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use cbindgen::{Builder, Config, ItemType};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const HEADER: &str = "headers/hip/hip_runtime_api.h";

fn main() -> Result<()> {
    Ok(fs::write(path(HEADER), generate()?)?)
}

fn path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(relative)
}

fn generate() -> Result<String> {
    let mut abi = String::new();
    for entry in fs::read_dir(path("src/abi"))? {
        abi += &fs::read_to_string(entry?.path())?;
    }

    // Two passes, so that every type of src/abi is there and no type or constant of src/api is.
    let mut config = Config::from_file(path("cbindgen.toml"))?;
    let names = abi.lines().filter_map(|line| match line.split([' ', '(']).collect::<Vec<_>>()[..] {
        ["pub", "type" | "struct" | "union", name, ..] => Some(name.to_owned()),
        _ => None,
    });
    config.export.include = names.collect();
    config.export.include.sort();
    let mut header = cbindgen(config.clone(), &["src/abi/mod.rs"])?;
    restore_enums(&mut header, &abi)?;
    restore_anonymous_union(&mut header, "hipGraphNodeParams_params", "params")?;

    config = Config { header: None, include_guard: None, after_includes: None, sys_includes: Vec::new(), ..config };
    config.export.item_types = vec![ItemType::Functions];
    let mut functions = cbindgen(config, &["src/abi/mod.rs", "src/api/mod.rs"])?;
    add_per_thread_variants(&mut functions)?;

    let end = header.rfind("#endif").ok_or("the header has no include guard")?;
    header.insert_str(end, &format!("{}\n\n", functions.trim()));
    Ok(header)
}

fn cbindgen(config: Config, sources: &[&str]) -> Result<String> {
    let builder = sources.iter().fold(Builder::new().with_config(config), |all, source| all.with_src(path(source)));
    let mut text = Vec::new();
    builder.generate()?.write(&mut text);
    Ok(String::from_utf8(text)?)
}

/// In src/abi, a C enum is an integer type with its constants on the lines right below.
fn restore_enums(header: &mut String, abi: &str) -> Result<()> {
    for paragraph in abi.split("\n\n") {
        let Some((_, rest)) = paragraph.split_once("pub type ") else { continue };
        let Some((name, constants)) = rest.split_once(" = c_uint;\n") else { continue };
        let alias = format!("typedef unsigned int {name};");
        if !header.contains(&alias) {
            continue;
        }
        let mut definition = format!("typedef enum {name} {{\n");
        for constant in constants.split("pub const ").skip(1) {
            let (constant, _) = constant.split_once(':').ok_or("a constant has no type")?;
            let value = cut(header, &format!("#define {constant} "), "\n\n")?;
            writeln!(definition, "    {constant} = {value},")?;
        }
        *header = header.replace(&alias, &format!("{definition}}} {name};"));
    }
    Ok(())
}

fn restore_anonymous_union(header: &mut String, name: &str, field: &str) -> Result<()> {
    let members = cut(header, &format!("typedef union {name} {{"), &format!("\n}} {name};\n\n"))?;
    let union = format!("__extension__ union {{{}\n    }};", members.replace('\n', "\n    "));
    *header = header.replace(&format!("union {name} {field};"), &union);
    Ok(())
}

/// Declares the `_spt` variants, and selects them as AMD's header does.
fn add_per_thread_variants(functions: &mut String) -> Result<()> {
    let (mut prototypes, mut renames) = (String::new(), String::new());
    for line in fs::read_to_string(path("src/api/exports.txt"))?.lines() {
        let Some((name, _)) = line.split_once("_spt ") else { continue };
        let Some((_, rest)) = functions.split_once(&format!("\nhipError_t {name}(")) else { continue };
        let (parameters, _) = rest.split_once(';').ok_or("a prototype does not end")?;
        writeln!(prototypes, "hipError_t {name}_spt({};\n", parameters.replace('\n', "\n    "))?;
        writeln!(renames, "#define {name} {name}_spt")?;
    }
    let end = functions.rfind("#ifdef __cplusplus").ok_or("the functions are not in an extern \"C\" block")?;
    let switch = "#if defined(HIP_API_PER_THREAD_DEFAULT_STREAM) || defined(__HIP_API_PER_THREAD_DEFAULT_STREAM__)";
    functions.insert_str(end, &format!("{prototypes}{switch}\n{renames}#endif\n\n"));
    Ok(())
}

/// Removes the text from `start` to `end`, and returns what lay between them.
fn cut(text: &mut String, start: &str, end: &str) -> Result<String> {
    let (before, rest) = text.split_once(start).ok_or_else(|| format!("cbindgen wrote no {start}"))?;
    let (inside, after) = rest.split_once(end).ok_or_else(|| format!("{start} does not end"))?;
    let inside = inside.to_owned();
    *text = format!("{before}{after}");
    Ok(inside)
}

#[test]
fn the_header_is_current() -> Result<()> {
    let current = fs::read_to_string(path(HEADER))? == generate()?;
    assert!(current, "{HEADER} is stale; run `cargo run -p hipvk-header`");
    Ok(())
}
