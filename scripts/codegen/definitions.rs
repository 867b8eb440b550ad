//! Finds the exported functions in the source.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use crate::Result;

pub type Definitions = BTreeMap<String, Definition>;

pub struct Definition {
    pub path: String,
    /// Each as `name: Type`.
    pub parameters: Vec<String>,
    pub result: String,
}

/// The functions that a module of the crate defines, and the text of its exports.txt, which must list them all.
pub fn read(module: &str) -> Result<(Definitions, String)> {
    let (folder, mut definitions) = (Path::new("src").join(module), Definitions::new());
    scan(&folder, &format!("crate::{module}"), &mut definitions)?;
    let list = fs::read_to_string(folder.join("exports.txt"))?;
    match definitions.keys().find(|name| !list.contains(&format!("\n{name} "))) {
        Some(name) => Err(format!("{name} is missing from src/{module}/exports.txt").into()),
        None => Ok((definitions, list)),
    }
}

/// Finds the `pub extern "C"` functions. Their parameter types hold no comma and no parenthesis,
/// because src/abi has a name for each callback type.
fn scan(folder: &Path, module: &str, definitions: &mut Definitions) -> Result<()> {
    for entry in fs::read_dir(folder)? {
        let file = entry?.path();
        let module = match file.file_stem().and_then(|stem| stem.to_str()) {
            Some("mod") | None => module.to_owned(),
            Some(stem) => format!("{module}::{stem}"),
        };
        if file.is_dir() {
            scan(&file, &module, definitions)?;
        } else if file.extension().is_some_and(|extension| extension == "rs") {
            let source = fs::read_to_string(&file)?.replace("\npub unsafe extern", "\npub extern");
            for signature in source.split("\npub extern \"C\" fn ").skip(1) {
                let mut parts = signature.split(['(', ')']);
                let (name, parameters) = parts.next().zip(parts.next()).ok_or("a signature has no parameter list")?;
                let parameters = parameters.split(',').map(|parameter| parameter.trim().trim_start_matches("mut "));
                let parameters = parameters.filter(|parameter| !parameter.is_empty()).map(str::to_owned).collect();
                let result = parts.next().and_then(|rest| rest.split('{').next()?.trim().strip_prefix("-> "));
                let (path, result) = (format!("{module}::{name}"), result.unwrap_or("()").to_owned());
                definitions.insert(name.to_owned(), Definition { path, parameters, result });
            }
        }
    }
    Ok(())
}
