//! A buffer of records that `hipvk run` makes, and that every process under it appends to through a shared mapping.
//!
//! So a record costs no write to a file, and neither a fork nor a crash loses or repeats any.

use std::fs::File;
use std::sync::atomic::{AtomicU64, Ordering};

use super::os_timeline;
use super::timeline::now;

// The buffer's first words. Each record is then a word with its length in bytes, and its bytes.
/// Tells the buffer from whatever has its path after the command has ended.
const STAMP: usize = 0;
/// The words that records have claimed.
const CLAIMED: usize = 1;
/// The records that found no room.
const LOST: usize = 2;
/// Two counts, for the user of the buffer.
const TALLIES: usize = 3;
const RECORDS: usize = 5;
/// Added to a record's length when all of it is written.
const WHOLE: u64 = 1 << 32;

pub struct Buffer(&'static [AtomicU64]);

impl Buffer {
    fn map(file: &File) -> Option<Self> {
        os_timeline::share(file).filter(|words| words.len() >= RECORDS).map(Self)
    }

    /// Takes a file of zeros, which other processes find at `path`. Also gives the setting by which they join.
    pub fn create(file: &File, path: &str) -> Option<(Self, String)> {
        let (buffer, stamp) = (Self::map(file)?, now());
        buffer.0[STAMP].store(stamp, Ordering::Release);
        Some((buffer, format!("{stamp}:{path}")))
    }

    pub(super) fn join(setting: &str) -> Option<Self> {
        let (stamp, path) = setting.split_once(':')?;
        std::fs::metadata(path).ok().filter(|about| about.is_file())?;
        let buffer = Self::map(&File::options().read(true).write(true).open(path).ok()?)?;
        (stamp.parse() == Ok(buffer.0[STAMP].load(Ordering::Acquire))).then_some(buffer)
    }

    pub(super) fn append(&self, bytes: &[u8]) {
        let count = 1 + bytes.len().div_ceil(8);
        let start = self.0[CLAIMED].fetch_add(count as u64, Ordering::Relaxed) as usize;
        let Some([length, body @ ..]) = self.0[RECORDS..].get(start..start.saturating_add(count)) else {
            self.0[LOST].fetch_add(1, Ordering::Relaxed);
            return;
        };
        // The length comes first, so that a reader can step over a record whose writer was killed.
        length.store(bytes.len() as u64, Ordering::Relaxed);
        for (word, piece) in body.iter().zip(bytes.chunks(8)) {
            word.store(piece.iter().rev().fold(0, |word, byte| word << 8 | u64::from(*byte)), Ordering::Release);
        }
        length.store(bytes.len() as u64 | WHOLE, Ordering::Release);
    }

    /// The whole records so far. Those of one thread are in order.
    pub fn records(&self) -> impl Iterator<Item = Vec<u8>> {
        let claimed = self.0[CLAIMED].load(Ordering::Acquire) as usize;
        let mut rest = &self.0[RECORDS..][..claimed.min(self.0.len() - RECORDS)];
        std::iter::from_fn(move || {
            loop {
                let header = rest.split_off_first()?.load(Ordering::Acquire);
                let length = header as u32 as usize;
                let body = rest.split_off(..length.div_ceil(8))?.iter();
                if header & WHOLE != 0 {
                    return Some(
                        body.flat_map(|word| word.load(Ordering::Relaxed).to_le_bytes()).take(length).collect(),
                    );
                }
            }
        })
    }

    pub(super) fn add(&self, tally: usize, count: u64) {
        self.0[TALLIES..RECORDS][tally].fetch_add(count, Ordering::Relaxed);
    }

    pub fn tally(&self, tally: usize) -> u64 {
        self.0[TALLIES..RECORDS][tally].load(Ordering::Relaxed)
    }

    pub fn lost(&self) -> u64 {
        self.0[LOST].load(Ordering::Relaxed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reader_steps_over_unfinished_records_and_counts_lost_ones() {
        let buffer = Buffer(Vec::leak((0..RECORDS + 10).map(|_| AtomicU64::new(0)).collect()));
        buffer.append(b"first record");
        // One writer is killed before it writes its length, and one after.
        buffer.0[CLAIMED].fetch_add(2, Ordering::Relaxed);
        buffer.append(b"cut");
        buffer.0[RECORDS + 5].fetch_and(!WHOLE, Ordering::Relaxed);
        buffer.append(b"last");
        buffer.append(b"no room");
        assert_eq!(buffer.records().collect::<Vec<_>>(), [&b"first record"[..], b"last"]);
        assert_eq!(buffer.lost(), 1);
    }
}
