//! The bundles inside a host program or library, one for each translation unit.

use std::io::{BufReader, Read, Seek, SeekFrom};
use std::ops::Range;

use object::LittleEndian as LE;
use object::elf::FileHeader64;
use object::read::ReadCache;
use object::read::elf::{FileHeader, SectionHeader};

use super::{Error, Result, image_length, source};

/// Yields each image in a host ELF file's `.hip_fatbin` section, holding one in memory at a time.
pub struct HostBundles<R> {
    file: BufReader<R>,
    remaining: Range<u64>,
}

impl<R: Read + Seek> HostBundles<R> {
    /// A file without the section yields nothing.
    pub fn new(file: R) -> Result<Self> {
        let cache = ReadCache::new(file);
        let sections = FileHeader64::<LE>::parse(&cache)?.sections(LE, &cache)?;
        let (start, size) = sections
            .section_by_name(LE, b".hip_fatbin")
            .and_then(|(_, section)| section.file_range(LE))
            .unwrap_or_default();
        let remaining = start..source::end(start, size)?;
        Ok(Self { file: BufReader::new(cache.into_inner()), remaining })
    }

    /// Reads relative to the start of what remains.
    fn read(&mut self, offset: u64, out: &mut [u8]) -> bool {
        let at = self.remaining.start + offset;
        at + out.len() as u64 <= self.remaining.end
            && self.file.seek(SeekFrom::Start(at)).is_ok()
            && self.file.read_exact(out).is_ok()
    }

    fn next_image(&mut self) -> Result<Option<Vec<u8>>> {
        // The linker pads between bundles with zeros.
        self.file.seek(SeekFrom::Start(self.remaining.start)).map_err(|_| Error::Truncated)?;
        let rest = self.file.by_ref().take(self.remaining.end - self.remaining.start);
        let padding = rest.bytes().take_while(|byte| matches!(byte, Ok(0))).count();
        self.remaining.start += padding as u64;
        if self.remaining.is_empty() {
            return Ok(None);
        }
        let length = image_length(|offset, out| self.read(offset, out))?;
        if !self.read(length - 1, &mut [0]) {
            return Err(Error::Truncated);
        }
        let mut image = source::zeroed(length)?;
        if !self.read(0, &mut image) {
            return Err(Error::Truncated);
        }
        self.remaining.start += length;
        Ok(Some(image))
    }
}

impl<R: Read + Seek> Iterator for HostBundles<R> {
    type Item = Result<Vec<u8>>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_image().inspect_err(|_| self.remaining = 0..0).transpose()
    }
}
