//! Host binaries whose device code was moved out to .kpack archives, and the search for those.
//!
//! Such a binary keeps a MessagePack note with its name in the archives and with their paths, relative to its own.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use object::read::ReadCache;
use object::read::elf::ElfFile64;
use object::{Endianness, Object, ObjectSection};
use parking_lot::Mutex;

use super::archive::{Archive, Member};
use super::msgpack::Cursor;
use super::source::Source;
use super::{Entry, Error, Result, bundle};

/// "HIPK", in place of a fat binary wrapper's "HIPF".
const WRAPPER_MAGIC: u32 = 0x4b50_4948;
/// Stands for any target in a path.
const ANY_TARGET: &str = "@GFXARCH@";

/// A library has hundreds of translation units, which all use the same archives.
static ARCHIVES: Mutex<BTreeMap<PathBuf, Arc<Archive>>> = Mutex::new(BTreeMap::new());

/// The address of the note that a wrapper points to, and the number of its translation unit. `None` if it is no such
/// wrapper. `read` is as for [`super::image_length`].
pub fn packed_wrapper(mut read: impl FnMut(u64, &mut [u8]) -> bool) -> Option<(u64, u32)> {
    (read.u32(0).ok()? == WRAPPER_MAGIC).then(|| read.u64(8).ok().zip(read.u32(16).ok()))?
}

/// The archives of one host binary.
pub struct PackedBinary {
    name: String,
    searched: Vec<PathBuf>,
    archives: Vec<Arc<Archive>>,
    /// What is wrong with the first archive that is there and cannot be read.
    damage: Option<Error>,
}

/// The code objects of one translation unit.
pub struct PackedUnit {
    /// Each has its index as its offset.
    entries: Vec<Entry>,
    members: Vec<(Arc<Archive>, Member)>,
}

/// The files that a path names. Its first part with [`ANY_TARGET`] is matched against what its folder holds.
fn expand(path: &Path) -> Vec<PathBuf> {
    let patterns =
        path.ancestors().filter_map(|part| Some((part, part.file_name()?.to_str()?.split_once(ANY_TARGET)?)));
    let Some((part, (start, end))) = patterns.last() else {
        return Vec::from_iter(path.is_file().then(|| path.to_owned()));
    };
    let (start, rest) = (format!("{start}gfx"), path.strip_prefix(part).unwrap_or(path));
    let beside = part.parent().and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
    let matching = beside
        .filter(|file| file.file_name().to_str().is_some_and(|name| name.starts_with(&start) && name.ends_with(end)));
    let found: BTreeSet<_> = matching.map(|file| file.path().iter().chain(rest).collect::<PathBuf>()).collect();
    found.into_iter().filter(|file| file.is_file()).collect()
}

/// A list of archives, as AMD's runtime reads it from the environment.
fn listed(variable: &str) -> Vec<PathBuf> {
    let list = std::env::var_os(variable).unwrap_or_default();
    std::env::split_paths(&list).filter(|path| !path.as_os_str().is_empty()).collect()
}

fn archive(path: PathBuf) -> Result<Arc<Archive>> {
    let mut known = ARCHIVES.lock();
    let archive = known.get(&path).cloned().map_or_else(|| Archive::open(&path).map(Arc::new), Ok)?;
    Ok(known.entry(path).or_insert(archive).clone())
}

impl PackedBinary {
    /// Finds the archives that the note of the binary at `path` names. Other bytes may follow the note.
    pub fn new(note: &[u8], path: &Path) -> Result<Self> {
        let (mut name, mut own) = (None, Vec::new());
        let read = Cursor(note).map(|key, value| match key {
            "kernel_name" => value.str().map(|text| name = Some(text.to_owned())),
            "kpack_search_paths" => value.array(Cursor::str).map(|paths| own = paths),
            _ => value.skip(),
        });
        let name = read.ok().and(name).ok_or_else(|| Error::malformed("its note of .kpack archives is damaged"))?;
        let mut searched = listed("ROCM_KPACK_PATH");
        if searched.is_empty() {
            let binary = path.canonicalize().unwrap_or_else(|_| path.to_owned());
            searched = listed("ROCM_KPACK_PATH_PREFIX");
            searched.extend(own.into_iter().map(|relative| binary.with_file_name(relative)));
        }
        let opened: Vec<_> = searched.iter().flat_map(|path| expand(path)).map(archive).collect();
        let damage = opened.iter().find_map(|archive| archive.as_ref().err().cloned());
        Ok(Self { name, searched, archives: opened.into_iter().flatten().collect(), damage })
    }

    /// The same for a host ELF file, if it has such a note.
    pub fn of_file(path: &Path) -> Option<Result<Self>> {
        let cache = ReadCache::new(File::open(path).ok()?);
        let file = ElfFile64::<Endianness, _>::parse(&cache).ok()?;
        Some(Self::new(file.section_by_name(".rocm_kpack_ref")?.data().ok()?, path))
    }

    /// Fails if an archive that was found cannot be read.
    pub fn check(&self) -> Result<()> {
        self.damage.clone().map_or(Ok(()), Err)
    }

    fn missing(&self, what: &str) -> Error {
        let searched: Vec<_> = self.searched.iter().map(|path| path.display().to_string()).collect();
        self.damage.clone().unwrap_or_else(|| Error::NoArchive(what.to_owned(), searched.join(", ")))
    }

    /// Fails if no archive has code for the unit.
    pub fn unit(&self, number: u32) -> Result<PackedUnit> {
        let (key, mut members) = (format!("{}#{number}", self.name), Vec::new());
        for archive in &self.archives {
            members.extend(
                archive.members.get(&key).into_iter().flatten().map(|member| (archive.clone(), member.clone())),
            );
        }
        let entries = members.iter().zip(0..).map(|((_, member), offset)| Entry {
            target: member.target.clone(),
            offset,
            size: 0,
        });
        let entries: Vec<_> = entries.collect();
        if entries.is_empty() { Err(self.missing(&key)) } else { Ok(PackedUnit { entries, members }) }
    }

    /// Each translation unit as the plain bundle that it was, and then what is wrong with the archives.
    pub fn bundles(self) -> impl Iterator<Item = Result<Vec<u8>>> {
        let keys = self.archives.iter().flat_map(|archive| archive.members.keys());
        let numbers: BTreeSet<u32> =
            keys.filter_map(|key| key.strip_prefix(&self.name)?.strip_prefix('#')?.parse().ok()).collect();
        let fault = if numbers.is_empty() { Some(self.missing(&self.name)) } else { self.damage.clone() };
        let bundle = move |number| {
            let unit = self.unit(number)?;
            let objects = unit.entries.iter().map(|entry| Ok((&entry.target, unit.code(entry)?)));
            Ok(bundle::write(&objects.collect::<Result<Vec<_>>>()?))
        };
        numbers.into_iter().map(bundle).chain(fault.map(Err))
    }
}

impl PackedUnit {
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The code object of one of the entries.
    pub fn code(&self, entry: &Entry) -> Result<Vec<u8>> {
        let (archive, member) = self.members.get(entry.offset as usize).ok_or(Error::Truncated)?;
        archive.code(member)
    }
}
