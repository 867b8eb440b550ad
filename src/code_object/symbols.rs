//! The functions, variables and kernel descriptors that a code object defines.

use object::LittleEndian as LE;
use object::elf::{self, FileHeader64};
use object::read::elf::{SectionTable, Sym};
use rustc_hash::FxHashMap;

use super::{Error, Result, source};

/// Names may share their ends, so together they can be longer than the file.
const MAX_NAME_SHARING: u64 = 4;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Symbol {
    pub name: String,
    /// An image address: add the load base to get a device address.
    pub address: u64,
    pub size: u64,
}

#[derive(Default)]
pub(super) struct Symbols {
    /// By address.
    pub functions: Vec<Symbol>,
    /// By name. Only exported ones: the host can reach no other.
    pub variables: Vec<Symbol>,
    pub descriptors: FxHashMap<Box<str>, u64>,
}

impl Symbols {
    pub fn parse(data: &[u8], sections: &SectionTable<FileHeader64<LE>>, image_size: u64) -> Result<Self> {
        // The full table also has local functions, but it may have been stripped.
        let mut table = sections.symbols(LE, data, elf::SHT_SYMTAB)?;
        if table.is_empty() {
            table = sections.symbols(LE, data, elf::SHT_DYNSYM)?;
        }
        let mut symbols = Self::default();
        let mut name_bytes = 0;
        for entry in table.iter() {
            let kind = entry.st_type();
            let placed = !matches!(entry.st_shndx(LE), elf::SHN_UNDEF | elf::SHN_ABS);
            if !placed || !matches!(kind, elf::STT_FUNC | elf::STT_OBJECT) {
                continue;
            }
            let name = String::from_utf8_lossy(table.symbol_name(LE, entry)?).into_owned();
            name_bytes += name.len() as u64;
            Error::check_limit("the text of the symbols' names", name_bytes, MAX_NAME_SHARING * data.len() as u64)?;
            let (address, size) = (entry.st_value(LE), entry.st_size(LE));
            if source::end(address, size)? > image_size {
                return Err(Error::malformed(format_args!("{name} lies outside the image")));
            }
            if kind == elf::STT_FUNC {
                symbols.functions.push(Symbol { name, address, size });
            } else if name.ends_with(".kd") {
                symbols.descriptors.insert(name.into(), address);
            } else if entry.st_bind() != elf::STB_LOCAL {
                symbols.variables.push(Symbol { name, address, size });
            }
        }
        symbols.functions.sort_by_key(|function| (function.address, function.size));
        symbols.variables.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(symbols)
    }
}
