//! The records behind `hipvk run --trace`, which go to a [journal](super::journal).

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{LazyLock, OnceLock};
use std::time::{Instant, SystemTime};

use super::journal::Buffer;
use super::packing::{Packer, Unpacker};
use super::{log, os_timeline};

/// Holds the buffer's stamp, a colon and its path.
pub const VARIABLE: &str = "HIPVK_TRACE_BUFFER";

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
