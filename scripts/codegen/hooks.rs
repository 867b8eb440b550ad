//! Writes the dispatch tables of src/api/hooks and the hook of each export, from the columns of exports.txt.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::definitions::{Definition, Definitions};
use crate::Result;

/// For each table: its column, its static, and its name for tools.
const TABLES: [(&str, &str, &str); 2] = [("slot=", "RUNTIME", "hip"), ("compiler=", "COMPILER", "hip_compiler")];

/// The words that follow each export's name.
pub type Rows<'a> = BTreeMap<&'a str, Vec<&'a str>>;

pub struct Hooks<'a> {
    rows: &'a Rows<'a>,
    /// For each table, the paths of its functions by slot.
    slots: [BTreeMap<usize, String>; 2],
    code: String,
}

impl<'a> Hooks<'a> {
    pub fn new(rows: &'a Rows<'a>) -> Self {
        Self { rows, slots: Default::default(), code: String::new() }
    }

    fn column(&self, name: &str, key: &str) -> Option<&'a str> {
        self.rows.get(name)?.iter().find_map(|word| word.strip_prefix(key))
    }

    /// Takes the path of an export's function, and gives the path of what the export jumps to.
    pub fn add(&mut self, name: &str, path: &str, definitions: &Definitions) -> Result<String> {
        // Another name for a function shares its slot, and an `_spt` variant its number.
        let owner = self.column(name, "=").unwrap_or(name);
        let plain = owner.strip_suffix("_spt").unwrap_or(owner);
        let place = TABLES.iter().enumerate().find_map(|(index, table)| Some((index, self.column(owner, table.0)?)));
        let Some((index, slot)) = place else { return Ok(path.into()) };
        let function = if path == name { format!("crate::api::exports::generated::{name}") } else { path.into() };
        if owner == name && self.slots[index].insert(slot.parse()?, function.clone()).is_some() {
            return Err(format!("{name} has another function's slot in src/api/exports.txt").into());
        }
        // One that only refuses has no parameters to pass on.
        let Some(Definition { parameters, result, .. }) = definitions.get(plain) else { return Ok(path.into()) };
        let parameters: Vec<_> = parameters.iter().map(|each| format!("{} {each}", kind(each))).collect();
        // hipGetErrorString has a number in ROCm 6, but AMD's runtime does not trace it.
        let number = self.column(plain, "number=").filter(|_| result == "hipError_t");
        let (table, number) = (TABLES[index].1, number.unwrap_or("0"));
        let signature = format!("({}) -> {result}", parameters.join(", "));
        writeln!(self.code, "hook!({name} = {function}, {table}[{slot}], {number}, {signature});")?;
        Ok(format!("crate::api::hooks::generated::{name}"))
    }

    pub fn finish(mut self) -> Result<String> {
        for ((_, table, name), slots) in TABLES.iter().zip(&self.slots) {
            let count = slots.keys().last().map_or(1, |last| last + 2);
            let functions = (0..count - 1).map(|slot| slots.get(&slot).map_or("0", String::as_str));
            let words: String = functions.map(|path| format!("    AtomicPtr::new({path} as _),\n")).collect();
            let size = format!("AtomicPtr::new(({count} * size_of::<usize>()) as _)");
            writeln!(self.code, "static {table}_WORDS: [AtomicPtr<c_void>; {count}] = [\n    {size},\n{words}];")?;
            writeln!(self.code, "pub static {table}: Table = Table::new(c{name:?}, &{table}_WORDS);")?;
        }
        let numbered = self.rows.keys().filter_map(|name| Some((self.column(name, "number=")?, name)));
        let names: String = numbered.map(|(number, name)| format!("    ({number}, c{name:?}),\n")).collect();
        Ok(format!("{}pub static NAMES: &[(u32, &CStr)] = &[\n{names}];\n", self.code))
    }
}

/// How roctracer's record holds a parameter. It goes by the spelling, so a handle is not a pointer.
fn kind(parameter: &str) -> &'static str {
    match parameter.split_once(": ").map_or("", |(_, spelling)| spelling) {
        "*const c_void" | "*mut c_void" => "plain",
        "*const c_char" => "text",
        "*const HIP_MEMSET_NODE_PARAMS" => "memset",
        spelling if spelling.starts_with("*const") => "input",
        spelling if spelling.starts_with("*mut") => "output",
        _ => "plain",
    }
}
