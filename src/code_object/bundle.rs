//! Clang's offload bundles: a table of entries, then one code object per target.

use std::borrow::Cow;

use super::source::{self, Source};
use super::{CodeObject, Error, Result, Target, compressed};

const MAGIC: &[u8; 24] = b"__CLANG_OFFLOAD_BUNDLE__";
const MAX_ENTRIES: u64 = 1024;
const MAX_ID_LENGTH: u64 = 256;
/// No table within the two limits above is longer.
const MAX_TABLE_SIZE: u64 = 32 + MAX_ENTRIES * (24 + MAX_ID_LENGTH);
/// More is unpacked only once its start is seen to be a table.
const UNPACKED_ON_TRUST: u64 = 16 << 20;

#[derive(Clone, Copy)]
pub(super) enum Format {
    Bundle,
    Compressed,
    Elf,
}

impl Format {
    pub(super) fn of(source: &mut impl Source) -> Result<Self> {
        match &source.array(0)? {
            b"CCOB" => Ok(Self::Compressed),
            b"\x7fELF" => Ok(Self::Elf),
            b"__CL" if source.array(0)? == *MAGIC => Ok(Self::Bundle),
            _ => Err(Error::UnknownFormat),
        }
    }
}

/// Where one target's code lies in a [`FatBinary`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    pub target: Target,
    pub offset: u64,
    pub size: u64,
}

/// An offload bundle, plain or compressed, or a lone code object seen as a bundle of one.
pub struct FatBinary<'a> {
    data: Cow<'a, [u8]>,
    entries: Vec<Entry>,
}

impl<'a> FatBinary<'a> {
    /// Reads only the table of a plain bundle, but unpacks all of a compressed one.
    pub fn parse(image: &'a [u8]) -> Result<Self> {
        if matches!(Format::of(&mut source::from_slice(image))?, Format::Compressed)
            && compressed::unpacked_size(image)? > UNPACKED_ON_TRUST
        {
            list_targets(image)?;
        }
        let data = unpack(image, u64::MAX)?;
        let entries = entries(&data)?;
        for entry in &entries {
            source::slice(&data, entry.offset, entry.size)?;
        }
        Ok(Self { data, entries })
    }

    /// The entries that hold device code.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn bytes(&self, entry: &Entry) -> Result<&[u8]> {
        source::slice(&self.data, entry.offset, entry.size)
    }

    pub fn code_object(&self, entry: &Entry) -> Result<CodeObject> {
        CodeObject::parse(self.bytes(entry)?.to_vec())
    }
}

/// The targets of an image. Only its table is read, and only the start of a compressed one is unpacked.
pub fn list_targets(image: &[u8]) -> Result<Vec<Target>> {
    let start = unpack(image, MAX_TABLE_SIZE)?;
    Ok(entries(&start)?.into_iter().map(|entry| entry.target).collect())
}

fn unpack(image: &[u8], limit: u64) -> Result<Cow<'_, [u8]>> {
    match Format::of(&mut source::from_slice(image))? {
        Format::Compressed => compressed::decompress(image, limit).map(Cow::Owned),
        Format::Bundle | Format::Elf => Ok(Cow::Borrowed(image)),
    }
}

fn entries(data: &[u8]) -> Result<Vec<Entry>> {
    let source = &mut source::from_slice(data);
    match Format::of(source)? {
        Format::Bundle => Ok(read_table(source)?.0),
        Format::Elf => {
            let (target, _) = Target::from_elf(data)?;
            Ok(vec![Entry { target, offset: 0, size: data.len() as u64 }])
        }
        Format::Compressed => Err(Error::malformed("a compressed bundle holds another")),
    }
}

/// The device entries of a plain bundle, and its length.
pub(super) fn read_table(source: &mut impl Source) -> Result<(Vec<Entry>, u64)> {
    let count = source.u64(24)?;
    if count > MAX_ENTRIES {
        return Err(Error::malformed(format_args!("the bundle claims {count} entries")));
    }
    let mut entries = Vec::new();
    let (mut at, mut length) = (32, 0);
    for _ in 0..count {
        let (offset, size, id_length) = (source.u64(at)?, source.u64(at + 8)?, source.u64(at + 16)?);
        if id_length > MAX_ID_LENGTH {
            return Err(Error::malformed("a bundle entry's name is too long"));
        }
        let mut id = vec![0; id_length as usize];
        if !source(at + 24, &mut id) {
            return Err(Error::Truncated);
        }
        at += 24 + id_length;
        if size != 0 {
            length = length.max(source::end(offset, size)?);
            let target = Target::from_entry_id(&String::from_utf8_lossy(&id));
            entries.extend(target.map(|target| Entry { target, offset, size }));
        }
    }
    Ok((entries, length.max(at)))
}

/// A plain bundle of code objects.
pub(super) fn write(objects: &[(&Target, Vec<u8>)]) -> Vec<u8> {
    let ids: Vec<_> = objects.iter().map(|(target, _)| format!("hipv4-amdgcn-amd-amdhsa--{target}")).collect();
    let mut bundle = [&MAGIC[..], &(objects.len() as u64).to_le_bytes()].concat();
    let mut offset = bundle.len() + ids.iter().map(|id| 24 + id.len()).sum::<usize>();
    for (id, (_, code)) in ids.iter().zip(objects) {
        bundle.extend([offset, code.len(), id.len()].into_iter().flat_map(|number| (number as u64).to_le_bytes()));
        bundle.extend(id.bytes());
        offset += code.len();
    }
    objects.iter().for_each(|(_, code)| bundle.extend(code));
    bundle
}
