//! A MessagePack cursor that allocates nothing, so that stepping over a kernel's metadata is cheap.

use rmp::{Marker, decode};

use super::{Error, Result};

pub(super) struct Cursor<'a>(pub &'a [u8]);

fn bad<E>(_: E) -> Error {
    Error::malformed("the metadata note is not the MessagePack it should be")
}

impl<'a> Cursor<'a> {
    /// Calls `visit` with each key; it must read or skip the value.
    pub fn map(&mut self, mut visit: impl FnMut(&'a str, &mut Self) -> Result<()>) -> Result<()> {
        (0..decode::read_map_len(&mut self.0).map_err(bad)?).try_for_each(|_| {
            let key = self.str()?;
            visit(key, self)
        })
    }

    pub fn array<T>(&mut self, mut read: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..decode::read_array_len(&mut self.0).map_err(bad)?).map(|_| read(self)).collect()
    }

    /// A string that need not be UTF-8, as a printf format need not.
    pub fn bytes(&mut self) -> Result<&'a [u8]> {
        let length = decode::read_str_len(&mut self.0).map_err(bad)?;
        self.take(length as usize)
    }

    pub fn str(&mut self) -> Result<&'a str> {
        str::from_utf8(self.bytes()?).map_err(bad)
    }

    pub fn u32(&mut self) -> Result<u32> {
        decode::read_int(&mut self.0).map_err(bad)
    }

    pub fn u64(&mut self) -> Result<u64> {
        decode::read_int(&mut self.0).map_err(bad)
    }

    /// LLVM writes some flags as booleans and others as integers.
    pub fn flag(&mut self) -> Result<bool> {
        match self.0.first().map(|&byte| Marker::from_u8(byte)) {
            Some(Marker::True | Marker::False) => decode::read_bool(&mut self.0).map_err(bad),
            _ => Ok(self.u32()? != 0),
        }
    }

    /// Steps over one value of any depth, without recursion.
    pub fn skip(&mut self) -> Result<()> {
        let mut pending: usize = 1;
        while pending > 0 {
            use Marker::*;
            let (bytes, values) = match Marker::from_u8(self.take(1)?[0]) {
                FixPos(_) | FixNeg(_) | Null | True | False => (0, 0),
                U8 | I8 => (1, 0),
                U16 | I16 => (2, 0),
                U32 | I32 | F32 => (4, 0),
                U64 | I64 | F64 => (8, 0),
                FixStr(length) => (length.into(), 0),
                Str8 | Bin8 => (self.length(1)?, 0),
                Str16 | Bin16 => (self.length(2)?, 0),
                Str32 | Bin32 => (self.length(4)?, 0),
                FixArray(length) => (0, length.into()),
                Array16 => (0, self.length(2)?),
                Array32 => (0, self.length(4)?),
                FixMap(length) => (0, 2 * usize::from(length)),
                Map16 => (0, 2 * self.length(2)?),
                Map32 => (0, self.length(4)?.saturating_mul(2)),
                other => return Err(bad(other)),
            };
            self.take(bytes)?;
            pending = (pending - 1).saturating_add(values);
        }
        Ok(())
    }

    fn length(&mut self, width: usize) -> Result<usize> {
        Ok(self.take(width)?.iter().fold(0, |length, &byte| length << 8 | usize::from(byte)))
    }

    fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        self.0.split_off(..count).ok_or_else(|| bad(()))
    }
}
