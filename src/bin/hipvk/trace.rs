//! `hipvk run --trace`: collects a run's records, and writes them as a timeline and a table of kernels.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use hipvk::tools::timeline::{self, Record};

use crate::Result;
use crate::output::{count, printable};
use crate::perfetto::{Timeline, Total};
use crate::records::Records;

/// Some millions of calls, which is as much as Perfetto opens.
const BUFFER_BYTES: u64 = 1 << 30;
const TOP_KERNELS: usize = 10;
const NAME_WIDTH: usize = 100;

pub struct Trace {
    path: PathBuf,
    file: File,
    records: Records,
    start: u64,
}

impl Trace {
    /// Makes the file now, so that a bad path costs no run.
    pub fn begin(path: &Path, program: &mut Command) -> Result<Self> {
        let file = File::create(path).map_err(|error| format!("cannot write {}: {error}", path.display()))?;
        let records = Records::offer(program, timeline::VARIABLE, BUFFER_BYTES)?;
        Ok(Self { path: path.into(), file, records, start: timeline::now() })
    }

    pub fn finish(self) -> Result<()> {
        let buffer = &self.records.buffer;
        let write = || {
            let mut timeline = Timeline::new(BufWriter::new(&self.file), self.start)?;
            for bytes in buffer.records() {
                Record::unpack(&bytes).map_or(Ok(()), |record| timeline.add(record))?;
            }
            timeline.finish(timeline::now())
        };
        let (calls, kernels) = write().map_err(|error| format!("cannot write {}: {error}", self.path.display()))?;
        let launches = count(kernels.iter().map(|kernel| kernel.launches).sum(), "kernel run");
        let mut lines = table(&kernels);
        if buffer.lost() > 0 {
            lines.push(format!("hipvk: the trace is full, and lacks its last {} records", buffer.lost()));
        }
        let (calls, path) = (count(calls, "call"), self.path.display());
        lines.push(format!("hipvk: {path} has {calls} and {launches}; open it in Perfetto"));
        lines.iter().for_each(|line| _ = writeln!(std::io::stderr(), "{}", printable(line)));
        Ok(())
    }
}

/// The kernels are sorted by their time.
fn table(kernels: &[Total]) -> Vec<String> {
    let all = kernels.iter().map(|kernel| kernel.nanoseconds as f64).sum::<f64>().max(1.0);
    let row = |Total { name, launches, nanoseconds }: &Total| {
        let time = *nanoseconds as f64;
        let (share, total, mean) = (100.0 * time / all, time / 1e6, time / 1e3 / *launches as f64);
        let cut = if name.chars().count() > NAME_WIDTH { "..." } else { "" };
        format!("{share:5.1}% {total:11.3} {launches:8} {mean:11.1}  {name:.NAME_WIDTH$}{cut}")
    };
    let heading = (!kernels.is_empty()).then(|| " share    total ms     runs     mean us  kernel".to_owned());
    heading.into_iter().chain(kernels.iter().take(TOP_KERNELS).map(row)).collect()
}
