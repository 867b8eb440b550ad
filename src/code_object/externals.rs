//! Gives addresses to the variables that a code object declares and does not define.

use object::LittleEndian as LE;
use object::elf::{self, FileHeader64, Sym64};
use object::read::elf::{FileHeader, SectionHeader, Sym};

const SECTION_OFFSET: usize = 6;
const VALUE_OFFSET: usize = 8;

/// Makes each undefined symbol that has an address an absolute one. What is no ELF file is left for its parser to refuse.
pub fn define_externals(file: &mut [u8], address_of: impl Fn(&str) -> Option<u64>) {
    for (place, address) in definitions(file, address_of).unwrap_or_default() {
        file[place + SECTION_OFFSET..][..2].copy_from_slice(&elf::SHN_ABS.to_le_bytes());
        file[place + VALUE_OFFSET..][..8].copy_from_slice(&address.to_le_bytes());
    }
}

/// The place in the file of each such symbol, with its address.
fn definitions(file: &[u8], address_of: impl Fn(&str) -> Option<u64>) -> Option<Vec<(usize, u64)>> {
    let sections = FileHeader64::<LE>::parse(file).ok()?.sections(LE, file).ok()?;
    let symbols = sections.symbols(LE, file, elf::SHT_DYNSYM).ok()?;
    let start = sections.section(symbols.section()).ok()?.sh_offset(LE) as usize;
    let undefined = symbols.iter().enumerate().skip(1).filter(|(_, symbol)| symbol.is_undefined(LE));
    let defined = undefined.filter_map(|(index, symbol)| {
        let name = std::str::from_utf8(symbols.symbol_name(LE, symbol).ok()?).ok()?;
        Some((start + index * size_of::<Sym64<LE>>(), address_of(name)?))
    });
    Some(defined.collect())
}
