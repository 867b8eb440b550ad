//! Records as Chrome's JSON trace events, which Perfetto opens.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};

use hipvk::tools::timeline::{Event, Record, Work};
use serde_json::{Value, json};

use crate::output::demangled;

/// Streams are shown as threads, with numbers above any that Linux gives.
const FIRST_STREAM_TRACK: u32 = 1 << 23;

/// All the runs of one kernel.
#[derive(Default)]
pub struct Total {
    pub name: String,
    pub launches: usize,
    pub nanoseconds: u64,
}

/// A span that a thread is in.
struct Open {
    name: String,
    is_call: bool,
    start: u64,
    args: Value,
}

struct StreamTrack {
    number: u32,
    /// When its latest work ended.
    end: u64,
}

pub struct Timeline<W> {
    out: W,
    origin: u64,
    is_empty: bool,
    calls: usize,
    /// By process and thread.
    open: BTreeMap<(u32, u32), Vec<Open>>,
    /// By process, device and stream.
    streams: HashMap<(u32, u32, u64), StreamTrack>,
    /// How many streams have been named in each process.
    named: HashMap<u32, usize>,
    /// By mangled name.
    kernels: BTreeMap<String, Total>,
}

impl<W: Write> Timeline<W> {
    pub fn new(mut out: W, origin: u64) -> io::Result<Self> {
        out.write_all(b"{\"displayTimeUnit\":\"ns\",\"traceEvents\":[")?;
        let (open, streams, named, kernels) = Default::default();
        Ok(Self { out, origin, is_empty: true, calls: 0, open, streams, named, kernels })
    }

    fn write(&mut self, event: &Value) -> io::Result<()> {
        self.out.write_all(if std::mem::take(&mut self.is_empty) { b"\n" } else { b",\n" })?;
        Ok(serde_json::to_writer(&mut self.out, event)?)
    }

    fn label(&mut self, what: &str, (pid, tid): (u32, u32), name: &str) -> io::Result<()> {
        self.write(&json!({"ph": "M", "name": what, "pid": pid, "tid": tid, "args": {"name": name}}))
    }

    fn slice(
        &mut self,
        (pid, tid): (u32, u32),
        kind: &str,
        name: &str,
        times: [u64; 2],
        args: &Value,
    ) -> io::Result<()> {
        let [start, end] = times.map(|time| time.saturating_sub(self.origin));
        let (ts, dur) = (start as f64 / 1e3, end.saturating_sub(start) as f64 / 1e3);
        self.write(
            &json!({"ph": "X", "cat": kind, "name": name, "pid": pid, "tid": tid, "ts": ts, "dur": dur, "args": args}),
        )
    }

    pub fn add(&mut self, Record { process, thread, time, event }: Record) -> io::Result<()> {
        let track = (process, thread);
        match event {
            Event::Process(name) => return self.label("process_name", track, name),
            Event::Begin(span, fields) => {
                let call = fields.trim().split_once('(').filter(|_| span == "call");
                let (name, args) = match call {
                    Some((name, rest)) => (name, json!({"arguments": rest.strip_suffix(')').unwrap_or(rest)})),
                    None => (span, json!({"detail": fields.trim()})),
                };
                self.open.entry(track).or_default().push(Open {
                    name: name.into(),
                    is_call: call.is_some(),
                    start: time,
                    args,
                });
            }
            Event::Outcome(text) => {
                if let Some(span) = self.open.entry(track).or_default().last_mut() {
                    span.args["result"] = text.split(" from ").next().into();
                }
            }
            Event::End => {
                let span = self.open.entry(track).or_default().pop();
                return span.map_or(Ok(()), |span| self.close(track, &span, time));
            }
            Event::Work(work) => return self.work(process, time, &work),
        }
        Ok(())
    }

