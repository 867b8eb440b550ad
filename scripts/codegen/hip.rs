//! Joins src/api/exports.txt with the functions that src/api defines, into the table of exports.

use std::fmt::Write;

use super::definitions::{self, Definitions};
use super::hooks::{Hooks, Rows};
use crate::Result;

/// The source of the exports and that of the hooks, and the names of the functions that are not supported.
pub fn generate() -> Result<(String, String, String)> {
    let (definitions, list) = definitions::read("api")?;
    let rows = list.lines().filter(|line| !line.starts_with('#')).map(str::split_whitespace);
    let rows: Rows = rows.filter_map(|mut row| Some((row.next()?, row.collect()))).collect();

    let (mut code, mut table) = (String::new(), String::new());
    let (mut refused, mut hooks) = (String::new(), Hooks::new(&rows));
    for (&name, row) in &rows {
        let note = row.get(1).copied();
        let path = match definitions.get(name) {
            Some(definition) => &definition.path,
            None if note == Some("!") => continue,
            None => {
                let source = stand_in(name, note, &definitions);
                if source.contains("{ unsupported(") {
                    writeln!(refused, "{name}")?;
                }
                writeln!(code, "#[unsafe(no_mangle)]\n#[allow(unused_unsafe)]\npub {source}")?;
                name
            }
        };
        let path = hooks.add(name, path, &definitions)?;
        writeln!(code, "#[unsafe(no_mangle)]\nstatic hipvk_entry_{name}: EntryPoint = EntryPoint({path} as _);")?;
        writeln!(table, "    ({name:?}, &hipvk_entry_{name}),")?;
    }
    writeln!(code, "pub(super) static EXPORTS: &[(&str, &EntryPoint)] = &[\n{table}];")?;
    Ok((code, hooks.finish()?, refused))
}

/// The source of an export that no file defines.
fn stand_in(name: &str, note: Option<&str>, definitions: &Definitions) -> String {
    let base = name.strip_suffix("_spt");
    let Some(target) = base.or(note.and_then(|note| note.strip_prefix('='))).and_then(|name| definitions.get(name))
    else {
        // The caller cleans up its arguments in C, so there is no need to name them.
        return format!("extern \"C\" fn {name}() -> hipError_t {{ unsupported({name:?}) }}");
    };
    let arguments: Vec<_> = target.parameters.iter().filter_map(|parameter| parameter.split(':').next()).collect();
    let mut call = format!("unsafe {{ {}({}) }}", target.path, arguments.join(", "));
    if base.is_some() {
        call = format!("with_per_thread_default_stream(|| {call})");
    } else {
        call = format!("crate::api::calls::note_alias({name:?}, {call})");
    }
    let parameters = target.parameters.join(", ");
    format!("unsafe extern \"C\" fn {name}({parameters}) -> hipError_t {{ {call} }}")
}
