//! Joins src/hsa/exports.txt with the functions that src/hsa defines, into HSA's tables.

use std::fmt::Write;

use super::definitions;
use crate::Result;

/// The source of the tables, and the names of the functions that are not supported.
pub fn generate() -> Result<(String, String)> {
    let (definitions, list) = definitions::read("hsa")?;
    let (mut code, mut refused) = (String::new(), String::new());
    for paragraph in list.split("\n\n").filter_map(|paragraph| paragraph.strip_prefix("# table ")) {
        let mut rows = paragraph.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
        let Some(&[table, major, step]) = rows.next().as_deref() else {
            return Err("a table of src/hsa/exports.txt lacks its versions".into());
        };
        let mut slots = Vec::new();
        for row in rows {
            let name = row.get(2).and_then(|note| note.strip_prefix('=')).unwrap_or(row[0]);
            if !definitions.contains_key(name) {
                // The caller cleans up its arguments in C, so there is no need to name them.
                writeln!(code, "extern \"C\" fn {name}() -> u32 {{ unsupported({name:?}) }}")?;
                writeln!(refused, "{name}")?;
            }
            slots.push(format!("Slot::new({} as _)", definitions.get(name).map_or(name, |found| &found.path)));
        }
        let (count, slots) = (slots.len(), slots.join(",\n"));
        writeln!(code, "#[unsafe(no_mangle)]\npub static hipvk_hsa_{table}: Table<[Slot; {count}]> =")?;
        writeln!(code, "Table::new([{major}, {step}], [{slots}]);")?;
    }
    Ok((code, refused))
}
