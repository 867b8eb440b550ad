//! Checked reads from an image whose length may not be known yet.

use super::{Error, Result};

/// Fills a buffer from an offset, and says whether those bytes exist.
pub(super) trait Source: FnMut(u64, &mut [u8]) -> bool {
    fn array<const N: usize>(&mut self, offset: u64) -> Result<[u8; N]> {
        let mut bytes = [0; N];
        self(offset, &mut bytes).then_some(bytes).ok_or(Error::Truncated)
    }

    fn u16(&mut self, offset: u64) -> Result<u16> {
        self.array(offset).map(u16::from_le_bytes)
    }

    fn u32(&mut self, offset: u64) -> Result<u32> {
        self.array(offset).map(u32::from_le_bytes)
    }

    fn u64(&mut self, offset: u64) -> Result<u64> {
        self.array(offset).map(u64::from_le_bytes)
    }
}

impl<F: FnMut(u64, &mut [u8]) -> bool> Source for F {}

pub(super) fn from_slice(data: &[u8]) -> impl Source {
    move |offset: u64, out: &mut [u8]| {
        slice(data, offset, out.len() as u64).map(|bytes| out.copy_from_slice(bytes)).is_ok()
    }
}

pub(super) fn slice(data: &[u8], offset: u64, size: u64) -> Result<&[u8]> {
    let index = |value| usize::try_from(value).map_err(|_| Error::Truncated);
    data.get(index(offset)?..index(end(offset, size)?)?).ok_or(Error::Truncated)
}

/// The end of a range. It stays far below `u64::MAX`, so adding a field's offset cannot overflow.
pub(super) fn end(offset: u64, size: u64) -> Result<u64> {
    offset
        .checked_add(size)
        .filter(|&end| end < 1 << 48)
        .ok_or_else(|| Error::malformed("an offset or a size is out of range"))
}

/// A buffer whose size comes from the input, so that failing to get it must not abort.
pub(super) fn zeroed(size: u64) -> Result<Vec<u8>> {
    let length = usize::try_from(size).map_err(|_| Error::OutOfMemory(size))?;
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(length).map_err(|_| Error::OutOfMemory(size))?;
    bytes.resize(length, 0);
    Ok(bytes)
}
