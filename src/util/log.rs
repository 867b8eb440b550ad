//! Everything that the library writes to stderr: notices, and the trace that `HIPVK_LOG` turns on.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::fmt::{self, Write as _};
use std::io::Write as _;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Instant;

use parking_lot::Mutex;
use tracing::field::Field;
use tracing::level_filters::LevelFilter;
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};

/// Tells the user something on one line. A program that fails in a loop gets the line once.
pub fn notice(message: &str) {
    const REMEMBERED: usize = 1024;
    static SEEN: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    let line = format!("hipvk: {}\n", message.replace('\n', " "));
    let mut seen = SEEN.lock();
    if seen.len() == REMEMBERED {
        seen.clear();
    }
    if seen.insert(line.clone()) {
        write_line(&line);
    }
}

/// Starts the trace if `HIPVK_LOG` asks for one.
pub fn init() {
    let level = match std::env::var("HIPVK_LOG").unwrap_or_default().as_str() {
        "" | "0" => return,
        "1" => LevelFilter::DEBUG,
        name => match name.parse() {
            Ok(level) => level,
            Err(_) => return notice(&format!("HIPVK_LOG={name} is ignored; use warn, info, debug or trace")),
        },
    };
    // This fails only where a Rust program links hipvk and has a subscriber, which then gets the trace.
    let _ = tracing::subscriber::set_global_default(Trace { level, start: Instant::now() });
}

/// One write keeps lines from different threads apart. A closed stderr is no error of the call's.
fn write_line(line: &str) {
    let _ = std::io::stderr().write_all(line.as_bytes());
}

/// Prints a line as each span opens and for each event, indented by depth.
///
/// tracing-subscriber needs thread-locals that have destructors, and HIP calls still arrive from
/// exit handlers after those have run.
struct Trace {
    level: LevelFilter,
    start: Instant,
}

static THREAD_COUNT: AtomicU32 = AtomicU32::new(0);

thread_local! {
    static THREAD: u32 = THREAD_COUNT.fetch_add(1, Ordering::Relaxed);
    static DEPTH: Cell<usize> = const { Cell::new(0) };
}

type FieldVisitor<'a> = &'a mut dyn tracing::field::Visit;

impl Trace {
    fn print(&self, metadata: &Metadata, record: impl FnOnce(FieldVisitor)) {
        let (time, thread) = (self.start.elapsed().as_secs_f64(), THREAD.with(|thread| *thread));
        let mut line = format!("hipvk {time:10.6} t{thread} {:5}{}", metadata.level(), "  ".repeat(DEPTH.get()));
        if metadata.is_span() {
            line = line + " " + metadata.name();
        }
        record(&mut |field: &Field, value: &dyn fmt::Debug| {
            let _ = match field.name() {
                "message" => write!(line, " {value:?}"),
                name => write!(line, " {name}={value:?}"),
            };
        });
        write_line(&(line + "\n"));
    }
}

impl Subscriber for Trace {
    fn enabled(&self, metadata: &Metadata) -> bool {
        *metadata.level() <= self.level
    }

    fn max_level_hint(&self) -> Option<LevelFilter> {
        Some(self.level)
    }

    fn new_span(&self, span: &Attributes) -> Id {
        self.print(span.metadata(), |visitor| span.record(visitor));
        // Nothing is kept about a span, so all can share an ID.
        Id::from_u64(1)
    }

    fn event(&self, event: &Event) {
        self.print(event.metadata(), |visitor| event.record(visitor));
    }

    fn enter(&self, _: &Id) {
        DEPTH.set(DEPTH.get() + 1);
    }

    fn exit(&self, _: &Id) {
        DEPTH.set(DEPTH.get().saturating_sub(1));
    }

    fn record(&self, _: &Id, _: &Record) {}

    fn record_follows_from(&self, _: &Id, _: &Id) {}
}