    fn close(&mut self, track: (u32, u32), span: &Open, end: u64) -> io::Result<()> {
        // The compiler's own calls: one for each kernel at the start, and two for each launch.
        if span.name.starts_with("__hip") {
            return Ok(());
        }
        self.calls += usize::from(span.is_call);
        self.slice(track, if span.is_call { "call" } else { "hipvk" }, &span.name, [span.start, end], &span.args)
    }

    fn work(&mut self, process: u32, time: u64, work: &Work) -> io::Result<()> {
        let (key, fresh) = ((process, work.device, work.stream), FIRST_STREAM_TRACK + self.streams.len() as u32);
        let track = self.streams.entry(key).or_insert(StreamTrack { number: fresh, end: 0 });
        // The device's clock is placed on the host's anew for each batch, and slices on a track must not cross.
        let start = time.max(track.end);
        track.end = start.saturating_add(work.nanoseconds);
        let (track, times) = ((process, track.number), [start, track.end]);
        if track.1 == fresh {
            let mut name = format!("device {} {}", work.device, work.stream_kind);
            if work.stream_kind == "stream" {
                name += &format!(" {}", self.named.entry(process).and_modify(|count| *count += 1).or_insert(1));
            }
            self.label("thread_name", track, &name)?;
        }
        if !work.is_kernel {
            return self.slice(track, "memory", work.name, times, &json!({"detail": work.detail}));
        }
        let first = || Total { name: demangled(work.name), ..Total::default() };
        let total = self.kernels.entry(work.name.into()).or_insert_with(first);
        total.launches += 1;
        total.nanoseconds = total.nanoseconds.saturating_add(work.nanoseconds);
        let name = total.name.clone();
        self.slice(track, "kernel", &name, times, &json!({"grid": work.detail, "symbol": work.name}))
    }

    /// Gives the number of calls, and the kernels with the most time first.
    pub fn finish(mut self, end: u64) -> io::Result<(usize, Vec<Total>)> {
        // These show where a program crashed or hung.
        for (track, spans) in std::mem::take(&mut self.open) {
            for mut span in spans {
                span.args["result"] = "did not return".into();
                self.close(track, &span, end)?;
            }
        }
        let mut kernels: Vec<_> = self.kernels.into_values().collect();
        kernels.sort_by_key(|kernel| std::cmp::Reverse(kernel.nanoseconds));
        let total = |it: &Total| json!({"name": it.name, "runs": it.launches, "nanoseconds": it.nanoseconds});
        write!(self.out, "\n],\"kernels\":{}}}\n", kernels.iter().map(total).collect::<Value>())?;
        self.out.flush().map(|()| (self.calls, kernels))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_text_and_an_unfinished_call_is_shown() {
        let name = "k\"}],\\\n\x1b[2J<b>";
        let work =
            Work { device: 0, stream: 9, stream_kind: "stream", is_kernel: true, name, detail: "", nanoseconds: 3000 };
        let mut bytes = Vec::new();
        let mut timeline = Timeline::new(&mut bytes, 1000).unwrap();
        for event in [Event::Begin("call", " hipFree(pointer=0x8)"), Event::Work(work.clone()), Event::Work(work)] {
            timeline.add(Record { process: 1, thread: 2, time: 2000, event }).unwrap();
        }
        timeline.finish(9000).unwrap();
        let trace: Value = serde_json::from_slice(&bytes).unwrap();
        let slices = &trace["traceEvents"].as_array().unwrap()[1..];
        let shown: Value =
            slices.iter().map(|it| json!([it["name"], it["ts"], it["dur"], it["args"]["result"]])).collect();
        assert_eq!(
            shown,
            json!([[name, 1.0, 3.0, null], [name, 4.0, 3.0, null], ["hipFree", 1.0, 7.0, "did not return"]])
        );
        assert_eq!(trace["kernels"], json!([{"name": name, "runs": 2, "nanoseconds": 6000}]));
        assert!(!crate::output::printable(name).contains(char::is_control));
    }
}
