//! `printf` as `-mprintf-kind=buffered` compiles it: lanes append records, which are printed after the kernel's end.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::format::{Arguments, format};
use super::output;
use crate::code_object::CodeObject;
use crate::runtime::Result;
use crate::runtime::memory::{Heaps, Span};
use crate::util::log;
use crate::util::os_stdio::StandardStream;
use crate::vulkan::Placement;

/// Two words: the bytes of records so far, and the room for them.
const HEADER_BYTES: u64 = 8;
/// A record that does not fit leaves no sign. So a buffer with less than this left counts as full.
const MARGIN_BYTES: u32 = 64 << 10;

// The first word of a record.
const TO_STDERR: u32 = 1;
const FORMAT_IS_HASHED: u32 = 2;
const SIZE_SHIFT: u32 = 2;

/// A code object's constant formats, by their hash.
pub type Formats = FxHashMap<u64, Vec<u8>>;

pub fn formats(object: &CodeObject) -> Formats {
    let hashed = |entry: &[u8]| {
        let comma = entry.iter().position(|&byte| byte == b',')?;
        Some((u64::from_str_radix(str::from_utf8(&entry[..comma]).ok()?, 16).ok()?, entry[comma + 1..].to_vec()))
    };
    object.printf_formats().iter().filter_map(|entry| hashed(&entry.format)).collect()
}

/// The buffer of one dispatch.
pub struct PrintfBuffer {
    span: Span,
    room: u32,
    formats: Arc<Formats>,
}

impl PrintfBuffer {
    pub fn new(heaps: &Heaps, size: u32, formats: Arc<Formats>) -> Result<Self> {
        // As on AMD's runtime, the size includes the header.
        let size = size.max(2 * MARGIN_BYTES);
        let (span, room) = (heaps.allocate(Placement::Upload, size.into())?, size - HEADER_BYTES as u32);
        span.write(0, &[0, room]);
        Ok(Self { span, room, formats })
    }

    pub fn address(&self) -> u64 {
        self.span.address()
    }

    /// Prints the records of a dispatch that has ended.
    pub fn drain(&self) {
        let used = self.span.read::<u32>(0).min(self.room);
        let mut records = vec![0; used as usize];
        self.span.read_bytes(HEADER_BYTES, &mut records);
        let mut rest = &records[..];
        while !rest.is_empty() {
            if self.print(&mut rest).is_none() {
                log::notice("a kernel's printf buffer holds a record that is not HIP's, so the rest of it is lost");
                break;
            }
        }
        if self.room - used < MARGIN_BYTES {
            log::notice("a kernel filled its printf buffer, so lines may be lost; raise hipLimitPrintfFifoSize");
        }
    }

    fn print(&self, records: &mut &[u8]) -> Option<()> {
        let control = u32::from_le_bytes(*records.first_chunk()?);
        let mut arguments = Arguments(records.split_off(..(control >> SIZE_SHIFT) as usize)?.get(4..)?);
        let text = match control & FORMAT_IS_HASHED {
            0 => arguments.text()?.to_bytes(),
            _ => self.formats.get(&arguments.word()?)?,
        };
        let stream = if control & TO_STDERR == 0 { StandardStream::Output } else { StandardStream::Error };
        output::add(stream, format(text, arguments));
        Some(())
    }
}
