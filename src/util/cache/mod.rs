//! The disk cache: a file for each entry, shared by processes that take no lock.
//!
//! An entry is written under another name and then renamed, and ends with a checksum of its key and contents. So a
//! reader gets a whole entry or none. Whatever fails here only makes the caller do its work again.
//!
//! The length of the file `tally` is the number of blocks in use: each writer appends to it, which is atomic. The
//! writer that takes it past the limit removes the entries that were used longest ago, and corrects the count.

mod key;
mod settings;
#[cfg(test)]
mod tests;

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime};

use parking_lot::Mutex;

use super::os_private;
pub use key::{Key, Kind, digest};

/// Entries are counted in the blocks that they take on a usual disk.
const BLOCK_BYTES: u64 = 4096;
const CHECKSUM_BYTES: usize = size_of::<u128>();
/// A use is noted in the entry's time, but no more often than this.
const TIME_STEP: Duration = Duration::from_secs(60);

pub struct Cache {
    /// A folder of our own inside the one that the user chose, which may hold anything and be open to others.
    entries: PathBuf,
    limit: u64,
    /// The bytes that this process has added, and its latest failure to.
    writes: Mutex<(u64, Option<io::Error>)>,
}

/// A file that the cache wrote.
pub struct Entry {
    pub kind: Kind,
    /// In whole blocks.
    pub bytes: u64,
    used: SystemTime,
    path: PathBuf,
}

/// The process's cache, unless it is off.
pub fn shared() -> Option<&'static Cache> {
    static SHARED: LazyLock<Option<Cache>> = LazyLock::new(|| {
        let cache = Cache::from_environment().inspect_err(|why| tracing::info!("there is no cache: {why}"));
        cache.ok().filter(|cache| cache.limit > 0)
    });
    SHARED.as_ref()
}

