//! Source lines, from the DWARF that `-g` or `-gline-tables-only` leaves in a code object.

use addr2line::Context;
use addr2line::gimli::{self, Dwarf, EndianSlice, LittleEndian, SectionId};
use object::LittleEndian as LE;
use object::elf::{FileHeader64, SHF_COMPRESSED};
use object::read::elf::{FileHeader, SectionHeader};

use super::CodeObject;

/// Damaged information could describe inlining of any depth.
const MOST_FRAMES: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SourceLine {
    pub file: String,
    /// None in code that the compiler has merged from several lines.
    pub line: Option<u32>,
    /// It may be mangled.
    pub function: Option<String>,
}

impl CodeObject {
    /// The line of an instruction, and then the line of each call that it was inlined through. Without readable debug
    /// information there is none.
    pub fn source_lines(&self, address: u64) -> Vec<SourceLine> {
        source_lines(self.file(), address).unwrap_or_default()
    }
}

fn source_lines(file: &[u8], address: u64) -> Option<Vec<SourceLine>> {
    let sections = FileHeader64::<LE>::parse(file).ok()?.sections(LE, file).ok()?;
    let load = |id: SectionId| {
        let section = sections.section_by_name(LE, id.name().as_bytes()).map(|(_, section)| section);
        let plain = section.filter(|section| section.sh_flags(LE) & u64::from(SHF_COMPRESSED) == 0);
        let bytes = plain.and_then(|section| section.data(LE, file).ok());
        Ok::<_, gimli::Error>(EndianSlice::new(bytes.unwrap_or_default(), LittleEndian))
    };
    let context = Context::from_dwarf(Dwarf::load(load).ok()?).ok()?;
    let mut frames = context.find_frames(address).skip_all_loads().ok()?;
    let lines = std::iter::from_fn(|| frames.next().ok()?).take(MOST_FRAMES).filter_map(|frame| {
        let function = frame.function.and_then(|name| Some(name.raw_name().ok()?.into_owned()));
        let location = frame.location?;
        Some(SourceLine { file: location.file?.to_owned(), line: location.line.filter(|&line| line != 0), function })
    });
    Some(lines.collect())
}
