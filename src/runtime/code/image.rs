//! Reads the device code that a program hands over as an address: in its memory, or in archives that a note there names.

use super::target;
use crate::code_object::{self, CodeObject, FatBinary, PackedBinary, Target};
use crate::runtime::Result;
use crate::util::{os, os_loader};

pub(super) enum Image<'a> {
    /// A bundle or a code object.
    Bytes(&'a [u8]),
    /// A translation unit of a binary, by its number.
    Packed(PackedBinary, u32),
}

impl Image<'_> {
    /// The image at an address, or in the fat binary wrapper there.
    ///
    /// # Safety
    /// What is mapped at the address is readable, and stays unchanged while the image lives.
    pub unsafe fn at(address: u64) -> Result<Self> {
        let reader = |base: u64| {
            move |offset: u64, bytes: &mut [u8]| {
                let start = base.checked_add(offset).filter(|&start| os::is_mapped(start, bytes.len() as u64));
                // SAFETY: the range is mapped, so the caller vouches for it.
                start
                    .inspect(|&start| unsafe { (start as *const u8).copy_to(bytes.as_mut_ptr(), bytes.len()) })
                    .is_some()
            }
        };
        if let Some((note, unit)) = code_object::packed_wrapper(reader(address)) {
            let astray = || code_object::Error::Malformed("its note of .kpack archives is in no loaded file".into());
            let (path, end) = os_loader::segment_at(note).ok_or_else(astray)?;
            // SAFETY: the segment is readable to its end, and no more than the note is read.
            let note = unsafe { std::slice::from_raw_parts(note as *const u8, (end - note) as usize) };
            return Ok(Self::Packed(PackedBinary::new(note, &path)?, unit));
        }
        let address = code_object::wrapped_image(reader(address))?.unwrap_or(address);
        let length = code_object::image_length(reader(address))?;
        if !os::is_mapped(address, length) {
            return Err(code_object::Error::Truncated.into());
        }
        // SAFETY: the range is mapped, so the caller vouches for it.
        Ok(Self::Bytes(unsafe { std::slice::from_raw_parts(address as *const u8, length as usize) }))
    }

    pub fn targets(&self) -> Result<Vec<Target>> {
        Ok(match self {
            Self::Bytes(bytes) => code_object::list_targets(bytes)?,
            Self::Packed(binary, unit) => {
                binary.unit(*unit)?.entries().iter().map(|entry| entry.target.clone()).collect()
            }
        })
    }

    /// A copy of the code object that the devices run.
    pub fn object(&self) -> Result<CodeObject> {
        match self {
            Self::Bytes(bytes) => {
                let binary = FatBinary::parse(bytes)?;
                Ok(binary.code_object(target::choose(binary.entries())?)?)
            }
            Self::Packed(binary, unit) => {
                let unit = binary.unit(*unit)?;
                // An archive that cannot be read may be the one with code that runs.
                let entry = target::choose(unit.entries())
                    .map_err(|error| binary.check().map_or_else(Into::into, |()| error))?;
                Ok(CodeObject::parse(unit.code(entry)?)?)
            }
        }
    }
}
