//! ROCm's .kpack archives: a header, the code objects of many binaries, and a MessagePack table of them at the end.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::msgpack::Cursor;
use super::source::{self, Source};
use super::{Error, Result, Target, compressed};

const MAGIC: [u8; 4] = *b"KPAK";
const VERSION: u32 = 1;

/// One code object of an archive.
#[derive(Clone)]
pub struct Member {
    pub target: Target,
    ordinal: usize,
    size: u64,
}

pub struct Archive {
    path: PathBuf,
    /// By the binary's name, `#`, and the number of its translation unit.
    pub members: FxHashMap<String, Vec<Member>>,
    /// Where each code object is in the file, by ordinal.
    places: Vec<Range<u64>>,
    compressed: bool,
}

struct Reader {
    file: File,
    length: u64,
}

impl Reader {
    fn open(path: &Path) -> Result<Self> {
        let opened = File::open(path).and_then(|file| Ok(Self { length: file.metadata()?.len(), file }));
        opened.map_err(|error| Error::Unsupported(error.to_string()))
    }

    fn source(&mut self) -> impl Source {
        |offset: u64, out: &mut [u8]| {
            self.file.seek(SeekFrom::Start(offset)).and_then(|_| self.file.read_exact(out)).is_ok()
        }
    }

    fn bytes(&mut self, range: &Range<u64>) -> Result<Vec<u8>> {
        let size = range.end.checked_sub(range.start).filter(|_| range.end <= self.length).ok_or(Error::Truncated)?;
        let mut bytes = source::zeroed(size)?;
        self.source()(range.start, &mut bytes).then_some(bytes).ok_or(Error::Truncated)
    }

    /// A count, and then each frame behind its size.
    fn frames(&mut self, start: u64) -> Result<Vec<Range<u64>>> {
        let (mut source, mut at) = (self.source(), source::end(start, 4)?);
        let count = source.u32(start)?;
        let next = |_| {
            let frame = at + 4..source::end(at + 4, source.u32(at)?.into())?;
            at = frame.end;
            Ok(frame)
        };
        (0..count).map(next).collect()
    }
}

/// The numbers that a map has for two keys.
fn numbers(cursor: &mut Cursor, keys: [&str; 2]) -> Result<[u64; 2]> {
    let mut found = [None; 2];
    cursor.map(|key, value| match keys.iter().position(|wanted| *wanted == key) {
        Some(at) => value.u64().map(|number| found[at] = Some(number)),
        None => value.skip(),
    })?;
    found[0].zip(found[1]).map(Into::into).ok_or(Error::Truncated)
}

fn members(cursor: &mut Cursor) -> Result<Vec<Member>> {
    let mut members = Vec::new();
    cursor.map(|id, value| {
        let [ordinal, size] = numbers(value, ["ordinal", "original_size"])?;
        let target = Target::from_entry_id(id).unwrap_or_else(|| Target::parse(id));
        members.push(Member { target, ordinal: ordinal as usize, size });
        Ok(())
    })?;
    Ok(members)
}

fn unusable(path: &Path, error: Error) -> Error {
    match error {
        Error::OutOfMemory(_) => error,
        _ => Error::BadArchive(path.to_owned(), error.to_string()),
    }
}

impl Archive {
    /// Reads the table, and none of the code.
    pub fn open(path: &Path) -> Result<Self> {
        Self::read_table(path).map_err(|error| unusable(path, error))
    }

    fn read_table(path: &Path) -> Result<Self> {
        let mut reader = Reader::open(path)?;
        if reader.source().array(0)? != MAGIC {
            return Err(Error::Unsupported("it does not begin as a .kpack file does".into()));
        }
        let version = reader.source().u32(4)?;
        if version != VERSION {
            return Err(Error::Unsupported(format!("it has version {version}, and hipvk reads {VERSION}")));
        }
        let start = reader.source().u64(8)?;
        let table = reader.bytes(&(start..reader.length))?;
        let (mut all, mut places, mut scheme, mut frames) = (FxHashMap::default(), Vec::new(), "none", 0);
        let place =
            |blob: &mut Cursor| numbers(blob, ["offset", "size"]).and_then(|[at, size]| Ok(at..source::end(at, size)?));
        let read = Cursor(&table).map(|key, value| match key {
            "toc" => value.map(|name, value| members(value).map(|found| _ = all.insert(name.to_owned(), found))),
            "compression_scheme" => value.str().map(|name| scheme = name),
            "blobs" => value.array(place).map(|found| places = found),
            "zstd_offset" => value.u64().map(|offset| frames = offset),
            _ => value.skip(),
        });
        read.map_err(|_| Error::Unsupported("its table of contents is damaged".into()))?;
        match scheme {
            "none" => {}
            "zstd-per-kernel" => places = reader.frames(frames)?,
            other => return Err(Error::Unsupported(format!("hipvk does not know its compression, {other}"))),
        }
        Ok(Self { path: path.to_owned(), members: all, places, compressed: scheme != "none" })
    }

    pub fn code(&self, member: &Member) -> Result<Vec<u8>> {
        let read = || {
            compressed::check_unpacked_size(member.size)?;
            let place = self.places.get(member.ordinal).ok_or(Error::Truncated)?;
            let stored = Reader::open(&self.path)?.bytes(place)?;
            let code = if self.compressed { compressed::zstd(&stored, member.size.saturating_add(1))? } else { stored };
            let whole = code.len() as u64 == member.size;
            whole.then_some(code).ok_or_else(|| Error::malformed("a code object does not have the size it claims"))
        };
        read().map_err(|error| unusable(&self.path, error))
    }
}
