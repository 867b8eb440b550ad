//! A compact form for numbers and bytes, in cache entries and traces. It is a run of MessagePack values.

#[derive(Default)]
pub struct Packer(pub Vec<u8>);

// Writing to a vector cannot fail.
impl Packer {
    pub fn number(&mut self, number: impl Into<u64>) -> &mut Self {
        _ = rmp::encode::write_uint(&mut self.0, number.into());
        self
    }

    pub fn index(&mut self, index: usize) -> &mut Self {
        self.number(index as u64)
    }

    pub fn text(&mut self, text: &str) -> &mut Self {
        self.index(text.len()).0.extend(text.as_bytes());
        self
    }

    pub fn list<T>(
        &mut self,
        items: &[T],
        mut pack: impl for<'a> FnMut(&'a mut Self, &T) -> &'a mut Self,
    ) -> &mut Self {
        self.index(items.len());
        items.iter().for_each(|item| _ = pack(self, item));
        self
    }

    pub fn words(&mut self, words: &[u32]) -> &mut Self {
        self.list(words, |out, &word| out.number(word))
    }
}

/// Reads what a [`Packer`] wrote. Anything else gives `None`.
pub struct Unpacker<'a>(pub &'a [u8]);

impl<'a> Unpacker<'a> {
    pub fn number<T: TryFrom<u64>>(&mut self) -> Option<T> {
        rmp::decode::read_int::<u64, _>(&mut self.0).ok()?.try_into().ok()
    }

    pub fn flag(&mut self) -> Option<bool> {
        self.number::<u8>().map(|number| number != 0)
    }

    pub fn text(&mut self) -> Option<&'a str> {
        let length = self.number()?;
        str::from_utf8(self.0.split_off(..length)?).ok()
    }

    pub fn list<T, C: FromIterator<T>>(&mut self, mut unpack: impl FnMut(&mut Self) -> Option<T>) -> Option<C> {
        (0..self.number::<usize>()?).map(|_| unpack(self)).collect()
    }

    pub fn words(&mut self) -> Option<Vec<u32>> {
        self.list(Self::number)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_come_back_and_a_cut_is_noticed() {
        let mut out = Packer::default();
        out.number(u64::MAX).text("näme").words(&[0, 200, u32::MAX]);
        let read = |bytes| {
            let mut from = Unpacker(bytes);
            Some((from.number::<u64>()?, from.text()?, from.words()?))
        };
        assert_eq!(read(&out.0), Some((u64::MAX, "näme", vec![0, 200, u32::MAX])));
        assert!((0..out.0.len()).all(|length| read(&out.0[..length]).is_none()));
    }
}
