//! Everything that the library writes to stderr: notices, and the trace that `HIPVK_LOG` turns on.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::fmt::{self, Write as _};
use std::io::Write as _;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::time::Instant;

use parking_lot::Mutex;
use tracing::field::Field;
use tracing::level_filters::LevelFilter;
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};

use super::{environment, names, timeline};

static MUTED: AtomicBool = AtomicBool::new(false);

/// Tells the user something on one line. A program that fails in a loop gets the line once.
pub fn notice(message: &str) {
    const REMEMBERED: usize = 1024;
    static SEEN: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    let line = format!("hipvk: {}\n", names::printable(&message.replace('\n', " ")));
    let mut seen = SEEN.lock();
    if seen.len() == REMEMBERED {
        seen.clear();
    }
    if !MUTED.load(Ordering::Relaxed) && seen.insert(line.clone()) {
        write_line(&line);
    }
}

/// Tells the user something on several lines, which no other thread's come between.
pub fn paragraph(lines: &[String]) {
    write_line(&format!("hipvk: {}", lines.iter().map(|line| names::printable(line) + "\n").collect::<String>()));
}

/// For the `hipvk` command, where it tells of the same things in its own way.
pub fn mute_notices() {
    MUTED.store(true, Ordering::Relaxed);
}

/// Starts the trace if `HIPVK_LOG` or a timeline asks for one.
pub fn init() {
    let parse = |name: &str| match name {
        "0" => Some(LevelFilter::OFF),
        "1" => Some(LevelFilter::DEBUG),
        name => name.parse().ok(),
    };
    let level = environment::setting("HIPVK_LOG", "warn, info, debug or trace", parse).unwrap_or(LevelFilter::OFF);
    timeline::init();
    let wanted = if timeline::is_on() { level.max(LevelFilter::DEBUG) } else { level };
    if wanted > LevelFilter::OFF {
        // This fails only where a Rust program links hipvk and has a subscriber, which then gets the trace.
        let _ = tracing::subscriber::set_global_default(Trace { level, wanted, start: Instant::now() });
    }
}

/// One write keeps lines from different threads apart. A closed stderr is no error of the call's.
fn write_line(line: &str) {
    let _ = std::io::stderr().write_all(line.as_bytes());
}

/// Prints a line as each span opens and for each event, indented by depth. Also feeds the timeline.
///
/// tracing-subscriber needs thread-locals that have destructors, and HIP calls still arrive from
/// exit handlers after those have run.
struct Trace {
    /// What is printed.
    level: LevelFilter,
    /// What is printed or recorded.
    wanted: LevelFilter,
    start: Instant,
}

static THREAD_COUNT: AtomicU32 = AtomicU32::new(0);

thread_local! {
    static THREAD: u32 = THREAD_COUNT.fetch_add(1, Ordering::Relaxed);
    static DEPTH: Cell<usize> = const { Cell::new(0) };
}

type FieldVisitor<'a> = &'a mut dyn tracing::field::Visit;

/// Nothing is kept about a span, so its ID only says whether it was printed.
const PRINTED: u64 = 1;
const UNPRINTED: u64 = 2;

/// The fields, each after a space.
fn text(record: impl FnOnce(FieldVisitor)) -> String {
    let mut text = String::new();
    record(&mut |field: &Field, value: &dyn fmt::Debug| {
        let _ = match field.name() {
            "message" => write!(text, " {value:?}"),
            name => write!(text, " {name}={value:?}"),
        };
    });
    text
}

impl Trace {
    /// Says whether the level was one to print.
    fn print(&self, metadata: &Metadata, fields: &str) -> bool {
        if *metadata.level() > self.level {
            return false;
        }
        let (time, thread) = (self.start.elapsed().as_secs_f64(), THREAD.with(|thread| *thread));
        let mut line = format!("hipvk {time:10.6} t{thread} {:5}{}", metadata.level(), "  ".repeat(DEPTH.get()));
        if metadata.is_span() {
            line = line + " " + metadata.name();
        }
        write_line(&(line + fields + "\n"));
        true
    }
}

fn record(event: timeline::Event) {
    if timeline::is_on() {
        timeline::record(timeline::now(), event);
    }
}

impl Subscriber for Trace {
    fn enabled(&self, metadata: &Metadata) -> bool {
        *metadata.level() <= self.wanted
    }

    fn max_level_hint(&self) -> Option<LevelFilter> {
        Some(self.wanted)
    }

    /// Every span is entered at once, and only once.
    fn new_span(&self, span: &Attributes) -> Id {
        let fields = text(|visitor| span.record(visitor));
        let is_printed = self.print(span.metadata(), &fields);
        record(timeline::Event::Begin(span.metadata().name(), &fields));
        Id::from_u64(if is_printed { PRINTED } else { UNPRINTED })
    }

    fn event(&self, event: &Event) {
        let fields = text(|visitor| event.record(visitor));
        self.print(event.metadata(), &fields);
        fields.strip_prefix(" -> ").into_iter().for_each(|outcome| record(timeline::Event::Outcome(outcome)));
    }

    fn enter(&self, span: &Id) {
        DEPTH.set(DEPTH.get() + usize::from(span.into_u64() == PRINTED));
    }

    fn exit(&self, span: &Id) {
        DEPTH.set(DEPTH.get().saturating_sub(usize::from(span.into_u64() == PRINTED)));
        record(timeline::Event::End);
    }

    fn record(&self, _: &Id, _: &Record) {}

    fn record_follows_from(&self, _: &Id, _: &Id) {}
}
