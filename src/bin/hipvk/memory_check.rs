//! `hipvk run --check-memory`: turns the checker on for a program and its descendants, and sums up what they found.

use std::collections::BTreeSet;
use std::io::Write;
use std::process::Command;

use hipvk::tools::findings;

use crate::Result;
use crate::output::{count, printable};
use crate::records::Records;

/// Only headlines go in it, and each process has few.
const BUFFER_BYTES: u64 = 16 << 20;

pub struct MemoryCheck(Records);

impl MemoryCheck {
    pub fn begin(program: &mut Command) -> Result<Self> {
        Records::offer(program, findings::VARIABLE, BUFFER_BYTES).map(Self)
    }

    /// Says whether there was a fault. The headlines come again, because a process's own stderr may have gone elsewhere.
    pub fn finish(self) -> bool {
        let [runs, faults] = [findings::RUNS, findings::FAULTS].map(|tally| self.0.buffer.tally(tally) as usize);
        let found = if faults == 0 { "no memory fault".into() } else { count(faults, "memory fault") };
        let mut text = format!("hipvk: {found} in {}\n", count(runs, "kernel run"));
        let headlines: BTreeSet<_> = self.0.buffer.records().collect();
        text.extend(headlines.iter().map(|line| format!("  {}\n", printable(&String::from_utf8_lossy(line)))));
        _ = std::io::stderr().write_all(text.as_bytes());
        faults > 0
    }
}
