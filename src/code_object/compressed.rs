//! Compressed offload bundles ("CCOB"), versions 1 to 3.

use std::io::Read;

use miniz_oxide::inflate::stream::{InflateState, inflate};
use miniz_oxide::{DataFormat, MZFlush, MZStatus};
use ruzstd::decoding::StreamingDecoder;

use super::source::{self, Source};
use super::{Error, Result};

/// Above any real bundle; a larger claim is refused before anything is unpacked.
const MAX_UNPACKED_SIZE: u64 = 16 << 30;
/// The decoder fills its window before it gives a byte. Clang's largest is 128 MiB.
const MAX_ZSTD_WINDOW: u64 = 256 << 20;
const CHUNK: usize = 64 << 10;

enum Method {
    Zlib,
    Zstd,
}

struct Header {
    size: u64,
    method: Method,
    /// With the header. Version 1 does not record it.
    total_size: Option<u64>,
    unpacked_size: u64,
}

impl Header {
    fn read(source: &mut impl Source) -> Result<Self> {
        let unsupported = |what, number| {
            Error::Unsupported(format!(
                "compressed bundle {what} {number} is not supported; build with --no-offload-compress"
            ))
        };
        let (size, total_size, unpacked_size) = match source.u16(4)? {
            1 => (20, None, source.u32(8)?.into()),
            2 => (24, Some(source.u32(8)?.into()), source.u32(12)?.into()),
            3 => (32, Some(source.u64(8)?), source.u64(16)?),
            version => return Err(unsupported("version", version)),
        };
        let method = match source.u16(6)? {
            0 => Method::Zlib,
            1 => Method::Zstd,
            method => return Err(unsupported("method", method)),
        };
        check_unpacked_size(unpacked_size)?;
        if total_size.is_some_and(|total| total < size) {
            return Err(Error::malformed("a compressed bundle's sizes are out of range"));
        }
        Ok(Self { size, method, total_size, unpacked_size })
    }
}

pub(super) fn check_unpacked_size(bytes: u64) -> Result<()> {
    Error::check_limit("the unpacked code", bytes, MAX_UNPACKED_SIZE)
}

/// The size that a bundle claims to unpack to.
pub(super) fn unpacked_size(image: &[u8]) -> Result<u64> {
    Ok(Header::read(&mut source::from_slice(image))?.unpacked_size)
}

/// Unpacks the bundle, or its first `limit` bytes.
pub(super) fn decompress(image: &[u8], limit: u64) -> Result<Vec<u8>> {
    let header = Header::read(&mut source::from_slice(image))?;
    let total_size = header.total_size.unwrap_or(image.len() as u64);
    let mut packed = source::slice(image, header.size, total_size.saturating_sub(header.size))?;
    // One byte more than is claimed, to notice a stream that goes on.
    let wanted = limit.min(header.unpacked_size + 1);
    let unpacked = match header.method {
        Method::Zlib => {
            let mut state = InflateState::new_boxed(DataFormat::Zlib);
            collect(wanted, |out| {
                let step = inflate(&mut state, packed, out, MZFlush::None);
                step.status.map_err(|_| corrupt())?;
                packed = &packed[step.bytes_consumed..];
                Ok(step.bytes_written)
            })?
        }
        Method::Zstd => zstd(packed, wanted)?,
    };
    if unpacked.len() as u64 != limit.min(header.unpacked_size) {
        return Err(Error::malformed("a compressed bundle does not unpack to the size it claims"));
    }
    Ok(unpacked)
}

/// Unpacks a frame, or its first `limit` bytes.
pub(super) fn zstd(packed: &[u8], limit: u64) -> Result<Vec<u8>> {
    let mut decoder = StreamingDecoder::new_with_max_window_size(packed, MAX_ZSTD_WINDOW).map_err(Error::malformed)?;
    collect(limit, |out| decoder.read(out).map_err(|_| corrupt()))
}

/// Grows with the data that really arrives, not with what the header claims.
fn collect(limit: u64, mut read: impl FnMut(&mut [u8]) -> Result<usize>) -> Result<Vec<u8>> {
    let mut all = Vec::new();
    let mut chunk = vec![0; CHUNK];
    while (all.len() as u64) < limit {
        let room = (limit - all.len() as u64).min(CHUNK as u64) as usize;
        let count = read(&mut chunk[..room])?;
        if count == 0 {
            break;
        }
        all.try_reserve(count).map_err(|_| Error::OutOfMemory(limit))?;
        all.extend_from_slice(&chunk[..count]);
    }
    Ok(all)
}

/// The length of the packed bundle, found without reading past its end.
pub(super) fn length(source: &mut impl Source) -> Result<u64> {
    let header = Header::read(source)?;
    match (header.total_size, &header.method) {
        (Some(total), _) => source::end(0, total),
        (None, Method::Zlib) => zlib_end(source, &header),
        (None, Method::Zstd) => zstd_end(source, header.size),
    }
}

/// Only inflating finds the end of a zlib stream, and any byte may be its last.
fn zlib_end(source: &mut impl Source, header: &Header) -> Result<u64> {
    let mut state = InflateState::new_boxed(DataFormat::Zlib);
    let mut discarded = vec![0; CHUNK];
    let (mut at, mut unpacked) = (header.size, 0);
    while unpacked <= header.unpacked_size {
        let step = inflate(&mut state, &source.array::<1>(at)?, &mut discarded, MZFlush::None);
        at += step.bytes_consumed as u64;
        unpacked += step.bytes_written as u64;
        match step.status {
            Ok(MZStatus::StreamEnd) => return Ok(at),
            Ok(_) if step.bytes_consumed + step.bytes_written > 0 => {}
            _ => break,
        }
    }
    Err(corrupt())
}

/// Steps over the blocks of one frame (RFC 8878, section 3.1.1).
fn zstd_end(source: &mut impl Source, start: u64) -> Result<u64> {
    if source.u32(start)? != 0xfd2f_b528 {
        return Err(corrupt());
    }
    let [flags] = source.array(start + 4)?;
    let single_segment = u64::from(flags >> 5 & 1);
    let dictionary_id = [0, 1, 2, 4][usize::from(flags & 3)];
    let content_size = [single_segment, 2, 4, 8][usize::from(flags >> 6)];
    let checksum = if flags & 4 != 0 { 4 } else { 0 };
    let mut at = start + 5 + (1 - single_segment) + dictionary_id + content_size;
    loop {
        let [low, middle, high] = source.array(at)?;
        let block = u32::from_le_bytes([low, middle, high, 0]);
        let size = match block >> 1 & 3 {
            1 => 1, // One byte, repeated.
            3 => return Err(corrupt()),
            _ => u64::from(block >> 3),
        };
        at = source::end(at, 3 + size)?;
        if block & 1 != 0 {
            return Ok(at + checksum);
        }
    }
}

fn corrupt() -> Error {
    Error::malformed("the compressed data is corrupt")
}
