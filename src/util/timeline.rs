//! The records behind `hipvk run --trace`.
//!
//! The command makes a buffer, and every process under it appends to that one buffer through a shared mapping. So a
//! record costs no write to a file, and neither a fork nor a crash loses or repeats any.

use std::fs::File;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};
use std::sync::{LazyLock, OnceLock};
use std::time::{Instant, SystemTime};

use super::packing::{Packer, Unpacker};
use super::{log, os_timeline};

/// Holds the buffer's stamp, a colon and its path.
pub const VARIABLE: &str = "HIPVK_TRACE_BUFFER";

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

static ACTIVE: OnceLock<Buffer> = OnceLock::new();

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event<'a> {
    /// The name of the process.
    Process(&'a str),
    /// The thread begins a span, with its name and its fields.
    Begin(&'a str, &'a str),
    /// What the innermost call returns.
    Outcome(&'a str),
    End,
    Work(Work<'a>),
}

/// A command that ran on a device.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Work<'a> {
    pub device: u32,
    pub stream: u64,
    pub stream_kind: &'a str,
    pub is_kernel: bool,
    pub name: &'a str,
    pub detail: &'a str,
    pub nanoseconds: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record<'a> {
    pub process: u32,
    pub thread: u32,
    /// By [`now`].
    pub time: u64,
    pub event: Event<'a>,
}

impl<'a> Record<'a> {
    fn pack(&self) -> Vec<u8> {
        let mut out = Packer(Vec::with_capacity(256));
        out.number(self.process).number(self.thread).number(self.time);
        match &self.event {
            Event::Process(name) => out.index(0).text(name),
            Event::Begin(name, fields) => out.index(1).text(name).text(fields),
            Event::Outcome(text) => out.index(2).text(text),
            Event::End => out.index(3),
            Event::Work(Work { device, stream, stream_kind, is_kernel, name, detail, nanoseconds }) => {
                out.index(4).number(*device).number(*stream).text(stream_kind).number(*is_kernel);
                out.text(name).text(detail).number(*nanoseconds)
            }
        };
        out.0
    }

    pub fn unpack(bytes: &'a [u8]) -> Option<Self> {
        let from = &mut Unpacker(bytes);
        let (process, thread, time) = (from.number()?, from.number()?, from.number()?);
        let event = match from.number::<u8>()? {
            0 => Event::Process(from.text()?),
            1 => Event::Begin(from.text()?, from.text()?),
            2 => Event::Outcome(from.text()?),
            3 => Event::End,
            _ => Event::Work(Work {
                device: from.number()?,
                stream: from.number()?,
                stream_kind: from.text()?,
                is_kernel: from.flag()?,
                name: from.text()?,
                detail: from.text()?,
                nanoseconds: from.number()?,
            }),
        };
        Some(Self { process, thread, time, event })
    }
}

pub struct Buffer(&'static [AtomicU64]);

impl Buffer {
    fn map(file: &File) -> Option<Self> {
        os_timeline::share(file).filter(|words| words.len() >= RECORDS).map(Self)
    }

    /// Takes a file of zeros, which other processes find at `path`. Also gives the value for [`VARIABLE`].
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

    /// The whole records so far, for [`Record::unpack`]. Those of one thread are in order.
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

/// Starts recording if the process runs under `hipvk run --trace`.
pub fn init() {
    let Ok(setting) = std::env::var(VARIABLE) else { return };
    match Buffer::join(&setting) {
        Some(buffer) => _ = ACTIVE.set(buffer),
        None => log::notice("this process is not in the trace: `hipvk run` has ended, or is out of its reach"),
    }
}

pub fn is_on() -> bool {
    ACTIVE.get().is_some()
}

/// Nanoseconds on a clock that processes share, and that does not jump within one.
pub fn now() -> u64 {
    static START: LazyLock<(SystemTime, Instant)> = LazyLock::new(|| (SystemTime::now(), Instant::now()));
    (START.0.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default() + START.1.elapsed()).as_nanos() as u64
}

pub fn record(time: u64, event: Event) {
    static NAMED: AtomicU32 = AtomicU32::new(0);
    let Some(buffer) = ACTIVE.get() else { return };
    let (process, thread) = (std::process::id(), os_timeline::thread_id());
    if NAMED.swap(process, Ordering::Relaxed) != process {
        let program = std::env::current_exe().unwrap_or_default();
        let name = program.file_name().unwrap_or_default().to_string_lossy();
        buffer.append(&Record { process, thread, time, event: Event::Process(&name) }.pack());
    }
    buffer.append(&Record { process, thread, time, event }.pack());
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