impl Cache {
    /// Touches no file.
    pub fn from_environment() -> Result<Self, &'static str> {
        Ok(Self::new(&settings::folder()?, settings::limit()))
    }

    fn new(folder: &Path, limit: u64) -> Self {
        Self { entries: folder.join("entries"), limit, writes: Mutex::default() }
    }

    pub fn folder(&self) -> &Path {
        self.entries.parent().unwrap_or(&self.entries)
    }

    pub fn limit(&self) -> u64 {
        self.limit
    }

    pub fn get(&self, key: Key) -> Option<Vec<u8>> {
        let mut file = os_private::private_file().read(true).open(self.entries.join(key.to_string())).ok()?;
        let about =
            file.metadata().ok().filter(|it| it.is_file() && os_private::is_private(it) && it.len() <= self.limit)?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).ok()?;
        let checksum = bytes.split_off(bytes.len().checked_sub(CHECKSUM_BYTES)?);
        if checksum != digest((key, &bytes)).to_le_bytes() {
            tracing::info!("the cache's {key} is damaged");
            return None;
        }
        if !about.modified().is_ok_and(|time| time.elapsed().is_ok_and(|age| age < TIME_STEP)) {
            _ = file.set_modified(SystemTime::now());
        }
        Some(bytes)
    }

    pub fn put(&self, key: Key, contents: &[u8]) {
        match self.write(key, contents) {
            Ok(bytes) => self.writes.lock().0 += bytes,
            Err(error) => {
                tracing::info!("{key} is not kept in {}: {error}", self.entries.display());
                self.writes.lock().1 = Some(error);
            }
        }
    }

    /// The bytes that were added since the last call, and why some entry was not.
    pub fn take_writes(&self) -> (u64, Option<io::Error>) {
        std::mem::take(&mut self.writes.lock())
    }

    /// Gives the bytes that the entry takes.
    fn write(&self, key: Key, contents: &[u8]) -> io::Result<u64> {
        static DRAFTS: AtomicU64 = AtomicU64::new(0);
        let bytes = ((contents.len() + CHECKSUM_BYTES) as u64).next_multiple_of(BLOCK_BYTES);
        // The tally is a file too, and other processes add to it meanwhile.
        if bytes > self.limit - self.kept_bytes()
            || bytes.max(self.limit / BLOCK_BYTES * 2) > os_private::largest_file()
        {
            return Err(ErrorKind::FileTooLarge.into());
        }
        self.make_room(bytes)?;
        // Processes in different containers can share an id, so the time is in the name too.
        let writer = digest((std::process::id(), DRAFTS.fetch_add(1, Ordering::Relaxed), SystemTime::now())) as u64;
        let draft = self.entries.join(format!("{key}.{writer:x}"));
        let mut file = os_private::private_file().write(true).create_new(true).open(&draft)?;
        let written = file.write_all(contents).and_then(|()| file.write_all(&digest((key, contents)).to_le_bytes()));
        drop(file);
        let renamed = written.and_then(|()| fs::rename(&draft, self.entries.join(key.to_string())));
        renamed.map(|()| bytes).inspect_err(|_| _ = fs::remove_file(&draft))
    }

    /// What is left when a full cache is trimmed. The rest lets many entries come before the next look at them all.
    pub fn kept_bytes(&self) -> u64 {
        self.limit / 4 * 3
    }

    /// Counts an entry before it is written, so that a writer that is killed leaves nothing uncounted.
    fn make_room(&self, bytes: u64) -> io::Result<()> {
        let mut tally = self.tally()?;
        let before = tally.metadata()?.len();
        // An empty tally may be one that was lost.
        if before == 0 || before.saturating_mul(BLOCK_BYTES) > self.limit - bytes {
            self.trim(&tally, self.kept_bytes())?;
        }
        tally.write_all(&vec![0; (bytes / BLOCK_BYTES) as usize])
    }

    /// Makes the folder, and fails if entries cannot be written there.
    pub fn prepare(&self) -> io::Result<()> {
        self.tally().map(drop)
    }

    fn tally(&self) -> io::Result<File> {
        os_private::create_private_folder(&self.entries)?;
        if !os_private::is_private(&fs::metadata(&self.entries)?) {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "another user can write to its entries folder"));
        }
        os_private::private_file().append(true).create(true).open(self.entries.join("tally"))
    }

    /// Removes the oldest files until at most `most` bytes are left.
    fn trim(&self, tally: &File, most: u64) -> io::Result<()> {
        let before = tally.metadata()?.len();
        let mut entries = self.list()?;
        entries.sort_by_key(|entry| entry.used);
        let mut left: u64 = entries.iter().map(|entry| entry.bytes).sum();
        let mut outcome = Ok(());
        for entry in entries {
            if left <= most && most > 0 {
                break;
            }
            match fs::remove_file(&entry.path) {
                Err(error) if error.kind() != ErrorKind::NotFound => outcome = Err(error),
                _ => left -= entry.bytes,
            }
        }
        let added_meanwhile = tally.metadata()?.len().saturating_sub(before);
        // Windows does not let a file that is open for appending be cut.
        let tally = os_private::private_file().write(true).open(self.entries.join("tally"))?;
        tally.set_len(left / BLOCK_BYTES + added_meanwhile).and(outcome)
    }

    pub fn list(&self) -> io::Result<Vec<Entry>> {
        let describe = |file: fs::DirEntry| {
            let kind = Key::of_file(file.file_name().to_str()?)?.kind();
            let about = file.metadata().ok().filter(|about| !about.is_dir())?;
            let bytes = about.len().next_multiple_of(BLOCK_BYTES);
            Some(Entry { kind, bytes, used: about.modified().ok()?, path: file.path() })
        };
        match fs::read_dir(&self.entries) {
            Ok(files) => Ok(files.flatten().filter_map(describe).collect()),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
            Err(error) => Err(error),
        }
    }

    /// Removes every entry, and nothing that the cache did not write.
    pub fn clear(&self) -> io::Result<()> {
        if self.entries.exists() { self.trim(&self.tally()?, 0) } else { Ok(()) }
    }
}
