//! The length of an image that HIP's API hands over as a bare pointer.

use object::elf::SHT_NOBITS;

use super::bundle::{self, Format};
use super::source::{Source, end};
use super::{Error, Result, compressed};

/// "HIPF", as the integer that clang stores.
const WRAPPER_MAGIC: u32 = 0x4849_5046;

/// The address of the image that a fat binary wrapper (what `__hipRegisterFatBinary` gets) points
/// to, or `None` when the bytes are no wrapper. `read` is as for [`image_length`].
pub fn wrapped_image(mut read: impl FnMut(u64, &mut [u8]) -> bool) -> Result<Option<u64>> {
    if read.u32(0)? != WRAPPER_MAGIC {
        return Ok(None);
    }
    match (read.u32(4)?, read.u64(8)?) {
        (1, 0) => Err(Error::malformed("the fat binary wrapper points to nothing")),
        (1, address) => Ok(Some(address)),
        (version, _) => Err(Error::Unsupported(format!("fat binary wrapper version {version} is not supported"))),
    }
}

/// The length of a bundle, a compressed bundle or an ELF file.
///
/// `read(offset, buffer)` copies bytes of the image and says whether it could. Nothing past the end
/// of a well-formed image is asked for, and only headers are, except in a version 1 zlib bundle.
pub fn image_length(mut read: impl FnMut(u64, &mut [u8]) -> bool) -> Result<u64> {
    match Format::of(&mut read)? {
        Format::Bundle => Ok(bundle::read_table(&mut read)?.1),
        Format::Compressed => compressed::length(&mut read),
        Format::Elf => elf_length(&mut read),
    }
}

/// The furthest end among the two header tables and what they describe.
fn elf_length(source: &mut impl Source) -> Result<u64> {
    const SEGMENT_HEADER: u64 = 56;
    const SECTION_HEADER: u64 = 64;
    if source.array(4)? != [2, 1] {
        return Err(Error::Unsupported("the ELF file is not 64-bit little-endian".into()));
    }
    let (segments, sections) = (source.u64(32)?, source.u64(40)?);
    let segments_end = end(segments, u64::from(source.u16(56)?) * SEGMENT_HEADER)?;
    let sections_end = end(sections, u64::from(source.u16(60)?) * SECTION_HEADER)?;
    let mut length = segments_end.max(sections_end).max(64);
    for at in (segments..segments_end).step_by(SEGMENT_HEADER as usize) {
        length = length.max(end(source.u64(at + 8)?, source.u64(at + 32)?)?);
    }
    for at in (sections..sections_end).step_by(SECTION_HEADER as usize) {
        if source.u32(at + 4)? != SHT_NOBITS {
            length = length.max(end(source.u64(at + 24)?, source.u64(at + 32)?)?);
        }
    }
    Ok(length)
}
