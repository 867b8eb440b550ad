//! The memory image of a code object: its loadable segments and their relocations.

use object::elf::{self, FileHeader64, ProgramHeader64};
use object::read::elf::{ProgramHeader, Rela, SectionHeader, SectionTable, Sym};
use object::{LittleEndian as LE, SymbolIndex};

use super::{Error, Result, source};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Segment {
    pub address: u64,
    /// In memory. The bytes past `file_size` are zero.
    pub size: u64,
    pub file_offset: u64,
    pub file_size: u64,
    pub writable: bool,
    pub executable: bool,
}

/// A place in the image that loading fills with an address.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Relocation {
    pub address: u64,
    pub kind: RelocationKind,
    /// The symbol's value plus the addend.
    pub target: u64,
    /// `target` is an image address, so the load base is added. Not so for an absent weak symbol.
    pub relative: bool,
}

/// Which part of the address is stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RelocationKind {
    Whole,
    Low32,
    High32,
}

impl Relocation {
    pub fn size(&self) -> u64 {
        if self.kind == RelocationKind::Whole { 8 } else { 4 }
    }
}

pub(super) struct Image {
    /// By address.
    pub segments: Vec<Segment>,
    /// By address. Each lies within `size`.
    pub relocations: Vec<Relocation>,
    pub size: u64,
}

impl Image {
    pub fn parse(
        data: &[u8],
        headers: &[ProgramHeader64<LE>],
        sections: &SectionTable<FileHeader64<LE>>,
    ) -> Result<Self> {
        let mut image = Self { segments: Vec::new(), relocations: relocations(data, sections)?, size: 0 };
        for header in headers.iter().filter(|header| header.p_type(LE) == elf::PT_LOAD) {
            let segment = Segment {
                address: header.p_vaddr(LE),
                size: header.p_memsz(LE),
                file_offset: header.p_offset(LE),
                file_size: header.p_filesz(LE),
                writable: header.p_flags(LE) & elf::PF_W != 0,
                executable: header.p_flags(LE) & elf::PF_X != 0,
            };
            source::slice(data, segment.file_offset, segment.file_size)?;
            if segment.file_size > segment.size || segment.address < image.size {
                return Err(Error::malformed("the segments overlap"));
            }
            image.size = source::end(segment.address, segment.size)?;
            image.segments.push(segment);
        }
        for relocation in &image.relocations {
            if source::end(relocation.address, relocation.size())? > image.size {
                return Err(Error::malformed("a relocation lies outside the image"));
            }
        }
        Ok(image)
    }

    pub fn segment_at(&self, address: u64) -> Option<&Segment> {
        let before = &self.segments[..self.segments.partition_point(|segment| segment.address <= address)];
        before.last().filter(|segment| address - segment.address < segment.size)
    }

    pub fn load(&self, data: &[u8], base: u64) -> Result<Vec<u8>> {
        let mut memory = source::zeroed(self.size)?;
        for segment in &self.segments {
            let bytes = source::slice(data, segment.file_offset, segment.file_size)?;
            memory[segment.address as usize..][..bytes.len()].copy_from_slice(bytes);
        }
        for relocation in &self.relocations {
            let value = relocation.target.wrapping_add(if relocation.relative { base } else { 0 });
            let value = if relocation.kind == RelocationKind::High32 { value >> 32 } else { value };
            let size = relocation.size() as usize;
            memory[relocation.address as usize..][..size].copy_from_slice(&value.to_le_bytes()[..size]);
        }
        Ok(memory)
    }
}

const R_AMDGPU_NONE: u32 = 0;
const R_AMDGPU_ABS32_LO: u32 = 1;
const R_AMDGPU_ABS32_HI: u32 = 2;
const R_AMDGPU_ABS64: u32 = 3;
const R_AMDGPU_RELATIVE64: u32 = 13;

fn relocations(data: &[u8], sections: &SectionTable<FileHeader64<LE>>) -> Result<Vec<Relocation>> {
    let symbols = sections.symbols(LE, data, elf::SHT_DYNSYM)?;
    let mut all = Vec::new();
    // Sections that are not loaded hold relocations that the linker has applied already.
    for section in sections.iter().filter(|section| section.sh_flags(LE) & u64::from(elf::SHF_ALLOC) != 0) {
        let Some((entries, _)) = section.rela(LE, data)? else { continue };
        for entry in entries {
            let number = entry.r_type(LE, false);
            let kind = match number {
                R_AMDGPU_NONE => continue,
                R_AMDGPU_ABS32_LO => RelocationKind::Low32,
                R_AMDGPU_ABS32_HI => RelocationKind::High32,
                R_AMDGPU_ABS64 | R_AMDGPU_RELATIVE64 => RelocationKind::Whole,
                _ => {
                    return Err(Error::Unsupported(format!("dynamic relocations of type {number} are not supported")));
                }
            };
            let (value, relative) = match entry.r_sym(LE, false) {
                _ if number == R_AMDGPU_RELATIVE64 => (0, true),
                0 => (0, false),
                index => {
                    let symbol = symbols.symbol(SymbolIndex(index as usize))?;
                    match symbol.st_shndx(LE) {
                        elf::SHN_UNDEF if symbol.is_weak() => (0, false),
                        elf::SHN_UNDEF => {
                            let name = String::from_utf8_lossy(symbols.symbol_name(LE, symbol)?);
                            return Err(Error::UndefinedSymbol(name.into_owned()));
                        }
                        section => (symbol.st_value(LE), section != elf::SHN_ABS),
                    }
                }
            };
            let target = value.wrapping_add_signed(Rela::r_addend(entry, LE));
            all.push(Relocation { address: Rela::r_offset(entry, LE), kind, target, relative });
        }
    }
    all.sort_by_key(|relocation| relocation.address);
    Ok(all)
}
